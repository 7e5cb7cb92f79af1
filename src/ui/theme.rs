//! The styles used on screen. Text uses the terminal's own palette, but never blue, yellow, black or white,
//! since each of those is invisible on some common background. The world also uses fixed mid-tone colours,
//! which show on both dark and light backgrounds. No information is given by colour alone.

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
/// The player's style when it is drawn in braille dots. A background colour makes the dots seem to glow.
pub const LIT_PLAYER: Style = PLAIN.fg(Color::Indexed(226)).bg(Color::Indexed(166));
pub const LIT_SPENT_PLAYER: Style = PLAIN.fg(Color::Indexed(87)).bg(Color::Indexed(26));
pub const PLANK: Style = PLAIN.fg(TURF[0]);
pub const LADDER: Style = PLAIN.fg(Color::Indexed(109));
pub const LIT_EDGE: Style = PLAIN.fg(Color::Indexed(157));
/// The colour of the ground, a slate grey. A terminal with only eight colours shows it as blue. Brown is not
/// used, since such a terminal would show brown as red, which looks like lava.
pub const EARTH: Color = Color::Indexed(60);
/// The two colours of the ground's top surface. They alternate from tile to tile, so that the user can count
/// tiles.
pub const TURF: [Color; 2] = [Color::Indexed(71), Color::Indexed(65)];

const fn with(style: Style, modifier: Modifier) -> Style {
    style.add_modifier(modifier)
}

/// Removes all colour from `buffer`, for the monochrome theme. crossterm's own handling of `NO_COLOR` is not
/// used, since it would also remove reverse video.
pub fn drain_colour(buffer: &mut Buffer) {
    for cell in &mut buffer.content {
        (cell.fg, cell.bg) = (Color::Reset, Color::Reset);
    }
}
