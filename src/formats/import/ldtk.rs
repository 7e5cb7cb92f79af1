//! Projects of the editor `LDtk`. Only the few fields that matter here are read.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;

use super::{Draft, Read, json, names};
use crate::formats::FormatError;
use crate::sim::Tile;

#[derive(Deserialize)]
struct Project {
    defs: Definitions,
    #[serde(default)]
    levels: Vec<LdtkLevel>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Deserialize)]
struct World {
    levels: Vec<LdtkLevel>,
}

#[derive(Deserialize)]
struct Definitions {
    layers: Vec<LayerDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerDefinition {
    identifier: String,
    #[serde(default)]
    int_grid_values: Vec<ValueDefinition>,
}

#[derive(Deserialize)]
struct ValueDefinition {
    value: i64,
    identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LdtkLevel {
    identifier: String,
    external_rel_path: Option<String>,
    layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Layer {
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
    int_grid_csv: Vec<i64>,
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
struct Entity {
    #[serde(rename = "__identifier")]
    name: String,
    /// Where in the entity's box `px` is, from 0 to 1.
    #[serde(rename = "__pivot")]
    pivot: [f32; 2],
    px: [f32; 2],
    width: f32,
    height: f32,
}

pub fn read(draft: &mut Draft, path: &Path, text: &str, read: Read) -> Result<(), FormatError> {
    let Project { defs, levels, worlds } = json(text, "an LDtk project")?;
    let levels =
        levels.into_iter().chain(worlds.into_iter().flat_map(|world| world.levels)).collect();
    let mut level = choose_level(draft, levels)?;
    if let (None, Some(file)) = (&level.layer_instances, &level.external_rel_path) {
        let file = path.with_file_name("").join(file);
        level =
            json(&read(&file)?, "an LDtk level").map_err(|error| error.in_file(file.display()))?;
    }
    draft.name = level.identifier;
    let layers = level.layer_instances.unwrap_or_default();

    let grids: Vec<_> = layers.iter().filter(|layer| layer.kind == "IntGrid").collect();
    let grid = grids[draft.choose_layer(
        "IntGrid",
        &grids.iter().map(|layer| layer.name.as_str()).collect::<Vec<_>>(),
    )?];
    let definition = defs.layers.iter().find(|layer| layer.identifier == grid.name);
    read_grid(draft, grid, definition.map_or(&[], |layer| &layer.int_grid_values))?;

    for layer in layers.iter().filter(|layer| !std::ptr::eq(*layer, grid)) {
        if layer.kind != "Entities" {
            draft.ignore(format!("layer {}", layer.name));
        }
        for Entity { name, pivot, px, width, height } in &layer.entity_instances {
            let left = px[0] - pivot[0] * width + layer.offset_x - grid.offset_x;
            let top = px[1] - pivot[1] * height + layer.offset_y - grid.offset_y;
            draft.place(
                "entity",
                &[name],
                [left, top, left + width, top + height].map(|pixels| pixels / grid.grid_size),
            );
        }
    }
    Ok(())
}

fn choose_level(draft: &mut Draft, mut levels: Vec<LdtkLevel>) -> Result<LdtkLevel, FormatError> {
    let choices =
        levels.iter().map(|level| level.identifier.as_str()).collect::<Vec<_>>().join(", ");
    let index = match &draft.options.project_level {
        _ if levels.is_empty() => return Err(FormatError::new(None, "the project has no levels")),
        Some(wanted) => levels
            .iter()
            .position(|level| level.identifier.eq_ignore_ascii_case(wanted))
            .ok_or_else(|| {
                FormatError::new(
                    None,
                    format!("there is no level `{wanted}`; the choices are {choices}"),
                )
            })?,
        None if levels.len() > 1 => {
            draft
                .assumed
                .push(format!("took the first level out of {choices}; --level picks another"));
            0
        }
        None => 0,
    };
    Ok(levels.swap_remove(index))
}

fn read_grid(
    draft: &mut Draft,
    grid: &Layer,
    values: &[ValueDefinition],
) -> Result<(), FormatError> {
    draft.resize([grid.columns, grid.rows])?;
    if grid.int_grid_csv.len() != draft.tiles.len() || grid.grid_size <= 0.0 {
        return Err(FormatError::new(
            None,
            format!("the layer {} does not have a value for each of its tiles", grid.name),
        ));
    }
    for ValueDefinition { value, identifier } in values {
        draft.mappable.extend(identifier.iter().cloned().chain([value.to_string()]));
    }
    let mut meanings = HashMap::new();
    for (index, &value) in grid.int_grid_csv.iter().enumerate().filter(|(_, value)| **value != 0) {
        let (name, tile) = meanings.entry(value).or_insert_with(|| {
            let name = values
                .iter()
                .find(|known| known.value == value)
                .and_then(|known| known.identifier.clone());
            let (number, name) = (value.to_string(), name.unwrap_or_else(|| value.to_string()));
            let tile = draft
                .mapped(&[&name, &number])
                .or_else(|| names::tile(&name))
                .unwrap_or_else(|| {
                    draft.assumed.push(format!(
                        "took the value {name} to be solid; --map {name}=empty changes that"
                    ));
                    Tile::Solid
                });
            (format!("value {name}"), tile)
        });
        draft.put(index, name, *tile);
    }
    Ok(())
}
