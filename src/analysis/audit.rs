//! Everything that `check` finds out about one room with one character.

use super::route::{self, Budget, Care, Verdict, Watcher};
use crate::formats::{About, AnnotatedLevel, Thing};
use crate::sim::Controller;

pub struct Audit {
    pub verdict: Verdict,
    /// Why the lack of a route proves nothing about the game.
    pub unproved: Vec<String>,
    /// The tiles of floor that were reached, and all of them. It is known when the goal is a guess.
    pub floors: Option<[usize; 2]>,
    /// Each object that was looked for, and whether it was touched.
    pub things: Vec<(Thing, bool)>,
    pub traps: Vec<[i32; 2]>,
}

pub struct Brief<'a> {
    pub min_window: usize,
    pub budget: Budget,
    /// The preset's name, if the user has not chosen it.
    pub borrowed: Option<&'a str>,
}

pub fn audit(
    controller: &Controller,
    level: &AnnotatedLevel,
    brief: &Brief,
    watcher: Watcher,
) -> Audit {
    let found = route::find(controller, level, brief.min_window, brief.budget, watcher);
    let mut verdict = found.unwrap_or(Verdict::NoGoal);
    let mut unproved = Vec::new();
    if matches!(verdict, Verdict::NotFound(_)) {
        unproved = level.why_unproved(brief.borrowed);
    }
    if !unproved.is_empty() {
        verdict = verdict.without_proof();
    }
    let is_all_known = level.why_unproved(None).is_empty();
    let looks_for_traps = is_all_known && verdict.route().is_some();
    let traps =
        if looks_for_traps { route::traps(controller, level, brief.budget) } else { Vec::new() };

    let lacks_goal = level.source.caveats.doubts.iter().any(|doubt| doubt.about == About::End)
        || (verdict == Verdict::NoGoal && level.source.caveats.unknowns.is_some());
    let care = if level.needs.reach.is_empty() {
        lacks_goal.then_some(Care::Quick)
    } else {
        Some(Care::ThingsOnly)
    };
    let bounds: Vec<_> = level.things_to_reach().map(|thing| thing.bounds).collect();
    let reach =
        care.and_then(|care| route::reach(controller, level, &bounds, care, brief.budget, watcher));
    let touches = |reach: &route::Reach| {
        level
            .things_to_reach()
            .map(|thing| (thing.clone(), reach.has_touched(thing.bounds)))
            .collect()
    };
    Audit {
        verdict,
        unproved,
        floors: reach.as_ref().filter(|_| care == Some(Care::Quick)).map(route::Reach::share),
        things: reach.as_ref().map(touches).unwrap_or_default(),
        traps,
    }
}
