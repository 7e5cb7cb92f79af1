//! What files do to the lab when they change, and what the lab has that they do not.

use std::sync::Arc;

use super::camera::{Camera, Pace};
use super::timeline::Timeline;
use super::{Lab, Undo};
use crate::formats::save::TableEdit;
use crate::formats::{FormatError, Presets, Script};
use crate::sim::Level;

/// The files that the lab reads while it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Presets,
    Level,
    Replay,
}

impl Lab {
    pub fn reload_presets(&mut self, file: &str, presets: Result<Presets, FormatError>) {
        let outcome = presets.and_then(|presets| {
            let old = &self.tuning;
            let (new, clashes) = old.reloaded(presets);
            let summary = if new.name() != old.name() {
                format!("`{}` is gone, so this is {}", old.name(), new.name())
            } else if !clashes.is_empty() {
                format!("dropped the tweaks to {} that no longer work with it", clashes.join(", "))
            } else {
                let (before, after) = (old.params(), new.params());
                let changes = after.changes_from(before).map(|param| {
                    format!("{} {} → {}", param.key, param.text(&before), param.text(&after))
                });
                let changes = changes.collect::<Vec<_>>().join(", ");
                if changes.is_empty() {
                    format!("nothing changed in {}, which is in play", new.name())
                } else {
                    changes
                }
            };
            // A body that does not fit is this file's fault, and the line would be the level's.
            self.change(new, self.setup.level.clone())
                .map_err(|error| FormatError::new(None, error.cause()))?;
            Ok(summary)
        });
        self.report(Source::Presets, file, outcome);
    }

    pub fn reload_level(&mut self, file: &str, level: Result<Level, FormatError>) {
        let outcome = level.and_then(|level| {
            let summary = describe_edit(self.level(), &level);
            if level != *self.level() {
                self.change(self.tuning.clone(), Arc::new(level))?;
            }
            Ok(summary)
        });
        self.report(Source::Level, file, outcome);
    }

    pub fn reload_replay(&mut self, file: &str, script: Result<Script, FormatError>) {
        let looping = self.replay.as_ref().is_some_and(|replay| replay.looping);
        let outcome = script.and_then(|script| self.start_replay(file, script, looping));
        self.report(Source::Replay, file, outcome.map(|()| "playing it from the start".to_owned()));
    }

    fn report(&mut self, source: Source, file: &str, outcome: Result<String, FormatError>) {
        match outcome {
            Ok(summary) => {
                self.faults.remove(&source);
                let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
                self.say(format!("Reloaded {name}: {summary}"));
            }
            Err(error) => {
                self.faults.insert(source, error.in_file(file).to_string());
                self.notice = None;
            }
        }
    }

    /// Starts a new run on another level.
    pub fn open_level(&mut self, name: String, level: Level) -> Result<(), FormatError> {
        self.adopt(self.tuning.clone(), Arc::new(level))?;
        (self.level_name, self.timeline) = (name, Timeline::new(self.setup.clone()));
        (self.replay, self.old_path, self.toggles, self.notice) = (None, None, None, None);
        self.faults.retain(|source, _| *source == Source::Presets);
        self.undo.retain(|step| !matches!(step, Undo::Future { .. }));
        self.pad.let_go();
        self.camera = Camera::new(self.camera.viewport);
        self.follow(Pace::AtOnce);
        Ok(())
    }

    /// Takes in the presets as they were just saved. With `new`, the tweaks have moved to that preset.
    pub fn presets_saved(&mut self, presets: Presets, new: Option<&str>) {
        let tuning = match new {
            Some(name) => {
                self.tuning.with_params(self.tuning.base()).reloaded(presets).0.with_preset(name)
            }
            None => self.tuning.reloaded(presets).0,
        };
        self.faults.remove(&Source::Presets);
        self.retune(tuning);
    }

    pub fn unsaved_camera(&self) -> Option<TableEdit> {
        self.settings.camera_edit(&self.saved_settings)
    }

    pub fn camera_saved(&mut self) {
        self.saved_settings.camera = self.settings.camera;
    }

    /// Every unsaved tweak as TOML for `presets.toml`, or nothing. The camera belongs in another
    /// file, so it comes as a comment.
    pub fn unsaved_text(&self) -> String {
        let mut parts: Vec<_> = self.tuning.unsaved().iter().map(TableEdit::snippet).collect();
        if let Some(camera) = self.unsaved_camera() {
            parts.push(format!(
                "# For settings.toml:\n# {}\n",
                camera.snippet().trim_end().replace('\n', "\n# ")
            ));
        }
        parts.join("\n")
    }

    /// The run as a `.tas` file.
    pub fn recording(&self) -> String {
        self.timeline.recording(&self.level_name, self.tuning.name())
    }
}

fn describe_edit(old: &Level, new: &Level) -> String {
    let mut changes = Vec::new();
    if (old.width(), old.height()) == (new.width(), new.height()) {
        match old.tiles().zip(new.tiles()).filter(|(a, b)| a != b).count() {
            0 => {}
            1 => changes.push("1 tile changed".to_owned()),
            tiles => changes.push(format!("{tiles} tiles changed")),
        }
    } else {
        changes.push(format!("now {} × {} tiles", new.width(), new.height()));
    }
    let others = [
        (old.spawn_tile() != new.spawn_tile(), "the spawn moved"),
        (old.platforms() != new.platforms(), "platforms changed"),
        ((old.name(), old.hint()) != (new.name(), new.hint()), "its text changed"),
    ];
    changes
        .extend(others.iter().filter(|(changed, _)| *changed).map(|(_, what)| (*what).to_owned()));
    if changes.is_empty() { "no change".to_owned() } else { changes.join(", ") }
}
