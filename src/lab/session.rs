//! What is played, together with how it is looked at.

use super::screen::Screen;
use super::{Overlay, Play, Prompt, Purpose, hints};

/// The user has one session, and each step of the lesson has another.
pub struct Session {
    pub play: Play,
    pub screen: Screen,
}

impl Session {
    pub fn new(play: Play) -> Self {
        Self { play, screen: Screen::default() }
    }

    /// Selects the slider that the level's hint speaks of, and shows any warning about the level.
    pub fn introduce_level(&mut self) {
        if let Some(slider) = hints::slider_named_in(self.play.level().hint()) {
            self.screen.select(slider);
        }
        if let Some(warning) = self.play.level().source.warning.clone() {
            self.play.warn(warning);
        }
    }

    /// Opens a prompt. The keys now type, so the player lets go of them.
    pub fn ask(&mut self, purpose: Purpose) {
        self.play.let_go();
        self.screen.open(Overlay::Prompt(Prompt { purpose, text: String::new(), error: None }));
    }

    /// Changes places with `other`. What is known about the keyboard stays with the session in play.
    pub fn swap_with(&mut self, other: &mut Self) {
        std::mem::swap(self, other);
        self.play.take_keyboard(&mut other.play);
    }
}
