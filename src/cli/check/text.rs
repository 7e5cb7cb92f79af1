//! What `check` prints: a line for each room, and then one summary.

use itertools::Itertools;

use super::Checked;
use crate::analysis::presses::ticks;
use crate::analysis::route::{Jump, Route};
use crate::check::{Code, Finding, Fix, Outcome, Unproved};
use crate::cli::{levels, table};
use crate::formats::names::without_number;
use crate::formats::{FormatError, quoted};
use crate::import::manifest::Answer;

pub fn lines(results: &[Checked], presets: usize) -> Vec<String> {
    let row = |one: &Checked| {
        vec![one.report.outcome().to_string(), title(one, results), one.report.sentence()]
    };
    let rows = if presets == 1 {
        table(&results.iter().map(row).collect::<Vec<_>>(), 3)
    } else {
        by_preset(results, presets)
    };
    let mut lines = Vec::new();
    for (index, line) in rows.lines().enumerate() {
        lines.push(line.to_owned());
        let error = results.get(index).and_then(|one| one.report.error()).filter(|_| presets == 1);
        lines.extend(error.and_then(FormatError::excerpt).into_iter().flatten());
    }
    if let [one] = results {
        lines.extend(in_detail(one).lines().map(str::to_owned));
    }
    lines.extend(summary(results));
    lines
}

/// How many rooms pass, and each question once, with the line that answers it.
pub fn summary<'a>(results: &'a [Checked]) -> Vec<String> {
    let count = |outcome| results.iter().filter(|one| one.report.outcome() == outcome).count();
    let mut counts = format!("{} of {} pass", count(Outcome::Pass), results.len());
    if let Some(first) = results
        .first()
        .filter(|first| results.iter().all(|one| std::ptr::eq(one.player, first.player)))
    {
        let is_borrowed =
            |one: &Checked| matches!(one.report.unproved.first(), Some(Unproved::Borrowed(_)));
        let remark =
            if results.iter().any(is_borrowed) { ", which is not your character" } else { "" };
        counts = format!("{counts} with {}{remark}", first.player.preset.name);
    }
    let others = [Outcome::Fail, Outcome::Unsure, Outcome::Error]
        .into_iter()
        .filter(|&outcome| count(outcome) > 0);
    let counts =
        [counts].into_iter().chain(others.map(|outcome| format!("{} {outcome}", count(outcome))));
    let mut lines = vec![counts.collect::<Vec<_>>().join("; ")];
    if results.iter().any(|one| left_out(one, results).is_some()) {
        lines.push("The other rooms were not checked; --all-levels checks them".to_owned());
    }

    let advised = |one: &'a Checked| {
        Some((
            advice(one.report.findings.iter().find(|finding| finding.fix().is_some())?, one)?,
            one,
        ))
    };
    let asked: Vec<_> = results.iter().filter_map(advised).collect();
    let has_question =
        |one: &&Checked| one.report.findings.iter().any(|finding| finding.question().is_some());
    if let Some(manifest) =
        results.iter().find(has_question).and_then(|one| one.room.file.manifest.as_ref())
    {
        lines.push(format!(
            "To answer yes, copy the line below a question into {}: at the top, unless it names a table.",
            manifest.path().display()
        ));
    }
    for question in asked.iter().map(|((question, _), _)| question).unique() {
        let alike = || asked.iter().filter(|((other, _), _)| other == question);
        let rooms = alike().map(|(_, one)| title(one, results)).unique().exactly_one();
        let rooms = rooms.unwrap_or_else(|all| format!("{} rooms", all.count()));
        lines.push(format!("  {rooms}: {question}"));
        lines.extend(alike().map(|((_, fix), _)| format!("    {fix}")).unique());
    }
    lines
}

/// What a finding asks or says, and the line or the command that settles it.
pub fn advice(finding: &Finding, one: &Checked) -> Option<(String, String)> {
    let file = &one.room.file;
    let manifest = file.manifest.clone().unwrap_or_default();
    Some(match finding.fix()? {
        Fix::Answer(question) => {
            let line = manifest.line_for(&question.yes, &file.names_of(one.room.name.as_deref()));
            let pickup = one.level()?.source.objects.iter().find(|thing| thing.is_pickup);
            let others = match (&question.yes, pickup) {
                (Answer::To(_), Some(pickup)) => format!(
                    "another object or place; if the room is won by collecting things, use reach = [{}]",
                    quoted(without_number(pickup.name()))
                ),
                (Answer::From(_) | Answer::To(_), _) => "another object or place".to_owned(),
                _ => question.alternatives().join(", "),
            };
            (
                question.to_string(),
                if others.is_empty() { line } else { format!("{line}  # or {others}") },
            )
        }
        Fix::Capture(stale) => {
            let root =
                if manifest.root.as_os_str().is_empty() { ".".as_ref() } else { &*manifest.root };
            let command = format!("feellab capture {}", root.display());
            (
                format!("The capture is out of date: {stale}. Can you capture your game again?"),
                command,
            )
        }
        Fix::Budget => ("Can the search have more time?".to_owned(), "Raise --budget".to_owned()),
    })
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
    let place @ [_, count] = one.level()?.source.room?;
    let is_beside = |other: &&Checked| {
        other.room.file.name == one.room.file.name && std::ptr::eq(other.player, one.player)
    };
    (all.iter().filter(is_beside).count() < count).then_some(place)
}

/// The jumps of one room's route, and how much of a room without a goal was reached.
fn in_detail(one: &Checked) -> String {
    let report = &one.report;
    let touched = report.objects.iter().filter(|(_, is_touched)| *is_touched).count();
    let pickups = match report.objects.len() {
        0 => String::new(),
        count => format!(", and {touched} of {count} pickups"),
    };
    let floors = report.floors.map(|[reached, all]| {
        format!("The player gets to {reached} of {all} floor tiles{pickups}\n")
    });
    let route = report
        .verdict
        .route()
        .filter(|_| report.has(|code| matches!(code, Code::Route(_) | Code::GateOpen)));
    floors.unwrap_or_default() + &route.map(|route| jumps(route, one)).unwrap_or_default()
}

fn jumps(route: &Route, one: &Checked) -> String {
    let length = format!("{} to the goal\n", ticks(route.buttons.len()));
    let Some(level) = one.level().filter(|_| !route.jumps.is_empty()) else { return length };
    let header = ["jump", "tick", "from", "window", "unforgiving", "hold", "kind"];
    let row = |(number, jump): (usize, &Jump)| {
        vec![
            number.to_string(),
            jump.tick.to_string(),
            level.place([jump.column, jump.row]).typed(),
            jump.window.to_string(),
            jump.window_unforgiving.to_string(),
            jump.hold_window.map_or("any".to_owned(), |hold| hold.to_string()),
            jump.kind.name().to_owned(),
        ]
    };
    let mut rows = vec![header.map(str::to_owned).to_vec()];
    rows.extend((1..).zip(&route.jumps).map(row));
    format!("{length}\n{}\n", table(&rows, 0))
}

/// A row for each room, and a column for each preset.
fn by_preset(results: &[Checked], presets: usize) -> String {
    let names = results.iter().take(presets).map(|one| one.player.preset.name.clone());
    let mut rows = vec![[String::new()].into_iter().chain(names).collect()];
    let mut errors = Vec::new();
    for room in results.chunks(presets) {
        let cells = room.iter().map(|one| one.report.brief());
        rows.push([title(&room[0], results)].into_iter().chain(cells).collect());
        errors.extend(
            room.iter().find_map(|one| one.report.error()).map(|error| format!("error: {error}\n")),
        );
    }
    table(&rows, 1 + presets) + &errors.concat()
}
