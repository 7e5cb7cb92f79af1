//! What files do to the lab when they change, and what the lab has that they do not.

use std::fmt::{Display, Write};
use std::sync::Arc;

use crate::formats::save::{self, TableEdit};
use crate::formats::script::Address;
use crate::formats::{AnnotatedLevel, FormatError, Presets, Script, printable};
use crate::input::{Action, Edit, Inferred};
use crate::lab::camera::{Camera, Pace};
use crate::lab::editor::Sketch;
use crate::lab::ghost::Ghost;
use crate::lab::history::Step;
use crate::lab::replay::Replay;
use crate::lab::rooms::Rooms;
use crate::lab::timeline::{Take, Timeline};
use crate::lab::tuning::Numbers;
use crate::lab::{Detail, Effect, Lab, Offer, Overlay, Source, Tuning, View};
use crate::sim::{Buttons, Params};

/// The presets file as a save will leave it.
pub struct Draft {
    pub text: String,
    pub presets: Presets,
    edits: Vec<TableEdit>,
    /// The preset that the save adds, and that then comes into play.
    new_preset: Option<String>,
}

impl Lab {
    /// Returns whether any tweak gave way to the file.
    pub fn reload_presets(&mut self, file: &str, presets: Result<Presets, FormatError>) -> bool {
        let old = self.session.tuning.clone();
        let outcome = presets.and_then(|presets| self.take_file(old.reloaded(presets)));
        let displaced = outcome.as_ref().is_ok_and(|displaced| !displaced.is_empty());
        let summary = outcome.map(|displaced| self.describe_reload(&old, &displaced));
        self.report(Source::Presets, file, summary);
        displaced
    }

    /// Puts a new version of the file in play. Tweaks that give way to it can be brought back by
    /// undoing, and are returned as text.
    fn take_file(&mut self, new: Tuning) -> Result<Vec<String>, FormatError> {
        let tweaked: Vec<_> = self.session.tuning.all_tweaked().collect();
        // A body that does not fit is this file's fault, and the line would be the level's.
        self.retune(new).map_err(|error| FormatError::new(None, error.cause()))?;
        let mut displaced = Vec::new();
        for before in tweaked {
            let after = self.session.tuning.numbers_of(&before.preset);
            let lost: Vec<_> = before.lost_in(&after).collect();
            displaced.extend(
                lost.iter().map(|param| format!("{} {}", param.key, param.text(&before.own))),
            );
            if !lost.is_empty() {
                self.session.history.push(Step::Displaced { before, after });
            }
        }
        Ok(displaced)
    }

    fn describe_reload(&self, old: &Tuning, displaced: &[String]) -> String {
        let name = self.session.tuning.name();
        let mut summary = if name == old.name() {
            describe_changes(old.params(), self.session.tuning.params())
                .unwrap_or_else(|| format!("nothing changed in {name}, which is in play"))
        } else {
            format!("`{}` is gone, so this is {name}", old.name())
        };
        if !displaced.is_empty() {
            let undo = self.key_for(Action::Undo);
            let _ = write!(summary, ". {undo} brings back your {}", displaced.join(", "));
        }
        summary
    }

    pub fn reload_level(&mut self, file: &str, level: Result<AnnotatedLevel, FormatError>) {
        let outcome = level.and_then(|level| {
            let mut summary = describe_edit(self.session.sketch.saved(), &level);
            let had_edits = self.session.sketch.has_edits();
            let sketch = self.session.sketch.with_file(level);
            if !Arc::ptr_eq(sketch.saved(), self.session.sketch.saved()) {
                self.show_sketch(sketch)?;
            }
            if had_edits && !self.session.sketch.has_edits() {
                let undo = self.key_for(Action::Edit(Edit::Undo));
                let _ = write!(summary, ". In the editor, {undo} brings back your map");
            }
            Ok(summary)
        });
        self.report(Source::Level, file, outcome);
    }

    pub fn reload_replay(&mut self, file: &str, script: Result<Script, FormatError>) {
        let is_looping = self.session.transport.replay().is_some_and(Replay::is_looping);
        let outcome = script.and_then(|script| self.start_replay(file, script, is_looping));
        self.report(Source::Replay, file, outcome.map(|()| "playing it from the start".to_owned()));
    }

    fn report(&mut self, source: Source, file: &str, outcome: Result<String, FormatError>) {
        self.session.screen.split_drag();
        match outcome {
            Ok(summary) => {
                self.session.notices.mend(source);
                let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
                self.say(format!("Reloaded {name}: {summary}"));
            }
            Err(error) => self.session.notices.raise(source, error.in_file(file)),
        }
    }

    /// A level that has just been read, with any edits that the lab holds for it.
    pub(super) fn sketch_of(&self, address: &Address, level: AnnotatedLevel) -> Sketch {
        let others = self.session.other_sketches.iter().map(|(address, sketch)| (address, sketch));
        let mut all =
            [(self.session.transport.address(), &self.session.sketch)].into_iter().chain(others);
        match all.find(|(kept, _)| *kept == address) {
            Some((_, kept)) => kept.with_file(level),
            None => Sketch::new(Arc::new(level)),
        }
    }

    /// Goes to the spawn of another level. An earlier run there can be wound back into.
    pub fn open_level(
        &mut self,
        address: Address,
        level: AnnotatedLevel,
    ) -> Result<(), FormatError> {
        let sketch = self.sketch_of(&address, level);
        self.session.adopt(self.session.tuning.clone(), sketch.present().level.clone())?;
        self.session.screen.close_editor();
        if !std::mem::take(&mut self.session.blinds).is_empty() {
            self.session.screen.show(View::World);
        }
        if self.question().is_some() {
            self.session.screen.take_overlay();
        }
        self.session.other_sketches.retain(|(kept, _)| *kept != address);
        let left = std::mem::replace(&mut self.session.sketch, sketch);
        self.session
            .other_sketches
            .extend(left.has_history().then(|| (self.session.transport.address().clone(), left)));
        self.session.notices.clear();
        self.session.notices.mend(Source::Level);
        self.session.notices.mend(Source::Replay);
        self.mention_caveats();
        self.session.history.leave_level(
            self.session.transport.address(),
            self.session.transport.timeline().take().clone(),
        );

        let earlier = self.session.history.return_to_level(&address).filter(Take::has_input);
        let timeline = if let Some(take) = earlier {
            let mut timeline = Timeline::from_take(take, usize::MAX);
            timeline.push(Buttons::RESPAWN, Inferred::default(), self.session.in_play.setup());
            let key = self.key_for(Action::TakeOff(-1));
            self.say(format!("Your earlier run here is kept: {key} winds back into it"));
            timeline
        } else {
            Timeline::new(self.session.in_play.setup().clone())
        };
        self.session.transport.load_level(address, timeline);
        self.session.camera = Camera::new(self.session.camera.viewport());
        self.follow(Pace::AtOnce);
        self.session.screen.reveal(Detail::Results);
        self.select_hinted_slider();
        self.offer_missing_moves();
        Ok(())
    }

    /// Takes in the level as it was read back from the file that it has been saved to.
    pub fn level_saved(
        &mut self,
        address: Address,
        level: AnnotatedLevel,
    ) -> Result<(), FormatError> {
        self.session.transport.rename(address);
        self.show_sketch(self.session.sketch.saved_as(level))
    }

    /// Each map that is in no file, with the name of the level that it was made from.
    pub fn unsaved_levels(&self) -> Vec<(&str, &AnnotatedLevel)> {
        let others = self.session.other_sketches.iter().map(|(address, sketch)| (address, sketch));
        let all =
            [(self.session.transport.address(), &self.session.sketch)].into_iter().chain(others);
        all.flat_map(|(address, sketch)| {
            sketch.unsaved().map(|level| (address.level.as_str(), level))
        })
        .collect()
    }

    /// The other rooms of the level's project, to be watched as the numbers change.
    pub fn watch_rooms(&mut self, rooms: Vec<(Address, AnnotatedLevel)>) {
        self.session.rooms = Rooms::new(rooms, *self.controller());
    }

    pub fn mention_caveats(&mut self) {
        if let Some(warning) = self.level().source.warning.clone() {
            self.warn(warning);
        }
    }

    pub fn has_unsaved_presets(&self) -> bool {
        self.session.tuning.all_tweaked().next().is_some()
    }

    /// What `text` becomes on saving every tweak, or on saving the numbers in play as `new_preset`.
    pub fn draft(&self, text: &str, new_preset: Option<&str>) -> Result<Draft, FormatError> {
        let edits = match new_preset {
            Some(name) => {
                self.session.tuning.check_name_is_free(name)?;
                vec![self.session.tuning.new_preset(
                    name,
                    self.session.tuning.name(),
                    self.session.tuning.params(),
                )]
            }
            None => self.session.tuning.unsaved(),
        };
        let text = save::apply(text, &edits)?;
        // A change to one preset can break another that extends it.
        let presets = Presets::parse(&text)?;
        Ok(Draft { text, presets, edits, new_preset: new_preset.map(str::to_owned) })
    }

    /// Takes in a draft that is now in `file`, and says what was saved.
    pub fn saved(&mut self, file: &str, draft: Draft) -> String {
        let summary = describe_save(&draft, &self.session.tuning, file);
        let mut tuning = self.session.tuning.clone();
        if draft.new_preset.is_some() && !tuning.has_lent_numbers() {
            // The tweaks have moved to the new preset.
            tuning = tuning.with_numbers(&tuning.saved_numbers_of(tuning.name()));
        }
        tuning = tuning.reloaded(draft.presets);
        if let Some(name) = &draft.new_preset {
            tuning = tuning.with_preset(name);
        }
        let outcome = if draft.new_preset.is_some() {
            self.retune(tuning)
        } else {
            self.take_file(tuning).map(drop)
        };
        match outcome {
            Ok(()) => self.session.notices.mend(Source::Presets),
            Err(error) => self.session.notices.raise(Source::Presets, error.in_file(file)),
        }
        summary
    }

    /// Says how a save went. `outcome` lists what was written, and a failure shows until it is closed.
    pub fn report_save(&mut self, outcome: Result<Vec<String>, impl Display>) {
        let saved = match outcome {
            Ok(saved) => saved,
            Err(error) => {
                let fault = FormatError::new(None, format!("Not saved: {error}"));
                return self.session.notices.raise(Source::Saving, fault);
            }
        };
        self.session.notices.mend(Source::Saving);
        let mut text = if saved.is_empty() {
            "Nothing to save".to_owned()
        } else {
            format!("Saved {}", saved.join("; and "))
        };
        if self.session.tuning.has_lent_numbers() {
            let key = self.key_for(Action::SaveAs);
            let _ = write!(
                text,
                ". The recording's numbers are not yours: {key} keeps them as a new preset"
            );
        }
        if let Some((address, _)) =
            self.session.other_sketches.iter().find(|(_, sketch)| sketch.has_edits())
        {
            let _ = write!(text, ". Your edits to {} are saved from there", address.level);
        }
        if self.ghost_tweaks().is_some() {
            let key = self.key_for(Action::SwapGhost);
            let _ = write!(text, ". B's tweaks are not saved: {key} swaps them in");
        }
        self.say(text);
    }

    pub fn unsaved_settings(&self) -> Vec<TableEdit> {
        self.settings.edits(&self.saved_settings)
    }

    pub fn settings_saved(&mut self) {
        self.saved_settings.camera = self.settings.camera;
        self.saved_settings.feedback = self.settings.feedback;
    }

    fn ghost_tweaks(&self) -> Option<&Numbers> {
        self.session
            .ghost
            .as_ref()
            .filter(|ghost| ghost.holds_tweaks(&self.session.tuning))
            .map(Ghost::numbers)
    }

    /// Every unsaved tweak as TOML for `presets.toml`, or nothing. Settings, and tweaks that the file
    /// has replaced, come as comments.
    pub fn unsaved_text(&self) -> String {
        let mut parts: Vec<_> =
            self.session.tuning.unsaved().iter().map(TableEdit::snippet).collect();
        if let Some(Numbers { preset, own, .. }) = self.ghost_tweaks() {
            let mut name = format!("{preset}-b");
            while self.session.tuning.check_name_is_free(&name).is_err() {
                name.push('b');
            }
            let table = self.session.tuning.new_preset(&name, preset, *own).snippet();
            parts.push(format!("# Held by the ghost, B:\n{table}"));
        }
        for (param, Numbers { preset, own, .. }) in self.session.history.displaced() {
            if own.changes(&self.session.tuning.numbers_of(preset).own, param) {
                let preset = printable(preset);
                let key = param.key;
                let value = param.toml(own);
                parts.push(format!(
                    "# An edit of the file replaced your tweak to {preset}:\n# {key} = {value}\n"
                ));
            }
        }
        for edit in self.unsaved_settings() {
            let table = edit.snippet().trim_end().replace('\n', "\n# ");
            parts.push(format!("# For settings.toml:\n# {table}\n"));
        }
        parts.join("\n")
    }

    /// Offers to bring back what [`Self::unsaved_text`] gave in an earlier lab.
    pub fn offer_old_tweaks(&mut self, text: String) {
        self.session.screen.open(Overlay::Offer(Offer::Restore(text)));
    }

    pub(super) fn restore_tweaks(&mut self, text: &str) {
        let tables: toml::Table = text.parse().unwrap_or_default();
        // A comment holds a tweak that cannot be brought back, so the text is kept until the lab quits.
        let mut is_all_back = !tables.is_empty() && !text.contains('#');
        for (name, table) in &tables {
            let change = |params: &mut Params| {
                for (key, value) in table.as_table().into_iter().flatten() {
                    let _ = params.set(key, value.to_string().trim_matches('"'));
                }
            };
            let known = self.tuning().presets().get(name).map(|_| self.tuning().with_preset(name));
            let tuning = known.and_then(|tuning| tuning.tweaked(change).ok());
            is_all_back &= tuning.is_some_and(|tuning| self.retune(tuning).is_ok());
        }
        if is_all_back {
            self.effects.push(Effect::ForgetOldTweaks);
            self.say(format!("Your tweaks are back, and {} is in play", self.tuning().title()));
        } else {
            self.warn(
                "Some tweaks could not be brought back. All of them are printed when you quit",
            );
        }
    }

    /// The run as a `.tas` file.
    pub fn recording(&self) -> String {
        let mut text = self.timeline().recording(
            self.session.transport.address(),
            self.session.sketch.saved(),
            self.session.tuning.name(),
        );
        for blind in &self.session.blinds {
            for line in blind.report().into_iter().chain(blind.log()) {
                let _ = writeln!(text, "# blind: {}", printable(&line));
            }
        }
        text
    }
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
        format!("{what} to {file}. Through `extends` that also changes {}", heirs.join(", "))
    }
}

fn describe_edit(old: &AnnotatedLevel, new: &AnnotatedLevel) -> String {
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
