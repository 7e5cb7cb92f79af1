//! A second box, B, that runs the player's inputs under other numbers.

use std::collections::VecDeque;

use super::camera::Pace;
use super::timeline::Timeline;
use super::tuning::{Numbers, Tuning};
use crate::analysis::measure::{Figures, measure};
use crate::sim::{Buttons, Controller, Frame, Level, TICK_RATE};

/// Standing still for this long brings B back alongside for the next move.
const REST_TICKS: usize = TICK_RATE as usize;
const TRAIL_TICKS: usize = 120;

pub struct Ghost {
    numbers: Numbers,
    controller: Controller,
    figures: Figures,
    /// Its latest frames, up to the tick `tick`.
    trail: VecDeque<Frame>,
    tick: usize,
}

impl Ghost {
    pub(super) fn new(numbers: Numbers) -> Option<Self> {
        let controller = Controller::new(numbers.in_play()).ok()?;
        Some(Self {
            numbers,
            controller,
            figures: measure(&controller),
            trail: VecDeque::new(),
            tick: 0,
        })
    }

    pub fn numbers(&self) -> &Numbers {
        &self.numbers
    }

    pub fn controller(&self) -> &Controller {
        &self.controller
    }

    pub fn figures(&self) -> &Figures {
        &self.figures
    }

    pub fn trail(&self) -> impl Iterator<Item = &Frame> {
        self.trail.iter()
    }

    pub fn frame(&self) -> Option<&Frame> {
        self.trail.back()
    }

    /// Whether it holds a tweak that neither the file nor `tuning` has.
    pub(super) fn holds_tweaks(&self, tuning: &Tuning) -> bool {
        let own = self.numbers.own;
        let now = tuning.numbers_of(&self.numbers.preset);
        self.numbers
            .tweaks()
            .any(|param| own.changes(&now.base, param) && own.changes(&now.own, param))
    }

    /// Runs B up to the tick shown: from where it was, or afresh from where it last joined the box.
    pub(super) fn catch_up(&mut self, timeline: &Timeline, level: &Level, pace: Pace) {
        let past = timeline.past();
        let now = past.len() - 1;
        let from = if pace == Pace::AtOnce || self.tick + 1 != timeline.cursor() {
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
