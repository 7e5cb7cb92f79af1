//! Input sequences. A run is buttons, one set a tick, and the frames that they lead to.

use std::ops::BitOr;

use super::{Controller, Events, Input, Level, State};

/// The buttons held during one tick. Combine them with `|`.
///
/// There are two jump buttons so that a fresh press can follow a hold with no release between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Buttons(u8);

impl Buttons {
    /// Nothing held.
    pub const NONE: Self = Self(0);
    /// Run left.
    pub const LEFT: Self = Self(1);
    /// Run right.
    pub const RIGHT: Self = Self(2);
    /// Jump.
    pub const JUMP: Self = Self(4);
    /// The second jump button.
    pub const OTHER_JUMP: Self = Self(8);
    /// Respawn in place of this tick's step.
    pub const RESPAWN: Self = Self(16);

    const ANY_JUMP: Self = Self(Self::JUMP.0 | Self::OTHER_JUMP.0);

    /// Whether any of `buttons` is held.
    #[must_use]
    pub const fn has(self, buttons: Self) -> bool {
        self.0 & buttons.0 != 0
    }

    /// The input that these buttons give when `before` were held on the previous tick.
    #[must_use]
    pub fn input(self, before: Self) -> Input {
        let fresh = Self(self.0 & !before.0);
        Input::new(f32::from(self.direction()), self.holds_jump(), fresh.holds_jump())
    }

    /// -1 for left, 1 for right, 0 for neither or both.
    pub(crate) fn direction(self) -> i8 {
        i8::from(self.has(Self::RIGHT)) - i8::from(self.has(Self::LEFT))
    }

    pub(crate) fn towards(direction: i8) -> Self {
        match direction {
            ..0 => Self::LEFT,
            0 => Self::NONE,
            1.. => Self::RIGHT,
        }
    }

    pub(crate) fn holds_jump(self) -> bool {
        self.has(Self::ANY_JUMP)
    }

    pub(crate) fn jump_only(self) -> Self {
        Self(self.0 & Self::ANY_JUMP.0)
    }

    pub(crate) fn without_jump(self) -> Self {
        Self(self.0 & !Self::ANY_JUMP.0)
    }

    /// The jump button that counts as a fresh press after these.
    pub(crate) fn fresh_jump(self) -> Self {
        if self.has(Self::JUMP) { Self::OTHER_JUMP } else { Self::JUMP }
    }
}

impl BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// One tick of a run: what was held, what happened, and the state afterwards.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// What was held during the tick.
    pub buttons: Buttons,
    /// What happened in it.
    pub events: Events,
    /// The state after it.
    pub state: State,
}

impl Frame {
    /// The frame before the first tick.
    #[must_use]
    pub fn start(state: State) -> Self {
        Self { buttons: Buttons::NONE, events: Events::default(), state }
    }

    /// The frame one tick later.
    #[must_use]
    pub fn next(&self, controller: &Controller, level: &Level, buttons: Buttons) -> Self {
        let mut state = self.state;
        let events = if buttons.has(Buttons::RESPAWN) {
            state = controller.spawn_state(level);
            Events { respawned: true, ..Events::default() }
        } else {
            controller.step(level, &mut state, buttons.input(self.buttons))
        };
        Self { buttons, events, state }
    }

    /// The frames that follow from holding each of `inputs` for a tick.
    pub(crate) fn run(
        self,
        controller: &Controller,
        level: &Level,
        inputs: impl IntoIterator<Item = Buttons>,
    ) -> impl Iterator<Item = Self> {
        inputs.into_iter().scan(self, move |frame, buttons| {
            *frame = frame.next(controller, level, buttons);
            Some(*frame)
        })
    }

    /// Whether jump was freshly pressed on this tick, which followed `before`.
    pub(crate) fn pressed_jump(&self, before: &Self) -> bool {
        self.buttons.input(before.buttons).jump_pressed && !self.buttons.has(Buttons::RESPAWN)
    }
}
