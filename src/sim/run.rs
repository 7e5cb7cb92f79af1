//! A run is buttons, one set a tick, and the frames that they lead to.

use super::{Activity, Buttons, Controller, Events, Level, State};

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
    #[inline]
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

    /// Whether dash was freshly pressed on this tick, which followed `before`.
    pub(crate) fn pressed_dash(&self, before: &Self) -> bool {
        self.buttons.input(before.buttons).dash_pressed && !self.buttons.has(Buttons::RESPAWN)
    }

    pub(crate) fn activity(&self) -> Activity {
        self.state.activity(self.events)
    }

    /// Whether jump was freshly pressed on this tick, which followed `before`.
    pub(crate) fn pressed_jump(&self, before: &Self) -> bool {
        self.buttons.input(before.buttons).jump_pressed && !self.buttons.has(Buttons::RESPAWN)
    }
}
