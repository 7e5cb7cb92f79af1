//! What the search does next, and when it gives up.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow::{self, Break, Continue};

use super::End;
use crate::analysis::route::Budget;
use crate::analysis::route::local::Grain;

/// Places in [`Grain::ALL`].
const COARSE: usize = 0;
const RUN_UPS: usize = 1;
/// The work that the coarse grain does alone, which is enough for nearly every jump.
const HEAD_START: usize = 100_000;

/// How hard a search tries.
#[derive(Clone, Copy)]
pub struct Effort {
    pub budget: Budget,
    /// How many of [`Grain::ALL`] it uses.
    pub grains: usize,
    /// The fine grains have so many states that they are given up after this much work without a new stop.
    /// The coarse grain should run out by itself. It gets four times as long, and is then out of budget.
    pub patience: usize,
}

/// The keys that are still missing, and the bits of the estimated price, which sort as it does.
type Rank = (u32, u32);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Job {
    /// These two hold the index of an exit.
    Take(usize),
    Judge(usize),
    /// The index of a stop.
    Solve(usize),
}

#[derive(Default)]
pub struct Queue {
    /// For each grain, the exits to judge and the stops to solve.
    jobs: [BinaryHeap<Reverse<(Rank, Job)>>; Grain::ALL.len()],
    /// The exits that are good enough, each with its grain. They wait only while that grain looks for better.
    takes: BinaryHeap<Reverse<(Rank, Job, usize)>>,
    /// The work that each grain has done since the last new stop.
    spent: [usize; Grain::ALL.len()],
}

impl Queue {
    pub fn push(&mut self, grain: usize, rank: Rank, job: Job) {
        match job {
            Job::Take(_) => self.takes.push(Reverse((rank, job, grain))),
            _ => self.jobs[grain].push(Reverse((rank, job))),
        }
    }

    /// The next job, with its grain.
    pub fn pop(&mut self, effort: Effort) -> ControlFlow<End, (usize, Job)> {
        let turn = self.turn(effort);
        if let Some(&Reverse((rank, take, grain))) = self.takes.peek() {
            let has_better = self.jobs[grain].peek().is_some_and(|Reverse(next)| next.0 < rank);
            if !(has_better && turn == Continue(grain)) {
                self.takes.pop();
                return Continue((grain, take));
            }
        }
        let grain = turn?;
        self.jobs[grain].pop().map_or(Break(End::Done), |Reverse((_, job))| Continue((grain, job)))
    }

    pub fn spend(&mut self, grain: usize, work: usize) {
        self.spent[grain] += work;
    }

    pub fn restore_patience(&mut self) {
        self.spent.fill(0);
    }

    /// The coarsest grain that has jobs and patience left.
    fn turn(&self, Effort { grains, patience, .. }: Effort) -> ControlFlow<End, usize> {
        let has_jobs = |grain: usize| grain < grains && !self.jobs[grain].is_empty();
        let [coarse, run_ups, ..] = self.spent;
        // Air moves give the first two grains so many states that they must share the time, and leave some.
        let has_run_ups = has_jobs(RUN_UPS) && run_ups <= patience / 5 * 3;
        let is_coarse_due = coarse <= patience.saturating_mul(4)
            && (!has_run_ups || coarse <= HEAD_START + run_ups);
        let finer = (RUN_UPS + 1..grains).find(|&grain| has_jobs(grain));
        match () {
            () if has_jobs(COARSE) && is_coarse_due => Continue(COARSE),
            () if has_run_ups => Continue(RUN_UPS),
            () if has_jobs(COARSE) => Break(End::OutOfBudget),
            () if self.spent[RUN_UPS..].iter().sum::<usize>() > patience => Break(End::Done),
            () => finer.map_or(Break(End::Done), Continue),
        }
    }
}
