//! Leaving the floor by a spring, a drop or a jump, and cutting a jump short.

use super::{Tick, dash, wall};
use crate::sim::params::SPEED_LIMIT;
use crate::sim::state::Motion;
use crate::sim::{CutStyle, JumpKind};

/// A spring comes first. Then a press goes to a drop, a floor, a wall or an air jump, in that order.
#[inline(always)]
pub(super) fn take_off(tick: &mut Tick) {
    let pressed = tick.input.jump_pressed;
    let has_press = tick.has_jump_press();
    let is_stuck_to_ladder = tick.state.is_climbing() && tick.params.ladder_jump == 0.0;
    let has_floor = tick.state.has_footing() || tick.state.coyote_left > 0;
    let repeats = tick.params.jump_repeats && tick.input.jump_held && has_floor;
    count_down(tick);
    let wall = wall::look(tick);

    if tick.senses.on_spring && tick.state.grounded {
        launch(tick, tick.controller.spring_speed_for(tick.senses.spring_height));
        tick.state.is_in_jump = false;
        tick.state.throw_speed = tick.state.vy;
        super::refill(tick.state);
        tick.events.sprang = true;
    } else if !(has_press || repeats) || is_stuck_to_ladder {
        // Nothing was asked for, or nothing can be done.
    } else if can_drop(tick) {
        drop_through(tick);
    } else if has_floor {
        from_floor(tick);
    } else if let Some(side) = wall {
        jump(tick, JumpKind::Wall, tick.params.wall_jump_height);
        wall::push_off(tick, side);
    } else if pressed && tick.state.air_jumps_used < tick.params.air_jumps {
        in_the_air(tick);
    }
}

/// An air jump that is slower than a spring's throw would add nothing, so it is kept for later.
#[inline(always)]
fn in_the_air(tick: &mut Tick) {
    let height = tick.params.jump_height * tick.params.air_jump_scale;
    if tick.controller.take_off_speed_for(height) > tick.state.throw_speed {
        tick.state.air_jumps_used += 1;
        jump(tick, JumpKind::Air, height);
    }
}

#[inline(always)]
fn count_down(tick: &mut Tick) {
    let controller = tick.controller;
    let state = &mut *tick.state;
    // A ceiling, a floor or a game's own push ends a throw.
    state.throw_speed = state.throw_speed.min(state.vy).max(0.0);
    state.buffer_left = if tick.input.jump_pressed {
        controller.buffer_ticks
    } else {
        state.buffer_left.saturating_sub(1)
    };
    state.coyote_left = if state.has_footing() {
        controller.coyote_ticks
    } else {
        state.coyote_left.saturating_sub(1)
    };
}

#[inline(always)]
fn can_drop(tick: &Tick) -> bool {
    tick.params.drop_through && tick.holds_down() && tick.state.grounded && tick.senses.can_drop
}

#[inline(always)]
fn drop_through(tick: &mut Tick) {
    dash::interrupt(tick.controller, tick.state);
    tick.state.buffer_left = 0;
    tick.state.coyote_left = 0;
    tick.events.dropped = true;
}

#[inline(always)]
fn from_floor(tick: &mut Tick) {
    let params = tick.params;
    let kind = match (tick.input.jump_pressed, tick.state.has_footing()) {
        (true, true) => JumpKind::Floor,
        (true, false) => JumpKind::Coyote,
        (false, _) => JumpKind::Buffered,
    };
    let share_of_top_speed = (tick.state.vx.abs() / params.sprint_speed()).min(1.0);
    let scale = if tick.state.is_climbing() { params.ladder_jump } else { 1.0 };
    jump(tick, kind, (params.jump_height + params.speed_jump_bonus * share_of_top_speed) * scale);

    let state = &mut *tick.state;
    let limited = |speed: f32| speed.clamp(-SPEED_LIMIT, SPEED_LIMIT);
    if params.jump_boost != 0.0 {
        state.vx = limited(state.vx + params.jump_boost * tick.stick);
    }
    let [sideways, upwards] = state.floor_velocity.map(|speed| speed * params.platform_momentum);
    state.drift = limited(sideways);
    state.vy = limited(state.vy + upwards.max(0.0));
}

#[inline(always)]
fn jump(tick: &mut Tick, kind: JumpKind, height: f32) {
    let speed = tick.controller.take_off_speed_for(height);
    launch(tick, speed.max(tick.state.throw_speed));
    if speed >= tick.state.throw_speed {
        tick.state.sustain_left = tick.controller.sustain_ticks;
    }
    tick.state.cut_armed = true;
    tick.state.is_in_jump = true;
    tick.events.jumped = Some(kind);
}

/// What every jump and spring does.
#[inline(always)]
fn launch(tick: &mut Tick, speed: f32) {
    dash::interrupt(tick.controller, tick.state);
    let state = &mut *tick.state;
    state.vy = speed;
    state.motion = Motion::Free;
    state.buffer_left = 0;
    state.coyote_left = 0;
    state.sustain_left = 0;
    state.cut_armed = false;
    state.wall.coyote_left = 0;
    state.wall.lock_left = 0;
}

/// Acts on the first release of a jump, or on every tick of the rise after it.
#[inline(always)]
pub(super) fn cut(tick: &mut Tick) {
    let params = tick.params;
    let state = &mut *tick.state;
    let sustained = tick.controller.sustain_ticks.saturating_sub(state.sustain_left);
    let is_too_soon = state.sustain_left > 0 && sustained < tick.controller.min_sustain_ticks;
    if tick.input.jump_held || is_too_soon || !std::mem::take(&mut state.cut_armed) {
        return;
    }
    let rising = state.vy;
    state.cut_armed = params.cut_repeats && rising > 0.0;
    if rising > 0.0 {
        match params.cut_style {
            CutStyle::Multiply => state.vy *= params.jump_cut,
            CutStyle::Clamp => {
                state.vy = rising.min(params.jump_cut * tick.controller.take_off_speed());
            }
            CutStyle::Subtract => state.vy -= params.jump_cut * tick.controller.take_off_speed(),
            CutStyle::Sustain if params.sustain_cut < 1.0 => {
                state.vy = rising.min(params.sustain_cut * tick.controller.take_off_speed());
            }
            CutStyle::Gravity | CutStyle::Sustain | CutStyle::None => {}
        }
        state.vy = state.vy.max(state.throw_speed);
    }
    let was_sustaining = std::mem::take(&mut state.sustain_left) > 0;
    let adds_gravity = params.cut_style == CutStyle::Gravity && rising > 0.0;
    tick.events.cut = was_sustaining || state.vy < rising || adds_gravity;
}
