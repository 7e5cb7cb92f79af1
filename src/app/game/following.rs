//! Following a game whose files have changed since its capture.

use super::GameFiles;
use crate::analysis::capture::is_never_tested;
use crate::app::watch::Watch;
use crate::game::Source;
use crate::game::drift::{self, Stale};
use crate::game::links::{share_apart, with_apex_time};
use crate::game::patch::Patch;
use crate::import::game_table::{Fingerprint, Part};
use crate::sim::params::{Param, TICK_RATE_KEY};
use crate::sim::{Controller, Params};

/// How a captured character moves, with its linked numbers as its files have them now.
#[derive(Clone, PartialEq)]
pub struct Drift {
    measured: Params,
    now: Params,
    /// Each linked number by its name, with its value in the capture and its value now.
    numbers: Vec<(String, [f64; 2])>,
    /// The keys of the parameters that are the user's word.
    stated: Vec<String>,
}

impl GameFiles {
    /// There is none without a capture, or if its numbers cannot be followed.
    pub fn drift(&self) -> Option<Drift> {
        let links = self.links.as_ref()?;
        let old = links.values();
        let new = drift::values_now(links, &self.sources).ok()?;
        let now = links.moved(links.measured, &old, &new);
        let numbers =
            links.labels().into_iter().zip(old.into_iter().zip(new).map(Into::into)).collect();
        Some(Drift {
            measured: links.measured,
            now,
            numbers,
            stated: self.manifest.game.stated.clone(),
        })
    }

    pub fn stale(&self) -> Option<Stale> {
        let links = self.links.as_ref()?;
        let values = match drift::values_now(links, &self.sources) {
            Ok(values) => values,
            Err(stale) => return Some(stale),
        };
        // An older capture has no record of the files.
        let old = self.manifest.game.files.as_ref()?;
        // With the linked numbers as they were, nothing else may differ.
        let as_captured = Patch::of_values(&links.with_values(&values), &links.all, &self.sources)
            .unwrap_or_default();
        let new = self.fingerprints(&self.recorded_files(), &as_captured.new_sources());
        let is_deleted_room =
            |old: &Fingerprint| old.part == Part::Player && !self.root().join(&old.file).exists();
        let lost = old.iter().filter(|old| !new.contains(old) && !is_deleted_room(old));
        let is_renamed =
            |new: &Fingerprint| old.iter().any(|old| old.hash == new.hash && is_deleted_room(old));
        let changed =
            lost.chain(new.iter().filter(|new| !old.contains(new) && !is_renamed(new))).next()?;
        Some(Stale::Changed(changed.file.clone()))
    }

    pub fn recorded_files(&self) -> Vec<(String, Part)> {
        self.manifest.game.files.iter().flatten().map(|old| (old.file.clone(), old.part)).collect()
    }

    pub(super) fn fingerprints(
        &self,
        listed: &[(String, Part)],
        edits: &[Source],
    ) -> Vec<Fingerprint> {
        drift::fingerprints(self.root(), &Watch::default(), edits, listed)
    }
}

impl Drift {
    /// The preset `game` with the game's changes. What the user has tuned in it stays.
    pub fn followed_by(&self, preset: Params) -> Params {
        let is_untuned =
            |param: Param| share_apart(param, &with_apex_time(preset), &self.measured) < 1e-4;
        self.copy_into(preset, |param| self.now.changes(&self.measured, param) && is_untuned(param))
    }

    /// The preset `game`, without any tuning. What no test sees stays as the user has it.
    pub fn as_built(&self, preset: Params) -> Params {
        let is_tuned =
            |param: Param| share_apart(param, &with_apex_time(preset), &self.now) > 0.002;
        let is_told = |param: Param| {
            is_never_tested(param)
                || param.key == TICK_RATE_KEY
                || self.stated.iter().any(|key| key == param.key)
        };
        self.copy_into(preset, |param| is_tuned(param) && !is_told(param))
    }

    /// The preset `game` as it was before the game's changes.
    pub fn undone_in(&self, preset: Params) -> Params {
        Self { measured: self.now, now: self.measured, ..self.clone() }.followed_by(preset)
    }

    fn copy_into(&self, preset: Params, is_copied: impl Fn(Param) -> bool) -> Params {
        let mut params = preset;
        for param in self.now.stated().chain(preset.stated()).filter(|&param| is_copied(param)) {
            params.copy(param, &self.now);
        }
        if Controller::new(params).is_ok() { params } else { self.now }
    }

    /// Such as `jump_speed -300 → -220`, for the numbers that differ from `earlier`, or else from the capture.
    pub fn changes_since(&self, earlier: Option<&Self>) -> Option<String> {
        let change = |(label, [captured, now]): &(String, [f64; 2])| {
            let known =
                earlier.and_then(|earlier| earlier.numbers.iter().find(|(own, _)| own == label));
            let old = known.map_or(*captured, |(_, [_, then])| *then);
            (old != *now).then(|| format!("{label} {old} → {now}"))
        };
        let changes: Vec<_> = self.numbers.iter().filter_map(change).collect();
        (!changes.is_empty()).then(|| changes.join(", "))
    }
}
