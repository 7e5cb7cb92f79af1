//! A short course for a player whose techniques are known, which finds only their numbers.

use super::bench::{Bench, Subject, Window};
use super::course::{Course, Trial};
use super::figures::{with_fall_cap, with_true_jump};
use super::fitting::Fitting;
use super::take::{Axis, Lag, Precision, Take};
use super::{techniques, tidy};
use crate::sim::{Controller, Params};

#[derive(Clone)]
pub struct Checkup {
    /// The numbers that fit its takes.
    pub params: Params,
    /// Those of the course come first, and then one for each of `windows`.
    pub takes: Vec<Take>,
    /// The windows that the player has, each tried at its full length.
    pub windows: Vec<Window>,
    pub lag: Lag,
    pub precision: Precision,
}

impl Checkup {
    /// Plays the course, and fits a player that is expected to be near `expected`.
    pub fn take(
        subject: &mut dyn Subject,
        expected: Params,
        precision: Precision,
    ) -> anyhow::Result<Self> {
        let windows =
            Window::ALL.into_iter().filter(|window| window.ticks(&expected) > 0).collect();
        let mut takes = subject.play(&Course::of(expected).trials())?;
        let lag = Lag::of(&takes[0], &takes[1]);
        for take in &mut takes {
            lag.apply(&mut take.samples);
        }
        let precision = precision.seeing(&takes);
        let mut checkup = Self { params: expected, takes, windows, lag, precision };
        let edges = checkup.trials(expected).split_off(checkup.takes.len());
        let edges = checkup.bench(subject).play(&edges)?;
        checkup.takes.extend(edges);
        checkup.refit();
        Ok(checkup)
    }

    pub fn bench<'a>(&self, subject: &'a mut dyn Subject) -> Bench<'a> {
        Bench { subject, lag: self.lag, precision: self.precision }
    }

    /// The trial for each take, timed for a player with these numbers.
    pub fn trials(&self, params: Params) -> Vec<Trial> {
        let edges = self
            .windows
            .iter()
            .map(|window| window.trial(&params, window.ticks(&params), self.lag));
        Course::of(params).trials().into_iter().chain(edges).collect()
    }

    /// How many of the takes are those of the course.
    pub fn course_length(&self) -> usize {
        self.takes.len() - self.windows.len()
    }

    /// Fits every number that the takes show anew. The techniques and the windows stay as they are.
    pub fn refit(&mut self) {
        let takes = &self.takes[..self.course_length()];
        let mut params = with_fall_cap(self.params, takes, self.precision);
        for test in techniques::ALL {
            let fitting = Fitting::new(test, takes, self.precision);
            params = if fitting.has_takes() { fitting.refit(params) } else { params };
        }
        params = with_fall_cap(params, takes, self.precision);
        self.params = tidy(with_true_jump(params, takes, self.precision));
    }

    /// The index of each take that `params` do not follow, with the axis along which they do not.
    pub fn strays(&self, params: Params) -> Vec<(usize, Axis)> {
        let controller = Controller::new(params).ok();
        let follows = |take: &Take, axis| {
            take.samples.len() > 2
                && controller.is_some_and(|own| take.is_followed_along(axis, &own, self.precision))
        };
        let all = (0..self.takes.len()).flat_map(|index| [(index, Axis::X), (index, Axis::Y)]);
        all.filter(|&(index, axis)| !follows(&self.takes[index], axis)).collect()
    }

    /// Whether the lab follows every run. If it does not, a take may stray along x by chance.
    pub fn follows_runs(&self) -> bool {
        self.unfollowed(self.params).iter().all(|(_, axis)| *axis == Axis::Y)
    }

    /// The name of each take of the course that `params` do not follow, with the axis.
    pub fn unfollowed(&self, params: Params) -> Vec<(&'static str, Axis)> {
        let of_course =
            self.strays(params).into_iter().filter(|(index, _)| *index < self.course_length());
        of_course.map(|(index, axis)| (self.takes[index].name, axis)).collect()
    }

    /// Whether `params` fit every take about as well as the fitted numbers do.
    pub fn is_fitted_by(&self, params: Params) -> bool {
        let [Ok(own), Ok(other)] = [self.params, params].map(Controller::new) else { return false };
        let Precision { noise, .. } = self.precision;
        self.takes[..self.course_length()].iter().all(|take| {
            [Axis::X, Axis::Y].into_iter().all(|axis| {
                take.error(&other, axis, noise) <= take.error(&own, axis, noise) + noise
            })
        })
    }
}
