//! Draws the panel of sliders, which are listed in groups.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::{Layout, frame, hint, indent, lesson, put, put_right, theme};
use crate::analysis::route::{EASY, TIGHT, at_60_hz};
use crate::check::Outcome;
use crate::check::grade::Grade;
use crate::input::Action;
use crate::lab::{Lab, Origin, Reading, Row, Slider, UnderMouse};
use crate::sim::dial::Kind;

/// The width of the label column, in cells. It fits the longest label and the `▸` that marks the selected
/// slider.
const LABEL_WIDTH: u16 = 19;
const VALUE_WIDTH: u16 = 9;
const GRADE_MARKS: [((char, Style), &str); 3] =
    [(('×', theme::BAD), "no route"), (('▂', theme::OTHER), "tight"), (('▄', theme::GOOD), "easy")];

/// The rows of the list of sliders. If the first row is a group's heading, it is left out, since the title on
/// the panel's border names that group.
fn rows(lab: &Lab) -> Vec<Row> {
    let mut rows = Row::all(lab);
    if let Some(Row::Heading(_)) = rows.first() {
        rows.remove(0);
    }
    rows
}

pub(super) fn scroll(lab: &Lab, layout: &Layout) -> usize {
    let [area, _] = layout.panel_parts(lab);
    let rows = rows(lab);
    let height = usize::from(area.height).max(1);
    let selected =
        rows.iter().position(|&row| row == Row::Slider(lab.screen().selected())).unwrap_or(0);
    // An optional move, such as the dash, has a heading that can be selected. When that heading is selected,
    // scroll far enough to show the sliders under it.
    let is_beneath = |row: &&Row| matches!(row, Row::Slider(slider) if slider.group() == lab.screen().selected().group());
    let beneath = lab
        .screen()
        .selected()
        .as_move()
        .map_or(0, |_| rows[selected + 1..].iter().take_while(is_beneath).count());
    let last = selected + beneath.min(height - 1);
    let first = layout.panel_scroll.clamp((last + 1).saturating_sub(height), selected);
    let first = first.min(rows.len().saturating_sub(height));
    first + usize::from(matches!(rows[first], Row::Heading(_)))
}

pub(super) fn track_of(row: Rect) -> Rect {
    let rest = indent(row, LABEL_WIDTH);
    Rect { width: rest.width.saturating_sub(VALUE_WIDTH), ..rest }
}

pub(super) fn target(lab: &Lab, layout: &Layout, at: Position) -> UnderMouse {
    let [area, _] = layout.panel_parts(lab);
    match rows(lab).get(layout.panel_scroll + usize::from(at.y - area.y)) {
        Some(&Row::Heading(group)) => UnderMouse::Label(Slider::Group(group)),
        Some(&Row::Slider(slider @ Slider::Group(_))) if at.x >= track_of(area).right() => {
            UnderMouse::Track(slider)
        }
        Some(&Row::Slider(slider @ (Slider::Group(_) | Slider::Linked(_)))) => {
            UnderMouse::Label(slider)
        }
        Some(&Row::Slider(slider)) if track_of(area).contains(at) => UnderMouse::Track(slider),
        Some(&Row::Slider(slider)) => UnderMouse::Label(slider),
        Some(Row::More) => UnderMouse::MoreSliders,
        None => UnderMouse::Nothing,
    }
}

pub fn draw(lab: &Lab, layout: &Layout, buffer: &mut Buffer) {
    let [area, _] = layout.panel_parts(lab);
    if area.is_empty() {
        return;
    }
    let rows = rows(lab);
    let shown = rows.get(layout.panel_scroll..).unwrap_or_default();
    let group = match shown.first() {
        _ if lab.lesson().is_some() || rows.contains(&Row::More) => "Sliders",
        Some(&Row::Slider(slider @ Slider::Group(_))) => {
            slider.as_move().map_or("Sliders", |_| "Moves")
        }
        Some(&Row::Slider(slider)) => slider.group().title(),
        _ => "",
    };
    let more = match (layout.panel_scroll > 0, shown.len() > area.height.into()) {
        (true, true) => " more ↑↓ ",
        (true, false) => " more ↑ ",
        (false, true) => " more ↓ ",
        (false, false) => "",
    };
    let [next, previous, less, greater] =
        [Action::Select(1), Action::Select(-1), Action::Adjust(-1), Action::Adjust(1)]
            .map(|action| lab.key_for(action));
    frame(format!(" {group} "))
        .title_top(Line::styled(more, theme::FAINT).right_aligned())
        .title_bottom(Line::styled(
            format!(" {next} {previous} select  {less} {greater} adjust "),
            theme::PLAIN,
        ))
        .render(layout.panel, buffer);

    // While the lesson asks "what is wrong with this character?", hide the sliders, since they would give
    // away the answer.
    if lesson::hides_sliders(lab) {
        put(buffer, indent(area, 1), "Hidden until you answer", theme::FAINT);
        return;
    }
    for (line, &row) in area.rows().zip(shown) {
        match row {
            Row::Heading(_) if line.bottom() == area.bottom() => {}
            Row::More => _ = put(buffer, line, " more sliders ↓", theme::FAINT),
            Row::Heading(group) => heading(group.title(), line, buffer),
            Row::Slider(slider @ Slider::Linked(_)) => draw_linked(lab, slider, line, buffer),
            Row::Slider(slider @ Slider::Group(_)) => draw_switch(lab, slider, line, buffer),
            Row::Slider(slider) => {
                let reading = slider.read(lab);
                let is_selected = slider == lab.screen().selected();
                draw_slider(&reading, is_selected, line, buffer);
                if is_selected && reading.ghost.is_none() {
                    let track = track_of(line);
                    draw_grades(&lab.findings().track(track.width.into()), track, buffer);
                }
                draw_value(&reading, line, buffer);
            }
        }
    }
    if lab.screen().is_calm() {
        let below = area.rows().skip(shown.len() + 1).map(|row| row.inner(Margin::new(1, 0)));
        for (row, (line, style)) in below.zip(hint::lines(lab, area.width - 2)) {
            put(buffer, row, &line, style);
        }
    }
}

/// Draws a dividing line across the panel, with `title` on the line. Both ends of the line join the panel's
/// border.
pub(super) fn heading(title: &str, row: Rect, buffer: &mut Buffer) {
    let whole = Rect { x: row.x - 1, width: row.width + 2, ..row };
    put(buffer, whole, &format!("├{}┤", "─".repeat(row.width.into())), theme::FAINT);
    if !title.is_empty() {
        put(buffer, row, &format!(" {title} "), theme::TITLE);
    }
}

/// Draws a heading that can be selected: either that of an optional move, or that of a folded (collapsed)
/// group.
fn draw_switch(lab: &Lab, slider: Slider, row: Rect, buffer: &mut Buffer) {
    let reading = slider.read(lab);
    let is_selected = slider == lab.screen().selected();
    let style = if reading.has_effect { theme::TITLE } else { theme::PLAIN };
    heading("", row, buffer);
    let rest = put(buffer, row, if is_selected { "▸" } else { " " }, theme::PLAIN);
    let rest = put(buffer, rest, reading.key, if is_selected { theme::CURSOR } else { style });
    put(buffer, rest, " ", theme::PLAIN);
    let is_hidden = reading.has_effect && lab.screen().is_folded(reading.group);
    let state = format!(
        " {}{}{}",
        value(&reading),
        if is_hidden { ", folded" } else { "" },
        mark(reading.origin)
    );
    put_right(buffer, row, &state, if reading.has_effect { theme::ACCENT } else { theme::FAINT });
}

/// Draws the row for a variable from the user's own game. Such variables have long names, so the row shows
/// only the name and the value, with no slider track.
fn draw_linked(lab: &Lab, slider: Slider, row: Rect, buffer: &mut Buffer) {
    let name = lab.game().name_of(slider);
    let reading = slider.read(lab);
    let is_selected = slider == lab.screen().selected();
    let rest = put(buffer, row, if is_selected { "▸" } else { " " }, theme::PLAIN);
    put(buffer, rest, name, if is_selected { theme::CURSOR } else { theme::PLAIN });
    let style = if reading.origin == Origin::File { theme::ACCENT } else { theme::TITLE };
    put_right(buffer, row, &format!(" {}{}", reading.value, mark(reading.origin)), style);
}

fn draw_slider(reading: &Reading, is_selected: bool, row: Rect, buffer: &mut Buffer) {
    let style = match (is_selected, reading.has_effect) {
        (true, _) => theme::CURSOR,
        (false, true) => theme::PLAIN,
        (false, false) => theme::FAINT,
    };
    let rest = put(buffer, row, if is_selected { "▸" } else { " " }, theme::PLAIN);
    put(buffer, rest, &reading.label(), style);

    let track = track_of(row);
    if let Some(value) = reading.ghost {
        put(
            buffer,
            indent(row, LABEL_WIDTH),
            &format!("B {}", short(reading.kind, value)),
            theme::OTHER,
        );
    } else {
        let handle =
            (reading.kind.fraction(reading.value) * f32::from(track.width - 1)).round() as usize;
        let filled = if matches!(reading.kind, Kind::Number { .. }) { "━" } else { "─" };
        let rest = put(
            buffer,
            track,
            &format!("{}●", filled.repeat(handle)),
            if reading.has_effect { theme::ACCENT } else { theme::FAINT },
        );
        put(buffer, rest, &"─".repeat(rest.width.into()), theme::FAINT);
    }
}

/// A long value covers the end of the track, so it must be drawn last.
fn draw_value(reading: &Reading, row: Rect, buffer: &mut Buffer) {
    let mark = mark(reading.origin);
    let style = match (reading.origin != Origin::File, reading.has_effect) {
        (true, _) => theme::TITLE,
        (false, true) => theme::PLAIN,
        (false, false) => theme::FAINT,
    };
    put_right(buffer, row, &format!(" {}{mark}", value(reading)), style);
}

/// Marks each cell of the slider's track to show how hard the level would be with the slider at that value.
/// The marks differ in shape as well as colour.
fn draw_grades(grades: &[Option<Grade>], track: Rect, buffer: &mut Buffer) {
    for (position, grade) in track.positions().zip(grades) {
        let (mark, style) = match grade {
            None => ('·', theme::FAINT),
            &Some(Grade::Found { window, tick_rate, outcome }) => {
                let (mark, style) = match window.map(|ticks| at_60_hz(ticks, tick_rate)) {
                    None | Some(EASY..) => GRADE_MARKS[2].0,
                    Some(TIGHT..) => GRADE_MARKS[1].0,
                    Some(_) => ('▁', theme::BAD),
                };
                (mark, if outcome == Outcome::Pass { style } else { theme::FAINT })
            }
            Some(Grade::NoRoute(..) | Grade::Invalid) => GRADE_MARKS[0].0,
            Some(Grade::GaveUp(_)) => ('?', theme::FAINT),
        };
        if buffer[position].symbol() != "●" {
            buffer[position].set_char(mark).set_style(style);
        }
    }
}

/// Draws the legend for the difficulty marks at the right end of `row`, if the legend fits.
pub(super) fn draw_legend(row: Rect, buffer: &mut Buffer) {
    let needed: u16 = GRADE_MARKS.iter().map(|(_, word)| word.len() as u16 + 3).sum();
    let Some(spare) = row.width.checked_sub(needed + 2) else { return };
    let mut rest = indent(row, spare + 2);
    for ((mark, style), word) in GRADE_MARKS {
        rest = put(buffer, rest, &mark.to_string(), style);
        rest = put(buffer, rest, &format!(" {word} "), theme::FAINT);
    }
}

pub(super) fn mark(origin: Origin) -> char {
    match origin {
        Origin::File => ' ',
        Origin::Tweak => '*',
        Origin::Recording => '~',
    }
}

/// The value with its unit.
pub(super) fn value(reading: &Reading) -> String {
    let unit = if let Kind::Number { unit, .. } = reading.kind { unit.symbol() } else { "" };
    short(reading.kind, reading.value) + unit
}

/// Formats a slider's value. A number longer than six characters is rounded, and gets a `≈` before it.
fn short(kind: Kind, value: f32) -> String {
    let text = kind.text(value);
    if text.len() <= 6 || !matches!(kind, Kind::Number { .. }) {
        text
    } else if (0.01..1000.0).contains(&value) {
        format!("≈{value:.2}")
    } else {
        format!("≈{value:.0e}")
    }
}
