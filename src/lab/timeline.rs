//! A `Timeline` records a run, which is everything played on one level. It stores the inputs of every tick
//! and the resulting `Frame` (the player's state after that tick). A cursor marks the tick on screen, and can
//! move backwards and forwards.

use std::sync::Arc;

use super::Setup;
use crate::formats::AnnotatedLevel;
use crate::formats::script::{Address, Recording};
use crate::input::Inferred;
use crate::sim::{Buttons, Frame};

/// The frames of at least this many minutes are kept. Inputs are kept for ever.
const KEPT_MINUTES: usize = 30;
/// Above this many ticks a second, the number of stored frames stops growing, so that memory stays bounded.
/// The frames then cover less than `KEPT_MINUTES`.
const HIGHEST_KEPT_RATE: usize = 240;

/// The inputs, parameters and levels of a run, which are all that is needed to simulate the run again.
#[derive(Clone, Debug)]
pub struct Take {
    /// `buttons[n]` holds the buttons that were held on tick `n + 1`.
    buttons: Vec<Buttons>,
    inferred: Vec<Inferred>,
    /// Each setup (the parameters and the level) that the run has used, with the number of ticks played
    /// before that setup took effect. For the first setup, that number is 0.
    setups: Vec<(usize, Setup)>,
}

pub struct Timeline {
    take: Take,
    /// The frames from tick number `first` to the end of the run.
    frames: Vec<Frame>,
    first: usize,
    cursor: usize,
}

impl Timeline {
    pub fn new(setup: Setup) -> Self {
        let frames = vec![setup.start()];
        let take = Take { buttons: Vec::new(), inferred: Vec::new(), setups: vec![(0, setup)] };
        Self { take, frames, first: 0, cursor: 0 }
    }

    /// Builds a timeline by simulating `take` again, and puts the cursor on tick number `cursor`.
    pub fn from_take(take: Take, cursor: usize) -> Self {
        let mut timeline = Self::new(take.setup_after(0).clone());
        timeline.take = take;
        timeline.simulate();
        timeline.seek(cursor);
        timeline
    }

    /// The tick that is shown.
    pub fn cursor(&self) -> usize {
        self.cursor
    }

    /// The earliest tick that can be shown.
    pub fn first(&self) -> usize {
        self.first
    }

    pub fn end(&self) -> usize {
        self.take.buttons.len()
    }

    pub fn take(&self) -> &Take {
        &self.take
    }

    pub fn frame(&self) -> &Frame {
        &self.frames[self.cursor - self.first]
    }

    /// The frames from the tick `first` to the end.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// The frames from the tick `first` to the one shown.
    pub fn past(&self) -> &[Frame] {
        &self.frames[..=self.cursor - self.first]
    }

    /// The frames after the one shown.
    pub fn future(&self) -> &[Frame] {
        &self.frames[self.cursor - self.first + 1..]
    }

    pub fn inferred(&self, tick: usize) -> Inferred {
        tick.checked_sub(1)
            .and_then(|index| self.take.inferred.get(index))
            .copied()
            .unwrap_or_default()
    }

    /// The setup with which the tick on screen was simulated.
    pub fn setup(&self) -> &Setup {
        self.take.setup_after(self.cursor.saturating_sub(1))
    }

    /// The setup under which the next tick was recorded.
    pub fn next_setup(&self) -> &Setup {
        self.take.setup_after(self.cursor)
    }

    /// Whether the setup changes anywhere after the next tick.
    pub fn changes_later(&self) -> bool {
        self.take.setups.last().is_some_and(|(after, _)| *after > self.cursor)
    }

    pub fn seek(&mut self, tick: usize) {
        self.cursor = tick.clamp(self.first, self.end());
    }

    /// Adds a tick after the one shown. Any later ticks are discarded.
    pub fn push(&mut self, buttons: Buttons, mut inferred: Inferred, setup: &Setup) {
        self.drop_future();
        if inferred.lapsed != Buttons::NONE {
            // A release in the middle of a jump is part of that jump as it was played, so it stays.
            let needed = inferred.lapsed.without(finished_keys(self.frame(), self.last_floor()));
            inferred.lapsed = inferred.lapsed.without(needed);
        }
        self.take.buttons.push(buttons);
        self.take.inferred.push(inferred);
        self.rerun(setup);
        self.seek(self.end());
    }

    pub fn drop_future(&mut self) {
        self.take.buttons.truncate(self.cursor);
        self.take.inferred.truncate(self.cursor);
        self.drop_future_states();
    }

    /// Keeps keys held until the player lands, in the ticks after the one shown. Returns each tick whose
    /// buttons changed, with its new buttons.
    ///
    /// This is for terminals that report no key releases, where the lab infers them. A release that came
    /// after the jump as it was played can fall in the middle of a jump that tuning has made longer.
    pub fn hold_inferred_keys(
        &mut self,
        Setup { controller, level }: &Setup,
    ) -> Vec<(usize, Buttons)> {
        let mut frame = *self.frame();
        let mut floor = self.last_floor();
        let mut held = self.inferred(self.cursor).kept;
        let mut changes = Vec::new();
        let Take { buttons, inferred, .. } = &mut self.take;
        for index in self.cursor..buttons.len() {
            let pressed = |index: usize| Some(buttons.get(index)?.without(inferred[index].kept));
            let own = pressed(index).unwrap_or_default();
            let too_early = inferred[index].lapsed.without(finished_keys(&frame, floor));
            held = (held | too_early).when(!has_landed(&frame));
            if own.direction() != 0 {
                held = held.without(Buttons::SIDEWAYS);
            }
            // Jump must be released for a tick before it is pressed again, or that press would not count.
            if own.holds_jump() || pressed(index + 1).is_some_and(Buttons::holds_jump) {
                held = held.without_jump();
            }
            if buttons[index] != own | held {
                buttons[index] = own | held;
                changes.push((index + 1, buttons[index]));
            }
            inferred[index].kept = held;
            frame = frame.next(controller, level, buttons[index]);
            if has_landed(&frame) {
                floor = frame.state.y;
            }
        }
        changes
    }

    /// The height at which the player last stood, up to the tick shown.
    fn last_floor(&self) -> f32 {
        self.past().iter().rfind(|frame| has_landed(frame)).unwrap_or(self.frame()).state.y
    }

    /// Simulates the ticks after the cursor again, with the parameters and level in `setup`.
    pub fn rerun(&mut self, setup: &Setup) {
        self.drop_future_states();
        if self.cursor == 0 {
            self.take.setups[0].1 = setup.clone();
            self.frames[0] = setup.start();
        } else if self.setup() != setup {
            self.take.setups.push((self.cursor, setup.clone()));
        }
        self.simulate();
    }

    fn drop_future_states(&mut self) {
        let in_force = self.take.setups.partition_point(|(after, _)| *after < self.cursor);
        self.take.setups.truncate(in_force.max(1));
        self.frames.truncate(self.cursor - self.first + 1);
    }

    /// Simulates each tick that has inputs but no frame yet.
    fn simulate(&mut self) {
        for done in self.first + self.frames.len() - 1..self.end() {
            let Setup { controller, level } = self.take.setup_after(done);
            let next =
                self.frames[done - self.first].next(controller, level, self.take.buttons[done]);
            let minute = 60 * HIGHEST_KEPT_RATE.min(controller.tick_rate() as usize);
            if self.frames.len() >= (KEPT_MINUTES + 1) * minute {
                self.frames.drain(..minute);
                self.first += minute;
            }
            self.frames.push(next);
        }
    }

    /// Returns the whole run as the text of a `.tas` replay file. `in_file` is the level as it is saved on
    /// disk. If the map ever differed from that during the run, every version of the map is included in the
    /// text.
    pub fn recording(&self, address: &Address, in_file: &AnnotatedLevel, preset: &str) -> String {
        let mut recording = Recording::new(address, preset);
        let Take { buttons, setups, .. } = &self.take;
        let is_new = |index: usize| {
            index == 0 || !Arc::ptr_eq(&setups[index].1.level, &setups[index - 1].1.level)
        };
        let was_edited = (0..setups.len())
            .any(|index| is_new(index) && !setups[index].1.level.plays_like(in_file));
        for (index, (from, setup)) in setups.iter().enumerate() {
            if was_edited && is_new(index) {
                recording.map(&setup.level);
            }
            recording.set(*setup.controller.params());
            recording
                .hold(&buttons[*from..setups.get(index + 1).map_or(buttons.len(), |next| next.0)]);
        }
        recording.finish()
    }
}

fn has_landed(frame: &Frame) -> bool {
    frame.state.has_footing() || frame.events.respawned
}

/// The keys that a jump from the height `floor` no longer needs after `frame`. It needs jump while it
/// rises, and a direction until it is back down at that height.
fn finished_keys(frame: &Frame, floor: f32) -> Buttons {
    let is_over = has_landed(frame);
    Buttons::ANY_JUMP.when(is_over || frame.state.vy <= 0.0)
        | Buttons::SIDEWAYS.when(is_over || (frame.state.vy <= 0.0 && frame.state.y <= floor))
}

impl Take {
    /// Whether anything was ever pressed.
    pub fn has_input(&self) -> bool {
        self.buttons.iter().any(|&buttons| buttons != Buttons::NONE)
    }

    /// Returns the setup that is used for tick number `ticks + 1`.
    fn setup_after(&self, ticks: usize) -> &Setup {
        &self.setups[self.setups.partition_point(|(after, _)| *after <= ticks) - 1].1
    }
}
