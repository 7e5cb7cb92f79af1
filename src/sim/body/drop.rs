//! Dropping through a one-way floor.

use super::Body;
use crate::sim::Contacts;
use crate::sim::collision::SKIN;
use crate::sim::slopes::UNDERFOOT;
use crate::sim::state::OneWayFloor;
use crate::sim::tile::TileSet;
use crate::sim::world::Placed;

/// Whether a grounded body has nothing but one-way floors under it.
pub(super) fn is_possible(body: &Body) -> bool {
    let is_on_slope = body.level.slope_below(body.rect(), body.state.y - UNDERFOOT).is_some();
    let is_on_solid = body.tiles_underfoot().meets(TileSet::SOLIDS);
    !is_on_slope && !is_on_solid && !body.things_underfoot().any(Placed::is_solid)
}

/// Ignores the floor underfoot from now on.
pub(super) fn start(body: &mut Body) {
    let is_on_tiles = body.tile_floor(body.state.y - UNDERFOOT).is_some();
    let thing = body.things_underfoot().next().filter(|_| !is_on_tiles);
    body.state.dropping = Some(match (body.state.riding, thing) {
        (Some(platform), _) => OneWayFloor::Platform(platform),
        (None, Some(thing)) => OneWayFloor::Thing(thing.index as u16),
        (None, None) => OneWayFloor::Tiles(body.span.rows.start as u16),
    });
}

/// Whether the body is dropping through this thing.
pub(super) fn ignores(body: &Body, thing: Placed) -> bool {
    let height = match body.state.dropping {
        Some(OneWayFloor::Tiles(height)) => Some(f32::from(height)),
        Some(OneWayFloor::Thing(index)) => {
            body.world().placed(index.into()).map(|own| own.rect.top)
        }
        Some(OneWayFloor::Platform(_)) | None => None,
    };
    !thing.is_solid() && height.is_some_and(|height| (height - thing.rect.top).abs() <= UNDERFOOT)
}

/// Tiles count again once the feet are clear below them. A platform or a thing on its way down could
/// overtake the feet and catch them, so it counts again only once the body goes up.
#[inline(always)]
pub(super) fn end_if_clear(body: &mut Body, contacts: Contacts) {
    let is_clear = match body.state.dropping {
        None => return,
        Some(OneWayFloor::Tiles(height)) => body.state.y < f32::from(height) - SKIN,
        Some(OneWayFloor::Platform(_) | OneWayFloor::Thing(_)) => {
            body.state.vy > 0.0 && !contacts.ceiling
        }
    };
    if is_clear || contacts.floor {
        body.state.dropping = None;
    }
}
