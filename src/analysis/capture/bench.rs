//! Experiments on a real player: each plays trials on the course, and reads one thing from them.

use super::course::{Course, Floor, Trial};
use super::fitting::Fitting;
use super::take::{Axis, Lag, Precision, Take, presses, velocity};
use super::techniques::Test;
use crate::sim::params::{self, Param};
use crate::sim::{Buttons, Controller, Params};

/// A player that can be put through trials.
pub trait Subject {
    /// Gives one take for each trial. A take ends early if the player does not last.
    fn play(&mut self, trials: &[Trial]) -> anyhow::Result<Vec<Take>>;

    /// The game's keys other than those that run and jump.
    fn spare_keys(&self) -> Vec<String>;

    /// Makes `button` press this key from now on.
    fn bind(&mut self, button: Buttons, key: &str);

    /// Starts the room again, so that nothing is left of what a key has changed.
    fn restart(&mut self);
}

pub struct Bench<'a> {
    pub subject: &'a mut dyn Subject,
    pub lag: Lag,
    pub precision: Precision,
}

/// A time that is counted by pressing a key on ever later ticks, and is not fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Window {
    Coyote,
    Buffer,
    DashCooldown,
}

impl Bench<'_> {
    pub fn play(&mut self, trials: &[Trial]) -> anyhow::Result<Vec<Take>> {
        let mut takes = self.subject.play(trials)?;
        for take in &mut takes {
            self.lag.apply(&mut take.samples);
        }
        Ok(takes)
    }

    pub fn play_one(&mut self, trial: Trial) -> anyhow::Result<Take> {
        let empty = Take { name: trial.name, samples: Vec::new(), first_speed: 0.0, wall: None };
        Ok(self.play(&[trial])?.pop().unwrap_or(empty))
    }

    pub fn decide(&self, test: &Test, takes: &[Take], base: Params) -> Params {
        Fitting::new(test, takes, self.precision).decide(base)
    }

    /// Sets one of the windows in `params` to what the player has.
    pub fn measure(&mut self, window: Window, params: &mut Params) -> anyhow::Result<()> {
        let course = Course::of(*params);
        let ticks = match window {
            Window::Coyote => self.longest(window, params, course.ticks(1.0))?,
            Window::Buffer => self.longest(window, params, course.ticks(0.5))?,
            Window::DashCooldown => {
                let take = self.play_one(course.repeated_dashes(Floor::Stays, 3.0))?;
                cooldown_in(&take, params).unwrap_or(course.ticks(3.0))
            }
        };
        (window.param().set)(params, ticks as f32 / f32::from(params.tick_rate));
        Ok(())
    }

    /// The longest wait, up to `most` ticks, after which a press still jumps.
    fn longest(&mut self, window: Window, params: &Params, most: usize) -> anyhow::Result<usize> {
        let mut works = |ticks: usize| -> anyhow::Result<bool> {
            let take = self.play_one(window.trial(params, ticks, self.lag))?;
            Ok(window.is_open_in(&take, params))
        };
        // The search starts at the length that is expected, so two trials confirm that.
        let expected = window.ticks(params).min(most);
        let mut first_tries = [expected + 1, expected, 8, 16].into_iter();
        let (mut longest, mut too_long) = (0, most + 1);
        while too_long - longest > 1 {
            let next = first_tries.find(|ticks| (longest + 1..too_long).contains(ticks));
            let ticks = next.unwrap_or(usize::midpoint(longest, too_long));
            if works(ticks)? {
                longest = ticks;
            } else {
                too_long = ticks;
            }
        }
        Ok(longest)
    }
}

impl Window {
    pub const ALL: [Self; 3] = [Self::Coyote, Self::Buffer, Self::DashCooldown];

    pub fn param(self) -> Param {
        let key = match self {
            Self::Coyote => "coyote_time",
            Self::Buffer => "buffer_time",
            Self::DashCooldown => "dash_cooldown",
        };
        params::PARAMS.iter().find(|param| param.key == key).unwrap_or(&params::PARAMS[0])
    }

    /// Its length, which is 0 for a character that has no use for it.
    pub fn ticks(self, params: &Params) -> usize {
        let seconds = if params.uses(self.param()) { (self.param().get)(params) } else { 0.0 };
        (seconds * f32::from(params.tick_rate)).round() as usize
    }

    /// A trial that tries it at this length.
    pub fn trial(self, params: &Params, ticks: usize, lag: Lag) -> Trial {
        let course = Course::of(*params);
        match self {
            Self::Coyote => course.late_press(ticks.saturating_sub(lag.jump)),
            Self::Buffer => course.early_press(ticks + lag.jump),
            Self::DashCooldown => {
                course.repeated_dashes(Floor::Stays, params.dash_time + params.dash_cooldown + 0.2)
            }
        }
    }

    /// Whether a take of its trial went as it does when the window has the length that was tried.
    pub fn is_open_in(self, take: &Take, params: &Params) -> bool {
        match self {
            Self::Coyote => jumps_in(take, params) > usize::from(params.air_jumps),
            Self::Buffer => {
                let last_ticks = &take.samples[take.samples.len().saturating_sub(7)..];
                let landing = last_ticks.iter().position(|sample| sample.is_grounded);
                landing.is_some_and(|landing| {
                    last_ticks[landing..].iter().any(|later| !later.is_grounded)
                })
            }
            Self::DashCooldown => cooldown_in(take, params) == Some(self.ticks(params)),
        }
    }
}

/// How many of a take's presses throw the player upwards.
pub fn jumps_in(take: &Take, params: &Params) -> usize {
    presses(&take.samples).filter(|&press| jumps_at(take, press, params)).count()
}

pub fn jumps_at(take: &Take, press: usize, params: &Params) -> bool {
    let speed =
        |index: usize| Some(velocity(take.samples.get(index.checked_sub(1)?..=index)?, Axis::Y));
    let take_off_speed =
        Controller::new(*params).map_or(0.0, |controller| controller.take_off_speed());
    let before = speed(press - 1).unwrap_or(0.0);
    (press..press + 3).filter_map(speed).any(|after| after > before.max(0.0) + 0.1 * take_off_speed)
}

/// The indexes of the samples on which the player moves at about the highest speed of the take.
pub fn at_top_speed(take: &Take, share: f32) -> Vec<usize> {
    let speeds: Vec<_> = take.samples.windows(2).map(|pair| velocity(pair, Axis::X)).collect();
    let top = speeds.iter().copied().fold(0.0, f32::max);
    (1..).zip(speeds).filter(|(_, speed)| *speed >= share * top).map(|(index, _)| index).collect()
}

/// The index on which each dash of a take starts.
pub fn dashes_in(take: &Take, params: &Params) -> Vec<usize> {
    let length = Course::of(*params).ticks(params.dash_time);
    let least = 0.9 * params.dash_distance / params.dash_time;
    let mut starts: Vec<usize> = Vec::new();
    for (index, pair) in (1..).zip(take.samples.windows(2)) {
        let is_over = starts.last().is_none_or(|start| index >= start + length);
        if is_over && pair[1].buttons.has(Buttons::DASH) && velocity(pair, Axis::X) > least {
            starts.push(index);
        }
    }
    starts
}

fn cooldown_in(take: &Take, params: &Params) -> Option<usize> {
    let [first, second, ..] = dashes_in(take, params)[..] else { return None };
    Some(second - first - Course::of(*params).ticks(params.dash_time))
}
