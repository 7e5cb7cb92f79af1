//! Getting a trace of a Godot project's player, by writing the probe and running it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::files::{self, Wait};
use super::godot;
use super::watch::Watch;
use crate::game::probe::{self, Actions};
use crate::game::{Source, sources};
use crate::import::Disk;
use crate::import::godot_facts::{self, Facts, SETTINGS_FILE};

/// A Godot project, in or below a game's folder.
pub struct GodotGame {
    pub root: PathBuf,
    /// The way to `root` from the game's folder.
    pub inside: PathBuf,
    pub facts: Facts,
    /// The player's scene, from `root`.
    pub player: PathBuf,
    /// The player's files, from the game's folder.
    pub sources: Vec<Source>,
    pub actions: Actions,
}

impl GodotGame {
    /// There is none if the folder has no `project.godot`.
    pub fn open(game: &Path, player: Option<&str>) -> anyhow::Result<Option<Self>> {
        let mut disk = Watch::default();
        let settings = disk.list(game, 3)?.into_iter().filter(|file| file.ends_with(SETTINGS_FILE));
        let Some(settings) = settings.min_by_key(|file| file.iter().count()) else {
            return Ok(None);
        };
        let root = settings.with_file_name("");
        let facts = godot_facts::of(&root, &mut disk);
        let named = player.map(|name| {
            let name = name.trim_start_matches("res://");
            let mut places = [root.join(name), game.join(name), name.into()].into_iter();
            places
                .find(|path| path.is_file())
                .with_context(|| format!("--player {name}: there is no such scene"))
        });
        let scene = named
            .transpose()?
            .or(facts.player.clone())
            .context("found no player in it; name its scene with --player")?;
        let real = |path: &Path| fs::canonicalize(Path::new(".").join(path));
        let player = real(&scene)?
            .strip_prefix(real(&root)?)
            .context("the player's scene is outside the project")?
            .to_owned();

        let inside = root.strip_prefix(game).unwrap_or(Path::new("")).to_owned();
        let mut sources = sources::of_scene(&root, &player, &disk);
        for source in &mut sources {
            source.path = inside.join(&source.path);
        }
        let actions = Actions::find(&sources, &facts.actions);
        Ok(Some(Self { root, inside, facts, player, sources, actions }))
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.root.join(probe::FOLDER).join(name)
    }

    fn fingerprint(&self) -> String {
        probe::fingerprint(
            &self.sources,
            &format!("{} {}", self.facts.gravity, self.facts.tick_rate),
        )
    }

    /// The trace that is there, if it is of the player as it is now.
    pub fn fresh_trace(&self) -> Option<String> {
        let trace = files::read(&self.file(probe::TRACE)).ok()?;
        (probe::note(&trace, "player")? == self.fingerprint()).then_some(trace)
    }

    pub fn write_probe(&self) -> anyhow::Result<()> {
        self.write(&probe::files(&self.player, &self.actions, &self.fingerprint()))
    }

    pub fn write(&self, all: &[(&str, String)]) -> anyhow::Result<()> {
        for (name, text) in all {
            files::make_folder_for(&self.file(name))?;
            files::replace(&self.file(name), text, Wait::No)?;
        }
        Ok(())
    }

    /// Runs one of the scenes that were written, and returns what it printed.
    pub fn run(&self, godot: &Path, scene: &str) -> anyhow::Result<String> {
        godot::run(
            godot,
            &self.root,
            &format!("res://{}/{scene}", probe::FOLDER),
            self.facts.tick_rate,
        )
    }

    /// Drops a trace that gave no character, so that the next capture runs the game again.
    pub fn forget_trace(&self) {
        let _ = fs::remove_file(self.file(probe::TRACE));
    }
}
