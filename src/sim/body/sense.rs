//! Finding what is near the body. Only what the rules could use on this tick is looked for.

use super::{Body, drop, ladder, slope};
use crate::sim::state::Motion;
use crate::sim::{Controller, Input, Level, Senses, Side, State, Tile};

impl Body<'_> {
    #[inline(always)]
    pub fn sense(&self, input: Input, floor_velocity: [f32; 2]) -> Senses {
        let Self { params, level, .. } = *self;
        let state = &*self.state;
        let mut senses = Senses { floor_velocity, ..Senses::default() };

        let uses_walls = params.has_wall_jump() || params.wall_slide_speed > 0.0;
        // A dash can take the body off the floor before the rules look for a wall.
        if uses_walls && (!state.grounded || params.has_dash()) {
            [senses.wall_left, senses.wall_right] = self.controller.walls_near(level, state);
        }
        if input.stick_y != 0.0 && level.has(Tile::Ladder) && state.motion == Motion::Free {
            senses.ladder = ladder::sense(self, input);
        }
        if state.grounded {
            senses.on_spring = level.has(Tile::Spring) && self.tiles_underfoot().has(Tile::Spring);
            senses.can_drop = params.drop_through && input.stick_y < 0.0 && drop::is_possible(self);
            if params.slope_drag != 0.0 {
                senses.gradient = slope::gradient(self, state.steering(input.stick));
            }
        }
        senses
    }
}

impl Controller {
    /// The gaps to the walls on the left and on the right, if they are within `wall_reach`.
    pub(in crate::sim) fn walls_near(&self, level: &Level, state: &State) -> [Option<f32>; 2] {
        let body = self.body(state.x, state.y);
        Side::BOTH.map(|side| level.distance_to_wall(body, side, self.params().wall_reach))
    }
}
