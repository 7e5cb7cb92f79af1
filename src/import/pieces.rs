//! Cutting a shape into boxes and ramps that keep its true edges. Places are in tiles, with y up.
//!
//! A shape is first cut into upright slices at each of its corners, so that the top and the bottom of each
//! slice are straight. A slanting top of a solid becomes a ramp. Any other slant becomes small steps.

use super::shape::{Bounds, Point, Shape};
use crate::sim::thing::LEAST_SIZE;
use crate::sim::{Rect, Tile};

/// An edge this near to a line of the grid is on it. Outlines that are drawn by hand miss by about this much.
const SLACK: f32 = 0.04;
/// A slant that is no wider or no taller than this is taken as square.
const SLIGHT: f32 = 0.07;
/// The size of the steps that stand for a slant, and the most steps that one slant gets.
const STEP: f32 = 0.34;
const MOST_STEPS: f32 = 32.0;
/// Engines treat a ramp that is steeper than this as a wall, unless they are told otherwise.
const STEEPEST: f32 = 1.05;
/// A ramp that is only a line is this thick.
const PLANK: f32 = 0.12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub rect: Rect,
    pub tile: Tile,
    /// The part of it, if any, where the game may differ: the true shape is smaller, or too steep to walk up.
    pub unsure: Option<Rect>,
}

/// A part of a shape whose sides are upright. Each pair of heights is at its left side and its right side.
struct Slice {
    sides: [f32; 2],
    top: [f32; 2],
    bottom: [f32; 2],
}

/// The pieces of `shapes`, which act as `tile`.
pub fn of(shapes: &[Shape], tile: Tile) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for mut shape in shapes.iter().flat_map(with_area) {
        // A ladder in slices would be several ladders, so one that nearly fills its box becomes that box.
        let area = |Slice { sides, top, bottom }| {
            (sides[1] - sides[0]) * (top[0] + top[1] - bottom[0] - bottom[1]) / 2.0
        };
        let is_boxed = |bounds: &Bounds| {
            matches!(tile, Tile::Ladder | Tile::Spring)
                && slices(&shape).map(area).sum::<f32>()
                    >= 0.75 * bounds.size()[0] * bounds.size()[1]
        };
        if let Some(bounds) = Bounds::of(std::slice::from_ref(&shape)).filter(is_boxed) {
            shape = Shape::rectangle(bounds.low, bounds.size());
        }
        slices(&shape).for_each(|slice| slice.cut(tile, &mut pieces));
    }
    merged(pieces)
}

/// A line is the top of a thin floor, or a thin wall. A mark is the tile that it is in or stands on.
fn with_area(shape: &Shape) -> Vec<Shape> {
    let piece = |pair: &[Point]| {
        let ([x0, y0], [x1, y1]) = (pair[0], pair[1]);
        let depth = if y0 == y1 { 2.0 * LEAST_SIZE } else { PLANK };
        if (x1 - x0).abs() < SLIGHT {
            Shape::rectangle(
                [x0.min(x1) - LEAST_SIZE, y0],
                [(x1 - x0).abs() + 2.0 * LEAST_SIZE, y1 - y0],
            )
        } else {
            Shape::polygon(vec![[x0, y0], [x1, y1], [x1, y1 - depth], [x0, y0 - depth]])
        }
    };
    let snapped = shape.map(|at| {
        at.map(|tiles| if (tiles - tiles.round()).abs() < SLACK { tiles.round() } else { tiles })
    });
    match snapped.points[..] {
        [[x, y]] => vec![Shape::rectangle([x.floor(), (y + 0.01).floor()], [1.0; 2])],
        _ if !shape.is_closed => snapped.points.windows(2).map(piece).collect(),
        // A shape that is thinner than the slack must not vanish.
        _ if slices(&snapped).next().is_none() => {
            let ends =
                snapped.points.iter().chain(&snapped.points[..1]).copied().collect::<Vec<_>>();
            ends.windows(2).filter(|pair| pair[0] != pair[1]).map(piece).collect()
        }
        _ => vec![snapped],
    }
}

/// Each crossing of the outline turns outside to inside, or back.
fn slices(shape: &Shape) -> impl Iterator<Item = Slice> {
    let mut xs: Vec<_> = shape.points.iter().map(|at| at[0]).filter(|x| x.is_finite()).collect();
    xs.sort_unstable_by(f32::total_cmp);
    xs.dedup_by(|later, earlier| *later - *earlier < LEAST_SIZE / 4.0);
    let between = move |sides: [f32; 2]| {
        let middle = sides[0].midpoint(sides[1]);
        let edges = shape.points.iter().zip(shape.points.iter().cycle().skip(1));
        let crossed = edges.filter(|(a, b)| (a[0] <= middle) != (b[0] <= middle));
        let height = |a: &Point, b: &Point, x: f32| {
            a[1] + (b[1] - a[1]) * ((x - a[0]) / (b[0] - a[0])).clamp(0.0, 1.0)
        };
        let mut lines: Vec<_> = crossed.map(|(a, b)| sides.map(|x| height(a, b, x))).collect();
        lines.sort_unstable_by(|a, b| (a[0] + a[1]).total_cmp(&(b[0] + b[1])));
        // An edge that the outline follows both ways, as it does to get to a hole, is no edge.
        let is_same =
            |a: &[f32; 2], b: &[f32; 2]| (a[0] - b[0]).abs() + (a[1] - b[1]).abs() < 0.001;
        let lines: Vec<_> = lines
            .chunk_by(is_same)
            .filter(|same| same.len() % 2 == 1)
            .map(|same| same[0])
            .collect();
        let pairs = lines.chunks_exact(2);
        pairs.map(|pair| Slice { sides, bottom: pair[0], top: pair[1] }).collect::<Vec<_>>()
    };
    (1..xs.len()).flat_map(move |index| between([xs[index - 1], xs[index]]))
}

impl Slice {
    fn cut(&self, tile: Tile, pieces: &mut Vec<Piece>) {
        let width = self.sides[1] - self.sides[0];
        let rise = |[left, right]: [f32; 2]| (right - left).abs();
        let has_ramp = tile == Tile::Solid || tile.is_slope();
        let stepped = match tile {
            Tile::OneWay => rise(self.top),
            _ if has_ramp => rise(self.bottom),
            _ => rise(self.top).max(rise(self.bottom)),
        };
        let count = (stepped.min(width) / STEP).ceil().clamp(1.0, MOST_STEPS);
        for step in 0..count as u8 {
            let shares = [step, step + 1].map(|step| f32::from(step) / count);
            let part =
                |[left, right]: [f32; 2]| shares.map(|share| left * (1.0 - share) + right * share);
            let slice =
                Self { sides: part(self.sides), top: part(self.top), bottom: part(self.bottom) };
            slice.cut_once(if has_ramp { Tile::Solid } else { tile }, pieces);
        }
    }

    /// Makes a piece of its slanting top, of its square middle, and of its slanting bottom.
    fn cut_once(&self, tile: Tile, pieces: &mut Vec<Piece>) {
        let [left, right] = self.sides;
        let ordered = |[a, b]: [f32; 2]| [a.min(b), a.max(b)];
        let ([mut shoulder, top], [mut bottom, mut knee]) =
            (ordered(self.top), ordered(self.bottom));
        let is_slight = |low: f32, high: f32| (high - low).min(right - left) <= SLIGHT;
        let is_walkable = tile == Tile::Solid && top - shoulder <= STEEPEST * (right - left);
        if top - shoulder < LEAST_SIZE || (is_slight(shoulder, top) && !is_walkable) {
            shoulder = top;
        }
        if tile == Tile::OneWay {
            bottom = bottom.max(shoulder - 0.25).min(shoulder - LEAST_SIZE);
        }
        if is_slight(bottom, knee) || tile == Tile::OneWay {
            knee = bottom;
        }
        let rect = |bottom, top| Rect { left, right, bottom, top };
        let mut add = |rect: Rect, tile, unsure| {
            pieces.extend((rect.top - rect.bottom > LEAST_SIZE / 4.0).then_some(Piece {
                rect,
                tile,
                unsure,
            }));
        };

        let ramp = if self.top[1] > self.top[0] { Tile::SlopeUp } else { Tile::SlopeDown };
        let cap = rect(shoulder, top);
        add(cap, if tile == Tile::Solid { ramp } else { tile }, (!is_walkable).then_some(cap));
        if tile != Tile::OneWay || shoulder == top {
            add(rect(knee, shoulder), tile, None);
        }
        // A player who walks on a thin ramp must not count as touching its underside.
        let clear_of_top = (shoulder - 2.0 * PLANK / 3.0).max(bottom + LEAST_SIZE);
        add(rect(bottom, knee.min(shoulder)), tile, Some(rect(bottom, knee.min(clear_of_top))));
    }
}

/// Joins the boxes that make up a larger box, first along rows and then up columns.
pub fn merged(mut pieces: Vec<Piece>) -> Vec<Piece> {
    for is_upright in [false, true] {
        // Its two sides across the way of joining, and its two along it.
        let sides = |Piece { rect, .. }: &Piece| {
            let [across, up] = [[rect.left, rect.right], [rect.bottom, rect.top]];
            let sides = if is_upright { [across, up] } else { [up, across] };
            sides.map(|pair| pair.map(|tiles| (tiles * 1024.0).round() as i64))
        };
        pieces.sort_by_key(|piece| (piece.tile as u8, piece.unsure.is_some(), sides(piece)));
        pieces.dedup_by(|next, piece| {
            let ([lines, [_, end]], [next_lines, [start, _]]) = (sides(piece), sides(next));
            let can_join = !piece.tile.is_slope() && (piece.tile != Tile::OneWay || !is_upright);
            let is_sure = piece.unsure.is_none() && next.unsure.is_none();
            let joins = can_join
                && is_sure
                && piece.tile == next.tile
                && lines == next_lines
                && start <= end;
            if joins {
                piece.rect = piece.rect.union(next.rect);
            }
            joins
        });
    }
    pieces
}

impl Piece {
    pub fn shifted(self, by: Point) -> Self {
        Self {
            rect: self.rect.shifted(by),
            unsure: self.unsure.map(|area| area.shifted(by)),
            ..self
        }
    }

    /// Whether tiles can be exactly what it is.
    pub fn fits_the_grid(&self) -> bool {
        let Rect { left, right, bottom, top } = self.rect;
        let is_on_line = |tiles: &f32| (tiles - tiles.round()).abs() < 0.001;
        let has_right_height = match self.tile {
            Tile::OneWay => true,
            tile => is_on_line(&bottom) && (!tile.is_slope() || (top - bottom).round() == 1.0),
        };
        self.unsure.is_none() && has_right_height && [left, right, top].iter().all(is_on_line)
    }

    /// The tiles that come nearest to it, in a room of this size. A thin wall has none.
    pub fn nearest_tiles(&self, size: [i32; 2]) -> Vec<([i32; 2], Tile)> {
        let Rect { left, right, bottom, top } = self.rect;
        let nearest = |low: f32, high: f32, end: i32| {
            let [first, last] = match self.tile {
                Tile::Hazard | Tile::Goal => [(low + 0.001).floor(), (high - 0.001).ceil()],
                _ => [low.round(), high.round()],
            };
            (first as i32).max(0)..(last as i32).min(end)
        };
        let is_stepped = self.tile.is_slope() && !self.fits_the_grid();
        let column = |column: i32| {
            let share = (column as f32 + 0.5 - left) / (right - left);
            let rows = match self.tile {
                Tile::SlopeUp if is_stepped => {
                    nearest(bottom, bottom + (top - bottom) * share, size[1])
                }
                Tile::SlopeDown if is_stepped => {
                    nearest(bottom, top - (top - bottom) * share, size[1])
                }
                Tile::OneWay => nearest(top - 1.0, top, size[1]),
                Tile::Solid | Tile::Spring => nearest(bottom.min(top - 1.0), top, size[1]),
                _ => nearest(bottom, top, size[1]),
            };
            rows.map(move |row| ([column, row], if is_stepped { Tile::Solid } else { self.tile }))
        };
        nearest(left, right, size[0]).flat_map(column).collect()
    }
}
