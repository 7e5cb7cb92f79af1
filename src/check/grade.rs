//! How a set of numbers fares on some levels, in one word.

use std::borrow::Borrow;

use super::{Character, Outcome, Report, Request, Standing};
use crate::analysis::route::{Budget, Jump, Watcher};
use crate::formats::AnnotatedLevel;
use crate::sim::{Controller, Params};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    /// Every level has a route. There is no window if none of them needs a jump.
    Found { window: Option<usize>, tick_rate: u32, outcome: Outcome },
    /// The level, by its index, that has none, and its outcome.
    NoRoute(usize, Outcome),
    /// The level on which the budget ran out.
    GaveUp(usize),
    /// The numbers do not work together.
    Invalid,
}

impl Grade {
    /// Sums up the reports on some levels. It stops reading at the first level that has no route.
    pub fn of<E>(
        controller: &Controller,
        reports: impl IntoIterator<Item = Result<impl Borrow<Report>, E>>,
    ) -> Result<Self, E> {
        let mut window = None;
        let mut outcome = Outcome::Pass;
        let mut unsettled = None;
        for (index, report) in reports.into_iter().enumerate() {
            let report = report?;
            let report = report.borrow();
            if report.verdict.is_cut_short() {
                unsettled = unsettled.or(Some(index));
            } else if report.standing() == Standing::Fails {
                return Ok(Self::NoRoute(index, report.outcome()));
            }
            outcome = outcome.max(report.outcome());
            window = window.into_iter().chain(report.hardest().map(Jump::difficulty)).min();
        }
        let found = Self::Found { window, tick_rate: controller.tick_rate(), outcome };
        Ok(unsettled.map_or(found, Self::GaveUp))
    }

    pub fn outcome(self) -> Outcome {
        match self {
            Self::Found { outcome, .. } | Self::NoRoute(_, outcome) => outcome,
            Self::GaveUp(_) => Outcome::Unsure,
            Self::Invalid => Outcome::Error,
        }
    }
}

/// There is no grade if it was stopped.
pub fn grade<'a>(
    params: Params,
    levels: impl IntoIterator<Item = &'a AnnotatedLevel>,
    character: &Character,
    budget: Budget,
    watcher: Watcher,
) -> Option<Grade> {
    let Ok(controller) = Controller::new(params) else { return Some(Grade::Invalid) };
    let check =
        |level| Request { budget, ..Request::new(level, &controller, character) }.check(watcher);
    Grade::of(&controller, levels.into_iter().map(check).map(|report| report.ok_or(()))).ok()
}
