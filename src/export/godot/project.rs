//! A Godot project that opens and plays: the character, one level, and the input map.
//!
//! The level's bottom left corner is the scene's origin, so a position there is the lab's, scaled.

use std::ops::RangeInclusive;

use minijinja::Error;
use serde_json::{Value, json};

use super::art;
use super::pieces::{Form, LAYERS, Layer, Piece};
use crate::export::{Export, Target, templates};
use crate::sim::{Level, Platform, Rect, Thing, ThingKind, Tile};

/// The pixels to a tile that a project can have. Its pictures are stored as text.
pub const TILE_SIZES: RangeInclusive<f32> = 4.0..=128.0;

const FILES: [&str; 6] =
    ["project.godot", "level.tscn", "level.gd", "platform.gd", "player.tscn", "tiles.tres"];

/// The name and the text of each file. The export's scale must be whole, and in [`TILE_SIZES`].
pub fn project(export: &Export, level: &Level) -> Result<Vec<(&'static str, String)>, Error> {
    let scale = export.scale;
    let tiles = Tiles::of(level);
    let (size, pixels) = art::atlas(&tiles.pieces, scale as usize);
    let pixels: Vec<_> = pixels.iter().map(u8::to_string).collect();
    let pieces =
        tiles.pieces.iter().enumerate().map(|(index, &piece)| describe(index, piece, scale));

    let mut values = export.values();
    let more = [
        ("name", json!(if level.name().is_empty() { "Level" } else { level.name() })),
        ("tile", json!(scale as usize)),
        ("size", json!([level.width(), level.height()].map(|tiles| tiles as f32 * scale))),
        ("spawn", json!(in_pixels(level.spawn_point(), scale))),
        ("atlas", json!({ "size": size, "pixels": pixels.join(", ") })),
        ("pieces", pieces.collect()),
        ("layers", LAYERS.iter().map(|layer| tiles.layer(layer, export.target)).collect()),
        (
            "things",
            level
                .things()
                .iter()
                .filter(|own| is_exported(own))
                .map(|own| thing(own, scale))
                .collect(),
        ),
        ("platforms", level.platforms().iter().map(|own| platform(own, scale)).collect()),
    ];
    values.extend(more.map(|(key, value)| (key.to_owned(), value)));

    let render = |name| Ok((name, templates::render(&format!("godot/{name}.jinja"), &values)?));
    FILES.into_iter().map(render).chain([export.text().map(|text| ("player.gd", text))]).collect()
}

fn in_pixels([x, y]: [f32; 2], scale: f32) -> [f32; 2] {
    [x * scale, -y * scale]
}

fn describe(index: usize, piece: Piece, scale: f32) -> Value {
    let outline: Vec<_> = piece.outline().into_iter().flatten().map(|at| at * scale).collect();
    json!({
        "kind": piece.tile.name(),
        "place": art::place(index),
        "outline": outline,
        "is_mark": piece.layer().is_mark,
        "is_one_way": piece.form == Form::Thin,
    })
}

fn platform(platform: &Platform, scale: f32) -> Value {
    let Platform { from, to, width, speed } = *platform;
    json!({
        "place": in_pixels(from, scale),
        "travel": in_pixels([to[0] - from[0], to[1] - from[1]], scale),
        "width": width * scale,
        "speed": speed * scale,
    })
}

/// Whether a project can have this thing. The exported level has no script for keys or for paths.
pub fn is_exported(thing: &Thing) -> bool {
    thing.kind != ThingKind::Pickup
        && !thing.is_linked()
        && thing.path.is_empty()
        && thing.height.is_none()
        && thing.kind.tile() != Tile::Ladder
}

fn thing(thing: &Thing, scale: f32) -> Value {
    let Rect { left, right, bottom, top } = thing.rect();
    let tile = thing.kind.tile();
    let corners = match tile {
        Tile::SlopeUp => vec![[left, bottom], [right, top], [right, bottom]],
        Tile::SlopeDown => vec![[left, bottom], [left, top], [right, bottom]],
        _ => vec![[left, bottom], [left, top], [right, top], [right, bottom]],
    };
    let layer = Piece { tile, form: Form::Whole }.layer();
    let colour = match tile {
        Tile::Hazard => [0.85, 0.25, 0.25],
        Tile::Goal => [0.95, 0.8, 0.25],
        Tile::Spring => [0.37, 0.69, 0.84],
        _ => [0.45, 0.47, 0.55],
    };
    json!({
        "kind": tile.name(),
        "outline": corners.into_iter().flat_map(|at| in_pixels(at, scale)).collect::<Vec<_>>(),
        "group": layer.group,
        "is_mark": layer.is_mark,
        "is_one_way": tile == Tile::OneWay,
        "colour": colour,
    })
}

struct Tiles {
    pieces: Vec<Piece>,
    /// Godot's column and row of each, with an index into `pieces`.
    cells: Vec<([i16; 2], usize)>,
}

impl Tiles {
    fn of(level: &Level) -> Self {
        let mut tiles = Self { pieces: Piece::usual(), cells: Vec::new() };
        for ([column, row], _) in level.tiles() {
            for piece in Piece::at(level, [column, row]) {
                let index = tiles.pieces.iter().position(|known| *known == piece);
                let index = index.unwrap_or_else(|| {
                    tiles.pieces.push(piece);
                    tiles.pieces.len() - 1
                });
                tiles.cells.push(([column as i16, -1 - row as i16], index));
            }
        }
        tiles
    }

    fn layer(&self, layer: &Layer, target: Target) -> Value {
        let own =
            self.cells.iter().filter(|(_, index)| self.pieces[*index].layer().name == layer.name);
        let mut cells: Vec<i32> = Vec::new();
        for &([column, row], index) in own {
            if target == Target::Godot3 {
                cells.extend([i32::from(row) << 16 | i32::from(column), index as i32, 0]);
                continue;
            }
            // The data opens with its version. A cell has a source, a place in it and an alternative.
            let version = cells.is_empty().then_some(0);
            let [x, y] = art::place(index).map(|at| at as i16);
            let words = version.into_iter().chain([column, row, 0, x, y, 0]);
            cells.extend(words.flat_map(i16::to_le_bytes).map(i32::from));
        }
        json!({ "name": layer.name, "group": layer.group, "is_mark": layer.is_mark, "cells": cells })
    }
}
