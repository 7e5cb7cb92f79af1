//! One tick on a level: sense, decide, move and collide.

use super::body::{Body, movers, touch};
use super::{Controller, Events, Input, Level, Rect, Side, State, Tile};

impl Controller {
    /// Advances `state` by one tick. The same arguments always give the same result, bit for bit.
    #[inline]
    pub fn step(&self, level: &Level, state: &mut State, input: Input) -> Events {
        let events = self.advance(level, state, input);
        if events.respawned {
            *state = self.spawn_state(level);
        }
        events
    }

    /// As [`Controller::step`], but the body stays where it died, for a game with its own lives and
    /// checkpoints. [`Events::respawned`] then means that `step` would have respawned it.
    pub fn advance(&self, level: &Level, state: &mut State, input: Input) -> Events {
        if level.has_things() {
            self.tick::<true>(level, state, input)
        } else {
            self.tick::<false>(level, state, input)
        }
    }

    #[inline(always)]
    fn tick<const HAS_THINGS: bool>(
        &self,
        level: &Level,
        state: &mut State,
        input: Input,
    ) -> Events {
        let input = input.clamped();
        let is_in_a_thing =
            HAS_THINGS && self.world(level, state).thing_blocks(self.body(state.x, state.y));
        let mut body = Body::new(self, level, state, HAS_THINGS);
        let mut started_in = body.touched;
        let is_stuck = is_in_a_thing || level.is_blocked_by(started_in, body.rect());
        if is_stuck {
            let Some([x, y]) = self.world(level, state).way_out(state.x, state.y) else {
                return Events { respawned: true, ..Events::default() };
            };
            state.x = x;
            state.y = y;
            body = Body::new(self, level, state, HAS_THINGS);
        }

        let mut floor_velocity = body.ride();
        if HAS_THINGS && level.things.any_moves {
            floor_velocity = body.aside(movers::carry).unwrap_or(floor_velocity);
            if body.aside(movers::push) {
                return Events { crushed: true, died: true, respawned: true, ..Events::default() };
            }
        }
        let senses = body.sense(input, floor_velocity);
        let was_grounded = body.state.grounded;
        let mut decision = self.apply_rules(body.state, input, &senses);
        decision.events.pushed_out = is_stuck;
        let contacts = body.travel(&mut decision, was_grounded);
        if HAS_THINGS {
            let touch = body.aside(|body| touch::things(body, contacts.floor));
            started_in = started_in.union(touch.started_in);
            decision.events.picked_up = touch.picked_up;
        }
        let touched = body.touched;
        let events = self.collide(state, decision, contacts);

        if touched.has(Tile::Hazard) || state.y + self.params().body_height < 0.0 {
            return Events { died: true, respawned: true, landed: false, ..events };
        }
        Events { reached_goal: touched.has(Tile::Goal) && !started_in.has(Tile::Goal), ..events }
    }

    /// A body at rest with the middle of its feet at a point, as at a checkpoint. It is grounded if
    /// there is a floor there. Moving platforms and things are back at their start, and no pickup has been touched.
    #[must_use]
    pub fn spawn_at(&self, level: &Level, x: f32, y: f32) -> State {
        let mut state = State::new(x, y);
        state.grounded = Body::new(self, level, &mut state, level.has_things()).fall(0.0);
        state
    }

    pub(crate) fn spawn_state(&self, level: &Level) -> State {
        let [x, y] = self.spawn_feet(level);
        self.spawn_at(level, x, y)
    }

    /// Where the feet start. If a solid thing fills the lower part of the spawn's tile, that is on top of it.
    pub(super) fn spawn_feet(&self, level: &Level) -> [f32; 2] {
        let [x, y] = level.spawn_point();
        let body = self.body(x, y);
        let things = self.world(level, &State::new(x, y)).things_in(Rect { top: y + 1.0, ..body });
        let under = things.filter(|thing| thing.is_solid() && thing.is_over(body));
        let tops = under.map(|thing| thing.top_under(body)).filter(|&top| top < y + 1.0);
        [x, tops.fold(y, f32::max)]
    }

    /// Whether a jump could start on the next tick without an air jump.
    pub(crate) fn has_foothold(&self, level: &Level, state: &State) -> bool {
        state.has_footing()
            || state.coyote_left > 0
            || self.wall_to_jump_from(level, state).is_some()
    }

    /// The side of the wall that a jump on the next tick would leave, if there is one.
    pub(crate) fn wall_to_jump_from(&self, level: &Level, state: &State) -> Option<Side> {
        if !self.params().has_wall_jump() || state.has_footing() {
            return None;
        }
        self.good_wall(state, self.walls_near(level, state))
    }
}
