//! A captured game's files: its presets, its `feellab.toml`, and those that hold its numbers.

use std::path::{Path, PathBuf};

use super::files::{self, Wait};
use super::presets_file::PRESETS_FILE;
use super::workspace;
use crate::formats::save::{self, TableEdit};
use crate::formats::{Presets, quoted};
use crate::game::edits::{Linked, Plan};
use crate::game::quantities::Scale;
use crate::game::{PRESET, Source};
use crate::import::game_table::{Link, measured_toml};
use crate::import::manifest::Manifest;
use crate::sim::Params;

pub struct GameFiles {
    pub manifest: Manifest,
    /// The files that its links name.
    sources: Vec<Source>,
}

impl GameFiles {
    pub fn open(root: &Path) -> anyhow::Result<Self> {
        let manifest = workspace::manifest(root)?;
        let mut names: Vec<_> =
            manifest.game.links.iter().map(|link| PathBuf::from(&link.file)).collect();
        names.sort();
        names.dedup();
        // A project from someone else must not be able to name a file outside itself.
        names.retain(|path| {
            path.components().all(|part| matches!(part, std::path::Component::Normal(_)))
        });
        let read =
            |path: PathBuf| Some(Source { text: files::read(&root.join(&path)).ok()?, path });
        Ok(Self { sources: names.into_iter().filter_map(read).collect(), manifest })
    }

    /// There is nothing until the game has been captured.
    pub fn linked(&self) -> Option<Linked<'_>> {
        let game = &self.manifest.game;
        let measured = game.measured?;
        let scale =
            Scale { pixels_per_tile: game.pixels_per_tile?, tick_rate: measured.tick_rate.into() };
        Some(Linked { measured, scale, links: &game.links, sources: &self.sources })
    }

    pub fn presets_path(&self) -> PathBuf {
        self.manifest.root.join(self.manifest.presets_file.as_deref().unwrap_or(PRESETS_FILE))
    }

    /// Makes the plan's changes, and brings the preset and the links up to date.
    pub fn write(&self, plan: &Plan) -> anyhow::Result<()> {
        let path = |source: &Source| self.manifest.root.join(&source.path);
        // Half of a change would be a character that nobody chose.
        for (source, _) in &plan.files {
            let is_read_only = path(source).metadata()?.permissions().readonly();
            anyhow::ensure!(!is_read_only, "{} is read-only. Nothing was changed", source.name());
        }
        for (source, text) in &plan.files {
            files::replace(&path(source), text, Wait::ForDisk)?;
        }
        self.save_preset(plan.outcome)?;
        self.save_links(&plan.outcome, &plan.links, &[])
    }

    /// Saves `params` as the game's preset, unless the user has made that their own. Says whether it did.
    pub fn save_preset(&self, params: Params) -> anyhow::Result<bool> {
        let path = self.presets_path();
        let _lock = files::lock(&path)?;
        let text = files::read_if_there(&path)?;
        let presets = Presets::parse(&text).map_err(|error| error.in_file(path.display()))?;
        let old = presets.get(PRESET).map(|preset| preset.params);
        if old.is_some() && old != self.manifest.game.measured {
            return Ok(false);
        }
        let edit = TableEdit::preset(PRESET, old.unwrap_or(Params::TIGHT), params);
        files::replace(&path, &save::apply(&text, &[edit])?, Wait::ForDisk)?;
        Ok(true)
    }

    /// Records how the game moves with these links. `more` are other keys, with their values as TOML.
    pub fn save_links(
        &self,
        measured: &Params,
        links: &[Link],
        more: &[(&str, String)],
    ) -> anyhow::Result<()> {
        let path = self.manifest.path();
        let _lock = files::lock(&path)?;
        let mut text = files::read_if_there(&path)?;
        let preset = self.manifest.presets.is_empty().then(|| ("preset", quoted(PRESET)));
        for (key, value) in
            preset.iter().chain(more).chain([&("measured", measured_toml(measured))])
        {
            text = save::with_key(&text, &[], key, value)?;
        }
        // The links that were there come first and in their order, so each keeps its comment.
        text = save::with_list(&text, "links", &links.iter().map(Link::toml).collect::<Vec<_>>())?;
        files::replace(&path, &text, Wait::ForDisk)
    }
}
