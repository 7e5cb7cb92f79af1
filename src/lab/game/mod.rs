//! What the lab knows of the user's own game: its numbers, and whether it has changed.

mod linked;

pub use linked::{GROUP, KEY, parse};

use super::session::Session;
use super::{Play, Slider, Tuning};
use crate::check::{Character, Report};
use crate::formats::FormatError;
use crate::game::PRESET;
use crate::game::drift::Stale;
use crate::game::links::Links;
use linked::Linked;

#[derive(Default)]
pub struct Game {
    /// Whether the user said, on starting, which preset is their character.
    has_chosen_preset: bool,
    linked: Option<Linked>,
    /// Why the preset `game` no longer describes the game.
    stale: Option<Stale>,
    /// A change to the game's numbers, with the report from before it. It waits for the next report.
    change: Option<(String, Report)>,
}

pub enum GameNews {
    /// The user named a preset on the command line or in their project's file.
    PresetChosen,
    Links(Links),
    /// Numbers in the game's files have changed, as the text says. The report is from before that.
    Changed(String, Option<Report>),
    Stale(Option<Stale>),
}

impl Game {
    /// The game's own numbers, if it has been captured.
    pub fn linked(&self) -> Option<&Linked> {
        self.linked.as_ref()
    }

    /// The name by which a slider's value is typed.
    pub fn name_of(&self, slider: Slider) -> &str {
        match (slider, &self.linked) {
            (Slider::Linked(index), Some(linked)) => linked.name(index),
            _ => slider.key(),
        }
    }

    pub(super) fn sliders(&self) -> impl Iterator<Item = Slider> + use<> {
        (0..self.linked.as_ref().map_or(0, Linked::count)).map(Slider::Linked)
    }

    pub(super) fn turn(
        &self,
        index: usize,
        value: Option<f32>,
        play: &mut Play,
    ) -> Result<(), FormatError> {
        self.linked.as_ref().map_or(Ok(()), |linked| linked.turn(index, value, play))
    }

    /// Whose numbers `tuning` has, as the checker needs to know.
    pub(super) fn character(&self, tuning: &Tuning) -> Character {
        let is_untouched = tuning.name() == tuning.presets().first().name && !tuning.has_tweaks();
        match &self.stale {
            Some(stale) if tuning.name() == PRESET => Character::Stale(stale.clone()),
            _ if is_untouched && !self.has_chosen_preset => {
                Character::Borrowed(tuning.name().to_owned())
            }
            _ => Character::Chosen,
        }
    }

    pub(super) fn hear(&mut self, news: GameNews, Session { play, screen }: &mut Session) {
        match news {
            GameNews::PresetChosen => self.has_chosen_preset = true,
            GameNews::Links(links) => {
                let is_new = self.linked.replace(Linked::new(links)).is_none();
                let selected = screen.selected();
                let is_gone =
                    selected.group() == GROUP && self.sliders().all(|slider| slider != selected);
                if is_gone || (is_new && self.sliders().next().is_some()) {
                    screen.select(self.sliders().next().unwrap_or_default());
                }
            }
            GameNews::Changed(changes, before) => {
                play.say(format!("Your game has changed: {changes}"));
                self.change = before.map(|before| (changes, before));
            }
            GameNews::Stale(stale) => {
                if let Some(new) = stale.as_ref().filter(|_| stale != self.stale) {
                    play.warn(format!(
                        "Since the capture, {new}. Run `feellab capture` to measure it again"
                    ));
                }
                self.stale = stale;
            }
        }
    }

    /// Says what the last change in the game has done to the level, now that there is a new report.
    pub(super) fn tell_effect(&mut self, report: &Report, play: &mut Play) {
        if let Some((changes, before)) = self.change.take()
            && let Some(effect) = report.change_since(&before, play.level_title())
        {
            play.say(format!("{changes}: {effect}"));
        }
    }
}
