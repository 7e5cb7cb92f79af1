//! The ghost, which the screen calls B. It runs the player's inputs under other numbers.

use std::collections::VecDeque;

use super::timeline::Timeline;
use super::tuning::{Numbers, Tuning};
use crate::analysis::measure::{Figures, measure};
use crate::sim::{Buttons, Controller, Frame, Level};

/// After the player has stood still for this many seconds, the ghost starts the next move alongside.
const REST: f32 = 1.0;
/// The length of its trail, in seconds.
const TRAIL: f32 = 2.0;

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

    /// Runs the tick that the player has just played.
    pub(super) fn step(&mut self, timeline: &Timeline, level: &Level) {
        if self.tick + 1 == timeline.cursor() {
            self.run_from(timeline.past().len() - 2, timeline, level);
        } else {
            self.rerun(timeline, level);
        }
    }

    /// Runs from where it last joined the player, up to the tick shown.
    pub(super) fn rerun(&mut self, timeline: &Timeline, level: &Level) {
        let past = timeline.past();
        let rest = self.controller.ticks(REST);
        let joined =
            (0..past.len() - 1).rfind(|&index| rejoins_after(past, index, rest)).unwrap_or(0);
        self.trail = [past[joined]].into();
        self.run_from(joined, timeline, level);
    }

    /// `from` is an index into the timeline's past.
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

/// Whether the ghost starts again from the player's frame at `index`. Left alone, the two would soon be
/// screens apart. So it does at a respawn, and when the player moves off after standing for `rest` ticks.
fn rejoins_after(frames: &[Frame], index: usize, rest: usize) -> bool {
    let is_at_rest = |frame: &Frame| {
        frame.buttons == Buttons::NONE && frame.state.grounded && frame.state.vx == 0.0
    };
    let moves_off = index >= rest
        && frames[index + 1].buttons != Buttons::NONE
        && frames[index + 1 - rest..=index].iter().rev().all(is_at_rest);
    frames[index].events.respawned || moves_off
}
