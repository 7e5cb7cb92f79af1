//! Tiled's tilesets, and the tile that a number in a map stands for.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use super::{Files, label, list, number, object, pair};
use crate::formats::FormatError;
use crate::import::meaning;
use crate::import::picture::Label;
use crate::import::read::beside;
use crate::import::shape::{Flips, Point, Shape};

pub struct Tileset {
    first_gid: u32,
    tile_size: Point,
    offset: Point,
    /// The point of a tile, from 0 to 1, by which an object that shows it is placed.
    anchor: Point,
    fits_the_grid: bool,
    tiles: HashMap<u32, Described>,
    is_marked: bool,
}

#[derive(Clone, Default)]
struct Described {
    label: Label,
    shapes: Vec<Shape>,
    size: Option<Point>,
}

/// One tile, flipped as its number says. Its shapes are measured from its top left corner.
pub struct Tile {
    pub id: u32,
    pub label: Label,
    pub shapes: Vec<Shape>,
    pub size: Point,
    pub offset: Point,
    pub anchor: Point,
    pub fits_the_grid: bool,
    pub is_of_marked_set: bool,
    pub flips: Flips,
}

impl Tileset {
    /// Reads the tileset that `entry`, in the file `path`, holds or refers to.
    pub fn new(entry: &Value, path: &Path, files: &mut Files) -> Result<Self, FormatError> {
        let external = entry["source"]
            .as_str()
            .map(|source| files.document(&beside(path, source), "tilewidth", "tileset"))
            .transpose()?;
        let set = external.as_deref().unwrap_or(entry);
        let file =
            entry["source"].as_str().map_or_else(|| path.to_owned(), |source| beside(path, source));
        let mut tiles: HashMap<u32, Described> = HashMap::new();
        let listed = list(&set["tiles"]).iter().map(|tile| (number(&tile["id"]) as u32, tile));
        for (id, tile) in listed.chain(by_id(&set["tiles"])) {
            tiles.insert(id, describe(tile, &file, files)?);
        }
        for (id, properties) in by_id(&set["tileproperties"]) {
            tiles.entry(id).or_default().label.properties.extend(super::properties(properties));
        }
        let alignment = set["objectalignment"]
            .as_str()
            .filter(|&word| word != "unspecified")
            .unwrap_or("bottomleft");
        let along =
            |low: &str, high: &str| match (alignment.contains(low), alignment.contains(high)) {
                (true, _) => 0.0,
                (_, true) => 1.0,
                _ => 0.5,
            };
        Ok(Self {
            first_gid: number(&entry["firstgid"]) as u32,
            tile_size: pair(set, "tilewidth", "tileheight"),
            offset: pair(&set["tileoffset"], "x", "y"),
            anchor: [along("left", "right"), along("top", "bottom")],
            fits_the_grid: set["tilerendersize"] == "grid",
            is_marked: tiles.values().any(|tile| meaning::is_marked(&tile.label)),
            tiles,
        })
    }
}

/// Before version 1.2, tiles were keyed by their numbers.
fn by_id(table: &Value) -> impl Iterator<Item = (u32, &Value)> {
    table.as_object().into_iter().flatten().filter_map(|(id, tile)| Some((id.parse().ok()?, tile)))
}

fn describe(tile: &Value, file: &Path, files: &mut Files) -> Result<Described, FormatError> {
    let mut described = Described { label: label(tile), ..Described::default() };
    for part in list(&tile["objectgroup"]["objects"]) {
        // Only a template's shape is wanted. Its own tileset could lead back here.
        let mut whole = match part["template"].as_str() {
            Some(template) => {
                files.document(&beside(file, template), "object", "template")?["object"].clone()
            }
            None => Value::Null,
        };
        if let (Some(fields), Some(own)) = (whole.as_object_mut(), part.as_object()) {
            fields.extend(own.clone());
        }
        let part = if whole.is_object() { &whole } else { part };
        let Label { names, properties, .. } = label(part);
        described.label.names.extend(names);
        described.label.properties.extend(properties);
        described.shapes.extend(Some(object::outline(part)).filter(|shape| shape.points.len() > 1));
    }
    // A tile may be only a part of its image.
    let sizes = [pair(tile, "width", "height"), pair(tile, "imagewidth", "imageheight")];
    described.size = sizes.into_iter().find(|size| size[0] > 0.0 && size[1] > 0.0);
    Ok(described)
}

pub fn find(tilesets: &[Tileset], gid: u32) -> Result<Tile, FormatError> {
    let flips = Flips {
        across: gid & 1 << 31 != 0,
        down: gid & 1 << 30 != 0,
        diagonal: gid & 1 << 29 != 0,
    };
    let gid = gid & 0x0fff_ffff;
    let set = tilesets.iter().filter(|set| set.first_gid <= gid).max_by_key(|set| set.first_gid);
    let set =
        set.ok_or_else(|| FormatError::new(None, format!("the tile {gid} is in no tileset")))?;
    let id = gid - set.first_gid;
    let Described { label, shapes, size } = set.tiles.get(&id).cloned().unwrap_or_default();
    let size = size.unwrap_or(set.tile_size);
    Ok(Tile {
        id,
        label,
        shapes: shapes.iter().map(|shape| shape.map(|at| flips.apply(at, size))).collect(),
        size: if flips.diagonal { [size[1], size[0]] } else { size },
        offset: set.offset,
        anchor: set.anchor,
        fits_the_grid: set.fits_the_grid,
        is_of_marked_set: set.is_marked,
        flips,
    })
}
