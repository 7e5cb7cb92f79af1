//! A lab for tests, with presets and a level of its own, and a clock that only they advance.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use crossterm::event::KeyEvent;

use super::{Fit, Lab, Settings, Tuning};
use crate::formats::{AnnotatedLevel, Presets, Script};
use crate::input::{Key, KeyMode, Keyboard, Pad};
use crate::sim::Params;

pub const PRESETS: &str = "[tight]\n[low]\ndescription = 'Barely a jump'\njump_height = 1.5\n";

/// Running right leaves the ledge on tick 42.
pub const LEVEL: &str = "name = 'Test'\nhint = 'Jump the gap.'\nmap = '''
.......====.....................G.
................................G.
...P..............................
#########......#####^^############
#########......###################
'''
platforms = [{ from = [16, 6], to = [22, 6], width = 3, speed = 2 }]";

pub struct Rig {
    lab: Lab,
    pub now: Duration,
}

impl Rig {
    pub fn new() -> Self {
        let tuning = Tuning::new(Presets::parse(PRESETS).unwrap(), "tight", Params::TIGHT);
        let pad = Pad::new(Keyboard::new(KeyMode::Auto, None), false);
        let mut lab = Lab::new(
            tuning,
            "test".into(),
            AnnotatedLevel::from_toml(LEVEL).unwrap(),
            Settings::default(),
            pad,
        )
        .unwrap();
        lab.fit(Fit { tiles: [23.0, 14.0], ..Fit::default() });
        Self { lab, now: Duration::ZERO }
    }

    /// A lab that has just played `script`, whose lines are separated by `;`.
    pub fn after(script: &str) -> Self {
        let (mut rig, script) = (Self::new(), Script::parse(&script.replace(';', "\n")).unwrap());
        let ticks = script.buttons().len();
        rig.start_replay("script", script, false).unwrap();
        rig.wait(ticks);
        let run = rig.session.transport.save();
        rig.session.transport.restore(run);
        rig.session.transport.resume();
        rig.session.notices.clear();
        rig
    }

    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.lab.settings
    }

    /// Presses keys that are named as in the settings file, too slowly to be taken for repeats.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.split_whitespace() {
            let Key { code, modifiers } = key.parse().unwrap();
            self.now += Duration::from_millis(150);
            self.lab.key(KeyEvent::new(code, modifiers), self.now);
        }
        self
    }

    /// Answers every question that the lab has, as the background would.
    pub fn settle(&mut self) -> &mut Self {
        while let Some(question) = self.lab.open_question() {
            question.answer(&|| true).unwrap()(&mut self.lab);
        }
        self
    }

    pub fn wait(&mut self, ticks: usize) -> &mut Self {
        for _ in 0..ticks {
            self.now += Duration::from_secs(1) / 60;
            self.lab.tick(self.now);
        }
        self
    }
}

impl Deref for Rig {
    type Target = Lab;

    fn deref(&self) -> &Lab {
        &self.lab
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut Lab {
        &mut self.lab
    }
}
