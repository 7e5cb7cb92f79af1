//! The lab's state, and what each action does to it. It draws nothing and touches no file: what
//! it needs from the world outside it asks for as an [`Effect`].
//!
//! Each part of a [`Session`] keeps its own invariants behind private fields. The code in `actions`
//! only says how the parts work together.

mod actions;
pub mod blind;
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
mod linked;
mod notices;
mod outlook;
pub mod picker;
mod questions;
mod replay;
mod rooms;
mod screen;
mod session;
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
pub use questions::{Answer, Question, SideEffects};
pub use screen::{Detail, Fit, HelpPage, Layer, Offer, Overlay, Preview, Prompt, Purpose, View};
pub use settings::{Glyphs, Picture, Settings, Theme};
pub use tuning::Tuning;

use crate::check::{self, Report};
use crate::formats::script::Address;
use crate::formats::{AnnotatedLevel, FormatError};
use crate::game::drift::Stale;
use crate::import::manifest;
use crate::input::{Action, Alphabet, Pad, Scope};
use crate::sim::{Controller, Frame};
use camera::{Camera, Pace};
use editor::Editor;
use ghost::Ghost;
use in_play::InPlay;
use lesson::{Lesson, Progress};
use notices::Notices;
use outlook::Outlook;
use screen::{Gesture, Screen};
use session::Session;
use timeline::Timeline;
use transport::Transport;

/// The shell round a [`Session`]: what belongs to the user and the terminal, whatever is played.
pub struct Lab {
    session: Session,
    settings: Settings,
    /// The settings as their file has them.
    saved_settings: Settings,
    /// Whether the user said, on starting, which preset is their character.
    chose_preset: bool,
    linked: Option<linked::Linked>,
    /// Why the preset `game` no longer describes the game.
    stale: Option<Stale>,
    /// A change to the game's numbers, and the report from before it, until the next report has come.
    game_change: Option<(String, Report)>,
    /// The questions that have been put once, and are not put again.
    asked: Vec<(Address, check::Question)>,
    alphabet: Alphabet,
    link: LinkReport,
    /// Set while `session` is a step of the lesson. It holds the user's own session.
    lesson: Option<Box<Lesson>>,
    /// The steps that have been left, as they were then.
    steps_left: Vec<Lesson>,
    progress: Progress,
    effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq)]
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
    /// An answer to keep in the project's file.
    Reply(manifest::Answer),
    /// To be answered with [`Lab::show_preview`].
    PreviewApply,
    /// Write what the preview showed into the user's game.
    WriteApply,
    KeepProgress,
    /// The tweaks of a lab that was killed are in play again, so their file can go.
    ForgetOldTweaks,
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
        Ok(Self {
            session: Session::new(tuning, address, level, pad)?,
            saved_settings: settings.clone(),
            settings,
            chose_preset: false,
            linked: None,
            stale: None,
            game_change: None,
            asked: Vec::new(),
            alphabet: Alphabet::default(),
            link: LinkReport::default(),
            lesson: None,
            steps_left: Vec::new(),
            progress: Progress::default(),
            effects: Vec::new(),
        })
    }

    pub fn tuning(&self) -> &Tuning {
        &self.session.tuning
    }

    pub fn in_play(&self) -> &InPlay {
        &self.session.in_play
    }

    pub fn transport(&self) -> &Transport {
        &self.session.transport
    }

    pub fn ghost(&self) -> Option<&Ghost> {
        self.session.ghost.as_ref()
    }

    pub fn camera(&self) -> &Camera {
        &self.session.camera
    }

    pub fn screen(&self) -> &Screen {
        &self.session.screen
    }

    pub fn is_calm(&self) -> bool {
        self.session.screen.detail() == Detail::Calm
    }

    pub fn notices(&self) -> &Notices {
        &self.session.notices
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn controller(&self) -> &Controller {
        &self.session.in_play.setup().controller
    }

    pub fn level(&self) -> &AnnotatedLevel {
        &self.session.in_play.setup().level
    }

    pub fn editor(&self) -> Option<&Editor> {
        self.session.screen.editing()
    }

    /// The level, if it has edits that its file does not.
    pub fn edited_level(&self) -> Option<&AnnotatedLevel> {
        self.session.sketch.has_edits().then(|| &*self.session.sketch.present().level)
    }

    /// The editor needs each tile to have cells of its own, so it never does.
    pub fn shows_whole_room(&self) -> bool {
        self.session.screen.shows(Layer::WholeRoom) && self.editor().is_none()
    }

    pub fn level_title(&self) -> &str {
        rooms::title(self.session.transport.address(), self.level())
    }

    /// The other rooms of the project that the numbers in play have broken, and those they have mended.
    pub fn room_changes(&self) -> [Vec<&str>; 2] {
        self.session.rooms.changes(self.session.transport.address(), self.controller())
    }

    pub fn timeline(&self) -> &Timeline {
        self.session.transport.timeline()
    }

    /// The frame that is shown.
    pub fn frame(&self) -> &Frame {
        self.timeline().frame()
    }

    pub fn outlook(&self) -> Outlook<'_> {
        Outlook::new(&self.session.transport, self.session.in_play.setup())
    }

    /// The main key of `action`, for a sentence on screen.
    pub fn key_for(&self, action: Action) -> String {
        self.settings.bindings.name(action)
    }

    pub fn say(&mut self, text: impl Display) {
        self.session.notices.post(Tone::News, text);
    }

    pub fn warn(&mut self, text: impl Display) {
        self.session.notices.post(Tone::Warning, text);
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub fn fit(&mut self, fit @ Fit { tiles, .. }: Fit) {
        self.session.screen.fit(fit);
        if self.session.camera.viewport() != tiles {
            let middle = self.session.camera.middle();
            self.session.camera = Camera::new(tiles);
            if self.editor().is_some() {
                self.session.camera.shift(middle);
            }
            self.follow(Pace::AtOnce);
        }
    }

    /// Brings the camera and the ghost up to the frame that is shown.
    fn follow(&mut self, pace: Pace) {
        let timeline = self.session.transport.timeline();
        let setup = self.session.in_play.setup();
        match self.session.screen.editing() {
            // The map must keep still under a mouse that is drawing.
            Some(_)
                if matches!(
                    self.session.screen.gesture(),
                    Gesture::Paint { .. } | Gesture::Outline(_)
                ) => {}
            Some(editor) => self.session.camera.keep_in_view(editor.cursor()),
            None if self.session.screen.shows(Layer::WholeRoom)
                && self.session.camera.can_show_all(&setup.level) =>
            {
                self.session.camera.show_all(&setup.level);
            }
            None if self.is_thrifty() => self.session.camera.turn_pages(timeline.frame(), setup),
            None if pace == Pace::OneTick
                && self.feedback().is_some_and(|shown| shown.shows_a_death(timeline.past())) =>
            {
                self.session.camera.wait();
            }
            None => {
                self.session.camera.follow(timeline.frame(), setup, &self.settings.camera, pace);
            }
        }
        if let Some(ghost) = &mut self.session.ghost {
            ghost.catch_up(timeline, &setup.level, pace);
        }
    }

    /// As `Session::adopt`, for a change that the user made. It wins over a replay's `Set` lines, and when
    /// time is wound back it changes what the recorded inputs lead to.
    fn change(&mut self, tuning: Tuning, level: Arc<AnnotatedLevel>) -> Result<(), FormatError> {
        let before = self.session.in_play.setup().clone();
        self.session.adopt(tuning, level)?;
        if *self.controller() != before.controller {
            self.ignore_set_lines();
        }
        if *self.session.in_play.setup() != before {
            self.session.screen.reveal(Detail::Results);
            self.rerun_future();
            self.follow(Pace::AtOnce);
        }
        Ok(())
    }

    fn retune(&mut self, tuning: Tuning) -> Result<(), FormatError> {
        self.change(tuning, self.session.in_play.setup().level.clone())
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
