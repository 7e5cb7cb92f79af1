//! The options by which every command chooses its numbers.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};

use crate::app::game::GameFiles;
use crate::app::presets_file::{PRESETS_FILE, PresetsFile};
use crate::app::watch::Watch;
use crate::app::workspace;
use crate::check::Character;
use crate::formats::{Preset, Presets, Script};
use crate::game::PRESET;
use crate::game::links::{Links, Values};
use crate::import::manifest::Manifest;
use crate::sim::{Controller, Params, params};

#[derive(clap::Args)]
pub struct Numbers {
    /// The presets file [default: presets.toml here, else the built-in one]
    #[arg(long, value_name = "FILE")]
    presets: Option<PathBuf>,
    /// The preset to use [default: the first in the file]
    #[arg(long, value_name = "NAME")]
    preset: Vec<String>,
    /// Change one parameter, or one of your game's linked numbers; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Ticks a second, from 10 to 1000 [default: your game's, or else 60]
    #[arg(long, value_name = "HZ")]
    pub tick_rate: Option<u32>,
    /// The project whose presets these are. It is empty for the current folder.
    #[arg(skip)]
    root: PathBuf,
}

impl Numbers {
    /// Takes the presets of the first of `levels` that is a game's folder, or is in one.
    pub fn use_game<'a>(&mut self, levels: impl IntoIterator<Item = &'a PathBuf>) {
        let root = |level: &PathBuf| {
            workspace::as_root(level)
                .or_else(|| Some(workspace::root_above(level)).filter(|root| root != Path::new("")))
        };
        self.root = levels.into_iter().find_map(root).unwrap_or_default();
    }

    pub fn use_root(&mut self, root: &Path) {
        root.clone_into(&mut self.root);
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn manifest(&self) -> anyhow::Result<Manifest> {
        Ok(workspace::manifest(&self.root)?)
    }

    pub fn file(&self) -> anyhow::Result<PresetsFile> {
        let manifest = self.manifest()?;
        let named = manifest.presets_file.map(|file| self.root.join(file));
        let is_elsewhere = !self.root.as_os_str().is_empty();
        let of_game =
            Some(self.root.join(PRESETS_FILE)).filter(|file| is_elsewhere && file.exists());
        let mut file = PresetsFile::new(self.presets.clone().or(named).or(of_game));
        file.spring_height = manifest.spring_height;
        file.drift = GameFiles::open(&self.root).ok().and_then(|game| game.drift());
        Ok(file)
    }

    /// Whether the user has said which character is theirs.
    pub fn are_chosen(&self) -> anyhow::Result<bool> {
        let manifest = self.manifest()?;
        let is_in_manifest = !manifest.presets.is_empty() || manifest.presets_file.is_some();
        Ok(self.names_a_preset() || self.presets.is_some() || self.has_sets() || is_in_manifest)
    }

    /// Whose numbers a preset has, for a check.
    pub fn character(&self, preset: &Preset) -> anyhow::Result<Character> {
        let stale = if preset.name == PRESET { GameFiles::open(&self.root)?.stale() } else { None };
        Ok(match stale {
            Some(stale) => Character::Stale(stale),
            None if self.are_chosen()? => Character::Chosen,
            None => Character::Borrowed(preset.name.clone()),
        })
    }

    pub fn load(&self) -> anyhow::Result<Presets> {
        let mut file = self.file()?;
        let presets = file.load(&mut Watch::default())?;
        if let Some(warning) = file.warning() {
            super::note(&format!("warning: {warning}"));
        }
        Ok(presets)
    }

    pub fn has_sets(&self) -> bool {
        !self.set.is_empty()
    }

    pub fn names_a_preset(&self) -> bool {
        !self.preset.is_empty()
    }

    /// The presets that were named, else the project's, else the first, with `--set` applied.
    pub fn chosen(&self, presets: &Presets) -> anyhow::Result<Vec<Preset>> {
        let names = match (&self.preset[..], &self.presets) {
            ([], None) => self.manifest()?.presets,
            (names, _) => names.to_vec(),
        };
        if names.is_empty() {
            return Ok(vec![self.with_sets(presets.first())?]);
        }
        names.iter().map(|name| self.with_sets(presets.find(name)?)).collect()
    }

    /// The preset that was named, for a command that runs one.
    pub fn one_name(&self) -> anyhow::Result<Option<&str>> {
        if self.preset.len() > 1 {
            bail!("this command takes one --preset, not {}", self.preset.len());
        }
        Ok(self.preset.first().map(String::as_str))
    }

    /// As `chosen`, for a command that runs one preset.
    pub fn one(&self, presets: &Presets) -> anyhow::Result<Preset> {
        self.one_name()?;
        Ok(self.chosen(presets)?.remove(0))
    }

    pub fn with_sets(&self, preset: &Preset) -> anyhow::Result<Preset> {
        Ok(self.with_own_numbers(preset)?.0)
    }

    pub fn set_keys(&self) -> impl Iterator<Item = &str> {
        self.set.iter().filter_map(|set| Some(set.split_once('=')?.0))
    }

    /// As `with_sets`. If any `--set` names one of the game's own numbers, it also gives the values of those.
    pub fn with_own_numbers(&self, preset: &Preset) -> anyhow::Result<(Preset, Option<Values>)> {
        let mut preset = preset.clone();
        let game = self.manifest()?.game;
        if let Some(rate) = self.tick_rate.or(game.tick_rate) {
            Controller::with_tick_rate(Params::TIGHT, rate)?;
            preset.params.tick_rate = rate as u16;
        }
        let links = Links::of(&game).ok().flatten();
        let mut chosen: Option<Values> = None;
        for set in &self.set {
            let (key, value) = set
                .split_once('=')
                .with_context(|| format!("--set {set}: write it as key=value"))?;
            let Some((links, index)) =
                links.as_ref().and_then(|links| Some((links, links.index_of(key)?)))
            else {
                let own = links.as_ref().map(Links::labels).unwrap_or_default();
                let own = if own.is_empty() || params::find(key).is_ok() {
                    String::new()
                } else {
                    format!(" (your game has {})", own.join(", "))
                };
                preset
                    .params
                    .set(key, value)
                    .map_err(|error| anyhow!("--set {set}: {error}{own}"))?;
                continue;
            };
            let old = links.values_for(preset.params, &chosen.unwrap_or_else(|| links.values()));
            let value = value
                .trim()
                .parse()
                .with_context(|| format!("--set {set}: it must be a number"))?;
            let new = links
                .with_one(&old, index, value)
                .map_err(|cause| anyhow!("--set {set}: {cause}"))?;
            preset.params = links.moved(preset.params, &old, &new);
            chosen = Some(new);
        }
        Ok((preset, chosen))
    }

    /// The parameters that `--set` gives.
    pub fn keys_set(&self) -> Vec<&'static str> {
        self.set
            .iter()
            .filter_map(|set| Some(params::find(set.split_once('=')?.0).ok()?.key))
            .collect()
    }

    /// What to tell a user who chose numbers that the script's `Set` lines replace.
    pub fn override_note(&self, script: &Script, params: &Params) -> Option<String> {
        let keys = script.overrides(params);
        let chose = !self.preset.is_empty() || !self.set.is_empty();
        (chose && !keys.is_empty())
            .then(|| format!("The script's Set lines override {}", keys.join(", ")))
    }
}

pub fn controller(preset: &Preset) -> anyhow::Result<Controller> {
    Controller::new(preset.params).with_context(|| format!("cannot run `{}`", preset.name))
}
