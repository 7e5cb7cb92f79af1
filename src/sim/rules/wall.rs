//! Wall slides and wall jumps.

use super::Tick;
use crate::sim::collision::SKIN;
use crate::sim::{Controller, Side, State};

/// Faces the way that the body steers, and counts a tick of a wall jump's lock.
#[inline(always)]
pub(super) fn turn(tick: &mut Tick) {
    tick.state.wall.lock_left = tick.state.wall.lock_left.saturating_sub(1);
    if let Some(side) = Side::of(tick.stick) {
        tick.state.facing = side;
    }
}

/// The side of the wall that is good for a jump on this tick. It also keeps wall coyote time.
#[inline(always)]
pub(super) fn look(tick: &mut Tick) -> Option<Side> {
    if !tick.params.has_wall_jump() {
        return None;
    }
    tick.state.wall.is_barred = barred_side(tick.state).is_some();
    let near =
        in_reach(tick.controller, tick.state, [tick.senses.wall_left, tick.senses.wall_right]);
    let good = near.or(remembered(tick.state));

    let has_footing = tick.state.has_footing();
    let wall = &mut tick.state.wall;
    wall.coyote_left = if has_footing { 0 } else { wall.coyote_left.saturating_sub(1) };
    if let Some(side) = near.filter(|&side| Side::of(tick.stick) == Some(side)) {
        wall.pushed = side;
        wall.coyote_left = tick.controller.wall_coyote_ticks;
    }
    good
}

impl Controller {
    /// The side of the wall that is good for a jump, given the gaps to those on the left and right.
    pub(in crate::sim) fn good_wall(&self, state: &State, walls: [Option<f32>; 2]) -> Option<Side> {
        in_reach(self, state, walls).or(remembered(state))
    }
}

/// After a wall jump, that side does not count while the body is in the air and still moves away.
fn barred_side(state: &State) -> Option<Side> {
    let side = state.wall.jumped_from;
    (state.wall.is_barred && !state.has_footing() && state.vx * side.sign() < 0.0).then_some(side)
}

fn remembered(state: &State) -> Option<Side> {
    (state.wall.coyote_left > 0 && !state.has_footing()).then_some(state.wall.pushed)
}

/// Of two walls the nearer, and of equals the one faced.
fn in_reach(
    controller: &Controller,
    state: &State,
    [left, right]: [Option<f32>; 2],
) -> Option<Side> {
    if state.has_footing() {
        return None;
    }
    let reach = controller.params().wall_reach + SKIN;
    let barred = barred_side(state);
    let usable = |side, gap: Option<f32>| gap.filter(|&gap| gap <= reach && barred != Some(side));
    match [usable(Side::Left, left), usable(Side::Right, right)] {
        [Some(left), Some(right)] if (left - right).abs() <= SKIN => Some(state.facing),
        [Some(left), Some(right)] => Side::of(left - right),
        [Some(_), None] => Some(Side::Left),
        [None, Some(_)] => Some(Side::Right),
        [None, None] => None,
    }
}

/// The sideways part of a jump off the wall on `side`.
#[inline(always)]
pub(super) fn push_off(tick: &mut Tick, side: Side) {
    let state = &mut *tick.state;
    state.vx = -side.sign() * tick.params.wall_jump_speed + 0.0;
    state.drift = 0.0;
    state.wall.jumped_from = side;
    state.wall.lock_left = tick.controller.lock_ticks;
    state.wall.is_barred = true;
}

/// Whether wall slides are on, and the body is in the air and pushes at a wall that it touches.
#[inline(always)]
pub(super) fn is_pushed_against(tick: &Tick) -> bool {
    let gap =
        |side| if side == Side::Left { tick.senses.wall_left } else { tick.senses.wall_right };
    let touches = |side| gap(side).is_some_and(|gap| gap <= SKIN);
    tick.params.has_wall_slide()
        && !tick.state.grounded
        && Side::of(tick.stick).is_some_and(touches)
}
