//! The camera, which decides what part of the level is on screen. It reads the simulation's state and never
//! changes it.

use crate::lab::{CameraTuning, Setup};
use crate::sim::{Frame, JumpKind, Level};

/// On a slow connection, the camera does not scroll. It jumps when the player comes within this distance of
/// the view's left or right edge. The distance is a fraction of the view's width.
const PAGE_EDGE: f32 = 0.15;
/// After the camera jumps sideways, the middle of the view is this far ahead of the player. The distance is a
/// fraction of the view's width.
const PAGE_LEAD: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default)]
pub struct Camera {
    /// The size of the view, in tiles.
    viewport: [f32; 2],
    /// The middle of the dead zone. It is `None` while the camera is not following the player.
    focus: Option<[f32; 2]>,
    /// The side on which the player last pushed against the edge of the dead zone: -1 for left, and 1 for
    /// right.
    heading: f32,
    centre: [f32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    OneTick,
    AtOnce,
}

impl Camera {
    pub fn resize(&mut self, viewport: [f32; 2]) {
        if viewport != self.viewport {
            self.viewport = viewport;
            self.let_go();
        }
    }

    pub fn viewport(&self) -> [f32; 2] {
        self.viewport
    }

    /// The bottom-left corner of the view, in tiles.
    pub fn corner(&self) -> [f32; 2] {
        [0, 1].map(|axis| self.centre[axis] - self.viewport[axis] / 2.0)
    }

    pub fn shift(&mut self, by: [f32; 2]) {
        self.centre = [self.centre[0] + by[0], self.centre[1] + by[1]];
    }

    /// Moves the camera just far enough to show `tile` with a margin round it.
    pub fn keep_in_view(&mut self, tile: [i32; 2]) {
        self.focus = None;
        for (axis, tile) in tile.into_iter().enumerate() {
            let tile = tile as f32;
            let half = self.viewport[axis] / 2.0;
            let margin = (self.viewport[axis] / 5.0).floor();
            let corner = (self.centre[axis] - half)
                .max(tile + 1.0 + margin - 2.0 * half)
                .min((tile - margin).max(tile.min(0.0)));
            self.centre[axis] = corner.max(tile.min(0.0)) + half;
        }
    }

    pub fn can_show_all(&self, level: &Level) -> bool {
        self.viewport[0] >= level.width() as f32 && self.viewport[1] >= level.height() as f32
    }

    pub fn show_all(&mut self, level: &Level) {
        self.focus = None;
        self.centre = [level.width() as f32 / 2.0, self.viewport[1] / 2.0];
    }

    /// Stops following the player, and leaves the camera where it is. The next call to `follow` cuts straight
    /// to the player, with no smoothing.
    pub fn let_go(&mut self) {
        self.focus = None;
    }

    pub fn follow(&mut self, frame: &Frame, setup: &Setup, tuning: &CameraTuning, pace: Pace) {
        let (state, [width, height]) = (&frame.state, self.viewport);
        let is_cut = frame.events.respawned || self.focus.is_none();
        if is_cut {
            self.focus = None;
            self.heading = 1.0;
        }
        let focus = self.focus.get_or_insert([state.x, state.y]);
        let drag = |focus: f32, to: f32| {
            focus.clamp(to - tuning.dead_zone / 2.0, to + tuning.dead_zone / 2.0)
        };
        let pushed_to = drag(focus[0], state.x);
        if pushed_to != focus[0] && pace == Pace::OneTick {
            self.heading = (pushed_to - focus[0]).signum();
        }
        focus[0] = pushed_to;
        // With `follow_on_landing`, the camera waits for a landing before it moves vertically. But it always
        // follows a fall below the last floor, since the user needs to see what is below.
        let has_landed = state.has_footing() || frame.events.jumped == Some(JumpKind::Wall);
        if has_landed || !tuning.follow_on_landing || state.y < focus[1] {
            focus[1] = drag(focus[1], state.y);
        }

        // The camera aims a little above the player. During a fall, it aims below the player instead.
        let sky = if state.vy < 0.0 && state.y < focus[1] - tuning.dead_zone / 2.0 + 0.01 {
            -0.25
        } else {
            0.15
        };
        let wanted = [focus[0] + self.heading * tuning.look_ahead, focus[1] + sky * height];
        let share = match pace {
            Pace::OneTick if !is_cut => {
                1.0 - (-setup.controller.seconds(1) as f32 / tuning.smoothing).exp()
            }
            _ => 1.0,
        };

        let body = setup.controller.body(state.x, state.y);
        let level_height = setup.level.height() as f32;
        let keep_in_view = |centre: f32, size: f32, low: f32, high: f32| {
            let slack = (size / 2.0 - size / 6.0).max(0.0);
            centre.min(low + slack).max(high - slack)
        };
        let [x, y] =
            [0, 1].map(|axis| self.centre[axis] + (wanted[axis] - self.centre[axis]) * share);
        // The player can jump above the top of the map. The view stops 2 tiles above the map, and rises
        // further only if the player would otherwise go out of view.
        let y =
            keep_in_view(y.min(level_height + 2.0 - height / 2.0), height, body.bottom, body.top);
        let x = keep_in_view(x, width, body.left, body.right);
        self.centre = self.within_level([x, y], setup);
    }

    /// Keeps the camera still until the player nears an edge of the view, and then moves the camera by most
    /// of a screen at once. This sends one large screen update to the terminal, where scrolling would send
    /// many.
    pub fn turn_pages(&mut self, frame: &Frame, setup: &Setup) {
        let (state, [width, height]) = (&frame.state, self.viewport);
        let body = setup.controller.body(state.x, state.y);
        let is_new = self.focus.replace([state.x, state.y]).is_none();
        let [left, bottom] = self.corner();
        let [mut x, mut y] = self.centre;
        if is_new || body.right > left + width * (1.0 - PAGE_EDGE) || state.x < left - 1.0 {
            x = state.x + width * PAGE_LEAD;
        } else if body.left < left + width * PAGE_EDGE {
            x = state.x - width * PAGE_LEAD;
        }
        let is_high = state.has_footing() && state.y > bottom + height * 0.7;
        if is_new || is_high || body.top > bottom + height {
            y = state.y + height * 0.15;
        } else if body.bottom < bottom + 1.0 {
            y = state.y - height * 0.15;
        }
        self.centre = self.within_level([x, y], setup);
    }

    fn within_level(&self, [x, y]: [f32; 2], setup: &Setup) -> [f32; 2] {
        let ([width, height], level_width) = (self.viewport, setup.level.width() as f32);
        let x = if level_width > width {
            x.clamp(width / 2.0, level_width - width / 2.0)
        } else {
            level_width / 2.0
        };
        [x, y.max(height / 2.0)]
    }
}
