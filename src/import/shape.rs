//! Outlines in the plane, with y down.

use std::f32::consts::TAU;

use crate::sim::Tile;

pub type Point = [f32; 2];

#[derive(Clone, Debug)]
pub struct Shape {
    pub points: Vec<Point>,
    /// An open shape is a line, or with one point a mark.
    pub is_closed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: Point,
    pub high: Point,
}

/// The ways in which a tile can be turned over.
#[derive(Clone, Copy, Default)]
pub struct Flips {
    pub diagonal: bool,
    pub across: bool,
    pub down: bool,
}

impl Shape {
    pub fn point(at: Point) -> Self {
        Self { points: vec![at], is_closed: false }
    }

    pub fn polygon(points: Vec<Point>) -> Self {
        Self { is_closed: points.len() > 2, points }
    }

    pub fn line(points: Vec<Point>) -> Self {
        Self { is_closed: points.len() > 3 && points.first() == points.last(), points }
    }

    pub fn rectangle([left, top]: Point, [width, height]: Point) -> Self {
        let [right, bottom] = [left + width, top + height];
        Self::polygon(vec![[left, top], [right, top], [right, bottom], [left, bottom]])
    }

    pub fn ellipse(corner: Point, size: Point) -> Self {
        let point = |step: u8| {
            let (sin, cos) = (f32::from(step) * TAU / 16.0).sin_cos();
            [corner[0] + size[0] * (1.0 + cos) / 2.0, corner[1] + size[1] * (1.0 + sin) / 2.0]
        };
        Self::polygon((0..16).map(point).collect())
    }

    /// Polygons, of which one that lies inside another is a hole in it.
    pub fn with_holes(polygons: Vec<Self>) -> Vec<Self> {
        let bounds = |shape: &Self| Bounds::of(std::slice::from_ref(shape));
        let mut outer: Vec<Self> = Vec::new();
        for polygon in polygons.into_iter().filter(|polygon| polygon.is_closed) {
            let are_nested = |other: &&mut Self| {
                let both = bounds(other).zip(bounds(&polygon));
                both.is_some_and(|(a, b)| [a, b].contains(&a.union(b)))
            };
            match outer.iter_mut().find(are_nested) {
                Some(other) => other.add_outline(polygon),
                None => outer.push(polygon),
            }
        }
        outer
    }

    /// One polygon that has the outlines of all these. Where two overlap, it has a hole.
    pub fn joined(polygons: impl Iterator<Item = Self>) -> Option<Self> {
        polygons.filter(|polygon| polygon.is_closed).reduce(|mut all, next| {
            all.add_outline(next);
            all
        })
    }

    /// The outline goes to the other one, round it, and back the same way.
    fn add_outline(&mut self, mut other: Self) {
        other.points.extend([other.points[0], self.points[0]]);
        self.points.push(self.points[0]);
        self.points.append(&mut other.points);
    }

    /// A polygon for each piece of a line, which reaches `margin` beyond it all round.
    pub fn widened(&self, margin: Point) -> Vec<Self> {
        let piece = |ends: &[Point]| {
            let [x, y] = minus(ends[1], ends[0]);
            let along = over([x, y], [x.hypot(y).max(1e-6); 2]);
            let [ahead, beside] = [along, [-along[1], along[0]]].map(|way| times(way, margin));
            let [start, end] = [minus(ends[0], ahead), plus(ends[1], ahead)];
            Self::polygon(vec![
                minus(start, beside),
                minus(end, beside),
                plus(end, beside),
                plus(start, beside),
            ])
        };
        self.points.windows(2).map(piece).collect()
    }

    /// The edges of a polygon, without its inside.
    #[must_use]
    pub fn hollow(mut self) -> Self {
        self.points.extend(self.points.first().copied());
        Self { is_closed: false, ..self }
    }

    /// The part of a polygon that is inside `bounds`.
    #[must_use]
    pub fn clipped(&self, bounds: Bounds) -> Self {
        let mut points = self.points.clone();
        for (axis, limit, inwards) in [0, 1]
            .into_iter()
            .flat_map(|axis| [(axis, bounds.low[axis], 1.0), (axis, bounds.high[axis], -1.0)])
        {
            let depth = |at: &Point| (at[axis] - limit) * inwards;
            let edges = points.iter().zip(points.iter().cycle().skip(1));
            let kept = edges.flat_map(|(a, b)| {
                let crosses = (depth(a) < 0.0) != (depth(b) < 0.0);
                let share = depth(a) / (depth(a) - depth(b));
                [
                    (depth(a) >= 0.0).then_some(*a),
                    crosses.then(|| plus(*a, times(minus(*b, *a), [share; 2]))),
                ]
            });
            points = kept.flatten().collect();
        }
        Self::polygon(points)
    }

    #[must_use]
    pub fn map(&self, place: impl Fn(Point) -> Point) -> Self {
        Self { points: self.points.iter().copied().map(place).collect(), is_closed: self.is_closed }
    }
}

impl Bounds {
    pub fn new(corner: Point, size: Point) -> Self {
        Self { low: corner, high: plus(corner, size) }
    }

    pub fn of(shapes: &[Shape]) -> Option<Self> {
        let points = shapes.iter().flat_map(|shape| &shape.points);
        points.map(|&at| Self { low: at, high: at }).reduce(Self::union)
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].min(other.low[axis])),
            high: [0, 1].map(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    #[must_use]
    pub fn map(self, place: impl Fn(Point) -> Point) -> Self {
        Self { low: place(self.low), high: place(self.high) }
    }

    pub fn size(self) -> Point {
        minus(self.high, self.low)
    }

    pub fn middle(self) -> Point {
        [0, 1].map(|axis| self.low[axis].midpoint(self.high[axis]))
    }
}

impl Flips {
    /// What a slope becomes. Upside down it is a ceiling, which we have only as a solid.
    pub fn of_slope(self, slope: Tile) -> Tile {
        let full_corner = [f32::from(slope == Tile::SlopeUp), 1.0];
        match self.apply(full_corner, [1.0; 2]) {
            [0.0, 1.0] => Tile::SlopeDown,
            [_, 1.0] => Tile::SlopeUp,
            _ => Tile::Solid,
        }
    }

    /// Where a point of a tile of this size goes. Tiled and Godot both swap the axes first.
    pub fn apply(self, [x, y]: Point, [width, height]: Point) -> Point {
        let ([x, y], [width, height]) =
            if self.diagonal { ([y, x], [height, width]) } else { ([x, y], [width, height]) };
        [if self.across { width - x } else { x }, if self.down { height - y } else { y }]
    }
}

pub fn plus(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

pub fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

pub fn times(a: Point, b: Point) -> Point {
    [a[0] * b[0], a[1] * b[1]]
}

pub fn over(a: Point, b: Point) -> Point {
    [a[0] / b[0], a[1] / b[1]]
}

/// Turns clockwise, as it looks with y down.
pub fn turned([x, y]: Point, radians: f32) -> Point {
    let (sin, cos) = radians.sin_cos();
    [x * cos - y * sin, x * sin + y * cos]
}
