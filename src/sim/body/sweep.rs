//! Moving the body through a level for one tick: swept, one axis at a time, ending flush.

use super::slope::{self, Footing};
use super::{Body, drop};
use crate::sim::collision::{SKIN, Span};
use crate::sim::slopes::UNDERFOOT;
use crate::sim::state::OneWayFloor;
use crate::sim::tile::TileSet;
use crate::sim::{Platform, Rect};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rise {
    Clear,
    RoundCorner,
    Ceiling,
}

impl Body<'_> {
    #[inline(always)]
    pub fn rect(&self) -> Rect {
        self.controller.body(self.state.x, self.state.y)
    }

    /// The tiles whose tops the feet are level with.
    #[inline(always)]
    pub fn tiles_underfoot(&self) -> TileSet {
        let row = self.span.rows.start;
        if (self.state.y - row as f32).abs() > SKIN {
            return TileSet::default();
        }
        self.tiles_under(row)
    }

    /// The tiles below the body whose tops are at `height`.
    #[inline(always)]
    fn tiles_under(&self, height: i32) -> TileSet {
        self.level.overlap(&Span { columns: self.span.columns.clone(), rows: height - 1..height })
    }

    /// Whether the straight way to a point has no solid in it.
    #[inline(always)]
    pub fn can_go_to(&self, x: f32, y: f32) -> bool {
        let way = self.rect().union(self.controller.body(x, y));
        !(self.level.blocks(way) || (self.has_things && self.world().thing_blocks(way)))
    }

    /// Goes straight to a point that the caller has found to be clear.
    #[inline(always)]
    pub fn go_to(&mut self, x: f32, y: f32) {
        self.state.x = x;
        self.state.y = y;
        self.enter(self.rect().span());
    }

    /// As `go_to`, along x alone.
    #[inline(always)]
    fn go_to_x(&mut self, x: f32) {
        self.state.x = x;
        self.enter(Span { columns: self.rect().columns(), rows: self.span.rows.clone() });
    }

    /// As `go_to`, along y alone.
    #[inline(always)]
    fn go_to_y(&mut self, y: f32) {
        if y != self.state.y {
            self.state.y = y;
            self.enter(Span { columns: self.span.columns.clone(), rows: self.rect().rows() });
        }
    }

    #[inline(always)]
    fn enter(&mut self, span: Span) {
        if span != self.span {
            self.touched = self.touched.union(self.level.overlap(&span.union(&self.span)));
            self.span = span;
        }
    }

    /// Advances the platforms, and takes a rider along. Returns the velocity of its floor.
    #[inline(always)]
    pub fn ride(&mut self) -> [f32; 2] {
        let before = self.state.clock;
        self.state.clock = before.wrapping_add(1);
        let index = self.state.riding.map(usize::from);
        match index.and_then(|index| self.level.platforms().get(index)) {
            Some(platform) => self.aside(|body| body.ride_on(platform, before)),
            None => [0.0; 2],
        }
    }

    /// Goes with `platform` from where it was on the tick `before`, as far as the tiles allow.
    fn ride_on(&mut self, platform: &Platform, before: u32) -> [f32; 2] {
        let [old_left, old_top] = platform.position(self.controller.seconds(before));
        // An edit to the level may have taken the platform from under its rider.
        if (old_top - self.state.y).abs() > SKIN {
            return [0.0; 2];
        }
        let [left, top] = self.controller.platform_position(platform, self.state);
        self.slide(left - old_left, &mut Footing::Rises);
        let body = self.rect();
        let y = self.state.y;
        let reached = if top > y {
            self.ceiling(body.top + (top - y)).map(|ceiling| self.flush_under(ceiling))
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
        let is_uneven = self.level.has_slopes() || self.has_things;
        if is_uneven && self.aside(|body| slope::is_near(body, dx)) {
            return self.aside(|body| slope::slide(body, dx, footing));
        }
        let x = self.state.x;
        let half_width = self.params.body_width / 2.0;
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
        self.go_to_x(end);
        wall.is_some()
    }

    /// Moves up, and round a corner if the head only clips it.
    #[inline(always)]
    pub(super) fn rise(&mut self, rise: f32, heads_right: bool) -> Rise {
        let (x, y) = (self.state.x, self.state.y);
        let top = self.controller.body(x, y + rise).top;
        let Some(ceiling) = self.ceiling(top) else {
            self.go_to_y(y + rise);
            return Rise::Clear;
        };
        if let Some(clear) = self.world().way_round_corner([x, y], top, heads_right) {
            self.helped_from = Some([x, y]);
            self.go_to(clear, y);
            self.go_to(clear, y + rise);
            Rise::RoundCorner
        } else {
            self.go_to(x, self.flush_under(ceiling));
            Rise::Ceiling
        }
    }

    /// The y of the first ceiling that the head meets on its way up to `top`.
    #[inline(always)]
    pub fn ceiling(&self, top: f32) -> Option<f32> {
        if self.has_things {
            return self.world().ceiling(self.rect(), top);
        }
        self.level.ceiling(&self.span, top)
    }

    #[inline(always)]
    pub fn flush_under(&self, ceiling: f32) -> f32 {
        (ceiling - self.params.body_height).max(self.state.y)
    }

    /// The y of the first floor that the feet meet on their way down to `bottom`.
    #[inline(always)]
    pub(super) fn floor(&mut self, bottom: f32) -> Option<f32> {
        let tiles = self.tile_floor(bottom);
        if !self.has_things {
            return tiles;
        }
        self.aside(|body| {
            let rect = body.rect();
            let things =
                body.world().floors(rect, bottom).filter(|&thing| !drop::ignores(body, thing));
            things.map(|thing| thing.top_under(rect)).chain(tiles).reduce(f32::max)
        })
    }

    /// As `floor`, without the things.
    #[inline(always)]
    pub(super) fn tile_floor(&self, bottom: f32) -> Option<f32> {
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
    #[inline(always)]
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
        if !wedged {
            self.go_to_y(stop);
        }
        floor.is_some()
    }

    /// Stands on the highest platform whose top the feet cross on their way to the height `stop`.
    /// Both move, so a rising platform also catches a slower body. A tile floor wins a tie.
    #[inline(always)]
    pub fn board_platform(&mut self, stop: f32, on_tile: bool) -> bool {
        self.state.riding = None;
        !self.level.platforms().is_empty() && self.aside(|body| body.board_highest(stop, on_tile))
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
