//! Running one test: fitting its numbers, and deciding which of its techniques the takes show.

use super::figures::with_first_ticks;
use super::take::{Precision, Take};
use super::techniques::{Test, is_window, plain, settings};
use crate::analysis::{least_squares, parallel};
use crate::sim::params::{self, Param};
use crate::sim::{Controller, Params};

/// More takes than this make a test slower and no better.
const MOST_TAKES: usize = 60;
/// A technique must make an error this many times smaller. A slightly better fit is no evidence.
const LEAST_GAIN: f32 = 2.5;

/// A test, with the parts of the takes that it looks at.
pub struct Fitting<'a> {
    test: &'a Test,
    takes: Vec<Take>,
    precision: Precision,
}

#[derive(Clone)]
struct Model {
    params: Params,
    cost: f64,
}

impl<'a> Fitting<'a> {
    pub fn new(test: &'a Test, takes: &[Take], precision: Precision) -> Self {
        let mut takes: Vec<_> = takes.iter().filter_map(test.part).collect();
        takes.retain(|take| take.samples.len() > 2);
        // The longest show the most, but one that is merely long shows no more than one of half a second.
        takes.sort_by_key(|take| std::cmp::Reverse(take.samples.len().min(30)));
        takes.truncate(MOST_TAKES);
        Self { test, takes, precision }
    }

    pub fn has_takes(&self) -> bool {
        !self.takes.is_empty()
    }

    /// `base`, with the fewest techniques that leave nothing for the others to show.
    pub fn decide(&self, base: Params) -> Params {
        let keys = self.own_keys(&base);
        let simplest = self.fit(self.scan(base, &keys), &keys);
        let starts: Vec<_> = [base].into_iter().chain(self.first_ticks(base)).collect();
        let mut winners = vec![simplest.clone()];
        let mut combinations = self.combinations(&base);
        combinations.sort_by_key(|settings| size(settings));
        for of_one_size in combinations.chunk_by(|a, b| size(a) == size(b)).skip(1) {
            if winners.iter().any(|winner| !self.leaves_room(winner)) {
                break;
            }
            // The simplest fit is bent by what it lacks, so it is no start for the others.
            let fit = |settings: &Vec<_>, _: &_| {
                cheapest(starts.iter().map(|&start| self.fit_with(start, settings)))
            };
            let winner = cheapest(parallel::map(of_one_size, fit).into_iter().flatten());
            winners.extend(winner.map(|winner| self.with_best_hang(winner)));
        }
        let best = cheapest(winners.clone()).unwrap_or(simplest);
        winners.iter().find(|simpler| !self.shows(&best, simpler)).unwrap_or(&best).params
    }

    /// `start`, with the numbers of the techniques that it has fitted anew.
    pub fn refit(&self, start: Params) -> Params {
        let keys = self.keys_in_use(&start);
        let starts = self.first_ticks(start).chain([start]);
        let Some(near) = cheapest(starts.map(|start| self.fit(start, &keys))) else { return start };
        if !self.leaves_room(&near) {
            return near.params;
        }
        let far = self.with_best_hang(self.fit(self.scan(start, &keys), &keys));
        if far.cost < 0.8 * near.cost { far.params } else { near.params }
    }

    /// The numbers that this test fits for a character with these techniques.
    fn keys_in_use(&self, params: &Params) -> Vec<Param> {
        let is_on = |way: &&&str| {
            settings(way).next().is_some_and(|(param, values)| match values[..] {
                [value] => (param.get)(params) == value,
                _ => params.changes(&plain(), param),
            })
        };
        let ways = self.test.techniques.iter().copied().flatten().filter(is_on);
        let fitted = ways.flat_map(|way| settings(way)).filter(|(_, values)| values.len() > 1);
        let mut keys = self.own_keys(params);
        for (param, _) in fitted {
            if keys.iter().all(|key| key.key != param.key) && (param.get)(params) > 0.0 {
                keys.push(param);
            }
        }
        keys
    }

    /// An apex hang starts and ends on a tick, so its fit has many hollows, and each has to be tried.
    fn with_best_hang(&self, model: Model) -> Model {
        let keys = self.keys_in_use(&model.params);
        if keys.iter().all(|param| param.key != "apex_threshold") {
            return model;
        }
        let thresholds: Vec<_> = (2..20_u8).map(|step| 0.025 * f32::from(step)).collect();
        let fit = |&apex_threshold: &f32, _: &_| {
            self.fit(Params { apex_threshold, ..model.params }, &keys)
        };
        let others = parallel::map(&thresholds, fit);
        cheapest([model.clone()].into_iter().chain(others)).unwrap_or(model)
    }

    /// More starts, for the test that fits the jump.
    fn first_ticks(&self, params: Params) -> impl Iterator<Item = Params> {
        let starts = with_first_ticks(params, &self.takes)
            .filter(|_| self.test.keys.contains(&"jump_height"));
        starts.into_iter().flatten()
    }

    fn own_keys(&self, params: &Params) -> Vec<Param> {
        let keys = self.test.keys.iter().filter_map(|key| params::find(key).ok());
        keys.filter(|param| params.uses(param) && (param.get)(params) > 0.0).collect()
    }

    /// Every choice of ways, each as its settings. A way cannot replace what `base` is known to have.
    fn combinations(&self, base: &Params) -> Vec<Vec<(Param, Vec<f32>)>> {
        let is_free = |way: &&&str| {
            settings(way).all(|(param, _)| {
                !["cut_style", "max_fall_speed"].contains(&param.key)
                    || !base.changes(&plain(), param)
            })
        };
        let mut all = vec![Vec::new()];
        for ways in self.test.techniques {
            let without = all.clone();
            for way in ways.iter().filter(is_free) {
                all.extend(
                    without.iter().map(|others| [others.clone(), settings(way).collect()].concat()),
                );
            }
        }
        all
    }

    fn fit_with(&self, base: Params, settings: &[(Param, Vec<f32>)]) -> Model {
        let mut params = base;
        for (param, values) in settings {
            (param.set)(&mut params, values[values.len() / 2]);
        }
        let fitted = || settings.iter().filter(|(_, values)| values.len() > 1);
        let keys = [self.own_keys(&base), fitted().map(|(param, _)| *param).collect()].concat();
        // The best start for one number depends on the others, so all are chosen again after a fit.
        let mut best = self.model(params);
        for _ in 0..2 {
            let mut start = best.params;
            for (param, values) in fitted() {
                start = self.best_of(start, param, values.iter().copied());
            }
            let fitted = self.fit(start, &keys);
            best = if fitted.cost < best.cost { fitted } else { best };
        }
        best
    }

    /// Moves each number to the best of some values far from it, for a start that may be far off.
    fn scan(&self, mut params: Params, keys: &[Param]) -> Params {
        const FACTORS: [f32; 10] = [0.25, 0.35, 0.5, 0.7, 0.85, 1.2, 1.4, 2.0, 2.8, 4.0];
        for param in keys.iter().chain(keys) {
            let value = (param.get)(&params);
            params = self.best_of(params, param, FACTORS.into_iter().map(|factor| factor * value));
        }
        params
    }

    /// `params` stay as they are unless one of the values is better.
    fn best_of(&self, params: Params, param: Param, values: impl Iterator<Item = f32>) -> Params {
        let mut best = self.model(params);
        for value in values {
            let mut changed = params;
            (param.set)(&mut changed, value);
            let rival = self.model(changed);
            if rival.cost < best.cost - 0.01 {
                best = rival;
            }
        }
        best.params
    }

    fn fit(&self, mut params: Params, keys: &[Param]) -> Model {
        let (windows, smooth): (Vec<Param>, Vec<Param>) =
            keys.iter().partition(|param| is_window(param));
        params = self.minimise(params, &smooth);
        // A window counts in whole ticks, and each length of it needs the other numbers fitted again.
        let rate = f32::from(params.tick_rate);
        for param in windows {
            for step in [1.0, -1.0] {
                loop {
                    let mut changed = params;
                    (param.set)(
                        &mut changed,
                        (((param.get)(&params) * rate).round() + step) / rate,
                    );
                    changed = self.minimise(changed, &smooth);
                    if self.model(changed).cost >= self.model(params).cost - 0.01 {
                        break;
                    }
                    params = changed;
                }
            }
            let ticks = ((param.get)(&params) * rate).round();
            (param.set)(&mut params, ticks / rate);
        }
        // A round number can sit in a hollow of its own, as when a turn passes through rest on a tick.
        for param in smooth {
            let value = (param.get)(&params);
            let round =
                [0, 1, 2].map(|decimals| format!("{value:.decimals$e}").parse().unwrap_or(value));
            params = self.best_of(params, param, round.into_iter());
        }
        self.model(params)
    }

    /// Each variable is the logarithm of a number. The first pass takes long strides, and treats even
    /// large errors as squares, which have no corners to get stuck in.
    fn minimise(&self, mut params: Params, keys: &[Param]) -> Params {
        let softest = if self.precision.has_accidents { 4.0 } else { 100.0 };
        for (stride, softness) in [(0.25, softest), (0.02, softest), (0.01, 1.0)] {
            let start = params;
            let at = |point: &[f64]| {
                let mut params = start;
                for (param, step) in keys.iter().zip(point) {
                    (param.set)(&mut params, (param.get)(&start) * (step * stride).exp() as f32);
                }
                params
            };
            let bounds = vec![[-20.0, 20.0]; keys.len()];
            params =
                at(&least_squares::minimise(&bounds, |point| self.residuals(at(point), softness)));
        }
        params
    }

    /// Whether enough takes are missed by enough that another technique could show itself.
    fn leaves_room(&self, model: &Model) -> bool {
        let errors = self.errors(model.params);
        let missed =
            errors.into_iter().filter(|&error| error > self.precision.visible(self.test.axis));
        missed.count() >= self.witnesses()
    }

    /// Whether the takes show what `richer` has and `simpler` lacks.
    fn shows(&self, richer: &Model, simpler: &Model) -> bool {
        let visible = self.precision.visible(self.test.axis);
        // What a technique only half explains in a log may as well have been an accident.
        let explained = if self.precision.has_accidents { 3.0 * visible } else { f32::INFINITY };
        let [with, without] = [richer, simpler].map(|model| self.errors(model.params));
        let gains = |better: &[f32], worse: &[f32]| {
            let is_gain = |&(&better, &worse): &(&f32, &f32)| {
                worse > visible && worse > LEAST_GAIN * better && better < explained
            };
            better.iter().zip(worse).filter(is_gain).count()
        };
        let gained = gains(&with, &without);
        gained >= self.witnesses() && gained > 2 * gains(&without, &with)
    }

    /// How many takes must show a technique.
    fn witnesses(&self) -> usize {
        if self.precision.has_accidents { 3 } else { 1 }
    }

    fn errors(&self, params: Params) -> Vec<f32> {
        let error = |take: &Take| {
            let controller = Controller::new(params).ok()?;
            Some(take.error(&controller, self.test.axis, self.precision.noise))
        };
        self.takes.iter().map(|take| error(take).unwrap_or(f32::INFINITY)).collect()
    }

    fn model(&self, params: Params) -> Model {
        let squares =
            |residuals: Vec<f64>| residuals.iter().map(|residual| residual * residual).sum();
        Model { params, cost: self.residuals(params, 1.0).map_or(f64::INFINITY, squares) }
    }

    /// Small errors count as their squares and large ones for ever less, so that an accident does not
    /// bend the fit. `softness` moves the border between the two outwards.
    fn residuals(&self, params: Params, softness: f32) -> Option<Vec<f64>> {
        let controller = Controller::new(params).ok()?;
        let Precision { noise, has_accidents, .. } = self.precision;
        let mut residuals =
            Vec::with_capacity(self.takes.iter().map(|take| take.samples.len()).sum());
        for take in &self.takes {
            take.follow_along(self.test.axis, &controller, noise, |error| {
                let error = error / noise;
                let damping = (1.0 + 0.5 * error.abs() / softness).sqrt();
                let damping = if has_accidents { damping * damping.sqrt() } else { damping };
                residuals.push(f64::from(error / damping));
            });
        }
        Some(residuals)
    }
}

/// How many numbers a choice of ways adds. A flag or a style only says what form a technique takes.
fn size(settings: &[(Param, Vec<f32>)]) -> usize {
    settings.iter().filter(|(param, _)| param.kind.is_continuous()).count()
}

fn cheapest(models: impl IntoIterator<Item = Model>) -> Option<Model> {
    // Of two that fit as well, the earlier is the usual way to do it.
    models
        .into_iter()
        .reduce(|best, next| if next.cost < 0.95 * best.cost - 0.5 { next } else { best })
}
