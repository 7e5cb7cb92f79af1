//! A running room's layers of tiles, and touching each kind of tile that might do something.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::ensure;
use itertools::Itertools;
use serde::Deserialize;

use super::touch::Toucher;
use super::{distance, tidy};
use crate::import::survey::{self, Body, NO_TILE, Point, Seen};
use crate::import::words::{self, Sense};
use crate::sim::{Level, Tile};

#[derive(Deserialize)]
pub struct Layer {
    names: Vec<String>,
    origin: Point,
    cell_size: Point,
    is_square: bool,
    kinds: Vec<Kind>,
    /// Each cell's column and row, and an index into `kinds`.
    cells: Vec<(i32, i32, usize)>,
}

#[derive(Deserialize)]
struct Kind {
    stops: bool,
    outlines: Vec<Outline>,
    /// The physics layers that its outlines are on.
    layers: u32,
    /// What its custom data says.
    marks: Vec<String>,
}

#[derive(Clone, Deserialize)]
pub struct Outline {
    pub points: Vec<Point>,
    pub is_one_way: bool,
}

/// The cells that stop the player from every side, on the grid of the first layer that has any.
#[derive(Default)]
pub struct Walls {
    origin: Point,
    pub cell_size: Point,
    pub cells: BTreeSet<[i32; 2]>,
}

impl Walls {
    pub fn of(layers: &[Layer]) -> Self {
        let Some(first) = layers.iter().find(|layer| layer.walls().next().is_some()) else {
            return Self::default();
        };
        let Layer { origin, cell_size, .. } = *first;
        let cell = |middle: Point| {
            [0, 1].map(|axis| ((middle[axis] - origin[axis]) / cell_size[axis]).floor() as i32)
        };
        Self { origin, cell_size, cells: layers.iter().flat_map(Layer::walls).map(cell).collect() }
    }

    pub fn corner_of(&self, cell: [i32; 2]) -> Point {
        [0, 1].map(|axis| self.origin[axis] + cell[axis] as f32 * self.cell_size[axis])
    }
}

/// The layers that can matter to the player, with what each kind of tile was seen to do.
pub fn survey(layers: &[Layer], toucher: &mut Toucher) -> anyhow::Result<Vec<survey::Layer>> {
    let cells =
        layers.iter().flat_map(|layer| layer.cells_that_matter().map(|cell| layer.middle(cell)));
    let taken: HashSet<_> = cells.map(|middle| middle.map(|at| at as i32)).collect();
    let in_use = || {
        layers.iter().enumerate().filter(|(_, layer)| layer.cells_that_matter().next().is_some())
    };
    let mut surveyed = in_use()
        .map(|(_, layer)| layer.survey(&taken, toucher))
        .collect::<anyhow::Result<Vec<_>>>()?;
    for ((index, _), layer) in in_use().zip(&mut surveyed) {
        layer.changes = toucher.changed_layers.contains(&index);
    }
    Ok(surveyed)
}

impl Layer {
    /// A tile without a shape matters only if its data or its layer's name says that it may.
    fn cells_that_matter(&self) -> impl Iterator<Item = (i32, i32, usize)> {
        let acts = |name: &String| matches!(words::sense(name), Some(Sense::Tile(tile)) if tile != Tile::Solid);
        let is_named = self.names.iter().any(acts);
        let matters =
            move |kind: &Kind| is_named || !kind.outlines.is_empty() || !kind.marks.is_empty();
        self.cells
            .iter()
            .copied()
            .filter(move |&(.., kind)| self.kinds.get(kind).is_some_and(matters))
    }

    /// The corners of all its cells that matter.
    pub fn corners(&self) -> impl Iterator<Item = Point> {
        self.cells_that_matter().map(|cell| self.middle(cell))
    }

    /// The middle of each cell that stops the player from every side.
    fn walls(&self) -> impl Iterator<Item = Point> {
        let is_wall = |&(.., kind): &(i32, i32, usize)| self.kinds[kind].body() == Body::Solid;
        self.cells_that_matter().filter(is_wall).map(|cell| self.middle(cell))
    }

    fn middle(&self, (column, row, _): (i32, i32, usize)) -> Point {
        let cell = [column, row];
        [0, 1].map(|axis| self.origin[axis] + (cell[axis] as f32 + 0.5) * self.cell_size[axis])
    }

    /// `taken` has the middle of each cell that matters, in any layer.
    fn survey(
        &self,
        taken: &HashSet<[i32; 2]>,
        toucher: &mut Toucher,
    ) -> anyhow::Result<survey::Layer> {
        let name = self.names.first().cloned().unwrap_or_default();
        ensure!(self.is_square, "the tile map {name} is not made of upright squares");
        let cells: Vec<_> = self.cells_that_matter().collect();
        let [columns, rows] =
            [|cell: &(i32, i32, usize)| cell.0, |cell: &(i32, i32, usize)| cell.1].map(|along| {
                let all = || cells.iter().map(along);
                all().min().unwrap_or(0)..all().max().unwrap_or(0) + 1
            });
        Level::check_size([columns.len(), rows.len()])?;

        // Tiles that differ only in their shapes and their pictures do the same.
        let mut seen = BTreeMap::new();
        // A far cell may be on the outer side of the room's wall, where the next room starts.
        let spawn = toucher.room.start.feet;
        for &cell in cells.iter().sorted_by_key(|&&cell| distance(self.middle(cell), spawn) as u32)
        {
            let kind = &self.kinds[cell.2];
            let [x, y] = self.middle(cell);
            let is_open = (1..=2)
                .all(|up| !taken.contains(&[x as i32, (y - up as f32 * self.cell_size[1]) as i32]));
            if !seen.contains_key(&(kind.layers, &kind.marks)) && (is_open || !kind.stops) {
                let top = y - self.cell_size[1] / 2.0;
                let heights =
                    kind.outlines.iter().flat_map(|outline| &outline.points).map(|at| at[1]);
                let surface = top + heights.reduce(f32::min).unwrap_or(0.0);
                let feet = if kind.stops {
                    surface - 0.1
                } else {
                    (surface + self.cell_size[1] / 2.0).min(top + self.cell_size[1] - 0.2)
                };
                seen.insert((kind.layers, &kind.marks), toucher.tile([x, feet])?);
            }
        }

        let mut tiles: Vec<survey::Tile> = Vec::new();
        let mut map = vec![vec![NO_TILE; columns.len()]; rows.len()];
        for (column, row, kind) in cells {
            let kind = &self.kinds[kind];
            let tile =
                kind.tile(seen.get(&(kind.layers, &kind.marks)).copied().unwrap_or(Seen::Nothing));
            let index = tiles.iter().position(|other| *other == tile).unwrap_or(tiles.len());
            tiles.extend((index == tiles.len()).then_some(tile));
            map[(row - rows.start) as usize][(column - columns.start) as usize] = symbol(index);
        }
        let line =
            |row: Vec<char>| String::from_iter(row).trim_end_matches(NO_TILE).to_owned() + "\n";
        let first = [columns.start, rows.start];
        Ok(survey::Layer {
            names: self.names.clone(),
            origin: [0, 1]
                .map(|axis| tidy(self.origin[axis] + first[axis] as f32 * self.cell_size[axis])),
            cell_size: self.cell_size,
            changes: false,
            map: map.into_iter().map(line).collect(),
            tiles: (0..).map(symbol).zip(tiles).collect(),
        })
    }
}

impl Kind {
    fn body(&self) -> Body {
        match () {
            () if !self.stops => Body::Open,
            () if self.outlines.iter().all(|outline| outline.is_one_way) => Body::OneWay,
            () => Body::Solid,
        }
    }

    fn tile(&self, seen: Seen) -> survey::Tile {
        let shapes = self.outlines.iter().map(Outline::tidied).collect();
        survey::Tile { names: self.marks.clone(), body: self.body(), seen, shapes }
    }
}

impl Outline {
    pub fn tidied(&self) -> Vec<Point> {
        self.points.iter().map(|point| point.map(tidy)).collect()
    }
}

/// The character for a layer's kind of tile. Past the Latin letters come the Chinese ones, of which there are many.
fn symbol(index: usize) -> char {
    let all = ['#'].into_iter().chain('a'..='z').chain('A'..='Z').chain('\u{4e00}'..='\u{9fff}');
    all.clone().nth(index).unwrap_or('#')
}
