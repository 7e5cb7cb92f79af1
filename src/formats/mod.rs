//! Text to values and back. Nothing here opens a file.

mod error;
pub(crate) mod level;
mod presets;
pub(crate) mod script;
pub(crate) mod table;

pub use error::FormatError;
pub(crate) use error::printable;
pub use presets::{Preset, Presets};
pub use script::Script;

/// Windows editors put a byte-order mark before the text.
pub(crate) fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}
