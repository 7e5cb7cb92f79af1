//! This module switches levels, applies edits to a level, and reloads a level when its file changes.

use std::fmt::Write;
use std::sync::Arc;

use super::Play;
use crate::check::Character;
use crate::formats::script::Address;
use crate::formats::{AnnotatedLevel, FormatError};
use crate::input::{Action, Edit, Inferred};
use crate::lab::Source;
use crate::lab::editor::{Sketch, Version, Way};
use crate::lab::jobs::Jobs;
use crate::lab::rooms::{self, Rooms};
use crate::lab::timeline::{Take, Timeline};
use crate::sim::Buttons;

impl Play {
    pub fn level_title(&self) -> &str {
        rooms::title(self.transport.address(), self.level())
    }

    /// Switches to another level, and puts the player at its spawn. If the user has played that level before,
    /// they can rewind into what they played then.
    pub(in crate::lab) fn open_level(
        &mut self,
        address: Address,
        level: AnnotatedLevel,
    ) -> Result<(), FormatError> {
        let sketch = self.sketch_of(&address, level);
        self.adopt(self.tuning.clone(), sketch.present().level.clone())?;
        let old_address = self.transport.address().clone();
        let old_sketch = std::mem::replace(&mut self.sketch, sketch);
        self.other_sketches.retain(|(kept, _)| *kept != address);
        self.history.leave_level(&old_address, self.transport.timeline().take().clone());
        if old_sketch.has_history() {
            self.other_sketches.push((old_address, old_sketch));
        }
        self.notices.clear();
        self.notices.mend(Source::Level);
        self.notices.mend(Source::Replay);

        let earlier = self.history.return_to_level(&address).filter(Take::has_input);
        let timeline = if let Some(take) = earlier {
            let mut timeline = Timeline::from_take(take, usize::MAX);
            timeline.push(Buttons::RESPAWN, Inferred::default(), &self.setup);
            self.say(self.with_keys(
                "You played this level earlier. Press {previous_take_off} to rewind into that attempt",
            ));
            timeline
        } else {
            Timeline::new(self.setup.clone())
        };
        self.transport.load_level(address, timeline);
        self.happenings.was_changed = true;
        self.rerun_ghost();
        Ok(())
    }

    /// Returns the edit state (the `Sketch`) for `level`, which has just been read from its file. It includes
    /// any unsaved edits that the user made to that level earlier.
    pub(in crate::lab) fn sketch_of(&self, address: &Address, level: AnnotatedLevel) -> Sketch {
        match self.sketches().find(|(kept, _)| *kept == address) {
            Some((_, kept)) => kept.with_file(level),
            None => Sketch::new(Arc::new(level)),
        }
    }

    fn sketches(&self) -> impl Iterator<Item = (&Address, &Sketch)> {
        let others = self.other_sketches.iter().map(|(address, sketch)| (address, sketch));
        [(self.transport.address(), &self.sketch)].into_iter().chain(others)
    }

    pub fn reload_level(&mut self, file: &str, level: Result<AnnotatedLevel, FormatError>) {
        let outcome = level.and_then(|level| {
            let mut summary = describe_edit(self.sketch.saved(), &level);
            let had_edits = self.sketch.has_edits();
            let sketch = self.sketch.with_file(level);
            if !Arc::ptr_eq(sketch.saved(), self.sketch.saved()) {
                self.show_sketch(sketch)?;
            }
            if had_edits && !self.sketch.has_edits() {
                let undo = self.key_for(Action::Edit(Edit::Undo));
                let _ = write!(summary, ". To get your edits back, press {undo} in the editor");
            }
            Ok(summary)
        });
        self.report_reload(Source::Level, file, outcome);
    }

    /// Updates the level after a save. `level` is what was read back from the saved file.
    pub fn level_saved(
        &mut self,
        address: Address,
        level: AnnotatedLevel,
    ) -> Result<(), FormatError> {
        self.transport.rename(address);
        self.show_sketch(self.sketch.saved_as(level))
    }

    /// The level, if it has edits that are not in its file.
    pub fn edited_level(&self) -> Option<&AnnotatedLevel> {
        self.sketch.has_edits().then(|| &*self.sketch.present().level)
    }

    /// Each edited map that is not in any file, with the name of the level that it was made from.
    pub fn unsaved_levels(&self) -> Vec<(&str, &AnnotatedLevel)> {
        let mut unsaved = Vec::new();
        for (address, sketch) in self.sketches() {
            unsaved.extend(sketch.unsaved().map(|level| (address.level.as_str(), level)));
        }
        unsaved
    }

    /// The level with all of the user's edits.
    pub(in crate::lab) fn present_version(&self) -> &Version {
        self.sketch.present()
    }

    /// Switches play to `level` without recording an edit. Opening the editor switches back to the edited
    /// level.
    pub(in crate::lab) fn try_level(
        &mut self,
        level: Arc<AnnotatedLevel>,
    ) -> Result<(), FormatError> {
        if Arc::ptr_eq(&level, &self.setup.level) {
            return Ok(());
        }
        self.change(self.tuning.clone(), level)
    }

    /// Applies an edit to the level being played. If `continues` is true, this edit is part of the same mouse
    /// drag as the previous edit, and one undo reverts both.
    pub(in crate::lab) fn edit_level(
        &mut self,
        version: Version,
        continues: bool,
    ) -> Result<(), FormatError> {
        self.try_level(version.level.clone())?;
        self.sketch.record(version, continues);
        Ok(())
    }

    /// Undoes or redoes one edit in the level editor.
    pub(in crate::lab) fn step_through_edits(&mut self, way: Way) {
        let Some(level) = self.sketch.peek(way).map(|version| version.level.clone()) else {
            return self.say(if way == Way::Back { "No edit to undo" } else { "No edit to redo" });
        };
        let outcome = self.try_level(level).map(|()| self.sketch.step(way));
        self.warn_if_refused(outcome);
    }

    fn show_sketch(&mut self, sketch: Sketch) -> Result<(), FormatError> {
        self.try_level(sketch.present().level.clone())?;
        self.sketch = sketch;
        Ok(())
    }

    /// Stores the rooms (the levels) of the project that this level belongs to. They are checked again
    /// whenever the parameters change.
    pub fn watch_rooms(&mut self, rooms: Vec<(Address, AnnotatedLevel)>) {
        self.rooms = Rooms::new(rooms, *self.controller());
    }

    pub(in crate::lab) fn rooms(&self) -> &Rooms {
        &self.rooms
    }

    pub(in crate::lab) fn update_rooms(&mut self, jobs: &Jobs, character: &Character) {
        self.rooms.update(&self.setup.controller, |setup| {
            Some(jobs.report(setup, character).ok()?.standing())
        });
    }

    /// Returns two lists of names: the project's other rooms whose check result is worse with the current
    /// parameters, and the rooms that those parameters have fixed.
    pub fn room_changes(&self) -> [Vec<&str>; 2] {
        self.rooms.changes(self.transport.address(), self.controller())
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
        (old.things() != new.things(), "things changed"),
        ((old.name(), old.hint()) != (new.name(), new.hint()), "the name or hint changed"),
    ];
    changes
        .extend(others.iter().filter(|(changed, _)| *changed).map(|(_, what)| (*what).to_owned()));
    if changes.is_empty() { "no change".to_owned() } else { changes.join(", ") }
}
