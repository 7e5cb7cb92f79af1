//! Timestamped key events to one input a tick. Nothing here reads the clock: a time is a
//! `Duration` since any fixed moment.

mod alphabet;
mod bindings;
pub mod commands;
mod key;
mod keyboard;
mod move_keys;
mod pad;
mod probe;
mod receipts;
mod rejoin;
mod repeat;
mod situation;
#[cfg(test)]
mod tests;

pub use alphabet::{Alphabet, foreign_letter};
pub use bindings::Bindings;
pub use commands::{Action, Command, Context, Control, Edit, Scope};
pub use key::{Key, is_symbol, physical};
pub use keyboard::{KeyMode, Keyboard, Stroke};
pub use pad::{Inferred, Pad, PadEvent};
pub use probe::Probe;
pub use receipts::{Sieve, Sifted};
pub use rejoin::Rejoin;
pub use repeat::{RepeatTiming, Source};
pub use situation::Situation;
