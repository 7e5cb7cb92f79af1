//! Frames to bytes. Over SSH bytes are the whole cost, and most of them would be cursor moves
//! and colours, so this sends the shortest of each and nothing for what has not changed.

use std::io::Write;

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
    pub fn frame(&mut self, view: impl FnOnce(&mut Buffer)) -> Vec<u8> {
        self.next.reset();
        view(&mut self.next);
        self.pen.bytes.extend(BEGIN);
        if !std::mem::replace(&mut self.is_cleared, true) {
            self.pen.bytes.extend(b"\x1b[m\x1b[2J");
        }
        let width = usize::from(self.area().width).max(1);
        for (y, (shown, next)) in
            self.shown.content.chunks(width).zip(self.next.content.chunks(width)).enumerate()
        {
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

fn looks_same(a: &Cell, b: &Cell) -> bool {
    a.symbol() == b.symbol()
        && ((a.fg, a.modifier) == (b.fg, b.modifier) || (is_blank(a) && is_blank(b)))
}

impl Pen {
    fn update_row(&mut self, y: usize, shown: &[Cell], next: &[Cell]) {
        // A wide character covers the next cell, and leaves it to be drawn again when it goes.
        let (mut covered_to, mut stale_to) = (0, 0);
        for x in 0..next.len() {
            if x < covered_to || (x >= stale_to && looks_same(&shown[x], &next[x])) {
                continue;
            }
            covered_to = x + next[x].symbol().width();
            stale_to = stale_to.max(
                (x..covered_to)
                    .map(|x| x + shown.get(x).map_or(0, |cell| cell.symbol().width()))
                    .max()
                    .unwrap_or(0),
            );
            self.go_to(x, y, next);
            self.put(&next[x]);
            // Terminals disagree about wide characters, and about the last column.
            self.at = (covered_to == x + 1 && covered_to < next.len()).then_some((x + 1, y));
        }
    }

    fn go_to(&mut self, x: usize, y: usize, row: &[Cell]) {
        let _ = match self.at {
            Some((from, on)) if on == y && from <= x => match x - from {
                gap @ ..4
                    if row[from..x].iter().all(is_blank)
                        && !self.modifier.contains(Modifier::REVERSED) =>
                {
                    write!(self.bytes, "{:gap$}", "")
                }
                0 => Ok(()),
                1 => write!(self.bytes, "\x1b[C"),
                gap => write!(self.bytes, "\x1b[{gap}C"),
            },
            // Down a row and a little back is the usual way round a moving box.
            Some((from, on)) if on + 1 == y && (x..x + 4).contains(&from) => {
                write!(self.bytes, "\x1b[B{}", "\x08".repeat(from - x))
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
