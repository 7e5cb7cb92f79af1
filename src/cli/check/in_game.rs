//! `check --in-game`: letting the game itself confirm each route.

use std::path::Path;

use anyhow::{Context, ensure};

use super::Checked;
use crate::app::godot;
use crate::app::probing::GodotGame;
use crate::cli::note;
use crate::formats::extension;
use crate::game::in_game::{self, Replay};
use crate::sim::{Controller, Frame};

/// Gives each result that has a route what the game made of it. `controllers` are those of one room's results.
pub fn play(
    game: &Path,
    player: Option<&str>,
    named: Option<&Path>,
    results: &mut [Checked],
    controllers: &[Controller],
) -> anyhow::Result<()> {
    ensure!(
        results.iter().all(|one| one.room.file.is_of_a_game),
        "--in-game needs a game's folder"
    );
    let project = GodotGame::open(game, player)?.context("--in-game needs a Godot 4 project")?;
    let godot = godot::find(named).context("--in-game found no Godot; --godot names it")?;
    note("About to run your game's code, once for each route.");
    project.write_probe()?;
    for (one, controller) in results.iter_mut().zip(controllers.iter().cycle()) {
        let Ok((loaded, audit)) = &one.outcome else { continue };
        let (Some(route), Some((origin, tile))) =
            (audit.verdict.route(), loaded.level.source.frame)
        else {
            continue;
        };
        let start = Frame::start(controller.spawn_state(&loaded.level));
        let before_goal = route.buttons.iter().copied().take(route.buttons.len().saturating_sub(1));
        let frames =
            [start].into_iter().chain(start.run(controller, &loaded.level, before_goal)).collect();
        let replay = Replay { frames, origin, tile };
        let scene = one
            .room
            .file
            .path
            .strip_prefix(&project.root)
            .ok()
            .filter(|scene| extension(scene) == "tscn");
        one.in_game = Some(match scene {
            None => vec!["it was not played, as it is no Godot scene".to_owned()],
            Some(_) if !replay.can_be_played() => vec![
                "it was not played, as the route needs more than left, right and jump".to_owned(),
            ],
            Some(scene) => {
                project.write(&replay.files(scene))?;
                let output = project.run(&godot, in_game::SCENE)?;
                if output.contains("feellab feet") {
                    replay.differences(&output)
                } else {
                    vec![format!("the scene did not run: {}", godot::errors(&output).join("; "))]
                }
            }
        });
    }
    Ok(())
}
