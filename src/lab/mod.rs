//! The lab's state, and what each action does to it. It draws nothing and touches no file: what
//! it needs from the world outside it asks for as an [`Effect`].
//!
//! Each part of [`Lab`] keeps its own invariants behind private fields. The code in `actions`
//! only says how the parts work together.

mod actions;
mod camera;
pub mod editor;
mod feedback;
mod ghost;
mod hints;
mod history;
mod in_play;
mod knobs;
pub mod lesson;
mod link;
mod notices;
mod outlook;
pub mod picker;
mod questions;
mod replay;
mod rooms;
mod screen;
mod settings;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod timeline;
mod toggles;
mod track;
mod transport;
mod tuning;

use std::fmt::Display;
use std::sync::Arc;

pub use actions::{Draft, Listed, Pointer, UnderMouse};
pub use editor::new_level;
pub use in_play::Setup;
pub use knobs::{Knob, Origin, Reading, Row};
pub use link::LinkReport;
pub use notices::{Source, Tone};
pub use outlook::Latest;
pub use questions::{Answer, Question};
pub use screen::{Fit, HelpPage, Layer, Offer, Overlay, Prompt, Purpose, View};
pub use settings::{Glyphs, Picture, Settings, Theme};
pub use tuning::Tuning;

use crate::formats::script::Address;
use crate::formats::{AnnotatedLevel, FormatError};
use crate::input::{Action, Alphabet, Pad, Scope};
use crate::sim::{Controller, Frame};
use camera::{Camera, Pace};
use editor::{Editor, Sketch};
use ghost::Ghost;
use history::History;
use in_play::InPlay;
use lesson::{Lesson, Progress};
use notices::Notices;
use outlook::Outlook;
use questions::Findings;
use rooms::Rooms;
use screen::{Gesture, Screen};
use timeline::Timeline;
use transport::Transport;

pub struct Lab {
    tuning: Tuning,
    /// The numbers of `tuning` on the level, and what is known of the two together.
    in_play: InPlay,
    transport: Transport,
    /// The level with its edits, and those of the levels that were left.
    sketch: Sketch,
    other_sketches: Vec<(Address, Sketch)>,
    findings: Findings,
    history: History,
    rooms: Rooms,
    ghost: Option<Ghost>,
    camera: Camera,
    screen: Screen,
    notices: Notices,
    settings: Settings,
    /// The settings as their file has them.
    saved_settings: Settings,
    alphabet: Alphabet,
    link: LinkReport,
    /// Set in the lab of a lesson's step.
    lesson: Option<Box<Lesson>>,
    progress: Progress,
    effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Save,
    SaveAs(String),
    SaveRun,
    SwitchLevel(i32),
    /// To be answered with [`Lab::show_picker`].
    ListLevels(Scope),
    /// One of the levels that were listed.
    OpenLevel(usize),
    StartWith(String),
    KeepProgress,
    Suspend,
    Quit,
}

impl Lab {
    pub fn new(
        tuning: Tuning,
        address: Address,
        level: AnnotatedLevel,
        settings: Settings,
        pad: Pad,
    ) -> Result<Self, FormatError> {
        let setup = Setup::new(tuning.controller()?, Arc::new(level))?;
        Ok(Self {
            tuning,
            transport: Transport::new(address, Timeline::new(setup.clone()), pad),
            sketch: Sketch::new(setup.level.clone()),
            other_sketches: Vec::new(),
            findings: Findings::default(),
            in_play: InPlay::new(setup),
            history: History::default(),
            rooms: Rooms::default(),
            ghost: None,
            camera: Camera::default(),
            screen: Screen::default(),
            notices: Notices::default(),
            saved_settings: settings.clone(),
            settings,
            alphabet: Alphabet::default(),
            link: LinkReport::default(),
            lesson: None,
            progress: Progress::default(),
            effects: Vec::new(),
        })
    }

    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    pub fn in_play(&self) -> &InPlay {
        &self.in_play
    }

    pub fn transport(&self) -> &Transport {
        &self.transport
    }

    pub fn ghost(&self) -> Option<&Ghost> {
        self.ghost.as_ref()
    }

    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    pub fn notices(&self) -> &Notices {
        &self.notices
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn controller(&self) -> &Controller {
        &self.in_play.setup().controller
    }

    pub fn level(&self) -> &AnnotatedLevel {
        &self.in_play.setup().level
    }

    pub fn editor(&self) -> Option<&Editor> {
        self.screen.editing()
    }

    /// The level, if it has edits that its file does not.
    pub fn edited_level(&self) -> Option<&AnnotatedLevel> {
        self.sketch.has_edits().then(|| &*self.sketch.present().level)
    }

    pub fn level_title(&self) -> &str {
        rooms::title(self.transport.address(), self.level())
    }

    /// The other rooms of the project that the numbers in play have broken, and those they have mended.
    pub fn room_changes(&self) -> [Vec<&str>; 2] {
        self.rooms.changes(self.transport.address(), self.controller())
    }

    pub fn timeline(&self) -> &Timeline {
        self.transport.timeline()
    }

    /// The frame that is shown.
    pub fn frame(&self) -> &Frame {
        self.timeline().frame()
    }

    pub fn outlook(&self) -> Outlook<'_> {
        Outlook::new(&self.transport, self.in_play.setup())
    }

    /// The main key of `action`, for a sentence on screen.
    pub fn key_for(&self, action: Action) -> String {
        self.settings.bindings.name(action)
    }

    pub fn say(&mut self, text: impl Display) {
        self.notices.post(Tone::News, text);
    }

    pub fn warn(&mut self, text: impl Display) {
        self.notices.post(Tone::Warning, text);
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub fn fit(&mut self, fit @ Fit { tiles, .. }: Fit) {
        self.screen.fit(fit);
        if self.camera.viewport() != tiles {
            let middle = self.camera.middle();
            self.camera = Camera::new(tiles);
            if self.editor().is_some() {
                self.camera.shift(middle);
            }
            self.follow(Pace::AtOnce);
        }
    }

    /// Brings the camera and the ghost up to the frame that is shown.
    fn follow(&mut self, pace: Pace) {
        let (timeline, setup) = (self.transport.timeline(), self.in_play.setup());
        match self.screen.editing() {
            // The map must keep still under a mouse that is drawing.
            Some(_)
                if matches!(self.screen.gesture(), Gesture::Paint { .. } | Gesture::Outline(_)) => {
            }
            Some(editor) => self.camera.keep_in_view(editor.cursor()),
            None if self.is_thrifty() => self.camera.turn_pages(timeline.frame(), setup),
            None if pace == Pace::OneTick
                && self.feedback().is_some_and(|shown| shown.shows_a_death(timeline.past())) =>
            {
                self.camera.wait();
            }
            None => self.camera.follow(timeline.frame(), setup, &self.settings.camera, pace),
        }
        if let Some(ghost) = &mut self.ghost {
            ghost.catch_up(timeline, &setup.level, pace);
        }
    }

    /// Puts `tuning` and `level` in play, or changes nothing if they do not work together.
    fn adopt(&mut self, tuning: Tuning, level: Arc<AnnotatedLevel>) -> Result<(), FormatError> {
        self.in_play.change_to(Setup::new(tuning.controller()?, level)?);
        self.tuning = tuning;
        Ok(())
    }

    /// As `adopt`, for a change that the user made. It wins over a replay's `Set` lines, and when
    /// time is wound back it changes what the recorded inputs lead to.
    fn change(&mut self, tuning: Tuning, level: Arc<AnnotatedLevel>) -> Result<(), FormatError> {
        let before = self.in_play.setup().clone();
        self.adopt(tuning, level)?;
        if *self.controller() != before.controller {
            self.ignore_set_lines();
        }
        if *self.in_play.setup() != before {
            self.rerun_future();
            self.follow(Pace::AtOnce);
        }
        Ok(())
    }

    fn retune(&mut self, tuning: Tuning) -> Result<(), FormatError> {
        self.change(tuning, self.in_play.setup().level.clone())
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
