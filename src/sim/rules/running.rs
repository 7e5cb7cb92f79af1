//! Running: vx moves towards the speed that the stick asks for.

use super::Tick;
use crate::sim::params::SPEED_LIMIT;

/// Easing changes the speed by at least this much on a tick, so that it does come to an end.
const LEAST_EASING: f32 = 0.001;

#[inline(always)]
pub(super) fn accelerate(tick: &mut Tick) {
    let params = tick.params;
    let stick = tick.stick;
    if params.start_speed > 0.0 && stick != 0.0 {
        let least = params.start_speed.min(target_speed(tick).abs());
        tick.state.vx = tick.state.vx.abs().max(least).copysign(stick);
    }
    let vx = tick.state.vx;
    let push = if stick * vx < 0.0 {
        params.turn_boost
    } else if stick != 0.0 && vx.abs() > params.sprint_speed() {
        params.overspeed_drag
    } else {
        1.0
    };
    let (rate, control) = rate_and_control(tick);
    // An instant time makes the rate infinite, and that times 0 would be NaN.
    if push == 0.0 || control == 0.0 {
        return;
    }
    let mut most = rate * push * control * tick.controller.dt;
    let target = target_speed(tick);
    let gap = target - vx;
    let is_eased = if stick == 0.0 { params.ease_decel } else { params.ease_accel };
    if is_eased {
        most = (most * gap.abs() / params.max_speed).max(LEAST_EASING);
    }
    tick.state.vx = if gap.abs() <= most { target } else { vx + most.copysign(gap) };
}

/// The acceleration, and the share of it that applies here.
#[inline(always)]
fn rate_and_control(tick: &Tick) -> (f32, f32) {
    let params = tick.params;
    let (rate, air_time) = if tick.stick == 0.0 {
        (tick.controller.deceleration, params.air_decel_time)
    } else {
        (tick.controller.acceleration, params.air_accel_time)
    };
    if tick.state.grounded {
        (rate, 1.0)
    } else if air_time > 0.0 {
        (params.max_speed / air_time, 1.0)
    } else {
        (rate, params.air_control)
    }
}

#[inline(always)]
fn target_speed(tick: &Tick) -> f32 {
    let params = tick.params;
    let has_air_speed = params.air_speed > 0.0 && !tick.state.grounded;
    let mut target = tick.stick * if has_air_speed { params.air_speed } else { params.max_speed };
    if tick.input.sprint_held {
        target *= params.sprint_multiplier;
    }
    if params.slope_drag != 0.0 && tick.state.grounded {
        target *= 1.0 - params.slope_drag * tick.senses.gradient;
    }
    target.clamp(-SPEED_LIMIT, SPEED_LIMIT)
}
