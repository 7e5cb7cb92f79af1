//! Finding the levels among a folder's files, by what each file holds.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::read::{self, godot, unity};
use super::{Disk, Options, Project};
use crate::formats::{AnnotatedLevel, FormatError, extension};

/// What one file turned out to be.
#[derive(Default)]
struct Candidate {
    has_player: bool,
    /// The files that it includes, which are then no levels by themselves.
    parts: Vec<PathBuf>,
}

/// The level files in and below `folder`. One that is broken is among them, so that it is reported.
pub fn discover(folder: &Path, disk: &mut dyn Disk) -> Result<Vec<PathBuf>, FormatError> {
    let fault = |cause: &str| FormatError::new(None, cause).in_file(folder.display());
    let mut files = disk.list(folder, usize::MAX)?;
    let is_add_on = |file: &PathBuf| {
        file.strip_prefix(folder).is_ok_and(|inside| inside.iter().any(|part| part == "addons"))
    };
    files.retain(|file| !is_add_on(file));

    let mut found = Vec::new();
    let mut texts = HashSet::new();
    let mut has_godot_3 = false;
    for file in &files {
        let kind = extension(file);
        let is_possible =
            matches!(kind.as_str(), "tscn" | "unity" | "ldtk" | "tmx" | "tmj" | "world" | "json");
        // An editor's export lies beside its source.
        let is_export =
            matches!(kind.as_str(), "json" | "tmj") && files.contains(&file.with_extension("tmx"));
        if !is_possible || is_export {
            continue;
        }
        let Some(text) = disk.peek(file) else {
            found.extend((kind != "json").then(|| (file.clone(), Candidate::default())));
            continue;
        };
        if kind == "tscn" && godot::is_version_3(&text) {
            has_godot_3 = true;
        } else if let Some(candidate) = candidate(file, &text, disk)
            && texts.insert((file.file_name(), text))
        {
            found.push((file.clone(), candidate));
        }
    }

    let mut levels = without_parts(&found);
    if levels.is_empty() {
        levels = files.into_iter().filter(|file| is_our_own(file, disk)).collect();
    }
    match levels[..] {
        [] if has_godot_3 => Err(fault(godot::VERSION_3)),
        [] => Err(fault("there is no Godot 4, Unity, Tiled, LDtk or feellab level in this folder")),
        _ => Ok(levels),
    }
}

/// The rooms that have the player in them come first.
fn without_parts(found: &[(PathBuf, Candidate)]) -> Vec<PathBuf> {
    let parts: HashSet<_> = found.iter().flat_map(|(_, candidate)| &candidate.parts).collect();
    let mut levels: Vec<_> = found.iter().filter(|(file, _)| !parts.contains(file)).collect();
    levels.sort_by_key(|(_, candidate)| !candidate.has_player);
    levels.into_iter().map(|(file, _)| file.clone()).collect()
}

fn candidate(file: &Path, text: &str, disk: &mut dyn Disk) -> Option<Candidate> {
    let has = |word| text.contains(word);
    let (picture, mentions_tiles) = match extension(file).as_str() {
        "tscn" => (godot::scene(file, text, disk), has("tile_map_data") || has("/tile_data")),
        "unity" if unity::is_in_build(file, disk) => (unity::scene(file, text, disk), true),
        "unity" => return None,
        "json"
            if !(has("\"layerInstances\"") && has("\"defs\"")
                || has("\"tilewidth\"") && has("\"layers\"")) =>
        {
            return None;
        }
        // Tiled keeps the rules of its automapping in maps.
        _ if has("name=\"input_") || has("\"name\":\"input_") => return None,
        _ => {
            let rooms =
                Project::open(file, text, &Options::default(), disk).map(|project| project.rooms);
            let parts =
                rooms.into_iter().flatten().filter_map(|room: read::Room| room.file).collect();
            return Some(Candidate { has_player: true, parts });
        }
    };
    match picture {
        Ok(picture) => {
            let has_player = picture.player_size.is_some();
            picture.is_level.then_some(Candidate { has_player, parts: picture.parts })
        }
        Err(_) => mentions_tiles.then(Candidate::default),
    }
}

fn is_our_own(file: &Path, disk: &dyn Disk) -> bool {
    let read = match extension(file).as_str() {
        "toml" => AnnotatedLevel::from_toml,
        "txt" => AnnotatedLevel::from_grid,
        _ => return false,
    };
    disk.peek(file).is_some_and(|text| read(&text).is_ok())
}
