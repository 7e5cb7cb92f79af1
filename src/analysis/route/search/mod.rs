//! A best-first search that tries things in the order that a person would.
//!
//! It walks towards the goal until that fails. Then it tries plain full jumps, then jumps with one
//! change of input in the air, then two, and dashes later still. A landing that leaves little room
//! for error waits while easier ways are tried. Progress counts for more than its cost, so a choice
//! is reconsidered only nearby, and the time taken grows with a level's length and no faster.
//!
//! When that runs out of states, it tries the longest jumps with every run-up. Then finer passes look again, but only where a floor that has not been
//! reached might be within a jump. Any new floor goes back to the coarse pass.

mod air;
mod floor;
mod judge;
mod run_up;
mod tree;
mod wanted;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::cells::{Cells, Grain};
use super::frontier::Frontier;
use super::terrain::{Floor, Terrain};
use crate::sim::{Buttons, Controller, Frame, Level, State, TICK_RATE};
use tree::{Node, Tree};
pub use wanted::Wanted;

// Costs and priorities are in ticks.
const JUMP: f32 = 30.0;
const CHANGE_IN_AIR: f32 = 70.0;
const DASH: f32 = 180.0;
const PROGRESS_WEIGHT: f32 = 3.0;

/// After this many ticks without a new floor, the bound is asked whether there is any hope.
const STUCK: usize = 30_000;
/// The finest pass gets one part in this many of the budget to reach a new floor. Its states are so
/// many that on a cluttered level it would take seconds to run out of them.
const FINEST_SHARE: usize = 40;
/// It may go on for longer while the whole search has used less than one part in this many.
const SMALL_SEARCH_SHARE: usize = 16;

/// What a search may use. Both are counted at fixed prices, so a verdict is the same on any machine.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub megabytes: usize,
    pub ticks: usize,
    /// Whether the finest pass may use all of it, and not only its usual share.
    pub is_patient: bool,
}

impl Budget {
    pub const DEFAULT_MEGABYTES: usize = 400;

    /// That much memory, and time in proportion.
    pub const fn of(megabytes: usize) -> Self {
        Self { megabytes, ticks: megabytes.saturating_mul(125_000), is_patient: false }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub states: usize,
    pub column: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// A route on which every press has at least this window.
    Goal { min_window: usize },
    /// Whatever is [`Wanted`], with no care for the goal.
    Survey,
}

#[derive(Debug, PartialEq, Eq)]
pub enum End {
    Route(Vec<Buttons>),
    OutOfStates,
    OutOfBudget,
    Stopped,
}

/// Tasks of one priority come in this order. A run-up leaves thousands of flights to judge, so going on
/// from an easy one comes before judging the rest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    /// The node is on a floor or a ladder, or in the goal: go on from it.
    Arrive,
    /// The node ends a flight: see how tight its presses were.
    Judge,
    /// Jump from the node.
    Leap,
    /// The node ends a flight: try changing input at each point along it.
    Steer,
    /// Dash from the node, or from each point along the flight that it ends.
    Dash,
    /// The node is the first on its floor: run at both ends of that, with every timing.
    RunUp,
}

/// The search at one grain.
struct Pass<'a> {
    cells: Cells<'a>,
    /// The bits of a positive `f32` sort as it does.
    queue: BinaryHeap<Reverse<(u32, Task, u32)>>,
    /// How many of the coarse pass's arrivals it has been offered.
    offered: usize,
}

pub struct Search<'a> {
    controller: &'a Controller,
    level: &'a Level,
    terrain: &'a Terrain<'a>,
    aim: Aim,
    tree: Tree,
    passes: Vec<Pass<'a>>,
    /// The pass and the priority of the task in hand.
    pass: usize,
    priority: f32,
    /// The nodes that the coarse pass has gone on from.
    arrivals: Vec<u32>,
    frontier: Frontier<'a>,
    ticks_run: usize,
    /// The value of `ticks_run` when the last new floor was reached.
    progressed_at: usize,
    /// Whether the goal is out of reach, once that has been asked.
    is_hopeless: Option<bool>,
    /// Set once the search has been stuck, if the frontier is certain. From then on even the coarse
    /// pass looks only near it.
    keeps_to_frontier: bool,
    /// The least distance to the goal from any floor so far, and that place.
    pub nearest: (f32, [f32; 2]),
    pub reached: HashSet<Floor>,
    pub wanted: Wanted,
}

impl<'a> Search<'a> {
    pub fn new(terrain: &'a Terrain, grains: &[Grain], aim: Aim) -> Self {
        let controller = terrain.controller;
        let level = terrain.level;
        let pass = |&grain| Pass {
            cells: Cells::new(controller, level, grain),
            queue: BinaryHeap::new(),
            offered: 0,
        };
        let mut search = Self {
            controller,
            level,
            terrain,
            aim,
            tree: Tree::new(controller.spawn_state(level)),
            passes: grains.iter().map(pass).collect(),
            pass: 0,
            priority: 0.0,
            arrivals: Vec::new(),
            frontier: Frontier::new(terrain),
            ticks_run: 0,
            progressed_at: 0,
            is_hopeless: None,
            keeps_to_frontier: false,
            nearest: (f32::INFINITY, level.spawn_point()),
            reached: HashSet::new(),
            wanted: Wanted::default(),
        };
        search.plan(0.0, Task::Arrive, Tree::SPAWN);
        search
    }

    /// Searches until it has a route or has to end. After a route it can be run again for another.
    pub fn run(&mut self, budget: Budget, progress: &mut dyn FnMut(Progress) -> bool) -> End {
        let tick_price = self.tick_price();
        let mut next_report = 0;
        let mut finest_since = self.ticks_run;
        while let Some((task, index)) = self.next_task() {
            if self.pass + 1 < Grain::ALL.len() || budget.is_patient {
                finest_since = self.ticks_run;
            } else if (self.ticks_run - finest_since) * tick_price > budget.ticks / FINEST_SHARE
                && self.ticks_run * tick_price > budget.ticks / SMALL_SEARCH_SHARE
            {
                break;
            }
            match task {
                Task::Arrive if self.tree.node(index).wins => {
                    return End::Route(self.tree.inputs_since(index, usize::MAX).1);
                }
                Task::Arrive => self.arrive(index),
                Task::Judge => self.judge(index),
                Task::Leap => self.leap(index),
                Task::Steer => self.steer(index),
                Task::Dash => self.dash(index),
                Task::RunUp => self.run_up(index),
            }
            if self.aim == Aim::Survey && self.wanted.is_all_found() {
                break;
            }
            if self.ticks_run >= next_report {
                next_report = self.ticks_run + 20_000 / tick_price;
                if self.bytes() / 1_000_000 >= budget.megabytes
                    || self.ticks_run * tick_price >= budget.ticks
                {
                    return End::OutOfBudget;
                }
                if self.aim != Aim::Survey && self.ticks_run > self.progressed_at + STUCK {
                    self.is_impossible();
                }
                if !progress(Progress { states: self.states(), column: self.nearest.1[0] as i32 }) {
                    return End::Stopped;
                }
            }
        }
        End::OutOfStates
    }

    /// Whether a bound on jumps shows that no inputs at all reach the goal.
    pub fn is_impossible(&mut self) -> bool {
        if self.is_hopeless.is_none() {
            self.is_hopeless = Some(self.frontier.is_goal_out_of_reach());
            self.keeps_to_frontier = self.frontier.is_certain();
            self.follow_frontier();
        }
        self.is_hopeless == Some(true)
    }

    fn follow_frontier(&mut self) {
        if self.keeps_to_frontier {
            self.frontier.update(&self.reached);
        }
    }

    /// The best task of the coarsest pass that has one.
    fn next_task(&mut self) -> Option<(Task, u32)> {
        for pass in 0..self.passes.len() {
            self.pass = pass;
            if pass > 0 {
                self.offer_arrivals();
            }
            while let Some(Reverse((priority, task, index))) = self.passes[pass].queue.pop() {
                if self.is_worth_doing(task, index) {
                    self.priority = f32::from_bits(priority);
                    return Some((task, index));
                }
            }
        }
        None
    }

    /// Starts a finer pass from the places that the coarse one has been to since the last offer.
    fn offer_arrivals(&mut self) {
        let offered = std::mem::replace(&mut self.passes[self.pass].offered, self.arrivals.len());
        if offered < self.arrivals.len() {
            self.frontier.update(&self.reached);
        }
        for index in offered..self.arrivals.len() {
            let index = self.arrivals[index];
            self.plan(self.promise(index), Task::Arrive, index);
        }
    }

    fn is_worth_doing(&self, task: Task, index: u32) -> bool {
        let node = self.tree.node(index);
        let is_near = |index, grain: Grain| {
            self.is_near_something_new(self.tree.state(index), grain.jumps_from_frontier)
        };
        let grain = self.passes[self.pass].cells.grain;
        match task {
            _ if node.wins => true,
            Task::Arrive | Task::Leap if self.pass > 0 => is_near(index, grain),
            Task::Leap if self.keeps_to_frontier => is_near(index, Grain::ALL[1]),
            Task::Steer if self.keeps_to_frontier => is_near(node.parent, Grain::ALL[1]),
            _ => true,
        }
    }

    fn is_near_something_new(&self, state: &State, jumps: f32) -> bool {
        self.frontier.is_near(state, jumps)
            || self.wanted.has_a_thing_near(state, jumps * self.frontier.jump_length)
    }

    fn states(&self) -> usize {
        self.passes.iter().map(|pass| pass.cells.count()).sum()
    }

    /// What it is charged, which is more than it uses. Lower prices would change verdicts.
    fn bytes(&self) -> usize {
        let tasks: usize = self.passes.iter().map(|pass| pass.queue.len()).sum();
        self.tree.bytes() + tasks * 12 + self.states() * 32
    }

    /// How many plain ticks one tick here takes as long as.
    fn tick_price(&self) -> usize {
        let params = self.controller.params();
        let swept =
            params.body_width + params.sprint_speed().max(params.max_speed) / TICK_RATE as f32;
        1 + self.level.platforms().len() / 12 + (swept * params.body_height / 12.0) as usize
    }

    fn cells(&mut self) -> &mut Cells<'a> {
        &mut self.passes[self.pass].cells
    }

    fn plan(&mut self, priority: f32, task: Task, index: u32) {
        self.passes[self.pass].queue.push(Reverse((priority.to_bits(), task, index)));
    }

    /// The cost so far, and the weighted time to the goal.
    fn promise(&self, index: u32) -> f32 {
        let cost = self.tree.node(index).cost;
        if self.aim == Aim::Survey {
            return cost;
        }
        let ticks_a_tile = self.controller.tick_rate() as f32
            / self.controller.params().max_speed.clamp(0.5, 12.0);
        cost + PROGRESS_WEIGHT * self.terrain.distance(self.tree.state(index)) * ticks_a_tile
    }

    fn wins(&self, frame: &Frame) -> bool {
        self.aim != Aim::Survey && frame.events.reached_goal
    }

    /// Adds the node that `ticks` of the frame's buttons lead to from `parent`.
    fn add(&mut self, parent: u32, frame: &Frame, ticks: u32, cost: f32) -> u32 {
        let node = Node { parent, buttons: frame.buttons, ticks, cost, wins: self.wins(frame) };
        self.tree.add(node, Some(&frame.state))
    }

    #[inline]
    fn step(&mut self, frame: &mut Frame, buttons: Buttons) {
        self.ticks_run += 1;
        frame.events =
            self.controller.step(self.level, &mut frame.state, buttons.input(frame.buttons));
        frame.buttons = buttons;
        if self.aim == Aim::Survey {
            self.wanted.touch(self.controller.body(frame.state.x, frame.state.y));
        }
    }

    /// Whether the search has yet to go on from a state like this one, which has footing.
    fn is_new(&self, state: &State, buttons: Buttons) -> bool {
        let cells = &self.passes[self.pass].cells;
        !cells.is_taken(cells.on_floor(state, buttons))
    }
}
