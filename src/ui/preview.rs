//! Shows a diff of the changes that the lab would make to the user's game, if the user applied the tuned
//! values.

use ratatui::text::{Line, Span};

use super::{theme, wrap};
use crate::formats::printable;
use crate::lab::Preview;

/// Returns the title of the preview, and its lines wrapped to `width` columns.
pub fn of(preview: &Preview, width: u16) -> (&'static str, Vec<Line<'static>>) {
    let mut rows = Vec::new();
    for line in &preview.lines {
        let style = match line.as_bytes() {
            _ if !preview.can_write => theme::PLAIN,
            [b'-', b'-', b'-', ..] | [b'+', b'+', b'+', ..] => theme::TITLE,
            [b'@', ..] => theme::FAINT,
            [b'-', ..] => theme::BAD,
            [b'+', ..] => theme::GOOD,
            _ => theme::PLAIN,
        };
        let wrapped = wrap(&printable(&line.replace('\t', "    ")), width);
        rows.extend(wrapped.into_iter().map(|row| Line::from(Span::styled(row, style))));
    }
    let title = if preview.can_write {
        " Write this to your game? "
    } else {
        " Your game cannot be updated "
    };
    (title, rows)
}
