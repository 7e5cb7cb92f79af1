//! Playback control: playing, stepping, rewinding and replaying. A "run" is the record of every tick played
//! on the current level.

use std::sync::Arc;
use std::time::Duration;

use super::Play;
use crate::check::Report;
use crate::formats::{FormatError, Script};
use crate::input::Inferred;
use crate::lab::Source;
use crate::lab::history::Step;
use crate::lab::replay::Replay;
use crate::lab::timeline::Timeline;
use crate::sim::{Buttons, Frame};

/// When a jump is looped, the loop starts this many seconds before take-off. A loop ends this many seconds
/// after the player's last input or landing.
const LOOP_MARGIN: f32 = 0.5;
/// If two presses of the rewind key arrive within this time, the key is treated as held.
const REPEAT_GAP: Duration = Duration::from_millis(120);

impl Play {
    /// Plays one tick, with the input that had arrived by `now`.
    pub(in crate::lab) fn tick(&mut self, now: Duration) {
        self.notices.age(self.controller().seconds(1));
        let (buttons, inferred) = self.transport.live_buttons(now, &self.setup);
        if !self.replay_tick() {
            self.push(buttons, inferred);
        }
    }

    /// Plays a new tick after the tick on screen. If the user had rewound, the ticks that were recorded after
    /// that point are discarded.
    fn push(&mut self, buttons: Buttons, inferred: Inferred) {
        self.discard_future();
        self.transport.push(buttons, inferred, &self.setup);
        self.after_tick();
    }

    /// Plays one tick with `buttons`. If those buttons match the ones already recorded for that tick, the
    /// rest of the run is kept. Otherwise the rest is discarded.
    fn play_again(&mut self, buttons: Buttons) {
        if self.timeline().future().first().is_none_or(|next| next.buttons != buttons) {
            return self.push(buttons, Inferred::default());
        }
        if *self.timeline().next_setup() != self.setup {
            self.rerun_future();
        }
        self.transport.seek(self.timeline().cursor() + 1);
        self.after_tick();
    }

    fn after_tick(&mut self) {
        self.happenings.was_ticked = true;
        if let Some(ghost) = &mut self.ghost {
            ghost.step(self.transport.timeline(), &self.setup.level);
        }
    }

    pub(in crate::lab) fn pause(&mut self) {
        self.transport.pause();
    }

    /// Resumes play from the tick on screen.
    pub(in crate::lab) fn resume(&mut self) {
        self.transport.resume();
        if self.transport.replayed_buttons().is_none() {
            self.discard_future();
        }
    }

    pub(super) fn step_forward(&mut self) {
        self.transport.pause();
        self.notices.clear();
        if let Some(buttons) = self.transport.toggled_buttons() {
            self.push(buttons, Inferred::default());
        } else if !self.replay_tick() {
            self.play_again(self.transport.next_buttons());
        }
    }

    /// Respawns on the next tick. While paused, that tick is played at once.
    pub(in crate::lab) fn respawn(&mut self) {
        self.transport.prepare_respawn();
        if self.transport.is_paused() {
            self.push(Buttons::RESPAWN, Inferred::default());
        }
    }

    /// Ends any replay and any pause, so that the user has the controls.
    pub(in crate::lab) fn take_over(&mut self) {
        self.transport.prepare_respawn();
        self.resume();
    }

    /// Pauses and shows `tick`. The recorded run does not change.
    pub(in crate::lab) fn wind_to(&mut self, tick: usize) {
        self.transport.pause();
        self.notices.clear();
        self.seek(tick);
    }

    fn seek(&mut self, tick: usize) {
        self.transport.seek(tick);
        self.obey_replay();
        self.rerun_ghost();
    }

    /// Goes one tick back. Once the key has been held for three seconds, the step doubles each second.
    pub(super) fn rewind(&mut self, at: Duration) {
        let since = match self.rewinding {
            Some([since, latest]) if at.saturating_sub(latest) < REPEAT_GAP => since,
            _ => at,
        };
        self.rewinding = Some([since, at]);
        let doublings = at.saturating_sub(since).as_secs().saturating_sub(2).min(9);
        self.wind_to(self.timeline().cursor().saturating_sub(1 << doublings));
    }

    /// Seeks to the previous or next take-off or failed press. It stops one tick early, so that a change to
    /// the parameters still affects that jump.
    pub(super) fn wind_to_take_off(&mut self, direction: i32) {
        match self.outlook().take_off(direction) {
            Some(tick) => self.wind_to(tick - 1),
            None if direction > 0 => {
                self.wind_to(self.timeline().end());
                self.say("There is no later jump. This is the last tick that you played");
            }
            None => {
                self.transport.pause();
                self.say("There is no earlier jump");
            }
        }
    }

    pub(super) fn rerun_future(&mut self) {
        if let Some(run) = self.transport.rerun_future(&self.setup) {
            self.history.push(Step::Future(run));
        }
    }

    fn discard_future(&mut self) {
        if let Some(run) = self.transport.drop_future() {
            self.history.push(Step::Future(run));
            self.say(self.with_keys(
                "Playing on from here. Press {undo} to restore what you played after this point",
            ));
        }
    }

    /// From now on, replays use the current parameters, and ignore the `Set` lines with which a replay file
    /// sets its own.
    pub fn ignore_set_lines(&mut self) {
        self.transport.ignore_set_lines();
    }

    /// Starts a new run, in which the inputs in `script` control the player.
    pub fn start_replay(
        &mut self,
        name: &str,
        script: Script,
        is_looping: bool,
    ) -> Result<(), FormatError> {
        let script = if self.transport.obeys_set_lines() { script } else { script.without_sets() };
        script.check(self.controller(), self.level()).map_err(|error| error.in_file(name))?;
        if self.timeline().end() > 0 {
            self.history.push(Step::Future(self.transport.save()));
        }
        self.transport.load(Timeline::new(self.setup.clone()));
        self.replay_from_here(name, script, is_looping);
        Ok(())
    }

    pub fn reload_replay(&mut self, file: &str, script: Result<Script, FormatError>) {
        let is_looping = self.transport.replay().is_some_and(Replay::is_looping);
        let outcome = script.and_then(|script| self.start_replay(file, script, is_looping));
        let summary = outcome.map(|()| "playing it from the start".to_owned());
        self.report_reload(Source::Replay, file, summary);
    }

    fn replay_from_here(&mut self, name: &str, script: Script, is_looping: bool) {
        let start = self.timeline().cursor();
        self.transport.begin_replay(Replay::new(name, script, start, is_looping));
        self.seek(start);
    }

    /// Plays the replay's next tick. Returns false if there is no replay, or it has ended.
    fn replay_tick(&mut self) -> bool {
        let Some(replay) = self.transport.replay() else { return false };
        if replay.is_looping() && self.timeline().cursor() == replay.end() {
            self.seek(replay.start());
        }
        let Some(buttons) = self.transport.replayed_buttons() else { return false };
        self.play_again(buttons);
        self.obey_replay();
        self.after_replayed_tick();
        true
    }

    fn after_replayed_tick(&mut self) {
        let Some(replay) = self.transport.replay() else { return };
        let cursor = self.timeline().cursor();
        let is_over = cursor == replay.end() && !replay.is_looping();
        if replay.pauses_at(cursor) {
            self.transport.pause();
        } else if is_over && self.notices.latest().is_none() {
            let advice =
                self.with_keys("You have the controls. Press {loop} to replay it in a loop");
            self.say(format!("That was the end of {}. {advice}", replay.name()));
        }
    }

    /// Switches to the parameters and the level that the replay specifies for its next tick, if it specifies
    /// any.
    fn obey_replay(&mut self) {
        let controller =
            self.transport.replayed_controller().filter(|new| new != self.controller());
        let map = self.transport.replayed_map().filter(|map| !Arc::ptr_eq(map, &self.setup.level));
        if controller.is_none() && map.is_none() {
            return;
        }
        let tuning = match controller {
            Some(controller) => self.tuning.with_lent(*controller.params()),
            None => self.tuning.clone(),
        };
        let outcome = self.adopt(tuning, map.unwrap_or_else(|| self.setup.level.clone()));
        self.warn_if_refused(outcome);
    }

    /// Starts or stops looping. If there is a replay, that replay is looped. Otherwise, if the user has
    /// rewound, the ticks after the tick on screen are looped. If they have not rewound, the last jump is
    /// looped.
    pub(super) fn toggle_loop(&mut self) {
        self.transport.toggle_loop();
        if let Some(replay) = self.transport.replay() {
            if !replay.is_looping() {
                return self.say("No longer looping");
            }
            if replay.progress(self.timeline().cursor()).is_none() {
                self.seek(replay.start());
            }
            self.resume();
        } else {
            let margin = self.controller().ticks(LOOP_MARGIN);
            if self.timeline().future().is_empty() {
                let Some(take_off) = self.outlook().take_off(-1) else {
                    return self.say("There is nothing to loop yet. Jump first");
                };
                self.seek(take_off.saturating_sub(margin));
            }
            let buttons = loop_of(self.timeline().future(), margin);
            self.replay_from_here("your run", buttons.into(), true);
        }
        self.say(self.with_keys(
            "Looping. Adjust a slider as you watch. To stop, press {loop} or a movement key",
        ));
    }

    /// Adds the route that the level checker found to the run, and pauses just before the route's hardest
    /// jump.
    pub(super) fn go_to_hardest_jump(&mut self, report: Option<&Report>) {
        let Some(route) = report.and_then(|report| report.verdict.route()) else {
            return self.play_route(report);
        };
        let Some(jump) = route.hardest() else { return self.say("The route needs no jump") };
        self.transport.prepare_respawn();
        self.discard_future();
        let start = self.timeline().cursor();
        for &buttons in [Buttons::RESPAWN].iter().chain(&route.buttons) {
            self.transport.push(buttons, Inferred::default(), &self.setup);
        }
        self.wind_to(start + jump.tick);
        self.say(format!("This is the route's hardest {}: {}", jump.kind.noun(), jump.in_words()));
    }

    pub(super) fn play_route(&mut self, report: Option<&Report>) {
        let Some(report) = report else { return self.say("Still looking for a route") };
        let Some(route) = report.verdict.route() else {
            return self.warn(format!("Nothing to play: {}", report.sentence()));
        };
        let buttons = [&[Buttons::RESPAWN][..], &route.buttons].concat();
        self.replay_from_here("the route", buttons.into(), false);
        self.say("Playing the route. Press a movement key to take over");
    }

    /// Returns the run as the text of a `.tas` replay file.
    pub(in crate::lab) fn recording(&self) -> String {
        self.timeline().recording(self.transport.address(), self.sketch.saved(), self.tuning.name())
    }
}

/// Returns the inputs to loop. They are the inputs of `frames`, cut or padded to end `margin` ticks after the
/// last frame in which a button is held or the player is in the air.
fn loop_of(frames: &[Frame], margin: usize) -> Vec<Buttons> {
    let is_busy = |frame: &Frame| frame.buttons != Buttons::NONE || !frame.state.has_footing();
    let busy = frames.iter().rposition(is_busy).map_or(0, |last| last + 1);
    let mut buttons: Vec<_> = frames.iter().map(|frame| frame.buttons).collect();
    buttons.resize(busy + margin, Buttons::NONE);
    buttons
}
