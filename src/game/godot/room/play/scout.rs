//! Scouting is trial and error in the game itself. This decides when to scout, and plays the moves that were found.

use std::time::{Duration, Instant};

use super::moves::{self, Step};
use super::record::{Tick, Try};
use super::trials::Wanted;
use super::{Game, SAME_PLACE};
use crate::game::godot::room::distance;
use crate::import::survey::Point;
use crate::sim::{Buttons, Pickups, Rect};

/// The time for finding a way past a place where the lab's plans keep failing.
pub const SHORT_SCOUTING: Duration = Duration::from_secs(3);
/// A player within this many tiles of where a known move starts can make it.
const NEAR_ENOUGH: f32 = 0.1;
/// A move is forgotten once it has failed so often.
const MOST_FAILURES: usize = 4;

/// Buttons that took the real player from rest to rest, or to the exit.
pub struct Move {
    /// In pixels.
    from: Point,
    buttons: Vec<Buttons>,
    failures: usize,
}

impl Move {
    pub fn new(from: Point, buttons: Vec<Buttons>) -> Self {
        Self { from, buttons, failures: 0 }
    }
}

impl Game<'_, '_> {
    /// The known move that starts where the player stands, if there is one.
    pub(super) fn known_move(&mut self) -> Option<Vec<Tick>> {
        let row = self.last_row();
        let starts_here = |(index, own): &(usize, &Move)| {
            let is_new = self.now.moves.iter().all(|(_, made)| made != index);
            is_new
                && own.failures < MOST_FAILURES
                && distance(self.tiles_of(own.from), self.place()) < NEAR_ENOUGH
        };
        let is_at_rest =
            row.is_on_floor && row.velocity[0].abs() < self.task.coordinates.tile[0] / 4.0;
        let (index, own) =
            self.moves.iter().enumerate().rfind(starts_here).filter(|_| is_at_rest)?;
        self.now.moves.push((self.now.buttons.len(), index));
        Some(Tick::unchecked(&own.buttons))
    }

    /// If the try ended in a known move, counts that against the move, and gives a tick at which to wait longer.
    pub(super) fn blame_move(&mut self, repeats: usize) -> Option<usize> {
        let &(_, index) = self.now.moves.last()?;
        self.moves[index].failures += 1;
        let earlier = self.now.moves.len().saturating_sub(1 + repeats % 2);
        Some(self.now.moves[earlier].0)
    }

    /// Makes a random hop, for a player whom the lab's plans do not get out of one place.
    pub(super) fn shake_loose(&mut self) -> anyhow::Result<()> {
        let ticks = |step: Step| vec![step.buttons; self.task.controller.ticks(step.seconds)];
        let buttons: Vec<_> = moves::hop(&mut self.random).into_iter().flat_map(ticks).collect();
        self.play(&Tick::unchecked(&buttons))
    }

    /// Looks for a way to any of the aims, unless that has failed here before. Says whether it found one.
    pub(super) fn scout_onwards(&mut self, number: usize) -> anyhow::Result<bool> {
        self.nearest = None;
        let here = (self.place(), self.keys_taken());
        let has_failed = |(place, taken): &(Point, u32)| {
            *taken == here.1 && distance(*place, here.0) < SAME_PLACE * self.stride()
        };
        if self.dead_ends.iter().any(has_failed) {
            return Ok(false);
        }
        let time_left = self.patience.deadline.saturating_duration_since(Instant::now());
        // What is nearer to the aim may be a trap, so only every other try is content with that.
        let wanted = if number.is_multiple_of(2) { Wanted::Progress } else { Wanted::KnownWay };
        let has_found = self.scout(&self.aims(), time_left.mul_f32(0.35), wanted)?;
        self.dead_ends.extend((!has_found).then_some(here));
        Ok(has_found)
    }

    pub(super) fn keys_taken(&self) -> u32 {
        self.now.touched.shared_with(self.level.things.keys()).count()
    }

    /// What is worth getting to next: the pickups that are left, or else the keys and the exits.
    pub(super) fn aims(&self) -> Vec<Rect> {
        if !self.task.pickups.is_empty() {
            return self.pickups_left().into_iter().map(|index| self.task.pickups[index]).collect();
        }
        let all = self.level.things.keys();
        let keys = self.level.things.facts.iter().filter(|facts| {
            facts.own.shared_with(all) != Pickups::NONE && facts.is_there(self.now.touched)
        });
        keys.map(|key| key.sweep).chain(self.goals()).collect()
    }

    /// Lets the player come to rest, and learns moves from there to one of `aims`. The try then stands where it did.
    pub(super) fn scout(
        &mut self,
        aims: &[Rect],
        time: Duration,
        wanted: Wanted,
    ) -> anyhow::Result<bool> {
        self.idle(0.75)?;
        if self.fate().is_some() || !self.last_row().is_on_floor {
            return Ok(false);
        }
        let way =
            self.find_moves(aims, self.patience.deadline.min(Instant::now() + time), wanted)?;
        // The player has been put past hazards and walls, and the game may have noted that anywhere.
        self.room.start_in_new_game()?;
        self.play_again()?;
        let has_found = !way.is_empty();
        self.moves.extend(way);
        Ok(has_found)
    }

    /// Plays this try again, in a room that has just been opened.
    pub(super) fn play_again(&mut self) -> anyhow::Result<()> {
        let Try { buttons, plans, furthest_floors, .. } = std::mem::take(&mut self.now);
        self.now.plans = plans;
        self.now.furthest_floors = furthest_floors;

        self.play(&Tick::unchecked(&buttons))
    }
}
