//! This module tracks which movement parameters are in use, and where their values come from.
//!
//! The values have three layers. The first is the preset as it is saved in the presets file. The second is
//! the user's unsaved changes to that preset, called tweaks. The third is a temporary override from a replay
//! or a blind comparison, which the code calls `lent`. Saving writes only the tweaks.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::going_round;
use crate::formats::presets::same_name;
use crate::formats::save::TableEdit;
use crate::formats::{FormatError, Presets, demos, quoted};
use crate::sim::params::Param;
use crate::sim::{Controller, Params};

#[derive(Clone, Debug)]
pub struct Tuning {
    presets: Arc<Presets>,
    name: String,
    /// The full parameters of each preset that has tweaks, by preset name. They are kept when the user
    /// switches to another preset, and they are always valid.
    tweaked: BTreeMap<String, Params>,
    /// The temporary override from a replay or a blind comparison. It is `None` unless it differs from the
    /// user's own parameters.
    lent: Option<Params>,
    is_forgiving: bool,
}

/// A snapshot of one preset's parameters in all three layers. `base` is as saved in the file, `own` includes
/// the user's tweaks, and `lent` is any temporary override.
#[derive(Clone, Debug, PartialEq)]
pub struct Numbers {
    pub preset: String,
    pub base: Params,
    pub own: Params,
    lent: Option<Params>,
}

impl Numbers {
    pub fn in_play(&self) -> Params {
        self.lent.unwrap_or(self.own)
    }

    pub fn tweaks(&self) -> impl Iterator<Item = Param> + use<> {
        self.own.changes_from(self.base)
    }

    /// Returns the parameters that are tweaked in this snapshot, but have a different value in the snapshot
    /// `later`.
    pub fn lost_in(&self, later: &Self) -> impl Iterator<Item = Param> {
        self.tweaks().filter(|param| self.own.changes(&later.own, param))
    }
}

impl Tuning {
    /// Starts with the preset `name` selected. Any values in `params` that differ from the saved preset
    /// become tweaks.
    pub fn new(presets: Presets, name: &str, params: Params) -> Self {
        let mut tuning = Self {
            presets: Arc::new(presets),
            name: name.to_owned(),
            tweaked: BTreeMap::new(),
            lent: None,
            is_forgiving: true,
        };
        tuning.set(name, params);
        tuning
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn description(&self) -> &str {
        self.presets.get(&self.name).map_or("", |preset| &preset.description)
    }

    pub(super) fn presets(&self) -> &Presets {
        &self.presets
    }

    /// The parameters in use: the temporary override if there is one, and otherwise the preset with the
    /// user's tweaks.
    pub fn params(&self) -> Params {
        self.lent.unwrap_or_else(|| self.own_of(&self.name))
    }

    pub(super) fn controller(&self) -> Result<Controller, FormatError> {
        let controller =
            Controller::new(self.params()).map_err(|error| FormatError::new(None, error))?;
        Ok(if self.is_forgiving { controller } else { controller.unforgiving() })
    }

    pub fn is_forgiving(&self) -> bool {
        self.is_forgiving
    }

    pub fn has_tweaks(&self) -> bool {
        self.tweaked.contains_key(&self.name)
    }

    pub fn has_lent_numbers(&self) -> bool {
        self.lent.is_some()
    }

    /// The name of the current preset, with a `*` if it has tweaks.
    pub fn title(&self) -> String {
        // A replay can switch to the parameters of another preset, as the recording of a blind comparison
        // does. In that case, show the name of that other preset.
        let borrowed = self.lent.filter(|&lent| lent != self.base_of(&self.name));
        if let Some(preset) = self.presets.iter().find(|preset| Some(preset.params) == borrowed) {
            return format!("{} as recorded", preset.name);
        }
        let mark = if self.has_tweaks() { "*" } else { "" };
        let lent = if self.has_lent_numbers() { " as recorded" } else { "" };
        format!("{}{mark}{lent}", self.name)
    }

    pub(super) fn numbers(&self) -> Numbers {
        self.numbers_of(&self.name)
    }

    pub(super) fn numbers_of(&self, name: &str) -> Numbers {
        let preset = self.spelling(name);
        Numbers {
            base: self.base_of(&preset),
            own: self.own_of(&preset),
            lent: self.lent.filter(|_| preset == self.name),
            preset,
        }
    }

    /// Returns the preset `name` as it is saved in the file, with no tweaks or override.
    pub(super) fn saved_numbers_of(&self, name: &str) -> Numbers {
        let numbers = self.numbers_of(name);
        Numbers { own: numbers.base, lent: None, ..numbers }
    }

    fn base_of(&self, name: &str) -> Params {
        self.presets.get(name).map_or(Params::TIGHT, |preset| preset.params)
    }

    fn own_of(&self, name: &str) -> Params {
        self.tweaked.get(name).copied().unwrap_or_else(|| self.base_of(name))
    }

    /// Returns `name` with the capitalisation that the presets file uses.
    fn spelling(&self, name: &str) -> String {
        self.presets.get(name).map_or(name, |preset| &preset.name).to_owned()
    }

    fn set(&mut self, name: &str, params: Params) {
        if params == self.base_of(name) {
            self.tweaked.remove(name);
        } else {
            self.tweaked.insert(name.to_owned(), params);
        }
    }

    pub(super) fn with_lent(&self, params: Params) -> Self {
        let lent = (params != self.own_of(&self.name)).then_some(params);
        Self { lent, ..self.clone() }
    }

    pub(super) fn with_preset(&self, name: &str) -> Self {
        Self { name: self.spelling(name), lent: None, ..self.clone() }
    }

    pub(super) fn with_forgiveness(&self, is_forgiving: bool) -> Self {
        Self { is_forgiving, ..self.clone() }
    }

    /// Returns a copy that is switched to the preset in `numbers`. The values in `numbers` replace any tweaks
    /// that the preset had.
    pub(super) fn with_numbers(&self, numbers: &Numbers) -> Self {
        let mut tuning = self.with_preset(&numbers.preset);
        tuning.set(&tuning.name.clone(), numbers.own);
        tuning.with_lent(numbers.in_play())
    }

    /// Returns a copy with `change` applied to the user's parameters. Any temporary override gets the same
    /// change, so that the change takes effect at once.
    pub(super) fn tweaked(&self, change: impl Fn(&mut Params)) -> Result<Self, FormatError> {
        let mut numbers = self.numbers();
        change(&mut numbers.own);
        numbers.lent.iter_mut().for_each(&change);
        let tuning = self.with_numbers(&numbers);
        tuning.controller()?;
        Controller::new(numbers.own).map_err(|error| {
            FormatError::new(
                None,
                format!(
                    "that value works for the recording, but in your preset `{}`, {error}",
                    self.name
                ),
            )
        })?;
        Ok(tuning)
    }

    /// Returns a copy in which the change from `before` to `after` is undone. Changes to other parameters are
    /// kept, unless that would make the parameters invalid. In that case, all parameters go back to `before`.
    pub(super) fn reverted(&self, before: &Numbers, after: &Numbers) -> Self {
        let now = self.numbers_of(&before.preset);
        let revert = |mut now: Params, before: Params, after: Params| {
            for param in before.changes_from(after) {
                now.copy(param, &before);
            }
            if Controller::new(now).is_ok() { now } else { before }
        };
        let own = revert(now.own, before.own, after.own);
        let lent = now
            .lent
            .or(before.lent)
            .map(|_| revert(now.in_play(), before.in_play(), after.in_play()));
        self.with_numbers(&Numbers { own, lent, ..now })
    }

    /// Returns the names of the presets in the file's order, except that the built-in presets that
    /// demonstrate a move, such as the dash, come last.
    pub(super) fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = self.presets.iter().map(|preset| preset.name.clone()).collect();
        names.sort_by_key(|name| demos::has_preset(name));
        names
    }

    /// Returns the names of the other presets, in the order in which cycling from the current preset in
    /// `direction` would reach them.
    pub(super) fn others(&self, direction: i32) -> Vec<String> {
        going_round(self.names(), |name: &String| same_name(name, &self.name), direction)
    }

    /// Returns a copy that is updated because the presets file now contains `presets`. If a parameter changed
    /// in the file, the file's value replaces any tweak to that parameter. Every other tweak is kept, if it
    /// is still valid.
    pub(super) fn reloaded(&self, presets: Presets) -> Self {
        let name = presets.get(&self.name).unwrap_or(presets.first()).name.clone();
        let mut tuning = Self {
            presets: Arc::new(presets),
            name,
            tweaked: BTreeMap::new(),
            lent: None,
            is_forgiving: self.is_forgiving,
        };
        let presets = tuning.presets.clone();
        let over_new_file = |name: &str, params: Params| match presets.get(name) {
            Some(new) => rebase(params, self.base_of(name), new.params),
            None => params,
        };
        for (name, &params) in &self.tweaked {
            tuning.set(&tuning.spelling(name), over_new_file(name, params));
        }
        match self.lent.filter(|_| same_name(&tuning.name, &self.name)) {
            Some(lent) => tuning.with_lent(over_new_file(&self.name, lent)),
            None => tuning,
        }
    }

    /// Each preset that has tweaks.
    pub(super) fn all_tweaked(&self) -> impl Iterator<Item = Numbers> {
        self.tweaked.keys().map(|name| self.numbers_of(name))
    }

    /// Returns the edits that a save would make to the presets file.
    pub(super) fn unsaved(&self) -> Vec<TableEdit> {
        let edit = |numbers: Numbers| {
            let mut edit = TableEdit::preset(&numbers.preset, numbers.base, numbers.own);
            let description = self.presets.get(&numbers.preset).map(|preset| &preset.description);
            if let Some(description) = description.filter(|text| !text.is_empty()) {
                edit.whole.insert(0, ("description", quoted(description)));
            }
            edit
        };
        self.all_tweaked().map(edit).collect()
    }

    pub(super) fn check_name_is_free(&self, name: &str) -> Result<(), FormatError> {
        let has_tweaks = self.tweaked.keys().any(|tweaked| same_name(tweaked, name));
        if self.presets.get(name).is_some() || has_tweaks || name == "format" {
            return Err(FormatError::new(None, format!("the name `{name}` is taken")));
        }
        Ok(())
    }

    /// Returns the edit that adds a preset called `name` to the file. The new preset extends `parent`, and
    /// sets the values in `params` that differ from `parent`.
    pub(super) fn new_preset(&self, name: &str, parent: &str, params: Params) -> TableEdit {
        let mut edit = TableEdit::preset(name, self.base_of(parent), params);
        if self.presets.get(parent).is_some() {
            edit.changes.insert(0, ("extends", quoted(parent)));
        }
        edit.whole.clone_from(&edit.changes);
        edit
    }
}

/// Reapplies the user's tweaks after the saved preset has changed from `old` to `new`. The tweaks are the
/// differences between `old` and `params`. A tweak is skipped if its parameter also changed in the file, or
/// if it would make the result invalid.
fn rebase(params: Params, old: Params, new: Params) -> Params {
    let with = |kept: &[Param]| {
        let mut rebased = new;
        for param in kept {
            rebased.copy(param, &params);
        }
        Controller::new(rebased).is_ok().then_some(rebased)
    };
    let is_untouched = |param: &Param| {
        let mut probe = old;
        probe.copy(param, &new);
        probe == old
    };
    let tweaks: Vec<_> = params.changes_from(old).filter(is_untouched).collect();
    // Some tweaks are valid only in combination. So first try all of them together, then all but one, and
    // only then add them one at a time.
    let all_but = |index: usize| with(&[&tweaks[..index], &tweaks[index + 1..]].concat());
    with(&tweaks).or_else(|| (0..tweaks.len()).find_map(all_but)).unwrap_or_else(|| {
        let mut kept = Vec::new();
        for &tweak in &tweaks {
            kept.push(tweak);
            if with(&kept).is_none() {
                kept.pop();
            }
        }
        with(&kept).unwrap_or(new)
    })
}
