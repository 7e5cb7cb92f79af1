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
    let things = || body.world().things_in(path.grown(2.0 * SKIN, 2.0 * UNDERFOOT));
    (body.has_things && things().any(Placed::is_solid))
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
    if body.has_things {
        length = length.min(length_among_things(body, side));
    }
    Piece { side, columns: first..last + 1, length }
}

fn length_among_things(body: &Body, side: Side) -> f32 {
    let rect = body.rect();
    let mut length = f32::MAX;
    for thing in things_near(body) {
        let sides = [thing.rect.left, thing.rect.right].into_iter();
        let ways = sides.flat_map(|x| [rect.left, rect.right].map(|edge| (x - edge) * side.sign()));
        length = ways.filter(|&way| way > SKIN).fold(length, f32::min);
        // No piece rises or falls by more than a tile.
        length = thing.slope().map_or(length, |slope| length.min(slope.run().max(UNDERFOOT)));
    }
    length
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
    if body.has_things && things_along(body, piece).any(is_wall) {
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

/// The greatest `measure` of the tops that are underfoot, or low enough to be reached within a piece.
#[inline]
fn greatest(
    body: &Body,
    piece: &Piece,
    with_one_way: bool,
    measure: impl Fn(Top) -> Option<f32>,
) -> Option<f32> {
    let rect = body.rect();
    let measure = |top: Top| measure(top).filter(|_| top.under(rect) <= rect.bottom + UNDERFOOT);
    let feet_row = floor(body.state.y + UNDERFOOT);
    let top = |column: i32, row: i32| {
        let is_dropped = body.state.dropping == Some(OneWayFloor::Tiles((row + 1) as u16));
        let is_one_way = with_one_way && !is_dropped && body.level.is_floor(column, row);
        solid_top(body, column, row).or(is_one_way.then_some(Top::Flat(row as f32 + 1.0)))
    };
    let mut of_tiles = None;
    for column in piece.columns.clone() {
        for row in feet_row - 2..=feet_row {
            if let Some(value) = top(column, row).and_then(measure) {
                of_tiles = Some(of_tiles.map_or(value, |most| value.max(most)));
            }
        }
    }
    if !body.has_things {
        return of_tiles;
    }
    let counts = |thing: &Placed| {
        thing.is_solid()
            || (with_one_way && body.world().is_floor(thing) && !drop::ignores(body, *thing))
    };
    let things = things_along(body, piece).filter(counts);
    let tops = things.map(|thing| thing.slope().map_or(Top::Flat(thing.rect.top), Top::Sloped));
    tops.filter_map(measure).chain(of_tiles).reduce(f32::max)
}

/// Goes to `to`, up or down with the ground. Returns false if the head stopped it on the way.
fn cross(body: &mut Body, piece: &Piece, to: f32, footing: &mut Footing) -> bool {
    let from = body.rect();
    let y = body.state.y;
    let follows = matches!(footing, Footing::Follows | Footing::OnSlope);
    let is_on_ground =
        follows && greatest(body, piece, true, |top| Some(top.under(from))) >= Some(y - UNDERFOOT);
    let arrived = body.controller.body(to, y);
    let ground = greatest(body, piece, is_on_ground, |top| Some(top.under(arrived)));
    let Some(ground) = ground.filter(|&ground| ground > y || is_on_ground) else {
        body.go_to(to, y);
        return true;
    };
    if ground != y && *footing != Footing::Rises {
        *footing = Footing::OnSlope;
    }

    let span = Span { columns: piece.columns.clone(), rows: body.span.rows.clone() };
    let top = body.controller.body(to, ground).top - SKIN;
    let mut ceiling = body.level.ceiling(&span, top);
    if body.has_things {
        let undersides =
            things_along(body, piece).filter_map(|thing| thing.underside_between(from.top, top));
        ceiling = undersides.chain(ceiling).reduce(f32::min);
    }
    // Among things, a gap can be too low by less than a skin. A body that is in one must be able to leave it.
    if ceiling.is_some() && (ground - y).abs() <= UNDERFOOT && body.has_things {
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
    let stop = |top: Top| match top {
        Top::Flat(_) => x,
        Top::Sloped(slope) => (slope.x_at(limit) - half_width).clamp(x.min(to), x.max(to)),
    };
    // The nearest stop is the one that is furthest back.
    let back = -piece.side.sign();
    let nearest =
        greatest(body, piece, false, |top| (top.under(arrived) > limit).then(|| back * stop(top)));
    nearest.map_or(x, |nearest| back * nearest)
}

/// The rise over run of the feet's path in the direction of `stick`.
pub(super) fn gradient(body: &Body, stick: f32) -> f32 {
    let (Some(side), None) = (Side::of(stick), body.state.riding) else { return 0.0 };
    let rect = body.rect();
    let piece = piece(body, side);
    let gradient = |top: Top| match top {
        _ if top.under(rect) < rect.bottom - UNDERFOOT => None,
        Top::Flat(_) => Some(0.0),
        Top::Sloped(slope) => Some(slope.gradient(rect, side)),
    };
    greatest(body, &piece, true, gradient).unwrap_or(0.0)
}
