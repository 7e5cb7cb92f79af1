//! Writing a `.tas` file.

use std::fmt::Write;

use super::{Address, LEVEL_COMMENT, MAP_MARK, OPTION_COMMENT, PRESET_COMMENT, comment};
use crate::formats::AnnotatedLevel;
use crate::sim::params::TICK_RATE_KEY;
use crate::sim::{Buttons, Params};

/// Builds the text of a recording, which gives the same states wherever it is replayed.
pub(crate) struct Recording {
    text: String,
    params: Option<Params>,
}

impl Recording {
    pub fn new(address: &Address, preset: &str) -> Self {
        let mut text = format!("{LEVEL_COMMENT}{}\n", comment::write(&address.level));
        for (flag, value) in &address.options {
            let _ = writeln!(text, "{OPTION_COMMENT}{flag} {}", comment::write(value));
        }
        let _ = writeln!(text, "{PRESET_COMMENT}{}", comment::write(preset));
        Self { text, params: None }
    }

    /// The level from here on, in place of the one that is named.
    pub fn map(&mut self, level: &AnnotatedLevel) {
        for line in level.to_toml(&["The level as it was from here on".to_owned()]).lines() {
            let _ = writeln!(self.text, "{}", format!("{MAP_MARK} {line}").trim_end());
        }
    }

    /// Sets every parameter the first time, and afterwards those that changed.
    pub fn set(&mut self, params: Params) {
        let before = self.params.replace(params);
        for param in params.stated() {
            // A script that names no tick rate is at the usual one.
            let is_unsaid = before.is_none() && param.key == TICK_RATE_KEY && params.spares(param);
            if before.is_none_or(|before| params.changes(&before, param)) && !is_unsaid {
                let _ = writeln!(self.text, "Set, {}, {}", param.key, param.text(&params));
            }
        }
    }

    pub fn hold(&mut self, buttons: &[Buttons]) {
        for run in buttons.chunk_by(|a, b| a == b) {
            let _ = write!(self.text, "{:4}", run.len());
            for letter in run[0].letters() {
                self.text.extend([',', letter]);
            }
            self.text.push('\n');
        }
    }

    pub fn finish(self) -> String {
        self.text
    }
}
