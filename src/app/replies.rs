//! Keeping the user's answers about a level in their project's file.

use std::rc::Rc;

use anyhow::Context;

use super::files::{self, Wait};
use super::{App, workspace};
use crate::formats::save;
use crate::import::manifest::{Answer, Manifest};

impl App {
    pub(super) fn keep_reply(&mut self, answer: &Answer) -> anyhow::Result<()> {
        let file = &self.level.file;
        let manifest = file
            .manifest
            .clone()
            .context("Not saved: this level is not listed under `levels` in feellab.toml")?;
        let names = file.names_of(file.options.rooms.first().map(String::as_str));
        let (tables, key, value) = manifest.entry_for(answer, &names);
        let kept = format!("{key} = {value}");
        let path = manifest.path();
        let _lock = files::lock(&path)?;
        let old = files::read_if_there(&path)?;
        let new = save::with_key(&old, &tables, key, &value)
            .map_err(|error| error.in_file(path.display()))?;
        // An answer that stops the level from opening is not kept.
        let mut file = file.clone();
        file.manifest = Some(Rc::new(Manifest::parse(&new, &manifest.root)?));
        file.load(&mut self.level.watch)?;
        files::replace(&path, &new, Wait::No)?;

        let manifest = workspace::manifest(&manifest.root)?;
        if manifest.spring_height != self.presets.file.spring_height {
            self.presets.file.spring_height = manifest.spring_height;
            self.reload_presets();
        }
        self.round.use_manifest(&Rc::new(manifest));
        self.open(file)?;
        self.watch_rooms();
        self.lab.say(format!("Saved your answer to {}: {kept}", path.display()));
        Ok(())
    }
}
