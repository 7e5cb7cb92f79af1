//! Text to values and back. Nothing here opens a file.

mod annotated;
#[cfg(feature = "lab")]
pub(crate) mod demos;
mod error;
pub(crate) mod level;
pub(crate) mod names;
mod notes;
#[cfg(feature = "lab")]
pub(crate) mod play_log;
pub(crate) mod presets;
#[cfg(feature = "lab")]
pub(crate) mod save;
#[cfg(feature = "lab")]
pub(crate) mod save_level;
#[cfg(feature = "lab")]
pub(crate) mod schema;
pub(crate) mod script;
pub(crate) mod table;
mod text;
mod things;
#[cfg(feature = "lab")]
pub(crate) mod trace;
#[cfg(feature = "lab")]
pub(crate) mod typed;

pub(crate) use annotated::{AnnotatedLevel, NamedObject, Press, Surveyed};
pub use error::FormatError;
pub(crate) use notes::{Became, Coordinates, Doubt, Note, Place, Reading, UnsureEdge};
pub use presets::{Preset, Presets};
pub use script::Script;
#[cfg(feature = "lab")]
pub(crate) use text::json_text;
pub(crate) use text::{printable, quoted};

/// Lines that end in any of the three usual ways.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

/// Windows editors put a byte-order mark before the text.
pub(crate) fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// An `f32` with its own shortest digits, 0.1 and not 0.10000000149011612. Infinity is `null`.
#[cfg(feature = "lab")]
pub(crate) fn json_number(number: f32) -> serde_json::Value {
    number.to_string().parse().unwrap_or_default()
}

/// A path as our files and reports write it, which is the same on every system.
pub(crate) fn with_slashes(path: &std::path::Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The extension in lower case, which says what format a file has.
pub(crate) fn extension(path: &std::path::Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
