//! The levels that a play in the game is planned on. They leave room for the game to differ from the lab.

use itertools::Itertools;

use super::Task;
use crate::game::godot::room::distance;
use crate::import::survey::Point;
use crate::sim::{Controller, Level, Rect, State, Thing, ThingKind, Tile};

/// The name that the pickup to collect has in the level that is planned on.
const WANTED: &str = "wanted in the game";

/// A plan keeps this many tiles from a moving hazard, whose timing may be a tick or two out.
const CLEARANCE: f32 = 0.15;

/// The task's level, in which a pickup has to be touched well inside its box, since the real one may be round.
pub fn to_plan_on(task: &Task) -> anyhow::Result<Level> {
    let mut level = task.level.map.clone();
    let mut things = level.things().to_vec();
    if !task.pickups.is_empty() {
        for ([column, row], _) in task.level.tiles().filter(|(_, tile)| *tile == Tile::Goal) {
            level.set_tile(column as usize, row as usize, Tile::Empty)?;
        }
        things.retain(|thing| thing.kind.tile() != Tile::Goal);
    }
    things.iter_mut().filter(|thing| thing.kind == ThingKind::Pickup).for_each(shrink);

    for enemy in things.iter_mut().filter(|thing| is_moving_hazard(thing)) {
        enemy.shift([-CLEARANCE, 0.0]);
        enemy.size = [enemy.size[0] + 2.0 * CLEARANCE, enemy.size[1] + CLEARANCE / 2.0];
    }
    level.set_things(things)?;
    Ok(level)
}

/// Boxes to keep out of, since a game's spring throws a player who only brushes its side, where the lab's is a wall.
pub fn sides_of_springs(level: &Level) -> impl Iterator<Item = Rect> {
    let is_spring = |thing: &&Thing| thing.kind.tile() == Tile::Spring && thing.path.is_empty();
    level.things().iter().filter(is_spring).map(Thing::rect).map(|rect| Rect {
        top: rect.top - 0.02,
        bottom: rect.bottom.min(rect.top - 0.04),
        ..rect.grown(0.15, 0.0)
    })
}

fn shrink(pickup: &mut Thing) {
    let inset = pickup.size.map(|side| (side / 4.0).min(0.2));
    pickup.shift(inset);
    pickup.size = [0, 1].map(|axis| (pickup.size[axis] - 2.0 * inset[axis]).max(0.01));
}

/// `level` with a pickup in the box `area`. Once that is taken every floor is a goal, so a route ends in safety.
pub fn to_collect(level: &Level, area: Rect) -> Option<Level> {
    let mut pickup = Thing { name: WANTED.to_owned(), ..Thing::of_rect(ThingKind::Pickup, area) };
    shrink(&mut pickup);
    let goal = |floor: Thing| {
        let inset = (floor.size[0] / 2.0).min(0.45);
        let mut goal = Thing {
            kind: ThingKind::Tile(Tile::Goal),
            size: [(floor.size[0] - 2.0 * inset).max(0.01), 0.02],
            after: vec![WANTED.to_owned()],
            name: String::new(),
            ..floor
        };
        goal.shift([inset, floor.size[1]]);
        goal
    };
    let goals = floors(level).into_iter().map(goal);
    with_things(level, level.things().iter().cloned().chain([pickup]).chain(goals))
}

/// What the player can stand on. Those that stay still and meet each other are joined.
pub fn floors(level: &Level) -> Vec<Thing> {
    let has_floor = |&([column, row], _): &([i32; 2], Tile)| {
        level.is_floor(column, row) && !level.tile(column, row + 1).is_solid()
    };
    let tiles = level.tiles().filter(has_floor).map(|(place, _)| Rect::of_tile(place));
    let is_floor = |thing: &&Thing| matches!(thing.kind.tile(), Tile::Solid | Tile::OneWay);
    let (still, moving): (Vec<_>, Vec<_>) =
        level.things().iter().filter(is_floor).partition(|thing| thing.path.is_empty());
    let mut runs: Vec<_> = tiles.chain(still.into_iter().map(Thing::rect)).collect();
    runs.sort_by(|a, b| a.top.total_cmp(&b.top).then(a.left.total_cmp(&b.left)));
    runs.dedup_by(|next, run| {
        let joins = next.top == run.top && next.left <= run.right;
        run.right = if joins { run.right.max(next.right) } else { run.right };
        joins
    });
    let still = runs.into_iter().map(|run| Thing::of_rect(ThingKind::Tile(Tile::Solid), run));
    still.chain(moving.into_iter().cloned()).collect()
}

/// `level` with a goal in the box `area`. The last pickup finishes a room, whatever becomes of the player after it.
pub fn to_collect_last(level: &Level, area: Rect) -> Option<Level> {
    let mut goal = Thing::of_rect(ThingKind::Tile(Tile::Goal), area);
    shrink(&mut goal);
    with_things(level, level.things().iter().cloned().chain([goal]))
}

/// There is none if `level` has no moving hazards.
pub fn without_moving_hazards(level: &Level) -> Option<Level> {
    without(level, is_moving_hazard)
}

/// `level` without the hazards inside the boxes `enemies`. There is none if it has no such hazard.
pub fn without_enemies(level: &Level, enemies: &[Rect]) -> Option<Level> {
    let is_inside = |rect: Rect| enemies.iter().any(|own| own.grown(0.1, 0.1).within(rect) == rect);
    without(level, |thing| thing.kind.tile() == Tile::Hazard && is_inside(thing.sweep()))
}

fn without(level: &Level, goes: impl Fn(&Thing) -> bool) -> Option<Level> {
    let others = level.things().iter().filter(|thing| !goes(thing));
    with_things(level, others.cloned()).filter(|rest| rest.things().len() < level.things().len())
}

/// `level` with no timing in it, in which a search is quick. It has no moving hazards, and each moving floor is a
/// row or a stack of one-way floors along its path. There is none if nothing in `level` moves.
pub fn timeless(level: &Level) -> Option<Level> {
    let (still, moving): (Vec<_>, Vec<_>) =
        level.things().iter().cloned().partition(|thing| thing.path.is_empty());
    if moving.is_empty() {
        return None;
    }
    let stand_ins = |thing: Thing| {
        let kind = match thing.kind.tile() {
            Tile::Hazard => return Vec::new(),
            Tile::Solid => ThingKind::Tile(Tile::OneWay),
            _ => thing.kind,
        };
        let at_rest = Thing { kind, path: Vec::new(), times: Vec::new(), ..thing.clone() };
        let most = if kind == ThingKind::Pickup { 1 } else { usize::MAX };
        places_along(&thing).take(most).map(|at| Thing { at, ..at_rest.clone() }).collect()
    };
    with_things(level, still.into_iter().chain(moving.into_iter().flat_map(stand_ins)))
}

/// Places on a thing's path that are about a tile apart.
fn places_along(thing: &Thing) -> impl Iterator<Item = Point> {
    let legs = [thing.at].into_iter().chain(thing.path.iter().copied()).tuple_windows();
    let places = legs.flat_map(|(from, to): (Point, Point)| {
        let steps = distance(from, to).ceil().max(1.0);
        let at = move |step: u16, axis: usize| {
            from[axis] + (to[axis] - from[axis]) * f32::from(step) / steps
        };
        (0..=steps as u16).map(move |step| [at(step, 0), at(step, 1)])
    });
    places.unique_by(|place| place.map(|tiles| (2.0 * tiles).round() as i32))
}

/// `level`, in which each moving hazard stays still, and fills all the places that it has in the next `ticks`.
pub fn with_hazards_frozen(
    controller: &Controller,
    level: &Level,
    state: &State,
    ticks: usize,
) -> Option<Level> {
    let frozen = |(index, thing): (usize, &Thing)| {
        let at = |tick: u32| {
            controller.thing_position(level, index, &State { clock: state.clock + tick, ..*state })
        };
        (0..ticks as u32).filter_map(at).map(|at| thing.rect_at(at)).reduce(Rect::union)
    };
    let moving = level.things().iter().enumerate().filter(|(_, thing)| is_moving_hazard(thing));
    Some(without_moving_hazards(level)?.with_hazards(moving.filter_map(frozen)))
}

fn is_moving_hazard(thing: &Thing) -> bool {
    thing.kind.tile() == Tile::Hazard && !thing.path.is_empty()
}

/// `level` with a goal on the floor at `feet`, once the pickups `after` are taken. It keeps the things that matter.
pub fn ending_at(
    level: &Level,
    feet: Point,
    after: Vec<String>,
    matters: impl Fn(&Thing) -> bool,
) -> Option<Level> {
    let goal = Thing { after, ..Thing::of_rect(ThingKind::Tile(Tile::Goal), floor_at(feet)) };
    with_things(level, level.things().iter().filter(|thing| matters(thing)).cloned().chain([goal]))
}

/// `level`, in which each exit must be entered well, since the real one may be round or may need the player to stay.
pub fn with_smaller_exits(level: &Level) -> Option<Level> {
    let smaller = |mut thing: Thing| {
        if thing.kind.tile() == Tile::Goal {
            thing.shift([0.45 * thing.size[0], 0.0]);
            thing.size = [0.1 * thing.size[0], 0.5 * thing.size[1]];
        }
        thing
    };
    with_things(level, level.things().iter().cloned().map(smaller))
}

/// A thin box that only a player who stands near these feet can touch.
pub fn floor_at([x, y]: Point) -> Rect {
    Rect { left: x - 0.1, right: x + 0.1, bottom: y, top: y + 0.02 }
}

fn with_things(level: &Level, things: impl Iterator<Item = Thing>) -> Option<Level> {
    let mut level = level.clone();
    level.set_things(things.collect()).ok().map(|()| level)
}
