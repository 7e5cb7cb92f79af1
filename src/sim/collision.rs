//! Questions about a rectangle and the tile map: what it overlaps, and what it would run into.

use std::ops::Range;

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

impl Rect {
    pub fn columns(self) -> Range<i32> {
        floor(self.left + SKIN)..ceil(self.right - SKIN)
    }

    pub fn rows(self) -> Range<i32> {
        floor(self.bottom + SKIN)..ceil(self.top - SKIN)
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
}

/// The kinds of tile that something overlaps.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Overlap(u8);

impl Overlap {
    pub fn has(self, tile: Tile) -> bool {
        self.0 & 1 << tile as u8 != 0
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Level {
    pub(crate) fn overlap(&self, rect: Rect) -> Overlap {
        let mut kinds = 0;
        let columns = rect.columns();
        for row in rect.rows() {
            for column in columns.clone() {
                kinds |= 1 << self.tile(column, row) as u8;
            }
        }
        Overlap(kinds)
    }

    pub(crate) fn blocks(&self, rect: Rect) -> bool {
        self.overlap(rect).has(Tile::Solid)
    }

    /// The x of the first wall that `rect` meets on moving by `dx`.
    pub(crate) fn wall(&self, rect: Rect, dx: f32) -> Option<f32> {
        let (columns, rows) = (rect.columns(), rect.rows());
        let solid = |&column: &i32| rows.clone().any(|row| self.tile(column, row) == Tile::Solid);
        if dx > 0.0 {
            (columns.end..ceil(rect.right + dx)).find(solid).map(|column| column as f32)
        } else {
            (floor(rect.left + dx)..columns.start)
                .rev()
                .find(solid)
                .map(|column| column as f32 + 1.0)
        }
    }

    /// The y of the first ceiling that `rect` meets on rising by `rise`.
    pub(crate) fn ceiling(&self, rect: Rect, rise: f32) -> Option<f32> {
        let columns = rect.columns();
        let solid =
            |&row: &i32| columns.clone().any(|column| self.tile(column, row) == Tile::Solid);
        (rect.rows().end..ceil(rect.top + rise)).find(solid).map(|row| row as f32)
    }

    /// The y of the first floor that `rect` meets on dropping by `drop`. Ending exactly on a floor
    /// counts, so that a resting body stays grounded however weak gravity is.
    pub(crate) fn floor(&self, rect: Rect, drop: f32) -> Option<f32> {
        let columns = rect.columns();
        let tops = ceil(rect.bottom - drop).max(1)..=rect.rows().start;
        tops.rev()
            .find(|top| columns.clone().any(|column| self.tile(column, top - 1).is_floor()))
            .map(|top| top as f32)
    }
}

// `f32::floor` is a library call on baseline x86-64, and a tick needs some twenty of them.
fn floor(value: f32) -> i32 {
    let whole = value as i32;
    whole.saturating_sub(i32::from(whole as f32 > value))
}

fn ceil(value: f32) -> i32 {
    let whole = value as i32;
    whole.saturating_add(i32::from((whole as f32) < value))
}
