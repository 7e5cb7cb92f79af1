//! What `feellab.toml` keeps of a capture.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;

use crate::formats::table::Entry;
use crate::formats::{FormatError, printable, quoted};
use crate::sim::Params;
use crate::sim::params::find;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Game {
    pub tick_rate: Option<u32>,
    pub pixels_per_tile: Option<f32>,
    /// The player's scene, node or source file, if it was named.
    pub player: Option<String>,
    /// The scene in which the player was measured.
    pub measured_in: Option<String>,
    /// The key that was found for each of `left`, `right`, `jump`, `dash` and `run`.
    pub keys: BTreeMap<String, String>,
    /// How the character moved while its numbers had the values in `links`.
    pub measured: Option<Params>,
    /// The keys of `measured` that the user stated, and that no test saw.
    pub stated: Vec<String>,
    pub links: Vec<Link>,
    /// Every number that a capture has linked, so that a link which the user deletes stays deleted.
    /// A capture by 684eabe or earlier, whose links were guesses, has no such list.
    pub found: Option<Vec<String>>,
    /// The tests in which the lab did not follow the character.
    pub unfollowed: Vec<String>,
    /// The player's files as they were. A capture by 684eabe or earlier has no such record.
    pub files: Option<Vec<Fingerprint>>,
}

/// A hash of the part of a file that decides how the player moves.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fingerprint {
    pub file: String,
    pub part: Part,
    pub hash: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// All of a script but its comments.
    Code,
    /// The numbers in it that the player's scripts mention.
    Numbers,
    /// The player's fields in a scene.
    Player,
}

impl Fingerprint {
    pub fn toml(&self) -> String {
        let part = format!("{:?}", self.part).to_lowercase();
        let keys = [("file", &self.file), ("part", &part), ("hash", &self.hash)];
        inline_table(keys.into_iter().map(|(key, value)| (key, quoted(value))))
    }
}

/// One number in the game's files, and what it does.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub place: Place,
    pub value: f64,
    pub effect: Effect,
    /// What the declaration of its field allows.
    pub is_whole: bool,
    pub limits: Option<[f64; 2]>,
}

/// Where a number is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    /// Its function, node or object.
    pub scope: Option<String>,
    pub name: String,
    /// Which of the numbers of that name it is, from 1. They are counted in its scope, or else in its file.
    pub nth: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// It is this quantity, by its name and its value. Links of one quantity change together.
    Named { quantity: String, unit: String },
    /// The game was run with each of the values in `tried`. Links of one group change together.
    Proved { tried: Vec<f64>, follows: BTreeMap<String, Follow>, group: Option<usize> },
}

/// How a parameter follows a number.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged)]
pub enum Follow {
    /// It is in proportion to this power of the number.
    Power(f64),
    /// It is in proportion to these, which go with the values that were tried.
    Table(Vec<f64>),
}

/// A link as the file has it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenLink {
    file: String,
    #[serde(rename = "in")]
    scope: Option<String>,
    name: String,
    nth: Option<usize>,
    value: f64,
    quantity: Option<String>,
    #[serde(default)]
    unit: String,
    #[serde(default)]
    tried: Vec<f64>,
    #[serde(default)]
    follows: BTreeMap<String, Follow>,
    group: Option<usize>,
    #[serde(default)]
    whole: bool,
    limits: Option<[f64; 2]>,
}

impl Game {
    /// The `new` links that the user has not deleted before, and the names in `found` of all that they have.
    pub fn without_deleted(&self, new: &[Link]) -> (Vec<Link>, Vec<String>) {
        let mut deleted = self.found.clone().unwrap_or_default();
        deleted.retain(|id| self.links.iter().all(|link| link.place.to_string() != *id));
        let kept = new.iter().filter(|link| !deleted.contains(&link.place.to_string()));
        (kept.cloned().collect(), deleted)
    }

    pub(super) const KEYS: [&str; 11] = [
        "files",
        "tick_rate",
        "pixels_per_tile",
        "player",
        "measured_in",
        "keys",
        "measured",
        "stated",
        "links",
        "found",
        "unfollowed",
    ];

    /// What every verdict with this character rests on, if its capture was not exact.
    pub fn caveat(&self) -> Option<String> {
        let tests = printable(&self.unfollowed.join(", "));
        (!tests.is_empty()).then(|| format!("the lab moves unlike your character in: {tests}"))
    }

    pub(super) fn take(&mut self, entry: Entry) -> Result<(), FormatError> {
        const NAMES: &str = "a list of names";
        match entry.key {
            "tick_rate" => self.tick_rate = Some(entry.read("a whole number")?),
            "unfollowed" => self.unfollowed = entry.read(NAMES)?,
            "stated" => self.stated = entry.read(NAMES)?,
            "found" => self.found = Some(entry.read(NAMES)?),
            "files" => self.files = Some(entry.read("a list as a capture wrote it")?),
            "keys" => self.keys = entry.read("a table of names")?,
            "player" => self.player = Some(entry.string()?),
            "measured_in" => self.measured_in = Some(entry.string()?),
            "pixels_per_tile" => {
                let pixels = Some(entry.read::<f32>("a number")?)
                    .filter(|pixels| pixels.is_normal() && *pixels > 0.0);
                self.pixels_per_tile =
                    Some(pixels.ok_or_else(|| entry.error("`pixels_per_tile` must be above 0"))?);
            }
            "links" => {
                let items = entry.items().ok_or_else(|| entry.error("`links` must be a list"))?;
                self.links = items.map(Link::read).collect::<Result<_, _>>()?;
            }
            _ => {
                let mut params = Params::TIGHT;
                for setting in
                    entry.table().ok_or_else(|| entry.error("`measured` must be a table"))?
                {
                    setting.turn(
                        find(setting.key).map_err(|error| setting.key_error(error))?,
                        &mut params,
                    )?;
                }
                self.measured = Some(params);
            }
        }
        Ok(())
    }
}

/// `params` as the value of `measured`.
pub fn measured_toml(params: &Params) -> String {
    let settings: Vec<_> = params
        .changes_from(Params::TIGHT)
        .map(|param| format!("{} = {}", param.key, param.toml(params)))
        .collect();
    format!("{{ {} }}", settings.join(", "))
}

impl Link {
    fn read(entry: Entry) -> Result<Self, FormatError> {
        let written: WrittenLink =
            entry.read("a list of tables with file, name, value, quantity and unit")?;
        let WrittenLink { file, scope, name, nth, value, tried, follows, group, .. } = written;
        let is_sound = |(key, follow): (&String, &Follow)| {
            let fits = match follow {
                Follow::Power(power) => power.is_finite(),
                Follow::Table(values) => {
                    values.len() == tried.len() && values.iter().all(|value| *value > 0.0)
                }
            };
            fits && find(key).is_ok_and(|param| param.kind.is_continuous())
        };
        let grows =
            tried.windows(2).all(|pair| 0.0 < pair[0].abs() && pair[0].abs() < pair[1].abs());
        let effect = match written.quantity {
            Some(quantity) => Effect::Named { quantity, unit: written.unit },
            None if tried.len() > 1 && grows && follows.iter().all(is_sound) => {
                Effect::Proved { tried, follows, group }
            }
            None => {
                let cause = format!(
                    "the link of `{name}` needs a `quantity`, or `tried` and `follows` as a capture wrote them"
                );
                return Err(entry.error(cause));
            }
        };
        let place = Place { file, scope, name, nth: nth.unwrap_or(1) };
        Ok(Self { place, value, effect, is_whole: written.whole, limits: written.limits })
    }

    pub fn toml(&self) -> String {
        let Place { file, scope, name, nth } = &self.place;
        let mut keys = vec![("file", quoted(file))];
        keys.extend(scope.as_deref().map(|scope| ("in", quoted(scope))));
        keys.push(("name", quoted(name)));
        keys.extend((*nth > 1).then(|| ("nth", nth.to_string())));
        keys.push(("value", format!("{:?}", self.value)));
        match &self.effect {
            Effect::Named { quantity, unit } => {
                keys.insert(0, ("quantity", quoted(quantity)));
                keys.push(("unit", quoted(unit)));
            }
            Effect::Proved { tried, follows, group } => {
                let follows = follows.iter().map(|(key, follow)| match follow {
                    Follow::Power(power) => (key.as_str(), format!("{power:?}")),
                    Follow::Table(values) => (key.as_str(), format!("{values:?}")),
                });
                keys.push(("follows", inline_table(follows)));
                keys.push(("tried", format!("{tried:?}")));
                keys.extend(group.map(|group| ("group", group.to_string())));
            }
        }
        keys.extend(self.is_whole.then(|| ("whole", true.to_string())));
        keys.extend(self.limits.map(|limits| ("limits", format!("{limits:?}"))));
        inline_table(keys.into_iter())
    }
}

pub fn inline_table<'a>(keys: impl Iterator<Item = (&'a str, String)>) -> String {
    let keys: Vec<_> = keys.map(|(key, value)| format!("{key} = {value}")).collect();
    format!("{{ {} }}", keys.join(", "))
}

/// Such as `speed of Hero in room.tscn`.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        if self.nth > 1 {
            write!(f, " #{}", self.nth)?;
        }
        if let Some(scope) = &self.scope {
            write!(f, " of {scope}")?;
        }
        write!(f, " in {}", self.file)
    }
}
