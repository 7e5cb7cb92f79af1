//! `feellab check`

mod report;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::Ordering;

use anyhow::bail;

use super::levels::{self, Levels};
use super::numbers::{self, Numbers};
use crate::analysis::parallel;
use crate::analysis::route::{self, Budget, Progress, Shortfall, Verdict};
use crate::app::files::{self, Wait};
use crate::app::level_file::{Loaded, Room};
use crate::app::workspace::Workspace;
use crate::formats::script::{Address, proof};
use crate::formats::typed;
use crate::formats::{FormatError, Preset};
use crate::sim::params::Move;
use crate::sim::{Controller, TICK_RATE};
use crate::terminal::Meter;

#[derive(clap::Args)]
#[group(id = "check-args")]
#[command(mut_arg("preset", |arg| arg.help("A preset to check with; repeat it for a table [default: the first in the file]")))]
pub struct Args {
    /// Level files, or names of levels [default: those of feellab.toml]
    #[arg(value_name = "LEVEL")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    numbers: Numbers,
    /// Fail unless there is a route on which every jump has a window of this many ticks
    #[arg(long, value_name = "TICKS", value_parser = typed::window)]
    min_window: Option<usize>,
    /// Fail a verdict that rests on a guessed spawn or goal, or on a name that was not understood
    #[arg(long)]
    strict: bool,
    /// Write the route as an input script (one level and one preset)
    #[arg(long, value_name = "FILE.tas")]
    proof: Option<PathBuf>,
    /// Print a JSON list, with an object for each level and preset
    #[arg(long)]
    json: bool,
    /// The memory that each search may use, in megabytes
    #[arg(long, value_name = "MB", default_value_t = 400, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    budget: u32,
    #[command(flatten)]
    levels: Levels,
}

/// One room with one preset.
struct Checked<'a> {
    room: &'a Room,
    preset: &'a str,
    /// A room of many that cannot be read does not keep the others from being checked.
    outcome: Result<(&'a Loaded, Verdict), FormatError>,
    is_strict: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let presets = args.numbers.chosen(&args.numbers.load()?)?;
    let controllers = presets.iter().map(|preset| numbers::controller(preset, TICK_RATE));
    let controllers = controllers.collect::<Result<Vec<_>, _>>()?;
    let workspace = Workspace::open()?;
    let rooms = args.levels.load(&args.paths, &workspace)?;
    if args.proof.is_some() && rooms.len() * presets.len() > 1 {
        bail!("--proof writes one route, so give it one level and one preset");
    }

    // All bad input is found before any long search.
    args.proof.as_deref().map_or(Ok(()), |path| files::check_output(path, "tas"))?;
    let mut tasks = Vec::new();
    for room in &rooms {
        if let Ok(loaded) = &room.loaded {
            levels::note_warning(&room.file, loaded);
        }
        for controller in &controllers {
            let loaded = ready(room, controller);
            match &loaded {
                Err(error) if rooms.len() == 1 || room.name.is_none() => {
                    return Err(error.clone().into());
                }
                Ok(loaded) if presets.len() == 1 => note_missing_moves(room, loaded, controller),
                _ => {}
            }
            tasks.push((levels::title(room), loaded, controller));
        }
    }

    let meter = Meter::start();
    let outcomes = parallel::map(&tasks, |(title, loaded, controller), done| {
        let loaded = loaded.clone()?;
        let mut show = |Progress { states, column }| {
            let count = || format!("{} of {} done; ", done.load(Ordering::Relaxed), tasks.len());
            meter.show(|| {
                format!(
                    "{}{title}: {states} states, at column {column}",
                    if tasks.len() > 1 { count() } else { String::new() }
                )
            });
            true
        };
        // A room that is meant to be closed must have no route at all.
        let least = args
            .min_window
            .or(loaded.level.needs.min_window)
            .filter(|_| !loaded.is_meant_to_be_closed);
        let budget = Budget::of(args.budget as usize);
        let verdict = route::find(controller, &loaded.level, least.unwrap_or(1), budget, &mut show);
        Ok((loaded, verdict.unwrap_or(Verdict::NoGoal)))
    });
    drop(meter);

    let pairs = rooms.iter().flat_map(|room| presets.iter().map(move |preset| (room, preset)));
    let mut results = Vec::new();
    for ((room, preset), outcome) in pairs.zip(outcomes) {
        if let (Some(path), Ok((loaded, verdict))) = (&args.proof, &outcome) {
            write_proof(path, &loaded.address, preset, verdict)?;
        }
        let is_strict =
            args.strict || room.file.manifest.as_ref().is_some_and(|project| project.is_strict);
        results.push(Checked { room, preset: &preset.name, outcome, is_strict });
    }
    let output = if args.json {
        report::as_json(&results)
    } else {
        report::as_text(&results, presets.len())
    };
    let code = super::conclude(&output, results.iter().all(Checked::holds))?;
    Ok(if results.iter().any(|result| result.outcome.is_err()) { ExitCode::from(2) } else { code })
}

/// The room, if it was read and the body fits at its spawn.
fn ready<'a>(room: &'a Room, controller: &Controller) -> Result<&'a Loaded, FormatError> {
    let loaded = room.loaded.as_ref().map_err(Clone::clone)?;
    loaded.level.spawn_for(controller).map_err(|error| room.file.blame(error))?;
    Ok(loaded)
}

fn note_missing_moves(room: &Room, Loaded { level, .. }: &Loaded, controller: &Controller) {
    let missing = level.missing_moves(controller.params());
    if !missing.is_empty() {
        let advice = level.needs.preset.as_ref().map(|preset| format!("; try --preset {preset}"));
        super::note(&format!(
            "{} needs {}{}",
            room.file.name,
            Move::list(&missing),
            advice.unwrap_or_default()
        ));
    }
}

impl Checked<'_> {
    fn holds(&self) -> bool {
        let Ok((loaded, verdict)) = &self.outcome else { return false };
        let is_as_meant = match verdict {
            // A search that was cut short has not shown that a room is closed.
            Verdict::NotFound(impasse) => {
                loaded.is_meant_to_be_closed && impasse.shortfall != Shortfall::Budget
            }
            Verdict::Found(_) => !loaded.is_meant_to_be_closed,
            Verdict::TooHard { .. } | Verdict::NoGoal => false,
        };
        is_as_meant && !self.is_too_unsure()
    }

    fn is_too_unsure(&self) -> bool {
        self.is_strict && self.outcome.as_ref().is_ok_and(|(loaded, _)| !loaded.report.is_sure())
    }
}

fn write_proof(
    path: &Path,
    level: &Address,
    preset: &Preset,
    verdict: &Verdict,
) -> anyhow::Result<()> {
    let Verdict::Found(route) = verdict else {
        super::note(&format!("There is no route to write, so {} is as it was", path.display()));
        return Ok(());
    };
    // An earlier proof can be found again, but a recording or the user's edits cannot.
    if !files::read(path).is_ok_and(|old| proof::is_untouched(&old))
        && let Some(kept) = files::keep_old(path)?
    {
        super::note(&format!("The old {} is kept as {}", path.display(), kept.display()));
    }
    let text = proof::write(level, preset, &route.buttons);
    files::replace(path, &text, Wait::No)
}
