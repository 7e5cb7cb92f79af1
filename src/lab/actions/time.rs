//! Moving through time: playing, stepping, winding back and replaying.

use std::sync::Arc;
use std::time::Duration;

use crate::formats::{FormatError, Script};
use crate::input::{Action, Inferred};
use crate::lab::Lab;
use crate::lab::camera::Pace;
use crate::lab::history::Step;
use crate::lab::replay::Replay;
use crate::lab::screen::Gesture;
use crate::lab::timeline::Timeline;
use crate::lab::transport::SavedRun;
use crate::sim::{Buttons, Frame, TICK_RATE};

/// A loop has this many ticks before its first move and after its last.
const LOOP_MARGIN: usize = TICK_RATE as usize / 2;
/// Presses of the rewind key that come faster than this are one hold.
const REPEAT_GAP: Duration = Duration::from_millis(120);

impl Lab {
    /// Plays the tick that is due at `now`, unless paused.
    pub fn tick(&mut self, now: Duration) {
        if self.session.transport.is_paused() {
            return;
        }
        self.session.notices.tick();
        self.chase_pointer(now);
        let delayed = now.saturating_sub(self.settings.input_delay());
        let (buttons, inferred) =
            self.session.transport.live_buttons(delayed, self.session.in_play.setup());
        if !self.replay_tick() {
            self.play(buttons, inferred);
        }
    }

    /// Plays a new tick, in place of any future.
    pub(super) fn play(&mut self, buttons: Buttons, inferred: Inferred) {
        self.discard_future();
        self.session.transport.push(buttons, inferred, self.session.in_play.setup());
        self.after_tick();
    }

    /// Plays `buttons`, and keeps the recorded future if that is how it goes on anyway.
    fn play_again(&mut self, buttons: Buttons) {
        if self.timeline().future().first().is_none_or(|next| next.buttons != buttons) {
            return self.play(buttons, Inferred::default());
        }
        if self.timeline().next_setup() != self.session.in_play.setup() {
            self.rerun_future();
        }
        self.session.transport.seek(self.timeline().cursor() + 1);
        self.after_tick();
    }

    fn after_tick(&mut self) {
        self.follow(Pace::OneTick);
        let frame = *self.frame();
        if self.lesson.is_some() {
            self.watch_learner();
        } else if self.blind().is_some() {
            self.watch_tester();
        } else if frame.events.reached_goal {
            let seconds = self.controller().seconds(frame.state.clock);
            let next = self.key_for(Action::Level(1));
            self.say(format!("Goal, in {seconds:.2} s. {next} goes to the next level"));
        }
    }

    pub(super) fn toggle_pause(&mut self) {
        if self.session.transport.is_paused() {
            self.resume();
        } else {
            self.session.transport.pause();
        }
    }

    /// Plays on from the tick shown.
    pub(super) fn resume(&mut self) {
        self.session.transport.resume();
        if self.session.transport.replayed_buttons().is_none() {
            self.discard_future();
        }
    }

    pub(super) fn step_forward(&mut self) {
        self.session.transport.pause();
        self.session.notices.clear();
        if let Some(buttons) = self.session.transport.toggled_buttons() {
            self.play(buttons, Inferred::default());
        } else if !self.replay_tick() {
            self.play_again(self.session.transport.next_buttons());
        }
    }

    pub(super) fn respawn(&mut self) {
        self.session.transport.prepare_respawn();
        if self.session.transport.is_paused() {
            self.play(Buttons::RESPAWN, Inferred::default());
        }
    }

    /// Pauses on another tick. Looking changes nothing in the run.
    pub(in crate::lab) fn wind_to(&mut self, tick: usize) {
        self.session.transport.pause();
        self.session.notices.clear();
        self.seek(tick);
    }

    fn seek(&mut self, tick: usize) {
        self.session.transport.seek(tick);
        self.obey_replay();
        self.follow(Pace::AtOnce);
    }

    /// One tick back. After the key has been held for three seconds, the stride doubles each second.
    pub(super) fn rewind(&mut self, at: Duration) {
        let since = match self.session.screen.gesture() {
            Gesture::Rewind { since, latest } if at.saturating_sub(latest) < REPEAT_GAP => since,
            _ => at,
        };
        self.session.screen.set_gesture(Gesture::Rewind { since, latest: at });
        let doublings = at.saturating_sub(since).as_secs().saturating_sub(2).min(9);
        self.wind_to(self.timeline().cursor().saturating_sub(1 << doublings));
    }

    /// Goes to the tick just before the previous or next take-off or missed press, where a change still affects it.
    pub(super) fn wind_to_take_off(&mut self, direction: i32) {
        match self.outlook().take_off(direction) {
            Some(tick) => self.wind_to(tick - 1),
            None if direction > 0 => {
                self.wind_to(self.timeline().end());
                self.say("No later take-off: this is the end of the run");
            }
            None => {
                self.session.transport.pause();
                self.say("No earlier take-off");
            }
        }
    }

    pub(in crate::lab) fn rerun_future(&mut self) {
        if let Some(run) = self.session.transport.rerun_future(self.session.in_play.setup()) {
            self.session.history.push(Step::Future(run));
        }
    }

    fn discard_future(&mut self) {
        if let Some(run) = self.session.transport.drop_future() {
            self.session.history.push(Step::Future(run));
            let undo = self.key_for(Action::Undo);
            self.say(format!("Playing on from here. {undo} brings back what came next"));
        }
    }

    pub(super) fn restore_future(&mut self, run: SavedRun) -> String {
        self.session.transport.restore(run);
        self.follow(Pace::AtOnce);
        format!("the discarded future is back, up to tick {}", self.timeline().end())
    }

    /// From now on, replays run under the numbers in play.
    pub fn ignore_set_lines(&mut self) {
        self.session.transport.ignore_set_lines();
    }

    /// Starts the run again, with `script` at the controls.
    pub fn start_replay(
        &mut self,
        name: &str,
        script: Script,
        is_looping: bool,
    ) -> Result<(), FormatError> {
        let script =
            if self.session.transport.obeys_set_lines() { script } else { script.without_sets() };
        script.check(self.controller(), self.level()).map_err(|error| error.in_file(name))?;
        if self.timeline().end() > 0 {
            self.session.history.push(Step::Future(self.session.transport.save()));
        }
        self.session.transport.load(Timeline::new(self.session.in_play.setup().clone()));
        self.replay_from_here(name, script, is_looping);
        Ok(())
    }

    fn replay_from_here(&mut self, name: &str, script: Script, is_looping: bool) {
        let start = self.timeline().cursor();
        self.session.transport.begin_replay(Replay::new(name, script, start, is_looping));
        self.seek(start);
    }

    /// Plays the replay's next tick, if it has one.
    fn replay_tick(&mut self) -> bool {
        let Some(replay) = self.session.transport.replay() else { return false };
        if replay.is_looping() && self.timeline().cursor() == replay.end() {
            self.seek(replay.start());
        }
        let Some(buttons) = self.session.transport.replayed_buttons() else { return false };
        self.play_again(buttons);
        self.obey_replay();
        self.after_replayed_tick();
        true
    }

    fn after_replayed_tick(&mut self) {
        let Some(replay) = self.session.transport.replay() else { return };
        let cursor = self.timeline().cursor();
        let is_over = cursor == replay.end() && !replay.is_looping();
        if replay.pauses_at(cursor) {
            self.session.transport.pause();
        } else if is_over && self.session.notices.latest().is_none() {
            let again = self.key_for(Action::Loop);
            self.say(format!(
                "The end of {}: you have the controls. {again} loops it",
                replay.name()
            ));
        }
    }

    /// Borrows the numbers and the level that the replay gives its next tick.
    fn obey_replay(&mut self) {
        let controller = self
            .session
            .transport
            .replayed_controller()
            .filter(|controller| controller != self.controller());
        let level = &self.session.in_play.setup().level;
        let map = self.session.transport.replayed_map().filter(|map| !Arc::ptr_eq(map, level));
        if controller.is_some() || map.is_some() {
            let tuning = controller.map_or_else(
                || self.session.tuning.clone(),
                |lent| self.session.tuning.with_lent(*lent.params()),
            );
            let outcome = self.session.adopt(tuning, map.unwrap_or_else(|| level.clone()));
            self.warn_if_refused(outcome);
        }
    }

    /// Loops the replay, else the recorded future, else the last jump. Or stops looping.
    pub(super) fn toggle_loop(&mut self) {
        self.session.transport.toggle_loop();
        if let Some(replay) = self.session.transport.replay() {
            if !replay.is_looping() {
                return self.say("No longer looping");
            }
            if replay.progress(self.timeline().cursor()).is_none() {
                self.seek(replay.start());
            }
            self.resume();
        } else {
            if self.timeline().future().is_empty() {
                let Some(take_off) = self.outlook().take_off(-1) else {
                    return self.say("Nothing to loop yet: jump first");
                };
                self.seek(take_off.saturating_sub(LOOP_MARGIN));
            }
            self.replay_from_here("your run", loop_of(self.timeline().future()).into(), true);
        }
        let key = self.key_for(Action::Loop);
        self.say(format!("Looping: tune while you watch. {key}, or any move, ends it"));
    }

    /// Runs the route up to its hardest jump, and pauses just before that.
    pub(super) fn go_to_hardest_jump(&mut self) {
        let Some(route) =
            self.session.in_play.report().and_then(|report| report.verdict.route()).cloned()
        else {
            return self.play_route();
        };
        let Some(jump) = route.hardest() else { return self.say("The route needs no jump") };
        self.session.transport.prepare_respawn();
        self.discard_future();
        let start = self.timeline().cursor();
        for &buttons in [Buttons::RESPAWN].iter().chain(&route.buttons) {
            self.session.transport.push(buttons, Inferred::default(), self.session.in_play.setup());
        }
        self.wind_to(start + jump.tick);
        self.say(format!(
            "The hardest {} of the route found: {}",
            jump.kind.noun(),
            jump.in_words()
        ));
    }

    pub(super) fn play_route(&mut self) {
        match self.session.in_play.report().map(|report| (report, report.verdict.route())) {
            Some((_, Some(route))) => {
                let buttons = [&[Buttons::RESPAWN][..], &route.buttons].concat();
                self.replay_from_here("the route", buttons.into(), false);
                self.say("Playing the route. Any move takes over");
            }
            Some((report, None)) => self.warn(format!("Nothing to play: {}", report.sentence())),
            None => self.say("Still looking for a route"),
        }
    }
}

/// The inputs of `frames`, up to a little after the last thing that happens in them.
fn loop_of(frames: &[Frame]) -> Vec<Buttons> {
    let is_busy = |frame: &Frame| frame.buttons != Buttons::NONE || !frame.state.has_footing();
    let busy = frames.iter().rposition(is_busy).map_or(0, |last| last + 1);
    let mut buttons: Vec<_> = frames.iter().map(|frame| frame.buttons).collect();
    buttons.resize(busy + LOOP_MARGIN, Buttons::NONE);
    buttons
}
