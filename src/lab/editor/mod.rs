//! The state of the level editor, such as its cursor and brush. The edited level and its undo history are
//! stored separately, in a [`Sketch`].

mod actions;
mod canvas;
pub mod gauge;
mod sketch;

use canvas::Canvas;
pub use canvas::{corners, covers, is_in, new_level};
pub(super) use sketch::{Sketch, Version, Way};

use super::Play;
use crate::sim::{Level, Tile};

/// A tile's column and row. It may be outside the map, which grows if the user paints there.
pub type Place = [i32; 2];

/// How many tiles beyond the edge of the map the cursor can go.
const MARGIN: i32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brush {
    Tile(Tile),
    Spawn,
    Platform,
    Key,
    /// A wall that the newest key opens.
    Door,
}

#[derive(Clone, Debug, Default)]
pub struct Editor {
    is_open: bool,
    cursor: Place,
    brush: Brush,
    /// The first corner of a rectangle, or where a platform starts.
    anchor: Option<Place>,
    stroke: Option<Stroke>,
    /// The path of the player's feet in the last attempt.
    path: Vec<[f32; 2]>,
    /// The [`Version::offset`] of the map that `cursor`, `anchor` and `path` refer to. When the map's offset
    /// changes, those three are shifted to match.
    offset: [i32; 2],
    /// Whether the map's contents have shifted because its left or bottom edge moved. If so, the player
    /// respawns when the editor closes.
    has_shifted: bool,
}

/// What a held mouse button is painting.
#[derive(Clone, Copy, Debug)]
enum Stroke {
    /// The drag paints every tile that the pointer passes over. One undo reverts the whole drag.
    Freehand { brush: Brush, has_changed: bool },
    /// The drag marks out a rectangle or a platform's path, which is painted when the button is released.
    FromAnchor(Brush),
}

impl Default for Brush {
    fn default() -> Self {
        Self::Tile(Tile::Solid)
    }
}

impl Brush {
    pub const ERASER: Self = Self::Tile(Tile::Empty);

    pub fn all() -> impl Iterator<Item = Self> {
        let tiles =
            Tile::ALL.iter().copied().map(Self::Tile).filter(|&brush| brush != Self::ERASER);
        tiles.chain([Self::Spawn, Self::Platform, Self::Key, Self::Door, Self::ERASER])
    }

    pub fn with_symbol(symbol: char) -> Option<Self> {
        Self::all().find(|brush| brush.symbol() == symbol)
    }

    /// Returns the brush that is `steps` places after this one in the list of brushes. The list wraps round.
    fn stepped(self, steps: i8) -> Self {
        let all: Vec<_> = Self::all().collect();
        let index = all.iter().position(|&other| other == self).unwrap_or(0) as i32;
        all[(index + i32::from(steps)).rem_euclid(all.len() as i32) as usize]
    }

    /// The character that the user types to select this brush.
    pub fn symbol(self) -> char {
        match self {
            Self::Tile(tile) => tile.symbol(),
            Self::Spawn => 'P',
            Self::Platform => 'M',
            Self::Key => 'K',
            Self::Door => 'D',
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Tile(tile) => tile.name(),
            Self::Spawn => "spawn",
            Self::Platform => "platform",
            Self::Key => "key",
            Self::Door => "door",
        }
    }
}

impl Editor {
    pub(super) fn is_open(&self) -> bool {
        self.is_open
    }

    /// Whether a mouse button is down on the map.
    pub fn is_drawing(&self) -> bool {
        self.stroke.is_some()
    }

    /// How many tiles the map has grown to the left and downwards.
    pub fn offset(&self) -> [i32; 2] {
        self.offset
    }

    pub fn cursor(&self) -> Place {
        self.cursor
    }

    pub fn brush(&self) -> Brush {
        self.brush
    }

    pub fn anchor(&self) -> Option<Place> {
        self.anchor
    }

    pub fn path(&self) -> &[[f32; 2]] {
        &self.path
    }

    fn move_to(&mut self, place: Place, level: &Level) {
        let size = [level.width(), level.height()];
        self.cursor = [0, 1].map(|axis| place[axis].clamp(-MARGIN, size[axis] as i32 + MARGIN));
    }

    pub(super) fn choose(&mut self, brush: Brush) {
        self.brush = brush;
    }

    pub(super) fn drop_anchor(&mut self) {
        self.anchor = None;
    }

    pub(super) fn drop_stroke(&mut self) {
        self.stroke = None;
    }

    /// Starts a new undo step for the rest of the current mouse drag.
    pub(super) fn split_stroke(&mut self) {
        if let Some(Stroke::Freehand { has_changed, .. }) = &mut self.stroke {
            *has_changed = false;
        }
    }

    /// Closes the editor. Unlike `close`, it never respawns the player.
    pub(super) fn abandon(&mut self) {
        self.is_open = false;
        self.drop_stroke();
    }

    /// Keeps the cursor, the anchor and the path on the same tiles when the map grows to the left or downwards.
    pub(super) fn follow_map(&mut self, play: &Play) {
        let offset = play.present_version().offset;
        let by = [offset[0] - self.offset[0], offset[1] - self.offset[1]];
        if by == [0; 2] {
            return;
        }
        self.offset = offset;
        for place in self.anchor.iter_mut().chain([&mut self.cursor]) {
            *place = [place[0] + by[0], place[1] + by[1]];
        }
        for point in &mut self.path {
            *point = [point[0] + by[0] as f32, point[1] + by[1] as f32];
        }
        self.has_shifted = true;
    }
}
