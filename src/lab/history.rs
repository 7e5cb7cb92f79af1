//! What can be brought back: steps to undo, and the runs on levels that were left.

use std::collections::HashMap;

use super::Settings;
use super::timeline::Take;
use super::transport::SavedRun;
use super::tuning::Numbers;
use crate::formats::script::Address;
use crate::sim::dial::Dial;
use crate::sim::params::Param;

/// Each `Step::Future` holds the inputs of a whole run, so only the last few are kept.
const MOST_FUTURES: usize = 8;

#[derive(Default)]
pub struct History {
    /// The steps to undo, the latest last. Any `Step::Future` among them is for the level in play.
    steps: Vec<Step>,
    /// For each level that has been left: its run, and the discarded runs that undo could bring back there.
    left: HashMap<Address, (Take, Vec<Step>)>,
}

pub enum Step {
    /// One preset's numbers changed.
    Numbers {
        before: Numbers,
        after: Numbers,
    },
    /// A change of the presets file took the place of some tweaks.
    Displaced {
        before: Numbers,
        after: Numbers,
    },
    /// The user swapped with the ghost. `replaced` is what the ghost's preset had before, and `left` is the
    /// preset that they were playing.
    Swap {
        ghost: Numbers,
        replaced: Numbers,
        left: String,
    },
    /// A ghost that held tweaks was removed.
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

    /// Each tweak that an edit of the presets file replaced, and that undo has not brought back. It comes with
    /// its preset's numbers from before the edit.
    pub fn displaced(&self) -> impl Iterator<Item = (Param, &Numbers)> {
        let changes = self.steps.iter().filter_map(|step| match step {
            Step::Displaced { before, after } => Some((before, after)),
            _ => None,
        });
        changes.flat_map(|(before, after)| before.lost_in(after).map(move |param| (param, before)))
    }

    /// Keeps the run on a level until the user comes back to it.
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
