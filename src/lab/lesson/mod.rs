//! The guided lesson. Each step has its own level, parameters and screen state, so the lesson does not
//! disturb what the user was working on.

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

/// The learner's state in one step of the lesson.
pub struct Lesson {
    index: usize,
    /// Measurements of the player's movement, such as jump height, from before the learner changed anything
    /// in this step.
    before: Figures,
    /// The index of the option that the learner chose in the step's multiple-choice question.
    guess: Option<usize>,
    /// The sentence that tells the learner whether their answer was right. It is `None` until that is known.
    judgement: Option<String>,
    /// The closing text that explains what the step taught. It is `None` until the step is done.
    learned: Option<String>,
}

/// Whether the learner completed the step on the tick that was just played.
pub enum Attempt {
    NotYet,
    /// The learner reached the goal flag without making the parameter change that the step requires. The
    /// string is the instruction for that change.
    WithoutChange(&'static str),
    Done {
        learned: String,
    },
}

/// The definition of one step of the lesson. Its texts can contain placeholders in braces. A command's name
/// is replaced by the key that is bound to it, and the name of a slider or a measurement is replaced by its
/// value. The prefix `was_` gives a measurement from the start of the step, as in `{was_air_ms}`.
pub struct Step {
    /// The ID that identifies this step in a learner's saved progress. It stays the same when the steps are
    /// reordered.
    pub id: usize,
    pub title: &'static str,
    pub map: &'static str,
    pub feel: Feel,
    /// The names of the sliders to show, such as `max_speed`. The first is selected.
    pub sliders: &'static [&'static str],
    pub intro: &'static str,
    pub guess: Option<Guess>,
    /// The parameter change that the learner must make first, and the instruction that asks for it.
    pub change: Option<(Change, &'static str)>,
    /// What the learner must then do in the level, and the instruction that asks for it.
    pub deed: (Deed, &'static str),
    pub learned: &'static str,
}

/// The parameters that a step starts with.
pub enum Feel {
    TightWith(&'static [(&'static str, &'static str)]),
    /// Parameters with a deliberate fault for the learner to find. Changes made in such a step are not added
    /// to the values that the learner keeps.
    Broken(&'static [(&'static str, &'static str)]),
    /// The preset Tight, with all the values that the learner has chosen so far.
    Own,
}

/// The parameter change that a step requires. `AtLeast`, `AtMost` and `AnyBut` apply to the step's first
/// slider.
#[derive(Clone, Copy)]
pub enum Change {
    AtLeast(f32),
    AtMost(f32),
    Any,
    AnyBut(&'static str),
    /// Any change after which the lab's diagnosis finds no problem, such as "floaty", with the movement.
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

/// The learner's progress, which is saved between launches of the program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// The id of the step to come back to. It is 0 until the lesson has been opened.
    step: usize,
    done: BTreeSet<usize>,
    /// The values that the learner has chosen, by parameter name.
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

    /// Returns the step's introduction. In a `Feel::Broken` step, once the learner has answered the question
    /// or moved a slider, returns the first problem that the diagnosis finds instead.
    pub fn story(&self, lab: &Lab) -> String {
        let is_mending =
            matches!(self.step().feel, Feel::Broken(_)) && self.open_guess(lab.play()).is_none();
        if !is_mending {
            return self.say(self.step().intro, lab);
        }
        let traits = Traits::of(lab.controller());
        let Some(complaint) = complaints(traits).next() else {
            return "The lab finds no more faults.".to_owned();
        };
        let judgement = self.judgement().filter(|_| !lab.tuning().has_tweaks()).unwrap_or_default();
        let finding = (complaint.finding)(&traits);
        let limit = complaint.limit_in_words();
        format!("{judgement} {finding}. Anything {limit} counts as “{}”.", complaint.name)
            .trim_start()
            .to_owned()
    }

    /// Replaces the placeholders in `text` with the learner's key bindings, slider values and measurements.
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

    /// Whether the learner has made the parameter change that the step requires.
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
    /// Whether the user seems to be new: they are on the level `playground`, and have never opened the
    /// lesson.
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

/// Returns the preset Tight with these values applied in order. A value is skipped if it would make the
/// parameters invalid.
fn tight_with<'a>(numbers: impl Iterator<Item = (&'a str, &'a str)>) -> Params {
    numbers.fold(Params::TIGHT, |params, (key, value)| {
        let mut changed = params;
        let works = changed.set(key, value).is_ok() && Controller::new(changed).is_ok();
        if works { changed } else { params }
    })
}
