//! What the graph says besides a route: the floors and objects in reach, the nearest floor, and the traps.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::bound::Bound;
use super::graph::{Aim, End, Graph};
use super::local::Home;
use super::terrain::{Atlas, Place};
use super::{Budget, Watcher};
use crate::sim::{Controller, Level, Pickups, Rect, State, Tile};

/// Which floors the search has stood on, and which objects it has touched.
#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    /// Each tile that there is room to stand in, row by row, and whether it was reached.
    floors: Vec<([i32; 2], bool)>,
    untouched: Vec<Rect>,
    /// If not, the budget ran out, and nothing is known of what was not reached.
    pub is_complete: bool,
    /// Whether there is nothing to gain from looking more finely.
    pub is_final: bool,
}

/// How hard a survey looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Care {
    /// Only coarsely, so that an answer can be shown while a better one is found.
    Quick,
    Thorough,
    /// Thoroughly, but only until it has touched every object.
    ObjectsOnly,
}

/// Explores every floor that it can get to, and tries to touch each of `objects`.
pub fn reach(
    controller: &Controller,
    level: &Level,
    objects: &[Rect],
    care: Care,
    budget: Budget,
    watcher: Watcher,
) -> Option<Reach> {
    let atlas = Atlas::new(controller, level, objects);
    let aim = if care == Care::ObjectsOnly { Aim::Objects } else { Aim::Everything };
    let effort = if care == Care::Quick { budget.quick(1) } else { budget.thorough() };
    let mut graph = Graph::new(&atlas, Bound::new(&atlas), aim, None);
    let is_complete = match graph.run(effort, watcher) {
        End::Stopped => return None,
        end => end == End::Done,
    };

    let terrains: BTreeMap<_, _> =
        graph.reached().map(|home| (home.terrain.number, &home.terrain)).collect();
    let reached: BTreeSet<_> =
        graph.reached().map(|home| (home.terrain.number, home.floor)).collect();
    let mut floors = BTreeMap::new();
    for (number, terrain) in terrains {
        for ([column, row], floor) in terrain.standing_tiles(level.width()) {
            *floors.entry([row, column]).or_insert(false) |=
                reached.contains(&(number, Some(floor)));
        }
    }
    let missed =
        objects.iter().zip(&graph.tools.touched_objects).filter(|(_, is_touched)| !**is_touched);
    let untouched: Vec<_> = missed.map(|(&object, _)| object).collect();
    let has_all = untouched.is_empty() && floors.values().all(|&is_reached| is_reached);
    Some(Reach {
        floors: floors
            .into_iter()
            .map(|([row, column], is_reached)| ([column, row], is_reached))
            .collect(),
        untouched,
        is_complete,
        is_final: care != Care::Quick || has_all,
    })
}

/// A tile in the middle of each floor that the player can get to, and from which the bound shows that there
/// is no way to the goal or to a death. That may be only with some keys touched, or with some left behind.
pub fn traps(controller: &Controller, level: &Level, budget: Budget) -> Vec<[i32; 2]> {
    let atlas = Atlas::new(controller, level, &[]);
    let mut bound = Bound::new(&atlas);
    if level.things.keys == Pickups::NONE
        && !bound.might_have_dead_end(&controller.spawn_state(level))
    {
        return Vec::new();
    }
    let mut graph = Graph::new(&atlas, bound, Aim::Everything, None);
    graph.run(budget.quick(1), &mut |_| true);
    let bound = &mut graph.tools.bound;
    let is_trapped = |state: &&State| {
        let is_way_out = |place: &Place| matches!(place, Place::Goal | Place::Death);
        bound.ever_from(state).is_some_and(|places| !places.iter().any(is_way_out))
    };
    let middle = |state: &State| {
        let terrain = atlas.terrain(atlas.keys(state));
        let floor = terrain.floor(state)?;
        let tiles: Vec<_> =
            terrain.standing_tiles(level.width()).filter(|(_, own)| *own == floor).collect();
        Some(tiles.get(tiles.len() / 2)?.0)
    };
    let traps: BTreeSet<_> =
        graph.landings.values().filter(is_trapped).filter_map(middle).collect();
    traps.into_iter().collect()
}

/// The tile, of all the floors that were reached, with the shortest way to a goal through open tiles.
pub(super) fn nearest_floor(graph: &Graph) -> [i32; 2] {
    let level = graph.tools.atlas.level;
    let keys = graph.reached().map(|home| home.keys).max_by_key(|keys| keys.count());
    let goals = goals_or_their_keys(level, keys.unwrap_or_default());
    let steps = steps_to(&goals, level);
    let distance = |&tile @ [column, row]: &[i32; 2]| {
        let straight = goals.iter().map(|goal| goal.tile_nearest(tile));
        let straight = straight.map(|[x, y]| x.abs_diff(column) + y.abs_diff(row));
        let index = usize::try_from(row * level.width() as i32 + column).ok();
        let way = index.and_then(|index| *steps.get(index)?);
        // If the goal is walled off, the search still has to say how near it came.
        way.map_or_else(|| (true, straight.min()), |steps| (false, Some(steps)))
    };
    let points = graph
        .reached()
        .filter_map(|Home { terrain, floor, .. }| Some(terrain.points_on((*floor)?)));
    let tiles = points.flatten().map(|point| point.map(|tiles| (tiles + 0.001) as i32));
    tiles.min_by_key(distance).unwrap_or(level.spawn_tile().map(|tiles| tiles as i32))
}

/// If the goal has not appeared, what stops the player is the keys that it waits for.
fn goals_or_their_keys(level: &Level, keys: Pickups) -> Vec<Rect> {
    let all = || level.things().iter().zip(&level.things.facts);
    let waiting =
        all().filter(|(thing, facts)| thing.kind.tile() == Tile::Goal && !facts.has_come(keys));
    let wanted = waiting.fold(Pickups::NONE, |wanted, (_, facts)| wanted.union(facts.after));
    let missing = all().filter(|(_, facts)| wanted.holds(facts.own) && !keys.holds(facts.own));
    let missing: Vec<_> = missing.map(|(_, facts)| facts.sweep).collect();
    if missing.is_empty() { level.goals().collect() } else { missing }
}

/// For each tile row by row, and for the row above the level, the steps to a goal as if the player could fly.
fn steps_to(goals: &[Rect], level: &Level) -> Vec<Option<u32>> {
    let [width, height] = [level.width() as i32, level.height() as i32 + 1];
    let mut steps = vec![None; (width * height) as usize];
    let mut waiting: VecDeque<_> =
        goals.iter().map(|goal| (goal.middle().map(|tiles| tiles as i32), 0)).collect();
    while let Some(([column, row], count)) = waiting.pop_front() {
        let is_open = (0..height).contains(&row) && level.tile(column, row).is_passable();
        if is_open && steps[(row * width + column) as usize].is_none() {
            steps[(row * width + column) as usize] = Some(count);
            let beside =
                [[column - 1, row], [column + 1, row], [column, row - 1], [column, row + 1]];
            waiting.extend(beside.map(|tile| (tile, count + 1)));
        }
    }
    steps
}

impl Reach {
    /// Whether a tile was reached, if there is room to stand in it.
    pub fn is_reached(&self, [column, row]: [i32; 2]) -> Option<bool> {
        let index =
            self.floors.binary_search_by_key(&(row, column), |&([column, row], _)| (row, column));
        index.ok().map(|index| self.floors[index].1)
    }

    /// The tiles of floor to which no way was found.
    pub fn missed_floors(&self) -> impl Iterator<Item = [i32; 2]> {
        self.floors.iter().filter(|(_, is_reached)| !is_reached).map(|&(tile, _)| tile)
    }

    /// For one of the objects that were looked for.
    pub fn has_touched(&self, thing: Rect) -> bool {
        !self.untouched.contains(&thing)
    }

    /// How many tiles of floor were reached, and how many there are.
    pub fn share(&self) -> [usize; 2] {
        [self.floors.iter().filter(|(_, is_reached)| *is_reached).count(), self.floors.len()]
    }
}
