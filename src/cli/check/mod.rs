//! `feellab check`

mod baseline;
mod in_game;
mod json;
mod report;
mod share;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::Ordering;

use anyhow::bail;

use super::levels::{self, Levels};
use super::numbers::{self, Numbers};
use crate::analysis::audit::{Audit, Brief, audit};
use crate::analysis::parallel;
use crate::analysis::route::{Budget, Progress, Shortfall, Verdict};
use crate::app::files::{self, Wait};
use crate::app::game::GameFiles;
use crate::app::level_file::{Loaded, Room};
use crate::formats::names::without_number;
use crate::formats::script::{Address, proof};
use crate::formats::{FormatError, Preset, json_text, printable, typed};
use crate::sim::Controller;
use crate::sim::dial::did_you_mean_or_list;
use crate::sim::params::Move;
use crate::terminal::Meter;
use baseline::Baseline;

#[derive(clap::Args)]
#[group(id = "check-args")]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
#[command(mut_arg("preset", |arg| arg.help("A preset to check with; repeat it for a table [default: the first in the file]")))]
pub struct Args {
    /// Level files, names of levels, or a game's folder [default: those of feellab.toml]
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
    /// Fail unless every object of this name can be touched; may be repeated
    #[arg(long, value_name = "NAME")]
    reach: Vec<String>,
    /// Fail only on what is worse than in this earlier output of --json
    #[arg(long, value_name = "FILE.json")]
    baseline: Option<PathBuf>,
    /// Play each route in the real scene, with the real player. This runs your Godot game's code, in a private copy
    #[arg(long)]
    in_game: bool,
    #[arg(long, value_name = "PROGRAM", requires = "in_game", help = super::GODOT_HELP)]
    godot: Option<PathBuf>,
    /// Write the route as an input script (one level and one preset)
    #[arg(long, value_name = "FILE.tas")]
    proof: Option<PathBuf>,
    /// Print a JSON list, with an object for each level and preset
    #[arg(long)]
    json: bool,
    /// Print a table for a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Draw each level with its route, and what cannot be reached
    #[arg(long, value_name = "FILE.svg")]
    svg: Option<PathBuf>,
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
    outcome: Result<(&'a Loaded, Audit), FormatError>,
    is_strict: bool,
    /// Where the real game left the route, if it has played it.
    in_game: Option<Vec<String>>,
}

pub fn run(mut args: Args) -> anyhow::Result<ExitCode> {
    args.numbers.use_game(&args.paths);
    let presets = args.numbers.chosen(&args.numbers.load()?)?;
    let controllers = presets.iter().map(numbers::controller);
    let controllers = controllers.collect::<Result<Vec<_>, _>>()?;
    let mut rooms = args.levels.load(&args.paths)?;
    take_options(&args, &mut rooms)?;
    let game = GameFiles::open(args.numbers.root())?;
    if let Some(own) = presets.iter().find(|preset| preset.name == crate::game::PRESET) {
        warn_of_differences(&game, own, &args.numbers);
    }
    let baseline = args.baseline.as_deref().map(Baseline::read).transpose()?;
    if args.proof.is_some() && rooms.len() * presets.len() > 1 {
        bail!("--proof writes one route, so give it one level and one preset");
    }

    // All bad input is found before any long search.
    args.proof.as_deref().map_or(Ok(()), |path| files::check_output(path, "tas"))?;
    args.svg.as_deref().map_or(Ok(()), |path| files::check_output(path, "svg"))?;
    let mut results = check_all(&args, &rooms, &presets, &controllers)?;
    if args.in_game {
        in_game::play(&game, args.godot.as_deref(), &mut results, &controllers)?;
    }
    if let (Some(path), [Checked { outcome: Ok((loaded, audit)), .. }]) =
        (&args.proof, &results[..])
    {
        write_proof(path, &loaded.address, &presets[0], &audit.verdict)?;
    }

    if let Some(path) = &args.svg {
        let picture = share::as_svg(&results, &controllers, Budget::of(args.budget as usize));
        files::replace(path, &picture, Wait::No)?;
        super::note(&format!("Wrote {}", path.display()));
    }
    print(&args, &results, presets.len(), baseline)
}

/// Says where the preset `game` is not the game.
fn warn_of_differences(game: &GameFiles, own: &Preset, numbers: &Numbers) {
    for stale in game.stale_links() {
        super::note(&format!("warning: {stale}; `feellab capture` measures the game again"));
    }
    if let Some(links) = game.links.as_ref().filter(|_| !numbers.has_sets()) {
        let values = links.values_for(own.params, &links.values());
        for (link, value) in
            links.numbers().zip(values).filter(|(link, value)| link.value != *value)
        {
            super::note(&format!(
                "warning: {} is {}, and the preset implies {value}; `feellab capture` or `feellab apply` makes them agree",
                link.place, link.value
            ));
        }
    }
    if let Some(caveat) = game.manifest.game.caveat() {
        super::note(&format!("warning: {caveat}"));
    }
}

fn print(
    args: &Args,
    results: &[Checked],
    presets: usize,
    baseline: Option<Baseline>,
) -> anyhow::Result<ExitCode> {
    let objects: Vec<_> = results.iter().map(json::object).collect();
    let mut output = if args.json {
        json_text(&objects.clone().into())
    } else if args.markdown {
        share::as_markdown(results)
    } else {
        report::as_text(results, presets)
    };
    let Some(baseline) = baseline else {
        let code = super::conclude(&output, results.iter().all(Checked::holds))?;
        let has_fault = results.iter().any(|result| result.outcome.is_err());
        return Ok(if has_fault { ExitCode::from(2) } else { code });
    };
    let comparison = baseline.compare(&objects)?;
    for line in comparison.lines() {
        if args.json {
            super::note(&line);
        } else if args.markdown {
            output += &share::paragraph(&line);
        } else {
            output += &(printable(&line) + "\n");
        }
    }
    super::conclude(&output, comparison.worse.is_empty())
}

/// Puts what was typed in place of what the project says, and refuses a name that no room has.
fn take_options(args: &Args, rooms: &mut [Room]) -> anyhow::Result<()> {
    let mut levels: Vec<_> = rooms
        .iter_mut()
        .flat_map(|room| &mut room.loaded)
        .map(|loaded| &mut loaded.level)
        .collect();
    for level in &mut levels {
        level.needs.min_window = args.min_window.or(level.needs.min_window);
        if !args.reach.is_empty() {
            level.needs.reach.clone_from(&args.reach);
        }
    }
    let things = || levels.iter().flat_map(|level| &level.source.things);
    // One room of many may well have none of what the whole project asks for.
    let is_whole = args.paths.iter().all(|path| path.is_dir()) && args.levels.is_every_room();
    let mut wanted = levels
        .iter()
        .flat_map(|level| &level.needs.reach)
        .filter(|_| is_whole || !args.reach.is_empty());
    if let Some(name) = wanted.find(|name| !things().any(|thing| thing.is_called(name))) {
        let known: BTreeSet<_> = things().map(|thing| without_number(thing.name())).collect();
        let fix = if known.is_empty() {
            String::new()
        } else {
            did_you_mean_or_list(name, &Vec::from_iter(known))
        };
        bail!("--reach {name}: no room has an object of that name{fix}");
    }
    Ok(())
}

/// Each room with each preset, on every core.
fn check_all<'a>(
    args: &Args,
    rooms: &'a [Room],
    presets: &'a [Preset],
    controllers: &[Controller],
) -> anyhow::Result<Vec<Checked<'a>>> {
    let is_chosen = args.numbers.are_chosen()?;
    let mut tasks = Vec::new();
    for room in rooms {
        if let Ok(loaded) = &room.loaded {
            levels::note_warning(&room.file, loaded);
        }
        let is_one_of_many = room.file.is_of_a_game || (rooms.len() > 1 && room.name.is_some());
        for (preset, controller) in presets.iter().zip(controllers) {
            let loaded = ready(room, controller);
            match &loaded {
                Err(error) if !is_one_of_many => return Err(error.clone().into()),
                Ok(loaded) if presets.len() == 1 => note_missing_moves(room, loaded, controller),
                _ => {}
            }
            tasks.push((
                levels::title(room),
                loaded,
                controller,
                (!is_chosen).then_some(preset.name.as_str()),
            ));
        }
    }

    let meter = Meter::start();
    let budget = Budget::of(args.budget as usize);
    let outcomes = parallel::map(&tasks, |(title, loaded, controller, borrowed), done| {
        let loaded = loaded.clone()?;
        let mut show = |Progress { states, column }| {
            let count = || format!("{} of {} done; ", done.load(Ordering::Relaxed), tasks.len());
            let count = || if tasks.len() > 1 { count() } else { String::new() };
            meter.show(|| format!("{}{title}: {states} states, at column {column}", count()));
            true
        };
        // A room that is meant to be closed must have no route at all.
        let least = loaded.level.needs.min_window.filter(|_| !loaded.is_meant_to_be_closed);
        let brief = Brief { min_window: least.unwrap_or(1), budget, borrowed: *borrowed };
        Ok((loaded, audit(controller, &loaded.level, &brief, &mut show)))
    });

    let pairs = rooms.iter().flat_map(|room| presets.iter().map(move |preset| (room, preset)));
    let checked = |((room, preset), outcome): ((&'a Room, &'a Preset), _)| {
        let is_strict =
            args.strict || room.file.manifest.as_ref().is_some_and(|project| project.is_strict);
        Checked { room, preset: &preset.name, outcome, is_strict, in_game: None }
    };
    Ok(pairs.zip(outcomes).map(checked).collect())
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
        let Ok((loaded, audit)) = &self.outcome else { return false };
        let is_as_meant = match &audit.verdict {
            _ if self.is_won_by_collecting() => true,
            // A search that was cut short has not shown that a room is closed.
            Verdict::NotFound(impasse) => {
                loaded.is_meant_to_be_closed && impasse.shortfall != Shortfall::Budget
            }
            Verdict::Found(_) => !loaded.is_meant_to_be_closed,
            Verdict::TooHard { .. } | Verdict::NoGoal => false,
        };
        let is_asked = !loaded.level.needs.reach.is_empty() && !loaded.is_meant_to_be_closed;
        let misses_a_thing = is_asked && audit.things.iter().any(|(_, is_touched)| !is_touched);
        let is_confirmed = self.in_game.as_ref().is_none_or(Vec::is_empty);
        is_as_meant && is_confirmed && !misses_a_thing && !self.is_too_unsure()
    }

    /// Whether the objects to reach stand in for a goal that the room does not have.
    fn is_won_by_collecting(&self) -> bool {
        let Ok((loaded, audit)) = &self.outcome else { return false };
        let lacks_goal =
            audit.verdict == Verdict::NoGoal || loaded.report.guessed().contains(&"goal");
        let is_asked = !loaded.level.needs.reach.is_empty() && !audit.things.is_empty();
        lacks_goal && is_asked && !loaded.is_meant_to_be_closed
    }

    fn is_too_unsure(&self) -> bool {
        let Ok((Loaded { report, .. }, _)) = &self.outcome else { return false };
        let counts = |end: &&str| *end != "goal" || !self.is_won_by_collecting();
        self.is_strict && (report.guessed().iter().any(counts) || !report.unknown().is_empty())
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
