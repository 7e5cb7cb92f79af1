//! Sliders for the numbers in the user's own game, such as `JUMP_VELOCITY`, labelled with the game's names
//! for them. `feellab capture` measures how each of these numbers affects the lab's parameters, and stores
//! that in `Links`.

use std::cell::RefCell;
use std::collections::VecDeque;

use crate::formats::{FormatError, printable};
use crate::game::code::to_digits;
use crate::game::links::{Links, Reach, Values, sizes};
use crate::lab::{Origin, Play, Reading, Slider};
use crate::sim::dial::{Kind, Range, Unit, number};
use crate::sim::params::{Group, PARAMS, Param, twin};
use crate::sim::{ParamError, Params};

pub const GROUP: Group = Group::Settings("Your game");
/// The identifier that all of these sliders share. A slider's identifier must be a `&'static str`, so it
/// cannot be a name that was read from the game.
pub const KEY: &str = "your number";
const MOST_REMEMBERED: usize = 200;

pub struct Linked {
    links: Links,
    labels: Vec<String>,
    movable: Vec<Param>,
    /// A cache from recently used parameters to the values of the game's numbers, newest first. It saves
    /// time, and has a second purpose. Different values can give the same parameters, and the cache makes the
    /// sliders show the values that the user really set.
    known: RefCell<VecDeque<(Params, Values)>>,
}

impl Linked {
    /// Returns the values that the game's numbers would need in order to produce `params`.
    pub fn values(&self, params: Params) -> Values {
        let known = self
            .known
            .borrow()
            .iter()
            .find(|(own, _)| *own == params)
            .map(|(_, values)| values.clone());
        known.unwrap_or_else(|| {
            let latest = self.known.borrow().front().map(|(_, values)| values.clone());
            let values =
                self.links.values_for(params, &latest.unwrap_or_else(|| self.links.values()));
            self.remember(params, values.clone());
            values
        })
    }

    fn remember(&self, params: Params, values: Values) {
        let mut known = self.known.borrow_mut();
        known.push_front((params, values));
        known.truncate(MOST_REMEMBERED);
    }

    /// Returns the range and step of the slider at `index`. The range is the one over which `feellab capture`
    /// measured that number.
    fn kind(&self, index: usize) -> Kind {
        let Some(link) = self.links.numbers().nth(index) else { return Kind::Flag };
        let [least, most] =
            sizes(link, Reach::Measured).map(|size| size.copysign(link.value) as f32);
        let [low, high] = [least.min(most), least.max(most)];
        let step = 10_f32.powf((link.value.abs() as f32).log10().floor() - 1.0);
        number(
            Unit::Times,
            Range::Between(low, high),
            [low, high, step.max(if link.is_whole { 1.0 } else { 0.001 })],
        )
    }

    pub(super) fn new(links: Links) -> Self {
        let labels = links.labels().iter().map(|label| printable(label)).collect();
        let known = RefCell::new(VecDeque::from([(links.measured, links.values())]));
        Self { labels, movable: links.movable(), links, known }
    }

    pub(super) fn count(&self) -> usize {
        self.labels.len()
    }

    pub(super) fn name(&self, index: usize) -> &str {
        self.labels.get(index).map_or(KEY, String::as_str)
    }

    /// Whether a change to `slider` would need new code in the game, because none of the game's existing
    /// numbers has that effect.
    pub fn needs_code(&self, slider: Slider) -> bool {
        let is_movable = |key: &str| {
            self.movable.iter().any(|param| param.key == key || twin(param.key) == Some(key))
        };
        match slider {
            Slider::Param(index) => !is_movable(PARAMS[index].key),
            _ => slider.as_move().is_some_and(|own| !own.is_on(&self.links.measured)),
        }
    }

    pub(in crate::lab) fn read(&self, index: usize, play: &Play) -> Reading {
        let numbers = play.tuning().numbers();
        let value_for = |params| self.values(params).get(index).copied().unwrap_or(0.0) as f32;
        let [saved, value] = [numbers.base, numbers.in_play()].map(value_for);
        Reading {
            key: KEY,
            group: GROUP,
            feel: "A value from your game's files. Changing it changes no others",
            kind: self.kind(index),
            value,
            origin: if value == saved { Origin::File } else { Origin::Tweak },
            has_effect: true,
            ghost: None,
        }
    }

    /// Sets the game's number at `index`, and changes the lab's parameters to match what that edit would do
    /// in the game. If `value` is `None`, the number goes back to its saved value.
    pub(super) fn turn(
        &self,
        index: usize,
        value: Option<f32>,
        play: &mut Play,
    ) -> Result<(), FormatError> {
        let numbers = play.tuning().numbers();
        let saved = self.values(numbers.base);
        let old = self.values(numbers.in_play());
        let Some(value) =
            value.map(|value| to_digits(value.into(), 6)).or(saved.get(index).copied())
        else {
            return Ok(());
        };
        let new = self
            .links
            .with_one(&old, index, value)
            .map_err(|cause| FormatError::new(None, cause))?;
        // Unless the user has changed a parameter directly, calculate it from the saved preset and not from
        // its current value. That way rounding errors do not accumulate, and going back to the saved values
        // gives exactly the saved preset.
        let [from, to] = [&old, &new].map(|values| self.links.moved(numbers.base, &saved, values));
        let tuning = play.tuning().tweaked(|params| {
            let by_ratio = self.links.moved(*params, &old, &new);
            for param in by_ratio.changes_from(*params) {
                let is_untouched = (param.get)(params) == (param.get)(&from);
                params.copy(param, if is_untouched { &to } else { &by_ratio });
            }
        })?;
        self.remember(tuning.params(), new);
        play.retune(tuning)
    }
}

pub fn parse(text: &str) -> Result<f32, ParamError> {
    let value = text.trim().parse().ok().filter(|value: &f32| value.is_normal());
    value.ok_or_else(|| {
        ParamError::new(&[], format!("the value must be a number other than 0, not {text}"))
    })
}
