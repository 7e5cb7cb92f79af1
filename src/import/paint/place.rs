//! Putting the pieces of a shape on the plan, as tiles or as things.

use super::{Course, Painter};
use crate::formats::{Became, Doubt, FormatError, Note, UnsureEdge};
use crate::import::meaning::Decision;
use crate::import::pieces::{self, Piece};
use crate::import::plan::Cell;
use crate::import::shape::Shape;
use crate::sim::{Rect, Thing, ThingKind, Tile};

/// Tiles covered, and corners times corners, summed over all shapes. It keeps a file of huge objects from taking hours.
const MOST_WORK: usize = 50_000_000;

impl Painter {
    pub(super) fn spend(&mut self, work: usize) -> Result<(), FormatError> {
        self.work = self.work.saturating_add(work);
        let refusal = || FormatError::new(None, "its objects are too many and too large to draw");
        (self.work <= MOST_WORK).then_some(()).ok_or_else(refusal)
    }

    pub(super) fn pieces(
        &mut self,
        shapes: &[Shape],
        tile: Tile,
    ) -> Result<Vec<Piece>, FormatError> {
        self.spend(shapes.iter().map(|shape| shape.points.len().saturating_pow(2)).sum())?;
        let shapes: Vec<_> = shapes.iter().map(|shape| shape.map(|at| self.upright(at))).collect();
        Ok(pieces::of(&shapes, tile))
    }

    /// Paints each piece as tiles if it fits the grid and stays put, and otherwise adds it as a thing.
    pub(super) fn put(
        &mut self,
        pieces: Vec<Piece>,
        course: Option<&Course>,
        decision: &Decision,
        note: &mut Note,
    ) -> Result<(), FormatError> {
        let is_sure = note.reading.doubt.is_none();
        let is_plain = course.is_none() && !decision.links.needs_a_thing();
        let size = self.plan.size();
        // The top is open, so what is a little above the room counts too.
        let room =
            Rect { left: 0.0, right: size[0] as f32, bottom: 0.0, top: size[1] as f32 + 32.0 };
        let mut shows = false;
        for mut piece in if is_plain { pieces } else { pieces::merged(pieces) } {
            if course.is_none() && !piece.rect.overlaps(room) {
                continue;
            }
            if course.is_none() && !piece.tile.is_slope() {
                piece.rect = piece.rect.within(room);
            }
            let mut tiles = piece.nearest_tiles(size);
            self.spend(tiles.len())?;
            let is_ground =
                |&(place, _): &(Cell, Tile)| self.plan.tile(place).is_some_and(Tile::is_solid);
            // Slope tiles in a row make one long slope, so a second ramp there has to be a thing.
            let is_beside_slope = |&([column, row], tile): &(Cell, Tile)| {
                let is_named = note.reading.became == Became::Tile(tile);
                !is_named
                    && tile.is_slope()
                    && [-1, 1].iter().any(|step| self.plan.tile([column + step, row]) == Some(tile))
            };
            if is_plain && piece.fits_the_grid() && !tiles.iter().any(is_beside_slope) {
                // A zone that dips into the ground leaves the ground there. One that is all ground takes it.
                if piece.tile == Tile::Hazard && !tiles.iter().all(is_ground) {
                    tiles.retain(|tile| !is_ground(tile));
                }
                for &(place, tile) in &tiles {
                    self.plan.paint(place, tile, is_sure);
                    shows |= tile != Tile::Goal || self.plan.tile(place) == Some(tile);
                    note.areas.push(Rect::of_tile(place));
                }
                continue;
            }
            let is_walled = |&(place, _): &(Cell, Tile)| self.plan.is_solid_tile(place);
            if piece.tile == Tile::Goal && tiles.iter().all(is_walled) {
                continue;
            }
            shows = true;
            note.areas.push(piece.rect);
            if let Some(area) = piece.unsure.filter(|_| piece.tile != Tile::Goal) {
                note.is_rounded = true;
                note.unsure_edges.push(UnsureEdge { area, piece: piece.rect });
            }
            if is_plain {
                self.loose[usize::from(is_sure)].push(piece);
            } else {
                let thing = decision
                    .links
                    .given_to(Thing::of_rect(ThingKind::Tile(piece.tile), piece.rect));
                self.plan.add_thing(
                    course.map_or(thing.clone(), |course| course.given_to(thing)),
                    &piece,
                    is_sure,
                );
            }
        }
        if !shows {
            if note.reading.became == Became::Tile(Tile::Goal) {
                note.reading.doubt = Some(Doubt::BuriedGoal);
            }
            note.reading.became = Became::Hidden;
            note.is_rounded = false;
        }
        Ok(())
    }

    pub(super) fn add_loose_pieces(&mut self) {
        for (is_sure, pieces) in [false, true].into_iter().zip(std::mem::take(&mut self.loose)) {
            for piece in pieces::merged(pieces) {
                if piece.fits_the_grid() && !piece.tile.is_slope() && piece.tile != Tile::Hazard {
                    let tiles = piece.nearest_tiles(self.plan.size());
                    for (place, tile) in tiles {
                        self.plan.paint(place, tile, is_sure);
                    }
                } else {
                    self.plan.add_thing(
                        Thing::of_rect(ThingKind::Tile(piece.tile), piece.rect),
                        &piece,
                        is_sure,
                    );
                }
            }
        }
    }

    pub(super) fn key(&mut self, shapes: &[Shape], course: Option<&Course>, decision: &Decision) {
        // A key whose shape is unknown still has to exist, or its door would never open.
        let rect =
            self.areas(shapes).into_iter().reduce(Rect::union).unwrap_or(Rect::of_tile([-1, -1]));
        let thing = decision.links.given_to(Thing::of_rect(ThingKind::Pickup, rect));
        self.plan.things.push(course.map_or(thing.clone(), |course| course.given_to(thing)));
    }
}
