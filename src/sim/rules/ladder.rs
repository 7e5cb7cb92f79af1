//! Ladders: taking hold, climbing and letting go.

use super::Tick;
use super::slope::Footing;
use crate::sim::collision::{SKIN, Span, ceil, floor};
use crate::sim::slopes::UNDERFOOT;
use crate::sim::state::Motion;
use crate::sim::{Level, State, Tile};

/// The column of the body's middle. Exactly between two, it is the one that the body faces.
fn column(state: &State) -> i32 {
    floor(state.x + state.facing() * SKIN / 2.0)
}

/// Whether the upright line through the body's middle overlaps a ladder.
pub(super) fn is_at(level: &Level, state: &State, span: &Span) -> bool {
    let column = column(state);
    span.rows.clone().any(|row| level.is_ladder(column, row))
}

/// Takes hold or lets go, and gives a climber its velocity.
#[inline]
pub(super) fn climb(tick: &mut Tick) {
    let upwards = tick.input.stick_y;
    if upwards != 0.0 && tick.state.motion == Motion::Free && wants_to_grab(tick) {
        grab(tick);
    }
    if tick.state.is_climbing() {
        tick.state.vx = 0.0;
        tick.state.vy = upwards * tick.params.climb_speed;
        if upwards == 0.0 && tick.stick != 0.0 && !tick.has_jump_press() {
            tick.state.motion = Motion::Free;
        }
    }
}

fn middle(state: &State) -> f32 {
    column(state) as f32 + 0.5
}

fn wants_to_grab(tick: &Tick) -> bool {
    let state = &*tick.state;
    let to_middle = middle(state) - state.x;
    let points_away = to_middle.abs() > SKIN && tick.stick * to_middle < 0.0;
    if !tick.level.has(Tile::Ladder) || state.vy > tick.params.climb_speed || points_away {
        return false;
    }
    let is_at = is_at(tick.level, state, &tick.span);
    if tick.holds_down() {
        !tick.has_jump_press() && ((is_at && !state.grounded) || can_go_down_from_top(tick))
    } else {
        is_at
    }
}

fn can_go_down_from_top(tick: &Tick) -> bool {
    let (state, row) = (&*tick.state, tick.span.rows.start);
    let (level, column) = (tick.level, column(state));
    let is_over_floor = level.is_ladder(column, row - 1) && level.is_floor(column, row - 1);
    let is_at_a_top = (state.y - row as f32).abs() <= SKIN && is_over_floor;
    let lowered = tick.controller.body(middle(state), state.y - 2.0 * UNDERFOOT);
    is_at_a_top && !tick.level.blocks(lowered)
}

fn is_top(level: &Level, column: i32, row: i32) -> bool {
    level.is_ladder(column, row) && !level.is_ladder(column, row + 1)
}

fn grab(tick: &mut Tick) {
    let before = (*tick.state, tick.span.clone(), tick.touched);
    let middle = middle(tick.state);
    let mut footing = if tick.state.grounded { Footing::Follows } else { Footing::Rises };
    if tick.slide(middle - tick.state.x, &mut footing) && (middle - tick.state.x).abs() > SKIN {
        (*tick.state, tick.span, tick.touched) = before;
        return;
    }
    tick.take_over(Motion::Climb);
    tick.state.grounded = false;
    tick.state.riding = None;
    tick.state.floor_velocity = [0.0; 2];
    tick.events.grabbed_ladder = true;
}

/// Moves a climber by `dy`, and says whether that lands it.
pub(super) fn travel(tick: &mut Tick, dy: f32) -> bool {
    let (y, landing) = if dy > 0.0 { way_up(tick, dy) } else { way_down(tick, dy) };
    tick.go_to(tick.state.x, y);
    if landing || !is_at(tick.level, tick.state, &tick.span) {
        tick.state.motion = Motion::Free;
    }
    landing
}

/// The height that the feet reach, and whether it is the ladder's top.
fn way_up(tick: &mut Tick, dy: f32) -> (f32, bool) {
    let ceiling = tick.level.ceiling(&tick.span, tick.body().top + dy);
    let highest = ceiling.map_or(tick.state.y + dy, |ceiling| tick.flush_under(ceiling));
    let mut rows = tick.span.rows.start..floor(highest + SKIN);
    if let Some(row) = rows.find(|&row| is_top(tick.level, column(tick.state), row)) {
        let top = row as f32 + 1.0;
        return (if ceiling.is_some() { top.min(highest) } else { top }, true);
    }
    if ceiling.is_some() {
        tick.state.vy = 0.0;
        tick.events.hit_ceiling = true;
    }
    (highest, false)
}

/// The height that the feet reach, and whether it is a floor.
fn way_down(tick: &Tick, dy: f32) -> (f32, bool) {
    let (level, y) = (tick.level, tick.state.y);
    let is_floor = |&row: &i32| {
        let is_solid = tick.span.columns.clone().any(|column| level.tile(column, row).is_solid());
        let column = column(tick.state);
        is_solid || (level.tile(column, row) == Tile::OneWay && !level.is_ladder(column, row))
    };
    let rows = (ceil(y + dy) - 1).max(0)..tick.span.rows.start;
    let flat = rows.rev().find(is_floor).map(|row| row as f32 + 1.0);
    let floor =
        [flat, level.slope_below(tick.body(), y + dy)].into_iter().flatten().reduce(f32::max);
    (floor.map_or(y + dy, |floor| floor.min(y)), floor.is_some())
}
