//! The screen. Each file draws one panel, as a pure view of the lab.

mod blind;
mod camera;
mod charts;
mod diagnosis;
pub mod dots;
mod editor;
mod footer;
mod help;
mod hint;
mod inspector;
pub mod keys;
mod layout;
mod lesson;
mod measured;
mod metrics;
mod picker;
mod preview;
mod scale;
mod sliders;
mod status;
mod strip;
#[cfg(test)]
mod tests;
mod theme;
mod timing;
mod verdict;
mod window;
pub mod world;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Paragraph, Widget, Wrap};

pub use layout::Layout;
pub use window::Window;

use crate::lab::blind::Blind;
use crate::lab::{Lab, Layer, Overlay, Theme, View};
use crate::sim::Params;

/// Draws the whole screen into a blank buffer, and returns the parts that scroll.
pub fn draw(lab: &Lab, window: &Window, buffer: &mut Buffer) -> Vec<Rect> {
    draw_with(lab, window, buffer, world::draw);
    Layout::of(lab, window, buffer.area).map_or_else(Vec::new, |layout| layout.scrolling(lab))
}

/// As [`draw`], with another way to draw the world, which is how the benchmark makes its baseline.
pub fn draw_with(
    lab: &Lab,
    window: &Window,
    buffer: &mut Buffer,
    draw_world: impl FnOnce(&Lab, &Layout, &mut Buffer),
) {
    let area = buffer.area;
    match Layout::of(lab, window, area) {
        None => {
            let [width, height] = layout::SMALLEST;
            let text =
                format!("feellab needs {width}x{height}; this is {}x{}", area.width, area.height);
            Paragraph::new(text).wrap(Wrap { trim: true }).render(area, buffer);
        }
        Some(layout) if lab.blind().is_some() => blind::draw(lab, &layout, buffer),
        Some(layout) => {
            if let Some(page) = help::Page::shown(lab, layout.above_footer()) {
                page.draw(lab, window.page_scroll, layout.above_footer(), buffer);
            } else {
                match lab.screen().view() {
                    View::Charts => charts::draw(lab, layout.stage, buffer),
                    View::Diagnosis => diagnosis::draw(lab, layout.stage, buffer),
                    View::Outcome => blind::draw_outcome(lab, layout.stage, buffer),
                    View::Metrics => metrics::draw(lab, layout.stage, buffer),
                    View::Timing => timing::draw(lab, layout.stage, buffer),
                    View::World => {
                        draw_world(lab, &layout, buffer);
                        world::draw_frame(lab, &layout, buffer);
                        match lab.editor() {
                            Some(editor) => editor::draw_brushes(editor, layout.strip, buffer),
                            None => strip::draw(lab, &layout, buffer),
                        }
                    }
                }
                sliders::draw(lab, &layout, buffer);
                measured::draw(lab, &layout, buffer);
                status::draw(lab, &layout, buffer);
                lesson::draw(lab, layout.lesson, buffer);
                if let Some(Overlay::Picker(picker)) = lab.screen().overlay() {
                    picker::draw(lab, picker, layout.above_footer(), buffer);
                }
            }
            footer::draw(lab, layout.footer, buffer);
        }
    }
    // Terminals disagree on the width of an emoji with a variation selector, so it is shown without.
    for cell in buffer.content.iter_mut().filter(|cell| cell.symbol().len() > 3) {
        let plain = cell.symbol().replace('\u{fe0f}', "");
        cell.set_symbol(&plain);
    }
    if lab.settings().theme == Some(Theme::Mono) {
        theme::drain_colour(buffer);
    }
}

/// The editor never shows the whole room, since each tile needs cells of its own there.
fn shows_whole_room(lab: &Lab) -> bool {
    lab.screen().shows(Layer::WholeRoom) && lab.editor().is_none()
}

/// The numbers that decide the player's size and which keys are listed. A blind comparison hides the real ones.
fn shown_params(lab: &Lab) -> Params {
    lab.blind().map_or(*lab.controller().params(), Blind::disguise)
}

fn frame<'a>(title: impl Into<Line<'a>>) -> Block<'a> {
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(theme::FAINT)
        .title(title)
        .title_style(theme::TITLE)
}

/// Writes `text` from the left of `row`, and returns the rest of the row.
fn put(buffer: &mut Buffer, row: Rect, text: &str, style: Style) -> Rect {
    if row.is_empty() {
        return row;
    }
    let (x, _) = buffer.set_stringn(row.x, row.y, text, row.width.into(), style);
    Rect { x, width: row.right() - x, ..row }
}

/// Writes `text` against the right end of `row`.
fn put_right(buffer: &mut Buffer, row: Rect, text: &str, style: Style) {
    put(buffer, indent(row, row.width.saturating_sub(width(text))), text, style);
}

fn indent(area: Rect, by: u16) -> Rect {
    let by = by.min(area.width);
    Rect { x: area.x + by, width: area.width - by, ..area }
}

fn width(text: &str) -> u16 {
    unicode_width::UnicodeWidthStr::width(text).min(u16::MAX.into()) as u16
}

/// Breaks `text` into lines of at most `most` columns, between words where it can.
pub fn wrap(text: &str, most: u16) -> Vec<String> {
    let mut lines = vec![String::new()];
    for word in text.split_inclusive(' ') {
        if lines.last().is_some_and(|line| {
            !line.is_empty() && width(line).saturating_add(width(word.trim_end())) > most
        }) {
            lines.push(String::new());
        }
        for c in word.chars() {
            match lines.last_mut() {
                Some(line)
                    if c == ' ' || width(line) + width(c.encode_utf8(&mut [0; 4])) <= most =>
                {
                    line.push(c);
                }
                _ => lines.push(c.to_string()),
            }
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}
