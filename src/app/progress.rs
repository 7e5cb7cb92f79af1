//! The file in which the lesson remembers its place.

use std::path::PathBuf;

use anyhow::Context;
use etcetera::BaseStrategy;

use super::files::{self, Wait};
use crate::lab::lesson::Progress;

/// The folder for what the lab remembers between runs.
pub fn state_folder() -> Option<PathBuf> {
    let platform = etcetera::choose_base_strategy().ok()?;
    Some(platform.state_dir().unwrap_or_else(|| platform.data_dir()).join("feellab"))
}

fn path() -> Option<PathBuf> {
    Some(state_folder()?.join("lesson.toml"))
}

/// Without a file that can be read, the lesson starts from its beginning.
pub fn recall() -> Progress {
    let text = path().and_then(|path| files::read(&path).ok());
    text.and_then(|text| toml::from_str(&text).ok()).unwrap_or_default()
}

pub fn keep(progress: &Progress) -> anyhow::Result<()> {
    let write = || {
        let path = path().context("there is no home folder")?;
        files::make_folder_for(&path)?;
        files::replace(&path, &toml::to_string(progress)?, Wait::ForDisk)
    };
    write().context("Your place in the lesson could not be saved")
}
