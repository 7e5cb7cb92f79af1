//! A level, with what its file and its project say about it. No tick depends on any of that.

use std::ops::{Deref, DerefMut};

use super::FormatError;
use crate::sim::params::Move;
use crate::sim::{Controller, Level, Params, Rect, State};

#[derive(Clone, Debug)]
pub(crate) struct AnnotatedLevel {
    pub map: Level,
    pub needs: Needs,
    pub source: SourceNotes,
}

/// What its maker says that it takes to finish it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Needs {
    pub moves: Vec<Move>,
    /// A preset that has those moves.
    pub preset: Option<String>,
    /// The least window, in ticks, that its project allows a jump.
    pub min_window: Option<usize>,
    /// The names of the objects that must all be within reach.
    pub reach: Vec<String>,
}

/// Facts about the level's file, for messages.
#[derive(Clone, Debug, Default)]
pub(crate) struct SourceNotes {
    pub spawn_line: Option<usize>,
    pub warning: Option<String>,
    pub caveats: Caveats,
    /// Which room of its file it is, from 1, and how many there are.
    pub room: Option<[usize; 2]>,
    pub things: Vec<Thing>,
    /// Where its bottom left corner is in its file, and the width of a tile there.
    pub frame: Option<([f32; 2], f32)>,
}

/// An object of an imported room.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Thing {
    /// Its main name comes first.
    pub names: Vec<String>,
    /// The tile that its feet are in.
    pub feet: [i32; 2],
    pub bounds: Rect,
    pub is_pickup: bool,
}

/// Something that only the user can settle.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Doubt {
    pub about: About,
    /// The tiles to mark on the map.
    pub places: Vec<[i32; 2]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum About {
    Start,
    End,
    /// What things of this name are.
    Name(String),
}

/// What was guessed, ignored or rounded in reading a level, and could change a verdict.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Caveats {
    pub summary: String,
    pub lines: Vec<String>,
    pub doubts: Vec<Doubt>,
    /// What might give a way that the lab cannot see. There is no such list for our own levels.
    pub unknowns: Option<Vec<String>>,
}

impl AnnotatedLevel {
    /// `map`, with the name, hint and notes of this level.
    pub fn with_map(&self, mut map: Level) -> Self {
        map.name.clone_from(&self.name);
        map.hint.clone_from(&self.hint);
        let source = SourceNotes { spawn_line: None, ..self.source.clone() };
        Self { map, needs: self.needs.clone(), source }
    }

    /// Whether the two differ at most in where they were read from.
    pub fn says_the_same(&self, other: &Self) -> bool {
        self.map == other.map && self.needs == other.needs
    }

    /// Why a search of this level cannot show that the game's room is impossible. `borrowed` is the
    /// name of the preset, if the user has not chosen it.
    pub fn why_unproved(&self, borrowed: Option<&str>) -> Vec<String> {
        let Some(unknowns) = &self.source.caveats.unknowns else { return Vec::new() };
        let preset = borrowed.map(|name| format!("{name} is not your character"));
        preset.into_iter().chain(unknowns.iter().cloned()).collect()
    }

    /// The objects that its project wants within reach, or else its pickups.
    pub fn things_to_reach(&self) -> impl Iterator<Item = &Thing> {
        let is_wanted = |thing: &&Thing| match &self.needs.reach[..] {
            [] => thing.is_pickup,
            wanted => wanted.iter().any(|wanted| thing.is_called(wanted)),
        };
        self.source.things.iter().filter(is_wanted)
    }

    /// The moves that its file says it needs, and that `params` has off.
    pub fn missing_moves(&self, params: &Params) -> Vec<Move> {
        self.needs.moves.iter().copied().filter(|own| !own.is_on(params)).collect()
    }

    /// As [`Controller::spawn`], with the spawn's line in the error.
    pub fn spawn_for(&self, controller: &Controller) -> Result<State, FormatError> {
        controller.spawn(self).map_err(|error| FormatError::new(self.source.spawn_line, error))
    }
}

impl Thing {
    pub fn name(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }

    pub fn is_called(&self, wanted: &str) -> bool {
        self.names.iter().any(|name| super::names::is_called(name, wanted))
    }
}

impl From<Level> for AnnotatedLevel {
    fn from(map: Level) -> Self {
        Self { map, needs: Needs::default(), source: SourceNotes::default() }
    }
}

impl Deref for AnnotatedLevel {
    type Target = Level;

    fn deref(&self) -> &Level {
        &self.map
    }
}

impl DerefMut for AnnotatedLevel {
    fn deref_mut(&mut self) -> &mut Level {
        &mut self.map
    }
}
