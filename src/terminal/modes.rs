//! The terminal modes that the lab switches on, and how to switch them off again.

use crate::system::System;

#[derive(Clone, Copy, Debug)]
pub struct Modes {
    pub mouse: bool,
    /// Whether to ask the terminal to report key releases, using the kitty keyboard protocol.
    pub releases: bool,
    /// Whether to send the terminal queries, whose answers are timed to measure the connection's speed.
    pub queries: bool,
}

/// The first string turns on the alternate screen, focus reports and bracketed paste, and turns off the
/// cursor and line wrap. The second string undoes all of that.
const SCREEN: [&str; 2] = [
    "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1004h\x1b[?2004h",
    "\x1b[?2004l\x1b[?1004l\x1b[m\x1b[?7h\x1b[?25h\x1b[?1049l",
];
/// Asks the terminal to report mouse buttons and drags, in the SGR format. Mouse movement with no button held
/// is not requested, since those reports would only waste bandwidth.
const MOUSE: [&str; 2] = ["\x1b[?1000h\x1b[?1002h\x1b[?1006h", "\x1b[?1006l\x1b[?1002l\x1b[?1000l"];
/// Sets and clears flags 1, 2, 4 and 8 of the kitty keyboard protocol. With these flags, the terminal reports
/// key releases. The main screen and the alternate screen each have their own flags, so the flags are set
/// after entering the alternate screen and cleared before leaving it.
const RELEASES: [&str; 2] = ["\x1b[>15u", "\x1b[<1u"];

impl Modes {
    pub(super) fn entering(self, system: System) -> String {
        self.in_use(system).map(|[on, _]| on).collect()
    }

    pub(super) fn leaving(self, system: System) -> String {
        self.in_use(system).rev().map(|[_, off]| off).collect()
    }

    fn in_use(self, system: System) -> impl DoubleEndedIterator<Item = [&'static str; 2]> {
        let asks_for_releases = self.releases && !system.has_console();
        let modes =
            [Some(SCREEN), self.mouse.then_some(MOUSE), asks_for_releases.then_some(RELEASES)];
        modes.into_iter().flatten()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_console_is_not_asked_for_the_releases_that_it_gives_anyway() {
        let modes = Modes { mouse: true, releases: true, queries: true };
        for (system, asks) in [(System::Unix, true), (System::Windows, false)] {
            assert_eq!(modes.entering(system).contains(RELEASES[0]), asks);
            assert_eq!(modes.leaving(system).contains(RELEASES[1]), asks);
        }
    }
}
