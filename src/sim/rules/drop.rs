//! Dropping through a one-way floor.

use super::{Tick, dash};
use crate::sim::collision::SKIN;
use crate::sim::slopes::UNDERFOOT;
use crate::sim::state::OneWayFloor;
use crate::sim::tile::TileSet;

/// Spends a good jump press on a drop, if the body can drop. Says whether it did.
#[inline]
pub(super) fn start(tick: &mut Tick) -> bool {
    if !(tick.params.drop_through && tick.holds_down() && tick.state.grounded) {
        return false;
    }
    let is_on_slope = tick.level.slope_below(tick.body(), tick.state.y - UNDERFOOT).is_some();
    if is_on_slope || tick.tiles_underfoot().meets(TileSet::SOLIDS) {
        return false;
    }
    dash::interrupt(tick);
    let state = &mut *tick.state;
    let tiles = OneWayFloor::Tiles(tick.span.rows.start as u16);
    state.dropping = Some(state.riding.map_or(tiles, OneWayFloor::Platform));
    state.buffer_left = 0;
    state.coyote_left = 0;
    tick.events.dropped = true;
    true
}

/// Tiles count again once the feet are clear below them. A platform on its way down could overtake
/// the feet and catch them, so it counts again only once the body goes up.
#[inline]
pub(super) fn end_if_clear(tick: &mut Tick) {
    let is_clear = match tick.state.dropping {
        None => return,
        Some(OneWayFloor::Tiles(height)) => tick.state.y < f32::from(height) - SKIN,
        Some(OneWayFloor::Platform(_)) => tick.state.vy > 0.0,
    };
    if is_clear {
        tick.state.dropping = None;
    }
}
