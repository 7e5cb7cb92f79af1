//! How a set of numbers fares on some levels, in one word.

use super::route::{self, Budget, Shortfall, Verdict, Watcher};
use crate::formats::AnnotatedLevel;
use crate::sim::{Controller, Params};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    /// Every level has a route. There is no window if none of them needs a jump.
    Found { window: Option<usize>, tick_rate: u32 },
    /// The level, by its index, that has none.
    NoRoute(usize),
    /// The level on which the budget ran out.
    GaveUp(usize),
    /// The numbers do not work together.
    Invalid,
}

/// There is no grade if it was stopped. Each level is held to its project's least window.
pub fn grade<'a>(
    params: Params,
    levels: impl IntoIterator<Item = &'a AnnotatedLevel>,
    budget: Budget,
    watcher: Watcher,
) -> Option<Grade> {
    let Ok(controller) = Controller::new(params) else { return Some(Grade::Invalid) };
    let mut window = None;
    let mut unsettled = None;
    for (index, level) in levels.into_iter().enumerate() {
        match route::find(&controller, level, level.needs.min_window.unwrap_or(1), budget, watcher)?
        {
            Verdict::Found(route) => window = window.into_iter().chain(route.window()).min(),
            Verdict::NotFound(impasse) if impasse.shortfall == Shortfall::Budget => {
                unsettled = unsettled.or(Some(index));
            }
            _ => return Some(Grade::NoRoute(index)),
        }
    }
    Some(
        unsettled.map_or(Grade::Found { window, tick_rate: controller.tick_rate() }, Grade::GaveUp),
    )
}
