//! What the lab can tell about its run: the paths ahead of the player, and the reasons for presses.

use super::Setup;
use super::ghost::Ghost;
use super::timeline::Timeline;
use super::transport::Transport;
use crate::analysis::death::Death;
use crate::analysis::mishaps::{self, Press};
use crate::analysis::presses::{self, Reason, Timing};
use crate::sim::{Buttons, Controller, Frame, Input};

/// Paths are drawn this many seconds ahead. The latest press is looked for as far back.
pub(super) const AHEAD: f32 = 5.0;

#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    timeline: &'a Timeline,
    old_future: &'a [Frame],
    setup: &'a Setup,
}

/// The latest press and the latest death in the last few seconds.
pub struct Latest {
    /// What the press did, and whether it was inferred from the keyboard's auto-repeat.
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

    /// Where the recorded inputs lead from the tick shown, under the numbers in play.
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

    /// Where the recorded inputs led before the numbers were changed.
    pub fn old_path_ahead(self) -> impl Iterator<Item = &'a Frame> {
        self.old_future.iter().take(self.ticks(AHEAD)).take_while(|frame| !frame.events.respawned)
    }

    /// The paths of a tapped jump and of a held jump, from where the player stands and at its present speed. If
    /// it is standing still, a held jump at top speed is added. If it is in the air, the paths start where it
    /// last stood.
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

    /// A jump from `floor` with the button held for `held` ticks.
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

    /// The tick of the previous or the next take-off or missed press. Going forward skips the very next tick,
    /// since the lab pauses one tick before a take-off.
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

    /// If the player jumps or presses jump on the next tick, returns the frames round that press and its index
    /// in them.
    pub(super) fn coming_jump(self) -> Option<(&'a [Frame], usize)> {
        let frames = self.timeline.frames();
        let next = self.timeline.past().len();
        let is_press = |index: usize| frames[index].pressed_jump(&frames[index - 1]);
        let events = frames.get(next)?.events;
        // A buffered jump was pressed some ticks before it takes off.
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

    /// Why the press of jump on `tick` did or did not work. For a past tick, only the frames up to the one
    /// shown are used.
    pub fn reason(self, tick: usize) -> Option<Reason> {
        let (frames, index) = self.known_at(tick)?;
        presses::explain(frames, index, &self.setup.controller, &self.setup.level)
    }

    /// As `reason`, for a press of dash.
    pub fn dash_reason(self, tick: usize) -> Option<Reason> {
        let (frames, index) = self.known_at(tick)?;
        presses::explain_dash(frames, index, &self.setup.controller, &self.setup.level)
    }

    /// The frames from which to explain `tick`, and its index in them.
    fn known_at(self, tick: usize) -> Option<(&'a [Frame], usize)> {
        let timeline = self.timeline;
        let frames = if tick <= timeline.cursor() { timeline.past() } else { timeline.frames() };
        Some((frames, tick.checked_sub(timeline.first())?))
    }

    /// The latest press in the last few seconds, and any death since.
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
                // A press from long before a death has nothing to do with it.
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

    /// The frames from `tick` to the one shown. If that tick is no longer kept, they start at the earliest one
    /// that is.
    pub fn since(self, tick: usize) -> &'a [Frame] {
        let past = self.timeline.past();
        past.get(tick.saturating_sub(self.timeline.first())..).unwrap_or_default()
    }

    /// The presses of jump after `tick`, newest first. Those that were inferred are left out.
    pub fn presses_since(self, tick: usize) -> impl Iterator<Item = Press> + 'a {
        let Setup { controller, level } = self.setup;
        let first = tick.max(self.timeline.first());
        let is_inferred = move |index| self.timeline.inferred(first + index).jump;
        mishaps::presses(self.since(tick), controller, level, is_inferred)
    }

    /// What came of the latest presses, in a sentence or two.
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
