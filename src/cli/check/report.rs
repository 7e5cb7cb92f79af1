//! What `check` prints.

use super::Checked;
use crate::analysis::presses::ticks;
use crate::analysis::route::{Impasse, Jump, Route, Shortfall, Verdict};
use crate::app::level_file::Loaded;
use crate::cli::{levels, table};
use crate::formats::printable;

pub fn as_text(results: &[Checked], presets: usize) -> String {
    let lines =
        |lines: Vec<String>| lines.iter().map(|line| printable(line) + "\n").collect::<String>();
    if let [one] = results {
        let mut text =
            vec![format!("{} with {}: {}", title(one, results), one.preset, summary(one))];
        text.extend(caveats(one).iter().map(|caveat| format!("  {caveat}")));
        text.extend(unchecked_rooms(results));
        let route = one.outcome.as_ref().ok().and_then(|(_, audit)| audit.verdict.route());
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
            || one.room.file.is_of_a_game
            || one.room.file.manifest.as_ref().is_some_and(|project| !project.levels.is_empty())
    }) {
        notes.push(format!("{} of {} pass", results.len() - failed, results.len()));
    }
    text + &lines(notes)
}

/// A room's name, and its place in its file unless all of that was checked.
pub fn title(one: &Checked, all: &[Checked]) -> String {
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

pub fn unchecked_rooms(all: &[Checked]) -> Option<String> {
    let is_partial = all.iter().any(|one| left_out(one, all).is_some());
    is_partial.then(|| "The other rooms were not checked; --all-levels checks them".to_owned())
}

pub fn caveats(one: &Checked) -> Vec<String> {
    const MOST_MISSED: usize = 5;
    let Ok((loaded, audit)) = &one.outcome else { return Vec::new() };
    let place = |[column, row]: [i32; 2]| format!("column {column}, row {row}");
    let missed = audit.things.iter().filter(|(_, is_touched)| !is_touched);
    let mut lines: Vec<_> = missed
        .map(|(thing, _)| format!("found no way to {} at {}", thing.name(), place(thing.feet)))
        .collect();
    if lines.len() > MOST_MISSED + 1 {
        let more = lines.split_off(MOST_MISSED).len();
        lines.push(format!("found no way to {more} more, which --json lists"));
    }
    let trap = |&tile| {
        format!(
            "a trap: the floor at {} can be reached, and leads neither to the goal nor to a death",
            place(tile)
        )
    };
    lines.extend(audit.traps.iter().map(trap));
    if let Some(differences) = &one.in_game {
        lines.extend(differences.iter().map(|difference| format!("in the game, {difference}")));
        lines.extend(differences.is_empty().then(|| "the game confirms the route".to_owned()));
    }
    if !audit.unproved.is_empty() && !one.is_won_by_collecting() {
        lines.push(format!(
            "this does not show that it is impossible: {}",
            audit.unproved.join("; ")
        ));
    }
    let is_moot =
        |line: &String| one.is_won_by_collecting() && line.starts_with("guessed the goal");
    lines.extend(loaded.report.caveats().into_iter().filter(|line| !is_moot(line)));
    if one.is_too_unsure() {
        lines.push(
            "fails as strict: settle each guess and unknown name with --from, --to or --map"
                .to_owned(),
        );
    }
    lines
}

pub fn summary(one: &Checked) -> String {
    let (loaded, audit) = match &one.outcome {
        Ok(outcome) => outcome,
        Err(error) => return format!("error: {error}"),
    };
    let route = about_route(loaded, &audit.verdict);
    let touched = audit.things.iter().filter(|(_, is_touched)| *is_touched).count();
    let things = format!("{touched} of {}", audit.things.len());
    // What is known comes before what rests on a guess.
    match audit.floors {
        _ if one.is_won_by_collecting() => format!("reached {things} objects"),
        Some([reached, all]) => {
            let pickups = if audit.things.is_empty() {
                String::new()
            } else {
                format!(" and {things} pickups")
            };
            let guess = if audit.verdict == Verdict::NoGoal { "" } else { "to a guessed goal: " };
            format!("reached {reached} of {all} floor tiles{pickups}; {guess}{route}")
        }
        None if audit.things.is_empty() => route,
        None => format!("{route}; reached {things} objects"),
    }
}

fn about_route(loaded: &Loaded, verdict: &Verdict) -> String {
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
        let Ok((loaded, audit)) = &one.outcome else { return "error".to_owned() };
        let missed = audit.things.iter().filter(|(_, is_touched)| !is_touched).count();
        let text = match &audit.verdict {
            _ if missed > 0 && !loaded.level.needs.reach.is_empty() => {
                format!("× {missed} out of reach")
            }
            _ if one.is_won_by_collecting() => "all in reach".to_owned(),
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
