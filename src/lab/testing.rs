//! A lab for tests. It has its own presets and level, and its clock advances only when the test advances it.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use crossterm::event::KeyEvent;

use super::{Lab, Play, Settings, Tuning};
use crate::formats::{AnnotatedLevel, FormatError, Presets, Script};
use crate::input::{Key, KeyMode, Keyboard, Pad};
use crate::sim::Params;

pub const PRESETS: &str = "[tight]\n[low]\ndescription = 'Barely a jump'\njump_height = 1.5\n";

/// The test level. If the player runs right from the spawn, it leaves the ledge on tick 42.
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
    /// The mouse's x coordinate in the level, in tiles.
    pub pointer_x: f32,
}

impl Rig {
    pub fn new() -> Self {
        Self::with_settings("")
    }

    pub fn with_settings(text: &str) -> Self {
        let tuning = Tuning::new(Presets::parse(PRESETS).unwrap(), "tight", Params::TIGHT);
        let pad = Pad::new(Keyboard::new(KeyMode::Auto, None), false);
        let level = AnnotatedLevel::from_toml(LEVEL).unwrap();
        let lab =
            Lab::new(tuning, "test".into(), level, Settings::parse(text).unwrap(), pad).unwrap();
        Self { lab, now: Duration::ZERO, pointer_x: 0.0 }
    }

    /// A lab that has just played `script`, whose lines are separated by `;`.
    pub fn after(script: &str) -> Self {
        let (mut rig, script) = (Self::new(), Script::parse(&script.replace(';', "\n")).unwrap());
        let ticks = script.buttons().len();
        rig.start_replay("script", script, false).unwrap();
        rig.wait(ticks);
        rig.change(Play::forget_replay);
        rig
    }

    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.lab.preferences.in_use
    }

    pub fn reload_presets(&mut self, file: &str, presets: Result<Presets, FormatError>) {
        self.change(|play| play.reload_presets(file, presets));
    }

    pub fn reload_level(&mut self, file: &str, level: Result<AnnotatedLevel, FormatError>) {
        self.change(|play| play.reload_level(file, level));
    }

    pub fn start_replay(
        &mut self,
        name: &str,
        script: Script,
        is_looping: bool,
    ) -> Result<(), FormatError> {
        self.change(|play| play.start_replay(name, script, is_looping))
    }

    /// Presses each key in `keys`. The names are separated by spaces, and spelt as in the settings file. The
    /// presses are 150 ms apart, so that the lab does not mistake them for auto-repeat.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.split_whitespace() {
            let Key { code, modifiers } = key.parse().unwrap();
            self.now += Duration::from_millis(150);
            self.lab.key(KeyEvent::new(code, modifiers), self.now);
        }
        self
    }

    /// Runs every pending background job, as the worker thread would. It assumes that a slider's track is six
    /// terminal cells wide.
    pub fn settle(&mut self) -> &mut Self {
        while let Some(job) = self.findings().next_job(6) {
            let answer = job.answer(&|| true).unwrap();
            self.hear_answer(job, answer);
        }
        self
    }

    pub fn wait(&mut self, ticks: usize) -> &mut Self {
        for _ in 0..ticks {
            self.now += Duration::from_secs(1) / self.lab.controller().tick_rate();
            self.lab.tick(self.now, self.pointer_x);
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
