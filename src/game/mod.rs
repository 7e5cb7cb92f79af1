//! The user's own game: experiments on it, links to its numbers, and edits to those.
//! Everything here works on text and on messages, and leaves files and processes to `app`.

pub mod code;
pub mod drift;
pub mod godot;
pub mod links;
pub mod named;
pub mod patch;
pub mod quantities;
pub mod snippets;

use std::path::PathBuf;

use code::tokens::{self, Language, Token};

use crate::formats::with_slashes;

/// The name of the preset that a capture is saved as.
pub const PRESET: &str = "game";

/// One of the game's files, by its path from the game's folder.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    /// There are none for a file that is no script, or that cannot be cut into tokens.
    pub fn tokens(&self) -> Vec<Token<'_>> {
        Language::of(&self.path)
            .and_then(|language| tokens::of(&self.text, language).ok())
            .unwrap_or_default()
    }

    /// Its path as `feellab.toml` and a diff write it.
    pub fn name(&self) -> String {
        with_slashes(&self.path)
    }
}
