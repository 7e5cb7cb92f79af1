//! Finding what is near the body. Only what the rules could use on this tick is looked for.

use super::{Body, drop, ladder, slope};
use crate::sim::slopes::UNDERFOOT;
use crate::sim::state::Motion;
use crate::sim::world::Placed;
use crate::sim::{Controller, Input, Level, Senses, Side, State, Tile};

impl<'a> Body<'a> {
    #[inline(always)]
    pub fn sense(&mut self, input: Input, floor_velocity: [f32; 2]) -> Senses {
        let Self { params, level, .. } = *self;
        let State { grounded, motion, .. } = *self.state;
        let mut senses = Senses { floor_velocity, ..Senses::default() };

        // A dash can take the body off the floor before the rules look for a wall.
        if params.uses_walls() && (!grounded || params.has_dash()) {
            [senses.wall_left, senses.wall_right] = self.controller.walls_near(level, self.state);
        }
        if input.stick_y != 0.0 && level.has(Tile::Ladder) && motion == Motion::Free {
            senses.ladder = self.aside(|body| ladder::sense(body, input));
        }
        if grounded {
            senses.on_spring = level.has(Tile::Spring) && self.tiles_underfoot().has(Tile::Spring);
            if self.has_things && level.has(Tile::Spring) {
                let is_spring = |thing: &Placed| thing.acts_as(Tile::Spring);
                let spring = self.aside(|body| body.things_underfoot().find(is_spring));
                senses.on_spring |= spring.is_some();
                senses.spring_height =
                    spring.and_then(|spring| level.things()[spring.index].height);
            }
            senses.can_drop = params.drop_through
                && input.stick_y < 0.0
                && self.aside(|body| drop::is_possible(body));
            if params.slope_drag != 0.0 {
                senses.gradient = self.aside(|body| slope::gradient(body, input.stick));
            }
        }
        senses
    }

    pub(super) fn things_underfoot(&self) -> impl Iterator<Item = Placed> + use<'a> {
        self.world().floors(self.rect(), self.state.y - UNDERFOOT)
    }
}

impl Controller {
    /// The gaps to the walls on the left and on the right, if they are within `wall_reach`.
    pub(in crate::sim) fn walls_near(&self, level: &Level, state: &State) -> [Option<f32>; 2] {
        let body = self.body(state.x, state.y);
        let reach = self.params().wall_reach;
        if level.has_things() {
            return Side::BOTH
                .map(|side| self.world(level, state).distance_to_wall(body, side, reach));
        }
        Side::BOTH.map(|side| level.distance_to_wall(body, side, reach))
    }
}
