//! Finding numbers whose measured figures are the ones asked for.
//!
//! It tries ever larger sets of parameters, the obvious ones first, so that the answer changes as
//! few as it can. Each try is a least-squares descent on figures measured by running the controller.

mod request;

pub use request::parse_request;

use super::along;
use super::least_squares;
use crate::analysis::measure::moves::MOVE_FIGURES;
use crate::analysis::measure::{Figure, Figures, measure};
use crate::sim::params::{self, DISTANCE_TO_APEX, Param, TIME_TO_APEX};
use crate::sim::{Controller, CutStyle, DashAim, Params, TICK_RATE, ToApex};

#[derive(Clone, Copy)]
pub struct Request {
    pub figure: &'static Figure,
    pub value: f32,
}

pub struct Fit {
    /// The answer, or else the nearest to one.
    pub params: Params,
    /// If there is no answer: the fewest targets that cannot be met together.
    pub conflict: Vec<Request>,
}

/// A parameter that fitting may change.
#[derive(Clone, Copy)]
struct Lever {
    param: Param,
    range: [f32; 2],
    /// The figures that a designer would reach for this parameter to change.
    obvious_for: &'static [&'static str],
}

/// What a miss is counted in. Tolerances differ so widely that far from the answer they mislead.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Weighing {
    Percent,
    Tolerances,
}

/// Figures that can be fitted apart from the others, in the order to fit them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Jump,
    Run,
    Moves,
}

const TICK_MS: f32 = 1000.0 / TICK_RATE as f32;
const RUN_FIGURES: [&str; 3] = ["top_speed_ms", "stop_ms", "turn_ms"];

/// Misses are measured in tolerances. Times land on the very tick asked for where they can.
const EXACT: f32 = 0.55;
const CLOSE_ENOUGH: f32 = 1.0;

impl Request {
    fn part(self) -> Part {
        if RUN_FIGURES.contains(&self.figure.key) {
            Part::Run
        } else if MOVE_FIGURES.iter().any(|of_move| of_move.figure.key == self.figure.key) {
            Part::Moves
        } else {
            Part::Jump
        }
    }

    /// 0.02 tiles, one tick, or a thousandth.
    fn tolerance(self) -> f32 {
        match self.figure.unit {
            "ms" => TICK_MS + 0.35,
            "t" => 0.0199,
            _ => self.value / 1000.0,
        }
    }

    fn miss(self, figures: &Figures) -> f32 {
        ((self.figure.read)(figures) - self.value).abs() / self.tolerance()
    }

    /// The miss with its sign, on a scale on which figures are nearly linear in the levers' logs.
    fn residual(self, figures: &Figures, weighing: Weighing) -> f64 {
        let scaled = |value: f32| f64::from(value.clamp(0.0, 1e7) / self.tolerance() + 1.0);
        let weight = if weighing == Weighing::Percent { 100.0 } else { scaled(self.value) };
        (scaled((self.figure.read)(figures)) / scaled(self.value)).ln() * weight
    }
}

/// Starts from `base`, and leaves the parameters named in `fixed` alone.
pub fn fit(base: Params, targets: &[Request], fixed: &[&str]) -> Fit {
    let mut fit = Fit { params: base, conflict: Vec::new() };
    let has_moves = targets.iter().any(|target| target.part() == Part::Moves);
    // Running and jumping do not affect each other's figures, and moves build on both.
    for part in [Part::Jump, Part::Run, Part::Moves] {
        // A running jump's numbers also change the length of a plain one.
        let belongs = |target: &Request| {
            target.part() == part
                || (part == Part::Moves && has_moves && target.figure.key == "jump_distance")
        };
        let targets: Vec<_> = targets.iter().copied().filter(belongs).collect();
        turn_on_moves(&mut fit.params, &targets, fixed);
        let wants_a_cut = targets.iter().any(|target| target.figure.key == "tap_height");
        let mut problem = Problem {
            start: fit.params,
            levers: levers(&fit.params, part, &targets, fixed),
            targets,
        };
        let mut answer = problem.simplest_answer();
        // Without a cut a tap is a full jump, and a sustain has no lever of its own for it.
        if answer.is_none()
            && wants_a_cut
            && !fixed.contains(&"cut_style")
            && matches!(fit.params.cut_style, CutStyle::None | CutStyle::Sustain)
        {
            problem.start.cut_style = CutStyle::Multiply;
            problem.levers = levers(&problem.start, part, &problem.targets, fixed);
            answer = problem.simplest_answer();
        }
        fit.params = answer.unwrap_or_else(|| {
            fit.conflict.extend(problem.conflict());
            problem.round(
                problem.descend_by(Weighing::Percent, problem.start, &problem.levers),
                &problem.levers,
                None,
            )
        });
    }
    fit
}

/// Turns on each move that a target measures, unless the user has fixed it as off.
fn turn_on_moves(params: &mut Params, targets: &[Request], fixed: &[&str]) {
    let is_asked = |key| targets.iter().any(|target| target.figure.key == key);
    for of_move in MOVE_FIGURES.iter().filter(|of_move| is_asked(of_move.figure.key)) {
        let mut with_move = *params;
        if !of_move.moves[0].is_on(params) {
            of_move.moves[0].turn_on(&mut with_move);
        }
        if of_move.figure.key == "dash_height" {
            with_move.dash_aim = DashAim::Eight;
        }
        if with_move.changes_from(*params).all(|param| !fixed.contains(&param.key)) {
            *params = with_move;
        }
    }
}

fn levers(params: &Params, part: Part, targets: &[Request], fixed: &[&str]) -> Vec<Lever> {
    let apex = match params.to_apex {
        ToApex::Time(_) => (TIME_TO_APEX, [0.034, 20.0]),
        ToApex::Distance(_) => (DISTANCE_TO_APEX, [0.01, 500.0]),
    };
    let all: &[(_, _, &[_])] = if part == Part::Moves {
        &[
            ("speed_jump_bonus", [0.005, 100.0], &["running_jump_height"]),
            ("sprint_multiplier", [1.001, 20.0], &["running_jump_distance"]),
            ("max_speed", [0.05, 500.0], &["jump_distance"]),
            ("air_jump_scale", [0.01, 20.0], &["air_jump_height"]),
            ("dash_distance", [0.05, 70.0], &["dash_reach", "dash_height"]),
            ("dash_end", [0.01, 3.0], &["dash_reach", "dash_height"]),
            ("wall_jump_height", [0.05, 100.0], &["wall_jump_gain", "one_wall_gain"]),
            ("wall_jump_speed", [0.1, 200.0], &["widest_shaft", "one_wall_gain"]),
            ("wall_jump_lock", [0.01, 2.0], &["widest_shaft", "one_wall_gain"]),
        ]
    } else if part == Part::Run {
        &[
            ("accel_time", [0.001, 60.0], &["top_speed_ms"]),
            ("decel_time", [0.001, 60.0], &["stop_ms"]),
            ("turn_boost", [0.01, 1000.0], &["turn_ms"]),
        ]
    } else {
        &[
            ("jump_height", [0.01, 2000.0], &["peak_height", "take_off_speed"]),
            (apex.0, apex.1, &["peak_ms", "air_ms", "gravity"]),
            ("fall_multiplier", [0.02, 50.0], &[]),
            ("jump_cut", [0.005, 1.0], &["tap_height"]),
            ("cut_gravity", [1.0, 200.0], &["tap_height"]),
            ("max_speed", [0.05, 500.0], &["jump_distance"]),
            ("apex_multiplier", [0.1, 3.0], &[]),
            ("max_fall_speed", [0.5, 500.0], &[]),
        ]
    };
    let lever = |&(key, range, obvious_for)| {
        Some(Lever { param: params::find(key).ok()?, range, obvious_for })
    };
    all.iter()
        .filter_map(lever)
        .filter(|lever| {
            part != Part::Moves
                || targets.iter().any(|target| lever.obvious_for.contains(&target.figure.key))
        })
        .filter(|lever| params.uses(lever.param) && !fixed.contains(&lever.param.key))
        .collect()
}

#[derive(Clone)]
struct Problem {
    start: Params,
    targets: Vec<Request>,
    levers: Vec<Lever>,
}

impl Problem {
    fn simplest_answer(&self) -> Option<Params> {
        let is_obvious = |lever: &&Lever| {
            self.targets.iter().any(|target| lever.obvious_for.contains(&target.figure.key))
        };
        let subset = |bits: u32| {
            (0..)
                .zip(&self.levers)
                .filter(|(bit, _)| bits >> bit & 1 == 1)
                .map(|(_, &lever)| lever)
                .collect()
        };
        let mut subsets: Vec<Vec<Lever>> = (0..1 << self.levers.len()).map(subset).collect();
        subsets.sort_by_key(|levers| {
            (levers.len(), levers.len() - levers.iter().filter(is_obvious).count())
        });

        let mut close = None;
        for levers in subsets.iter().filter(|levers| levers.len() <= self.targets.len() + 1) {
            // One more change is worth it to land exactly, but two are not.
            if close.is_some_and(|(_, earlier): (_, &Vec<_>)| levers.len() > earlier.len() + 1) {
                break;
            }
            let params = self.descend(self.start, levers);
            match self.worst_miss(params) {
                ..=EXACT => return Some(self.round(params, levers, Some(EXACT))),
                ..=CLOSE_ENOUGH => close = close.or(Some((params, levers))),
                _ => {}
            }
        }
        if let Some((params, levers)) = close {
            return Some(self.round(params, levers, Some(CLOSE_ENOUGH)));
        }
        let obvious: Vec<_> = self.levers.iter().filter(is_obvious).copied().collect();
        let params = self.descend_by(Weighing::Tolerances, self.one_by_one(&obvious), &obvious);
        (self.worst_miss(params) <= CLOSE_ENOUGH)
            .then(|| self.round(params, &obvious, Some(CLOSE_ENOUGH)))
    }

    /// Bisects each lever for its own target. This crosses the plateaus on which a descent can stall.
    fn one_by_one(&self, levers: &[Lever]) -> Params {
        levers.iter().fold(self.start, |params, lever| {
            let target =
                self.targets.iter().find(|target| lever.obvious_for.contains(&target.figure.key));
            let error = |by: f64| {
                let (target, figures) = target.zip(Self::figures(lever.scaled(params, by)))?;
                Some((target.figure.read)(&figures) - target.value)
            };
            if error(0.0)
                .zip(target)
                .is_some_and(|(error, target)| error.abs() <= EXACT * target.tolerance())
            {
                return params;
            }
            let [low, high] = lever.room(&params);
            let is_over = |by: f64| error(by) > Some(0.0);
            let is_low_over = is_over(low);
            // The far end counts as a crossing, since the lever can go no further.
            let crosses = |by: f64| by == high || is_over(by) != is_low_over;
            let edge = along::edge(low, [high], |by| by, crosses);
            let ends = edge.map_or([low, high], |edge| [edge.fails, edge.holds]);
            let miss = |by: f64| error(by).map_or(f32::INFINITY, f32::abs);
            lever.scaled(params, ends[usize::from(miss(ends[1]) < miss(ends[0]))])
        })
    }

    /// Drops each target without which the rest still cannot be met.
    fn conflict(&self) -> Vec<Request> {
        let mut problem = self.clone();
        for index in (0..self.targets.len()).rev() {
            let target = problem.targets.remove(index);
            if problem.simplest_answer().is_some() {
                problem.targets.insert(index, target);
            }
        }
        problem.targets
    }

    fn figures(params: Params) -> Option<Figures> {
        Controller::new(params).ok().map(|controller| measure(&controller))
    }

    fn worst_miss(&self, params: Params) -> f32 {
        Self::figures(params).map_or(f32::INFINITY, |figures| {
            self.targets.iter().map(|target| target.miss(&figures)).fold(0.0, f32::max)
        })
    }

    fn descend(&self, params: Params, levers: &[Lever]) -> Params {
        [Weighing::Percent, Weighing::Tolerances]
            .into_iter()
            .fold(params, |params, weighing| self.descend_by(weighing, params, levers))
    }

    fn descend_by(&self, weighing: Weighing, params: Params, levers: &[Lever]) -> Params {
        let moved = |by: &[f64]| {
            levers.iter().zip(by).fold(params, |params, (lever, &by)| lever.scaled(params, by))
        };
        let residuals = |by: &[f64]| {
            let figures = Self::figures(moved(by))?;
            Some(self.targets.iter().map(|target| target.residual(&figures, weighing)).collect())
        };
        let bounds: Vec<_> = levers.iter().map(|lever| lever.room(&params)).collect();
        match least_squares::minimise(&bounds, residuals) {
            by if by.iter().all(|&by| by == 0.0) => params,
            by => moved(&by),
        }
    }

    /// Gives each lever in turn the fewest digits that keep within `limit`, with the later ones
    /// making up for it. With no limit, three digits will do.
    fn round(&self, mut params: Params, levers: &[Lever], limit: Option<f32>) -> Params {
        for (index, lever) in levers.iter().enumerate() {
            let value = (lever.param.get)(&params);
            let with_digits = |digits: usize| {
                let mut rounded = params;
                (lever.param.set)(
                    &mut rounded,
                    format!("{value:.0$e}", digits - 1).parse().unwrap_or(value),
                );
                if limit.is_some() {
                    self.descend_by(Weighing::Tolerances, rounded, &levers[index + 1..])
                } else {
                    rounded
                }
            };
            let mut tries = (if limit.is_some() { 1 } else { 3 }..=6).map(with_digits);
            params = tries
                .find(|&tried| self.worst_miss(tried) <= limit.unwrap_or(f32::MAX))
                .unwrap_or(params);
        }
        params
    }
}

impl Lever {
    fn value(self, params: &Params) -> f32 {
        (self.param.get)(params).clamp(self.range[0], self.range[1])
    }

    /// The logs of the least and the greatest factor that it may be multiplied by.
    fn room(self, params: &Params) -> [f64; 2] {
        self.range.map(|end| f64::from(end / self.value(params)).ln())
    }

    /// `params` with this lever multiplied by e to the power `by`.
    fn scaled(self, mut params: Params, by: f64) -> Params {
        let value = self.value(&params) * by.exp() as f32;
        (self.param.set)(&mut params, value.clamp(self.range[0], self.range[1]));
        params
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::subsequence;

    use super::*;
    use crate::analysis::measure::FIGURES;

    fn targets(asked: &[(&str, f32)]) -> Vec<Request> {
        let target = |&(key, value): &(&str, f32)| Request {
            figure: crate::analysis::measure::numeric_figures()
                .find(|figure| figure.key == key)
                .unwrap(),
            value,
        };
        asked.iter().map(target).collect()
    }

    fn meets(params: Params, targets: &[Request]) -> bool {
        let figures = Problem::figures(params).unwrap();
        targets.iter().all(|target| target.miss(&figures) <= 1.0)
    }

    /// Fits from Tight, and gives the keys that changed.
    #[track_caller]
    fn changed(asked: &[(&str, f32)]) -> Vec<&'static str> {
        let Fit { params, conflict } = fit(Params::TIGHT, &targets(asked), &[]);
        assert!(conflict.is_empty() && meets(params, &targets(asked)), "{asked:?}");
        assert!(params.stated().all(|param| param.text(&params).len() <= 8), "{params:?}");
        params.changes_from(Params::TIGHT).map(|param| param.key).collect()
    }

    #[test]
    fn it_changes_the_obvious_parameters_and_no_others() {
        assert_eq!(
            changed(&[("peak_height", 4.0), ("air_ms", 650.0), ("tap_height", 1.0)]),
            ["jump_height", "time_to_apex", "jump_cut"]
        );
        assert_eq!(
            changed(&[("gravity", 61.25), ("take_off_speed", 25.0)]),
            ["jump_height", "time_to_apex"]
        );
        assert_eq!(changed(&[("tap_height", 1.5)]), ["jump_cut"]);
        assert_eq!(
            changed(&[("jump_distance", 8.0), ("stop_ms", 0.0)]),
            ["max_speed", "decel_time"]
        );
        assert_eq!(changed(&[("peak_height", 3.32), ("air_ms", 717.0)]), [""; 0]);
    }

    #[test]
    fn a_preset_without_a_cut_gets_one_if_a_tap_needs_it_unless_that_is_fixed() {
        let base = Params { cut_style: CutStyle::None, ..Params::TIGHT };
        let targets = targets(&[("peak_height", 3.0), ("tap_height", 1.0)]);
        assert!(meets(fit(base, &targets, &[]).params, &targets));
        let fixed = fit(base, &targets, &["cut_style"]);
        assert_eq!((fixed.params.cut_style, fixed.conflict.len()), (CutStyle::None, 2));
    }

    #[test]
    fn a_moves_figure_turns_that_move_on_and_is_met() {
        for asked in [
            &[
                ("running_jump_height", 4.5),
                ("running_jump_distance", 11.0),
                ("jump_distance", 6.0),
            ][..],
            &[("air_jump_height", 5.0)],
            &[("dash_reach", 13.0)],
            &[("dash_height", 7.0), ("peak_height", 3.0)],
            &[("wall_jump_gain", 2.0), ("widest_shaft", 7.0)],
            &[("one_wall_gain", 1.1)],
        ] {
            assert!(!changed(asked).is_empty());
        }
    }

    #[test]
    fn a_conflict_names_only_the_targets_in_it() {
        let asked = targets(&[
            ("peak_ms", 500.0),
            ("peak_height", 4.0),
            ("air_ms", 300.0),
            ("stop_ms", 200.0),
        ]);
        let keys: Vec<_> = fit(Params::TIGHT, &asked, &[])
            .conflict
            .iter()
            .map(|target| target.figure.key)
            .collect();
        assert_eq!(keys, ["peak_ms", "air_ms"]);
    }

    proptest! {
        #![proptest_config(crate::seeded(40))]

        #[test]
        fn the_figures_of_any_real_feel_can_be_fitted(
            (jump_height, time, fall_multiplier, jump_cut) in (1.0f32..7.0, 0.2f32..0.8, 0.8f32..3.0, 0.1f32..0.9),
            (max_speed, accel_time, decel_time, turn_boost) in (4.0f32..20.0, 0.0f32..1.0, 0.0f32..1.0, 1.0f32..4.0),
            asked in subsequence((0..FIGURES.len()).collect::<Vec<_>>(), 1..=8),
        ) {
            let to_apex = ToApex::Time(time);
            let real = Params { to_apex, max_speed, accel_time, decel_time, turn_boost, jump_height, fall_multiplier, jump_cut, ..Params::TIGHT };
            let figures = Problem::figures(real).unwrap();
            let targets: Vec<_> = asked.iter().map(|&index| Request { figure: &FIGURES[index], value: (FIGURES[index].read)(&figures) }).collect();
            let fit = fit(Params::TIGHT, &targets, &[]);
            prop_assert!(fit.conflict.is_empty() && meets(fit.params, &targets), "{:?}", Problem::figures(fit.params));
        }
    }
}
