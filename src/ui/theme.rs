//! Styles. Text takes the terminal's own palette, and is never blue, yellow, black or white, since
//! each of those vanishes on some common background. The world also has fixed middle tones, which
//! show on dark and light alike. No colour carries a meaning alone.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};

/// The terminal's default style. Using it also clears any style that the cell had before.
pub const PLAIN: Style = Style::reset();
pub const FAINT: Style = with(PLAIN, Modifier::DIM);
pub const TITLE: Style = with(PLAIN, Modifier::BOLD);
pub const CURSOR: Style = with(PLAIN, Modifier::REVERSED);
pub const ACCENT: Style = PLAIN.fg(Color::Cyan);
pub const GOOD: Style = PLAIN.fg(Color::Green);
pub const BAD: Style = PLAIN.fg(Color::Red);
pub const OTHER: Style = PLAIN.fg(Color::Magenta);
pub const ALARM: Style = with(BAD, Modifier::REVERSED);

pub const PLAYER: Style = TITLE.fg(Color::Indexed(208));
pub const SPENT_PLAYER: Style = TITLE.fg(Color::Indexed(33));
/// The player in braille, with a glow behind its dots.
pub const LIT_PLAYER: Style = PLAIN.fg(Color::Indexed(226)).bg(Color::Indexed(166));
pub const LIT_SPENT_PLAYER: Style = PLAIN.fg(Color::Indexed(87)).bg(Color::Indexed(26));
pub const PLANK: Style = PLAIN.fg(TURF[0]);
pub const LADDER: Style = PLAIN.fg(Color::Indexed(109));
pub const LIT_EDGE: Style = PLAIN.fg(Color::Indexed(157));
/// With only eight colours this slate becomes blue. A brown would become red, like lava.
pub const EARTH: Color = Color::Indexed(60);
/// The colours of the ground's top. They alternate from tile to tile, so that tiles can be counted.
pub const TURF: [Color; 2] = [Color::Indexed(71), Color::Indexed(65)];

const fn with(style: Style, modifier: Modifier) -> Style {
    style.add_modifier(modifier)
}

/// The monochrome theme. crossterm's own handling of `NO_COLOR` would lose reverse video too.
pub fn drain_colour(buffer: &mut Buffer) {
    for cell in &mut buffer.content {
        (cell.fg, cell.bg) = (Color::Reset, Color::Reset);
    }
}
