//! A captured game's files: its presets, its `feellab.toml`, and those that hold its numbers.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};

use crate::analysis::capture::is_window;
use crate::app::files::{self, Change};
use crate::app::presets_file::PRESETS_FILE;
use crate::app::workspace;
use crate::formats::names::numbered;
use crate::formats::save::{self, TableEdit};
use crate::formats::{Presets, quoted};
use crate::game::links::{Links, share_apart, with_apex_time};
use crate::game::patch::{FileChange, Patch, locate};
use crate::game::{PRESET, Source};
use crate::import::game_table::{Link, Part, measured_toml};
use crate::import::manifest::Manifest;
use crate::sim::Params;
use crate::sim::params::Param;

pub struct GameFiles {
    pub manifest: Manifest,
    /// There are none until the game has been captured.
    pub links: Option<Links>,
    /// The files that the links name. A project from someone else cannot name one outside itself.
    pub sources: Vec<Source>,
}

/// What to keep of a capture or of an apply.
#[derive(Clone)]
pub struct Record {
    /// How the character now moves. It becomes the preset `game`.
    pub measured: Params,
    pub links: Vec<Link>,
    /// The player's files, if their fingerprints are to be taken anew.
    pub files: Option<Vec<(String, Part)>>,
    /// Other keys of `feellab.toml`, with their values as TOML.
    pub more: Vec<(&'static str, String)>,
}

/// Some names as a TOML list.
pub fn list(names: &[String]) -> String {
    format!("[{}]", names.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", "))
}

impl GameFiles {
    pub fn open(root: &Path) -> anyhow::Result<Self> {
        let manifest = workspace::manifest(root)?;
        let links = Links::of(&manifest.game)
            .map_err(|cause| anyhow!("{}: {cause}", manifest.path().display()))?;
        let mut paths: Vec<_> =
            manifest.game.links.iter().map(|link| PathBuf::from(&link.place.file)).collect();
        paths.sort();
        paths.dedup();
        paths.retain(|path| files::is_inside(root, &root.join(path)));
        let read =
            |path: PathBuf| Some(Source { text: files::read(&root.join(&path)).ok()?, path });
        Ok(Self { sources: paths.into_iter().filter_map(read).collect(), links, manifest })
    }

    pub fn root(&self) -> &Path {
        &self.manifest.root
    }

    pub fn presets_path(&self) -> PathBuf {
        self.root().join(self.manifest.presets_file.as_deref().unwrap_or(PRESETS_FILE))
    }

    /// The numbers of the preset `game`, as its file has them now.
    pub fn preset(&self) -> anyhow::Result<Option<Params>> {
        Ok(self.read_presets()?.1.get(PRESET).map(|preset| preset.params))
    }

    fn read_presets(&self) -> anyhow::Result<(String, Presets)> {
        let path = self.presets_path();
        let text = files::read_if_there(&path)?;
        let presets = Presets::parse(&text).map_err(|error| error.in_file(path.display()))?;
        Ok((text, presets))
    }

    /// A sentence for each linked number that is no longer as it was linked.
    pub fn stale_links(&self) -> Vec<String> {
        let stale = |link: &Link| {
            let path = self.root().join(&link.place.file);
            if path.exists() && !files::is_inside(self.root(), &path) {
                return Some(format!("{} leads out of the project", link.place.file));
            }
            locate(link, &self.sources).err()
        };
        let mut sentences: Vec<_> = self.manifest.game.links.iter().filter_map(stale).collect();
        sentences.dedup();
        sentences
    }

    /// Writes the patch, the preset and `feellab.toml`, all or none. Returns a sentence if the preset had
    /// tuning that is now kept under another name.
    pub fn save(&self, record: &Record, patch: &Patch) -> anyhow::Result<Option<String>> {
        let [presets_path, manifest_path] = [self.presets_path(), self.manifest.path()];
        let _lock = files::lock(&presets_path)?;
        let (old_presets, presets) = self.read_presets()?;
        let old = presets.get(PRESET).map(|preset| preset.params);
        let mut edits =
            vec![TableEdit::preset(PRESET, old.unwrap_or(Params::TIGHT), record.measured)];
        let mut kept = None;
        if let Some(tuned) = old.filter(|old| self.has_tuning_beyond(*old, record.measured)) {
            let name = numbered(&format!("{PRESET}-tuned"), '-')
                .find(|name| presets.get(name).is_none_or(|preset| preset.params == tuned))
                .unwrap_or_default();
            edits.push(TableEdit::preset(&name, tuned, tuned));
            kept =
                Some(format!("Your earlier tuning of `{PRESET}` is kept as the preset `{name}`."));
        }
        let old_manifest = files::read_if_there(&manifest_path)?;
        let change = |file: &FileChange| Change {
            path: self.root().join(&file.old.path),
            old: file.old.text.clone(),
            new: file.text.clone(),
        };
        let mut changes: Vec<_> = patch.files.iter().map(change).collect();
        let new = self.with_record(&old_manifest, record, patch)?;
        changes.push(Change { path: manifest_path, old: old_manifest, new });
        let new = save::apply(&old_presets, &edits)?;
        changes.push(Change { path: presets_path, old: old_presets, new });

        for Change { path, .. } in &changes {
            ensure!(
                files::is_inside(self.root(), path),
                "{} leads out of the project",
                path.display()
            );
        }
        files::replace_all(&changes)?;
        Ok(kept)
    }

    /// Whether the user has tuned a parameter of `preset` to something that `new` does not have.
    fn has_tuning_beyond(&self, preset: Params, new: Params) -> bool {
        let preset = with_apex_time(preset);
        let is_tuned = |param: &Param| {
            self.manifest.game.measured.is_none_or(|old| share_apart(param, &preset, &old) > 1e-4)
        };
        let is_lost = |param: Param| {
            let apart = ((param.get)(&preset) - (param.get)(&new)).abs();
            if is_window(param) {
                apart * f32::from(new.tick_rate) > 0.51
            } else {
                share_apart(param, &preset, &new) > 0.01
            }
        };
        preset.stated().filter(is_tuned).any(is_lost)
    }

    fn with_record(&self, text: &str, record: &Record, patch: &Patch) -> anyhow::Result<String> {
        let now = Manifest::parse(text, self.root())?;
        let mut text = text.to_owned();
        let preset = now.presets.is_empty().then(|| ("preset", quoted(PRESET)));
        for (key, value) in preset
            .iter()
            .chain(&record.more)
            .chain([&("measured", measured_toml(&record.measured))])
        {
            text = save::with_key(&text, &[], key, value)?;
        }
        let old_index = |link: &Link| {
            let is_alike = |old: &Link| {
                (&old.place.file, &old.place.name) == (&link.place.file, &link.place.name)
            };
            let olds = || now.game.links.iter();
            olds()
                .position(|old| old.place == link.place)
                .or_else(|| olds().position(|old| is_alike(old) && old.place.scope.is_none()))
        };
        let items: Vec<_> =
            record.links.iter().map(|link| (old_index(link), link.toml())).collect();
        text = save::with_list(&text, "links", &items)?;
        if let Some(listed) = &record.files {
            let fingerprints = self.fingerprints(listed, &patch.new_sources());
            let items: Vec<_> = fingerprints.iter().map(|one| (None, one.toml())).collect();
            text = save::with_list(&text, "files", &items)?;
        }
        Ok(text)
    }
}
