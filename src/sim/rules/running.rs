//! Running: vx moves towards the speed that the stick asks for.

use super::Tick;
use crate::sim::params::SPEED_LIMIT;

#[inline(always)]
pub(super) fn accelerate(tick: &mut Tick) {
    let params = tick.params;
    let stick = tick.stick;
    let vx = tick.state.vx;
    let push = if stick * vx < 0.0 {
        params.turn_boost
    } else if stick != 0.0 && vx.abs() > params.sprint_speed() {
        params.overspeed_drag
    } else {
        1.0
    };
    let control = if tick.state.grounded { 1.0 } else { params.air_control };
    // An instant time makes the rate infinite, and that times 0 would be NaN.
    if push == 0.0 || control == 0.0 {
        return;
    }
    let rate =
        if stick == 0.0 { tick.controller.deceleration } else { tick.controller.acceleration };
    let most = rate * push * control * tick.controller.dt;
    let target = target_speed(tick);
    let gap = target - vx;
    tick.state.vx = if gap.abs() <= most { target } else { vx + most.copysign(gap) };
}

#[inline(always)]
fn target_speed(tick: &Tick) -> f32 {
    let params = tick.params;
    let mut target = tick.stick * params.max_speed;
    if tick.input.sprint_held {
        target *= params.sprint_multiplier;
    }
    if params.slope_drag != 0.0 && tick.state.grounded {
        target *= 1.0 - params.slope_drag * tick.senses.gradient;
    }
    target.clamp(-SPEED_LIMIT, SPEED_LIMIT)
}
