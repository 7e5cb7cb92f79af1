//! What the lab knows about the user's own game: the movement numbers in its files, and whether the game has
//! changed since `feellab capture` measured it.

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
    /// Whether the user named a preset at start-up, on the command line or in their project's file.
    has_chosen_preset: bool,
    linked: Option<Linked>,
    /// Set if the game has changed since it was captured, so that the captured preset, `game`, is out of
    /// date. It holds the reason.
    stale: Option<Stale>,
    /// A description of the latest change to the game's numbers, and the level checker's report from before
    /// that change. They are kept until a new report is ready to compare with the old one.
    change: Option<(String, Report)>,
}

pub enum GameNews {
    /// The user named a preset on the command line or in their project's file.
    PresetChosen,
    Links(Links),
    /// Numbers in the game's files have changed. The string describes the change, and the level checker's
    /// report is from before the change.
    Changed(String, Option<Report>),
    Stale(Option<Stale>),
}

impl Game {
    /// The game's own numbers, if it has been captured.
    pub fn linked(&self) -> Option<&Linked> {
        self.linked.as_ref()
    }

    /// The name to show for `slider`, such as in the prompt where the user types its value. A slider for one
    /// of the game's numbers has the name that the game uses.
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

    /// Tells the level checker where the parameters in `tuning` come from: a preset that the user chose, a
    /// default preset that is only a stand-in, or a capture that is out of date.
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
                        "The capture is out of date: {new}. Run `feellab capture` to measure your game again"
                    ));
                }
                self.stale = stale;
            }
        }
    }

    /// If the game's numbers have just changed, compares the new `report` with the old one, and tells the
    /// user how the change affected the level.
    pub(super) fn tell_effect(&mut self, report: &Report, play: &mut Play) {
        if let Some((changes, before)) = self.change.take()
            && let Some(effect) = report.change_since(&before, play.level_title())
        {
            play.say(format!("{changes}: {effect}"));
        }
    }
}
