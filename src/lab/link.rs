//! What the lab knows of its link to the terminal, and what it stops drawing when that link is slow.

use std::time::Duration;

use super::Lab;
use super::feedback::Feedback;
use super::settings::Picture;
use crate::sim::Controller;

/// The frame rate on a slow link. It leaves room for the large frame that is sent when the camera jumps.
const THRIFTY_FPS: u32 = 30;
/// A shorter round trip than this is not shown, since even a local terminal can take that long.
const NOTICED: Duration = Duration::from_millis(34);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinkReport {
    /// The time from sending a frame until the terminal confirms it. It is `None` if the terminal never does.
    pub trip: Option<Duration>,
    /// The frames that the link had room for in the last second of play.
    pub fps: Option<u32>,
    /// Whether it is too slow for the full picture.
    pub is_starved: bool,
}

impl LinkReport {
    /// The round trip, if it is long enough to be felt. The picture takes half of it to reach the user, and
    /// their key takes the other half to come back. So each press is late by the whole.
    pub fn delay(&self) -> Option<Duration> {
        self.trip.filter(|trip| *trip >= NOTICED)
    }

    pub fn delay_in_ticks(&self, controller: &Controller) -> Option<usize> {
        self.delay().map(|delay| controller.ticks(delay.as_secs_f32()))
    }
}

impl Lab {
    pub fn link(&self) -> &LinkReport {
        &self.link
    }

    pub fn hear_of_link(&mut self, report: LinkReport) {
        self.link = report;
    }

    /// True when the link is so slow that we redraw little but the player. The camera then jumps a
    /// screen at a time, and trails and dust are left out.
    pub fn is_thrifty(&self) -> bool {
        match self.settings().picture {
            Picture::Auto => self.link.is_starved,
            Picture::Full => false,
            Picture::Thrifty => true,
        }
    }

    /// The most frames to draw in a second.
    pub fn fps(&self) -> u32 {
        if self.is_thrifty() { self.settings().fps.min(THRIFTY_FPS) } else { self.settings().fps }
    }

    /// The visual effects to draw. There are none on a slow link, and none while paused, so that the player's
    /// true size shows.
    pub fn feedback(&self) -> Option<&Feedback> {
        (!self.transport().is_paused() && !self.is_thrifty()).then_some(&self.settings().feedback)
    }
}
