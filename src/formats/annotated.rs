//! A level, with what its file and its project say about it. No tick depends on any of that.

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::names::without_number;
use super::{Coordinates, Doubt, FormatError, Note, Place};
use crate::sim::params::Move;
use crate::sim::{Controller, Level, Params, Rect, State, Thing, ThingKind, Tile};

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
    /// Whether it is meant to be closed, as a gate for a later move is.
    pub no_route: bool,
    /// Whether any doubt counts against it, even one that the route keeps clear of.
    pub is_strict: bool,
    /// How high its springs throw, if its project says.
    pub spring_height: Option<f32>,
}

/// Facts about the level's file, for messages.
#[derive(Clone, Debug, Default)]
pub(crate) struct SourceNotes {
    pub spawn_line: Option<usize>,
    pub warning: Option<String>,
    /// How the map in play differs from its file, such as "from the cursor".
    pub variant: Option<&'static str>,
    /// What each thing in it became. There are none for one of our own levels.
    pub notes: Arc<[Note]>,
    /// A sentence for each choice that its files left open, and that is no thing on the map.
    pub assumed: Vec<String>,
    /// Which room of its file it is, from 1, and how many there are.
    pub room: Option<[usize; 2]>,
    pub objects: Vec<NamedObject>,
    pub coordinates: Option<Coordinates>,
    /// There is none unless it was read from a survey of the running room.
    pub surveyed: Option<Surveyed>,
}

/// What a survey knows of a room beside its things.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Surveyed {
    /// Each parameter that the captured player has another value for here, with that value as it is typed.
    pub own_numbers: Vec<(String, String)>,
    /// Whether all that the player can do in it is to collect things.
    pub is_won_by_collecting: bool,
    /// In a room with no exit that works, what is named like one, although touching it did not end the room.
    pub idle_exit: Option<String>,
    /// For each exit, the scene that it opens, if it opens one.
    pub exits: Vec<Option<String>>,
    pub presses: Vec<Press>,
    /// The corners of each hazard that is a part of a loose body, as on an enemy that waits. They are in pixels.
    pub enemies: Vec<[[f32; 2]; 2]>,
}

/// A key that a door or a pickup waits for, while the player is in a box.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Press {
    pub key: String,
    /// In the engine's pixels.
    pub corners: [[f32; 2]; 2],
}

/// An object of an imported room, or a thing that has a name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NamedObject {
    /// Its main name comes first.
    pub names: Vec<String>,
    /// The tile that its feet are in.
    pub feet: [i32; 2],
    pub bounds: Rect,
    pub is_pickup: bool,
}

impl AnnotatedLevel {
    /// `map`, with the name, hint and notes of this level.
    pub fn with_map(&self, mut map: Level) -> Self {
        map.name.clone_from(&self.name);
        map.hint.clone_from(&self.hint);
        let source = SourceNotes { spawn_line: None, ..self.source.clone() };
        Self { map, needs: self.needs.clone(), source }
    }

    /// Lets `--reach`, `--from` and `--to` point at the things of one of our own levels.
    pub fn name_its_things(&mut self) {
        let named = self.map.things().iter().filter(|thing| !thing.name.is_empty());
        let object = |thing: &Thing| NamedObject {
            names: vec![thing.name.clone()],
            feet: [thing.rect().middle()[0], thing.at[1] + 0.01].map(|tiles| tiles.floor() as i32),
            bounds: thing.sweep(),
            is_pickup: thing.kind == ThingKind::Pickup,
        };
        self.source.objects = named.map(object).collect();
    }

    /// A room in which a survey found no exit is finished when every pickup is taken.
    pub fn ask_for_pickups_without_exit(&mut self) {
        let has_goal = self.has(Tile::Goal) && self.note_with(Doubt::GuessedGoal).is_none();
        if !has_goal
            && self.source.surveyed.as_ref().is_some_and(|surveyed| surveyed.is_won_by_collecting)
        {
            let pickups = self.source.objects.iter().filter(|object| object.is_pickup);
            let names: BTreeSet<_> = pickups.map(|pickup| without_number(pickup.name())).collect();
            self.needs.reach = names.into_iter().map(str::to_owned).collect();
        }
    }

    /// The captured player's `params` as this room changes them, if a survey has measured that it does.
    pub fn own_numbers(&self, mut params: Params) -> Option<Params> {
        let changes = &self.source.surveyed.as_ref()?.own_numbers;
        changes.iter().try_for_each(|(key, value)| params.set(key, value)).ok()?;
        (!changes.is_empty()).then_some(params)
    }

    /// This level without its doubt about the player's numbers, for a player who has the room's own.
    pub fn with_own_numbers_known(&self) -> Self {
        let notes =
            self.source.notes.iter().filter(|note| note.reading.doubt != Some(Doubt::OwnNumbers));
        let source = SourceNotes { notes: notes.cloned().collect(), ..self.source.clone() };
        Self { source, ..self.clone() }
    }

    /// Whether the two differ at most in where they were read from.
    pub fn says_the_same(&self, other: &Self) -> bool {
        self.map == other.map && self.needs == other.needs
    }

    pub fn is_imported(&self) -> bool {
        !self.source.notes.is_empty()
    }

    pub fn doubts(&self) -> impl Iterator<Item = &Note> {
        self.source.notes.iter().filter(|note| note.reading.doubt.is_some())
    }

    pub fn note_with(&self, doubt: Doubt) -> Option<&Note> {
        self.doubts().find(|note| note.reading.doubt == Some(doubt))
    }

    /// Which of "spawn" and "goal" are a guess.
    pub fn guessed_ends(&self) -> impl Iterator<Item = &'static str> {
        let ends = [("spawn", Doubt::GuessedSpawn), ("goal", Doubt::GuessedGoal)].into_iter();
        ends.filter(|&(_, doubt)| self.note_with(doubt).is_some()).map(|(end, _)| end)
    }

    /// Whatever is in doubt or assumed, as lines for the top of a copy of it.
    pub fn caveats(&self) -> Vec<String> {
        self.doubts().map(Note::to_string).chain(self.source.assumed.clone()).collect()
    }

    pub fn place(&self, tile: [i32; 2]) -> Place {
        Place::new(tile, self.source.coordinates)
    }

    /// The objects that its project wants within reach, or else its pickups.
    pub fn objects_to_reach(&self) -> impl Iterator<Item = &NamedObject> {
        let is_wanted = |thing: &&NamedObject| match &self.needs.reach[..] {
            [] => thing.is_pickup,
            wanted => wanted.iter().any(|wanted| thing.is_called(wanted)),
        };
        self.source.objects.iter().filter(is_wanted)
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

impl NamedObject {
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
