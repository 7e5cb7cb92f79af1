//! A level as it is on one tick: its tiles, and the things that are there, each in its place.

use super::collision::SKIN;
use super::slopes::{Slope, UNDERFOOT};
use super::things::Pickups;
use super::tile::TileSet;
use super::{Controller, Level, Rect, Side, State, ThingKind, Tile};

#[derive(Clone, Copy)]
pub(crate) struct World<'a> {
    pub(super) controller: &'a Controller,
    pub(super) level: &'a Level,
    pub(super) touched: Pickups,
    /// The clock before the things last moved, and the clock now.
    pub(super) clocks: [u32; 2],
    /// The body before the things last moved.
    pub(super) start: Rect,
    /// A thing that is pushing the body, and so is not in its way.
    pub(super) pusher: Option<usize>,
}

/// A thing in its place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
    pub index: usize,
    pub kind: ThingKind,
    pub rect: Rect,
    /// Where it was before it last moved.
    earlier: Rect,
}

impl Controller {
    /// The bottom left corner of the thing `level.things()[index]` in `state`. There is none while the
    /// thing is not there, such as a pickup that has been touched or a door that has opened.
    #[must_use]
    pub fn thing_position(&self, level: &Level, index: usize, state: &State) -> Option<[f32; 2]> {
        let rect = self.world(level, state).placed(index)?.rect;
        Some([rect.left, rect.bottom])
    }

    /// The level between two ticks.
    #[inline]
    pub(crate) fn world<'a>(&'a self, level: &'a Level, state: &State) -> World<'a> {
        let start = self.body(state.x, state.y);
        World {
            controller: self,
            level,
            touched: state.touched,
            clocks: [state.clock; 2],
            start,
            pusher: None,
        }
    }
}

impl World<'_> {
    /// The things that are in `area`, or that have just moved through it.
    pub fn things_in(self, area: Rect) -> impl Iterator<Item = Placed> {
        let indices =
            self.level.things.ever_in(area).filter(move |&index| Some(index) != self.pusher);
        let placed = indices.filter_map(move |index| self.placed(index));
        placed.filter(move |thing| thing.rect.union(thing.earlier).overlaps(area))
    }

    pub(super) fn placed(&self, index: usize) -> Option<Placed> {
        let thing = self.level.things.list.get(index)?;
        let facts = &self.level.things.facts[index];
        let can_change = thing.is_linked() || thing.kind == ThingKind::Pickup;
        if can_change && !facts.is_there(self.touched) {
            return None;
        }
        let [earlier, rect] = match &facts.track {
            Some(track) => self
                .clocks
                .map(|clock| thing.rect_at(track.position(self.controller.seconds(clock)))),
            None => [thing.rect(); 2],
        };
        let placed = Placed { index, kind: thing.kind, rect, earlier };
        // The body can be inside one of the other kinds only if it appeared there, and so it must wait.
        let can_be_entered = matches!(thing.kind.tile(), Tile::OneWay | Tile::Ladder | Tile::Goal);
        let is_waiting =
            !thing.after.is_empty() && !can_be_entered && placed.before().overlaps(self.start);
        (!is_waiting).then_some(placed)
    }

    /// Whether a thing would be there, if the body were not in its place.
    pub fn has_waiting_thing(self) -> bool {
        let things = &self.level.things;
        let is_waiting = |index: usize| {
            things.facts[index].is_there(self.touched) && self.placed(index).is_none()
        };
        things.ever_in(self.start).any(is_waiting)
    }

    /// Whether a solid, or the solid part of a slope, is inside `body`.
    #[inline]
    pub fn blocks(self, body: Rect) -> bool {
        self.level.blocks(body) || (self.level.has_things() && self.thing_blocks(body))
    }

    pub(super) fn thing_blocks(self, body: Rect) -> bool {
        self.things_in(body).any(|thing| thing.is_solid() && thing.overlaps(body))
    }

    /// The y of the first ceiling that `body` meets on raising its head to `top`.
    pub(super) fn ceiling(self, body: Rect, top: f32) -> Option<f32> {
        let above = self.things_in(Rect { top, ..body }).filter(|thing| thing.is_over(body));
        let undersides = above.filter_map(|thing| thing.underside_between(body.top, top));
        undersides.chain(self.level.ceiling(&body.span(), top)).reduce(f32::min)
    }

    /// The things whose tops `body` meets on lowering its feet to `bottom`.
    pub(super) fn floors(self, body: Rect, bottom: f32) -> impl Iterator<Item = Placed> {
        let heights = bottom..=body.bottom + UNDERFOOT;
        let area = Rect { bottom: bottom - SKIN, top: body.bottom + 2.0 * UNDERFOOT, ..body };
        self.things_in(area).filter(move |thing| {
            thing.is_over(body) && heights.contains(&thing.top_under(body)) && self.is_floor(thing)
        })
    }

    /// Whether its top stops feet that come from above.
    pub(super) fn is_floor(self, thing: &Placed) -> bool {
        match thing.kind.tile() {
            Tile::OneWay => true,
            Tile::Ladder => {
                !self.has_ladder_at([thing.rect.middle()[0], thing.rect.top + UNDERFOOT])
            }
            _ => thing.is_solid(),
        }
    }

    pub(crate) fn has_ladder_at(self, [x, y]: [f32; 2]) -> bool {
        let point = Rect { left: x, right: x + SKIN, bottom: y, top: y + SKIN };
        let is_ladder = |thing: Placed| thing.acts_as(Tile::Ladder) && thing.rect.overlaps(point);
        self.level.is_ladder(x as i32, y.floor() as i32) || self.things_in(point).any(is_ladder)
    }

    /// How far it is from one side of `body` to a wall, if there is one within `reach`.
    pub(super) fn distance_to_wall(self, body: Rect, side: Side, reach: f32) -> Option<f32> {
        let gap = |thing: Placed| {
            let (gap, tall_side) = match side {
                Side::Right => (thing.rect.left - body.right, Tile::SlopeDown),
                Side::Left => (body.left - thing.rect.right, Tile::SlopeUp),
            };
            let is_wall = thing.kind.tile().is_solid() || thing.acts_as(tall_side);
            let is_in_reach = (-SKIN..=reach + SKIN).contains(&gap);
            (is_wall && is_in_reach && thing.is_level_with(body)).then_some(gap.max(0.0))
        };
        let gaps = self.things_in(body.grown(reach + 2.0 * SKIN, 0.0)).filter_map(gap);
        let gap = gaps.chain(self.level.distance_to_wall(body, side, reach)).reduce(f32::min)?;
        // A slope on the way there covers the wall.
        (!self.blocks(body.shifted([side.sign() * gap, 0.0]))).then_some(gap)
    }
}

impl Placed {
    /// A thing in the place `rect`, which has not moved.
    pub fn still(index: usize, kind: ThingKind, rect: Rect) -> Self {
        Self { index, kind, rect, earlier: rect }
    }

    #[inline]
    pub fn acts_as(self, tile: Tile) -> bool {
        self.kind == ThingKind::Tile(tile)
    }

    /// Whether it stops the body from every side, as a solid, a spring and a slope do.
    #[inline]
    pub fn is_solid(self) -> bool {
        TileSet::CEILINGS.has(self.kind.tile())
    }

    /// The same thing before it last moved.
    pub(super) fn before(self) -> Self {
        Self { rect: self.earlier, ..self }
    }

    /// How far it last moved.
    pub(super) fn shift(self) -> [f32; 2] {
        [self.rect.left - self.earlier.left, self.rect.bottom - self.earlier.bottom]
    }

    pub(super) fn has_moved(self) -> bool {
        self.rect != self.earlier
    }

    pub fn slope(self) -> Option<Slope> {
        Slope::filling(self.rect, self.kind.tile())
    }

    /// The height of its top, where that is highest between the sides of `body`.
    pub fn top_under(self, body: Rect) -> f32 {
        self.slope().map_or(self.rect.top, |slope| slope.top_under(body))
    }

    /// Whether it and `body` overlap along x.
    #[inline]
    pub(super) fn is_over(self, body: Rect) -> bool {
        self.rect.left < body.right - SKIN && self.rect.right > body.left + SKIN
    }

    /// Whether it and `body` overlap along y.
    pub(super) fn is_level_with(self, body: Rect) -> bool {
        self.rect.bottom < body.top - SKIN && self.top_under(body) > body.bottom + UNDERFOOT
    }

    pub fn overlaps(self, body: Rect) -> bool {
        self.is_over(body) && self.is_level_with(body)
    }

    /// Its underside, if that stops a head that rises from the height `from` to `to`.
    pub(super) fn underside_between(self, from: f32, to: f32) -> Option<f32> {
        (self.is_solid() && (from - SKIN..to).contains(&self.rect.bottom))
            .then_some(self.rect.bottom)
    }
}
