//! Taking the terminal's answers out of the keys.
//!
//! The answer to a palette query is `ESC ] 4 ; n ; rgb:…`, ended by BEL or `ESC \`. crossterm
//! reports that as Alt-`]` and plain letters, and `rgb` would respawn, play the route and pin a ghost.

use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyModifiers};

use super::rejoin::ESCAPE_WAIT;

/// No terminal's answer is longer than this.
const LONGEST: usize = 48;

#[derive(Debug, PartialEq)]
pub enum Sifted {
    /// An event, and when it came.
    Event(Event, Duration),
    /// The answer to the query with this number.
    Receipt(u8),
}

#[derive(Debug, Default)]
pub struct Sieve {
    state: State,
    /// Keys that may be the start of an answer.
    held: Vec<(Event, Duration)>,
}

#[derive(Debug, Default)]
enum State {
    #[default]
    Clear,
    /// After an Esc.
    Escape,
    /// After `ESC ]`, which a user can type too.
    Opened,
    /// After `ESC ] 4`, with what has followed. Only its grammar ends an answer, never a time-out.
    Answer(String),
}

impl Sieve {
    pub fn push(&mut self, event: Event, at: Duration) -> Vec<Sifted> {
        // A resize is a signal, and can come between any two bytes.
        if let Event::Resize(..) = event {
            return vec![Sifted::Event(event, at)];
        }
        let key = event.as_key_press_event();
        let is_escape = key.is_some_and(|key| key.code == KeyCode::Esc);
        let typed = key.and_then(|key| {
            Some((key.code.as_char()?, key.modifiers.difference(KeyModifiers::SHIFT)))
        });
        let mut sifted = Vec::new();
        self.state = match (std::mem::take(&mut self.state), typed) {
            (State::Answer(text), Some(('g', KeyModifiers::CONTROL) | ('\\', _))) => {
                self.held.clear();
                let number = text.split(';').nth(1).and_then(|number| number.parse().ok());
                sifted.extend(number.map(Sifted::Receipt));
                State::Clear
            }
            (State::Answer(text), _) if is_escape && self.held.is_empty() => {
                self.held.push((event, at));
                State::Answer(text)
            }
            (State::Answer(mut text), Some((next, KeyModifiers::NONE)))
                if self.held.is_empty() && continues(&text, next) =>
            {
                text.push(next);
                State::Answer(text)
            }
            (State::Opened, Some(('4', KeyModifiers::NONE))) => {
                self.held.clear();
                State::Answer(String::new())
            }
            (State::Escape, Some((']', KeyModifiers::NONE))) => {
                // In one read, this is the Esc key and then an answer: crossterm merges the two ESCs.
                if self.held.last().is_some_and(|(_, escape_at)| *escape_at == at) {
                    sifted = self.release();
                }
                self.held.push((event, at));
                State::Opened
            }
            (_, typed) => {
                sifted = self.release();
                if typed == Some((']', KeyModifiers::ALT)) {
                    self.held.push((event, at));
                    State::Opened
                } else if is_escape {
                    self.held.push((event, at));
                    State::Escape
                } else {
                    sifted.push(Sifted::Event(event, at));
                    State::Clear
                }
            }
        };
        sifted
    }

    /// Gives out keys that nothing has followed. While an answer is due, its coming will settle them.
    pub fn expire(&mut self, now: Duration, is_answer_due: bool) -> Vec<Sifted> {
        let is_old = self.held.last().is_some_and(|(_, at)| now > *at + ESCAPE_WAIT);
        if !is_old || is_answer_due || matches!(self.state, State::Answer(_)) {
            return Vec::new();
        }
        self.release()
    }

    fn release(&mut self) -> Vec<Sifted> {
        self.held.drain(..).map(|(event, at)| Sifted::Event(event, at)).collect()
    }
}

fn continues(answer: &str, next: char) -> bool {
    answer.len() < LONGEST && (next.is_ascii_hexdigit() || ";rg:/#".contains(next))
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyEvent;
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    /// The events that crossterm makes of one read.
    fn events(read: &str) -> Vec<Event> {
        let plain = |c| match c {
            '\x07' => KeyEvent::new(KeyCode::Char('g'), KeyModifiers::CONTROL),
            c => KeyCode::Char(c).into(),
        };
        let mut bytes = read.chars();
        let keys = std::iter::from_fn(|| match bytes.next()? {
            '\x1b' => match bytes.next() {
                None | Some('\x1b') => Some(KeyCode::Esc.into()),
                Some(c) => Some(KeyEvent { modifiers: KeyModifiers::ALT, ..plain(c) }),
            },
            c => Some(plain(c)),
        });
        keys.map(Event::Key).collect()
    }

    /// What comes out of reads that are a second apart: keys as themselves, and receipts as `<n>`.
    fn sift(reads: &[String], is_answer_due: bool) -> String {
        let mut sieve = Sieve::default();
        let mut sifted = Vec::new();
        for (at, read) in (0..).map(Duration::from_secs).zip(reads) {
            sifted.extend(sieve.expire(at, is_answer_due));
            sifted.extend(events(read).into_iter().flat_map(|event| sieve.push(event, at)));
        }
        sifted.extend(sieve.expire(Duration::from_secs(10_000), false));
        let show = |sifted| match sifted {
            Sifted::Receipt(number) => format!("<{number}>"),
            Sifted::Event(event, _) => {
                event.as_key_event().unwrap().code.as_char().unwrap_or('\x1b').into()
            }
        };
        sifted.into_iter().map(show).collect()
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn no_key_is_lost_reordered_or_invented_however_answers_are_split(
            parts in vec(("[ rgb4;q\\]]{0,3}", any::<bool>(), 16..=255u8, select(vec!["\x07", "\x1b\\"])), 1..6),
            splits in vec(prop::bool::weighted(0.3), 250),
        ) {
            let mut reads = vec![String::new()];
            let mut expected = String::new();
            let mut splits = splits.into_iter();
            for (keys, escapes, number, end) in parts {
                let keys = keys + if escapes { "\x1b" } else { "" };
                expected = format!("{expected}{keys}<{number}>");
                for c in format!("{keys}\x1b]4;{number};rgb:bfbf/0C0C/1e1e{end}").chars() {
                    let read = reads.last_mut().unwrap();
                    read.push(c);
                    // crossterm leaves no trace of the second of two ESCs that end a read.
                    if splits.next().unwrap() && !read.ends_with("\x1b\x1b") {
                        reads.push(String::new());
                    }
                }
            }
            prop_assert_eq!(sift(&reads, true), expected);
        }
    }

    #[test]
    fn an_answer_that_nobody_expects_any_more_is_still_no_keys() {
        let reads = ["a\x1b]4;1", "6;rg", "b:00/00/00\x1b", "\\b"].map(String::from);
        assert_eq!(sift(&reads, false), "a<16>b");
    }

    #[test]
    fn keys_that_only_start_like_an_answer_are_kept() {
        assert_eq!(sift(&["\x1b", "]", "]", "\x1b]", "j"].map(String::from), false), "\x1b]]]j");
        assert_eq!(sift(&["\x1b]4;16;rgb:00 ".into()], true), " ", "a cut answer ends at a key");
    }
}
