//! Keeping the file of `--record` up to date.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files::{self, Wait};

/// Even a kill that cannot be caught loses no more than this.
const EVERY: Duration = Duration::from_secs(2);

pub struct Recorder {
    /// The path that was asked for. Later levels get numbered files beside it.
    first: PathBuf,
    pub path: PathBuf,
    written: String,
    next_write: Duration,
}

impl Recorder {
    /// Starts the file. One that is already there is kept, at the path returned.
    pub fn start(path: &Path, text: String) -> anyhow::Result<(Self, Option<PathBuf>)> {
        files::check_output(path, "tas")?;
        let kept = files::keep_old(path)?;
        files::replace(path, &text, Wait::No)?;
        Ok((
            Self {
                first: path.to_owned(),
                path: path.to_owned(),
                written: text,
                next_write: EVERY,
            },
            kept,
        ))
    }

    pub fn start_next(&mut self, text: String) -> anyhow::Result<&Path> {
        // If the new file cannot be made, later writes must fail too, and not land in the old one.
        self.path = PathBuf::new();
        self.path = files::create_numbered(&self.first, &text)?;
        self.written = text;
        Ok(&self.path)
    }

    pub fn is_due(&mut self, now: Duration) -> bool {
        let is_due = now >= self.next_write;
        if is_due {
            self.next_write = now + EVERY;
        }
        is_due
    }

    pub fn write(&mut self, text: String) -> anyhow::Result<()> {
        if text != self.written {
            files::replace(&self.path, &text, Wait::No)?;
            self.written = text;
        }
        Ok(())
    }
}
