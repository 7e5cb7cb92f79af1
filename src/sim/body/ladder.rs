//! Finding a ladder, and moving along one.

use super::Body;
use super::slope::Footing;
use crate::sim::collision::{SKIN, Span, ceil, floor};
use crate::sim::slopes::UNDERFOOT;
use crate::sim::{Contacts, Controller, Input, Level, Side, State, Tile};

/// The column of the body's middle. Exactly between two, it is the one that the body faces.
fn column(state: &State) -> i32 {
    floor(state.x + state.facing() * SKIN / 2.0)
}

/// Whether the upright line through the body's middle overlaps a ladder.
fn is_at(level: &Level, state: &State, span: &Span) -> bool {
    let column = column(state);
    span.rows.clone().any(|row| level.is_ladder(column, row))
}

impl Controller {
    /// Whether up would take hold of a ladder, given the right speed and stick.
    pub(crate) fn is_at_ladder(&self, level: &Level, state: &State) -> bool {
        level.has(Tile::Ladder) && is_at(level, state, &self.body(state.x, state.y).span())
    }
}

fn middle(state: &State) -> f32 {
    column(state) as f32 + 0.5
}

/// The way to the middle of a ladder that `input` could take hold of. It tries the move on a copy,
/// since a wall may be in the way.
pub(super) fn sense(body: &Body, input: Input) -> Option<f32> {
    let mut state = *body.state;
    state.facing = Side::of(state.steering(input.stick)).unwrap_or(state.facing);
    let State { x, grounded, .. } = state;
    let to_middle = middle(&state) - x;
    let mut trial = Body { state: &mut state, span: body.span.clone(), ..*body };

    let is_at = is_at(trial.level, trial.state, &trial.span);
    let is_in_reach = if input.stick_y < 0.0 {
        (is_at && !grounded) || can_go_down_from_top(&trial)
    } else {
        is_at
    };
    (is_in_reach && centre_on(&mut trial, grounded)).then_some(to_middle)
}

fn can_go_down_from_top(body: &Body) -> bool {
    let state = &*body.state;
    let row = body.span.rows.start;
    let level = body.level;
    let column = column(state);
    let is_over_floor = level.is_ladder(column, row - 1) && level.is_floor(column, row - 1);
    let is_at_a_top = (state.y - row as f32).abs() <= SKIN && is_over_floor;
    let lowered = body.controller.body(middle(state), state.y - 2.0 * UNDERFOOT);
    is_at_a_top && !body.level.blocks(lowered)
}

fn is_top(level: &Level, column: i32, row: i32) -> bool {
    level.is_ladder(column, row) && !level.is_ladder(column, row + 1)
}

/// Moves towards the middle of the ladder, and says whether it got there.
pub(super) fn centre_on(body: &mut Body, is_grounded: bool) -> bool {
    let middle = middle(body.state);
    let mut footing = if is_grounded { Footing::Follows } else { Footing::Rises };
    let is_stopped = body.slide(middle - body.state.x, &mut footing);
    !is_stopped || (middle - body.state.x).abs() <= SKIN
}

/// Moves a climber by `dy`.
pub(super) fn travel(body: &mut Body, dy: f32) -> Contacts {
    let (y, mut contacts) = if dy > 0.0 { way_up(body, dy) } else { way_down(body, dy) };
    body.go_to(body.state.x, y);
    contacts.left_ladder = !is_at(body.level, body.state, &body.span);
    contacts
}

/// The height that the feet reach, and what stops them: the ladder's top, or a ceiling.
fn way_up(body: &Body, dy: f32) -> (f32, Contacts) {
    let ceiling = body.level.ceiling(&body.span, body.rect().top + dy);
    let highest = ceiling.map_or(body.state.y + dy, |ceiling| body.flush_under(ceiling));
    let mut rows = body.span.rows.start..floor(highest + SKIN);
    let Some(row) = rows.find(|&row| is_top(body.level, column(body.state), row)) else {
        return (highest, Contacts { ceiling: ceiling.is_some(), ..Contacts::default() });
    };
    let top = row as f32 + 1.0;
    let y = if ceiling.is_some() { top.min(highest) } else { top };
    (y, Contacts { floor: true, ..Contacts::default() })
}

/// The height that the feet reach, and whether it is a floor.
fn way_down(body: &Body, dy: f32) -> (f32, Contacts) {
    let level = body.level;
    let y = body.state.y;
    let is_floor = |&row: &i32| {
        let is_solid = body.span.columns.clone().any(|column| level.tile(column, row).is_solid());
        let column = column(body.state);
        is_solid || (level.tile(column, row) == Tile::OneWay && !level.is_ladder(column, row))
    };
    let rows = (ceil(y + dy) - 1).max(0)..body.span.rows.start;
    let flat = rows.rev().find(is_floor).map(|row| row as f32 + 1.0);
    let floor =
        [flat, level.slope_below(body.rect(), y + dy)].into_iter().flatten().reduce(f32::max);
    let contacts = Contacts { floor: floor.is_some(), ..Contacts::default() };
    (floor.map_or(y + dy, |floor| floor.min(y)), contacts)
}
