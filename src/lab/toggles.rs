//! Input while the lab is paused. Each key press toggles a button on or off, so the user can step through an
//! exact jump tick by tick, even on a terminal that does not report key releases.

use crate::input::{Control, Situation};
use crate::sim::{Buttons, Frame};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Toggles {
    direction: i8,
    /// During a small step (a short sideways nudge), the number of ticks until the direction is released.
    step_left: Option<u8>,
    jump: Jump,
    /// During a hop (a short jump), the number of ticks until the jump button is released. The countdown
    /// starts at take-off.
    hop_left: Option<u8>,
    vertical: i8,
    /// Whether dash is pressed on the next tick. It resets after that one tick.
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
    /// Returns the toggles that would produce `buttons` on the next tick. `shown` is the tick on screen.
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
        // If the user paused in the middle of a jump, the jump key continues to hold that jump, and does not
        // count as a new press.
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

    /// Advances the toggles by one tick. `played` is the tick that has just been simulated.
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
