//! Where the body can get to, wherever the goal is.

use std::collections::HashSet;

use super::cells::Grain;
use super::frontier::Frontier;
use super::search::{Aim, End, Search, Wanted};
use super::terrain::{Floor, Terrain};
use super::{Budget, Watcher};
use crate::sim::{Controller, Level, Rect};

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
    ThingsOnly,
}

/// Explores every floor that it can get to, and tries to touch each of `things`.
pub fn reach(
    controller: &Controller,
    level: &Level,
    things: &[Rect],
    care: Care,
    budget: Budget,
    watcher: Watcher,
) -> Option<Reach> {
    let terrain = Terrain::new(controller, level);
    let grains = if care == Care::Quick { &Grain::ALL[..1] } else { &Grain::ALL[..] };
    let mut search = Search::new(&terrain, grains, Aim::Survey);
    let floors = if care == Care::ThingsOnly { HashSet::new() } else { terrain.floors().collect() };
    search.wanted = Wanted { floors, things: things.to_vec() };
    let is_complete = match search.run(budget, watcher) {
        End::Stopped => return None,
        end => end == End::OutOfStates,
    };
    Some(Reach {
        floors: terrain
            .ground()
            .map(|(tile, floor)| (tile, search.reached.contains(&floor)))
            .collect(),
        is_complete,
        is_final: care != Care::Quick || !is_complete || search.wanted.is_all_found(),
        untouched: search.wanted.things,
    })
}

/// A tile in the middle of each floor that the search has stood on, and from which the bound on jumps
/// shows that there is no way to the goal or to a death.
pub fn traps(controller: &Controller, level: &Level, budget: Budget) -> Vec<[i32; 2]> {
    let terrain = Terrain::new(controller, level);
    let dead_ends = Frontier::new(&terrain).dead_ends();
    if dead_ends.is_empty() {
        return Vec::new();
    }
    let mut search = Search::new(&terrain, &Grain::ALL[..1], Aim::Survey);
    search.wanted.floors.clone_from(&dead_ends);
    search.run(budget, &mut |_| true);
    let middle = |floor: &Floor| {
        let tiles: Vec<_> = terrain.ground().filter(|(_, own)| own == floor).collect();
        Some(tiles.get(tiles.len() / 2)?.0)
    };
    let mut traps: Vec<_> = dead_ends.intersection(&search.reached).filter_map(middle).collect();
    traps.sort_unstable();
    traps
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
