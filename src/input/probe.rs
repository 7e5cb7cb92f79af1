//! A record of what a terminal sends, for `feellab keys`.

use std::collections::VecDeque;
use std::time::Duration;

use crossterm::event::Event;

use super::{Keyboard, Stroke};

pub struct Probe {
    pub keyboard: Keyboard,
    /// The name of the multiplexer in between, if one is known of.
    pub multiplexer: Option<&'static str>,
    /// The latest events, each with the time since the one before and what it was taken as.
    pub log: VecDeque<(Duration, Event, Option<Stroke>)>,
    latest: Duration,
}

impl Probe {
    pub fn new(keyboard: Keyboard, multiplexer: Option<&'static str>) -> Self {
        Self { keyboard, multiplexer, log: VecDeque::new(), latest: Duration::ZERO }
    }

    pub fn push(&mut self, event: Event, at: Duration) {
        if event == Event::FocusLost {
            self.keyboard.forget_keys();
        }
        let stroke = event.as_key_event().and_then(|key| self.keyboard.stroke(key, None, at));
        if self.log.len() == 100 {
            self.log.pop_front();
        }
        self.log.push_back((at.saturating_sub(self.latest), event, stroke));
        self.latest = at;
    }
}
