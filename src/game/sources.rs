//! Which of a game's files hold its character's numbers.

use std::path::{Path, PathBuf};

use super::Source;
use crate::formats::extension;
use crate::import::{Disk, unity_guid};

const MOST_FILES: usize = 200;
const CODE: [&str; 12] = ["gd", "cs", "lua", "py", "js", "ts", "rs", "cpp", "c", "h", "java", "hx"];
const DATA: [&str; 5] = ["tscn", "tres", "prefab", "unity", "asset"];

/// Whether the file stores values for a script's fields, which win over the script's own.
pub fn is_data(path: &Path) -> bool {
    DATA.contains(&extension(path).as_str())
}

/// A Godot player's scene, and the scenes, resources and scripts that it is made of.
pub fn of_scene(root: &Path, scene: &Path, disk: &dyn Disk) -> Vec<Source> {
    let mut sources: Vec<Source> = Vec::new();
    let mut waiting = vec![scene.to_owned()];
    while let Some(path) = waiting.pop().filter(|_| sources.len() < MOST_FILES) {
        let is_new = sources.iter().all(|source| source.path != path);
        let Some(text) = disk.peek(&root.join(&path)).filter(|_| is_new) else { continue };
        // A script may name the levels that it goes to, and those are no part of the player.
        let kinds: &[_] =
            if is_data(&path) { &["gd", "cs", "tres", "tscn"] } else { &["gd", "tres"] };
        let named = text
            .split("\"res://")
            .skip(1)
            .filter_map(|rest| rest.split('"').next())
            .map(PathBuf::from);
        waiting.extend(named.filter(|path| kinds.contains(&extension(path).as_str())));
        sources.push(Source { path, text });
    }
    sources
}

/// In any other engine: the scripts that speak of jumping or gravity, and the Unity files that use those.
pub fn of_folder(root: &Path, disk: &dyn Disk) -> Vec<Source> {
    let files = disk.list(root, usize::MAX).unwrap_or_default();
    let read = |file: &PathBuf| {
        Some(Source { path: file.strip_prefix(root).ok()?.to_owned(), text: disk.peek(file)? })
    };
    let is_about_moving = |source: &Source| {
        let text = source.text.to_lowercase();
        // A library, or a bundle of the whole game, is much longer than any one script.
        text.len() < 100_000 && (text.contains("jump") || text.contains("gravity"))
    };
    let code = files.iter().filter(|file| CODE.contains(&extension(file).as_str()));
    let mut sources: Vec<_> =
        code.filter_map(read).filter(is_about_moving).take(MOST_FILES).collect();

    let guid = |source: &Source| {
        let meta = disk.peek(&root.join(&source.path).with_extension("cs.meta"))?;
        unity_guid(&meta)
    };
    let guids: Vec<_> = sources.iter().filter_map(guid).collect();
    let uses_one = |source: &Source| {
        source.path.ends_with("Physics2DSettings.asset")
            || guids.iter().any(|guid| source.text.contains(guid))
    };
    sources.extend(
        files
            .iter()
            .filter(|file| is_data(file) && !guids.is_empty())
            .filter_map(read)
            .filter(uses_one)
            .take(MOST_FILES),
    );
    sources
}
