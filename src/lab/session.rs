//! A session pairs a level that is being played with the state of the user interface.

use super::screen::Screen;
use super::{Overlay, Play, Prompt, Purpose, hints};

/// The user's own work is in one session. Each step of the guided lesson has a separate session.
pub struct Session {
    pub play: Play,
    pub screen: Screen,
}

impl Session {
    pub fn new(play: Play) -> Self {
        Self { play, screen: Screen::default() }
    }

    /// Selects the slider that the level's hint mentions, and shows any warning about the level.
    pub fn introduce_level(&mut self) {
        if let Some(slider) = hints::slider_named_in(self.play.level().hint()) {
            self.screen.select(slider);
        }
        if let Some(warning) = self.play.level().source.warning.clone() {
            self.play.warn(warning);
        }
    }

    /// Opens a text prompt. Key presses now go to the prompt, so any held movement keys are released.
    pub fn ask(&mut self, purpose: Purpose) {
        self.play.let_go();
        self.screen.open(Overlay::Prompt(Prompt { purpose, text: String::new(), error: None }));
    }

    /// Swaps this session with `other`. What the lab has learned about the terminal's keyboard is carried
    /// over to the session that becomes active.
    pub fn swap_with(&mut self, other: &mut Self) {
        std::mem::swap(self, other);
        self.play.take_keyboard(&mut other.play);
    }
}
