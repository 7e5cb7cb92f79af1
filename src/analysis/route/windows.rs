//! How much earlier or later each press of a route could come, and for how long it could be held.
//! Each answer is found by changing the input and running it.

use std::cell::Cell;
use std::collections::HashMap;

use super::take_off::TakeOff;
use super::terrain::{Atlas, FloorName};
use super::{Jump, Kind};
use crate::sim::{Buttons, Controller, Frame, JumpKind, Level, State};

/// A press is moved by at most a second each way. Against a wall, any later press would work.
pub fn furthest_shift(controller: &Controller) -> usize {
    controller.ticks(1.0)
}

/// A changed flight may last this many ticks longer than the route's own.
fn patience(controller: &Controller) -> usize {
    controller.ticks(10.0)
}

/// Every jump and dash of a run that ends in the goal. `frames[n]` is tick `n`.
pub fn of_route(atlas: &Atlas, mut frames: Vec<Frame>) -> Vec<Jump> {
    let presses: Vec<_> = (1..frames.len()).filter(|&tick| is_press(&frames[tick])).collect();
    let mut visits: HashMap<FloorName, [usize; 2]> = HashMap::new();
    for (tick, frame) in frames.iter().enumerate() {
        if let Some(floor) = atlas.floor(&frame.state) {
            visits.entry(floor).or_insert([tick; 2])[1] = tick;
        }
    }
    Trial::extend_to_landing(atlas, &mut frames);

    let jump = |press: usize| {
        let is_needless = |&landing: &usize| {
            atlas.floor(&frames[landing].state).is_some_and(|floor| visits[&floor][0] < landing)
        };
        let earliest =
            last_landing(&frames, press).filter(is_needless).map_or(1, |landing| landing + 1);
        let trial = Trial::new(atlas, &frames, press, earliest);
        // Falling back to where it started is no progress, even if the route returns there.
        let comes_later = |floor| {
            Some(floor) != trial.origin
                && visits.get(&floor).is_some_and(|[_, last]| *last > trial.end)
        };
        trial.measure(|floor| Some(floor) == trial.target || comes_later(floor))
    };
    presses.into_iter().map(jump).collect()
}

/// The window of each press of one flight, as [`of_route`] measures it. `frames` end with the landing.
/// Also gives the number of ticks that were run.
pub fn of_flight(controller: &Controller, level: &Level, frames: &[Frame]) -> (Vec<usize>, usize) {
    let atlas = Atlas::new(controller, level, &[]);
    let mut ticks_run = 0;
    let window = |press: usize| {
        let trial = Trial::new(&atlas, frames, press, 1).held_to_the_end();
        let [early, late] = trial.slacks(|floor| Some(floor) == trial.target);
        ticks_run += trial.ticks_run();
        early + 1 + late
    };
    let windows = (1..frames.len()).filter(|&tick| is_press(&frames[tick])).map(window).collect();
    (windows, ticks_run)
}

pub fn is_press(frame: &Frame) -> bool {
    frame.events.jumped.is_some() || frame.events.dashed
}

/// The tick of the last landing before `press`.
pub fn last_landing(frames: &[Frame], press: usize) -> Option<usize> {
    (1..press).rfind(|&tick| frames[tick].events.landed)
}

/// Whether a flight is over.
fn has_come_to_rest(frame: &Frame) -> bool {
    frame.state.has_footing() && !frame.state.is_dashing()
}

/// One press of a run, to be moved or held for another length.
pub struct Trial<'a> {
    atlas: &'a Atlas<'a>,
    frames: &'a [Frame],
    press: usize,
    /// The press may not be moved to before this tick.
    earliest: usize,
    held: usize,
    /// The tick on which its flight ends.
    end: usize,
    pub origin: Option<FloorName>,
    /// The floor that it lands on. After the goal, only one from which the goal is easy counts.
    pub target: Option<FloorName>,
    /// Whether its flight has a wall jump, an air jump or a dash.
    is_a_chain: bool,
    ticks_run: Cell<usize>,
}

/// One way to change a press.
#[derive(Clone, Copy)]
struct Change {
    shift: isize,
    held: usize,
    rest: Rest,
}

/// What becomes of the flight's later inputs when a press moves.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rest {
    Stays,
    /// In a chain of moves, a player times each from the one before.
    MovesAlong,
}

impl<'a> Trial<'a> {
    /// If the goal was touched in the air, plays on to the landing, so that the last window does not
    /// depend on where the goal is.
    pub fn extend_to_landing(atlas: &Atlas, frames: &mut Vec<Frame>) {
        let Some(&last) = frames.last().filter(|last| !has_come_to_rest(last)) else { return };
        let inputs = std::iter::repeat_n(last.buttons, patience(atlas.controller));
        for frame in last
            .run(atlas.controller, atlas.level, inputs)
            .take_while(|frame| !frame.events.respawned)
        {
            frames.push(frame);
            if has_come_to_rest(&frame) {
                break;
            }
        }
    }

    pub fn new(atlas: &'a Atlas, frames: &'a [Frame], press: usize, earliest: usize) -> Self {
        let end = (press..frames.len())
            .find(|&tick| has_come_to_rest(&frames[tick]))
            .unwrap_or(frames.len() - 1);
        let flight = &frames[press..=end];
        let origin = frames[..press].iter().rev().find_map(|frame| atlas.floor(&frame.state));
        let wins = flight.iter().any(|frame| frame.events.reached_goal);
        let counts = |&floor: &FloorName| {
            !wins || (atlas.is_below_goal(&frames[end].state) && Some(floor) != origin)
        };
        Self {
            atlas,
            frames,
            press,
            earliest,
            held: hold_length(flight),
            end,
            origin,
            target: atlas.floor(&frames[end].state).filter(counts),
            is_a_chain: flight.iter().any(|frame| {
                frame.events.dashed
                    || matches!(frame.events.jumped, Some(JumpKind::Wall | JumpKind::Air))
            }),
            ticks_run: Cell::new(0),
        }
    }

    /// A button that was still down when a flight was cut short would have stayed down.
    pub fn held_to_the_end(mut self) -> Self {
        if self.held == self.end + 1 - self.press {
            self.held += patience(self.atlas.controller);
        }
        self
    }

    pub fn ticks_run(&self) -> usize {
        self.ticks_run.get()
    }

    /// Whether it lands where it took off.
    pub fn is_pointless(&self) -> bool {
        self.target.is_some() && self.target == self.origin
    }

    fn kind(&self) -> Kind {
        let frame = &self.frames[self.press];
        match frame.events.jumped {
            None if frame.events.dashed => Kind::Dash,
            Some(JumpKind::Wall) => Kind::Wall,
            Some(JumpKind::Air) => Kind::Air,
            _ => Kind::Jump,
        }
    }

    /// How many ticks earlier, and how many later, the press could come.
    fn slacks(&self, is_safe: impl Fn(FloorName) -> bool + Copy) -> [usize; 2] {
        [-1, 1]
            .map(|direction| self.slack(direction, furthest_shift(self.atlas.controller), is_safe))
    }

    fn measure(&self, is_safe: impl Fn(FloorName) -> bool + Copy) -> Jump {
        let [early, late] = self.slacks(is_safe);
        let unforgiving = self.atlas.controller.unforgiving();
        let shifts = -(early as isize)..=late as isize;
        let without_help: Vec<_> =
            shifts.map(|shift| self.works(&unforgiving, shift, self.held, is_safe)).collect();
        let take_off = self.frames[self.press - 1].state;
        Jump {
            kind: self.kind(),
            tick: self.press,
            column: take_off.x as i32,
            row: take_off.y as i32,
            window: early + 1 + late,
            window_unforgiving: without_help
                .split(|works| !works)
                .map(<[bool]>::len)
                .max()
                .unwrap_or(0),
            hold_window: self.hold_window(usize::MAX, is_safe),
            tick_rate: self.atlas.controller.tick_rate(),
        }
    }

    /// The smaller of its two windows, counted up to `most`.
    pub fn difficulty(&self, most: usize, is_safe: impl Fn(FloorName) -> bool + Copy) -> usize {
        let furthest = furthest_shift(self.atlas.controller);
        let early = self.slack(-1, furthest.min(most - 1), is_safe);
        let window = early + 1 + self.slack(1, furthest.min(most - 1 - early), is_safe);
        self.hold_window(window - 1, is_safe).map_or(window, |hold| hold.min(window))
    }

    /// How many ticks, up to `most`, the press can move in `direction`.
    fn slack(
        &self,
        direction: isize,
        most: usize,
        is_safe: impl Fn(FloorName) -> bool + Copy,
    ) -> usize {
        let works = |ticks: &isize| {
            self.works(self.atlas.controller, direction * ticks, self.held, is_safe)
        };
        (1..=most as isize).take_while(works).count()
    }

    /// How many lengths of hold in a row work, counted to about `most`. There is no such window if
    /// holding until the landing works.
    fn hold_window(
        &self,
        most: usize,
        is_safe: impl Fn(FloorName) -> bool + Copy,
    ) -> Option<usize> {
        self.hold_window_at(0, most, is_safe)
    }

    /// The same with the press `shift` ticks later.
    pub fn hold_window_at(
        &self,
        shift: isize,
        most: usize,
        is_safe: impl Fn(FloorName) -> bool + Copy,
    ) -> Option<usize> {
        let works = |held: &usize| self.works(self.atlas.controller, shift, *held, is_safe);
        let whole_flight = self.end + 1 - self.press;
        if self.held == 0 && self.kind() != Kind::Dash {
            // It was tapped and let go before the landing, and only that one tap has been run.
            return Some(1);
        }
        if self.kind() == Kind::Dash
            || self.held >= whole_flight
            || works(&(whole_flight + patience(self.atlas.controller)))
        {
            return None;
        }
        let shorter = (1..self.held).rev().take(most).take_while(works).count();
        let longer = (self.held + 1..whole_flight + patience(self.atlas.controller))
            .take(most)
            .take_while(works)
            .count();
        Some(shorter + 1 + longer)
    }

    /// Whether, with the press `shift` ticks later, the body makes the move and then wins or lands
    /// on a floor that `is_safe`.
    fn works(
        &self,
        controller: &Controller,
        shift: isize,
        held: usize,
        is_safe: impl Fn(FloorName) -> bool + Copy,
    ) -> bool {
        self.changed(controller, shift, held, is_safe).is_some()
    }

    /// Where the press takes off when it comes `shift` ticks later, if it then works.
    pub fn take_off(
        &self,
        shift: isize,
        is_safe: impl Fn(FloorName) -> bool + Copy,
    ) -> Option<TakeOff> {
        self.changed(self.atlas.controller, shift, self.held, is_safe)
    }

    fn changed(
        &self,
        controller: &Controller,
        shift: isize,
        held: usize,
        is_safe: impl Fn(FloorName) -> bool + Copy,
    ) -> Option<TakeOff> {
        let with = |rest| self.run(controller, Change { shift, held, rest }, is_safe);
        with(Rest::Stays)
            .or_else(|| (self.is_a_chain && shift != 0).then(|| with(Rest::MovesAlong))?)
    }

    fn run(
        &self,
        controller: &Controller,
        change: Change,
        is_safe: impl Fn(FloorName) -> bool,
    ) -> Option<TakeOff> {
        let moved =
            self.press.checked_add_signed(change.shift).filter(|&moved| moved >= self.earliest)?;
        let first = moved.min(self.press);
        let last_passed =
            if change.rest == Rest::Stays { moved.max(self.press) } else { self.press };
        if (first..=last_passed)
            .any(|tick| tick != self.press && self.presses_on(tick) != Buttons::NONE)
        {
            return None;
        }

        let mut frame = self.frames[first - 1];
        frame.state.coyote_left = frame.state.coyote_left.min(controller.coyote_ticks);
        frame.state.wall.coyote_left =
            frame.state.wall.coyote_left.min(controller.wall_coyote_ticks);
        let mut release = self.earlier_release(first, moved);
        let is_dash = self.kind() == Kind::Dash;
        let mut take_off = None;
        for tick in first..self.end + patience(self.atlas.controller) {
            let (sticks, source) = self.sources(tick, moved, change.rest);
            let pressed = source.map_or(Buttons::NONE, |source| self.presses_on(source));
            let mut buttons =
                sticks | frame.buttons.fresh_dash().when(pressed.has(Buttons::ANY_DASH));
            if let Some(source) = source.filter(|_| pressed.holds_jump()) {
                let held = if source == self.press {
                    change.held
                } else {
                    hold_length(&self.frames[source..=self.end])
                };
                release = tick + held;
                buttons = buttons | frame.buttons.fresh_jump();
            } else if tick < release {
                buttons = buttons | frame.buttons.jump_only();
            }
            let feet = [frame.state.x, frame.state.y];
            frame = frame.next(controller, self.atlas.level, buttons);
            self.ticks_run.set(self.ticks_run.get() + 1);

            let (begins, buffer_left) = if is_dash {
                (frame.events.dashed, frame.state.dash.buffer_left)
            } else {
                (frame.events.jumped.is_some(), frame.state.buffer_left)
            };
            if tick >= moved && begins {
                take_off = take_off.or(Some(TakeOff { feet, kind: frame.events.jumped }));
            }
            if frame.events.respawned || (tick >= moved && take_off.is_none() && buffer_left == 0) {
                return None;
            }
            if take_off.is_some() && frame.events.reached_goal {
                return take_off;
            } else if take_off.is_some() && has_come_to_rest(&frame) {
                let floor = self.atlas.floor(&frame.state);
                // Where a moving hazard passes, a short jump is not yet safe. It must run on as far as the route's.
                let end = &self.frames[self.end];
                let is_short =
                    (end.state.x - frame.state.x) * f32::from(end.buttons.direction()) > 0.0;
                if !(is_short && floor.is_some_and(FloorName::is_swept)) {
                    return take_off
                        .filter(|_| floor.is_some_and(&is_safe) && self.has_a_key(&frame.state));
                }
            }
        }
        None
    }

    /// If the route's own flight touches any keys, a changed one must touch at least one of them.
    fn has_a_key(&self, state: &State) -> bool {
        let [before, after] =
            [self.press - 1, self.end].map(|tick| self.atlas.keys(&self.frames[tick].state));
        before == after || !before.holds(state.touched.shared_with(after))
    }

    /// When the jump button that is held before the tick `first` comes up, with the press at `moved`.
    fn earlier_release(&self, first: usize, moved: usize) -> usize {
        match first - 1 + hold_length(&self.frames[first - 1..=self.end]) {
            // It was held through a dash and up to the landing, wherever that now is.
            release if release > self.end => self.end + patience(self.atlas.controller),
            release if release == self.press => moved,
            release => release,
        }
    }

    /// For one tick of a changed run: what is held besides jump and dash, and the tick of the route
    /// whose presses come now. After the route's own landing, its last directions go on.
    fn sources(&self, tick: usize, moved: usize, rest: Rest) -> (Buttons, Option<usize>) {
        let (held, pressed) = match rest {
            Rest::Stays if tick == moved => (tick, Some(self.press)),
            Rest::Stays => (tick, Some(tick).filter(|&tick| tick != self.press)),
            Rest::MovesAlong if tick < moved => (self.press - 1, None),
            Rest::MovesAlong => (tick - moved + self.press, Some(tick - moved + self.press)),
        };
        let held = self.frames[held.min(self.end)].buttons;
        (held.without(Buttons::ANY_JUMP | Buttons::ANY_DASH), pressed)
    }

    /// The jump and dash buttons that the route freshly presses on `tick`, up to its landing.
    fn presses_on(&self, tick: usize) -> Buttons {
        if tick > self.end {
            return Buttons::NONE;
        }
        let fresh = self.frames[tick].buttons.without(self.frames[tick - 1].buttons);
        fresh.only(Buttons::ANY_JUMP | Buttons::ANY_DASH)
    }
}

/// For how many of `frames` the jump button of the first stays held.
fn hold_length(frames: &[Frame]) -> usize {
    let is_same_hold = |frame: &&Frame| {
        frame.buttons.holds_jump() && frame.buttons.jump_only() == frames[0].buttons.jump_only()
    };
    frames.iter().take_while(is_same_hold).count()
}
