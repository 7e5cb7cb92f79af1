//! The test course: keys to press on a flat floor, each trial aimed at one thing.

use super::take::{Sample, Take};
use crate::sim::{Buttons, Contacts, Controller, Params, Senses, State};

pub const HELD_JUMP: &str = "a held jump";
pub const LONG_FALL: &str = "a long fall";
pub const AIR_JUMP: &str = "a jump in the air";
pub const WALL_SLIDE: &str = "a slide down a wall";
pub const WALL_JUMP: &str = "a wall jump";
pub const DASH: &str = "a dash";
pub const RUN_BUTTON: &str = "the run button";

/// Feet that are this many tiles above the floor are on it.
const TOUCHING: f32 = 0.002;

const NONE: Buttons = Buttons::NONE;
const LEFT: Buttons = Buttons::LEFT;
const RIGHT: Buttons = Buttons::RIGHT;
const JUMP: Buttons = Buttons::JUMP;

/// Keys to press, starting from rest. No trial goes far to the left, where a room often ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub name: &'static str,
    pub steps: Vec<Step>,
    /// The gap to a wall on the right, in tiles.
    pub wall: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub buttons: Buttons,
    pub ticks: usize,
    /// Whether it ends early once the player is on the floor.
    pub ends_on_floor: bool,
    /// What the floor does as the step begins.
    pub floor: Floor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Floor {
    Stays,
    /// It goes out of reach, which is a ledge that ends on an exact tick.
    Drops,
    /// It comes back just under the player, which is a landing on an exact tick.
    Catches,
}

impl Trial {
    pub fn new(name: &'static str) -> Self {
        Self { name, steps: Vec::new(), wall: None }
    }

    pub fn hold(self, buttons: Buttons, ticks: usize) -> Self {
        self.with_floor(Floor::Stays, buttons, ticks)
    }

    pub fn with_floor(mut self, floor: Floor, buttons: Buttons, ticks: usize) -> Self {
        self.steps.push(Step { buttons, ticks, ends_on_floor: false, floor });
        self
    }

    fn land(mut self, buttons: Buttons, most_ticks: usize) -> Self {
        self.steps.push(Step {
            buttons,
            ticks: most_ticks,
            ends_on_floor: true,
            floor: Floor::Stays,
        });
        self
    }

    /// What the lab's own player does in this trial.
    pub fn in_lab(&self, controller: &Controller) -> Take {
        let seconds = controller.seconds(1) as f32;
        let mut state = State { grounded: true, ..State::new(0.0, 0.0) };
        let mut samples = vec![Sample::resting(seconds)];
        let [mut x, mut y, mut floor] = [0.0_f32; 3];
        let mut before = NONE;
        for step in &self.steps {
            floor = match step.floor {
                Floor::Stays => floor,
                Floor::Drops => f32::NEG_INFINITY,
                Floor::Catches => y,
            };
            for _ in 0..step.ticks {
                let senses =
                    Senses { wall_right: self.wall.map(|wall| wall - x), ..Senses::default() };
                let decision = controller.decide(&mut state, step.buttons.input(before), &senses);
                before = step.buttons;
                let free = x + decision.velocity[0] * seconds;
                x = free.min(self.wall.unwrap_or(f32::INFINITY));
                y = floor.max(y + decision.velocity[1] * seconds);
                let is_grounded = y <= floor + TOUCHING;
                controller.collide(
                    &mut state,
                    decision,
                    Contacts::new(is_grounded, false, x < free),
                );
                samples.push(Sample { buttons: step.buttons, seconds, place: [x, y], is_grounded });
                if step.ends_on_floor && is_grounded {
                    break;
                }
            }
        }
        Take { name: self.name, samples, first_speed: 0.0, wall: self.wall }
    }
}

/// Makes trials whose timing suits a character.
pub struct Course {
    params: Params,
}

impl Course {
    pub fn of(params: Params) -> Self {
        Self { params }
    }

    pub fn ticks(&self, seconds: f32) -> usize {
        ((seconds * f32::from(self.params.tick_rate)).round() as usize).max(1)
    }

    /// The ticks to the top of a held jump.
    fn rise(&self) -> usize {
        self.ticks(self.params.time_to_apex().min(3.0))
    }

    /// The ticks after which a held jump is surely falling.
    fn past_the_top(&self) -> usize {
        self.rise() * 13 / 10 + 3
    }

    /// The ticks in which a speed settles that changes in `time`.
    fn settling(&self, time: f32, is_eased: bool) -> usize {
        self.ticks((time * if is_eased { 4.0 } else { 1.8 } + 0.12).min(2.5))
    }

    pub fn run_up(&self) -> usize {
        let Params { accel_time, ease_accel, start_speed, max_speed, .. } = self.params;
        self.settling(accel_time * (1.0 - start_speed / max_speed).max(0.0), ease_accel)
    }

    fn stop(&self) -> usize {
        self.settling(self.params.decel_time, self.params.ease_decel)
    }

    /// The trials that between them show every number of this character, but for its windows.
    pub fn trials(&self) -> Vec<Trial> {
        let run = self.run_up() + self.ticks(0.15);
        let mut trials = vec![
            self.held_jump(),
            Trial::new("a run")
                .hold(RIGHT, run)
                .hold(NONE, self.stop())
                .hold(RIGHT, run)
                .hold(LEFT, run + self.stop()),
            self.long_fall(),
            self.hop(2),
            self.hop(self.rise() / 2),
            self.steer("a running jump", RIGHT, NONE),
            self.steer("steering in the air", NONE, RIGHT),
        ];
        if self.params.air_jumps > 0 {
            trials.push(self.air_jumps(self.params.air_jumps.into()));
        }
        if self.params.has_wall_slide() {
            trials.push(self.wall_slide());
        }
        if self.params.has_wall_jump() {
            trials.extend([self.wall_jump(RIGHT), self.wall_jump(NONE)]);
        }
        if self.params.has_dash() {
            trials.push(self.ground_dash(RIGHT));
        }
        if self.params.has_sprint() {
            trials.push(self.sprint());
        }
        trials
    }

    /// The button stays down after the landing, which shows whether that jumps again.
    pub fn held_jump(&self) -> Trial {
        let start = Trial::new(HELD_JUMP).hold(JUMP, self.ticks(0.15));
        start.land(JUMP, self.ticks(6.0)).hold(JUMP, 4)
    }

    /// These runs are long enough for a character of which nothing is known yet.
    pub fn long_runs(&self) -> [Trial; 3] {
        let [long, short] = [1.5, 1.0].map(|seconds| self.ticks(seconds));
        [
            Trial::new("a run").hold(RIGHT, long).hold(NONE, short),
            Trial::new("a turn").hold(RIGHT, long).hold(LEFT, short),
            Trial::new("a short step").hold(RIGHT, self.ticks(0.1)).hold(NONE, short / 2),
        ]
    }

    pub fn longest_run(&self) -> Trial {
        Trial::new("a run").hold(RIGHT, self.ticks(6.0)).hold(NONE, self.ticks(1.0))
    }

    /// It goes on to four times the take-off speed, or to twice a limit that is known.
    pub fn long_fall(&self) -> Trial {
        let Params { max_fall_speed, jump_height, fall_multiplier, .. } = self.params;
        let rise = self.params.time_to_apex();
        let take_off_speeds = (max_fall_speed * rise / jump_height).min(4.0);
        let seconds = (take_off_speeds * rise / fall_multiplier + 0.3).clamp(0.5, 2.5);
        Trial::new(LONG_FALL).with_floor(Floor::Drops, NONE, self.ticks(seconds))
    }

    pub fn hops(&self) -> Vec<Trial> {
        let rise = self.rise();
        [1, 2, 4, rise / 3, rise / 2, rise * 3 / 4].map(|ticks| self.hop(ticks)).to_vec()
    }

    /// A full jump that lets go on the way down, so that no second one follows.
    pub fn one_jump(&self) -> Trial {
        self.hop(self.past_the_top())
    }

    fn hop(&self, ticks: usize) -> Trial {
        Trial::new("a short hop").hold(JUMP, ticks.max(1)).hold(NONE, 3).land(NONE, self.ticks(6.0))
    }

    pub fn running_jump(&self) -> Trial {
        self.steer("a running jump", RIGHT, RIGHT)
    }

    pub fn steering(&self) -> Vec<Trial> {
        vec![
            self.running_jump(),
            self.steer("a running jump", RIGHT, NONE),
            self.steer("steering in the air", NONE, RIGHT),
            self.steer("a turn in the air", RIGHT, LEFT),
        ]
    }

    /// Holds `before` into a jump, and `after` from early in it until the landing.
    fn steer(&self, name: &'static str, before: Buttons, after: Buttons) -> Trial {
        let early = self.rise() / 3 + 1;
        let run_up = match (before, after) {
            (NONE, _) => 0,
            (_, LEFT) => self.run_up() + self.rise(),
            _ => self.run_up(),
        };
        let start = Trial::new(name).hold(before, run_up).hold(before | JUMP, early);
        start.hold(after | JUMP, 3).land(after | JUMP, self.ticks(6.0))
    }

    /// A jump over a pit, and then `count` presses, each on the way down.
    pub fn air_jumps(&self, count: usize) -> Trial {
        let start = Trial::new(AIR_JUMP).hold(JUMP, self.ticks(0.15));
        let rest = self.past_the_top().saturating_sub(self.ticks(0.15));
        self.press_in_air(start.with_floor(Floor::Drops, JUMP, rest), count)
    }

    fn press_in_air(&self, mut trial: Trial, count: usize) -> Trial {
        for _ in 0..count {
            trial = trial.hold(NONE, 2).hold(JUMP, self.past_the_top());
        }
        trial
    }

    /// A press `ticks` after a ledge, and one more for each air jump.
    pub fn late_press(&self, ticks: usize) -> Trial {
        let start = Trial::new("a press after a ledge").with_floor(Floor::Drops, NONE, ticks);
        self.press_in_air(start.hold(JUMP, self.past_the_top()), self.params.air_jumps.into())
    }

    /// A press `ticks` before the first tick on which a jump from the floor is possible.
    pub fn early_press(&self, ticks: usize) -> Trial {
        let spent = Trial {
            name: "a press before a landing",
            ..self.air_jumps(self.params.air_jumps.into())
        };
        // If a held button jumps anyway, only a tap can show a buffer.
        let held = JUMP.when(!self.params.jump_repeats);
        let falling = spent.hold(NONE, self.rise() / 2 + 2);
        let landed = match ticks {
            0 | 1 => falling.with_floor(Floor::Catches, JUMP, 1),
            _ => falling.hold(JUMP, 1).hold(held, ticks - 2).with_floor(Floor::Catches, held, 1),
        };
        landed.hold(held, 5)
    }

    /// Ends with the player falling along a wall that it pushes at, with no air jump left.
    fn at_wall(&self, name: &'static str) -> Trial {
        if self.params.air_jumps > 0 {
            let spent =
                Trial { name, wall: Some(0.75), ..self.air_jumps(self.params.air_jumps.into()) };
            return spent.hold(RIGHT, self.ticks(0.5));
        }
        let start = Trial { wall: Some(0.25), ..Trial::new(name) };
        let jumping = start.hold(RIGHT, self.run_up()).hold(RIGHT | JUMP, self.ticks(0.15));
        jumping.with_floor(Floor::Drops, RIGHT | JUMP, self.rise()).hold(RIGHT, self.ticks(0.1))
    }

    pub fn wall_slide(&self) -> Trial {
        self.at_wall(WALL_SLIDE).hold(RIGHT, self.ticks(0.5))
    }

    pub fn wall_jump(&self, then: Buttons) -> Trial {
        self.at_wall(WALL_JUMP).hold(RIGHT | JUMP, 2).hold(then | JUMP, self.past_the_top())
    }

    /// A wall jump, and another press once the player is back at the wall.
    pub fn second_wall_jump(&self) -> Trial {
        let back = self.wall_jump(RIGHT).hold(RIGHT, self.ticks(1.0));
        Trial { name: "a second wall jump", ..back.hold(RIGHT | JUMP, 6) }
    }

    /// Holds the dash button for a while in a run, and again in a jump. It stands for any spare key.
    pub fn spare_key(&self) -> Trial {
        let key = Buttons::DASH;
        let run =
            Trial::new("a spare key").hold(RIGHT, self.run_up()).hold(RIGHT | key, self.ticks(1.0));
        let jump = run.hold(RIGHT, self.ticks(0.2)).hold(RIGHT | JUMP, self.rise());
        jump.land(RIGHT | JUMP | key, self.ticks(2.0))
    }

    pub fn sprint(&self) -> Trial {
        let fast = RIGHT | Buttons::SPRINT;
        let run = Trial::new(RUN_BUTTON).hold(fast, 2 * self.run_up());
        let jump = run.hold(fast | JUMP, self.past_the_top()).land(fast, self.ticks(6.0));
        jump.hold(RIGHT, self.run_up())
    }

    /// A pause in which an earlier trial's dash cools down, and a step that turns the player right.
    fn before_dash(&self) -> Trial {
        let rested = Trial::new(DASH).hold(NONE, self.ticks(self.params.dash_cooldown));
        rested.hold(RIGHT, self.run_up())
    }

    fn dash(&self, trial: Trial, held: Buttons) -> Trial {
        let after = self.ticks(self.params.dash_time + 0.3);
        trial.hold(held | Buttons::DASH, 2).hold(held, after)
    }

    pub fn ground_dash(&self, held: Buttons) -> Trial {
        self.dash(self.before_dash().hold(held, self.stop()), held)
    }

    /// A dash on the way up, and one on the way down.
    pub fn air_dashes(&self) -> [Trial; 2] {
        [self.rise() / 2, self.past_the_top()].map(|ticks| {
            let jump = self.before_dash().hold(RIGHT | JUMP, 3);
            self.dash(jump.with_floor(Floor::Drops, RIGHT | JUMP, ticks), RIGHT | JUMP)
        })
    }

    /// Presses dash on every other tick, on the floor or over a pit.
    pub fn repeated_dashes(&self, floor: Floor, seconds: f32) -> Trial {
        let mut trial = self.before_dash().with_floor(floor, RIGHT, 3);
        for _ in 0..self.ticks(seconds / 2.0) {
            trial = trial.hold(RIGHT | Buttons::DASH, 1).hold(RIGHT, 1);
        }
        trial
    }

    /// Short stretches of play that no test is fitted to, so that they show how good the fit is.
    pub fn random_play(&self) -> Vec<Trial> {
        let mut seed = 7_u32;
        let mut below = |limit: usize| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (seed >> 16) as usize % limit
        };
        let mut trial = |_| {
            let mut trial = Trial::new("random play").hold(RIGHT, self.ticks(0.5));
            for _ in 0..4 {
                let way = [NONE, LEFT, RIGHT, RIGHT][below(4)];
                let ticks = self.ticks(0.05 + 0.04 * below(8) as f32);
                trial = trial.hold(way | JUMP.when(below(2) == 0), ticks);
            }
            trial
        };
        (0..6).map(&mut trial).collect()
    }
}
