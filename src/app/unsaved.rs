//! Keeps unsaved tweaks on disk as they are made, so that a lab that is killed loses none.
//!
//! Each lab that has tweaks has a folder of its own, and claims a file in it for as long as it runs.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::files::{self, Wait};
use super::progress::state_folder;
use crate::formats::names::numbered;
use crate::system;

const TWEAKS: &str = "tweaks.toml";
const CLAIM: &str = "claim";

#[derive(Default)]
pub struct Unsaved {
    /// The folder with the backups for this presets file, if the user has a home folder.
    all: Option<PathBuf>,
    own: Option<Backup>,
    written: String,
    /// The backup of a lab that was killed, and its tweaks.
    old: Option<(Backup, String)>,
    has_offered: bool,
}

/// One lab's folder. While this exists, no other lab takes the folder for that of a killed one.
struct Backup {
    folder: PathBuf,
    claim: File,
}

impl Unsaved {
    /// Finds what a killed lab left, if it was working on the same `presets` file.
    pub fn of(presets: &Path) -> Self {
        let Some(state) = state_folder() else { return Self::default() };
        let mut hasher = DefaultHasher::new();
        std::path::absolute(presets).ok().hash(&mut hasher);
        let all = state.join("unsaved").join(format!("{:016x}", hasher.finish()));
        let mut folders =
            fs::read_dir(&all).into_iter().flatten().flatten().map(|entry| entry.path());
        let old = folders.find_map(|folder| {
            let text = files::read(&folder.join(TWEAKS)).ok()?;
            Some((Backup::claim(folder)?, text))
        });
        Self { all: Some(all), old, ..Self::default() }
    }

    /// The killed lab's tweaks, the first time that this is called.
    pub fn offer_old(&mut self) -> Option<String> {
        let is_first = !std::mem::replace(&mut self.has_offered, true);
        self.offered_tweaks().filter(|_| is_first).map(str::to_owned)
    }

    /// The killed lab's tweaks, if they were offered and are not back in play.
    pub fn offered_tweaks(&self) -> Option<&str> {
        self.old.as_ref().filter(|_| self.has_offered).map(|(_, text)| text.as_str())
    }

    /// Deletes the killed lab's backup. One that has not been offered stays for the next start.
    pub fn forget_old(&mut self) {
        if let Some((backup, _)) = self.old.take_if(|_| self.has_offered) {
            backup.delete();
        }
    }

    /// Writes `text` as this lab's backup. With no text, the backup is deleted.
    pub fn keep(&mut self, text: String) -> anyhow::Result<()> {
        if text == self.written {
            return Ok(());
        }
        self.written = text;
        if !self.written.is_empty() {
            return self.write().context("Your unsaved changes could not be backed up");
        }
        if let Some(backup) = self.own.take() {
            backup.delete();
        }
        Ok(())
    }

    fn write(&mut self) -> anyhow::Result<()> {
        let Some(all) = &self.all else { return Ok(()) };
        if self.own.is_none() {
            // Process ids are used again, so a killed lab's folder may have this one already.
            let id = std::process::id().to_string();
            let mut folders = numbered(&id, '-').map(|name| all.join(name));
            let folder = folders.find(|folder| !folder.exists()).context("no name is free")?;
            fs::create_dir_all(&folder)?;
            self.own = Backup::claim(folder);
        }
        let backup = self.own.as_ref().context("another program is using its folder")?;
        files::replace(&backup.folder.join(TWEAKS), &self.written, Wait::No)
    }
}

impl Backup {
    fn claim(folder: PathBuf) -> Option<Self> {
        Some(Self { claim: system::claim(&folder.join(CLAIM))?, folder })
    }

    /// If this fails, the tweaks are only offered once more, so errors are ignored.
    fn delete(self) {
        let _ = fs::remove_file(self.folder.join(TWEAKS));
        drop(self.claim);
        let _ = fs::remove_file(self.folder.join(CLAIM));
        let _ = fs::remove_dir(self.folder);
    }
}
