//! Moving by the tick's velocity, and what hits and landings do to it.

use super::movement::Rise;
use super::slope::Footing;
use super::{Tick, drop, ladder, ledge};
use crate::sim::params::SPEED_LIMIT;

#[inline]
pub(super) fn travel(tick: &mut Tick, dy: f32) {
    let stayed_down = tick.state.grounded && !tick.events.launched();
    let grounded = if tick.state.is_climbing() {
        ladder::travel(tick, dy)
    } else {
        let mut footing = if dy > 0.0 {
            Footing::Rises
        } else if stayed_down && !tick.events.dropped {
            Footing::Follows
        } else {
            Footing::Falls
        };
        sideways(tick, &mut footing);
        vertically(tick, dy, footing, stayed_down)
    };
    tick.events.landed |= grounded && !stayed_down;
    tick.state.grounded = grounded;
    if grounded {
        land(tick);
    }
    drop::end_if_clear(tick);
}

#[inline]
fn sideways(tick: &mut Tick, footing: &mut Footing) {
    let mut speed = tick.state.vx;
    // On the tick of take-off, the platform has carried the body already.
    if tick.state.drift != 0.0 && !tick.state.grounded {
        speed = (speed + tick.state.drift).clamp(-SPEED_LIMIT, SPEED_LIMIT);
    }
    let (from, dx) = (tick.state.x, speed * tick.controller.dt);
    let mut is_hit = tick.slide(dx, footing);
    if is_hit && tick.params.ledge_assist > 0.0 {
        let rest = (dx.abs() - (tick.state.x - from).abs()).max(0.0).copysign(dx);
        is_hit = ledge::assist(tick, rest, footing);
    }
    if is_hit {
        tick.state.vx = 0.0;
        tick.state.drift = 0.0;
    }
}

/// Says whether the feet end on a floor.
#[inline]
fn vertically(tick: &mut Tick, dy: f32, footing: Footing, stayed_down: bool) -> bool {
    match footing {
        Footing::Falls | Footing::Follows => tick.fall(-dy),
        Footing::OnSlope if stayed_down => tick.settle(-dy),
        Footing::OnSlope => {
            // It has landed, even if the ground then broke off within the same tick.
            land(tick);
            super::refill(tick.state);
            tick.events.landed = true;
            tick.state.coyote_left = tick.controller.coyote_ticks;
            tick.settle(0.0)
        }
        Footing::Rises => {
            match tick.rise(dy) {
                Rise::Clear => {}
                Rise::RoundCorner => tick.events.slid_round_corner = true,
                Rise::Ceiling => {
                    tick.events.hit_ceiling = true;
                    tick.state.vy = 0.0;
                    tick.state.sustain_left = 0;
                }
            }
            tick.board_platform(tick.state.y, false)
        }
    }
}

#[inline]
fn land(tick: &mut Tick) {
    tick.events.hung = false;
    let state = &mut *tick.state;
    state.vy = 0.0;
    state.sustain_left = 0;
    state.cut_armed = false;
    state.drift = 0.0;
    state.dropping = None;
}
