//! A route that has been found once, and that later searches follow one short stage at a time.

use super::levels;
use crate::game::godot::room::distance;
use crate::sim::{Controller, Level, Pickups, Platform, Rect, State, Thing, Tile};

/// A stage ends on the first floor after this many seconds.
const STAGE: f32 = 2.0;
/// A player within this many strides of a guide can follow it.
const NEAR: f32 = 4.0;
/// A stage has only the moving things that come within this many strides of its part of the guide.
const MARGIN: f32 = 5.0;

pub struct Guide {
    states: Vec<State>,
    /// The ticks on which the player stands on a floor that neither moves nor throws it.
    floors: Vec<usize>,
    /// The pickups that open something.
    keys: Pickups,
    stage_ticks: usize,
}

impl Guide {
    /// `states` are those of a route, which may have been found on a simpler level than `level`.
    pub fn new(controller: &Controller, level: &Level, states: Vec<State>) -> Self {
        let is_unsteady = |thing: &&Thing| match thing.kind.tile() {
            Tile::Spring => true,
            Tile::Solid | Tile::OneWay => !thing.path.is_empty(),
            _ => false,
        };
        let unsteady = level.things().iter().filter(is_unsteady).map(Thing::sweep);
        let sweeps: Vec<_> =
            unsteady.chain(level.platforms().iter().map(Platform::sweep)).collect();
        let is_on_firm_floor = |&tick: &usize| {
            let State { x, y, grounded, .. } = states[tick];
            let underfoot = Rect { bottom: y - 0.1, top: y - 0.05, ..controller.body(x, y) };
            grounded && !sweeps.iter().any(|sweep| sweep.overlaps(underfoot))
        };
        let floors = (0..states.len()).filter(is_on_firm_floor).collect();
        Self { states, floors, keys: level.things.keys(), stage_ticks: controller.ticks(STAGE) }
    }

    /// `level`, cut down to the next stage for a player at `state`. There is none if it is far from the guide.
    pub fn stage_from(&self, state: &State, level: &Level, stride: f32) -> Option<Level> {
        let keys_of = |state: &State| state.touched.shared_with(self.keys);
        let apart =
            |tick: usize| distance([self.states[tick].x, self.states[tick].y], [state.x, state.y]);
        let alike =
            (0..self.states.len()).filter(|&tick| keys_of(&self.states[tick]) == keys_of(state));
        let now = alike
            .rev()
            .min_by(|&a, &b| apart(a).total_cmp(&apart(b)))
            .filter(|&tick| apart(tick) < NEAR * stride)?;
        let is_end = |&&tick: &&usize| tick >= now + self.stage_ticks && apart(tick) > 2.0 * stride;
        let last = self.floors.iter().find(is_end).copied().unwrap_or(self.states.len() - 1);

        let boxes = self.states[now..=last].iter().map(|own| levels::floor_at([own.x, own.y]));
        let around = boxes.reduce(Rect::union)?.grown(MARGIN * stride, MARGIN * stride);
        let matters = |thing: &Thing| thing.path.is_empty() || thing.sweep().overlaps(around);
        let end = &self.states[last];
        let taken = level
            .things()
            .iter()
            .zip(&level.things.facts)
            .filter(|(_, facts)| facts.own.shared_with(keys_of(end)) != Pickups::NONE);
        levels::ending_at(
            level,
            [end.x, end.y],
            taken.map(|(key, _)| key.name.clone()).collect(),
            matters,
        )
    }
}
