//! Where each panel goes, and what is under the mouse.

use ratatui::layout::{Margin, Position, Rect};

use super::world::{CELL, Scene};
use super::{editor, help, knobs, lesson, measured, picker, strip};
use crate::lab::{Fit, Lab, Layer, Overlay, Pointer, UnderMouse, View};

pub const SMALLEST: [u16; 2] = [30, 10];

/// The default zoom is the largest that shows this many tiles.
const ENOUGH_TILES: [u16; 2] = [21, 11];

/// A panel that there is no room for has an empty area.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The world, the charts or the timing view, with its frame.
    pub stage: Rect,
    /// The knobs and the measured results, with their frame.
    pub panel: Rect,
    /// The measured results on one line, when there is no panel.
    pub summary: Rect,
    pub about: Rect,
    pub status: Rect,
    pub strip: Rect,
    pub footer: Rect,
    /// A tile is `2 × zoom` cells wide and `zoom` high.
    pub zoom: u16,
}

impl Layout {
    pub fn of(lab: &Lab, area: Rect) -> Option<Self> {
        if area.width < SMALLEST[0] || area.height < SMALLEST[1] {
            return None;
        }
        let is_full = match lab.screen().view() {
            View::World => lab.screen().shows(Layer::FullWindow) || lab.blind().is_some(),
            View::Outcome => true,
            // Its sentences need the width.
            View::Diagnosis => area.width < 110,
            View::Charts | View::Timing | View::Metrics => false,
        };
        let panel_width = match area.width {
            _ if is_full => 0,
            _ if area.height < 18 => 0,
            ..76 => 0,
            76..140 => 32,
            _ => 40,
        };
        let strip_height = match area.height {
            _ if lab.lesson().is_some() => lesson::height(area),
            _ if lab.screen().view() != View::World => 0,
            _ if lab.editor().is_some() => 1 + u16::from(area.height >= 20 && area.width < 118),
            _ if is_full => 0,
            ..20 => 0,
            20..24 => 3,
            24..30 => strip::full_height(lab) - 2,
            _ => strip::full_height(lab),
        };
        let mut rest = area;
        let mut take = |height: u16| {
            rest.height -= height;
            Rect { y: rest.bottom(), height, ..rest }
        };
        let footer = take(1);
        let strip = take(strip_height);
        let status = take(1);
        let about = take(u16::from(!is_full));
        let summary = take(u16::from(panel_width == 0 && !is_full));
        let stage = Rect { width: rest.width - panel_width, ..rest };
        let panel = Rect { x: stage.right(), width: panel_width, ..rest };
        let zoom = match lab.settings().zoom {
            0 => ((stage.width - 2) / (2 * ENOUGH_TILES[0]))
                .min((stage.height - 2) / ENOUGH_TILES[1])
                .clamp(1, 3),
            zoom => zoom.into(),
        };
        Some(Self { stage, panel, summary, about, status, strip, footer, zoom })
    }

    pub fn world(&self) -> Rect {
        self.stage.inner(Margin::new(1, 1))
    }

    /// The parts of the screen that often move sideways as a whole.
    pub(super) fn scrolling(&self, lab: &Lab) -> Vec<Rect> {
        let shows_world = lab.screen().view() == View::World && !lab.screen().is_covered();
        if shows_world { vec![self.world(), strip::lanes_area(self.strip)] } else { Vec::new() }
    }

    pub(super) fn above_footer(&self) -> Rect {
        Rect { y: self.stage.y, height: self.footer.y - self.stage.y, ..self.footer }
    }

    /// The rows of the panel that hold knobs, and those that hold measured results.
    pub(super) fn panel_parts(&self, lab: &Lab) -> [Rect; 2] {
        let inner = self.panel.inner(Margin::new(1, 1));
        let results = measured::height(lab).min(inner.height.saturating_sub(4));
        let knobs = Rect { height: inner.height.saturating_sub(results + 1), ..inner };
        [knobs, Rect { y: inner.bottom() - results, height: results, ..inner }]
    }

    /// The size of the world in tiles.
    fn viewport(&self) -> [f32; 2] {
        let world = self.world();
        let zoom = f32::from(self.zoom);
        [f32::from(world.width) / (2.0 * zoom), f32::from(world.height) / zoom]
    }

    pub fn fit(&self, lab: &Lab) -> Fit {
        let [knobs, _] = self.panel_parts(lab);
        Fit {
            tiles: self.viewport(),
            panel_scroll: knobs::scroll(lab, knobs),
            help_overflow: match lab.screen().overlay() {
                Some(&Overlay::Help(page)) => help::overflow(lab, page, self.above_footer()),
                _ => 0,
            },
            track_cells: knobs::slider(knobs).width.into(),
        }
    }

    pub fn pointer(&self, lab: &Lab, at: Position) -> Pointer {
        let slider = knobs::slider(self.panel_parts(lab)[0]);
        let world = self.world();
        let inside = Position::new(
            at.x.clamp(world.x, world.right() - 1),
            at.y.clamp(world.y, world.bottom() - 1),
        );
        Pointer {
            target: self.target(lab, at),
            column: at.x,
            along_slider: (f32::from(at.x) - f32::from(slider.x))
                / f32::from(slider.width.max(2) - 1),
            tile: Scene::blank(lab, self, CELL).tile_in(world, inside),
            across: (f32::from(at.x) + 0.5 - f32::from(world.x)) / f32::from(2 * self.zoom),
            is_modified: false,
        }
    }

    fn target(&self, lab: &Lab, at: Position) -> UnderMouse {
        let [knobs, _] = self.panel_parts(lab);
        if let Some(Overlay::Picker(picker)) = lab.screen().overlay() {
            picker::line_at(picker, self.above_footer(), at)
                .map_or(UnderMouse::Nothing, UnderMouse::Line)
        } else if lab.screen().is_covered() {
            UnderMouse::Nothing
        } else if self.stage.contains(at) && (lab.editor().is_none() || self.world().contains(at)) {
            UnderMouse::World
        } else if knobs.contains(at) {
            knobs::target(lab, knobs, at)
        } else if let Some(editor) = lab.editor() {
            editor::brush_at(editor, self.strip, at).map_or(UnderMouse::Nothing, UnderMouse::Brush)
        } else if self.strip.contains(at) && lab.lesson().is_none() {
            strip::target(lab, self.strip, at.x)
        } else {
            UnderMouse::Nothing
        }
    }
}
