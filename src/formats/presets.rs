//! Reading `presets.toml`.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::FormatError;
use super::table::{Document, Entry};
use crate::sim::dial::did_you_mean_or_list;
use crate::sim::params::{self, PARAMS};
use crate::sim::{Controller, Params};

pub(crate) static BUILT_IN: &str = include_str!("../../presets.toml");

/// The versions of the presets format that can be read.
const FORMATS: RangeInclusive<u32> = 1..=1;

/// The presets of one file in their order, followed by the built-in ones that it does not replace.
#[derive(Clone, Debug, PartialEq)]
pub struct Presets {
    /// Never empty.
    all: Vec<Preset>,
}

/// A named feel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Preset {
    /// The name of its table.
    pub name: String,
    /// What it feels like, or nothing.
    pub description: String,
    /// Its numbers, with those that it inherits filled in. They are valid at 60 ticks a second.
    pub params: Params,
}

impl Presets {
    /// Reads the text of a presets file.
    ///
    /// # Errors
    /// At the first fault in it.
    pub fn parse(text: &str) -> Result<Self, FormatError> {
        // In a checkout the built-in text is the user's own file, so it can be broken too. That
        // matters only to a file that needs something from it.
        let built_in = Self::built_in();
        let fallback = built_in.as_ref().map_or(&[][..], |presets| &presets.all);
        let mut all = read(text, fallback)?;
        if all.is_empty() {
            return built_in;
        }
        let is_replaced =
            |preset: &&Preset| all.iter().any(|own| same_name(&own.name, &preset.name));
        let others: Vec<_> =
            fallback.iter().filter(|preset| !is_replaced(preset)).cloned().collect();
        all.extend(others);
        Ok(Self { all })
    }

    /// The presets that ship with feellab.
    ///
    /// # Errors
    /// If the crate was built from a checkout whose `presets.toml` was broken.
    pub fn built_in() -> Result<Self, FormatError> {
        let mut all =
            read(BUILT_IN, &[]).map_err(|error| error.in_file("built-in presets.toml"))?;
        if all.is_empty() {
            all.push(Preset {
                name: "tight".into(),
                description: String::new(),
                params: Params::TIGHT,
            });
        }
        Ok(Self { all })
    }

    /// One preset, and no built-in ones.
    #[cfg(feature = "lab")]
    pub(crate) fn only(name: &str, params: Params) -> Self {
        Self { all: vec![Preset { name: name.to_owned(), description: String::new(), params }] }
    }

    /// The preset that starts.
    #[must_use]
    pub fn first(&self) -> &Preset {
        &self.all[0]
    }

    /// The preset of that name, in any letter case.
    #[must_use]
    pub fn get(&self, name: &str) -> Option<&Preset> {
        self.all.iter().find(|preset| same_name(&preset.name, name))
    }

    /// Every preset, in order.
    pub fn iter(&self) -> impl Iterator<Item = &Preset> {
        self.all.iter()
    }

    pub(crate) fn all_mut(&mut self) -> &mut [Preset] {
        &mut self.all
    }

    /// As `get`, with a message for the user when there is none.
    pub(crate) fn find(&self, name: &str) -> Result<&Preset, FormatError> {
        let names: Vec<_> = self.iter().map(|preset| preset.name.as_str()).collect();
        self.get(name).ok_or_else(|| FormatError::new(None, unknown_preset(name, &names)))
    }
}

/// Whether `text` is a presets file with nothing in it but comments.
pub(crate) fn has_none(text: &str) -> bool {
    Document::parse(text, FORMATS).is_ok_and(|document| document.entries().next().is_none())
}

pub(crate) fn same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

fn unknown_preset(name: &str, known: &[&str]) -> String {
    format!("no preset is named `{name}`{}", did_you_mean_or_list(name, known))
}

/// A table as written, before inheritance.
struct Draft<'a> {
    header: Entry<'a>,
    entries: Vec<Entry<'a>>,
}

fn read(text: &str, built_in: &[Preset]) -> Result<Vec<Preset>, FormatError> {
    let document = Document::parse(text, FORMATS)?;
    let mut drafts = Vec::new();
    let mut index_of = HashMap::new();
    for header in document.entries() {
        let name = header.key;
        let entries = header.table().ok_or_else(|| {
            header.error(format!(
                "`{name}` is outside any preset; put it under a line like [my-feel]"
            ))
        })?;
        if index_of.insert(name.to_lowercase(), drafts.len()).is_some() {
            return Err(
                header.error(format!("`{name}` names a second preset; names ignore letter case"))
            );
        }
        drafts.push(Draft { header, entries: entries.collect() });
    }

    let mut resolved: Vec<Option<Preset>> = vec![None; drafts.len()];
    let mut was_climbed = vec![false; drafts.len()];
    for start in 0..drafts.len() {
        // Climbs to an ancestor whose numbers are known, then applies each table on the way back.
        let mut chain: Vec<usize> = Vec::new();
        let mut at = start;
        let mut params = loop {
            if let Some(preset) = &resolved[at] {
                break preset.params;
            }
            chain.push(at);
            was_climbed[at] = true;
            let Some(extends) = drafts[at].entry("extends") else { break Params::TIGHT };
            let parent = extends.string()?;
            let Some(&next) = index_of.get(&parent.to_lowercase()) else {
                if let Some(preset) =
                    built_in.iter().find(|preset| same_name(&preset.name, &parent))
                {
                    break preset.params;
                }
                let own = drafts.iter().map(|draft| draft.header.key);
                let known: Vec<_> =
                    own.chain(built_in.iter().map(|preset| preset.name.as_str())).collect();
                return Err(extends.error(unknown_preset(&parent, &known)));
            };
            if was_climbed[next] && resolved[next].is_none() {
                let cycle = chain.iter().skip_while(|&&earlier| earlier != next).chain([&next]);
                let names: Vec<_> = cycle.map(|&index| drafts[index].header.key).collect();
                return Err(
                    extends.error(format!("`extends` makes a cycle: {}", names.join(" → ")))
                );
            }
            at = next;
        };
        for index in chain.into_iter().rev() {
            params = resolved[index].insert(drafts[index].resolve(params)?).params;
        }
    }
    Ok(resolved.into_iter().flatten().collect())
}

impl Draft<'_> {
    fn entry(&self, key: &str) -> Option<Entry<'_>> {
        self.entries.iter().copied().find(|entry| entry.key == key)
    }

    fn resolve(&self, mut params: Params) -> Result<Preset, FormatError> {
        let name = self.header.key.to_owned();
        let mut description = String::new();
        for &entry in &self.entries {
            match entry.key {
                "extends" => {}
                "description" => description = entry.string()?,
                key => {
                    let known =
                        PARAMS.iter().map(|param| param.key).chain(["extends", "description"]);
                    let param = PARAMS.iter().find(|param| param.key == key);
                    entry.turn(param.ok_or_else(|| entry.unknown(known))?, &mut params)?;
                    if let Some(twin) = params::twin(key).and_then(|twin| self.entry(twin)) {
                        let cause =
                            format!("`{name}` has both `{key}` and `{}`; keep one", twin.key);
                        return Err(twin.error(cause));
                    }
                }
            }
        }
        if let Err(error) = Controller::new(params) {
            let culprit = error.keys.iter().find_map(|key| self.entry(key)).unwrap_or(self.header);
            return Err(culprit.error(format!("in `{name}`, {error}")));
        }
        Ok(Preset { name, description, params })
    }
}
