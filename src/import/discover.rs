//! Finding the rooms among a folder's files, by what each file holds.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

use super::picture::Picture;
use super::read::{godot, unity};
use super::{Disk, Options, Project, manifest, words};
use crate::formats::names::without_number;
use crate::formats::{FormatError, extension};
use crate::sim::Tile;

/// Why a scene or a map is not taken as a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PassedOver {
    Part,
    Base,
    Test,
    NotInBuild,
    Menu,
    TooSmall,
    NoGround,
    AddOn,
    Copy,
    RuleMap,
    Godot3,
    Binary,
    OurOwn,
}

pub struct Found {
    /// Those with the player in them come first. One that is broken is among them, so that it is reported.
    pub rooms: Vec<PathBuf>,
    pub passed_over: Vec<(PassedOver, PathBuf)>,
}

/// Looks through the files in and below `folder`.
pub fn discover(folder: &Path, disk: &mut dyn Disk) -> Result<Found, FormatError> {
    let files = disk.list(folder, usize::MAX)?;
    let inside = |file: &Path| file.strip_prefix(folder).unwrap_or(file).to_owned();
    let mut rooms = Vec::new();
    let mut passed_over = Vec::new();
    let mut seen = HashSet::new();
    let (own, foreign): (Vec<_>, Vec<_>) =
        files.iter().filter(|file| is_candidate(file, disk)).partition(|file| is_our_format(file));
    for file in foreign {
        let text = disk.peek(file).unwrap_or_default();
        // An editor's export lies beside its source.
        let is_export = matches!(extension(file).as_str(), "json" | "tmj")
            && files.contains(&file.with_extension("tmx"));
        let is_copy = !text.is_empty() && !seen.insert((file.file_name(), text.clone()));
        let examined = if inside(file).iter().any(|part| part == "addons") {
            Err(PassedOver::AddOn)
        } else if is_export || is_copy {
            Err(PassedOver::Copy)
        } else {
            examine(file, &text, disk)
        };
        match examined {
            Ok(picture) => rooms.push((file.clone(), picture)),
            Err(reason) => passed_over.push((reason, file.clone())),
        }
    }

    let is_test = |file: &Path| {
        let words = words::words(&inside(file).to_string_lossy());
        words.iter().any(|word| word == "test" || word == "tests")
    };
    let stem = |file: &Path| {
        without_number(&file.file_stem().unwrap_or_default().to_string_lossy()).to_owned()
    };
    let reason = |file: &Path| {
        let mut real = rooms.iter().filter(|(other, _)| !is_test(other));
        if real.clone().any(|(_, other)| other.parts.iter().any(|part| part == file)) {
            return Some(PassedOver::Part);
        }
        // `level_2` may inherit from `level_1`, which is then still a room.
        let is_heir = |(heir, other): &(PathBuf, Picture)| {
            other.base.as_deref() == Some(file) && stem(heir) != stem(file)
        };
        let base = real.clone().any(is_heir).then_some(PassedOver::Base);
        let test = (is_test(file) && real.next().is_some()).then_some(PassedOver::Test);
        base.or(test).filter(|_| !is_loaded(file, &files, disk))
    };
    let mut kept = Vec::new();
    for (file, picture) in &rooms {
        match reason(file) {
            Some(reason) => passed_over.push((reason, file.clone())),
            None => kept.push((picture.player_size.is_none(), file.clone())),
        }
    }
    kept.sort_by_key(|&(lacks_player, _)| lacks_player);
    let mut rooms: Vec<_> = kept.into_iter().map(|(_, file)| file).collect();
    if rooms.is_empty() {
        rooms.extend(own.into_iter().cloned());
    } else {
        passed_over.extend(own.into_iter().map(|file| (PassedOver::OurOwn, file.clone())));
    }
    passed_over.sort();
    Ok(Found { rooms, passed_over })
}

fn is_our_format(file: &Path) -> bool {
    matches!(extension(file).as_str(), "txt" | "toml")
}

/// Whether a file is a scene, or looks like a level even if it has a fault.
fn is_candidate(file: &Path, disk: &dyn Disk) -> bool {
    let text = || disk.peek(file).unwrap_or_default();
    match extension(file).as_str() {
        "tscn" | "scn" | "unity" | "ldtk" | "tmx" | "tmj" | "world" => true,
        "json" => {
            let text = text();
            let has = |key| text.contains(&format!("\"{key}\""));
            // Some of these keys come first in their files, so they are there even in one that is cut short.
            let is_ldtk = has("defs") && (has("layerInstances") || has("jsonVersion"));
            is_ldtk || (has("layers") && (has("tilewidth") || has("infinite")))
        }
        "toml" => {
            let is_map = |line: &str| {
                line.split('=')
                    .next()
                    .is_some_and(|key| key.trim_matches([' ', '\u{feff}']) == "map")
            };
            let is_survey = extension(&file.with_extension("")) == "tscn";
            !file.ends_with(manifest::FILE)
                && !is_survey
                && text().lines().any(|line| is_map(line) && line.contains(['"', '\'']))
        }
        "txt" => {
            let symbols: Vec<_> = text().chars().filter(|symbol| !symbol.is_whitespace()).collect();
            let tiles = symbols
                .iter()
                .filter(|&&symbol| symbol == 'P' || Tile::from_symbol(symbol).is_some());
            symbols.contains(&Tile::Solid.symbol()) && 4 * tiles.count() >= 3 * symbols.len()
        }
        _ => false,
    }
}

/// What a room is made of, or why the file is none. A file that cannot be read counts as a room.
fn examine(file: &Path, text: &str, disk: &mut dyn Disk) -> Result<Picture, PassedOver> {
    let scene = match extension(file).as_str() {
        "scn" => return Err(PassedOver::Binary),
        "tscn" if godot::is_version_3(text) => return Err(PassedOver::Godot3),
        "tscn" => match godot::scene(file, text, None, disk) {
            Err(_) if godot::is_surely_no_room(text) => return Err(PassedOver::NoGround),
            scene => scene,
        },
        "unity" if unity::is_in_build(file, disk) => unity::scene(file, text, disk),
        "unity" => return Err(PassedOver::NotInBuild),

        _ => {
            let project = Project::open(file, text, &Options::default(), disk);
            let rooms = project.map(|project| project.rooms).unwrap_or_default();
            if let [room] = &rooms[..]
                && room.source.picture(disk).is_ok_and(|picture| is_rule_map(&picture))
            {
                return Err(PassedOver::RuleMap);
            }
            let mut picture = Picture::default();
            picture.parts = rooms.into_iter().filter_map(|room| room.file).collect();
            picture.player_size = Some([0.0; 2]);
            return Ok(picture);
        }
    };
    let mut picture = scene.unwrap_or_default();
    picture.layers = Vec::new();
    picture.no_room.map_or(Ok(picture), Err)
}

/// Tiled keeps the rules of its automapping in maps, with layers for the input and the output.
fn is_rule_map(picture: &Picture) -> bool {
    let names = picture.layers.iter().filter_map(|layer| layer.label.name().split_once('_'));
    let starts: Vec<_> = names.map(|(start, _)| without_number(start).to_lowercase()).collect();
    let has = |wanted: &str| starts.iter().any(|start| start.trim_end_matches("not") == wanted);
    has("input") && has("output")
}

/// Whether the game starts in this scene, or one of its scripts names it.
fn is_loaded(scene: &Path, files: &[PathBuf], disk: &dyn Disk) -> bool {
    let name = format!("/{}\"", scene.file_name().unwrap_or_default().display());
    let text = disk.peek(scene).unwrap_or_default();
    let uid = text
        .lines()
        .next()
        .and_then(|line| line.split('"').find(|part| part.starts_with("uid://")));
    let is_in_build = extension(scene) == "unity" && unity::has_build_list(scene, disk);
    let loaders =
        files.iter().filter(|file| matches!(extension(file).as_str(), "godot" | "gd" | "cs"));
    let mut texts = loaders.filter_map(|file| disk.peek(file));
    is_in_build
        || texts.any(|text| text.contains(&name) || uid.is_some_and(|uid| text.contains(uid)))
}

impl fmt::Display for PassedOver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Part => "it is a part of another room",
            Self::Base => "it is the base that other rooms inherit",
            Self::Test => "it is named as a test, and the game does not load it",
            Self::NotInBuild => "it is not in the build",
            Self::Menu => "it is a menu",
            Self::TooSmall => "it has no player and little ground",
            Self::NoGround => "it has no ground",
            Self::AddOn => "it belongs to an add-on",
            Self::Copy => "it is a copy or an export of another file",
            Self::RuleMap => "it holds rules for Tiled's automapping",
            Self::Godot3 => godot::VERSION_3,
            Self::Binary => "it is a binary Godot scene; save it as .tscn",
            Self::OurOwn => "it is a feellab level, and the game has rooms of its own",
        })
    }
}
