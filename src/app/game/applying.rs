//! Making a game move as a preset does: all of the change, or none of it.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::files::{GameFiles, Record, list};
use super::{refusal, trying};
use crate::analysis::capture::{is_never_tested, tidy};
use crate::app::godot::{Program, Progress, Project};
use crate::game::code::PROJECT_GRAVITY;
use crate::game::links::{Links, Reach, Values, Wish, share_apart};
use crate::game::patch::{Patch, locate};
use crate::game::quantities::Scale;
use crate::game::snippets::{self, Snippet};
use crate::game::{PRESET, named};
use crate::import::game_table::Link;
use crate::sim::Params;
use crate::sim::params::Param;

pub struct Request {
    pub root: PathBuf,
    pub wanted: Params,
    /// The values that the user gave to their own numbers, if any.
    pub chosen: Option<Values>,
    /// Whether techniques that the game lacks may be added to its script.
    pub adds_code: bool,
    pub godot: Option<PathBuf>,
}

pub enum Answer {
    Ready(Box<Plan>),
    /// Lines that say what cannot be made, and why.
    Refused(Vec<String>),
}

pub struct Plan {
    pub patch: Patch,
    /// Sentences on how the result is known, and on what else it changes.
    pub notes: Vec<String>,
    /// Each number that changes, such as "SPEED 130 → 176".
    changes: Vec<String>,
    record: Record,
}

/// What is asked of the game, and what it has to do that with.
pub(super) struct Task<'a> {
    pub files: &'a GameFiles,
    /// Its `measured` is how the game will move with the snippets and with no number changed.
    pub links: Links,
    pub wish: Wish,
    pub snippets: Vec<&'static Snippet>,
    pub chosen: Values,
}

/// A change that has been worked out.
pub(super) struct Outcome {
    pub patch: Patch,
    pub values: Values,
    pub params: Params,
    /// The links afterwards, if they were proved anew.
    pub new_links: Option<Vec<Link>>,
}

/// Changes no file. `announce` is called before any of the game's code is run.
pub fn plan(request: &Request, announce: &dyn Fn(), progress: Progress) -> anyhow::Result<Answer> {
    let files = GameFiles::open(&request.root)?;
    let mut links = files
        .links
        .clone()
        .context("Your game has not been captured yet. Run `feellab capture` on it first")?;
    let stale = files.stale_links();
    if !stale.is_empty() {
        return Ok(Answer::Refused(refusal::changed_since_capture(stale)));
    }
    let stated = take_stated_keys(&files, &mut links, &request.wanted)?;
    let project = Project::open(&request.root)?.filter(|project| !project.facts.is_godot_3);
    let program = project
        .as_ref()
        .map(|project| project.find_program(request.godot.as_deref()))
        .transpose()?
        .flatten();

    let wish = Wish::new(request.wanted, links.measured, links.precision());
    let needed = snippets::needed(&wish.measured, &wish.wanted);
    let snippets = if request.adds_code && program.is_some() { needed.clone() } else { Vec::new() };
    for param in wish
        .wanted
        .stated()
        .filter(|param| snippets.iter().any(|snippet| snippet.keys.contains(&param.key)))
    {
        links.measured.copy(param, &wish.wanted);
    }
    let chosen = request
        .chosen
        .clone()
        .filter(|chosen| chosen.len() == links.values().len())
        .unwrap_or_else(|| links.values());
    let mut task = Task { files: &files, links, wish, snippets, chosen };

    let reach = if program.is_some() { Reach::Declared } else { Reach::Measured };
    let values = task.links.solve(&task.wish, &task.chosen, reach);
    let predicted = task.links.predict(&values);
    let followers = task.let_moves_follow(predicted);
    if !task.wish.differences(predicted).is_empty() {
        let mut reasons = refusal::unmade(&task, &values, reach);
        reasons.extend(refusal::code_to_add(&task, &needed, project.is_some(), program.is_some()));
        return Ok(Answer::Refused(reasons));
    }
    let doubts = doubted_links(&task, &values);
    if !doubts.is_empty() {
        return Ok(Answer::Refused(refusal::guessed(doubts)));
    }
    let untried =
        Outcome { patch: task.patch(&values)?, values, params: tidy(predicted), new_links: None };
    let has_changes = !untried.patch.files.is_empty() || !task.snippets.is_empty();
    let (outcome, note) = match project.as_ref().zip(program).filter(|_| has_changes) {
        Some((project, program)) => {
            match try_in_godot(project, program, &task, &untried.values, announce, progress)? {
                Ok(outcome) => (
                    outcome,
                    "The change was tested in a copy of your game, and it worked: the player moved as the preset does.",
                ),
                Err(reasons) => return Ok(Answer::Refused(reasons)),
            }
        }
        None if project.is_some() => (
            untried,
            "The change was not tried in your game, because Godot was not found. Give its path with --godot.",
        ),
        None => (
            untried,
            "The change was not tried in your game. To check it once it is written, log some play and capture again.",
        ),
    };
    Ok(Answer::Ready(Box::new(Plan::of(&task, outcome, note, stated, &followers))))
}

fn try_in_godot(
    project: &Project,
    program: Program,
    task: &Task,
    values: &[f64],
    announce: &dyn Fn(),
    progress: Progress,
) -> anyhow::Result<Result<Outcome, Vec<String>>> {
    announce();
    let godot = project.prepare(program, progress)?;
    let outcome = trying::until_it_holds(&godot, task, values)
        .unwrap_or_else(|error| Err(vec![format!("The game could not be tried: {error:#}.")]));
    let errors = godot.take_errors().into_iter().map(|error| format!("Your game printed: {error}"));
    Ok(outcome.map_err(|lines| lines.into_iter().chain(errors).collect()))
}

/// A key that no test sees, and that the user has saved in the preset `game`, is their word on how the
/// game is. Returns those that are new.
fn take_stated_keys(
    files: &GameFiles,
    links: &mut Links,
    wanted: &Params,
) -> anyhow::Result<Vec<String>> {
    let saved = files.preset()?.unwrap_or(links.measured);
    let keys = saved
        .changes_from(links.measured)
        .filter(|param| is_never_tested(param) && share_apart(param, &saved, wanted) == 0.0);
    let keys: Vec<_> = keys.collect();
    for param in &keys {
        links.measured.copy(param, &saved);
    }
    Ok(keys.iter().map(|param| param.key.to_owned()).collect())
}

/// The links that would change, that an earlier version guessed, and that today's rules would not make.
fn doubted_links(task: &Task, values: &[f64]) -> Vec<String> {
    let Task { files, links, wish, .. } = task;
    let scale =
        Scale { pixels_per_tile: links.pixels_per_tile, tick_rate: wish.measured.tick_rate.into() };
    let is_sure = |link: &Link| {
        locate(link, &files.sources)
            .is_ok_and(|(_, number)| named::is_beyond_doubt(link, &number, &wish.measured, scale))
    };
    let changed =
        links.all.iter().zip(links.with_values(values)).filter(|(old, new)| old.value != new.value);
    let doubted = changed.filter(|(old, _)| files.manifest.game.found.is_none() && !is_sure(old));
    doubted.map(|(old, _)| old.place.to_string()).collect()
}

impl Task<'_> {
    /// A game that gives its wall jump the speed of its jump means the two to go together. So a move that
    /// nobody asked to change follows, if no number can hold it. Returns the parameters that do.
    fn let_moves_follow(&mut self, predicted: Params) -> Vec<Param> {
        let mut followers = self.wish.differences(predicted);
        followers.retain(|param| param.group.as_move().is_some() && !self.wish.asks_for(param));
        let mut wanted = self.wish.wanted;
        for param in &followers {
            wanted.copy(param, &predicted);
        }
        self.wish = Wish::new(wanted, self.wish.measured, self.links.precision());
        followers
    }

    pub fn patch(&self, values: &[f64]) -> anyhow::Result<Patch> {
        Patch::of_values(&self.links.all, &self.links.with_values(values), &self.files.sources)
            .map_err(anyhow::Error::msg)
    }
}

impl Plan {
    fn of(
        task: &Task,
        outcome: Outcome,
        note: &str,
        stated: Vec<String>,
        followers: &[Param],
    ) -> Self {
        let game = &task.files.manifest.game;
        let numbers = task.links.numbers().zip(task.links.labels()).zip(&outcome.values);
        let moved: Vec<_> = numbers.filter(|((link, _), value)| link.value != **value).collect();
        let mut changes: Vec<_> = moved
            .iter()
            .map(|((link, label), value)| format!("{label} {} → {value}", link.value))
            .collect();
        changes.extend(
            task.snippets
                .iter()
                .map(|snippet| format!("the code for {}", snippet.name.replace('_', " "))),
        );

        let follows = |param: &Param| {
            let [old, new] =
                [&task.wish.measured, &outcome.params].map(|params| param.text(params));
            format!(
                "{} also changes, from {old} to {new}, because it depends on a number that this diff changes.",
                param.key
            )
        };
        let mut notes: Vec<_> = followers.iter().map(follows).collect();
        if !stated.is_empty() {
            notes.push(format!("feellab cannot measure {}, so it assumes that your game already matches the preset `{PRESET}` there, and writes no change for that.", stated.join(", ")));
        }
        if task.snippets.iter().any(|snippet| snippet.jumps()) {
            notes.push("The added jump code only sets the velocity. If your own jump also plays a sound or an animation, add that to the new code.".to_owned());
        }
        if moved.iter().any(|((link, _), _)| link.place.name == PROJECT_GRAVITY) {
            notes.push(
                "The project's gravity also moves everything else in the game that uses it."
                    .to_owned(),
            );
        }
        notes.push(
            if changes.is_empty() { "Your game's numbers already are the preset's." } else { note }
                .to_owned(),
        );

        let mut more = Vec::from_iter(
            (!stated.is_empty()).then(|| ("stated", list(&[game.stated.clone(), stated].concat()))),
        );
        let mut links = task.links.with_values(&outcome.values);
        if let Some(proved) = outcome.new_links {
            let mut found;
            (links, found) = game.without_deleted(&proved);
            found.extend(links.iter().map(|link| link.place.to_string()));
            more.push(("found", list(&found)));
        }
        // A record that is out of date already must stay so, until the next capture.
        let is_current = game.files.is_some() && task.files.stale().is_none();
        let files = is_current.then(|| task.files.recorded_files());
        Self {
            patch: outcome.patch,
            notes,
            changes,
            record: Record { measured: outcome.params, links, files, more },
        }
    }

    pub fn is_empty(&self) -> bool {
        self.patch.files.is_empty()
    }

    /// Writes all of it or none, and says what it wrote.
    pub fn write(&self, root: &Path) -> anyhow::Result<Vec<String>> {
        let kept = GameFiles::open(root)?.save(&self.record, &self.patch)?;
        let names: Vec<_> = self.patch.files.iter().map(|file| file.old.name()).collect();
        let wrote = format!("Wrote {} to {}.", self.changes.join(", "), names.join(", "));
        Ok([wrote].into_iter().chain(kept).collect())
    }
}
