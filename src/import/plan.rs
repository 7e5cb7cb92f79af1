//! A room as our tiles, on its way to being a level. Rows count from the bottom.

use std::ops::Range;

use super::meaning::Claim;
use super::report::{Report, Topic};
use super::shape::Bounds;
use crate::formats::{FormatError, Thing};
use crate::sim::{Level, Platform, Rect, Tile};

pub type Place = [i32; 2];

pub struct Plan {
    size: [usize; 2],
    /// Each tile, and the index in `sources` of what put it there.
    tiles: Vec<(Tile, u32)>,
    sources: Vec<String>,
    pub platforms: Vec<Platform>,
    pub landmarks: Vec<Landmark>,
    /// Where it lies in the source, in pixels.
    pub frame: Bounds,
    pub report: Report,
}

/// Something with a name, at which a run could start or end.
pub struct Landmark {
    /// What the report calls it.
    pub title: String,
    pub thing: Thing,
    pub is_left_out: bool,
    pub area: [Range<i32>; 2],
    pub spawn_claim: Option<Claim>,
}

/// Names what painted a tile. Tiles without a name stay out of the report.
#[derive(Clone, Copy)]
pub struct Source(u32);

impl Source {
    pub const NONE: Self = Self(0);
}

impl Plan {
    pub fn new(size: [usize; 2], frame: Bounds) -> Result<Self, FormatError> {
        Level::check_size(size).map_err(|error| FormatError::new(None, error))?;
        Ok(Self {
            size,
            tiles: vec![(Tile::Empty, 0); size[0] * size[1]],
            sources: vec![String::new()],
            platforms: Vec::new(),
            landmarks: Vec::new(),
            frame,
            report: Report::default(),
        })
    }

    /// One of our own levels, so that it can be given other ends.
    pub fn of_level(level: &Level) -> Result<Self, FormatError> {
        let size = [level.width(), level.height()];
        let mut plan = Self::new(size, Bounds::new([0.0; 2], size.map(|tiles| tiles as f32)))?;
        for (place, tile) in level.tiles() {
            plan.set(place, tile, Source::NONE);
        }
        plan.platforms = level.platforms().to_vec();
        let feet = level.spawn_tile().map(|tiles| tiles as i32);
        plan.landmarks.push(Landmark {
            title: "the spawn".to_owned(),
            thing: Thing {
                names: vec!["spawn".to_owned()],
                feet,
                bounds: Rect::of_tile(feet),
                is_pickup: false,
            },
            is_left_out: false,
            area: feet.map(|at| at..at + 1),
            spawn_claim: Some(Claim::Named),
        });
        Ok(plan)
    }

    pub fn size(&self) -> [i32; 2] {
        self.size.map(|tiles| tiles as i32)
    }

    pub fn source(&mut self, name: &str) -> Source {
        self.sources.push(name.to_owned());
        Source(self.sources.len() as u32 - 1)
    }

    /// The tile at a place in the room.
    pub fn tile(&self, place: Place) -> Option<Tile> {
        self.index(place).map(|index| self.tiles[index].0)
    }

    pub fn set(&mut self, place: Place, tile: Tile, source: Source) {
        if let Some(index) = self.index(place) {
            self.tiles[index] = (tile, source.0);
        }
    }

    /// Sets a tile, unless one that matters more is there.
    pub fn paint(&mut self, place: Place, tile: Tile, source: Source) {
        if self.tile(place).is_some_and(|old| weight(tile) > weight(old)) {
            self.set(place, tile, source);
        }
    }

    pub fn places_of(&self, wanted: Tile) -> Vec<Place> {
        let place = |index: usize| [(index % self.size[0]) as i32, (index / self.size[0]) as i32];
        (0..self.tiles.len()).filter(|&index| self.tiles[index].0 == wanted).map(place).collect()
    }

    pub fn level(&self, spawn: Place) -> Result<Level, FormatError> {
        let fault = |error| FormatError::new(None, error);
        let tile_at = |column: usize, row: usize| self.tiles[row * self.size[0] + column].0;
        let mut level =
            Level::new(self.size, spawn.map(|at| at as usize), tile_at).map_err(fault)?;
        for &platform in &self.platforms {
            level.add_platform(platform).map_err(fault)?;
        }
        Ok(level)
    }

    /// The report, with a count of the tiles that are really there.
    pub fn into_report(mut self) -> Report {
        let mut counts = vec![[0_usize; Tile::ALL.len()]; self.sources.len()];
        for &(tile, source) in &self.tiles {
            counts[source as usize][tile as usize] += 1;
        }
        for (name, counts) in self.sources.iter().zip(counts).skip(1) {
            for (tile, count) in Tile::ALL.iter().zip(counts).filter(|(_, count)| *count > 0) {
                self.report.add(Topic::Read, format!("{name} as {}", tile.name()), count);
            }
        }
        self.report
    }

    fn index(&self, [column, row]: Place) -> Option<usize> {
        let (column, row) = (usize::try_from(column).ok()?, usize::try_from(row).ok()?);
        (column < self.size[0] && row < self.size[1]).then(|| row * self.size[0] + column)
    }
}

/// Where layers overlap, the heavier tile stays.
fn weight(tile: Tile) -> u8 {
    match tile {
        Tile::Empty => 0,
        Tile::Goal => 1,
        Tile::OneWay => 2,
        Tile::Ladder => 3,
        Tile::SlopeUp | Tile::SlopeDown => 4,
        Tile::Solid => 5,
        Tile::Spring => 6,
        Tile::Hazard => 7,
    }
}
