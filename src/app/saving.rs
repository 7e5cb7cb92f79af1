//! Saving the user's work: on request, and when the lab ends.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use etcetera::BaseStrategy;

use super::files::{self, Wait};
use super::{App, Watched};
use crate::formats::save::{self, TableEdit};
use crate::formats::{Presets, printable};
use crate::lab::{Lab, Settings, Source};
use crate::terminal::Ending;

/// The start of the name of a file that holds what could not be saved or printed.
const RESCUED: &str = "feellab-unsaved";

impl App {
    pub(super) fn save(&mut self) -> anyhow::Result<()> {
        self.catch_up_with_presets()?;
        let mut saved = Vec::new();
        let edits = self.lab.tuning.unsaved();
        if !edits.is_empty() || !files::has_content(&self.presets.file.path) {
            self.write_presets(&edits, None)?;
            let keys = |edit: &TableEdit| {
                edit.changes.iter().map(|(key, _)| *key).collect::<Vec<_>>().join(", ")
            };
            let names: Vec<_> =
                edits.iter().map(|edit| format!("{} ({})", edit.table, keys(edit))).collect();
            let what = if names.is_empty() { "the presets".to_owned() } else { names.join(", ") };
            saved.push(format!("{what} to {}", self.presets.file.path.display()));
        }
        if let Some(edit) = self.lab.unsaved_camera() {
            let path = self.settings_path.as_deref().context(
                "the camera is not saved: there is no config folder; use --settings FILE",
            )?;
            let old = if path.exists() { files::read(path)? } else { String::new() };
            Settings::parse(&old)
                .map_err(|error| error.in_file(path.display()))
                .context("The camera is not saved")?;
            path.parent()
                .map(fs::create_dir_all)
                .transpose()
                .with_context(|| format!("cannot write {}", path.display()))?;
            files::replace(path, &save::apply(&old, &[edit])?, Wait::ForDisk)?;
            self.lab.camera_saved();
            saved.push(format!("the camera to {}", path.display()));
        }
        self.lab.say(if saved.is_empty() {
            "Nothing to save".to_owned()
        } else {
            format!("Saved {}", saved.join(" and "))
        });
        Ok(())
    }

    pub(super) fn save_as(&mut self, name: &str) -> anyhow::Result<()> {
        self.catch_up_with_presets()?;
        let edit = self.lab.tuning.as_new_preset(name).context("Not saved")?;
        self.write_presets(&[edit], Some(name))?;
        self.lab.say(format!(
            "Saved {name} to {}. --preset starts with it next time",
            self.presets.file.path.display()
        ));
        Ok(())
    }

    /// An editor may have saved since the last poll. Its keys win, and a broken file is left alone.
    fn catch_up_with_presets(&mut self) -> anyhow::Result<()> {
        if files::has_content(&self.presets.file.path) {
            self.reload_presets();
            if let Some(fault) = self.lab.faults.get(&Source::Presets) {
                anyhow::bail!("Not saved: {fault}");
            }
        }
        Ok(())
    }

    fn write_presets(&mut self, edits: &[TableEdit], new: Option<&str>) -> anyhow::Result<()> {
        let Watched { file, watch } = &mut self.presets;
        let text = save::apply(&file.last_good_text, edits)?;
        // A change to one preset can break another that extends it.
        let presets = Presets::parse(&text)
            .map_err(|error| anyhow::anyhow!("Not saved: {}", error.cause()))?;
        files::replace(&file.path, &text, Wait::ForDisk)?;
        file.load(watch)?;
        self.lab.presets_saved(presets, new);
        Ok(())
    }

    pub(super) fn save_run(&mut self) -> anyhow::Result<()> {
        let level = self.level.file.path.file_stem().unwrap_or_default().to_string_lossy();
        let path =
            files::create_numbered(Path::new(&format!("{level}.tas")), &self.lab.recording())?;
        self.lab.say(format!("Saved {} ticks to {}", self.lab.timeline.end(), path.display()));
        Ok(())
    }

    /// Keeps the recording and the unsaved tweaks. After a quit the tweaks are printed; when nobody
    /// may be there to read them, they go into a file.
    pub fn finish(mut self, ending: &Ending, can_print: bool) {
        let mut notes = Vec::new();
        let flushed = self.flush_recording();
        match (flushed, &self.recorder) {
            (Err(error), _) => notes
                .push(format!("{error:#}. The recording {}", rescue("tas", &self.lab.recording()))),
            (Ok(()), Some(recorder)) => {
                notes.push(format!("Recorded to {}", recorder.path.display()));
            }
            (Ok(()), None) => {}
        }
        let tweaks = self.lab.unsaved_text();
        if !tweaks.is_empty() {
            let text = format!(
                "# Unsaved tweaks, for {}\n{tweaks}",
                printable(&self.presets.file.path.to_string_lossy())
            );
            if !(can_print && *ending == Ending::Quit && write!(io::stdout(), "{text}").is_ok()) {
                notes.push(format!("What was unsaved {}", rescue("toml", &text)));
            }
        }
        for note in notes.iter().filter(|_| can_print) {
            let _ = writeln!(io::stderr(), "{}", printable(note));
        }
    }
}

/// The current folder, and then the places for when that cannot be written to.
fn rescue_folders() -> impl Iterator<Item = PathBuf> {
    let home = etcetera::choose_base_strategy().ok().map(|platform| platform.home_dir().to_owned());
    [Some(PathBuf::new()), home, Some(std::env::temp_dir())].into_iter().flatten()
}

/// Writes `text` to a new file, and says where it is.
fn rescue(extension: &str, text: &str) -> String {
    let write = |folder: PathBuf| {
        files::create_numbered(&folder.join(RESCUED).with_extension(extension), text).ok()
    };
    rescue_folders().find_map(write).map_or_else(
        || "could not be kept anywhere".to_owned(),
        |path| format!("is in {}", path.display()),
    )
}

/// After a hang-up there was no screen to say it on, so the next start does.
pub fn mention_rescued_files(lab: &mut Lab) {
    let mut paths = rescue_folders().map(|folder| folder.join(RESCUED).with_extension("toml"));
    if let Some(path) = paths.find(|path| path.exists()) {
        lab.say(format!("Tweaks from a run that was cut off are in {}", path.display()));
    }
}
