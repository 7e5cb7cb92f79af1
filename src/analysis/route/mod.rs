//! Looking for inputs that reach the goal, with the real controller.
//!
//! The search merges states that are nearly alike, so it can miss a route. What it does find is
//! exact, and is replayed before it is reported.

mod cell_set;
mod cells;
mod envelope;
mod frontier;
mod search;
mod survey;
mod take_off;
mod terrain;
#[cfg(test)]
mod tests;
mod verdict;
mod windows;

pub use search::{Budget, Progress};
pub use survey::{Care, Reach, reach, traps};
pub use take_off::{TakeOffs, take_offs};
pub use verdict::{
    EASY, Impasse, Jump, Kind, Route, Shortfall, TIGHT, Verdict, at_60_hz, difficulty_word,
    grade_of,
};
pub use windows::{furthest_shift, of_flight as windows_of_flight};

use crate::sim::{Buttons, Controller, Frame, Level, Tile};
use cells::Grain;
use search::{Aim, End, Search};
use terrain::Terrain;

/// Is called now and then, and stops the search by returning false.
pub type Watcher<'a> = &'a mut dyn FnMut(Progress) -> bool;

/// Looks for a route on which every press has windows of at least `min_window` ticks.
/// There is no verdict if it was stopped.
pub fn find(
    controller: &Controller,
    level: &Level,
    min_window: usize,
    budget: Budget,
    watcher: Watcher,
) -> Option<Verdict> {
    if !level.has(Tile::Goal) {
        return Some(Verdict::NoGoal);
    }
    if controller.spawn(level).is_err() {
        let furthest = level.spawn_tile().map(|tiles| tiles as i32);
        return Some(Verdict::NotFound(Impasse { furthest, shortfall: Shortfall::Impossible }));
    }
    let terrain = Terrain::new(controller, level);
    // Most levels are settled by the first route, and it is the cheapest to find.
    let any = search(&terrain, 1, budget, watcher)?;
    let jumps = any.route().map_or(&[][..], |route| &route.jumps);
    let too_hard = jumps.iter().filter(|jump| jump.difficulty() < min_window);
    if too_hard.clone().next().is_none() {
        return Some(any);
    }
    Some(match search(&terrain, min_window, budget, watcher)? {
        Verdict::NotFound(Impasse { furthest: [column, row], .. }) => {
            let jump = *too_hard
                .min_by_key(|jump| (jump.column - column).abs() + (jump.row - row).abs())?;
            Verdict::TooHard { least: min_window, jump }
        }
        easier => easier,
    })
}

fn search(
    terrain: &Terrain,
    min_window: usize,
    budget: Budget,
    watcher: Watcher,
) -> Option<Verdict> {
    let mut search = Search::new(terrain, &Grain::ALL, Aim::Goal { min_window });
    let shortfall = loop {
        match search.run(budget, watcher) {
            End::Stopped => return None,
            End::Route(buttons) => {
                let route = replay_on(terrain, buttons);
                if let Some(route) = route.filter(|route| route.has_windows_of(min_window)) {
                    return Some(Verdict::Found(route));
                }
            }
            _ if search.is_impossible() => break Shortfall::Impossible,
            End::OutOfStates => break Shortfall::States,
            End::OutOfBudget => break Shortfall::Budget,
        }
    };
    let furthest = search.nearest.1.map(|tiles| (tiles + 0.001) as i32);
    Some(Verdict::NotFound(Impasse { furthest, shortfall }))
}

/// The route, if its inputs really reach the goal from the spawn without a death.
pub fn replay(controller: &Controller, level: &Level, buttons: &[Buttons]) -> Option<Route> {
    replay_on(&Terrain::new(controller, level), buttons.to_vec())
}

fn replay_on(terrain: &Terrain, buttons: Vec<Buttons>) -> Option<Route> {
    let controller = terrain.controller;
    let level = terrain.level;
    let start = Frame::start(controller.spawn_state(level));
    let frames: Vec<_> =
        [start].into_iter().chain(start.run(controller, level, buttons.iter().copied())).collect();
    let arrives =
        frames.last()?.events.reached_goal && !frames.iter().any(|frame| frame.events.respawned);
    arrives.then(|| Route { buttons, jumps: windows::of_route(terrain, frames) })
}
