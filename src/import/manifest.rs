//! `feellab.toml`: a project's answers, so that they need not be typed each time.

use std::path::{Path, PathBuf};

use super::game_table::Game;
use super::{Mapping, Options, ReadAs};
use crate::formats::FormatError;
use crate::formats::table::{Document, Entry};
use crate::formats::typed::LARGEST_WINDOW;
use crate::sim::dial::did_you_mean_or_list;

pub const FILE: &str = "feellab.toml";

const KEYS: [&str; 10] = [
    "levels",
    "presets",
    "preset",
    "min_window",
    "strict",
    "layers",
    "legend",
    "map",
    "reach",
    "rooms",
];
const ROOM_KEYS: [&str; 7] = ["from", "to", "min_window", "no_route", "layers", "map", "reach"];

#[derive(Debug, Default, PartialEq)]
pub struct Manifest {
    /// The folder that it is in, from which its paths count. It is empty for the current one.
    pub root: PathBuf,
    /// Files, or patterns for them.
    pub levels: Vec<String>,
    pub presets_file: Option<String>,
    pub presets: Vec<String>,
    pub is_strict: bool,
    pub game: Game,
    pub for_all: Answers,
    /// Each with the line that it starts on.
    rooms: Vec<(String, usize, Answers)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answers {
    pub options: Options,
    pub min_window: Option<usize>,
    pub reach: Vec<String>,
    /// The room is meant to be closed to these presets, as a gate for a later move is.
    pub no_route: bool,
}

impl Manifest {
    pub fn parse(text: &str, root: &Path) -> Result<Self, FormatError> {
        let document = Document::parse(text, 1..=1)?;
        let mut manifest = Self { root: root.to_owned(), ..Self::default() };
        for entry in document.entries() {
            match entry.key {
                "levels" => manifest.levels = texts(entry)?,
                "presets" => manifest.presets_file = Some(entry.string()?),
                "preset" => manifest.presets = texts(entry)?,
                "strict" => manifest.is_strict = entry.read("true or false")?,
                key if Game::KEYS.contains(&key) => manifest.game.take(entry)?,
                "rooms" => {
                    for room in table(entry)? {
                        let mut answers = Answers::default();
                        table(room)?.try_for_each(|entry| answers.take(entry, &ROOM_KEYS))?;
                        manifest.rooms.push((room.key.to_owned(), room.line(), answers));
                    }
                }
                _ => manifest.for_all.take(entry, &[&KEYS[..], &Game::KEYS].concat())?,
            }
        }
        let legend = &mut manifest.for_all.options.legend;
        *legend = legend.take().map(|legend| root.join(legend));
        Ok(manifest)
    }

    pub fn path(&self) -> PathBuf {
        self.root.join(FILE)
    }

    /// The answers for a room that goes by any of `names`.
    pub fn answers(&self, names: &[&str]) -> Answers {
        let own = self.rooms.iter().find(|(key, ..)| names.iter().any(|name| is_same(name, key)));
        own.map_or_else(
            || self.for_all.clone(),
            |(_, _, own)| Answers {
                options: own.options.or(&self.for_all.options),
                min_window: own.min_window.or(self.for_all.min_window),
                reach: if own.reach.is_empty() { &self.for_all } else { own }.reach.clone(),
                no_route: own.no_route,
            },
        )
    }

    /// The key under `rooms` for a room that goes by any of `names`: the one in use, or else the first.
    pub fn key_for<'a>(&'a self, names: &[&'a str]) -> &'a str {
        let mut keys = self.rooms.iter().map(|(key, ..)| key.as_str());
        keys.find(|key| names.iter().any(|name| is_same(name, key))).unwrap_or(names[0])
    }

    /// Refuses answers for a room that is not there, since they would silently count for nothing.
    pub fn check_rooms(&self, names: &[&str]) -> Result<(), FormatError> {
        let stray =
            self.rooms.iter().find(|(key, ..)| !names.iter().any(|name| is_same(name, key)));
        stray.map_or(Ok(()), |(key, line, _)| {
            let cause = format!("there is no room `{key}`{}", did_you_mean_or_list(key, names));
            Err(FormatError::new(*line, cause).in_file(self.path().display()))
        })
    }

    /// The options of the project and of each room.
    pub fn all_options(&self) -> impl Iterator<Item = &Options> {
        let of_rooms = self.rooms.iter().map(|(_, _, answers)| &answers.options);
        [&self.for_all.options].into_iter().chain(of_rooms)
    }
}

impl Answers {
    fn take(&mut self, entry: Entry, keys: &[&str]) -> Result<(), FormatError> {
        let place = || {
            let tile = entry.read("").map(|[column, row]: [i32; 2]| format!("{column},{row}"));
            tile.or_else(|_| entry.read("a name in quotes, or [column, row]"))
        };
        match entry.key {
            key if !keys.contains(&key) => return Err(entry.unknown(keys.iter().copied())),
            "from" => self.options.from = Some(place()?),
            "to" => self.options.to = Some(place()?),
            "reach" => self.reach = texts(entry)?,
            "layers" => self.options.layers = texts(entry)?,
            "legend" => self.options.legend = Some(entry.string()?.into()),
            "no_route" => self.no_route = entry.read("true or false")?,
            "min_window" => {
                let ticks = entry.read::<f64>("").ok().filter(|ticks| ticks.fract() == 0.0);
                let ticks = ticks
                    .map(|ticks| ticks as usize)
                    .filter(|ticks| (1..=LARGEST_WINDOW).contains(ticks));
                let refuse = || {
                    entry.error(format!(
                        "`min_window` must be a whole number of ticks from 1 to {LARGEST_WINDOW}"
                    ))
                };
                self.min_window = Some(ticks.ok_or_else(refuse)?);
            }
            _ => {
                for mapping in table(entry)? {
                    let target =
                        ReadAs::parse(&mapping.string()?).map_err(|cause| mapping.error(cause))?;
                    self.options.map.push(Mapping { name: mapping.key.to_owned(), target });
                }
            }
        }
        Ok(())
    }
}

fn is_same(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

/// One text, or a list of them.
fn texts(entry: Entry) -> Result<Vec<String>, FormatError> {
    entry
        .items()
        .map_or_else(|| Ok(vec![entry.string()?]), |items| items.map(Entry::string).collect())
}

fn table(entry: Entry<'_>) -> Result<impl Iterator<Item = Entry<'_>>, FormatError> {
    entry.table().ok_or_else(|| entry.error(format!("`{}` must be a table", entry.key)))
}
