//! Text marks over the world: which floors can be reached, where the run went wrong, and what a question is
//! about.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use super::{CELL, Scene};
use crate::analysis::mishaps;
use crate::analysis::route::Reach;
use crate::lab::Lab;
use crate::ui::theme;

impl Scene {
    /// A mark in the cell just above the middle of each tile of floor.
    pub(super) fn mark_floors(&self, reach: &Reach, area: Rect, buffer: &mut Buffer) {
        let [columns, rows] = self.visible_tiles();
        for tile in columns.flat_map(|column| rows.clone().map(move |row| [column, row])) {
            let (mark, style) = match reach.is_reached(tile) {
                Some(true) => ('✓', theme::ACCENT),
                Some(false) if reach.is_complete => ('×', theme::BAD),
                Some(false) => ('?', theme::FAINT),
                None => continue,
            };
            // When tiles are smaller than a cell, the mark could land in the floor's own cell, so it is moved
            // up.
            let lift = (CELL[1] - self.scale).max(0) as f32 / self.scale as f32;
            let position = self.cell_at([tile[0] as f32 + 0.5, tile[1] as f32 + lift], area);
            if let Some(position) = position.filter(|&at| !self.dots.has_a_thing_in(at)) {
                buffer[position].set_char(mark).set_style(style);
            }
        }
    }

    /// Marks deaths and lost presses, except under the player. A fall off the map is marked at the bottom edge.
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

    /// An object to reach is dim if the search has found no way to it.
    pub(super) fn mark_things(&self, lab: &Lab, area: Rect, buffer: &mut Buffer) {
        let mut mark = |point: [f32; 2], mark: char, style: Style| {
            if let Some(position) = self.cell_at(point, area) {
                buffer[position].set_char(mark).set_style(style);
            }
        };
        for thing in lab.level().things_to_reach() {
            let bounds = thing.bounds;
            let middle = bounds.middle();
            match lab.findings().reach() {
                Some(reach) if !reach.has_touched(bounds) => mark(middle, '◇', theme::FAINT),
                _ => mark(middle, '◆', theme::ACCENT),
            }
        }
        let asked = lab.screen().question().map(|question| &question.about);
        let notes = lab.level().source.notes.iter().filter(|note| Some(&note.reading) == asked);
        for area in notes.flat_map(|note| &note.areas) {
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
