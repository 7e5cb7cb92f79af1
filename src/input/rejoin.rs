//! Mending escape sequences that a read split after their first byte.
//!
//! crossterm then reports a Left arrow as Esc, `[` and `D`, and `D` runs right.

use std::time::Duration;

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

/// How long the rest of a sequence may take.
const WAIT: Duration = Duration::from_millis(50);

#[derive(Debug, Default)]
pub struct Rejoin {
    /// What has followed an Esc, and when the last of it came.
    pending: Option<(String, Duration)>,
}

impl Rejoin {
    /// Takes in an event, and gives out those that are now certain.
    pub fn push(&mut self, event: Event, at: Duration) -> Vec<Event> {
        let mut certain: Vec<_> = self.expire(at).into_iter().collect();
        let typed = event.as_key_press_event().map(|key| key.code);
        match (self.pending.take(), typed) {
            // The start of a paste. Its text is swallowed for as long as it keeps coming.
            (Some((body, _)), _) if body == "[200~" => self.pending = Some((body, at)),
            (Some((mut body, _)), Some(KeyCode::Char(c)))
                if !body.is_empty() || matches!(c, '[' | 'O') =>
            {
                body.push(c);
                if body.len() > 1 && ('@'..='~').contains(&c) && body != "[200~" {
                    certain.extend(decode(&body[1..]));
                } else {
                    self.pending = Some((body, at));
                }
            }
            (pending, typed) => {
                certain.extend(pending.and_then(|(body, _)| lone_escape(&body)));
                if typed == Some(KeyCode::Esc) {
                    self.pending = Some((String::new(), at));
                } else {
                    certain.push(event);
                }
            }
        }
        certain
    }

    /// Gives out an Esc that nothing has followed in time.
    pub fn expire(&mut self, now: Duration) -> Option<Event> {
        let (body, _) = self.pending.take_if(|(_, at)| now > *at + WAIT)?;
        lone_escape(&body)
    }
}

fn lone_escape(body: &str) -> Option<Event> {
    body.is_empty().then(|| Event::Key(KeyCode::Esc.into()))
}

/// The event of a sequence such as `1;2C`, if it is one that can move the box or leave it moving.
fn decode(sequence: &str) -> Option<Event> {
    let (fields, last) = sequence.split_at(sequence.len() - 1);
    let number = |field: usize, part: usize| -> Option<u32> {
        fields.trim_start_matches('<').split(';').nth(field)?.split(':').nth(part)?.parse().ok()
    };
    let code = match last {
        "I" => return Some(Event::FocusGained),
        "O" => return Some(Event::FocusLost),
        "M" | "m" if number(0, 0)? == 0 => {
            let kind = if last == "M" { MouseEventKind::Down } else { MouseEventKind::Up };
            let [column, row] =
                [number(1, 0)?, number(2, 0)?].map(|cell| cell.saturating_sub(1) as u16);
            return Some(Event::Mouse(MouseEvent {
                kind: kind(MouseButton::Left),
                column,
                row,
                modifiers: KeyModifiers::NONE,
            }));
        }
        "A" => KeyCode::Up,
        "B" => KeyCode::Down,
        "C" => KeyCode::Right,
        "D" => KeyCode::Left,
        "Z" => KeyCode::BackTab,
        "u" => match char::from_u32(number(0, 1).or(number(0, 0))?)? {
            '\t' => KeyCode::Tab,
            '\r' => KeyCode::Enter,
            '\x1b' => KeyCode::Esc,
            '\x7f' => KeyCode::Backspace,
            // The kitty protocol keeps Shift, Caps Lock and their like in the private use area.
            '\u{e000}'..='\u{f8ff}' => KeyCode::CapsLock,
            c => KeyCode::Char(c),
        },
        _ => return None,
    };
    let held = number(1, 0).unwrap_or(1).saturating_sub(1);
    let bits = [(1, KeyModifiers::SHIFT), (2, KeyModifiers::ALT), (4, KeyModifiers::CONTROL)];
    let modifiers =
        bits.into_iter().filter(|(bit, _)| held & bit != 0).map(|(_, modifier)| modifier).collect();
    let kind = match number(1, 1) {
        Some(2) => KeyEventKind::Repeat,
        Some(3) => KeyEventKind::Release,
        _ => KeyEventKind::Press,
    };
    Some(Event::Key(KeyEvent::new_with_kind(code, modifiers, kind)))
}
