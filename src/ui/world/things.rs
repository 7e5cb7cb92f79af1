//! Draws a level's things with their true edges. They look like the tiles that they act as.

use super::Scene;
use super::tiles::{is_ladder, is_plank, is_spike, is_spring};
use crate::lab::Lab;
use crate::sim::{Placed, Rect, State, Thing, ThingKind, Tile};
use crate::ui::dots::Ink;
use crate::ui::theme;

impl Scene {
    /// Paints the things as they are on the tick of `state`. One that is yet to appear gets a dotted outline.
    pub(super) fn things(&mut self, lab: &Lab, state: &State) {
        let level = lab.level();
        let [columns, rows] = self.visible_tiles();
        let view = Rect::of_tile([*columns.start(), *rows.start()])
            .union(Rect::of_tile([*columns.end(), *rows.end()]));
        for index in level.things.ever_in(view) {
            let thing = &level.things()[index];
            if let Some(corner) = lab.controller().thing_position(level, index, state) {
                let rect = thing.rect_at(corner);
                let above = Rect {
                    bottom: rect.top,
                    top: rect.top + 0.1,
                    ..rect.grown(-0.4 * thing.size[0], 0.0)
                };
                let is_covered = lab.controller().world(level, state).blocks(above);
                self.thing(thing, Placed::still(index, thing.kind, rect), is_covered);
            } else if !level.things.facts[index].has_gone(state.touched) {
                let (corner, size @ [width, height]) = self.dots_of(thing.rect());
                self.dots.fill(corner, size, Ink::Faint, |x, y| {
                    is_on_edge([x, y], [width, height]) && (x + y) % 2 == 0
                });
            }
        }
    }

    /// The bottom left dot of a box, and its size in dots. However thin it is, it gets one dot.
    fn dots_of(&self, rect: Rect) -> ([i32; 2], [i32; 2]) {
        let [low, high] = [[rect.left, rect.bottom], [rect.right, rect.top]].map(|at| self.at(at));
        let size = [0, 1].map(|axis| (high[axis] - low[axis]).max(1));
        ([low[0], high[1] - size[1]], size)
    }

    fn thing(&mut self, thing: &Thing, placed: Placed, is_covered: bool) {
        let scale = self.scale;
        let (corner, size @ [width, height]) = self.dots_of(placed.rect);
        let moves = !thing.path.is_empty();
        let is_under_surface = |x: i32, y: i32| match thing.kind.tile() {
            Tile::SlopeUp => {
                (2 * y + 1) as f32 / height as f32 <= (2 * x + 1) as f32 / width as f32 + 0.001
            }
            Tile::SlopeDown => {
                (2 * y + 1) as f32 / height as f32
                    <= (2 * (width - x) - 1) as f32 / width as f32 + 0.001
            }
            _ => true,
        };
        let mut fill =
            |ink, pattern: &dyn Fn(i32, i32) -> bool| self.dots.fill(corner, size, ink, pattern);
        let own = |ink| {
            if thing.is_linked() {
                Ink::Key
            } else if moves {
                Ink::Platform
            } else {
                ink
            }
        };
        match thing.kind {
            ThingKind::Pickup => fill(Ink::Key, &|x, y| {
                (2 * x + 1 - width).abs() * height + (2 * y + 1 - height).abs() * width
                    <= width * height
            }),
            ThingKind::Tile(Tile::OneWay) => {
                fill(own(Ink::Plank), &|x, y| is_plank(x % scale, y + scale - height, scale));
            }
            // Spikes are as tall as the box, unless it is so tall that they would leave most of it bare.
            ThingKind::Tile(Tile::Hazard) if height <= scale && width >= height && !moves => {
                fill(Ink::Hazard, &|x, y| is_spike(x % height, y, height));
            }
            ThingKind::Tile(Tile::Hazard) => {
                fill(Ink::Hazard, &|x, y| (x + y) % 2 == 0 || is_on_edge([x, y], size));
            }
            ThingKind::Tile(Tile::Ladder) => {
                fill(Ink::Ladder, &|x, y| is_ladder(x * scale / width, y % scale, scale));
            }
            ThingKind::Tile(Tile::Spring) => fill(Ink::Spring, &|x, y| {
                y == height - 1 || is_spring(x % scale, y * scale / height, scale)
            }),
            ThingKind::Tile(Tile::Goal) => fill(Ink::Goal, &|x, y| {
                let flag = scale.min(height);
                x == 0 || 2 * (flag - x) > (4 * (y + flag - height) - 2 * flag + 2).abs()
            }),
            // A door has bars, and a moving block has a frame.
            _ if thing.is_linked() || moves => fill(own(Ink::Platform), &|x, y| {
                let is_bar = if thing.is_linked() { x % 2 == 0 } else { (x + y) % 2 == 0 };
                is_under_surface(x, y) && (is_bar || is_on_edge([x, y], size))
            }),
            _ => self.dots.fill_ground(corner, size, |x, y| {
                let is_turf = !is_covered && (y + 4 >= height || !is_under_surface(x, y + 4));
                is_under_surface(x, y).then_some(if is_turf {
                    theme::TURF[0]
                } else {
                    theme::EARTH
                })
            }),
        }
    }
}

fn is_on_edge([x, y]: [i32; 2], [width, height]: [i32; 2]) -> bool {
    x == 0 || y == 0 || x == width - 1 || y == height - 1
}
