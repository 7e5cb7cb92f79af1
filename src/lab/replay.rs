//! A replay is a list of recorded inputs that control the player. The inputs can come from a file, from a
//! route that the lab found, or from a stretch of the user's own play that is being looped.

use std::sync::Arc;

use crate::formats::{AnnotatedLevel, Script};
use crate::sim::{Buttons, Controller};

pub struct Replay {
    name: String,
    script: Script,
    /// The number of the last tick on the timeline before the script's first input.
    start: usize,
    is_looping: bool,
}

impl Replay {
    pub(super) fn new(name: &str, script: Script, start: usize, is_looping: bool) -> Self {
        Self { name: name.to_owned(), script, start, is_looping }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_looping(&self) -> bool {
        self.is_looping
    }

    pub(super) fn toggle_loop(&mut self) {
        self.is_looping = !self.is_looping;
    }

    /// Gives some ticks of the run other buttons, so that a loop stays the same as the run that it repeats.
    pub(super) fn amend(&mut self, changes: &[(usize, Buttons)]) {
        for &(tick, buttons) in changes {
            let index = tick.checked_sub(self.start + 1);
            if let Some(old) = index.and_then(|index| self.script.buttons.get_mut(index)) {
                *old = buttons;
            }
        }
    }

    pub(super) fn start(&self) -> usize {
        self.start
    }

    pub(super) fn end(&self) -> usize {
        self.start + self.script.buttons.len()
    }

    /// Returns how many of the replay's ticks have been played when the timeline is at tick `cursor`, and the
    /// replay's total number of ticks. Returns `None` if `cursor` is outside the replay.
    pub fn progress(&self, cursor: usize) -> Option<(usize, usize)> {
        let done = cursor.checked_sub(self.start)?;
        let all = self.script.buttons.len();
        (done < all || (done == all && self.is_looping)).then_some((done, all))
    }

    /// The buttons for the tick after `cursor`. It is `None` if the replay does not cover that tick.
    pub(super) fn buttons_after(&self, cursor: usize) -> Option<Buttons> {
        let (done, _) = self.progress(cursor)?;
        self.script.buttons.get(done).or(self.script.buttons.first()).copied()
    }

    pub(super) fn pauses_at(&self, cursor: usize) -> bool {
        cursor.checked_sub(self.start).is_some_and(|done| self.script.pauses_at(done))
    }

    pub(super) fn map_after(&self, cursor: usize) -> Option<&Arc<AnnotatedLevel>> {
        self.script.map_after(self.progress(cursor)?.0)
    }

    /// A script can change parameters with `Set` lines. This applies to `controller` every such line up to
    /// the tick after `cursor`, and returns the result. Returns `None` if the script has no `Set` lines, or
    /// if `cursor` is outside the replay.
    pub(super) fn retune(&self, cursor: usize, controller: &Controller) -> Option<Controller> {
        let (done, _) = self.progress(cursor).filter(|_| self.script.has_sets())?;
        self.script.retune(done, controller).ok()
    }
}
