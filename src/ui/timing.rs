//! Draws histograms of how early or late the user presses jump. They also show how many of those presses
//! still became jumps because of coyote time or the jump buffer.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::{frame, indent, put, put_right, theme};
use crate::analysis::presses::{Histogram, NEAR, ticks, window_time};
use crate::lab::Lab;

const COLUMNS: usize = 30;

pub fn draw(lab: &Lab, area: Rect, buffer: &mut Buffer) {
    frame(" Press timing ")
        .title_top(Line::styled(" █ caught  ░ missed ", theme::PLAIN).right_aligned())
        .render(area, buffer);
    let timing = lab.play().outlook().timing();
    let mut lines = vec![
        format!("Floor jumps: {}. Corner corrections: {}.", timing.from_floor, timing.corners),
        format!("Presses with unsure timing, left out: {}.", timing.inferred),
    ];
    lines.extend(
        lab.link().delay_in_ticks(lab.controller()).map(|delay| link_share(delay, &timing.late)),
    );
    let rows = [Constraint::Fill(1), Constraint::Fill(1), Constraint::Length(lines.len() as u16)];
    let [late, early, rest] = Layout::vertical(rows).areas(area.inner(Margin::new(2, 1)));
    draw_histogram(lab, &timing.late, "Ticks after the ledge", "coyote_time", late, buffer);
    draw_histogram(lab, &timing.early, "Ticks before landing", "buffer_time", early, buffer);
    for (row, line) in rest.rows().zip(lines) {
        put(buffer, row, &line, theme::FAINT);
    }
}

fn link_share(delay: usize, late: &Histogram) -> String {
    match late.window_for_most() {
        Some(window) if window > delay => {
            format!("Network lag is {delay} of the {window} late ticks.")
        }
        _ => format!("Network lag delays presses by {}.", ticks(delay)),
    }
}

fn draw_histogram(
    lab: &Lab,
    presses: &Histogram,
    title: &str,
    key: &str,
    area: Rect,
    buffer: &mut Buffer,
) {
    let mut rows = area.rows();
    let rest = put(buffer, rows.next().unwrap_or_default(), title, theme::TITLE);
    let Some(window) = presses.window_for_most() else {
        put(buffer, rows.next().unwrap_or_default(), "No such presses yet", theme::FAINT);
        return;
    };
    put(
        buffer,
        rest,
        &format!(": caught {} of {}", presses.saved(), presses.0.len()),
        theme::PLAIN,
    );
    let time = window_time(window, lab.controller().tick_rate());
    let advice = format!("Set {key} to {time} to catch 95%");
    put(buffer, rows.next().unwrap_or_default(), &advice, theme::ACCENT);
    if area.height < 5 {
        return;
    }

    // The last column of the histogram also counts the presses that are too early or too late for any other
    // column.
    let mut counts = [[0u32; 2]; COLUMNS];
    let ticks_each = lab.controller().ticks(NEAR).div_ceil(COLUMNS);
    for &(ticks, saved) in &presses.0 {
        counts[ticks.div_ceil(ticks_each).clamp(1, COLUMNS) - 1][usize::from(!saved)] += 1;
    }
    let tallest = counts.iter().map(|[saved, missed]| saved + missed).max().unwrap_or(1);
    let bars = Rect { y: area.y + 2, height: area.height - 4, ..indent(area, 4) };
    let column_width = (bars.width / COLUMNS as u16).max(1);
    put_right(
        buffer,
        Rect { x: area.x, width: 3, height: 1, ..bars },
        &tallest.to_string(),
        theme::FAINT,
    );
    for (index, [saved, missed]) in (0..).zip(counts) {
        let column =
            Rect { width: column_width, ..indent(bars, index * column_width) }.intersection(bars);
        let height = |count: u32| (count * u32::from(bars.height)).div_ceil(tallest) as usize;
        for (level, row) in column.rows().rev().take(height(saved + missed)).enumerate() {
            let (mark, style) =
                if level < height(saved) { ("█", theme::GOOD) } else { ("░", theme::BAD) };
            put(buffer, row, &mark.repeat(row.width.into()), style);
        }
        if index == 0 || (index + 1) % 5 == 0 {
            let row = Rect { y: bars.bottom(), height: 1, ..indent(bars, index * column_width) };
            put(buffer, row, &(usize::from(index + 1) * ticks_each).to_string(), theme::FAINT);
        }
    }
}
