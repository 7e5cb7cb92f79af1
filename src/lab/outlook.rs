//! What the lab can tell about its run: the paths ahead of the box, and the reasons for presses.

use super::Lab;
use crate::analysis::presses::{self, Reason, Timing};
use crate::sim::{Controller, Frame, Input, TICK_RATE};

/// How far ahead paths are drawn.
pub(super) const AHEAD: usize = 5 * TICK_RATE as usize;

impl Lab {
    /// Where the recorded inputs lead from the tick shown, under the numbers in play.
    pub fn path_ahead(&self) -> impl Iterator<Item = Frame> {
        self.ahead_of(*self.frame(), self.controller())
    }

    pub fn ghost_path_ahead(&self) -> impl Iterator<Item = Frame> {
        self.ghost
            .iter()
            .filter_map(|ghost| Some(self.ahead_of(*ghost.frame()?, &ghost.controller)))
            .flatten()
    }

    fn ahead_of<'a>(
        &'a self,
        start: Frame,
        controller: &'a Controller,
    ) -> impl Iterator<Item = Frame> {
        let inputs = self.timeline.future().iter().take(AHEAD).map(|frame| frame.buttons);
        start.run(controller, self.level(), inputs).take_while(|frame| !frame.events.respawned)
    }

    /// Where they led before the numbers were changed.
    pub fn old_path_ahead(&self) -> impl Iterator<Item = &Frame> {
        let cursor = self.timeline.cursor();
        let kept =
            self.old_path.as_ref().and_then(|(from, path)| path.get(cursor.checked_sub(*from)?..));
        kept.unwrap_or(self.timeline.future())
            .iter()
            .take(AHEAD)
            .take_while(|frame| !frame.events.respawned)
    }

    /// A jump from where the box is, at its present speed, with the button held for `held` ticks.
    /// In the air it is the jump from the last floor, so that the arc stays to be compared with.
    pub fn arc(&self, held: usize) -> Vec<Frame> {
        let mut recent = self.timeline.past().iter().rev().take(AHEAD);
        let Some(floor) = recent.find(|frame| frame.state.grounded) else { return Vec::new() };
        let (mut frame, mut arc) = (Frame::start(floor.state), Vec::new());
        let (speed, top_speed) = (floor.state.vx, self.controller().params().max_speed);
        for tick in 0..AHEAD {
            let input = Input::new(speed / top_speed, tick < held, tick == 0);
            frame.events = self.controller().step(self.level(), &mut frame.state, input);
            if frame.events.respawned {
                break;
            }
            arc.push(frame);
            if frame.state.grounded {
                break;
            }
        }
        arc
    }

    /// The reason for the press on `tick`, if there is one. One in the past is told as it was known
    /// on the tick shown.
    pub fn reason(&self, tick: usize) -> Option<Reason> {
        let timeline = &self.timeline;
        let frames = if tick <= timeline.cursor() { timeline.past() } else { timeline.frames() };
        presses::explain(
            frames,
            tick.checked_sub(timeline.first())?,
            self.controller(),
            self.level(),
        )
    }

    /// The reason for the latest press in the last few seconds, and whether that press was inferred.
    pub fn latest_reason(&self) -> Option<(Reason, bool)> {
        let mut recent = (0..=self.timeline.cursor()).rev().take(AHEAD);
        recent.find_map(|tick| Some((self.reason(tick)?, self.timeline.inferred(tick).jump)))
    }

    pub fn timing(&self) -> Timing {
        let mut timing = Timing::default();
        for (tick, frame) in (self.timeline.first()..).zip(self.timeline.past()) {
            timing.corners += usize::from(frame.events.slid_round_corner);
            if !frame.buttons.holds_jump() {
                continue;
            }
            match self.reason(tick) {
                Some(_) if self.timeline.inferred(tick).jump => timing.inferred += 1,
                Some(reason) => timing.add(reason),
                None => {}
            }
        }
        timing
    }
}
