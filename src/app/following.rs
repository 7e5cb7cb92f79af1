//! Keeping the open lab in step with the files of a captured game.

use super::App;
use super::game::GameFiles;
use super::watch::Watch;
use crate::lab::GameNews;

impl App {
    /// Takes in the game's links, its numbers and whether its capture is stale, and watches their files.
    pub fn follow_game(&mut self) -> anyhow::Result<()> {
        let game = GameFiles::open(&self.game.file)?;
        let Some(links) = game.links.clone() else { return Ok(()) };
        self.game.watch = Watch::default();
        let linked = links.all.iter().map(|link| link.place.file.clone());
        let recorded = game.recorded_files().into_iter().map(|(file, _)| file);
        for path in
            linked.chain(recorded).map(|file| game.root().join(file)).chain([game.manifest.path()])
        {
            self.game.watch.add(&path);
        }

        let drift = game.drift();
        let earlier = std::mem::replace(&mut self.presets.file.drift, drift.clone());
        let report = self.lab.findings().report().cloned();
        if drift != earlier {
            self.reload_presets();
        }
        self.lab.hear_of_game(GameNews::Links(links));
        if let Some(changes) = drift.and_then(|drift| drift.changes_since(earlier.as_ref())) {
            self.lab.hear_of_game(GameNews::Changed(changes, report));
        }
        self.lab.hear_of_game(GameNews::Stale(game.stale()));
        Ok(())
    }
}
