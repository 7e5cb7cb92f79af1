//! Playback control for one level. A `Transport` holds the run (the record of every tick played) and which
//! tick is on screen. It also decides whether input comes from the user or from a replay.

use std::sync::Arc;
use std::time::Duration;

use crossterm::event::KeyEvent;

use super::Setup;
use super::outlook::AHEAD;
use super::replay::Replay;
use super::timeline::{Take, Timeline};
use super::toggles::Toggles;
use crate::formats::AnnotatedLevel;
use crate::formats::script::Address;
use crate::input::{Control, Inferred, Pad, PadEvent, Stroke};
use crate::sim::{Buttons, Controller, Frame};

pub struct Transport {
    address: Address,
    timeline: Timeline,
    pad: Pad,
    mode: Mode,
    replay: Option<Replay>,
    /// A replay file can change parameters with `Set` lines. This is true while those lines are applied. It
    /// becomes false once the user changes a parameter.
    obeys_set_lines: bool,
    old_path: Option<OldPath>,
}

#[derive(Clone, Copy)]
enum Mode {
    Playing,
    /// Playing, with a respawn on the next tick.
    Respawning,
    /// Paused. Stepping forward plays the input that was recorded or replayed.
    Paused,
    /// Paused, and the user has toggled buttons on or off for the coming ticks.
    Toggled(Toggles),
}

/// The path that the player took after tick `from`, before the user rewound to that tick and changed a
/// parameter.
struct OldPath {
    from: usize,
    frames: Vec<Frame>,
}

/// A copy of a run for undo, with the tick that was on screen when the copy was made.
#[derive(Clone)]
pub struct SavedRun {
    take: Take,
    cursor: usize,
}

impl Transport {
    pub(super) fn new(address: Address, timeline: Timeline, pad: Pad) -> Self {
        Self {
            address,
            timeline,
            pad,
            mode: Mode::Playing,
            replay: None,
            obeys_set_lines: true,
            old_path: None,
        }
    }

    pub fn address(&self) -> &Address {
        &self.address
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn pad(&self) -> &Pad {
        &self.pad
    }

    pub fn replay(&self) -> Option<&Replay> {
        self.replay.as_ref()
    }

    pub fn is_paused(&self) -> bool {
        matches!(self.mode, Mode::Paused | Mode::Toggled(_))
    }

    /// The buttons for the next tick while paused. They are the ones that the user has toggled, or else those
    /// of the replay or the recording.
    pub fn next_buttons(&self) -> Buttons {
        if let Mode::Toggled(toggles) = self.mode {
            return toggles.buttons(self.timeline.frame());
        }
        let recorded = self.timeline.future().first().map(|next| next.buttons);
        self.replayed_buttons().or(recorded).unwrap_or_default()
    }

    /// Returns the player's recorded states after the tick on screen, as they were before the user changed
    /// the parameters.
    pub(super) fn old_future(&self) -> &[Frame] {
        let cursor = self.timeline.cursor();
        let kept =
            self.old_path.as_ref().and_then(|old| old.frames.get(cursor.checked_sub(old.from)?..));
        kept.unwrap_or(self.timeline.future())
    }

    /// Switches to `mode`. On a terminal that does not report key releases, the lab has to guess which keys
    /// are still held. Every change of mode releases those keys.
    fn enter(&mut self, mode: Mode) {
        self.mode = mode;
        self.pad.let_go();
    }

    pub(super) fn pause(&mut self) {
        if !self.is_paused() {
            self.enter(Mode::Paused);
        }
    }

    pub(super) fn resume(&mut self) {
        self.enter(Mode::Playing);
        self.old_path = None;
    }

    /// Switches to another run, and ends any replay. If the lab is paused, it stays paused.
    pub(super) fn load(&mut self, timeline: Timeline) {
        self.timeline = timeline;
        self.replay = None;
        self.old_path = None;
        self.enter(if self.is_paused() { Mode::Paused } else { Mode::Playing });
    }

    pub(super) fn load_level(&mut self, address: Address, timeline: Timeline) {
        self.address = address;
        self.load(timeline);
    }

    pub(super) fn save(&self) -> SavedRun {
        SavedRun { take: self.timeline.take().clone(), cursor: self.timeline.cursor() }
    }

    pub(super) fn restore(&mut self, SavedRun { take, cursor }: SavedRun) {
        self.load(Timeline::from_take(take, cursor));
        self.pause();
    }

    /// Moves to `tick`. Any buttons that the user toggled while paused were meant for the old tick, so they
    /// are cleared.
    pub(super) fn seek(&mut self, tick: usize) {
        if self.is_paused() {
            self.mode = Mode::Paused;
        }
        self.timeline.seek(tick);
    }

    /// Adds a tick after the one shown. Any later ticks are discarded.
    pub(super) fn push(&mut self, buttons: Buttons, inferred: Inferred, setup: &Setup) {
        self.timeline.push(buttons, inferred, setup);
        if let Mode::Toggled(toggles) = self.mode {
            self.mode = Mode::Toggled(toggles.after(self.timeline.frame()));
        }
    }

    /// Discards the ticks after the one shown. If there were any, returns the run as it was, for undo.
    #[must_use]
    pub(super) fn drop_future(&mut self) -> Option<SavedRun> {
        self.timeline.future().first()?;
        let saved = self.save();
        self.timeline.drop_future();
        self.old_path = None;
        Some(saved)
    }

    /// Simulates the ticks after the tick on screen again with `setup`, and keeps their old path for
    /// comparison. This overwrites any changes of parameters or level that were recorded during those ticks.
    /// If there were any, and no replay is controlling the player, returns the run as it was, for undo.
    #[must_use]
    pub(super) fn rerun_future(&mut self, setup: &Setup) -> Option<SavedRun> {
        let cursor = self.timeline.cursor();
        let future = self.timeline.future();
        future.first()?;
        if self.old_path.as_ref().is_none_or(|old| old.from != cursor) {
            let frames = future[..future.len().min(setup.controller.ticks(AHEAD))].to_vec();
            self.old_path = Some(OldPath { from: cursor, frames });
        }
        let loses_changes = self.timeline.changes_later() && self.replayed_buttons().is_none();
        let saved = loses_changes.then(|| self.save());
        let changes = self.timeline.hold_inferred_keys(setup);
        if let Some(replay) = &mut self.replay {
            replay.amend(&changes);
        }
        self.timeline.rerun(setup);
        saved
    }

    pub(super) fn begin_replay(&mut self, replay: Replay) {
        self.enter(if replay.pauses_at(replay.start()) { Mode::Paused } else { Mode::Playing });
        self.replay = Some(replay);
    }

    pub(super) fn toggle_loop(&mut self) {
        self.replay.iter_mut().for_each(Replay::toggle_loop);
    }

    /// The replay's buttons for the next tick, if a replay is controlling the player.
    pub(super) fn replayed_buttons(&self) -> Option<Buttons> {
        self.replay.as_ref()?.buttons_after(self.timeline.cursor())
    }

    pub(super) fn obeys_set_lines(&self) -> bool {
        self.obeys_set_lines
    }

    pub(super) fn ignore_set_lines(&mut self) {
        self.obeys_set_lines = false;
    }

    /// Returns the parameters that the replay's `Set` lines specify for the next tick.
    pub(super) fn replayed_controller(&self) -> Option<Controller> {
        let replay = self.replay.as_ref().filter(|_| self.obeys_set_lines)?;
        replay.retune(self.timeline.cursor(), &self.timeline.setup().controller)
    }

    /// The map that the replay file has for the next tick, if it has one.
    pub(super) fn replayed_map(&self) -> Option<Arc<AnnotatedLevel>> {
        self.replay.as_ref()?.map_after(self.timeline.cursor()).cloned()
    }

    pub(super) fn rename(&mut self, address: Address) {
        self.address = address;
    }

    /// Returns the buttons that the user is holding on the tick that is due at `now`. If any button is held,
    /// this also ends the replay.
    pub(super) fn live_buttons(&mut self, now: Duration, setup: &Setup) -> (Buttons, Inferred) {
        let (mut buttons, inferred) = self.pad.tick(now, &setup.situation(self.timeline.frame()));
        if let Mode::Respawning = self.mode {
            self.mode = Mode::Playing;
            buttons = buttons | Buttons::RESPAWN;
        }
        if buttons != Buttons::NONE {
            self.replay = None;
        }
        (buttons, inferred)
    }

    /// Returns the buttons that the user has toggled while paused, if any. In that case, this also ends the
    /// replay.
    pub(super) fn toggled_buttons(&mut self) -> Option<Buttons> {
        let Mode::Toggled(_) = self.mode else { return None };
        self.replay = None;
        Some(self.next_buttons())
    }

    /// Releases all keys and ends any replay. If playing, the next tick respawns. If paused, the caller must
    /// play the respawn tick itself.
    pub(super) fn prepare_respawn(&mut self) {
        self.replay = None;
        self.enter(if self.is_paused() { Mode::Paused } else { Mode::Respawning });
    }

    pub(super) fn key(
        &mut self,
        event: KeyEvent,
        control: Option<Control>,
        at: Duration,
        setup: &Setup,
    ) {
        if !self.is_paused() {
            return self.pad.push(PadEvent::Key(event, control), at);
        }
        let stroke = self.pad.keyboard.stroke(event, control, at);
        if let (Some(Stroke::Press | Stroke::Unsure), Some(control)) = (stroke, control) {
            self.toggle(control, setup);
        }
    }

    pub(super) fn mouse_button(&mut self, down: bool, at: Duration, setup: &Setup) {
        if !self.is_paused() {
            self.pad.push(PadEvent::MouseButton { down }, at);
        } else if down {
            self.toggle(Control::Jump, setup);
        }
    }

    /// Copies what `other` has learned about the terminal's keyboard. All held keys are released in both
    /// transports.
    pub(super) fn take_keyboard(&mut self, other: &mut Self) {
        other.pad.let_go();
        self.pad = Pad::new(other.pad.keyboard.clone(), other.pad.sticky);
    }

    pub(super) fn steer(&mut self, direction: i8, at: Duration) {
        self.pad.push(PadEvent::Steer(direction), at);
    }

    fn toggle(&mut self, control: Control, setup: &Setup) {
        let shown = self.timeline.frame();
        let mut toggles = match self.mode {
            Mode::Toggled(toggles) => toggles,
            _ => Toggles::giving(self.next_buttons(), shown),
        };
        toggles.toggle(control, &setup.situation(shown));
        self.mode = Mode::Toggled(toggles);
    }

    pub(super) fn lose_focus(&mut self, at: Duration) {
        self.pad.push(PadEvent::FocusLost, at);
        if self.is_paused() {
            self.pad.let_go();
        }
    }

    pub(super) fn let_go(&mut self) {
        self.pad.let_go();
    }

    pub(super) fn toggle_sticky(&mut self) {
        self.pad.sticky = !self.pad.sticky;
    }
}
