//! One thing being played. The user's own game is a session, and each step of the lesson is another.

use std::sync::Arc;

use super::blind::Blind;
use super::camera::Camera;
use super::editor::Sketch;
use super::ghost::Ghost;
use super::history::History;
use super::in_play::{InPlay, Setup};
use super::notices::Notices;
use super::questions::Findings;
use super::rooms::Rooms;
use super::screen::Screen;
use super::timeline::Timeline;
use super::transport::Transport;
use super::tuning::Tuning;
use crate::formats::script::Address;
use crate::formats::{AnnotatedLevel, FormatError};
use crate::input::Pad;

/// A level, numbers, the run on them, their history, and the view of them.
pub(super) struct Session {
    pub tuning: Tuning,
    /// The numbers of `tuning` on the level, and what is known of the two together.
    pub in_play: InPlay,
    pub transport: Transport,
    /// The level with its edits, and those of the levels that were left.
    pub sketch: Sketch,
    pub other_sketches: Vec<(Address, Sketch)>,
    pub findings: Findings,
    pub history: History,
    pub rooms: Rooms,
    pub ghost: Option<Ghost>,
    /// The blind comparisons in the run on this level. Only the last can be under way.
    pub blinds: Vec<Blind>,
    pub camera: Camera,
    pub screen: Screen,
    pub notices: Notices,
}

impl Session {
    pub fn new(
        tuning: Tuning,
        address: Address,
        level: AnnotatedLevel,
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
            blinds: Vec::new(),
            camera: Camera::default(),
            screen: Screen::default(),
            notices: Notices::default(),
        })
    }

    /// Puts `tuning` and `level` in play, or changes nothing if they do not work together.
    pub fn adopt(&mut self, tuning: Tuning, level: Arc<AnnotatedLevel>) -> Result<(), FormatError> {
        self.in_play.change_to(Setup::new(tuning.controller()?, level)?);
        self.tuning = tuning;
        Ok(())
    }

    /// Puts `next` in this session's place, and returns this one. The keyboard and what is held on it stay put.
    pub fn swap_for(&mut self, next: Self) -> Self {
        let mut left = std::mem::replace(self, next);
        left.screen.set_chase(None);
        self.transport.take_keyboard(&mut left.transport);
        left
    }
}
