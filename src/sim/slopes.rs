//! The shape of slopes. A slope's top, for a box, is its highest point under that box.

use super::collision::{SKIN, floor};
use super::{Level, Rect, Side, Tile};

/// A top that is at most this far above the feet is still underfoot. It is twice the skin, because a
/// body may be a skin short of a slope's end.
pub(super) const UNDERFOOT: f32 = 2.0 * SKIN;

/// For each tile, the first column and the length of its row of like slopes. Empty without slopes.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct SlopeRows(Vec<[u16; 2]>);

/// One slope tile, or one thing that is a slope.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slope {
    /// The x of its left side and of its right side.
    sides: [f32; 2],
    bottom: f32,
    /// The x at which it has no height. For a tile, that is the end of its row of tiles.
    tip: f32,
    /// How far from the tip it has risen by one tile, which is negative if it rises to the left.
    length: f32,
    /// The height of its tall side.
    rise: f32,
}

impl SlopeRows {
    pub fn of(tiles: &[Tile], width: usize) -> Self {
        let mut rows = Vec::new();
        if tiles.iter().any(|tile| tile.is_slope()) {
            for like in tiles.chunks(width).flat_map(|row| row.chunk_by(|a, b| a == b)) {
                let first = rows.len() % width;
                rows.extend(like.iter().map(|_| [first as u16, like.len() as u16]));
            }
        }
        Self(rows)
    }
}

impl Slope {
    /// The slope that crosses `rect` from corner to corner, if `tile` is a slope.
    pub(super) fn filling(rect: Rect, tile: Tile) -> Option<Self> {
        // Both ends are level for a moment. A body may be a skin short of an end, and on a steep slope it
        // would otherwise be too low there to step on to the next floor.
        let sides @ [left, right] = [rect.left + UNDERFOOT, rect.right - UNDERFOOT];
        let (tip, run) = match tile {
            Tile::SlopeUp => (left, right - left),
            Tile::SlopeDown => (right, left - right),
            _ => return None,
        };
        let rise = rect.top - rect.bottom;
        Some(Self { sides, bottom: rect.bottom, tip, length: run / rise, rise })
    }

    /// How far along x it takes to rise by one tile.
    pub(super) fn run(self) -> f32 {
        self.length.abs()
    }

    /// The height of its surface at `x`, or at the nearest x that is on it.
    pub fn height_at(self, x: f32) -> f32 {
        self.bottom + self.share_at(x)
    }

    /// The same height, from the tile's bottom.
    pub fn share_at(self, x: f32) -> f32 {
        (x.clamp(self.sides[0], self.sides[1]) - self.tip) / self.length
    }

    pub fn top_under(self, body: Rect) -> f32 {
        self.height_at(self.uphill_edge(body))
    }

    /// The x at which its surface has this height.
    pub fn x_at(self, height: f32) -> f32 {
        self.tip + (height - self.bottom) * self.length
    }

    /// The rise over run of its top, for a body that moves towards `side`.
    pub fn gradient(self, body: Rect, side: Side) -> f32 {
        let edge = self.uphill_edge(body) + side.sign() * SKIN;
        // The whole row counts, or the slope would be level at each of its seams.
        let is_on_surface = (0.0..=self.rise).contains(&((edge - self.tip) / self.length));
        if is_on_surface { side.sign() / self.length } else { 0.0 }
    }

    fn uphill_edge(self, body: Rect) -> f32 {
        if self.length > 0.0 { body.right } else { body.left }
    }
}

impl Level {
    pub(crate) fn slope(&self, column: i32, row: i32) -> Option<Slope> {
        let tile = Some(self.tile(column, row)).filter(|tile| tile.is_slope())?;
        let [first, length] =
            self.slope_rows.0[row as usize * self.width() + column as usize].map(f32::from);
        let (tip, length) =
            if tile == Tile::SlopeUp { (first, length) } else { (first + length, -length) };
        let sides = [column as f32, column as f32 + 1.0];
        Some(Slope { sides, bottom: row as f32, tip, length, rise: 1.0 })
    }

    /// The tops of the slopes under `body` in one row.
    fn slope_tops(&self, body: Rect, row: i32) -> impl Iterator<Item = f32> {
        let slopes = body.span().columns.filter_map(move |column| self.slope(column, row));
        slopes.map(move |slope| slope.top_under(body))
    }

    /// The highest top of the slopes that `body` is inside.
    pub(super) fn slope_around(&self, body: Rect) -> Option<f32> {
        let tops = body.span().rows.flat_map(|row| self.slope_tops(body, row));
        tops.filter(|&top| top > body.bottom + UNDERFOOT).reduce(f32::max)
    }

    /// The y of the first slope that `body` meets on lowering its feet to `bottom`.
    pub(super) fn slope_below(&self, body: Rect, bottom: f32) -> Option<f32> {
        let is_on_the_way = |top: &f32| (bottom..=body.bottom + UNDERFOOT).contains(top);
        let rows =
            (floor(bottom) - 1).max(0)..=floor(body.bottom + UNDERFOOT).min(self.height() as i32);
        rows.rev().find_map(|row| self.slope_tops(body, row).filter(is_on_the_way).reduce(f32::max))
    }
}
