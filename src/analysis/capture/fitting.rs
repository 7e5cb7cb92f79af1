//! Fitting our rules to takes. A technique is kept only if it explains much that the rest cannot.

use super::take::Take;
use super::techniques::{Axis, Technique, WINDOWS};
use crate::analysis::{least_squares, parallel};
use crate::sim::params::{self, Param};
use crate::sim::{Controller, Params};

/// The longest coyote time or buffer that is looked for, in seconds.
const LONGEST_WINDOW: f32 = 0.3;

pub struct Problem<'a> {
    pub takes: &'a [Take],
    pub noise: f32,
    pub axis: Axis,
    /// What the techniques are added to, and its numbers that are always fitted.
    pub base: Params,
    pub core: &'a [&'static str],
}

#[derive(Clone)]
struct Model {
    params: Params,
    /// For each technique in use, its place in the list and the keys that it sets.
    uses: Vec<(usize, Vec<Param>)>,
    cost: f64,
}

impl Problem<'_> {
    pub fn solve(&self, all: &[Technique]) -> Params {
        let mut best = self.refined(Model { params: self.base, uses: Vec::new(), cost: 0.0 });
        let techniques =
            || all.iter().enumerate().filter(|(_, technique)| technique.axis == self.axis);
        // One technique can hide another, so all are tried again until none helps.
        for _ in 0..3 {
            let before = best.cost;
            for (index, technique) in techniques() {
                let starts: Vec<_> = technique
                    .ways
                    .iter()
                    .filter_map(|way| self.start(&best, index, way, technique.guesses))
                    .collect();
                let tried = parallel::map(&starts, |start, _| self.refined(start.clone()));
                let rival = tried.into_iter().min_by(|a, b| a.cost.total_cmp(&b.cost));
                best = rival.filter(|rival| is_much_better(rival, &best)).unwrap_or(best);
            }
            if best.cost > 0.9 * before {
                break;
            }
        }
        for (index, _) in techniques() {
            if best.uses.iter().any(|(used, _)| *used == index) {
                let simpler = self.refined(self.without(&best, |(used, _)| *used == index));
                best = if is_much_better(&best, &simpler) { best } else { simpler };
            }
        }
        best.params
    }

    fn without(&self, model: &Model, is_dropped: impl Fn(&(usize, Vec<Param>)) -> bool) -> Model {
        let mut model = model.clone();
        for param in model.uses.iter().filter(|used| is_dropped(used)).flat_map(|(_, keys)| keys) {
            model.params.copy(param, &self.base);
        }
        model.uses.retain(|used| !is_dropped(used));
        model
    }

    /// `model` with one way of a technique, at the best of its guesses. It replaces any that sets the same keys.
    fn start(&self, model: &Model, index: usize, way: &str, guesses: &[f32]) -> Option<Model> {
        let settings = way.split(' ').filter_map(|setting| setting.split_once('='));
        let keys: Vec<_> = settings.clone().filter_map(|(key, _)| params::find(key).ok()).collect();
        let shares_a_key =
            |own: &[Param]| own.iter().any(|own| keys.iter().any(|key| key.key == own.key));
        let mut start = self.without(model, |(used, own)| *used == index || shares_a_key(own));
        let rate = f32::from(self.base.tick_rate);
        let guesses = match guesses {
            [] if way.contains('*') => {
                (1..=(LONGEST_WINDOW * rate) as u16).map(|ticks| f32::from(ticks) / rate).collect()
            }
            [] => vec![0.0],
            guesses => guesses.to_vec(),
        };
        let with = |guess: &f32| {
            let mut params = start.params;
            settings
                .clone()
                .try_for_each(|(key, value)| {
                    params.set(key, &value.replace('*', &guess.to_string()))
                })
                .ok()?;
            Some((params, cost(&self.residuals(params)?)))
        };
        // Of guesses that are as good, the first is the least claim.
        (start.params, start.cost) = guesses
            .iter()
            .filter_map(with)
            .reduce(|best, next| if next.1 < best.1 - 1.0 { next } else { best })?;
        start.uses.push((index, keys));
        Some(start)
    }

    /// Fits the core's numbers, and those of the techniques in use.
    fn refined(&self, mut model: Model) -> Model {
        let own = model.uses.iter().flat_map(|(_, keys)| keys).copied();
        let is_smooth = |param: &Param| {
            param.kind.is_continuous()
                && !WINDOWS.contains(&param.key)
                && (param.get)(&model.params) > 0.0
        };
        let core = self.core.iter().filter_map(|key| params::find(key).ok());
        let keys: Vec<_> = core.chain(own).filter(is_smooth).collect();
        // Each variable is the logarithm of a number, in long strides first and then in short ones.
        for stride in [0.25, 0.01] {
            let at = |point: &[f64]| {
                let mut params = model.params;
                for (param, step) in keys.iter().zip(point) {
                    (param.set)(
                        &mut params,
                        (param.get)(&model.params) * (step * stride).exp() as f32,
                    );
                }
                params
            };
            let point = least_squares::minimise(&vec![[-20.0, 20.0]; keys.len()], |point| {
                self.residuals(at(point))
            });
            model.params = at(&point);
        }
        model.cost =
            self.residuals(model.params).map_or(f64::INFINITY, |residuals| cost(&residuals));
        model
    }

    /// Small errors count as their squares and large ones as themselves, so that something odd, such as
    /// a stumble on landing, does not bend the fit.
    fn residuals(&self, params: Params) -> Option<Vec<f64>> {
        let controller = Controller::new(params).ok()?;
        let mut residuals =
            Vec::with_capacity(self.takes.iter().map(|take| take.samples.len()).sum());
        for take in self.takes {
            take.follow(&controller, self.noise, |errors| {
                let error = errors[self.axis as usize] / self.noise;
                residuals.push(f64::from(error / (1.0 + 0.5 * error.abs()).sqrt()));
            });
        }
        Some(residuals)
    }
}

fn cost(residuals: &[f64]) -> f64 {
    residuals.iter().map(|residual| residual * residual).sum()
}

fn is_much_better(model: &Model, other: &Model) -> bool {
    model.cost < 0.97 * other.cost - 12.0
}
