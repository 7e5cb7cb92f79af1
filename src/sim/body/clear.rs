//! Finding a clear place for a body that is in a wall, or whose head clips a corner.

use crate::sim::Rect;
use crate::sim::collision::SKIN;
use crate::sim::world::World;

/// How far a body that is stuck in a wall may be moved to free it, in tiles.
const FURTHEST_PUSH: i32 = 4;
/// A stuck body is tried against the edges of this many of the things that it is in.
const MOST_THINGS_TRIED: usize = 16;

impl World<'_> {
    /// The nearest clear place that is flush with an edge or a slope, if there is one near.
    pub(in crate::sim) fn way_out(self, x: f32, y: f32) -> Option<[f32; 2]> {
        let body_at = |x, y| self.controller.body(x, y);
        let body = body_at(x, y);
        let edges = |low: f32, high: f32| {
            let shifts = (0..FURTHEST_PUSH).map(|tiles| tiles as f32);
            shifts.flat_map(move |n| [low.ceil() - low + n, high.floor() - high - n]).chain([0.0])
        };
        let things =
            || self.things_in(body).filter(|thing| thing.is_solid()).take(MOST_THINGS_TRIED);
        let is_near = |shift: &f32| shift.abs() <= FURTHEST_PUSH as f32;
        let beside =
            things().flat_map(|thing| [thing.rect.right - body.left, thing.rect.left - body.right]);
        let ups = |dx: f32| {
            let moved = body_at(x + dx, y);
            let onto_slope = self.level.slope_around(moved).map(|top| top - y);
            let past_things = things()
                .flat_map(move |thing| [thing.top_under(moved) - y, thing.rect.bottom - body.top]);
            let all =
                edges(body.bottom, body.top).chain(onto_slope).chain(past_things.filter(is_near));
            all.map(move |dy| (dx, dy))
        };
        let (dx, dy) = edges(body.left, body.right)
            .chain(beside.filter(is_near))
            .flat_map(ups)
            .filter(|(dx, dy)| y + dy >= 0.0 && !self.blocks(body_at(x + dx, y + dy)))
            .min_by(|a, b| (a.0.abs() + a.1.abs()).total_cmp(&(b.0.abs() + b.1.abs())))?;
        Some([x + dx, y + dy])
    }

    /// The nearest x within `corner_correction` from which the head can rise to `top`. Of two equal
    /// ways, it is the one that the body heads for.
    pub(super) fn way_round_corner(
        self,
        [x, y]: [f32; 2],
        top: f32,
        heads_right: bool,
    ) -> Option<f32> {
        let body_at = |x| self.controller.body(x, y);
        let body = body_at(x);
        let params = self.controller.params();
        let half_width = params.body_width / 2.0;
        let reach = params.corner_correction + SKIN;
        let is_near = |to: &f32| (to - x).abs() <= reach;
        let can_get_to = |&to: &f32| !self.blocks(body.union(body_at(to)));
        let has_headroom = |&to: &f32| self.ceiling(body_at(to), top).is_none();
        let nearest = |a: &f32, b: &f32| (a - x).abs().total_cmp(&(b - x).abs());
        let first_clear = |edge: f32, direction: f32| {
            let beside_tiles = (0..u16::MAX)
                .map(|tiles| edge + direction * (f32::from(tiles) + half_width))
                .take_while(is_near)
                .take_while(can_get_to)
                .find(has_headroom);
            let things = self.things_in(Rect { top, ..body.grown(reach, 0.0) });
            let sides = things
                .map(|thing| if direction < 0.0 { thing.rect.left } else { thing.rect.right });
            let beside_things = sides.map(|side| side + direction * half_width).filter(is_near);
            beside_things
                .filter(can_get_to)
                .filter(has_headroom)
                .chain(beside_tiles)
                .min_by(nearest)
        };
        let left = first_clear(body.columns().end as f32 - 1.0, -1.0);
        let right = first_clear(body.columns().start as f32 + 1.0, 1.0);
        let options = if heads_right { [right, left] } else { [left, right] };
        options.into_iter().flatten().min_by(nearest)
    }
}
