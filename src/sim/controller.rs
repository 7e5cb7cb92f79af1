//! Checked parameters, and what follows from them at a tick rate.

use std::ops::RangeInclusive;

use super::params::{DISTANCE_TO_APEX, SPEED_LIMIT, TIME_TO_APEX};
use super::{CutStyle, Level, LevelError, ParamError, Params, Platform, Rect, State};

/// The ticks a second at which the lab plays, unless a preset says otherwise.
pub const TICK_RATE: u32 = 60;

const TICK_RATES: RangeInclusive<u32> = 10..=1000;

/// Checked [`Params`] at a tick rate, ready to step any number of [`State`]s.
///
/// To change a parameter mid-run, make a new controller and keep the state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Controller {
    params: Params,
    tick_rate: u32,
    pub(super) dt: f32,
    pub(super) acceleration: f32,
    pub(super) deceleration: f32,
    gravity: f32,
    take_off_speed: f32,
    pub(crate) coyote_ticks: u32,
    pub(crate) buffer_ticks: u32,
    pub(crate) sustain_ticks: u32,
    pub(crate) min_sustain_ticks: u32,
    pub(crate) spring_speed: f32,
    pub(crate) lock_ticks: u32,
    pub(crate) wall_coyote_ticks: u32,
    pub(crate) dash_ticks: u32,
    pub(crate) cooldown_ticks: u32,
}

impl Controller {
    /// A controller at the tick rate of `params`, which is [`TICK_RATE`] unless it was changed.
    ///
    /// # Errors
    /// If a parameter is out of its range, or the jump that they describe is too fast or too short.
    pub fn new(params: Params) -> Result<Self, ParamError> {
        Self::with_tick_rate(params, params.tick_rate.into())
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
        let time = params.time_to_apex();
        let sustain = sustain_ticks as f32 / hz;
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
            let gravity = take_off_speed / (time - sustain);
            let is_as_a_jump = params.spring_height == params.jump_height && sustain_ticks == 0;
            return Ok(Self {
                params,
                tick_rate,
                dt: 1.0 / hz,
                acceleration: params.max_speed / params.accel_time.abs(),
                deceleration: params.max_speed / params.decel_time.abs(),
                gravity,
                take_off_speed,
                coyote_ticks: ticks(params.coyote_time),
                buffer_ticks: ticks(params.buffer_time),
                sustain_ticks,
                min_sustain_ticks: ticks(params.min_sustain_time),
                spring_speed: if is_as_a_jump {
                    take_off_speed
                } else {
                    launch_speed(gravity, 0.0, params.spring_height)
                },
                lock_ticks: ticks(params.wall_jump_lock),
                wall_coyote_ticks: ticks(params.wall_coyote_time),
                dash_ticks: ticks(params.dash_time).max(1),
                cooldown_ticks: ticks(params.dash_cooldown),
            });
        };
        Err(ParamError::new(&JUMP_KEYS, fault))
    }

    /// The state in which a run on `level` starts.
    ///
    /// # Errors
    /// If the body would be inside a wall.
    pub fn spawn(&self, level: &Level) -> Result<State, LevelError> {
        let [x, y] = self.spawn_feet(level);
        if self.world(level, &State::new(x, y)).blocks(self.body(x, y)) {
            let Params { body_width, body_height, .. } = self.params;
            return Err(LevelError(format!(
                "the spawn is inside a wall: a body of {body_width} × {body_height} tiles does not \
                 fit there; make room round `P`, or shrink the body"
            )));
        }
        Ok(self.spawn_state(level))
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

    /// The dashes that `state` has until it next touches a floor or a ladder.
    #[must_use]
    pub fn dashes_left(&self, state: &State) -> u16 {
        self.params.dashes.saturating_sub(state.dash.used)
    }

    pub(crate) fn air_jumps_left(&self, state: &State) -> u16 {
        self.params.air_jumps.saturating_sub(state.air_jumps_used)
    }

    /// The upward speed with which a held jump rises `height` tiles.
    pub(crate) fn take_off_speed_for(&self, height: f32) -> f32 {
        if height == self.params.jump_height {
            return self.take_off_speed;
        }
        launch_speed(self.gravity, self.sustain_ticks as f32 / self.tick_rate as f32, height)
    }

    /// The upward speed with which a spring throws the body, if it has a `height` of its own or not.
    pub(crate) fn spring_speed_for(&self, height: Option<f32>) -> f32 {
        height.map_or(self.spring_speed, |height| launch_speed(self.gravity, 0.0, height.max(0.0)))
    }

    /// The same controller with none of the help that [`Params::unforgiving`] takes away.
    pub(crate) fn unforgiving(&self) -> Self {
        Self {
            params: self.params.unforgiving(),
            coyote_ticks: 0,
            buffer_ticks: 0,
            wall_coyote_ticks: 0,
            ..*self
        }
    }

    /// The same controller for one frame of another length. Its timers still count a tick a frame.
    pub(crate) fn with_step(&self, seconds: f32) -> Self {
        Self { dt: seconds, ..*self }
    }

    /// The number of ticks that is nearest to `seconds`.
    pub(crate) fn ticks(&self, seconds: f32) -> usize {
        (seconds * self.tick_rate as f32).round() as usize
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

/// The speed that rises `height` tiles, if gravity starts after `sustain` seconds.
fn launch_speed(gravity: f32, sustain: f32, height: f32) -> f32 {
    let sustained = gravity * sustain;
    // Infinity less infinity is NaN, which `min` also turns into the limit.
    ((sustained * sustained + 2.0 * gravity * height).sqrt() - sustained).min(SPEED_LIMIT)
}
