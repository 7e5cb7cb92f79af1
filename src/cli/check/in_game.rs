//! `check --in-game`: letting the game itself finish each room.

use std::path::Path;
use std::sync::atomic::Ordering;

use anyhow::{Context, ensure};

use super::Checked;
use crate::analysis::parallel;
use crate::app::game::GameFiles;
use crate::app::godot::Project;
use crate::check::{InGame, Request};
use crate::cli::{levels, note};
use crate::game::godot::room::play::{Outcome, Played, Task};
use crate::game::godot::room::{Room, Scene};
use crate::game::godot::{Engine, MOST_PROCESSES, Player};
use crate::sim::Tile;
use crate::terminal::Meter;

/// Gives each result what the game made of its room. With `shows`, each finished room is then played in a window.
pub fn play(
    files: &GameFiles,
    named: Option<&Path>,
    shows: bool,
    results: &mut [Checked],
) -> anyhow::Result<()> {
    ensure!(
        results.iter().all(|one| one.room.file.is_of_a_game),
        "--in-game needs a game's folder; --level NAME chooses one of its rooms"
    );
    let project = Project::open(files.root())?.context("--in-game needs a Godot 4 project")?;
    let program = project.require_program(named).context("--in-game")?;
    note("About to run your game's code in a private copy, once for each room.");
    let meter = Meter::start();
    let progress = |text: &str| meter.show(|| text.to_owned());
    let mut godot = project.prepare(program, &progress)?;
    let game = &files.manifest.game;
    let player = godot.find_player(game, None, game.pixels_per_tile.unwrap_or(16.0));
    let setup = player.map(|player| player.setup).map_err(|error| {
        let causes: Vec<_> =
            [format!("{error:#}")].into_iter().chain(godot.take_errors()).collect();
        anyhow::anyhow!("--in-game: {}", causes.join("; "))
    })?;

    // A room that is meant to have no route has nothing to finish.
    let mut open: Vec<_> = results
        .iter_mut()
        .filter(|one| one.report.error().is_none() && !one.report.is_gate)
        .collect();
    let tasks: Vec<_> = open.iter().map(|one| task_of(one, &project)).collect();
    let outcomes = parallel::map_on(MOST_PROCESSES, &tasks, |task, done| {
        godot.show_progress(&format!(
            "Playing rooms: {} of {} done",
            done.load(Ordering::Relaxed),
            tasks.len()
        ));
        let (scene, task) = task.as_ref().map_err(InGame::clone)?;
        let player = Player::new(&godot, setup.clone(), Vec::new());
        let outcome = Room::enter(player, scene.clone()).and_then(|mut room| room.finish(task));
        outcome.map_err(|error| InGame::DidNotRun(format!("{error:#}")))
    });
    let scenes: Vec<_> = tasks.into_iter().map(|task| task.ok().map(|(scene, _)| scene)).collect();
    meter.clear();
    for error in godot.take_errors() {
        note(&format!("Your game printed: {error}"));
    }

    godot.has_window = true;
    for ((one, played), scene) in open.iter_mut().zip(outcomes).zip(scenes) {
        if let Ok(
            Outcome::Finished(buttons) | Outcome::Collected(buttons) | Outcome::Arrived(buttons),
        ) = played.as_ref().map(|Played { outcome, .. }| outcome)
        {
            one.keys_in_game = Some(buttons.clone());
            if let Some(scene) = scene.filter(|_| shows) {
                note(&format!("Showing {}", levels::title(one.room)));
                let player = Player::new(&godot, setup.clone(), Vec::new());
                if let Err(error) =
                    Room::enter(player, scene).and_then(|mut room| room.perform(buttons))
                {
                    note(&format!(
                        "It was not shown to its end: {error:#}. {}",
                        godot.take_errors().join("; ")
                    ));
                }
            }
        }
        let Some(level) = one.level() else { continue };
        one.report.take_last_word(played, level);
    }
    Ok(())
}

fn task_of<'a>(one: &'a Checked, project: &Project) -> Result<(Scene, Task<'a>), InGame> {
    let level = one.level().ok_or(InGame::NoScene)?;
    let (scene, coordinates) = project
        .scene_of(&one.room.file.path, level)
        .zip(level.source.coordinates)
        .ok_or(InGame::NoScene)?;
    let controller = &one.controller;
    let pickups = Request::new(level, controller, &one.player.character).pickups_to_win();
    if pickups.is_empty() && !level.has(Tile::Goal) {
        return Err(InGame::NoGoal);
    }
    Ok((scene, Task { controller, level, coordinates, pickups }))
}
