//! Moving the body through a level for one tick: swept, one axis at a time, ending flush.

use super::Body;
use super::slope::{self, Footing};
use crate::sim::collision::{SKIN, Span};
use crate::sim::slopes::UNDERFOOT;
use crate::sim::state::OneWayFloor;
use crate::sim::tile::TileSet;
use crate::sim::{Platform, Rect};

/// How far a body that is stuck in a wall may be moved to free it, in tiles.
const FURTHEST_PUSH: i32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rise {
    Clear,
    RoundCorner,
    Ceiling,
}

impl Body<'_> {
    #[inline]
    pub fn rect(&self) -> Rect {
        self.controller.body(self.state.x, self.state.y)
    }

    #[inline]
    fn span_at(&self, x: f32, y: f32) -> Span {
        self.controller.body(x, y).span()
    }

    /// The tiles whose tops the feet are level with.
    pub fn tiles_underfoot(&self) -> TileSet {
        let row = self.span.rows.start;
        if (self.state.y - row as f32).abs() > SKIN {
            return TileSet::default();
        }
        self.tiles_under(row)
    }

    /// The tiles below the body whose tops are at `height`.
    fn tiles_under(&self, height: i32) -> TileSet {
        self.level.overlap(&Span { columns: self.span.columns.clone(), rows: height - 1..height })
    }

    /// Whether the straight way to a point has no solid in it.
    pub fn can_go_to(&self, x: f32, y: f32) -> bool {
        !self.level.blocks(self.rect().union(self.controller.body(x, y)))
    }

    /// Goes straight to a point that the caller has found to be clear.
    #[inline(always)]
    pub fn go_to(&mut self, x: f32, y: f32) {
        let span = self.span_at(x, y);
        if span != self.span {
            self.touched = self.touched.union(self.level.overlap(&span.union(&self.span)));
        }
        self.state.x = x;
        self.state.y = y;
        self.span = span;
    }

    /// Moves to the nearest place that is flush with tile edges or a slope, and clear, if there is one near.
    pub fn push_out(&mut self) -> bool {
        let (x, y, body) = (self.state.x, self.state.y, self.rect());
        let edges = |low: f32, high: f32| {
            let shifts = (0..FURTHEST_PUSH).map(|tiles| tiles as f32);
            shifts.flat_map(move |n| [low.ceil() - low + n, high.floor() - high - n]).chain([0.0])
        };
        let onto_slope =
            |dx: f32| Some(self.level.slope_around(self.controller.body(x + dx, y))? - y);
        let nearest = edges(body.left, body.right)
            .flat_map(|dx| {
                edges(body.bottom, body.top).chain(onto_slope(dx)).map(move |dy| (dx, dy))
            })
            .filter(|(dx, dy)| {
                y + dy >= 0.0 && !self.level.blocks(self.controller.body(x + dx, y + dy))
            })
            .min_by(|a, b| (a.0.abs() + a.1.abs()).total_cmp(&(b.0.abs() + b.1.abs())));
        let Some((dx, dy)) = nearest else { return false };
        (self.state.x, self.state.y) = (x + dx, y + dy);
        self.feet_before = self.state.y;
        self.span = self.rect().span();
        self.touched = self.level.overlap(&self.span);
        true
    }

    /// Advances the platforms, and takes a rider along. Returns the velocity of its floor.
    #[inline(always)]
    pub fn ride(&mut self) -> [f32; 2] {
        let before = self.state.clock;
        self.state.clock = before.wrapping_add(1);
        let index = self.state.riding.map(usize::from);
        match index.and_then(|index| self.level.platforms().get(index)) {
            Some(platform) => self.ride_on(platform, self.controller.seconds(before)),
            None => [0.0; 2],
        }
    }

    /// Goes with `platform` from where it was at the time `before`, as far as the tiles allow.
    fn ride_on(&mut self, platform: &Platform, before: f64) -> [f32; 2] {
        let [old_left, old_top] = platform.position(before);
        // An edit to the level may have taken the platform from under its rider.
        if (old_top - self.state.y).abs() > SKIN {
            return [0.0; 2];
        }
        let [left, top] = self.controller.platform_position(platform, self.state);
        self.slide(left - old_left, &mut Footing::Rises);
        let (body, y) = (self.rect(), self.state.y);
        let reached = if top > y {
            self.level
                .ceiling(&self.span, body.top + (top - y))
                .map(|ceiling| self.flush_under(ceiling))
        } else {
            self.floor(top).map(|floor| floor.min(y))
        };
        self.go_to(self.state.x, reached.unwrap_or(top));
        [left - old_left, top - old_top].map(|way| way / self.controller.dt)
    }

    /// Moves along x, and says whether a wall was in the way.
    #[inline(always)]
    pub(super) fn slide(&mut self, dx: f32, footing: &mut Footing) -> bool {
        if dx == 0.0 {
            return false;
        }
        if slope::is_near(self, dx) {
            return slope::slide(self, dx, footing);
        }
        let (x, half_width) = (self.state.x, self.params.body_width / 2.0);
        let wall = if dx > 0.0 {
            self.level.wall_to_right(&self.span, x + dx + half_width)
        } else {
            self.level.wall_to_left(&self.span, x + dx - half_width)
        };
        // A body that already touches the wall stays put: backing off could press it into another.
        let end = match wall {
            None => x + dx,
            Some(wall) if dx > 0.0 => (wall - half_width).max(x),
            Some(wall) => (wall + half_width).min(x),
        };
        self.go_to(end, self.state.y);
        wall.is_some()
    }

    /// Moves up. Of two equal ways round a corner, it takes the one that the body heads for.
    #[inline(always)]
    pub(super) fn rise(&mut self, rise: f32, heads_right: bool) -> Rise {
        let (x, y) = (self.state.x, self.state.y);
        let top = self.controller.body(x, y + rise).top;
        let Some(ceiling) = self.level.ceiling(&self.span, top) else {
            self.go_to(x, y + rise);
            return Rise::Clear;
        };
        if let Some(clear) = self.way_round_corner(top, heads_right) {
            self.go_to(clear, y);
            self.go_to(clear, y + rise);
            Rise::RoundCorner
        } else {
            self.go_to(x, self.flush_under(ceiling));
            Rise::Ceiling
        }
    }

    pub fn flush_under(&self, ceiling: f32) -> f32 {
        (ceiling - self.params.body_height).max(self.state.y)
    }

    /// The nearest x within `corner_correction` from which the head can rise to `top`.
    fn way_round_corner(&self, top: f32, heads_right: bool) -> Option<f32> {
        let params = self.params;
        let (x, y) = (self.state.x, self.state.y);
        let (half_width, reach) = (params.body_width / 2.0, params.corner_correction + SKIN);
        let first_clear = |edge: f32, direction: f32| {
            (0..u16::MAX)
                .map(|tiles| edge + direction * (f32::from(tiles) + half_width))
                .take_while(|&to| (to - x).abs() <= reach)
                .take_while(|&to| self.can_go_to(to, y))
                .find(|&to| self.level.ceiling(&self.span_at(to, y), top).is_none())
        };
        let columns = &self.span.columns;
        let left = first_clear(columns.end as f32 - 1.0, -1.0);
        let right = first_clear(columns.start as f32 + 1.0, 1.0);
        let options = if heads_right { [right, left] } else { [left, right] };
        options.into_iter().flatten().min_by(|a, b| (a - x).abs().total_cmp(&(b - x).abs()))
    }

    /// The y of the first floor that the feet meet on their way down to `bottom`.
    #[inline]
    fn floor(&self, bottom: f32) -> Option<f32> {
        let mut flat = self.level.floor(&self.span, bottom);
        if let Some(OneWayFloor::Tiles(height)) = self.state.dropping
            && flat == Some(height.into())
            && !self.tiles_under(height.into()).meets(TileSet::SOLIDS)
        {
            let below =
                Span { rows: i32::from(height) - 1..self.span.rows.end, ..self.span.clone() };
            flat = self.level.floor(&below, bottom);
        }
        if !self.level.has_slopes() {
            return flat;
        }
        [flat, self.level.slope_below(self.rect(), bottom)].into_iter().flatten().reduce(f32::max)
    }

    /// As `fall`, for feet that a slope has placed, and that rounding may have left just above it.
    pub fn settle(&mut self, drop: f32) -> bool {
        let is_on_ground = self.floor(self.state.y - UNDERFOOT).is_some();
        self.fall(if is_on_ground { drop.max(UNDERFOOT) } else { drop })
    }

    /// Drops by up to `drop`, and says whether the feet end on a floor.
    #[inline(always)]
    pub fn fall(&mut self, drop: f32) -> bool {
        let floor = self.floor(self.state.y - drop);
        let stop = floor.unwrap_or(self.state.y - drop);
        if self.board_platform(stop, floor.is_some()) {
            return true;
        }
        // Feet within the skin of a floor come up onto it, unless that presses the head in.
        let wedged = stop > self.state.y && !self.can_go_to(self.state.x, stop);
        self.go_to(self.state.x, if wedged { self.state.y } else { stop });
        floor.is_some()
    }

    /// Stands on the highest platform whose top the feet cross on their way to the height `stop`.
    /// Both move, so a rising platform also catches a slower body. A tile floor wins a tie.
    #[inline]
    pub fn board_platform(&mut self, stop: f32, on_tile: bool) -> bool {
        self.state.riding = None;
        !self.level.platforms().is_empty() && self.board_highest(stop, on_tile)
    }

    fn board_highest(&mut self, stop: f32, on_tile: bool) -> bool {
        let body = self.rect();
        let mut highest: Option<(usize, f32)> = None;
        for (index, platform) in self.level.platforms().iter().enumerate() {
            // Finding where a platform is costs far more than this.
            let sweep = platform.sweep();
            if body.right < sweep.left
                || body.left > sweep.right
                || stop > sweep.top + SKIN
                || self.feet_before < sweep.bottom - 1.0
            {
                continue;
            }
            let [left, top] = self.controller.platform_position(platform, self.state);
            let beside = body.right - SKIN <= left || body.left + SKIN >= left + platform.width;
            let below = if on_tile { top <= stop } else { top < stop };
            let is_dropped = self.state.dropping == Some(OneWayFloor::Platform(index as u16));
            if beside || below || is_dropped || highest.is_some_and(|(_, best)| best >= top) {
                continue;
            }
            let earlier = self.controller.seconds(self.state.clock.saturating_sub(1));
            let from_above = self.feet_before >= top.min(platform.position(earlier)[1]) - SKIN;
            if from_above && self.can_go_to(self.state.x, top) {
                highest = Some((index, top));
            }
        }
        let Some((index, top)) = highest else { return false };
        self.state.riding = Some(index as u16);
        self.go_to(self.state.x, top);
        true
    }
}
