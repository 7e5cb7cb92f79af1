//! Surveying each of a game's rooms whose files have changed, and keeping the results in its folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use anyhow::ensure;

use crate::analysis::parallel;
use crate::app::files::{self, Wait};
use crate::app::godot::{Godot, Project};
use crate::app::watch::Watch;
use crate::formats::{extension, with_slashes};
use crate::game::godot::room::survey::Surveyed;
use crate::game::godot::room::{Room, Scene};
use crate::game::godot::{Engine, MOST_PROCESSES, Player, Setup};
use crate::import::Disk;
use crate::import::survey::{self, Survey, Way, fingerprint};
use crate::sim::Params;

pub struct Surveyor<'a> {
    pub project: &'a Project,
    pub godot: &'a Godot<'a>,
    pub game: &'a Path,
    pub setup: &'a Setup,
    /// How the player moved where it was captured.
    pub params: Params,
}

pub enum Outcome {
    Surveyed(Box<Survey>),
    Unchanged(Box<Survey>),
    Failed(String),
}

impl Surveyor<'_> {
    /// Surveys the scenes `rooms` and the rooms that their exits lead to. Each result comes with its scene's path.
    pub fn run(&self, rooms: &[String]) -> Vec<(String, Outcome)> {
        let home = Scene::at(self.setup.room.clone());
        let mut home = Room::enter(self.player(), home);
        let usual = home.as_ref().map_or("", Room::player_settings).to_owned();
        let own_files =
            home.as_mut().ok().and_then(|room| room.files().ok()).map(|files| files.own);
        drop(home);
        let player = self.fingerprints(own_files.iter().flatten());
        let player = fingerprint(format!("{player:?}").as_bytes());

        let mut results = BTreeMap::new();
        let mut survey_from = |first: Vec<Scene>| {
            let mut next = first;
            loop {
                next.retain(|scene| {
                    results
                        .get(&scene.path)
                        .is_none_or(|old: &Option<_>| may_do_better(scene, old.as_ref()))
                });
                // A player who comes up through a floor has the least certain start.
                next.sort_by_key(|scene| {
                    (scene.way.is_none(), scene.way.as_ref().is_some_and(Way::ends_upwards))
                });
                // Any other way to a room waits, in case the first does not work.
                let mut paths = BTreeSet::new();
                let wave: Vec<_> =
                    next.extract_if(.., |scene| paths.insert(scene.path.clone())).collect();
                if wave.is_empty() {
                    return;
                }
                let outcomes = parallel::map_on(MOST_PROCESSES, &wave, |scene, done| {
                    let done = results.len() + done.load(Ordering::Relaxed);
                    let all = rooms.len().max(results.len() + wave.len());
                    self.godot.show_progress(&format!("Surveying rooms: {done} of {all} done"));
                    self.outcome(scene, &player, &usual)
                });
                for (Scene { path, .. }, outcome) in wave.into_iter().zip(outcomes) {
                    // An exit may well lead to a menu, which may even show the player.
                    let is_room =
                        rooms.contains(&path) || outcome.survey().is_some_and(Survey::has_an_aim);
                    let exits = outcome
                        .survey()
                        .filter(|_| is_room)
                        .into_iter()
                        .flat_map(|survey| survey.next_rooms(&path));
                    let is_scene = |(path, _): &(String, _)| extension(path.as_ref()) == "tscn";
                    next.extend(
                        exits.filter(is_scene).map(|(path, way)| Scene { way, ..Scene::at(path) }),
                    );
                    results.insert(path, is_room.then_some(outcome));
                }
            }
        };
        survey_from(self.loaded_first(rooms));
        survey_from(rooms.iter().cloned().map(Scene::at).collect());

        let kept = |(scene, outcome): (String, Option<Outcome>)| {
            let outcome = outcome?;
            let unsaved = |error| {
                Outcome::Failed(format!(
                    "its survey cannot be saved in {}: {error:#}",
                    survey::FOLDER
                ))
            };
            let outcome = self.keep(&scene, &outcome).map_or_else(unsaved, |()| outcome);
            Some((scene, outcome))
        };
        results.into_iter().filter_map(kept).collect()
    }

    /// Those of `rooms` that some other scene loads as soon as it is opened.
    fn loaded_first(&self, rooms: &[String]) -> Vec<Scene> {
        let mut player = self.player();
        let loaded = |parent: String| {
            let path = player.room_loaded_by(&parent).filter(|room| rooms.contains(room))?;
            Some(Scene { way: Some(Way { parent, passages: Vec::new() }), ..Scene::at(path) })
        };
        let parents = self.project.scenes_to_try(|scene| rooms.iter().all(|room| room != scene));
        parents.into_iter().filter_map(loaded).collect()
    }

    fn player(&self) -> Player<'_> {
        Player::new(self.godot, self.setup.clone(), Vec::new())
    }

    fn path_of_survey(&self, scene: &str) -> Option<PathBuf> {
        survey::path_of(self.game, &self.game.join(self.project.file_of(scene)?))
    }

    fn outcome(&self, scene: &Scene, player: &str, usual: &str) -> Outcome {
        let text = self.path_of_survey(&scene.path).and_then(|path| files::read(&path).ok());
        let holds = |old: &Survey| {
            old.player == player
                && old.way_in == scene.way
                && old.changed_file(self.game, &mut Watch::default()).is_none()
        };
        if let Some(old) = text.and_then(|text| Survey::parse(&text).ok()).filter(holds) {
            return Outcome::Unchanged(Box::new(old));
        }
        match Room::enter(self.player(), scene.clone())
            .and_then(|room| room.survey((usual, self.params)))
        {
            Ok(Surveyed { survey, files }) => {
                // How high a spring throws depends on the player's gravity too.
                let own = files.own.iter().filter(|_| survey.has_a_spring());
                let files = self.fingerprints(files.room.iter().chain([&scene.path]).chain(own));
                Outcome::Surveyed(Box::new(Survey { player: player.to_owned(), files, ..survey }))
            }
            Err(error) => Outcome::Failed(format!("{error:#}")),
        }
    }

    /// The fingerprint of each of these `res://` paths that is a file of the game, by its path from the game's folder.
    fn fingerprints<'a>(
        &self,
        resources: impl Iterator<Item = &'a String>,
    ) -> BTreeMap<String, String> {
        let own = |resource: &String| {
            let file = self.project.file_of(resource)?;
            let bytes = Watch::default().bytes(&self.game.join(&file))?;
            Some((with_slashes(&file), fingerprint(&bytes)))
        };
        resources.filter_map(own).collect()
    }

    /// A room that could not be surveyed loses its old survey, which no longer holds.
    fn keep(&self, scene: &str, outcome: &Outcome) -> anyhow::Result<()> {
        let Some(path) = self.path_of_survey(scene) else { return Ok(()) };
        let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok());
        let is_inside =
            existing.is_none_or(|part| part == self.game || files::is_inside(self.game, part));
        ensure!(is_inside, "{} leads out of the project", path.display());
        match outcome {
            Outcome::Surveyed(survey) => {
                files::make_folder_for(&path)?;
                files::replace(&path, &survey.to_toml()?, Wait::No)
            }
            Outcome::Failed(_) if path.exists() => Ok(fs::remove_file(path)?),
            _ => Ok(()),
        }
    }
}

/// Whether a room that has been tried is worth another try as `scene`. A scene that is no room has no outcome.
fn may_do_better(scene: &Scene, old: Option<&Outcome>) -> bool {
    scene.way.is_some() && matches!(old, Some(Outcome::Failed(_)))
}

impl Outcome {
    pub fn survey(&self) -> Option<&Survey> {
        match self {
            Self::Surveyed(survey) | Self::Unchanged(survey) => Some(survey),
            Self::Failed(_) => None,
        }
    }
}
