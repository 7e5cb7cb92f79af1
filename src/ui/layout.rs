//! Where each panel goes, and what is under the mouse.

use ratatui::layout::{Margin, Position, Rect};

use super::camera::Camera;
use super::world::{CELL, Scene};
use super::{Window, editor, indent, lesson, measured, picker, shows_whole_room, sliders, strip};
use crate::lab::{Lab, Layer, Overlay, Pointer, UnderMouse, View};

pub const SMALLEST: [u16; 2] = [30, 10];

/// The tile widths that the default zoom chooses from, largest first. They are in braille dots, and a
/// terminal cell is two dots wide.
const SCALES: [u16; 6] = [24, 20, 16, 12, 8, 4];
/// The largest tile width, in dots, that the default zoom uses for a level wide enough to scroll. Scrolling
/// larger tiles would send too many bytes to the terminal.
const LARGEST_SCROLLING_SCALE: u16 = 12;
/// Smaller tile widths, in dots. They are used only when the view is zoomed out to show the whole level.
const SMALL_SCALES: [u16; 2] = [2, 1];
/// The default zoom is the largest that shows at least this many tiles, across and up. That is enough to show
/// a long, high jump.
const ENOUGH_TILES: [usize; 2] = [20, 10];

/// The area of the screen that each panel takes. If there is no room for a panel, its area is empty.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The main area, including its border. It shows the world, or another view such as the charts or the
    /// press timing.
    pub stage: Rect,
    /// The side panel, including its border. It shows the sliders and the measured results.
    pub panel: Rect,
    /// The line that shows the measured results when there is no side panel.
    pub summary: Rect,
    pub lesson: Rect,
    /// The line that describes the selected slider.
    pub about: Rect,
    /// The line for messages.
    pub status: Rect,
    pub strip: Rect,
    pub footer: Rect,
    /// The width of a tile in dots.
    pub scale: u16,
    pub(super) camera: Camera,
    /// The index of the first visible row in the list of sliders.
    pub(super) panel_scroll: usize,
}

impl Layout {
    pub fn of(lab: &Lab, window: &Window, area: Rect) -> Option<Self> {
        if area.width < SMALLEST[0] || area.height < SMALLEST[1] {
            return None;
        }
        let is_full = match lab.screen().view() {
            View::World => {
                lab.screen().shows(Layer::FullWindow)
                    || shows_whole_room(lab)
                    || lab.blind().is_some()
            }
            View::Outcome => true,
            // In a narrow window the diagnosis takes the sliders' place, since its sentences need the width.
            View::Diagnosis => area.width < 110,
            View::Charts | View::Timing | View::Metrics => false,
        };
        let panel_width = match area.width {
            _ if is_full => 0,
            _ if area.height < 18 => 0,
            ..76 => 0,
            76..140 => 36,
            _ if lab.lesson().is_some() => 36,
            _ => 44,
        };
        let strip_height = match area.height {
            _ if lab.lesson().is_some() => 0,
            _ if lab.screen().view() != View::World => 0,
            _ if lab.editor().is_some() => 1 + u16::from(area.height >= 20 && area.width < 118),
            _ if is_full => 0,
            ..20 => 0,
            20..24 => 3,
            24..30 => strip::full_height(lab) - 2,
            _ => strip::full_height(lab),
        };
        let lesson = Rect { height: lab.lesson().map_or(0, |_| lesson::height(area)), ..area };
        let mut rest = Rect { y: lesson.bottom(), height: area.height - lesson.height, ..area };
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
        // Leave a column free on the left. The row numbers are drawn on the border, but they are two cells
        // wide and the border is only one.
        let stage =
            indent(stage, u16::from(lab.screen().view() == View::World && lab.blind().is_none()));
        let panel = Rect { x: stage.right(), width: panel_width, ..rest };
        let scale = scale(lab, stage.inner(Margin::new(1, 1)));
        let Window { camera, panel_scroll, .. } = *window;
        Some(Self {
            stage,
            panel,
            summary,
            lesson,
            about,
            status,
            strip,
            footer,
            scale,
            camera,
            panel_scroll,
        })
    }

    pub fn world(&self) -> Rect {
        self.stage.inner(Margin::new(1, 1))
    }

    /// The areas of the screen whose contents often scroll sideways.
    pub(super) fn scrolling(&self, lab: &Lab) -> Vec<Rect> {
        let shows_world = lab.screen().view() == View::World && !lab.screen().is_covered();
        if shows_world { vec![self.world(), strip::lanes_area(self.strip)] } else { Vec::new() }
    }

    pub(super) fn above_footer(&self) -> Rect {
        Rect { y: self.lesson.y, height: self.footer.y - self.lesson.y, ..self.footer }
    }

    /// Splits the side panel into two areas: one for the sliders, and one for the measured results.
    pub(super) fn panel_parts(&self, lab: &Lab) -> [Rect; 2] {
        let inner = self.panel.inner(Margin::new(1, 1));
        let results = measured::height(lab).min(inner.height.saturating_sub(4));
        let sliders = Rect { height: inner.height.saturating_sub(results + 1), ..inner };
        [sliders, Rect { y: inner.bottom() - results, height: results, ..inner }]
    }

    /// The width and the height of the world's view, in tiles.
    pub(super) fn viewport(&self) -> [f32; 2] {
        tiles_in(self.world(), self.scale)
    }

    /// The area that holds the sliders' tracks, which are the bars that their handles move along.
    pub(super) fn track(&self, lab: &Lab) -> Rect {
        sliders::track_of(self.panel_parts(lab)[0])
    }

    /// The distance, in tiles, from the left edge of the view to the middle of the screen column `column`.
    pub(super) fn tiles_across(&self, column: u16) -> f32 {
        let cells = f32::from(column) + 0.5 - f32::from(self.world().x);
        cells * CELL[0] as f32 / f32::from(self.scale)
    }

    pub fn pointer(&self, lab: &Lab, at: Position) -> Pointer {
        let track = self.track(lab);
        let world = self.world();
        let inside = Position::new(
            at.x.clamp(world.x, world.right() - 1),
            at.y.clamp(world.y, world.bottom() - 1),
        );
        Pointer {
            target: self.target(lab, at),
            column: at.x,
            along_track: (f32::from(at.x) - f32::from(track.x)) / f32::from(track.width.max(2) - 1),
            tile: Scene::blank(lab, self, CELL).tile_in(world, inside),
            is_modified: false,
        }
    }

    fn target(&self, lab: &Lab, at: Position) -> UnderMouse {
        let [sliders, _] = self.panel_parts(lab);
        if let Some(Overlay::Picker(picker)) = lab.screen().overlay() {
            picker::line_at(picker, self.above_footer(), at)
                .map_or(UnderMouse::Nothing, UnderMouse::Line)
        } else if lab.screen().is_covered() {
            UnderMouse::Nothing
        } else if self.stage.contains(at) && (lab.editor().is_none() || self.world().contains(at)) {
            UnderMouse::World
        } else if sliders.contains(at) {
            sliders::target(lab, self, at)
        } else if let Some(editor) = lab.editor() {
            editor::brush_at(editor, self.strip, at).map_or(UnderMouse::Nothing, UnderMouse::Brush)
        } else if self.strip.contains(at) {
            strip::target(lab, self.strip, at.x)
        } else {
            UnderMouse::Nothing
        }
    }
}

fn tiles_in(world: Rect, scale: u16) -> [f32; 2] {
    let cells = [world.width, world.height];
    [0, 1].map(|axis| f32::from(cells[axis]) * CELL[axis] as f32 / f32::from(scale))
}

fn scale(lab: &Lab, world: Rect) -> u16 {
    let room = [lab.level().width(), lab.level().height()];
    let shows = |scale, tiles: [usize; 2]| {
        tiles_in(world, scale).into_iter().zip(tiles).all(|(shown, wanted)| shown >= wanted as f32)
    };
    if shows_whole_room(lab) {
        let mut scales = SCALES.into_iter().chain(SMALL_SCALES);
        return scales.find(|&scale| shows(scale, room)).unwrap_or(1);
    }
    // A small level gets a closer zoom, except in the editor. There the zoom must not depend on the map's
    // size, or the map would move under the mouse when painting makes the map larger.
    let is_small = room[0] <= ENOUGH_TILES[0] && lab.editor().is_none();
    let wanted = if is_small { [room[0], ENOUGH_TILES[1] - 1] } else { ENOUGH_TILES };
    let suits =
        |&scale: &u16| shows(scale, wanted) && (is_small || scale <= LARGEST_SCROLLING_SCALE);
    match lab.settings().zoom {
        0 => SCALES.into_iter().find(suits).unwrap_or(4),
        zoom => 4 * u16::from(zoom),
    }
}
