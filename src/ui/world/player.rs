//! Draws the player and its effects: dust, the dash trail, and the pieces that fly out after a death.

use super::Scene;
use crate::lab::{Glyphs, Lab};
use crate::sim::{Activity, Controller, Frame, Params};
use crate::ui::dots::Ink;
use crate::ui::shown_params;

/// Half the height of a terminal cell, in braille dots. The player's stripes and eye are this tall, so that
/// they still show when block characters are used instead of braille.
const BLOCK: i32 = 2;

impl Scene {
    pub(super) fn player(&mut self, lab: &Lab) {
        let controller = lab.controller();
        let past = lab.timeline().past();
        let Some(feedback) = lab.feedback() else {
            return self.body(controller, lab.frame(), [1.0; 2], Ink::Player);
        };
        for speck in feedback.dust(past, controller, lab.level()) {
            self.dots.dot(self.at(speck), Ink::Faint);
        }
        for frame in feedback.dash_trail(past, controller) {
            let (corner, size) = self.outline(controller.params(), frame, [1.0; 2]);
            self.dots
                .fill(corner, size, Ink::Spark, |x, y| y % 2 == 0 && (corner[0] + x + y) % 3 == 0);
        }
        for piece in feedback.pieces(past, controller) {
            self.dots.fill(self.at(piece), [1 + self.scale / 8; 2], Ink::Spark, |_, _| true);
        }
        self.body(controller, lab.frame(), feedback.shape(past, controller), Ink::Player);
    }

    /// Draws the player for a blind comparison, where the user must not see which of two presets is in play.
    /// The player is a plain box, of the same size for both presets. Squash and dust are left out, since they
    /// would reveal the preset.
    pub fn disguised_player(&mut self, lab: &Lab) {
        let (corner, size) = self.outline(&shown_params(lab), lab.frame(), [1.0; 2]);
        self.dots.fill(corner, size, Ink::Player, |_, _| true);
    }

    /// Returns the player's bottom-left corner and the player's size, both in dots. The position and the size
    /// are rounded separately, so the size never flickers as the player moves.
    fn outline(
        &self,
        params: &Params,
        Frame { state, .. }: &Frame,
        shape: [f32; 2],
    ) -> ([i32; 2], [i32; 2]) {
        let size = [params.body_width * shape[0], params.body_height * shape[1]];
        let width = self.length(size[0]);
        let half_width = width as f32 / 2.0 / self.scale as f32;
        let [left, _] = self.at([state.x - half_width, state.y]);
        let step = if self.glyphs == Glyphs::Blocks { BLOCK } else { 1 };
        let in_steps = |tiles: f32| (tiles * self.scale as f32 / step as f32).round() as i32;
        let bottom = in_steps(state.y).saturating_mul(step).saturating_sub(self.origin[1]);
        ([left, bottom], [width, step * in_steps(size[1]).max(1)])
    }

    /// Draws the player or the ghost. `shape` holds the factors by which the width and the height are scaled,
    /// for squash and stretch.
    pub(super) fn body(
        &mut self,
        controller: &Controller,
        frame: &Frame,
        shape: [f32; 2],
        ink: Ink,
    ) {
        let (corner, size @ [width, height]) = self.outline(controller.params(), frame, shape);
        let faces_right = frame.state.facing() > 0.0;
        let is_spent = controller.params().has_dash() && controller.dashes_left(&frame.state) == 0;
        let activity = frame.activity();

        let rim = if ink.is_player() && self.glyphs == Glyphs::Blocks { BLOCK } else { 1 };
        let is_edge = |x, y| x == 0 || y < rim || x == width - 1 || y >= height - rim;
        let is_eye =
            |x, y| is_eye(if faces_right { width - 1 - x } else { x }, height - 1 - y, size);
        // Each state of the player has its own pattern, so that the states can be told apart without colour.
        let is_lit = |x, y: i32| match activity {
            _ if ink == Ink::Ghost => is_edge(x, y),
            Activity::Dashing => y / BLOCK % 2 == 0,
            Activity::Climbing => y < height - BLOCK || x == 0 || x == width - 1,
            _ if is_spent => is_edge(x, y) || is_eye(x, y),
            _ => !is_eye(x, y),
        };
        let ink = if is_spent && ink == Ink::Player { Ink::SpentPlayer } else { ink };
        self.dots.fill(corner, size, ink, is_lit);

        if activity == Activity::Sliding {
            // During a wall slide, draw scratches on the wall above the player's head.
            let at_wall = corner[0] + if faces_right { width - 1 } else { 0 };
            let above = [at_wall, corner[1] + height];
            self.dots.fill(above, [1, self.scale + 2], Ink::Path, |_, y| y % 2 == 1);
        }
    }
}

/// Whether a dot is part of the eye. Dots are counted from the top corner on the side that the player faces. A
/// small player has no eye.
fn is_eye(from_front: i32, from_top: i32, [width, height]: [i32; 2]) -> bool {
    width >= 5 && height >= 3 * BLOCK && (1..3).contains(&from_front) && from_top / BLOCK == 1
}
