//! Overlays, such as the help, prompts and questions. An overlay is drawn over the lab and receives key
//! presses first. This module also defines what happens when the user accepts each one.

use std::time::Duration;

use super::picker::Picker;
use super::{Effect, Lab, Play, Slider};
use crate::check::Question;
use crate::formats::FormatError;
use crate::sim::params::{Group, Move};

/// There is at most one overlay at a time.
#[derive(Clone, Debug, PartialEq)]
pub enum Overlay {
    Help(HelpPage),
    Picker(Picker),
    Prompt(Prompt),
    Offer(Offer),
    Preview(Preview),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HelpPage {
    Essentials,
    EveryKey,
}

/// A diff that would write the tuned values into the files of the user's game, or the reasons why no such
/// diff could be made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Preview {
    pub lines: Vec<String>,
    pub can_write: bool,
}

/// A one-line question that the user answers with a single key. Play continues while it is shown.
#[derive(Clone, Debug, PartialEq)]
pub enum Offer {
    /// Offers to quit. The user has typed `letter`, which is from a non-Latin alphabet, so their keyboard may
    /// have no `q`.
    Quit { letter: char },
    /// Offers to end a blind comparison before its last round.
    EndBlind,
    /// Offers to restore the unsaved parameter changes of an earlier process that was killed. The string
    /// holds those changes as TOML tables, in the format of a presets file.
    Restore(String),
    /// Offers to make the lab start next time with this preset, which has just been saved.
    StartWith(String),
    /// A question from the level checker about the level. The user answers with a digit key.
    Question(Question),
    /// Offers to enable moves that the level needs, such as a dash. Accepting switches to `preset` if there
    /// is one, and otherwise turns the moves on in the current preset.
    Moves { missing: Vec<Move>, preset: Option<String> },
}

/// A line that the user is typing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prompt {
    pub purpose: Purpose,
    pub text: String,
    /// Why the text was rejected. The error is cleared when the user changes the text.
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Value(Slider),
    PresetName,
}

impl Overlay {
    /// Performs the overlay's action when the user accepts it. The caller has already closed the overlay. If
    /// the user's input is not valid, this opens the overlay again.
    pub(super) fn accept(self, lab: &mut Lab, at: Duration) {
        match self {
            Self::Prompt(mut prompt) => {
                if let Err(error) = prompt.answer(lab) {
                    prompt.error = Some(error.cause().to_owned());
                    lab.show(Self::Prompt(prompt));
                }
            }
            Self::Picker(picker) => match picker.chosen() {
                Some(entry) => entry.choice.take(lab, at),
                None => lab.show(Self::Picker(picker)),
            },
            Self::Offer(offer) => offer.accept(lab),
            Self::Preview(preview) => {
                lab.effects.extend(preview.can_write.then_some(Effect::WriteApply));
            }
            Self::Help(_) => {}
        }
    }
}

impl Prompt {
    fn answer(&self, lab: &mut Lab) -> Result<(), FormatError> {
        let text = self.text.trim();
        if text.is_empty() {
            return Ok(());
        }
        if let Purpose::Value(slider) = self.purpose {
            let value = slider.parse(text).map_err(|error| FormatError::new(None, error))?;
            return slider.set(lab, value);
        }
        if lab.lesson().is_some() {
            lab.course.finish(text, &mut lab.session, &mut lab.effects)?;
        } else {
            lab.tuning().check_name_is_free(text)?;
        }
        lab.effects.push(Effect::SaveAs(text.to_owned()));
        Ok(())
    }
}

impl Offer {
    /// If the level needs any moves that are turned off, returns an offer to enable them.
    pub fn of_missing_moves(play: &Play) -> Option<Self> {
        let tuning = play.tuning();
        let missing = play.level().missing_moves(&tuning.params());
        let has_them = |name: &String| {
            tuning.presets().get(name).is_some()
                && play.level().missing_moves(&tuning.numbers_of(name).own).is_empty()
        };
        let preset = play.level().needs.preset.clone().filter(has_them);
        (!missing.is_empty()).then_some(Self::Moves { missing, preset })
    }

    /// Returns an offer to make the current preset the one that the lab starts with. Returns `None` if the
    /// lab already starts with that preset.
    pub fn to_start_with_preset(lab: &Lab) -> Option<Self> {
        let presets = lab.tuning().presets();
        let chosen = lab.settings().preset.as_ref().and_then(|name| presets.get(name));
        let in_play = lab.tuning().name();
        (chosen.unwrap_or(presets.first()).name != in_play)
            .then(|| Self::StartWith(in_play.to_owned()))
    }

    fn accept(self, lab: &mut Lab) {
        match self {
            Self::Quit { .. } => lab.effects.push(Effect::Quit),
            Self::EndBlind => lab.comparisons.end(&mut lab.session),
            Self::Restore(text) => restore(&text, lab),
            Self::StartWith(preset) => lab.effects.push(Effect::StartWith(preset)),
            Self::Moves { missing, preset } => {
                lab.session.play.get_moves(&missing, preset.as_deref());
                if let Some(&first) = missing.first() {
                    lab.session.screen.select(Slider::Group(Group::Move(first)));
                }
            }
            Self::Question(_) => {}
        }
    }
}

/// Restores the presets and the settings in `text`, which is an earlier lab's [`Lab::unsaved_text`].
fn restore(text: &str, lab: &mut Lab) {
    let tables = text.parse::<toml::Table>();
    let (mut restored, is_all) =
        lab.session.play.restore_tweaks(tables.as_ref().unwrap_or(&toml::Table::new()));
    // The settings are written there as comments, since they belong in another file.
    for (key, value) in text.lines().filter_map(|line| line.strip_prefix("# ")?.split_once(" = ")) {
        if let Some(slider @ Slider::Setting(_)) = Slider::with_key(key)
            && slider.parse(value).is_ok_and(|value| slider.set(lab, value).is_ok())
        {
            restored.push(format!("{key} {value}"));
        }
    }
    if is_all && tables.is_ok() {
        lab.effects.push(Effect::ForgetOldTweaks);
        lab.say(format!(
            "Restored: {}",
            if restored.is_empty() { "nothing".to_owned() } else { restored.join("; ") }
        ));
    } else {
        lab.warn("Some changes could not be restored. They will all be printed when you quit");
    }
}
