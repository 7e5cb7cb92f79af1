//! A reader for each format. A reader says what is there, and never what it means.

pub mod godot;
mod ldtk;
mod legend;
mod tiled;
pub mod unity;

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::neighbours::Site;
use super::picture::Picture;
use super::{Options, Read, survey};
use crate::formats::{AnnotatedLevel, FormatError, extension, without_bom};

/// The extensions that say that a file is a level.
pub const EXTENSIONS: [&str; 8] = ["toml", "txt", "ldtk", "tmx", "tmj", "world", "tscn", "unity"];

pub struct Room {
    /// What `--level` calls it, in a format that has rooms.
    pub name: Option<String>,
    pub title: String,
    /// The file that it is in, if not the project's.
    pub file: Option<PathBuf>,
    pub site: Option<Site>,
    pub source: RoomSource,
}

type Reader = Box<dyn Fn(Read) -> Result<Picture, FormatError>>;

pub enum RoomSource {
    Own(Box<AnnotatedLevel>),
    /// A room is read only when it is wanted, so that a broken one does not keep the others shut.
    Foreign(Reader),
}

impl RoomSource {
    fn foreign(reader: impl Fn(Read) -> Result<Picture, FormatError> + 'static) -> Self {
        Self::Foreign(Box::new(reader))
    }

    pub fn picture(&self, read: Read) -> Result<Picture, FormatError> {
        match self {
            Self::Own(_) => Ok(Picture::default()),
            Self::Foreign(reader) => reader(read),
        }
    }
}

pub fn rooms(
    path: &Path,
    text: &str,
    options: &Options,
    read: Read,
) -> Result<Vec<Room>, FormatError> {
    let text = without_bom(text);
    let file = path.to_owned();
    let own_text = text.to_owned();
    let captured = options.captured.clone();
    let own = |level| RoomSource::Own(Box::new(level));
    let source = match (extension(path).as_str(), &options.legend) {
        ("toml", _) => own(AnnotatedLevel::from_toml(text)?),
        ("ldtk", _) => return ldtk::rooms(path, text),
        ("world", _) => return tiled::world(path, text, read),
        ("tmx" | "tmj", _) => RoomSource::foreign(move |read| tiled::map(&file, &own_text, read)),
        ("tscn", _) => RoomSource::foreign(move |read| {
            let of_files = godot::scene(&file, &own_text, captured.as_ref(), read);
            match &captured {
                Some(captured) => survey::over(of_files, &file, captured, read),
                None => of_files,
            }
        }),
        ("unity", _) => RoomSource::foreign(move |read| unity::scene(&file, &own_text, read)),
        ("json", _) => {
            let value: Value = json(text, "JSON")?;
            let has = |key| value.get(key).is_some();
            if has("defs") {
                return ldtk::rooms(path, text);
            } else if has("maps") {
                return tiled::world(path, text, read);
            } else if has("layers") && has("tilewidth") {
                RoomSource::foreign(move |read| tiled::map(&file, &own_text, read))
            } else if has("tilewidth") {
                return Err(refuse(TILESET));
            } else {
                return Err(refuse(if has("ogmoVersion") {
                    "an Ogmo level"
                } else {
                    "JSON of another kind"
                }));
            }
        }
        ("tas" | "ldtkl" | "tsx" | "tsj", _) => {
            return Err(refusal(path).unwrap_or_else(|| refuse("no level")));
        }
        (_, Some(legend)) => {
            let legend = legend.clone();
            RoomSource::foreign(move |read| legend::grid(&own_text, &legend, read))
        }
        ("xml", _) if text.contains("<map") => {
            RoomSource::foreign(move |read| tiled::map(&file, &own_text, read))
        }
        // A grid may have any extension, so another kind is suspected only once that has failed.
        _ => own(AnnotatedLevel::from_grid(text)
            .map_err(|error| refusal(path).or_else(|| by_content(text)).unwrap_or(error))?),
    };
    Ok(vec![Room { name: None, title: stem(path), file: None, site: None, source }])
}

const TILESET: &str = "a Tiled tileset; open a map that uses it";

/// Why a file with this extension is no level that can be read, if its kind is known.
pub fn refusal(path: &Path) -> Option<FormatError> {
    let advice = |text: &str| Some(FormatError::new(None, format!("this is {text}")));
    match extension(path).as_str() {
        "tas" => advice("an input script, where a level should be; --replay plays one"),
        "ldtkl" => advice("one level of an LDtk project; open the .ldtk file, with --level"),
        "tsx" | "tsj" => advice(TILESET),
        "tx" | "tj" => advice("a Tiled template; open a map that uses it"),
        "tiled-project" => advice("a Tiled project; open one of its maps, or a .world file"),
        "tres" | "res" | "godot" | "gd" => advice("part of a Godot project; open a .tscn scene"),
        "scn" => advice("a binary Godot scene; save it as .tscn"),
        "prefab" | "asset" => advice("part of a Unity project; open a .unity scene, or the folder"),
        "yy" | "yyp" => Some(refuse("a GameMaker file")),
        "ogmo" | "oel" | "oep" => Some(refuse("an Ogmo file")),
        "p8" => Some(refuse("a PICO-8 cartridge")),
        "lua" | "js" => Some(refuse("source code")),
        "csv" => Some(refuse("a table of numbers")),
        "png" | "gif" | "jpg" | "bmp" | "ase" | "aseprite" => Some(refuse("an image")),
        _ => None,
    }
}

fn by_content(text: &str) -> Option<FormatError> {
    let starts = [
        ("[gd_", "a Godot file"),
        ("<?xml", "XML"),
        ("<map", "XML"),
        ("{", "JSON"),
        ("%YAML", "YAML"),
    ];
    let (_, kind) = starts.iter().find(|(start, _)| text.trim_start().starts_with(start))?;
    Some(refuse(kind))
}

fn refuse(kind: &str) -> FormatError {
    let known = "LDtk (.ldtk), Tiled (.tmx, .tmj, .json, .world), Godot 4 (.tscn), Unity (.unity) and text grids";
    FormatError::new(None, format!("this is {kind}. The levels that can be read are {known}"))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The file that `reference` names from inside the file `from`.
fn beside(from: &Path, reference: &str) -> PathBuf {
    from.with_file_name("").join(reference.replace('\\', "/"))
}

/// Reads JSON, with the line of a fault.
fn json<T: serde::de::DeserializeOwned>(text: &str, what: &str) -> Result<T, FormatError> {
    serde_json::from_str(without_bom(text))
        .map_err(|error| FormatError::new(error.line(), format!("this is not {what}: {error}")))
}
