//! The local solver: from one floor, which floors and things can be reached, and with what window?
//!
//! It holds an input until something happens, and then goes back and changes the input at each point along
//! the way. The plainest play comes first: a walk, then a run and a full jump, then a jump that is steered
//! once, and so on. It drops a flight as soon as the bound shows that it cannot get to anything wanted.

mod cells;
mod changes;
mod tools;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

pub use cells::{Cell, CellSet, Cells, Focus, Grain, feet};
pub use changes::Price;
pub use tools::Tools;

use super::bound::{Hope, Wanted};
use super::terrain::{Footing, Terrain};
use super::tree::{Node, Segment};
use crate::sim::{Buttons, Frame, Pickups, State};
use cells::CellMap;
use changes::Change;

/// No input is held for more than this many seconds.
const LONGEST_HOLD: u32 = 600;

/// Where a solver works.
#[derive(Clone)]
pub struct Home {
    pub terrain: Rc<Terrain>,
    /// There is none for a spawn in the air.
    pub floor: Option<usize>,
    pub keys: Pickups,
}

/// The end of a way off the floor: a landing, a step on to another floor, a new key, or the goal.
#[derive(Clone, Copy)]
pub struct Exit {
    pub node: Node,
    pub frame: Frame,
    pub price: Price,
    /// When the player arrived on the floor that this leaves.
    pub since: u32,
}

pub struct Solver<'a> {
    home: Home,
    cells: Cells<'a>,
    taken: CellSet,
    hopes: CellMap<Hope>,
    last_hope: Option<(Cell, bool)>,
    /// For each cell that an air jump or a dash starts in, how far on the best such start was.
    records: CellMap<f32>,
    waiting: BinaryHeap<Reverse<(Price, u32, Change, Style)>>,
    exits: Vec<Exit>,
    arrivals: u32,
}

/// How a segment came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Style {
    price: Price,
    /// Whether it has not been steered in the air. Such a flight is never merged with another, so that no
    /// plain jump is lost to rounding.
    is_plain: bool,
    since: u32,
}

impl<'a> Solver<'a> {
    pub fn new(home: Home, cells: Cells<'a>) -> Self {
        Self {
            home,
            cells,
            taken: CellSet::default(),
            hopes: CellMap::default(),
            last_hope: None,
            records: CellMap::default(),
            waiting: BinaryHeap::new(),
            exits: Vec::new(),
            arrivals: 0,
        }
    }

    /// Adds a state to start from. It is the end of the segment of no length that `node` is on.
    pub fn arrive(&mut self, tools: &Tools, node: Node) {
        // The first arrival nearly always serves, so the later ones must not crowd it out.
        self.arrivals += 1;
        let price = 3 * self.arrivals.ilog2() as Price;
        let style = Style { price, is_plain: true, since: node.time };
        let state = &tools.tree.segments[node.segment as usize].start.state;
        self.plan(tools, node.segment, style, false, self.cells.moves_left(state));
    }

    /// The price of what it would try next, unless it has tried everything.
    pub fn next_price(&self) -> Option<Price> {
        self.waiting.peek().map(|Reverse((price, ..))| *price)
    }

    pub fn size(&self) -> usize {
        self.taken.len() + self.hopes.len() + self.records.len() + self.waiting.len()
    }

    /// Goes along one segment again, and makes one kind of change at each point. Returns the exits found.
    pub fn advance(&mut self, tools: &mut Tools, wanted: &Wanted) -> Vec<Exit> {
        let Some(Reverse((_, index, change, style))) = self.waiting.pop() else {
            return Vec::new();
        };
        let Segment { parent, start: mut frame, buttons, ticks: length } =
            tools.tree.segments[index as usize];
        let time = parent.map_or(0, |parent| parent.time);
        let mut inputs = Vec::new();
        let mut last = None;
        for ticks in length.min(1)..=length {
            if ticks > 0 {
                tools.tree.step(tools.atlas, &mut frame, buttons);
            }
            let state = &frame.state;
            let Some(cell) = self.branching_cell(tools, &frame, change, wanted) else { continue };
            // In a plain flight, the very tick of a press or a release can matter.
            let is_timed =
                style.is_plain && !state.has_footing() && (!change.steers() || state.is_jumping());
            if last.replace(cell) == Some(cell) && !is_timed && ticks < length {
                continue;
            }
            change.inputs(tools.atlas, self.cells.grain, &frame, &mut inputs);
            // An arrival in the air or in a dash can also just go on.
            if length == 0
                && change == Change::Steer
                && (!state.has_footing() || state.is_dashing())
            {
                inputs.push((buttons, 0));
            }
            let is_in_air =
                !state.has_footing() && (change != Change::Jump || state.coyote_left == 0);
            for (changed, extra) in inputs.drain(..) {
                // Letting go of jump leaves a flight plain, and so does pressing it again at once for the hang.
                let only_cuts = changed.without_jump() == buttons.without_jump()
                    && (!changed.holds_jump() || ticks == 1);
                let stays_plain =
                    !(is_in_air && change.steers()) || (only_cuts && self.cells.grain.is_fine());
                let is_plain = style.is_plain && stays_plain;
                let is_new = if is_in_air && (is_plain || !change.steers()) {
                    self.sets_record(tools, frame, changed, is_plain)
                } else {
                    self.taken.insert(self.cells.holding(cell, state, changed))
                };
                if is_new {
                    let price = style.price.saturating_add(change.price(is_in_air) + extra);
                    let from = Node { segment: index, ticks, time: time + ticks };
                    self.hold(
                        tools,
                        from,
                        frame,
                        changed,
                        Style { price, is_plain, ..style },
                        wanted,
                    );
                }
            }
        }
        std::mem::take(&mut self.exits)
    }

    /// The cell in which a change is tried only once, if it is worth trying in `state` at all.
    #[inline]
    fn branching_cell(
        &mut self,
        tools: &mut Tools,
        frame: &Frame,
        change: Change,
        wanted: &Wanted,
    ) -> Option<Cell> {
        let state = &frame.state;
        let has_hope = self.has_hope(tools, state, wanted);
        if !change.steers() {
            let is_run_up = self.cells.grain.focus == Focus::RunUps;
            let is_early = is_run_up && !self.is_for_distance(tools, frame, change);
            let phase = match () {
                // A dash sets the speed, so the run before it does not matter.
                () if is_run_up && change.dashes() => 0,
                () => 2 * self.cells.phase(state) + i32::from(self.is_at_edge(tools, state, 0.0)),
            };
            let is_due = has_hope && is_early == change.is_early();
            return is_due.then(|| self.cells.of(state, true).and(phase).and(change as i32));
        }
        let is_due = if state.has_footing() {
            change == Change::Steer
        } else {
            has_hope && self.needs_a_move(tools, state, wanted) == (change == Change::SteerFirst)
        };
        let is_fine = has_hope && self.cells.grain.focus != Focus::RunUps;
        is_due.then(|| self.cells.of(state, is_fine).and(0))
    }

    /// A press in the air sets the velocity, so all those from one place are alike. Of plain flights, one
    /// that is higher or further on than the earlier ones counts too, as the longest jumps depend on that.
    fn sets_record(
        &mut self,
        tools: &mut Tools,
        mut frame: Frame,
        press: Buttons,
        is_plain: bool,
    ) -> bool {
        tools.tree.step(tools.atlas, &mut frame, press);
        let state = &frame.state;
        let score = state.y + 2.0 * state.x * f32::from(press.direction());
        let record = self
            .records
            .entry(self.cells.holding(self.cells.of(state, true), state, press))
            .or_insert(f32::MIN);
        let is_better = *record == f32::MIN || (is_plain && score > *record + 0.01);
        *record = record.max(score);
        is_better
    }

    /// Holds `buttons` until the player exits, dies, stops, or comes to where an earlier segment has been.
    fn hold(
        &mut self,
        tools: &mut Tools,
        from: Node,
        start: Frame,
        buttons: Buttons,
        style: Style,
        wanted: &Wanted,
    ) {
        let atlas = tools.atlas;
        let segment = tools.tree.segments.len() as u32;
        let mut frame = start;
        let mut last = None;
        let mut ticks = 0;
        let mut exit = None;
        let exits_before = self.exits.len();
        let mut is_flight = false;
        let mut moves = [false; 2];
        while ticks < LONGEST_HOLD * atlas.controller.tick_rate() {
            let before = frame.state;
            tools.tree.step(atlas, &mut frame, buttons);
            if frame.events.respawned {
                break;
            }
            let state = &frame.state;
            tools.touch_objects(state);
            if self.is_exit(tools, &before, &frame) {
                let node = Node { segment, ticks: ticks + 1, time: from.time + ticks + 1 };
                let own = Exit { node, frame, price: style.price, since: style.since };
                // A run goes on through a moving hazard's way, since only getting across shows that it was well timed.
                if !self.runs_through_danger(tools, &before, &frame) {
                    exit = Some(own);
                    break;
                } else if self.home.terrain.floor(&before) == self.home.floor {
                    self.exits.push(own);
                }
            }
            let has_footing = state.has_footing();
            is_flight |= ticks == 0 && !has_footing;
            moves = [0, 1].map(|kind| moves[kind] || self.cells.moves_left(state)[kind]);
            // Following a flight that nothing steers or stops takes less time than asking the bound about it.
            let is_unsteered =
                !has_footing && state.vx != 0.0 && self.cells.grain.focus == Focus::RunUps;
            let has_hope = is_unsteered || self.has_hope(tools, state, wanted);
            let is_still = || {
                State { clock: before.clock, ..*state } == before
                    && !self.cells.has_mover_near(state)
            };
            if (has_footing && is_still()) || !(has_footing || has_hope) {
                break;
            }
            let cell = self.cells.of(state, has_hope).and(self.cells.phase(state));
            let is_taken = last.replace(cell) != Some(cell)
                && !self.taken.insert(self.cells.holding(cell, state, buttons));
            if is_taken && ticks > 0 && (has_footing || !style.is_plain) {
                break;
            }
            ticks += 1;
        }
        if ticks > 0 || exit.is_some() || self.exits.len() > exits_before {
            tools.tree.segments.push(Segment { parent: Some(from), start, buttons, ticks });
            self.exits.extend(exit);
        }
        if ticks > 0 {
            self.plan(tools, segment, style, is_flight, moves);
        }
        if let Some(exit) = exit.filter(|exit| {
            self.cells.grain.focus == Focus::Taps && exit.frame.events.landed && ticks > 0
        }) {
            self.exits.extend(tools.tapped(&exit));
        }
    }

    /// Whether a press now could be part of the longest jump: it comes at the edge, or after a jump.
    fn is_for_distance(&self, tools: &Tools, frame: &Frame, change: Change) -> bool {
        let state = &frame.state;
        let dash = tools.atlas.controller.params().dash_distance;
        if state.grounded {
            self.is_at_edge(tools, state, if change.dashes() { dash } else { 0.0 })
        } else {
            frame.buttons.holds_jump() || (state.coyote_left > 0 && !change.dashes())
        }
    }

    /// Whether the floor ends within `distance` or within a tick. Its last tick is the best one for many a press.
    fn is_at_edge(&self, tools: &Tools, state: &State, distance: f32) -> bool {
        let step = state.vx * tools.atlas.controller.seconds(1) as f32;
        let next = state.x + step.abs().max(distance).copysign(step);
        let area = self.home.floor.map(|floor| self.home.terrain.floors[floor].area);
        state.grounded && area.is_some_and(|area| !(area.left..=area.right).contains(&next))
    }

    fn runs_through_danger(&self, tools: &Tools, before: &State, frame: &Frame) -> bool {
        let Home { terrain, keys, .. } = &self.home;
        let is_swept = terrain
            .floor(&frame.state)
            .is_some_and(|floor| terrain.floors[floor].footing == Footing::Swept);
        is_swept
            && before.grounded
            && !frame.events.reached_goal
            && tools.atlas.keys(&frame.state) == *keys
    }

    fn is_exit(&self, tools: &Tools, before: &State, frame: &Frame) -> bool {
        let state = &frame.state;
        if frame.events.reached_goal && tools.ends_at_goal {
            return true;
        }
        let is_elsewhere = || {
            tools.atlas.keys(state) != self.home.keys
                || self
                    .home
                    .terrain
                    .floor(state)
                    .is_some_and(|floor| Some(floor) != self.home.floor)
        };
        state.has_footing() && (!before.has_footing() || is_elsewhere())
    }

    /// Queues the changes that might be made along a segment, on which an air jump or a dash may be left.
    fn plan(
        &mut self,
        tools: &Tools,
        segment: u32,
        style: Style,
        is_flight: bool,
        [can_air_jump, can_dash]: [bool; 2],
    ) {
        let can_jump = !is_flight
            || can_air_jump
            || tools.atlas.controller.params().has_wall_jump()
            || tools.tree.segments[segment as usize].start.state.coyote_left > 0;
        let steers = self.cells.grain.focus != Focus::RunUps;
        let changes = [
            (Change::Steer, steers || !is_flight),
            (Change::SteerFirst, steers && (can_air_jump || can_dash)),
            (Change::Jump, can_jump),
            (Change::EarlyJump, can_jump && !steers),
            (Change::Dash, can_dash),
            (Change::EarlyDash, can_dash && !steers),
        ];
        for (change, _) in changes.into_iter().filter(|(_, is_possible)| *is_possible) {
            // The coarse grain and the run-ups have tried the likely air moves, so a fine one tries steering first.
            let is_air_move = matches!(change, Change::Dash | Change::SteerFirst);
            let is_late = is_air_move && self.cells.grain.is_fine() && steers;
            let price =
                style.price.saturating_add(change.price(is_flight) + 6 * Price::from(is_late));
            self.waiting.push(Reverse((price, segment, change, style)));
        }
    }

    /// Whether a flight is hopeless without an air jump or a dash.
    fn needs_a_move(&mut self, tools: &mut Tools, state: &State, wanted: &Wanted) -> bool {
        let mut spent = State { air_jumps_used: u16::MAX, ..*state };
        spent.dash.used = u16::MAX;
        self.cells.has_move(state) && !self.has_hope(tools, &spent, wanted)
    }

    /// Whether the flight that `state` is in, or a jump from it, might get to something wanted.
    #[inline]
    fn has_hope(&mut self, tools: &mut Tools, state: &State, wanted: &Wanted) -> bool {
        // A key that was touched in this flight is worth landing with, and may have changed the terrain.
        if tools.atlas.keys(state) != self.home.keys {
            return true;
        }
        let (cell, slack) = self.cells.for_bound(state);
        if let Some((_, has_hope)) = self.last_hope.filter(|(last, _)| *last == cell) {
            return has_hope;
        }
        let mut ask = || tools.bound.hope(&self.home.terrain, state, slack, wanted);
        let hope = self.hopes.entry(cell).or_insert_with(&mut ask);
        if matches!(*hope, Hope::For(place) if !wanted.has(place)) {
            *hope = ask();
        }
        let has_hope = !matches!(hope, Hope::None);
        self.last_hope = Some((cell, has_hope));
        has_hope
    }
}
