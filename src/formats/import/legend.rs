//! Text grids with a legend in the style of the Video Game Level Corpus: tags for each character.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;

use super::names::{self, Role};
use super::{Draft, Read, json};
use crate::formats::FormatError;
use crate::formats::level::grid_rows;
use crate::sim::Tile;

#[derive(Deserialize)]
struct Legend {
    tiles: HashMap<char, Vec<String>>,
}

/// The first of these that a character has decides. Enemies are tagged as hazards too, but they
/// move, and are no part of the map.
const TAGS: [(&str, Tile); 5] = [
    ("enemy", Tile::Empty),
    ("hazard", Tile::Hazard),
    ("solidtop", Tile::OneWay),
    ("solid", Tile::Solid),
    ("goal", Tile::Goal),
];

pub fn read(draft: &mut Draft, text: &str, legend: &Path, read: Read) -> Result<(), FormatError> {
    let Legend { tiles } =
        json(&read(legend)?, "a legend").map_err(|error| error.in_file(legend.display()))?;
    let mut meanings = HashMap::new();
    for (&symbol, tags) in &tiles {
        let has = |wanted: &str| tags.iter().any(|tag| tag.eq_ignore_ascii_case(wanted));
        let tagged = TAGS.iter().find(|(tag, _)| has(tag)).map(|&(_, tile)| tile);
        let tile = draft.mapped(&[&symbol.to_string()]).or(tagged);
        let is_spawn =
            tile.is_none() && tags.iter().any(|tag| names::role(tag) == Some(Role::Spawn));
        let is_air = tile.is_none() && (has("empty") || tags.iter().all(|tag| tag == "passable"));
        let tag = tags.first().filter(|_| tile.unwrap_or_default() == Tile::Empty);
        let name = tag.map_or(format!("`{symbol}`"), |tag| format!("`{symbol}` {tag}"));
        meanings.insert(
            symbol,
            (is_spawn, (!is_air && !is_spawn).then(|| (name, tile.unwrap_or_default()))),
        );
    }

    let rows = grid_rows(text, 1);
    draft
        .resize([rows.iter().map(|(_, row)| row.chars().count()).max().unwrap_or(0), rows.len()])?;
    for (row, &(line, text)) in rows.iter().enumerate() {
        for (column, symbol) in text.chars().enumerate() {
            match meanings.get(&symbol) {
                Some((true, _)) => {
                    draft.spawn = draft.spawn.or(Some([column as f32 + 0.5, row as f32 + 1.0]));
                }
                Some((_, Some((name, tile)))) => {
                    draft.put(row * draft.size[0] + column, name, *tile);
                }
                None if symbol != ' ' => {
                    let (symbol, legend) = (symbol.escape_debug(), legend.display());
                    return Err(FormatError::new(
                        line,
                        format!("`{symbol}` in column {} is not in {legend}", column + 1),
                    ));
                }
                _ => {}
            }
        }
    }
    Ok(())
}
