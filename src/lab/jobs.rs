//! Work that is too slow to do between two ticks, and the cache of its answers.

use std::cell::Cell;
use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Setup, Slider};
use crate::analysis::diagnosis::{Diagnosis, diagnose};
use crate::analysis::metrics::{Metrics, metrics};
use crate::analysis::route::{self, Budget, Care, Reach, TakeOffs};
use crate::check::{Character, Report, Request};
use crate::sim::params::PARAMS;
use crate::sim::{Controller, Frame, Level};

/// What a search may use. With the rest of the lab, the process then stays under 100 MB.
const MEGABYTES: usize = 80;
/// The ticks that a brief search may simulate.
const BRIEF_TICKS: usize = 2_000_000;
/// An answer is forgotten when it has not been read for this many changes of the setup or the selection.
const KEPT_CHANGES: u64 = 8;

/// A job holds all that its answer depends on, so it is also the answer's key in the cache.
#[derive(Clone, Debug, PartialEq)]
pub enum Job {
    Check(Setup, Character, Effort),
    /// Which floors can be reached.
    Reach(Setup, Care),
    /// When the press at this index of the frames could have come, and still worked.
    TakeOffs(Setup, Vec<Frame>, usize),
    Metrics(Controller),
    Diagnosis(Controller),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Full,
    /// For the many checks along a slider's track.
    Brief,
}

pub enum Answer {
    Report(Report),
    Reach(Reach),
    TakeOffs(TakeOffs),
    Metrics(Metrics),
    Diagnosis(Diagnosis),
}

/// An answer, or else the job that would give it.
pub type Known<T> = Result<T, Box<Job>>;

#[derive(Default)]
pub struct Jobs {
    /// Each answer, with the value of `changes` when it was last read.
    answers: HashMap<Job, (Answer, Cell<u64>)>,
    /// How many times the setup in play or the selected slider has changed.
    changes: u64,
    last_seen: Option<(Setup, Slider)>,
}

impl Job {
    /// Works out the answer. It gives up as soon as `is_wanted` returns false.
    pub fn answer(&self, is_wanted: &dyn Fn() -> bool) -> Option<Answer> {
        let watcher = &mut |_| is_wanted();
        Some(match self {
            Self::Check(Setup { controller, level }, character, effort) => {
                let mut budget = budget_for(level);
                if *effort == Effort::Brief {
                    budget.ticks = BRIEF_TICKS;
                }
                let request = Request { budget, ..Request::new(level, controller, character) };
                Answer::Report(request.check(watcher)?)
            }
            Self::Reach(Setup { controller, level }, care) => {
                let things: Vec<_> = level.things_to_reach().map(|thing| thing.bounds).collect();
                Answer::Reach(route::reach(
                    controller,
                    level,
                    &things,
                    *care,
                    budget_for(level),
                    watcher,
                )?)
            }
            Self::TakeOffs(Setup { controller, level }, frames, press) => {
                Answer::TakeOffs(route::take_offs(controller, level, frames.clone(), *press))
            }
            Self::Metrics(controller) => Answer::Metrics(metrics(controller)),
            Self::Diagnosis(controller) => Answer::Diagnosis(diagnose(controller)),
        })
    }
}

/// The numbers in a controller are never NaN, so every job is equal to itself.
impl Eq for Job {}

impl Hash for Job {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let controller = match self {
            Self::Check(setup, ..) | Self::Reach(setup, _) | Self::TakeOffs(setup, ..) => {
                Arc::as_ptr(&setup.level).hash(hasher);
                &setup.controller
            }
            Self::Metrics(controller) | Self::Diagnosis(controller) => controller,
        };
        let sizes = PARAMS.iter().map(|param| (param.get)(controller.params()).abs().to_bits());
        hasher.write_u64(sizes.fold(0, |mixed, bits| mixed.rotate_left(7) ^ u64::from(bits)));
    }
}

impl Jobs {
    pub fn insert(&mut self, job: Job, answer: Answer) {
        self.answers.insert(job, (answer, Cell::new(self.changes)));
    }

    /// Drops the answers that have not been read lately. It does so only when the setup or the selection
    /// has changed, so answers that are on screen together never push each other out.
    pub fn forget_old(&mut self, setup: &Setup, selected: Slider) {
        if self.last_seen.as_ref().is_some_and(|(old, slider)| old == setup && *slider == selected)
        {
            return;
        }
        self.last_seen = Some((setup.clone(), selected));
        self.changes += 1;
        self.answers.retain(|_, (_, read)| read.get() + KEPT_CHANGES >= self.changes);
    }

    /// `part` takes the value out of the kind of answer that `job` has.
    pub fn get<T>(&self, job: Job, part: fn(&Answer) -> Option<&T>) -> Known<&T> {
        let Some((answer, read)) = self.answers.get(&job) else { return Err(Box::new(job)) };
        read.set(self.changes);
        part(answer).ok_or_else(|| Box::new(job))
    }

    pub fn report(&self, setup: Setup, character: &Character) -> Known<&Report> {
        self.report_with(Effort::Full, setup, character)
    }

    pub fn report_with(
        &self,
        effort: Effort,
        setup: Setup,
        character: &Character,
    ) -> Known<&Report> {
        self.get(Job::Check(setup, character.clone(), effort), |answer| match answer {
            Answer::Report(report) => Some(report),
            _ => None,
        })
    }

    /// The metrics that were read last, whichever numbers they are for.
    pub fn last_metrics(&self) -> Option<&Metrics> {
        let all = self.answers.values().filter_map(|(answer, read)| match answer {
            Answer::Metrics(metrics) => Some((metrics, read.get())),
            _ => None,
        });
        all.max_by_key(|(_, read)| *read).map(|(metrics, _)| metrics)
    }
}

fn budget_for(level: &Level) -> Budget {
    // The level and the search's own maps of it take about sixteen bytes a tile.
    let megabytes = MEGABYTES - level.width() * level.height() * 16 / 1_000_000;
    Budget { megabytes, ..Budget::of(Budget::DEFAULT_MEGABYTES) }
}
