//! What the search knows of a level before it moves: the stretches of floor, and the way to the goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::sim::{Controller, Level, State, Tile};

/// A stretch of floor that can be walked from end to end, or a moving platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Floor {
    Stretch(u32),
    Platform(u16),
}

pub struct Terrain<'a> {
    controller: &'a Controller,
    width: i32,
    /// The level's rows, and one for the open air above them.
    height: i32,
    /// The number of the stretch that each tile stands on, or 0.
    stretches: Vec<u32>,
    /// The way from each tile to the goal through open tiles, as if the body could fly, in thirds
    /// of a tile.
    steps: Vec<u32>,
    /// The stretches and the platforms.
    pub floor_count: usize,
    pub is_vertical: bool,
}

const UNSEEN: u32 = u32::MAX;

impl<'a> Terrain<'a> {
    pub fn new(controller: &'a Controller, level: &Level) -> Self {
        let (width, height) = (level.width() as i32, level.height() as i32 + 1);
        let place = |index: usize| [index as i32 % width, index as i32 / width];
        let tiles = (width * height) as usize;

        let (mut count, mut in_stretch) = (0, false);
        let headroom = controller.body(0.0, 0.0).span().rows.end;
        let stretches = (0..tiles).map(place).map(|[column, row]| {
            let was_in_stretch = in_stretch && column > 0;
            in_stretch = level.has_standing_room([column, row], headroom);
            count += u32::from(in_stretch && !was_in_stretch);
            if in_stretch { count } else { 0 }
        });
        let stretches = stretches.collect();

        let goals: Vec<_> =
            level.tiles().filter(|(_, tile)| *tile == Tile::Goal).map(|(place, _)| place).collect();
        let [across, up] = [0, 1].map(|axis| {
            goals.first().map_or(0, |goal| goal[axis].abs_diff(level.spawn_tile()[axis] as i32))
        });
        let mut terrain = Self {
            controller,
            width,
            height,
            stretches,
            steps: Vec::new(),
            floor_count: count as usize + level.platforms().len(),
            is_vertical: up > across,
        };
        terrain.flood(&goals, |[column, row]| level.tile(column, row).is_passable());
        // If the goal is walled off, the search still has to say how near it came.
        if terrain.steps_from(level.spawn_tile().map(|tile| tile as i32)) == UNSEEN {
            terrain.flood(&goals, |_| true);
        }
        terrain
    }

    fn index(&self, [column, row]: [i32; 2]) -> Option<usize> {
        ((0..self.width).contains(&column) && (0..self.height).contains(&row))
            .then(|| (row * self.width + column) as usize)
    }

    fn steps_from(&self, tile: [i32; 2]) -> u32 {
        self.index(tile).map_or(UNSEEN, |index| self.steps[index])
    }

    fn flood(&mut self, goals: &[[i32; 2]], is_open: impl Fn([i32; 2]) -> bool) {
        self.steps = vec![UNSEEN; self.stretches.len()];
        // In a wide level height comes almost free with running, and a low road should not look long.
        let vertical = if self.is_vertical { 3 } else { 1 };
        let mut queue: BinaryHeap<_> = goals.iter().map(|&goal| Reverse((0, goal))).collect();
        while let Some(Reverse((steps, tile @ [column, row]))) = queue.pop() {
            if let Some(index) =
                self.index(tile).filter(|&index| self.steps[index] == UNSEEN && is_open(tile))
            {
                self.steps[index] = steps;
                let ways = [
                    (3, [column - 1, row]),
                    (3, [column + 1, row]),
                    (vertical, [column, row - 1]),
                    (vertical, [column, row + 1]),
                ];
                let unseen = ways.into_iter().filter(|&(_, next)| self.steps_from(next) == UNSEEN);
                queue.extend(unseen.map(|(cost, next)| Reverse((steps + cost, next))));
            }
        }
    }

    /// About how many tiles lie between the body and the goal. It changes smoothly along x.
    pub fn distance(&self, state: &State) -> f32 {
        let (column, row) = (state.x as i32, ((state.y + 0.01) as i32).clamp(0, self.height - 1));
        let by_way_of = |column: i32| match self.steps_from([column, row]) {
            UNSEEN => self.steps.len() as f32,
            steps => steps as f32 / 3.0 + (state.x - column as f32 - 0.5).abs(),
        };
        by_way_of(column - 1).min(by_way_of(column)).min(by_way_of(column + 1))
    }

    /// What the body stands on, if anything.
    pub fn floor(&self, state: &State) -> Option<Floor> {
        if !state.grounded {
            return None;
        }
        state.riding.map(Floor::Platform).or_else(|| {
            let span = self.controller.body(state.x, state.y).span();
            let under = span.columns.filter_map(|column| self.index([column, span.rows.start]));
            under
                .map(|index| self.stretches[index])
                .find(|&stretch| stretch != 0)
                .map(Floor::Stretch)
        })
    }

    /// Every tile that there is room to stand in, with its stretch.
    pub fn floors(&self) -> impl Iterator<Item = ([i32; 2], Floor)> {
        let floors = (0..).zip(&self.stretches).filter(|(_, stretch)| **stretch != 0);
        floors.map(|(index, &stretch)| {
            ([index % self.width, index / self.width], Floor::Stretch(stretch))
        })
    }
}
