//! A Godot project that opens and plays: the character, one level, and the input map.
//!
//! The level's bottom left corner is the scene's origin, so a position there is the lab's, scaled.

use std::ops::RangeInclusive;

use minijinja::Error;
use serde_json::{Value, json};

use super::art;
use super::pieces::{Form, LAYERS, Layer, Piece};
use crate::export::{Export, Target, templates};
use crate::sim::{Level, Platform};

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
