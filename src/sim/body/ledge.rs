//! Ledge assist: feet that just miss a ledge are lifted on to it.

use super::Body;
use crate::sim::State;
use crate::sim::collision::SKIN;

/// Lifts a body whose move of `dx` hit a wall, if that wall is a low ledge. Says whether it did.
pub(super) fn lift(body: &mut Body, dx: f32) -> bool {
    let State { x, y, vy, .. } = *body.state;
    let world = body.world();
    let further = |ledge| body.controller.body(x + (4.0 * SKIN).copysign(dx), ledge);
    let things = world.things_in(further(y)).filter(|thing| thing.is_solid());
    let tops = things.map(|thing| thing.rect.top).chain([body.span.rows.start as f32 + 1.0]);
    let is_near = |&ledge: &f32| ledge > y && ledge - y <= body.params.ledge_assist + SKIN;
    let has_room = |&ledge: &f32| body.can_go_to(x, ledge) && !world.blocks(further(ledge));
    let lowest = tops.filter(is_near).filter(has_room).reduce(f32::min);
    let Some(ledge) = lowest.filter(|_| vy <= 0.0) else { return false };
    body.helped_from = Some([x, y]);
    body.go_to(x, ledge);
    body.feet_before = ledge;
    true
}
