//! The hazards, goals and pickups among the things, which the body touches without being stopped.

use super::Body;
use crate::sim::tile::TileSet;
use crate::sim::{Rect, ThingKind};

#[derive(Clone, Copy, Default)]
pub struct Touch {
    /// The kinds of thing that the body was inside when the tick began.
    pub started_in: TileSet,
    pub picked_up: bool,
}

/// Adds what the body has met on this tick to what it has touched.
pub fn things(body: &mut Body, is_on_floor: bool) -> Touch {
    let world = body.world();
    let end = body.rect();
    let turn = body.helped_from.map(|[x, y]| body.controller.body(x, y));
    let mut touch = Touch::default();
    for thing in world.things_in(world.start.union(end).union(turn.unwrap_or(end))) {
        // As seen from the thing, the body went from here to any turn, then along x, and then along y. Up a
        // slope or on to a ledge it goes up first, so as not to pass through the ground.
        let start = world.start.shifted(thing.shift());
        let turn = turn.unwrap_or(start);
        let [across, up] =
            if is_on_floor && end.bottom > turn.bottom { [turn, end] } else { [end, turn] };
        let corner = Rect { bottom: up.bottom, top: up.top, ..across };
        let legs = [start.union(turn), turn.union(corner), corner.union(end)];
        if !legs.into_iter().any(|leg| thing.overlaps(leg)) {
            continue;
        }
        body.touched = body.touched.with(thing.kind.tile());
        if thing.before().overlaps(world.start) {
            touch.started_in = touch.started_in.with(thing.kind.tile());
        }
        if thing.kind == ThingKind::Pickup {
            let own = body.level.things.facts[thing.index].own;
            body.state.touched = body.state.touched.union(own);
            touch.picked_up = true;
        }
    }
    touch
}
