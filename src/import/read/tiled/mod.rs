//! Maps and worlds of the editor Tiled, as XML or JSON.

mod classes;
mod data;
mod object;
mod tileset;
mod xml;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use super::{Room, RoomSource, beside, json, stem};
use crate::formats::{FormatError, without_bom};
use crate::import::Read;
use crate::import::neighbours::Site;
use crate::import::picture::{
    Body, Content, Grid, GridKind, Label, Layer, Picture, Property, Stamp, Stamps,
};
use crate::import::shape::{Bounds, Point, Shape, over, plus, times};
use crate::sim::Level;
use classes::Classes;
use tileset::Tileset;

/// Tilesets and templates.
const MOST_FILES: usize = 1000;

/// The files that a map refers to, each read once.
struct Files<'a> {
    read: Read<'a>,
    documents: HashMap<PathBuf, Rc<Value>>,
    classes: Classes,
}

struct Map<'a> {
    path: &'a Path,
    tile_size: Point,
    /// In pixels.
    height: f32,
    tilesets: Vec<Tileset>,
    objects: HashMap<u32, &'a Value>,
}

/// A layer, with what it has from the groups that it is in.
struct Nested<'a> {
    entry: &'a Value,
    label: Label,
    offset: Point,
}

pub fn world(path: &Path, text: &str, read: Read) -> Result<Vec<Room>, FormatError> {
    let world: Value = json(text, "a Tiled world")?;
    if !list(&world["patterns"]).is_empty() {
        return Err(FormatError::new(
            None,
            "the world finds its maps by `patterns`; list them under `maps`, or name their files",
        ));
    }
    let mut rooms: Vec<Room> = Vec::new();
    for entry in list(&world["maps"]) {
        let reference = entry["fileName"]
            .as_str()
            .ok_or_else(|| FormatError::new(None, "a map of the world has no `fileName`"))?;
        let file = beside(path, reference);
        let own_file = file.clone();
        let source = RoomSource::foreign(move |read| {
            map(&own_file, &read.read(&own_file)?, read)
                .map_err(|error| error.in_file(own_file.display()))
        });
        let mut size = pair(entry, "width", "height");
        if size == [0.0; 2] {
            size = source.picture(read)?.frame.map_or(size, Bounds::size);
        }
        let is_taken = rooms.iter().any(|room| room.title == stem(&file));
        let title = if is_taken { reference.to_owned() } else { stem(&file) };
        let place = Site { plane: (0, 0), bounds: Bounds::new(pair(entry, "x", "y"), size) };
        rooms.push(Room {
            name: Some(title.clone()),
            title,
            file: Some(file),
            site: Some(place),
            source,
        });
    }
    Ok(rooms)
}

pub fn map(path: &Path, text: &str, read: Read) -> Result<Picture, FormatError> {
    let mut root = document(text, "orientation", "map")?;
    if let Some(other) = root["orientation"].as_str().filter(|&kind| kind != "orthogonal") {
        return Err(FormatError::new(
            None,
            format!("the map is {other}, and only orthogonal ones can be read"),
        ));
    }
    let classes = Classes::round(path, read)?;
    classes.fill_in(&mut root);
    let mut files = Files { read, documents: HashMap::new(), classes };
    let tilesets =
        list(&root["tilesets"]).iter().map(|entry| Tileset::new(entry, path, &mut files));
    let tilesets = tilesets.collect::<Result<_, _>>()?;
    let mut layers = Vec::new();
    flatten(&root, &Label::default(), [0.0; 2], &mut layers);
    let objects = layers.iter().flat_map(|layer| list(&layer.entry["objects"]));
    let objects = objects.map(|object| (number(&object["id"]) as u32, object)).collect();
    let tile_size = pair(&root, "tilewidth", "tileheight");
    let size = times(pair(&root, "width", "height"), tile_size);
    let map = Map { path, tile_size, height: size[1], tilesets, objects };

    let mut picture = Picture::default();
    picture.tile_size = Some(tile_size);
    let mut chunks = Vec::new();
    for Nested { entry, label, offset } in layers {
        let content = if entry["type"] == "tilelayer" {
            let parts = list(&entry["chunks"]).iter().map(|chunk| {
                Bounds::new(
                    times(pair(chunk, "x", "y"), tile_size),
                    times(pair(chunk, "width", "height"), tile_size),
                )
            });
            chunks.extend(parts);
            let is_endless = root["infinite"] == true || root["infinite"] == 1.0;
            Content::Cells(map.grid(entry, is_endless, offset, &mut picture)?)
        } else {
            let objects = list(&entry["objects"])
                .iter()
                .map(|entry| object::read(entry, offset, &map, &mut files));
            Content::Objects(objects.filter_map(Result::transpose).collect::<Result<_, _>>()?)
        };
        picture.layers.push(Layer { label, content });
    }
    picture.frame = chunks.into_iter().reduce(Bounds::union).or(Some(Bounds::new([0.0; 2], size)));
    Ok(picture)
}

fn flatten<'a>(parent: &'a Value, group: &Label, offset: Point, all: &mut Vec<Nested<'a>>) {
    for entry in list(&parent["layers"]) {
        let offset = plus(offset, pair(entry, "offsetx", "offsety"));
        let mut label = label(entry);
        // A layer goes by its name, where an object goes by its class.
        label.names.reverse();
        label.groups = group.names.iter().chain(&group.groups).cloned().collect();
        label.properties.extend(group.properties.iter().cloned());
        // What scrolls at another speed than the player cannot be stood on.
        let has_parallax = ["parallaxx", "parallaxy"]
            .iter()
            .any(|&key| entry[key].as_f64().is_some_and(|factor| factor != 1.0));
        label.body = group.body.or(has_parallax.then_some(Body::Open));
        match entry["type"].as_str() {
            Some("group") => flatten(entry, &label, offset, all),
            Some("tilelayer" | "objectgroup") => all.push(Nested { entry, label, offset }),
            _ => {}
        }
    }
}

impl Map<'_> {
    fn grid(
        &self,
        layer: &Value,
        is_endless: bool,
        origin: Point,
        picture: &mut Picture,
    ) -> Result<Grid, FormatError> {
        let name = layer["name"].as_str().unwrap_or_default();
        let mut stamps = Stamps::new();
        let mut cells = Vec::new();
        let is_whole = !is_endless && layer.get("chunks").is_none();
        for part in if is_whole { std::slice::from_ref(layer) } else { list(&layer["chunks"]) } {
            let [columns, rows] = pair(part, "width", "height").map(|tiles| tiles as usize);
            Level::check_size([columns, rows]).map_err(|error| FormatError::new(None, error))?;
            picture.count_cells(columns * rows)?;
            let gids = data::decode(&part["data"], layer, columns * rows).map_err(|cause| {
                FormatError::new(None, format!("the map is damaged in the layer {name}: {cause}"))
            })?;
            let [left, top] = pair(part, "x", "y").map(|tiles| tiles as i32);
            for (index, gid) in gids.into_iter().enumerate().filter(|(_, gid)| gid << 4 != 0) {
                let cell = [
                    left.saturating_add((index % columns) as i32),
                    top.saturating_add((index / columns) as i32),
                ];
                cells.push((cell, stamps.index(gid, || self.stamp(gid))?));
            }
        }
        Ok(Grid {
            kind: GridKind::Tiles,
            origin,
            cell_size: self.tile_size,
            stamps: stamps.all,
            cells,
        })
    }

    fn stamp(&self, gid: u32) -> Result<Stamp, FormatError> {
        let tile = tileset::find(&self.tilesets, gid)?;
        let scale = if tile.fits_the_grid { over(self.tile_size, tile.size) } else { [1.0; 2] };
        // A tile stands on the bottom left corner of its cell, however large it is.
        let corner = plus(tile.offset, [0.0, self.tile_size[1] - tile.size[1] * scale[1]]);
        let whole = [Shape::rectangle([0.0; 2], tile.size)];
        let shapes = if tile.shapes.is_empty() { &whole[..] } else { &tile.shapes };
        Ok(Stamp {
            shapes: shapes
                .iter()
                .map(|shape| shape.map(|at| plus(times(at, scale), corner)))
                .collect(),
            label: tile.label,
            id: tile.id.to_string(),
            is_of_marked_set: tile.is_of_marked_set,
            is_rounded: false,
            flips: tile.flips,
        })
    }
}

impl Files<'_> {
    fn document(&mut self, path: &Path, key: &str, kind: &str) -> Result<Rc<Value>, FormatError> {
        if let Some(known) = self.documents.get(path) {
            return Ok(known.clone());
        }
        if self.documents.len() == MOST_FILES {
            return Err(FormatError::new(
                None,
                format!("a map may refer to {MOST_FILES} files at most"),
            ));
        }
        let mut document = document(&self.read.read(path)?, key, kind)
            .map_err(|error| error.in_file(path.display()))?;
        self.classes.fill_in(&mut document);
        Ok(self.documents.entry(path.to_owned()).or_insert(Rc::new(document)).clone())
    }
}

/// A file in either syntax, which is a `kind` of Tiled's if it has `key`.
fn document(text: &str, key: &str, kind: &str) -> Result<Value, FormatError> {
    let text = without_bom(text);
    let what = format!("a Tiled {kind}");
    let root: Value =
        if text.trim_start().starts_with('<') { xml::parse(text)? } else { json(text, &what)? };
    if root.get(key).is_none() {
        return Err(FormatError::new(None, format!("this is not {what}: it has no `{key}`")));
    }
    Ok(root)
}

fn label(entry: &Value) -> Label {
    // A layer's `type` is the format's own.
    let is_layer = matches!(entry["type"].as_str(), Some("tilelayer" | "objectgroup" | "group"));
    let keys = ["type", "class", "name"].into_iter().skip(usize::from(is_layer));
    let mut label = Label::named(keys.filter_map(|key| entry[key].as_str()));
    label.properties = properties(&entry["properties"]);
    label
}

fn properties(table: &Value) -> Vec<(String, Property)> {
    let listed = list(table).iter().filter_map(|property| {
        let value = match (property["type"].as_str(), &property["value"]) {
            (Some("object" | "file" | "color"), _) => return None,
            // A property of a class says that the thing is one.
            (Some("class"), _) => Property::Flag(true),
            (Some("int" | "float"), value) => Property::Number(number(value)),
            (_, value) => Property::from_json(value)?,
        };
        Some((property["name"].as_str()?.to_owned(), value))
    });
    // Before version 1.2 they were a table.
    let keyed = table.as_object().into_iter().flatten();
    listed
        .chain(keyed.filter_map(|(key, value)| Some((key.clone(), Property::from_json(value)?))))
        .collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Tiled leaves out a number that is 0.
fn number(value: &Value) -> f32 {
    value.as_f64().or_else(|| value.as_str()?.parse().ok()).unwrap_or(0.0) as f32
}

fn pair(entry: &Value, x: &str, y: &str) -> Point {
    [number(&entry[x]), number(&entry[y])]
}
