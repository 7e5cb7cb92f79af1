//! Running a blind comparison. Its feels are lent, so the user's own numbers stay as they are.

use std::time::Duration;

use crate::formats::FormatError;
use crate::input::Action;
use crate::lab::blind::{Blind, Side};
use crate::lab::{Lab, Layer, Offer, Overlay, Setup, View};
use crate::sim::{Buttons, Controller, Params};

impl Lab {
    /// The comparison that is being played.
    pub fn blind(&self) -> Option<&Blind> {
        self.last_blind().filter(|blind| !blind.is_over())
    }

    /// The latest comparison on this level, over or not.
    pub fn last_blind(&self) -> Option<&Blind> {
        self.session.blinds.last()
    }

    /// The numbers by which the box and the keys are shown.
    pub fn shown_params(&self) -> Params {
        self.blind().map_or(*self.controller().params(), Blind::disguise)
    }

    /// Fails if a body does not fit the level.
    pub fn begin_blind(&mut self, sides: [Side; 2], seed: u64) -> Result<(), FormatError> {
        for side in &sides {
            let controller =
                Controller::new(side.params).map_err(|error| FormatError::new(None, error))?;
            Setup::new(controller, self.session.in_play.setup().level.clone())?;
        }
        self.leave_editor();
        self.session.transport.prepare_respawn();
        self.resume();
        self.session.screen.show(View::World);
        self.session.blinds.push(Blind::new(sides, seed, self.timeline().cursor()));
        self.begin_turn();
        Ok(())
    }

    /// The numbers in play against those that are saved, or else against the ghost's.
    pub(super) fn compare_blind(&mut self, at: Duration) {
        let numbers = self.session.tuning.numbers();
        let own = numbers.in_play();
        let ghost =
            self.ghost().map(|ghost| ghost.numbers().in_play()).filter(|&ghost| ghost != own);
        let sides = match ghost {
            _ if own != numbers.base => [Side::new("saved", numbers.base), Side::new("tweak", own)],
            Some(ghost) => [Side::new(numbers.preset, own), Side::new("B", ghost)],
            None => {
                let pin = self.key_for(Action::PinGhost);
                return self.say(format!(
                    "Nothing to compare yet: move a slider, or pin another preset with {pin}"
                ));
            }
        };
        let outcome = self.begin_blind(sides, at.subsec_nanos().into());
        self.warn_if_refused(outcome);
    }

    /// Does what `action` means in a comparison, and says whether that is all that it does.
    pub(super) fn act_blind(&mut self, action: Action) -> bool {
        match action {
            Action::Respawn
            | Action::Sticky
            | Action::Quit
            | Action::Interrupt
            | Action::Suspend => {
                return false;
            }
            Action::Preset(_) => self.end_turn(Blind::switch),
            Action::Close => self.session.screen.open(Overlay::Offer(Offer::EndBlind)),
            // Anything else could give the feel away.
            _ => {}
        }
        true
    }

    /// The first two numbers choose a feel, and the third says that there was no difference.
    pub(super) fn vote(&mut self, index: usize) {
        if index > 2 {
            return;
        }
        if self.blind().is_some_and(Blind::can_choose) {
            self.end_turn(|blind, tick| blind.choose((index < 2).then_some(index), tick));
        } else {
            self.say("Play both before you choose");
        }
    }

    pub fn end_blind(&mut self) {
        if self.blind().is_some() {
            self.end_turn(|blind, _| blind.end());
        }
    }

    pub(super) fn watch_tester(&mut self) {
        let frame = *self.frame();
        if frame.buttons.without(Buttons::RESPAWN) != Buttons::NONE {
            self.session.blinds.last_mut().into_iter().for_each(Blind::note_input);
        }
        if frame.events.reached_goal {
            self.say("Goal");
        }
    }

    fn end_turn(&mut self, go_on: impl FnOnce(&mut Blind, usize)) {
        let Some(mut blind) = self.session.blinds.pop() else { return };
        let outlook = self.outlook();
        let presses: Vec<_> = outlook.presses_since(blind.turn_start()).collect();
        blind.count(outlook.since(blind.turn_start()), &presses);
        go_on(&mut blind, self.timeline().cursor());
        self.session.blinds.push(blind);
        self.begin_turn();
    }

    /// Starts from the spawn with the turn's feel. After the last turn that is the user's own.
    fn begin_turn(&mut self) {
        let tuning = &self.session.tuning;
        let params = self.blind().map_or(tuning.numbers().own, Blind::params);
        let tuning = tuning.with_lent(params).with_forgiveness(true);
        let outcome = self.session.adopt(tuning, self.session.in_play.setup().level.clone());
        self.session.notices.clear();
        self.warn_if_refused(outcome);
        self.session.transport.prepare_respawn();
        if self.blind().is_none() {
            self.session.screen.show(View::Outcome);
            self.session.screen.set_layer(Layer::Mishaps, true);
        }
    }
}
