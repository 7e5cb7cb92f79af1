//! Finding the player, in a scene or elsewhere in its project.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::tree::{Node, Project};

use crate::import::words::{self, Sense};

/// Fields that change only how a node looks, or where a room puts it.
const LOOKS: [&str; 12] = [
    "position",
    "z_index",
    "z_as_relative",
    "visible",
    "modulate",
    "self_modulate",
    "material",
    "light_mask",
    "texture_filter",
    "y_sort_enabled",
    "unique_name_in_owner",
    "debug_color",
];

/// How surely a node is the player. A moving body counts once if it is called so, and twice if its scripts
/// read the player's input.
fn likelihood(node: &Node) -> u8 {
    if !matches!(node.kind(), "CharacterBody2D" | "RigidBody2D") {
        return 0;
    }
    let mut names = [&node.name].into_iter().chain(&node.other_names);
    u8::from(names.any(|name| words::sense(name) == Some(Sense::Spawn)))
        + 2 * u8::from(reads_input(node))
}

fn reads_input(node: &Node) -> bool {
    node.script.as_deref().is_some_and(words::reads_input) || node.children.iter().any(reads_input)
}

/// The likeliest player in a tree.
pub fn find(node: &Node) -> Option<&Node> {
    if likelihood(node) > 0 {
        return Some(node);
    }
    node.children.iter().filter_map(find).min_by_key(|player| Reverse(likelihood(player)))
}

/// A line for each of the player's fields that could change how it moves.
pub fn settings(player: &Node) -> Vec<String> {
    fn add(node: &Node, path: &str, lines: &mut Vec<String>) {
        let is_shape = node.kind().starts_with("Collision") && path.matches('/').count() == 1;
        let is_logic = node.kind() == "Timer"
            || (node.script.is_some() && matches!(node.kind(), "Node" | "Node2D"));
        let fields = node.fields.iter().filter(|_| path.is_empty() || is_shape || is_logic);
        for (key, value) in fields.filter(|(key, _)| !key.starts_with("metadata/")) {
            if !LOOKS.contains(&key.as_str()) || (is_shape && key == "position") {
                lines.extend(value.as_setting().map(|value| format!("{path}:{key}={value}")));
            }
        }
        for child in &node.children {
            add(child, &format!("{path}/{}", child.name), lines);
        }
    }
    let mut lines = Vec::new();
    add(player, "", &mut lines);
    lines
}

/// The settings of the player in the scene where it was measured, or else in its own scene.
pub fn usual_settings(measured_in: Option<&str>, project: &mut Project) -> Option<Vec<String>> {
    let scene = measured_in.and_then(|scene| project.look_at(&project.path_of(scene)));
    let measured = scene.as_ref().and_then(find).map(settings);
    measured.or_else(|| Some(settings(&of_project(project)?.1)))
}

/// The project's scene whose root is the player.
pub fn of_project(project: &mut Project) -> Option<(PathBuf, Node)> {
    let mut players = Vec::new();
    for scene in project.files(&["tscn"]) {
        let Some(text) = project.peek(&scene) else { continue };
        let first_node = text.lines().find(|line| line.starts_with("[node ")).unwrap_or_default();
        let may_be_one = first_node.contains("Body2D\"") || first_node.contains("instance=");
        let root = may_be_one.then(|| project.look_at(&scene)).flatten();
        players.extend(root.filter(|root| likelihood(root) > 0).map(|root| (scene, root)));
    }
    let is_add_on = |scene: &Path| scene.iter().any(|part| part == "addons");
    players.into_iter().min_by_key(|(scene, root)| (is_add_on(scene), Reverse(likelihood(root))))
}
