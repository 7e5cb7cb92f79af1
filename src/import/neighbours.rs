//! Which rooms of a project touch, and where a body can pass between them.

use std::collections::VecDeque;

use super::plan::{Cell, Plan};
use super::shape::{Bounds, Point, minus, over, plus, times};
use crate::sim::Tile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

/// Where a room lies among the others, in pixels.
#[derive(Clone, Copy)]
pub struct Site {
    /// Only rooms of the same world and depth can touch.
    pub plane: (usize, i64),
    pub bounds: Bounds,
}

pub struct Opening {
    pub neighbour: String,
    pub side: Side,
    /// At least one tile of the room's edge, from the left or the bottom.
    pub places: Vec<Cell>,
    /// Whether the neighbour is nearer to the project's first room.
    pub leads_back: bool,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Top, Self::Bottom];

    fn names(self) -> [&'static str; 3] {
        match self {
            Self::Left => ["left", "west", "w"],
            Self::Right => ["right", "east", "e"],
            Self::Top => ["top", "north", "n"],
            Self::Bottom => ["bottom", "south", "s"],
        }
    }

    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|side| side.names().contains(&name.to_lowercase().as_str()))
    }

    pub fn axis(self) -> usize {
        usize::from(matches!(self, Self::Top | Self::Bottom))
    }

    /// The tiles along this side of a room.
    pub fn edge(self, [columns, rows]: [i32; 2]) -> impl Iterator<Item = Cell> {
        (0..[rows, columns][self.axis()]).map(move |along| match self {
            Self::Left => [0, along],
            Self::Right => [columns - 1, along],
            Self::Top => [along, rows - 1],
            Self::Bottom => [along, 0],
        })
    }

    /// One tile out through it, with y down.
    fn outwards(self) -> Point {
        match self {
            Self::Left => [-1.0, 0.0],
            Self::Right => [1.0, 0.0],
            Self::Top => [0.0, -1.0],
            Self::Bottom => [0.0, 1.0],
        }
    }
}

impl Site {
    /// The side of this room that `other` lies against.
    pub fn side_towards(self, other: Self) -> Option<Side> {
        let (own, theirs) = (self.bounds, other.bounds);
        let touches = |side: &Side| {
            let axis = side.axis();
            let along = 1 - side.axis();
            let gap = match side {
                Side::Left | Side::Top => own.low[axis] - theirs.high[axis],
                Side::Right | Side::Bottom => theirs.low[axis] - own.high[axis],
            };
            gap.abs() < 1.0
                && own.low[along] < theirs.high[along]
                && theirs.low[along] < own.high[along]
        };
        Side::ALL.into_iter().find(touches).filter(|_| self.plane == other.plane)
    }
}

/// How many rooms lie on the way to each, from the first of those that it is joined to.
pub fn depths(sites: &[Option<Site>]) -> Vec<usize> {
    let mut depths = vec![usize::MAX; sites.len()];
    for first in 0..sites.len() {
        let mut queue = VecDeque::from([(first, 0)]);
        while let Some((room, depth)) = queue.pop_front() {
            if depths[room] != usize::MAX {
                continue;
            }
            depths[room] = depth;
            let touches = |&other: &usize| {
                sites[room].zip(sites[other]).is_some_and(|(a, b)| a.side_towards(b).is_some())
            };
            queue.extend((0..sites.len()).filter(touches).map(|other| (other, depth + 1)));
        }
    }
    depths
}

/// The tiles on a side of a room that are open both there and in the room beyond.
pub fn passage(
    (room, own_site): (&Plan, Site),
    side: Side,
    (beyond, far_site): (&Plan, Site),
) -> Vec<Cell> {
    let tile_size = |plan: &Plan| over(plan.frame.size(), plan.size().map(|tiles| tiles as f32));
    let is_open = |plan: &Plan, place| plan.tile(place).is_some_and(Tile::is_passable);
    let passes = |&place @ [column, row]: &Cell| {
        let middle = [column as f32 + 0.5, (room.size()[1] - row) as f32 - 0.5];
        let outside = plus(room.frame.low, times(plus(middle, side.outwards()), tile_size(room)));
        let there = minus(plus(outside, own_site.bounds.low), far_site.bounds.low);
        let [x, y] = over(minus(there, beyond.frame.low), tile_size(beyond))
            .map(|tiles| tiles.floor() as i32);
        is_open(room, place) && is_open(beyond, [x, (beyond.size()[1] - 1).saturating_sub(y)])
    };
    side.edge(room.size()).filter(passes).collect()
}
