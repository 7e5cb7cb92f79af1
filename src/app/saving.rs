//! Saving the user's work: on request, and when the lab ends.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use etcetera::BaseStrategy;

use super::files::{self, Wait};
use super::{App, Watched, progress};
use crate::formats::{FormatError, printable, quoted, save};
use crate::input::Action;
use crate::lab::blind::Blind;
use crate::lab::{Draft, Lab, Offer, Overlay, Source};
use crate::terminal::Ending;

/// The start of the name of a file that holds what could not be saved or printed.
const RESCUED: &str = "feellab-unsaved";

impl App {
    /// Saves the level's edits, every tweak and the settings, or the numbers in play as `new_preset`.
    pub(super) fn save(&mut self, new_preset: Option<&str>) {
        let had_tweaks = self.lab.tuning().has_tweaks();
        let outcome = if new_preset.is_some() {
            self.save_presets(new_preset).map(Vec::from_iter)
        } else {
            self.save_all()
        };
        let saves_numbers = new_preset.is_some() || had_tweaks;
        let is_saved = outcome.is_ok();
        self.lab.change(|play| play.report_save(outcome.map_err(|error| format!("{error:#}"))));
        if let Some(offer) =
            Offer::to_start_with_preset(&self.lab).filter(|_| is_saved && saves_numbers)
        {
            self.lab.show(Overlay::Offer(offer));
        }
    }

    fn save_all(&mut self) -> anyhow::Result<Vec<String>> {
        let level = self.save_level()?;
        // Saving only a map is no reason to make a presets file.
        let has_presets_to_save = level.is_none() || self.lab.play().has_unsaved_presets();
        let presets = if has_presets_to_save { self.save_presets(None)? } else { None };
        Ok([level, presets, self.save_settings()?].into_iter().flatten().collect())
    }

    fn save_presets(&mut self, new_preset: Option<&str>) -> anyhow::Result<Option<String>> {
        let path = self.presets.file.path.clone();
        let _lock = files::lock(&path)?;
        // An editor or another lab may have saved since the last poll. A broken file is left alone.
        if files::has_content(&path) {
            let gave_way = self.reload_presets();
            if let Some(fault) = self.lab.play().notices().fault(Source::Presets) {
                bail!("{fault}");
            }
            if gave_way {
                let undo = self.lab.key_for(Action::Undo);
                bail!(
                    "another program just edited {} and replaced values that you had changed. Press {undo} to get yours back",
                    path.display()
                );
            }
            if new_preset.is_none() && !self.lab.play().has_unsaved_presets() {
                return Ok(None);
            }
        }
        let Watched { file, watch } = &mut self.presets;
        let draft = self.lab.play().draft(&file.last_good_text, new_preset);
        let mut draft: Draft = draft.map_err(|error| anyhow!("{}", error.cause()))?;
        files::replace(&path, &draft.text, Wait::ForDisk)?;
        draft.presets = file.load(watch)?;
        Ok(Some(self.lab.change(|play| play.saved(&path.to_string_lossy(), draft))))
    }

    fn save_settings(&mut self) -> anyhow::Result<Option<String>> {
        let edits = self.lab.preferences_mut().unsaved();
        if edits.is_empty() {
            return Ok(None);
        }
        let tables: Vec<_> = edits.iter().map(|edit| edit.table.as_str()).collect();
        let what = format!("the {}", tables.join(" and "));
        let path = self.change_settings(|old| save::apply(old, &edits)).context(what.clone())?;
        self.lab.preferences_mut().mark_saved();
        Ok(Some(format!("{what} to {}", path.display())))
    }

    pub(super) fn start_with(&mut self, preset: &str) -> anyhow::Result<()> {
        let path =
            self.change_settings(|old| save::with_key(old, &[], "preset", &quoted(preset)))?;
        self.lab.preferences_mut().start_with(preset);
        self.lab.say(format!(
            "From now on the lab starts with {preset}. This setting is saved in {}",
            path.display()
        ));
        Ok(())
    }

    /// Rewrites the settings file, unless it is broken, and returns its path.
    fn change_settings(
        &self,
        change: impl FnOnce(&str) -> Result<String, FormatError>,
    ) -> anyhow::Result<PathBuf> {
        let path = self.settings_path.clone();
        let path = path.context("there is no config folder; use --settings FILE")?;
        super::settings_file::change(&path, change)?;
        Ok(path)
    }

    pub(super) fn save_run(&mut self) -> anyhow::Result<()> {
        let level = self.level.file.stem();
        let path =
            files::create_numbered(Path::new(&format!("{level}.tas")), &self.lab.recording())?;
        self.lab.say(format!("Saved {} ticks to {}", self.lab.timeline().end(), path.display()));
        Ok(())
    }

    /// Keeps the recording and the unsaved tweaks. After a quit the tweaks are printed; when nobody
    /// may be there to read them, they go into a file.
    pub fn finish(mut self, ending: &Ending, can_print: bool) {
        let mut notes = Vec::new();
        let was_learning = self.lab.lesson().is_some();
        self.lab.wind_up();
        if was_learning {
            notes.push(match progress::keep(self.lab.progress()) {
                Ok(()) => "Run `feellab learn` to continue the lesson from this step".to_owned(),
                Err(error) => format!("{error:#}"),
            });
        }
        notes.extend(self.lab.comparisons().last().map(Blind::report).unwrap_or_default());
        let flushed = self.flush_recording();
        match (flushed, &self.recorder) {
            (Err(error), _) => notes.push(format!(
                "{error:#}. The recording {}",
                rescue(".tas", &self.lab.recording())
            )),
            (Ok(()), Some(recorder)) => {
                notes.push(format!("Recorded to {}", recorder.path.display()));
            }
            (Ok(()), None) => {}
        }
        let mut tweaks = self.lab.unsaved_text();
        if let Some(old) = self.unsaved.offered_tweaks() {
            let old = old.trim_end().replace('\n', "\n# ");
            tweaks = format!(
                "{tweaks}# Unsaved changes from an earlier session that was killed:\n# {old}\n"
            );
        }
        if !tweaks.is_empty() {
            let text = format!(
                "# Unsaved changes to {}\n{tweaks}",
                printable(&self.presets.file.path.to_string_lossy())
            );
            if !(can_print && *ending == Ending::Quit && write!(io::stdout(), "{text}").is_ok()) {
                notes.push(format!("The text of your unsaved changes {}", rescue(".toml", &text)));
            }
        }
        // They have been printed or put into a file of their own.
        self.unsaved.forget_old();
        let _ = self.unsaved.keep(String::new());
        for (name, level) in self.lab.play().unsaved_levels() {
            let text = level.to_toml(&[format!("Unsaved edits to {name}")]);
            notes.push(format!("Your edited map of {name} {}", rescue("-level.toml", &text)));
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
fn rescue(ending: &str, text: &str) -> String {
    let write = |folder: PathBuf| {
        files::create_numbered(&folder.join([RESCUED, ending].concat()), text).ok()
    };
    rescue_folders().find_map(write).map_or_else(
        || "could not be written to any folder".to_owned(),
        |path| format!("is in {}", path.display()),
    )
}

/// After a hang-up there was no screen to say it on, so the next start does.
pub fn mention_rescued_files(lab: &mut Lab) {
    for (ending, what) in [
        ("-level.toml", "An unsaved map from last time is"),
        (".toml", "Unsaved changes from last time are"),
    ] {
        let mut paths = rescue_folders().map(|folder| folder.join([RESCUED, ending].concat()));
        if let Some(path) = paths.find(|path| path.exists()) {
            lab.say(format!("{what} in {}", path.display()));
        }
    }
}
