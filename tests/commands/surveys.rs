//! Rooms that are read from the surveys that a capture keeps. No test here runs Godot.

use super::*;

const SCENE: &str = "[gd_scene format=3]\n[node name=\"Room\" type=\"Node2D\"]\n";
const MANIFEST: &str = "levels = [\"room.tscn\"]\npreset = \"tight\"\npixels_per_tile = 16\n";
const FILE: &str = "feellab/rooms/room.tscn.toml";

/// A floor with a gap too wide to jump, a ferry across it, a wall with its switch, and an exit.
const SURVEY: &str = r##"format = 1
player = "0"
spawn = [40.0, 0.0]

[files]
"room.tscn" = "14fb5e8f9ed25e52"

[[layers]]
names = ["Ground"]
origin = [0.0, 0.0]
cell_size = [16.0, 16.0]
map = """
######....................########
"""

[layers.tiles."#"]
body = "solid"
seen = "nothing"
shapes = [[[0.0, 0.0], [16.0, 0.0], [16.0, 16.0], [0.0, 16.0]]]

[[objects]]
names = ["A"]
body = "one-way"
seen = "nothing"
shapes = [[[96.0, 0.0], [160.0, 0.0], [160.0, 8.0], [96.0, 8.0]]]
path = [[1.0, 0.0, 0.0], [4.0, 256.0, 0.0], [6.0, 0.0, 0.0]]

[[objects]]
names = ["Spikes"]
body = "open"
seen = "pickup"
key = "key 1"
shapes = [[[4.0, -16.0], [12.0, -16.0], [12.0, 0.0], [4.0, 0.0]]]

[[objects]]
names = ["Bars"]
body = "solid"
seen = "nothing"
until = ["key 1"]
shapes = [[[464.0, -160.0], [480.0, -160.0], [480.0, 0.0], [464.0, 0.0]]]

[[objects]]
names = ["Lava"]
body = "open"
seen = "exit"
shapes = [[[512.0, -32.0], [528.0, -32.0], [528.0, 0.0], [512.0, 0.0]]]
"##;

fn surveyed(change: impl Fn(&str) -> String) -> Folder {
    let folder = Folder::new();
    folder.write("feellab.toml", MANIFEST);
    folder.write("room.tscn", SCENE);
    folder.write(FILE, change(SURVEY));
    folder
}

#[test]
fn what_was_seen_wins_over_a_name_and_an_answer_wins_over_both() {
    let folder = surveyed(str::to_owned);
    folder.ok("check");
    assert_eq!(folder.run("check --map Spikes=hazard --map A=ignore").code, 1);
    assert_eq!(surveyed(|text| text.replace("[4.0, 256.0", "[4.0, 16.0")).run("check").code, 1);
}

#[test]
fn line_ends_do_not_make_a_survey_stale_but_an_edit_does() {
    let folder = surveyed(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    folder.write("room.tscn", SCENE.replace('\n', "\r\n"));
    folder.ok("check");
    folder.write("room.tscn", SCENE.replace("Room", "Other"));
    assert_ne!(folder.run("check").code, 0);
}

#[test]
fn a_damaged_survey_never_passes_and_never_panics() {
    let changes = [
        ("format = 1", "format = 2"),
        ("format = 1", "<<<<<<< HEAD"),
        ("\"room.tscn\" =", "\"../room.tscn\" ="),
        ("[16.0, 16.0]\nmap", "[nan, 0.0]\nmap"),
        ("[4.0, 256.0", "[0.5, 256.0"),
        ("[4.0, 256.0", "[4.0, inf"),
        ("spawn = [40.0", "spawn = [1e30"),
    ];
    for (old, new) in changes {
        let run = surveyed(|text| text.replace(old, new)).run("check");
        assert!([1, 2].contains(&run.code), "{new}: {}{}", run.out, run.err);
    }
}
