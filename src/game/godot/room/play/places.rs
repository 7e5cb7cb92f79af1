//! The places where trial and error has brought the player to rest, and which of them to go on from.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use super::levels;
use super::scout::Move;
use crate::formats::Coordinates;
use crate::import::survey::Point;
use crate::sim::{Buttons, Level, Rect, Thing};

/// The places seem complete after this many moves for each of them have found no new one.
const PATIENCE: usize = 50;
/// A way through a solid tile counts as this many free ones, since the tile may be a gate.
const THROUGH_A_WALL: usize = 40;
/// A place that is a tile nearer to an aim is given this many more moves.
const MOVES_A_TILE: usize = 3;

/// A floor that is this many tiles nearer to an aim is more than the edge of the one that the player is on.
const LEAST_GAIN: usize = 2;

type Cell = [i32; 2];

pub struct Places {
    /// The first is where the player really stands.
    all: Vec<Place>,
    /// Only one place is kept in each square whose side is a stride.
    squares: HashSet<Cell>,
    tiles_to_aims: HashMap<Cell, usize>,
    coordinates: Coordinates,
    stride: f32,
    moves_in_vain: usize,
    /// Of the places where moves have met a hazard, the nearest to an aim.
    hazard: Option<Point>,
}

/// How near to an aim scouting came, in pixels.
#[derive(Clone, Copy)]
pub struct Nearest {
    pub floor: Point,
    /// The closest floor that is nearer to an aim, or else that aim.
    pub next: Point,
    /// Where a move met a hazard that is at least as near.
    pub hazard: Option<Point>,
}

struct Place {
    /// In pixels.
    feet: Point,
    /// The index of the place before it, and the buttons that led from there.
    way: Option<(usize, Vec<Buttons>)>,
    tiles_to_aim: usize,
    moves: usize,
}

impl Places {
    pub fn new(
        start: Point,
        aims: &[Rect],
        level: &Level,
        coordinates: Coordinates,
        stride: f32,
    ) -> Self {
        let tiles_to_aims = tiles_to(aims, level);
        let mut places = Self {
            all: Vec::new(),
            squares: HashSet::new(),
            tiles_to_aims,
            coordinates,
            stride,
            moves_in_vain: 0,
            hazard: None,
        };
        places.keep(start, None);
        places
    }

    /// Notes that `buttons` lead from the place with the index `from` to `feet`.
    pub fn add(&mut self, feet: Point, from: usize, buttons: Vec<Buttons>) {
        self.keep(feet, Some((from, buttons)));
    }

    /// The index of the place for the next move. Every other one is near an aim. The rest are those that have had
    /// the fewest moves, since the way may lead round.
    pub fn choose(&mut self) -> usize {
        self.moves_in_vain += 1;
        let weight = if self.moves_in_vain.is_multiple_of(2) { MOVES_A_TILE } else { 0 };
        let cost = |&index: &usize| self.all[index].moves + weight * self.all[index].tiles_to_aim;
        let index = (0..self.all.len()).rev().min_by_key(cost).unwrap_or(0);
        self.all[index].moves += 1;
        index
    }

    pub fn note_hazard(&mut self, feet: Point) {
        self.hazard =
            self.hazard.into_iter().chain([feet]).min_by_key(|&feet| self.tiles_to_aim(feet));
    }

    /// `is_safe` says whether a player can stand at so many pixels.
    pub fn nearest(
        &self,
        aims: &[Rect],
        level: &Level,
        is_safe: impl Fn(&Point) -> bool,
    ) -> Nearest {
        let place = self.all.iter().min_by_key(|place| place.tiles_to_aim).unwrap_or(&self.all[0]);
        let hazard = self.hazard.filter(|&feet| self.tiles_to_aim(feet) <= place.tiles_to_aim);
        let here = levels::floor_at(self.coordinates.tiles_of(place.feet));
        let tiles_from_here = tiles_to(&[here], level);
        let spots = |floor: Thing| {
            let Rect { left, right, top, .. } = floor.sweep();
            (0..(right - left).ceil() as u16).map(move |tile| [left + f32::from(tile) + 0.5, top])
        };
        let floors = levels::floors(level).into_iter().flat_map(spots);
        let is_nearer = |&feet: &Point| self.tiles_to_aim(feet) + LEAST_GAIN <= place.tiles_to_aim;
        let nearer = floors.map(|spot| self.coordinates.of(spot)).filter(is_nearer).filter(is_safe);
        let next = nearer
            .chain(aims.iter().map(|aim| self.coordinates.of(aim.middle())))
            .min_by_key(|&feet| tiles_from_here.get(&self.cell_of(feet)).unwrap_or(&usize::MAX));
        Nearest { floor: place.feet, next: next.unwrap_or(place.feet), hazard }
    }

    pub fn seem_complete(&self) -> bool {
        self.moves_in_vain >= PATIENCE * self.all.len().clamp(8, 80)
    }

    pub fn in_tiles(&self) -> impl Iterator<Item = Point> {
        self.all.iter().map(|place| self.coordinates.tiles_of(place.feet))
    }

    pub fn feet_at(&self, index: usize) -> Point {
        self.all[index].feet
    }

    /// How many strides nearer to an aim than at the start a player at `feet` is.
    pub fn gain_at(&self, feet: Point) -> f32 {
        self.all[0].tiles_to_aim.saturating_sub(self.tiles_to_aim(feet)) as f32 / self.stride
    }

    /// The moves from the start to the place with the index `last`, and then `buttons`.
    pub fn way_through(&self, last: usize, buttons: Vec<Buttons>) -> Vec<Move> {
        let steps =
            std::iter::successors(Some((last, buttons)), |(from, _)| self.all[*from].way.clone());
        steps.map(|(from, buttons)| Move::new(self.all[from].feet, buttons)).collect()
    }

    fn keep(&mut self, feet: Point, way: Option<(usize, Vec<Buttons>)>) {
        if self.squares.insert(self.cell_of(feet).map(|tiles| tiles.div_euclid(self.stride as i32)))
        {
            self.all.push(Place { feet, way, tiles_to_aim: self.tiles_to_aim(feet), moves: 0 });
            self.moves_in_vain = 0;
        }
    }

    fn tiles_to_aim(&self, feet: Point) -> usize {
        self.tiles_to_aims.get(&self.cell_of(feet)).copied().unwrap_or(u16::MAX.into())
    }

    fn cell_of(&self, feet: Point) -> Cell {
        let [x, y] = self.coordinates.tiles_of(feet);
        [x.floor() as i32, y.round() as i32]
    }
}

/// For each tile, the number of tiles that a player who could fly would cross on the way to one of `aims`.
fn tiles_to(aims: &[Rect], level: &Level) -> HashMap<Cell, usize> {
    let mut counts = HashMap::new();
    let first = aims.iter().map(|aim| aim.middle().map(|tiles| tiles.floor() as i32));
    let mut next: BinaryHeap<_> = first.map(|cell| (Reverse(0), cell)).collect();
    while let Some((Reverse(count), cell @ [column, row])) = next.pop() {
        let is_inside = (0..level.width() as i32).contains(&column)
            && (0..=level.height() as i32).contains(&row);
        if !is_inside || counts.contains_key(&cell) {
            continue;
        }
        counts.insert(cell, count);
        let cost = if level.tile(column, row).is_solid() { THROUGH_A_WALL } else { 1 };
        let neighbours =
            [[column - 1, row], [column + 1, row], [column, row - 1], [column, row + 1]];
        next.extend(neighbours.map(|other| (Reverse(count + cost), other)));
    }
    counts
}
