//! Every key in force, in groups, and how to read the strip.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::widgets::Widget;

use super::{frame, indent, put, theme, width, wrap};
use crate::input::bindings::{Row, TABLE};
use crate::lab::Lab;

const LEGEND: [&str; 3] = [
    "On the strip, ▶ and █ were seen; ▷, ░ and a small letter are inferred.",
    "Presses: J from a floor, C coyote, B buffered, A air jump, X missed.",
    "State: ─ ground, ↑ rising, ~ hang, ↓ falling, c coyote, b buffer, × respawn",
];

/// A heading has no keys.
type Entry = (Option<String>, &'static str);

pub fn draw(lab: &Lab, scroll: usize, area: Rect, buffer: &mut Buffer) {
    frame(" Keys ").render(area, buffer);
    let inner = area.inner(Margin::new(2, 1));
    let groups: Vec<Vec<Entry>> = TABLE
        .chunk_by(|a, b| a.group == b.group)
        .map(|rows| {
            [(None, rows[0].group)]
                .into_iter()
                .chain(rows.iter().map(|row| (Some(keys(lab, row)), row.help)))
                .collect()
        })
        .collect();
    let columns = if inner.width >= 74 {
        vec![groups[..2].concat(), groups[2..].concat()]
    } else {
        vec![groups.concat()]
    };

    let longest = columns.iter().map(Vec::len).max().unwrap_or(0);
    let legend: Vec<_> = LEGEND.iter().flat_map(|line| wrap(line, inner.width)).collect();
    let scroll = scroll.min((longest + legend.len()).saturating_sub(inner.height.into()));
    for (index, entries) in (0..).zip(&columns) {
        let area = indent(inner, index * 41);
        let keys_width =
            entries.iter().filter_map(|(keys, _)| keys.as_deref().map(width)).max().unwrap_or(0);
        for (row, (keys, text)) in area.rows().zip(entries.iter().skip(scroll)) {
            if let Some(keys) = keys {
                put(buffer, row, keys, theme::TITLE);
                put(buffer, indent(row, keys_width + 2), text, theme::PLAIN);
            } else {
                put(buffer, row, text, theme::ACCENT);
            }
        }
    }
    let gap = usize::from(longest + legend.len() < inner.height.into());
    let rows = inner.rows().skip((longest + gap).saturating_sub(scroll));
    for (row, line) in rows.zip(legend) {
        put(buffer, row, &line, theme::FAINT);
    }
}

fn keys(lab: &Lab, row: &Row) -> String {
    let of_action = |&(action, ..): &(_, _, _)| {
        lab.settings.bindings.keys(action).map(|key| key.to_string()).collect::<Vec<_>>()
    };
    let each: Vec<_> = row.actions.iter().map(of_action).collect();
    let separator = if each.iter().any(|keys| keys.len() > 1) { " / " } else { " " };
    each.iter().map(|keys| keys.join(" ")).collect::<Vec<_>>().join(separator)
}
