//! Working out the values that bring a game nearest to a preset: few of them, and short.

use super::differences::{SAME, Wish, share_apart};
use super::{Links, Values};
use crate::analysis::least_squares;
use crate::game::code::to_digits;
use crate::import::game_table::{Effect, Link};
use crate::sim::params::Param;

/// How far the values may go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Only as far as each was tried, since the result cannot be tried.
    Measured,
    /// As far as each field's declaration allows.
    Declared,
    Any,
}

struct Solver<'a> {
    links: &'a Links,
    wish: &'a Wish,
    numbers: Vec<&'a Link>,
    keys: Vec<Param>,
    reach: Reach,
}

impl Links {
    /// The values that come nearest to the wish. If `chosen` already give it, they are the answer, so
    /// that a number which the user has set by its own name is the only one that changes.
    pub fn solve(&self, wish: &Wish, chosen: &[f64], reach: Reach) -> Values {
        let mut keys = self.movable();
        keys.retain(|param| wish.wanted.uses(param) && (param.get)(&wish.wanted) > 0.0);
        keys.sort_by_key(|param| param.key);
        keys.dedup_by_key(|param| param.key);
        let solver = Solver { links: self, wish, numbers: self.numbers().collect(), keys, reach };
        let is_allowed =
            solver.numbers.iter().zip(chosen).all(|(link, &value)| allows(link, value, reach));
        if is_allowed && solver.errors(chosen).iter().all(|&error| error < 0.1 * SAME) {
            return chosen.to_vec();
        }
        solver.solve()
    }
}

/// The least and the most size of a number.
pub fn sizes(link: &Link, reach: Reach) -> [f64; 2] {
    let mut sizes = [link.value.abs() / 100.0, link.value.abs() * 100.0];
    let mut narrow = |[least, most]: [f64; 2]| sizes = [sizes[0].max(least), sizes[1].min(most)];
    if let (Reach::Measured, Effect::Proved { tried, .. }) = (reach, &link.effect) {
        narrow([tried[0].abs(), tried[tried.len() - 1].abs()]);
    }
    if let Some([least, most]) = link.limits.filter(|_| reach != Reach::Any) {
        narrow(if link.value < 0.0 { [-most, -least] } else { [least, most] });
    }
    // A number that is out of its range already may stay as it is.
    [sizes[0].min(link.value.abs()), sizes[1].max(link.value.abs())]
}

pub fn allows(link: &Link, value: f64, reach: Reach) -> bool {
    let [least, most] = sizes(link, reach);
    let keeps_form = reach == Reach::Any || !link.is_whole || value.fract() == 0.0;
    (least..=most).contains(&value.abs()) && keeps_form
}

impl Solver<'_> {
    fn solve(&self) -> Values {
        let old = self.links.values();
        let mut free: Vec<_> = (0..old.len()).collect();
        let mut values = self.nearest(&old, &free);
        let mut best_errors = self.errors(&values);

        // The last links are the least wanted, such as the project's gravity, so they are spared first.
        for index in (0..old.len()).rev() {
            if let Some(spared) = self.with_fixed(&values, &free, index, old[index], &best_errors) {
                values = spared;
                free.retain(|&other| other != index);
            }
        }
        // Whole numbers have the least choice, so they are settled first.
        free.sort_by_key(|&index| !self.numbers[index].is_whole);
        while let Some(&index) = free.first() {
            let link = self.numbers[index];
            let is_whole = link.is_whole && self.reach != Reach::Any;
            let choices = [2, 3, 4, 5].map(|digits| to_digits(values[index], digits));
            let mut choices = choices.into_iter().filter(|&value| allows(link, value, self.reach));
            let short = choices
                .find_map(|value| self.with_fixed(&values, &free, index, value, &best_errors));
            free.remove(0);
            values = short.unwrap_or_else(|| {
                let whole = values[index].abs().round().max(1.0).copysign(link.value);
                values[index] = if is_whole { whole } else { to_digits(values[index], 5) };
                let rest = self.nearest(&values, &free);
                best_errors = self.errors(&rest);
                rest
            });
        }
        values
    }

    /// The values with one of them fixed, if the others can then make up for it.
    fn with_fixed(
        &self,
        values: &[f64],
        free: &[usize],
        index: usize,
        value: f64,
        best_errors: &[f32],
    ) -> Option<Values> {
        let mut fixed = values.to_vec();
        fixed[index] = value;
        if (value / values[index] - 1.0).abs() > 1e-4 {
            let others: Vec<_> = free.iter().copied().filter(|&other| other != index).collect();
            fixed = self.nearest(&fixed, &others);
        }
        let outcome = self.links.predict(&fixed);
        let is_as_good = |((param, error), best): ((&Param, f32), &f32)| {
            let mut swapped = self.wish.wanted;
            swapped.copy(param, &outcome);
            let is_window = crate::analysis::capture::is_window(param);
            let may_drift = !self.wish.is_firm(param) && !is_window;
            let slack = if is_window { 0.02 } else { 0.6 * SAME };
            error <= best + slack || (may_drift && self.wish.moves_alike(swapped, 0.3))
        };
        self.keys.iter().zip(self.errors(&fixed)).zip(best_errors).all(is_as_good).then_some(fixed)
    }

    fn errors(&self, values: &[f64]) -> Vec<f32> {
        let outcome = self.links.predict(values);
        self.keys.iter().map(|param| share_apart(param, &outcome, &self.wish.wanted)).collect()
    }

    /// Least squares on the logarithms of the `free` numbers, in which most effects are straight lines.
    fn nearest(&self, start: &[f64], free: &[usize]) -> Values {
        let at = |point: &[f64]| {
            let mut values = start.to_vec();
            for (&index, step) in free.iter().zip(point) {
                values[index] *= step.exp();
            }
            values
        };
        let bounds = |&index: &usize| {
            sizes(self.numbers[index], self.reach).map(|size| (size / start[index].abs()).ln())
        };
        // What was asked for weighs most, so that a conflict shows in what was not.
        let weight = |param: Param| match (self.wish.asks_for(param), self.wish.is_firm(param)) {
            (true, _) => 10_000.0,
            (false, true) => 1000.0,
            (false, false) => 200.0,
        };
        let weights: Vec<f64> = self.keys.iter().map(|param| weight(param)).collect();
        let residuals = |point: &[f64]| {
            let outcome = self.links.predict(&at(point));
            let residual = |(param, weight): (&Param, &f64)| {
                let ratio = (param.get)(&outcome) / (param.get)(&self.wish.wanted);
                Some(weight * f64::from(ratio).ln()).filter(|residual| residual.is_finite())
            };
            self.keys.iter().zip(&weights).map(residual).collect()
        };
        at(&least_squares::minimise(&free.iter().map(bounds).collect::<Vec<_>>(), residuals))
    }
}
