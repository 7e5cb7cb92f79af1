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

use crate::formats::names::without_number;
use crate::formats::{Doubt, FormatError};
use crate::import::Read;
use crate::import::discover::PassedOver;
use crate::import::options::Captured;
use crate::import::picture::{
    Body, Content, Grid, GridKind, Label, Layer, Picture, Property, Stamps, Travel,
};
use crate::import::shape::{Bounds, Shape, times};
use crate::import::transform::Transform;
use crate::import::words::{self, Sense};
use crate::sim::Tile;
use motion::Motions;
use outline::Stops;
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
    player: Option<&'a Node>,
    /// Whether the player has other numbers here than where it was measured.
    has_own_numbers: bool,
}

/// What a node has from those above it.
#[derive(Clone, Default)]
struct Above {
    transform: Transform,
    /// Their names, the nearest first.
    groups: Vec<String>,
    travel: Option<Travel>,
    /// The nearest of them that has a script, and what that may do to it.
    script: Option<(String, Doubt)>,
    /// Whether one of them is disabled, which takes the bodies under it out of the game.
    is_disabled: bool,
    depth: usize,
}

pub fn scene(
    path: &Path,
    text: &str,
    captured: Option<&Captured>,
    read: Read,
) -> Result<Picture, FormatError> {
    let sections = text::parse(text)?;
    let mut project = Project::round(path, read);
    let root = project.build(path, &sections, 0)?;
    let mut picture = Picture::default();
    picture.parts = std::mem::take(&mut project.placed);
    let first_node = sections.iter().find(|section| section.tag == "node");
    if let Some(Value::File(base)) = first_node.and_then(|node| node.heading.get("instance")) {
        picture.base = Some(project.locate(base, path));
    }

    let player = player::find(&root);
    let absent = player.is_none().then(|| player::of_project(&mut project)).flatten();
    let any_player = player.or(absent.as_ref().map(|(_, player)| player));
    let mask = any_player.map_or(u32::MAX, |player| bits(&player.fields, "collision_mask"));
    let has_own_numbers = player.zip(captured).is_some_and(|(player, captured)| {
        let usual = player::usual_settings(captured.scene.as_deref(), &mut project);
        usual.is_some_and(|usual| usual != player::settings(player))
    });
    let mut walk =
        Walk { project, picture, motions: Motions::of(&root), mask, player, has_own_numbers };
    walk.node(&root, &Above::default())?;

    let Walk { mut picture, project, .. } = walk;
    let [cells, bodies] = picture.count_solids();
    if cells + bodies == 0
        && let Some(missing) = project.missing_scene(path)
    {
        return Err(missing);
    }
    let has_cells = picture.layers.iter().any(|layer| layer.grid().is_some());
    picture.no_room = match player {
        Some(player) if !std::ptr::eq(player, &raw const root) && (has_cells || bodies > 0) => None,
        _ if cells + bodies == 0 => Some(PassedOver::NoGround),
        _ if is_menu(&root, path) => Some(PassedOver::Menu),
        _ => (cells + 10 * bodies < LEAST_CELLS).then_some(PassedOver::TooSmall),
    };
    if let Some(captured) = captured {
        picture.tile_size = Some([captured.pixels_per_tile; 2]);
        picture.is_tile_size_fixed = true;
    } else if picture.tile_size.is_none() {
        assume_tile_size(&mut picture, &project);
    }
    Ok(picture)
}

/// Whether a scene that cannot be read starts as only a prop, a character or a menu does.
pub fn is_surely_no_room(text: &str) -> bool {
    let root = text.lines().find(|line| line.starts_with("[node ")).unwrap_or_default();
    let may_be_a_place =
        ["Node", "Node2D"].iter().any(|kind| root.contains(&format!("type=\"{kind}\"")));
    root.contains("type=") && !may_be_a_place && !text.contains("TileMap")
}

/// Whether there is ground or a player in or under a node.
fn holds_play(node: &Node) -> bool {
    matches!(node.kind(), "TileMap" | "TileMapLayer" | "StaticBody2D" | "CharacterBody2D")
        || node.children.iter().any(holds_play)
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
    picture.assumed.push(format!("it has no tile map, so a tile was taken as {} px", size[0]));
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
        // A process mode of 0 is that of the node above, and 4 is "disabled".
        let mode = text::number(&node.fields, "process_mode").filter(|&mode| mode != 0.0);
        let is_disabled = mode.map_or(above.is_disabled, |mode| mode == 4.0);
        let script = above.script.clone();
        let mut here =
            Above { transform, groups, travel, script, is_disabled, depth: above.depth + 1 };
        (label.scripted_by, label.doubt) = above.script.clone().unzip();
        // The root's script is the game's own. One further down can move or copy what is under it.
        let own_script = node.script.as_ref().filter(|_| above.depth > 0);
        match node.kind() {
            "TileMapLayer" | "TileMap" => {
                if own_script.is_some() {
                    (label.scripted_by, label.doubt) = (None, Some(Doubt::Script));
                }
                self.tile_map(node, &here, &label)
                    .map_err(|error| error.in_file(node.file.display()))?;
            }
            // What a character carries, such as its hit box, is no part of the level.
            "CharacterBody2D" | "RigidBody2D" => return self.object(node, &here, label),
            "Area2D" if above.depth == 0 => {}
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
            "CanvasLayer" | "Control" if !holds_play(node) => return Ok(()),
            "ParallaxBackground" | "Parallax2D" => {
                self.picture.scenery.push(format!("parallax layer {}", node.name));
                return Ok(());
            }
            // A viewport has a physics world of its own.
            "SubViewport" if self.player.is_some() && player::find(node).is_none() => return Ok(()),
            _ => {
                let doubt = |text: &str| {
                    if text.contains(".duplicate(") { Doubt::Copies } else { Doubt::Script }
                };
                let holds_player = || self.player.is_some() && player::find(node).is_some();
                let script = own_script.filter(|_| !holds_player());
                here.script = script.map(|text| (node.name.clone(), doubt(text))).or(here.script);
            }
        }
        node.children.iter().try_for_each(|child| self.node(child, &here))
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
            _ if is_scenery => {
                self.picture.scenery.push(format!("layer {}", label.name()));
                return Ok(());
            }
            (false, _) => {
                return refuse("is isometric or hexagonal, and only square tiles can be read");
            }
            (_, None) => return refuse("is turned or mirrored, and only upright ones can be read"),
        }
        if here.travel.is_some() {
            (label.scripted_by, label.doubt) = (None, Some(Doubt::Motion));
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
        let outlines = outline::of_body(node, here.transform, &mut self.project)?;
        // A script that states its travel has been understood.
        label.is_active &= here.travel.is_none();
        let mut add = |label: Label, shapes| {
            self.picture.add_object(label, shapes, here.travel.clone());
        };
        let is_static = matches!(node.kind(), "StaticBody2D" | "AnimatableBody2D");
        // A disabled body leaves the game, unless its `disable_mode` says otherwise.
        let is_removed = here.is_disabled
            && text::number(&node.fields, "disable_mode").is_none_or(|mode| mode == 0.0);
        let is_off = is_removed || outlines.is_empty();
        let is_met = bits(&node.fields, "collision_layer") & self.mask != 0;
        if is_static && !is_off && is_met {
            for side in Stops::ALL {
                let own = outlines.iter().filter(|(stops, _)| *stops == side);
                let shapes: Vec<_> = own.map(|(_, shape)| shape.clone()).collect();
                let body = Some(if side == Stops::FromAbove { Body::OneWay } else { Body::Solid });
                let doubt =
                    label.doubt.or((side == Stops::FromOneSide).then_some(Doubt::Ambiguous));
                if !shapes.is_empty() {
                    add(Label { body, doubt, ..label.clone() }, shapes);
                }
            }
            return Ok(());
        }
        // The player passes through this body, but may still notice a hazard or a script.
        let is_hazard =
            label.names.iter().any(|name| words::sense(name) == Some(Sense::Tile(Tile::Hazard)));
        if is_static && (outlines.is_empty() || !(is_hazard || label.is_active)) {
            self.picture.scenery.push(format!(
                "object {}, which the player does not collide with",
                without_number(&node.name)
            ));
            return Ok(());
        }

        let mut shapes: Vec<_> = outlines.into_iter().map(|(_, shape)| shape).collect();
        if shapes.is_empty() {
            shapes.push(Shape::point(here.transform.origin));
        }
        label.body = match node.kind() {
            "RigidBody2D" if !is_off && is_met => Some(Body::Loose),
            kind => (is_static || kind == "Area2D").then_some(Body::Open),
        };
        let is_player = self.player.is_some_and(|player| std::ptr::eq(player, node));
        if is_player {
            // Its groups, such as "hurtable", say what can be done to it.
            label = Label::player(&node.name);
            label.doubt = self.has_own_numbers.then_some(Doubt::OwnNumbers);
        } else if node.kind().is_empty() {
            (label.scripted_by, label.doubt) = (None, Some(Doubt::MissingFile));
        } else if node.kind() == "Area2D" && is_off {
            // Something has to turn it on, as when an exit is unlocked.
            (label.scripted_by, label.doubt) = (None, Some(Doubt::Ambiguous));
        }
        let size = Bounds::of(&shapes).map(Bounds::size);
        add(label, shapes);
        self.picture.player_size = size.filter(|_| is_player).or(self.picture.player_size);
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
