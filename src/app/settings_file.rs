//! The user's settings file.

use std::path::{Path, PathBuf};

use anyhow::Context;
use etcetera::BaseStrategy;

use super::files::{self, Wait};
use crate::formats::{FormatError, quoted, save};
use crate::lab::Settings;

pub fn usual_path() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join("feellab").join("settings.toml"))
}

/// Changes the text of a settings file, which need not exist yet. A broken one is left alone.
pub fn change(
    path: &Path,
    change: impl FnOnce(&str) -> Result<String, FormatError>,
) -> anyhow::Result<()> {
    files::make_folder_for(path)?;
    let _lock = files::lock(path)?;
    let old = files::read_if_there(path)?;
    Settings::parse(&old).map_err(|error| error.in_file(path.display()))?;
    files::replace(path, &change(&old)?, Wait::ForDisk)
}

/// The Godot that `--godot` last named.
pub fn godot() -> Option<PathBuf> {
    Settings::parse(&files::read(&usual_path()?).ok()?).ok()?.godot.map(PathBuf::from)
}

pub fn remember_godot(program: &Path) -> anyhow::Result<()> {
    let Some(path) = usual_path().filter(|_| godot().as_deref() != Some(program)) else {
        return Ok(());
    };
    let value = quoted(&program.to_string_lossy());
    change(&path, |old| save::with_key(old, &[], "godot", &value))
        .context("cannot save the --godot path in your settings; you can set $GODOT4 instead")
}
