//! Scenes of Godot 4.

pub mod facts;
mod motion;
mod outline;
mod player;
pub mod settings;
pub mod text;
mod tiles;
pub mod tree;

use std::collections::HashMap;
use std::path::Path;

pub use text::{VERSION_3, is_version_3};

use crate::formats::FormatError;
use crate::import::Read;
use crate::import::picture::{
    Body, Content, Grid, GridKind, Label, Layer, Object, Picture, Property, Stamps, Travel,
};
use crate::import::report::Topic;
use crate::import::shape::{Bounds, Point, Shape, times};
use crate::import::transform::Transform;
use crate::import::words::{self, Sense};
use crate::sim::Tile;
use motion::Motions;
use text::{Fields, Value};
use tiles::TileId;
use tree::{Node, Project};

/// A scene with no player needs this many solid cells to be a level, or a tenth as many bodies.
const LEAST_CELLS: usize = 30;

struct Walk<'a> {
    project: Project<'a>,
    picture: Picture,
    motions: Motions,
    /// The collision layers that stop the player.
    mask: u32,
}

/// What a node has from those above it.
#[derive(Clone)]
struct Above {
    transform: Transform,
    /// Their names, the nearest first.
    groups: Vec<String>,
    travel: Option<Travel>,
    depth: usize,
}

pub fn scene(path: &Path, text: &str, read: Read) -> Result<Picture, FormatError> {
    let sections = text::parse(text)?;
    let mut project = Project::round(path, read);
    let root = project.build(path, &sections, 0)?;
    let parts = std::mem::take(&mut project.placed);
    let has_player = player::find(&root).is_some();
    let absent_player = (!has_player).then(|| player::of_project(&mut project)).flatten();
    let player = player::find(&root)
        .map(|(player, _)| player)
        .or(absent_player.as_ref().map(|(_, player)| player));
    let mask = player.map_or(u32::MAX, |player| bits(&player.fields, "collision_mask"));

    let mut walk = Walk { project, picture: Picture::default(), motions: Motions::of(&root), mask };
    walk.node(
        &root,
        &Above { transform: Transform::NONE, groups: Vec::new(), travel: None, depth: 0 },
    )?;
    if !has_player && let Some((place, how)) = player::entrance(path, &root, &mut walk.project) {
        walk.put_player_at(place, how);
    }

    let Walk { mut picture, project, .. } = walk;
    let [cells, bodies] = picture.count_solids();
    if cells + bodies == 0
        && let Some(missing) = project.missing_scene(path)
    {
        return Err(missing);
    }
    let is_a_place = matches!(root.kind(), "Node" | "Node2D" | "TileMap" | "TileMapLayer");
    let is_large = cells + 10 * bodies >= LEAST_CELLS;
    picture.is_level = is_a_place
        && if has_player { cells + bodies > 0 } else { is_large && !is_menu(&root, path) };
    picture.parts = parts;
    if picture.tile_size.is_none() {
        assume_tile_size(&mut picture, &project);
    }
    Ok(picture)
}

fn is_menu(node: &Node, scene: &Path) -> bool {
    let is_button = matches!(node.kind(), "Button" | "TextureButton") && *node.file == scene;
    is_button || node.children.iter().any(|child| is_menu(child, scene))
}

/// For a level that is made only of bodies.
fn assume_tile_size(picture: &mut Picture, project: &Project) {
    let by_player = picture.player_size.map(|[_, height]| (height / 1.3).log2().round().exp2());
    let size = project
        .tile_size()
        .or(by_player.filter(|size| size.is_normal()).map(|size| [size; 2]))
        .unwrap_or([16.0; 2]);
    picture.tile_size = Some(size);
    picture.notes.push((
        Topic::Assumed,
        format!("it has no tile map, so a tile was taken as {} px", size[0]),
    ));
}

/// A set of collision layers. Godot's default is the first alone.
fn bits(fields: &Fields, key: &str) -> u32 {
    fields.get(key).and_then(Value::number).map_or(1, |bits| bits as i64 as u32)
}

impl Walk<'_> {
    fn node(&mut self, node: &Node, above: &Above) -> Result<(), FormatError> {
        let outer = node.outer(above.transform);
        let transform = node.transform(above.transform);
        let travel = self.motions.travel(node, outer).or_else(|| above.travel.clone());
        let mut label = label(node);
        label.groups.clone_from(&above.groups);
        let own = if above.depth == 0 { &[][..] } else { &label.names };
        let groups = own.iter().chain(&above.groups).take(8).cloned().collect();
        let here = Above { transform, groups, travel, depth: above.depth + 1 };

        let layers_before = self.picture.layers.len();
        match node.kind() {
            "TileMapLayer" | "TileMap" => {
                self.tile_map(node, &here, &label)
                    .map_err(|error| error.in_file(node.file.display()))?;
            }
            // What a character carries, such as its hit box, is no part of the level.
            "CharacterBody2D" | "RigidBody2D" => return self.object(node, &here, label),
            "" | "Area2D" | "StaticBody2D" | "AnimatableBody2D" => {
                self.object(node, &here, label)?;
            }
            "Marker2D" | "Node2D" | "Sprite2D"
                if node.children.is_empty() && is_an_end(&node.name) =>
            {
                self.object(node, &here, label)?;
            }
            "ReferenceRect" if words::are_alike(&node.name, "room") => {
                self.picture.frame = Some(rectangle(&node.fields).map(|at| outer.apply(at)));
            }
            "CanvasLayer" | "Control" | "ParallaxBackground" | "Parallax2D" => return Ok(()),
            _ => {}
        }
        let is_object =
            self.picture.layers[layers_before..].iter().any(|layer| layer.grid().is_none());
        for child in &node.children {
            self.node(child, &here)?;
        }
        // The root's script is the game's own. One further down can move or copy what is under it.
        let holds_things = self.picture.layers.len() > layers_before;
        if node.script.is_some()
            && above.depth > 0
            && holds_things
            && !is_object
            && !Motions::moves_a_child(node)
        {
            self.picture.notes.push((Topic::Ignored, format!("the script of {}", node.name)));
        }
        Ok(())
    }

    fn put_player_at(&mut self, place: Point, how: String) {
        let is_marked =
            self.picture.names().into_iter().any(|name| words::sense(name) == Some(Sense::Spawn));
        if !is_marked {
            let shapes = vec![Shape::point(place)];
            self.picture.add_object(Object {
                label: Label::named(["player"]),
                shapes,
                travel: None,
            });
            self.picture.notes.push((Topic::Assumed, how));
        }
    }

    fn tile_map(&mut self, node: &Node, here: &Above, label: &Label) -> Result<(), FormatError> {
        let is_on = |key: &str| text::flag(&node.fields, key) != Some(false);
        if let Some(data) = node.fields.get("tile_map_data") {
            let collides = is_on("enabled") && is_on("collision_enabled");
            self.layer(node, here, label.clone(), tiles::of_layer(data)?, collides)?;
        }
        for (key, data) in text::under(&node.fields, "layer_") {
            let Some(number) = key.strip_suffix("/tile_data") else { continue };
            let mut label = label.clone();
            let name = node.fields.get(&format!("layer_{number}/name")).and_then(Value::text);
            label.names.splice(..0, name.filter(|name| !name.is_empty()).map(str::to_owned));
            self.layer(
                node,
                here,
                label,
                tiles::of_map(data)?,
                is_on(&format!("layer_{number}/enabled")),
            )?;
        }
        Ok(())
    }

    fn layer(
        &mut self,
        node: &Node,
        here: &Above,
        mut label: Label,
        cells: Vec<([i32; 2], TileId)>,
        collides: bool,
    ) -> Result<(), FormatError> {
        self.picture.count_cells(cells.len())?;
        let refuse = |cause: &str| {
            Err(FormatError::new(None, format!("the tile map {} {cause}", node.name)))
        };
        let set = node
            .fields
            .get("tile_set")
            .map(|set| self.project.resource(set, &node.file))
            .transpose()?;
        let Some(set) = set.flatten() else {
            return if collides && !cells.is_empty() { refuse("has no tile set") } else { Ok(()) };
        };
        let mut sources = HashMap::new();
        for (number, source) in text::under(&set.fields, "sources/") {
            sources.insert(number.parse().ok(), self.project.resource(source, &node.file)?);
        }
        let upright = here.transform.upright_scale();
        let scale = upright.unwrap_or([1.0; 2]);
        let mask = if collides { self.mask } else { 0 };
        let mut stamps = Stamps::new();
        let mut placed = Vec::new();
        for (cell, id) in cells {
            let source = sources.get(&Some(id[0])).and_then(Option::as_deref);
            if let Some(scene) = source.and_then(|source| tiles::scene(source, id)) {
                let mut instance = self.project.instance(scene, &node.file, here.depth)?;
                instance.name = instance.other_names.last().cloned().unwrap_or_default();
                let middle = times(cell.map(|at| at as f32 + 0.5), tiles::tile_size(&set));
                let transform =
                    here.transform.then(Transform { origin: middle, ..Transform::NONE });
                self.node(&instance, &Above { transform, ..here.clone() })?;
            } else {
                placed.push((
                    cell,
                    stamps.index(id, || Ok(tiles::stamp(&set, source, id, scale, mask)))?,
                ));
            }
        }
        let is_square = text::number(&set.fields, "tile_shape").is_none_or(|shape| shape == 0.0);
        let is_scenery = stamps.all.iter().all(|stamp| stamp.shapes.is_empty());
        match (is_square, upright) {
            (true, Some(_)) => {}
            _ if is_scenery => return Ok(()),
            (false, _) => {
                return refuse("is isometric or hexagonal, and only square tiles can be read");
            }
            (_, None) => return refuse("is turned or mirrored, and only upright ones can be read"),
        }
        if here.travel.is_some() && !is_scenery {
            self.picture.notes.push((Topic::Ignored, format!("the motion of {}", node.name)));
        }
        let cell_size = times(tiles::tile_size(&set), scale);
        label.properties.clear();
        label.is_active = false;
        let grid = Grid {
            kind: GridKind::Bodies,
            origin: here.transform.origin,
            cell_size,
            stamps: stamps.all,
            cells: placed,
        };
        self.picture.tile_size = Some(cell_size);
        self.picture.layers.push(Layer { label, content: Content::Cells(grid) });
        Ok(())
    }

    fn object(&mut self, node: &Node, here: &Above, mut label: Label) -> Result<(), FormatError> {
        let tile = self.picture.tile_size.unwrap_or([16.0; 2]);
        let (mut shapes, is_one_way) =
            outline::of_body(node, here.transform, tile, &mut self.project)?;
        label.body = match node.kind() {
            "StaticBody2D" | "AnimatableBody2D" if shapes.is_empty() => return Ok(()),
            "StaticBody2D" | "AnimatableBody2D"
                if bits(&node.fields, "collision_layer") & self.mask == 0 =>
            {
                // The player passes through it, but may still notice a hazard.
                let is_hazard = label
                    .names
                    .iter()
                    .any(|name| words::sense(name) == Some(Sense::Tile(Tile::Hazard)));
                if !is_hazard && !label.is_active {
                    self.picture
                        .notes
                        .push((Topic::Skipped, format!("{} (another collision layer)", node.name)));
                    return Ok(());
                }
                Some(Body::Open)
            }
            "StaticBody2D" | "AnimatableBody2D" => {
                Some(if is_one_way { Body::OneWay } else { Body::Solid })
            }
            "Area2D" => Some(Body::Open),
            _ => None,
        };
        if shapes.is_empty() {
            shapes.push(Shape::point(here.transform.origin));
        }
        if player::is_player(node) {
            // Its groups, such as "hurtable", say what can be done to it.
            label = Label::player(&node.name);
            self.picture.player_size = Bounds::of(&shapes).map(Bounds::size);
        }
        // A script that states its travel has been understood.
        label.is_active &= here.travel.is_none();
        self.picture.add_object(Object { label, shapes, travel: here.travel.clone() });
        Ok(())
    }
}

fn is_an_end(name: &str) -> bool {
    matches!(words::sense(name), Some(Sense::Spawn | Sense::Tile(Tile::Goal)))
}

fn label(node: &Node) -> Label {
    let mut label =
        Label::named([&node.name].into_iter().chain(&node.other_names).map(String::as_str));
    let own = text::under(&node.fields, "metadata/")
        .chain(node.fields.get("speed").map(|speed| ("speed", speed)));
    label.properties =
        own.filter_map(|(key, value)| Some((key.to_owned(), property(value)?))).collect();
    label.is_active = node.script.is_some();
    label
}

fn property(value: &Value) -> Option<Property> {
    match value {
        Value::Flag(flag) => Some(Property::Flag(*flag)),
        Value::Number(number) => Some(Property::Number(*number as f32)),
        Value::Text(text) if !text.is_empty() => Some(Property::Text(text.to_string())),
        _ => None,
    }
}

/// The rectangle of a `Control` that is placed by its offsets.
fn rectangle(fields: &Fields) -> Bounds {
    let offset = |side: &str| text::number(fields, &format!("offset_{side}")).unwrap_or(0.0);
    Bounds { low: ["left", "top"].map(offset), high: ["right", "bottom"].map(offset) }
}
