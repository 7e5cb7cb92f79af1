//! The game's own numbers as sliders, under their own names.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::knobs::{Origin, Reading};
use super::screen::{Overlay, Preview};
use super::{Knob, Lab};
use crate::formats::{FormatError, printable};
use crate::game::code::to_digits;
use crate::game::links::{Links, Reach, Values, sizes};
use crate::sim::dial::{Kind, Range, Unit, number};
use crate::sim::params::{Group, PARAMS, Param, twin};
use crate::sim::{ParamError, Params};

pub const GROUP: Group = Group::Settings("Your game");
/// What stands for the name of any of them, where only a fixed word can.
pub const KEY: &str = "your number";
const MOST_REMEMBERED: usize = 200;

pub struct Linked {
    links: Links,
    labels: Vec<String>,
    movable: Vec<Param>,
    /// The values that go with recent parameters, the latest first. Working them out takes a while, and
    /// two sets of values may give the same parameters, of which the user's own is the one to show.
    known: RefCell<VecDeque<(Params, Values)>>,
}

impl Linked {
    fn values(&self, params: Params) -> Values {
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

    /// A slider goes as far as its number was measured.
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
}

impl Lab {
    /// Puts a slider for each of the game's numbers at the top of the panel.
    pub fn show_links(&mut self, links: Links) {
        let labels = links.labels().iter().map(|label| printable(label)).collect();
        let known = RefCell::new(VecDeque::from([(links.measured, links.values())]));
        self.linked = Some(Linked { labels, movable: links.movable(), links, known });
        let selected = self.session.screen.selected();
        if selected.group() == GROUP && self.linked_knobs().all(|knob| knob != selected) {
            self.session.screen.select(Knob::default());
        }
    }

    pub fn select_first_link(&mut self) {
        if let Some(first) = self.linked_knobs().next() {
            self.session.screen.select(first);
        }
    }

    pub fn show_preview(&mut self, lines: Vec<String>, can_write: bool) {
        self.session.notices.clear();
        self.session.screen.open(Overlay::Preview(Preview { lines, can_write, scroll: 0 }));
    }

    /// The values that the sliders of the game's numbers show.
    pub fn linked_values(&self) -> Option<Values> {
        Some(self.linked.as_ref()?.values(self.tuning().params()))
    }

    pub(super) fn linked_knobs(&self) -> impl Iterator<Item = Knob> + use<> {
        (0..self.linked.as_ref().map_or(0, |linked| linked.labels.len())).map(Knob::Linked)
    }

    /// The name by which a knob's value is typed.
    pub fn name_of(&self, knob: Knob) -> &str {
        match (knob, &self.linked) {
            (Knob::Linked(index), Some(linked)) => {
                linked.labels.get(index).map_or(KEY, String::as_str)
            }
            _ => knob.key(),
        }
    }

    /// Whether a knob is one that no number of the open game moves.
    pub fn needs_code(&self, knob: Knob) -> bool {
        let Some(linked) = self.linked.as_ref().filter(|_| self.lesson.is_none()) else {
            return false;
        };
        let is_movable = |key: &str| {
            linked.movable.iter().any(|param| param.key == key || twin(param.key) == Some(key))
        };
        match knob {
            Knob::Param(index) => !is_movable(PARAMS[index].key),
            _ => knob.as_move().is_some_and(|own| !own.is_on(&linked.links.measured)),
        }
    }

    pub(super) fn read_linked(&self, index: usize) -> Reading {
        let numbers = self.tuning().numbers();
        let value_for = |params| {
            self.linked.as_ref().and_then(|linked| linked.values(params).get(index).copied())
        };
        let [saved, value] =
            [numbers.base, numbers.in_play()].map(|params| value_for(params).unwrap_or(0.0) as f32);
        Reading {
            key: KEY,
            group: GROUP,
            feel: "One of your game's numbers. It changes alone",
            kind: self.linked.as_ref().map_or(Kind::Flag, |linked| linked.kind(index)),
            value,
            origin: if value == saved { Origin::File } else { Origin::Tweak },
            has_effect: true,
            ghost: None,
        }
    }

    /// Sets one number as editing the game's file would. `None` is the value that the preset's file implies.
    pub(super) fn turn_linked(
        &mut self,
        index: usize,
        value: Option<f32>,
    ) -> Result<(), FormatError> {
        let Some(linked) = &self.linked else { return Ok(()) };
        let numbers = self.tuning().numbers();
        let saved = linked.values(numbers.base);
        let old = linked.values(numbers.in_play());
        let Some(value) =
            value.map(|value| to_digits(value.into(), 6)).or(saved.get(index).copied())
        else {
            return Ok(());
        };
        let new = linked
            .links
            .with_one(&old, index, value)
            .map_err(|cause| FormatError::new(None, cause))?;
        // Going by the saved preset keeps rounding from adding up, so the saved values give it exactly.
        let [from, to] =
            [&old, &new].map(|values| linked.links.moved(numbers.base, &saved, values));
        let tuning = self.tuning().tweaked(|params| {
            let by_ratio = linked.links.moved(*params, &old, &new);
            for param in by_ratio.changes_from(*params) {
                let is_untouched = (param.get)(params) == (param.get)(&from);
                params.copy(param, if is_untouched { &to } else { &by_ratio });
            }
        })?;
        linked.remember(tuning.params(), new);
        self.retune(tuning)
    }
}

pub(super) fn parse(text: &str) -> Result<f32, ParamError> {
    let value = text.trim().parse().ok().filter(|value: &f32| value.is_normal());
    value.ok_or_else(|| {
        ParamError::new(&[], format!("it must be a number other than 0, not {text}"))
    })
}
