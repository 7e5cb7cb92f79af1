//! Tiled's objects: their templates, what they cover, and where they go.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::tileset::{self, Tile, Tileset};
use super::{Files, Map, label, list, number, pair};
use crate::formats::FormatError;
use crate::import::picture::{Label, Object, Travel};
use crate::import::read::beside;
use crate::import::shape::{Bounds, Point, Shape, minus, over, plus, times, turned};
use crate::import::words::{self, Sense};

/// Templates do not nest in Tiled, so a chain this long has come round to its start.
const LONGEST_CHAIN: usize = 8;

pub fn read(
    entry: &Value,
    offset: Point,
    map: &Map,
    files: &mut Files,
) -> Result<Option<Object>, FormatError> {
    let (entry, tile) = with_template(entry, map.path, &map.tilesets, files, 0)?;
    if entry.get("text").is_some() {
        return Ok(None);
    }
    let mut label = label(&entry);
    label.id = number(&entry["id"]).to_string();
    // An object property of 0 refers to nothing.
    label.refers_to = references(&entry).filter(|&id| id != 0).map(|id| id.to_string()).collect();
    let shapes = match tile {
        Some(tile) => {
            let stated = pair(&entry, "width", "height");
            let size = if stated == [0.0; 2] { tile.size } else { stated };
            let corner = minus(tile.offset, times(tile.anchor, size));
            let scale = over(size, tile.size);
            let mut shapes: Vec<_> = tile
                .shapes
                .iter()
                .map(|shape| shape.map(|at| plus(times(at, scale), corner)))
                .collect();
            if shapes.is_empty() {
                shapes.push(Shape::rectangle(corner, size));
            }
            label.names.extend(tile.label.names);
            let mut inherited = tile.label.properties;
            inherited.retain(|(key, _)| label.properties.iter().all(|(own, _)| own != key));
            label.properties.extend(inherited);
            shapes.iter().map(|shape| placed(shape, &entry)).collect()
        }
        None => vec![outline(&entry)],
    };
    let shapes: Vec<_> = shapes.iter().map(|shape| shape.map(|at| plus(at, offset))).collect();
    let travel = Bounds::of(&shapes).and_then(|bounds| {
        along_path(&entry, map).or_else(|| between_boundaries(&label, bounds, map))
    });
    Ok(Some(Object { label, shapes, travel }))
}

/// The object with whatever it leaves to its template, and the tile that it shows.
fn with_template(
    entry: &Value,
    path: &Path,
    tilesets: &[Tileset],
    files: &mut Files,
    depth: usize,
) -> Result<(Value, Option<Tile>), FormatError> {
    let own_tile = entry["gid"]
        .as_f64()
        .filter(|&gid| gid > 0.0)
        .map(|gid| tileset::find(tilesets, gid as u32))
        .transpose()?;
    let Some(file): Option<PathBuf> = entry["template"].as_str().map(|file| beside(path, file))
    else {
        return Ok((entry.clone(), own_tile));
    };
    if depth == LONGEST_CHAIN {
        return Err(FormatError::new(None, "its templates refer to each other in a cycle"));
    }
    let template = files.document(&file, "object", "template")?;
    let mut inherit = || {
        let tileset =
            template.get("tileset").map(|entry| Tileset::new(entry, &file, files)).transpose()?;
        with_template(&template["object"], &file, tileset.as_slice(), files, depth + 1)
    };
    let (mut merged, tile) = inherit().map_err(|error| error.in_file(file.display()))?;
    let (Some(fields), Some(own_fields)) = (merged.as_object_mut(), entry.as_object()) else {
        return Err(FormatError::new(None, "this is not a Tiled template").in_file(file.display()));
    };
    let own = list(&entry["properties"]);
    let inherited = fields.get("properties").map_or(&[][..], list);
    let properties = with_defaults(own, inherited);
    fields.extend(own_fields.clone());
    fields.insert("properties".to_owned(), properties);
    Ok((merged, own_tile.or(tile)))
}

/// The properties `own`, and those of `defaults` that they do not name.
pub fn with_defaults(own: &[Value], defaults: &[Value]) -> Value {
    let kept = defaults.iter().filter(|old| own.iter().all(|new| new["name"] != old["name"]));
    kept.chain(own).cloned().collect()
}

/// What an object without a tile covers.
pub fn outline(entry: &Value) -> Shape {
    let points = |key: &str| {
        entry[key]
            .as_array()
            .map(|points| points.iter().map(|point| pair(point, "x", "y")).collect())
    };
    let size = pair(entry, "width", "height");
    let shape = if let Some(points) = points("polygon") {
        Shape::polygon(points)
    } else if let Some(points) = points("polyline") {
        Shape::line(points)
    } else if entry["point"] == true || size == [0.0; 2] {
        Shape::point([0.0; 2])
    } else if entry["ellipse"] == true {
        Shape::ellipse([0.0; 2], size)
    } else {
        Shape::rectangle([0.0; 2], size)
    };
    placed(&shape, entry)
}

fn placed(shape: &Shape, entry: &Value) -> Shape {
    let place = pair(entry, "x", "y");
    let angle = number(&entry["rotation"]).to_radians();
    shape.map(|at| plus(turned(at, angle), place))
}

/// The ids of the objects that its properties refer to.
fn references(entry: &Value) -> impl Iterator<Item = u32> {
    let properties =
        list(&entry["properties"]).iter().filter(|property| property["type"] == "object");
    properties.map(|property| number(&property["value"]) as u32)
}

/// The way along a line, or to a point, that a property refers to.
fn along_path(entry: &Value, map: &Map) -> Option<Travel> {
    let targets = references(entry).filter_map(|id| map.objects.get(&id));
    // A key or a door may be drawn as a point too, and then the reference is a link.
    let is_linked = |target: &&&Value| {
        let is_part = |name| {
            words::is_door(name)
                || words::is_switch(name)
                || matches!(
                    words::sense(name),
                    Some(Sense::Pickup | Sense::Tile(crate::sim::Tile::Goal))
                )
        };
        label(target).handles().any(is_part)
    };
    let path = targets
        .filter(|target| !is_linked(target))
        .map(|target| outline(target))
        .find(|shape| !shape.is_closed)?;
    let start = if path.points.len() > 1 { path.points[0] } else { pair(entry, "x", "y") };
    let stops = [start].into_iter().chain(path.points).map(|at| minus(at, start));
    Some(Travel { stops: stops.collect(), speed: None, times: Vec::new() })
}

/// The Arcade library's way: limits in pixels from the map's bottom left, and pixels a frame.
fn between_boundaries(label: &Label, bounds: Bounds, map: &Map) -> Option<Travel> {
    let across = || {
        let ends = [
            label.number("boundary_left")? - bounds.low[0],
            label.number("boundary_right")? - bounds.high[0],
        ];
        Some((ends.map(|shift| [shift, 0.0]), label.number("change_x")?))
    };
    let upright = || {
        let low = map.height - label.number("boundary_bottom")? - bounds.high[1];
        let high = map.height - label.number("boundary_top")? - bounds.low[1];
        Some(([[0.0, low], [0.0, high]], label.number("change_y")?))
    };
    let (stops, step) = across().or_else(upright)?;
    Some(Travel { stops: stops.to_vec(), speed: Some(step.abs() * 60.0), times: Vec::new() })
}
