//! Gravity, the apex hang, fast falling, and the caps on a fall.

use super::{Tick, wall};
use crate::sim::params::SPEED_LIMIT;
use crate::sim::{CutStyle, Integrator};

/// Applies gravity, and returns the mean upward speed during the tick.
#[inline(always)]
pub(super) fn pull(tick: &mut Tick) -> f32 {
    let params = tick.params;
    let dt = tick.controller.dt;
    let before = tick.state.vy;
    let is_taking_off = tick.events.jumped.is_some() || (tick.state.grounded && before == 0.0);
    if !params.take_off_gravity && is_taking_off {
        return before;
    }
    let is_against_wall = wall::is_pushed_against(tick);
    let haste = if tick.holds_down() && !is_against_wall { params.fast_fall } else { 1.0 };
    let mut weight = scale(tick, haste);
    if is_against_wall && before < 0.0 {
        weight *= params.wall_slide_gravity;
    }
    let mut unchecked = before - tick.controller.gravity() * weight * dt;
    if tick.state.throw_speed > 0.0 {
        // Nothing that jump does may slow the body below what a spring alone gives.
        tick.state.throw_speed -= tick.controller.gravity() * dt;
        unchecked = unchecked.max(tick.state.throw_speed);
    }

    let mut cap = (params.max_fall_speed * haste).min(SPEED_LIMIT);
    if is_against_wall && params.wall_slide_speed > 0.0 && params.wall_slide_speed <= cap {
        cap = params.wall_slide_speed;
        tick.events.slid_down_wall = unchecked < -cap;
    }
    tick.events.slid_down_wall |=
        is_against_wall && before < 0.0 && params.wall_slide_gravity != 1.0;
    tick.state.vy = unchecked.max(-cap);
    match params.integrator {
        Integrator::Average => (before + tick.state.vy) * 0.5,
        Integrator::Euler => tick.state.vy,
    }
}

/// The first multiplier of gravity that applies.
#[inline(always)]
fn scale(tick: &mut Tick, haste: f32) -> f32 {
    let params = tick.params;
    let state = &mut *tick.state;
    let held = tick.input.jump_held;
    let is_slow = state.vy.abs() < params.apex_threshold * tick.controller.take_off_speed();
    if state.sustain_left > 0 {
        state.sustain_left -= 1;
        0.0
    } else if held && is_slow && (state.vy >= 0.0 || params.apex_on_fall) {
        tick.events.hung = params.apex_multiplier != 1.0;
        params.apex_multiplier
    } else if state.vy < 0.0 {
        (params.fall_multiplier * haste).min(f32::MAX)
    } else if !held && params.cut_style == CutStyle::Gravity && state.is_jumping() {
        params.cut_gravity
    } else {
        1.0
    }
}
