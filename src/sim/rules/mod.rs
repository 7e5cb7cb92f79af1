//! The rules: input, senses and memory in, a velocity and events out. They never see a level, so
//! any physics engine can stand on both sides of them. Each move has a file.

mod dash;
mod gravity;
mod jump;
mod ladder;
mod running;
mod senses;
mod wall;

pub use senses::{Contacts, Decision, Senses};

use super::params::SPEED_LIMIT;
use super::state::Motion;
use super::{Controller, Events, Input, Params, State};

/// What the rules work on during one tick.
struct Tick<'a> {
    controller: &'a Controller,
    params: &'a Params,
    senses: &'a Senses,
    state: &'a mut State,
    /// Both sticks are from -1 to 1.
    input: Input,
    /// What the sideways stick reads as, which a wall jump's lock can overrule.
    stick: f32,
    events: Events,
}

impl Controller {
    /// Applies the rules of one tick, for a game that has its own collision.
    ///
    /// Move the body by the decision's velocity for one tick, and then call [`Controller::collide`].
    /// Neither reads or changes `state.x` and `state.y`. Corner correction and ledge assist are part
    /// of moving, so they are left to the game.
    ///
    /// ```
    /// use feellab::{Contacts, Controller, Input, Params, Senses, State};
    ///
    /// let controller = Controller::new(Params::TIGHT)?;
    /// let mut state = State::new(0.0, 0.0);
    /// let mut peak = 0.0_f32;
    /// for tick in 0..60 {
    ///     let input = Input::new(0.0, true, tick == 1);
    ///     let decision = controller.decide(&mut state, input, &Senses::default());
    ///     // This world is one endless floor.
    ///     state.y = (state.y + decision.velocity[1] / 60.0).max(0.0);
    ///     let contacts = Contacts::new(state.y == 0.0, false, false);
    ///     controller.collide(&mut state, decision, contacts);
    ///     peak = peak.max(state.y);
    /// }
    /// assert!(peak > Params::TIGHT.jump_height);
    /// # Ok::<(), feellab::ParamError>(())
    /// ```
    #[must_use]
    pub fn decide(&self, state: &mut State, input: Input, senses: &Senses) -> Decision {
        self.apply_rules(state, input.clamped(), senses)
    }

    /// As `decide`, for an input that is already clamped.
    #[inline(always)]
    pub(super) fn apply_rules(&self, state: &mut State, input: Input, senses: &Senses) -> Decision {
        if state.grounded {
            state.floor_velocity = senses.floor_velocity;
        }
        let mut tick = Tick {
            controller: self,
            params: self.params(),
            senses,
            input,
            stick: state.steering(input.stick),
            events: Events::default(),
            state,
        };
        wall::turn(&mut tick);
        dash::start(&mut tick);
        ladder::climb(&mut tick);
        if tick.state.motion == Motion::Free {
            running::accelerate(&mut tick);
        }
        jump::take_off(&mut tick);
        let upwards = if tick.state.motion == Motion::Free {
            jump::cut(&mut tick);
            gravity::pull(&mut tick)
        } else {
            tick.state.vy
        };
        Decision { velocity: [sideways_speed(tick.state), upwards], events: tick.events }
    }

    /// Ends a tick that [`Controller::decide`] began, with what the body hit. Returns all that happened.
    #[inline(always)]
    pub fn collide(&self, state: &mut State, decision: Decision, contacts: Contacts) -> Events {
        let mut events = decision.events;
        let stayed_down = state.grounded && !events.launched();
        if contacts.wall {
            state.vx = 0.0;
            state.drift = 0.0;
        }
        if contacts.ceiling {
            events.hit_ceiling = true;
            state.vy = 0.0;
            state.sustain_left = 0;
        }
        if contacts.skimmed_floor {
            refill(state);
            state.coyote_left = self.coyote_ticks;
        }
        if contacts.floor || contacts.skimmed_floor {
            events.landed = !stayed_down;
            events.hung = false;
            land(state);
        }
        if state.is_climbing() && (contacts.floor || contacts.left_ladder) {
            state.motion = Motion::Free;
        }
        state.grounded = contacts.floor;
        dash::count_down(self, state);
        if state.has_footing() {
            refill(state);
        }
        events
    }
}

/// The running speed, with any that was kept from a platform.
#[inline(always)]
fn sideways_speed(state: &State) -> f32 {
    // On the tick of take-off, the platform has carried the body already.
    if state.drift == 0.0 || state.grounded {
        return state.vx;
    }
    (state.vx + state.drift).clamp(-SPEED_LIMIT, SPEED_LIMIT)
}

#[inline(always)]
fn land(state: &mut State) {
    state.vy = 0.0;
    state.sustain_left = 0;
    state.cut_armed = false;
    state.drift = 0.0;
}

/// What a floor or a ladder gives back.
#[inline(always)]
fn refill(state: &mut State) {
    state.air_jumps_used = 0;
    state.wall.lock_left = 0;
    if state.motion != Motion::Dash {
        state.dash.used = 0;
    }
}

impl Tick<'_> {
    /// Whether jump was pressed on this tick, or recently enough.
    #[inline(always)]
    fn has_jump_press(&self) -> bool {
        self.input.jump_pressed || self.state.buffer_left > 0
    }

    #[inline(always)]
    fn holds_down(&self) -> bool {
        self.input.stick_y < 0.0
    }

    /// Hands the velocity to a dash or a climb. Nothing is left of a jump, a lock or a drift.
    #[inline(always)]
    fn take_over(&mut self, motion: Motion) {
        let state = &mut *self.state;
        state.motion = motion;
        state.is_in_jump = false;
        state.throw_speed = 0.0;
        state.cut_armed = false;
        state.sustain_left = 0;
        state.wall.lock_left = 0;
        state.drift = 0.0;
    }
}
