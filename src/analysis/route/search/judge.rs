//! How the search weighs a landing by the presses that led to it.

use super::{Aim, Search, Task};
use crate::analysis::route::windows::{Trial, is_press, last_landing};
use crate::sim::Frame;

/// A press with this many ticks to spare on both sides is easy enough.
const COMFORT: usize = 6;
/// How long a landing waits, by the ticks that it has to spare. The tightest wait for longer than
/// it takes to try the run button and dashes.
const WAITS: [f32; COMFORT + 1] = [380.0, 260.0, 130.0, 75.0, 50.0, 25.0, 0.0];

impl Search<'_> {
    /// Makes a landing wait for as long as its presses were tight, or drops it if they were too tight.
    pub(super) fn judge(&mut self, index: u32) {
        let node = self.tree.node(index);
        let state = self.tree.state(index);
        if !node.wins && !self.is_new(state, node.buttons) {
            return;
        }
        let is_new_floor =
            self.terrain.floor(state).is_some_and(|floor| !self.reached.contains(&floor));
        let comfort = match self.aim {
            // There is an easier way to a floor that has been reached, so this one can wait.
            Aim::Goal { min_window: ..=1 } if !is_new_floor && !node.wins => Some(0),
            Aim::Goal { min_window } => self.comfort(index, min_window),
            Aim::Survey => Some(COMFORT),
        };
        let Some(comfort) = comfort else { return };
        let wait = WAITS[comfort];
        if is_new_floor {
            // What lies beyond is for the coarse pass to explore.
            self.pass = 0;
        }
        self.plan(self.priority + wait, Task::Arrive, index);
    }

    /// The fewest ticks that any press of the flight ending at `index` has to spare, or nothing if
    /// one of them has less than `min_window`.
    fn comfort(&mut self, index: u32, min_window: usize) -> Option<usize> {
        let mut before = self.tree.ancestry(index).skip(1);
        let take_off = before.find(|&node| self.tree.state(node).has_footing());
        let flight = self.tree.ancestry(index).take_while(|&node| Some(node) != take_off);
        let length: usize = flight.map(|node| self.tree.node(node).ticks as usize).sum();

        let (start, inputs) = self.tree.inputs_since(index, length + COMFORT.max(min_window));
        let first = self.tree.frame(start);
        let mut frames: Vec<_> =
            [first].into_iter().chain(first.run(self.controller, self.level, inputs)).collect();
        let presses: Vec<_> =
            (frames.len() - length..frames.len()).filter(|&tick| is_press(&frames[tick])).collect();
        Trial::extend_to_landing(self.terrain, &mut frames);

        let mut comfort = COMFORT;
        // The last press has the shortest trials, and is as likely as any to settle it.
        for press in presses.into_iter().rev() {
            if comfort == 0 && min_window <= 1 {
                break;
            }
            let earliest = self.earliest_press(start, &frames, press);
            let trial = Trial::new(self.terrain, &frames, press, earliest);
            let is_target = |floor| Some(floor) == trial.target;
            let is_wide_enough = min_window <= 1 || trial.has_windows_of(min_window, is_target);
            comfort = if trial.is_pointless() { 0 } else { trial.spare_ticks(comfort, is_target) };
            self.ticks_run += trial.ticks_run();
            if !is_wide_enough {
                return None;
            }
        }
        self.ticks_run += frames.len();
        Some(comfort)
    }

    /// A press may not come before a landing on a floor that the route had already stood on.
    /// `frames` start at the node `start`.
    fn earliest_press(&self, start: u32, frames: &[Frame], press: usize) -> usize {
        let Some(landing) = last_landing(frames, press) else { return 1 };
        let earlier = frames[..landing].iter().map(|frame| &frame.state);
        let mut earlier =
            earlier.chain(self.tree.ancestry(start).map(|node| self.tree.state(node)));
        let floor = self.terrain.floor(&frames[landing].state);
        if earlier.any(|state| self.terrain.floor(state) == floor) { landing + 1 } else { 1 }
    }
}
