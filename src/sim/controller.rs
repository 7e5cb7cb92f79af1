//! The rules of one tick.

use std::ops::RangeInclusive;

use super::movement::{Movement, Rise};
use super::params::{DISTANCE_TO_APEX, SPEED_LIMIT, TIME_TO_APEX};
use super::{
    CutStyle, Events, Input, Integrator, JumpKind, Level, LevelError, ParamError, Params, Platform,
    Rect, State, Tile,
};

/// The ticks a second at which the lab plays.
pub const TICK_RATE: u32 = 60;

const TICK_RATES: RangeInclusive<u32> = 10..=1000;

/// Checked [`Params`] at a tick rate, ready to step any number of [`State`]s.
///
/// To change a parameter mid-run, make a new controller and keep the state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Controller {
    params: Params,
    tick_rate: u32,
    dt: f32,
    gravity: f32,
    take_off_speed: f32,
    pub(crate) coyote_ticks: u32,
    pub(crate) buffer_ticks: u32,
    pub(crate) sustain_ticks: u32,
}

impl Controller {
    /// Advances `state` by one tick. The same arguments always give the same result, bit for bit.
    pub fn step(&self, level: &Level, state: &mut State, input: Input) -> Events {
        let mut events = Events::default();
        let mut body = Movement::begin(self, level, state);
        if body.started_in.has(Tile::Solid) {
            events.pushed_out = body.push_out();
            if !events.pushed_out {
                *state = self.spawn_state(level);
                return Events { respawned: true, ..events };
            }
        }

        body.ride();
        self.run(body.state, input.stick);
        events.jumped = self.jump(body.state, input.jump_pressed);
        events.cut = !input.jump_held && self.cut(body.state);
        let dy = self.fall(body.state, input.jump_held, &mut events);
        self.travel(&mut body, dy, &mut events);

        let Movement { started_in, touched, .. } = body;
        if touched.has(Tile::Hazard) || state.y + self.params.body_height < 0.0 {
            *state = self.spawn_state(level);
            return Events { died: true, respawned: true, landed: false, ..events };
        }
        events.reached_goal = touched.has(Tile::Goal) && !started_in.has(Tile::Goal);
        events
    }

    fn run(&self, state: &mut State, stick: f32) {
        let params = &self.params;
        let stick = if stick.is_nan() { 0.0 } else { stick.clamp(-1.0, 1.0) };
        // Tested apart, because an instant time makes the rate infinite, and that times 0 is NaN.
        if !state.grounded && params.air_control == 0.0 {
            return;
        }
        let time = if stick == 0.0 { params.decel_time } else { params.accel_time };
        let mut rate = params.max_speed / time.abs();
        if stick * state.vx < 0.0 {
            rate *= params.turn_boost;
        }
        if !state.grounded {
            rate *= params.air_control;
        }
        let (target, most) = (stick * params.max_speed, rate * self.dt);
        let gap = target - state.vx;
        state.vx = if gap.abs() <= most { target } else { state.vx + most.copysign(gap) };
    }

    fn jump(&self, state: &mut State, pressed: bool) -> Option<JumpKind> {
        let press_is_good = pressed || state.buffer_left > 0;
        let floor_is_good = state.grounded || state.coyote_left > 0;
        state.buffer_left =
            if pressed { self.buffer_ticks } else { state.buffer_left.saturating_sub(1) };
        state.coyote_left =
            if state.grounded { self.coyote_ticks } else { state.coyote_left.saturating_sub(1) };

        let kind = if press_is_good && floor_is_good {
            match (pressed, state.grounded) {
                (true, true) => JumpKind::Floor,
                (true, false) => JumpKind::Coyote,
                (false, _) => JumpKind::Buffered,
            }
        } else if pressed && state.air_jumps_used < self.params.air_jumps {
            state.air_jumps_used += 1;
            JumpKind::Air
        } else {
            return None;
        };
        state.vy = self.take_off_speed;
        state.sustain_left = self.sustain_ticks;
        state.cut_armed = true;
        (state.buffer_left, state.coyote_left) = (0, 0);
        Some(kind)
    }

    /// Acts on the first release of a jump, and says whether that shortened it.
    fn cut(&self, state: &mut State) -> bool {
        if !std::mem::take(&mut state.cut_armed) {
            return false;
        }
        let (style, rising) = (self.params.cut_style, state.vy);
        if rising > 0.0 {
            match style {
                CutStyle::Multiply => state.vy *= self.params.jump_cut,
                CutStyle::Clamp => {
                    state.vy = rising.min(self.params.jump_cut * self.take_off_speed);
                }
                CutStyle::Gravity | CutStyle::Sustain | CutStyle::None => {}
            }
        }
        let was_sustaining = std::mem::take(&mut state.sustain_left) > 0;
        was_sustaining || state.vy < rising || (style == CutStyle::Gravity && rising > 0.0)
    }

    /// Applies gravity, and returns how far the body wants to move along y.
    fn fall(&self, state: &mut State, held: bool, events: &mut Events) -> f32 {
        let (params, before) = (&self.params, state.vy);
        let near_apex = before.abs() < params.apex_threshold * self.take_off_speed
            && (before >= 0.0 || params.apex_on_fall);
        let scale = if state.sustain_left > 0 {
            state.sustain_left -= 1;
            0.0
        } else if held && near_apex {
            events.hung = params.apex_multiplier != 1.0;
            params.apex_multiplier
        } else if before < 0.0 {
            params.fall_multiplier
        } else if before > 0.0 && !held && params.cut_style == CutStyle::Gravity {
            params.cut_gravity
        } else {
            1.0
        };
        state.vy = (before - self.gravity * scale * self.dt).max(-params.max_fall_speed);
        match params.integrator {
            Integrator::Average => (before + state.vy) * 0.5 * self.dt,
            Integrator::Euler => state.vy * self.dt,
        }
    }

    fn travel(&self, body: &mut Movement, dy: f32, events: &mut Events) {
        if body.slide(body.state.vx * self.dt) {
            body.state.vx = 0.0;
        }
        let grounded = if dy > 0.0 {
            match body.rise(dy) {
                Rise::Clear => {}
                Rise::RoundCorner => events.slid_round_corner = true,
                Rise::Ceiling => {
                    events.hit_ceiling = true;
                    (body.state.vy, body.state.sustain_left) = (0.0, 0);
                }
            }
            body.board_platform(body.state.y, false)
        } else {
            body.fall(-dy)
        };

        let state = &mut *body.state;
        events.landed = grounded && (!state.grounded || events.jumped.is_some());
        state.grounded = grounded;
        if grounded {
            events.hung = false;
            (state.vy, state.sustain_left, state.air_jumps_used) = (0.0, 0, 0);
            state.cut_armed = false;
        }
    }

    /// A controller at [`TICK_RATE`].
    ///
    /// # Errors
    /// If a parameter is out of its range, or the jump that they describe is too fast or too short.
    pub fn new(params: Params) -> Result<Self, ParamError> {
        Self::with_tick_rate(params, TICK_RATE)
    }

    /// A controller at any rate from 10 to 1000 ticks a second.
    ///
    /// # Errors
    /// As [`Controller::new`], or if the rate is out of range.
    pub fn with_tick_rate(params: Params, tick_rate: u32) -> Result<Self, ParamError> {
        const JUMP_KEYS: [&str; 6] = [
            TIME_TO_APEX,
            DISTANCE_TO_APEX,
            "jump_height",
            "sustain_time",
            "cut_style",
            "max_speed",
        ];
        if !TICK_RATES.contains(&tick_rate) {
            let (least, most) = TICK_RATES.into_inner();
            let message = format!("the tick rate must be {least} to {most} Hz, not {tick_rate}");
            return Err(ParamError::new(&[], message));
        }
        params.stated().try_for_each(|param| param.check(&params))?;

        let hz = tick_rate as f32;
        let ticks = |seconds: f32| (seconds * hz).round() as u32;
        let sustains = params.cut_style == CutStyle::Sustain;
        let sustain_ticks = if sustains { ticks(params.sustain_time) } else { 0 };
        let (time, sustain) = (params.time_to_apex(), sustain_ticks as f32 / hz);
        let take_off_speed = 2.0 * params.jump_height / (time + sustain);

        let fault = if !(time >= 2.0 / hz && time.is_finite()) {
            let least = (2000.0 / hz).ceil() / 1000.0;
            format!("`time_to_apex` must come to at least two ticks ({least} s), not {time} s")
        } else if time <= sustain {
            format!(
                "`time_to_apex` ({time} s) must be longer than `sustain_time` ({sustain:.3} s in whole ticks)"
            )
        } else if take_off_speed > SPEED_LIMIT {
            format!(
                "take-off speed would be {take_off_speed:.0} tiles/s and the limit is {SPEED_LIMIT}; \
                 lower `jump_height` or raise `time_to_apex`"
            )
        } else {
            return Ok(Self {
                params,
                tick_rate,
                dt: 1.0 / hz,
                gravity: take_off_speed / (time - sustain),
                take_off_speed,
                coyote_ticks: ticks(params.coyote_time),
                buffer_ticks: ticks(params.buffer_time),
                sustain_ticks,
            });
        };
        Err(ParamError::new(&JUMP_KEYS, fault))
    }

    /// The state in which a run on `level` starts.
    ///
    /// # Errors
    /// If the body would be inside a wall.
    pub fn spawn(&self, level: &Level) -> Result<State, LevelError> {
        let [x, y] = level.spawn_point();
        if level.blocks(&self.body(x, y).span()) {
            let Params { body_width, body_height, .. } = self.params;
            return Err(LevelError(format!(
                "the spawn is inside a wall: a body of {body_width} × {body_height} tiles does not \
                 fit there; make room round `P`, or shrink the body"
            )));
        }
        Ok(self.spawn_state(level))
    }

    pub(crate) fn spawn_state(&self, level: &Level) -> State {
        let [x, y] = level.spawn_point();
        let mut state = State::at(x, y);
        state.grounded = Movement::begin(self, level, &mut state).fall(0.0);
        state
    }

    /// The left end of a platform's top in `state`.
    #[must_use]
    pub fn platform_position(&self, platform: &Platform, state: &State) -> [f32; 2] {
        platform.position(self.seconds(state.clock))
    }

    /// The parameters that it was made from.
    #[must_use]
    pub fn params(&self) -> &Params {
        &self.params
    }

    /// Ticks a second.
    #[must_use]
    pub fn tick_rate(&self) -> u32 {
        self.tick_rate
    }

    /// Gravity before any multiplier, in tiles a second squared.
    #[must_use]
    pub fn gravity(&self) -> f32 {
        self.gravity
    }

    /// The upward speed that a jump starts with, in tiles a second.
    #[must_use]
    pub fn take_off_speed(&self) -> f32 {
        self.take_off_speed
    }

    /// The same controller without coyote time, buffer or corner correction.
    pub(crate) fn unforgiving(&self) -> Self {
        Self { params: self.params.unforgiving(), coyote_ticks: 0, buffer_ticks: 0, ..*self }
    }

    pub(crate) fn seconds(&self, ticks: u32) -> f64 {
        f64::from(ticks) / f64::from(self.tick_rate)
    }

    /// The body with the middle of its feet at a point.
    #[inline]
    pub(crate) fn body(&self, x: f32, y: f32) -> Rect {
        let half_width = self.params.body_width / 2.0;
        Rect {
            left: x - half_width,
            right: x + half_width,
            bottom: y,
            top: y + self.params.body_height,
        }
    }
}
