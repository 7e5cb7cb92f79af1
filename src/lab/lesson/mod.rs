//! The guided lesson. It plays in a lab of its own, while the learner's lab waits untouched.

mod steps;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use steps::STEPS;

use super::hints::fill;
use super::{Knob, Lab};
use crate::analysis::measure::{FIGURES, Figures};
use crate::sim::{Controller, Frame, JumpKind, Params};

pub struct Lesson {
    /// The user's own session, to go back to.
    pub(super) own: super::Session,
    pub(super) index: usize,
    /// What the step's feel measured before the learner tuned it.
    pub(super) before: Figures,
    /// What was learned, once the step is done.
    pub(super) learned: Option<String>,
}

/// Its texts may name a command, a slider or a figure in braces. `was_` before a figure gives its
/// value at the start of the step.
pub struct Step {
    pub title: &'static str,
    pub map: &'static str,
    pub feel: Feel,
    /// The keys of the sliders that show. The first is selected.
    pub sliders: &'static [&'static str],
    pub intro: &'static str,
    /// What to change first, and how to ask for it.
    pub change: Option<(Change, &'static str)>,
    /// What to do then, and how to ask for it.
    pub deed: (Deed, &'static str),
    pub learned: &'static str,
}

/// The numbers that a step starts from.
pub enum Feel {
    TightWith(&'static [(&'static str, &'static str)]),
    /// All that the learner has chosen so far.
    Own,
}

/// A change to the step's first slider, or to any.
#[derive(Clone, Copy)]
pub enum Change {
    AtLeast(f32),
    AtMost(f32),
    Any,
    AnyBut(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Deed {
    ReachFlag,
    Land,
    TurnInAir,
    Jump(JumpKind),
    SlideRoundCorner,
}

/// What is remembered of the lesson between runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// The step to come back to, from 1. It is 0 until the lesson has been opened.
    pub(super) step: usize,
    pub(super) done: BTreeSet<usize>,
    /// The values that the learner has chosen, by key.
    pub(super) numbers: BTreeMap<String, String>,
}

impl Lesson {
    pub fn step(&self) -> &'static Step {
        &STEPS[self.index]
    }

    /// "3/12".
    pub fn place(&self) -> String {
        format!("{}/{}", self.index + 1, STEPS.len())
    }

    pub fn is_last(&self) -> bool {
        self.index + 1 == STEPS.len()
    }

    pub fn learned(&self) -> Option<&str> {
        self.learned.as_deref()
    }

    /// One of the step's texts, with the learner's own keys and figures.
    pub fn say(&self, text: &str, lab: &Lab) -> String {
        let filled = fill(text, |name| {
            let (key, figures) = match name.strip_prefix("was_") {
                Some(key) => (key, &self.before),
                None => (name, lab.session.in_play.figures()),
            };
            let figure = || Some(FIGURES.iter().find(|figure| figure.key == key)?.text(figures));
            let slider = || Knob::with_key(name).map(|knob| knob.read(lab));
            match name {
                "key_mode" => Some(lab.with_keys(steps::key_mode(
                    lab.session.transport.pad().keyboard.has_releases(),
                ))),
                "press" => {
                    let (reason, is_inferred) = lab.outlook().latest().press?;
                    Some(reason.told(is_inferred, lab.controller().tick_rate()))
                }
                _ => figure().or_else(|| slider().map(|slider| slider.kind.text(slider.value))),
            }
        });
        lab.with_keys(&filled)
    }

    /// Whether the sliders are as the step asks.
    pub fn has_change(&self, lab: &Lab) -> bool {
        let mut readings = self.step().knobs().map(|knob| knob.read(lab));
        match self.step().change {
            None => true,
            Some((Change::AtLeast(least), _)) => {
                readings.next().is_some_and(|first| first.value >= least)
            }
            Some((Change::AtMost(most), _)) => {
                readings.next().is_some_and(|first| first.value <= most)
            }
            Some((Change::AnyBut(choice), _)) => {
                readings.next().is_some_and(|first| first.kind.text(first.value) != choice)
            }
            Some((Change::Any, _)) => {
                readings.any(|reading| reading.origin == super::Origin::Tweak)
            }
        }
    }
}

impl Step {
    pub fn knobs(&self) -> impl Iterator<Item = Knob> + use<> {
        self.sliders.iter().filter_map(|key| Knob::with_key(key))
    }

    pub(super) fn params(&self, progress: &Progress) -> Params {
        match self.feel {
            Feel::TightWith(numbers) => tight_with(numbers.iter().copied()),
            Feel::Own => progress.params(),
        }
    }
}

impl Deed {
    /// Whether the last of `past` does it.
    pub(super) fn is_done(self, past: &[Frame]) -> bool {
        let Some((now, earlier)) = past.split_last() else { return false };
        let mut flight = earlier.iter().rev().take_while(|frame| !frame.state.grounded);
        match self {
            Self::ReachFlag => now.events.reached_goal,
            Self::Land => now.events.landed && flight.any(|frame| frame.events.jumped.is_some()),
            Self::TurnInAir => {
                !now.state.grounded && flight.any(|frame| frame.state.vx * now.state.vx < 0.0)
            }
            Self::Jump(kind) => now.events.jumped == Some(kind),
            Self::SlideRoundCorner => now.events.slid_round_corner,
        }
    }
}

impl Progress {
    pub fn is_done(&self, index: usize) -> bool {
        self.done.contains(&(index + 1))
    }

    /// Tight, with the learner's choices.
    pub(super) fn params(&self) -> Params {
        tight_with(self.numbers.iter().map(|(key, value)| (key.as_str(), value.as_str())))
    }
}

/// A value that does not work with those before it is left out.
fn tight_with<'a>(numbers: impl Iterator<Item = (&'a str, &'a str)>) -> Params {
    numbers.fold(Params::TIGHT, |params, (key, value)| {
        let mut changed = params;
        let works = changed.set(key, value).is_ok() && Controller::new(changed).is_ok();
        if works { changed } else { params }
    })
}
