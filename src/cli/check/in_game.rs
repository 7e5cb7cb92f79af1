//! `check --in-game`: letting the game itself confirm each route.

use std::path::Path;

use anyhow::{Context, ensure};

use super::Checked;
use crate::app::game::GameFiles;
use crate::app::godot::Project;
use crate::check::{Code, Finding};
use crate::cli::note;
use crate::formats::extension;
use crate::game::godot::in_game::{Parting, Replay};
use crate::sim::Frame;
use crate::terminal::Meter;

/// Gives each result that has a route what the game made of it.
pub fn play(
    files: &GameFiles,
    named: Option<&Path>,
    results: &mut [Checked],
) -> anyhow::Result<()> {
    ensure!(
        results.iter().all(|one| one.room.file.is_of_a_game),
        "--in-game needs a game's folder"
    );
    let project = Project::open(files.root())?.context("--in-game needs a Godot 4 project")?;
    let program = project.require_program(named).context("--in-game")?;
    note("About to run your game's code in a private copy, once for each route.");
    let meter = Meter::start();
    let progress = |text: &str| meter.show(|| text.to_owned());
    let godot = project.prepare(program, &progress)?;
    let with_errors = |error: anyhow::Error| {
        [format!("{error:#}")].into_iter().chain(godot.take_errors()).collect::<Vec<_>>().join("; ")
    };
    let game = &files.manifest.game;
    let player = godot.find_player(game, None, game.pixels_per_tile.unwrap_or(16.0));
    let mut player =
        player.map_err(|error| anyhow::anyhow!("--in-game: {}", with_errors(error)))?;
    for one in results {
        let Some((level, route)) = one.level().zip(one.report.verdict.route()) else { continue };
        let Some(coordinates) = level.source.coordinates else { continue };
        let controller = &one.player.controller;
        let start = Frame::start(controller.spawn_state(level));
        let before_goal = route.buttons.iter().copied().take(route.buttons.len().saturating_sub(1));
        let frames = [start].into_iter().chain(start.run(controller, level, before_goal)).collect();
        let replay = Replay { frames, coordinates };
        let scene = project
            .resource_of(&one.room.file.path)
            .filter(|scene| extension(scene.as_ref()) == "tscn");
        let partings = match scene {
            None => vec![(Parting::NoScene, None)],
            Some(_) if !replay.can_be_played() => vec![(Parting::NeedsOtherKeys, None)],
            Some(scene) => {
                progress(&format!("Playing {scene}"));
                // Each route starts in a game that has not been played yet.
                player.stop();
                let outcome = replay.play(&mut player, &scene);
                outcome.unwrap_or_else(|error| vec![(Parting::DidNotRun(with_errors(error)), None)])
            }
        };
        let confirmed = partings.is_empty().then_some((Code::ConfirmedInGame, None));
        let parted =
            partings.into_iter().map(|(parting, tile)| (Code::PartedInGame(parting), tile));
        let finding = |(code, tile): (_, Option<_>)| Finding {
            code,
            place: tile.map(|tile| level.place(tile)),
        };
        one.report.findings.extend(parted.chain(confirmed).map(finding));
    }
    Ok(())
}
