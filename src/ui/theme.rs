//! Styles from the terminal's own palette. Text is never blue, yellow, black or white, since each
//! of those vanishes on some common background, and no colour carries a meaning alone.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};

/// Also undoes whatever was drawn in the cell before.
pub const PLAIN: Style = Style::reset();
pub const FAINT: Style = with(PLAIN, Modifier::DIM);
pub const TITLE: Style = with(PLAIN, Modifier::BOLD);
pub const CURSOR: Style = with(PLAIN, Modifier::REVERSED);
pub const ACCENT: Style = PLAIN.fg(Color::Cyan);
pub const GOOD: Style = PLAIN.fg(Color::Green);
pub const BAD: Style = PLAIN.fg(Color::Red);
pub const OTHER: Style = PLAIN.fg(Color::Magenta);
pub const ALARM: Style = with(BAD, Modifier::REVERSED);

const fn with(style: Style, modifier: Modifier) -> Style {
    style.add_modifier(modifier)
}

/// The monochrome theme. crossterm's own handling of `NO_COLOR` would lose reverse video too.
pub fn drain_colour(buffer: &mut Buffer) {
    for cell in &mut buffer.content {
        // Green is the ground, which the box has to stand out from.
        if std::mem::take(&mut cell.fg) == Color::Green {
            cell.modifier |= Modifier::DIM;
        }
    }
}
