//! Keeping unsaved tweaks on disk as they are made, so that a lab that is killed loses none.
//!
//! Each running lab has a folder of its own, which it locks where the system can.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::files::{self, Wait};
use super::progress::state_folder;
use crate::formats::names::numbered;
use crate::system;

const FILE: &str = "tweaks.toml";

#[derive(Default)]
pub struct Unsaved {
    /// This lab's folder, if the user has a home folder.
    folder: Option<PathBuf>,
    lock: Option<File>,
    written: String,
    /// The folder of a lab that was killed, and its tweaks.
    old: Option<(PathBuf, String)>,
}

impl Unsaved {
    /// Only the tweaks to the same `presets` file count as old ones.
    pub fn of(presets: &Path) -> Self {
        let Some(state) = state_folder() else { return Self::default() };
        let mut hasher = DefaultHasher::new();
        std::path::absolute(presets).ok().hash(&mut hasher);
        let all = state.join("unsaved").join(format!("{:016x}", hasher.finish()));
        let has_ended = |folder: &PathBuf| {
            !File::open(folder).is_ok_and(|open| system::is_locked_elsewhere(&open))
        };
        let folders = fs::read_dir(&all).into_iter().flatten().flatten().map(|entry| entry.path());
        let old = folders
            .filter(has_ended)
            .find_map(|folder| Some((folder.clone(), files::read(&folder.join(FILE)).ok()?)));
        // A process number comes round again, so an old folder may have this one.
        let id = std::process::id().to_string();
        let folder = numbered(&id, '-').map(|name| all.join(name)).find(|folder| !folder.exists());
        Self { folder, old, ..Self::default() }
    }

    pub fn old_tweaks(&self) -> Option<&str> {
        self.old.as_ref().map(|(_, text)| text.as_str())
    }

    /// Makes `text` what is on disk. No text means no file.
    pub fn keep(&mut self, text: String) -> anyhow::Result<()> {
        let Some(folder) = self.folder.as_ref().filter(|_| text != self.written) else {
            return Ok(());
        };
        self.written = text;
        if self.written.is_empty() {
            self.lock = None;
            remove(folder);
            return Ok(());
        }
        let path = folder.join(FILE);
        let mut write = || {
            files::make_folder_for(&path)?;
            self.lock =
                self.lock.take().map_or_else(|| files::lock(&path), |lock| Ok(Some(lock)))?;
            files::replace(&path, &self.written, Wait::No)
        };
        write().context("Your unsaved changes could not be backed up")
    }

    pub fn forget_old(&mut self) {
        if let Some((folder, _)) = self.old.take() {
            remove(&folder);
        }
    }
}

/// A file that stays is only offered once more, so a failure does no harm.
fn remove(folder: &Path) {
    let _ = fs::remove_file(folder.join(FILE));
    let _ = fs::remove_dir(folder);
}
