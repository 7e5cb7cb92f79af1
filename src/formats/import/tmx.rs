//! Maps of the editor Tiled, through the `tiled` crate.

use std::collections::HashMap;
use std::io::Cursor;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use tiled::{
    ChunkData, Layer, LayerTile, LayerType, Loader, ObjectShape, Orientation, PropertyValue,
    TileLayer,
};

use super::{Draft, Read, names};
use crate::formats::{FormatError, without_bom};
use crate::sim::Tile;

/// Tilesets and templates. It also ends a template that refers to itself.
const MOST_FILES: usize = 200;

struct Files<'a> {
    read: Read<'a>,
    count: usize,
}

impl tiled::ResourceReader for Files<'_> {
    type Resource = Cursor<String>;
    type Error = FormatError;

    fn read_from(&mut self, path: &Path) -> Result<Self::Resource, FormatError> {
        self.count += 1;
        if self.count > MOST_FILES {
            return Err(FormatError::new(
                None,
                format!("a map may refer to {MOST_FILES} files at most"),
            ));
        }
        Ok(Cursor::new(without_bom(&(self.read)(path)?).to_owned()))
    }
}

pub fn read(draft: &mut Draft, path: &Path, read: Read) -> Result<(), FormatError> {
    // The crate panics on a layer with less data than tiles, and has no way to ask beforehand.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| read_map(draft, path, read)));
    panic::set_hook(hook);
    outcome.unwrap_or_else(|_| {
        Err(FormatError::new(None, "the map is damaged: a layer does not match its size"))
    })
}

fn read_map(draft: &mut Draft, path: &Path, read: Read) -> Result<(), FormatError> {
    let map =
        Loader::with_reader(Files { read, count: 0 }).load_tmx_map(path).map_err(|error| {
            let cause = match error {
                tiled::Error::ResourceLoadingError { err, .. } => err.to_string(),
                tiled::Error::InvalidEncodingFormat { .. } => {
                    format!("{error}; save the layers as CSV, zlib or gzip")
                }
                error => format!("this is not a Tiled map that can be read: {error}"),
            };
            FormatError::new(None, cause)
        })?;
    if map.orientation != Orientation::Orthogonal {
        return Err(FormatError::new(
            None,
            format!("the map is {}, and only orthogonal ones can be read", map.orientation),
        ));
    }

    let mut layers = Vec::new();
    flatten(map.layers(), [0.0; 2], &mut layers);
    let grids: Vec<_> = (0..)
        .zip(&layers)
        .filter_map(|(index, (layer, _))| Some((index, layer.as_tile_layer()?)))
        .collect();
    let (chosen, grid) = &grids[draft.choose_layer(
        "tile",
        &grids.iter().map(|&(index, _)| layers[index].0.name.as_str()).collect::<Vec<_>>(),
    )?];
    let corner = read_grid(draft, grid)?;

    let (grid_offset, tile_size) = (layers[*chosen].1, [map.tile_width, map.tile_height]);
    for (_, (layer, offset)) in layers.iter().enumerate().filter(|(index, _)| index != chosen) {
        let Some(objects) = layer.as_object_layer() else {
            draft.ignore(format!("layer {}", layer.name));
            continue;
        };
        let in_tiles = |axis: usize, pixels: f32| {
            (pixels + offset[axis] - grid_offset[axis]) / tile_size[axis] as f32
                - corner[axis] as f32
        };
        for object in objects.objects() {
            let (width, height) = match object.shape {
                ObjectShape::Rect { width, height }
                | ObjectShape::Ellipse { width, height }
                | ObjectShape::Capsule { width, height } => (width, height),
                _ => (0.0, 0.0),
            };
            // An object that shows a tile is placed by its bottom left corner, and any other by its top left.
            let top = if object.tile_data().is_some() { object.y - height } else { object.y };
            let class = object
                .get_tile()
                .and_then(|tile| tile.get_tile())
                .map(|tile| tile.user_type.clone())
                .unwrap_or_default();
            let place = [
                in_tiles(0, object.x),
                in_tiles(1, top),
                in_tiles(0, object.x + width),
                in_tiles(1, top + height),
            ];
            draft.place("object", &[&object.user_type, &object.name, &class], place);
        }
    }
    Ok(())
}

/// Lists the layers inside groups too, each with its whole offset in pixels.
fn flatten<'a>(
    layers: impl Iterator<Item = Layer<'a>>,
    offset: [f32; 2],
    all: &mut Vec<(Layer<'a>, [f32; 2])>,
) {
    for layer in layers {
        let offset = [offset[0] + layer.offset_x, offset[1] + layer.offset_y];
        match layer.layer_type() {
            LayerType::Group(group) => flatten(group.layers(), offset, all),
            _ => all.push((layer, offset)),
        }
    }
}

/// Reads the tiles, and returns the map's coordinates of the top left one.
fn read_grid(draft: &mut Draft, grid: &TileLayer) -> Result<[i32; 2], FormatError> {
    let (corner, size) = match grid {
        TileLayer::Finite(grid) => ([0, 0], [grid.width() as usize, grid.height() as usize]),
        TileLayer::Infinite(grid) => {
            let ends = |along: fn((i32, i32)) -> i32, tiles: u32| {
                let chunks = || grid.chunks().map(|(at, _)| along(at));
                let (first, last) = (chunks().min().unwrap_or(0), chunks().max().unwrap_or(0));
                (first * tiles as i32, (last - first + 1) as usize * tiles as usize)
            };
            let ((left, width), (top, height)) =
                (ends(|at| at.0, ChunkData::WIDTH), ends(|at| at.1, ChunkData::HEIGHT));
            ([left, top], [width, height])
        }
    };
    draft.resize(size)?;
    let mut meanings = HashMap::new();
    for index in 0..draft.tiles.len() {
        if let Some(tile) = grid
            .get_tile(corner[0] + (index % size[0]) as i32, corner[1] + (index / size[0]) as i32)
        {
            let (name, kind) = meanings
                .entry((tile.tileset_index(), tile.id()))
                .or_insert_with(|| meaning(draft, &tile));
            draft.put(index, name, *kind);
        }
    }
    Ok(corner)
}

/// A tile is solid unless its class, a property that is true, or a text property says otherwise.
fn meaning(draft: &mut Draft, tile: &LayerTile) -> (String, Tile) {
    let (id, mut labels) = (tile.id().to_string(), Vec::new());
    if let Some(data) = tile.get_tile() {
        for (key, value) in &data.properties {
            match value {
                PropertyValue::BoolValue(false) if names::tile(key) == Some(Tile::Solid) => {
                    labels.push("passable".to_owned());
                }
                PropertyValue::BoolValue(true) | PropertyValue::IntValue(1..) => {
                    labels.push(key.clone());
                }
                PropertyValue::StringValue(text) if text.eq_ignore_ascii_case("true") => {
                    labels.push(key.clone());
                }
                PropertyValue::StringValue(text) => labels.push(text.clone()),
                _ => {}
            }
        }
        labels.sort();
        labels.insert(0, data.user_type.clone());
    }
    labels.retain(|label| !label.is_empty());
    let mappable: Vec<_> = labels.iter().chain([&id]).map(String::as_str).collect();
    if let Some(kind) = draft.mapped(&mappable) {
        return (format!("tile {}", mappable[0]), kind);
    }
    // A spike may well be marked as colliding too, or as not colliding.
    let known = labels.iter().filter_map(|label| Some((label, names::tile(label)?)));
    match known.min_by_key(|&(_, kind)| (kind == Tile::Solid, kind == Tile::Empty)) {
        Some((label, kind)) => (format!("tile {label}"), kind),
        None => (
            labels.first().map_or("plain tiles".to_owned(), |label| format!("tile {label}")),
            Tile::Solid,
        ),
    }
}
