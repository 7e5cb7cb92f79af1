//! Finding a ladder, and moving along one.

use super::Body;
use super::slope::Footing;
use crate::sim::collision::{SKIN, ceil, floor};
use crate::sim::slopes::UNDERFOOT;
use crate::sim::world::{Placed, World};
use crate::sim::{Contacts, Controller, Input, Level, Rect, Side, State, Tile};

/// The x of the upright line through the body's middle. It leans the way that the body faces, so that it
/// is never exactly between two ladders.
fn line(state: &State) -> f32 {
    state.x + state.facing() * SKIN / 2.0
}

fn column(state: &State) -> i32 {
    floor(line(state))
}

/// Whether `thing` is a ladder that the body's middle is in line with.
pub(super) fn is_in_line(thing: Placed, state: &State) -> bool {
    thing.acts_as(Tile::Ladder) && (thing.rect.left..thing.rect.right).contains(&line(state))
}

/// The things in `area` that are ladders in line with the body.
fn ladders(world: World, state: State, area: Rect) -> impl Iterator<Item = Placed> {
    world.things_in(area).filter(move |&thing| is_in_line(thing, &state))
}

/// Whether the upright line through the middle of `body` overlaps a ladder.
#[inline(always)]
fn is_at(world: World, state: &State, body: Rect) -> bool {
    let column = column(state);
    body.rows().any(|row| world.level.is_ladder(column, row))
        || (world.level.has_things() && is_at_a_thing(world, state, body))
}

#[inline(never)]
fn is_at_a_thing(world: World, state: &State, body: Rect) -> bool {
    ladders(world, *state, body).any(|ladder| ladder.is_level_with(body))
}

impl Controller {
    /// Whether up would take hold of a ladder, given the right speed and stick.
    pub(crate) fn is_at_ladder(&self, level: &Level, state: &State) -> bool {
        level.has(Tile::Ladder)
            && is_at(self.world(level, state), state, self.body(state.x, state.y))
    }
}

/// The x at which the body climbs. On a ladder that is wider than a tile, that is as near as can be.
#[inline(always)]
fn middle(body: &Body) -> f32 {
    let of_a_thing = if body.has_things { middle_of_a_thing(body) } else { None };
    of_a_thing.unwrap_or(column(body.state) as f32 + 0.5)
}

fn middle_of_a_thing(body: &Body) -> Option<f32> {
    let area = body.rect().grown(0.0, 2.0 * UNDERFOOT);
    let ladder = ladders(body.world(), *body.state, area).next()?.rect;
    let middle = ladder.middle()[0];
    Some(body.state.x.clamp(middle.min(ladder.left + 0.5), middle.max(ladder.right - 0.5)))
}

/// The way to the middle of a ladder that `input` could take hold of. It tries the move on a copy,
/// since a wall may be in the way.
pub(super) fn sense(body: &Body, input: Input) -> Option<f32> {
    let mut state = *body.state;
    state.facing = Side::of(state.steering(input.stick)).unwrap_or(state.facing);
    let State { x, grounded, .. } = state;
    let mut trial = Body { state: &mut state, span: body.span.clone(), ..*body };

    let is_at = || is_at(trial.world(), trial.state, trial.rect());
    let is_in_reach = if input.stick_y < 0.0 {
        (!grounded && is_at()) || can_go_down_from_top(&trial)
    } else {
        is_at()
    };
    let to_middle = is_in_reach.then(|| middle(&trial) - x)?;
    centre_on(&mut trial, grounded).then_some(to_middle)
}

fn can_go_down_from_top(body: &Body) -> bool {
    let state = &*body.state;
    let row = body.span.rows.start;
    let level = body.level;
    let column = column(state);
    let is_over_floor = level.is_ladder(column, row - 1) && level.is_floor(column, row - 1);
    let is_at_a_top = (state.y - row as f32).abs() <= SKIN && is_over_floor;
    let lowered = || body.controller.body(middle(body), state.y - 2.0 * UNDERFOOT);
    (is_at_a_top || (body.has_things && thing_leads_down(body, lowered())))
        && !body.world().blocks(lowered())
}

/// Whether a ladder goes down to `lowered`, where the ladder or the floor over it is a thing.
fn thing_leads_down(body: &Body, lowered: Rect) -> bool {
    let is_on_a_thing = body.things_underfoot().next().is_some();
    let is_over_a_thing = ladders(body.world(), *body.state, lowered).next().is_some();
    (is_on_a_thing || is_over_a_thing)
        && body.world().has_ladder_at([line(body.state), lowered.bottom])
}

fn is_top(level: &Level, column: i32, row: i32) -> bool {
    level.is_ladder(column, row) && !level.is_ladder(column, row + 1)
}

/// Moves towards the middle of the ladder, and says whether it got there.
pub(super) fn centre_on(body: &mut Body, is_grounded: bool) -> bool {
    let middle = middle(body);
    let mut footing = if is_grounded { Footing::Follows } else { Footing::Rises };
    let is_stopped = body.slide(middle - body.state.x, &mut footing);
    !is_stopped || (middle - body.state.x).abs() <= SKIN
}

/// Moves a climber by `dy`.
pub(super) fn travel(body: &mut Body, dy: f32) -> Contacts {
    let (y, mut contacts) = if dy > 0.0 { way_up(body, dy) } else { way_down(body, dy) };
    body.go_to(body.state.x, y);
    contacts.left_ladder = !is_at(body.world(), body.state, body.rect());
    contacts
}

/// The height that the feet reach, and what stops them: the ladder's top, or a ceiling.
fn way_up(body: &Body, dy: f32) -> (f32, Contacts) {
    let ceiling = body.ceiling(body.rect().top + dy);
    let highest = ceiling.map_or(body.state.y + dy, |ceiling| body.flush_under(ceiling));
    let mut rows = body.span.rows.start..floor(highest + SKIN);
    let row = rows.find(|&row| is_top(body.level, column(body.state), row));
    let world = body.world();
    let things = ladders(world, *body.state, Rect { top: highest + UNDERFOOT, ..body.rect() });
    let tops = things.filter(|ladder| world.is_floor(ladder)).map(|ladder| ladder.rect.top);
    let is_passed = |&top: &f32| top > body.state.y + UNDERFOOT && top <= highest + UNDERFOOT;
    let Some(top) = tops.filter(is_passed).chain(row.map(|row| row as f32 + 1.0)).reduce(f32::min)
    else {
        return (highest, Contacts { ceiling: ceiling.is_some(), ..Contacts::default() });
    };
    let y = if ceiling.is_some() { top.min(highest) } else { top };
    (y, Contacts { floor: true, ..Contacts::default() })
}

/// The height that the feet reach, and whether it is a floor.
fn way_down(body: &Body, dy: f32) -> (f32, Contacts) {
    let y = body.state.y;
    let floor = floor_below(body, y + dy);
    let contacts = Contacts { floor: floor.is_some(), ..Contacts::default() };
    (floor.map_or(y + dy, |floor| floor.min(y)), contacts)
}

/// The first floor that a climber meets on the way down to `bottom`. A ladder leads through a one-way floor.
pub(super) fn floor_below(body: &Body, bottom: f32) -> Option<f32> {
    let level = body.level;
    let world = body.world();
    let rect = body.rect();
    let leads_through = |top: f32| world.has_ladder_at([line(body.state), top - UNDERFOOT]);
    let is_floor = |&row: &i32| {
        let is_solid = body.span.columns.clone().any(|column| level.tile(column, row).is_solid());
        let is_one_way = level.tile(column(body.state), row) == Tile::OneWay;
        is_solid || (is_one_way && !leads_through(row as f32 + 1.0))
    };
    let rows = (ceil(bottom) - 1).max(0)..body.span.rows.start;
    let flat = rows.rev().find(is_floor).map(|row| row as f32 + 1.0);
    let stops = |thing: &Placed| {
        let is_under_middle = (thing.rect.left..thing.rect.right).contains(&line(body.state));
        thing.is_solid()
            || (thing.acts_as(Tile::OneWay) && is_under_middle && !leads_through(thing.rect.top))
    };
    let things = world.floors(rect, bottom).filter(stops).map(|thing| thing.top_under(rect));
    things.chain(flat).chain(level.slope_below(rect, bottom)).reduce(f32::max)
}
