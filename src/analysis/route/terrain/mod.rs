//! Where the player's feet can be, with the true edges of every tile and thing.
//!
//! Each obstacle is grown by the size of the player, so that the player shrinks to the point between its
//! feet. The level is then cut into upright strips wherever an obstacle starts or ends. A strip's free space
//! is a few spans, and the ground in neighbouring strips joins up into floors.

mod atlas;
mod blocks;
mod build;

use std::ops::Range;

pub use atlas::Atlas;

use crate::sim::{Rect, State};

pub struct Terrain {
    /// Its place in the [`Atlas`].
    pub number: usize,
    /// The x at which each strip starts, and at which the last one ends.
    pub cuts: Vec<f32>,
    pub strips: Vec<Strip>,
    pub spans: Vec<Span>,
    pub floors: Vec<Floor>,
    /// The least height of the feet at which the player touches a goal.
    pub lowest_goal: f32,
}

#[derive(Default)]
pub struct Strip {
    /// Its indices in `spans`, from the bottom up.
    pub spans: Range<usize>,
    ground: Vec<Ground>,
    /// The ladders and moving floors that reach into it.
    areas: Vec<usize>,
}

/// The heights between which the feet can be, in one strip.
pub struct Span {
    pub strip: usize,
    pub low: f32,
    pub high: f32,
    pub zones: Vec<Zone>,
}

/// The heights at which the player touches something.
#[derive(Clone, Copy)]
pub struct Zone {
    pub place: Place,
    pub low: f32,
    pub high: f32,
}

/// Something that the player can get to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// An index into [`Terrain::floors`].
    Floor(usize),
    Goal,
    /// A pickup that some thing is linked to, by its index among the things.
    Key(u32),
    /// One of the objects that a survey looks for.
    Object(usize),
    Death,
    Wall,
}

/// The part of a floor that is in one strip.
#[derive(Clone, Copy)]
struct Ground {
    /// At the strip's left side and at its right side.
    heights: [f32; 2],
    footing: Footing,
    floor: usize,
}

/// Somewhere that the player can stay: ground that can be walked from end to end, a ladder, or a moving floor.
pub struct Floor {
    pub footing: Footing,
    /// A box round all the places that the feet can be on it.
    pub area: Rect,
    /// Each span that it is in, with the greatest height of the feet there.
    pub starts: Vec<(usize, f32)>,
    /// Whether it can lift a player who is already in the air, as a slope can.
    pub lifts: bool,
    /// Whether a jump straight up from it touches a goal.
    pub is_below_goal: bool,
    /// Whether a hazard hangs so low nearby that only the very lowest jumps pass under it.
    pub has_low_hazard: bool,
    /// The keys that walking along it touches, by their indices among the things.
    pub keys_underfoot: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Footing {
    Steady,
    /// A moving hazard or a moving solid passes over it.
    Swept,
    Spring,
    Ladder,
    Moving,
}

/// Names a floor by where it starts, so that it keeps its name when a door elsewhere opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloorName(Footing, [u32; 3]);

impl Terrain {
    pub fn strip_at(&self, x: f32) -> usize {
        self.cuts.partition_point(|&cut| cut <= x).clamp(1, self.strips.len()) - 1
    }

    /// The strip at `x`, and then any that rounding could have put `x` in.
    fn strips_near(&self, x: f32) -> impl Iterator<Item = usize> {
        let own = self.strip_at(x);
        let beside = [-0.004, 0.004].into_iter().map(move |nudge| self.strip_at(x + nudge));
        [own].into_iter().chain(beside.filter(move |&strip| strip != own))
    }

    pub fn span_at(&self, [x, y]: [f32; 2]) -> Option<usize> {
        let mut spans = self.strips_near(x).flat_map(|strip| self.strips[strip].spans.clone());
        spans.find(|&span| (self.spans[span].low..=self.spans[span].high).contains(&y))
    }

    /// What the player stands or climbs on, if anything.
    pub fn floor(&self, state: &State) -> Option<usize> {
        if let Some(platform) = state.riding {
            return Some(platform.into());
        }
        let feet = Rect { left: state.x, right: state.x, bottom: state.y, top: state.y };
        let in_strip = |strip: usize| {
            let is_underfoot =
                |ground: &&Ground| (self.height_of(ground, strip, state.x) - state.y).abs() < 0.02;
            let Strip { ground, areas, .. } = &self.strips[strip];
            let holds = |&floor: &usize| {
                let Floor { footing, area, lifts, .. } = self.floors[floor];
                (if state.is_climbing() { footing == Footing::Ladder } else { lifts })
                    && area.overlaps(feet)
            };
            let ground = ground.iter().filter(|_| state.grounded).find(is_underfoot);
            ground.map(|ground| ground.floor).or_else(|| areas.iter().copied().find(holds))
        };
        state.has_footing().then(|| self.strips_near(state.x).find_map(in_strip))?
    }

    fn height_of(&self, ground: &Ground, strip: usize, x: f32) -> f32 {
        let [left, right] = ground.heights;
        let share = (x - self.cuts[strip]) / (self.cuts[strip + 1] - self.cuts[strip]);
        left + (right - left) * share.clamp(0.0, 1.0)
    }

    /// Each tile that the player can stand in the middle of, with its floor.
    pub fn standing_tiles(&self, width: usize) -> impl Iterator<Item = ([i32; 2], usize)> {
        (0..width as i32).flat_map(move |column| {
            let x = column as f32 + 0.5;
            let strip = self.strip_at(x);
            self.strips[strip].ground.iter().map(move |ground| {
                ([column, (self.height_of(ground, strip, x) + 0.01) as i32], ground.floor)
            })
        })
    }

    /// Points along a floor, at most a tile apart.
    pub fn points_on(&self, floor: usize) -> impl Iterator<Item = [f32; 2]> {
        self.floors[floor].starts.iter().flat_map(|&(span, y)| {
            let strip = self.spans[span].strip;
            [[self.cuts[strip], y], [self.cuts[strip + 1], y]]
        })
    }
}

impl Floor {
    pub fn name(&self) -> FloorName {
        let Rect { left, bottom, top, .. } = self.area;
        FloorName(self.footing, [left, bottom, top].map(f32::to_bits))
    }
}

impl FloorName {
    pub fn is_swept(self) -> bool {
        self.0 == Footing::Swept
    }
}
