//! `feellab capture`

mod report;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};

use super::levels;
use crate::analysis::capture::{Capture, Failure, Trace, capture};
use crate::app::game_files::GameFiles;
use crate::app::probing::GodotGame;
use crate::app::watch::Watch;
use crate::app::workspace::Workspace;
use crate::app::{files, godot};
use crate::formats::save::TableEdit;
use crate::formats::{printable, quoted, typed, with_slashes};
use crate::game::quantities::Scale;
use crate::game::{PRESET, links, probe, sources};
use crate::import::Options;
use crate::import::godot_facts::SETTINGS_FILE;
use crate::sim::{Controller, Params};

#[derive(clap::Args)]
#[group(id = "capture-args")]
pub struct Args {
    /// The game's folder. Without --trace it must be a Godot 4 project, whose code is then run
    #[arg(required_unless_present = "trace")]
    game: Option<PathBuf>,
    /// The player's scene [default: the one that is found]
    #[arg(long, value_name = "SCENE.tscn")]
    player: Option<String>,
    /// The Godot to run [default: $GODOT4, $GODOT, or the one on the PATH]
    #[arg(long, value_name = "PROGRAM")]
    godot: Option<PathBuf>,
    /// Play on flat ground from any engine, with the columns tick, x, y, left, right and jump
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    /// The game's units to a tile [default: that of the game's levels]
    #[arg(long, value_name = "N", value_parser = typed::pixels_per_tile)]
    pixels_per_tile: Option<f32>,
    /// The trace's y grows downwards
    #[arg(long, requires = "trace")]
    y_down: bool,
    /// The trace's ticks a second [default: 60]
    #[arg(long, value_name = "HZ", requires = "trace", value_parser = clap::value_parser!(u16).range(10..=1000))]
    tick_rate: Option<u16>,
    /// The size of the body, in the game's units
    #[arg(long, value_name = "WxH", value_parser = size)]
    body: Option<[f32; 2]>,
}

/// A character that has been measured.
pub struct Measured {
    pub capture: Capture,
    pub scale: Scale,
    has_body: bool,
}

fn size(text: &str) -> Result<[f32; 2], &'static str> {
    let side =
        |text: &str| text.trim().parse().ok().filter(|side: &f32| side.is_normal() && *side > 0.0);
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("write it as WIDTHxHEIGHT, such as 12x20")
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let Some(game) = &args.game else {
        let scale = args.pixels_per_tile.context("--trace needs --pixels-per-tile")?;
        let measured = of_play(args, scale, None)?;
        for line in report::measured(&measured) {
            super::note(&line);
        }
        let edit = TableEdit::preset(PRESET, Params::TIGHT, measured.capture.params);
        return super::print(edit.snippet());
    };
    ensure!(game.is_dir(), "{} is no folder; a trace goes after --trace", game.display());
    let files = GameFiles::open(game)?;
    let player = args.player.as_deref().or(files.manifest.game.player.as_deref());
    let project = match GodotGame::open(game, player) {
        Err(_) if args.trace.is_some() => None,
        project => project.with_context(|| game.display().to_string())?,
    };
    let scale =
        args.pixels_per_tile.or(files.manifest.game.pixels_per_tile).or_else(|| tile_size(game));
    let measured = match (&args.trace, &project) {
        (Some(_), _) => {
            ensure!(
                args.body.is_some(),
                "a trace does not show the body, so give its size with --body WxH"
            );
            of_play(
                args,
                scale.context("--trace needs --pixels-per-tile")?,
                files.manifest.game.tick_rate,
            )?
        }
        (None, Some(project)) => {
            let scale = scale.or(project.facts.tile_size).unwrap_or_else(|| {
                super::note(
                    "It has no tile map, so a tile is taken as 16 px; --pixels-per-tile sets it",
                );
                16.0
            });
            let Some(measured) = by_probe(project, args.godot.as_deref(), scale, args.body)? else {
                return Ok(ExitCode::from(1));
            };
            measured
        }
        (None, None) => bail!(
            "{} has no {SETTINGS_FILE}. For another engine, log some play and give it with --trace",
            game.display()
        ),
    };
    let mut lines = report::measured(&measured);
    lines.extend(keep(&files, project.as_ref(), &measured, args.player.as_deref())?);
    lines.push(report::what_to_commit(project.is_some() && args.trace.is_none()));
    lines.push(format!(
        "Next: `feellab {0}` plays it, and `feellab apply {0}` writes your tuning back.",
        game.display()
    ));
    super::print(lines.iter().map(|line| printable(line) + "\n").collect::<String>())
}

/// That of the game's first room.
fn tile_size(game: &Path) -> Option<f32> {
    let room = levels::first_room(&Workspace::of_game(game).ok()?, &Options::default()).ok()?;
    room.load(&mut Watch::default()).ok()?.level.source.frame.map(|(_, tile)| tile)
}

fn of_play(args: &Args, scale: f32, usual_rate: Option<u32>) -> anyhow::Result<Measured> {
    let path = args.trace.as_deref().context("there is no trace")?;
    let trace = Trace::parse(&files::read(path)?, scale, args.y_down)
        .map_err(|error| error.in_file(path.display()))?;
    let rate = args.tick_rate.or(usual_rate.map(|rate| rate as u16)).unwrap_or(60);
    measure(&trace, scale, rate, args.body).map_err(|failure| {
        let advice = match failure {
            Failure::NeverRuns => "it never runs along the ground while left or right is held",
            Failure::NeverJumps => {
                "it never jumps while jump is held; if y grows downwards, add --y-down"
            }
            Failure::OutOfRange => {
                "the lab cannot play such numbers; check --pixels-per-tile and --body"
            }
        };
        anyhow::anyhow!("{}: {advice}", path.display())
    })
}

fn measure(
    trace: &Trace,
    pixels_per_tile: f32,
    tick_rate: u16,
    body: Option<[f32; 2]>,
) -> Result<Measured, Failure> {
    let mut capture = capture(trace, tick_rate)?;
    if let Some(body) = body {
        [capture.params.body_width, capture.params.body_height] =
            body.map(|pixels| (1000.0 * pixels / pixels_per_tile).round() / 1000.0);
    }
    Controller::new(capture.params).map_err(|_| Failure::OutOfRange)?;
    Ok(Measured {
        capture,
        scale: Scale { pixels_per_tile, tick_rate: tick_rate.into() },
        has_body: body.is_some(),
    })
}

/// Without a result, it has told the user why and what to do.
pub fn by_probe(
    project: &GodotGame,
    named: Option<&Path>,
    scale: f32,
    body: Option<[f32; 2]>,
) -> anyhow::Result<Option<Measured>> {
    let scene = project.file(probe::SCENE);
    let mut output = String::new();
    if project.fresh_trace().is_none() {
        project.write_probe()?;
        let Some(godot) = godot::find(named) else {
            super::note(&format!(
                "Found no Godot; --godot names it. Or open {} in the editor, and press F6. That runs your game's code.",
                scene.display()
            ));
            super::note("When its window has closed, run this command again.");
            return Ok(None);
        };
        super::note(&format!(
            "About to run your game's code: {} puts {} on a test course.",
            scene.display(),
            project.player.display()
        ));
        output = project.run(&godot, probe::SCENE)?;
    }
    let fail = |cause: &str| {
        project.forget_trace();
        for line in godot::errors(&output).into_iter().chain(report::advice(cause, project)) {
            super::note(&line);
        }
        Ok(None)
    };
    let Some(text) = project.fresh_trace() else { return fail("The probe did not finish") };
    let Ok(trace) = Trace::parse(&text, scale, true) else {
        return fail("The player did not last");
    };
    let rate = probe::note(&text, "tick_rate").and_then(|rate| rate.parse().ok()).unwrap_or(60);
    let body = body.or_else(|| size(probe::note(&text, "body")?).ok());
    match measure(&trace, scale, rate, body) {
        Ok(measured) => Ok(Some(measured)),
        Err(Failure::NeverRuns) => fail("The player never ran"),
        Err(Failure::NeverJumps) => fail("The player never jumped"),
        Err(Failure::OutOfRange) => fail("The lab cannot play what the player did"),
    }
}

/// Saves the preset and the links, and says what was done.
pub fn keep(
    files: &GameFiles,
    project: Option<&GodotGame>,
    measured: &Measured,
    player: Option<&str>,
) -> anyhow::Result<Vec<String>> {
    let Measured { capture: Capture { params, partings, .. }, scale, .. } = measured;
    let root = &files.manifest.root;
    let sources = project.map_or_else(
        || sources::of_folder(root, &Watch::default()),
        |project| project.sources.clone(),
    );
    let mut found =
        links::find(params, *scale, &sources, project.map(|project| project.facts.gravity));
    for link in found.iter_mut().filter(|link| link.file == SETTINGS_FILE) {
        let path = project.map(|project| project.inside.join(SETTINGS_FILE)).unwrap_or_default();
        link.file = with_slashes(&path);
    }
    // The user may have put a link right, so one whose number is still there stays.
    let mut links = files.linked().map(|linked| linked.refreshed()).unwrap_or_default();
    found.retain(|new| {
        links.iter().all(|old| !old.is_of_same_number(new) && old.quantity != new.quantity)
    });
    links.extend(found);

    let is_saved = files.save_preset(*params)?;
    let mut more = vec![
        ("tick_rate", params.tick_rate.to_string()),
        ("pixels_per_tile", scale.pixels_per_tile.to_string()),
    ];
    more.extend(player.map(|scene| ("player", quoted(scene))));
    // Tests that differ only in a number of ticks are named once.
    let kinds = partings.iter().map(|(name, ..)| name.trim_end_matches(char::is_numeric).trim());
    let mut unfollowed: Vec<_> = kinds.map(quoted).collect();
    unfollowed.dedup();
    more.push(("unfollowed", format!("[{}]", unfollowed.join(", "))));
    files.save_links(params, &links, &more)?;
    Ok(report::saved(&files.presets_path(), is_saved, &links))
}
