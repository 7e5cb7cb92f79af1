//! The types that a parameter can have, besides a number.

use serde::{Deserialize, Serialize};

/// A parameter's type. On a dial, every value travels as an `f32`.
pub(super) trait Value {
    fn to_dial(self) -> f32;
    fn from_dial(value: f32) -> Self;
}

/// Declares an enum together with the word that a file has for each of its values.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $value:ident: $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$about])* $value,)*
        }

        impl $name {
            pub(super) const WORDS: &[&str] = &[$($word),*];
        }

        impl Value for $name {
            fn to_dial(self) -> f32 {
                f32::from(self as u8)
            }

            fn from_dial(index: f32) -> Self {
                [$(Self::$value),*][index as usize]
            }
        }
    };
}

choice! {
    /// How letting go of jump makes the jump smaller.
    CutStyle {
        /// Keeps the fraction `jump_cut` of upward speed.
        Multiply: "multiply",
        /// Multiplies gravity by `cut_gravity` while rising with the button up.
        Gravity: "gravity",
        /// Ends the `sustain_time` for which a held button keeps take-off speed.
        Sustain: "sustain",
        /// Caps upward speed at the fraction `jump_cut` of take-off speed.
        Clamp: "clamp",
        /// Nothing: every jump is a full jump.
        None: "none",
        /// Takes the fraction `jump_cut` of take-off speed from upward speed.
        Subtract: "subtract",
    }
}

choice! {
    /// How vertical speed becomes movement.
    Integrator {
        /// The mean of the speeds before and after gravity, which is exact at any tick rate.
        Average: "average",
        /// The speed after gravity, which jumps lower the slower the tick rate.
        Euler: "euler",
    }
}

choice! {
    /// The directions that a dash can take.
    DashAim {
        /// Left or right.
        Sideways: "sideways",
        /// Also up, down and the diagonals.
        Eight: "eight",
    }
}

/// Two ways to say when a jump tops out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ToApex {
    /// `time_to_apex`, in seconds.
    Time(f32),
    /// `distance_to_apex`: tiles covered at top speed.
    Distance(f32),
}

impl Value for f32 {
    fn to_dial(self) -> f32 {
        self
    }

    fn from_dial(value: f32) -> Self {
        value
    }
}

impl Value for u16 {
    fn to_dial(self) -> f32 {
        f32::from(self)
    }

    fn from_dial(value: f32) -> Self {
        value as Self
    }
}

impl Value for bool {
    fn to_dial(self) -> f32 {
        f32::from(self)
    }

    fn from_dial(value: f32) -> Self {
        value != 0.0
    }
}
