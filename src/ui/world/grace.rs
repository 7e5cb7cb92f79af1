//! Shows where in the level coyote time and the jump buffer allow a jump. Each is drawn only while its slider
//! is selected.

use super::Scene;
use crate::analysis::grace;
use crate::lab::Lab;
use crate::sim::{Level, Tile};
use crate::ui::dots::Ink;

impl Scene {
    pub(super) fn grace(&mut self, lab: &Lab) {
        let level = lab.level();
        let controller = lab.controller();
        match lab.screen().selected().key() {
            "coyote_time" => {
                let reach = grace::coyote(controller).reach;
                for [column, row] in self.floors(level) {
                    for side in [-1, 1] {
                        let is_ledge = level.tile(column + side, row) != Tile::Solid
                            && level.tile(column + side, row + 1) != Tile::Solid
                            && !level.is_floor(column + side, row);
                        if is_ledge {
                            let edge = (column + side.max(0)) as f32;
                            self.plank(edge, edge + side as f32 * reach, row as f32 + 1.0);
                        }
                    }
                }
            }
            "buffer_time" => {
                let reach = grace::buffer(controller).reach;
                for [column, row] in self.floors(level) {
                    self.haze(level, [column, row + 1], reach);
                }
            }
            _ => {}
        }
    }

    /// The tiles in view that can be stood on.
    fn floors(&self, level: &Level) -> Vec<[i32; 2]> {
        let [columns, rows] = self.visible_tiles();
        let tiles = columns.flat_map(|column| rows.clone().map(move |row| [column, row]));
        let is_floor = |&[column, row]: &[i32; 2]| {
            level.is_floor(column, row) && level.tile(column, row + 1) == Tile::Empty
        };
        tiles.filter(is_floor).collect()
    }

    /// Draws the extra stretch beyond a ledge from which coyote time still allows a jump.
    fn plank(&mut self, from: f32, to: f32, height: f32) {
        let [left, right] = [from.min(to), from.max(to)].map(|x| self.at([x, height]));
        let size = [right[0].saturating_sub(left[0]), 2];
        self.dots.fill([left[0], left[1] - 2], size, Ink::Grace, |_, _| true);
    }

    /// Shades the air above one floor tile, up to `height` tiles. A jump press in the shaded area is close
    /// enough to the landing to be buffered.
    fn haze(&mut self, level: &Level, [column, row]: [i32; 2], height: f32) {
        let is_clear = |up: &i32| level.tile(column, row + up) == Tile::Empty;
        let headroom = (0..height.min(64.0).ceil() as i32).take_while(is_clear).count();
        let dots = (height.min(headroom as f32) * self.scale as f32).round() as i32;
        let corner = self.at([column as f32, row as f32]);
        self.dots.fill(corner, [self.scale, dots], Ink::Grace, |x, y| {
            y == dots - 1 || (x % 4 == 1 && y % 2 == 1)
        });
    }
}
