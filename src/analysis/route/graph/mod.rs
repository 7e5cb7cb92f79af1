//! The graph of stops, and the search through it. A stop is a floor together with the keys that have been
//! touched, and its ways out come from a local solver.
//!
//! The stop that seems nearest to the target is solved first. An exit whose presses are tight waits while
//! easier ones are looked for. A finer grain is tried only once every coarser one has run out.

mod queue;
mod stage;

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;

use super::bound::Bound;
use super::local::{Cell, CellSet, Cells, Exit, Focus, Grain, Home, Price, Solver, Tools, feet};
use super::terrain::{Atlas, Place};
use super::tree::{Node, Segment, Tree};
use super::verdict::{EASY, TIGHT, at_60_hz, from_60_hz};
use super::{Progress, Watcher};
use crate::sim::{Buttons, Frame, State};
pub use queue::Effort;
use queue::{Job, Queue};
pub use stage::Aim;
use stage::{FAR, Stages};

/// The price of another arrival at a stop that already has one.
const AGAIN: f32 = 5.0;

#[derive(Debug, PartialEq, Eq)]
pub enum End {
    Route(Vec<Buttons>),
    /// There is nothing left that is worth trying.
    Done,
    OutOfBudget,
    Stopped,
}

pub struct Graph<'a> {
    pub tools: Tools<'a>,
    stages: Stages<'a>,
    stops: Vec<Stop<'a>>,
    /// Each stop's index, by its stage and its floor.
    index: HashMap<(usize, Option<usize>), usize>,
    /// Each exit that waits to be judged or taken, with the stop that it leaves.
    exits: Vec<(Exit, usize)>,
    queue: Queue,
    /// A stop that needs many arrivals takes only one in each cell.
    arrival_cells: CellSet,
    /// The least window that a press may have. Without one, windows are not measured.
    least: Option<usize>,
    /// For each stage and floor that any exit has come to, the state there.
    pub landings: BTreeMap<(usize, usize), State>,
    solver_sizes: usize,
    column: i32,
}

struct Stop<'a> {
    stage: usize,
    home: Home,
    cells: Cells<'a>,
    arrivals: Vec<Node>,
    /// One for each grain that has been started.
    solvers: Vec<Solver<'a>>,
    /// Whether the queue has a job for each grain.
    is_queued: [bool; Grain::ALL.len()],
}

impl<'a> Graph<'a> {
    pub fn new(atlas: &'a Atlas<'a>, bound: Bound<'a>, aim: Aim, least: Option<usize>) -> Self {
        let touched_objects = vec![false; atlas.objects.len()];
        let tools = Tools {
            atlas,
            bound,
            tree: Tree::default(),
            touched_objects,
            ends_at_goal: aim == Aim::Goal,
        };
        let mut graph = Self {
            tools,
            stages: Stages::new(atlas, aim),
            stops: Vec::new(),
            index: HashMap::new(),
            exits: Vec::new(),
            queue: Queue::default(),
            arrival_cells: CellSet::default(),
            least,
            landings: BTreeMap::new(),

            solver_sizes: 0,
            column: 0,
        };
        graph.tools.touch_objects(&atlas.start.state);
        graph.arrive(None, atlas.start);
        graph
    }

    /// Searches until it has a route or has to end. After a route it can be run again for another.
    pub fn run(&mut self, effort: Effort, watcher: Watcher) -> End {
        let mut next_report = 0;
        while !self.stages.has_all(&self.tools) {
            let work_before = self.work();
            let (grain, job) = match self.queue.pop(effort) {
                ControlFlow::Continue(next) => next,
                ControlFlow::Break(end) => return end,
            };
            match job {
                Job::Solve(stop) => self.solve(stop, grain),
                Job::Judge(exit) => self.judge(exit, grain),
                Job::Take(exit) => {
                    let Exit { node, frame, .. } = self.exits[exit].0;
                    if self.wins(&frame) {
                        return End::Route(self.tools.tree.inputs_to(node, usize::MAX).1);
                    } else if self.priority_of(&frame, grain).is_some() {
                        let stop = self.arrive(Some(node), frame);
                        self.arrival_cells.insert(self.stops[stop].cell(&frame, grain));
                    }
                }
            }
            self.queue.spend(grain, self.work() - work_before);
            if self.work() >= next_report {
                next_report = self.work() + 20_000;
                if self.bytes() / 1_000_000 >= effort.budget.megabytes
                    || self.work() >= effort.budget.ticks
                {
                    return End::OutOfBudget;
                }
                if !watcher(Progress { states: self.solver_sizes, column: self.column }) {
                    return End::Stopped;
                }
            }
        }
        End::Done
    }

    /// The floor of each stop.
    pub fn reached(&self) -> impl Iterator<Item = &Home> {
        self.stops.iter().map(|stop| &stop.home)
    }

    /// The work so far, in units that each take about as long as a plain tick.
    fn work(&self) -> usize {
        let Atlas { controller, level, .. } = *self.tools.atlas;
        let params = controller.params();
        let swept = params.body_width
            + params.sprint_speed().max(params.max_speed) * controller.seconds(1) as f32;
        let tick_price = 1
            + level.platforms().len() / 12
            + usize::from(level.has_things())
            + (swept * params.body_height / 12.0) as usize;
        self.tools.tree.ticks_run * tick_price + self.tools.bound.work() + self.stages.work
    }

    /// An overestimate of the memory in use. The prices are fixed, so a verdict is the same on any machine.
    fn bytes(&self) -> usize {
        (self.tools.tree.segments.len() + self.exits.len()) * 240
            + self.solver_sizes * 48
            + self.tools.atlas.bytes()
    }

    fn wins(&self, frame: &Frame) -> bool {
        self.tools.ends_at_goal && frame.events.reached_goal
    }

    fn push(&mut self, grain: usize, state: &State, price: f32, job: Job) {
        let missing =
            self.tools.atlas.level.things.keys.count() - self.tools.atlas.keys(state).count();
        let missing = if price >= FAR { u32::MAX } else { missing };
        self.queue.push(grain, (missing, price.to_bits()), job);
    }

    /// Returns the index of the stop.
    fn arrive(&mut self, parent: Option<Node>, frame: Frame) -> usize {
        let (stage, home) = self.stages.of(&frame.state, &mut self.tools.bound);
        let index = *self.index.entry((stage, home.floor)).or_insert(self.stops.len());
        self.stages.reach(&home, &frame.state, &mut self.tools);
        if index == self.stops.len() {
            self.queue.restore_patience();
            self.column = frame.state.x as i32;
            let is_queued = [false; Grain::ALL.len()];
            let area =
                home.floor.map_or(feet(&frame.state), |floor| home.terrain.floors[floor].area);
            let cells = Cells::new(self.tools.atlas, area, home.keys);
            self.stops.push(Stop {
                stage,
                home,
                cells,
                arrivals: Vec::new(),
                solvers: Vec::new(),
                is_queued,
            });
        }
        let segment = self.tools.tree.segments.len() as u32;
        self.tools.tree.segments.push(Segment {
            parent,
            start: frame,
            buttons: frame.buttons,
            ticks: 0,
        });
        let node = Node { segment, ticks: 0, time: parent.map_or(0, |parent| parent.time) };
        let stop = &mut self.stops[index];
        stop.arrivals.push(node);
        stop.solvers.iter_mut().for_each(|solver| solver.arrive(&self.tools, node));
        for grain in 0..=stop.solvers.len().min(Grain::ALL.len() - 1) {
            self.plan(index, grain);
        }
        index
    }

    /// Queues the next step of a stop's solver, which need not have been started.
    fn plan(&mut self, index: usize, grain: usize) {
        let stop = &mut self.stops[index];
        let price = stop.solvers.get(grain).map_or(Some(0), Solver::next_price);
        if let Some(price) = price.filter(|_| grain < Grain::ALL.len() && !stop.is_queued[grain]) {
            stop.is_queued[grain] = true;
            let state = self.tools.tree.segments[stop.arrivals[0].segment as usize].start.state;
            let distance = self.stages.distance(stop.stage, stop.home.floor);
            self.push(grain, &state, distance + f32::from(price), Job::Solve(index));
        }
    }

    fn solve(&mut self, index: usize, grain: usize) {
        let Self { tools, stages, stops, .. } = self;
        let stop = &mut stops[index];
        stop.is_queued[grain] = false;
        if grain == stop.solvers.len() {
            let mut solver = Solver::new(stop.home.clone(), stop.cells.at(Grain::ALL[grain]));
            stop.arrivals.iter().for_each(|&node| solver.arrive(tools, node));
            stop.solvers.push(solver);
            self.plan(index, grain + 1);
            return self.plan(index, grain);
        }
        let wanted = stages.wanted_from(stop.stage, stop.home.floor, grain, &tools.touched_objects);
        // A tapped jump is graded as exact, so it is of no use where windows must be wider.
        if wanted.is_empty() || (Grain::ALL[grain].focus == Focus::Taps && self.least > Some(1)) {
            return;
        }
        let solver = &mut stop.solvers[grain];
        self.solver_sizes = self.solver_sizes.saturating_sub(solver.size());
        let exits = solver.advance(tools, &wanted);
        self.solver_sizes += solver.size();
        self.offer(exits, index, grain);
        self.plan(index, grain);
    }

    /// Queues the exits that lead somewhere wanted.
    fn offer(&mut self, exits: Vec<Exit>, stop: usize, grain: usize) {
        let mut rows: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for exit in exits {
            let (stage, home) = self.stages.of(&exit.frame.state, &mut self.tools.bound);
            if let Some(floor) = home.floor {
                self.landings.entry((stage, floor)).or_insert(exit.frame.state);
            }
            if let Some(priority) = self.priority_of(&exit.frame, grain) {
                let way = (exit.frame.buttons.direction(), exit.price);
                rows.entry((stage, home.floor, way)).or_default().push((exit, priority));
            }
        }
        for mut row in rows.into_values() {
            let order = self.order(&mut row, Grain::ALL[grain].focus);
            for ((exit, priority), delay) in row.into_iter().zip(order) {
                let price = priority + f32::from(exit.price) + delay;
                let job = if self.least.is_some() { Job::Judge } else { Job::Take };
                self.push(grain, &exit.frame.state, price, job(self.exits.len()));
                self.exits.push((exit, stop));
            }
        }
    }

    /// How long each of a row of presses that land on one floor should wait for its turn.
    fn order(&self, row: &mut [(Exit, f32)], focus: Focus) -> Vec<f32> {
        let places = (0..row.len()).map(|place| place as f32);
        if focus == Focus::RunUps {
            // The press that carries furthest leaves the most room for the one before it.
            let reach =
                |exit: &Exit| exit.frame.state.x * f32::from(exit.frame.buttons.direction());
            row.sort_by(|(one, _), (other, _)| reach(other).total_cmp(&reach(one)));
            return places.map(|place| 2.0 * place).collect();
        }
        // A player would aim at the middle of the row's first second.
        let soon = row[0].0.node.time + self.tools.atlas.controller.tick_rate();
        let middle =
            row.iter().skip(1).take_while(|(exit, _)| exit.node.time <= soon).count() as f32 / 2.0;
        places.map(|place| (place - middle).abs()).map(|off| off / (off + 1.0)).collect()
    }

    /// How far from the target an exit seems to end, if it is still worth taking.
    fn priority_of(&mut self, frame: &Frame, grain: usize) -> Option<f32> {
        if self.wins(frame) {
            return Some(0.0);
        }
        let (stage, home) = self.stages.of(&frame.state, &mut self.tools.bound);
        let floor = home.floor?;
        let distance = self.stages.distance(stage, Some(floor));
        let is_wanted =
            self.stages.is_wanted(stage, Place::Floor(floor), grain, &self.tools.touched_objects);
        let Some(stop) = self.index.get(&(stage, Some(floor))).map(|&index| &self.stops[index])
        else {
            return is_wanted.then_some(distance);
        };
        let is_new = || !self.arrival_cells.contains(&stop.cell(frame, grain));
        // On a floor where the player has come to rest, walking gives every state but this.
        let is_tapped = frame.state.buffer_left > 0 && !frame.buttons.holds_jump();
        let can_differ = is_tapped || !self.stages.is_settled(stage, floor);
        let is_worth_taking = is_wanted && can_differ && is_new();
        is_worth_taking.then(|| distance + f32::from(self.is_repeat(&frame.state)) * AGAIN)
    }

    /// Whether the player has been at this stop before. The first arrival that can stay there counts as new.
    fn is_repeat(&mut self, arrival: &State) -> bool {
        let (stage, home) = self.stages.of(arrival, &mut self.tools.bound);
        self.index.contains_key(&(stage, home.floor))
            && !self.stages.would_settle(&home, arrival, &mut self.tools)
    }

    /// Drops an exit whose presses are too tight, and makes any other wait for as long as they were tight.
    fn judge(&mut self, index: usize, grain: usize) {
        let (exit, from) = self.exits[index];
        let Some(priority) = self.priority_of(&exit.frame, grain) else { return };
        let is_again = !self.wins(&exit.frame) && self.is_repeat(&exit.frame.state);
        let tick_rate = self.tools.atlas.controller.tick_rate();
        let least = self.least.unwrap_or(1);
        let is_revisit = self.stops[from].arrivals[0].time != exit.since
            || self.stops[from].home.keys.count() > 0;
        // Another arrival at a stop is a last resort, so its window matters only if there is a limit.
        let enough =
            if is_again && least == 1 { 1 } else { least.max(from_60_hz(EASY, tick_rate)) };
        let window = self.tools.window(&exit, [least, enough], is_revisit);
        let wait: Price = match at_60_hz(window, tick_rate) {
            _ if window < least => return,
            _ if enough == 1 => 0,
            EASY.. => 0,
            TIGHT.. => 4,
            2.. => 7,
            _ => 10,
        };
        self.push(
            grain,
            &exit.frame.state,
            priority + f32::from(exit.price.saturating_add(wait)),
            Job::Take(index),
        );
    }
}

impl Stop<'_> {
    fn cell(&self, frame: &Frame, grain: usize) -> Cell {
        let cell = self.cells.at(Grain::ALL[grain]).of(&frame.state, true);
        cell.and(self.stage as i32).and(grain as i32)
    }
}
