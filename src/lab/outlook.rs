//! Analysis of the recorded play for display: the player's predicted paths, and why each press of jump or
//! dash did or did not work. A `Frame` here is the record of one tick.

use super::Setup;
use super::ghost::Ghost;
use super::timeline::Timeline;
use super::transport::Transport;
use crate::analysis::death::Death;
use crate::analysis::mishaps::{self, Press};
use crate::analysis::presses::{self, Reason, Timing};
use crate::sim::{Buttons, Controller, Frame, Input};

/// Predicted paths are drawn this many seconds ahead. The search for the latest press goes back the same
/// number of seconds.
pub(super) const AHEAD: f32 = 5.0;

#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    timeline: &'a Timeline,
    old_future: &'a [Frame],
    setup: &'a Setup,
}

/// The latest press and the latest death in the last few seconds.
pub struct Latest {
    /// Why the press did or did not work, and a flag that is true if the lab only inferred the press from the
    /// keyboard's auto-repeat.
    pub press: Option<(Reason, bool)>,
    pub death: Option<Death>,
}

impl<'a> Outlook<'a> {
    pub(super) fn new(transport: &'a Transport, setup: &'a Setup) -> Self {
        Self { timeline: transport.timeline(), old_future: transport.old_future(), setup }
    }

    fn ticks(self, seconds: f32) -> usize {
        self.setup.controller.ticks(seconds)
    }

    /// After a rewind, returns the path that the remaining recorded inputs would give with the current
    /// parameters, starting from the tick on screen.
    pub fn path_ahead(self) -> impl Iterator<Item = Frame> {
        self.ahead_of(*self.timeline.frame(), &self.setup.controller)
    }

    pub fn ghost_path_ahead(self, ghost: &'a Ghost) -> impl Iterator<Item = Frame> {
        ghost.frame().into_iter().flat_map(move |&start| self.ahead_of(start, ghost.controller()))
    }

    fn ahead_of(self, start: Frame, controller: &'a Controller) -> impl Iterator<Item = Frame> {
        let inputs =
            self.timeline.future().iter().take(self.ticks(AHEAD)).map(|frame| frame.buttons);
        start.run(controller, &self.setup.level, inputs).take_while(|frame| !frame.events.respawned)
    }

    /// Returns the path that the remaining recorded inputs gave before the user changed the parameters.
    pub fn old_path_ahead(self) -> impl Iterator<Item = &'a Frame> {
        self.old_future.iter().take(self.ticks(AHEAD)).take_while(|frame| !frame.events.respawned)
    }

    /// Returns the arcs of a tapped jump and a held jump, from the player's position and at the player's
    /// current speed. If the player is standing still, the arc of a held jump at top speed is added. If the
    /// player is in the air, the arcs start where the player last stood.
    pub fn arcs(self) -> Vec<Vec<Frame>> {
        let mut recent = self.timeline.past().iter().rev().take(self.ticks(AHEAD));
        let Some(&floor) = recent.find(|frame| frame.state.has_footing()) else {
            return Vec::new();
        };
        let mut arcs = vec![self.arc(floor, 1), self.arc(floor, usize::MAX)];
        if floor.state.vx == 0.0 {
            let mut running = floor;
            running.state.vx = floor.state.facing() * self.setup.controller.params().max_speed;
            arcs.push(self.arc(running, usize::MAX));
        }
        arcs
    }

    /// Simulates a jump from the state in `floor`, with the jump button held for `held` ticks.
    fn arc(self, floor: Frame, held: usize) -> Vec<Frame> {
        let mut frame = Frame::start(floor.state);
        let mut arc = Vec::new();
        let params = self.setup.controller.params();
        let sprint_held = floor.buttons.has(Buttons::SPRINT);
        let stick =
            floor.state.vx / if sprint_held { params.sprint_speed() } else { params.max_speed };
        for tick in 0..self.ticks(AHEAD) {
            let input = Input { sprint_held, ..Input::new(stick, tick < held, tick == 0) };
            frame.events = self.setup.controller.step(&self.setup.level, &mut frame.state, input);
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

    /// Returns the tick of the previous or next take-off, dash or failed press, depending on `direction`. A
    /// forward search skips the very next tick. The lab pauses one tick before a take-off, so the search
    /// would otherwise find that same take-off again.
    pub(super) fn take_off(self, direction: i32) -> Option<usize> {
        let first = self.timeline.first();
        let cursor = self.timeline.cursor();
        let took_off = |&tick: &usize| {
            let events = self.timeline.frames()[tick - first].events;
            let missed =
                || self.reason(tick).into_iter().chain(self.dash_reason(tick)).any(Reason::is_miss);
            events.launched() || events.dashed || missed()
        };
        if direction < 0 {
            (first + 1..=cursor).rfind(took_off)
        } else {
            (cursor + 2..=self.timeline.end()).find(took_off)
        }
    }

    /// If the player jumps, dashes or presses jump on the next tick, returns the frames before and after that
    /// press, and the index of the press in those frames.
    pub(super) fn coming_jump(self) -> Option<(&'a [Frame], usize)> {
        let frames = self.timeline.frames();
        let next = self.timeline.past().len();
        let is_press = |index: usize| frames[index].pressed_jump(&frames[index - 1]);
        let events = frames.get(next)?.events;
        // A buffered jump is pressed some ticks before take-off, so look back up to a second for the press.
        let earliest = if events.jumped.is_some() {
            next.saturating_sub(self.ticks(1.0)).max(1)
        } else {
            next
        };
        let press =
            if events.dashed { next } else { (earliest..=next).rfind(|&index| is_press(index))? };
        let first = press.saturating_sub(self.ticks(2.0));
        Some((&frames[first..frames.len().min(press + self.ticks(AHEAD))], press - first))
    }

    /// Explains why the press of jump on `tick` did or did not work. If `tick` is not later than the tick on
    /// screen, the explanation uses no frames after the one on screen.
    pub fn reason(self, tick: usize) -> Option<Reason> {
        let (frames, index) = self.known_at(tick)?;
        presses::explain(frames, index, &self.setup.controller, &self.setup.level)
    }

    /// Does the same as `reason`, but for a press of dash.
    pub fn dash_reason(self, tick: usize) -> Option<Reason> {
        let (frames, index) = self.known_at(tick)?;
        presses::explain_dash(frames, index, &self.setup.controller, &self.setup.level)
    }

    /// Returns the frames that may be used to explain what happened on `tick`, and the index of `tick` in
    /// those frames.
    fn known_at(self, tick: usize) -> Option<(&'a [Frame], usize)> {
        let timeline = self.timeline;
        let frames = if tick <= timeline.cursor() { timeline.past() } else { timeline.frames() };
        Some((frames, tick.checked_sub(timeline.first())?))
    }

    /// Returns the latest press of jump or dash in the last few seconds, and any death since that press.
    pub fn latest(self) -> Latest {
        let mut death = None;
        for tick in (self.timeline.first()..=self.timeline.cursor()).rev().take(self.ticks(AHEAD)) {
            if let Some(earlier) = self.death(tick) {
                if death.is_some() {
                    break;
                }
                death = Some((tick, earlier));
            }
            let inferred = self.timeline.inferred(tick);
            let jump = self.reason(tick).map(|reason| (reason, inferred.jump));
            let press = jump.or_else(|| Some((self.dash_reason(tick)?, inferred.dash)));
            if press.is_some() {
                // A press made 2 seconds or more before a death did not cause the death, so leave that press
                // out.
                let is_near = death.is_none_or(|(died, _)| died - tick < self.ticks(2.0));
                return Latest {
                    press: press.filter(|_| is_near),
                    death: death.map(|(_, how)| how),
                };
            }
        }
        Latest { press: None, death: death.map(|(_, how)| how) }
    }

    fn death(self, tick: usize) -> Option<Death> {
        let (frames, index) = self.known_at(tick)?;
        let before = frames[index.checked_sub(1)?].state;
        frames[index].events.died.then(|| Death::after(&before, &self.setup.controller))
    }

    /// Returns the frames from `tick` to the tick on screen. If the frame for `tick` is so old that it has
    /// been dropped, the result starts at the oldest frame that is still stored.
    pub fn since(self, tick: usize) -> &'a [Frame] {
        let past = self.timeline.past();
        past.get(tick.saturating_sub(self.timeline.first())..).unwrap_or_default()
    }

    /// Returns the presses of jump after `tick`, newest first. Presses that were only inferred from the
    /// keyboard's auto-repeat are left out.
    pub fn presses_since(self, tick: usize) -> impl Iterator<Item = Press> + 'a {
        let Setup { controller, level } = self.setup;
        let first = tick.max(self.timeline.first());
        let is_inferred = move |index| self.timeline.inferred(first + index).jump;
        mishaps::presses(self.since(tick), controller, level, is_inferred)
    }

    /// Summarises how the latest presses of jump turned out, in a sentence or two for the user.
    pub fn review(self) -> Option<String> {
        const LATEST: usize = 40;
        let reasons: Vec<_> =
            self.presses_since(0).take(LATEST).map(|press| press.reason).collect();
        mishaps::review(&reasons, self.setup.controller.tick_rate())
    }

    pub fn timing(self) -> Timing {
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
