//! Comparing the reports of a check with those of an earlier one.

use derive_more::Display;
use itertools::Itertools;
use serde::Deserialize;

use super::{Code, Outcome, Report};
use crate::analysis::route::{at_60_hz, difficulty_word, grade_of};
use crate::formats::{AnnotatedLevel, Place, without_bom};

/// Which room, with which preset, a report is about.
#[derive(Clone, Deserialize, Display)]
#[display("{} with {preset}", [level].into_iter().chain(room).join(" "))]
pub struct Key {
    pub level: String,
    pub room: Option<String>,
    pub preset: String,
}

/// What an earlier output of `check --json` keeps of one report. Older outputs lack the later fields.
#[derive(Deserialize)]
pub struct Record {
    #[serde(flatten)]
    pub key: Key,
    found: bool,
    outcome: Option<Outcome>,
    passed: Option<bool>,
    reason: Option<String>,
    too_hard: Option<Windows>,
    #[serde(default)]
    jumps: Vec<Windows>,
    #[serde(default)]
    guessed: Vec<String>,
    #[serde(default)]
    reach: Vec<Object>,
    #[serde(default)]
    findings: Vec<StoredFinding>,
}

#[derive(Deserialize)]
struct Windows {
    window: usize,
    hold_window: Option<usize>,
    tick_rate: Option<u32>,
}

#[derive(Deserialize)]
struct Object {
    name: String,
    found: bool,
}

#[derive(Deserialize)]
struct StoredFinding {
    code: String,
}

/// One way in which a room is worse than it was.
#[derive(Display)]
pub enum Loss {
    #[display("it is gone")]
    Gone,
    #[display("it cannot be read")]
    Unreadable,
    #[display("its outcome was pass, and is {_0}")]
    Pass(Outcome),
    #[display("the route is lost")]
    Route,
    #[display("its route no longer keeps clear of what is in doubt")]
    ClearRoute,
    #[display("the gate has opened")]
    Gate,
    #[display("the capture is out of date")]
    Stale,
    #[display("its start or its goal has become a guess")]
    End,
    /// The windows of its hardest jump, at 60 Hz.
    #[display("the hardest jump was {}, and is {}", difficulty_word(*was), difficulty_word(*is))]
    Grade { was: usize, is: usize },
    #[display("{name} at {place} is out of reach")]
    Object { name: String, place: Place },
}

pub fn parse(text: &str) -> Result<Vec<Record>, serde_json::Error> {
    serde_json::from_str(without_bom(text))
}

/// Takes the record of each room of `keys` out of `records`.
pub fn take(records: &mut Vec<Record>, keys: &[Key]) -> Vec<Option<Record>> {
    let mut taken: Vec<_> = keys.iter().map(|_| None).collect();
    // The same path wins over one that was only typed from another folder.
    for needs_same_path in [true, false] {
        for (key, taken) in keys.iter().zip(&mut taken).filter(|(_, taken)| taken.is_none()) {
            let likeness = |&index: &usize| key.likeness(&records[index].key);
            let fits = |index: &usize| {
                likeness(index) > 0 && (!needs_same_path || records[*index].key.level == key.level)
            };
            let best = (0..records.len()).filter(fits).max_by_key(likeness);
            *taken = best.map(|index| records.remove(index));
        }
    }
    taken
}

impl Key {
    /// How many parts of their paths agree from the end, if the two are the same room and preset.
    fn likeness(&self, other: &Self) -> usize {
        let [own, theirs] =
            [self, other].map(|key| key.level.rsplit(['/', '\\']).collect::<Vec<_>>());
        let shared = own.iter().zip(&theirs).take_while(|(own, theirs)| own == theirs).count();
        let is_one_path = shared == own.len().min(theirs.len());
        if is_one_path && self.room == other.room && self.preset == other.preset {
            shared
        } else {
            0
        }
    }
}

impl Record {
    fn outcome(&self) -> Outcome {
        let counts = |end: &String| end == "spawn" || self.reach.is_empty();
        self.outcome.unwrap_or(match self.passed.unwrap_or(self.found) {
            _ if self.reason.as_deref() == Some("error") => Outcome::Error,
            _ if self.guessed.iter().any(counts) => Outcome::Unsure,
            true => Outcome::Pass,
            false => Outcome::Fail,
        })
    }

    /// The window of its hardest jump at 60 Hz, if it had a route at all.
    fn hardest(&self) -> Option<usize> {
        let window = |jump: &Windows| {
            at_60_hz(
                jump.window.min(jump.hold_window.unwrap_or(usize::MAX)),
                jump.tick_rate.unwrap_or(60),
            )
        };
        let least = self.jumps.iter().chain(&self.too_hard).map(window).min();
        least.or(self.found.then_some(usize::MAX))
    }

    /// How `report`, on the same room, is worse. There is no `level` if the room cannot be read.
    pub fn losses(&self, report: &Report, level: Option<&AnnotatedLevel>) -> Vec<Loss> {
        let [was, is] = [self.outcome(), report.outcome()];
        let change = match (was, is) {
            _ if was == is => None,
            (_, Outcome::Error) => Some(Loss::Unreadable),
            _ => (was == Outcome::Pass).then_some(Loss::Pass(is)),
        };
        let Some(level) = level.filter(|_| is != Outcome::Error && was != Outcome::Error) else {
            return Vec::from_iter(change);
        };

        let mut losses = Vec::new();
        let is_won_by_collecting =
            report.findings.iter().all(|finding| matches!(finding.code, Code::Reached(_)));
        match (self.hardest(), report.verdict.hardest_window()) {
            _ if is_won_by_collecting => {}
            (None, Some(_)) if report.is_gate => losses.push(Loss::Gate),
            _ if report.is_gate => {}
            (Some(_), None) => losses.push(Loss::Route),
            (Some(was), Some(is)) if grade_of(is) < grade_of(was) => {
                losses.push(Loss::Grade { was, is });
            }
            _ => {}
        }
        let had = |code| self.findings.iter().any(|finding| finding.code == code);
        let has = |name| report.has(|code| code.row().0 == name);
        losses.extend((!had(Code::STALE) && has(Code::STALE)).then_some(Loss::Stale));
        losses.extend((had(Code::AVOIDED) && has(Code::DOUBT)).then_some(Loss::ClearRoute));
        // Before there were outcomes, fewer things counted as a guess.
        losses.extend(
            (self.outcome.is_some() && level.guessed_ends().count() > self.guessed.len())
                .then_some(Loss::End),
        );
        losses.extend(self.lost_objects(report, level));
        if losses.is_empty() { Vec::from_iter(change) } else { losses }
    }

    /// Each object that was touched and is not now. A new one counts only if more are missed than before.
    fn lost_objects(&self, report: &Report, level: &AnnotatedLevel) -> Vec<Loss> {
        let missed =
            || report.objects.iter().filter(|(_, is_touched)| !is_touched).map(|(thing, _)| thing);
        let is_lost = |name: &str| {
            let earlier = || self.reach.iter().filter(|object| object.name == name);
            let missed_before = earlier().filter(|object| !object.found).count();
            !self.reach.is_empty()
                && missed().filter(|thing| thing.name() == name).count() > missed_before
        };
        let lost = missed().filter(|thing| is_lost(thing.name()));
        lost.map(|thing| Loss::Object {
            name: thing.name().to_owned(),
            place: level.place(thing.feet),
        })
        .collect()
    }
}
