//! Looking for inputs that reach the goal, with the real controller.
//!
//! The search merges states that are nearly alike, so it can miss a route and never proves that
//! there is none. What it does find is exact, and is replayed before it is reported.

mod cells;
mod search;
mod terrain;
#[cfg(test)]
mod tests;
mod windows;

use std::fmt;

pub use search::{Budget, Progress};

use super::presses::ticks;
use crate::sim::{Buttons, Controller, Frame, Level, Tile};
use cells::Grain;
use search::{Aim, End, Search};
use terrain::Terrain;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Found(Route),
    NotFound(Impasse),
    NoGoal,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub buttons: Vec<Buttons>,
    pub jumps: Vec<Jump>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jump {
    /// The tick of the take-off, from 1.
    pub tick: usize,
    /// The column that it takes off from.
    pub column: i32,
    /// The consecutive ticks on which the press could come and still land safely.
    pub window: usize,
    /// The same without coyote time, buffer and corner correction.
    pub window_unforgiving: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Impasse {
    /// The column and row of the floor reached that is nearest to the goal.
    pub furthest: [i32; 2],
    /// Whether the way to the goal is more up or down than across.
    pub is_vertical: bool,
    /// If not, it ran out of states to try.
    pub ran_out_of_budget: bool,
}

/// Which floors the search has stood on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reach {
    /// Each tile that there is room to stand in, row by row, and whether it was reached.
    floors: Vec<([i32; 2], bool)>,
    /// If not, the budget ran out, and nothing is known of the floors that were not reached.
    pub is_complete: bool,
    /// Whether there is nothing to gain from looking more finely.
    pub is_final: bool,
}

/// Looks for a route. `progress` is called now and then, and stops the search by returning false.
pub fn find(
    controller: &Controller,
    level: &Level,
    budget: Budget,
    progress: &mut dyn FnMut(Progress) -> bool,
) -> Option<Verdict> {
    if !level.tiles().any(|(_, tile)| tile == Tile::Goal) {
        return Some(Verdict::NoGoal);
    }
    let terrain = Terrain::new(controller, level);
    let mut nearest = (f32::INFINITY, level.spawn_point());
    let mut ran_out_of_budget = false;
    for grain in Grain::ALL {
        let mut search = Search::new(controller, level, &terrain, grain, Aim::Goal);
        let end = search.run(budget, progress);
        if search.nearest.0 < nearest.0 {
            nearest = search.nearest;
        }
        match end {
            End::Stopped => return None,
            End::Route(buttons) => {
                if let Some(route) = replay(controller, level, &terrain, buttons) {
                    return Some(Verdict::Found(route));
                }
            }
            End::OutOfStates => {}
            End::OutOfBudget => {
                ran_out_of_budget = true;
                break;
            }
        }
    }
    let furthest = nearest.1.map(|tiles| tiles as i32);
    Some(Verdict::NotFound(Impasse {
        furthest,
        is_vertical: terrain.is_vertical,
        ran_out_of_budget,
    }))
}

/// Explores every floor that it can get to, one grain finer than `earlier` did, so that a quick
/// first answer can be shown while a better one is found.
pub fn reach(
    controller: &Controller,
    level: &Level,
    earlier: Option<&Reach>,
    budget: Budget,
    progress: &mut dyn FnMut(Progress) -> bool,
) -> Option<Reach> {
    let terrain = Terrain::new(controller, level);
    let grain = Grain::ALL[usize::from(earlier.is_some())];
    let mut search = Search::new(controller, level, &terrain, grain, Aim::EveryFloor);
    let ran_out_of_states = match search.run(budget, progress) {
        End::Stopped => return None,
        end => end == End::OutOfStates,
    };
    let was_reached = |tile| earlier.is_some_and(|earlier| earlier.is_reached(tile) == Some(true));
    let floors: Vec<_> = terrain
        .floors()
        .map(|(tile, floor)| (tile, search.reached.contains(&floor) || was_reached(tile)))
        .collect();
    Some(Reach {
        is_complete: ran_out_of_states || earlier.is_some_and(|earlier| earlier.is_complete),
        is_final: earlier.is_some()
            || !ran_out_of_states
            || floors.iter().all(|(_, is_reached)| *is_reached),
        floors,
    })
}

/// The route, if its inputs really reach the goal from the spawn without a death.
fn replay(
    controller: &Controller,
    level: &Level,
    terrain: &Terrain,
    buttons: Vec<Buttons>,
) -> Option<Route> {
    let start = Frame::start(controller.spawn_state(level));
    let frames: Vec<_> =
        [start].into_iter().chain(start.run(controller, level, buttons.iter().copied())).collect();
    let arrives =
        frames.last()?.events.reached_goal && !frames.iter().any(|frame| frame.events.respawned);
    arrives
        .then(|| Route { buttons, jumps: windows::of_route(controller, level, terrain, &frames) })
}

impl Route {
    pub fn tightest(&self) -> Option<&Jump> {
        self.jumps.iter().min_by_key(|jump| jump.window)
    }
}

impl Reach {
    /// Whether a tile was reached, if there is room to stand in it.
    pub fn is_reached(&self, [column, row]: [i32; 2]) -> Option<bool> {
        let index =
            self.floors.binary_search_by_key(&(row, column), |&([column, row], _)| (row, column));
        index.ok().map(|index| self.floors[index].1)
    }
}

impl Impasse {
    pub fn place(&self) -> String {
        if self.is_vertical {
            format!("row {}", self.furthest[1])
        } else {
            format!("column {}", self.furthest[0])
        }
    }
}

/// The verdict in a few words.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Found(route) => match route.tightest() {
                Some(jump) => write!(f, "route found; tightest jump {}", ticks(jump.window)),
                None => write!(f, "route found; no jump needed"),
            },
            Self::NotFound(impasse) if impasse.ran_out_of_budget => {
                write!(f, "search ran out of budget at {}", impasse.place())
            }
            Self::NotFound(impasse) => write!(f, "no route past {}", impasse.place()),
            Self::NoGoal => write!(f, "no goal to look for"),
        }
    }
}
