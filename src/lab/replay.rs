//! A script at the controls: a file, or a stretch of the run itself on a loop.

use super::Lab;
use super::camera::Pace;
use super::timeline::Timeline;
use crate::formats::{FormatError, Script};
use crate::input::Action;
use crate::sim::{Buttons, Frame, TICK_RATE};

pub struct Replay {
    script: Script,
    /// The tick of the run after which the script begins.
    start: usize,
    pub name: String,
    pub looping: bool,
}

impl Replay {
    /// How many of its ticks are done when the run is at `cursor`, and how many it has.
    pub fn progress(&self, cursor: usize) -> Option<(usize, usize)> {
        let (done, all) = (cursor.checked_sub(self.start)?, self.script.buttons.len());
        (done < all || (done == all && self.looping)).then_some((done, all))
    }
}

impl Lab {
    /// Starts the run again, with `script` at the controls.
    pub fn start_replay(
        &mut self,
        name: &str,
        script: Script,
        looping: bool,
    ) -> Result<(), FormatError> {
        let script = if self.ignores_sets { script.without_sets() } else { script };
        script.check(self.controller(), self.level()).map_err(|error| error.in_file(name))?;
        if self.timeline.end() > 0 {
            self.remember_future();
        }
        (self.timeline, self.old_path) = (Timeline::new(self.setup.clone()), None);
        self.begin(Replay { script, start: 0, name: name.to_owned(), looping });
        Ok(())
    }

    /// Plays `buttons` from the tick shown, under whatever numbers the user has.
    pub(super) fn replay_from_here(&mut self, name: &str, buttons: Vec<Buttons>, looping: bool) {
        let (script, start) = (buttons.into(), self.timeline.cursor());
        self.begin(Replay { script, start, name: name.to_owned(), looping });
    }

    fn begin(&mut self, replay: Replay) {
        (self.paused, self.toggles) = (replay.script.pauses_at(0), None);
        self.replay = Some(replay);
        self.pad.let_go();
        self.obey_replay();
        self.follow(Pace::AtOnce);
    }

    /// What the replay holds on the next tick, if it is at the controls.
    pub(super) fn replayed_buttons(&self) -> Option<Buttons> {
        let replay = self.replay.as_ref()?;
        let (done, _) = replay.progress(self.timeline.cursor())?;
        replay.script.buttons.get(done).or(replay.script.buttons.first()).copied()
    }

    /// Plays the replay's next tick, if it has one.
    pub(super) fn replay_tick(&mut self) -> bool {
        let Some(replay) = &self.replay else { return false };
        let (start, end) = (replay.start, replay.start + replay.script.buttons.len());
        if replay.looping && self.timeline.cursor() == end {
            self.seek(start);
        }
        let Some(buttons) = self.replayed_buttons() else { return false };
        self.play_again(buttons);
        self.obey_replay();
        let (cursor, Some(replay)) = (self.timeline.cursor(), &self.replay) else { return true };
        if replay.script.pauses_at(cursor - start) {
            self.pause();
        } else if cursor == end && !replay.looping && self.notice.is_none() {
            let again = self.settings.bindings.name(Action::Loop);
            self.say(format!(
                "The end of {}: you have the controls. {again} loops it",
                replay.name
            ));
        }
        true
    }

    /// Takes on the numbers that the replay's `Set` lines give its next tick.
    pub(super) fn obey_replay(&mut self) {
        let Some(replay) =
            self.replay.as_ref().filter(|replay| !self.ignores_sets && replay.script.has_sets())
        else {
            return;
        };
        let Some((done, _)) = replay.progress(self.timeline.cursor()) else { return };
        let Ok(controller) = replay.script.retune(done, &self.timeline.setup().controller) else {
            return;
        };
        if controller != self.setup.controller {
            let tuning = self.tuning.with_params(*controller.params());
            if let Err(error) = self.adopt(tuning, self.setup.level.clone()) {
                self.warn(error.cause());
            }
        }
    }

    /// The player's own input ends a replay.
    pub(super) fn take_over(&mut self) {
        self.replay = None;
    }

    /// Loops the replay, else the recorded future, else the last jump. Or stops looping.
    pub(super) fn toggle_loop(&mut self) {
        let key = self.settings.bindings.name(Action::Loop);
        if let Some(replay) = &mut self.replay {
            replay.looping = !replay.looping;
            if !replay.looping {
                return self.say("No longer looping");
            }
            if replay.progress(self.timeline.cursor()).is_none() {
                let start = replay.start;
                self.seek(start);
            }
            self.resume();
        } else {
            let second = TICK_RATE as usize;
            let is_busy = |frame: &Frame| frame.buttons != Buttons::NONE || !frame.state.grounded;
            if self.timeline.future().is_empty() {
                let take_off =
                    self.timeline.past().iter().rposition(|frame| frame.events.jumped.is_some());
                let Some(take_off) = take_off else {
                    return self.say("Nothing to loop yet: jump first");
                };
                self.seek((self.timeline.first() + take_off).saturating_sub(second / 2));
            }
            let future = self.timeline.future();
            let length = future.iter().rposition(is_busy).map_or(0, |last| last + 1) + second / 2;
            let recorded = future.iter().map(|frame| frame.buttons);
            self.replay_from_here(
                "your run",
                recorded.chain(std::iter::repeat(Buttons::NONE)).take(length).collect(),
                true,
            );
        }
        self.say(format!("Looping: tune while you watch. {key}, or any move, ends it"));
    }
}
