//! The dash: a fixed velocity for a fixed time.

use std::f32::consts::FRAC_1_SQRT_2;

use super::Tick;
use crate::sim::params::SPEED_LIMIT;
use crate::sim::state::Motion;
use crate::sim::{Controller, DashAim, Side, State};

impl Controller {
    /// Whether a press on the next tick would start a dash.
    pub(crate) fn can_dash(&self, state: &State) -> bool {
        state.dash.used < self.params().dashes && state.dash.ticks_left == 0
    }
}

#[inline(always)]
pub(super) fn start(tick: &mut Tick) {
    if !tick.params.has_dash() {
        return;
    }
    let is_ready = tick.controller.can_dash(tick.state);
    let is_dashing = tick.state.is_dashing();
    let dash = &mut tick.state.dash;
    let has_press = tick.input.dash_pressed || dash.buffer_left > 0;
    dash.buffer_left = if tick.input.dash_pressed {
        tick.controller.buffer_ticks
    } else {
        dash.buffer_left.saturating_sub(1)
    };
    if !is_dashing {
        dash.ticks_left = dash.ticks_left.saturating_sub(1);
    }
    if has_press && is_ready {
        begin(tick);
    }
}

#[inline(always)]
fn begin(tick: &mut Tick) {
    let controller = tick.controller;
    let seconds = controller.dash_ticks as f32 * controller.dt;
    let [vx, vy] = aim(tick).map(|share| share * tick.params.dash_distance / seconds);
    tick.take_over(Motion::Dash);
    tick.events.dashed = true;

    let state = &mut *tick.state;
    state.vx = vx.clamp(-SPEED_LIMIT, SPEED_LIMIT);
    state.vy = vy.clamp(-SPEED_LIMIT, SPEED_LIMIT);
    state.dash.used += 1;
    state.dash.ticks_left = controller.dash_ticks;
    state.dash.buffer_left = 0;
    if vy > 0.0 {
        state.grounded = false;
        state.coyote_left = 0;
    }
}

/// A direction of length 1. A wall jump's lock does not overrule the stick here.
#[inline(always)]
fn aim(tick: &Tick) -> [f32; 2] {
    let sign = |stick: f32| Side::of(stick).map_or(0.0, Side::sign);
    let up = if tick.params.dash_aim == DashAim::Eight { sign(tick.input.stick_y) } else { 0.0 };
    match [sign(tick.input.stick), up] {
        [0.0, 0.0] => [tick.state.facing(), 0.0],
        straight @ ([0.0, _] | [_, 0.0]) => straight,
        diagonal => diagonal.map(|share| share * FRAC_1_SQRT_2),
    }
}

/// Counts a tick of the dash, and after the last one slows the body.
#[inline(always)]
pub(super) fn count_down(controller: &Controller, state: &mut State) {
    if !state.is_dashing() {
        return;
    }
    state.dash.ticks_left = state.dash.ticks_left.saturating_sub(1);
    if state.dash.ticks_left == 0 {
        interrupt(controller, state);
        let kept = controller.params().dash_end;
        let slowed = |speed: f32| (speed * kept).clamp(-SPEED_LIMIT, SPEED_LIMIT) + 0.0;
        state.vx = slowed(state.vx);
        state.vy = slowed(state.vy);
    }
}

/// Ends any dash at its present velocity, and starts the cooldown.
#[inline(always)]
pub(super) fn interrupt(controller: &Controller, state: &mut State) {
    if state.is_dashing() {
        state.motion = Motion::Free;
        state.dash.ticks_left = controller.cooldown_ticks;
    }
}
