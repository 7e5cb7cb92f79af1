//! Findings as SVG pictures, for a design document.

pub mod charts;
pub mod metrics;
pub mod room;

use crate::formats::printable;

/// The user's text as XML.
fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
