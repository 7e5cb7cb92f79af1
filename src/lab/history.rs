//! The undo history, and the saved runs of the levels that the user has left. A run is the record of every
//! input played on one level.

use std::collections::HashMap;

use super::Settings;
use super::timeline::Take;
use super::transport::SavedRun;
use super::tuning::Numbers;
use crate::formats::script::Address;
use crate::sim::dial::Dial;
use crate::sim::params::Param;

/// The most `Step::Future` entries to keep. Each is a copy of a whole run, saved before the run was
/// overwritten, so keeping many would take too much memory.
const MOST_FUTURES: usize = 8;

#[derive(Default)]
pub struct History {
    /// The undo stack, with the newest step last. Any `Step::Future` in it belongs to the current level.
    steps: Vec<Step>,
    /// For each level that the user has left: the run on that level, and that level's `Step::Future` entries.
    left: HashMap<Address, (Take, Vec<Step>)>,
}

pub enum Step {
    /// The parameters of one preset changed.
    Numbers {
        before: Numbers,
        after: Numbers,
    },
    /// The presets file changed on disk, and its new values replaced some of the user's unsaved values.
    Displaced {
        before: Numbers,
        after: Numbers,
    },
    /// The user swapped parameters with the ghost (the second player, used for comparison). `replaced` holds
    /// the values that the ghost's preset had before the swap. `left` names the preset that the user was
    /// playing before the swap.
    Swap {
        ghost: Numbers,
        replaced: Numbers,
        left: String,
    },
    /// The user removed a ghost that had unsaved parameter values.
    Unpin(Numbers),
    Setting {
        dial: &'static Dial<Settings>,
        before: f32,
    },
    Future(SavedRun),
}

impl History {
    pub fn push(&mut self, step: Step) {
        self.steps.push(step);
        let mut futures = self.steps.iter().enumerate().filter(|(_, step)| step.is_future());
        if let Some((oldest, _)) = futures.nth_back(MOST_FUTURES) {
            self.steps.remove(oldest);
        }
    }

    pub fn pop(&mut self) -> Option<Step> {
        self.steps.pop()
    }

    /// Returns each parameter whose unsaved value was replaced by an edit to the presets file, and has not
    /// been restored by undo. Each parameter is paired with its preset's values from before that edit.
    pub fn displaced(&self) -> impl Iterator<Item = (Param, &Numbers)> {
        let changes = self.steps.iter().filter_map(|step| match step {
            Step::Displaced { before, after } => Some((before, after)),
            _ => None,
        });
        changes.flat_map(|(before, after)| before.lost_in(after).map(move |param| (param, before)))
    }

    /// Stores the run of the level that the user is leaving, until they come back to that level.
    pub fn leave_level(&mut self, address: &Address, run: Take) {
        let futures = self.steps.extract_if(.., |step| step.is_future()).collect();
        self.left.insert(address.clone(), (run, futures));
    }

    pub fn return_to_level(&mut self, address: &Address) -> Option<Take> {
        let (run, futures) = self.left.remove(address)?;
        self.steps.extend(futures);
        Some(run)
    }
}

impl Step {
    fn is_future(&self) -> bool {
        matches!(self, Self::Future(_))
    }
}
