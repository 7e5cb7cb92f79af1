//! A `Play` holds a level that is being played, together with the movement parameters, the recorded ticks and
//! the undo history.

mod levels;
mod presets;
mod time;
mod tune;

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use crossterm::event::KeyEvent;

pub use presets::Draft;

use super::editor::Sketch;
use super::ghost::Ghost;
use super::history::History;
use super::notices::Notices;
use super::outlook::Outlook;
use super::rooms::Rooms;
use super::timeline::Timeline;
use super::transport::Transport;
use super::{Settings, Setup, Source, Tone, Tuning, hints};
use crate::analysis::measure::{Figures, measure};
use crate::check::Report;
use crate::formats::script::Address;
use crate::formats::{AnnotatedLevel, FormatError};
use crate::input::{Action, Bindings, Context, Control, Pad, commands};
use crate::sim::Controller;

pub struct Play {
    tuning: Tuning,
    /// The current parameters from `tuning`, paired with the level. The next tick is simulated with these.
    setup: Setup,
    /// Measurements, such as jump height, taken with the current parameters on flat ground.
    figures: Figures,
    transport: Transport,
    /// The level with its unsaved edits.
    sketch: Sketch,
    /// The edits that the user made to other levels before switching away from them.
    other_sketches: Vec<(Address, Sketch)>,
    rooms: Rooms,
    history: History,
    ghost: Option<Ghost>,
    notices: Notices,
    /// The key bindings, so that notices can say which key to press.
    bindings: Bindings,
    /// While the rewind key is held, this stores the time of the first press and the time of the latest
    /// auto-repeat.
    rewinding: Option<[Duration; 2]>,
    happenings: Happenings,
}

/// What has happened since the last call to `take_happenings`.
#[derive(Default)]
pub(super) struct Happenings {
    pub was_ticked: bool,
    /// Whether the user changed the parameters, the level or the ghost (the second player, used for
    /// comparison).
    pub was_changed: bool,
}

impl Play {
    pub(super) fn new(
        tuning: Tuning,
        address: Address,
        level: AnnotatedLevel,
        pad: Pad,
        bindings: Bindings,
    ) -> Result<Self, FormatError> {
        let setup = Setup::new(tuning.controller()?, Arc::new(level))?;
        Ok(Self {
            tuning,
            figures: measure(&setup.controller),
            transport: Transport::new(address, Timeline::new(setup.clone()), pad),
            sketch: Sketch::new(setup.level.clone()),
            other_sketches: Vec::new(),
            setup,
            rooms: Rooms::default(),
            history: History::default(),
            ghost: None,
            notices: Notices::default(),
            bindings,
            rewinding: None,
            happenings: Happenings::default(),
        })
    }

    /// Creates another `Play` that has the same keyboard state and key bindings as this one.
    pub(super) fn another(
        &self,
        tuning: Tuning,
        address: Address,
        level: AnnotatedLevel,
    ) -> Result<Self, FormatError> {
        Self::new(tuning, address, level, self.transport.pad().clone(), self.bindings.clone())
    }

    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn controller(&self) -> &Controller {
        &self.setup.controller
    }

    pub fn level(&self) -> &AnnotatedLevel {
        &self.setup.level
    }

    pub fn figures(&self) -> &Figures {
        &self.figures
    }

    pub fn transport(&self) -> &Transport {
        &self.transport
    }

    pub fn timeline(&self) -> &Timeline {
        self.transport.timeline()
    }

    pub fn outlook(&self) -> Outlook<'_> {
        Outlook::new(&self.transport, &self.setup)
    }

    /// The column and the row of the tile that the player's feet are in.
    pub(super) fn feet_tile(&self) -> [i32; 2] {
        let state = &self.timeline().frame().state;
        [state.x, state.y + 0.01].map(|tiles| tiles as i32)
    }

    pub fn ghost(&self) -> Option<&Ghost> {
        self.ghost.as_ref()
    }

    pub fn notices(&self) -> &Notices {
        &self.notices
    }

    pub(super) fn take_happenings(&mut self) -> Happenings {
        std::mem::take(&mut self.happenings)
    }

    /// Performs an action that affects playback or the parameters. `report` is the level checker's report, or
    /// `None` if the check has not finished.
    pub(super) fn act(
        &mut self,
        action: Action,
        at: Duration,
        report: Option<&Report>,
        settings: &mut Settings,
    ) {
        match action {
            Action::Move(Control::Sprint) if !self.controller().params().has_sprint() => {
                self.say(
                    "This preset has no run button. Turn on Run button in the list of sliders",
                );
            }
            Action::Respawn => self.respawn(),
            Action::Sticky => self.toggle_sticky(),
            Action::Pause if self.transport.is_paused() => self.resume(),
            Action::Pause => self.pause(),
            Action::TickForward => self.step_forward(),
            Action::TickBack => self.rewind(at),
            Action::TakeOff(direction) => self.wind_to_take_off(direction),
            Action::Loop => self.toggle_loop(),
            Action::PlayRoute => self.play_route(report),
            Action::HardestJump => self.go_to_hardest_jump(report),
            Action::Undo => self.undo(settings),
            Action::Preset(direction) => self.switch_preset(direction),
            Action::PinGhost => self.toggle_ghost(),
            Action::SwapGhost => self.swap_ghost(),
            Action::Forgiveness => self.toggle_forgiveness(),
            _ => {}
        }
    }

    /// Switches to `tuning` and `level`. If the parameters are invalid or the player does not fit at the
    /// spawn, returns an error and changes nothing.
    fn adopt(&mut self, tuning: Tuning, level: Arc<AnnotatedLevel>) -> Result<(), FormatError> {
        let setup = Setup::new(tuning.controller()?, level)?;
        if setup.controller != self.setup.controller {
            self.figures = measure(&setup.controller);
        }
        self.setup = setup;
        self.tuning = tuning;
        Ok(())
    }

    /// Does the same as `adopt`, but for a change that the user made. If the parameters change, the `Set`
    /// lines with which a replay file sets its own parameters are ignored from now on. If the user has
    /// rewound, the recorded inputs after the tick on screen are simulated again with the new parameters and
    /// level.
    fn change(&mut self, tuning: Tuning, level: Arc<AnnotatedLevel>) -> Result<(), FormatError> {
        let before = self.setup.clone();
        self.adopt(tuning, level)?;
        if self.setup.controller != before.controller {
            self.ignore_set_lines();
        }
        if self.setup != before {
            self.happenings.was_changed = true;
            self.rerun_future();
            self.rerun_ghost();
        }
        Ok(())
    }

    fn rerun_ghost(&mut self) {
        if let Some(ghost) = &mut self.ghost {
            ghost.rerun(self.transport.timeline(), &self.setup.level);
        }
    }
}

/// Keyboard and mouse input that controls the player.
impl Play {
    pub(super) fn key(&mut self, event: KeyEvent, control: Option<Control>, at: Duration) {
        self.transport.key(event, control, at, &self.setup);
    }

    pub(super) fn mouse_button(&mut self, is_down: bool, at: Duration) {
        self.transport.mouse_button(is_down, at, &self.setup);
    }

    pub(super) fn steer(&mut self, direction: i8, at: Duration) {
        self.transport.steer(direction, at);
    }

    pub(super) fn lose_focus(&mut self, at: Duration) {
        self.transport.lose_focus(at);
    }

    pub(super) fn let_go(&mut self) {
        self.transport.let_go();
    }

    pub(super) fn take_keyboard(&mut self, other: &mut Self) {
        self.transport.take_keyboard(&mut other.transport);
    }

    fn toggle_sticky(&mut self) {
        self.transport.toggle_sticky();
        if self.transport.pad().sticky {
            self.say(self.with_keys(
                "Sticky running: you keep running until you press {stop} or turn round",
            ));
        } else {
            self.say("Sticky running is off");
        }
    }
}

/// Messages for the user.
impl Play {
    pub(super) fn say(&mut self, text: impl Display) {
        self.notices.post(Tone::News, text);
    }

    pub(super) fn warn(&mut self, text: impl Display) {
        self.notices.post(Tone::Warning, text);
    }

    pub(super) fn warn_if_refused(&mut self, outcome: Result<(), FormatError>) {
        if let Err(error) = outcome {
            self.warn(error.cause());
        }
    }

    pub(super) fn clear_notice(&mut self) {
        self.notices.clear();
    }

    /// Clears the latest message. If a save has failed, also clears that error.
    pub(super) fn dismiss_notices(&mut self) {
        self.notices.clear();
        self.notices.mend(Source::Saving);
    }

    /// Says what the reload of `file` changed, or shows its error until the file is fixed.
    fn report_reload(&mut self, source: Source, file: &str, outcome: Result<String, FormatError>) {
        match outcome {
            Ok(summary) => {
                // If this file's error had stopped a save, that message is out of date too.
                if self.notices.fault(source).is_some() {
                    self.notices.mend(Source::Saving);
                }
                self.notices.mend(source);
                let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
                self.say(format!("Reloaded {name}: {summary}"));
            }
            Err(error) => self.notices.raise(source, error.in_file(file)),
        }
    }

    pub(super) fn key_for(&self, action: Action) -> String {
        self.bindings.name(action)
    }

    /// Replaces each command name in braces, such as `{jump}`, with the key that is bound to that command.
    pub fn with_keys(&self, text: &str) -> String {
        hints::fill(text, |name| {
            if name == "small_jump" {
                // On a terminal that does not report key releases, even a tap gives a full jump, so name the
                // hop key instead.
                let has_releases = self.transport.pad().keyboard.has_releases();
                let how = if has_releases { "tap {jump} briefly" } else { "hop with {hop}" };
                return Some(self.with_keys(how));
            }
            let command = commands::of(Context::Lab).find(|command| command.name == name)?;
            Some(self.key_for(command.action))
        })
    }
}
