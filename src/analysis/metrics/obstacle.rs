//! One obstacle between two wide floors, and the ticks on which a jump at it works.

use std::cell::Cell;

use super::{DEEPEST_DROP, HIGHEST_RISE, Technique};
use crate::analysis::along;
use crate::analysis::measure::{Start, jump};
use crate::analysis::route::{furthest_shift, windows_of_flight};
use crate::sim::{Buttons, Controller, Frame, JumpKind, Level, Params, State, Tile};

/// The work that one sheet may take.
const MOST_TICKS: usize = 12_000_000;
/// A flight is followed for at most this many seconds.
const LONGEST_FLIGHT: f32 = 10.0;
/// The row on whose top the run starts.
const FLOOR: i32 = 1 - DEEPEST_DROP;
/// The width of the level beyond the gap. Its side stops a body that would overshoot.
const FAR_FLOOR: usize = 8;

/// Runs at obstacles at top speed, with jump held until the landing.
pub struct Runner {
    controller: Controller,
    technique: Technique,
    /// The column at which the first floor ends.
    ledge: usize,
    start: State,
    second: Option<SecondPress>,
    ticks_run: Cell<usize>,
}

/// An air jump or a dash.
#[derive(Clone, Copy)]
struct SecondPress {
    /// Ticks after the jump.
    delay: usize,
    aim: Buttons,
}

impl Runner {
    pub fn new(controller: &Controller, technique: Technique) -> Self {
        // A late press must not count as a plain jump because an air jump or a wall saved it.
        let air_jumps = u16::from(technique == Technique::AirJump);
        let alone = Params { air_jumps, wall_jump_height: 0.0, ..*controller.params() };
        let controller = &Controller::new(alone).unwrap_or(*controller);
        let params = controller.params();
        let speed = if technique == Technique::RunButton {
            params.sprint_speed()
        } else {
            params.max_speed
        };
        let ticks =
            jump(controller, Start::TopSpeed, usize::MAX).len().min(largest_window(controller));
        let run_up =
            (speed * controller.seconds(2 * ticks as u32) as f32 + params.body_width).ceil();
        let ledge = (run_up as usize + 1).min(3000);
        // A window can differ by a tick with where the ticks fall. Here the last on the floor comes
        // a quarter of a step before the edge.
        let step = speed / controller.tick_rate() as f32;
        let x = params.body_width / 2.0 + (ledge as f32 - step / 4.0).rem_euclid(step);
        let start = State { vx: speed, grounded: true, ..State::new(x, FLOOR as f32) };
        Self {
            controller: *controller,
            technique,
            ledge,
            start,
            second: None,
            ticks_run: Cell::new(0),
        }
    }

    pub fn is_tired(&self) -> bool {
        self.ticks_run.get() > MOST_TICKS
    }

    /// Chooses the second press that carries furthest before the body sinks below `rise`.
    pub fn aim_for(&mut self, rise: i32) {
        let aims: &[Buttons] = match self.technique {
            Technique::Plain | Technique::RunButton => return,
            Technique::Dash if self.controller.params().has_aimed_dash() => {
                &[Buttons::NONE, Buttons::UP]
            }
            Technique::Dash | Technique::AirJump => &[Buttons::NONE],
        };
        let Some(level) = self.level(4096 - FAR_FLOOR - self.ledge, 0) else { return };
        let Some(&edge) = self.approach(&level).iter().rfind(|frame| frame.state.grounded) else {
            return;
        };
        let mut best = f32::NEG_INFINITY;
        self.second = None;
        for delay in 1..=largest_window(&self.controller) {
            for &aim in aims {
                let second = SecondPress { delay, aim };
                let flight = self.flight(&level, edge, Some(second));
                let high_enough =
                    flight.iter().rfind(|frame| frame.state.y >= (FLOOR + rise) as f32);
                let reach = high_enough.map_or(f32::NEG_INFINITY, |frame| frame.state.x);
                // Of presses that are as good, the earliest is the least of a wait.
                if reach > best + 0.01 {
                    (best, self.second) = (reach, Some(second));
                }
            }
        }
    }

    /// The window of the jump, or of the second press if that is smaller.
    pub fn window(&self, gap: usize, rise: i32) -> usize {
        let Some(level) = self.level(gap, rise) else { return 0 };
        let approach = self.approach(&level);
        let flight_from = |press: usize| self.flight(&level, approach[press], self.second);
        let works =
            |press: usize| !self.is_tired() && self.gets_across(&level, &flight_from(press));
        let Some(latest) = (0..approach.len()).rev().find(|&press| works(press)) else { return 0 };
        // The press to measure is the one in the middle, where a player would aim.
        let first = latest.saturating_sub(largest_window(&self.controller)) as f64;
        let too_early =
            along::edge(latest as f64, [first], f64::round, |press| !works(press as usize));
        let middle = latest.midpoint(too_early.map_or(first, |edge| edge.fails) as usize);
        let frames = [&approach[..=middle], &flight_from(middle)].concat();
        let (windows, ticks) = windows_of_flight(&self.controller, &level, &frames);
        self.spend(ticks);
        windows.into_iter().min().filter(|_| !self.is_tired()).unwrap_or(0)
    }

    fn spend(&self, ticks: usize) {
        self.ticks_run.set(self.ticks_run.get() + ticks);
    }

    fn level(&self, gap: usize, rise: i32) -> Option<Level> {
        let far = self.ledge + gap;
        let size = [
            far + FAR_FLOOR + self.controller.params().body_width as usize,
            (FLOOR + rise.clamp(0, HIGHEST_RISE)) as usize,
        ];
        self.spend(size[0] * size[1] / 20);
        let tile_at = |column: usize, row: usize| {
            let top = if column < self.ledge {
                FLOOR
            } else if column >= far {
                FLOOR + rise
            } else {
                0
            };
            if (row as i32) < top { Tile::Solid } else { Tile::Empty }
        };
        Level::new([size[0].min(4096), size[1]], [0, 0], tile_at).ok()
    }

    fn running(&self) -> Buttons {
        Buttons::RIGHT | Buttons::SPRINT.when(self.technique == Technique::RunButton)
    }

    /// The run without a jump, for as long as a jump could come. Against a wall, that is a second.
    fn approach(&self, level: &Level) -> Vec<Frame> {
        let inputs = std::iter::repeat_n(self.running(), self.controller.ticks(60.0));
        let mut frames = Vec::new();
        let mut ticks_at_wall = 0;
        let mut ticks_past_ledge = 0;
        for frame in Frame::start(self.start).run(&self.controller, level, inputs) {
            let state = &frame.state;
            let heel = state.x - self.controller.params().body_width / 2.0;
            ticks_at_wall += u32::from(state.vx == 0.0);
            ticks_past_ledge += u32::from(heel >= self.ledge as f32 || !state.grounded);
            if ticks_at_wall > self.controller.tick_rate()
                || ticks_past_ledge > self.controller.coyote_ticks + 1
            {
                break;
            }
            frames.push(frame);
        }
        self.spend(frames.len());
        frames
    }

    fn gets_across(&self, level: &Level, flight: &[Frame]) -> bool {
        let half_width = self.controller.params().body_width / 2.0;
        let is_beyond = |frame: &Frame| {
            let toe = frame.state.x + half_width - 0.002;
            toe > self.ledge as f32
                && level.tile(toe as i32, frame.state.y.round() as i32 - 1) == Tile::Solid
        };
        let took_off = flight.first().and_then(|first| first.events.jumped);
        took_off.is_some_and(|kind| !matches!(kind, JumpKind::Air | JumpKind::Wall))
            && flight.last().is_some_and(|last| last.state.grounded && is_beyond(last))
    }

    /// From a press of jump after `from` to the landing or the fall.
    fn flight(&self, level: &Level, from: Frame, second: Option<SecondPress>) -> Vec<Frame> {
        let buttons = |tick: usize| {
            self.running()
                | match second.filter(|second| tick >= second.delay) {
                    Some(_) if self.technique == Technique::AirJump => Buttons::OTHER_JUMP,
                    Some(second) if tick == second.delay => {
                        Buttons::JUMP | Buttons::DASH | second.aim
                    }
                    _ => Buttons::JUMP,
                }
        };
        let mut frames = Vec::new();
        let longest = self.controller.ticks(LONGEST_FLIGHT);
        for frame in from.run(&self.controller, level, (0..longest).map(buttons)) {
            if frame.events.respawned || frame.state.y < 0.0 {
                break;
            }
            frames.push(frame);
            if frame.state.grounded && !frame.state.is_dashing() {
                break;
            }
        }
        // A flight that never ends leaves its obstacle unknown.
        self.spend(if frames.len() == longest { MOST_TICKS } else { frames.len() });
        frames
    }
}

fn largest_window(controller: &Controller) -> usize {
    2 * furthest_shift(controller) + 1
}
