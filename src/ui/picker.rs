//! Draws the searchable lists: the command palette, the preset picker and the level picker.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::{Clear, Widget};

use super::{frame, indent, put, theme, width, wrap};
use crate::formats::printable;
use crate::input::Scope;
use crate::lab::Lab;
use crate::lab::picker::{Choice, Entry, Picker, Status};

/// The number of rows, below the list, for the description of the selected entry.
const DESCRIPTION: u16 = 2;

/// The widths of the list's name column and status column. The description takes the rest of the row.
struct Columns {
    name: u16,
    status: u16,
}

impl Columns {
    /// The minimum width of the status column, in cells. The results of route searches appear in that column
    /// one by one. Most results fit in this width, so a new result seldom pushes the descriptions to the
    /// right.
    const LEAST_STATUS: u16 = 29;

    fn of(lab: &Lab, picker: &Picker, area: Rect) -> Self {
        let name = picker.matches().map(|entry| width(&entry.name)).max().unwrap_or(0);
        let status = picker.matches().map(|entry| width(&status(lab, entry).0)).max().unwrap_or(0);
        Self { name: name.min(area.width * 2 / 5), status: status.max(Self::LEAST_STATUS) }
    }
}

/// Returns the area that the list takes on screen, and the index of the first matching entry that is visible
/// there.
fn list(picker: &Picker, screen: Rect) -> (Rect, usize) {
    let inner = screen.inner(Margin::new(2, 1));
    let area =
        Rect { y: inner.y + 1, height: inner.height.saturating_sub(2 + DESCRIPTION), ..inner };
    let rows = usize::from(area.height).max(1);
    let first = picker.cursor().saturating_sub(rows / 2);
    (area, first.min(picker.matches().len().saturating_sub(rows)))
}

pub(super) fn line_at(picker: &Picker, screen: Rect, at: Position) -> Option<usize> {
    let (area, first) = list(picker, screen);
    let line = area.contains(at).then(|| first + usize::from(at.y - area.y));
    line.filter(|&line| line < picker.matches().len())
}

pub fn draw(lab: &Lab, picker: &Picker, screen: Rect, buffer: &mut Buffer) {
    let title = match picker.scope() {
        Scope::Everything => " Find a command, remedy, slider, preset or level ",
        Scope::Presets => " Presets, and whether each can finish this level ",
        Scope::Levels => " Levels, and whether this preset can finish each ",
    };
    let count = picker.matches().len();
    let place = format!(" {} of {count} ", (picker.cursor() + 1).min(count));
    Clear.render(screen, buffer);
    frame(title)
        .title_bottom(Line::styled(place, theme::FAINT).right_aligned())
        .render(screen, buffer);

    let (area, first) = list(picker, screen);
    let rest = put(buffer, Rect { y: area.y - 1, height: 1, ..area }, "› ", theme::ACCENT);
    let rest = put(buffer, rest, picker.query(), theme::TITLE);
    let rest = put(buffer, rest, " ", theme::CURSOR);
    if picker.query().is_empty() {
        put(buffer, rest, " type to search", theme::FAINT);
    }

    let columns = Columns::of(lab, picker, area);
    for (row, (line, entry)) in area.rows().zip(picker.matches().enumerate().skip(first)) {
        let has_kinds = picker.scope() == Scope::Everything;
        let row = if has_kinds { draw_kind(entry, row, buffer) } else { row };
        draw_entry(lab, entry, line == picker.cursor(), &columns, row, buffer);
    }

    let description = picker.chosen().map_or("Nothing has that name", |entry| &entry.description);
    let below = Rect { y: area.bottom() + 1, height: DESCRIPTION, ..area };
    for (row, line) in
        below.intersection(screen).rows().zip(wrap(&printable(description), area.width))
    {
        put(buffer, row, &line, theme::PLAIN);
    }
}

fn draw_kind(entry: &Entry, row: Rect, buffer: &mut Buffer) -> Rect {
    let kind = match entry.choice {
        Choice::Command(_) => "command",
        Choice::Remedy(_) => "remedy",
        Choice::Slider(_) => "slider",
        Choice::Preset(_) if entry.is_demo() => "demo preset",
        Choice::Preset(_) => "preset",
        Choice::Level(_) if entry.is_demo() => "demo level",
        Choice::Level(_) => "level",
    };
    put(buffer, row, &format!("{kind:12}"), theme::FAINT)
}

fn status(lab: &Lab, entry: &Entry) -> (String, Style) {
    match lab.findings().status(&entry.status) {
        Status::Text(text) => (text, theme::ACCENT),
        Status::Trouble(text) => (text, theme::BAD),
        Status::Route(_) => ("looking…".to_owned(), theme::FAINT),
    }
}

fn draw_entry(
    lab: &Lab,
    entry: &Entry,
    is_chosen: bool,
    columns: &Columns,
    row: Rect,
    buffer: &mut Buffer,
) {
    let style = if is_chosen { theme::CURSOR } else { theme::PLAIN };
    put(buffer, Rect { width: columns.name.min(row.width), ..row }, &printable(&entry.name), style);
    let (status, style) = status(lab, entry);
    let after_name = indent(row, columns.name + 2);
    put(buffer, after_name, &status, style);

    let rest = indent(after_name, columns.status.saturating_add(2));
    let lines = wrap(&printable(&entry.description), rest.width.saturating_sub(1));
    if rest.width >= 16 {
        let rest = put(buffer, rest, &lines[0], theme::FAINT);
        put(buffer, rest, if lines.len() > 1 { "…" } else { "" }, theme::FAINT);
    }
}
