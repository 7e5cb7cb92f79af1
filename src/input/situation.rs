//! What the body can do right now, as far as that decides what a key means.

use std::time::Duration;

use super::Control;
use crate::sim::{Controller, Frame, Level, Tile};

#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub controller: &'a Controller,
    pub level: &'a Level,
    /// The frame that the coming tick follows.
    pub last: &'a Frame,
}

impl Situation<'_> {
    /// How long after take-off the hop key lets go of jump. It is three ticks at 60 Hz.
    pub fn hop_ticks(&self) -> u8 {
        self.controller.ticks(0.05).max(1) as u8
    }

    /// How long a small step lasts. It is four ticks at 60 Hz.
    pub fn step_ticks(&self) -> u8 {
        self.controller.ticks(0.067) as u8
    }

    /// A key for both up and jump is up at a ladder and where it aims a dash, and otherwise jumps.
    pub fn meaning(&self, control: Control) -> Control {
        if control != Control::UpOrJump {
            return control;
        }
        let is_up = self.controller.params().has_aimed_dash()
            || self.controller.is_at_ladder(self.level, &self.last.state);
        if is_up { Control::Up } else { Control::Jump }
    }

    pub fn uses_up(&self) -> bool {
        self.controller.params().has_aimed_dash() || self.level.has(Tile::Ladder)
    }

    pub fn uses_down(&self) -> bool {
        self.uses_up() || self.uses_down_in_the_air() || self.controller.params().drop_through
    }

    pub(super) fn uses_down_in_the_air(&self) -> bool {
        self.controller.params().has_aimed_dash() || self.controller.params().fast_fall != 1.0
    }

    /// Whether the coming tick lands, with a press of this `age` still in the buffer afterwards.
    pub(super) fn buffers_to_landing(&self, age: Duration) -> bool {
        let Self { controller, level, last } = *self;
        let is_in_time = age.as_secs_f64() < controller.seconds(controller.buffer_ticks);
        // With an air jump left, a press in the air would spend that.
        is_in_time
            && controller.air_jumps_left(&last.state) == 0
            && last.next(controller, level, last.buttons).events.landed
    }

    pub(super) fn has_foothold(&self) -> bool {
        self.controller.has_foothold(self.level, &self.last.state)
    }
}
