//! Whether a character moves as a preset does, and which parameters keep it from that.

use super::with_apex_time;
use crate::analysis::capture::course::Course;
use crate::analysis::capture::take::{Axis, Precision, Take};
use crate::analysis::capture::{is_never_tested, is_window};
use crate::sim::params::{Group, Param};
use crate::sim::{Controller, Params};

/// Values that differ by less than this share are the same.
pub const SAME: f32 = 0.003;

/// A preset that a game should come to move as.
pub struct Wish {
    pub wanted: Params,
    /// How the game moves now.
    pub measured: Params,
    precision: Precision,
    /// What the lab's player does on the course with the wanted numbers.
    takes: Vec<Take>,
}

impl Wish {
    pub fn new(wanted: Params, measured: Params, precision: Precision) -> Self {
        let course = Course::of(wanted);
        let trials =
            [course.trials(), course.long_runs().to_vec(), course.steering(), course.hops()]
                .concat();
        let in_lab = |controller| trials.iter().map(|trial| trial.in_lab(&controller)).collect();
        let takes = Controller::new(wanted).map(in_lab).unwrap_or_default();
        Self {
            wanted: with_apex_time(wanted),
            measured: with_apex_time(measured),
            precision,
            takes,
        }
    }

    /// Whether the preset changes this parameter.
    pub fn asks_for(&self, param: Param) -> bool {
        self.wanted.uses(param) && share_apart(param, &self.measured, &self.wanted) > 1e-4
    }

    /// Whether a parameter is held exactly, and not only as far as a trial can tell. The main ones are,
    /// since all the rest is felt through them.
    pub fn is_firm(&self, param: Param) -> bool {
        self.asks_for(param) || ["max_speed", "jump_height", "time_to_apex"].contains(&param.key)
    }

    /// The parameters in which `outcome` is not the preset. With none, every trial of the course is
    /// within 1 px in peak, 3 px in length and a tick in landing.
    pub fn differences(&self, outcome: Params) -> Vec<Param> {
        let outcome = with_apex_time(outcome);
        let apart = |param: &Param| share_apart(param, &outcome, &self.wanted);
        let unlike =
            self.wanted.stated().filter(|param| self.wanted.uses(param) && apart(param) > SAME);
        let unlike: Vec<_> = unlike.collect();
        let matter: Vec<_> =
            unlike.iter().copied().filter(|param| self.matters(param, &outcome)).collect();
        if matter.is_empty() && !self.moves_alike(outcome, 1.0) {
            // No one of them shows, but together they do.
            return unlike;
        }
        matter
    }

    fn matters(&self, param: Param, outcome: &Params) -> bool {
        let [got, wanted, old] = [outcome, &self.wanted, &self.measured].map(param.get);
        if is_window(param) {
            let ticks = |seconds: f32| (seconds * f32::from(outcome.tick_rate)).round();
            return ticks(got) != ticks(wanted);
        }
        let is_unseen =
            is_never_tested(param) || (param.group == Group::Body && param.key != "integrator");
        let is_counted = !param.kind.is_continuous() && param.group.as_move().is_some();
        let mut swapped = self.wanted;
        swapped.copy(param, outcome);
        // A change that is too small to see must still be made, if it does anything at all.
        let is_unmade = self.asks_for(param) && (got - wanted).abs() > (got - old).abs();
        let allowed = if is_unmade { 0.01 } else { 1.0 };
        is_unseen || is_counted || !self.moves_alike(swapped, allowed)
    }

    /// Whether `params` move as the preset does, to within this share of what is allowed.
    pub fn moves_alike(&self, params: Params, share: f32) -> bool {
        let Ok(controller) = Controller::new(params) else { return false };
        let precision =
            Precision { pixel: self.precision.pixel * share, noise: 1e-5, ..self.precision };
        let is_alike = |take: &Take| {
            let is_near =
                share > 0.1 || take.error(&controller, Axis::Y, precision.noise) <= precision.pixel;
            is_near && take.is_followed(&controller, precision)
        };
        self.takes.iter().all(is_alike)
    }
}

/// How far apart two values of a parameter are, as a share of the larger.
pub fn share_apart(param: Param, one: &Params, other: &Params) -> f32 {
    let [one, other] = [one, other].map(param.get);
    if one == other { 0.0 } else { (one - other).abs() / one.max(other) }
}
