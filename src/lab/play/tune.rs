//! This module changes the movement parameters, and undoes changes. It also manages the ghost, a second
//! player that keeps other parameters for comparison.

use super::Play;
use crate::analysis::diagnosis::{Complaint, Remedy};
use crate::formats::FormatError;
use crate::lab::ghost::Ghost;
use crate::lab::history::Step;
use crate::lab::tuning::Numbers;
use crate::lab::{Settings, Tuning};
use crate::sim::Params;
use crate::sim::params::Move;

impl Play {
    pub(in crate::lab) fn retune(&mut self, tuning: Tuning) -> Result<(), FormatError> {
        self.change(tuning, self.setup.level.clone())
    }

    /// Changes the user's parameters without adding an undo step. Call [`Self::remember_numbers`] afterwards
    /// to add one.
    pub(in crate::lab) fn tweak(
        &mut self,
        change: impl Fn(&mut Params),
    ) -> Result<(), FormatError> {
        self.retune(self.tuning.tweaked(change)?)
    }

    /// Temporarily plays with `params`, and turns forgiveness (coyote time, the jump buffer and similar
    /// assists) on. The user's own parameters do not change.
    pub(in crate::lab) fn borrow_numbers(&mut self, params: Params) -> Result<(), FormatError> {
        self.adopt(self.tuning.with_lent(params).with_forgiveness(true), self.setup.level.clone())
    }

    /// Adds one undo step that covers every change to the parameters since `before`.
    pub(in crate::lab) fn remember_numbers(&mut self, before: Numbers) {
        let after = self.tuning.numbers();
        if after != before {
            self.history.push(Step::Numbers { before, after });
        }
    }

    pub(in crate::lab) fn remember(&mut self, step: Step) {
        self.history.push(step);
    }

    pub(in crate::lab) fn turn_move(&mut self, own: Move, is_on: bool) -> Result<(), FormatError> {
        let base = self.tuning.numbers().base;
        self.tweak(|params| {
            if !is_on {
                own.turn_off(params);
            } else if own.is_on(&base) {
                // If this move is on in the saved preset, turn it back on with the saved values.
                own.switches().for_each(|param| params.copy(param, &base));
            } else {
                own.turn_on(params);
            }
        })
    }

    /// Enables `moves`, such as a dash, by switching to `preset`, which already has them. If `preset` is
    /// `None`, turns the moves on in the current preset.
    pub(in crate::lab) fn get_moves(&mut self, moves: &[Move], preset: Option<&str>) {
        let outcome = if let Some(preset) = preset {
            self.retune(self.tuning.with_preset(preset))
        } else {
            let before = self.tuning.numbers();
            let outcome = moves.iter().try_for_each(|&own| self.turn_move(own, true));
            self.remember_numbers(before);
            outcome
        };
        self.say(format!("Playing {}, with {}", self.tuning.title(), Move::list(moves)));
        self.warn_if_refused(outcome);
    }

    /// Applies `remedy`, the parameter changes that the diagnosis suggests for `complaint`. One undo reverts
    /// all of those changes.
    pub(in crate::lab) fn try_remedy(&mut self, complaint: &Complaint, remedy: &Remedy) {
        let name = complaint.name;
        if remedy.changes().next().is_none() {
            return self.warn(format!("For {name}, {}", remedy.by_labels()));
        }
        let before = self.tuning.numbers();
        let outcome = self
            .tweak(|params| remedy.changes().for_each(|param| params.copy(param, &remedy.after)));
        self.remember_numbers(before);
        let undo = self.with_keys("press {undo} to undo");
        self.say(format!("Remedy for {name} ({undo}): {}", remedy.by_labels()));
        self.warn_if_refused(outcome);
    }

    pub(super) fn undo(&mut self, settings: &mut Settings) {
        let Some(step) = self.history.pop() else { return self.say("Nothing to undo") };
        let outcome = match &step {
            Step::Numbers { before, after } | Step::Displaced { before, after } => {
                self.revert(before, after)
            }
            Step::Swap { ghost, replaced, left } => self.swap_back(ghost, replaced, left),
            Step::Unpin(numbers) => {
                self.pin(numbers.clone());
                Ok("the ghost is back".to_owned())
            }
            &Step::Setting { dial, before } => {
                (dial.set)(settings, before);
                Ok(format!("{} is {} again", dial.key, dial.kind.text(before)))
            }
            Step::Future(run) => {
                self.transport.restore(run.clone());
                self.rerun_ghost();
                Ok(format!("what you played before is back, up to tick {}", self.timeline().end()))
            }
        };
        match outcome {
            Ok(what) => self.say(format!("Undone: {what}")),
            Err(error) => {
                // The undo can fail because the player, at its earlier size, does not fit at this level's
                // spawn. Keep the step, so that the user can try it again on another level.
                self.history.push(step);
                self.warn(format!("Cannot undo that here: {}", error.cause()));
            }
        }
    }

    fn revert(&mut self, before: &Numbers, after: &Numbers) -> Result<String, FormatError> {
        let old = self.tuning.numbers_of(&before.preset).in_play();
        self.retune(self.tuning.reverted(before, after))?;
        let new = self.tuning.params();
        let changes =
            new.changes_from(old).map(|param| format!("{} is {}", param.key, param.text(&new)));
        let changes: Vec<_> = changes.collect();
        Ok(if changes.is_empty() {
            "the values were already the same, so nothing changed".to_owned()
        } else {
            changes.join(", ") + " again"
        })
    }

    /// Switches to the next preset in `direction`. Presets in which the player is too big for this level's
    /// spawn are skipped.
    pub(super) fn switch_preset(&mut self, direction: i32) {
        let others = self.tuning.others(direction);
        if !others.iter().any(|name| self.choose_preset(name).is_ok()) {
            self.warn("In every other preset, the player is too big to fit at this level's spawn");
        }
    }

    pub(in crate::lab) fn choose_preset(&mut self, name: &str) -> Result<(), FormatError> {
        self.retune(self.tuning.with_preset(name))?;
        let title = self.tuning.title();
        let description = self.tuning.description();
        self.say(if description.is_empty() { title } else { format!("{title}: {description}") });
        Ok(())
    }

    pub(super) fn toggle_forgiveness(&mut self) {
        let outcome = self.retune(self.tuning.with_forgiveness(!self.tuning.is_forgiving()));
        self.say(if self.tuning.is_forgiving() {
            "Forgiveness is on"
        } else {
            "Forgiveness is off: no coyote time, buffer, corner correction or ledge assist"
        });
        self.warn_if_refused(outcome);
    }

    pub fn pin_ghost(&mut self, preset: &str) {
        self.pin(self.tuning.saved_numbers_of(preset));
    }

    pub(super) fn pin(&mut self, numbers: Numbers) {
        self.ghost = Ghost::new(numbers);
        self.happenings.was_changed = true;
        self.rerun_ghost();
    }

    pub(super) fn toggle_ghost(&mut self) {
        let text = match self.ghost.take() {
            None => {
                self.pin(self.tuning.numbers());
                "A ghost, labelled B, now plays with these values. Change yours to compare. \
                 Press {swap_ghost} to swap values with the ghost, or {pin_ghost} to remove it"
            }
            Some(ghost) if ghost.holds_tweaks(&self.tuning) => {
                self.history.push(Step::Unpin(ghost.numbers().clone()));
                "Ghost removed. Press {undo} to get it back with its unsaved values"
            }
            Some(_) => "Ghost removed",
        };
        self.say(self.with_keys(text));
    }

    pub(super) fn swap_ghost(&mut self) {
        let Some(ghost) = self.ghost.as_ref().map(|ghost| ghost.numbers().clone()) else {
            return self
                .say(self.with_keys("There is no ghost yet. Press {pin_ghost} to make one"));
        };
        let played = self.tuning.numbers();
        let replaced = self.tuning.numbers_of(&ghost.preset);
        if let Err(error) = self.retune(self.tuning.with_numbers(&ghost)) {
            return self.warn(error.cause());
        }
        self.history.push(Step::Swap { ghost, replaced, left: played.preset.clone() });
        self.pin(played);
        self.say(format!(
            "Swapped values with the ghost. You are now playing {}",
            self.tuning.title()
        ));
    }

    fn swap_back(
        &mut self,
        ghost: &Numbers,
        replaced: &Numbers,
        left: &str,
    ) -> Result<String, FormatError> {
        let mut tuning = self.tuning.reverted(replaced, ghost);
        if left != ghost.preset {
            tuning = tuning.with_preset(left);
        }
        self.retune(tuning)?;
        self.pin(ghost.clone());
        Ok(format!("playing {} again", self.tuning.title()))
    }
}

#[cfg(test)]
impl Play {
    pub(in crate::lab) fn history(&mut self) -> &mut crate::lab::history::History {
        &mut self.history
    }

    /// Removes the replay and clears the latest message, as if the user had played those ticks themselves.
    pub(in crate::lab) fn forget_replay(&mut self) {
        self.transport.restore(self.transport.save());
        self.transport.resume();
        self.notices.clear();
    }
}
