//! Surveying each of a game's rooms whose files have changed, and keeping the results in its folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::atomic::Ordering;

use anyhow::ensure;

use crate::analysis::parallel;
use crate::app::files::{self, Wait};
use crate::app::godot::{Godot, Project};
use crate::app::watch::Watch;
use crate::formats::{extension, with_slashes};
use crate::game::godot::room::survey::{Files, Surveyed};
use crate::game::godot::room::{Room, Scene};
use crate::game::godot::{Engine, MOST_PROCESSES, Player, Setup};
use crate::import::Disk;
use crate::import::survey::{self, Seen, Survey, Way, fingerprint};
use crate::sim::Params;

pub struct Surveyor<'a> {
    pub project: &'a Project,
    pub godot: &'a Godot<'a>,
    pub game: &'a Path,
    pub setup: &'a Setup,
    /// How the player moved where it was captured.
    pub params: Params,
}

/// The way from room to room.
struct Tour<'a> {
    surveyor: &'a Surveyor<'a>,
    /// The rooms that were found among the game's files.
    listed: &'a [String],
    /// A fingerprint of the player's files, and its settings where it was captured.
    player: String,
    usual: String,
    /// By each scene's path. A scene that has turned out to be no room has no outcome.
    results: BTreeMap<String, Option<Outcome>>,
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

        let mut tour =
            Tour { surveyor: self, listed: rooms, player, usual, results: BTreeMap::new() };
        tour.go_on_from(self.loaded_first(rooms));
        tour.go_on_from(rooms.iter().cloned().map(Scene::at).collect());
        let mut results: Vec<_> = tour
            .results
            .into_iter()
            .filter_map(|(scene, outcome)| Some((scene, outcome?)))
            .collect();

        let is_dead_end =
            |(_, outcome): &&(String, Outcome)| outcome.survey().is_some_and(Survey::is_dead_end);
        let dead_ends: Vec<_> =
            results.iter().filter(is_dead_end).map(|(scene, _)| scene.clone()).collect();
        for (scene, outcome) in &mut results {
            if let Outcome::Surveyed(survey) | Outcome::Unchanged(survey) = outcome {
                survey.choose_exits(&dead_ends);
            }
            if let Err(error) = self.keep(scene, outcome) {
                *outcome = Outcome::Failed(format!(
                    "its survey cannot be saved in {}: {error:#}",
                    survey::FOLDER
                ));
            }
        }
        results
    }

    /// The room that each other scene loads as soon as it is opened, if it loads one.
    fn loaded_first(&self, rooms: &[String]) -> Vec<Scene> {
        let mut player = self.player();
        let loaded = |parent: String| {
            let path = player.room_loaded_by(&parent)?;
            Some(Scene { way: Some(Way { parent, passages: Vec::new() }), ..Scene::at(path) })
        };
        let parents = self.project.scenes_to_try(|scene| rooms.iter().all(|room| room != scene));
        parents.into_iter().filter_map(loaded).collect()
    }

    fn player(&self) -> Player<'_> {
        Player::new(self.godot, self.setup.clone(), Vec::new())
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
        let Some(path) = self.project.path_of_survey(scene) else { return Ok(()) };
        let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok());
        let is_inside =
            existing.is_none_or(|part| part == self.game || files::is_inside(self.game, part));
        ensure!(is_inside, "{} leads out of the project", path.display());
        match outcome {
            Outcome::Surveyed(survey) | Outcome::Unchanged(survey) => {
                let text = survey.to_toml()?;
                if files::read(&path).is_ok_and(|old| old.lines().eq(text.lines())) {
                    return Ok(());
                }
                files::make_folder_for(&path)?;
                files::replace(&path, &text, Wait::No)
            }
            Outcome::Failed(_) if path.exists() => Ok(fs::remove_file(path)?),
            Outcome::Failed(_) => Ok(()),
        }
    }
}

impl Tour<'_> {
    /// Surveys the scenes `next`, then those that their exits lead to, and so on.
    fn go_on_from(&mut self, mut next: Vec<Scene>) {
        loop {
            next.retain(|scene| self.is_worth_a_try(scene));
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
                let done = self.results.len() + done.load(Ordering::Relaxed);
                let all = self.listed.len().max(self.results.len() + wave.len());
                self.surveyor
                    .godot
                    .show_progress(&format!("Surveying rooms: {done} of {all} done"));
                self.outcome(scene)
            });
            for (Scene { path, .. }, outcome) in wave.into_iter().zip(outcomes) {
                // An exit may well lead to a menu, which may even show the player.
                let is_room =
                    self.listed.contains(&path) || outcome.survey().is_some_and(Survey::has_an_aim);
                let outcome = is_room.then_some(outcome);
                let survey = outcome.as_ref().and_then(Outcome::survey);
                let exits = survey.into_iter().flat_map(|survey| survey.next_rooms(&path));
                let scenes = exits.filter(|(path, _)| extension(path.as_ref()) == "tscn");
                next.extend(scenes.map(|(path, way)| Scene { way, ..Scene::at(path) }));
                self.results.insert(path, outcome);
            }
        }
    }

    /// A scene that did not work may still do so when a parent scene loads it.
    fn is_worth_a_try(&self, scene: &Scene) -> bool {
        let has_failed = |old: &Option<Outcome>| old.as_ref().and_then(Outcome::survey).is_none();
        self.results.get(&scene.path).is_none_or(|old| scene.way.is_some() && has_failed(old))
    }

    fn outcome(&self, scene: &Scene) -> Outcome {
        let Surveyor { project, game, params, .. } = *self.surveyor;
        let mut old = project.survey_of(&scene.path);
        let holds = |old: &mut Survey| {
            old.player == self.player
                && old.way_in == scene.way
                && old.changed_file(game, &mut Watch::default()).is_none()
        };
        if let Some(old) = old.take_if(holds) {
            return Outcome::Unchanged(Box::new(old));
        }
        let room = Room::enter(self.surveyor.player(), scene.clone());
        match room.and_then(|room| room.survey((&self.usual, params))) {
            Ok(Surveyed { survey, files }) => {
                let had_exit =
                    old.is_some_and(|old| old.has_lost_its_exit || old.has_seen(Seen::Exit));
                Outcome::Surveyed(Box::new(Survey {
                    player: self.player.clone(),
                    has_lost_its_exit: had_exit && !survey.has_seen(Seen::Exit),
                    files: self.files_of(scene, &survey, &files),
                    ..survey
                }))
            }
            Err(error) => Outcome::Failed(format!("{error:#}")),
        }
    }

    /// The fingerprints of all the files that a room's survey depends on.
    fn files_of(&self, scene: &Scene, survey: &Survey, files: &Files) -> BTreeMap<String, String> {
        // A script that names another room only leads there.
        let is_room = |path: &String| {
            self.listed.contains(path)
                || survey.objects.iter().any(|exit| exit.leads_to.as_ref() == Some(path))
        };
        let named = files.named.iter().filter(|path| !is_room(path));
        // How high a spring throws depends on the player's gravity too.
        let own = files.own.iter().filter(|_| survey.has_a_spring());
        let mut all = self
            .surveyor
            .fingerprints(files.room.iter().chain([&scene.path]).chain(named).chain(own));
        // The rooms before this one decide where the player starts, and with what numbers.
        let last = scene.way.iter().flat_map(|way| &way.passages).next_back();
        let before = last.and_then(|passage| self.results.get(&passage.room)?.as_ref()?.survey());
        all.extend(before.into_iter().flat_map(|survey| survey.files.clone()));
        all
    }
}

impl Outcome {
    pub fn survey(&self) -> Option<&Survey> {
        match self {
            Self::Surveyed(survey) | Self::Unchanged(survey) => Some(survey),
            Self::Failed(_) => None,
        }
    }
}
