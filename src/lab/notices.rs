//! What the lab has to tell the user: the latest message, and errors that stay until they are fixed.

use std::collections::BTreeMap;
use std::fmt::Display;

use crate::formats::FormatError;

#[derive(Default)]
pub struct Notices {
    latest: Option<Notice>,
    faults: BTreeMap<Source, FormatError>,
}

struct Notice {
    tone: Tone,
    text: String,
    /// How much longer the message stays on screen. It does not count down while the lab is paused, so that a
    /// paused screen never changes by itself.
    seconds_left: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    News,
    Warning,
}

/// Where an error that stays on screen comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Presets,
    Level,
    Replay,
    Saving,
}

impl Notices {
    pub fn latest(&self) -> Option<(Tone, &str)> {
        self.latest.as_ref().map(|notice| (notice.tone, notice.text.as_str()))
    }

    pub fn fault(&self, source: Source) -> Option<&FormatError> {
        self.faults.get(&source)
    }

    pub fn faults(&self) -> impl Iterator<Item = (Source, &FormatError)> {
        self.faults.iter().map(|(&source, fault)| (source, fault))
    }

    pub(super) fn post(&mut self, tone: Tone, text: impl Display) {
        let text = text.to_string();
        // A long sentence stays for long enough to be read.
        let seconds_left = if tone == Tone::Warning || text.len() > 80 { 6.0 } else { 3.0 };
        self.latest = Some(Notice { tone, text, seconds_left });
    }

    pub(super) fn clear(&mut self) {
        self.latest = None;
    }

    pub(super) fn age(&mut self, seconds: f64) {
        if let Some(notice) = &mut self.latest {
            notice.seconds_left -= seconds;
        }
        self.latest.take_if(|notice| notice.seconds_left <= 0.0);
    }

    /// Shows `fault` until it is fixed. The latest message is cleared, since it could contradict the error.
    pub(super) fn raise(&mut self, source: Source, fault: FormatError) {
        self.faults.insert(source, fault);
        self.clear();
    }

    pub(super) fn mend(&mut self, source: Source) {
        self.faults.remove(&source);
    }
}
