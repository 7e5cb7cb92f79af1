//! The least change of numbers that gives some levels a chosen difficulty.
//!
//! Difficulty does not change smoothly, so nothing is inferred from neighbouring values. Changes
//! are tried in order of size, each by the first route that `check` finds, until one passes. The
//! nearest misses before it then get a second look, in case they have an easier route.

use super::{Character, Outcome, Report, Request};
use crate::analysis::route::{Budget, Verdict};
use crate::analysis::{along, parallel};
use crate::formats::AnnotatedLevel;
use crate::sim::dial::Kind;
use crate::sim::params::Param;
use crate::sim::{Controller, Params};

/// A route that takes longer than this to find is passed over. It is the same search as with any
/// larger budget, only stopped sooner.
const TICKS_A_COLUMN: usize = 10_000;
/// This many near misses get the slow search for an easier route.
const SECOND_LOOKS: usize = 6;
/// Changes are tried this many at a time, whatever the number of cores, so the result is the same.
const BATCH: usize = 8;
/// The notches by which several sliders are moved together.
const STRIDES: [i32; 10] = [1, 2, 3, 4, 6, 8, 11, 15, 20, 28];

pub struct Wish<'a> {
    pub levels: &'a [&'a AnnotatedLevel],
    pub character: &'a Character,
    pub min_window: usize,
    pub max_window: Option<usize>,
}

/// How a level falls short of the wish.
#[derive(Clone, Debug)]
pub enum Fault {
    /// It does not pass.
    Short(Box<Report>),
    /// It passes, and its hardest jump has a window of so many ticks, which is too few.
    TooHard(usize),
    TooEasy(Option<usize>),
}

pub struct Attempt {
    pub params: Params,
    /// Each level that is in the way, by its index.
    pub faults: Vec<(usize, Fault)>,
}

/// The first attempt without a fault, or else the nearest. `show` is told how many have been tried, of how many.
pub fn tune(base: Params, keys: &[Param], wish: &Wish, show: impl Fn(usize, usize)) -> Attempt {
    let changes = changes(base, keys);
    let mut tried: Vec<(usize, Params)> = Vec::new();
    for batch in changes.chunks(BATCH) {
        show(tried.len(), changes.len());
        let distances = parallel::map(batch, |&params, _| {
            wish.distance(&wish.faults(params, Effort::AnyRoute))
        });
        tried.extend(distances.into_iter().zip(batch.iter().copied()));
        if let Some(first) = tried.iter().position(|(distance, _)| *distance == 0) {
            tried.truncate(first + 1);
            break;
        }
    }
    let mut misses: Vec<_> = (0..tried.len()).filter(|&index| tried[index].0 > 0).collect();
    misses.sort_by_key(|&index| (index > 0, tried[index].0));
    misses.truncate(SECOND_LOOKS);
    let distances = parallel::map(&misses, |&index, _| {
        wish.distance(&wish.faults(tried[index].1, Effort::EasierRoute))
    });
    for (index, distance) in misses.into_iter().zip(distances) {
        tried[index].0 = distance;
    }
    let (distance, params) =
        tried.into_iter().min_by_key(|(distance, _)| *distance).unwrap_or((0, base));
    Attempt {
        params,
        faults: wish
            .faults(params, if distance == 0 { Effort::FullBudget } else { Effort::EasierRoute }),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effort {
    /// Judges the first route that is found.
    AnyRoute,
    /// Looks for an easier route too.
    EasierRoute,
    /// The same, with the whole budget of `check`.
    FullBudget,
}

impl Wish<'_> {
    fn faults(&self, params: Params, effort: Effort) -> Vec<(usize, Fault)> {
        let fault = |(index, level): (usize, &&AnnotatedLevel)| {
            Some((index, self.fault(params, level, effort)?))
        };
        self.levels.iter().enumerate().filter_map(fault).collect()
    }

    fn fault(&self, params: Params, level: &AnnotatedLevel, effort: Effort) -> Option<Fault> {
        let mut budget = Budget::of(Budget::DEFAULT_MEGABYTES);
        let length = level.width().max(level.height()).max(50);
        match effort {
            Effort::AnyRoute => {
                budget.ticks = length * TICKS_A_COLUMN / 2;
                budget.takes_first_route = true;
            }
            Effort::EasierRoute => budget.ticks = 2 * length * TICKS_A_COLUMN,
            Effort::FullBudget => {}
        }
        let controller = &Controller::new(params).expect("`changes` gives only numbers that work");
        let character = self.character;
        let check = |min_window| Request { level, controller, character, min_window, budget }.run();
        let window = |report: &Report| report.verdict.route()?.window();
        let report = check(if effort == Effort::AnyRoute { 1 } else { self.min_window });
        match window(&report) {
            _ if report.outcome() != Outcome::Pass => Some(Fault::Short(Box::new(report))),
            Some(window) if window < self.min_window => Some(Fault::TooHard(window)),
            Some(window) if window <= self.max_window? => {
                // The route that was found may have an easier one beside it, which only `check`'s own
                // budget is sure to show.
                let min_window = self.max_window? + 1;
                let easier =
                    Request { min_window, ..Request::new(level, controller, character) }.run();
                easier.verdict.route().map(|route| Fault::TooEasy(route.window()))
            }
            window => self.max_window.map(|_| Fault::TooEasy(window)),
        }
    }

    /// About how many ticks of window are lacking or to spare.
    fn distance(&self, faults: &[(usize, Fault)]) -> usize {
        let of_one = |(index, fault): &(usize, Fault)| match fault {
            Fault::TooHard(window) => self.min_window - window,
            Fault::Short(report) => match &report.verdict {
                Verdict::TooHard { least, jump } => least - jump.difficulty(),
                Verdict::Found(_) => 500,
                Verdict::NotFound(impasse) => {
                    1000 + self.levels[*index].tiles_to_goal(impasse.furthest)
                }
                Verdict::NoGoal => 100_000,
            },
            Fault::TooEasy(window) => {
                window.unwrap_or(200).saturating_sub(self.max_window.unwrap_or(0))
            }
        };
        faults.iter().map(of_one).sum()
    }
}

/// Each slider alone over its whole range, then pairs, then all at once; the smallest change first.
fn changes(base: Params, keys: &[Param]) -> Vec<Params> {
    let with = |values: &[(Param, f32)]| {
        let mut params = base;
        for &(param, value) in values {
            (param.set)(&mut params, value);
        }
        Controller::new(params).ok().map(|_| params)
    };
    let mut all = vec![base];
    let mut groups: Vec<Vec<Param>> = Vec::new();
    for (index, &first) in keys.iter().enumerate() {
        let values = along::notches(first, (first.get)(&base));
        all.extend(values.filter_map(|value| with(&[(first, value)])));
        groups.extend(keys[index + 1..].iter().map(|&second| vec![first, second]));
    }
    groups.extend((keys.len() > 2).then(|| keys.to_vec()));
    for group in groups {
        let ways: &[[i32; 2]] = if group.len() == 2 {
            &[[1, 1], [1, -1], [-1, 1], [-1, -1]]
        } else {
            &[[1, 1], [-1, -1]]
        };
        for (ways, stride) in ways.iter().flat_map(|ways| STRIDES.map(|stride| (ways, stride))) {
            let moved = |(&param, way): (&Param, &i32)| {
                Some((param, along::notch(param, (param.get)(&base), way * stride)?))
            };
            let together: Option<Vec<_>> =
                group.iter().zip(ways.iter().cycle()).map(moved).collect();
            all.extend(together.and_then(|values| with(&values)));
        }
    }
    let size = |params: &Params| keys.iter().map(|param| share(param, &base, params)).sum::<f32>();
    all.sort_by(|a, b| size(a).total_cmp(&size(b)));
    all.dedup();
    all
}

/// A change as a share of the old value, or of a quarter of the slider if that is more.
fn share(param: Param, base: &Params, params: &Params) -> f32 {
    let (old, new) = ((param.get)(base), (param.get)(params));
    match param.kind {
        Kind::Number { slider, .. } => {
            (new - old).abs() / old.abs().max((slider.high - slider.low) / 4.0)
        }
        _ => f32::from(new != old),
    }
}
