//! Random moves to try in the game. Each starts from rest, and ends when the player lands.

use fastrand::Rng;
use serde::Serialize;

use crate::sim::Buttons;

/// Buttons to hold for a while.
#[derive(Clone, Copy)]
pub struct Step {
    pub buttons: Buttons,
    pub seconds: f32,
    /// What ends it sooner.
    pub until: Option<Event>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    /// The player leaves the floor, or walks into a wall.
    Edge,
    /// The player starts to fall.
    Top,
    Wall,
}

struct Builder<'a> {
    random: &'a mut Rng,
    steps: Vec<Step>,
    /// The direction that the move goes in, with the run button if that is used.
    onwards: Buttons,
}

/// A walk, or a jump with some more presses in the air. `extras` are the other buttons that the game has.
pub fn random(random: &mut Rng, extras: Buttons) -> Vec<Step> {
    let direction = Buttons::towards(if random.bool() { 1 } else { -1 });
    let onwards = direction | extras.only(Buttons::SPRINT).when(random.u8(..3) > 0);
    let mut builder = Builder { random, steps: Vec::new(), onwards };
    if builder.chance(0.1) {
        builder.climb_or_drop(extras);
        if builder.chance(0.4) {
            return builder.steps;
        }
    }
    builder.run_up();
    if builder.chance(0.85) {
        builder.jump(extras);
        for _ in 0..builder.random.usize(0..4) {
            builder.act_in_air(extras);
        }
    }
    builder.steer_down();
    builder.steps
}

/// A short jump to one side, with no step that waits for an event.
pub fn hop(random: &mut Rng) -> Vec<Step> {
    let onwards = Buttons::towards(if random.bool() { 1 } else { -1 });
    let mut builder = Builder { random, steps: Vec::new(), onwards };
    builder.hold_up_to(Buttons::JUMP, 0.3);
    builder.hold_up_to(onwards | Buttons::JUMP, 0.4);
    builder.steps
}

impl Builder<'_> {
    fn climb_or_drop(&mut self, extras: Buttons) {
        if self.random.bool() {
            self.hold_up_to(extras.only(Buttons::UP), 2.0);
        } else {
            self.hold_up_to(extras.only(Buttons::DOWN), 0.1);
            self.hold_up_to(extras.only(Buttons::DOWN) | Buttons::JUMP, 0.2);
        }
    }

    fn run_up(&mut self) {
        match self.random.u8(..4) {
            0 => {}
            1 => self.hold_up_to(self.onwards, 0.6),
            _ => {
                self.hold_until(self.onwards, 1.5, Event::Edge);
                let grace = if self.chance(0.8) { 0.1 } else { 0.35 };
                self.hold_up_to(self.onwards, grace);
            }
        }
    }

    fn jump(&mut self, extras: Buttons) {
        if self.chance(0.25) {
            self.hold_up_to(self.onwards.without(Buttons::SIDEWAYS) | Buttons::JUMP, 0.35);
        }
        if extras.has(Buttons::DASH) && self.chance(0.3) {
            self.hold_up_to(self.onwards | Buttons::JUMP, 0.2);
            self.hold_up_to(self.onwards | Buttons::JUMP | Buttons::DASH, 0.1);
        }
        if self.chance(0.7) {
            self.hold_until(self.onwards | Buttons::JUMP, 1.0, Event::Top);
        } else {
            self.hold_up_to(self.onwards | Buttons::JUMP, 0.35);
        }
    }

    fn act_in_air(&mut self, extras: Buttons) {
        match self.random.u8(..5) {
            0 | 1 if extras.has(Buttons::DASH) => {
                self.hold_up_to(self.onwards, 0.25);
                self.hold_up_to(self.onwards | Buttons::DASH, 0.25);
            }
            0..=2 => {
                self.hold_up_to(self.onwards, 0.3);
                self.jump(extras);
            }
            3 => {
                self.hold_until(self.onwards, 1.0, Event::Wall);
                self.hold_up_to(self.onwards, 0.1);
                self.hold_up_to(self.onwards | Buttons::JUMP, 0.05);
                if self.chance(0.6) {
                    self.turn();
                }
                self.hold_until(self.onwards | Buttons::JUMP, 1.0, Event::Top);
            }
            _ => {
                self.hold_up_to(self.onwards, 0.3);
                self.turn();
            }
        }
    }

    fn steer_down(&mut self) {
        let seconds = if self.chance(0.5) { 0.5 } else { 2.0 };
        self.hold_up_to(self.onwards, seconds);
        if self.chance(0.3) {
            self.turn();
            self.hold_up_to(self.onwards, 0.3);
        }
    }

    fn turn(&mut self) {
        self.onwards =
            self.onwards.without(Buttons::SIDEWAYS) | Buttons::towards(-self.onwards.direction());
    }

    fn hold_up_to(&mut self, buttons: Buttons, most_seconds: f32) {
        self.steps.push(Step { buttons, seconds: self.random.f32() * most_seconds, until: None });
    }

    fn hold_until(&mut self, buttons: Buttons, seconds: f32, event: Event) {
        self.steps.push(Step { buttons, seconds, until: Some(event) });
    }

    fn chance(&mut self, share: f32) -> bool {
        self.random.f32() < share
    }
}
