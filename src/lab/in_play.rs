//! The numbers and the level in play, and what has been found out about them.

use std::sync::Arc;

use crate::analysis::measure::{Figures, measure};
use crate::analysis::route::Reach;
use crate::check::Report;
use crate::formats::{AnnotatedLevel, FormatError};
use crate::input::Situation;
use crate::sim::{Controller, Frame};

/// Every finding here belongs to `setup`, and goes when that changes.
pub struct InPlay {
    setup: Setup,
    figures: Figures,
    report: Option<Report>,
    reach: Option<Reach>,
}

/// Everything besides input that decides what a tick does.
#[derive(Clone, Debug)]
pub struct Setup {
    pub controller: Controller,
    pub level: Arc<AnnotatedLevel>,
}

impl InPlay {
    pub(super) fn new(setup: Setup) -> Self {
        Self { figures: measure(&setup.controller), setup, report: None, reach: None }
    }

    pub(super) fn change_to(&mut self, setup: Setup) {
        if setup != self.setup {
            *self = Self::new(setup);
        }
    }

    /// What the next tick will run under.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn figures(&self) -> &Figures {
        &self.figures
    }

    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }

    pub fn reach(&self) -> Option<&Reach> {
        self.reach.as_ref()
    }

    pub(super) fn set_report(&mut self, report: Option<Report>) {
        self.report = report;
    }

    pub(super) fn set_reach(&mut self, mut reach: Reach) {
        // A finer look that runs out of budget takes nothing from a coarse one that did not.
        reach.is_complete |= self.reach.as_ref().is_some_and(|earlier| earlier.is_complete);
        self.reach = Some(reach);
    }
}

impl Setup {
    /// Fails if the body does not fit at the spawn.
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

impl PartialEq for Setup {
    fn eq(&self, other: &Self) -> bool {
        self.controller == other.controller && Arc::ptr_eq(&self.level, &other.level)
    }
}
