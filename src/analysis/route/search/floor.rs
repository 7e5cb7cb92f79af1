//! What the search tries from a floor, a ladder or a wall.

use super::air::Flight;
use super::{CHANGE_IN_AIR, DASH, JUMP, Search, Task};
use crate::analysis::route::terrain::Floor;
use crate::sim::{Buttons, Frame, TICK_RATE, Tile};

const TURN_ON_FLOOR: f32 = 6.0;
/// The run button waits until plain jumps nearby have failed.
const START_SPRINT: f32 = 100.0;
/// Standing still is cheap, so that waiting for a platform comes before acrobatics.
const WAITING: f32 = 0.2;

impl Search<'_> {
    pub(super) fn arrive(&mut self, index: u32) {
        let frame = self.tree.frame(index);
        let cost = self.tree.node(index).cost;
        let cell = self.cells().on_floor(&frame.state, frame.buttons);
        if !self.cells().take(cell) {
            return;
        }
        if self.pass == 0 {
            self.arrivals.push(index);
        }
        if frame.state.has_footing() {
            if let Some(floor) = self.terrain.floor(&frame.state)
                && self.reached.insert(floor)
            {
                self.wanted.floors.remove(&floor);
                self.plan_run_up(index);
                self.progressed_at = self.ticks_run;
                self.forget_spent_platforms();
                self.follow_frontier();
            }
            let distance = self.terrain.distance(&frame.state);
            if distance < self.nearest.0 {
                self.nearest = (distance, [frame.state.x, frame.state.y]);
            }
        }
        let promise = self.promise(index);
        self.plan(promise + JUMP, Task::Leap, index);
        if self.controller.can_dash(&frame.state) {
            self.plan(promise + DASH, Task::Dash, index);
        }
        for (buttons, price) in self.walks(&frame) {
            self.walk(index, buttons, cost + price);
        }
    }

    /// The coarse pass stops timing a platform that can lead to nothing new.
    fn forget_spent_platforms(&mut self) {
        let frontier = &mut self.frontier;
        let reached = &self.reached;
        self.passes[0]
            .cells
            .timed_platforms
            .retain(|&index| !frontier.is_spent(Floor::Platform(index), reached));
    }

    /// The inputs that move the body without a press, each with the price of changing to it.
    fn walks(&self, frame: &Frame) -> impl Iterator<Item = (Buttons, f32)> + use<> {
        let held = frame.buttons;
        let sprints = self.controller.params().has_sprint();
        let climbs = self.level.has(Tile::Ladder);
        let options = [
            (Buttons::RIGHT, true),
            (Buttons::LEFT, true),
            (Buttons::NONE, true),
            (Buttons::RIGHT | Buttons::SPRINT, sprints),
            (Buttons::LEFT | Buttons::SPRINT, sprints),
            (Buttons::UP, climbs && self.controller.is_at_ladder(self.level, &frame.state)),
            (Buttons::DOWN, climbs && self.terrain.is_over_ladder(&frame.state)),
        ];
        options.into_iter().filter(|(_, is_possible)| *is_possible).map(move |(buttons, _)| {
            let turns =
                buttons.direction() != held.direction() || buttons.vertical() != held.vertical();
            let starts_sprint = buttons.without(held).has(Buttons::SPRINT);
            (buttons, f32::from(turns) * TURN_ON_FLOOR + f32::from(starts_sprint) * START_SPRINT)
        })
    }

    /// Holds `buttons` until the body is in another cell, or loses its footing.
    fn walk(&mut self, parent: u32, buttons: Buttons, cost: f32) {
        let mut frame = self.tree.frame(parent);
        let home = self.cells().on_floor(&frame.state, buttons);
        for ticks in 1..=4 * TICK_RATE {
            let before = [frame.state.x, frame.state.y];
            self.step(&mut frame, buttons);
            if frame.events.respawned {
                return;
            }
            let wins = self.wins(&frame);
            if !frame.state.has_footing() && !wins {
                return self.fly(parent, buttons, cost, Flight::Plain);
            }
            let cell = self.cells().on_floor(&frame.state, buttons);
            if cell != home || wins {
                if wins || !self.cells().is_taken(cell) {
                    let rate = if buttons == Buttons::NONE { WAITING } else { 1.0 };
                    let index = self.add(parent, &frame, ticks, cost + ticks as f32 * rate);
                    self.plan(self.promise(index), Task::Arrive, index);
                }
                return;
            }
            let is_still =
                before == [frame.state.x, frame.state.y] && frame.state.dash.ticks_left == 0;
            if is_still && self.cells().nearest_platform(&frame.state).is_none() {
                return;
            }
        }
    }

    pub(super) fn leap(&mut self, index: u32) {
        let frame = self.tree.frame(index);
        let cost = self.tree.node(index).cost;
        let press = frame.buttons.fresh_jump() | frame.buttons.only(Buttons::SPRINT);
        let is_running = frame.state.vx != 0.0
            && self.controller.wall_to_jump_from(self.level, &frame.state).is_none();
        for direction in [1, -1, 0] {
            // Changing direction on the very tick of a jump is as fiddly as changing it in the air.
            let turns = is_running && direction != frame.buttons.direction();
            let cost = cost + JUMP + f32::from(turns) * CHANGE_IN_AIR;
            self.fly(index, Buttons::towards(direction) | press, cost, Flight::Plain);
        }
        if self.controller.params().drop_through {
            let drop = frame.buttons.only(Buttons::SIDEWAYS) | Buttons::DOWN | press;
            if frame.next(self.controller, self.level, drop).events.dropped {
                self.fly(index, drop, cost + JUMP, Flight::Plain);
            }
        }
    }
}
