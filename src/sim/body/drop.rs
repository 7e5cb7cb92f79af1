//! Dropping through a one-way floor.

use super::Body;
use crate::sim::Contacts;
use crate::sim::collision::SKIN;
use crate::sim::slopes::UNDERFOOT;
use crate::sim::state::OneWayFloor;
use crate::sim::tile::TileSet;

/// Whether a grounded body has nothing but one-way floors under it.
pub(super) fn is_possible(body: &Body) -> bool {
    let is_on_slope = body.level.slope_below(body.rect(), body.state.y - UNDERFOOT).is_some();
    !is_on_slope && !body.tiles_underfoot().meets(TileSet::SOLIDS)
}

/// Ignores the floor underfoot from now on.
pub(super) fn start(body: &mut Body) {
    let tiles = OneWayFloor::Tiles(body.span.rows.start as u16);
    body.state.dropping = Some(body.state.riding.map_or(tiles, OneWayFloor::Platform));
}

/// Tiles count again once the feet are clear below them. A platform on its way down could overtake
/// the feet and catch them, so it counts again only once the body goes up.
#[inline(always)]
pub(super) fn end_if_clear(body: &mut Body, contacts: Contacts) {
    let is_clear = match body.state.dropping {
        None => return,
        Some(OneWayFloor::Tiles(height)) => body.state.y < f32::from(height) - SKIN,
        Some(OneWayFloor::Platform(_)) => body.state.vy > 0.0 && !contacts.ceiling,
    };
    if is_clear || contacts.floor {
        body.state.dropping = None;
    }
}
