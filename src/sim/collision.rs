//! Questions about a rectangle and the tile map: what it overlaps, and what it would run into.

use std::ops::Range;

use super::tile::TileSet;
use super::{Level, Tile};

/// Overlaps thinner than this are only touching. In `f32`, 2 + 0.35 - 0.35 is less than 2.
pub(crate) const SKIN: f32 = 0.001;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub left: f32,
    pub right: f32,
    pub bottom: f32,
    pub top: f32,
}

/// The columns and rows of the tiles that a rectangle overlaps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub columns: Range<i32>,
    pub rows: Range<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[repr(i8)]
pub(crate) enum Side {
    Left = -1,
    Right = 1,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The side that a stick or a speed points to, if it is not zero.
    #[inline(always)]
    pub fn of(value: f32) -> Option<Self> {
        (value != 0.0).then_some(if value > 0.0 { Self::Right } else { Self::Left })
    }

    #[inline(always)]
    pub fn sign(self) -> f32 {
        f32::from(self as i8)
    }
}

impl Rect {
    pub fn of_tile(place: [i32; 2]) -> Self {
        let [left, bottom] = place.map(|tiles| tiles as f32);
        Self { left, right: left + 1.0, bottom, top: bottom + 1.0 }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.bottom < other.top
            && other.bottom < self.top
    }

    pub fn middle(self) -> [f32; 2] {
        [self.left.midpoint(self.right), self.bottom.midpoint(self.top)]
    }

    /// The same rectangle, with each side moved outwards.
    pub fn grown(self, across: f32, up: f32) -> Self {
        let Self { left, right, bottom, top } = self;
        Self { left: left - across, right: right + across, bottom: bottom - up, top: top + up }
    }

    pub fn shifted(self, [dx, dy]: [f32; 2]) -> Self {
        let Self { left, right, bottom, top } = self;
        Self { left: left + dx, right: right + dx, bottom: bottom + dy, top: top + dy }
    }

    /// The tile of this rectangle that is nearest to another tile.
    pub fn tile_nearest(self, [column, row]: [i32; 2]) -> [i32; 2] {
        let within = |tile: i32, low: f32, high: f32| {
            tile.min(high.ceil() as i32 - 1).max(low.floor() as i32)
        };
        [within(column, self.left, self.right), within(row, self.bottom, self.top)]
    }

    /// The part of it that is inside `other`.
    pub fn within(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            right: self.right.min(other.right),
            bottom: self.bottom.max(other.bottom),
            top: self.top.min(other.top),
        }
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            right: self.right.max(other.right),
            bottom: self.bottom.min(other.bottom),
            top: self.top.max(other.top),
        }
    }

    #[inline(always)]
    pub fn span(self) -> Span {
        Span { columns: self.columns(), rows: self.rows() }
    }

    #[inline(always)]
    pub fn columns(self) -> Range<i32> {
        floor(self.left + SKIN)..ceil(self.right - SKIN)
    }

    #[inline(always)]
    pub fn rows(self) -> Range<i32> {
        floor(self.bottom + SKIN)..ceil(self.top - SKIN)
    }
}

impl Span {
    /// The smallest span that holds both.
    #[inline(always)]
    pub fn union(&self, other: &Self) -> Self {
        let join = |a: &Range<i32>, b: &Range<i32>| a.start.min(b.start)..a.end.max(b.end);
        Self { columns: join(&self.columns, &other.columns), rows: join(&self.rows, &other.rows) }
    }
}

impl Level {
    #[inline(always)]
    pub(crate) fn overlap(&self, span: &Span) -> TileSet {
        let mut kinds = TileSet::default();
        for row in span.rows.clone() {
            for column in span.columns.clone() {
                kinds = kinds.with(self.tile(column, row));
            }
        }
        kinds
    }

    /// Whether a solid or the solid part of a slope is inside `body`.
    pub(crate) fn blocks(&self, body: Rect) -> bool {
        self.is_blocked_by(self.overlap(&body.span()), body)
    }

    /// As `blocks`, where what the body overlaps is already known.
    #[inline(always)]
    pub(crate) fn is_blocked_by(&self, overlap: TileSet, body: Rect) -> bool {
        overlap.meets(TileSet::SOLIDS)
            || (overlap.meets(TileSet::SLOPES) && self.slope_around(body).is_some())
    }

    /// How far it is from one side of `body` to a wall, if there is one within `reach`. The map's
    /// sides, a slope's thin tip and a side that a slope covers are no walls.
    pub(crate) fn distance_to_wall(&self, body: Rect, side: Side, reach: f32) -> Option<f32> {
        let span = body.span();
        // A slope that rises towards a tile covers the whole of that tile's side.
        let (first, edge, covering, facing_us) = match side {
            Side::Right => (
                span.columns.end,
                span.columns.end as f32 - body.right,
                Tile::SlopeUp,
                Tile::SlopeDown,
            ),
            Side::Left => (
                span.columns.start - 1,
                body.left - span.columns.start as f32,
                Tile::SlopeDown,
                Tile::SlopeUp,
            ),
        };
        let is_wall = |column: i32, row: i32| {
            let tile = self.tile(column, row);
            if !TileSet::CEILINGS.has(tile) {
                return false;
            }
            let nearer = self.tile(column - side as i32, row);
            let is_tall_side = tile == facing_us && nearer != facing_us;
            let is_inside_map = (0..self.width() as i32).contains(&column);
            is_inside_map && (tile.is_solid() || is_tall_side) && nearer != covering
        };
        let mut column = first;
        let mut distance = edge;
        while distance <= reach + SKIN {
            if span.rows.clone().any(|row| is_wall(column, row)) {
                return Some(distance.max(0.0));
            }
            column += side as i32;
            distance += 1.0;
        }
        None
    }

    /// The x of the first wall that a body meets on taking its right side to `right`.
    #[inline(always)]
    pub(crate) fn wall_to_right(&self, body: &Span, right: f32) -> Option<f32> {
        let mut column = body.columns.end;
        while (column as f32) < right && column <= self.width() as i32 {
            if self.is_wall(column, body) {
                return Some(column as f32);
            }
            column += 1;
        }
        None
    }

    /// The x of the first wall that a body meets on taking its left side to `left`.
    #[inline(always)]
    pub(crate) fn wall_to_left(&self, body: &Span, left: f32) -> Option<f32> {
        let mut edge = body.columns.start;
        while edge as f32 > left && edge >= 0 {
            if self.is_wall(edge - 1, body) {
                return Some(edge as f32);
            }
            edge -= 1;
        }
        None
    }

    #[inline(always)]
    fn is_wall(&self, column: i32, body: &Span) -> bool {
        body.rows.clone().any(|row| self.tile(column, row).is_solid())
    }

    /// The y of the first ceiling that a body meets on raising its head to `top`.
    #[inline(always)]
    pub(crate) fn ceiling(&self, body: &Span, top: f32) -> Option<f32> {
        let mut row = body.rows.end;
        while (row as f32) < top && row < self.height() as i32 {
            if body.columns.clone().any(|column| TileSet::CEILINGS.has(self.tile(column, row))) {
                return Some(row as f32);
            }
            row += 1;
        }
        None
    }

    /// The y of the first flat floor that a body meets on lowering its feet to `bottom`. Ending exactly
    /// on a floor counts, so that a resting body stays grounded however weak gravity is.
    #[inline(always)]
    pub(crate) fn floor(&self, body: &Span, bottom: f32) -> Option<f32> {
        let mut height = body.rows.start.min(self.height() as i32);
        while height > 0 && height as f32 >= bottom {
            if body.columns.clone().any(|column| self.is_floor(column, height - 1)) {
                return Some(height as f32);
            }
            height -= 1;
        }
        None
    }
}

/// `f32::floor` is a library call on baseline x86-64, and a tick needs a dozen of them. Adding
/// 1.5 × 2^52 instead leaves the nearest whole number in the low bits of an `f64`.
#[inline(always)]
pub(super) fn floor(value: f32) -> i32 {
    const SHIFT: f64 = 6_755_399_441_055_744.0;
    let shifted = f64::from(value) + SHIFT;
    (shifted.to_bits() as i32).wrapping_sub(i32::from(shifted - SHIFT > f64::from(value)))
}

#[inline(always)]
pub(super) fn ceil(value: f32) -> i32 {
    floor(-value).wrapping_neg()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_agrees_with_the_standard_library() {
        for whole in [-5000.0f32, -2.0, -1.0, 0.0, 1.0, 2.0, 4096.0, 1e9] {
            for value in [whole.next_down(), whole, whole.next_up(), whole + 0.5] {
                assert_eq!(
                    (floor(value), ceil(value)),
                    (value.floor() as i32, value.ceil() as i32)
                );
            }
        }
    }
}
