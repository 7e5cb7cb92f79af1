//! What the search knows of a level before it moves: its floors, and the way to the goal.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::envelope::{Envelope, Launch};
use crate::sim::{Controller, Level, Platform, Rect, State, Tile};

/// Somewhere that the body can stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Floor {
    /// Ground that can be walked from end to end, a row of springs, or a ladder.
    Stretch(u32),
    Platform(u16),
}

pub struct Terrain<'a> {
    pub controller: &'a Controller,
    pub level: &'a Level,
    pub goals: Vec<[i32; 2]>,
    width: i32,
    /// The level's rows, and one for the open air above them.
    height: i32,
    /// The number of the stretch that the feet are on in each tile, or 0.
    stretches: Vec<u32>,
    /// The same for a climber. It is empty without ladders.
    ladders: Vec<u32>,
    stretch_count: u32,
    /// The stretches from which the goal is a walk or a straight jump.
    beside_goal: HashSet<Floor>,
    /// The way from each tile to the goal through open tiles, in thirds of a tile. It is as if
    /// the body could fly, but rising further than a jump does is dear.
    steps: Vec<u32>,
    is_vertical: bool,
}

const UNSEEN: u32 = u32::MAX;
/// The price of rising into a tile that is too far above every floor nearby.
const OUT_OF_REACH: u32 = 300;
/// The columns to each side from which a jump is taken to reach its full height.
const NEARBY: i32 = 4;

impl<'a> Terrain<'a> {
    pub fn new(controller: &'a Controller, level: &'a Level) -> Self {
        let goals: Vec<_> =
            level.tiles().filter(|(_, tile)| *tile == Tile::Goal).map(|(place, _)| place).collect();
        let [across, up] = [0, 1].map(|axis| {
            goals.first().map_or(0, |goal| goal[axis].abs_diff(level.spawn_tile()[axis] as i32))
        });
        let mut terrain = Self {
            controller,
            level,
            goals: goals.clone(),
            width: level.width() as i32,
            height: level.height() as i32 + 1,
            stretches: Vec::new(),
            ladders: Vec::new(),
            stretch_count: 0,
            beside_goal: HashSet::new(),
            steps: Vec::new(),
            is_vertical: up > across,
        };
        terrain.number_stretches();
        terrain.number_ladders();
        terrain.beside_goal = goals.iter().filter_map(|&goal| terrain.floor_below(goal)).collect();
        terrain.flood(&goals, |[column, row]| level.tile(column, row).is_passable());
        // If the goal is walled off, the search still has to say how near it came.
        if terrain.steps_from(level.spawn_tile().map(|tile| tile as i32)) == UNSEEN {
            terrain.flood(&goals, |_| true);
        }
        terrain
    }

    /// Whether a body that lands anywhere on a floor can walk to all the rest of it, and wait there.
    pub fn is_all_walkable(&self) -> bool {
        let level = self.level;
        level.platforms().is_empty() && !level.has_dangers() && !level.has(Tile::Spring)
    }

    /// The rows that a standing body overlaps.
    pub fn headroom(&self) -> i32 {
        self.controller.body(0.0, 0.0).span().rows.end
    }

    fn number_stretches(&mut self) {
        self.stretches = vec![0; (self.width * self.height) as usize];
        let headroom = self.headroom();
        let level = self.level;
        let has_room = |tile| {
            let middle = Rect::of_tile(tile).grown(-0.49, 0.0);
            level.has_standing_room(tile, headroom) && !level.is_forbidden(middle)
        };
        for column in 0..self.width {
            for row in (0..self.height).filter(|&row| has_room([column, row])) {
                let number = self.stretch_to_the_left([column, row]).unwrap_or_else(|| {
                    self.stretch_count += 1;
                    self.stretch_count
                });
                self.stretches[(row * self.width + column) as usize] = number;
            }
        }
    }

    /// The stretch whose ground goes on, unbroken, into this tile.
    fn stretch_to_the_left(&self, [column, row]: [i32; 2]) -> Option<u32> {
        let is_spring = |column, row| self.level.tile(column, row - 1) == Tile::Spring;
        let ground = |of: i32, row: i32| {
            self.level.slope(of, row).map_or(row as f32, |slope| slope.height_at(column as f32))
        };
        let joins = |&left: &i32| {
            (ground(column - 1, left) - ground(column, row)).abs() < 0.001
                && is_spring(column - 1, left) == is_spring(column, row)
        };
        (row - 1..=row + 1)
            .filter(joins)
            .find_map(|left| self.number(&self.stretches, [column - 1, left]))
    }

    fn number_ladders(&mut self) {
        if !self.level.has(Tile::Ladder) {
            return;
        }
        self.ladders = vec![0; self.stretches.len()];
        let places = self.level.tiles().map(|(place, _)| place);
        for [column, row] in places.filter(|&[column, row]| self.level.is_ladder(column, row)) {
            let number = self.number(&self.ladders, [column, row - 1]).unwrap_or_else(|| {
                self.stretch_count += 1;
                self.stretch_count
            });
            self.ladders[(row * self.width + column) as usize] = number;
        }
    }

    fn number(&self, numbers: &[u32], tile: [i32; 2]) -> Option<u32> {
        numbers.get(self.index(tile)?).copied().filter(|&number| number != 0)
    }

    /// The ground that the feet are on in this tile.
    pub fn ground_in(&self, tile: [i32; 2]) -> Option<Floor> {
        self.number(&self.stretches, tile).map(Floor::Stretch)
    }

    pub fn ladder_in(&self, tile: [i32; 2]) -> Option<Floor> {
        self.number(&self.ladders, tile).map(Floor::Stretch)
    }

    /// The ground from which a straight jump touches this tile.
    fn floor_below(&self, [column, row]: [i32; 2]) -> Option<Floor> {
        let params = self.controller.params();
        let lowest = row - (params.jump_height + params.body_height - 0.1).min(1024.0) as i32;
        let mut open =
            (lowest..=row).rev().take_while(|&row| self.level.tile(column, row).is_passable());
        open.find_map(|row| self.ground_in([column, row]))
    }

    pub fn is_beside_goal(&self, floor: Floor) -> bool {
        self.beside_goal.contains(&floor)
    }

    pub fn floors(&self) -> impl Iterator<Item = Floor> {
        let platforms = (0..self.level.platforms().len() as u16).map(Floor::Platform);
        (1..=self.stretch_count).map(Floor::Stretch).chain(platforms)
    }

    fn index(&self, [column, row]: [i32; 2]) -> Option<usize> {
        ((0..self.width).contains(&column) && (0..self.height).contains(&row))
            .then(|| (row * self.width + column) as usize)
    }

    fn steps_from(&self, tile: [i32; 2]) -> u32 {
        self.index(tile).map_or(UNSEEN, |index| self.steps[index])
    }

    /// For each tile, whether it is no more than a jump above some floor nearby.
    fn jump_reach(&self) -> Vec<bool> {
        let launches = [Some(Launch::Jump), self.level.has(Tile::Spring).then_some(Launch::Spring)];
        let rises = launches
            .into_iter()
            .flatten()
            .map(|launch| Some(Envelope::of(self.controller, self.level, launch)?.rise));
        let rise = rises.collect::<Option<Vec<_>>>().and_then(|rises| rises.into_iter().max());
        let Some(rise) = rise.filter(|_| !self.controller.params().has_wall_jump()) else {
            return vec![true; self.stretches.len()];
        };
        let mut is_in_reach = vec![false; self.stretches.len()];
        let mut mark = |columns: [i32; 2], rows: [i32; 2]| {
            let first = (columns[0] - NEARBY).max(0);
            let last = (columns[1] + NEARBY).min(self.width - 1);
            for row in
                (rows[0].max(0)..=(rows[1] + rise).min(self.height - 1)).filter(|_| first <= last)
            {
                is_in_reach
                    [(row * self.width + first) as usize..=(row * self.width + last) as usize]
                    .fill(true);
            }
        };
        for ([column, row], _) in self.ground().chain(self.ladder_tiles()) {
            mark([column; 2], [row, row + i32::from(self.level.tile(column, row).is_slope())]);
        }
        for sweep in self.level.platforms().iter().map(Platform::sweep) {
            mark(
                [sweep.left as i32, sweep.right as i32],
                [sweep.bottom as i32, sweep.top.ceil() as i32],
            );
        }
        is_in_reach
    }

    fn flood(&mut self, goals: &[[i32; 2]], is_open: impl Fn([i32; 2]) -> bool) {
        self.steps = vec![UNSEEN; self.stretches.len()];
        // In a wide level height comes almost free with running, and a low road should not look long.
        let vertical = if self.is_vertical { 3 } else { 1 };
        let is_in_jump_reach = self.jump_reach();
        let mut queue: BinaryHeap<_> = goals.iter().map(|&goal| Reverse((0u32, goal))).collect();
        while let Some(Reverse((steps, tile @ [column, row]))) = queue.pop() {
            if let Some(index) =
                self.index(tile).filter(|&index| self.steps[index] == UNSEEN && is_open(tile))
            {
                self.steps[index] = steps;
                let ways = [
                    (3, [column - 1, row]),
                    (3, [column + 1, row]),
                    (
                        if is_in_jump_reach[index] { vertical } else { OUT_OF_REACH },
                        [column, row - 1],
                    ),
                    (vertical, [column, row + 1]),
                ];
                let unseen = ways.into_iter().filter(|&(_, next)| self.steps_from(next) == UNSEEN);
                queue.extend(unseen.map(|(cost, next)| {
                    Reverse((steps.saturating_add(cost).min(UNSEEN - 1), next))
                }));
            }
        }
    }

    /// About how many tiles lie between the body and the goal. It changes smoothly along x.
    pub fn distance(&self, state: &State) -> f32 {
        let (column, row) = (state.x as i32, ((state.y + 0.01) as i32).clamp(0, self.height - 1));
        let by_way_of = |column: i32| match self.steps_from([column, row]) {
            UNSEEN => 1e7,
            steps => steps as f32 / 3.0 + (state.x - column as f32 - 0.5).abs(),
        };
        by_way_of(column - 1).min(by_way_of(column)).min(by_way_of(column + 1))
    }

    /// What the body stands or climbs on, if anything.
    pub fn floor(&self, state: &State) -> Option<Floor> {
        if !state.has_footing() {
            return None;
        }
        let span = self.controller.body(state.x, state.y).span();
        if state.is_climbing() {
            return span.rows.into_iter().find_map(|row| self.ladder_in([state.x as i32, row]));
        }
        let row = span.rows.start;
        let spring =
            span.columns.clone().find(|&column| self.level.tile(column, row - 1) == Tile::Spring);
        let in_row =
            |row: i32| span.columns.clone().find_map(|column| self.ground_in([column, row]));
        let platform = state.riding.map(Floor::Platform);
        // At the very top of a slope, the feet are in the row above it.
        platform
            .or_else(|| self.ground_in([spring?, row]))
            .or_else(|| in_row(row))
            .or_else(|| in_row(row - 1))
    }

    /// Whether down could start or go on with a climb.
    pub fn is_over_ladder(&self, state: &State) -> bool {
        state.is_climbing() || self.level.is_ladder(state.x as i32, (state.y - 0.5) as i32)
    }

    /// Every tile that there is room to stand in, row by row, with its stretch.
    pub fn ground(&self) -> impl Iterator<Item = ([i32; 2], Floor)> {
        self.numbered(&self.stretches)
    }

    pub fn ladder_tiles(&self) -> impl Iterator<Item = ([i32; 2], Floor)> {
        self.numbered(&self.ladders)
    }

    fn numbered(&self, numbers: &[u32]) -> impl Iterator<Item = ([i32; 2], Floor)> {
        let tiles = (0..).zip(numbers).filter(|(_, number)| **number != 0);
        tiles.map(|(index, &number)| {
            ([index % self.width, index / self.width], Floor::Stretch(number))
        })
    }
}
