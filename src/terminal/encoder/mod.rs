//! Turns frames into bytes for the terminal. Over SSH, speed depends on the number of bytes sent, and most of
//! those bytes would be escape sequences for cursor moves and colours. So the encoder uses the shortest form
//! of each sequence, and skips cells that have not changed.

mod pen;
mod scroll;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::Color;

use pen::{Pen, is_blank, looks_same, width};

const BEGIN: &[u8] = b"\x1b[?2026h";
const END: &[u8] = b"\x1b[?2026l";

pub struct Encoder {
    /// What the terminal shows.
    shown: Buffer,
    next: Buffer,
    is_cleared: bool,
    pen: Pen,
}

impl Encoder {
    pub fn new(area: Rect) -> Self {
        Self {
            shown: Buffer::empty(area),
            next: Buffer::empty(area),
            is_cleared: false,
            pen: Pen::default(),
        }
    }

    pub fn area(&self) -> Rect {
        self.shown.area
    }

    /// Returns the bytes that update the screen to match what `view` draws. They form one synchronised
    /// update, and are empty if nothing has changed. `view` returns the areas whose contents may have
    /// scrolled sideways.
    pub fn frame(&mut self, view: impl FnOnce(&mut Buffer) -> Vec<Rect>) -> Vec<u8> {
        self.next.reset();
        let scrolling = view(&mut self.next);
        self.pen.bytes.extend(BEGIN);
        // Something else may have moved the cursor, so each frame starts with an absolute position.
        self.pen.lose_place();
        if !std::mem::replace(&mut self.is_cleared, true) {
            self.pen.bytes.extend(b"\x1b[m\x1b[2J");
        }
        for area in scrolling {
            scroll::if_cheaper(area, &mut self.shown, &self.next, &mut self.pen);
        }
        let columns = usize::from(self.area().width).max(1);
        let rows = self.shown.content.chunks(columns).zip(self.next.content.chunks(columns));
        let mut coloured = Vec::new();
        for (y, (shown, next)) in rows.enumerate() {
            coloured.extend(update_row(&mut self.pen, y, shown, next));
        }
        put_by_colour(&mut self.pen, coloured, columns);
        std::mem::swap(&mut self.shown, &mut self.next);

        let mut bytes = std::mem::take(&mut self.pen.bytes);
        if bytes == BEGIN {
            return Vec::new();
        }
        bytes.extend(END);
        bytes
    }

    /// Returns about `size` bytes that change nothing on screen, for measuring the connection's speed. The
    /// bytes redraw rows that are already on screen, so SSH cannot compress them any better than a real
    /// frame.
    pub fn padding(&mut self, size: usize) -> Vec<u8> {
        let columns = usize::from(self.area().width).max(1);
        let empty = vec![Cell::EMPTY; columns];
        for (y, row) in self.shown.content.chunks(columns).enumerate() {
            if self.pen.bytes.len() < size {
                self.pen.lose_place();
                let coloured = update_row(&mut self.pen, y, &empty, row);
                put_by_colour(&mut self.pen, coloured, columns);
            }
        }
        std::mem::take(&mut self.pen.bytes)
    }
}

/// A cell with its column and its row.
type Placed<'a> = (usize, usize, &'a Cell);

/// Sends the cells of a row that have changed. Cells that have both a foreground and a background colour are
/// returned instead, so that `put_by_colour` can send them later.
fn update_row<'a>(pen: &mut Pen, y: usize, shown: &[Cell], next: &'a [Cell]) -> Vec<Placed<'a>> {
    let mut coloured = Vec::new();
    // A wide character also covers the cell to its right. When a wide character is replaced, that cell must
    // be redrawn too.
    let mut covered_to = 0;
    let mut stale_to = 0;
    for x in 0..next.len() {
        let is_as_shown = x >= stale_to && looks_same(&shown[x], &next[x]);
        if !is_as_shown || x < covered_to {
            stale_to = stale_to.max(x + width(&shown[x]));
        }
        if x < covered_to {
            continue;
        }
        covered_to = x + width(&next[x]);
        if is_as_shown {
            continue;
        }
        if colours(&next[x]).is_some() && covered_to == x + 1 {
            coloured.push((x, y, &next[x]));
            continue;
        }
        pen.go_to(x, y, next);
        let erased = worth_erasing(&shown[x..], &next[x..]);
        if erased > 0 {
            pen.edit_row('X', erased);
            covered_to = x + erased;
            continue;
        }
        pen.put(&next[x]);
        // Terminals disagree on where the cursor is after a wide character, or after the last column. So
        // forget the cursor's position, which makes the next move absolute.
        if covered_to != x + 1 || covered_to >= next.len() {
            pen.lose_place();
        }
    }
    coloured
}

/// Sends `cells`, grouped by their foreground and background colours. Setting both colours takes about twenty
/// bytes, so each pair of colours is set only once.
fn put_by_colour(pen: &mut Pen, mut cells: Vec<Placed>, columns: usize) {
    cells.sort_by_key(|(.., cell)| colours(cell));
    for (x, y, cell) in cells {
        pen.go_to(x, y, &[]);
        pen.put(cell);
        if x + 1 == columns {
            pen.lose_place();
        }
    }
}

/// The palette indices of a cell's foreground and background colours. Returns `None` if the cell is blank, or
/// if either colour is not an indexed colour.
fn colours(cell: &Cell) -> Option<[u8; 2]> {
    let (Color::Indexed(fore), Color::Indexed(back)) = (cell.fg, cell.bg) else { return None };
    (!is_blank(cell)).then_some([fore, back])
}

/// Returns the number of empty cells at the start of `next`, if one erase command would clear them in fewer
/// bytes than writing spaces. Otherwise returns 0.
fn worth_erasing(shown: &[Cell], next: &[Cell]) -> usize {
    const ERASE_AND_SKIP: usize = 9;
    let empty = next.iter().take_while(|cell| looks_same(cell, &Cell::EMPTY)).count();
    let stale = (0..empty).filter(|&x| !looks_same(&shown[x], &Cell::EMPTY));
    let cost = |x: usize| if x > 0 && looks_same(&shown[x - 1], &Cell::EMPTY) { 4 } else { 1 };
    if stale.map(cost).sum::<usize>() > ERASE_AND_SKIP { empty } else { 0 }
}

#[cfg(test)]
mod tests {
    use std::num::NonZero;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use ratatui::style::{Modifier, Style};
    use unicode_width::UnicodeWidthStr;

    use super::*;

    const AREA: Rect = Rect::new(0, 0, 24, 5);

    fn styles() -> [Style; 8] {
        let plain = Style::reset();
        [
            plain,
            plain.bold(),
            plain.dim().green(),
            plain.cyan(),
            plain.red().reversed(),
            plain.bg(Color::Indexed(59)),
            plain.bg(Color::Indexed(71)).fg(Color::Indexed(157)),
            plain.bold().fg(Color::Indexed(208)),
        ]
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn a_terminal_ends_up_showing_exactly_the_frame(
            first in vec((0..24u16, 0..5u16, "[ a-c⣿漢]{1,24}", select(styles().to_vec())), 0..12),
            step in -3..=3i16,
            changes in vec(vec((0..24u16, 0..5u16, "[ a-c⣿漢]{1,4}", select(styles().to_vec())), 0..4), 1..6),
        ) {
            let size = |cells| NonZero::new(cells).unwrap();
            let mut encoder = Encoder::new(AREA);
            let mut terminal = vt100::Parser::new(size(5), size(24), 0);
            let mut expected = Buffer::empty(AREA);
            for (scrolled, changes) in (0..).map(|frame| frame * step).zip(&changes) {
                let view = |buffer: &mut Buffer| {
                    for (x, y, text, style) in &first {
                        buffer.set_string(x.saturating_add_signed(scrolled), *y, text, *style);
                    }
                    for (x, y, text, style) in changes {
                        buffer.set_string(*x, *y, text, *style);
                    }
                    expected = buffer.clone();
                    vec![Rect::new(2, 0, 16, 3), Rect::new(4, 3, 20, 2)]
                };
                terminal.process(&encoder.frame(view));
                terminal.process(&encoder.padding(10 * changes.len()));
                for y in 0..5 {
                    let mut x = 0;
                    while x < 24 {
                        let cell = &expected[(x, y)];
                        let shown = terminal.screen().cell(y, x).unwrap();
                        prop_assert_eq!(shown.contents().trim(), cell.symbol().trim(), "at {}, {}", x, y);
                        prop_assert_eq!(shown.inverse(), cell.modifier.contains(Modifier::REVERSED));
                        let back = if let Color::Indexed(index) = cell.bg { vt100::Color::Idx(index) } else { vt100::Color::Default };
                        prop_assert_eq!(shown.bgcolor(), back);
                        if !pen::is_blank(cell) {
                            prop_assert_eq!(shown.bold(), cell.modifier.contains(Modifier::BOLD));
                            prop_assert_eq!(shown.fgcolor() == vt100::Color::Default, cell.fg == Color::Reset);
                        }
                        x += cell.symbol().width() as u16;
                    }
                }
            }
        }
    }
}
