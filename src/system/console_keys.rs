//! A Windows console's key events, turned into those that a terminal would have given.
//!
//! A console labels a key's repeats as presses, and adds Ctrl and Alt to a character typed with `AltGr`.
//! Pasted text, and every key that came as bytes over ssh, is a press with its release straight after it.

use std::collections::HashSet;
use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use crate::input::{is_symbol, physical};

/// Text that comes this soon after a paste is more of it.
const PASTE_GAP: Duration = Duration::from_millis(100);
/// A slow link can deliver a run and a jump together, but hardly this many different keys.
const PASTED_LETTERS: usize = 3;

#[derive(Default)]
pub struct ConsoleKeys {
    /// The last key pressed, until it is released. Only that one repeats.
    repeating: Option<KeyCode>,
    /// Whether a release has ever come later than its press, as one from a real keyboard does.
    has_releases: bool,
    pasted_at: Option<Duration>,
}

/// One event, or a press together with the release that came straight after it.
enum Item {
    Event(Event),
    Tap(KeyEvent),
}

impl ConsoleKeys {
    /// `events` are all that were waiting at the time `at`.
    pub fn translate(&mut self, events: Vec<Event>, at: Duration) -> Vec<Event> {
        let mut items = with_taps(events.into_iter().map(without_alt_gr));
        let text: String = items.iter().filter_map(Item::letter).collect();
        let is_paste = self.is_paste(&text, at);
        if is_paste {
            self.pasted_at = Some(at);
            items.retain(|item| item.letter().is_none());
        }
        let mut translated = Vec::new();
        for item in items {
            match item {
                Item::Event(event) => translated.push(self.relabelled(event)),
                Item::Tap(press) => {
                    self.repeating = None;
                    translated.push(Event::Key(press));
                    // A made-up release would end each key at once. Without it, auto-repeat shows what is held.
                    let release = KeyEvent { kind: KeyEventKind::Release, ..press };
                    translated.extend(self.has_releases.then_some(Event::Key(release)));
                }
            }
        }
        translated.extend(is_paste.then_some(Event::Paste(text)));
        translated
    }

    fn is_paste(&self, text: &str, at: Duration) -> bool {
        let goes_on = self.pasted_at.is_some_and(|last| at.saturating_sub(last) < PASTE_GAP);
        match text.chars().count() {
            0 => false,
            _ if goes_on => true,
            count if self.has_releases => count > 1,
            _ => text.chars().collect::<HashSet<_>>().len() >= PASTED_LETTERS,
        }
    }

    fn relabelled(&mut self, mut event: Event) -> Event {
        match &mut event {
            Event::Key(key) if key.is_press() => {
                let code = physical(key.code);
                if self.repeating.replace(code) == Some(code) {
                    key.kind = KeyEventKind::Repeat;
                }
            }
            Event::Key(key) => {
                self.has_releases = true;
                // If Shift or AltGr comes up first, a symbol is released under another name.
                let code = physical(key.code);
                let is_character = code.as_char().is_some_and(|letter| letter != ' ');
                self.repeating.take_if(|held| *held == code || (is_symbol(*held) && is_character));
            }
            Event::FocusLost => self.repeating = None,
            _ => {}
        }
        event
    }
}

impl Item {
    /// What it would be in a pasted text.
    fn letter(&self) -> Option<char> {
        let Self::Tap(key) = self else { return None };
        match key.code {
            KeyCode::Enter => Some('\n'),
            KeyCode::Tab => Some('\t'),
            code => code.as_char().filter(|_| (key.modifiers - KeyModifiers::SHIFT).is_empty()),
        }
    }
}

fn with_taps(events: impl Iterator<Item = Event>) -> Vec<Item> {
    let mut events = events.peekable();
    let mut items = Vec::new();
    while let Some(event) = events.next() {
        let is_released = |press: &KeyEvent| {
            let is_its_release = |next: &Event| {
                next.as_key_release_event().is_some_and(|key| key.code == press.code)
            };
            events.next_if(is_its_release).is_some()
        };
        items.push(
            event.as_key_press_event().filter(is_released).map_or(Item::Event(event), Item::Tap),
        );
    }
    items
}

/// Ctrl and Alt with a Latin letter are what they seem, since no layout types one with `AltGr`.
fn without_alt_gr(mut event: Event) -> Event {
    let both = KeyModifiers::CONTROL | KeyModifiers::ALT;
    if let Event::Key(key) = &mut event
        && key.modifiers.contains(both)
        && is_symbol(key.code)
    {
        key.modifiers -= both;
    }
    event
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Key;
    use crate::lab::testing::Rig;

    /// `reads` are apart by `;` and by 30 ms. In each, `+key` is a press, `^key` a release, and `=text`
    /// a press and a release for each letter.
    fn translated(reads: &str) -> Vec<Event> {
        let event = |key: &str, kind| {
            let Key { code, modifiers } = key.parse().unwrap();
            Event::Key(KeyEvent::new_with_kind(code, modifiers, kind))
        };
        let of_word = |word: &str| match word.split_at(1) {
            ("+", key) => vec![event(key, KeyEventKind::Press)],
            ("^", key) => vec![event(key, KeyEventKind::Release)],
            (_, text) => {
                let tap = |letter: char| {
                    [KeyEventKind::Press, KeyEventKind::Release]
                        .map(|kind| event(&letter.to_string(), kind))
                };
                text.chars().flat_map(tap).collect()
            }
        };
        let mut keys = ConsoleKeys::default();
        let read = |(index, read): (u32, &str)| {
            keys.translate(
                read.split_whitespace().flat_map(of_word).collect(),
                index * Duration::from_millis(30),
            )
        };
        (0..).zip(reads.split(';')).flat_map(read).collect()
    }

    /// In `expected`, `*key` is a repeat, and `"text"` a paste.
    #[track_caller]
    fn check(reads: &str, expected: &str) {
        let word = |event: Event| match event {
            Event::Key(key) if key.is_press() => format!("+{}", Key::from(key)),
            Event::Key(key) if key.is_repeat() => format!("*{}", Key::from(key)),
            Event::Key(key) => format!("^{}", Key::from(key)),
            other => format!("{:?}", other.as_paste_event().unwrap()),
        };
        assert_eq!(translated(reads).into_iter().map(word).collect::<Vec<_>>().join(" "), expected);
    }

    #[test]
    fn a_held_key_repeats_and_a_second_press_does_not() {
        check("+p; +p; +p; ^p; +p", "+p *p *p ^p +p");
        check("+right; +n; ^right; +n", "+→ +n ^→ *n");
        check("+ctrl-s; +ctrl-s; ^s; +ctrl-s", "+Ctrl-S *Ctrl-S ^s +Ctrl-S");
        check("+?; ^/; +?", "+? ^/ +?");
    }

    #[test]
    fn alt_gr_types_its_symbol() {
        check("+ctrl-alt-[; ^8; +ctrl-alt-[", "+[ ^8 +[");
        check("+ctrl-alt-s", "+Ctrl-Alt-S");
    }

    #[test]
    fn pasted_text_is_a_paste_however_it_is_split() {
        check("=quit; =q;;;;; =q", r#""quit" "q" +q"#);
        check("+d; ^d; =qq", r#"+d ^d "qq""#);
        check("+right; =quit ^right", r#"+→ ^→ "quit""#);
    }

    #[test]
    fn keys_that_came_as_bytes_have_no_releases_and_a_quick_real_tap_keeps_its_own() {
        check("=d; =d; =ddx", "+d +d +d +d +x");
        check("+d; ^d; =x", "+d ^d +x ^x");
    }

    #[test]
    fn holding_pause_pauses_once() {
        let mut rig = Rig::new();
        for key in translated("+p; +p; +p; +p; ^p").iter().filter_map(Event::as_key_event) {
            rig.key(key, Duration::ZERO);
        }
        assert!(rig.transport().is_paused() && rig.transport().pad().keyboard.has_releases());
    }
}
