//! One obstacle between two wide floors, and the ticks on which a jump at it works.

use super::{DEEPEST_DROP, HIGHEST_RISE, Technique};
use crate::analysis::measure::{Start, jump};
use crate::sim::{Buttons, Controller, Frame, JumpKind, Level, State, TICK_RATE, Tile};

/// The work that one sheet may take.
const MOST_TICKS: usize = 3_000_000;
const LONGEST_FLIGHT: usize = 10 * TICK_RATE as usize;
/// As in `check`, a press is moved at most a second each way.
const LARGEST_WINDOW: usize = 2 * TICK_RATE as usize + 1;
/// The row on whose top the run starts.
const FLOOR: i32 = 1 - DEEPEST_DROP;
/// The width of the level beyond the gap. Its side stops a body that would overshoot.
const FAR_FLOOR: usize = 8;

/// Runs at obstacles at top speed, with jump held until the landing.
pub struct Runner<'a> {
    controller: &'a Controller,
    technique: Technique,
    /// The column at which the first floor ends.
    ledge: usize,
    start: State,
    second: Option<SecondPress>,
    ticks_run: usize,
}

/// An air jump or a dash.
#[derive(Clone, Copy)]
struct SecondPress {
    /// Ticks after the jump.
    delay: usize,
    aim: Buttons,
}

impl<'a> Runner<'a> {
    pub fn new(controller: &'a Controller, technique: Technique) -> Self {
        let params = controller.params();
        let speed = if technique == Technique::RunButton {
            params.sprint_speed()
        } else {
            params.max_speed
        };
        let ticks = jump(controller, Start::TopSpeed, usize::MAX).len().min(LARGEST_WINDOW);
        let run_up =
            (speed * controller.seconds(2 * ticks as u32) as f32 + params.body_width).ceil();
        let ledge = (run_up as usize + 1).min(3000);
        // A window can differ by a tick with where the ticks fall. Here the last on the floor comes
        // a quarter of a step before the edge.
        let step = speed / controller.tick_rate() as f32;
        let x = params.body_width / 2.0 + (ledge as f32 - step / 4.0).rem_euclid(step);
        let start = State { vx: speed, grounded: true, ..State::new(x, FLOOR as f32) };
        Self { controller, technique, ledge, start, second: None, ticks_run: 0 }
    }

    pub fn is_tired(&self) -> bool {
        self.ticks_run > MOST_TICKS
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
        for delay in 1..=LARGEST_WINDOW {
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
    pub fn window(&mut self, gap: usize, rise: i32) -> usize {
        let Some(level) = self.level(gap, rise) else { return 0 };
        let approach = self.approach(&level);
        let second = self.second;
        let mut lands =
            |press: usize| !self.is_tired() && self.lands(&level, approach[press], second);
        let Some(latest) = (0..approach.len()).rev().find(|&press| lands(press)) else { return 0 };
        let presses =
            1 + steps_that_work(latest.min(LARGEST_WINDOW - 1), |steps| lands(latest - steps));
        let Some(second) = second else { return presses * usize::from(!self.is_tired()) };

        let take_off = approach[latest - presses / 2];
        let mut lands = |delay| self.lands(&level, take_off, Some(SecondPress { delay, ..second }));
        let earlier = steps_that_work(second.delay - 1, |steps| lands(second.delay - steps));
        let later = steps_that_work(presses, |steps| lands(second.delay + steps));
        presses.min(earlier + 1 + later) * usize::from(!self.is_tired())
    }

    fn level(&mut self, gap: usize, rise: i32) -> Option<Level> {
        let far = self.ledge + gap;
        let size = [
            far + FAR_FLOOR + self.controller.params().body_width as usize,
            (FLOOR + rise.clamp(0, HIGHEST_RISE)) as usize,
        ];
        self.ticks_run += size[0] * size[1] / 20;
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
    fn approach(&mut self, level: &Level) -> Vec<Frame> {
        let inputs = std::iter::repeat_n(self.running(), 60 * TICK_RATE as usize);
        let mut frames = Vec::new();
        let mut ticks_at_wall = 0;
        let mut ticks_past_ledge = 0;
        for frame in Frame::start(self.start).run(self.controller, level, inputs) {
            let state = &frame.state;
            let heel = state.x - self.controller.params().body_width / 2.0;
            ticks_at_wall += u32::from(state.vx == 0.0);
            ticks_past_ledge += u32::from(heel >= self.ledge as f32 || !state.grounded);
            if ticks_at_wall > TICK_RATE || ticks_past_ledge > self.controller.coyote_ticks + 1 {
                break;
            }
            frames.push(frame);
        }
        self.ticks_run += frames.len();
        frames
    }

    fn lands(&mut self, level: &Level, from: Frame, second: Option<SecondPress>) -> bool {
        let flight = self.flight(level, from, second);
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
    fn flight(&mut self, level: &Level, from: Frame, second: Option<SecondPress>) -> Vec<Frame> {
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
        for frame in from.run(self.controller, level, (0..LONGEST_FLIGHT).map(buttons)) {
            if frame.events.respawned || frame.state.y < 0.0 {
                break;
            }
            frames.push(frame);
            if frame.state.grounded && !frame.state.is_dashing() {
                break;
            }
        }
        // A flight that never ends leaves its obstacle unknown.
        self.ticks_run += if frames.len() == LONGEST_FLIGHT { MOST_TICKS } else { frames.len() };
        frames
    }
}

/// How many steps, up to `most`, a press can move. On open ground, one that fails only fails worse
/// when it moves further, so the edge is found by halving.
fn steps_that_work(most: usize, mut works: impl FnMut(usize) -> bool) -> usize {
    let mut good = 0;
    let mut bad = most + 1;
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        if works(middle) { good = middle } else { bad = middle }
    }
    good
}
