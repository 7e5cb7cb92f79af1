//! Ledge assist: feet that just miss a ledge are lifted on to it.

use super::Tick;
use super::slope::Footing;
use crate::sim::collision::SKIN;

/// After a sideways hit with `rest` of the move left, lifts the body and goes on, if it can.
/// Says whether the move still ends in a hit.
pub(super) fn assist(tick: &mut Tick, rest: f32, footing: &mut Footing) -> bool {
    let (x, ledge) = (tick.state.x, tick.span.rows.start as f32 + 1.0);
    let is_near = ledge - tick.state.y <= tick.params.ledge_assist + SKIN;
    let further = tick.controller.body(x + (4.0 * SKIN).copysign(rest), ledge);
    if !is_near || tick.state.vy > 0.0 || !tick.can_go_to(x, ledge) || tick.level.blocks(further) {
        return true;
    }
    tick.go_to(x, ledge);
    tick.feet_before = ledge;
    tick.events.lifted_onto_ledge = true;
    tick.slide(rest, footing)
}
