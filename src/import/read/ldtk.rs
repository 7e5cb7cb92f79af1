//! Projects of the editor `LDtk`. Only the fields that matter here are read.

use std::path::Path;
use std::rc::Rc;

use serde::Deserialize;
use serde_json::Value;

use super::{Room, RoomSource, beside, json};
use crate::formats::FormatError;
use crate::import::neighbours::Site;
use crate::import::picture::{
    Content, Grid, GridKind, Label, Layer, Object, Picture, Property, Stamp, Stamps, Travel,
};
use crate::import::shape::{Bounds, Flips, Point, Shape, minus, plus, times};
use crate::sim::Level;

#[derive(Deserialize)]
struct Project {
    defs: Definitions,
    #[serde(default)]
    levels: Vec<LdtkLevel>,
    #[serde(rename = "worldLayout")]
    layout: Option<String>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Deserialize)]
struct World {
    #[serde(default)]
    identifier: String,
    #[serde(rename = "worldLayout")]
    layout: Option<String>,
    levels: Vec<LdtkLevel>,
}

#[derive(Deserialize)]
struct Definitions {
    layers: Vec<LayerDefinition>,
    #[serde(default)]
    tilesets: Vec<Tileset>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct LayerDefinition {
    identifier: String,
    int_grid_values: Vec<ValueDefinition>,
    int_grid_values_groups: Vec<ValueDefinition>,
    parallax_factor_x: f32,
    parallax_factor_y: f32,
}

/// A value, or a group of them.
#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct ValueDefinition {
    #[serde(alias = "uid")]
    value: i64,
    identifier: Option<String>,
    group_uid: i64,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Tileset {
    uid: i64,
    enum_tags: Vec<EnumTag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EnumTag {
    enum_value_id: String,
    tile_ids: Vec<i64>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct LdtkLevel {
    identifier: String,
    world_x: f32,
    world_y: f32,
    world_depth: i64,
    px_wid: f32,
    px_hei: f32,
    external_rel_path: Option<String>,
    layer_instances: Option<Vec<LdtkLayer>>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct LdtkLayer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid")]
    columns: usize,
    #[serde(rename = "__cHei")]
    rows: usize,
    #[serde(rename = "__gridSize")]
    grid_size: f32,
    #[serde(rename = "__pxTotalOffsetX")]
    offset_x: f32,
    #[serde(rename = "__pxTotalOffsetY")]
    offset_y: f32,
    #[serde(rename = "__tilesetDefUid")]
    tileset: Option<i64>,
    int_grid_csv: Vec<i64>,
    grid_tiles: Vec<PlacedTile>,
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
struct PlacedTile {
    px: Point,
    #[serde(rename = "t")]
    id: i64,
    /// Bit 0 flips it across, and bit 1 upside down.
    #[serde(rename = "f", default)]
    flips: u8,
}

#[derive(Deserialize)]
struct Entity {
    #[serde(default)]
    iid: String,
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__tags", default)]
    tags: Vec<String>,
    /// Where in the entity's box `px` is, from 0 to 1.
    #[serde(rename = "__pivot")]
    pivot: Point,
    px: Point,
    width: f32,
    height: f32,
    #[serde(rename = "fieldInstances", default)]
    fields: Vec<Field>,
}

#[derive(Deserialize)]
struct Field {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__value", default)]
    value: Value,
}

pub fn rooms(path: &Path, text: &str) -> Result<Vec<Room>, FormatError> {
    let Project { defs, levels, layout, worlds } = json(text, "an LDtk project")?;
    let defs = Rc::new(defs);
    let mut rooms: Vec<Room> = Vec::new();
    let worlds = [World { identifier: String::new(), layout, levels }].into_iter().chain(worlds);
    for (index, world) in worlds.enumerate() {
        let mut next = [0.0; 2];
        for level in world.levels {
            let size = [level.px_wid, level.px_hei];
            // In a row or a column of rooms, each one's own place is left out.
            let (corner, step) = match world.layout.as_deref() {
                Some("LinearHorizontal") => (next, [size[0], 0.0]),
                Some("LinearVertical") => (next, [0.0, size[1]]),
                _ => ([level.world_x, level.world_y], [0.0; 2]),
            };
            next = plus(next, step);
            let place =
                Site { plane: (index, level.world_depth), bounds: Bounds::new(corner, size) };
            let is_taken = rooms.iter().any(|room| room.title == level.identifier);
            let title = if is_taken {
                format!("{}.{}", world.identifier, level.identifier)
            } else {
                level.identifier.clone()
            };
            let external =
                level.external_rel_path.as_ref().filter(|_| level.layer_instances.is_none());
            let file = external.map(|file| beside(path, file));
            let defs = defs.clone();
            let own_file = file.clone();
            let source = RoomSource::foreign(move |read| match &own_file {
                Some(file) => {
                    let level = json(&read.read(file)?, "an LDtk level");
                    level
                        .and_then(|level| picture(&level, &defs))
                        .map_err(|error| error.in_file(file.display()))
                }
                None => picture(&level, &defs),
            });
            rooms.push(Room { name: Some(title.clone()), title, file, site: Some(place), source });
        }
    }
    Ok(rooms)
}

fn picture(level: &LdtkLevel, defs: &Definitions) -> Result<Picture, FormatError> {
    let mut picture = Picture::default();
    for layer in level.layer_instances.iter().flatten() {
        let origin = [layer.offset_x, layer.offset_y];
        let cell_size = [layer.grid_size; 2];
        // What scrolls at another speed than the player cannot be stood on.
        let has_parallax = defs.layers.iter().any(|known| {
            known.identifier == layer.name
                && [known.parallax_factor_x, known.parallax_factor_y] != [0.0; 2]
        });
        let (kind, (stamps, cells)) = match layer.kind.as_str() {
            _ if has_parallax => {
                picture.scenery.push(format!("parallax layer {}", layer.name));
                continue;
            }
            "Entities" => {
                let objects = layer.entity_instances.iter().map(|entity| object(entity, layer));
                picture.layers.push(Layer {
                    label: Label::named([&*layer.name]),
                    content: Content::Objects(objects.collect()),
                });
                continue;
            }
            "IntGrid" => (GridKind::Values, values(layer, defs)?),
            "Tiles" => (GridKind::Art, tiles(layer, defs)?),
            // An automatic layer only draws the values of another.
            _ => {
                picture.scenery.push(format!("layer {}", layer.name));
                continue;
            }
        };
        let size = times([layer.columns as f32, layer.rows as f32], cell_size);
        if kind == GridKind::Values || picture.frame.is_none() {
            picture.frame = Some(Bounds::new(origin, size));
        }
        let grid = Grid { kind, origin, cell_size, stamps, cells };
        picture.tile_size = Some(cell_size);
        picture
            .layers
            .push(Layer { label: Label::named([&*layer.name]), content: Content::Cells(grid) });
    }
    picture.frame = picture.frame.or(Some(Bounds::new([0.0; 2], [level.px_wid, level.px_hei])));
    Ok(picture)
}

type Cells = (Vec<Stamp>, Vec<([i32; 2], u32)>);

fn values(layer: &LdtkLayer, defs: &Definitions) -> Result<Cells, FormatError> {
    Level::check_size([layer.columns, layer.rows])
        .map_err(|error| FormatError::new(None, error))?;
    if layer.int_grid_csv.len() != layer.columns * layer.rows || layer.grid_size <= 0.0 {
        let cause = format!("the layer {} does not have a value for each of its tiles", layer.name);
        return Err(FormatError::new(None, cause));
    }
    let unnamed = LayerDefinition::default();
    let definition =
        defs.layers.iter().find(|known| known.identifier == layer.name).unwrap_or(&unnamed);
    let stamp = |value: i64| {
        let own = definition.int_grid_values.iter().find(|known| known.value == value);
        let group = own.and_then(|own| {
            definition.int_grid_values_groups.iter().find(|group| group.value == own.group_uid)
        });
        let names = own.into_iter().chain(group).filter_map(|named| named.identifier.as_deref());
        Ok(Stamp { label: Label::named(names), id: value.to_string(), ..Stamp::default() })
    };
    let mut stamps = Stamps::new();
    // `--map` may name a value that this room does not use.
    for known in &definition.int_grid_values {
        stamps.index(known.value, || stamp(known.value))?;
    }
    let mut cells = Vec::new();
    for (index, &value) in layer.int_grid_csv.iter().enumerate().filter(|(_, value)| **value != 0) {
        let cell = [index % layer.columns, index / layer.columns].map(|at| at as i32);
        cells.push((cell, stamps.index(value, || stamp(value))?));
    }
    Ok((stamps.all, cells))
}

fn tiles(layer: &LdtkLayer, defs: &Definitions) -> Result<Cells, FormatError> {
    let tileset = defs.tilesets.iter().find(|tileset| Some(tileset.uid) == layer.tileset);
    let stamp = |&PlacedTile { id, flips, .. }: &PlacedTile| {
        let flips = Flips { across: flips & 1 != 0, down: flips & 2 != 0, diagonal: false };
        let tags = tileset.into_iter().flat_map(|tileset| &tileset.enum_tags);
        let names =
            tags.filter(|tag| tag.tile_ids.contains(&id)).map(|tag| tag.enum_value_id.as_str());
        // A bare number is a value's, so a tile's own has a letter before it.
        Ok(Stamp { label: Label::named(names), id: format!("t{id}"), flips, ..Stamp::default() })
    };
    let mut stamps = Stamps::new();
    let mut cells = Vec::new();
    for tile in &layer.grid_tiles {
        let cell = tile.px.map(|pixels| (pixels / layer.grid_size) as i32);
        cells.push((cell, stamps.index((tile.id, tile.flips), || stamp(tile))?));
    }
    Ok((stamps.all, cells))
}

fn object(entity: &Entity, layer: &LdtkLayer) -> Object {
    let size = [entity.width, entity.height];
    let corner =
        plus(minus(entity.px, times(entity.pivot, size)), [layer.offset_x, layer.offset_y]);
    let mut label =
        Label::named([&entity.name].into_iter().chain(&entity.tags).map(String::as_str));
    let property = |field: &Field| {
        let value = Property::from_json(&field.value).filter(|_| field.value != "")?;
        Some((field.name.clone(), value))
    };
    label.properties = entity.fields.iter().filter_map(property).collect();

    // A point is a cell, and the entity goes there as the editor would put it: by its pivot.
    let shift = |point: &Value| {
        let cell = [point.get("cx")?.as_f64()? as f32, point.get("cy")?.as_f64()? as f32];
        Some(minus(times(plus(cell, entity.pivot), [layer.grid_size; 2]), entity.px))
    };
    let values = entity.fields.iter().flat_map(|field| {
        field.value.as_array().map_or(std::slice::from_ref(&field.value), Vec::as_slice)
    });
    label.id.clone_from(&entity.iid);
    label.refers_to =
        values.clone().filter_map(|value| Some(value["entityIid"].as_str()?.to_owned())).collect();
    let stops: Vec<_> = [[0.0; 2]].into_iter().chain(values.filter_map(shift)).collect();
    let travel = (stops.len() > 1).then_some(Travel { stops, speed: None, times: Vec::new() });
    Object { label, shapes: vec![Shape::rectangle(corner, size)], travel }
}
