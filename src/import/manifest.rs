//! `feellab.toml`: a project's answers, so that they need not be typed each time.

use std::path::{Path, PathBuf};

use super::game_table::Game;
use super::options::Captured;
use super::{Link, Mapping, Options, ReadAs};
use crate::formats::table::{Document, Entry};
use crate::formats::typed::LARGEST_WINDOW;
use crate::formats::{FormatError, quoted, save, without_bom};
use crate::sim::dial::did_you_mean_or_list;
use crate::sim::{Params, params};

pub const FILE: &str = "feellab.toml";

const KEYS: [&str; 12] = [
    "spring_height",
    "levels",
    "presets",
    "preset",
    "min_window",
    "strict",
    "layers",
    "legend",
    "map",
    "things",
    "reach",
    "rooms",
];
const ROOM_KEYS: [&str; 8] =
    ["from", "to", "min_window", "no_route", "layers", "map", "things", "reach"];

#[derive(Debug, Default, PartialEq)]
pub struct Manifest {
    /// The folder that it is in, from which its paths count. It is empty for the current one.
    pub root: PathBuf,
    /// Files, or patterns for them.
    pub levels: Vec<String>,
    pub presets_file: Option<String>,
    pub presets: Vec<String>,
    pub is_strict: bool,
    /// How high the game's springs throw the player, in tiles.
    pub spring_height: Option<f32>,
    pub game: Game,
    pub for_all: Answers,
    /// Each with an error that marks its name, in case there is no such room.
    rooms: Vec<(String, FormatError, Answers)>,
    text: String,
}

/// One line of the file that settles a doubt.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    From(String),
    To(String),
    /// What things of this name are, in every room.
    Map(String, ReadAs),
    /// The player of this name moves in this room as it did in the capture.
    SamePlayer(String),
    SpringHeight(f32),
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
        let mut manifest = Self { root: root.to_owned(), text: text.to_owned(), ..Self::default() };
        for entry in document.entries() {
            match entry.key {
                "levels" => manifest.levels = entry.strings()?,
                "presets" => manifest.presets_file = Some(entry.string()?),
                "preset" => manifest.presets = entry.strings()?,
                "strict" => manifest.is_strict = entry.read("true or false")?,
                "spring_height" => {
                    let mut params = Params::TIGHT;
                    entry.turn(
                        params::find(entry.key).map_err(|error| entry.error(error))?,
                        &mut params,
                    )?;
                    manifest.spring_height = Some(params.spring_height);
                }
                key if Game::KEYS.contains(&key) => manifest.game.take(entry)?,
                "rooms" => {
                    for room in table(entry)? {
                        let mut answers = Answers::default();
                        table(room)?.try_for_each(|entry| answers.take(entry, &ROOM_KEYS))?;
                        manifest.rooms.push((room.key.to_owned(), room.key_error(""), answers));
                    }
                }
                _ => manifest.for_all.take(entry, &[&KEYS[..], &Game::KEYS].concat())?,
            }
        }
        let Game { pixels_per_tile, measured_in, .. } = &manifest.game;
        let captured = |pixels_per_tile| Captured {
            game: root.to_owned(),
            pixels_per_tile,
            scene: measured_in.clone(),
        };
        manifest.for_all.options.captured = pixels_per_tile.map(captured);
        let legend = &mut manifest.for_all.options.legend;
        *legend = legend.take().map(|legend| root.join(legend));
        Ok(manifest)
    }

    pub fn path(&self) -> PathBuf {
        self.root.join(FILE)
    }

    fn room(&self, names: &[String]) -> Option<&(String, FormatError, Answers)> {
        names.iter().find_map(|name| self.rooms.iter().find(|(key, ..)| is_same(name, key)))
    }

    /// The answers for a room that goes by any of `names`.
    pub fn answers(&self, names: &[String]) -> Answers {
        let own = self.room(names);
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

    /// The tables, the key and the value of an answer about the room that goes by any of `names`.
    pub fn entry_for<'a>(
        &'a self,
        answer: &'a Answer,
        names: &'a [String],
    ) -> (Vec<&'a str>, &'a str, String) {
        let room = self.room(names).map_or(&names[0], |(key, ..)| key).as_str();
        match answer {
            Answer::From(place) => (vec!["rooms", room], "from", quoted(place)),
            Answer::To(place) => (vec!["rooms", room], "to", quoted(place)),
            // Platforms of one name may have another speed in each room.
            Answer::Map(name, speed @ ReadAs::Speed(_)) => {
                (vec!["rooms", room, "map"], name, quoted(&speed.to_string()))
            }
            Answer::Map(name, read_as) => (vec!["map"], name, quoted(&read_as.to_string())),
            Answer::SamePlayer(name) => {
                (vec!["rooms", room, "map"], name, quoted(&ReadAs::AsIs.to_string()))
            }
            Answer::SpringHeight(tiles) => (Vec::new(), "spring_height", tiles.to_string()),
        }
    }

    /// The same as a line for the top of the file, or else for a table that the file already has.
    pub fn line_for(&self, answer: &Answer, names: &[String]) -> String {
        let (tables, key, value) = self.entry_for(answer, names);
        let table: Vec<_> = tables.into_iter().map(save::key).collect();
        let line = format!("{} = {value}", save::key(key));
        let dotted = [&table[..], std::slice::from_ref(&line)].concat().join(".");
        let fits =
            Self::parse(&format!("{dotted}\n{}", without_bom(&self.text)), &self.root).is_ok();
        if fits || table.is_empty() {
            dotted
        } else {
            format!("{line}  # in the table [{}]", table.join("."))
        }
    }

    /// Refuses answers for a room that is not there, since they would silently count for nothing.
    pub fn check_rooms(&self, names: &[&str]) -> Result<(), FormatError> {
        let stray =
            self.rooms.iter().find(|(key, ..)| !names.iter().any(|name| is_same(name, key)));
        stray.map_or(Ok(()), |(key, place, _)| {
            let cause = format!("there is no room `{key}`{}", did_you_mean_or_list(key, names));
            Err(place.clone().with_cause(&cause).in_file(self.path().display()))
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
            "reach" => self.reach = entry.strings()?,
            "layers" => self.options.layers = entry.strings()?,
            "legend" => self.options.legend = Some(entry.string()?.into()),
            "no_route" => self.no_route = entry.read("true or false")?,
            "things" => {
                for named in table(entry)? {
                    for rule in named.strings()? {
                        let link = Link::parse(&rule).map_err(|cause| named.error(cause))?;
                        self.options.links.push((named.key.to_owned(), link));
                    }
                }
            }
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

fn table(entry: Entry<'_>) -> Result<impl Iterator<Item = Entry<'_>>, FormatError> {
    entry.table().ok_or_else(|| entry.error(format!("`{}` must be a table", entry.key)))
}
