//! All that differs between Windows and Unix, of which macOS is one.
//!
//! Each decision takes a [`System`], so that it is tested on every system. Only the calls in `unix.rs`
//! and `windows.rs` are compiled for one alone.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod calls;
mod console_keys;

use std::io;
use std::time::Duration;

pub use calls::{
    can_stand_in, claim, end_group, enter_console, give_own_group, is_locked_elsewhere,
    leave_console, lower_thread_priority, stop, watch_signals,
};
pub use console_keys::ConsoleKeys;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Unix,
    Windows,
}

/// What another process asks of this one.
#[derive(Clone, Copy)]
#[cfg_attr(windows, expect(dead_code, reason = "Windows has no signals"))]
pub enum Signal {
    Stop,
    Continue,
    /// To end, by the signal with this number.
    End(u8),
}

/// What a suspend stops.
#[derive(Clone, Copy)]
pub enum Stop {
    /// The shell's whole job, as Ctrl-Z does.
    Job,
    Process,
}

impl System {
    pub const HERE: Self = if cfg!(windows) { Self::Windows } else { Self::Unix };

    /// Whether input comes from a console, as key events, and not from a terminal, as bytes. A console
    /// gives key releases unasked, and would turn the answer to a query into keys.
    pub fn has_console(self) -> bool {
        self == Self::Windows
    }

    /// Runs `rename`, and again after a `wait` for as long as it fails in a way that may pass. On Windows it
    /// fails while a virus scanner, an indexer or an editor has either file open.
    pub fn rename_patiently(
        self,
        mut rename: impl FnMut() -> io::Result<()>,
        mut wait: impl FnMut(Duration),
    ) -> io::Result<()> {
        const ACCESS_DENIED: i32 = 5;
        const SHARING_VIOLATION: i32 = 32;
        let may_pass = |error: &io::Error| {
            self == Self::Windows
                && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
        };
        for milliseconds in [5, 15, 30, 50, 100, 200, 400] {
            match rename() {
                Err(error) if may_pass(&error) => wait(Duration::from_millis(milliseconds)),
                outcome => return outcome,
            }
        }
        rename()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a rename works that fails `times` with `code`, and how many milliseconds it waits.
    fn renamed(system: System, code: i32, times: usize) -> (bool, u128) {
        let mut errors = std::iter::repeat_with(|| io::Error::from_raw_os_error(code)).take(times);
        let mut waited = 0;
        let outcome = system.rename_patiently(
            || errors.next().map_or(Ok(()), Err),
            |time| waited += time.as_millis(),
        );
        (outcome.is_ok(), waited)
    }

    #[test]
    fn only_a_file_that_is_busy_on_windows_is_waited_for_and_not_for_ever() {
        assert_eq!(renamed(System::Windows, 32, 2), (true, 20));
        assert_eq!(renamed(System::Windows, 5, usize::MAX), (false, 800));
        assert_eq!(renamed(System::Windows, 112, 1), (false, 0), "a full disk");
        assert_eq!(renamed(System::Unix, 5, 1), (false, 0));
    }
}
