//! Writing the numbers in play into the user's game, after a preview.

use anyhow::{Context, anyhow, ensure};

use super::App;
use super::game_files::GameFiles;
use crate::formats::printable;

impl App {
    /// Offers the changes, or makes them if they are still the ones that were `accepted`.
    pub(super) fn apply(&mut self, accepted: Option<&str>) -> anyhow::Result<()> {
        let files = GameFiles::open(&self.game)?;
        let linked =
            files.linked().context("Nothing is linked: run `feellab capture` on your game")?;
        let plan = linked.plan(self.lab.controller().params()).map_err(|cause| anyhow!(cause))?;

        let pairs = linked.links.iter().zip(&plan.links);
        let changes: Vec<_> = pairs
            .filter(|(old, new)| old.value != new.value)
            .map(|(old, new)| format!("{} {} → {}", old.name, old.value, new.value))
            .collect();
        let keys: Vec<_> = plan.unlinked.iter().map(|param| param.key).collect();
        let lacking =
            (!keys.is_empty()).then(|| format!("your game has no number for {}", keys.join(", ")));
        let remarks = lacking.iter().chain(&plan.warnings);
        let remarks = remarks.fold(String::new(), |all, remark| all + "; " + remark);
        ensure!(!changes.is_empty(), "No linked number changes{remarks}");

        let preview = printable(&(changes.join(", ") + &remarks));
        if accepted == Some(&preview) {
            files.write(&plan)?;
            self.lab.say(format!("Wrote {preview}. Capture again to measure it"));
        } else {
            self.lab.offer_to_apply(preview);
        }
        Ok(())
    }
}
