//! Finding the player, in a scene or elsewhere in its project.

use std::path::{Path, PathBuf};

use super::text;
use super::tree::{Node, Project};
use crate::import::shape::Point;
use crate::import::transform::Transform;
use crate::import::words::{self, Sense};

/// Whether it is a moving body that is called the player, or whose scripts read the player's input.
pub fn is_player(node: &Node) -> bool {
    let mut names = [&node.name].into_iter().chain(&node.other_names);
    matches!(node.kind(), "CharacterBody2D" | "RigidBody2D")
        && (names.any(|name| words::sense(name) == Some(Sense::Spawn)) || reads_input(node))
}

fn reads_input(node: &Node) -> bool {
    node.script.as_deref().is_some_and(words::reads_input) || node.children.iter().any(reads_input)
}

/// The first player in a tree, and where it is.
pub fn find(root: &Node) -> Option<(&Node, Point)> {
    fn search(node: &Node, outer: Transform) -> Option<(&Node, Point)> {
        let transform = node.transform(outer);
        if is_player(node) {
            return Some((node, transform.origin));
        }
        node.children.iter().find_map(|child| search(child, transform))
    }
    search(root, Transform::NONE)
}

/// The project's scene whose root is the player. One that reads input comes before one that is only
/// called so.
pub fn of_project(project: &mut Project) -> Option<(PathBuf, Node)> {
    let mut players = Vec::new();
    for scene in project.files(&["tscn"]) {
        let Some(text) = project.peek(&scene) else { continue };
        let first_node = text.lines().find(|line| line.starts_with("[node ")).unwrap_or_default();
        let may_be_one = first_node.contains("Body2D\"") || first_node.contains("instance=");
        let root = may_be_one.then(|| project.look_at(&scene)).flatten();
        players.extend(root.filter(is_player).map(|root| (scene, root)));
    }
    let is_add_on = |scene: &Path| scene.iter().any(|part| part == "addons");
    players.into_iter().min_by_key(|(scene, root)| (is_add_on(scene), !reads_input(root)))
}

/// Where the player is put into a level that does not hold it, and a sentence on how that is known.
pub fn entrance(level: &Path, root: &Node, project: &mut Project) -> Option<(Point, String)> {
    if let Some(place) = root.script.as_deref().and_then(place_in_script) {
        return Some((place, "the player starts where the level's script puts it".to_owned()));
    }
    let main_scene = project.main_scene()?;
    let main = project.look_at(&main_scene)?;
    let name = level.file_name()?.to_str()?;
    let texts = [project.peek(&main_scene), main.script.as_deref().map(str::to_owned)];
    let loads_it = texts.iter().flatten().any(|text| text.contains(&format!("/{name}\"")));
    let place = main.script.as_deref().and_then(place_in_script).or_else(|| Some(find(&main)?.1));
    let how = format!("the player starts where {} puts it", main_scene.file_name()?.display());
    Some((place.filter(|_| loads_it)?, how))
}

/// The place in a line such as `player.position = Vector2(32, 80)`.
fn place_in_script(script: &str) -> Option<Point> {
    script.lines().find_map(|line| {
        let (target, value) = line.split_once('=')?;
        let is_wanted = target.trim_end().ends_with("position")
            && words::names_the_player(target)
            && !target.contains('#');
        let value = text::value(value.trim()).filter(|_| is_wanted)?;
        value.points().first().copied()
    })
}
