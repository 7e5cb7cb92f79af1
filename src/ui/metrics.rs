//! Draws the tables of the widest gaps that the player can cross. The tables are updated as the sliders move.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::{frame, put, put_right, theme, wrap};
use crate::analysis::metrics::{Metrics, Sheet, Technique, grades};
use crate::lab::Lab;
use crate::sim::params::Move;

const LABEL_WIDTH: u16 = 11;

pub fn draw(lab: &Lab, area: Rect, buffer: &mut Buffer) {
    let is_current = lab.findings().metrics().is_some_and(|(_, is_current)| is_current);
    let grades = grades(lab.controller().tick_rate());
    frame(" Widest gaps, in tiles ")
        .title_top(
            Line::styled(if is_current { "" } else { " measuring… " }, theme::FAINT)
                .right_aligned(),
        )
        .title_bottom(Line::styled(
            format!(" Window: comfortable {}, tight {} ticks ", grades[0].0, grades[1].0),
            theme::FAINT,
        ))
        .render(area, buffer);
    let Some((metrics, _)) = lab.findings().metrics() else { return };
    let inner = area.inner(Margin::new(2, 1));
    let mut notes: Vec<_> = metrics.facts().into_iter().map(|fact| (fact, theme::PLAIN)).collect();
    notes.extend(metrics.advice.iter().map(|advice| (advice.to_string(), theme::BAD)));
    let notes: Vec<_> = notes
        .iter()
        .flat_map(|(text, style)| wrap(text, inner.width).into_iter().map(|line| (line, *style)))
        .collect();

    let room = (usize::from(inner.height).saturating_sub(notes.len()) / 6).max(1);
    let mut rows = inner.rows();
    for sheet in in_order(lab, metrics).into_iter().take(room) {
        draw_sheet(sheet, &mut rows, buffer);
    }
    for (row, (line, style)) in rows.zip(notes) {
        put(buffer, row, &line, style);
    }
}

/// Returns the tables, one `Sheet` for each way of jumping. The table for the selected slider's move, such as
/// the dash, comes first, since there may be room for only one table.
fn in_order<'a>(lab: &Lab, metrics: &'a Metrics) -> Vec<&'a Sheet> {
    let selected = match lab.screen().selected().group().as_move() {
        Some(Move::RunButton) => Technique::RunButton,
        Some(Move::AirJump) => Technique::AirJump,
        Some(Move::Dash) => Technique::Dash,
        _ => Technique::Plain,
    };
    let mut sheets: Vec<_> = metrics.sheets.iter().collect();
    sheets.sort_by_key(|sheet| sheet.technique != selected);
    sheets
}

/// Draws one table. Each column is for one difference in height between the two sides of a gap. If the
/// columns do not all fit, those for the deepest drops are left out.
fn draw_sheet(sheet: &Sheet, rows: &mut impl Iterator<Item = Rect>, buffer: &mut Buffer) {
    let rest = put(buffer, rows.next().unwrap_or_default(), sheet.technique.title(), theme::TITLE);
    put_right(buffer, rest, &format!(" {}", sheet.footnote()), theme::PLAIN);
    let labels = ["rise"].into_iter().chain(sheet.grades.map(|(_, name)| name));
    let styles = [theme::FAINT, theme::GOOD, theme::PLAIN, theme::BAD];
    for (index, (label, row)) in labels.zip(rows.by_ref()).enumerate() {
        put(buffer, row, label, theme::FAINT);
        let room = row.width.saturating_sub(LABEL_WIDTH);
        let cell = (room / sheet.rises().len().max(1) as u16).clamp(3, 5);
        let shown: Vec<_> = sheet.rises().into_iter().take((room / cell).into()).collect();
        for (column, &rise) in (0..).zip(shown.iter().rev()) {
            let place = Rect { x: row.x + LABEL_WIDTH + column * cell, width: cell, ..row };
            put_right(buffer, place, &sheet.row(rise)[index], styles[index]);
        }
    }
    rows.next();
}
