//! A line on the terminal that shows the progress of slow work.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::formats::printable;

/// A progress line. It appears only after the work has taken 400 ms, and is erased when the `Meter` is
/// dropped.
pub struct Meter {
    /// The earliest time at which the line may next be drawn, and whether the line is on screen now.
    state: Mutex<(Instant, bool)>,
}

impl Meter {
    pub fn start() -> Self {
        Self { state: Mutex::new((Instant::now() + Duration::from_millis(400), false)) }
    }

    pub fn show(&self, text: impl FnOnce() -> String) {
        let Ok(mut state) = self.state.lock() else { return };
        if Instant::now() >= state.0 && io::stderr().is_terminal() {
            *state = (Instant::now() + Duration::from_millis(100), true);
            let text: String = printable(&text()).chars().take(78).collect();
            let _ = write!(io::stderr(), "\r{text}\x1b[K");
        }
    }

    /// Erases the line, so that something else can be printed.
    pub fn clear(&self) {
        if self.state.lock().is_ok_and(|mut state| std::mem::take(&mut state.1)) {
            let _ = write!(io::stderr(), "\r\x1b[K");
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.clear();
    }
}
