//! The rules of one tick, a file for each move.

mod dash;
mod drop;
mod gravity;
mod jump;
mod ladder;
mod ledge;
mod movement;
mod running;
mod slope;
mod travel;
mod wall;

use super::collision::Span;
use super::state::Motion;
use super::tile::TileSet;
use super::{Controller, Events, Input, Level, Params, Side, State, Tile};

/// The body on its way through one tick.
struct Tick<'a> {
    controller: &'a Controller,
    params: &'a Params,
    level: &'a Level,
    state: &'a mut State,
    /// Both sticks are from -1 to 1.
    input: Input,
    /// What the sideways stick reads as, which a wall jump's lock can overrule.
    stick: f32,
    events: Events,
    /// The tiles that the body overlaps now.
    span: Span,
    /// The height from which the feet come, before any platform moved.
    feet_before: f32,
    /// What the body's path has overlapped.
    touched: TileSet,
}

impl Controller {
    /// Advances `state` by one tick. The same arguments always give the same result, bit for bit.
    pub fn step(&self, level: &Level, state: &mut State, input: Input) -> Events {
        let events = self.advance(level, state, input);
        if events.respawned {
            *state = self.spawn_state(level);
        }
        events
    }

    /// As `step`, but a body that is to respawn is left where it is.
    #[inline]
    pub(crate) fn advance(&self, level: &Level, state: &mut State, input: Input) -> Events {
        let mut tick = Tick::begin(self, level, state, input);
        let started_in = tick.touched;
        if level.is_blocked_by(started_in, tick.body()) && !tick.push_out() {
            return Events { respawned: true, ..Events::default() };
        }

        tick.ride();
        wall::read_stick(&mut tick);
        dash::start(&mut tick);
        ladder::climb(&mut tick);
        if tick.state.motion == Motion::Free {
            running::accelerate(&mut tick);
        }
        jump::take_off(&mut tick);
        let dy = if tick.state.motion == Motion::Free {
            jump::cut(&mut tick);
            gravity::pull(&mut tick)
        } else {
            tick.state.vy * self.dt
        };
        travel::travel(&mut tick, dy);
        dash::count_down(&mut tick);
        if tick.state.has_footing() {
            refill(tick.state);
        }

        let Tick { events, touched, .. } = tick;
        if touched.has(Tile::Hazard) || state.y + self.params().body_height < 0.0 {
            return Events { died: true, respawned: true, landed: false, ..events };
        }
        Events { reached_goal: touched.has(Tile::Goal) && !started_in.has(Tile::Goal), ..events }
    }

    pub(crate) fn spawn_state(&self, level: &Level) -> State {
        let [x, y] = level.spawn_point();
        self.state_at(level, x, y)
    }

    /// At rest at a point, and grounded if there is a floor there.
    pub(crate) fn state_at(&self, level: &Level, x: f32, y: f32) -> State {
        let mut state = State::at(x, y);
        state.grounded = Tick::begin(self, level, &mut state, Input::default()).fall(0.0);
        state
    }

    /// Whether a jump could start on the next tick without an air jump.
    pub(crate) fn has_foothold(&self, level: &Level, state: &State) -> bool {
        state.has_footing()
            || state.coyote_left > 0
            || self.wall_to_jump_from(level, state).is_some()
    }

    /// The side of the wall that a jump on the next tick would leave, if there is one.
    pub(crate) fn wall_to_jump_from(&self, level: &Level, state: &State) -> Option<Side> {
        wall::good_wall(self, level, state)
    }

    /// Whether a press on the next tick would start a dash.
    pub(crate) fn can_dash(&self, state: &State) -> bool {
        dash::is_ready(self.params(), state)
    }

    /// Whether up would take hold of a ladder, given the right speed and stick.
    pub(crate) fn is_at_ladder(&self, level: &Level, state: &State) -> bool {
        level.has(Tile::Ladder) && ladder::is_at(level, state, &self.body(state.x, state.y).span())
    }
}

/// What a floor or a ladder gives back.
#[inline]
fn refill(state: &mut State) {
    state.air_jumps_used = 0;
    state.wall.lock_left = 0;
    if state.motion != Motion::Dash {
        state.dash.used = 0;
    }
}

impl<'a> Tick<'a> {
    #[expect(
        clippy::inline_always,
        reason = "it keeps the body in registers, as the benchmark shows"
    )]
    #[inline(always)]
    fn begin(
        controller: &'a Controller,
        level: &'a Level,
        state: &'a mut State,
        input: Input,
    ) -> Self {
        let tamed = |stick: f32| if stick.is_nan() { 0.0 } else { stick.clamp(-1.0, 1.0) };
        let input = Input { stick: tamed(input.stick), stick_y: tamed(input.stick_y), ..input };
        let span = controller.body(state.x, state.y).span();
        Self {
            controller,
            params: controller.params(),
            level,
            input,
            stick: input.stick,
            events: Events::default(),
            touched: level.overlap(&span),
            span,
            feet_before: state.y,
            state,
        }
    }

    /// Whether jump was pressed on this tick, or recently enough.
    #[inline]
    fn has_jump_press(&self) -> bool {
        self.input.jump_pressed || self.state.buffer_left > 0
    }

    #[inline]
    fn holds_down(&self) -> bool {
        self.input.stick_y < 0.0
    }

    /// Hands the velocity to a dash or a climb. Nothing is left of a jump, a lock or a drift.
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
