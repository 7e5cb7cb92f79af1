//! Numbers that answer a complaint, and keep the jump's height and length where they can.
//! Every step of the way is measured.

use super::complaints::{COMPLAINTS, Complaint, Limit};
use super::traits::Traits;
use crate::analysis::along;
use crate::sim::params::{self, Param};
use crate::sim::{Controller, Params, ToApex};

/// A figure that is already inside its aim is moved on by this factor.
const FURTHER: f32 = 1.15;
/// Top speed changes by at most this factor to keep a jump's length.
const MOST_SPEED_CHANGE: f32 = 2.0;
/// A height or a length that changes by less than this share counts as kept.
const KEPT: f32 = 0.02;
/// These are no part of a cure. They change only to keep the jump's size.
const KEEPERS: [&str; 3] = ["jump_height", "max_speed", "air_speed"];

#[derive(Clone, Debug, PartialEq)]
pub struct Remedy {
    before: Params,
    pub after: Params,
    /// The jump's height and length, each as a share of what it was.
    shares: [f32; 2],
}

/// Numbers under treatment for one complaint. They always make a valid controller.
#[derive(Clone, Copy)]
pub(super) struct Patient {
    params: Params,
    traits: Traits,
    complaint: &'static Complaint,
    aim: f32,
}

impl Remedy {
    /// If the figures do not bear the complaint out, the user still feels it, so it goes a step further.
    pub fn of(complaint: &'static Complaint, controller: &Controller) -> Self {
        let before = *controller.params();
        let was = Traits::of(controller);
        let mut patient = Patient { params: before, traits: was, complaint, aim: 0.0 };
        patient.treat(complaint, &was);
        // One remedy must not cause the next complaint, as a higher speed can a longer skid.
        for other in &COMPLAINTS {
            if other.applies(&patient.traits) && !other.applies(&was) {
                patient.treat(other, &was);
            }
        }
        let now = patient.traits;
        let shares = [now.height / was.height, now.length / was.length];
        Self { before, after: patient.params, shares }
    }

    /// Those that cure come first.
    pub fn changes(&self) -> impl Iterator<Item = Param> + use<> {
        let mut changes: Vec<_> = self.after.changes_from(self.before).collect();
        changes.sort_by_key(|param| KEEPERS.contains(&param.key));
        changes.into_iter()
    }

    /// In the words of `presets.toml`.
    pub fn by_keys(&self) -> String {
        self.in_words(|param| param.key.to_owned())
    }

    /// In the words of the sliders.
    pub fn by_labels(&self) -> String {
        self.in_words(|param| param.key.replace('_', " "))
    }

    /// The changes, and what they do to the jump.
    fn in_words(&self, name: fn(&Param) -> String) -> String {
        let list = |is_keeper: bool| {
            let params = self.changes().filter(|param| KEEPERS.contains(&param.key) == is_keeper);
            let change = |param: Param| format!("{} {}", name(&param), param.text(&self.after));
            params.map(change).collect::<Vec<_>>().join(", ")
        };
        let changes = match [list(false), list(true)] {
            [cure, _] if cure.is_empty() => return "the lab found no change that helps".to_owned(),
            [cure, keeping] if keeping.is_empty() => cure,
            [cure, keeping] => format!("{cure}; and to keep the jump the same size, {keeping}"),
        };
        let effect = |(share, words): (f32, [&str; 2])| {
            let change = (share - 1.0).abs();
            let word = words[usize::from(share > 1.0)];
            (change > KEPT && change.is_finite()).then(|| format!("{:.0}% {word}", 100.0 * change))
        };
        let words = [["lower", "higher"], ["shorter", "longer"]];
        let effects: Vec<_> = self.shares.into_iter().zip(words).filter_map(effect).collect();
        if effects.is_empty() {
            changes
        } else {
            format!("{changes} (the jump gets {})", effects.join(" and "))
        }
    }
}

impl Patient {
    fn treat(&mut self, complaint: &'static Complaint, was: &Traits) {
        self.complaint = complaint;
        self.aim = match complaint.limit {
            Limit::Above(_) => complaint.aim.min(self.figure() / FURTHER),
            Limit::Below(_) => complaint.aim.max(tidy(self.figure() * FURTHER)),
        };
        // Keeping the jump can undo a little of the treatment, so both are done twice.
        for _ in 0..2 {
            (complaint.treat)(self);
            self.keep_jump(was);
        }
    }

    pub fn aim(&self) -> f32 {
        self.aim
    }

    fn figure(&self) -> f32 {
        (self.complaint.figure)(&self.traits)
    }

    fn is_cured(&self) -> bool {
        !self.complaint.limit.is_worse(self.figure(), self.aim)
    }

    /// Makes a change, unless the aim has been reached.
    pub fn change(&mut self, change: impl FnOnce(&mut Params)) {
        if !self.is_cured() {
            self.take(change);
        }
    }

    /// Raises a number as little as reaches the aim, and at most to `most`.
    pub fn raise(&mut self, key: &str, most: f32) {
        self.turn(key, |value| value.max(most));
    }

    /// Lowers a number as little as reaches the aim, and at most to `least`.
    pub fn lower(&mut self, key: &str, least: f32) {
        self.turn(key, |value| value.min(least));
    }

    fn turn(&mut self, key: &str, bound: impl Fn(f32) -> f32) {
        let Some(param) = params::find(key).ok().filter(|_| !self.is_cured()) else { return };
        let with = |value: f64| {
            let mut patient = *self;
            patient.take(|params| (param.set)(params, value as f32));
            patient
        };
        let now = (param.get)(&self.params);
        // The bound itself may not work, as a rise of 0.05 s does not at 30 ticks a second.
        let halves = std::iter::successors(Some(bound(now)), |far| Some(tidy(far.midpoint(now))));
        let works = |&value: &f32| with(value.into()).params != self.params;
        let Some(furthest) = halves.take(8).find(works).map(f64::from) else { return };
        let best = with(furthest).figure();
        // If the aim is out of this number's reach, it goes only as far as still helps.
        let is_enough = |value| {
            let tried = with(value);
            tried.is_cured() || tried.figure() == best
        };
        let stop = self.complaint.limit.is_worse(self.figure(), best).then_some(furthest);
        let round = |value: f64| tidy(value as f32).into();
        if let Some(edge) = along::edge(now.into(), stop, round, is_enough) {
            *self = with(edge.holds);
        }
    }

    /// Brings the height back with `jump_height`, and then the length with `max_speed`.
    fn keep_jump(&mut self, was: &Traits) {
        let is_off = |share: f32| share.is_finite() && (share - 1.0).abs() > KEPT / 2.0;
        for _ in 0..4 {
            let share = was.height / self.traits.height;
            if is_off(share) {
                self.take(|params| params.jump_height = tidy(params.jump_height * share));
            }
        }
        let speed = self.params.max_speed * was.length / self.traits.length;
        if is_off(was.length / self.traits.length) {
            let first = was.speed * self.params.body_height;
            self.take(|params| {
                // A distance to the apex would turn the new speed into another time.
                if let ToApex::Distance(_) = params.to_apex {
                    params.to_apex = ToApex::Time(tidy(params.time_to_apex()));
                }
                let speed =
                    tidy(speed.max(first / MOST_SPEED_CHANGE).min(first * MOST_SPEED_CHANGE));
                params.air_speed = tidy(params.air_speed * speed / params.max_speed);
                params.max_speed = speed;
            });
        }
    }

    /// Makes a change, if the numbers still work with it.
    fn take(&mut self, change: impl FnOnce(&mut Params)) {
        let mut params = self.params;
        change(&mut params);
        if let Some(controller) = Controller::new(params).ok().filter(|_| params != self.params) {
            self.params = params;
            self.traits = Traits::of(&controller);
        }
    }
}

/// A number that is pleasant to type.
fn tidy(value: f32) -> f32 {
    let parts = if value < 10.0 { 100.0 } else { 10.0 };
    (value * parts).round() / parts
}
