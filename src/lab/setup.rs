//! The movement parameters and the level with which a tick is simulated.

use std::sync::Arc;

use crate::formats::{AnnotatedLevel, FormatError};
use crate::input::Situation;
use crate::sim::{Controller, Frame};

/// Everything besides input that decides what a tick does.
#[derive(Clone, Debug)]
pub struct Setup {
    pub controller: Controller,
    pub level: Arc<AnnotatedLevel>,
}

impl Setup {
    /// Fails if the player does not fit at the spawn.
    pub(super) fn new(
        controller: Controller,
        level: Arc<AnnotatedLevel>,
    ) -> Result<Self, FormatError> {
        level.spawn_for(&controller)?;
        Ok(Self { controller, level })
    }

    pub fn situation<'a>(&'a self, last: &'a Frame) -> Situation<'a> {
        Situation { controller: &self.controller, level: &self.level, last }
    }

    pub(super) fn start(&self) -> Frame {
        Frame::start(self.controller.spawn_state(&self.level))
    }
}

/// Levels are compared by their address in memory, since comparing their tiles would be slow.
impl PartialEq for Setup {
    fn eq(&self, other: &Self) -> bool {
        self.controller == other.controller && Arc::ptr_eq(&self.level, &other.level)
    }
}
