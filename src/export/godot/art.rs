//! A plain picture for each piece of the tile set.

use super::pieces::{Form, Piece};
use crate::sim::Tile;

/// The pieces in one row of the picture.
const ACROSS: usize = 16;

const CLEAR: [u8; 4] = [0; 4];
const EARTH: [u8; 4] = [135, 95, 95, 255];
const GRASS: [u8; 4] = [95, 175, 95, 255];
const DANGER: [u8; 4] = [225, 60, 60, 255];
const GOLD: [u8; 4] = [240, 200, 60, 255];
const WOOD: [u8; 4] = [190, 150, 90, 255];
const BOUNCE: [u8; 4] = [215, 95, 215, 255];

/// The column and row of the piece with this index.
pub fn place(index: usize) -> [usize; 2] {
    [index % ACROSS, index / ACROSS]
}

/// The picture's size, and its pixels as RGBA from the top left. A piece is `tile` pixels across.
pub fn atlas(pieces: &[Piece], tile: usize) -> ([usize; 2], Vec<u8>) {
    let size = [pieces.len().min(ACROSS) * tile, pieces.len().div_ceil(ACROSS) * tile];
    let pixel = |index: usize| {
        let [x, y] = [index % size[0], index / size[0]];
        let [across, down] = [x, y].map(|at| ((at % tile) as f32 + 0.5) / tile as f32);
        let piece = pieces.get(y / tile * ACROSS + x / tile);
        piece.map_or(CLEAR, |&piece| colour(piece, [across, 1.0 - down]))
    };
    (size, (0..size[0] * size[1]).flat_map(pixel).collect())
}

/// The point runs from 0 to 1 each way, with y up.
fn colour(piece: Piece, [x, y]: [f32; 2]) -> [u8; 4] {
    let Some(depth) = piece.depth_at([x, y]) else { return CLEAR };
    let only_if = |is_inside: bool, colour| if is_inside { colour } else { CLEAR };
    let from_middle = |at: f32| (at - 0.5).abs();
    match (piece.tile, piece.form) {
        (Tile::Ladder, Form::Thin) => WOOD,
        (Tile::Ladder, _) => {
            let is_rung = (y * 2.0).fract() < 0.25;
            only_if(from_middle(x) < 0.38 && (from_middle(x) > 0.25 || is_rung), WOOD)
        }
        (Tile::Hazard, _) => only_if(y < 1.0 - 2.0 * from_middle((x * 2.0).fract()), DANGER),
        (Tile::Goal, _) => only_if(from_middle(x) + from_middle(y) < 0.5, GOLD),
        (Tile::Spring, _) => BOUNCE,
        (Tile::OneWay, _) => GRASS,
        // A faint line at the top of each tile lets them be counted.
        _ if depth < 0.06 => [155, 115, 110, 255],
        _ => EARTH,
    }
}
