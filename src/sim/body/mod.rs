//! The body on a level: what it senses before the rules, and how it moves after them.

mod clear;
mod drop;
mod ladder;
mod ledge;
pub(super) mod movers;
mod sense;
mod slope;
mod sweep;
pub(super) mod touch;
mod travel;

use super::collision::Span;
use super::tile::TileSet;
use super::world::World;
use super::{Controller, Level, Params, State};

/// The body on its way through one tick. Of the state, it changes only the position, the clock, the
/// pickups that have been touched, and the floors that it rides and drops through.
pub(super) struct Body<'a> {
    controller: &'a Controller,
    params: &'a Params,
    level: &'a Level,
    /// Whether the level has things. Each tick is compiled for both answers, so tiles alone pay nothing for them.
    has_things: bool,
    pub state: &'a mut State,
    /// The tiles that the body overlaps now.
    span: Span,
    /// Where the feet were when the tick began.
    start: [f32; 2],
    /// Where the feet were when corner correction or ledge assist took over, if either has.
    helped_from: Option<[f32; 2]>,
    pusher: Option<usize>,
    /// The height from which the feet come, before any platform moved.
    feet_before: f32,
    /// What the body's path has overlapped.
    pub touched: TileSet,
}

impl<'a> Body<'a> {
    #[inline(always)]
    pub fn new(
        controller: &'a Controller,
        level: &'a Level,
        state: &'a mut State,
        has_things: bool,
    ) -> Self {
        let span = controller.body(state.x, state.y).span();
        Self {
            controller,
            params: controller.params(),
            level,
            has_things,
            touched: level.overlap(&span),
            span,
            start: [state.x, state.y],
            helped_from: None,
            pusher: None,
            feet_before: state.y,
            state,
        }
    }

    /// The level on this tick, once the clock has advanced.
    #[inline(always)]
    fn world(&self) -> World<'a> {
        let Self { controller, level, start: [x, y], .. } = *self;
        let State { clock, touched, .. } = *self.state;
        let clocks = [clock.saturating_sub(1), clock];
        World {
            controller,
            level,
            touched,
            clocks,
            start: controller.body(x, y),
            pusher: self.pusher,
        }
    }

    /// Does rare work on a copy. A body whose address is never taken stays in registers, so moves
    /// that are off and tiles that are absent cost next to nothing.
    #[inline(always)]
    pub fn aside<T>(&mut self, work: impl FnOnce(&mut Body) -> T) -> T {
        let mut copy = Body { state: &mut *self.state, span: self.span.clone(), ..*self };
        let result = work(&mut copy);
        self.feet_before = copy.feet_before;
        self.helped_from = copy.helped_from;
        self.touched = copy.touched;
        self.span = copy.span;
        result
    }
}
