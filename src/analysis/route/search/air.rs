//! What the search tries in the air.

use super::tree::Node;
use super::{CHANGE_IN_AIR, DASH, JUMP, Search, Task};
use crate::analysis::route::cell_set::Cell;
use crate::analysis::route::cells::Grain;
use crate::sim::{Buttons, Frame, State, TICK_RATE};

/// No single input is held for longer than this.
const LONGEST_HOLD: u32 = 600 * TICK_RATE;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flight {
    /// It goes on to its end, so that no plain jump is lost to rounding.
    Plain,
    /// It also ends where another flight has been.
    Merging,
}

impl Search<'_> {
    /// Holds `buttons` until the body lands, dies or wins.
    pub(super) fn fly(&mut self, parent: u32, buttons: Buttons, cost: f32, flight: Flight) {
        let mut frame = self.tree.frame(parent);
        let mut cell = self.cells().in_air(&frame.state, buttons);
        let mut ticks = 0;
        let has_arrived = loop {
            self.step(&mut frame, buttons);
            if frame.events.respawned || ticks == LONGEST_HOLD {
                break false;
            }
            ticks += 1;
            if frame.state.has_footing() || self.wins(&frame) {
                break true;
            }
            if flight == Flight::Merging && !frame.state.is_dashing() {
                let before =
                    std::mem::replace(&mut cell, self.cells().in_air(&frame.state, buttons));
                if cell != before
                    && !(self.cells().take(cell) && self.is_worth_steering(&frame.state))
                {
                    break false;
                }
            }
            self.plan_leap_in_passing(parent, &frame, ticks, cost);
        };
        if ticks == 0 {
            return;
        }
        let wins = self.wins(&frame);
        let is_new = has_arrived && (wins || self.is_new(&frame.state, buttons));
        let node = Node { parent, buttons, ticks, cost: cost + ticks as f32, wins };
        let index = self.tree.add(node, is_new.then_some(&frame.state));
        // Steering a plain drop comes before jumping off the same ledge.
        let is_drop = flight == Flight::Plain && !buttons.holds_jump();
        self.plan(self.priority + f32::from(!is_drop) * CHANGE_IN_AIR, Task::Steer, index);
        if is_new {
            self.plan(self.priority.max(self.promise(index)), Task::Judge, index);
        }
    }

    /// A wall, or a ledge just left, is somewhere to jump from as a floor is.
    #[inline]
    fn plan_leap_in_passing(&mut self, parent: u32, frame: &Frame, ticks: u32, cost: f32) {
        let state = &frame.state;
        let cell = if state.coyote_left > 0 {
            self.cells().on_floor(state, frame.buttons)
        } else if let Some(side) = self.controller.wall_to_jump_from(self.level, state) {
            self.cells().at_wall(state, side)
        } else {
            return;
        };
        if self.cells().take(cell) {
            let index = self.add(parent, frame, ticks, cost + ticks as f32);
            self.plan(self.promise(index) + JUMP, Task::Leap, index);
        }
    }

    /// Goes along a flight again, and starts new flights from it with one input changed.
    pub(super) fn steer(&mut self, end: u32) {
        let Node { parent, buttons, ticks: length, cost, .. } = self.tree.node(end);
        let mut frame = self.tree.frame(parent);
        let mut cell = Cell::default();
        for ticks in 1..=length {
            self.step(&mut frame, buttons);
            let before = std::mem::replace(&mut cell, self.cells().in_air(&frame.state, buttons));
            if frame.state.has_footing() || frame.state.is_dashing() || self.wins(&frame) {
                continue;
            }
            let cost = cost - (length - ticks) as f32;
            if ticks + 2 == length {
                self.tap_before_landing(parent, &frame, ticks, cost);
            }
            let mut fork = None;
            let mut fork = |search: &mut Self| {
                *fork.get_or_insert_with(|| search.add(parent, &frame, ticks, cost))
            };
            if self.controller.can_dash(&frame.state) && self.is_below_the_top(&frame) {
                let start = self.cells().dash_start(&frame.state);
                if self.cells().take(start) {
                    let index = fork(self);
                    self.plan(self.priority + DASH - CHANGE_IN_AIR, Task::Dash, index);
                }
            }
            if cell == before {
                continue;
            }
            // Flights that come later would only repeat this one.
            self.cells().take(cell);
            if !self.is_worth_steering(&frame.state) {
                continue;
            }
            for changed in self.changes(&frame) {
                let is_press = changed.without(buttons).holds_jump();
                let start = self.cells().in_air(&frame.state, changed);
                if self.cells().take(if is_press { start.and(1) } else { start }) {
                    let index = fork(self);
                    self.fly(index, changed, cost + CHANGE_IN_AIR, Flight::Merging);
                }
            }
        }
    }

    /// A search that has been stuck steers only flights that might end at something new. Where the place
    /// of a landing on an old floor can matter, only the finest pass does, for it has the most states.
    fn is_worth_steering(&self, state: &State) -> bool {
        let is_finest = self.pass + 1 == Grain::ALL.len();
        let is_choosy = self.keeps_to_frontier && (is_finest || self.terrain.is_all_walkable());
        !is_choosy || self.frontier.is_worth_steering(state)
    }

    /// A buffered jump whose button is already up is lower than any other, and may pass under spikes.
    fn tap_before_landing(&mut self, parent: u32, frame: &Frame, ticks: u32, cost: f32) {
        if self.pass == 0 || !self.level.has_dangers() {
            return;
        }
        let released = frame.buttons.without_jump();
        let mut tapped = *frame;
        self.step(&mut tapped, released | frame.buttons.fresh_jump());
        let mut landed = tapped;
        self.step(&mut landed, released);
        let will_hop = landed.state.grounded && landed.state.buffer_left > 0;
        if will_hop && !landed.events.respawned && self.is_new(&landed.state, released) {
            let before = self.add(parent, frame, ticks, cost);
            let tap = self.add(before, &tapped, 1, cost + 1.0);
            self.fly(tap, released, cost + JUMP + CHANGE_IN_AIR, Flight::Plain);
        }
    }

    /// Above the level there is nothing to jump or dash for.
    fn is_below_the_top(&self, frame: &Frame) -> bool {
        frame.state.y < self.level.height() as f32 + 1.0
    }

    /// The inputs that differ from the frame's in one way that could matter.
    fn changes(&self, frame: &Frame) -> impl Iterator<Item = Buttons> + use<> {
        let state = &frame.state;
        let params = self.controller.params();
        // Up or down that was held to aim a dash or to drop is let go with the next change.
        let held = frame.buttons.without(Buttons::ANY_DASH | Buttons::VERTICAL);
        let turned = |direction| held.without(Buttons::SIDEWAYS) | Buttons::towards(direction);
        let has_air_jump =
            self.controller.air_jumps_left(state) > 0 && self.is_below_the_top(frame);
        let is_thorough = self.pass > 0;
        let with_sprint_changed = held.without(Buttons::SPRINT) | Buttons::SPRINT.without(held);
        let options = [
            (turned(1), true),
            (turned(-1), true),
            (turned(0), true),
            (held.without_jump(), state.is_jumping()),
            (held.without_jump() | held.fresh_jump(), has_air_jump),
            (turned(0) | Buttons::UP, self.controller.is_at_ladder(self.level, state)),
            (held | Buttons::DOWN, is_thorough && params.fast_fall != 1.0 && state.vy <= 0.0),
            (with_sprint_changed, is_thorough && params.has_sprint()),
        ];
        let unchanged = frame.buttons.without(Buttons::ANY_DASH);
        let possible = options.into_iter().filter(|(_, is_possible)| *is_possible);
        possible.map(|(buttons, _)| buttons).filter(move |&buttons| buttons != unchanged)
    }

    pub(super) fn dash(&mut self, index: u32) {
        let frame = self.tree.frame(index);
        let cost = self.tree.node(index).cost;
        let press = frame.buttons.fresh_dash() | frame.buttons.only(Buttons::SPRINT);
        let verticals: &[i8] =
            if self.controller.params().has_aimed_dash() { &[0, 1, -1] } else { &[0] };
        for &vertical in verticals {
            for direction in [1, -1, 0] {
                let is_into_the_floor = frame.state.grounded && (direction, vertical) == (0, -1);
                if (direction, vertical) != (0, 0) && !is_into_the_floor {
                    let aim = Buttons::towards(direction) | Buttons::upwards(vertical);
                    self.fly(index, aim | press, cost + DASH, Flight::Merging);
                }
            }
        }
    }
}
