//! What `check` prints.

use serde_json::{Value, json};

use super::Checked;
use crate::analysis::presses::ticks;
use crate::analysis::route::{Impasse, Jump, Route, Shortfall, Verdict};
use crate::cli::{levels, table};
use crate::formats::{json_text, printable};
use crate::import::Topic;

pub fn as_text(results: &[Checked], presets: usize) -> String {
    let lines =
        |lines: Vec<String>| lines.iter().map(|line| printable(line) + "\n").collect::<String>();
    if let [one] = results {
        let mut text =
            vec![format!("{} with {}: {}", title(one, results), one.preset, summary(one))];
        text.extend(caveats(one).iter().map(|caveat| format!("  {caveat}")));
        text.extend(unchecked_rooms(results));
        let route = one.outcome.as_ref().ok().and_then(|(_, verdict)| verdict.route());
        return lines(text) + &route.map(in_detail).unwrap_or_default();
    }
    let rooms = || results.iter().step_by(presets);
    let mut text = String::new();
    let mut notes = Vec::new();
    if presets == 1 {
        let rows: Vec<_> = rooms().map(|one| vec![title(one, results), summary(one)]).collect();
        for (row, one) in table(&rows, 2).lines().zip(results) {
            notes.push(row.to_owned());
            notes.extend(caveats(one).iter().map(|caveat| format!("    {caveat}")));
        }
    } else {
        text = as_table(results, presets);
        for one in rooms() {
            notes.extend(
                caveats(one).iter().map(|caveat| format!("{}: {caveat}", title(one, results))),
            );
            notes.extend(one.outcome.as_ref().err().map(|error| format!("error: {error}")));
        }
    }
    notes.extend(unchecked_rooms(results));
    let failed = results.iter().filter(|one| !one.holds()).count();
    if results.iter().any(|one| {
        one.room.name.is_some()
            || one.room.file.manifest.as_ref().is_some_and(|project| !project.levels.is_empty())
    }) {
        notes.push(format!("{} of {} pass", results.len() - failed, results.len()));
    }
    text + &lines(notes)
}

/// A room's name, and its place in its file unless all of that was checked.
fn title(one: &Checked, all: &[Checked]) -> String {
    let is_one_file = all.iter().all(|other| other.room.file.name == one.room.file.name);
    match (left_out(one, all), &one.room.name) {
        (Some([number, count]), _) => format!("{} ({number} of {count})", levels::title(one.room)),
        (None, Some(name)) if is_one_file && all.len() > 1 => name.clone(),
        _ => levels::title(one.room),
    }
}

/// The room's number and its file's count of rooms, if some of those were not checked.
fn left_out(one: &Checked, all: &[Checked]) -> Option<[usize; 2]> {
    let place @ [_, count] = one.outcome.as_ref().ok()?.0.level.source.room?;
    let beside = all
        .iter()
        .filter(|other| other.room.file.name == one.room.file.name && other.preset == one.preset);
    (beside.count() < count).then_some(place)
}

fn unchecked_rooms(all: &[Checked]) -> Option<String> {
    let is_partial = all.iter().any(|one| left_out(one, all).is_some());
    is_partial.then(|| "The other rooms were not checked; --all-levels checks them".to_owned())
}

fn caveats(one: &Checked) -> Vec<String> {
    let mut lines =
        one.outcome.as_ref().map(|(loaded, _)| loaded.report.caveats()).unwrap_or_default();
    if one.is_too_unsure() {
        lines.push(
            "fails as strict: settle each guess and unknown name with --from, --to or --map"
                .to_owned(),
        );
    }
    lines
}

fn summary(one: &Checked) -> String {
    let (loaded, verdict) = match &one.outcome {
        Ok(outcome) => outcome,
        Err(error) => return format!("error: {error}"),
    };
    let text = match verdict {
        Verdict::Found(route) => match route.hardest() {
            Some(jump) => format!("{verdict}, at column {}", jump.column),
            None => verdict.to_string(),
        },
        Verdict::NotFound(Impasse { furthest: [column, row], shortfall, .. }) => {
            let why = match shortfall {
                Shortfall::Impossible => "ran out of states; it is impossible",
                Shortfall::States => "ran out of states",
                Shortfall::Budget => "ran out of budget (raise --budget)",
            };
            format!("no route found: got as far as column {column}, row {row}, and {why}")
        }
        Verdict::TooHard { least, jump } => format!(
            "no route found with windows of {}: the {} at column {}, row {} is {}",
            ticks(*least),
            jump.kind.noun(),
            jump.column,
            jump.row,
            jump.in_words()
        ),
        Verdict::NoGoal => "no route found: the level has no goal `G`".to_owned(),
    };
    match (loaded.is_meant_to_be_closed, verdict) {
        (true, Verdict::Found(_)) => format!("meant to have no route, but {text}"),
        (true, _) => format!("meant to have no route, and {text}"),
        _ => text,
    }
}

fn in_detail(route: &Route) -> String {
    let length = format!("{} to the goal\n", ticks(route.buttons.len()));
    if route.jumps.is_empty() {
        return length;
    }
    let header = ["jump", "tick", "column", "window", "unforgiving", "hold", "kind"];
    let row = |(number, jump): (usize, &Jump)| {
        let numbers =
            [number, jump.tick, jump.column as usize, jump.window, jump.window_unforgiving];
        let mut cells = numbers.map(|cell| cell.to_string()).to_vec();
        cells.push(jump.hold_window.map_or("any".to_owned(), |hold| hold.to_string()));
        cells.push(jump.kind.name().to_owned());
        cells
    };
    let mut rows = vec![header.map(str::to_owned).to_vec()];
    rows.extend((1..).zip(&route.jumps).map(row));
    format!("{length}\n{}", table(&rows, 0))
}

fn as_table(results: &[Checked], presets: usize) -> String {
    let cell = |one: &Checked| {
        let Ok((loaded, verdict)) = &one.outcome else { return "error".to_owned() };
        let text = match verdict {
            Verdict::Found(route) => {
                route.hardest().map_or("no jump".to_owned(), |jump| ticks(jump.difficulty()))
            }
            Verdict::NotFound(impasse) if impasse.shortfall == Shortfall::Budget => {
                format!("? {}", impasse.place())
            }
            Verdict::NotFound(impasse) => format!("× {}", impasse.place()),
            Verdict::TooHard { jump, .. } => {
                format!("× {} at column {}", ticks(jump.difficulty()), jump.column)
            }
            Verdict::NoGoal => "× no goal".to_owned(),
        };
        if loaded.is_meant_to_be_closed { format!("{text} (meant closed)") } else { text }
    };
    let mut header = vec!["tightest jump".to_owned()];
    header.extend(results[..presets].iter().map(|one| one.preset.to_owned()));
    let mut rows = vec![header];
    for room in results.chunks(presets) {
        rows.push([title(&room[0], results)].into_iter().chain(room.iter().map(cell)).collect());
    }
    table(&rows, 1)
        + "\nTicks are the window of the route's tightest jump. × is no route found, and\n\
           ? is a search that ran out of budget, at the place given.\n"
}

pub fn as_json(results: &[Checked]) -> String {
    json_text(&results.iter().map(object).collect())
}

fn object(one: &Checked) -> Value {
    let mut object = json!({
        "level": one.room.file.name, "preset": one.preset, "found": false, "ticks": null, "jumps": [],
        "room": one.room.name, "passed": one.holds(), "guessed": [], "ignored": [],
    });
    let (loaded, verdict) = match &one.outcome {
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
    let mut fail = |reason: &str, place: Option<[i32; 2]>| {
        object["reason"] = reason.into();
        if let Some([column, row]) = place {
            object["furthest"] = json!({ "column": column, "row": row });
        }
    };
    match verdict {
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
        "kind": jump.kind.name(), "row": jump.row,
    })
}
