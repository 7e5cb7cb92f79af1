//! A level's tiles as pieces of a Godot tile set.

use crate::sim::{Level, Tile};

/// How much of a tile a one-way floor fills.
const THIN: f32 = 0.25;

/// One tile of the set.
#[derive(Clone, Copy, PartialEq)]
pub struct Piece {
    pub tile: Tile,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Whole,
    /// A one-way floor along the top.
    Thin,
    /// Solid under a line with these heights at its left and right, from 0 to 1.
    Sloped([f32; 2]),
}

/// One tile map of the scene.
pub struct Layer {
    pub name: &'static str,
    /// What the character or the level knows it by.
    pub group: &'static str,
    /// Whether the body passes through it.
    pub is_mark: bool,
}

pub const LAYERS: [Layer; 5] = [
    Layer { name: "Ladders", group: "ladder", is_mark: true },
    Layer { name: "Ground", group: "", is_mark: false },
    Layer { name: "Springs", group: "spring", is_mark: false },
    Layer { name: "Hazards", group: "hazard", is_mark: true },
    Layer { name: "Goal", group: "goal", is_mark: true },
];

impl Piece {
    /// Those that every tile set has, so that more of any can be painted.
    pub fn usual() -> Vec<Self> {
        let whole = [Tile::Solid, Tile::Hazard, Tile::Goal, Tile::Ladder, Tile::Spring];
        let others = [
            (Tile::OneWay, Form::Thin),
            (Tile::Ladder, Form::Thin),
            (Tile::SlopeUp, Form::Sloped([0.0, 1.0])),
            (Tile::SlopeDown, Form::Sloped([1.0, 0.0])),
        ];
        let all = whole.map(|tile| (tile, Form::Whole)).into_iter().chain(others);
        all.map(|(tile, form)| Self { tile, form }).collect()
    }

    /// What is at one place of a level. A ladder's top is a ladder and a floor.
    pub fn at(level: &Level, [column, row]: [i32; 2]) -> impl Iterator<Item = Self> {
        let tile = level.tile(column, row);
        let sloped = level
            .slope(column, row)
            .map(|slope| Form::Sloped([column, column + 1].map(|x| slope.share_at(x as f32))));
        let whole = (!matches!(tile, Tile::Empty | Tile::OneWay)).then_some(Form::Whole);
        let thin = (level.is_floor(column, row) && !tile.is_solid()).then_some(Form::Thin);
        sloped.or(whole).into_iter().chain(thin).map(move |form| Self { tile, form })
    }

    pub fn layer(self) -> &'static Layer {
        let is_own = |layer: &&Layer| self.form == Form::Whole && layer.group == self.tile.name();
        LAYERS.iter().find(is_own).unwrap_or(&LAYERS[1])
    }

    /// Its corners, clockwise, in tiles from its middle and with y down.
    pub fn outline(self) -> Vec<[f32; 2]> {
        let ([left, right], bottom) = match self.form {
            Form::Whole => ([1.0; 2], 0.0),
            Form::Thin => ([1.0; 2], 1.0 - THIN),
            Form::Sloped(heights) => (heights, 0.0),
        };
        let mut corners = vec![[0.0, bottom], [0.0, left], [1.0, right], [1.0, bottom]];
        corners.dedup();
        corners.into_iter().map(|[x, height]| [x - 0.5, 0.5 - height]).collect()
    }

    /// How far below its surface a point is, if it is inside. Both run from 0 to 1, with y up.
    pub fn depth_at(self, [x, y]: [f32; 2]) -> Option<f32> {
        let (surface, thickness) = match self.form {
            Form::Whole => (1.0, 1.0),
            Form::Thin => (1.0, THIN),
            Form::Sloped([left, right]) => (left + (right - left) * x, 1.0),
        };
        Some(surface - y).filter(|depth| (0.0..=thickness).contains(depth))
    }
}
