//! Asking the lab for a route from wherever the real player is.

use super::*;

impl Game<'_, '_> {
    /// Each tick's buttons and expected place. After the route come ticks that end as soon as the player stands.
    pub(super) fn plan(
        &mut self,
        start: Frame,
        number: usize,
    ) -> Option<Vec<(Buttons, Option<Point>)>> {
        let Task { controller, coordinates, .. } = *self.task;
        let route = self.route(start, number).or_else(|| {
            let has_forgotten = !std::mem::take(&mut self.dangers).is_empty();
            has_forgotten.then(|| self.route(start, number))?
        })?;
        let frames = start.run(controller, &self.level, route);
        let mut plan: Vec<_> = frames
            .map(|frame| (frame.buttons, Some(coordinates.of([frame.state.x, frame.state.y]))))
            .collect();
        with_one_jump_key(&mut plan);
        let last = plan.last()?.0;
        plan.extend([(last, None); 2]);
        plan.extend(std::iter::repeat_n(
            (last, Some([f32::MAX; 2])),
            controller.ticks(LONGEST_ENDING),
        ));
        Some(plan)
    }

    /// The buttons that lead to the goal, or else to the next pickup, clear of the places where tries have ended.
    fn route(&self, start: Frame, number: usize) -> Option<Vec<Buttons>> {
        let level = self.level.with_hazards(self.dangers.iter().copied());
        let search = |level: &Level| {
            // Wider windows forgive more of the difference between the game and the lab.
            let wanted = [[1].as_slice(), &[4, 1], &[1], &[8, 1]][number % 4];
            let mut has_time = |_| Instant::now() < self.deadline;
            wanted.iter().find_map(|&least| {
                route::onwards(self.task.controller, level, start, least, &mut has_time)
            })
        };
        if self.task.pickups.is_empty() {
            return Some(search(&level)?.buttons);
        }
        let mut left = self.pickups_left();
        let order = |&index: &usize| {
            let tiles = distance(self.task.pickups[index].middle(), [start.state.x, start.state.y]);
            (!self.left_behind.contains(&index), tiles as u32)
        };
        left.sort_by_key(order);
        let route =
            left.iter().find_map(|&index| search(&to_collect(&level, self.task.pickups[index])?));
        Some(route?.buttons)
    }

    /// The lab's player where the real one is.
    pub(super) fn frame(&self) -> Frame {
        let Task { controller, coordinates, .. } = *self.task;
        let (feet, speed, is_on_floor) =
            self.now.rows.last().copied().unwrap_or((self.room.start.feet, 0.0, true));
        let [x, y] = coordinates.tiles_of(feet);
        let clock = self.now.rows.len() as u32;
        let at = |[x, y]: Point| State {
            clock: clock.saturating_sub(1),
            touched: self.now.touched,
            ..State::new(x, y)
        };
        // The real body may be round, and so be where the lab's box cannot.
        let nudges = [0.0, 0.03, -0.03, 0.1, -0.1, 0.25, -0.25, 0.5, -0.5];
        let mut places =
            [0.05, 0.25, 0.5].into_iter().flat_map(|up| nudges.map(|across| [x + across, y + up]));
        let is_free = |&place: &Point| {
            !controller.world(&self.level, &at(place)).blocks(controller.body(place[0], place[1]))
        };
        let free = at(places.find(is_free).unwrap_or([x, y]));
        let falling = State { vy: -0.3 * controller.tick_rate() as f32, ..free };
        let landed = Frame::start(falling).next(controller, &self.level, Buttons::NONE).state;
        let state =
            if is_on_floor && landed.grounded { State { x: free.x, ..landed } } else { free };
        let state =
            State { vx: speed / coordinates.tile[0], clock, touched: self.now.touched, ..state };
        Frame::start(state)
    }
}
