//! Tracks the terminal's cursor position and text style, and writes the shortest escape sequences that change
//! them.

use std::io::Write;

use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

#[derive(Clone, Default)]
pub struct Pen {
    pub bytes: Vec<u8>,
    at: Option<(usize, usize)>,
    style: Style,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Style {
    fore: Color,
    back: Color,
    modifier: Modifier,
}

/// Whether a cell shows nothing but its background colour. That is true of a space in any style except
/// reverse video.
pub fn is_blank(cell: &Cell) -> bool {
    cell.symbol() == " " && !cell.modifier.contains(Modifier::REVERSED)
}

pub fn width(cell: &Cell) -> usize {
    // Looking up a character's width is slow, so skip the look-up for ASCII and braille. Those fill nearly
    // every cell, and are always one cell wide.
    match cell.symbol().as_bytes() {
        [_] | [0xe2, 0xa0..=0xa3, _] => 1,
        _ => cell.symbol().width(),
    }
}

pub fn looks_same(a: &Cell, b: &Cell) -> bool {
    a.bg == b.bg
        && a.symbol() == b.symbol()
        && ((a.fg, a.modifier) == (b.fg, b.modifier) || (is_blank(a) && is_blank(b)))
}

impl Pen {
    pub fn lose_place(&mut self) {
        self.at = None;
    }

    /// Moves the cursor, using as few bytes as possible. `row` is the new content of the target row. It is
    /// used to find short blank gaps, since writing spaces across such a gap takes fewer bytes than a command
    /// to move the cursor.
    pub fn go_to(&mut self, x: usize, y: usize, row: &[Cell]) {
        if self.at == Some((x, y)) {
            return;
        }
        let absolute = format!("\x1b[{};{}H", y + 1, x + 1);
        let relative = self.at.replace((x, y)).map(|(from_x, from_y)| {
            vertical_move(y as isize - from_y as isize) + &self.horizontal_move(from_x, x, row)
        });
        let shortest = relative.filter(|relative| relative.len() < absolute.len());
        self.bytes.extend(shortest.unwrap_or(absolute).as_bytes());
    }

    fn horizontal_move(&self, from: usize, to: usize, row: &[Cell]) -> String {
        let is_clear = |cell: &Cell| is_blank(cell) && self.suits_blank(cell);
        let can_write_over = || row.get(from..to).is_some_and(|gap| gap.iter().all(is_clear));
        match to as isize - from as isize {
            back @ -3..=0 => "\x08".repeat(back.unsigned_abs()),
            _ if to == 0 => "\r".to_owned(),
            ..0 if to == 1 => "\r\x1b[C".to_owned(),
            back @ ..0 => format!("\x1b[{}D", -back),
            gap @ 1..4 if can_write_over() => " ".repeat(gap.unsigned_abs()),
            1 => "\x1b[C".to_owned(),
            gap => format!("\x1b[{gap}C"),
        }
    }

    pub fn put(&mut self, cell: &Cell) {
        if !is_blank(cell) {
            self.restyle(Style { fore: cell.fg, back: cell.bg, modifier: cell.modifier });
        } else if !self.suits_blank(cell) {
            self.restyle_for_blanks(cell.bg);
        }
        self.bytes.extend(cell.symbol().as_bytes());
        self.at = self.at.map(|(x, y)| (x + 1, y));
    }

    /// Deletes (`P`), inserts (`@`) or erases (`X`) cells at the cursor. Any new cells are blank.
    pub fn edit_row(&mut self, command: char, cells: usize) {
        // Some terminals fill new cells with the current background colour, and others do not. So reset the
        // background first, to get the same result on both kinds.
        if !self.suits_blank(&Cell::EMPTY) {
            self.restyle_for_blanks(Color::Reset);
        }
        let _ = match cells {
            1 => write!(self.bytes, "\x1b[{command}"),
            _ => write!(self.bytes, "\x1b[{cells}{command}"),
        };
    }

    fn suits_blank(&self, cell: &Cell) -> bool {
        self.style.back == cell.bg && !self.style.modifier.contains(Modifier::REVERSED)
    }

    fn restyle_for_blanks(&mut self, back: Color) {
        // Resetting every attribute takes the fewest bytes, so do that unless a background colour is wanted.
        let keeps_the_rest =
            back != Color::Reset && !self.style.modifier.contains(Modifier::REVERSED);
        let rest = if keeps_the_rest { self.style } else { Style::default() };
        self.restyle(Style { back, ..rest });
    }

    fn restyle(&mut self, style: Style) {
        if style == self.style {
            return;
        }
        let afresh = format!(";{}", codes(Style::default(), style));
        let afresh = afresh.trim_end_matches(';');
        let step = style.modifier.contains(self.style.modifier).then(|| codes(self.style, style));
        let codes = step.as_deref().filter(|step| step.len() < afresh.len()).unwrap_or(afresh);
        let _ = write!(self.bytes, "\x1b[{codes}m");
        self.style = style;
    }
}

fn vertical_move(down: isize) -> String {
    match down {
        // Move down with vertical tabs. A terminal treats them as line feeds, but they do not make standard
        // output flush.
        0..=4 => "\x0b".repeat(down.unsigned_abs()),
        5.. => format!("\x1b[{down}B"),
        -1 => "\x1b[A".to_owned(),
        ..-1 => format!("\x1b[{}A", -down),
    }
}

/// The SGR (text style) codes that change the style `from` into `to`. These codes can turn bold, dim and
/// reverse on, but not off. So `to` must have every one of those modifiers that `from` has.
fn codes(from: Style, to: Style) -> String {
    let flags = [(Modifier::BOLD, "1"), (Modifier::DIM, "2"), (Modifier::REVERSED, "7")];
    let added = flags.into_iter().filter(|(flag, _)| (to.modifier - from.modifier).contains(*flag));
    let mut codes: Vec<_> = added.map(|(_, code)| code.to_owned()).collect();
    for (layer, from, to) in [(3, from.fore, to.fore), (4, from.back, to.back)] {
        codes.extend((from != to).then(|| match to {
            Color::Red => format!("{layer}1"),
            Color::Green => format!("{layer}2"),
            Color::Magenta => format!("{layer}5"),
            Color::Cyan => format!("{layer}6"),
            Color::Indexed(index) => format!("{layer}8;5;{index}"),
            _ => format!("{layer}9"),
        }));
    }
    codes.join(";")
}
