//! Moving sideways among slopes.
//!
//! The move is split wherever an edge of the box crosses a column. Within one piece the box is over
//! the same tiles, and each of their tops is a straight line.

use std::ops::Range;

use super::Body;
use crate::sim::collision::{SKIN, Span, ceil, floor};
use crate::sim::slopes::{Slope, UNDERFOOT};
use crate::sim::state::OneWayFloor;
use crate::sim::tile::TileSet;
use crate::sim::{Rect, Side};

/// What the ground does to a body that moves sideways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Footing {
    /// A slope lifts it, and no more.
    Rises,
    /// It lands on a slope that it meets.
    Falls,
    /// It stays on unbroken ground.
    Follows,
    /// As `Follows`, once slopes have moved it.
    OnSlope,
}

/// The top of one tile.
#[derive(Clone, Copy)]
enum Top {
    Flat(f32),
    Sloped(Slope),
}

impl Top {
    fn under(self, rect: Rect) -> f32 {
        match self {
            Self::Flat(height) => height,
            Self::Sloped(slope) => slope.top_under(rect),
        }
    }
}

/// Whether a move of `dx` could meet a slope or follow one.
pub(super) fn is_near(body: &Body, dx: f32) -> bool {
    let path = body.rect().union(body.controller.body(body.state.x + dx, body.state.y));
    let columns = floor(path.left - SKIN)..ceil(path.right + SKIN);
    let rows = body.span.rows.start - 1..body.span.rows.end + 1;
    body.level.overlap(&Span { columns, rows }).meets(TileSet::SLOPES)
}

/// Moves along x, and says whether something was in the way.
pub(super) fn slide(body: &mut Body, dx: f32, footing: &mut Footing) -> bool {
    let Some(side) = Side::of(dx) else { return false };
    let end = body.state.x + dx;
    while (end - body.state.x) * side.sign() > 0.0 {
        let (columns, length) = piece(body.rect(), side);
        let rest = (end - body.state.x).abs();
        let to = if rest <= length { end } else { body.state.x + side.sign() * length };
        if is_walled(body, &columns) || !cross(body, &columns, to, footing) {
            return true;
        }
    }
    false
}

/// The columns that `body` is over as it sets off towards `side`, and for how far that lasts.
fn piece(rect: Rect, side: Side) -> (Range<i32>, f32) {
    let [first, last] = [rect.left, rect.right].map(|edge| match side {
        Side::Right => floor(edge + SKIN),
        Side::Left => ceil(edge - SKIN) - 1,
    });
    let length = match side {
        Side::Right => (first as f32 + 1.0 - rect.left).min(last as f32 + 1.0 - rect.right),
        Side::Left => (rect.left - first as f32).min(rect.right - last as f32),
    };
    (first..last + 1, length)
}

/// Whether the column that the body is about to enter has something above its feet.
fn is_walled(body: &Body, columns: &Range<i32>) -> bool {
    let rect = body.rect();
    let entered = columns.clone().filter(|column| !body.span.columns.contains(column));
    let mut tiles = entered.flat_map(|column| body.span.rows.clone().map(move |row| (column, row)));
    tiles.any(|(column, row)| {
        let top = solid_top(body, column, row);
        top.is_some_and(|top| top.under(rect) > rect.bottom + UNDERFOOT)
    })
}

fn solid_top(body: &Body, column: i32, row: i32) -> Option<Top> {
    let flat = body.level.tile(column, row).is_solid().then_some(Top::Flat(row as f32 + 1.0));
    flat.or_else(|| body.level.slope(column, row).map(Top::Sloped))
}

/// The tops that are underfoot, or low enough to be reached within a piece.
fn tops<'a>(
    body: &'a Body,
    columns: &Range<i32>,
    with_one_way: bool,
) -> impl Iterator<Item = Top> + use<'a> {
    let rect = body.rect();
    let feet_row = floor(body.state.y + UNDERFOOT);
    let tiles = columns
        .clone()
        .flat_map(move |column| (feet_row - 2..=feet_row).map(move |row| (column, row)));
    let top = move |(column, row): (i32, i32)| {
        let is_dropped = body.state.dropping == Some(OneWayFloor::Tiles((row + 1) as u16));
        let is_one_way = with_one_way && !is_dropped && body.level.is_floor(column, row);
        solid_top(body, column, row).or(is_one_way.then_some(Top::Flat(row as f32 + 1.0)))
    };
    tiles.filter_map(top).filter(move |top| top.under(rect) <= rect.bottom + UNDERFOOT)
}

/// Goes to `to`, up or down with the ground. Returns false if the head stopped it on the way.
fn cross(body: &mut Body, columns: &Range<i32>, to: f32, footing: &mut Footing) -> bool {
    let from = body.rect();
    let y = body.state.y;
    let follows = matches!(footing, Footing::Follows | Footing::OnSlope);
    let is_on_ground =
        follows && tops(body, columns, true).any(|top| top.under(from) >= y - UNDERFOOT);
    let arrived = body.controller.body(to, y);
    let ground = tops(body, columns, is_on_ground).map(|top| top.under(arrived)).reduce(f32::max);
    let Some(ground) = ground.filter(|&ground| ground > y || is_on_ground) else {
        body.go_to(to, y);
        return true;
    };
    if ground != y && *footing != Footing::Rises {
        *footing = Footing::OnSlope;
    }

    let span = Span { columns: columns.clone(), rows: body.span.rows.clone() };
    let ceiling = body.level.ceiling(&span, body.controller.body(to, ground).top - SKIN);
    let (x, y) = match ceiling {
        None => (to, ground),
        Some(ceiling) => (
            furthest_below(body, columns, to, body.flush_under(ceiling)),
            body.flush_under(ceiling),
        ),
    };
    if x != body.state.x {
        body.go_to(x, y);
        body.feet_before = body.feet_before.max(y);
    }
    ceiling.is_none()
}

/// The x on the way to `to` at which the ground would lift the feet above `limit`.
fn furthest_below(body: &Body, columns: &Range<i32>, to: f32, limit: f32) -> f32 {
    let x = body.state.x;
    let arrived = body.controller.body(to, limit);
    let half_width = (body.params.body_width / 2.0).copysign(to - x);
    let too_high = tops(body, columns, false).filter(|top| top.under(arrived) > limit);
    let stops = too_high.map(|top| match top {
        Top::Flat(_) => x,
        Top::Sloped(slope) => (slope.x_at(limit) - half_width).clamp(x.min(to), x.max(to)),
    });
    stops.min_by(|a, b| (a - x).abs().total_cmp(&(b - x).abs())).unwrap_or(x)
}

/// The rise over run of the feet's path in the direction of `stick`.
pub(super) fn gradient(body: &Body, stick: f32) -> f32 {
    let (Some(side), None) = (Side::of(stick), body.state.riding) else { return 0.0 };
    let rect = body.rect();
    let (columns, _) = piece(rect, side);
    let underfoot =
        tops(body, &columns, true).filter(|top| top.under(rect) >= rect.bottom - UNDERFOOT);
    let gradients = underfoot.map(|top| match top {
        Top::Flat(_) => 0.0,
        Top::Sloped(slope) => slope.gradient(rect, side),
    });
    gradients.reduce(f32::max).unwrap_or(0.0)
}
