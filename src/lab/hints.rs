//! A level's hint: the keys that it names, and the slider that it speaks of.

use super::{Knob, Lab};
use crate::input::{Action, Context, Control, commands};

impl Lab {
    pub fn hint(&self) -> String {
        self.with_keys(self.level().hint())
    }

    /// `text` with the key in force for each command that it names in braces.
    pub fn with_keys(&self, text: &str) -> String {
        fill(text, |name| {
            if name == "small_jump" {
                return Some(self.small_jump());
            }
            let command = commands::of(Context::Lab).find(|command| command.name == name)?;
            Some(self.key_for(command.action))
        })
    }

    /// Without key releases a tap is a full jump.
    fn small_jump(&self) -> String {
        if self.session.transport.pad().keyboard.has_releases() {
            format!("tap {} briefly", self.key_for(Action::Move(Control::Jump)))
        } else {
            format!("hop with {}", self.key_for(Action::Move(Control::Hop)))
        }
    }

    /// Selects the first slider that the hint names. A name of one word could be chance, so it does not count.
    pub fn select_hinted_slider(&mut self) {
        let hint = self.level().hint().to_lowercase().replace(' ', "_");
        let place = |knob: &Knob| hint.find(knob.key()).filter(|_| knob.key().contains('_'));
        let named = Knob::all().filter(|knob| place(knob).is_some());
        if let Some(knob) = named.min_by_key(place) {
            self.session.screen.select(knob);
        }
    }
}

/// `text` with each `{name}` that `value` knows replaced. Other braces stay as they are.
pub fn fill(text: &str, value: impl Fn(&str) -> Option<String>) -> String {
    let mut pieces = text.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once('}').and_then(|(name, rest)| Some(value(name)? + rest));
        filled += &known.unwrap_or_else(|| format!("{{{piece}"));
    }
    filled
}
