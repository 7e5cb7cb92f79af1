//! Looking for inputs that reach the goal, with the real controller. There are three parts:
//!
//! - `local` finds the ways off one floor, and their windows.
//! - `graph` searches the floors and keys that those ways lead to.
//! - `bound` works out what might be reachable at the very most. Only it can show that a level is impossible.
//!
//! All three use `terrain`. The search merges states that are nearly alike, so it can miss a route. What it
//! does find is exact, and is replayed before it is reported.

mod bound;
mod graph;
mod local;
mod survey;
mod take_off;
mod terrain;
#[cfg(test)]
mod tests;
mod tree;
mod verdict;
mod windows;

pub use survey::{Care, Reach, reach, traps};
pub use take_off::{TakeOffs, take_offs};
pub use verdict::{
    EASY, Impasse, Jump, Kind, Route, Shortfall, TIGHT, Verdict, at_60_hz, difficulty_word,
    grade_of,
};
pub use windows::{furthest_shift, of_flight as windows_of_flight};

use crate::sim::{Buttons, Controller, Frame, Level, Tile};
use bound::Bound;
use graph::{Aim, Effort, End, Graph};
use local::Grain;
use terrain::{Atlas, Place};

/// The patience of a search, unless its budget is far smaller or larger than the default.
const USUAL_PATIENCE: usize = 1_250_000;

/// Is called now and then, and stops the search by returning false.
pub type Watcher<'a> = &'a mut dyn FnMut(Progress) -> bool;

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub states: usize,
    pub column: i32,
}

/// What a search may use. Both are counted at fixed prices, so a verdict is the same on any machine.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub megabytes: usize,
    pub ticks: usize,
    /// Whether it may use all of that without reaching a new floor, and not only its usual share.
    pub is_patient: bool,
    /// Whether it stops at the first route that is easy enough, and looks for no easier one.
    pub takes_first_route: bool,
}

impl Budget {
    pub const DEFAULT_MEGABYTES: usize = 400;

    /// That much memory, and time in proportion.
    pub const fn of(megabytes: usize) -> Self {
        Self {
            megabytes,
            ticks: megabytes.saturating_mul(125_000),
            is_patient: false,
            takes_first_route: false,
        }
    }

    fn thorough(self) -> Effort {
        let usual = (self.ticks / 8).min(USUAL_PATIENCE).max(self.ticks / 40);
        Effort {
            budget: self,
            grains: Grain::ALL.len(),
            patience: if self.is_patient { self.ticks } else { usual },
        }
    }

    /// For a search whose failure fails no room.
    fn quick(self, grains: usize) -> Effort {
        Effort { budget: self, grains, patience: (self.ticks / 40).min(USUAL_PATIENCE / 5) }
    }
}

/// Looks for the easiest route, on which every press must have windows of at least `min_window` ticks.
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
    let atlas = Atlas::new(controller, level, &[]);
    let Ok(spawn) = controller.spawn(level) else {
        let furthest = level.spawn_tile().map(|tiles| tiles as i32);
        return Some(Verdict::NotFound(Impasse { furthest, shortfall: Shortfall::Impossible }));
    };
    let mut bound = Bound::new(&atlas);
    if bound.ever_from(&spawn).is_some_and(|places| !places.contains(&Place::Goal)) {
        let mut graph = Graph::new(&atlas, bound, Aim::Everything, None);
        let is_stopped = graph.run(budget.quick(3), watcher) == End::Stopped;
        let impasse =
            Impasse { furthest: survey::nearest_floor(&graph), shortfall: Shortfall::Impossible };
        return (!is_stopped).then_some(Verdict::NotFound(impasse));
    }
    match search(&atlas, bound, 1, budget.thorough(), watcher)? {
        Verdict::Found(route) => eased(&atlas, route, min_window, budget, watcher),
        other => Some(other),
    }
}

/// The first route that is found from `start`, with windows of at least `least` ticks. There is no verdict if
/// it was stopped.
pub fn onwards(
    controller: &Controller,
    level: &Level,
    start: Frame,
    least: usize,
    watcher: Watcher,
) -> Option<Verdict> {
    let mut atlas = Atlas::new(controller, level, &[]);
    atlas.start = start;
    let effort = Budget::of(Budget::DEFAULT_MEGABYTES).thorough();
    search(&atlas, Bound::new(&atlas), least, effort, watcher)
}

/// Asks for `min_window`, and then for each easier grade in turn, until no such route is found.
fn eased(
    atlas: &Atlas,
    mut route: Route,
    min_window: usize,
    budget: Budget,
    watcher: Watcher,
) -> Option<Verdict> {
    while let Some(window) = route.window() {
        let least = match verdict::next_grade(window, atlas.controller.tick_rate()) {
            _ if window < min_window => min_window,
            Some(least) if !budget.takes_first_route => least,
            _ => break,
        };
        match search(atlas, Bound::new(atlas), least, budget.thorough(), watcher)? {
            Verdict::Found(easier) => route = easier,
            Verdict::NotFound(Impasse { furthest: [column, row], .. }) if window < min_window => {
                let too_hard = route.jumps.iter().filter(|jump| jump.difficulty() < min_window);
                let jump = *too_hard
                    .min_by_key(|jump| (jump.column - column).abs() + (jump.row - row).abs())?;
                return Some(Verdict::TooHard { least: min_window, jump });
            }
            _ => break,
        }
    }
    Some(Verdict::Found(route))
}

fn search<'a>(
    atlas: &'a Atlas<'a>,
    bound: Bound<'a>,
    least: usize,
    effort: Effort,
    watcher: Watcher,
) -> Option<Verdict> {
    let mut graph = Graph::new(atlas, bound, Aim::Goal, Some(least));
    let shortfall = loop {
        match graph.run(effort, watcher) {
            End::Stopped => return None,
            End::Route(buttons) => {
                if let Some(route) =
                    replay_on(atlas, buttons).filter(|route| route.has_windows_of(least))
                {
                    return Some(Verdict::Found(route));
                }
            }
            End::Done => break Shortfall::States,
            End::OutOfBudget => break Shortfall::Budget,
        }
    };
    Some(Verdict::NotFound(Impasse { furthest: survey::nearest_floor(&graph), shortfall }))
}

/// The route, if its inputs really reach the goal from the spawn without a death.
pub fn replay(controller: &Controller, level: &Level, buttons: &[Buttons]) -> Option<Route> {
    replay_on(&Atlas::new(controller, level, &[]), buttons.to_vec())
}

fn replay_on(atlas: &Atlas, buttons: Vec<Buttons>) -> Option<Route> {
    let Atlas { controller, level, start, .. } = *atlas;
    let frames: Vec<_> =
        [start].into_iter().chain(start.run(controller, level, buttons.iter().copied())).collect();
    let arrives =
        frames.last()?.events.reached_goal && !frames.iter().any(|frame| frame.events.respawned);
    arrives.then(|| Route { buttons, jumps: windows::of_route(atlas, frames) })
}
