//! The lab's state, and what each action does to it. It draws nothing and touches no file: what
//! it needs from the world outside it asks for as an [`Effect`].

mod actions;
mod camera;
mod ghost;
mod knobs;
mod mouse;
mod outlook;
mod reload;
mod replay;
mod settings;
mod survey;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod timeline;
mod toggles;
mod transport;
mod tuning;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

pub use actions::Prompt;
pub use knobs::{Knob, Reading};
pub use mouse::Target;
pub use reload::Source;
pub use settings::{Glyphs, Settings, Theme};
pub use survey::{Answer, Question};
pub use timeline::Setup;
pub use tuning::Tuning;

use crate::analysis::measure::{Figures, measure};
use crate::formats::FormatError;
use crate::input::Pad;
use crate::sim::params::Param;
use crate::sim::{Controller, Frame, Level, Params, TICK_RATE};
use camera::Camera;
use ghost::Ghost;
use replay::Replay;
use survey::Survey;
use timeline::{Take, Timeline};
use toggles::Toggles;

#[expect(clippy::struct_excessive_bools, reason = "independent switches, each with its own key")]
pub struct Lab {
    pub tuning: Tuning,
    pub settings: Settings,
    /// The settings as their file has them.
    saved_settings: Settings,
    /// The name or path by which the level was opened.
    pub level_name: String,
    /// What the next tick will run under.
    pub setup: Setup,
    /// The measured results of `setup`.
    pub figures: Figures,
    pub survey: Survey,
    pub forgiving: bool,

    pub timeline: Timeline,
    pub pad: Pad,
    pub paused: bool,
    /// The input that the player has set for the coming ticks, while paused.
    pub toggles: Option<Toggles>,
    pub replay: Option<Replay>,
    /// Whether replays run under the user's numbers. They do once the user has changed one.
    pub ignores_sets: bool,
    respawn_next: bool,
    /// The path ahead before the past was tuned, and the tick that it starts from.
    old_path: Option<(usize, Vec<Frame>)>,
    undo: Vec<Undo>,

    pub camera: Camera,
    pub ghost: Option<Ghost>,
    pub view: View,
    pub shows_arcs: bool,
    pub shows_euler: bool,
    pub shows_reach: bool,
    pub selected: Knob,
    /// The first row of the panel that shows.
    pub panel_scroll: usize,
    pub prompt: Option<Prompt>,
    gesture: actions::Gesture,
    pub notice: Option<Notice>,
    /// Broken files. Each shows until it is mended.
    pub faults: BTreeMap<Source, String>,
    pub effects: Vec<Effect>,
}

/// What fills the world's place on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    World,
    Charts,
    Timing,
    Help { scroll: usize },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Save,
    SaveAs(String),
    SaveRun,
    SwitchLevel(i32),
    Suspend,
    Quit,
}

/// A line that says what just happened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub text: String,
    pub is_warning: bool,
    /// Counted in ticks of play, so that a paused screen never changes by itself.
    ticks_left: u32,
}

enum Undo {
    Param { preset: String, param: Param, before: Params },
    Setting { knob: Knob, before: f32 },
    Future { take: Take, cursor: usize },
}

impl Lab {
    pub fn new(
        tuning: Tuning,
        level_name: String,
        level: Level,
        settings: Settings,
        pad: Pad,
    ) -> Result<Self, FormatError> {
        let setup = Setup::new(tuning.params(), Arc::new(level))?;
        let timeline = Timeline::new(setup.clone());
        Ok(Self {
            tuning,
            saved_settings: settings.clone(),
            settings,
            level_name,
            figures: measure(&setup.controller),
            setup,
            survey: Survey::default(),
            forgiving: true,
            timeline,
            pad,
            paused: false,
            toggles: None,
            replay: None,
            ignores_sets: false,
            respawn_next: false,
            old_path: None,
            undo: Vec::new(),
            camera: Camera::default(),
            ghost: None,
            view: View::World,
            shows_arcs: false,
            shows_euler: false,
            shows_reach: false,
            selected: Knob::first(),
            panel_scroll: 0,
            prompt: None,
            gesture: actions::Gesture::default(),
            notice: None,
            faults: BTreeMap::new(),
            effects: Vec::new(),
        })
    }

    pub fn controller(&self) -> &Controller {
        &self.setup.controller
    }

    pub fn level(&self) -> &Level {
        &self.setup.level
    }

    /// The frame that is shown.
    pub fn frame(&self) -> &Frame {
        self.timeline.frame()
    }

    pub fn say(&mut self, text: impl Display) {
        self.notice =
            Some(Notice { text: text.to_string(), is_warning: false, ticks_left: 3 * TICK_RATE });
    }

    pub fn warn(&mut self, text: impl Display) {
        self.notice =
            Some(Notice { text: text.to_string(), is_warning: true, ticks_left: 6 * TICK_RATE });
    }

    /// Tells the camera how many tiles the screen shows.
    pub fn set_viewport(&mut self, tiles: [f32; 2]) {
        if self.camera.viewport != tiles {
            self.camera = Camera::new(tiles);
            self.follow(camera::Pace::AtOnce);
        }
    }

    /// Brings the camera and the ghost up to the frame that is shown.
    fn follow(&mut self, pace: camera::Pace) {
        self.camera.follow(self.timeline.frame(), &self.setup, &self.settings.camera, pace);
        if let Some(ghost) = &mut self.ghost {
            ghost.catch_up(&self.timeline, &self.setup.level, pace == camera::Pace::AtOnce);
        }
    }

    /// Puts `tuning` and `level` in play, or changes nothing if they do not work together.
    fn adopt(&mut self, tuning: Tuning, level: Arc<Level>) -> Result<(), FormatError> {
        let mut setup = Setup::new(tuning.params(), level)?;
        if !self.forgiving {
            setup.controller = setup.controller.unforgiving();
        }
        self.tuning = tuning;
        if setup != self.setup {
            (self.figures, self.survey) = (measure(&setup.controller), Survey::default());
        }
        self.setup = setup;
        Ok(())
    }

    /// As `adopt`, for a change that the user made. It wins over a replay's `Set` lines, and when
    /// time is wound back it changes what the recorded inputs lead to.
    fn change(&mut self, tuning: Tuning, level: Arc<Level>) -> Result<(), FormatError> {
        let before = self.setup.clone();
        self.adopt(tuning, level)?;
        if self.setup != before {
            self.ignores_sets |= self.setup.controller != before.controller;
            self.rerun_future();
            self.follow(camera::Pace::AtOnce);
        }
        Ok(())
    }

    /// Changes the numbers, and says why if that cannot be done.
    fn retune(&mut self, tuning: Tuning) -> bool {
        let outcome = self.change(tuning, self.setup.level.clone());
        outcome.map_err(|error| self.warn(error.cause())).is_ok()
    }

    fn remember(&mut self, step: Undo) {
        /// A future holds a whole run's inputs, so only the last few are kept.
        const FUTURES: usize = 8;
        self.undo.push(step);
        let mut futures =
            self.undo.iter().enumerate().filter(|(_, step)| matches!(step, Undo::Future { .. }));
        if let Some((oldest, _)) = futures.nth_back(FUTURES) {
            self.undo.remove(oldest);
        }
    }
}

/// The other items, in the order in which stepping in `direction` from the present one meets them.
pub fn going_round<T>(
    mut items: Vec<T>,
    is_present: impl Fn(&T) -> bool,
    direction: i32,
) -> Vec<T> {
    if let Some(index) = items.iter().position(is_present) {
        items.rotate_left(index);
        items.remove(0);
    }
    if direction < 0 {
        items.reverse();
    }
    items
}
