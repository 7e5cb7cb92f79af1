//! What must be known of a Godot project before it is run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use super::settings::FILE as SETTINGS_FILE;
use super::tree::Project;
use super::{player, settings, text};
use crate::import::Read;

pub struct Facts {
    /// Every scene, in the order in which to look for the player.
    pub scenes: Vec<PathBuf>,
    /// So many of the first scenes may have a moving body when they run.
    pub with_bodies: usize,
    pub tick_rate: u32,
    pub tile_size: Option<f32>,
    pub is_godot_3: bool,
}

/// Where a player is best measured. The first is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    MainScene,
    /// A room, or a scene that loads rooms.
    HasPlayer,
    HasBodies,
    /// A body with no room round it.
    IsBody,
    NoBodies,
}

/// `root` is the folder that has `project.godot`.
pub fn of(root: &Path, read: Read) -> Facts {
    let file = root.join(SETTINGS_FILE);
    let settings_text = read.peek(&file).unwrap_or_default();
    let settings = settings::parse(&settings_text);
    let mut project = Project::round(&file, read);
    let main_scene = project.main_scene();
    let texts = texts_of(&project, &["tscn", "gd", "cs"]);
    let with_bodies = leading_to_bodies(root, &texts);

    let mut ranked = Vec::new();
    let scenes = project.files(&["tscn", "scn"]);
    for scene in &scenes {
        let tree = with_bodies.contains(&scene).then(|| project.look_at(scene)).flatten();
        let likelihood = match tree {
            _ if Some(scene) == main_scene.as_ref() => Likelihood::MainScene,
            Some(tree) if matches!(tree.kind(), "CharacterBody2D" | "RigidBody2D") => {
                Likelihood::IsBody
            }
            Some(tree) if player::find(&tree).is_some() => Likelihood::HasPlayer,
            // A binary scene cannot be read, and may have anything.
            _ if with_bodies.contains(&scene) || !texts.contains_key(scene) => {
                Likelihood::HasBodies
            }
            _ => Likelihood::NoBodies,
        };
        let name = scene.strip_prefix(root).unwrap_or(scene).to_string_lossy().to_lowercase();
        let is_aside =
            ["addons", "test", "base", "template", "demo"].iter().any(|word| name.contains(word));
        let is_of_add_on = name.starts_with("addons") && likelihood > Likelihood::MainScene;
        ranked.push((
            likelihood.max(if is_of_add_on { Likelihood::IsBody } else { likelihood }),
            is_aside,
            scene.clone(),
        ));
    }
    ranked.sort();
    Facts {
        with_bodies: ranked
            .iter()
            .filter(|(likelihood, ..)| *likelihood < Likelihood::NoBodies)
            .count(),
        scenes: ranked.into_iter().map(|(.., scene)| scene).collect(),
        tick_rate: text::number(&settings, "physics/common/physics_ticks_per_second")
            .map_or(60, |rate| rate as u32),
        tile_size: project.tile_size().map(|[width, _]| width),
        is_godot_3: settings_text
            .lines()
            .any(|line| matches!(line.trim(), "config_version=3" | "config_version=4")),
    }
}

/// The player's settings in its own scene, and in each scene that changes them.
pub fn player_settings(root: &Path, read: Read) -> Vec<(PathBuf, Vec<String>)> {
    let mut project = Project::round(&root.join(SETTINGS_FILE), read);
    let own =
        player::of_project(&mut project).map(|(scene, player)| (scene, player::settings(&player)));
    let texts = texts_of(&project, &["tscn"]);
    let mut all = Vec::new();
    for scene in leading_to_bodies(root, &texts) {
        let tree = project.look_at(scene);
        let settings = tree.as_ref().and_then(player::find).map(player::settings);
        let differs = |settings: &Vec<String>| own.as_ref().is_none_or(|(_, own)| own != settings);
        all.extend(settings.filter(differs).map(|settings| (scene.clone(), settings)));
    }
    all.into_iter().chain(own).collect()
}

fn texts_of(project: &Project, extensions: &[&str]) -> HashMap<PathBuf, String> {
    let files = project.files(extensions).into_iter();
    files.filter_map(|file| Some((file.clone(), project.peek(&file)?))).collect()
}

/// The scenes with a moving body in them, and the files that name one of those, however indirectly.
fn leading_to_bodies<'a>(root: &Path, texts: &'a HashMap<PathBuf, String>) -> Vec<&'a PathBuf> {
    let has_body = |text: &str| {
        ["type=\"CharacterBody2D\"", "type=\"RigidBody2D\""].iter().any(|kind| text.contains(kind))
    };
    let quoted = |text: &'a str| {
        text.split('"').filter(|part| part.starts_with("res://") || part.starts_with("uid://"))
    };
    let mut users: HashMap<&str, Vec<&PathBuf>> = HashMap::new();
    for (file, text) in texts {
        quoted(text).for_each(|name| users.entry(name).or_default().push(file));
    }
    let mut found: Vec<_> =
        texts.iter().filter(|(_, text)| has_body(text)).map(|(file, _)| file).collect();
    let mut next = 0;
    while let Some(&file) = found.get(next) {
        let path = format!(
            "res://{}",
            crate::formats::with_slashes(file.strip_prefix(root).unwrap_or(file))
        );
        let uid = texts[file].lines().next().and_then(|heading| quoted(heading).next());
        for user in [Some(path.as_str()), uid]
            .into_iter()
            .flatten()
            .filter_map(|name| users.get(name))
            .flatten()
        {
            if !found.contains(user) {
                found.push(user);
            }
        }
        next += 1;
    }
    found
}
