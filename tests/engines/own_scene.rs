//! The Godot 4 character in a scene that feellab did not export.

use std::fs;

use crate::cases::{self, Case};
use crate::engine::{Godot, SetUp};
use crate::export;

/// The lab's twin of `own_scene.tscn`. There, the second `===` is a body and the rest are tiles.
const LEVEL: &str = "map = '''
........................................
.....===..===...........................
.......................................#
..P....................................#
########################################'''
platforms = [{ from = [20, 2], to = [26, 2], width = 3, speed = 3 }]";

const RUNS: [(&str, &str); 5] = [
    ("on to one-way tiles, and off them", "16,R;24,R,J;20;40,R"),
    ("up through a one-way body, and down through it", "58,R;10;60,J;2,D,J;40"),
    ("down through one-way tiles", "16,R;14,R,J;40,J;2,D,K;40"),
    ("to the wall, and off it", "270,R;12,R,J;40,R,K"),
    ("on to the lift, and there and back", "146,R;4;40,J;260"),
];

/// The bytes of a `TileMapLayer`: a version, and then each cell's place, source and atlas place.
fn cells() -> String {
    let floor = (0..40).map(|column| [column, -1, 0]);
    let wall = [[39, -2, 0], [39, -3, 0]];
    let one_way = (5..8).map(|column| [column, -4, 1]);
    let cells = floor.chain(wall).chain(one_way).flat_map(|[x, y, tile]| [x, y, 0, tile, 0, 0]);
    let bytes = [0].into_iter().chain(cells).flat_map(i16::to_le_bytes);
    bytes.map(|byte| byte.to_string()).collect::<Vec<_>>().join(", ")
}

#[test]
#[ignore = "needs $GODOT4"]
fn the_godot_4_character_follows_the_lab_in_a_users_own_scene() {
    let folder = cases::folder();
    let game = folder.path();
    fs::write(game.join("player.gd"), export(game, "godot --preset ninja")).unwrap();
    let scene = include_str!("own_scene.tscn").replace("CELLS", &cells());
    fs::write(game.join("room.tscn"), scene).unwrap();

    let case = |(name, script): (&str, &str)| {
        Case::new(name.to_owned(), "ninja", LEVEL, &script.replace(';', "\n"))
    };
    let cases = RUNS.map(case);
    let rides = cases[4].frames.last().unwrap().state;
    assert!(rides.grounded && rides.y == 2.0, "{rides:?}");
    let scenes = RUNS.map(|_| "res://room.tscn".to_owned());
    let (tally, _) = Godot::Four.play_scenes(game, &cases, &scenes, &SetUp::default());
    tally.require_alike("A user's own scene");
}
