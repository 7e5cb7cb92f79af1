//! Draws the screen. Each panel is drawn by its own file, which reads the lab's state and never changes it.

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

/// Draws the whole screen into a blank buffer. Returns the areas of the screen that can scroll sideways.
pub fn draw(lab: &Lab, window: &Window, buffer: &mut Buffer) -> Vec<Rect> {
    draw_with(lab, window, buffer, world::draw);
    Layout::of(lab, window, buffer.area).map_or_else(Vec::new, |layout| layout.scrolling(lab))
}

/// Works like [`draw`], but calls `draw_world` to draw the level. The benchmark uses this to draw the level
/// with ratatui's own canvas, as a baseline.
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
    // Terminals disagree on the width of an emoji that has a variation selector (U+FE0F), so remove the
    // selector.
    for cell in buffer.content.iter_mut().filter(|cell| cell.symbol().len() > 3) {
        let plain = cell.symbol().replace('\u{fe0f}', "");
        cell.set_symbol(&plain);
    }
    if lab.settings().theme == Some(Theme::Mono) {
        theme::drain_colour(buffer);
    }
}

/// Whether the view is zoomed out to show the whole level. This is never true in the editor, where each tile
/// needs terminal cells of its own.
fn shows_whole_room(lab: &Lab) -> bool {
    lab.screen().shows(Layer::WholeRoom) && lab.editor().is_none()
}

/// The parameters that decide how large the player is drawn and which keys are listed. In a blind comparison,
/// both presets use the same stand-in parameters here, so that the screen does not reveal which preset is in
/// play.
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
