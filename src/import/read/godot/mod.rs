//! Scenes of Godot 4.

mod text;
mod tiles;
mod tree;

use std::collections::HashMap;
use std::path::Path;

use crate::formats::FormatError;
use crate::import::Read;
use crate::import::picture::{
    Body, Content, Grid, GridKind, Label, Layer, Object, Picture, Property, Stamps, Travel,
};
use crate::import::shape::{Bounds, Point, Shape, minus, plus, times, turned};
use crate::import::words::{self, Sense};
use crate::sim::Tile;
use text::{Fields, Value};
use tiles::TileId;
use tree::{Node, Project};

/// Far enough to stand for a boundary that never ends, in pixels.
const ENDLESS: f32 = 1e6;

/// Where a node's origin and axes lie in the world.
#[derive(Clone, Copy)]
struct Transform {
    origin: Point,
    axes: [Point; 2],
}

struct Walk<'a> {
    project: Project<'a>,
    picture: Picture,
}

pub fn scene(path: &Path, text: &str, read: Read) -> Result<Picture, FormatError> {
    let sections = text::parse(text)?;
    let mut project = Project::round(path, read);
    let root = project.build(path, &sections, 0)?;
    let mut walk = Walk { project, picture: Picture::default() };
    walk.node(&root, Transform::NONE, &[], true)?;
    if walk.picture.tile_size.is_none() {
        let no_map = || FormatError::new(None, "the scene has no TileMapLayer or TileMap");
        return Err(walk.project.missing.unwrap_or_else(no_map));
    }
    Ok(walk.picture)
}

impl Walk<'_> {
    /// `groups` are the names of the nodes above, the nearest first.
    fn node(
        &mut self,
        node: &Node,
        outer: Transform,
        groups: &[String],
        is_root: bool,
    ) -> Result<(), FormatError> {
        let kind = node.kind.as_deref();
        // A plain node passes no transform on.
        let transform =
            if kind == Some("Node") { Transform::NONE } else { outer.then(&node.fields) };
        let mut label = label(node);
        label.groups = groups.to_vec();
        match kind {
            Some("TileMapLayer" | "TileMap") => {
                self.tile_map(node, transform, &label)
                    .map_err(|error| error.in_file(node.file.display()))?;
            }
            // What a character carries, such as its hit box, is no part of the level.
            Some("CharacterBody2D" | "RigidBody2D") => return self.object(node, outer, label),
            None | Some("Area2D" | "StaticBody2D" | "AnimatableBody2D") => {
                self.object(node, outer, label.clone())?;
            }
            Some("Marker2D" | "Node2D" | "Sprite2D")
                if node.children.is_empty() && is_an_end(&node.name) =>
            {
                self.object(node, outer, label.clone())?;
            }
            Some("ReferenceRect") if words::are_alike(&node.name, "room") => {
                self.picture.frame = Some(rectangle(&node.fields).map(|at| outer.apply(at)));
            }
            Some("CanvasLayer" | "Control") => return Ok(()),
            _ => {}
        }
        let own = if is_root { &[][..] } else { &label.names };
        let groups: Vec<_> = own.iter().chain(groups).take(8).cloned().collect();
        node.children.iter().try_for_each(|child| self.node(child, transform, &groups, false))
    }

    fn tile_map(
        &mut self,
        node: &Node,
        transform: Transform,
        label: &Label,
    ) -> Result<(), FormatError> {
        let is_on = |key: &str| text::flag(&node.fields, key) != Some(false);
        if let Some(data) = node.fields.get("tile_map_data") {
            let collides = is_on("enabled") && is_on("collision_enabled");
            self.layer(node, transform, label.clone(), tiles::of_layer(data)?, collides)?;
        }
        for (key, data) in text::under(&node.fields, "layer_") {
            let Some(number) = key.strip_suffix("/tile_data") else { continue };
            let mut label = label.clone();
            let name = node.fields.get(&format!("layer_{number}/name")).and_then(Value::text);
            label.names.splice(..0, name.filter(|name| !name.is_empty()).map(str::to_owned));
            self.layer(
                node,
                transform,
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
        transform: Transform,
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
        let Some(set) = set.flatten() else { return refuse("has no tile set") };
        let [[scale_x, skew_y], [skew_x, scale_y]] = transform.axes;
        if text::number(&set.fields, "tile_shape").is_some_and(|shape| shape != 0.0) {
            return refuse("is isometric or hexagonal, and only square tiles can be read");
        } else if skew_x.abs() + skew_y.abs() > 0.001 || scale_x <= 0.0 || scale_y <= 0.0 {
            return refuse("is turned or mirrored, and only upright ones can be read");
        }
        let mut sources = HashMap::new();
        for (number, source) in text::under(&set.fields, "sources/") {
            sources.insert(number.parse().ok(), self.project.resource(source, &node.file)?);
        }
        let scale = [scale_x, scale_y];
        let mut stamps = Stamps::new();
        let mut placed = Vec::new();
        for (cell, id) in cells {
            let stamp = || {
                let source = sources.get(&Some(id[0])).and_then(Option::as_deref);
                let mut stamp = tiles::stamp(&set, source, id, scale);
                stamp.label.body =
                    stamp.label.body.map(|body| if collides { body } else { Body::Open });
                Ok(stamp)
            };
            placed.push((cell, stamps.index(id, stamp)?));
        }
        let cell_size = times(tiles::tile_size(&set), scale);
        label.properties.clear();
        let grid = Grid {
            kind: GridKind::Bodies,
            origin: transform.origin,
            cell_size,
            stamps: stamps.all,
            cells: placed,
        };
        self.picture.tile_size = Some(cell_size);
        self.picture.layers.push(Layer { label, content: Content::Cells(grid) });
        Ok(())
    }

    fn object(
        &mut self,
        node: &Node,
        outer: Transform,
        mut label: Label,
    ) -> Result<(), FormatError> {
        let transform = outer.then(&node.fields);
        let mut shapes = Vec::new();
        let mut is_one_way = true;
        for child in
            node.children.iter().filter(|child| text::flag(&child.fields, "disabled") != Some(true))
        {
            if let Some(shape) = self.outline(child)? {
                let transform = transform.then(&child.fields);
                shapes.push(shape.map(|at| transform.apply(at)));
                is_one_way &= text::flag(&child.fields, "one_way_collision") == Some(true);
            }
        }
        label.body = match node.kind.as_deref() {
            Some("StaticBody2D" | "AnimatableBody2D") if shapes.is_empty() => return Ok(()),
            Some("StaticBody2D" | "AnimatableBody2D") => {
                Some(if is_one_way { Body::OneWay } else { Body::Solid })
            }
            Some("Area2D") => Some(Body::Open),
            _ => None,
        };
        if shapes.is_empty() {
            shapes.push(Shape::point(transform.origin));
        }
        let layer = Label { groups: std::mem::take(&mut label.groups), ..Label::default() };
        let object = Object {
            label,
            shapes,
            travel: stated_travel(node, outer).or_else(|| animated_travel(node, outer)),
        };
        self.picture.layers.push(Layer { label: layer, content: Content::Objects(vec![object]) });
        Ok(())
    }

    /// The shape that a node gives to its parent.
    fn outline(&mut self, node: &Node) -> Result<Option<Shape>, FormatError> {
        let shape =
            match (node.kind.as_deref(), node.fields.get("polygon"), node.fields.get("shape")) {
                (Some("CollisionPolygon2D"), Some(polygon), _) => {
                    return Ok(Some(Shape::polygon(polygon.points())));
                }
                (Some("CollisionShape2D"), _, Some(shape)) => {
                    self.project.resource(shape, &node.file)?
                }
                _ => None,
            };
        let Some(shape) = shape else { return Ok(None) };
        let fields = &shape.fields;
        let corner = |size: Point| times(size, [-0.5; 2]);
        let width = 2.0 * text::number(fields, "radius").unwrap_or(10.0);
        Ok(match shape.kind() {
            "RectangleShape2D" => Some(text::point(fields, "size").unwrap_or([20.0; 2]))
                .map(|size| Shape::rectangle(corner(size), size)),
            "CapsuleShape2D" => Some([width, text::number(fields, "height").unwrap_or(30.0)])
                .map(|size| Shape::rectangle(corner(size), size)),
            "CircleShape2D" => Some(Shape::ellipse(corner([width; 2]), [width; 2])),
            "SegmentShape2D" => Some(Shape::line(vec![
                text::point(fields, "a").unwrap_or_default(),
                text::point(fields, "b").unwrap_or([0.0, 10.0]),
            ])),
            "WorldBoundaryShape2D" => {
                let [x, y] = text::point(fields, "normal").unwrap_or([0.0, -1.0]);
                let top = -text::number(fields, "distance").unwrap_or(0.0);
                Some(
                    Shape::rectangle([-ENDLESS, top], [2.0 * ENDLESS, ENDLESS])
                        .map(|at| turned(at, x.atan2(-y))),
                )
            }
            _ => fields
                .get("points")
                .or(fields.get("segments"))
                .map(|points| Shape::polygon(points.points())),
        })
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

/// Where a script that exports `travel` and `speed` moves the node, as in an exported project.
fn stated_travel(node: &Node, outer: Transform) -> Option<Travel> {
    let way = outer.direction(text::point(&node.fields, "travel")?);
    let speed = text::number(&node.fields, "speed").filter(|&speed| speed >= 0.0)?;
    Some(Travel { stops: vec![[0.0; 2], way], speed: Some(speed) })
}

/// Where a child `AnimationPlayer` moves the node.
fn animated_travel(node: &Node, outer: Transform) -> Option<Travel> {
    let players =
        node.children.iter().filter(|child| child.kind.as_deref() == Some("AnimationPlayer"));
    let libraries = players.flat_map(|player| {
        text::under(&player.fields, "libraries").flat_map(|(_, value)| resources(value))
    });
    let mut animations = libraries.filter_map(|library| library.get("_data")).flat_map(resources);
    animations.find_map(|animation| {
        let is_position =
            |value: &Value| value.items().first().and_then(Value::text) == Some(".:position");
        let (track, _) =
            animation.iter().find(|(key, value)| key.ends_with("/path") && is_position(value))?;
        let Some(Value::Table(keys)) = animation.get(&track.replace("/path", "/keys")) else {
            return None;
        };
        let times: Vec<_> = keys.get("times")?.items().iter().filter_map(Value::number).collect();
        let places =
            keys.get("values")?.items().iter().flat_map(Value::points).map(|at| outer.apply(at));
        // A key that lasts less than a tick is only where the editor left the node.
        let lasts = |&(index, _): &(usize, Point)| {
            times.get(index..index + 2).is_none_or(|pair| pair[1] - pair[0] > 0.01)
        };
        let here = outer.then(&node.fields).origin;
        let stops: Vec<_> =
            places.enumerate().filter(lasts).map(|(_, at)| minus(at, here)).collect();
        let length: f32 =
            stops.windows(2).map(|pair| minus(pair[1], pair[0])).map(|[x, y]| x.hypot(y)).sum();
        let seconds = *times.last()? as f32;
        (length > 0.0 && seconds > 0.0).then(|| Travel { stops, speed: Some(length / seconds) })
    })
}

/// The fields of the sub-resource that a value is, or of those that it holds.
fn resources(value: &Value) -> Vec<&Fields> {
    match value {
        Value::Resource(section) => vec![&section.fields],
        Value::Table(table) => table.values().flat_map(resources).collect(),
        _ => Vec::new(),
    }
}

impl Transform {
    const NONE: Self = Self { origin: [0.0; 2], axes: [[1.0, 0.0], [0.0, 1.0]] };

    fn apply(self, at: Point) -> Point {
        plus(self.origin, self.direction(at))
    }

    fn direction(self, [x, y]: Point) -> Point {
        plus(times(self.axes[0], [x; 2]), times(self.axes[1], [y; 2]))
    }

    /// The transform of a child with these fields.
    fn then(self, fields: &Fields) -> Self {
        let [across, down] = text::point(fields, "scale").unwrap_or([1.0; 2]);
        let angle = text::number(fields, "rotation").unwrap_or(0.0);
        Self {
            origin: self.apply(text::point(fields, "position").unwrap_or_default()),
            axes: [[across, 0.0], [0.0, down]].map(|axis| self.direction(turned(axis, angle))),
        }
    }
}
