//! The game's own numbers as sliders, under their names and in their units.

use super::knobs::{Origin, Reading};
use super::screen::{Offer, Overlay};
use super::{Knob, Lab};
use crate::formats::{FormatError, printable};
use crate::game::edits::Linked;
use crate::game::quantities::{QUANTITIES, Quantity};
use crate::sim::dial::{Kind, Range, Unit, number};
use crate::sim::params::Group;
use crate::sim::{ParamError, Params};

pub const GROUP: Group = Group::Settings("Your game");

pub struct LinkedNumber {
    /// Its place in [`QUANTITIES`].
    index: usize,
    /// Its name, and its unit.
    words: (String, String),
    /// What turns the quantity into the number, sign and all.
    factor: f32,
    kind: Kind,
}

impl LinkedNumber {
    fn quantity(&self) -> &'static Quantity {
        &QUANTITIES[self.index]
    }

    /// To four digits, as it would be written.
    fn value(&self, params: &Params) -> f32 {
        let value = (self.quantity().get)(params) * self.factor;
        format!("{value:.3e}").parse().unwrap_or(value)
    }
}

impl Lab {
    /// Puts one slider for each linked quantity at the top of the panel.
    pub fn show_links(&mut self, linked: &Linked) {
        for link in linked.links {
            let Some(index) = QUANTITIES.iter().position(|quantity| quantity.name == link.quantity)
            else {
                continue;
            };
            let measured = (QUANTITIES[index].get)(&linked.measured);
            let value = link.value as f32;
            if !(value / measured).is_normal()
                || self.linked.iter().any(|number| number.index == index)
            {
                continue;
            }
            let step = 10_f32.powf(value.abs().log10().floor() - 1.0).max(0.001);
            let slider = [(2.0 * value).min(0.0), (2.0 * value).max(0.0), step];
            let range = if value < 0.0 { Range::Between(-1e9, -1e-6) } else { Range::Positive };
            let name = link.name.rsplit('/').next().unwrap_or_default();
            let unit = if link.unit.contains(' ') {
                "×".to_owned()
            } else {
                link.unit.replace("/s/s", "/s²")
            };
            let words = (printable(name), printable(&unit));
            self.linked.push(LinkedNumber {
                index,
                words,
                factor: value / measured,
                kind: number(Unit::Times, range, slider),
            });
        }
        if let Some(first) = self.linked.first() {
            self.session.screen.select(Knob::Linked(first.index));
        }
    }

    pub fn set_character_caveat(&mut self, caveat: Option<String>) {
        self.character_caveat = caveat;
    }

    pub fn offer_to_apply(&mut self, preview: String) {
        self.session.screen.open(Overlay::Offer(Offer::Apply(preview)));
    }

    pub(super) fn linked_knobs(&self) -> impl Iterator<Item = Knob> {
        self.linked.iter().map(|number| Knob::Linked(number.index))
    }

    fn linked_number(&self, index: usize) -> Option<&LinkedNumber> {
        self.linked.iter().find(|number| number.index == index)
    }

    /// The name and the unit that the game has for a knob.
    pub fn game_words(&self, knob: Knob) -> Option<&(String, String)> {
        let Knob::Linked(index) = knob else { return None };
        Some(&self.linked_number(index)?.words)
    }

    pub(super) fn read_linked(&self, index: usize) -> Reading {
        let numbers = self.tuning().numbers();
        let number = self.linked_number(index);
        let [value, saved] = [numbers.in_play(), numbers.base]
            .map(|params| number.map_or(0.0, |number| number.value(&params)));
        Reading {
            key: QUANTITIES[index].name,
            label: QUANTITIES[index].name,
            group: GROUP,
            feel: "One of your game's numbers. Its others stay as they are",
            kind: number.map_or(Kind::Flag, |number| number.kind),
            value,
            origin: if value == saved { Origin::File } else { Origin::Tweak },
            has_effect: value != 0.0,
            ghost: None,
        }
    }

    /// Sets one number as editing the game's file would. `None` is the value that the preset's file implies.
    pub(super) fn turn_linked(
        &mut self,
        index: usize,
        value: Option<f32>,
    ) -> Result<(), FormatError> {
        let Some(number) = self.linked_number(index) else { return Ok(()) };
        let Quantity { get, set, .. } = number.quantity();
        let saved = get(&self.tuning().numbers().base);
        let size = value.map_or(saved, |value| (value / number.factor).abs());
        self.retune(self.tuning().tweaked(|params| set(params, size))?)
    }
}

pub(super) fn parse(text: &str) -> Result<f32, ParamError> {
    let value = text.trim().parse().ok().filter(|value: &f32| value.is_normal());
    value.ok_or_else(|| {
        ParamError::new(&[], format!("it must be a number other than 0, not {text}"))
    })
}
