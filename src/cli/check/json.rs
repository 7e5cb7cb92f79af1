//! What `check --json` prints.

use serde_json::{Value, json};

use super::{Checked, text};
use crate::analysis::route::{Jump, Verdict};
use crate::check::{Code, Finding, Outcome};
use crate::formats::{AnnotatedLevel, Became, Doubt, Note, Place};

pub fn object(one: &Checked) -> Value {
    let report = &one.report;
    let findings: Vec<_> = report.findings.iter().map(|own| finding(own, one)).collect();
    let mut object = json!({
        "level": one.room.file.name, "room": one.room.name, "preset": one.player.preset.name,
        "outcome": report.outcome(), "passed": report.outcome() == Outcome::Pass, "findings": findings,
        "found": false, "ticks": null, "jumps": [], "guessed": [], "ignored": [], "reach": [], "traps": [],
    });
    let Some(level) = one.level().filter(|_| report.error().is_none()) else {
        object["reason"] = "error".into();
        object["error"] = report.sentence().into();
        return object;
    };
    add_notes(level, &mut object);
    let lacks_route = matches!(report.verdict, Verdict::NotFound(_));
    object["unproved"] =
        report.unproved.iter().filter(|_| lacks_route).map(ToString::to_string).collect();
    if report.has(|code| {
        matches!(code, Code::PartedInGame(_) | Code::ConfirmedInGame | Code::ReachedInGame)
    }) {
        let partings =
            report.findings.iter().filter(|finding| matches!(finding.code, Code::PartedInGame(_)));
        object["in_game"] = partings.map(Finding::to_string).collect();
    }
    object["meant_closed"] = report.is_gate.into();
    object["traps"] = report.traps.iter().map(|&tile| place(level.place(tile))).collect();
    let things = report.objects.iter().filter(|_| !level.needs.reach.is_empty());
    object["reach"] = things
        .map(|(thing, is_touched)| {
            let mut object = place(level.place(thing.feet));
            object["name"] = thing.name().into();
            object["found"] = (*is_touched).into();
            object
        })
        .collect();
    if let Some([reached, all]) = report.floors {
        object["floors"] = json!({ "reached": reached, "all": all });
    }
    if let Some(tile) = report.verdict.furthest() {
        object["furthest"] = place(level.place(tile));
    }
    match &report.verdict {
        Verdict::Found(route) => {
            object["found"] = true.into();
            object["ticks"] = route.buttons.len().into();
            object["jumps"] = route.jumps.iter().map(jump).collect();
        }
        Verdict::NotFound(_) => {
            object["reason"] =
                if report.verdict.is_cut_short() { "budget" } else { "states" }.into();
            object["impossible"] = report.is_impossible().into();
        }
        Verdict::TooHard { jump: hard, .. } => {
            object["reason"] = "window".into();
            object["too_hard"] = jump(hard);
        }
        Verdict::NoGoal => object["reason"] = "no goal".into(),
    }
    object
}

fn finding(finding: &Finding, one: &Checked) -> Value {
    let (code, outcome) = finding.code.row();
    let (question, fix) = text::advice(finding, one).unzip();
    json!({
        "code": code, "outcome": outcome, "text": finding.to_string(), "place": finding.place.map(place),
        "name": finding.question().map(|question| &question.about.name), "question": question, "fix": fix,
    })
}

/// Adds what was made of the room's things, whether or not the outcome rests on it.
fn add_notes(level: &AnnotatedLevel, object: &mut Value) {
    let list = |is_listed: &dyn Fn(&Note) -> bool| -> Vec<_> {
        level.source.notes.iter().filter(|note| is_listed(note)).map(Note::counted_title).collect()
    };
    let is_assumed = |note: &&Note| {
        let is_listed_apart =
            |doubt: Doubt| doubt.is_a_guessed_end() || doubt == Doubt::UnknownName;
        note.reading.became != Became::LeftOut && !note.reading.doubt.is_some_and(is_listed_apart)
    };
    let assumed = level.doubts().filter(is_assumed).map(Note::to_string);
    object["rooms"] = level.source.room.map_or(1, |[_, count]| count).into();
    object["guessed"] = level.guessed_ends().collect();
    object["ignored"] =
        list(&|note| matches!(note.reading.became, Became::LeftOut | Became::Pickup)).into();
    object["unknown"] = list(&|note| note.reading.doubt == Some(Doubt::UnknownName)).into();
    object["rounded"] = list(&|note| note.is_rounded).into();
    object["assumed"] = assumed.chain(level.source.assumed.iter().cloned()).collect();
}

fn place(place: Place) -> Value {
    let [column, row] = place.tile;
    let mut object = json!({ "column": column, "row": row });
    if place.in_engine.is_some() {
        object["at"] = place.typed().into();
    }
    object
}

fn jump(jump: &Jump) -> Value {
    json!({
        "tick": jump.tick, "column": jump.column, "window": jump.window,
        "window_unforgiving": jump.window_unforgiving, "hold_window": jump.hold_window,
        "kind": jump.kind.name(), "row": jump.row, "tick_rate": jump.tick_rate,
    })
}
