//! Which numbers are in play, and whose they are.
//!
//! There are three layers: a preset as its file has it, the user's unsaved changes to it (their tweaks), and
//! numbers that are only lent by a replay or a blind comparison. Saving writes only the tweaks.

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
    /// The numbers of each preset that has tweaks. They are kept while another preset is in play, and they
    /// always make a valid controller.
    tweaked: BTreeMap<String, Params>,
    /// Numbers that a replay or a blind comparison has put in play, if they differ from the user's own.
    lent: Option<Params>,
    is_forgiving: bool,
}

/// One preset's numbers at one moment: as its file has them, with the user's tweaks, and as lent.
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

    /// The tweaks that `later` no longer has.
    pub fn lost_in(&self, later: &Self) -> impl Iterator<Item = Param> {
        self.tweaks().filter(|param| self.own.changes(&later.own, param))
    }
}

impl Tuning {
    /// Starts on the preset `name`, with `params` as its numbers.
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

    /// The numbers in play.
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

    /// The name of the preset in play, with a `*` if it has tweaks.
    pub fn title(&self) -> String {
        // A recording can switch to another preset's numbers, as that of a blind comparison does. The title
        // then names that preset.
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

    /// A preset as its file has it.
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

    /// `name` in the letter case that the file uses.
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

    /// Plays `numbers`, in place of any tweaks that their preset has.
    pub(super) fn with_numbers(&self, numbers: &Numbers) -> Self {
        let mut tuning = self.with_preset(&numbers.preset);
        tuning.set(&tuning.name.clone(), numbers.own);
        tuning.with_lent(numbers.in_play())
    }

    /// Changes the user's numbers. Any lent numbers get the same change, so that it takes effect at once.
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

    /// Takes back the change from `before` to `after`, and keeps other changes where it can.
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

    /// The presets' names in the file's order, except that the built-in demos of moves come last.
    pub(super) fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = self.presets.iter().map(|preset| preset.name.clone()).collect();
        names.sort_by_key(|name| demos::has_preset(name));
        names
    }

    /// The other presets' names, going round from this one in `direction`.
    pub(super) fn others(&self, direction: i32) -> Vec<String> {
        going_round(self.names(), |name: &String| same_name(name, &self.name), direction)
    }

    /// This tuning after its file has changed to `presets`. A key that changed in the file replaces its tweak.
    /// Every other tweak stays, if it is still valid.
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

    /// What saving would write.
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

    /// A new table, `name`, that gives `params` by extending the preset `parent`.
    pub(super) fn new_preset(&self, name: &str, parent: &str, params: Params) -> TableEdit {
        let mut edit = TableEdit::preset(name, self.base_of(parent), params);
        if self.presets.get(parent).is_some() {
            edit.changes.insert(0, ("extends", quoted(parent)));
        }
        edit.whole.clone_from(&edit.changes);
        edit
    }
}

/// Applies to `new` the tweaks that turned `old` into `params`. It skips any key that differs between `old` and
/// `new`, and any tweak that would make the result invalid.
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
    // Some tweaks work only together, so first try them all, and then all but one.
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
