//! Draws the tiles. Each kind of tile has its own shape, so the kinds can be told apart without colour.

use super::{CELL, Scene};
use crate::lab::{Lab, Theme};
use crate::sim::{Level, Tile};
use crate::ui::dots::Ink;
use crate::ui::theme;

impl Scene {
    pub(super) fn tiles(&mut self, lab: &Lab) {
        let level = lab.level();
        let has_colour = lab.settings().theme != Some(Theme::Mono);
        let [columns, rows] = self.visible_tiles();
        // There are walls to the left and right of the map. Draw just one column of each wall, and none in
        // the editor.
        let wall = i32::from(lab.editor().is_none());
        for column in columns.filter(|column| (-wall..level.width() as i32 + wall).contains(column))
        {
            for row in rows.clone() {
                self.tile(level, [column, row], has_colour);
            }
        }
    }

    fn tile(&mut self, level: &Level, place @ [column, row]: [i32; 2], has_colour: bool) {
        let scale = self.scale;
        let corner = self.at(place.map(|tiles| tiles as f32));
        let mut fill = |ink, pattern: &dyn Fn(i32, i32) -> bool| {
            self.dots.fill(corner, [scale; 2], ink, pattern);
        };
        match level.tile(column, row) {
            Tile::Empty => {}
            Tile::Solid => self.solid(level, place, has_colour),
            Tile::SlopeUp | Tile::SlopeDown => self.slope(level, place),
            Tile::OneWay => fill(Ink::Plank, &|x, y| is_plank(x, y, scale)),
            Tile::Hazard => {
                let hangs = level.has_hanging_spike(place);
                fill(Ink::Hazard, &|x, y| {
                    is_spike(x, if hangs { scale - 1 - y } else { y }, scale)
                });
            }
            Tile::Ladder => fill(Ink::Ladder, &|x, y| is_ladder(x, y, scale)),
            Tile::Spring => fill(Ink::Spring, &|x, y| is_spring(x, y, scale)),
            Tile::Goal => {
                let is_top = level.tile(column, row + 1) != Tile::Goal;
                fill(Ink::Goal, &|x, y| {
                    x == 0 || (is_top && 2 * (scale - x) > (4 * y - 2 * scale + 2).abs())
                });
            }
        }
    }

    /// Draws a solid tile. Only the ground's top surface has a pattern. A pattern below the surface would
    /// have to be sent to the terminal again whenever the world scrolls.
    fn solid(&mut self, level: &Level, place @ [column, row]: [i32; 2], has_colour: bool) {
        let scale = self.scale;
        let corner = self.at(place.map(|tiles| tiles as f32));
        let is_top =
            !matches!(level.tile(column, row + 1), Tile::Solid | Tile::SlopeUp | Tile::SlopeDown);
        self.dots.fill_ground(corner, [scale; 2], |x, y| match () {
            () if !is_top || y < scale - 4 => Some(theme::EARTH),
            // In the monochrome theme, leave a notch at the right of each tile, so that neighbouring tiles
            // can be told apart.
            () if !has_colour && x == scale - 1 && y < scale - 1 => None,
            () if scale < CELL[1] => Some(theme::TURF[0]),
            () => Some(theme::TURF[column as usize % 2]),
        });
        if is_top && scale >= CELL[1] {
            self.dots.fill([corner[0], corner[1] + scale - 1], [scale, 1], Ink::Edge, |_, _| true);
        }
    }

    fn slope(&mut self, level: &Level, place @ [column, row]: [i32; 2]) {
        let Some(slope) = level.slope(column, row) else { return };
        let scale = self.scale;
        let corner = self.at(place.map(|tiles| tiles as f32));
        let middle = |dot: i32| (dot as f32 + 0.5) / scale as f32;
        self.dots.fill_ground(corner, [scale; 2], |x, y| {
            let surface = slope.height_at(column as f32 + middle(x));
            (row as f32 + middle(y) - 0.01 <= surface).then_some(theme::TURF[0])
        });
    }
}

/// Whether a dot is part of a one-way floor, which is drawn as a thin board with one peg under each tile.
pub(super) fn is_plank(x: i32, y: i32, scale: i32) -> bool {
    let underside = scale - 1 - scale / 8;
    y >= underside || (y == underside - 1 && x == 0)
}

/// Whether a dot is part of a spike. Each tile has one spike, whose base is on the tile's bottom edge.
pub(super) fn is_spike(x: i32, y: i32, scale: i32) -> bool {
    y < 2 * x.min(scale - 1 - x) + 1
}

/// Whether a dot is part of a ladder, which is drawn as two rails with rungs between them. The rungs are two
/// dots apart on the smallest tiles, and further apart on larger ones.
pub(super) fn is_ladder(x: i32, y: i32, scale: i32) -> bool {
    let inset = scale / 8;
    let from_rail = x.min(scale - 1 - x) - inset;
    from_rail == 0 || (from_rail > 0 && (scale - 1 - y) % (2 + inset) == 0)
}

/// Whether a dot is part of a spring, which is drawn as a top plate and a bottom plate with an X-shaped coil
/// between them.
pub(super) fn is_spring(x: i32, y: i32, scale: i32) -> bool {
    let is_plate = y == 0 || y >= scale - 1 - scale / 8;
    is_plate || x == y || x == scale - 1 - y
}
