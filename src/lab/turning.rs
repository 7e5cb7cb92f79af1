//! Selecting sliders and changing their values.

use super::history::Step;
use super::settings::DIALS;
use super::{Detail, Lab, Slider};
use crate::formats::FormatError;
use crate::sim::params::{PARAMS, Param};

impl Slider {
    /// Selects the slider that is `steps` places further down the panel. If the help, a diff or a searchable
    /// list is open, scrolls that instead.
    pub(super) fn select_further(self, lab: &mut Lab, steps: i32) {
        if lab.session.screen.scroll_overlay(steps) {
            return;
        }
        if self.steps_out(lab, steps) {
            lab.session.screen.reveal(Detail::Everything);
        }
        let next = self.stepped(lab, steps);
        lab.session.screen.select(next);
    }

    pub(super) fn adjust(self, lab: &mut Lab, steps: i32) {
        let reading = self.read(lab);
        let outcome = self.set(lab, reading.kind.stepped(reading.value, steps));
        lab.session.play.warn_if_refused(outcome);
    }

    /// Resets the slider to its saved value. If this is a group's heading, resets every parameter in the
    /// group.
    pub(super) fn reset(self, lab: &mut Lab) {
        let base = lab.tuning().numbers().base;
        let is_reset = |param: &Param| param.key == self.key() || self == Self::Group(param.group);
        let outcome = self.undoably(lab, |lab| match self {
            Self::Linked(index) => lab.game.turn(index, None, &mut lab.session.play),
            Self::Setting(index) => self.turn(lab, (DIALS[index].get)(lab.preferences.saved())),
            Self::Param(_) | Self::Group(_) => lab.session.play.tweak(|params| {
                for param in PARAMS.iter().filter(|param| is_reset(param)) {
                    params.copy(param, &base);
                }
            }),
        });
        lab.session.play.warn_if_refused(outcome);
    }

    /// Sets the slider's value, and adds one undo step.
    pub(super) fn set(self, lab: &mut Lab, value: f32) -> Result<(), FormatError> {
        self.undoably(lab, |lab| self.turn(lab, value))
    }

    /// Sets the slider's value without adding an undo step.
    pub(super) fn turn(self, lab: &mut Lab, value: f32) -> Result<(), FormatError> {
        let play = &mut lab.session.play;
        play.clear_notice();
        match self {
            Self::Param(index) => play.tweak(|params| (PARAMS[index].set)(params, value)),
            Self::Linked(index) => lab.game.turn(index, Some(value), play),
            Self::Setting(index) => {
                (DIALS[index].set)(&mut lab.preferences.in_use, value);
                Ok(())
            }
            Self::Group(group) => {
                let is_on = value != 0.0;
                lab.session.screen.set_folded(group, !is_on && group.as_move().is_none());
                group.as_move().map_or(Ok(()), |own| play.turn_move(own, is_on))
            }
        }
    }

    fn undoably(
        self,
        lab: &mut Lab,
        change: impl FnOnce(&mut Lab) -> Result<(), FormatError>,
    ) -> Result<(), FormatError> {
        let numbers = lab.tuning().numbers();
        let before = self.read(lab).value;
        change(lab)?;
        lab.session.play.remember_numbers(numbers);
        if let Self::Setting(index) = self
            && self.read(lab).value != before
        {
            lab.session.play.remember(Step::Setting { dial: &DIALS[index], before });
        }
        Ok(())
    }
}
