//! Where presets come from: the user's file, or else the copy in the binary.

use std::path::PathBuf;

use super::game::Drift;
use super::watch::Watch;
use crate::formats::{FormatError, Preset, Presets, presets, without_bom};
use crate::game::PRESET;

pub const PRESETS_FILE: &str = "presets.toml";

pub struct PresetsFile {
    pub path: PathBuf,
    /// A file that was asked for by name must exist.
    is_named: bool,
    /// What saving starts from, should the file be missing or empty by then.
    pub last_good_text: String,
    /// How the captured game has changed, which its preset follows.
    pub drift: Option<Drift>,
    /// How high the game's springs throw, whichever preset is in play.
    pub spring_height: Option<f32>,
}

impl PresetsFile {
    pub fn new(named: Option<PathBuf>) -> Self {
        let last_good_text = presets::BUILT_IN.to_owned();
        Self {
            is_named: named.is_some(),
            path: named.unwrap_or_else(|| PRESETS_FILE.into()),
            last_good_text,
            drift: None,
            spring_height: None,
        }
    }

    pub fn load(&mut self, watch: &mut Watch) -> Result<Presets, FormatError> {
        match watch.read(&self.path) {
            Err(_) if !self.is_named && !self.path.exists() => {
                self.parse(presets::BUILT_IN.to_owned())
            }
            text => self.parse(text?),
        }
    }

    /// What to tell the user if the file has no presets of its own.
    pub fn warning(&self) -> Option<String> {
        let path = self.path.display();
        presets::has_none(&self.last_good_text)
            .then(|| format!("{path} has no presets, so the built-in ones are used"))
    }

    /// While the file is missing or empty, keep the last good presets. Do not fall back to the
    /// built-in ones.
    pub fn reload(&mut self, watch: &mut Watch) -> Result<Presets, FormatError> {
        let text = watch.read(&self.path)?;
        if without_bom(&text).trim().is_empty() {
            return Err(FormatError::new(None, "the file is empty"));
        }
        self.parse(text)
    }

    fn parse(&mut self, text: String) -> Result<Presets, FormatError> {
        let mut presets =
            Presets::parse(&text).map_err(|error| error.in_file(self.path.display()))?;
        for Preset { name, params, .. } in presets.all_mut() {
            if let Some(drift) = self.drift.as_ref().filter(|_| presets::same_name(name, PRESET)) {
                *params = drift.followed_by(*params);
            }
            params.spring_height = self.spring_height.unwrap_or(params.spring_height);
        }
        self.last_good_text = text;
        Ok(presets)
    }
}
