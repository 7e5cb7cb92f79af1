//! What each thing in another tool's room became, and how far that can be trusted.

use std::fmt;

use crate::sim::{Rect, Tile};

/// One layer, kind of tile or kind of object of a room.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Note {
    pub reading: Reading,
    /// How many cells or objects it has.
    pub count: usize,
    /// Whether the lab has only an approximation of its shapes.
    pub is_rounded: bool,
    /// What it covers, in tiles. This is kept only if the user may be asked about it.
    pub areas: Vec<Rect>,
    pub unsure_edges: Vec<UnsureEdge>,
}

/// A piece of a curved or slanting shape. It is larger than the true shape, or is too steep for most engines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct UnsureEdge {
    /// The box of the thing that stands for it.
    pub piece: Rect,
    /// The part of that box where the game may differ.
    pub area: Rect,
}

/// What the lab made of one thing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reading {
    /// What a message calls it, such as "object Coin".
    pub title: String,
    /// What an answer calls it, such as "Coin".
    pub name: String,
    pub became: Became,
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Became {
    Tile(Tile),
    MovingPlatform,
    Spawn,
    Pickup,
    Scenery,
    /// It is not on the map, though it may matter in the game.
    LeftOut,
    /// It is outside the room, or inside a wall.
    Hidden,
}

/// Why the game may treat a thing otherwise than the lab does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Doubt {
    GuessedSpawn,
    GuessedGoal,
    /// It is a goal outside the room, or inside a wall.
    BuriedGoal,
    /// It is named as the goal, and touching it in a survey did not end the room.
    DidNotEnd,
    UnknownName,
    /// Its name or its settings allow another reading.
    Ambiguous,
    /// The lab has no rule for its kind, as for an enemy, a crate or water.
    NoRule,
    Script,
    /// It has properties that only the game understands.
    Properties,
    /// A script makes copies of it, so it could be anywhere.
    Copies,
    /// Its file cannot be read, so it could be anywhere.
    MissingFile,
    /// It moves in a way that the lab does not follow.
    Motion,
    /// It was given this speed, in its file's units a second.
    Speed(f32),
    SpringHeight,
    /// This room gives the player other numbers than the room that it was measured in.
    OwnNumbers,
}

/// Where a room lies in its engine's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Coordinates {
    /// The room's bottom left corner.
    pub corner: [f32; 2],
    /// How far one tile to the right, and one tile up, goes. Where y runs down, the second is negative.
    pub tile: [f32; 2],
}

/// A tile of a room, as its maker would name it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    pub tile: [i32; 2],
    /// Its middle in the engine's coordinates, if the room is from an engine or an editor.
    pub in_engine: Option<[f32; 2]>,
}

impl Became {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tile(tile) => tile.name(),
            Self::MovingPlatform => "moving platform",
            Self::Spawn => "spawn",
            Self::Pickup => "pickup",
            Self::Scenery => "scenery",
            Self::LeftOut => "left out",
            Self::Hidden => "outside the room, or inside a wall",
        }
    }
}

impl Doubt {
    pub fn is_a_guessed_end(self) -> bool {
        matches!(self, Self::GuessedSpawn | Self::GuessedGoal)
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::GuessedSpawn | Self::GuessedGoal => "that is a guess",
            Self::BuriedGoal => "it is a goal that cannot be touched",
            Self::DidNotEnd => "touching it did not end the room",
            Self::UnknownName => "its name is not understood",
            Self::Ambiguous => "it could be something else",
            Self::NoRule => "the lab has no rule for it",
            Self::Script => "its script is not read",
            Self::Properties => "its properties are not understood",
            Self::Copies => "a script makes copies of it",
            Self::MissingFile => "its file cannot be read",
            Self::Motion => "the lab does not follow its motion",
            Self::Speed(speed) => return write!(f, "its speed of {speed} px a second is assumed"),
            Self::SpringHeight => "its height is assumed",
            Self::OwnNumbers => "this room gives it numbers of its own",
        })
    }
}

impl Note {
    pub fn new(reading: Reading, count: usize) -> Self {
        Self { reading, count, is_rounded: false, areas: Vec::new(), unsure_edges: Vec::new() }
    }

    /// Everywhere that a question about it is about.
    pub fn extent(&self) -> impl Iterator<Item = Rect> {
        self.areas.iter().copied().chain(self.unsure_edges.iter().map(|edge| edge.area))
    }

    /// Such as "object Coin (9)".
    pub fn counted_title(&self) -> String {
        match self.count {
            1 => self.reading.title.clone(),
            count => format!("{} ({count})", self.reading.title),
        }
    }
}

/// Such as "object Slime (3): left out; the lab has no rule for it".
impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.counted_title(), self.reading.became.name())?;
        if self.is_rounded {
            f.write_str(", with an approximate outline")?;
        }
        self.reading.doubt.map_or(Ok(()), |doubt| write!(f, "; in doubt, as {doubt}"))
    }
}

impl Coordinates {
    /// A point that is given in tiles.
    pub fn of(self, point: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| self.corner[axis] + point[axis] * self.tile[axis])
    }

    /// A point of the engine, in tiles.
    pub fn tiles_of(self, point: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| (point[axis] - self.corner[axis]) / self.tile[axis])
    }

    /// The tile that a point is in. A point on a floor is in the tile above the floor.
    pub fn tile_at(self, point: [f32; 2]) -> [i32; 2] {
        let [x, y] = self.tiles_of(point);
        [x, y + 0.01].map(|tiles| tiles.floor() as i32)
    }
}

impl Place {
    pub fn new(tile: [i32; 2], coordinates: Option<Coordinates>) -> Self {
        let middle = tile.map(|tiles| tiles as f32 + 0.5);
        let tidy = |length: f32| (length * 1000.0).round() / 1000.0;
        Self { tile, in_engine: coordinates.map(|coordinates| coordinates.of(middle).map(tidy)) }
    }

    /// As `--from` and `--to` take it.
    pub fn typed(self) -> String {
        let [column, row] = self.tile;
        self.in_engine.map_or_else(|| format!("{column},{row}"), |[x, y]| format!("{x},{y}px"))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.in_engine, self.tile) {
            (Some(_), _) => f.write_str(&self.typed()),
            (None, [column, row]) => write!(f, "column {column}, row {row}"),
        }
    }
}
