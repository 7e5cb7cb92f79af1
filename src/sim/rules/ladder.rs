//! Ladders: taking hold, climbing and letting go.

use super::Tick;
use crate::sim::collision::SKIN;
use crate::sim::state::Motion;

/// Takes hold or lets go, and gives a climber its velocity.
#[inline(always)]
pub(super) fn climb(tick: &mut Tick) {
    let upwards = tick.input.stick_y;
    if upwards != 0.0 && tick.state.motion == Motion::Free && wants_to_grab(tick) {
        grab(tick);
    }
    if tick.state.is_climbing() {
        tick.state.vx = 0.0;
        tick.state.vy = upwards * tick.params.climb_speed;
        if upwards == 0.0 && tick.stick != 0.0 && !tick.has_jump_press() {
            tick.state.motion = Motion::Free;
        }
    }
}

#[inline(always)]
fn wants_to_grab(tick: &Tick) -> bool {
    let Some(to_middle) = tick.senses.ladder else { return false };
    let points_away = to_middle.abs() > SKIN && tick.stick * to_middle < 0.0;
    let rises_too_fast = tick.state.vy > tick.params.climb_speed;
    // Down with jump asks for a jump or a drop.
    let is_for_jump = tick.holds_down() && tick.has_jump_press();
    !points_away && !rises_too_fast && !is_for_jump
}

#[inline(always)]
fn grab(tick: &mut Tick) {
    tick.take_over(Motion::Climb);
    tick.state.grounded = false;
    tick.state.floor_velocity = [0.0; 2];
    tick.events.grabbed_ladder = true;
}
