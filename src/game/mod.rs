//! The user's own character: the probe that measures it, links to its numbers, and edits to them.
//! Everything here works on text, and leaves files and processes to `app`.

pub mod edits;
pub mod in_game;
pub mod links;
mod literals;
pub mod probe;
pub mod quantities;
pub mod snippets;
pub mod sources;

use std::path::PathBuf;

use crate::formats::with_slashes;

/// The name of the preset that a capture is saved as.
pub const PRESET: &str = "game";

/// One of the game's files, by its path from the game's folder.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    /// Its path as `feellab.toml` and a diff write it.
    pub fn name(&self) -> String {
        with_slashes(&self.path)
    }
}
