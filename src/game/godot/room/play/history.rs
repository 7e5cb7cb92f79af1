//! How the tries so far have ended, and which of them came nearest.

use super::record::Try;
use super::{Cause, Stop};
use crate::game::godot::room::distance;
use crate::import::survey::Point;

/// After so many tries in a row have done worse than the best, the next goes on from the best.
const TRIES_BEFORE_GOING_BACK: usize = 5;

pub struct History {
    /// Each with how far from finished it was.
    stops: Vec<(Stop, f32)>,
    /// The try that came nearest, and its index.
    best: Option<(Try, usize)>,
    worse_in_a_row: usize,
    /// Tries that end within this many tiles of each other have ended in the same place.
    same_place: f32,
}

impl History {
    pub fn new(same_place: f32) -> Self {
        Self { stops: Vec::new(), best: None, worse_in_a_row: 0, same_place }
    }

    pub fn tries(&self) -> usize {
        self.stops.len()
    }

    pub fn tries_that_ended_at(&self, place: Point) -> usize {
        self.stops.iter().filter(|(stop, _)| distance(stop.place, place) < self.same_place).count()
    }

    pub fn add(&mut self, stop: Stop, distance_left: f32, whole: &Try) {
        let least = self.best.as_ref().map_or(f32::MAX, |(_, index)| self.stops[*index].1);
        // A try that found no way on may be in a trap, however near it came.
        if distance_left < least && stop.cause != Cause::NoWayOn {
            self.best = Some((whole.clone(), self.stops.len()));
        }
        let is_worse = distance_left > least + self.same_place;
        self.worse_in_a_row = if is_worse { self.worse_in_a_row + 1 } else { 0 };
        self.stops.push((stop, distance_left));
    }

    /// The best try and the place where it ended, if the tries since have been going nowhere.
    pub fn try_to_go_back_to(&mut self) -> Option<(Try, Point)> {
        if self.worse_in_a_row < TRIES_BEFORE_GOING_BACK {
            return None;
        }
        self.worse_in_a_row = 0;
        self.best.clone().map(|(whole, index)| (whole, self.stops[index].0.place))
    }

    /// Whether the last try has ended as too many have before it. `is_still` says that nothing in the room moves.
    pub fn is_stuck(&self, is_still: bool) -> bool {
        let Some((last, _)) = self.stops.last() else { return false };
        let is_alike = |(stop, _): &&(Stop, f32)| {
            stop.cause == last.cause && distance(stop.place, last.place) < self.same_place
        };
        self.stops.iter().filter(is_alike).count() > last.cause.most_repeats(is_still)
    }

    /// Of the tries that ended in the nearest place, the one that says the most. One that was cut short says least.
    pub fn nearest(self) -> Option<Stop> {
        let rank = |(stop, distance_left): &(Stop, f32)| {
            distance_left + if stop.is_vague() { self.same_place } else { 0.0 }
        };
        let ended = self.stops.iter().filter(|(stop, _)| stop.cause != Cause::OutOfTime);
        ended.min_by(|a, b| rank(a).total_cmp(&rank(b))).map(|(stop, _)| stop.clone())
    }
}
