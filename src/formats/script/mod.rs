//! Input scripts: what a `.tas` file says, and how it plays.

mod comment;
mod opening;
mod parser;
pub(crate) mod proof;
mod recording;

pub(crate) use recording::Recording;

use std::sync::Arc;

use super::{AnnotatedLevel, FormatError};
use crate::sim::params::Param;
use crate::sim::{Buttons, Controller, Frame, Level, Params};

/// The buttons for each tick of a run, and the parameter changes along the way.
#[derive(Clone, Debug, Default)]
pub struct Script {
    pub(crate) buttons: Vec<Buttons>,
    /// In order of tick.
    cues: Vec<Cue>,
    /// The levels that it carries, each after the ticks that come before it.
    maps: Vec<(usize, Arc<AnnotatedLevel>)>,
    /// The level and the preset that a recording's comments name.
    pub(crate) level: Option<String>,
    pub(crate) preset: Option<String>,
    pub(crate) level_options: Vec<(String, String)>,
}

/// All that it takes to open a level again.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    /// Its name or path.
    pub level: String,
    /// The options that it was read with, each without its dashes.
    pub options: Vec<(String, String)>,
}

impl From<&str> for Address {
    fn from(level: &str) -> Self {
        Self { level: level.to_owned(), options: Vec::new() }
    }
}

/// A line that takes no time.
#[derive(Clone, Copy, Debug)]
struct Cue {
    /// The number of ticks that come before it.
    tick: usize,
    line: usize,
    /// What a `Set` line sets. A `***` sets nothing.
    set: Option<(Param, f32)>,
}

const LEVEL_COMMENT: &str = "# level: ";
const OPTION_COMMENT: &str = "# read with: --";
/// Starts each line of a level that a script carries.
const MAP_MARK: char = '|';
const PRESET_COMMENT: &str = "# preset: ";

impl Script {
    /// Reads the text of a `.tas` file.
    ///
    /// # Errors
    /// At the first line that is not understood, or that passes a limit.
    pub fn parse(text: &str) -> Result<Self, FormatError> {
        parser::parse(text)
    }

    /// The buttons of each tick, with repeats written out.
    #[must_use]
    pub fn buttons(&self) -> &[Buttons] {
        &self.buttons
    }

    /// The same inputs without the `Set` lines and any levels that it carries, to run under
    /// other numbers.
    #[must_use]
    pub fn without_sets(mut self) -> Self {
        self.cues.retain(|cue| cue.set.is_none());
        self.maps.clear();
        self
    }

    pub(crate) fn without_sets_of(mut self, param: Param) -> Self {
        self.cues.retain(|cue| cue.set.is_none_or(|(set, _)| set.key != param.key));
        self
    }

    /// Plays the script from the spawn, and yields the frame after each tick.
    ///
    /// # Errors
    /// If the body does not fit at the spawn, or `Set` lines lead to numbers that do not work.
    pub fn play<'a>(
        &'a self,
        controller: &Controller,
        level: &'a Level,
    ) -> Result<impl Iterator<Item = Frame> + use<'a>, FormatError> {
        Ok(self.play_with_deaths(controller, level)?.map(|(frame, _)| frame))
    }

    /// As `play`. A frame with a death has the spawn's state, so it comes with where the feet were.
    pub(crate) fn play_with_deaths<'a>(
        &'a self,
        controller: &Controller,
        level: &'a Level,
    ) -> Result<impl Iterator<Item = (Frame, Option<[f32; 2]>)> + use<'a>, FormatError> {
        self.check(controller, level)?;
        let mut controller = self.retune(0, controller)?;
        let mut frame = Frame::start(controller.spawn_state(self.level_after(0, level)));
        Ok(self.buttons.iter().enumerate().map(move |(tick, &buttons)| {
            controller = self.retune(tick, &controller).unwrap_or(controller);
            let level = self.level_after(tick, level);
            let mut before = frame;
            frame = frame.next(&controller, level, buttons);
            let death = frame.events.died.then(|| {
                controller.advance(level, &mut before.state, buttons.input(before.buttons));
                [before.state.x, before.state.y]
            });
            (frame, death)
        }))
    }

    /// Finds any `Set` lines that would fail, so that a run never stops half way.
    pub(crate) fn check(&self, controller: &Controller, level: &Level) -> Result<(), FormatError> {
        let mut controller = *controller;
        if self.sets_at(0).next().is_none() {
            controller
                .spawn(self.level_after(0, level))
                .map_err(|error| FormatError::new(None, error))?;
        }
        for batch in self.cues.chunk_by(|a, b| a.tick == b.tick) {
            controller = self.retune(batch[0].tick, &controller)?;
            let line = self.line_of(batch[0].tick, &["body_width", "body_height"]);
            controller
                .spawn(self.level_after(batch[0].tick, level))
                .map_err(|error| FormatError::new(line, error))?;
        }
        Ok(())
    }

    /// Refuses a script that changes its numbers or its level once it has begun.
    pub(crate) fn check_steady(&self) -> Result<(), FormatError> {
        let is_midway = |tick: usize| (1..self.buttons.len()).contains(&tick);
        if let Some(cue) = self.cues.iter().find(|cue| cue.set.is_some() && is_midway(cue.tick)) {
            return Err(FormatError::new(
                cue.line,
                "a `Set` line can only come before the first tick",
            ));
        }
        if self.maps.iter().any(|(tick, _)| is_midway(*tick)) {
            return Err(FormatError::new(None, "the level was edited part of the way through"));
        }
        Ok(())
    }

    /// The controller after the `Set` lines that follow `tick` ticks. They are checked together,
    /// since numbers that work may be reached through numbers that do not.
    pub(crate) fn retune(
        &self,
        tick: usize,
        controller: &Controller,
    ) -> Result<Controller, FormatError> {
        if self.cues_at(tick).is_empty() {
            return Ok(*controller);
        }
        let mut params = *controller.params();
        for (param, value) in self.sets_at(tick) {
            (param.set)(&mut params, value);
        }
        let has_new_rate = params.tick_rate != controller.params().tick_rate;
        let rate = if has_new_rate { params.tick_rate.into() } else { controller.tick_rate() };
        Controller::with_tick_rate(params, rate)
            .map_err(|error| FormatError::new(self.line_of(tick, &error.keys), error))
    }

    /// The level that it carries for the tick that follows `ticks` others, if any.
    pub(crate) fn map_after(&self, ticks: usize) -> Option<&Arc<AnnotatedLevel>> {
        let index = self.maps.partition_point(|(after, _)| *after <= ticks).checked_sub(1)?;
        Some(&self.maps[index].1)
    }

    fn level_after<'a>(&'a self, ticks: usize, given: &'a Level) -> &'a Level {
        self.map_after(ticks).map_or(given, |level| level)
    }

    pub(crate) fn has_sets(&self) -> bool {
        self.cues.iter().any(|cue| cue.set.is_some())
    }

    /// Whether a `***` follows `tick` ticks.
    pub(crate) fn pauses_at(&self, tick: usize) -> bool {
        self.cues_at(tick).iter().any(|cue| cue.set.is_none())
    }

    /// The keys in which `Set` lines depart from `params`.
    pub(crate) fn overrides(&self, params: &Params) -> Vec<&'static str> {
        let sets = self.cues.iter().filter_map(|cue| cue.set);
        let departs =
            |&(param, value): &(Param, f32)| !params.states(param) || (param.get)(params) != value;
        let mut keys: Vec<_> = sets.filter(departs).map(|(param, _)| param.key).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    fn cues_at(&self, tick: usize) -> &[Cue] {
        let from = &self.cues[self.cues.partition_point(|cue| cue.tick < tick)..];
        &from[..from.partition_point(|cue| cue.tick == tick)]
    }

    fn sets_at(&self, tick: usize) -> impl Iterator<Item = (Param, f32)> {
        self.cues_at(tick).iter().filter_map(|cue| cue.set)
    }

    /// The last line after `tick` ticks that sets one of `keys`.
    fn line_of(&self, tick: usize, keys: &[&str]) -> Option<usize> {
        let sets_one = |cue: &&Cue| cue.set.is_some_and(|(param, _)| keys.contains(&param.key));
        self.cues_at(tick).iter().rfind(sets_one).map(|cue| cue.line)
    }
}

impl From<Vec<Buttons>> for Script {
    fn from(buttons: Vec<Buttons>) -> Self {
        Self { buttons, ..Self::default() }
    }
}
