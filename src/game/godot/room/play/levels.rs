//! The levels that a play in the game is planned on. They leave room for the game to differ from the lab.

use super::Task;
use crate::import::survey::Point;
use crate::sim::{Buttons, Level, Rect, Thing, ThingKind, Tile};

/// The name that the pickup to collect has in the level that is planned on.
const WANTED: &str = "wanted in the game";

/// The task's level, in which a pickup has to be touched well inside its box, since the real one may be round.
pub fn level_to_plan_on(task: &Task) -> anyhow::Result<Level> {
    let mut level = task.level.map.clone();
    let mut things = level.things().to_vec();
    if !task.pickups.is_empty() {
        for ([column, row], _) in task.level.tiles().filter(|(_, tile)| *tile == Tile::Goal) {
            level.set_tile(column as usize, row as usize, Tile::Empty)?;
        }
        things.retain(|thing| thing.kind.tile() != Tile::Goal);
    }
    things.iter_mut().filter(|thing| thing.kind == ThingKind::Pickup).for_each(shrink);
    // A game's spring throws a player who only brushes against its side, where the lab's is a wall.
    let is_spring = |thing: &&Thing| thing.kind.tile() == Tile::Spring && thing.path.is_empty();
    let sides = |spring: &Thing| {
        let rect = spring.rect();
        let low = Rect {
            top: rect.top - 0.02,
            bottom: rect.bottom.min(rect.top - 0.04),
            ..rect.grown(0.15, 0.0)
        };
        Thing::of_rect(ThingKind::Tile(Tile::Hazard), low)
    };
    things.extend(task.level.things().iter().filter(is_spring).map(sides));
    level.set_things(things)?;
    Ok(level)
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
    let has_floor = |&([column, row], _): &([i32; 2], Tile)| {
        level.is_floor(column, row) && !level.tile(column, row + 1).is_solid()
    };
    let tiles = level.tiles().filter(has_floor).map(|(place, _)| Rect::of_tile(place));
    let is_floor = |thing: &&Thing| {
        thing.path.is_empty() && matches!(thing.kind.tile(), Tile::Solid | Tile::OneWay)
    };
    let mut floors: Vec<_> =
        tiles.chain(level.things().iter().filter(is_floor).map(Thing::rect)).collect();
    floors.sort_by(|a, b| a.top.total_cmp(&b.top).then(a.left.total_cmp(&b.left)));
    floors.dedup_by(|next, run| {
        let joins = next.top == run.top && next.left <= run.right;
        run.right = if joins { run.right.max(next.right) } else { run.right };
        joins
    });
    let goal = |floor: Rect| {
        let inset = ((floor.right - floor.left) / 2.0).min(0.45);
        let strip = Rect { bottom: floor.top, top: floor.top + 0.02, ..floor.grown(-inset, 0.0) };
        Thing {
            after: vec![WANTED.to_owned()],
            ..Thing::of_rect(ThingKind::Tile(Tile::Goal), strip)
        }
    };
    let things = level.things().iter().cloned().chain([pickup]).chain(floors.into_iter().map(goal));
    let mut level = level.clone();
    level.set_things(things.collect()).ok().map(|()| level)
}

/// The lab has a second button for jump, and one for dash, so that it can press again without letting go. A game
/// has one key for each, and for jump that comes up a tick before such a press.
pub fn with_one_jump_key(plan: &mut [(Buttons, Option<Point>)]) {
    for tick in 0..plan.len() {
        let now = plan[tick].0;
        let presses_again =
            plan.get(tick + 1).is_some_and(|(next, _)| next.input(now).jump_pressed);
        plan[tick].0 = now.without_jump().without(Buttons::ANY_DASH)
            | Buttons::JUMP.when(now.holds_jump() && !presses_again)
            | Buttons::DASH.when(now.has(Buttons::ANY_DASH));
    }
}
