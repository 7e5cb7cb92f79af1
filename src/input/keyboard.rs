//! Which keys are down: known, where the terminal reports releases, and otherwise believed.

use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind};

use super::Control;
use super::key::{is_symbol, physical, shift_twin};
use super::repeat::{RepeatTiming, Repeats, Source};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum KeyMode {
    /// Emulate releases until the terminal sends a real one
    #[default]
    Auto,
    /// Trust the terminal to send releases
    Real,
    /// Work releases out from auto-repeat
    Emulated,
}

/// What a key event is, as far as anyone can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stroke {
    Press,
    /// The first repeat or a second press. Only the next byte tells.
    Unsure,
    Repeat,
    Release,
}

#[derive(Clone, Debug)]
pub struct Keyboard {
    mode: KeyMode,
    /// Kept from the start, so that keys held across the switch to real releases stay held.
    down: Vec<(KeyCode, Option<Control>)>,
    pub(super) repeats: Repeats,
}

impl Keyboard {
    pub fn new(mode: KeyMode, timing: Option<RepeatTiming>) -> Self {
        Self { mode, down: Vec::new(), repeats: Repeats::new(timing) }
    }

    /// Takes in an event from a key that is bound to `control`. Shift and its like give `None`.
    pub fn stroke(
        &mut self,
        event: KeyEvent,
        control: Option<Control>,
        at: Duration,
    ) -> Option<Stroke> {
        if self.mode == KeyMode::Auto && event.kind != KeyEventKind::Press {
            self.mode = KeyMode::Real;
        }
        if matches!(event.code, KeyCode::Modifier(_) | KeyCode::CapsLock | KeyCode::NumLock) {
            return None;
        }
        let key = physical(event.code);
        if event.kind == KeyEventKind::Release {
            let released = self.held_as(key);
            self.down.retain(|(down, _)| !released.contains(down));
            return self.has_releases().then_some(Stroke::Release);
        }
        let index = self.down.iter().position(|(down, _)| *down == key);
        match index {
            None if event.kind == KeyEventKind::Repeat && !self.held_as(key).is_empty() => {}
            None => self.down.push((key, control)),
            // Shift, pressed in mid-run, does not turn the run into steps.
            Some(index) if matches!(control, Some(Control::Run(_))) => self.down[index].1 = control,
            Some(_) => {}
        }
        Some(if !self.has_releases() {
            self.repeats.byte(key, at)
        } else if index.is_some() || event.kind == KeyEventKind::Repeat {
            // A key that is already down cannot be pressed, whatever the event is labelled.
            Stroke::Repeat
        } else {
            Stroke::Press
        })
    }

    /// The held keys that a repeat or a release of `key` may come from. Shift changes what a key is
    /// called: `'` may be let go as `"`. On a layout that pairs them otherwise, any symbol could be it.
    fn held_as(&self, key: KeyCode) -> Vec<KeyCode> {
        let held = || self.down.iter().map(|&(down, _)| down);
        let mut surest = [Some(key), shift_twin(key)].into_iter().flatten();
        match surest.find(|&key| held().any(|down| down == key)) {
            Some(key) => vec![key],
            None if is_symbol(key) => held().filter(|&down| is_symbol(down)).collect(),
            None => Vec::new(),
        }
    }

    pub fn has_releases(&self) -> bool {
        self.mode == KeyMode::Real
    }

    /// Whether a key bound to `control` is known to be down.
    pub(super) fn is_down(&self, control: Control) -> bool {
        self.has_releases() && self.down.iter().any(|(_, bound)| *bound == Some(control))
    }

    /// The keys that are down, or believed to be.
    pub fn held(&self, now: Duration) -> Vec<KeyCode> {
        if self.has_releases() {
            self.down.iter().map(|&(key, _)| key).collect()
        } else {
            self.repeats.held(now).map(|(key, _)| key).into_iter().collect()
        }
    }

    /// The auto-repeat timing in use, and where it came from.
    pub fn timing(&self) -> (RepeatTiming, Source) {
        self.repeats.timing()
    }

    pub(super) fn forget_directions(&mut self) {
        self.down.retain(|(_, control)| !matches!(control, Some(Control::Run(_))));
    }

    /// For when releases may be missed, as on losing focus.
    pub fn forget_keys(&mut self) {
        self.down.clear();
        self.repeats.forget_key();
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyEventKind::{Press, Release, Repeat};
    use crossterm::event::KeyModifiers;

    use super::*;

    fn held_after(events: &[(char, KeyEventKind)]) -> String {
        let mut keyboard = Keyboard::new(KeyMode::Real, None);
        for &(key, kind) in events {
            let event = KeyEvent::new_with_kind(KeyCode::Char(key), KeyModifiers::NONE, kind);
            keyboard.stroke(event, None, Duration::ZERO);
        }
        keyboard.held(Duration::ZERO).iter().filter_map(KeyCode::as_char).collect()
    }

    #[test]
    fn shift_leaves_no_symbol_held_on_any_layout() {
        for (pressed, released) in [('\'', '"'), ('"', '\''), ('/', '7'), ('é', '2')] {
            assert_eq!(held_after(&[('d', Press), (pressed, Press), (released, Release)]), "d");
            assert_eq!(
                held_after(&[(pressed, Press), (released, Repeat), (released, Release)]),
                ""
            );
        }
        assert_eq!(held_after(&[('\'', Press), ('/', Press), ('"', Release)]), "/");
    }
}
