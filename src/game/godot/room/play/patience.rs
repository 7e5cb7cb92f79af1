//! How long a room is given.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use crate::import::survey::Point;

const USUAL: Duration = Duration::from_secs(60);
const LONGEST: Duration = Duration::from_secs(120);
/// A room has at least this much longer after the player has got somewhere new.
const AFTER_PROGRESS: Duration = Duration::from_secs(25);
/// The side of a square that counts as one place, in strides.
const PLACE: f32 = 8.0;

pub struct Patience {
    began: Instant,
    pub deadline: Instant,
    /// Each square that the player has stood in, with the number of pickups that were left.
    places: HashSet<([i32; 2], usize)>,
}

impl Patience {
    pub fn starting_at(began: Instant) -> Self {
        Self { began, deadline: began + USUAL, places: HashSet::new() }
    }

    pub fn has_run_out(&self) -> bool {
        Instant::now() > self.deadline
    }

    /// Notes where the player stands at the time `now`, in strides.
    pub fn note(&mut self, place: Point, pickups_left: usize, now: Instant) {
        let square = place.map(|strides| (strides / PLACE).floor() as i32);
        if self.places.insert((square, pickups_left)) {
            self.deadline = self.deadline.max(now + AFTER_PROGRESS).min(self.began + LONGEST);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_new_place_gives_more_time_and_never_more_than_the_longest() {
        let began = Instant::now();
        let mut patience = Patience::starting_at(began);
        for (x, second, deadline) in [(0.0, 1, 60), (1.0, 59, 60), (9.0, 59, 84), (20.0, 110, 120)]
        {
            patience.note([x, 0.0], 0, began + Duration::from_secs(second));
            assert_eq!(patience.deadline - began, Duration::from_secs(deadline));
        }
    }
}
