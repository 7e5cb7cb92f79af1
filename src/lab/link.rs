//! What the lab knows about its connection to the terminal (over SSH, for example), and what it stops drawing
//! when that connection is slow.

use std::time::Duration;

use super::Lab;
use super::feedback::Feedback;
use super::settings::Picture;
use crate::sim::Controller;

/// The frame rate limit on a slow connection. It leaves spare bandwidth for the large redraw that is sent
/// when the camera jumps.
const THRIFTY_FPS: u32 = 30;
/// A round-trip time below this is not shown to the user, since even a local terminal can take this long.
const NOTICED: Duration = Duration::from_millis(34);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinkReport {
    /// The round-trip time, from sending a frame until the terminal confirms that the frame has arrived. It
    /// is `None` if the terminal sends no confirmations.
    pub trip: Option<Duration>,
    /// How many frames the connection was able to deliver in the last second of play.
    pub fps: Option<u32>,
    /// Whether the connection is too slow for smooth scrolling and visual effects.
    pub is_starved: bool,
}

impl LinkReport {
    /// Returns the round-trip time, if it is long enough to notice. A frame takes half of that time to reach
    /// the user, and their key press takes the other half to come back. So each press is late by one whole
    /// round trip.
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

    /// True when the lab redraws little but the player, to save bandwidth. That happens on a slow connection,
    /// or when the `picture` setting asks for it. The camera then jumps a screen at a time, and trails and
    /// dust are left out.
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

    /// Returns the settings for visual effects such as squash and dust, or `None` if the effects are off.
    /// They are off while saving bandwidth. They are also off while paused, so that the player's true size
    /// shows.
    pub fn feedback(&self) -> Option<&Feedback> {
        (!self.transport().is_paused() && !self.is_thrifty()).then_some(&self.settings().feedback)
    }
}
