//! The diff that applying would write into the user's game.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::widgets::Widget;

use super::{frame, put, put_right, theme, wrap};
use crate::formats::printable;
use crate::lab::{Lab, Preview};

const MARGIN: Margin = Margin::new(2, 1);

pub fn draw(lab: &Lab, preview: &Preview, area: Rect, buffer: &mut Buffer) {
    let title =
        if preview.can_write { " Write this to your game? " } else { " Nothing can be written " };
    frame(title).render(area, buffer);
    let inner = area.inner(MARGIN);
    for (row, (line, style)) in
        inner.rows().zip(rows(preview, area).into_iter().skip(preview.scroll))
    {
        put(buffer, row, &line, style);
    }
    let hidden = overflow(preview, area).saturating_sub(preview.scroll);
    if hidden > 0 {
        let more = lab.with_keys(&format!(" {hidden} more: {{select_next}} scrolls "));
        put_right(buffer, Rect { y: inner.bottom(), height: 1, ..inner }, &more, theme::ACCENT);
    }
}

/// How many rows do not fit.
pub fn overflow(preview: &Preview, area: Rect) -> usize {
    rows(preview, area).len().saturating_sub(area.inner(MARGIN).height.into())
}

fn rows(preview: &Preview, area: Rect) -> Vec<(String, Style)> {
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
        let wrapped = wrap(&printable(&line.replace('\t', "    ")), area.inner(MARGIN).width);
        rows.extend(wrapped.into_iter().map(|row| (row, style)));
    }
    rows
}
