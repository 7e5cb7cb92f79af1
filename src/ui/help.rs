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

const MARGIN: Margin = Margin::new(2, 1);

/// A heading has no keys.
type Entry = (Option<String>, &'static str);

/// The help as it is set in an area of some size.
pub struct Page {
    area: Rect,
    columns: Vec<Vec<Entry>>,
    legend: Vec<String>,
}

impl Page {
    pub fn new(lab: &Lab, area: Rect) -> Self {
        let entry = |row: &Row| (Some(keys(lab, row)), row.help);
        let group = |rows: &[Row]| {
            [(None, rows[0].group)].into_iter().chain(rows.iter().map(entry)).collect()
        };
        let groups: Vec<Vec<Entry>> =
            TABLE.chunk_by(|a, b| a.group == b.group).map(group).collect();
        let width = area.inner(MARGIN).width;
        let columns = if width >= 74 {
            vec![groups[..2].concat(), groups[2..].concat()]
        } else {
            vec![groups.concat()]
        };
        Self { area, columns, legend: LEGEND.iter().flat_map(|line| wrap(line, width)).collect() }
    }

    fn longest_column(&self) -> usize {
        self.columns.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// How many lines do not fit.
    pub fn overflow(&self) -> usize {
        (self.longest_column() + self.legend.len())
            .saturating_sub(self.area.inner(MARGIN).height.into())
    }

    pub fn draw(self, scroll: usize, buffer: &mut Buffer) {
        let (inner, longest) = (self.area.inner(MARGIN), self.longest_column());
        let Self { area, columns, legend } = self;
        frame(" Keys ").render(area, buffer);
        for (index, entries) in (0..).zip(&columns) {
            let area = indent(inner, index * 41);
            let keys_width = entries
                .iter()
                .filter_map(|(keys, _)| keys.as_deref().map(width))
                .max()
                .unwrap_or(0);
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
}

fn keys(lab: &Lab, row: &Row) -> String {
    let of_action = |&(action, ..): &(_, _, _)| {
        lab.settings.bindings.keys(action).map(|key| key.to_string()).collect::<Vec<_>>()
    };
    let each: Vec<_> = row.actions.iter().map(of_action).collect();
    let separator = if each.iter().any(|keys| keys.len() > 1) { " / " } else { " " };
    each.iter().map(|keys| keys.join(" ")).collect::<Vec<_>>().join(separator)
}
