//! A second box, B, that runs the player's inputs under other numbers.

use std::collections::VecDeque;

use super::Lab;
use super::camera::Pace;
use super::timeline::Timeline;
use crate::analysis::measure::{Figures, measure};
use crate::input::Action;
use crate::sim::{Buttons, Controller, Frame, Level, Params, TICK_RATE};

/// Standing still for this long brings B back alongside for the next move.
const REST_TICKS: usize = TICK_RATE as usize;
const TRAIL_TICKS: usize = 120;

pub struct Ghost {
    pub preset: String,
    pub controller: Controller,
    pub figures: Figures,
    /// Its latest frames, up to the tick `tick`.
    pub trail: VecDeque<Frame>,
    tick: usize,
}

impl Ghost {
    pub fn frame(&self) -> Option<&Frame> {
        self.trail.back()
    }

    /// Runs B up to the tick shown: from where it was, or `afresh` from where it last joined the box.
    pub(super) fn catch_up(&mut self, timeline: &Timeline, level: &Level, afresh: bool) {
        let past = timeline.past();
        let now = past.len() - 1;
        let from = if afresh || self.tick + 1 != timeline.cursor() {
            let joined = (0..now).rev().find(|&index| rejoins_after(past, index)).unwrap_or(0);
            self.trail = [past[joined]].into();
            joined
        } else {
            now - 1
        };
        for index in from..now {
            if rejoins_after(past, index) {
                self.trail = [past[index]].into();
            }
            let Some(&last) = self.frame() else { continue };
            let next = last.next(&self.controller, level, past[index + 1].buttons);
            // Resting adds nothing, so that the trail of the last move stays to be looked at.
            if next.state.x == last.state.x && next.state.y == last.state.y && self.trail.len() > 1
            {
                self.trail.pop_back();
            } else if self.trail.len() == TRAIL_TICKS {
                self.trail.pop_front();
            }
            self.trail.push_back(next);
        }
        self.tick = timeline.cursor();
    }
}

/// Whether B starts again from the box's own frame at `index`. Left alone the two would soon be
/// screens apart, so B rejoins at a respawn, and when the box moves off after a rest.
fn rejoins_after(frames: &[Frame], index: usize) -> bool {
    let is_at_rest = |frame: &Frame| {
        frame.buttons == Buttons::NONE && frame.state.grounded && frame.state.vx == 0.0
    };
    let moves_off = index >= REST_TICKS
        && frames[index + 1].buttons != Buttons::NONE
        && frames[index + 1 - REST_TICKS..=index].iter().rev().all(is_at_rest);
    frames[index].events.respawned || moves_off
}

impl Lab {
    pub fn pin_ghost(&mut self, preset: &str, params: Params) {
        self.ghost = Controller::new(params).ok().map(|controller| Ghost {
            preset: preset.to_owned(),
            controller,
            figures: measure(&controller),
            trail: VecDeque::new(),
            tick: 0,
        });
        self.follow(Pace::AtOnce);
    }

    pub(super) fn toggle_ghost(&mut self) {
        let keys = &self.settings.bindings;
        let (pin, swap) = (keys.name(Action::PinGhost), keys.name(Action::SwapGhost));
        if self.ghost.take().is_some() {
            self.say("B is gone");
        } else {
            let preset = self.tuning.name().to_owned();
            self.pin_ghost(&preset, self.tuning.params());
            self.say(format!(
                "Pinned as B. Now change something; {swap} swaps the two, {pin} unpins"
            ));
        }
    }

    pub(super) fn swap_ghost(&mut self) {
        let Some(ghost) = &self.ghost else {
            return self.say(format!(
                "There is no B yet: {} pins one",
                self.settings.bindings.name(Action::PinGhost)
            ));
        };
        let (preset, params) = (self.tuning.name().to_owned(), self.tuning.params());
        if self
            .retune(self.tuning.with_preset(&ghost.preset).with_params(*ghost.controller.params()))
        {
            self.pin_ghost(&preset, params);
            self.say(format!("Swapped: playing {}", self.tuning.title()));
        }
    }
}
