//! Text grids with a legend in the style of the Video Game Level Corpus: tags for each character.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::json;
use crate::formats::level::grid_rows;
use crate::formats::{Doubt, FormatError};
use crate::import::Read;
use crate::import::picture::{Body, Content, Grid, GridKind, Label, Layer, Picture, Stamp};
use crate::import::shape::Bounds;
use crate::sim::Level;

#[derive(Deserialize)]
struct Legend {
    tiles: BTreeMap<char, Vec<String>>,
}

/// The corpus's tags that say what a tile does. The first that a character has decides, so an
/// enemy that is also tagged as a hazard is an enemy.
const TAGS: [&str; 6] = ["enemy", "hazard", "climbable", "solidtop", "solid", "goal"];
/// The tag of what lies off the screen.
const NULL: &str = "null";

pub fn grid(text: &str, legend: &Path, read: Read) -> Result<Picture, FormatError> {
    let Legend { mut tiles } =
        json(&read.read(legend)?, "a legend").map_err(|error| error.in_file(legend.display()))?;
    for air in ['-', ' '] {
        tiles.entry(air).or_insert_with(|| vec!["empty".to_owned()]);
    }
    let has = |symbol: char, wanted: &str| {
        tiles[&symbol].iter().any(|tag| tag.eq_ignore_ascii_case(wanted))
    };
    let symbols: Vec<_> = tiles.keys().copied().collect();
    let mut stamps: Vec<_> = symbols
        .iter()
        .map(|&symbol| stamp(symbol, &tiles[&symbol], |tag| has(symbol, tag)))
        .collect();
    // The screen's edge is a wall, except under an opening, where falling off it is death.
    let null = symbols.iter().copied().find(|&symbol| has(symbol, NULL)).unwrap_or(' ');
    let pit = stamps.len() as u32;
    stamps.push(Stamp { label: Label::named(["pit"]), id: null.to_string(), ..Stamp::default() });

    let rows = grid_rows(text, 1);
    let size = [rows.iter().map(|(_, row)| row.chars().count()).max().unwrap_or(0), rows.len()];
    Level::check_size(size).map_err(|error| FormatError::new(None, error))?;
    let mut is_open_above = vec![false; size[0]];
    let mut cells = Vec::new();
    for (row, &(line, text)) in (0..).zip(&rows) {
        for (column, symbol) in text.chars().enumerate() {
            let index = symbols.binary_search(&symbol).map_err(|_| {
                let symbol = symbol.escape_debug();
                let legend = legend.display();
                FormatError::new(
                    line,
                    format!("`{symbol}` in column {} is not in {legend}", column + 1),
                )
            })?;
            let is_null = has(symbol, NULL);
            cells.push((
                [column as i32, row],
                if is_null && is_open_above[column] { pit } else { index as u32 },
            ));
            is_open_above[column] = !is_null && !has(symbol, "solid");
        }
    }
    let grid =
        Grid { kind: GridKind::Symbols, origin: [0.0; 2], cell_size: [1.0; 2], stamps, cells };
    let mut picture = Picture::default();
    picture.frame = Some(Bounds::new([0.0; 2], size.map(|tiles| tiles as f32)));
    picture.layers.push(Layer { label: Label::named(["map"]), content: Content::Cells(grid) });
    Ok(picture)
}

fn stamp(symbol: char, tags: &[String], has: impl Fn(&str) -> bool) -> Stamp {
    let mut label = Label::named(tags.iter().map(String::as_str));
    if let Some(tag) = TAGS.into_iter().find(|tag| has(tag)) {
        label.names = vec![tag.to_owned()];
    } else if has(NULL) {
        label.body = Some(Body::Solid);
    } else if tags.is_empty() {
        label.names = vec!["empty".to_owned()];
    }
    let is_floor = has("solid") || has("solidtop");
    label.doubt = (has("moving") && is_floor).then_some(Doubt::Motion);
    Stamp { label, id: symbol.to_string(), ..Stamp::default() }
}
