//! A key with its modifiers, as bindings name it and the help shows it.

use std::fmt;
use std::str::FromStr;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// A character carries its own Shift: `N` and `?` have no modifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub code: KeyCode,
    pub modifiers: KeyModifiers,
}

/// The name in a settings file, and the name on screen.
const NAMED: [(KeyCode, &str, &str); 15] = [
    (KeyCode::Left, "left", "←"),
    (KeyCode::Right, "right", "→"),
    (KeyCode::Up, "up", "↑"),
    (KeyCode::Down, "down", "↓"),
    (KeyCode::Char(' '), "space", "Space"),
    (KeyCode::Enter, "enter", "Enter"),
    (KeyCode::Tab, "tab", "Tab"),
    (KeyCode::Esc, "esc", "Esc"),
    (KeyCode::Backspace, "backspace", "Backspace"),
    (KeyCode::Delete, "delete", "Delete"),
    (KeyCode::Insert, "insert", "Insert"),
    (KeyCode::Home, "home", "Home"),
    (KeyCode::End, "end", "End"),
    (KeyCode::PageUp, "pageup", "PgUp"),
    (KeyCode::PageDown, "pagedown", "PgDn"),
];

const MODIFIERS: [(KeyModifiers, &str); 3] = [
    (KeyModifiers::CONTROL, "Ctrl-"),
    (KeyModifiers::ALT, "Alt-"),
    (KeyModifiers::SHIFT, "Shift-"),
];

impl Key {
    pub fn new(code: KeyCode, modifiers: KeyModifiers) -> Self {
        let shift = modifiers.contains(KeyModifiers::SHIFT);
        let others = modifiers - KeyModifiers::SHIFT;
        match code {
            KeyCode::BackTab => {
                Self { code: KeyCode::Tab, modifiers: modifiers | KeyModifiers::SHIFT }
            }
            KeyCode::Char(_) if others.contains(KeyModifiers::CONTROL) => {
                Self { code: physical(code), modifiers: others }
            }
            KeyCode::Char(c) if shift => {
                Self { code: KeyCode::Char(c.to_ascii_uppercase()), modifiers: others }
            }
            _ => Self { code, modifiers },
        }
    }
}

/// The key on the keyboard, whatever Shift and Caps Lock do: `d` may be released as `D`.
pub fn physical(code: KeyCode) -> KeyCode {
    match code {
        KeyCode::Char(c) => KeyCode::Char(c.to_lowercase().next().unwrap_or(c)),
        KeyCode::BackTab => KeyCode::Tab,
        other => other,
    }
}

/// The other symbol on the same key of a US keyboard.
pub fn shift_twin(code: KeyCode) -> Option<KeyCode> {
    const PLAIN: &str = "`1234567890-=[]\\;',./";
    const SHIFTED: &str = "~!@#$%^&*()_+{}|:\"<>?";
    let symbol = code.as_char()?;
    let mut pairs = PLAIN.chars().zip(SHIFTED.chars()).chain(SHIFTED.chars().zip(PLAIN.chars()));
    pairs.find(|&(one, _)| one == symbol).map(|(_, other)| KeyCode::Char(other))
}

/// Whether Shift may turn this key into a character that is not its capital.
pub fn is_symbol(code: KeyCode) -> bool {
    code.as_char().is_some_and(|c| c != ' ' && !c.is_ascii_alphabetic())
}

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Self {
        Self::new(event.code, event.modifiers)
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut rest = text;
        let mut modifiers = KeyModifiers::NONE;
        while let Some((prefix, key)) =
            rest.split_once(['-', '+']).filter(|(_, key)| !key.is_empty())
        {
            let is_it =
                |(_, name): &&(_, &str)| name.trim_end_matches('-').eq_ignore_ascii_case(prefix);
            let Some((modifier, _)) = MODIFIERS.iter().find(is_it) else { break };
            (rest, modifiers) = (key, modifiers | *modifier);
        }
        let named =
            NAMED.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(rest)).map(|named| named.0);
        let character = rest.parse().ok().filter(|c: &char| !c.is_control()).map(KeyCode::Char);
        let function = || {
            rest.strip_prefix(['f', 'F'])?
                .parse()
                .ok()
                .filter(|n| (1..=12).contains(n))
                .map(KeyCode::F)
        };
        let code = named.or(character).or_else(function).ok_or_else(|| {
            format!("unknown key `{text}`; write a character, or a name such as space, left, f1 or ctrl-s")
        })?;
        Ok(Self::new(code, modifiers))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (_, name) in MODIFIERS.iter().filter(|(modifier, _)| self.modifiers.contains(*modifier))
        {
            f.write_str(name)?;
        }
        match (NAMED.iter().find(|named| named.0 == self.code), self.code) {
            (Some((_, _, shown)), _) => f.write_str(shown),
            (None, KeyCode::Char(c)) if self.modifiers.contains(KeyModifiers::CONTROL) => {
                write!(f, "{}", c.to_ascii_uppercase())
            }
            (None, code) => write!(f, "{code}"),
        }
    }
}
