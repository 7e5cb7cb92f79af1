//! What moving things do to the body at the start of a tick. They carry it and push it, and then they
//! stand still for the rest of the tick.

use super::slope::Footing;
use super::{Body, drop, ladder};
use crate::sim::Rect;
use crate::sim::collision::SKIN;
use crate::sim::slopes::UNDERFOOT;
use crate::sim::world::Placed;

/// Takes the body along with the floor or the ladder that it is on. Returns that one's velocity.
pub fn carry(body: &mut Body) -> Option<[f32; 2]> {
    let [dx, dy] = carrier(body)?.shift();
    // In this order, the carrier is never in the body's way.
    shove(body, [0.0, dy.max(0.0)]);
    shove(body, [dx, dy.min(0.0)]);
    // Rounding may have left the feet just above it.
    if let Some(floor) = body.floor(body.state.y - UNDERFOOT).filter(|_| body.state.grounded) {
        body.go_to(body.state.x, floor.min(body.state.y));
    }
    Some([dx, dy].map(|way| way / body.controller.dt))
}

/// A body that also stands on a floor that is still has no carrier.
fn carrier(body: &Body) -> Option<Placed> {
    let rect = body.rect();
    let world = body.world();
    let near = || world.things_in(rect.grown(0.0, 2.0 * UNDERFOOT));
    if body.state.is_climbing() {
        let holds = |thing: &Placed| ladder::is_in_line(thing.before(), body.state);
        return near().find(|thing| thing.has_moved() && holds(thing));
    }
    let was_underfoot = |thing: &Placed| {
        let before = thing.before();
        let is_level = (before.top_under(rect) - rect.bottom).abs() <= UNDERFOOT;
        before.is_over(rect) && is_level && world.is_floor(thing)
    };
    let is_on_things_alone = body.state.grounded
        && body.state.riding.is_none()
        && body.tile_floor(rect.bottom - UNDERFOOT).is_none();
    let mut floors = near().filter(was_underfoot);
    let first = floors.next().filter(|_| is_on_things_alone)?;
    (first.has_moved() && floors.all(Placed::has_moved)).then_some(first)
}

/// Moves the body out of the way of each thing that has run into it. Says whether that crushed it.
pub fn push(body: &mut Body) -> bool {
    let world = body.world();
    let mut has_met_one = false;
    for thing in world.things_in(body.rect()).filter(|thing| thing.has_moved()) {
        has_met_one = true;
        let lifts =
            world.is_floor(&thing) && !body.state.is_climbing() && !drop::ignores(body, thing);
        if thing.is_solid() || lifts {
            let ways = ways_out(thing, world.start, body.rect());
            let shortest = ways.min_by(|a, b| (a[0] + a[1]).abs().total_cmp(&(b[0] + b[1]).abs()));
            let [dx, dy] = shortest.unwrap_or_default();
            let [x, y] = [body.state.x + dx, body.state.y + dy];
            body.pusher = Some(thing.index);
            shove(body, [dx, dy]);
            body.pusher = None;
            // A thin thing may have gone right past a body that could not give way.
            let short_by = if dx == 0.0 { body.state.y - y } else { body.state.x - x };
            if thing.is_solid() && short_by.abs() > 2.0 * UNDERFOOT {
                return true;
            }
        }
    }
    has_met_one && world.blocks(body.rect())
}

/// For each side of `thing` that the body was beyond at the `start` and that has now overtaken it, the move
/// that puts the body back on that side.
fn ways_out(thing: Placed, start: Rect, body: Rect) -> impl Iterator<Item = [f32; 2]> {
    let before = thing.before();
    let is_over = thing.is_over(body);
    let is_beside = thing.is_solid() && thing.is_level_with(body);
    let was_above = before.top_under(start) <= start.bottom + UNDERFOOT;
    let was_below = thing.is_solid() && before.rect.bottom >= start.top - SKIN;
    let ways = [
        (is_over && was_above, [0.0, 1.0], thing.top_under(body) - body.bottom),
        (is_over && was_below, [0.0, -1.0], body.top - thing.rect.bottom),
        (
            is_beside && before.rect.right <= start.left + SKIN,
            [1.0, 0.0],
            thing.rect.right - body.left,
        ),
        (
            is_beside && before.rect.left >= start.right - SKIN,
            [-1.0, 0.0],
            body.right - thing.rect.left,
        ),
    ];
    let needed = ways.into_iter().filter(|&(applies, _, distance)| applies && distance > 0.0);
    needed.map(|(_, direction, distance)| direction.map(|share: f32| share * distance))
}

/// Moves along x and then along y, as far as the level allows.
fn shove(body: &mut Body, [dx, dy]: [f32; 2]) {
    body.slide(dx, &mut Footing::Rises);
    let y = body.state.y;
    let stop = match dy {
        0.0 => return,
        0.0.. => body.ceiling(body.rect().top + dy).map(|ceiling| body.flush_under(ceiling)),
        _ if body.state.is_climbing() => ladder::floor_below(body, y + dy),
        _ => body.floor(y + dy),
    };
    let end = stop.unwrap_or(y + dy);
    body.go_to(body.state.x, if dy < 0.0 { end.min(y) } else { end });
    body.feet_before = body.feet_before.max(body.state.y);
}
