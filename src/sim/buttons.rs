//! The buttons, each described once.

use std::ops::BitOr;

use super::Input;

/// The buttons held during one tick. Combine them with `|`.
///
/// There are two jump buttons, and two dash buttons, so that a fresh press can follow a hold with no release between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Buttons(u16);

/// Declares each button together with its bit and its letter.
macro_rules! buttons {
    ($($(#[$attribute:meta])* $button:ident: $bit:literal, $letter:literal;)*) => {
        impl Buttons {
            $($(#[$attribute])* pub const $button: Self = Self(1 << $bit);)*

            /// Each button, after its letter in a script.
            pub(crate) const ALL: &[(char, Self)] = &[$(($letter, Self::$button)),*];
        }
    };
}

buttons! {
    /// Run left.
    LEFT: 0, 'L';
    /// Run right.
    RIGHT: 1, 'R';
    /// Jump.
    JUMP: 2, 'J';
    /// The second jump button.
    OTHER_JUMP: 3, 'K';
    /// Respawn in place of this tick's step.
    RESPAWN: 4, 'Q';
    /// Up: climb, or aim a dash.
    UP: 5, 'U';
    /// Down: climb, fall fast, drop through, or aim a dash.
    DOWN: 6, 'D';
    /// Dash.
    DASH: 7, 'X';
    /// The second dash button.
    OTHER_DASH: 8, 'C';
    /// The run button.
    SPRINT: 9, 'B';
}

impl Buttons {
    /// Nothing held.
    pub const NONE: Self = Self(0);

    pub(crate) const ANY_JUMP: Self = Self(Self::JUMP.0 | Self::OTHER_JUMP.0);
    pub(crate) const ANY_DASH: Self = Self(Self::DASH.0 | Self::OTHER_DASH.0);
    pub(crate) const SIDEWAYS: Self = Self(Self::LEFT.0 | Self::RIGHT.0);
    pub(crate) const VERTICAL: Self = Self(Self::UP.0 | Self::DOWN.0);

    /// Whether any of `buttons` is held.
    #[must_use]
    pub const fn has(self, buttons: Self) -> bool {
        self.0 & buttons.0 != 0
    }

    /// The input that these buttons give when `before` were held on the previous tick.
    #[must_use]
    #[inline]
    pub fn input(self, before: Self) -> Input {
        let fresh = self.without(before);
        Input {
            stick: f32::from(self.direction()),
            jump_held: self.holds_jump(),
            jump_pressed: fresh.holds_jump(),
            stick_y: f32::from(self.vertical()),
            dash_pressed: fresh.has(Self::ANY_DASH),
            sprint_held: self.has(Self::SPRINT),
        }
    }

    /// The letters that a script writes for these buttons.
    pub(crate) fn letters(self) -> impl Iterator<Item = char> {
        Self::ALL.iter().filter(move |(_, button)| self.has(*button)).map(|&(letter, _)| letter)
    }

    /// -1 for down, 1 for up, 0 for neither or both.
    pub(crate) fn vertical(self) -> i8 {
        i8::from(self.has(Self::UP)) - i8::from(self.has(Self::DOWN))
    }

    pub(crate) fn upwards(direction: i8) -> Self {
        match direction {
            ..0 => Self::DOWN,
            0 => Self::NONE,
            1.. => Self::UP,
        }
    }

    pub(crate) fn only(self, buttons: Self) -> Self {
        Self(self.0 & buttons.0)
    }

    pub(crate) fn without(self, buttons: Self) -> Self {
        Self(self.0 & !buttons.0)
    }

    /// These buttons if `holds`, and otherwise none.
    pub(crate) fn when(self, holds: bool) -> Self {
        if holds { self } else { Self::NONE }
    }

    /// The dash button that counts as a fresh press after these.
    pub(crate) fn fresh_dash(self) -> Self {
        if self.has(Self::DASH) { Self::OTHER_DASH } else { Self::DASH }
    }

    /// -1 for left, 1 for right, 0 for neither or both.
    pub(crate) fn direction(self) -> i8 {
        i8::from(self.has(Self::RIGHT)) - i8::from(self.has(Self::LEFT))
    }

    pub(crate) fn towards(direction: i8) -> Self {
        match direction {
            ..0 => Self::LEFT,
            0 => Self::NONE,
            1.. => Self::RIGHT,
        }
    }

    pub(crate) fn holds_jump(self) -> bool {
        self.has(Self::ANY_JUMP)
    }

    pub(crate) fn jump_only(self) -> Self {
        self.only(Self::ANY_JUMP)
    }

    pub(crate) fn without_jump(self) -> Self {
        self.without(Self::ANY_JUMP)
    }

    /// The jump button that counts as a fresh press after these.
    pub(crate) fn fresh_jump(self) -> Self {
        if self.has(Self::JUMP) { Self::OTHER_JUMP } else { Self::JUMP }
    }
}

impl BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_button_has_a_bit_and_a_letter_of_its_own_and_is_in_the_manual() {
        let page = include_str!("../../docs/formats.md");
        for &(letter, button) in Buttons::ALL {
            let alike =
                Buttons::ALL.iter().filter(|other| other.0 == letter || other.1.has(button));
            assert_eq!(alike.count(), 1, "{letter}");
            assert!(page.contains(&format!("`{letter}`")), "{letter}");
        }
    }
}
