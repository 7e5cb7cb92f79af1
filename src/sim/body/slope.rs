//! Moving sideways among slopes and things.
//!
//! The move is split wherever an edge of the box crosses a column or a side of a thing. Within one piece
//! the box is over the same tiles and things, and each of their tops is a straight line.

use std::ops::Range;

use super::{Body, drop};
use crate::sim::collision::{SKIN, Span, ceil, floor};
use crate::sim::slopes::{Slope, UNDERFOOT};
use crate::sim::state::OneWayFloor;
use crate::sim::tile::TileSet;
use crate::sim::world::Placed;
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

/// A part of a move.
struct Piece {
    side: Side,
    /// The columns that the body is over during it.
    columns: Range<i32>,
    length: f32,
}

/// The top of one tile or thing.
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

/// Whether a move of `dx` could meet a slope or a solid thing, or follow a slope.
pub(super) fn is_near(body: &Body, dx: f32) -> bool {
    let path = body.rect().union(body.controller.body(body.state.x + dx, body.state.y));
    let columns = floor(path.left - SKIN)..ceil(path.right + SKIN);
    let rows = body.span.rows.start - 1..body.span.rows.end + 1;
    let mut things = body.world().things_in(path.grown(2.0 * SKIN, 2.0 * UNDERFOOT));
    things.any(Placed::is_solid)
        || body.level.overlap(&Span { columns, rows }).meets(TileSet::SLOPES)
}

/// Moves along x, and says whether something was in the way.
pub(super) fn slide(body: &mut Body, dx: f32, footing: &mut Footing) -> bool {
    let Some(side) = Side::of(dx) else { return false };
    let end = body.state.x + dx;
    while (end - body.state.x) * side.sign() > 0.0 {
        let piece = piece(body, side);
        let length = piece.length;
        let rest = (end - body.state.x).abs();
        let to = if rest <= length { end } else { body.state.x + side.sign() * length };
        if is_walled(body, &piece) || !cross(body, &piece, to, footing) {
            return true;
        }
    }
    false
}

/// The piece with which `body` sets off towards `side`.
fn piece(body: &Body, side: Side) -> Piece {
    let rect = body.rect();
    let [first, last] = [rect.left, rect.right].map(|edge| match side {
        Side::Right => floor(edge + SKIN),
        Side::Left => ceil(edge - SKIN) - 1,
    });
    let mut length = match side {
        Side::Right => (first as f32 + 1.0 - rect.left).min(last as f32 + 1.0 - rect.right),
        Side::Left => (rect.left - first as f32).min(rect.right - last as f32),
    };
    for thing in things_near(body) {
        let sides = [thing.rect.left, thing.rect.right].into_iter();
        let ways = sides.flat_map(|x| [rect.left, rect.right].map(|edge| (x - edge) * side.sign()));
        length = ways.filter(|&way| way > SKIN).fold(length, f32::min);
        // No piece rises or falls by more than a tile.
        length = thing.slope().map_or(length, |slope| length.min(slope.run().max(UNDERFOOT)));
    }
    Piece { side, columns: first..last + 1, length }
}

/// The things that one piece could bring the body to.
fn things_near<'a>(body: &Body<'a>) -> impl Iterator<Item = Placed> + use<'a> {
    body.world().things_in(body.rect().grown(1.1, 1.1))
}

/// The things that the body is over during `piece`.
fn things_along<'a>(body: &Body<'a>, piece: &Piece) -> impl Iterator<Item = Placed> + use<'a> {
    let rect = body.rect();
    let side = piece.side;
    things_near(body).filter(move |thing| match side {
        Side::Right => thing.rect.left - rect.right <= SKIN && thing.rect.right - rect.left > SKIN,
        Side::Left => rect.left - thing.rect.right <= SKIN && rect.right - thing.rect.left > SKIN,
    })
}

/// Whether the column or a thing that the body is about to enter reaches above its feet.
fn is_walled(body: &Body, piece: &Piece) -> bool {
    let rect = body.rect();
    let is_wall =
        |thing: Placed| thing.is_solid() && !thing.is_over(rect) && thing.is_level_with(rect);
    if things_along(body, piece).any(is_wall) {
        return true;
    }
    let entered = piece.columns.clone().filter(|column| !body.span.columns.contains(column));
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
    piece: &Piece,
    with_one_way: bool,
) -> impl Iterator<Item = Top> + use<'a> {
    let rect = body.rect();
    let feet_row = floor(body.state.y + UNDERFOOT);
    let tiles = piece
        .columns
        .clone()
        .flat_map(move |column| (feet_row - 2..=feet_row).map(move |row| (column, row)));
    let top = move |(column, row): (i32, i32)| {
        let is_dropped = body.state.dropping == Some(OneWayFloor::Tiles((row + 1) as u16));
        let is_one_way = with_one_way && !is_dropped && body.level.is_floor(column, row);
        solid_top(body, column, row).or(is_one_way.then_some(Top::Flat(row as f32 + 1.0)))
    };
    let counts = move |thing: &Placed| {
        thing.is_solid()
            || (with_one_way && body.world().is_floor(thing) && !drop::ignores(body, *thing))
    };
    let things = things_along(body, piece).filter(counts);
    let things = things.map(|thing| thing.slope().map_or(Top::Flat(thing.rect.top), Top::Sloped));
    tiles
        .filter_map(top)
        .chain(things)
        .filter(move |top| top.under(rect) <= rect.bottom + UNDERFOOT)
}

/// Goes to `to`, up or down with the ground. Returns false if the head stopped it on the way.
fn cross(body: &mut Body, piece: &Piece, to: f32, footing: &mut Footing) -> bool {
    let from = body.rect();
    let y = body.state.y;
    let follows = matches!(footing, Footing::Follows | Footing::OnSlope);
    let is_on_ground =
        follows && tops(body, piece, true).any(|top| top.under(from) >= y - UNDERFOOT);
    let arrived = body.controller.body(to, y);
    let ground = tops(body, piece, is_on_ground).map(|top| top.under(arrived)).reduce(f32::max);
    let Some(ground) = ground.filter(|&ground| ground > y || is_on_ground) else {
        body.go_to(to, y);
        return true;
    };
    if ground != y && *footing != Footing::Rises {
        *footing = Footing::OnSlope;
    }

    let span = Span { columns: piece.columns.clone(), rows: body.span.rows.clone() };
    let top = body.controller.body(to, ground).top - SKIN;
    let undersides =
        things_along(body, piece).filter_map(|thing| thing.underside_between(from.top, top));
    let ceiling = undersides.chain(body.level.ceiling(&span, top)).reduce(f32::min);
    // Among things, a gap can be too low by less than a skin. A body that is in one must be able to leave it.
    if ceiling.is_some() && (ground - y).abs() <= UNDERFOOT && body.level.has_things() {
        body.go_to(to, y);
        return true;
    }
    let (x, y) = match ceiling {
        None => (to, ground),
        Some(ceiling) => {
            (furthest_below(body, piece, to, body.flush_under(ceiling)), body.flush_under(ceiling))
        }
    };
    if x != body.state.x {
        body.go_to(x, y);
        body.feet_before = body.feet_before.max(y);
    }
    ceiling.is_none()
}

/// The x on the way to `to` at which the ground would lift the feet above `limit`.
fn furthest_below(body: &Body, piece: &Piece, to: f32, limit: f32) -> f32 {
    let x = body.state.x;
    let arrived = body.controller.body(to, limit);
    let half_width = (body.params.body_width / 2.0).copysign(to - x);
    let too_high = tops(body, piece, false).filter(|top| top.under(arrived) > limit);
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
    let piece = piece(body, side);
    let underfoot =
        tops(body, &piece, true).filter(|top| top.under(rect) >= rect.bottom - UNDERFOOT);
    let gradients = underfoot.map(|top| match top {
        Top::Flat(_) => 0.0,
        Top::Sloped(slope) => slope.gradient(rect, side),
    });
    gradients.reduce(f32::max).unwrap_or(0.0)
}
