//! Draws symbols on top of the world. They show which floors and objects can be reached, and where the player
//! died or a press did nothing. When the lab asks the user a question about the level, they also show the
//! objects that the question refers to.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use super::{CELL, Scene};
use crate::analysis::mishaps;
use crate::analysis::route::Reach;
use crate::formats::Note;
use crate::lab::Lab;
use crate::ui::theme;

impl Scene {
    /// Marks each floor tile to show whether the player can reach it. The mark goes in the cell just above
    /// the middle of the tile.
    pub(super) fn mark_floors(&self, reach: &Reach, area: Rect, buffer: &mut Buffer) {
        let [columns, rows] = self.visible_tiles();
        for tile in columns.flat_map(|column| rows.clone().map(move |row| [column, row])) {
            let (mark, style) = match reach.is_reached(tile) {
                Some(true) => ('✓', theme::ACCENT),
                Some(false) if reach.is_complete => ('×', theme::BAD),
                Some(false) => ('?', theme::FAINT),
                None => continue,
            };
            // When tiles are smaller than a cell, the mark could fall in the same cell as the floor, so move
            // the mark up.
            let lift = (CELL[1] - self.scale).max(0) as f32 / self.scale as f32;
            let position = self.cell_at([tile[0] as f32 + 0.5, tile[1] as f32 + lift], area);
            if let Some(position) = position.filter(|&at| !self.dots.has_a_thing_in(at)) {
                buffer[position].set_char(mark).set_style(style);
            }
        }
    }

    /// Marks each place where the player died, or where a press did nothing. A mark that would cover the
    /// player is left out. A fall off the map is marked at the map's bottom edge.
    pub(super) fn mark_mishaps(&self, lab: &Lab, area: Rect, buffer: &mut Buffer) {
        let lost = lab.play().outlook().presses_since(0).filter(|press| press.reason.is_miss());
        let lost = lost.map(|press| (press.feet, '!', theme::OTHER));
        let deaths = mishaps::deaths(lab.timeline().past()).map(|feet| (feet, '†', theme::BAD));
        for ([x, y], mark, style) in lost.chain(deaths) {
            let position = self.cell_at([x, y.max(0.0)], area);
            if let Some(position) = position.filter(|&at| !self.dots.has_the_player_in(at)) {
                buffer[position].set_char(mark).set_style(style.bold());
            }
        }
    }

    /// Marks the objects that the player should be able to reach, such as pickups. An object's mark is dim if
    /// the route search has found no way to that object. If the lab is asking the user about some objects,
    /// those get a `?`.
    pub(super) fn mark_objects(&self, lab: &Lab, area: Rect, buffer: &mut Buffer) {
        let mut mark = |point: [f32; 2], mark: char, style: Style| {
            if let Some(position) = self.cell_at(point, area) {
                buffer[position].set_char(mark).set_style(style);
            }
        };
        // An object that is one of the level's things is drawn as a thing.
        let all = lab.level().objects_to_reach().map(|object| object.bounds);
        for bounds in all.filter(|&bounds| lab.level().thing_in(bounds).is_none()) {
            let middle = bounds.middle();
            match lab.findings().reach() {
                Some(reach) if !reach.has_touched(bounds) => mark(middle, '◇', theme::FAINT),
                _ => mark(middle, '◆', theme::ACCENT),
            }
        }
        let asked = lab.screen().question().map(|question| &question.about);
        let notes = lab.level().source.notes.iter().filter(|note| Some(&note.reading) == asked);
        for area in notes.flat_map(Note::extent) {
            mark(area.middle(), '?', theme::CURSOR);
        }
    }

    fn cell_at(&self, point: [f32; 2], area: Rect) -> Option<Position> {
        let dot = self.at(point);
        let [across, up] = [0, 1].map(|axis| u16::try_from(dot[axis].div_euclid(CELL[axis])).ok());
        let (across, up) =
            across.zip(up).filter(|&(across, up)| across < area.width && up < area.height)?;
        Some(Position::new(area.x + across, area.bottom() - 1 - up))
    }
}
