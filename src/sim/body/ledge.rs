//! Ledge assist: feet that just miss a ledge are lifted on to it.

use super::Body;
use crate::sim::collision::SKIN;

/// Lifts a body whose move of `dx` hit a wall, if that wall is a low ledge. Says whether it did.
pub(super) fn lift(body: &mut Body, dx: f32) -> bool {
    let x = body.state.x;
    let ledge = body.span.rows.start as f32 + 1.0;
    let is_near = ledge - body.state.y <= body.params.ledge_assist + SKIN;
    let further = body.controller.body(x + (4.0 * SKIN).copysign(dx), ledge);
    if !is_near || body.state.vy > 0.0 || !body.can_go_to(x, ledge) || body.level.blocks(further) {
        return false;
    }
    body.go_to(x, ledge);
    body.feet_before = ledge;
    true
}
