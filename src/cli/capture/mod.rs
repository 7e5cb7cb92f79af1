//! `feellab capture`

mod report;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow, ensure};

use super::levels;
use crate::analysis::capture::{Capture, Failure, from_log};
use crate::app::files;
use crate::app::game::GameFiles;
use crate::app::game::capturing::{self, body_in_tiles};
use crate::app::game::surveying::Surveyor;

use crate::app::godot::Project;
use crate::app::watch::Watch;
use crate::app::workspace::Workspace;
use crate::formats::save::TableEdit;
use crate::formats::{extension, play_log, printable, typed};
use crate::game::PRESET;
use crate::import::Options;
use crate::import::godot_facts::SETTINGS_FILE;
use crate::sim::{Controller, Params, TICK_RATE};
use crate::terminal::Meter;

#[derive(clap::Args)]
pub struct Args {
    /// The game's folder. Without --trace it must be a Godot 4 project, whose code is then run in a private copy
    #[arg(required_unless_present = "trace")]
    game: Option<PathBuf>,
    /// The player's scene or node, or with --trace its source file [default: the one that is found]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// The scene to measure the player in [default: the first that has the player]
    #[arg(long, value_name = "SCENE", conflicts_with = "trace")]
    level: Option<String>,
    #[arg(long, value_name = "PROGRAM", help = super::GODOT_HELP)]
    godot: Option<PathBuf>,
    /// A log of play from any engine, with the columns time, x, y, left, right and jump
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
        let capture = of_log(args, scale, None)?;
        for line in report::measured(&capture, scale) {
            super::note(&line);
        }
        if args.body.is_none() {
            super::note("A log does not show the size of the body, which --body gives.");
        }
        return super::print(TableEdit::preset(PRESET, Params::TIGHT, capture.params).snippet());
    };
    ensure!(
        game.is_dir(),
        "{} is not a folder; if it is a log of play, put --trace before it",
        game.display()
    );
    let mut files = GameFiles::open(game)?;
    // A fault in the presets is found before the long part.
    files.preset()?;
    let known = &mut files.manifest.game;
    known.player = args.player.clone().or(known.player.take());
    let scale = args.pixels_per_tile.or(known.pixels_per_tile).or_else(|| tile_size(game));

    let lines = if args.trace.is_some() {
        ensure!(
            args.body.is_some(),
            "a log does not show how big the player is, so give the size with --body WxH"
        );
        let scale = scale.context("--trace needs --pixels-per-tile")?;
        let capture = of_log(args, scale, known.tick_rate)?;
        let measured = capturing::by_names(&files, capture, scale)?;
        report::whole(&measured, &capturing::keep(&files, &measured)?, &[], &files)
    } else {
        let Some(lines) = in_godot(args, &files, scale)? else { return Ok(ExitCode::from(1)) };
        lines
    };
    super::print(lines.iter().map(|line| printable(line) + "\n").collect::<String>())
}

/// The `res://` path of each of the game's rooms that is a scene of its Godot project.
fn scenes_of(project: &Project, game: &Path) -> anyhow::Result<Vec<String>> {
    let files = Workspace::of_game(game)?.levels;
    let scenes = files.iter().filter(|file| extension(&file.path) == "tscn");
    Ok(scenes.filter_map(|file| project.resource_of(&file.path)).collect())
}

/// That of the game's first room.
fn tile_size(game: &Path) -> Option<f32> {
    let room = levels::first_room(&Workspace::of_game(game).ok()?, &Options::default()).ok()?;
    room.load(&mut Watch::default())
        .ok()?
        .level
        .source
        .coordinates
        .map(|coordinates| coordinates.tile[0])
}

fn of_log(args: &Args, scale: f32, usual_rate: Option<u32>) -> anyhow::Result<Capture> {
    let path = args.trace.as_deref().context("there is no trace")?;
    let rows =
        play_log::parse(&files::read(path)?).map_err(|error| error.in_file(path.display()))?;
    let rate = args.tick_rate.unwrap_or(usual_rate.unwrap_or(TICK_RATE).clamp(10, 1000) as u16);
    let measure = |is_y_down: bool| {
        let tile = 1.0 / f64::from(scale);
        from_log::measure(&rows, [tile, if is_y_down { -tile } else { tile }], rate)
    };
    let mut capture =
        measure(args.y_down).map_err(|failure| match (measure(!args.y_down), args.y_down) {
            (Ok(_), false) => anyhow!("{}: its y grows downwards, so add --y-down", path.display()),
            (Ok(_), true) => {
                anyhow!("{}: its y grows upwards, so leave out --y-down", path.display())
            }
            (Err(_), _) => anyhow!("{}: {failure}. Nothing was saved", path.display()),
        })?;
    if let Some(body) = args.body {
        [capture.params.body_width, capture.params.body_height] = body_in_tiles(body, scale);
    }
    Controller::new(capture.params).map_err(Failure::OutOfRange)?;
    Ok(capture)
}

/// Captures the player, surveys the rooms, and gives the lines of the report. Without them, it has told the user why.
fn in_godot(
    args: &Args,
    files: &GameFiles,
    scale: Option<f32>,
) -> anyhow::Result<Option<Vec<String>>> {
    let name = files.root().display();
    let project = Project::open(files.root()).with_context(|| name.to_string())?.with_context(|| {
        format!("{name} has no {SETTINGS_FILE}. For another engine, log some play and give it with --trace")
    })?;
    let level = args
        .level
        .as_deref()
        .map(|level| project.scene_called(level).context("--level"))
        .transpose()?;
    let program = project.require_program(args.godot.as_deref())?;
    let scale = scale.or(project.facts.tile_size).unwrap_or_else(|| {
        super::note("No tile map was found in your game, so a tile is assumed to be 16 px. Use --pixels-per-tile to set another size.");
        16.0
    });
    super::note(&format!(
        "About to run your game's code in a private copy, with Godot {}.",
        program.version
    ));

    let meter = Meter::start();
    let progress = |text: &str| meter.show(|| text.to_owned());
    let godot = project.prepare(program, &progress)?;
    let game = &files.manifest.game;
    let player = godot.find_player(game, level.as_deref(), scale);
    let measured = player.and_then(|player| capturing::in_godot(&godot, player, args.body));
    meter.clear();
    match measured {
        Ok(mut measured) => {
            let is_elsewhere =
                |level: &String| measured.setup.as_ref().is_some_and(|setup| setup.room != *level);
            let note = level.filter(is_elsewhere).map(|level| {
                format!(
                    "{level} has no player of its own, so the player was measured in another scene."
                )
            });
            measured.found.notes.splice(..0, note);
            let kept = capturing::keep(files, &measured)?;
            let rooms = measured.setup.as_ref().map(|setup| {
                let surveyor = Surveyor {
                    project: &project,
                    godot: &godot,
                    game: files.root(),
                    setup,
                    params: measured.capture.params,
                };
                scenes_of(&project, files.root()).map(|scenes| surveyor.run(&scenes))
            });
            meter.clear();
            let rooms = rooms
                .transpose()
                .context("the preset was saved, but the rooms were not surveyed")?;
            Ok(Some(report::whole(&measured, &kept, &rooms.unwrap_or_default(), files)))
        }
        Err(error) => {
            super::note(&format!("The capture failed, so no preset was saved: {error:#}."));
            for error in godot.take_errors() {
                super::note(&format!("Your game printed: {error}"));
            }
            super::note(
                "If the player was not found, name it with --player, and its scene with --level. Any game can also be captured from a log, with --trace.",
            );
            Ok(None)
        }
    }
}
