//! Background jobs, for work that is too slow to do between two ticks, and a cache of their results.

use std::cell::Cell;
use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::screen::Screen;
use super::{Setup, Slider};
use crate::analysis::diagnosis::{Diagnosis, diagnose};
use crate::analysis::metrics::{Metrics, metrics};
use crate::analysis::route::{self, Budget, Care, EASY, Reach, TakeOffs, at_60_hz};
use crate::check::{Character, Report, Request};
use crate::sim::params::PARAMS;
use crate::sim::{Controller, Frame, Level};

/// The memory that a route search may use. With this limit, the whole process stays under 100 MB.
const MEGABYTES: usize = 80;
/// The most ticks that a route search may simulate with `Effort::Brief`.
const BRIEF_TICKS: usize = 2_000_000;
/// A cached result is dropped if it goes unread for more than this many changes. A change is any change to
/// the parameters, the level or which slider is selected.
const KEPT_CHANGES: u64 = 8;

/// A job contains every input that its result depends on, so the job also serves as the cache key.
#[derive(Clone, Debug, PartialEq)]
pub enum Job {
    Check(Setup, Character, Effort),
    /// Finds which floors the player can reach.
    Reach(Setup, Care),
    /// Finds the ticks on which a jump could have been pressed and still have succeeded. The `usize` is the
    /// index of the actual press in the frames.
    TakeOffs(Setup, Vec<Frame>, usize),
    Metrics(Controller),
    Diagnosis(Controller),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Takes the first route, so that there is something to show while an easier one is looked for.
    FirstRoute,
    Full,
    /// A shorter search. It is used for a slider's track, where the level is checked once for each value
    /// along the track.
    Brief,
}

pub enum Answer {
    Report(Report),
    Reach(Reach),
    TakeOffs(TakeOffs),
    Metrics(Metrics),
    Diagnosis(Diagnosis),
}

/// The result of a cache lookup. On a miss, the error holds the job that would compute the missing value.
pub type Known<T> = Result<T, Box<Job>>;

#[derive(Default)]
pub struct Jobs {
    /// Each job's result, with the value that `changes` had when that result was last read.
    answers: HashMap<Job, (Answer, Cell<u64>)>,
    /// How many times the parameters, the level or the choice of slider has changed.
    changes: u64,
    last_seen: Option<(Setup, Slider, bool)>,
}

impl Job {
    /// Runs the job. It stops early and returns `None` if `is_wanted` returns false.
    pub fn answer(&self, is_wanted: &dyn Fn() -> bool) -> Option<Answer> {
        let watcher = &mut |_| is_wanted();
        Some(match self {
            Self::Check(Setup { controller, level }, character, effort) => {
                let mut budget = budget_for(level);
                budget.takes_first_route = *effort == Effort::FirstRoute;
                if *effort == Effort::Brief {
                    budget.ticks = BRIEF_TICKS;
                }
                let request = Request { budget, ..Request::new(level, controller, character) };
                Answer::Report(request.check(watcher)?)
            }
            Self::Reach(Setup { controller, level }, care) => {
                let things: Vec<_> = level.objects_to_reach().map(|thing| thing.bounds).collect();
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
        // Only one jump's window is ever on screen, and its job holds many frames.
        if let Job::TakeOffs(..) = job {
            self.answers.retain(|old, _| !matches!(old, Job::TakeOffs(..)));
        }
        self.answers.insert(job, (answer, Cell::new(self.changes)));
    }

    /// Drops the results that have not been read recently. This happens only when `setup` or the selected
    /// slider has changed, so results that are on screen together never evict each other.
    pub fn forget_old(&mut self, setup: &Setup, screen: &Screen) {
        // Opening a picker (`is_covered`) counts as a change too. The level picker reloads its levels each
        // time, so the results for the earlier copies would pile up.
        let seen = Some((setup.clone(), screen.selected(), screen.is_covered()));
        if seen == self.last_seen {
            return;
        }
        self.last_seen = seen;
        self.changes += 1;
        self.answers.retain(|_, (_, read)| read.get() + KEPT_CHANGES >= self.changes);
    }

    /// Looks up the cached result of `job`. `part` extracts the value from the `Answer` variant that this
    /// kind of job produces.
    pub fn get<T>(&self, job: Job, part: fn(&Answer) -> Option<&T>) -> Known<&T> {
        let Some((answer, read)) = self.answers.get(&job) else { return Err(Box::new(job)) };
        read.set(self.changes);
        part(answer).ok_or_else(|| Box::new(job))
    }

    pub fn report(&self, setup: Setup, character: &Character) -> Known<&Report> {
        self.report_with(Effort::Full, setup, character)
    }

    /// The same as the full report. It asks for the first route first, and for no more if that is easy.
    pub fn final_report(&self, setup: Setup, character: &Character) -> Known<&Report> {
        let first = self.report_with(Effort::FirstRoute, setup.clone(), character)?;
        let may_be_eased =
            first.hardest().is_some_and(|jump| at_60_hz(jump.difficulty(), jump.tick_rate) < EASY);
        if may_be_eased { self.report(setup, character) } else { Ok(first) }
    }

    /// The full report if it is known, and otherwise the one with the first route.
    pub fn best_report(&self, setup: &Setup, character: &Character) -> Option<&Report> {
        let with = |effort| self.report_with(effort, setup.clone(), character).ok();
        with(Effort::Full).or_else(|| with(Effort::FirstRoute))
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

    /// Returns the most recently read metrics, even if they were measured with other parameters.
    pub fn last_metrics(&self) -> Option<&Metrics> {
        let all = self.answers.values().filter_map(|(answer, read)| match answer {
            Answer::Metrics(metrics) => Some((metrics, read.get())),
            _ => None,
        });
        all.max_by_key(|(_, read)| *read).map(|(metrics, _)| metrics)
    }
}

fn budget_for(level: &Level) -> Budget {
    // The level and the route search's own maps take about sixteen bytes a tile, so subtract that from the
    // budget.
    let megabytes = MEGABYTES - level.width() * level.height() * 16 / 1_000_000;
    Budget { megabytes, ..Budget::of(Budget::DEFAULT_MEGABYTES) }
}
