//! The tiles that come nearest to a shape. Places are in tiles, with y down.

use std::collections::BTreeMap;
use std::ops::Range;

use super::shape::{Bounds, Point, Shape};
use crate::sim::Tile;

/// A tile is sampled this many times each way.
const SAMPLES: usize = 16;
const WHOLE: u32 = (SAMPLES * SAMPLES) as u32;
/// An edge this near to a line of the grid is on it.
const SLACK: f32 = 0.04;

pub struct Raster {
    pub tiles: BTreeMap<[i32; 2], Tile>,
    pub is_exact: bool,
}

/// The samples of one tile that are covered: a word for each column, with the top in bit 0.
#[derive(Clone, Copy, Default)]
struct Cover([u16; SAMPLES]);

/// What a tile's own shapes make of it. However small they are, it does not vanish.
pub fn of_one_tile(shapes: &[Shape], tile: Tile) -> (Tile, bool) {
    let mut cover = Cover::default();
    for shape in shapes.iter().flat_map(with_area) {
        for (_, part) in covers(&shape, &[0..1, 0..1]) {
            cover.0 = std::array::from_fn(|column| cover.0[column] | part.0[column]);
        }
    }
    match (tile, cover.slope()) {
        (Tile::Solid, Some(slope)) => slope,
        (Tile::SlopeUp | Tile::SlopeDown, Some((slope, _))) => (slope, true),
        (Tile::OneWay, _) => (tile, cover.0.iter().all(|column| column & 0b11 != 0)),
        (Tile::Solid | Tile::Hazard, _) => (tile, cover.is_whole()),
        _ => (tile, true),
    }
}

/// The tiles under `shapes`, in the columns and rows of `clip`.
pub fn of_shapes(shapes: &[Shape], tile: Tile, clip: &[Range<i32>; 2]) -> Raster {
    let mut raster = Raster { tiles: BTreeMap::new(), is_exact: true };
    for shape in shapes.iter().flat_map(with_area) {
        let (shape, was_thin) = thickened(&shape, tile);
        let covers = covers(&shape, clip);
        raster.is_exact &= !was_thin && covers.iter().all(|(_, cover)| cover.nearest(tile).1);
        for (place, found) in nearest_tiles(&covers, tile) {
            let old = raster.tiles.entry(place).or_insert(found);
            // Two slopes in one tile leave no room for either.
            if *old != found {
                *old = tile;
            }
        }
    }
    if tile == Tile::OneWay {
        // Only its top is a floor.
        let all = raster.tiles.clone();
        raster.tiles.retain(|[column, row], _| !all.contains_key(&[*column, row - 1]));
    }
    raster
}

/// The tiles that are mostly covered. A column or row that the shape crosses without filling any of
/// its tiles gets the fullest, so that a slanting plank or wall has no holes.
fn nearest_tiles(covers: &[([i32; 2], Cover)], tile: Tile) -> Vec<([i32; 2], Tile)> {
    let nearest = covers.iter().map(|&(place, cover)| (place, cover.nearest(tile).0));
    let mut tiles: Vec<_> = nearest.filter(|(_, found)| *found != Tile::Empty).collect();
    for axis in [0, 1] {
        let mut lines: BTreeMap<i32, Vec<_>> = BTreeMap::new();
        for &(place, cover) in covers {
            lines.entry(place[axis]).or_default().push((place, cover));
        }
        for (place, _) in &tiles {
            lines.remove(&place[axis]);
        }
        for line in lines.into_values() {
            let crossed = line.iter().fold(0, |bits, (_, cover)| bits | cover.shadow(axis));
            let fullest = line.iter().max_by_key(|(_, cover)| cover.count());
            let is_crossed = crossed.count_ones() as usize > SAMPLES / 2;
            tiles.extend(fullest.filter(|_| is_crossed).map(|&(place, _)| (place, tile)));
        }
    }
    tiles
}

/// The columns and rows of `clip` that `bounds` reaches into.
pub fn span(bounds: Bounds, clip: &[Range<i32>; 2]) -> [Range<i32>; 2] {
    [0, 1].map(|axis| {
        let first = (bounds.low[axis].floor() as i32).max(clip[axis].start);
        first..(bounds.high[axis].ceil() as i32).min(clip[axis].end)
    })
}

/// A line is the top of a floor, or a wall. A mark is the tile that it is in or stands on.
fn with_area(shape: &Shape) -> Vec<Shape> {
    let piece = |pair: &[Point]| {
        let ([x0, y0], [x1, y1]) = (pair[0], pair[1]);
        let (run, rise) = ((x1 - x0).abs(), (y1 - y0).abs());
        Shape::polygon(if rise > 1.5 * run {
            vec![[x0, y0], [x1, y1], [x1 + 1.0, y1], [x0 + 1.0, y0]]
        } else {
            // A little extra under a slope fills the tile that holds it up.
            let depth = if rise < 0.25 { 1.0 } else { 1.1 };
            vec![[x0, y0], [x1, y1], [x1, y1 + depth], [x0, y0 + depth]]
        })
    };
    match shape.points[..] {
        _ if shape.is_closed => vec![shape.clone()],
        [[x, y]] => vec![Shape::rectangle([x.floor(), (y - 0.01).floor()], [1.0; 2])],
        _ => shape.points.windows(2).map(piece).collect(),
    }
}

/// Stretches a shape that is thinner than a tile to fill one, so that no thin wall is lost.
/// Also says whether that changed what the body meets.
fn thickened(shape: &Shape, tile: Tile) -> (Shape, bool) {
    let Some(bounds) = Bounds::of(std::slice::from_ref(shape)) else {
        return (shape.clone(), false);
    };
    let size = bounds.size();
    // A hazard keeps every tile that it touches, so it only must not slip between the samples.
    let least = if tile == Tile::Hazard { 0.25 } else { 1.0 - SLACK };
    let is_thin = size.map(|length| length < least);
    let mut start = bounds.middle().map(f32::floor);
    if tile == Tile::OneWay {
        start[1] = bounds.low[1].round();
    }
    let moves_its_top = (start[1] - bounds.low[1]).abs() > SLACK;
    let is_changed = is_thin[0] || (is_thin[1] && (tile != Tile::OneWay || moves_its_top));
    if is_thin == [false; 2] {
        return (shape.clone(), false);
    }
    let is_flat = size.iter().any(|&length| length < SLACK);
    let stretch = |at: Point| {
        let along = |axis: usize| start[axis] + (at[axis] - bounds.low[axis]) / size[axis];
        [0, 1].map(|axis| if is_thin[axis] { along(axis) } else { at[axis] })
    };
    if !is_flat && is_thin != [true; 2] {
        return (shape.map(stretch), is_changed);
    }
    let corner = [0, 1].map(|axis| if is_thin[axis] { start[axis] } else { bounds.low[axis] });
    (Shape::rectangle(corner, size.map(|length| length.max(1.0))), is_changed)
}

/// What a closed shape covers of each tile that it reaches.
fn covers(shape: &Shape, clip: &[Range<i32>; 2]) -> Vec<([i32; 2], Cover)> {
    let Some(bounds) = Bounds::of(std::slice::from_ref(shape)) else { return Vec::new() };
    let [columns, rows] = span(bounds, clip);
    let mut found = Vec::new();
    for column in columns {
        let crossings: [Vec<f32>; SAMPLES] = std::array::from_fn(|sample| {
            crossings(shape, column as f32 + (sample as f32 + 0.5) / SAMPLES as f32)
        });
        for row in rows.clone() {
            let above = |y: f32| {
                let samples = ((y - row as f32).clamp(0.0, 1.0) * SAMPLES as f32).round();
                ((1_u32 << samples as u32) - 1) as u16
            };
            // Each crossing turns inside to outside, or back.
            let inside = |ys: &Vec<f32>| ys.iter().fold(0, |bits, &y| bits ^ above(y));
            found.push(([column, row], Cover(crossings.each_ref().map(inside))));
        }
    }
    found
}

/// The heights at which an upright line at `x` crosses the outline.
fn crossings(shape: &Shape, x: f32) -> Vec<f32> {
    let edges = shape.points.iter().zip(shape.points.iter().cycle().skip(1));
    let crossed = edges.filter(|(a, b)| (a[0] <= x) != (b[0] <= x));
    crossed.map(|(a, b)| a[1] + (b[1] - a[1]) * (x - a[0]) / (b[0] - a[0])).collect()
}

impl Cover {
    fn count(self) -> u32 {
        self.0.iter().map(|column| column.count_ones()).sum()
    }

    /// The samples along an axis at which anything is covered.
    fn shadow(self, axis: usize) -> u16 {
        let add = |bits: u16, &column: &u16| {
            if axis == 0 { bits << 1 | u16::from(column != 0) } else { bits | column }
        };
        self.0.iter().fold(0, add)
    }

    fn is_whole(self) -> bool {
        self.count() >= WHOLE - 2 * SAMPLES as u32
    }

    /// The tile for this much of a larger shape, and whether it is as good as exact.
    fn nearest(self, tile: Tile) -> (Tile, bool) {
        let least = match tile {
            Tile::Hazard | Tile::Goal => 1,
            _ => WHOLE / 2,
        };
        match self.slope().filter(|_| tile == Tile::Solid) {
            Some(slope) => slope,
            None if self.count() >= least => (tile, self.is_whole()),
            None => (Tile::Empty, self.count() <= SAMPLES as u32),
        }
    }

    /// The slope, if the ground is filled from the bottom up to a nearly straight, slanting line.
    fn slope(self) -> Option<(Tile, bool)> {
        // An outline drawn by hand may miss the tile's bottom or sides by a sample.
        let columns = &self.0[1..SAMPLES - 1];
        let height = |column: &u16| (column | 1 << (SAMPLES - 1)).leading_ones() as f32;
        let is_filled = |column: &u16| column.count_ones() as f32 <= height(column);
        let (left, right) = (height(&columns[0]), height(&columns[columns.len() - 1]));
        let on_line = |index: usize| left + (right - left) * index as f32 / (SAMPLES - 3) as f32;
        let is_straight =
            columns.iter().enumerate().all(|(index, at)| (height(at) - on_line(index)).abs() < 2.0);
        let rise = (right - left).abs();
        let tile = if right > left { Tile::SlopeUp } else { Tile::SlopeDown };
        (columns.iter().all(is_filled) && is_straight && rise >= 3.0)
            .then_some((tile, rise >= 12.0))
    }
}
