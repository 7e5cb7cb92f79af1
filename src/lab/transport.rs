//! Moving through time: playing, pausing, stepping and winding back.

use std::time::Duration;

use super::camera::Pace;
use super::outlook::AHEAD;
use super::timeline::{Take, Timeline};
use super::{Lab, Undo};
use crate::input::{Action, Inferred};
use crate::sim::{Buttons, Frame};

impl Lab {
    /// Plays the tick that is due at `now`, unless paused.
    pub fn tick(&mut self, now: Duration) {
        if self.paused {
            return;
        }
        if let Some(notice) = &mut self.notice {
            notice.ticks_left -= 1;
        }
        self.notice.take_if(|notice| notice.ticks_left == 0);

        let (mut buttons, inferred) =
            self.pad.tick(now.saturating_sub(self.settings.input_delay()), self.timeline.frame());
        if std::mem::take(&mut self.respawn_next) {
            buttons = buttons | Buttons::RESPAWN;
        }
        if buttons != Buttons::NONE {
            self.take_over();
        }
        if !self.replay_tick() {
            self.play(buttons, inferred);
        }
    }

    /// Plays a new tick, in place of any future.
    pub(super) fn play(&mut self, buttons: Buttons, inferred: Inferred) {
        self.discard_future();
        self.timeline.push(buttons, inferred, &self.setup);
        self.after_tick();
    }

    /// Plays `buttons`, and keeps the recorded future if that is how it goes on anyway.
    pub(super) fn play_again(&mut self, buttons: Buttons) {
        if self.timeline.future().first().is_none_or(|next| next.buttons != buttons) {
            return self.play(buttons, Inferred::default());
        }
        if *self.timeline.next_setup() != self.setup {
            self.rerun_future();
        }
        self.timeline.seek(self.timeline.cursor() + 1);
        self.after_tick();
    }

    fn after_tick(&mut self) {
        self.follow(Pace::OneTick);
        let frame = *self.frame();
        if frame.events.reached_goal {
            let seconds = self.controller().seconds(frame.state.clock);
            let next = self.settings.bindings.name(Action::Level(1));
            self.say(format!("Goal, in {seconds:.2} s. {next} goes to the next level"));
        }
    }

    pub(super) fn pause(&mut self) {
        if !self.paused {
            self.paused = true;
            self.pad.let_go();
        }
    }

    /// Plays on from the tick shown.
    pub(super) fn resume(&mut self) {
        (self.paused, self.toggles, self.old_path) = (false, None, None);
        self.pad.let_go();
        if self.replayed_buttons().is_none() {
            self.discard_future();
        }
    }

    /// The buttons of the next tick while paused: those toggled, else those recorded or replayed.
    pub fn next_buttons(&self) -> Buttons {
        let toggled = self.toggles.map(|toggles| toggles.buttons(self.frame()));
        let recorded = self.timeline.future().first().map(|next| next.buttons);
        toggled.or(self.replayed_buttons()).or(recorded).unwrap_or_default()
    }

    pub(super) fn step_forward(&mut self) {
        self.pause();
        self.notice = None;
        let buttons = self.next_buttons();
        if let Some(toggles) = self.toggles {
            self.take_over();
            self.play(buttons, Inferred::default());
            self.toggles = Some(toggles.after(self.frame()));
        } else if !self.replay_tick() {
            self.play_again(buttons);
        }
    }

    pub(super) fn respawn(&mut self) {
        self.take_over();
        self.pad.let_go();
        if self.paused {
            self.toggles = None;
            self.play(Buttons::RESPAWN, Inferred::default());
        } else {
            self.respawn_next = true;
        }
    }

    /// Pauses on another tick. Looking changes nothing in the run.
    pub(super) fn wind_to(&mut self, tick: usize) {
        self.pause();
        (self.toggles, self.notice) = (None, None);
        self.seek(tick);
    }

    pub(super) fn seek(&mut self, tick: usize) {
        self.timeline.seek(tick);
        self.obey_replay();
        self.follow(Pace::AtOnce);
    }

    /// Goes to the tick just before the previous or next take-off, where a change still affects it.
    pub(super) fn wind_to_take_off(&mut self, direction: i32) {
        let (cursor, took_off) =
            (self.timeline.cursor(), |frame: &Frame| frame.events.jumped.is_some());
        let take_off = if direction < 0 {
            self.timeline
                .past()
                .iter()
                .rposition(took_off)
                .map(|index| self.timeline.first() + index)
        } else {
            self.timeline.future().iter().skip(1).position(took_off).map(|index| cursor + 2 + index)
        };
        match take_off.filter(|&tick| tick > self.timeline.first()) {
            Some(tick) => self.wind_to(tick - 1),
            None if direction > 0 => {
                self.wind_to(self.timeline.end());
                self.say("No later take-off: this is the end of the run");
            }
            None => {
                self.pause();
                self.say("No earlier take-off");
            }
        }
    }

    /// Runs the recorded future under the present setup, and keeps its old path to compare with.
    pub(super) fn rerun_future(&mut self) {
        let (cursor, future) = (self.timeline.cursor(), self.timeline.future());
        if future.is_empty() {
            return;
        }
        if self.old_path.as_ref().is_none_or(|(from, _)| *from != cursor) {
            self.old_path = Some((cursor, future[..future.len().min(AHEAD)].to_vec()));
        }
        if self.timeline.changes_later() && self.replayed_buttons().is_none() {
            self.remember_future();
        }
        self.timeline.rerun(&self.setup);
    }

    fn discard_future(&mut self) {
        if !self.timeline.future().is_empty() {
            self.remember_future();
            self.timeline.drop_future();
            self.old_path = None;
            let undo = self.settings.bindings.name(Action::Undo);
            self.say(format!("Playing on from here. {undo} brings back what came next"));
        }
    }

    pub(super) fn remember_future(&mut self) {
        self.remember(Undo::Future {
            take: self.timeline.take().clone(),
            cursor: self.timeline.cursor(),
        });
    }

    pub(super) fn restore_future(&mut self, take: Take, cursor: usize) {
        (self.timeline, self.old_path) = (Timeline::from_take(take, cursor), None);
        self.take_over();
        self.wind_to(cursor);
        self.say(format!("The discarded future is back, up to tick {}", self.timeline.end()));
    }
}
