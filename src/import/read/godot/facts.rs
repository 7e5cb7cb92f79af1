//! What a capture needs to know of a Godot project, read without running it.

use std::path::{Path, PathBuf};

pub use super::settings::FILE as SETTINGS_FILE;
use super::tree::Project;
use super::{player, settings, text};
use crate::import::Read;

pub struct Facts {
    /// The scene whose root is the player, or else one that has the player inside it.
    pub player: Option<PathBuf>,
    pub actions: Vec<String>,
    pub tick_rate: u32,
    pub gravity: f32,
    pub tile_size: Option<f32>,
}

/// `root` is the folder that has `project.godot`.
pub fn of(root: &Path, read: Read) -> Facts {
    let file = root.join(SETTINGS_FILE);
    let settings = settings::parse(&read.peek(&file).unwrap_or_default());
    let mut project = Project::round(&file, read);
    let holds_player = |project: &mut Project| {
        let mut scenes = project.main_scene().into_iter().chain(project.files(&["tscn"]));
        scenes
            .find(|scene| project.look_at(scene).is_some_and(|root| player::find(&root).is_some()))
    };
    Facts {
        player: player::of_project(&mut project)
            .map(|(scene, _)| scene)
            .or_else(|| holds_player(&mut project)),
        actions: text::under(&settings, "input/").map(|(name, _)| name.to_owned()).collect(),
        tick_rate: text::number(&settings, "physics/common/physics_ticks_per_second")
            .map_or(60, |rate| rate as u32),
        gravity: text::number(&settings, "physics/2d/default_gravity").unwrap_or(980.0),
        tile_size: project.tile_size().map(|[width, _]| width),
    }
}
