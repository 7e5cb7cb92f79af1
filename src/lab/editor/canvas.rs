//! A `Canvas` collects the changes of one edit to a level, and then builds the new level from them.

use super::{Brush, Place};
use crate::formats::AnnotatedLevel;
use crate::formats::names::numbered;
use crate::sim::{Level, LevelError, Platform, Rect, Thing, ThingKind, Tile};

const NEW_PLATFORM: Platform = Platform::new([0.0; 2], [0.0; 2], 3.0, 3.0);

pub struct Canvas<'a> {
    level: &'a AnnotatedLevel,
    /// The rectangles to fill, each with its two corners and its tile. The corners are in the coordinates of
    /// the level as it was before this edit.
    patches: Vec<([Place; 2], Tile)>,
    spawn: Place,
    platforms: Vec<Platform>,
    things: Vec<Thing>,
    /// The bottom left and the top right tile that the new map must include.
    reach: [Place; 2],
}

/// Creates a blank level, which has only a floor, a spawn and a goal.
pub fn new_level() -> AnnotatedLevel {
    let tile_at = |column, row| match (column, row) {
        (_, ..2) => Tile::Solid,
        (37, ..4) => Tile::Goal,
        _ => Tile::Empty,
    };
    Level::new([40, 14], [2, 2], tile_at).expect("the size is within the limit").into()
}

pub fn corners(a: Place, b: Place) -> [Place; 2] {
    [[0, 1].map(|axis| a[axis].min(b[axis])), [0, 1].map(|axis| a[axis].max(b[axis]))]
}

fn holds([low, high]: [Place; 2], place: Place) -> bool {
    (0..2).all(|axis| (low[axis]..=high[axis]).contains(&place[axis]))
}

/// Whether either end of a moving platform's path overlaps the rectangle of tiles from `low` to `high`.
pub fn is_in(platform: &Platform, [low, high]: [Place; 2]) -> bool {
    [platform.from, platform.to].into_iter().any(|[left, top]| {
        let is_across = left < high[0] as f32 + 1.0 && left + platform.width > low[0] as f32;
        is_across && (low[1]..=high[1]).contains(&(top.ceil() as i32 - 1))
    })
}

/// Whether a thing, at its start, overlaps the rectangle of tiles from `low` to `high`.
pub fn covers(thing: &Thing, area: [Place; 2]) -> bool {
    thing.rect().overlaps(rect_of(area).grown(-0.001, -0.001))
}

fn rect_of([low, high]: [Place; 2]) -> Rect {
    Rect::of_tile(low).union(Rect::of_tile(high))
}

/// The name of the newest pickup that has one.
pub fn newest_key(things: &[Thing]) -> Option<&String> {
    let pickups = things.iter().filter(|thing| thing.kind == ThingKind::Pickup);
    pickups.map(|pickup| &pickup.name).rfind(|name| !name.is_empty())
}

impl<'a> Canvas<'a> {
    pub fn new(level: &'a AnnotatedLevel) -> Self {
        let reach = [[0, 0], [level.width() as i32 - 1, level.height() as i32 - 1]];
        let spawn = level.spawn_tile().map(|tiles| tiles as i32);
        Self {
            level,
            patches: Vec::new(),
            spawn,
            platforms: level.platforms().to_vec(),
            things: level.things().to_vec(),
            reach,
        }
    }

    /// Paints the rectangle of tiles whose corners are `from` and `to`. The platform brush instead adds a
    /// platform that moves between those two tiles.
    pub fn paint(&mut self, brush: Brush, from: Place, to: Place) {
        let area = corners(from, to);
        match brush {
            Brush::Tile(Tile::Empty) => {
                self.platforms.retain(|platform| !is_in(platform, area));
                self.erase_things(area);
                self.patches.push((area, Tile::Empty));
                return;
            }
            Brush::Tile(tile) => self.patches.push((area, tile)),
            Brush::Spawn => {
                self.spawn = to;
                self.patches.push(([to; 2], Tile::Empty));
            }
            Brush::Key => self.add_key(to),
            Brush::Door => {
                let until = Vec::from_iter(newest_key(&self.things).cloned());
                self.add(Thing {
                    until,
                    ..Thing::of_rect(ThingKind::Tile(Tile::Solid), rect_of(area))
                });
            }
            Brush::Platform => {
                let top = |[column, row]: Place| [column as f32, row as f32 + 1.0];
                self.platforms.push(Platform { from: top(from), to: top(to), ..NEW_PLATFORM });
            }
        }
        self.reach = [corners(self.reach[0], area[0])[0], corners(self.reach[1], area[1])[1]];
    }

    /// Keys that are placed before their door share a name, so that the door needs them all.
    fn add_key(&mut self, place: Place) {
        let has_door = |name: &String| {
            self.things.iter().any(|thing| thing.until.contains(name) || thing.after.contains(name))
        };
        let is_free = |name: &String| self.things.iter().all(|thing| thing.name != *name);
        let waiting =
            newest_key(&self.things).filter(|name| name.starts_with("key") && !has_door(name));
        let name =
            waiting.cloned().or_else(|| numbered("key", '-').find(is_free)).unwrap_or_default();
        self.add(Thing { name, ..Thing::of_rect(ThingKind::Pickup, Rect::of_tile(place)) });
    }

    /// A drag passes over one tile many times, and must add only one thing there.
    fn add(&mut self, thing: Thing) {
        if self.things.iter().all(|old| (old.kind, old.rect()) != (thing.kind, thing.rect())) {
            self.things.push(thing);
        }
    }

    /// A door whose last key is erased stays, as a wall.
    fn erase_things(&mut self, area: [Place; 2]) {
        self.things.retain(|thing| !covers(thing, area));
        let pickups = self.things.iter().filter(|thing| thing.kind == ThingKind::Pickup);
        let names: Vec<_> = pickups.map(|pickup| pickup.name.clone()).collect();
        for thing in &mut self.things {
            thing.until.retain(|name| names.contains(name));
            thing.after.retain(|name| names.contains(name));
        }
    }

    pub fn platform_at(&mut self, place: Place) -> Option<&mut Platform> {
        self.platforms.iter_mut().rfind(|platform| is_in(platform, [place; 2]))
    }

    /// Builds the new level. Painting beyond the left or bottom edge grows the map and shifts its contents,
    /// so this also returns that shift in tiles. Solid tiles that would overlap the player at the spawn are
    /// not painted.
    pub fn finish(mut self, body_height: f32) -> Result<(AnnotatedLevel, Place), LevelError> {
        let [low, high] = self.reach;
        let size = [0, 1].map(|axis| (high[axis] - low[axis] + 1) as usize);
        let head = [self.spawn[0], self.spawn[1] + body_height.ceil() as i32 - 1];
        let tile_at = |column: usize, row: usize| {
            let place @ [column, row] = [column as i32 + low[0], row as i32 + low[1]];
            let is_kept_clear = |tile: Tile| {
                tile != Tile::Empty
                    && (place == self.spawn
                        || (tile.is_solid() && holds([self.spawn, head], place)))
            };
            let patch = self
                .patches
                .iter()
                .rfind(|&&(area, tile)| holds(area, place) && !is_kept_clear(tile));
            let is_inside = (0..self.level.width() as i32).contains(&column);
            patch.map_or(
                if is_inside { self.level.tile(column, row) } else { Tile::Empty },
                |&(_, tile)| tile,
            )
        };
        let spawn = [0, 1].map(|axis| (self.spawn[axis] - low[axis]) as usize);
        let mut level = self.level.with_map(Level::new(size, spawn, tile_at)?);
        let moved = |point: [f32; 2]| [0, 1].map(|axis| point[axis] - low[axis] as f32);
        for platform in self.platforms {
            level.add_platform(Platform {
                from: moved(platform.from),
                to: moved(platform.to),
                ..platform
            })?;
        }
        self.things.iter_mut().for_each(|thing| thing.shift(moved([0.0; 2])));
        level.set_things(self.things)?;
        Ok((level, low.map(|tiles| -tiles)))
    }
}
