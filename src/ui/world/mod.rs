//! Draws the level, the player, and the player's past and predicted paths, on a canvas of braille dots.

mod border;
mod grace;
mod marks;
mod player;
mod things;
mod tiles;

use std::ops::RangeInclusive;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

pub use border::draw_frame;

use super::dots::{Dots, Ink};
use super::{Layout, editor, put, theme};
use crate::analysis::route::TakeOffs;
use crate::lab::{Glyphs, Lab, Layer};
use crate::sim::{Controller, Frame, JumpKind, State};

/// The trail behind the player shows this many seconds of movement. Time spent standing still does not count
/// towards this, so the trail stays on screen when the player stops.
const TRAIL: f32 = 1.5;

/// The width and height of a terminal cell, in braille dots. The camera moves by whole cells, so that the
/// edges of tiles line up with the edges of cells, unless a tile is smaller than a cell.
pub const CELL: [i32; 2] = [2, 4];

pub fn draw(lab: &Lab, layout: &Layout, buffer: &mut Buffer) {
    let scene = Scene::of(lab, layout, CELL);
    scene.dots.render(lab.settings(), buffer);
    if let Some(reach) = lab.findings().reach().filter(|_| lab.findings().shows_reach()) {
        scene.mark_floors(reach, layout.world(), buffer);
    }
    if lab.screen().shows(Layer::Mishaps) {
        scene.mark_mishaps(lab, layout.world(), buffer);
    }
    scene.mark_objects(lab, layout.world(), buffer);
    if let Some(editor) = lab.editor() {
        editor::draw_cursor(editor, &scene, layout.world(), buffer);
    } else if let Some(frame) = lab.play().ghost().and_then(|ghost| ghost.frame()) {
        scene.point_at_ghost(frame, layout.world(), buffer);
    }
}

pub struct Scene {
    pub dots: Dots,
    /// The position in the level, in dots, of the view's bottom-left corner.
    origin: [i32; 2],
    /// The width of a tile in dots.
    scale: i32,
    glyphs: Glyphs,
}

impl Scene {
    /// Paints the world. The camera's position is rounded to a multiple of `stride` dots on each axis.
    pub fn of(lab: &Lab, layout: &Layout, stride: [i32; 2]) -> Self {
        let mut scene = Self::blank(lab, layout, stride);
        scene.paint(lab);
        scene
    }

    pub fn blank(lab: &Lab, layout: &Layout, stride: [i32; 2]) -> Self {
        let scale = i32::from(layout.scale);
        let corner = layout.camera.corner();
        let strides =
            |axis: usize| (corner[axis] * scale as f32 / stride[axis] as f32).round() as i32;
        let origin = [0, 1].map(|axis| strides(axis) * stride[axis]);
        let mut dots = Dots::new(layout.world());
        dots.has_solid_ground = scale < CELL[1];
        Self { dots, origin, scale, glyphs: lab.settings().glyphs }
    }

    /// The position in the level, in dots, of the bottom-left corner of the cell at `position`. `area` is the
    /// part of the screen that shows the world.
    fn dot_in(&self, area: Rect, position: Position) -> [i32; 2] {
        let cells = [position.x - area.x, area.bottom() - 1 - position.y];
        [0, 1].map(|axis| self.origin[axis] + CELL[axis] * i32::from(cells[axis]))
    }

    pub fn tile_in(&self, area: Rect, position: Position) -> [i32; 2] {
        self.dot_in(area, position).map(|dots| dots.div_euclid(self.scale))
    }

    pub fn visible_tiles(&self) -> [RangeInclusive<i32>; 2] {
        let origin = self.origin;
        let size = self.dots.size();
        [0, 1].map(|axis| {
            origin[axis].div_euclid(self.scale)..=(origin[axis] + size[axis]).div_euclid(self.scale)
        })
    }

    /// Paints the tiles, the things and the moving platforms, as they are on the tick of `state`.
    pub fn paint_level(&mut self, lab: &Lab, state: &State) {
        self.tiles(lab);
        self.things(lab, state);
        for platform in lab.level().platforms() {
            let [left, top] = self.at(lab.controller().platform_position(platform, state));
            let thickness = self.scale / 4 + 1;
            let size = [self.length(platform.width), thickness];
            self.dots.fill([left, top - thickness], size, Ink::Platform, |_, _| true);
        }
    }

    fn paint(&mut self, lab: &Lab) {
        let level = lab.level();
        // The editor shows the platforms and the player where they are at the start.
        let start = Frame::start(lab.controller().spawn_state(level));
        let state = if lab.editor().is_some() { &start.state } else { &lab.frame().state };
        self.paint_level(lab, state);
        if let Some(editor) = lab.editor() {
            editor::paint(lab, editor, self);
            return self.body(lab.controller(), &start, [1.0; 2], Ink::Player);
        }
        if let Some(take_offs) = lab.findings().take_offs() {
            self.take_offs(take_offs);
        }
        self.grace(lab);

        let past = lab.timeline().past();
        let recent = past.windows(2).rev().take(lab.controller().ticks(20.0));
        let moved = recent.filter(|pair| {
            (pair[0].state.x, pair[0].state.y) != (pair[1].state.x, pair[1].state.y)
        });
        if lab.transport().is_paused() || !lab.is_thrifty() {
            let frames = moved.take(lab.controller().ticks(TRAIL)).map(|pair| &pair[1]);
            self.trail(lab.controller(), frames, Ink::Faint);
        }

        if lab.transport().is_paused() {
            self.path(lab.play().outlook().old_path_ahead().copied(), Ink::Faint, 2);
            if let Some(ghost) = lab.play().ghost() {
                self.path(lab.play().outlook().ghost_path_ahead(ghost), Ink::GhostPath, 2);
            }
            self.path(lab.play().outlook().path_ahead(), Ink::Path, 1);
        }
        if lab.screen().shows(Layer::Arcs) {
            for arc in lab.play().outlook().arcs() {
                self.path(arc.into_iter(), Ink::Path, 1);
            }
        }
        if let Some((ghost, frame)) =
            lab.play().ghost().and_then(|ghost| Some((ghost, ghost.frame()?)))
        {
            self.trail(ghost.controller(), ghost.trail(), Ink::GhostPath);
            self.body(ghost.controller(), frame, [1.0; 2], Ink::Ghost);
        }
        self.player(lab);
    }

    /// If the ghost is out of view, draws an arrow at the edge of the view that points towards the ghost.
    fn point_at_ghost(&self, frame: &Frame, area: Rect, buffer: &mut Buffer) {
        let [x, y] = self.at([frame.state.x, frame.state.y + 0.4]);
        let [width, height] = self.dots.size();
        let text = match () {
            () if x < 0 => "◀B",
            () if x >= width => "B▶",
            () if y < 0 => "B▼",
            () if y >= height => "B▲",
            () => return,
        };
        let column = (x / CELL[0]).clamp(0, i32::from(area.width) - 2) as u16;
        let row = (y / CELL[1]).clamp(0, i32::from(area.height) - 1) as u16;
        put(buffer, Rect::new(area.x + column, area.bottom() - 1 - row, 2, 1), text, theme::OTHER);
    }

    fn length(&self, tiles: f32) -> i32 {
        ((tiles * self.scale as f32).round() as i32).max(1)
    }

    pub(super) fn at(&self, point: [f32; 2]) -> [i32; 2] {
        [0, 1].map(|axis| {
            ((point[axis] * self.scale as f32).round() as i32).saturating_sub(self.origin[axis])
        })
    }

    /// While paused just before a jump, draws a bar over the stretch of floor from which that jump would
    /// succeed. The bar is dotted where the jump succeeds only because of coyote time.
    fn take_offs(&mut self, take_offs: &TakeOffs) {
        for pair in take_offs.places.windows(2).chain(take_offs.places.chunks(1)) {
            let (first, last) = (pair[0], pair[pair.len() - 1]);
            let is_coyote = last.kind == Some(JumpKind::Coyote);
            let floor = take_offs.places.iter().rfind(|place| place.kind != Some(JumpKind::Coyote));
            let height = floor.filter(|_| is_coyote).map(|place| place.feet[1]);
            let [from, to] = [first, last]
                .map(|place| self.at([place.feet[0], height.unwrap_or(place.feet[1])]));
            for dot in Dots::line(from, to).chain([to]) {
                let ink = if is_coyote { Ink::Grace } else { Ink::Platform };
                self.dots.fill(dot, [1, 2], ink, |_, y| !is_coyote || (dot[0] + y) % 2 == 0);
            }
        }
    }

    /// Draws a trail of dots at regular intervals of time, so that the gaps between the dots show the speed.
    fn trail<'a>(
        &mut self,
        controller: &Controller,
        frames: impl Iterator<Item = &'a Frame>,
        ink: Ink,
    ) {
        for Frame { state, .. } in frames {
            let gap = controller.ticks(if state.grounded { 0.1 } else { 0.033 }).max(1);
            if (state.clock as usize).is_multiple_of(gap) {
                self.dots.dot(self.at([state.x, state.y]), ink);
            }
        }
    }

    /// Draws a line through the positions of the player's feet in `frames`. `every` is the spacing of the
    /// dots: 1 gives a solid line, and 2 draws every second dot.
    pub(super) fn path(&mut self, frames: impl Iterator<Item = Frame>, ink: Ink, every: usize) {
        self.line(frames.map(|frame| [frame.state.x, frame.state.y]), ink, every);
    }

    pub(super) fn line(&mut self, points: impl Iterator<Item = [f32; 2]>, ink: Ink, every: usize) {
        let points: Vec<_> = points.map(|point| self.at(point)).collect();
        let line = points.windows(2).flat_map(|pair| Dots::line(pair[0], pair[1]));
        for dot in line.step_by(every) {
            self.dots.dot(dot, ink);
        }
    }
}
