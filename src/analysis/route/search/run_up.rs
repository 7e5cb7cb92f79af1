//! The longest jumps. Whether one lands can hang on a fraction of a tick's travel, which merging
//! states loses. So these runs are played out whole, from starts that are small steps apart.

use std::cmp::Reverse;

use super::air::Flight;
use super::{Aim, DASH, JUMP, Search, Task};
use crate::analysis::route::terrain::Floor;
use crate::sim::{Buttons, TICK_RATE};

/// The longest small step before a run, in ticks.
const LONGEST_STEP: u32 = 9;
/// No run, and no stop, takes longer.
const LONGEST_RUN: u32 = 20 * TICK_RATE;
/// How many ticks before the last chance each jump is tried.
const LEADS: [u32; 12] = [0, 1, 2, 4, 6, 9, 12, 16, 21, 27, 34, 42];

impl Search<'_> {
    /// It waits until the coarse pass has run out. A search for an easier route would use up its budget
    /// on judging acrobatics before then, so there it waits only for plain jumps.
    pub(super) fn plan_run_up(&mut self, index: u32) {
        let state = self.tree.state(index);
        if !state.grounded || state.riding.is_some() {
            return;
        }
        if matches!(self.aim, Aim::Goal { min_window: 2.. }) {
            self.plan(self.promise(index) + DASH, Task::RunUp, index);
        } else if let Some(pass) = self.passes.get_mut(1) {
            pass.queue.push(Reverse((0, Task::RunUp, index)));
        }
    }

    pub(super) fn run_up(&mut self, arrival: u32) {
        let Some(floor) = self.terrain.floor(self.tree.state(arrival)) else { return };
        let sprint = Buttons::SPRINT.when(self.controller.params().has_sprint());
        for direction in [1, -1] {
            let Some(start) = self.back_up(arrival, -direction, floor) else { continue };
            for step in 0..=LONGEST_STEP {
                let stepped = self.hold(start, Buttons::towards(direction), step);
                let Some(rested) = stepped.and_then(|node| self.stop(node, floor)) else {
                    continue;
                };
                if !self.run_and_jump(rested, Buttons::towards(direction) | sprint, step == 0) {
                    break;
                }
            }
        }
    }

    /// Walks back far enough to reach top speed, or as far as the floor allows, and stops there.
    fn back_up(&mut self, arrival: u32, direction: i8, floor: Floor) -> Option<u32> {
        let params = self.controller.params();
        let enough = ((2.0 * params.accel_time + 1.0)
            * params.sprint_multiplier.max(1.0)
            * TICK_RATE as f32) as u32;
        let mut best = self.stop(arrival, floor);
        let mut node = arrival;
        for _ in (0..enough.min(LONGEST_RUN)).step_by(3) {
            let Some(next) = self.hold(node, Buttons::towards(direction), 3) else { break };
            node = next;
            best = self.stop(node, floor).or(best);
        }
        best
    }

    /// Says whether there was anything to jump for at the end of the run.
    fn run_and_jump(&mut self, start: u32, running: Buttons, is_first_run: bool) -> bool {
        let mut frame = self.tree.frame(start);
        let mut frames = Vec::new();
        let mut ticks_at_wall = 0;
        while frames.len() < LONGEST_RUN as usize && ticks_at_wall < 2 {
            self.step(&mut frame, running);
            let can_jump = frame.state.grounded || frame.state.coyote_left > 0;
            if !can_jump || frame.events.respawned {
                break;
            }
            ticks_at_wall += u32::from(frame.state.vx == 0.0);
            frames.push(frame);
        }
        if frames.last().is_none_or(|last| !self.is_near_something_new(&last.state, 0.5)) {
            return false;
        }
        let cost = self.tree.node(start).cost;
        for lead in 0..=LEADS[LEADS.len() - 1] {
            let Some(ticks) = (frames.len() as u32).checked_sub(lead + 1) else { break };
            // The longest jumps need their air move on the very tick. Others have some slack. A later
            // jump starts lower, so to a high floor any tick of the coyote time may be the best.
            let air_move_every = if lead == 0 || !frames[ticks as usize].state.grounded {
                Some(1)
            } else {
                (is_first_run && lead % 2 == 0).then_some(2)
            };
            if air_move_every.is_none() && !LEADS.contains(&lead) {
                continue;
            }
            let cost = cost + ticks as f32;
            let node = self.add(start, &frames[ticks as usize], ticks + 1, cost);
            if LEADS.contains(&lead) {
                self.fly(node, running | Buttons::JUMP, cost + JUMP, Flight::Plain);
            }
            if let Some(every) = air_move_every {
                self.jump_with_air_move(node, running, every, cost + JUMP);
            }
        }
        true
    }

    /// A held jump, with an air jump or a dash after each multiple of `every` ticks.
    fn jump_with_air_move(&mut self, take_off: u32, running: Buttons, every: u32, cost: f32) {
        let mut frame = self.tree.frame(take_off);
        for ticks in 1..LONGEST_RUN {
            self.step(&mut frame, running | Buttons::JUMP);
            let can_jump = self.controller.air_jumps_left(&frame.state) > 0;
            let can_dash = self.controller.can_dash(&frame.state);
            let is_over = frame.state.has_footing() || frame.events.respawned || self.wins(&frame);
            if is_over || !(can_jump || can_dash) {
                return;
            }
            if ticks % every == 0 {
                let cost = cost + ticks as f32;
                let node = self.add(take_off, &frame, ticks, cost);
                let dash = Buttons::JUMP | Buttons::DASH;
                let can_aim = can_dash && self.controller.params().has_aimed_dash();
                let presses = [
                    (can_jump, Buttons::OTHER_JUMP),
                    (can_dash, dash),
                    (can_aim, dash | Buttons::UP),
                ];
                for (_, press) in presses.into_iter().filter(|(can, _)| *can) {
                    self.fly(node, running | press, cost + JUMP, Flight::Plain);
                }
            }
        }
    }

    /// The node that holding `buttons` leads to, if the body stays on the ground.
    fn hold(&mut self, from: u32, buttons: Buttons, ticks: u32) -> Option<u32> {
        let mut frame = self.tree.frame(from);
        for _ in 0..ticks {
            self.step(&mut frame, buttons);
            if !frame.state.grounded || frame.events.respawned || self.wins(&frame) {
                return None;
            }
        }
        let cost = self.tree.node(from).cost + ticks as f32;
        Some(if ticks == 0 { from } else { self.add(from, &frame, ticks, cost) })
    }

    /// The node at which the body has come to rest, if that is on `floor`.
    fn stop(&mut self, from: u32, floor: Floor) -> Option<u32> {
        let idle = std::iter::repeat_n(Buttons::NONE, LONGEST_RUN as usize);
        let mut frames = self.tree.frame(from).run(self.controller, self.level, idle);
        let ticks = frames.position(|frame| frame.state.vx == 0.0 || !frame.state.grounded)? + 1;
        let node = self.hold(from, Buttons::NONE, ticks as u32)?;
        (self.terrain.floor(self.tree.state(node)) == Some(floor)).then_some(node)
    }
}
