//! Changing the numbers, and taking changes back.

use crate::formats::FormatError;
use crate::input::Action;
use crate::lab::camera::Pace;
use crate::lab::ghost::Ghost;
use crate::lab::history::Step;
use crate::lab::tuning::Numbers;
use crate::lab::{Detail, Knob, Lab, Offer, Overlay};
use crate::sim::Params;
use crate::sim::params::{Group, Move, PARAMS, Param};

impl Lab {
    pub(super) fn adjust(&mut self, steps: i32) {
        let knob = self.session.screen.selected();
        let reading = knob.read(self);
        let value = reading.kind.stepped(reading.value, steps);
        let outcome = self.undoably(knob, |lab| lab.turn(knob, value));
        self.warn_if_refused(outcome);
    }

    pub(super) fn reset(&mut self) {
        let knob = self.session.screen.selected();
        let base = self.session.tuning.numbers().base;
        let is_reset = |param: &Param| param.key == knob.key() || knob == Knob::Group(param.group);
        let copy = |params: &mut Params| {
            PARAMS
                .iter()
                .filter(|param| is_reset(param))
                .for_each(|param| params.copy(param, &base));
        };
        let outcome = self.undoably(knob, |lab| match (knob, knob.setting(&lab.saved_settings)) {
            (Knob::Linked(index), _) => lab.turn_linked(index, None),
            (_, Some(saved)) => lab.turn(knob, saved),
            _ => lab.retune(lab.session.tuning.tweaked(copy)?),
        });
        self.warn_if_refused(outcome);
    }

    pub(super) fn turn(&mut self, knob: Knob, value: f32) -> Result<(), FormatError> {
        self.session.notices.clear();
        if let Knob::Param(index) = knob {
            return self
                .retune(self.session.tuning.tweaked(|params| (PARAMS[index].set)(params, value))?);
        }
        if let Knob::Linked(index) = knob {
            return self.turn_linked(index, Some(value));
        }
        if let Knob::Group(group) = knob {
            self.session.screen.set_folded(group, value == 0.0 && knob.as_move().is_none());
        }
        if let Some(own) = knob.as_move() {
            return self.turn_move(own, value != 0.0);
        }
        knob.set_setting(&mut self.settings, value);
        self.follow(Pace::AtOnce);
        Ok(())
    }

    fn turn_move(&mut self, own: Move, is_on: bool) -> Result<(), FormatError> {
        let base = self.session.tuning.numbers().base;
        self.retune(self.session.tuning.tweaked(|params| {
            if !is_on {
                own.turn_off(params);
            } else if own.is_on(&base) {
                // A move that the file has on comes back with the file's numbers.
                own.switches().for_each(|param| params.copy(param, &base));
            } else {
                own.turn_on(params);
            }
        })?)
    }

    /// Folds the group of `knob` to one line, or opens it.
    pub(super) fn fold(&mut self, knob: Knob) {
        let group = knob.group();
        let is_folding = !self.session.screen.is_folded(group);
        self.session.screen.set_folded(group, is_folding);
        self.session.screen.select(Knob::Group(group));
    }

    /// Offers the moves that the level needs, if any are off.
    pub fn offer_missing_moves(&mut self) {
        let missing = self.level().missing_moves(&self.session.tuning.params());
        let has_them = |name: &String| {
            self.session.tuning.presets().get(name).is_some()
                && self.level().missing_moves(&self.session.tuning.numbers_of(name).own).is_empty()
        };
        let preset = self.level().needs.preset.clone().filter(has_them);
        if !missing.is_empty() {
            self.session.screen.open(Overlay::Offer(Offer::Moves { missing, preset }));
        }
    }

    /// Switches to `preset`, or without one turns the moves on.
    pub(super) fn get_moves(&mut self, missing: &[Move], preset: Option<&str>) {
        let Some(&first) = missing.first() else { return };
        let knob = Knob::Group(Group::Move(first));
        let outcome = match preset {
            Some(preset) => self.retune(self.session.tuning.with_preset(preset)),
            None => self
                .undoably(knob, |lab| missing.iter().try_for_each(|&own| lab.turn_move(own, true))),
        };
        self.session.screen.select(knob);
        self.say(format!("Playing {}, with {}", self.session.tuning.title(), Move::list(missing)));
        self.warn_if_refused(outcome);
    }

    /// Makes a change to `knob`, and remembers how to take it back.
    pub(super) fn undoably(
        &mut self,
        knob: Knob,
        change: impl FnOnce(&mut Self) -> Result<(), FormatError>,
    ) -> Result<(), FormatError> {
        let before = self.session.tuning.numbers();
        let setting = knob.setting(&self.settings);
        change(self)?;
        let after = self.session.tuning.numbers();
        if after != before {
            self.session.history.push(Step::Numbers { before, after });
        }
        if let Some(before) = setting.filter(|_| setting != knob.setting(&self.settings)) {
            self.session.history.push(Step::Setting { knob, before });
        }
        Ok(())
    }

    pub(super) fn warn_if_refused(&mut self, outcome: Result<(), FormatError>) {
        if let Err(error) = outcome {
            self.warn(error.cause());
        }
    }

    pub(super) fn undo(&mut self) {
        let Some(step) = self.session.history.pop() else { return self.say("Nothing to undo") };
        let outcome = match &step {
            Step::Numbers { before, after } | Step::Displaced { before, after } => {
                self.revert(before, after)
            }
            Step::Swap { ghost, replaced, left } => self.swap_back(ghost, replaced, left),
            Step::Unpin(numbers) => {
                self.pin(numbers.clone());
                Ok("B is back".to_owned())
            }
            &Step::Setting { knob, before } => self.turn(knob, before).map(|()| {
                let reading = knob.read(self);
                format!("{} is {} again", reading.key, reading.kind.text(before))
            }),
            Step::Future(run) => Ok(self.restore_future(run.clone())),
        };
        match outcome {
            Ok(what) => self.say(format!("Undone: {what}")),
            Err(error) => {
                // The body may fit on another level, so the step stays.
                self.session.history.push(step);
                self.warn(format!("Cannot undo that here: {}", error.cause()));
            }
        }
    }

    fn revert(&mut self, before: &Numbers, after: &Numbers) -> Result<String, FormatError> {
        let old = self.session.tuning.numbers_of(&before.preset).in_play();
        self.retune(self.session.tuning.reverted(before, after))?;
        let new = self.session.tuning.params();
        let changes =
            new.changes_from(old).map(|param| format!("{} is {}", param.key, param.text(&new)));
        let changes: Vec<_> = changes.collect();
        Ok(if changes.is_empty() {
            "no number differs".to_owned()
        } else {
            changes.join(", ") + " again"
        })
    }

    /// Goes to the next preset whose body fits the level.
    pub(super) fn switch_preset(&mut self, direction: i32) {
        let others = self.session.tuning.others(direction);
        if !others.iter().any(|name| self.retune(self.session.tuning.with_preset(name)).is_ok()) {
            return self.warn("No other preset's body fits at this level's spawn");
        }
        self.describe_preset();
    }

    pub(super) fn describe_preset(&mut self) {
        let title = self.session.tuning.title();
        let description = self.session.tuning.description();
        self.say(if description.is_empty() { title } else { format!("{title}: {description}") });
    }

    /// Offers to start with the preset in play, unless the lab does so already.
    pub fn offer_to_start_with_preset(&mut self) {
        let presets = self.session.tuning.presets();
        let chosen = self.settings.preset.as_ref().and_then(|name| presets.get(name));
        if chosen.unwrap_or(presets.first()).name != self.session.tuning.name() {
            self.session
                .screen
                .open(Overlay::Offer(Offer::StartWith(self.session.tuning.name().to_owned())));
        }
    }

    pub fn starts_with(&mut self, preset: &str) {
        self.settings.preset = Some(preset.to_owned());
    }

    pub(super) fn toggle_forgiveness(&mut self) {
        let outcome =
            self.retune(self.session.tuning.with_forgiveness(!self.session.tuning.is_forgiving()));
        self.say(if self.session.tuning.is_forgiving() {
            "Forgiveness is on"
        } else {
            "Forgiveness is off: no coyote time, buffer, corner correction or ledge assist"
        });
        self.warn_if_refused(outcome);
    }

    pub fn pin_ghost(&mut self, preset: &str) {
        self.pin(self.session.tuning.saved_numbers_of(preset));
    }

    fn pin(&mut self, numbers: Numbers) {
        self.session.ghost = Ghost::new(numbers);
        self.session.screen.reveal(Detail::Results);
        self.follow(Pace::AtOnce);
    }

    pub(super) fn toggle_ghost(&mut self) {
        let Some(ghost) = self.session.ghost.take() else {
            self.pin(self.session.tuning.numbers());
            let [pin, swap] =
                [Action::PinGhost, Action::SwapGhost].map(|action| self.key_for(action));
            return self.say(format!(
                "Pinned as B. Now change something; {swap} swaps the two, {pin} unpins"
            ));
        };
        if ghost.holds_tweaks(&self.session.tuning) {
            self.session.history.push(Step::Unpin(ghost.numbers().clone()));
            self.say(format!(
                "B is gone. {} brings it back, with its tweaks",
                self.key_for(Action::Undo)
            ));
        } else {
            self.say("B is gone");
        }
    }

    pub(super) fn swap_ghost(&mut self) {
        let Some(ghost) = self.session.ghost.as_ref().map(|ghost| ghost.numbers().clone()) else {
            return self
                .say(format!("There is no B yet: {} pins one", self.key_for(Action::PinGhost)));
        };
        let played = self.session.tuning.numbers();
        let replaced = self.session.tuning.numbers_of(&ghost.preset);
        if let Err(error) = self.retune(self.session.tuning.with_numbers(&ghost)) {
            return self.warn(error.cause());
        }
        self.session.history.push(Step::Swap { ghost, replaced, left: played.preset.clone() });
        self.pin(played);
        self.say(format!("Swapped: playing {}", self.session.tuning.title()));
    }

    fn swap_back(
        &mut self,
        ghost: &Numbers,
        replaced: &Numbers,
        left: &str,
    ) -> Result<String, FormatError> {
        let mut tuning = self.session.tuning.reverted(replaced, ghost);
        if left != ghost.preset {
            tuning = tuning.with_preset(left);
        }
        self.retune(tuning)?;
        self.pin(ghost.clone());
        Ok(format!("playing {} again", self.session.tuning.title()))
    }
}
