//! How much earlier or later each press of a route could come, found by moving it and running.

use std::collections::HashMap;

use super::Jump;
use super::terrain::{Floor, Terrain};
use crate::sim::{Buttons, Controller, Frame, Level, State, TICK_RATE};

/// A press is moved at most this far each way. Against a wall, any later press would do.
const FURTHEST_SHIFT: isize = TICK_RATE as isize;

/// Every jump of a run that ends in the goal. `frames[n]` is tick `n`.
pub fn of_route(
    controller: &Controller,
    level: &Level,
    terrain: &Terrain,
    frames: &[Frame],
) -> Vec<Jump> {
    let floors =
        (0..).zip(frames).filter_map(|(tick, frame)| Some((terrain.floor(&frame.state)?, tick)));
    let last_visit: HashMap<Floor, usize> = floors.collect();
    let unforgiving = controller.unforgiving();

    let jump = |tick: usize| {
        let trial = Trial::new(level, terrain, frames, tick);
        let origin = frames[..tick].iter().rev().find_map(|frame| terrain.floor(&frame.state));
        let target = terrain.floor(&frames[trial.end].state);
        // Falling back to where it started is no progress, even if the route returns there.
        let is_on_the_way = |floor| {
            Some(floor) == target
                || (Some(floor) != origin
                    && last_visit.get(&floor).is_some_and(|&visit| visit > trial.end))
        };
        let spare = |direction: isize| {
            (1..=FURTHEST_SHIFT)
                .take_while(|shift| trial.works(controller, direction * shift, is_on_the_way))
                .count()
        };
        let (early, late) = (spare(-1), spare(1));
        let without_help: Vec<_> = (-(early as isize)..=late as isize)
            .map(|shift| trial.works(&unforgiving, shift, is_on_the_way))
            .collect();
        Jump {
            tick,
            column: frames[tick - 1].state.x as i32,
            window: early + 1 + late,
            window_unforgiving: without_help
                .split(|works| !works)
                .map(<[bool]>::len)
                .max()
                .unwrap_or(0),
        }
    };
    (1..frames.len()).filter(|&tick| frames[tick].events.jumped.is_some()).map(jump).collect()
}

/// One press of a run, to be moved while the directions and the length of its hold stay.
pub struct Trial<'a> {
    level: &'a Level,
    terrain: &'a Terrain<'a>,
    frames: &'a [Frame],
    press: usize,
    held: usize,
    /// The tick on which its flight lands or wins.
    end: usize,
}

impl<'a> Trial<'a> {
    pub fn new(level: &'a Level, terrain: &'a Terrain, frames: &'a [Frame], press: usize) -> Self {
        let flight = &frames[press..];
        let end = press
            + flight.iter().position(|frame| frame.state.grounded).unwrap_or(flight.len() - 1);
        let held = frames[press..=end]
            .iter()
            .take_while(|frame| frame.buttons.jump_only() == flight[0].buttons.jump_only())
            .count();
        Self { level, terrain, frames, press, held, end }
    }

    /// Whether, with the press `shift` ticks later, the body jumps and then wins or lands on a floor
    /// that `is_safe`.
    pub fn works(
        &self,
        controller: &Controller,
        shift: isize,
        is_safe: impl Fn(Floor) -> bool,
    ) -> bool {
        let Some(moved) = self.press.checked_add_signed(shift).filter(|&moved| moved > 0) else {
            return false;
        };
        let is_other_press = |tick: usize| {
            tick != self.press
                && tick <= self.end
                && self.frames[tick].pressed_jump(&self.frames[tick - 1])
        };
        let first = moved.min(self.press);
        if (first..=moved.max(self.press)).any(is_other_press) {
            return false;
        }

        let mut frame = self.frames[first - 1];
        frame.state = State {
            coyote_left: frame.state.coyote_left.min(controller.coyote_ticks),
            ..frame.state
        };
        let (mut has_jumped, mut release) = (false, 0);
        for tick in first..self.end + 10 * TICK_RATE as usize {
            // After the route's own landing, the flight's last direction goes on.
            let direction = self.frames[tick.min(self.end)].buttons.without_jump();
            let jump = if tick == moved || is_other_press(tick) {
                release = tick
                    + if tick == moved {
                        self.held
                    } else {
                        Self::new(self.level, self.terrain, self.frames, tick).held
                    };
                frame.buttons.fresh_jump()
            } else if tick < release {
                frame.buttons.jump_only()
            } else {
                Buttons::NONE
            };
            frame = frame.next(controller, self.level, direction | jump);
            has_jumped |= tick >= moved && frame.events.jumped.is_some();
            if frame.events.respawned
                || (tick >= moved && !has_jumped && frame.state.buffer_left == 0)
            {
                return false;
            }
            if has_jumped && (frame.events.reached_goal || frame.state.grounded) {
                return frame.events.reached_goal
                    || self.terrain.floor(&frame.state).is_some_and(&is_safe);
            }
        }
        false
    }
}
