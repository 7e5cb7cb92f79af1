//! Finding a clear place for a body that is in a wall, or whose head clips a corner.

use crate::sim::collision::SKIN;
use crate::sim::{Controller, Level};

/// How far a body that is stuck in a wall may be moved to free it, in tiles.
const FURTHEST_PUSH: i32 = 4;

impl Controller {
    /// The nearest clear place that is flush with tile edges or a slope, if there is one near.
    pub(in crate::sim) fn way_out(&self, level: &Level, x: f32, y: f32) -> Option<[f32; 2]> {
        let body = self.body(x, y);
        let edges = |low: f32, high: f32| {
            let shifts = (0..FURTHEST_PUSH).map(|tiles| tiles as f32);
            shifts.flat_map(move |n| [low.ceil() - low + n, high.floor() - high - n]).chain([0.0])
        };
        let onto_slope = |dx: f32| Some(level.slope_around(self.body(x + dx, y))? - y);
        let ups = |dx| edges(body.bottom, body.top).chain(onto_slope(dx)).map(move |dy| (dx, dy));
        let (dx, dy) = edges(body.left, body.right)
            .flat_map(ups)
            .filter(|(dx, dy)| y + dy >= 0.0 && !level.blocks(self.body(x + dx, y + dy)))
            .min_by(|a, b| (a.0.abs() + a.1.abs()).total_cmp(&(b.0.abs() + b.1.abs())))?;
        Some([x + dx, y + dy])
    }

    /// The nearest x within `corner_correction` from which the head can rise to `top`. Of two equal
    /// ways, it is the one that the body heads for.
    pub(super) fn way_round_corner(
        &self,
        level: &Level,
        [x, y]: [f32; 2],
        top: f32,
        heads_right: bool,
    ) -> Option<f32> {
        let body = self.body(x, y);
        let half_width = self.params().body_width / 2.0;
        let reach = self.params().corner_correction + SKIN;
        let first_clear = |edge: f32, direction: f32| {
            (0..u16::MAX)
                .map(|tiles| edge + direction * (f32::from(tiles) + half_width))
                .take_while(|&to| (to - x).abs() <= reach)
                .take_while(|&to| !level.blocks(body.union(self.body(to, y))))
                .find(|&to| level.ceiling(&self.body(to, y).span(), top).is_none())
        };
        let left = first_clear(body.columns().end as f32 - 1.0, -1.0);
        let right = first_clear(body.columns().start as f32 + 1.0, 1.0);
        let options = if heads_right { [right, left] } else { [left, right] };
        options.into_iter().flatten().min_by(|a, b| (a - x).abs().total_cmp(&(b - x).abs()))
    }
}
