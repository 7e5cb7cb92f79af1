//! A room as our tiles, on its way to being a level. Rows count from the bottom.

use std::collections::BTreeMap;
use std::ops::Range;

use super::meaning::Claim;
use super::pieces::Piece;
use super::shape::Bounds;
use crate::formats::{
    AnnotatedLevel, Became, Coordinates, FormatError, NamedObject, Note, Reading, Surveyed,
};
use crate::sim::{Level, Platform, Rect, Thing, ThingKind, Tile};

/// A column and a row.
pub type Cell = [i32; 2];

pub struct Plan {
    size: [usize; 2],
    /// Each tile, and how much it weighs against another that is painted over it.
    tiles: Vec<(Tile, u8)>,
    /// The same with whole tiles in place of the things, for choosing where a run starts and ends.
    rounded: Vec<(Tile, u8)>,
    pub platforms: Vec<Platform>,
    pub things: Vec<Thing>,
    pub landmarks: Vec<Landmark>,
    /// Where it lies in the picture, in pixels.
    pub frame: Bounds,
    pub coordinates: Option<Coordinates>,
    /// The notes on the things of each title.
    notes: BTreeMap<String, Vec<Note>>,
    pub assumed: Vec<String>,
    pub warning: Option<String>,
    pub surveyed: Option<Surveyed>,
}

/// Something with a name, at which a run could start or end.
pub struct Landmark {
    pub reading: Reading,
    pub object: NamedObject,
    pub claim: Claim,
    /// The indices of the things that it became, if it moves or depends on a key.
    pub things: Range<usize>,
}

impl Plan {
    pub fn new(size: [usize; 2], frame: Bounds) -> Result<Self, FormatError> {
        Level::check_size(size).map_err(|error| FormatError::new(None, error))?;
        Ok(Self {
            size,
            tiles: vec![(Tile::Empty, 0); size[0] * size[1]],
            rounded: vec![(Tile::Empty, 0); size[0] * size[1]],
            platforms: Vec::new(),
            things: Vec::new(),
            landmarks: Vec::new(),
            frame,
            coordinates: None,
            notes: BTreeMap::new(),
            assumed: Vec::new(),
            warning: None,
            surveyed: None,
        })
    }

    /// One of our own levels, so that it can be given other ends.
    pub fn of_level(level: &AnnotatedLevel) -> Result<Self, FormatError> {
        let size = [level.width(), level.height()];
        let mut plan = Self::new(size, Bounds::new([0.0; 2], size.map(|tiles| tiles as f32)))?;
        for (place, tile) in level.tiles() {
            plan.set(place, tile);
        }
        plan.platforms = level.platforms().to_vec();
        for thing in level.things() {
            let piece = Piece { rect: thing.rect(), tile: thing.kind.tile(), unsure: None };
            plan.add_thing(thing.clone(), &piece, true);
        }
        for object in &level.source.objects {
            let name = object.name().to_owned();
            let things = level.thing_in(object.bounds).map_or(0..0, |index| index..index + 1);
            let reading =
                Reading { title: name.clone(), name, became: Became::Scenery, doubt: None };
            plan.landmarks.push(Landmark {
                reading,
                object: object.clone(),
                claim: Claim::Named,
                things,
            });
        }
        let feet = level.spawn_tile().map(|tiles| tiles as i32);
        let name = "spawn".to_owned();
        plan.landmarks.push(Landmark {
            object: NamedObject {
                names: vec![name.clone()],
                feet,
                bounds: Rect::of_tile(feet),
                is_pickup: false,
            },
            reading: Reading { title: name.clone(), name, became: Became::Spawn, doubt: None },
            claim: Claim::Named,
            things: 0..0,
        });
        Ok(plan)
    }

    pub fn size(&self) -> [i32; 2] {
        self.size.map(|tiles| tiles as i32)
    }

    /// The tile at a place in the room, or the one that is nearest to the things there.
    pub fn tile(&self, place: Cell) -> Option<Tile> {
        self.index(place).map(|index| self.rounded[index].0)
    }

    pub fn is_solid_tile(&self, place: Cell) -> bool {
        self.index(place).is_some_and(|index| self.tiles[index].0.is_solid())
    }

    pub fn set(&mut self, place: Cell, tile: Tile) {
        if let Some(index) = self.index(place) {
            self.tiles[index] = (tile, weight(tile, true));
            self.rounded[index] = self.tiles[index];
        }
    }

    /// Sets a tile, unless one that matters more is there.
    pub fn paint(&mut self, place: Cell, tile: Tile, is_sure: bool) {
        let painted = (tile, weight(tile, is_sure));
        if let Some(index) = self.index(place) {
            for grid in [&mut self.tiles, &mut self.rounded] {
                grid[index] = std::cmp::max_by_key(painted, grid[index], |&(_, weight)| weight);
            }
        }
    }

    /// Adds a thing that has the shape of `piece`.
    pub fn add_thing(&mut self, thing: Thing, piece: &Piece, is_sure: bool) {
        let is_in_the_way = thing.path.is_empty() && !thing.is_linked();
        for (place, tile) in piece.nearest_tiles(self.size()) {
            let index = self.index(place).filter(|_| is_in_the_way || tile == Tile::Goal);
            if let Some(old) = index.map(|index| &mut self.rounded[index]) {
                // A low spike leaves the ground under it, and a goal's tile may be partly a wall.
                let is_covered = old.0.is_solid() && tile == Tile::Hazard;
                let painted = (tile, weight(tile, is_sure));
                *old = if is_covered {
                    *old
                } else {
                    std::cmp::max_by_key(painted, *old, |&(_, weight)| weight)
                };
            }
        }
        self.things.push(thing);
    }

    pub fn places_of(&self, wanted: Tile) -> Vec<Cell> {
        let place = |index: usize| [(index % self.size[0]) as i32, (index / self.size[0]) as i32];
        (0..self.rounded.len())
            .filter(|&index| self.rounded[index].0 == wanted)
            .map(place)
            .collect()
    }

    /// The place of each goal, be it a tile or a thing.
    pub fn goals(&self) -> Vec<Cell> {
        let things = self.things.iter().filter(|thing| thing.kind.tile() == Tile::Goal);
        let mut places = self.places_of(Tile::Goal);
        places.extend(things.map(|thing| thing.rect().middle().map(|tiles| tiles as i32)));
        places
    }

    /// Whether a player of about a tile's size can start in this tile, perhaps on top of a low thing.
    pub fn has_room_among_things(&self, place: Cell) -> bool {
        let tile = Rect::of_tile(place).grown(-0.05, 0.0);
        let near = || {
            self.things.iter().filter(|thing| thing.after.is_empty() && thing.rect().overlaps(tile))
        };
        let is_low = |thing: &Thing| thing.rect().top < tile.top || thing.kind.tile().is_slope();
        near().all(|thing| match thing.kind.tile() {
            Tile::Hazard => false,
            kind => is_low(thing) || !kind.is_solid(),
        })
    }

    /// Whether a solid thing stands between `x` and the middle of a tile, in that tile's row.
    pub fn is_walled_off(&self, x: f32, place: Cell) -> bool {
        let tile = Rect::of_tile(place);
        let middle = tile.middle()[0];
        let way =
            Rect { left: x.min(middle), right: x.max(middle), bottom: tile.top - 0.01, ..tile };
        self.things.iter().any(|thing| {
            thing.kind.tile().is_solid() && thing.after.is_empty() && thing.rect().overlaps(way)
        })
    }

    /// The room in whole tiles.
    pub fn rounded_level(&self) -> Result<Level, FormatError> {
        let tile_at = |column: usize, row: usize| self.rounded[row * self.size[0] + column].0;
        Level::new(self.size, [0, 0], tile_at).map_err(|error| FormatError::new(None, error))
    }

    pub fn level(&self, spawn: Cell) -> Result<Level, FormatError> {
        let fault = |error| FormatError::new(None, error);
        let tile_at = |column: usize, row: usize| self.tiles[row * self.size[0] + column].0;
        let mut level =
            Level::new(self.size, spawn.map(|at| at as usize), tile_at).map_err(fault)?;
        for &platform in &self.platforms {
            level.add_platform(platform).map_err(fault)?;
        }
        level.set_things(self.things.clone()).map_err(fault)?;
        Ok(level)
    }

    /// Adds a note, or adds it to an earlier one that says the same.
    pub fn note(&mut self, mut note: Note) {
        let notes = self.notes.entry(note.reading.title.clone()).or_default();
        match notes
            .iter_mut()
            .find(|old| old.reading == note.reading && old.is_rounded == note.is_rounded)
        {
            Some(old) => {
                old.count += note.count;
                old.areas.append(&mut note.areas);
                old.unsure_edges.append(&mut note.unsure_edges);
            }
            None => notes.push(note),
        }
    }

    /// Takes a thing out of its note, since it has become an end of the run after all.
    pub fn withdraw(&mut self, reading: &Reading, bounds: Rect) {
        let mut notes = self.notes.get_mut(&reading.title).into_iter().flatten();
        if let Some(note) = notes.find(|note| note.reading == *reading) {
            note.areas.retain(|area| !area.overlaps(bounds));
            note.count = note.count.saturating_sub(1);
        }
    }

    /// Makes scenery of the room's own goals, since the user has named another end.
    /// The things `end` are that end, if it has any. A pickup among them stays, as it may be a key.
    pub fn replace_goals(&mut self, end: Range<usize>) {
        let as_goal = |thing: &Thing| Thing {
            kind: ThingKind::Tile(Tile::Goal),
            height: None,
            ..thing.clone()
        };
        let goals: Vec<_> = self.things[end.clone()].iter().map(as_goal).collect();
        let kept: Vec<_> =
            self.things.drain(end).filter(|thing| thing.kind == ThingKind::Pickup).collect();
        for place in self.places_of(Tile::Goal) {
            self.set(place, Tile::Empty);
        }
        // `--reach` may still ask for an old goal, so one that moves or waits for a key stays, as a pickup.
        self.things.retain(|thing| {
            thing.kind.tile() != Tile::Goal || thing.is_linked() || !thing.path.is_empty()
        });
        for old in self.things.iter_mut().filter(|thing| thing.kind.tile() == Tile::Goal) {
            old.kind = ThingKind::Pickup;
            old.name.clear();
        }
        self.things.extend(kept.into_iter().chain(goals));
        let readings = self.notes.values_mut().flatten().map(|note| &mut note.reading);
        for reading in readings.filter(|reading| reading.became == Became::Tile(Tile::Goal)) {
            (reading.became, reading.doubt) = (Became::Scenery, None);
        }
    }

    /// The notes in the order of their titles.
    pub fn take_notes(&mut self) -> impl Iterator<Item = Note> + use<> {
        std::mem::take(&mut self.notes).into_values().flatten().filter(|note| note.count > 0)
    }

    fn index(&self, [column, row]: Cell) -> Option<usize> {
        let (column, row) = (usize::try_from(column).ok()?, usize::try_from(row).ok()?);
        (column < self.size[0] && row < self.size[1]).then(|| row * self.size[0] + column)
    }
}

/// Where layers overlap, the heavier tile stays. A floor that is in doubt hides nothing.
fn weight(tile: Tile, is_sure: bool) -> u8 {
    let weight = match tile {
        Tile::Empty => return 0,
        Tile::Goal => 1,
        Tile::OneWay => 2,
        Tile::Ladder => 3,
        Tile::SlopeUp | Tile::SlopeDown => 4,
        Tile::Solid => 5,
        Tile::Spring => 6,
        Tile::Hazard => 7,
    };
    if is_sure || matches!(tile, Tile::Spring | Tile::Hazard) { weight + 10 } else { weight }
}
