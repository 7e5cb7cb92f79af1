//! The ghost is a second player, labelled B on screen. It gets the same inputs as the real player, but moves
//! with different parameters.

use std::collections::VecDeque;

use super::timeline::Timeline;
use super::tuning::{Numbers, Tuning};
use crate::analysis::measure::{Figures, measure};
use crate::sim::{Buttons, Controller, Frame, Level};

/// If the player stands still for this many seconds, the ghost is moved to the player's position when the
/// player next moves.
const REST: f32 = 1.0;
/// The length of the ghost's trail, in seconds.
const TRAIL: f32 = 2.0;

pub struct Ghost {
    numbers: Numbers,
    controller: Controller,
    figures: Figures,
    /// The ghost's state on each recent tick, oldest first. The last entry is for tick number `tick`.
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

    /// Whether the ghost has an unsaved parameter value that is in neither the presets file nor `tuning`.
    /// Removing the ghost would lose that value.
    pub(super) fn holds_tweaks(&self, tuning: &Tuning) -> bool {
        let own = self.numbers.own;
        let now = tuning.numbers_of(&self.numbers.preset);
        self.numbers
            .tweaks()
            .any(|param| own.changes(&now.base, param) && own.changes(&now.own, param))
    }

    /// Simulates the ghost for the tick that the player has just played.
    pub(super) fn step(&mut self, timeline: &Timeline, level: &Level) {
        if self.tick + 1 == timeline.cursor() {
            self.run_from(timeline.past().len() - 2, timeline, level);
        } else {
            self.rerun(timeline, level);
        }
    }

    /// Simulates the ghost again, from the last time that it was moved to the player's position up to the
    /// tick on screen.
    pub(super) fn rerun(&mut self, timeline: &Timeline, level: &Level) {
        let past = timeline.past();
        let rest = self.controller.ticks(REST);
        let joined =
            (0..past.len() - 1).rfind(|&index| rejoins_after(past, index, rest)).unwrap_or(0);
        self.trail = [past[joined]].into();
        self.run_from(joined, timeline, level);
    }

    /// Simulates the ghost up to the tick on screen, starting at index `from` of `timeline.past()`.
    fn run_from(&mut self, from: usize, timeline: &Timeline, level: &Level) {
        let past = timeline.past();
        for index in from..past.len() - 1 {
            if rejoins_after(past, index, self.controller.ticks(REST)) {
                self.trail = [past[index]].into();
            }
            let Some(&last) = self.frame() else { continue };
            let next = last.next(&self.controller, level, past[index + 1].buttons);
            // Standing still does not add to the trail, so the trail of the last move stays on screen.
            if next.state.x == last.state.x && next.state.y == last.state.y && self.trail.len() > 1
            {
                self.trail.pop_back();
            } else if self.trail.len() == self.controller.ticks(TRAIL) {
                self.trail.pop_front();
            }
            self.trail.push_back(next);
        }
        self.tick = timeline.cursor();
    }
}

/// Whether the ghost should be reset to the player's state in `frames[index]`. That happens at a respawn, and
/// when the player starts to move after standing still for `rest` ticks. Without these resets, the ghost and
/// the player would soon be screens apart.
fn rejoins_after(frames: &[Frame], index: usize, rest: usize) -> bool {
    let is_at_rest = |frame: &Frame| {
        frame.buttons == Buttons::NONE && frame.state.grounded && frame.state.vx == 0.0
    };
    let moves_off = index >= rest
        && frames[index + 1].buttons != Buttons::NONE
        && frames[index + 1 - rest..=index].iter().rev().all(is_at_rest);
    frames[index].events.respawned || moves_off
}
