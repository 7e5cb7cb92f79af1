//! Frames to bytes. Over SSH bytes are the whole cost, and most of them would be cursor moves
//! and colours, so this sends the shortest of each and nothing for what has not changed.

use std::io::Write;
use std::ops::Range;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

const BEGIN: &[u8] = b"\x1b[?2026h";
const END: &[u8] = b"\x1b[?2026l";

pub struct Encoder {
    /// What the terminal shows.
    shown: Buffer,
    next: Buffer,
    is_cleared: bool,
    pen: Pen,
}

/// The terminal's cursor and style, and the bytes that have brought it there.
#[derive(Clone, Default)]
struct Pen {
    bytes: Vec<u8>,
    at: Option<(usize, usize)>,
    colour: Color,
    modifier: Modifier,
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

    /// The bytes that turn the screen into what `view` draws: one synchronized update, or nothing.
    /// `view` returns the rows that scroll left up to the screen's right edge.
    pub fn frame(&mut self, view: impl FnOnce(&mut Buffer) -> Range<u16>) -> Vec<u8> {
        self.next.reset();
        let scrolling = view(&mut self.next);
        self.pen.bytes.extend(BEGIN);
        // Something else may have written to the terminal, so each frame finds its own place.
        self.pen.at = None;
        if !std::mem::replace(&mut self.is_cleared, true) {
            self.pen.bytes.extend(b"\x1b[m\x1b[2J");
        }
        let columns = usize::from(self.area().width).max(1);
        for (y, (shown, next)) in self
            .shown
            .content
            .chunks_mut(columns)
            .zip(self.next.content.chunks(columns))
            .enumerate()
        {
            if scrolling.contains(&(y as u16)) {
                self.pen.scroll_if_cheaper(y, shown, next);
            }
            self.pen.update_row(y, shown, next);
        }
        std::mem::swap(&mut self.shown, &mut self.next);

        let mut bytes = std::mem::take(&mut self.pen.bytes);
        if bytes == BEGIN {
            return Vec::new();
        }
        bytes.extend(END);
        bytes
    }
}

/// A space shows no colour, so it is the same in every style but reverse.
fn is_blank(cell: &Cell) -> bool {
    cell.symbol() == " " && !cell.modifier.contains(Modifier::REVERSED)
}

fn width(cell: &Cell) -> usize {
    // Nearly every cell is ASCII or braille, and the look-up is slow.
    match cell.symbol().as_bytes() {
        [_] | [0xe2, 0xa0..=0xa3, _] => 1,
        _ => cell.symbol().width(),
    }
}

fn looks_same(a: &Cell, b: &Cell) -> bool {
    a.symbol() == b.symbol()
        && ((a.fg, a.modifier) == (b.fg, b.modifier) || (is_blank(a) && is_blank(b)))
}

impl Pen {
    fn update_row(&mut self, y: usize, shown: &[Cell], next: &[Cell]) {
        // A wide character covers the next cell, and leaves it to be drawn again when it goes.
        let (mut covered_to, mut stale_to) = (0, 0);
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
            self.go_to(x, y, next);
            self.put(&next[x]);
            // Terminals disagree about wide characters, and about the last column.
            self.at = (covered_to == x + 1 && covered_to < next.len()).then_some((x + 1, y));
        }
    }

    /// Deleting one character moves the rest of the row left, which is all that the strip does.
    fn scroll_if_cheaper(&mut self, y: usize, shown: &mut [Cell], next: &[Cell]) {
        /// About what the deletion costs, in cells.
        const COST: usize = 3;
        // The saving from scrolling all that lies right of each column, found from the right.
        let (mut saving, mut best) = (0isize, (COST as isize, None));
        for x in (0..next.len().saturating_sub(1)).rev() {
            saving += isize::from(looks_same(&shown[x + 1], &next[x]))
                - isize::from(looks_same(&shown[x], &next[x]));
            if saving > best.0 {
                best = (saving, Some(x));
            }
        }
        if let Some(x) = best.1.filter(|_| shown.iter().all(|cell| width(cell) == 1)) {
            self.go_to(x, y, &[]);
            self.at = Some((x, y));
            self.bytes.extend(b"\x1b[P");
            shown[x] = Cell::EMPTY;
            shown[x..].rotate_left(1);
        }
    }

    fn go_to(&mut self, x: usize, y: usize, row: &[Cell]) {
        let _ = match self.at {
            Some((from, on)) if (on..on + 3).contains(&y) && (from <= x || on < y) => {
                // A vertical tab is a line feed that does not make standard output flush.
                self.bytes.extend(std::iter::repeat_n(b'\x0b', y - on));
                let is_clear = row.get(from..x).is_some_and(|gap| gap.iter().all(is_blank))
                    && !self.modifier.contains(Modifier::REVERSED);
                match x as isize - from as isize {
                    back @ -3..=0 => write!(self.bytes, "{}", "\x08".repeat(back.unsigned_abs())),
                    back @ ..0 => write!(self.bytes, "\x1b[{}D", -back),
                    gap @ 1..4 if is_clear => write!(self.bytes, "{:1$}", "", gap.unsigned_abs()),
                    1 => write!(self.bytes, "\x1b[C"),
                    gap => write!(self.bytes, "\x1b[{gap}C"),
                }
            }
            _ => write!(self.bytes, "\x1b[{};{}H", y + 1, x + 1),
        };
    }

    fn put(&mut self, cell: &Cell) {
        if !is_blank(cell) {
            self.restyle(cell.fg, cell.modifier);
        } else if self.modifier.contains(Modifier::REVERSED) {
            self.restyle(Color::Reset, Modifier::empty());
        }
        self.bytes.extend(cell.symbol().as_bytes());
    }

    fn restyle(&mut self, colour: Color, modifier: Modifier) {
        if (colour, modifier) == (self.colour, self.modifier) {
            return;
        }
        let mut codes = Vec::new();
        if !modifier.contains(self.modifier) || (colour == Color::Reset && modifier.is_empty()) {
            (self.colour, self.modifier) = (Color::Reset, Modifier::empty());
            codes.push("");
        }
        for (flag, code) in [(Modifier::BOLD, "1"), (Modifier::DIM, "2"), (Modifier::REVERSED, "7")]
        {
            if (modifier - self.modifier).contains(flag) {
                codes.push(code);
            }
        }
        if colour != self.colour {
            codes.push(match colour {
                Color::Red => "31",
                Color::Green => "32",
                Color::Magenta => "35",
                Color::Cyan => "36",
                _ => "39",
            });
        }
        let _ = write!(self.bytes, "\x1b[{}m", codes.join(";"));
        (self.colour, self.modifier) = (colour, modifier);
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZero;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use ratatui::style::Style;

    use super::*;

    const AREA: Rect = Rect::new(0, 0, 24, 5);

    fn styles() -> [Style; 5] {
        let plain = Style::reset();
        [plain, plain.bold(), plain.dim().green(), plain.cyan(), plain.red().reversed()]
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn a_terminal_ends_up_showing_exactly_the_frame(
            first in vec((0..24u16, 0..5u16, "[ a-c⣿漢]{1,24}", select(styles().to_vec())), 0..12),
            changes in vec(vec((0..24u16, 0..5u16, "[ a-c⣿漢]{1,4}", select(styles().to_vec())), 0..4), 1..6),
        ) {
            let size = |cells| NonZero::new(cells).unwrap();
            let (mut encoder, mut terminal) = (Encoder::new(AREA), vt100::Parser::new(size(5), size(24), 0));
            let mut expected = Buffer::empty(AREA);
            for (scrolled, changes) in (0..).zip(&changes) {
                let view = |buffer: &mut Buffer| {
                    for (x, y, text, style) in &first {
                        buffer.set_string(x.saturating_sub(scrolled), *y, text, *style);
                    }
                    for (x, y, text, style) in changes {
                        buffer.set_string(*x, *y, text, *style);
                    }
                    expected = buffer.clone();
                    2..5
                };
                terminal.process(&encoder.frame(view));
                for y in 0..5 {
                    let mut x = 0;
                    while x < 24 {
                        let (cell, shown) = (&expected[(x, y)], terminal.screen().cell(y, x).unwrap());
                        prop_assert_eq!(shown.contents().trim(), cell.symbol().trim(), "at {}, {}", x, y);
                        prop_assert_eq!(shown.inverse(), cell.modifier.contains(Modifier::REVERSED));
                        if !is_blank(cell) {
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
