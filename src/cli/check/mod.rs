//! `feellab check`

mod in_game;
mod json;
mod losses;
mod share;
mod text;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::Ordering;

use anyhow::{bail, ensure};

use super::levels::{self, Levels};
use super::numbers::{self, Numbers};
use crate::analysis::parallel;
use crate::analysis::route::{Budget, Progress};
use crate::app::files::{self, Wait};
use crate::app::game::{Drift, GameFiles};
use crate::app::level_file::{Loaded, Room};
use crate::check::{Character, Outcome, Report, Request};
use crate::formats::names::without_number;
use crate::formats::script::proof;
use crate::formats::{AnnotatedLevel, Preset, json_text, printable, typed};
use crate::game::PRESET;
use crate::sim::dial::did_you_mean_or_list;
use crate::sim::params::Move;
use crate::sim::{Buttons, Controller};
use crate::terminal::Meter;

#[derive(clap::Args)]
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
    /// Do not pass a room if feellab is unsure how to read any part of it, even a part that the route avoids
    #[arg(long)]
    strict: bool,
    /// Fail unless every object of this name can be touched; may be repeated
    #[arg(long, value_name = "NAME")]
    reach: Vec<String>,
    /// Fail only on what is worse than in this earlier output of --json
    #[arg(long, value_name = "FILE.json")]
    baseline: Option<PathBuf>,
    /// Finish each room in the real game, with key presses alone. This runs your Godot game's code, in a private copy
    #[arg(long)]
    in_game: bool,
    /// Then play each finished room in Godot's own window, to watch
    #[arg(long, requires = "in_game")]
    show: bool,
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

/// A preset that the rooms are checked with.
struct Player {
    preset: Preset,
    controller: Controller,
    character: Character,
}

/// One room with one preset.
struct Checked<'a> {
    room: &'a Room,
    player: &'a Player,
    /// The player's controller, with any numbers that this room gives it.
    controller: Controller,
    report: Report,
    /// The buttons that finished the room in the game.
    keys_in_game: Option<Vec<Buttons>>,
}

pub fn run(mut args: Args) -> anyhow::Result<ExitCode> {
    args.numbers.use_game(&args.paths);
    let game = GameFiles::open(args.numbers.root())?;
    let drift = game.drift();
    let players = players(&args.numbers, &game, drift.as_ref())?;
    let (mut rooms, slip) = args.levels.load(&args.paths)?;
    // An answer may be for a room that is gone, which the baseline is there to say.
    if args.baseline.is_none() {
        slip.clone()?;
    }
    take_options(&args, &mut rooms)?;
    let baseline = args.baseline.as_deref().map(losses::read_baseline).transpose()?;
    ensure!(!rooms.is_empty() || baseline.is_some(), levels::NO_ROOMS);
    if args.proof.is_some() && rooms.len() * players.len() > 1 {
        bail!(
            "--proof writes one route, so give it one level and one preset; --level NAME chooses one of a game's rooms"
        );
    }
    // All bad input is found before any long search.
    args.proof.as_deref().map_or(Ok(()), |path| files::check_output(path, "tas"))?;
    args.svg.as_deref().map_or(Ok(()), |path| files::check_output(path, "svg"))?;

    let budget = Budget::of(args.budget as usize);
    let mut results = check_all(&rooms, &players, budget);
    if let [Checked { room, report, .. }] = &results[..]
        && let Some(error) =
            report.error().filter(|_| !room.file.is_of_a_game && baseline.is_none())
    {
        return Err(error.clone().into());
    }
    if args.in_game {
        in_game::play(&game, args.godot.as_deref(), args.show, &mut results)?;
    }
    if let (Some(path), [one]) = (&args.proof, &results[..]) {
        write_proof(path, one)?;
    }
    if let Some(path) = &args.svg {
        files::replace(path, &share::as_svg(&results, budget), Wait::No)?;
        super::note(&format!("Wrote {}", path.display()));
    }

    let mut remarks =
        Vec::from_iter(drift.and_then(|drift| effect_of(&drift, &results, &args.numbers, budget)));
    let mut worst = results.iter().map(|one| one.report.outcome()).max().unwrap_or(Outcome::Pass);
    if let Some(records) = baseline {
        let is_worse = losses::compare(records, &results, &players, &args, &mut remarks)?;
        if !is_worse {
            slip?;
        }
        worst = if is_worse { Outcome::Fail } else { Outcome::Pass };
    }
    let output = if args.json {
        for remark in &remarks {
            super::note(remark);
        }
        json_text(&results.iter().map(json::object).collect())
    } else if args.markdown {
        share::as_markdown(&results, &remarks)
    } else {
        let lines = text::lines(&results, players.len()).into_iter().chain(remarks);
        lines.map(|line| printable(&line) + "\n").collect()
    };
    let code = super::conclude(&output, worst == Outcome::Pass)?;
    Ok(if worst == Outcome::Error { ExitCode::from(2) } else { code })
}

/// The presets to check with. Unless the user asks for the preset `game`, the game's own numbers win over it.
fn players(
    numbers: &Numbers,
    game: &GameFiles,
    drift: Option<&Drift>,
) -> anyhow::Result<Vec<Player>> {
    let mut presets = numbers.load()?;
    let own = presets.all_mut().iter_mut().find(|preset| preset.name == PRESET);
    let mut is_tuned = false;
    if let Some((own, drift)) = own.zip(drift).filter(|_| !numbers.names_a_preset()) {
        let as_built = drift.as_built(own.params);
        is_tuned = std::mem::replace(&mut own.params, as_built) != as_built;
    }
    let player = |preset: Preset| {
        if preset.name == PRESET && is_tuned {
            super::note(
                "The preset `game` has tuning that is not applied to your game yet, so this check uses your game's own numbers. To check the tuning, add --preset game.",
            );
        }
        if let Some(caveat) = game.manifest.game.caveat().filter(|_| preset.name == PRESET) {
            super::note(&format!("warning: {caveat}"));
        }
        Ok(Player {
            controller: numbers::controller(&preset)?,
            character: numbers.character(&preset)?,
            preset,
        })
    };
    numbers.chosen(&presets)?.into_iter().map(player).collect()
}

/// What the numbers that have changed in the game since its capture have done to its rooms.
fn effect_of(
    drift: &Drift,
    results: &[Checked],
    numbers: &Numbers,
    budget: Budget,
) -> Option<String> {
    let changes = drift.changes_since(None).filter(|_| !numbers.has_sets())?;
    let own: Vec<_> = results.iter().filter(|one| one.player.preset.name == PRESET).collect();
    let player = own.first()?.player;
    let controller = Controller::new(drift.undone_in(player.preset.params)).ok()?;
    let tasks: Vec<_> =
        own.iter().map(|one| (levels::title(one.room), one.level(), &one.report)).collect();
    let effects = parallel::map(&tasks, |(title, level, report), _| {
        let before =
            Request { budget, ..Request::new((*level)?, &controller, &player.character) }.run();
        report.change_since(&before, title)
    });
    let effects: Vec<_> = effects.into_iter().flatten().collect();
    let effects = if effects.is_empty() {
        "this does not change the result for any room".to_owned()
    } else {
        effects.join("; ")
    };
    Some(format!("{changes}: {effects}"))
}

fn is_whole_project(args: &Args) -> bool {
    args.paths.iter().all(|path| path.is_dir()) && args.levels.is_every_room()
}

/// Puts what was typed in place of what the project says, and refuses a name that no room has.
fn take_options(args: &Args, rooms: &mut [Room]) -> anyhow::Result<()> {
    let are_all_read = rooms.iter().all(|room| room.loaded.is_ok());
    let mut levels: Vec<_> = rooms
        .iter_mut()
        .flat_map(|room| &mut room.loaded)
        .map(|loaded| &mut loaded.level)
        .collect();
    for level in &mut levels {
        level.needs.min_window = args.min_window.or(level.needs.min_window);
        level.needs.is_strict |= args.strict;
        if !args.reach.is_empty() {
            level.needs.reach.clone_from(&args.reach);
        }
    }
    let things = || levels.iter().flat_map(|level| &level.source.objects);
    // One room of many may well have none of what the whole project asks for.
    let is_whole = is_whole_project(args);
    let mut wanted = levels
        .iter()
        .flat_map(|level| &level.needs.reach)
        .filter(|_| are_all_read && (is_whole || !args.reach.is_empty()));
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
fn check_all<'a>(rooms: &'a [Room], players: &'a [Player], budget: Budget) -> Vec<Checked<'a>> {
    let pairs: Vec<_> =
        rooms.iter().flat_map(|room| players.iter().map(move |player| (room, player))).collect();
    for room in rooms {
        if let Ok(loaded) = &room.loaded {
            levels::note_warning(&room.file, &loaded.level);
            if let [player] = players {
                note_missing_moves(room, loaded, &player.controller);
            }
        }
    }
    let tasks: Vec<_> = pairs
        .iter()
        .map(|&(room, player)| (levels::title(room), &room.loaded, &room.file.path, player))
        .collect();
    let meter = Meter::start();
    let reports = parallel::map(&tasks, |(title, loaded, path, player), done| {
        let mut show = |Progress { states, column }| {
            let done = done.load(Ordering::Relaxed);
            meter.show(|| {
                format!(
                    "{done} of {} done; {title}: {states} states, at column {column}",
                    tasks.len()
                )
            });
            true
        };
        let level = match loaded {
            Ok(loaded) => &loaded.level,
            Err(error) => return Some(Report::of_error(error.clone())),
        };
        let own = player.own_controller(level).map(|own| (level.with_own_numbers_known(), own));
        let (level, controller) =
            own.as_ref().map_or((level, &player.controller), |(level, own)| (level, own));
        let request = Request { budget, ..Request::new(level, controller, &player.character) };
        let mut report = request.check(&mut show)?;
        request.explore(&mut report, &mut show);
        Some(
            report
                .error()
                .map(|error| Report::of_error(error.clone().in_file(path.display())))
                .unwrap_or(report),
        )
    });
    let checked = |((room, player), report): ((&'a Room, &'a Player), _)| {
        let own = room.loaded.as_ref().ok().and_then(|loaded| player.own_controller(&loaded.level));
        Checked {
            room,
            player,
            controller: own.unwrap_or(player.controller),
            report,
            keys_in_game: None,
        }
    };
    pairs.into_iter().zip(reports.into_iter().flatten()).map(checked).collect()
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

impl Player {
    /// The game's own player as it moves in `level`, if that room gives it other numbers.
    fn own_controller(&self, level: &AnnotatedLevel) -> Option<Controller> {
        let params =
            level.own_numbers(self.preset.params).filter(|_| self.preset.name == PRESET)?;
        Controller::new(params).ok()
    }
}

impl<'a> Checked<'a> {
    fn level(&self) -> Option<&'a AnnotatedLevel> {
        self.room.loaded.as_ref().ok().map(|loaded| &loaded.level)
    }
}

fn write_proof(path: &Path, one: &Checked) -> anyhow::Result<()> {
    let in_lab = one.report.verdict.route().map(|route| &route.buttons);
    let (Some(buttons), Ok(loaded)) = (one.keys_in_game.as_ref().or(in_lab), &one.room.loaded)
    else {
        super::note(&format!("There is no route to write, so {} is as it was", path.display()));
        return Ok(());
    };
    // An earlier proof can be found again, but a recording or the user's edits cannot.
    if !files::read(path).is_ok_and(|old| proof::is_untouched(&old))
        && let Some(kept) = files::keep_old(path)?
    {
        super::note(&format!("The old {} is kept as {}", path.display(), kept.display()));
    }
    let preset = Preset { params: *one.controller.params(), ..one.player.preset.clone() };
    let text = proof::write(&loaded.address, &preset, buttons);
    files::replace(path, &text, Wait::No)?;
    super::note(&format!("Wrote {}", path.display()));
    Ok(())
}
