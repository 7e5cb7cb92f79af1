//! Makes the terminal scroll part of the screen sideways, so that this part does not have to be sent again.
//!
//! To scroll one row of an area, the encoder deletes cells at one end of the area and inserts the same number
//! at the other end. Cells outside the area end up where they were. Left and right scroll margins would also
//! do this, but few terminals support them, while every terminal has the delete and insert commands.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::Color;

use super::pen::{Pen, is_blank, width};

/// The largest sideways shift, in cells, that is looked for between two frames.
const FURTHEST: isize = 4;
/// The approximate size, in bytes, of one command that deletes or inserts cells in a row.
const EDIT_COST: usize = 4;

/// Scrolls each row of `area` where scrolling takes fewer bytes than redrawing. It also updates `shown`, the
/// copy of what the terminal shows, to match.
pub fn if_cheaper(area: Rect, shown: &mut Buffer, next: &Buffer, pen: &mut Pen) {
    let area = area.intersection(next.area);
    if area.width <= 2 * FURTHEST as u16 {
        return;
    }
    let is_at_edge = area.right() == next.area.right();
    let edits = if is_at_edge { EDIT_COST } else { 2 * EDIT_COST };
    let columns = usize::from(area.left())..usize::from(area.right());
    let whole = |y: u16| next.index_of(0, y)..next.index_of(0, y) + usize::from(next.area.width);

    // For each row that has changed, work out how many bytes each possible shift would save.
    let mut rows = Vec::new();
    for y in area.top()..area.bottom() {
        let (old, new) = (&shown.content[whole(y)], &next.content[whole(y)]);
        let [old_looks, new_looks] =
            [old, new].map(|row| row[columns.clone()].iter().map(Look::of).collect::<Vec<_>>());
        let in_place = cost(&old_looks, &new_looks, 0, usize::MAX);
        if in_place > edits && old.iter().all(|cell| width(cell) == 1) {
            let most = in_place - edits;
            let saving = |left| most.saturating_sub(cost(&old_looks, &new_looks, left, most));
            rows.push((y, (-FURTHEST..=FURTHEST).map(saving).collect::<Vec<_>>()));
        }
    }
    let total = |index: &usize| rows.iter().map(|(_, savings)| savings[*index]).sum::<usize>();
    let Some(best) = (0..=2 * FURTHEST as usize).max_by_key(total) else { return };
    // Moving the cursor to the two ends of the area also costs bytes, though only once for all the rows. Do
    // not scroll unless the total saving is greater than that cost.
    if total(&best) <= 2 * edits {
        return;
    }
    rows.retain(|(_, savings)| savings[best] > 0);

    let left = best as isize - FURTHEST;
    let cells = left.unsigned_abs();
    let (near, far) = (columns.start, columns.end - cells);
    let (delete_at, insert_at) = if left > 0 { (near, far) } else { (far, near) };
    for (x, command) in [(delete_at, 'P'), (insert_at, '@')] {
        // At the screen's right edge, the terminal adds and drops cells itself, so one command is enough.
        if is_at_edge && x == far {
            continue;
        }
        for (y, _) in &rows {
            pen.go_to(x, usize::from(*y), &[]);
            pen.edit_row(command, cells);
        }
    }
    for (y, _) in rows {
        let row = &mut shown.content[whole(y)];
        row[delete_at..delete_at + cells].fill(Cell::EMPTY);
        let part = &mut row[columns.clone()];
        if left > 0 { part.rotate_left(cells) } else { part.rotate_right(cells) }
    }
}

/// A cell packed into one number. That is much quicker to compare, and exact enough for estimating costs.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Look(u64);

impl Look {
    const EMPTY: Self = Self(1 << 24 | b' ' as u64);
    const FORE: u64 = 0x1ff << 32;
    const BACK: u64 = 0x1ff << 41;

    fn of(cell: &Cell) -> Self {
        let colour = |colour| match colour {
            Color::Reset => 0,
            Color::Red => 1,
            Color::Green => 2,
            Color::Magenta => 3,
            Color::Indexed(index) => 256 + u64::from(index),
            _ => 4,
        };
        let bytes = cell.symbol().as_bytes();
        let symbol = bytes.iter().take(3).fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let ink = if is_blank(cell) {
            0
        } else {
            colour(cell.fg) << 32 | u64::from(cell.modifier.bits()) << 50
        };
        Self(symbol | (bytes.len().min(255) as u64) << 24 | colour(cell.bg) << 41 | ink)
    }

    fn bytes(self) -> usize {
        usize::from((self.0 >> 24) as u8)
    }

    fn needs_colours_after(self, before: Self) -> bool {
        let is_blank = self.0 & !Self::BACK == Self::EMPTY.0;
        let seen = if is_blank { Self::BACK } else { Self::BACK | Self::FORE };
        (self.0 ^ before.0) & seen != 0
    }
}

/// Estimates the number of bytes needed to turn the row `old` into `new`, after `old` has been shifted `left`
/// cells to the left. Counting stops once the total reaches `most`.
fn cost(old: &[Look], new: &[Look], left: isize, most: usize) -> usize {
    const MOVE: usize = 4;
    const COLOUR: usize = 6;
    let mut bytes = 0;
    let mut last = None;
    for (x, &look) in new.iter().enumerate() {
        let moved = old.get(x.wrapping_add_signed(left));
        if *moved.unwrap_or(&Look::EMPTY) == look {
            continue;
        }
        let before = last.replace(x);
        let pen = before.map_or(Look::EMPTY, |before| new[before]);
        bytes += look.bytes();
        bytes += MOVE * usize::from(before.is_none_or(|before| before + 1 != x));
        bytes += COLOUR * usize::from(look.needs_colours_after(pen));
        if bytes >= most {
            break;
        }
    }
    bytes
}
