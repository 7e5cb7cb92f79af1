//! This module reloads the presets file when it changes, and works out what to save into it. A "tweak" is a
//! parameter change that the user has not saved yet.

use std::fmt::{Display, Write};

use super::Play;
use crate::formats::save::{self, TableEdit};
use crate::formats::{FormatError, Presets, printable};
use crate::lab::ghost::Ghost;
use crate::lab::history::Step;
use crate::lab::tuning::Numbers;
use crate::lab::{Source, Tuning};
use crate::sim::{Controller, Params};

/// The presets file as it will be after a save.
pub struct Draft {
    pub text: String,
    pub presets: Presets,
    edits: Vec<TableEdit>,
    /// The name of the preset that this save adds, if any. The lab switches to that preset after the save.
    new_preset: Option<String>,
}

impl Play {
    /// Applies the reloaded presets file, and tells the user what changed. Returns whether the file's new
    /// values replaced any of the user's tweaks.
    pub fn reload_presets(&mut self, file: &str, presets: Result<Presets, FormatError>) -> bool {
        let old = self.tuning.clone();
        let outcome = presets.and_then(|presets| self.take_file(old.reloaded(presets)));
        let has_replaced = outcome.as_ref().is_ok_and(|replaced| !replaced.is_empty());
        let summary = outcome.map(|replaced| self.describe_reload(&old, &replaced));
        self.report_reload(Source::Presets, file, summary);
        has_replaced
    }

    /// Switches to a new version of the presets file. Returns a description of each tweak that the file's new
    /// values replaced. Undo restores those tweaks.
    fn take_file(&mut self, new: Tuning) -> Result<Vec<String>, FormatError> {
        let tweaked: Vec<_> = self.tuning.all_tweaked().collect();
        // If the player no longer fits at the spawn, the error has a line number in the level's file. Remove
        // that line number, because the error will be shown as an error in the presets file.
        self.retune(new).map_err(|error| FormatError::new(None, error.cause()))?;
        let mut replaced = Vec::new();
        for before in tweaked {
            let after = self.tuning.numbers_of(&before.preset);
            let lost: Vec<_> = before.lost_in(&after).collect();
            replaced.extend(
                lost.iter().map(|param| format!("{} {}", param.key, param.text(&before.own))),
            );
            if !lost.is_empty() {
                self.history.push(Step::Displaced { before, after });
            }
        }
        Ok(replaced)
    }

    fn describe_reload(&self, old: &Tuning, replaced: &[String]) -> String {
        let name = self.tuning.name();
        let mut summary = if name == old.name() {
            describe_changes(old.params(), self.tuning.params())
                .unwrap_or_else(|| format!("no change to {name}, the preset that you are playing"))
        } else {
            format!("`{}` is no longer in the file, so you are now playing {name}", old.name())
        };
        if !replaced.is_empty() {
            let undo = self.with_keys("Press {undo} to restore your unsaved");
            let _ = write!(summary, ". {undo} {}", replaced.join(", "));
        }
        summary
    }

    pub fn has_unsaved_presets(&self) -> bool {
        self.tuning.all_tweaked().next().is_some()
    }

    /// Works out what the presets file will contain once every tweak is saved. `text` is the file's current
    /// content. If `new_preset` is given, the current parameters are saved as a new preset with that name
    /// instead.
    pub fn draft(&self, text: &str, new_preset: Option<&str>) -> Result<Draft, FormatError> {
        let edits = match new_preset {
            Some(name) => {
                self.tuning.check_name_is_free(name)?;
                vec![self.tuning.new_preset(name, self.tuning.name(), self.tuning.params())]
            }
            None => self.tuning.unsaved(),
        };
        let text = save::apply(text, &edits)?;
        // Parse the result to check it, because a change to one preset can make another preset that extends
        // it invalid.
        let presets = Presets::parse(&text)?;
        Ok(Draft { text, presets, edits, new_preset: new_preset.map(str::to_owned) })
    }

    /// Updates the presets after `draft` has been written to `file`. Returns a description of what was saved.
    pub fn saved(&mut self, file: &str, draft: Draft) -> String {
        let summary = describe_save(&draft, &self.tuning, file);
        let mut tuning = self.tuning.clone();
        if draft.new_preset.is_some() && !tuning.has_lent_numbers() {
            // The tweaks are now saved in the new preset, so remove them from the preset that the user was
            // playing.
            tuning = tuning.with_numbers(&tuning.saved_numbers_of(tuning.name()));
        }
        tuning = tuning.reloaded(draft.presets);
        let outcome = match &draft.new_preset {
            Some(name) => self.retune(tuning.with_preset(name)),
            None => self.take_file(tuning).map(drop),
        };
        match outcome {
            Ok(()) => self.notices.mend(Source::Presets),
            Err(error) => self.notices.raise(Source::Presets, error.in_file(file)),
        }
        summary
    }

    /// Tells the user what was saved and what was not. An error stays on screen until they close it.
    pub fn report_save(&mut self, outcome: Result<Vec<String>, impl Display>) {
        let saved = match outcome {
            Ok(saved) => saved,
            Err(error) => {
                let fault = FormatError::new(None, format!("Not saved: {error}"));
                return self.notices.raise(Source::Saving, fault);
            }
        };
        self.notices.mend(Source::Saving);
        let mut sentences = vec![if saved.is_empty() {
            "Nothing to save".to_owned()
        } else {
            format!("Saved {}", saved.join("; and "))
        }];
        if self.tuning.has_lent_numbers() {
            sentences.push(self.with_keys(
                "The recording's values were not saved. Press {save_as} to save them as a new preset",
            ));
        }
        if let Some((address, _)) =
            self.other_sketches.iter().find(|(_, sketch)| sketch.has_edits())
        {
            sentences
                .push(format!("To save your edits to {}, go back to that level", address.level));
        }
        if self.ghost_tweaks().is_some() {
            sentences.push(
                self.with_keys("The ghost has unsaved changes. Press {swap_ghost}, then save"),
            );
        }
        self.say(sentences.join(". "));
    }

    fn ghost_tweaks(&self) -> Option<&Numbers> {
        self.ghost.as_ref().filter(|ghost| ghost.holds_tweaks(&self.tuning)).map(Ghost::numbers)
    }

    /// Returns every tweak as TOML tables for `presets.toml`. Tweaks that were replaced by an edit to that
    /// file are included as TOML comments.
    pub(in crate::lab) fn unsaved_tables(&self) -> Vec<String> {
        let mut tables: Vec<_> = self.tuning.unsaved().iter().map(TableEdit::snippet).collect();
        if let Some(Numbers { preset, own, .. }) = self.ghost_tweaks() {
            let mut name = format!("{preset}-b");
            while self.tuning.check_name_is_free(&name).is_err() {
                name.push('b');
            }
            let table = self.tuning.new_preset(&name, preset, *own).snippet();
            tables.push(format!("# The ghost's unsaved values:\n{table}"));
        }
        for (param, Numbers { preset, own, .. }) in self.history.displaced() {
            if own.changes(&self.tuning.numbers_of(preset).own, param) {
                let preset = printable(preset);
                let key = param.key;
                let value = param.toml(own);
                tables.push(format!(
                    "# An edit to the file replaced this unsaved change to {preset}:\n# {key} = {value}\n"
                ));
            }
        }
        tables
    }

    /// Puts back the tweaks in `tables`, which an earlier lab left unsaved. Each preset's are one step to
    /// undo. Returns what was restored in words, and whether that is all of them.
    pub(in crate::lab) fn restore_tweaks(&mut self, tables: &toml::Table) -> (Vec<String>, bool) {
        let in_play = self.tuning.name().to_owned();
        let mut restored = Vec::new();
        for (name, table) in tables {
            // Only the ghost's table extends a preset.
            let parent = table.get("extends").and_then(toml::Value::as_str);
            let before = match parent {
                Some(parent) => self.tuning.saved_numbers_of(parent),
                None => self.tuning.numbers_of(name),
            };
            let is_known = self.tuning.presets().get(&before.preset).is_some();
            let Some(after) = with_values(before.clone(), table).filter(|_| is_known) else {
                continue;
            };
            let changes = describe_changes(before.own, after.own).unwrap_or_default();
            if parent.is_some() {
                self.pin(after);
                restored.push("the ghost".to_owned());
            } else if self.retune(self.tuning.with_numbers(&after).with_preset(&in_play)).is_ok() {
                self.history.push(Step::Numbers { before, after });
                restored.push(format!("{name} ({changes})"));
            }
        }
        // The user was most likely playing a preset that has tweaks.
        let tweaked = self.tuning.all_tweaked().next();
        if let Some(tweaked) = tweaked.filter(|_| !self.tuning.has_tweaks()) {
            let _ = self.retune(self.tuning.with_preset(&tweaked.preset));
        }
        let is_all = restored.len() == tables.len();
        (restored, is_all)
    }
}

/// `numbers` with the values in `table`, if they are all valid.
fn with_values(mut numbers: Numbers, table: &toml::Value) -> Option<Numbers> {
    for (key, value) in table.as_table()?.iter().filter(|(key, _)| *key != "extends") {
        numbers.own.set(key, value.to_string().trim_matches('"')).ok()?;
    }
    Controller::new(numbers.own).is_ok().then_some(numbers)
}

fn describe_changes(before: Params, after: Params) -> Option<String> {
    let changes = after.changes_from(before);
    let changes = changes
        .map(|param| format!("{} {} → {}", param.key, param.text(&before), param.text(&after)));
    Some(changes.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
}

fn describe_save(draft: &Draft, before: &Tuning, file: &str) -> String {
    if let Some(name) = &draft.new_preset {
        return format!("{name} to {file}");
    }
    let with_keys = |edit: &TableEdit| {
        let keys: Vec<_> = edit.changes.iter().map(|(key, _)| *key).collect();
        format!("{} ({})", edit.table, keys.join(", "))
    };
    let tables: Vec<_> = draft.edits.iter().map(with_keys).collect();
    let what = if tables.is_empty() { "the presets".to_owned() } else { tables.join(", ") };

    let heirs = draft.presets.iter().filter(|preset| {
        before.presets().get(&preset.name).is_some()
            && before.numbers_of(&preset.name).own != preset.params
    });
    let heirs: Vec<_> = heirs.map(|preset| preset.name.as_str()).collect();
    if heirs.is_empty() {
        format!("{what} to {file}")
    } else {
        format!("{what} to {file}. These presets inherit the change: {}", heirs.join(", "))
    }
}
