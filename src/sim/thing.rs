//! A thing is a box in a level that has its true edges, may move, and may come and go.

use super::params::SPEED_LIMIT;
use super::{Rect, Tile};

/// A box beside a level's tiles. Make one with [`Thing::new`], set any other fields, and give it to
/// [`Level::set_things`](super::Level::set_things). Lengths are in tiles.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Thing {
    /// What it does to the player.
    pub kind: ThingKind,
    /// Its bottom left corner at the start.
    pub at: [f32; 2],
    /// Its width and height.
    pub size: [f32; 2],
    /// What `until` and `after` call it. Several things may share a name.
    pub name: String,
    /// It is there until every pickup with one of these names has been touched.
    pub until: Vec<String>,
    /// It is there only once every pickup with one of these names has been touched.
    pub after: Vec<String>,
    /// More places for `at`. It goes through them in order, and then back the same way.
    pub path: Vec<[f32; 2]>,
    /// Tiles a second along the path.
    pub speed: f32,
    /// In place of `speed`, the second at which it comes to each place of the path. The last place must be `at`,
    /// and from there it starts again.
    pub times: Vec<f32>,
    /// The seconds for which it waits whenever it comes to an end of the path.
    pub pause: f32,
    /// Whether it goes from the last place of the path straight to `at`, instead of turning round.
    pub loops: bool,
    /// How high a spring throws the player, in place of `spring_height`.
    pub height: Option<f32>,
}

/// What a [`Thing`] does to the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ThingKind {
    /// It acts as this tile does. A slope rises by its height over its width.
    Tile(Tile),
    /// It goes when the player touches it.
    Pickup,
}

/// No side of a thing is shorter than this.
pub(crate) const LEAST_SIZE: f32 = 0.01;
/// No place, size or height is larger than this.
const FURTHEST: f32 = 4096.0;
const LONGEST_PATH: usize = 256;
const LONGEST_PAUSE: f32 = 3600.0;

impl Thing {
    /// A thing that has no name, stays still, and is always there.
    #[must_use]
    pub const fn new(kind: ThingKind, at: [f32; 2], size: [f32; 2]) -> Self {
        Self {
            kind,
            at,
            size,
            name: String::new(),
            until: Vec::new(),
            after: Vec::new(),
            path: Vec::new(),
            speed: 0.0,
            times: Vec::new(),
            pause: 0.0,
            loops: false,
            height: None,
        }
    }

    pub(crate) fn of_rect(kind: ThingKind, rect: Rect) -> Self {
        let size = [rect.right - rect.left, rect.top - rect.bottom];
        Self::new(kind, [rect.left, rect.bottom], size.map(|side| side.max(LEAST_SIZE)))
    }

    /// Its box at the start.
    pub(crate) fn rect(&self) -> Rect {
        self.rect_at(self.at)
    }

    #[inline]
    pub(crate) fn rect_at(&self, [left, bottom]: [f32; 2]) -> Rect {
        Rect { left, right: left + self.size[0], bottom, top: bottom + self.size[1] }
    }

    /// The smallest box that holds it wherever it goes.
    pub(crate) fn sweep(&self) -> Rect {
        self.path.iter().map(|&at| self.rect_at(at)).fold(self.rect(), Rect::union)
    }

    /// The most tiles that it goes in a second.
    pub(crate) fn top_speed(&self) -> f32 {
        let stops = || [(&self.at, &0.0)].into_iter().chain(self.path.iter().zip(&self.times));
        let legs = stops().zip(stops().skip(1));
        let speeds = legs.map(|((from, start), (to, end))| {
            (to[0] - from[0]).hypot(to[1] - from[1]) / (end - start)
        });
        speeds.reduce(f32::max).unwrap_or(self.speed)
    }

    /// Whether pickups decide if it is there.
    pub(crate) fn is_linked(&self) -> bool {
        !self.until.is_empty() || !self.after.is_empty()
    }

    /// Moves it together with its path.
    pub(crate) fn shift(&mut self, by: [f32; 2]) {
        for at in self.path.iter_mut().chain([&mut self.at]) {
            *at = [at[0] + by[0], at[1] + by[1]];
        }
    }

    /// The key of the first value that is wrong, and why it is.
    pub(super) fn fault(&self) -> Option<(&'static str, String)> {
        let is_place = |at: &[f32; 2]| at.iter().all(|tiles| tiles.abs() <= FURTHEST);
        let is_length = |tiles: &f32| (LEAST_SIZE..=FURTHEST).contains(tiles);
        let is_spring = self.kind == ThingKind::Tile(Tile::Spring);
        let (key, rule) = if self.kind == ThingKind::Tile(Tile::Empty) {
            ("kind", "cannot be empty".to_owned())
        } else if !is_place(&self.at) {
            ("at", format!("must be numbers from -{FURTHEST} to {FURTHEST}"))
        } else if !self.size.iter().all(is_length) {
            ("size", format!("must be numbers from {LEAST_SIZE} to {FURTHEST}"))
        } else if self.path.len() > LONGEST_PATH {
            ("path", format!("has {} places; the limit is {LONGEST_PATH}", self.path.len()))
        } else if !self.path.iter().all(is_place) {
            ("path", format!("must hold numbers from -{FURTHEST} to {FURTHEST}"))
        } else if let Some(rule) = self.fault_of_times() {
            ("times", rule)
        } else if !(0.0..=SPEED_LIMIT).contains(&self.speed) {
            ("speed", format!("must be from 0 to {SPEED_LIMIT}"))
        } else if !(0.0..=LONGEST_PAUSE).contains(&self.pause) {
            ("pause", format!("must be from 0 to {LONGEST_PAUSE} seconds"))
        } else if self.height.is_some() && !is_spring {
            ("height", "is only for a spring; `size` says how tall a thing is".to_owned())
        } else if !self.height.as_ref().is_none_or(is_length) {
            ("height", format!("must be from {LEAST_SIZE} to {FURTHEST}"))
        } else {
            return None;
        };
        Some((key, format!("a thing's `{key}` {rule}")))
    }

    fn fault_of_times(&self) -> Option<String> {
        let rises = [&0.0].into_iter().chain(&self.times).is_sorted_by(|early, late| early < late);
        let &last = self.times.last()?;
        Some(if self.times.len() != self.path.len() || self.path.last() != Some(&self.at) {
            "needs one number for each place of a `path` that ends at `at`".to_owned()
        } else if self.speed != 0.0 || self.pause != 0.0 {
            "cannot go with `speed` or `pause`".to_owned()
        } else if !rises || last > LONGEST_PAUSE {
            format!("must rise from above 0 to at most {LONGEST_PAUSE} seconds")
        } else if self.top_speed() > SPEED_LIMIT {
            format!("would move it faster than {SPEED_LIMIT} tiles a second")
        } else {
            return None;
        })
    }
}

impl ThingKind {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let tiles = Tile::ALL.iter().filter(|&&tile| tile != Tile::Empty);
        tiles.copied().map(Self::Tile).chain([Self::Pickup])
    }

    /// What a level's file calls it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Tile(tile) => tile.name(),
            Self::Pickup => "pickup",
        }
    }

    /// The tile that it acts as. A pickup stops nothing, as an empty tile does.
    #[inline]
    pub(crate) fn tile(self) -> Tile {
        match self {
            Self::Tile(tile) => tile,
            Self::Pickup => Tile::Empty,
        }
    }
}

/// Where a moving thing is at any time.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Track {
    /// Each place, with the distance to it along the track. For a thing with `times`, a second counts as a tile.
    stops: Vec<([f32; 2], f32)>,
    speed: f64,
    /// The seconds from one end to the other, without the pause.
    trip: f64,
    pause: f64,
    loops: bool,
}

impl Track {
    pub(super) fn of(thing: &Thing) -> Option<Self> {
        let mut stops = vec![(thing.at, 0.0)];
        if let Some(&last) = thing.times.last() {
            stops.extend(thing.path.iter().copied().zip(thing.times.iter().copied()));
            return Some(Self { stops, speed: 1.0, trip: last.into(), pause: 0.0, loops: true });
        }
        for &to in thing.path.iter().chain(thing.loops.then_some(&thing.at)) {
            let &(from, so_far) = stops.last()?;
            let [dx, dy] = [to[0] - from[0], to[1] - from[1]];
            let distance = so_far + (dx * dx + dy * dy).sqrt();
            if distance > so_far {
                stops.push((to, distance));
            }
        }
        let speed = f64::from(thing.speed);
        let trip = f64::from(stops.last()?.1) / speed;
        let track = Self { stops, speed, trip, pause: thing.pause.into(), loops: thing.loops };
        (speed > 0.0 && trip > 0.0).then_some(track)
    }

    /// The seconds after which its motion repeats.
    pub fn period(&self) -> f64 {
        (self.trip + self.pause) * if self.loops { 1.0 } else { 2.0 }
    }

    /// The thing's bottom left corner.
    pub(super) fn position(&self, seconds: f64) -> [f32; 2] {
        let time = time_into(self.period(), seconds);
        let returning = (time - self.trip - self.pause).clamp(0.0, self.trip);
        let along = ((time.min(self.trip) - returning) * self.speed) as f32;
        let next = self.stops.partition_point(|&(_, distance)| distance <= along).max(1);
        let (from, start) = self.stops[next - 1];
        let Some(&(to, end)) = self.stops.get(next) else { return from };
        let share = (along - start) / (end - start);
        [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
    }
}

/// The remainder of `seconds` after whole periods. The operator `%` is a slow library call.
#[inline]
pub(crate) fn time_into(period: f64, seconds: f64) -> f64 {
    (seconds - (seconds / period) as i64 as f64 * period).max(0.0)
}
