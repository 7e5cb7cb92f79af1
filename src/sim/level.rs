//! A tile map, its spawn, its moving platforms and its things.

use std::fmt;

use super::params::SPEED_LIMIT;
use super::slopes::SlopeRows;
use super::things::Things;
use super::tile::TileSet;
use super::{Rect, Thing, ThingKind, Tile};

/// A map, which no tick changes. Columns count from the left and rows from the bottom.
/// Its sides are walls and its top is open.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    width: usize,
    height: usize,
    /// Row by row from the bottom.
    tiles: Vec<Tile>,
    /// How many it has of each kind of tile, and the kinds that it has any of.
    counts: [u32; Tile::ALL.len()],
    kinds: TileSet,
    pub(super) slope_rows: SlopeRows,
    spawn: [usize; 2],
    platforms: Vec<Platform>,
    pub(crate) things: Things,
    pub(crate) name: String,
    pub(crate) hint: String,
}

/// A one-way floor that shuttles between two points at a steady speed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Platform {
    /// The left end of its top at the start, in tiles.
    pub from: [f32; 2],
    /// The left end of its top where it turns round.
    pub to: [f32; 2],
    /// Its width in tiles.
    pub width: f32,
    /// Tiles a second.
    pub speed: f32,
}

/// A level that cannot be built, or that the body does not fit into.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelError(pub(crate) String);

const MAX_SIZE: [usize; 2] = [4096, 1024];
const MAX_PLATFORMS: usize = 1024;

impl Level {
    /// A level of `[columns, rows]` tiles, each asked of `tile_at(column, row)`. The feet spawn
    /// at the middle of the bottom edge of the tile `spawn`.
    ///
    /// # Errors
    /// If it is larger than 4096 × 1024 tiles, or the spawn is outside it.
    pub fn new(
        size: [usize; 2],
        spawn: [usize; 2],
        mut tile_at: impl FnMut(usize, usize) -> Tile,
    ) -> Result<Self, LevelError> {
        Self::check_size(size)?;
        let [width, height] = size;
        if spawn[0] >= width || spawn[1] >= height {
            return Err(LevelError("the spawn is outside the level".to_owned()));
        }
        let tiles: Vec<_> = (0..width * height).map(|i| tile_at(i % width, i / width)).collect();
        let mut counts = [0; Tile::ALL.len()];
        for &tile in &tiles {
            counts[tile as usize] += 1;
        }
        Ok(Self {
            width,
            height,
            counts,
            kinds: kinds_of(&counts),
            slope_rows: SlopeRows::of(&tiles, width),
            tiles,
            spawn,
            platforms: Vec::new(),
            things: Things::default(),
            name: String::new(),
            hint: String::new(),
        })
    }

    pub(crate) fn check_size([width, height]: [usize; 2]) -> Result<(), LevelError> {
        let [most_wide, most_high] = MAX_SIZE;
        if width > most_wide || height > most_high {
            return Err(LevelError(format!(
                "the level is {width} × {height} tiles; the limit is {most_wide} × {most_high}"
            )));
        }
        Ok(())
    }

    /// Adds a moving platform.
    ///
    /// # Errors
    /// If one of its numbers is out of range, or the level already has 1024.
    pub fn add_platform(&mut self, platform: Platform) -> Result<(), LevelError> {
        let reach = MAX_SIZE[0] as f32;
        let within_reach = |point: [f32; 2]| point.iter().all(|at| at.abs() <= reach);
        let fault = if !within_reach(platform.from) || !within_reach(platform.to) {
            format!("a platform's `from` and `to` must be numbers from -{reach} to {reach}")
        } else if !(platform.width > 0.0 && platform.width <= reach) {
            format!("a platform's `width` must be above 0, up to {reach}, not {}", platform.width)
        } else if !(0.0..=SPEED_LIMIT).contains(&platform.speed) {
            format!("a platform's `speed` must be from 0 to {SPEED_LIMIT}, not {}", platform.speed)
        } else if self.platforms.len() == MAX_PLATFORMS {
            format!("too many platforms; the limit is {MAX_PLATFORMS}")
        } else {
            self.platforms.push(platform);
            return Ok(());
        };
        Err(LevelError(fault))
    }

    /// Replaces the level's things. A [`State`](super::State) remembers the pickups that it has touched
    /// by their order in the list.
    ///
    /// # Errors
    /// If a number is out of range, an `until` or `after` names no pickup, or there are more than 16384
    /// things or 256 pickups.
    pub fn set_things(&mut self, things: Vec<Thing>) -> Result<(), LevelError> {
        self.things =
            Things::checked(things, self.width).map_err(|fault| LevelError(fault.message))?;
        Ok(())
    }

    /// Changes one tile between ticks, as for a door or a block that breaks. A body that is then in a
    /// wall is pushed out on its next tick. Adding or removing a slope reads the whole map again.
    ///
    /// # Errors
    /// If the place is outside the level.
    pub fn set_tile(&mut self, column: usize, row: usize, tile: Tile) -> Result<(), LevelError> {
        if column >= self.width || row >= self.height {
            return Err(LevelError(format!("column {column}, row {row} is outside the level")));
        }
        let old = std::mem::replace(&mut self.tiles[row * self.width + column], tile);
        self.counts[old as usize] -= 1;
        self.counts[tile as usize] += 1;
        self.kinds = kinds_of(&self.counts);
        if old.is_slope() || tile.is_slope() {
            self.slope_rows = SlopeRows::of(&self.tiles, self.width);
        }
        Ok(())
    }

    /// The number of columns.
    #[must_use]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    #[must_use]
    pub fn height(&self) -> usize {
        self.height
    }

    /// The tile at a column and row. Beside the map it is solid; above and below, empty.
    #[must_use]
    #[inline]
    pub fn tile(&self, column: i32, row: i32) -> Tile {
        // A negative index wraps to a huge one, so one comparison covers both ends.
        let (column, row) = (column as usize, row as usize);
        if column >= self.width {
            Tile::Solid
        } else if row >= self.height {
            Tile::Empty
        } else {
            self.tiles[row * self.width + column]
        }
    }

    /// The moving platforms. [`Controller::platform_position`](super::Controller::platform_position)
    /// says where one is.
    #[must_use]
    pub fn platforms(&self) -> &[Platform] {
        &self.platforms
    }

    /// The name that its file gives, or nothing.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The hint that its file gives, or nothing.
    #[must_use]
    pub fn hint(&self) -> &str {
        &self.hint
    }

    /// The things. [`Controller::thing_position`](super::Controller::thing_position) says where one is.
    #[must_use]
    pub fn things(&self) -> &[Thing] {
        &self.things.list
    }

    #[inline]
    pub(crate) fn has_things(&self) -> bool {
        !self.things.list.is_empty()
    }

    /// Whether a bare grid can hold all of it.
    pub(crate) fn is_only_tiles(&self) -> bool {
        self.platforms.is_empty() && !self.has_things()
    }

    /// The index of the thing whose whole way has these bounds.
    pub(crate) fn thing_in(&self, bounds: Rect) -> Option<usize> {
        self.things.ever_in(bounds).find(|&index| self.things.facts[index].sweep == bounds)
    }

    /// The same level, in which these areas are deadly too.
    pub(crate) fn with_hazards(&self, areas: impl Iterator<Item = Rect>) -> Self {
        let hazards = areas.map(|area| Thing::of_rect(ThingKind::Tile(Tile::Hazard), area));
        let all = self.things().iter().cloned().chain(hazards).collect();
        Self { things: Things::new(all, self.width), ..self.clone() }
    }

    pub(crate) fn plays_like(&self, other: &Self) -> bool {
        let (own, theirs) = ((self.width, self.spawn), (other.width, other.spawn));
        own == theirs
            && self.tiles == other.tiles
            && self.platforms == other.platforms
            && self.things() == other.things()
    }

    pub(crate) fn spawn_tile(&self) -> [usize; 2] {
        self.spawn
    }

    pub(crate) fn spawn_point(&self) -> [f32; 2] {
        [self.spawn[0] as f32 + 0.5, self.spawn[1] as f32]
    }

    /// Every column and row, with its tile.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = ([i32; 2], Tile)> {
        let place = |i: usize| [(i % self.width) as i32, (i / self.width) as i32];
        self.tiles.iter().enumerate().map(move |(i, &tile)| (place(i), tile))
    }

    /// The box of each goal, be it a tile or a thing.
    pub(crate) fn goals(&self) -> impl Iterator<Item = Rect> {
        let tiles = self.tiles().filter(|(_, tile)| *tile == Tile::Goal);
        let things = self.things().iter().filter(|thing| thing.kind.tile() == Tile::Goal);
        tiles.map(|(place, _)| Rect::of_tile(place)).chain(things.map(Thing::rect))
    }

    /// The tiles across and up from a place to the nearest goal.
    pub(crate) fn tiles_to_goal(&self, place @ [column, row]: [i32; 2]) -> usize {
        let goals = self.goals().map(|goal| goal.tile_nearest(place));
        goals.map(|[x, y]| x.abs_diff(column) + y.abs_diff(row)).min().unwrap_or(0) as usize
    }

    /// Whether this tile has spikes that are best drawn pointing down. It makes no difference to play.
    #[cfg(feature = "lab")]
    pub(crate) fn has_hanging_spike(&self, [column, row]: [i32; 2]) -> bool {
        let is_solid = |row| self.tile(column, row) == Tile::Solid;
        self.tile(column, row) == Tile::Hazard && is_solid(row + 1) && !is_solid(row - 1)
    }

    /// Whether it has this tile, or a thing that acts as one.
    #[inline]
    pub(crate) fn has(&self, tile: Tile) -> bool {
        self.kinds.union(self.things.kinds).has(tile)
    }

    #[inline]
    pub(crate) fn has_slopes(&self) -> bool {
        self.kinds.union(self.things.kinds).meets(TileSet::SLOPES)
    }

    /// Whether the whole top of this tile stops feet that come from above.
    #[inline]
    pub(crate) fn is_floor(&self, column: i32, row: i32) -> bool {
        match self.tile(column, row) {
            Tile::Solid | Tile::Spring | Tile::OneWay => true,
            Tile::Ladder => self.tile(column, row + 1) != Tile::Ladder,
            _ => false,
        }
    }

    /// Whether this tile can be climbed. A ladder goes on through a one-way floor directly above it.
    #[inline]
    pub(crate) fn is_ladder(&self, column: i32, row: i32) -> bool {
        match self.tile(column, row) {
            Tile::Ladder => true,
            Tile::OneWay => self.tile(column, row - 1) == Tile::Ladder,
            _ => false,
        }
    }

    /// Whether feet can rest in this tile, with nothing harmful or solid for `headroom` tiles up.
    pub(crate) fn has_standing_room(&self, [column, row]: [i32; 2], headroom: i32) -> bool {
        let is_clear = |row| self.tile(column, row).is_passable();
        let has_floor = self.is_floor(column, row - 1) || self.tile(column, row).is_slope();
        has_floor && (row..row + headroom).all(is_clear)
    }
}

fn kinds_of(counts: &[u32]) -> TileSet {
    let present = Tile::ALL.iter().filter(|&&tile| counts[tile as usize] > 0);
    present.fold(TileSet::default(), |kinds, &tile| kinds.with(tile))
}

impl Platform {
    /// A platform that starts at `from` and heads for `to`.
    #[must_use]
    pub const fn new(from: [f32; 2], to: [f32; 2], width: f32, speed: f32) -> Self {
        Self { from, to, width, speed }
    }

    /// All the places that its top passes through.
    #[inline]
    pub(crate) fn sweep(&self) -> Rect {
        let Self { from, to, width, .. } = *self;
        Rect {
            left: from[0].min(to[0]),
            right: from[0].max(to[0]) + width,
            bottom: from[1].min(to[1]),
            top: from[1].max(to[1]),
        }
    }

    pub(crate) fn length(&self) -> f32 {
        let [dx, dy] = [self.to[0] - self.from[0], self.to[1] - self.from[1]];
        (dx * dx + dy * dy).sqrt()
    }

    /// How far through its round trip it is after `seconds`: 0 at `from`, 1 at `to`, then on to 2.
    /// Time is `f64` so that a platform still moves evenly after hours of play.
    pub(crate) fn phase(&self, seconds: f64) -> f32 {
        let length = f64::from(self.length());
        if length == 0.0 {
            return 0.0;
        }
        (seconds * f64::from(self.speed) / length % 2.0) as f32
    }

    pub(crate) fn position(&self, seconds: f64) -> [f32; 2] {
        let phase = self.phase(seconds);
        let along = phase.min(2.0 - phase);
        [0, 1].map(|axis| self.from[axis] + (self.to[axis] - self.from[axis]) * along)
    }
}

impl fmt::Display for LevelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for LevelError {}
