//! What `check --json` prints.

use serde_json::{Value, json};

use super::Checked;
use crate::analysis::route::{Impasse, Jump, Shortfall, Verdict};
use crate::formats::Thing;
use crate::import::Topic;

pub fn object(one: &Checked) -> Value {
    let mut object = json!({
        "level": one.room.file.name, "preset": one.preset, "found": false, "ticks": null, "jumps": [],
        "room": one.room.name, "passed": one.holds(), "guessed": [], "ignored": [],
        "reach": [], "traps": [],
    });
    let (loaded, audit) = match &one.outcome {
        Ok(outcome) => outcome,
        Err(error) => {
            object["reason"] = "error".into();
            object["error"] = error.to_string().into();
            return object;
        }
    };
    let report = &loaded.report;
    object["rooms"] = loaded.level.source.room.map_or(1, |[_, count]| count).into();
    object["guessed"] = report.guessed().into();
    object["ignored"] = report.ignored().into();
    object["unknown"] = report.unknown().into();
    object["rounded"] = report.list(&[Topic::Rounded]).into();
    object["assumed"] = report.list(&[Topic::Assumed]).into();
    object["unproved"] = audit.unproved.clone().into();
    if let Some(differences) = &one.in_game {
        object["in_game"] = differences.clone().into();
    }
    object["meant_closed"] = loaded.is_meant_to_be_closed.into();
    object["traps"] =
        audit.traps.iter().map(|[column, row]| json!({ "column": column, "row": row })).collect();
    if !loaded.level.needs.reach.is_empty() {
        object["reach"] = audit.things.iter().map(thing).collect();
    }
    if let Some([reached, all]) = audit.floors {
        object["floors"] = json!({ "reached": reached, "all": all });
    }
    let mut fail = |reason: &str, place: Option<[i32; 2]>| {
        object["reason"] = reason.into();
        if let Some([column, row]) = place {
            object["furthest"] = json!({ "column": column, "row": row });
        }
    };
    match &audit.verdict {
        Verdict::Found(route) => {
            object["found"] = true.into();
            object["ticks"] = route.buttons.len().into();
            object["jumps"] = route.jumps.iter().map(jump).collect();
        }
        Verdict::NotFound(Impasse { furthest, shortfall, .. }) => {
            fail(
                if *shortfall == Shortfall::Budget { "budget" } else { "states" },
                Some(*furthest),
            );
            object["impossible"] = (*shortfall == Shortfall::Impossible).into();
        }
        Verdict::TooHard { jump: hard, .. } => {
            fail("window", Some([hard.column, hard.row]));
            object["too_hard"] = jump(hard);
        }
        Verdict::NoGoal => fail("no goal", None),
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

fn thing((thing, is_touched): &(Thing, bool)) -> Value {
    let [column, row] = thing.feet;
    json!({ "name": thing.name(), "column": column, "row": row, "found": is_touched })
}
