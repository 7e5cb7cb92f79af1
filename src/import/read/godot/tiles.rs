//! Godot's tile maps and tile sets.

use base64::Engine;

use super::text::{self, Fields, Link, Section, Value};
use crate::formats::FormatError;
use crate::import::picture::{Body, Stamp};
use crate::import::shape::{Flips, Point, Shape, plus, times};
use crate::import::words;

/// The source, the column and row in its atlas, and the alternative with its flips.
pub type TileId = [u16; 4];

const CELL_BYTES: usize = 12;

pub fn tile_size(set: &Section) -> Point {
    text::point(&set.fields, "tile_size").unwrap_or([16.0; 2])
}

/// The cells of a `TileMapLayer`, whose data starts with a version.
pub fn of_layer(data: &Value) -> Result<Vec<([i32; 2], TileId)>, FormatError> {
    let bytes = match data.items() {
        [Value::Text(text)] => {
            base64::prelude::BASE64_STANDARD.decode(&**text).map_err(|_| damaged())?
        }
        items => items.iter().filter_map(Value::number).map(|byte| byte as u8).collect(),
    };
    cells(bytes.get(2..).unwrap_or_default())
}

/// The cells of one layer of a `TileMap`.
pub fn of_map(data: &Value) -> Result<Vec<([i32; 2], TileId)>, FormatError> {
    let words = data.items().iter().filter_map(Value::number);
    cells(&words.flat_map(|word| (word as i64 as u32).to_le_bytes()).collect::<Vec<_>>())
}

fn cells(bytes: &[u8]) -> Result<Vec<([i32; 2], TileId)>, FormatError> {
    if !bytes.len().is_multiple_of(CELL_BYTES) {
        return Err(damaged());
    }
    let cell = |bytes: &[u8]| {
        let word = |index: usize| u16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]]);
        ([0, 1].map(|index| i32::from(word(index) as i16)), [2, 3, 4, 5].map(word))
    };
    Ok(bytes.chunks(CELL_BYTES).map(cell).collect())
}

fn damaged() -> FormatError {
    FormatError::new(None, "the cells of a tile map are damaged")
}

/// The scene that a tile is, if it is one.
pub fn scene(source: &Section, [.., alternative]: TileId) -> Option<&Link> {
    let Value::File(scene) =
        source.fields.get(&format!("scenes/{}/scene", alternative & 0x0fff))?
    else {
        return None;
    };
    Some(scene)
}

/// One tile of `source`, in a map that is drawn at `scale`. Only the layers in `mask` collide.
pub fn stamp(
    set: &Section,
    source: Option<&Section>,
    [number, x, y, alternative]: TileId,
    scale: Point,
    mask: u32,
) -> Stamp {
    let flips = Flips {
        across: alternative & 0x1000 != 0,
        down: alternative & 0x2000 != 0,
        diagonal: alternative & 0x4000 != 0,
    };
    let alternative = alternative & 0x0fff;
    let no_fields = Fields::new();
    let fields = source.map_or(&no_fields, |source| &source.fields);
    let mut stamp = Stamp { id: format!("{number}:{x}:{y}"), flips, ..Stamp::default() };
    let prefix = format!("{x}:{y}/{alternative}/");
    let middle = times(tile_size(set), [0.5; 2]);
    let mut is_one_way = true;
    for (key, value) in text::under(fields, &prefix) {
        if let Some(polygon) =
            key.strip_suffix("/points").filter(|key| key.starts_with("physics_layer_"))
        {
            let layer = polygon.split('/').next().unwrap_or_default();
            if super::bits(&set.fields, &format!("{layer}/collision_layer")) & mask == 0 {
                continue;
            }
            let place = |at| times(plus(flips.apply(at, [0.0; 2]), middle), scale);
            stamp.shapes.push(Shape::polygon(value.points()).map(place));
            is_one_way &= text::flag(fields, &format!("{prefix}{polygon}/one_way")) == Some(true);
        } else if let Some(layer) = key.strip_prefix("custom_data_") {
            let name =
                set.fields.get(&format!("custom_data_layer_{layer}/name")).and_then(Value::text);
            stamp.label.names.extend(
                value.text().filter(|text| words::sense(text).is_some()).map(str::to_owned),
            );
            stamp.label.properties.extend(name.map(str::to_owned).zip(super::property(value)));
        }
    }
    stamp.shapes.retain(|shape| shape.is_closed);
    stamp.label.body = Some(match (stamp.shapes.is_empty(), is_one_way) {
        (true, _) => Body::Open,
        (_, true) => Body::OneWay,
        _ => Body::Solid,
    });
    stamp
}
