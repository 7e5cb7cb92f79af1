//! The guided lesson. Each step plays in a session of its own, so the user's own session is not touched.

mod course;
mod guess;
mod steps;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub(super) use course::Course;
pub use guess::Guess;
pub use steps::STEPS;

use super::hints::fill;
use super::{Lab, Play, Slider};
use crate::analysis::diagnosis::{Traits, complaints};
use crate::analysis::measure::{FIGURES, Figures};
use crate::sim::{Controller, Frame, JumpKind, Params};

/// One step of the lesson, as far as the learner has got with it.
pub struct Lesson {
    index: usize,
    /// What the step's feel measured before the learner tuned it.
    before: Figures,
    /// The option that the learner chose for the step's guess.
    guess: Option<usize>,
    /// Whether that guess was right, in words, once that is known.
    judgement: Option<String>,
    /// What was learned, once the step is done.
    learned: Option<String>,
}

/// What the tick that was just played means for a step.
pub enum Attempt {
    NotYet,
    /// The learner reached the flag, but has not made the change that this text asks for.
    WithoutChange(&'static str),
    Done {
        learned: String,
    },
}

/// One step of the lesson. In its texts, a name in braces is replaced: a command by its key, and a slider or a
/// measured figure by its value. `{was_air_ms}` is the figure `air_ms` at the start of the step.
pub struct Step {
    /// The step's number in a learner's saved progress. It stays the same when the steps are reordered.
    pub id: usize,
    pub title: &'static str,
    pub map: &'static str,
    pub feel: Feel,
    /// The keys of the sliders that show. The first is selected.
    pub sliders: &'static [&'static str],
    pub intro: &'static str,
    pub guess: Option<Guess>,
    /// What to change first, and how to ask for it.
    pub change: Option<(Change, &'static str)>,
    /// What to do then, and how to ask for it.
    pub deed: (Deed, &'static str),
    pub learned: &'static str,
}

/// The numbers that a step starts from.
pub enum Feel {
    TightWith(&'static [(&'static str, &'static str)]),
    /// A character with a fault to find. The learner's changes to it are not added to their own feel.
    Broken(&'static [(&'static str, &'static str)]),
    /// All that the learner has chosen so far.
    Own,
}

/// The change that a step asks for. Most are about the step's first slider.
#[derive(Clone, Copy)]
pub enum Change {
    AtLeast(f32),
    AtMost(f32),
    Any,
    AnyBut(&'static str),
    /// Any change after which the diagnosis has no complaint.
    Mended,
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
    /// The id of the step to come back to. It is 0 until the lesson has been opened.
    step: usize,
    done: BTreeSet<usize>,
    /// The values that the learner has chosen, by key.
    numbers: BTreeMap<String, String>,
}

impl Lesson {
    pub fn step(&self) -> &'static Step {
        &STEPS[self.index]
    }

    /// The step's number and the count of steps, such as "3/15".
    pub fn place(&self) -> String {
        format!("{}/{}", self.index + 1, STEPS.len())
    }

    pub fn is_last(&self) -> bool {
        self.index + 1 == STEPS.len()
    }

    pub fn learned(&self) -> Option<&str> {
        self.learned.as_deref()
    }

    pub fn judgement(&self) -> Option<&str> {
        self.judgement.as_deref()
    }

    /// The step's question. It is `None` once the learner has answered it or has moved a slider.
    pub fn open_guess(&self, play: &Play) -> Option<&'static Guess> {
        let is_open = self.guess.is_none() && !play.tuning().has_tweaks() && self.learned.is_none();
        self.step().guess.as_ref().filter(|_| is_open)
    }

    /// The step's introduction. For a broken character, its first complaint is shown instead once the learner
    /// has guessed.
    pub fn story(&self, lab: &Lab) -> String {
        let is_mending =
            matches!(self.step().feel, Feel::Broken(_)) && self.open_guess(lab.play()).is_none();
        if !is_mending {
            return self.say(self.step().intro, lab);
        }
        let traits = Traits::of(lab.controller());
        let Some(complaint) = complaints(traits).next() else {
            return "The lab finds nothing to complain of now.".to_owned();
        };
        let judgement = self.judgement().filter(|_| !lab.tuning().has_tweaks()).unwrap_or_default();
        let finding = (complaint.finding)(&traits);
        let limit = complaint.limit_in_words();
        format!("{judgement} {finding}. The lab calls that “{}” {limit}.", complaint.name)
            .trim_start()
            .to_owned()
    }

    /// Fills in one of the step's texts with the learner's own keys and figures.
    pub fn say(&self, text: &str, lab: &Lab) -> String {
        let filled = fill(text, |name| {
            let (key, figures) = match name.strip_prefix("was_") {
                Some(key) => (key, &self.before),
                None => (name, lab.play().figures()),
            };
            let figure = || Some(FIGURES.iter().find(|figure| figure.key == key)?.text(figures));
            let slider = || Slider::with_key(name).map(|slider| slider.read(lab));
            match name {
                "key_mode" => Some(
                    lab.play()
                        .with_keys(steps::key_mode(lab.transport().pad().keyboard.has_releases())),
                ),
                "press" => {
                    let (reason, is_inferred) = lab.play().outlook().latest().press?;
                    Some(reason.told(is_inferred, lab.controller().tick_rate()))
                }
                _ => figure().or_else(|| slider().map(|slider| slider.kind.text(slider.value))),
            }
        });
        lab.play().with_keys(&filled)
    }

    pub(super) fn judge_attempt(&self, lab: &Lab) -> Attempt {
        let step = self.step();
        let (deed, _) = step.deed;
        match step.change {
            _ if self.learned.is_some() || !deed.is_done(lab.timeline().past()) => Attempt::NotYet,
            _ if self.has_change(lab) => Attempt::Done { learned: self.say(step.learned, lab) },
            Some((_, change)) if deed == Deed::ReachFlag => Attempt::WithoutChange(change),
            _ => Attempt::NotYet,
        }
    }

    /// Whether the sliders are as the step asks.
    pub fn has_change(&self, lab: &Lab) -> bool {
        let mut readings = self.step().sliders().map(|slider| slider.read(lab));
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
            Some((Change::Mended, _)) => complaints(Traits::of(lab.controller())).next().is_none(),
            Some((Change::Any, _)) => {
                readings.any(|reading| reading.origin == super::Origin::Tweak)
            }
        }
    }
}

impl Step {
    pub fn sliders(&self) -> impl Iterator<Item = Slider> + use<> {
        self.sliders.iter().filter_map(|key| Slider::with_key(key))
    }

    pub(super) fn params(&self, progress: &Progress) -> Params {
        match self.feel {
            Feel::TightWith(numbers) | Feel::Broken(numbers) => tight_with(numbers.iter().copied()),
            Feel::Own => progress.params(),
        }
    }
}

impl Deed {
    /// Whether the player did this on the last frame of `past`.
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
    /// Whether this looks like somebody's first time: they are in the playground, and have never opened the lesson.
    pub fn is_first_start(&self, play: &Play) -> bool {
        *self == Self::default() && play.transport().address().level == "playground"
    }

    pub fn is_done(&self, index: usize) -> bool {
        self.done.contains(&STEPS[index].id)
    }

    /// The preset Tight, with the values that the learner has chosen.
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
