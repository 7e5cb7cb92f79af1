//! A canvas of braille dots. Each terminal cell is two dots wide and four dots tall. A cell is twice as tall
//! as it is wide, so the dots have the same spacing in both directions.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Style};

use super::theme;
use crate::lab::{Glyphs, Settings, Theme};

/// The kind of object that a dot belongs to, which decides the dot's colour. A cell can have only one
/// foreground colour. If a cell has dots of several inks, it uses the colour of the ink that comes last in
/// this list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ink {
    Grid,
    Faint,
    GhostPath,
    Path,
    /// The area in which coyote time or the jump buffer works.
    Grace,
    Ladder,
    /// A one-way floor. It is drawn in block characters, so that it cannot be mistaken for a trail of dots.
    Plank,
    /// The highlight along the top of the ground.
    Edge,
    Spring,
    Platform,
    /// A pickup, or a thing that comes or goes with one.
    Key,
    Goal,
    Hazard,
    /// A dash's trail, and the player's pieces after a death.
    Spark,
    Ghost,
    /// The player with no dash left.
    SpentPlayer,
    Player,
}

impl Ink {
    pub fn is_player(self) -> bool {
        self >= Self::SpentPlayer
    }

    pub fn style(self) -> Style {
        match self {
            Self::Grid | Self::Faint => theme::FAINT,
            Self::Path | Self::Platform | Self::Spring => theme::ACCENT,
            Self::Ladder | Self::Key => theme::LADDER,
            Self::Plank => theme::PLANK,
            Self::Edge => theme::LIT_EDGE,
            Self::Player | Self::Spark => theme::PLAYER,
            Self::SpentPlayer => theme::SPENT_PLAYER,
            Self::GhostPath | Self::Ghost | Self::Goal | Self::Grace => theme::OTHER,
            Self::Hazard => theme::BAD,
        }
    }
}

/// Dot (0, 0) is at the bottom left.
pub struct Dots {
    area: Rect,
    cells: Vec<Cell>,
    /// Whether ground that fills only part of a cell is drawn in block characters instead of braille. That
    /// looks better when tiles are smaller than a cell.
    pub has_solid_ground: bool,
}

#[derive(Clone, Copy)]
struct Cell {
    bits: u8,
    ink: Ink,
    /// A bit mask of the dots that are ground. If all eight dots are ground, the ground is drawn as the
    /// cell's background colour.
    ground: u8,
    ground_colour: Color,
}

/// The dots and the style that a cell is drawn with.
pub struct Look {
    pub bits: u8,
    pub style: Style,
    /// Whether the cell is drawn with a block character, even when the user has chosen braille.
    is_solid: bool,
}

impl Cell {
    const EMPTY: Self = Self { bits: 0, ink: Ink::Grid, ground: 0, ground_colour: Color::Reset };

    fn look(self, has_colour: bool, has_solid_ground: bool, glyphs: Glyphs) -> Look {
        let has_a_thing = self.bits != 0 && self.ink > Ink::Edge;
        let own =
            Look { bits: self.bits, style: self.ink.style(), is_solid: self.ink == Ink::Plank };
        match self.ground {
            // Braille dots alone look faint, so give the player's cells a background colour.
            0 if self.ink.is_player() && has_colour && glyphs == Glyphs::Braille => {
                let is_spent = self.ink == Ink::SpentPlayer;
                Look {
                    style: if is_spent { theme::LIT_SPENT_PLAYER } else { theme::LIT_PLAYER },
                    ..own
                }
            }
            0 => own,
            u8::MAX if has_colour => {
                let bits = if self.ink == Ink::Grid { 0 } else { self.bits };
                Look { bits, style: own.style.bg(self.ground_colour), ..own }
            }
            // This cell holds some ground, and also the player, the ghost or a spark. Leave out the ground's
            // dots, since they would take that object's colour and look like part of the object.
            _ if self.ink >= Ink::Spark => own,
            _ if has_a_thing => Look { bits: self.bits | self.ground, ..own },
            bits if has_colour => Look {
                bits,
                style: theme::PLAIN.fg(self.ground_colour),
                is_solid: has_solid_ground,
            },
            bits => Look { bits, style: theme::FAINT, is_solid: false },
        }
    }
}

/// The bit for each dot of a braille character, indexed as `BITS[row][column]`. Row 0 is at the top.
pub const BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

impl Dots {
    pub fn new(area: Rect) -> Self {
        Self { area, cells: vec![Cell::EMPTY; area.area() as usize], has_solid_ground: false }
    }

    pub fn size(&self) -> [i32; 2] {
        [i32::from(self.area.width) * 2, i32::from(self.area.height) * 4]
    }

    /// Returns the cell that holds a dot, and the dot's bit in that cell. Returns `None` if the dot is off
    /// the canvas.
    fn locate(&mut self, [x, y]: [i32; 2]) -> Option<(&mut Cell, u8)> {
        let [width, height] = self.size();
        if !(0..width).contains(&x) || !(0..height).contains(&y) {
            return None;
        }
        let x = x as usize;
        let down = (height - 1 - y) as usize;
        let cell = &mut self.cells[down / 4 * usize::from(self.area.width) + x / 2];
        Some((cell, BITS[down % 4][x % 2]))
    }

    pub fn dot(&mut self, at: [i32; 2], ink: Ink) {
        let Some((cell, bit)) = self.locate(at) else { return };
        // All the dots in a cell share one colour, so a trail's dot in the player's cell would look like part
        // of the player. To prevent that, some inks hide the dots of less important inks in the same cell.
        let hides = |top: Ink, under: Ink| {
            ((top >= Ink::Spark || top == Ink::Plank) && under < Ink::Ladder)
                || (top.is_player() && !under.is_player())
                || (top > Ink::Spark && under == Ink::Spark)
                || (top > Ink::Grid && under == Ink::Grid)
        };
        if hides(cell.ink, ink) {
            return;
        }
        if hides(ink, cell.ink) {
            cell.bits = 0;
        }
        cell.bits |= bit;
        cell.ink = ink.max(cell.ink);
    }

    /// The dots of a rectangle, leaving out any that are off the canvas.
    fn within(&self, corner: [i32; 2], size: [i32; 2]) -> impl Iterator<Item = [i32; 2]> + use<> {
        let [columns, rows] = [0, 1].map(|axis| {
            let end = corner[axis].saturating_add(size[axis]).min(self.size()[axis]);
            corner[axis].max(0)..end
        });
        rows.flat_map(move |y| columns.clone().map(move |x| [x, y]))
    }

    /// Paints each dot of a rectangle for which `pattern(x, y)` is true. `x` and `y` are relative to
    /// `corner`, the rectangle's bottom-left dot.
    pub fn fill(
        &mut self,
        corner: [i32; 2],
        size: [i32; 2],
        ink: Ink,
        pattern: impl Fn(i32, i32) -> bool,
    ) {
        for [x, y] in self.within(corner, size) {
            if pattern(x - corner[0], y - corner[1]) {
                self.dot([x, y], ink);
            }
        }
    }

    /// Works like `fill`, but paints ground. `pattern` gives each dot's colour, or `None` to skip the dot. A
    /// cell has only one ground colour, and takes it from the highest dot that is painted.
    pub fn fill_ground(
        &mut self,
        corner: [i32; 2],
        size: [i32; 2],
        pattern: impl Fn(i32, i32) -> Option<Color>,
    ) {
        for [x, y] in self.within(corner, size) {
            if let Some(colour) = pattern(x - corner[0], y - corner[1])
                && let Some((cell, bit)) = self.locate([x, y])
            {
                cell.ground |= bit;
                cell.ground_colour = colour;
            }
        }
    }

    /// The dots of a straight line that starts at `from` and stops just before `to`.
    pub fn line(from: [i32; 2], to: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
        let span = [to[0] - from[0], to[1] - from[1]];
        let steps = span[0].abs().max(span[1].abs());
        (0..steps).map(move |step| {
            [0, 1].map(|axis| {
                from[axis] + (span[axis] as f32 * step as f32 / steps as f32).round() as i32
            })
        })
    }

    fn cell(&self, Position { x, y }: Position) -> Cell {
        let row = usize::from(y - self.area.y);
        self.cells[row * usize::from(self.area.width) + usize::from(x - self.area.x)]
    }

    /// Whether a cell holds ground or an object. The grid, trails, paths and `Ink::Grace` shading do not
    /// count.
    pub fn has_a_thing_in(&self, position: Position) -> bool {
        let cell = self.cell(position);
        cell.ink > Ink::Grace || cell.ground != 0
    }

    pub fn has_the_player_in(&self, position: Position) -> bool {
        self.cell(position).ink.is_player()
    }

    /// The positions of all the dots in cells that have this ink. Here, (0, 0) is at the top left.
    #[cfg(test)]
    pub fn lit(&self, ink: Ink) -> impl Iterator<Item = [usize; 2]> {
        let width = usize::from(self.area.width);
        let cells = self.cells.iter().enumerate().filter(move |(_, cell)| cell.ink == ink);
        cells.flat_map(move |(index, cell)| {
            let lit = (0..8).filter(move |dot| cell.bits & BITS[dot / 2][dot % 2] != 0);
            lit.map(move |dot| [index % width * 2 + dot % 2, index / width * 4 + dot / 2])
        })
    }

    /// The position and the appearance of each cell that is not empty.
    pub fn looks(
        &self,
        has_colour: bool,
        glyphs: Glyphs,
    ) -> impl Iterator<Item = (Position, Look)> {
        let cells = self.area.positions().zip(&self.cells);
        let painted = cells.filter(|(_, cell)| cell.bits | cell.ground != 0);
        painted.map(move |(position, cell)| {
            (position, cell.look(has_colour, self.has_solid_ground, glyphs))
        })
    }

    pub fn render(&self, settings: &Settings, buffer: &mut Buffer) {
        for (position, Look { bits, style, is_solid }) in
            self.looks(settings.theme != Some(Theme::Mono), settings.glyphs)
        {
            let glyphs = if is_solid { Glyphs::Blocks } else { settings.glyphs };
            let glyph = if bits == 0 { ' ' } else { glyph(bits, glyphs) };
            buffer[position].set_char(glyph).set_style(style);
        }
    }
}

fn glyph(bits: u8, glyphs: Glyphs) -> char {
    const QUADRANTS: [char; 16] =
        [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];
    match glyphs {
        Glyphs::Braille => char::from_u32(0x2800 + u32::from(bits)).unwrap_or(' '),
        Glyphs::Blocks => {
            let is_lit = |quadrant: usize| {
                let (row, column) = (quadrant / 2 * 2, quadrant % 2);
                bits & (BITS[row][column] | BITS[row + 1][column]) != 0
            };
            QUADRANTS
                [(0..4).map(|quadrant| usize::from(is_lit(quadrant)) << quadrant).sum::<usize>()]
        }
    }
}
