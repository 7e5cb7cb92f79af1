//! Input while paused: keys switch it on and off, so that an exact jump can be stepped on any
//! terminal.

use crate::input::{Control, Situation};
use crate::sim::{Buttons, Frame};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Toggles {
    direction: i8,
    /// The ticks left of a small step.
    step_left: Option<u8>,
    jump: Jump,
    /// The ticks left of a hop, which count from its take-off.
    hop_left: Option<u8>,
    vertical: i8,
    /// A dash is pressed for one tick.
    dashes: bool,
    sprints: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Jump {
    #[default]
    Up,
    Pressed,
    Held,
}

impl Toggles {
    /// The toggles that give `buttons` on the tick after `shown`.
    pub(super) fn giving(buttons: Buttons, shown: &Frame) -> Self {
        let input = buttons.input(shown.buttons);
        let jump = match (input.jump_pressed, input.jump_held) {
            (true, _) => Jump::Pressed,
            (false, true) => Jump::Held,
            (false, false) => Jump::Up,
        };
        Self {
            direction: buttons.direction(),
            jump,
            vertical: buttons.vertical(),
            dashes: input.dash_pressed,
            sprints: input.sprint_held,
            ..Self::default()
        }
    }

    pub(super) fn toggle(&mut self, control: Control, situation: &Situation) {
        let shown = situation.last;
        // After a pause in mid-jump, the jump key goes on with that jump.
        let is_mid_jump = shown.buttons.holds_jump() && shown.state.is_jumping();
        match situation.meaning(control) {
            Control::Up | Control::UpOrJump => self.vertical = i8::from(self.vertical != 1),
            Control::Stop if situation.uses_down() => {
                self.vertical = -i8::from(self.vertical != -1);
            }
            Control::Dash => self.dashes = !self.dashes,
            Control::Sprint => self.sprints = !self.sprints,
            Control::Run(direction) => {
                (self.direction, self.step_left) =
                    (if self.direction == direction { 0 } else { direction }, None);
            }
            Control::Step(direction) => {
                (self.direction, self.step_left) = (direction, Some(situation.step_ticks()));
            }
            Control::Stop => (self.direction, self.step_left) = (0, None),
            Control::Jump | Control::Hop if self.jump != Jump::Up => {
                (self.jump, self.hop_left) = (Jump::Up, None);
            }
            Control::Jump => self.jump = if is_mid_jump { Jump::Held } else { Jump::Pressed },
            Control::Hop => {
                (self.jump, self.hop_left) = (Jump::Pressed, Some(situation.hop_ticks()));
            }
        }
    }

    /// The buttons for the tick after `shown`.
    pub fn buttons(self, shown: &Frame) -> Buttons {
        Buttons::towards(self.direction)
            | Buttons::upwards(self.vertical)
            | shown.buttons.fresh_dash().when(self.dashes)
            | Buttons::SPRINT.when(self.sprints)
            | match self.jump {
                Jump::Up => Buttons::NONE,
                Jump::Pressed => shown.buttons.fresh_jump(),
                Jump::Held => shown.buttons.jump_only(),
            }
    }

    /// The toggles for the next tick, after the frame `played`.
    pub(super) fn after(mut self, played: &Frame) -> Self {
        self.dashes = false;
        if self.jump == Jump::Pressed {
            self.jump = Jump::Held;
        }
        self.step_left = self.step_left.map(|ticks| ticks - 1);
        if self.step_left.take_if(|ticks| *ticks == 0).is_some() {
            self.direction = 0;
        }
        self.hop_left = self.hop_left.map(|ticks| ticks - u8::from(played.state.buffer_left == 0));
        if self.hop_left.take_if(|ticks| *ticks == 0).is_some() {
            self.jump = Jump::Up;
        }
        self
    }
}
