//! The exported Unity component, run under Mono against stand-ins for Unity's physics and input.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use feellab::{Frame, Level, Tile};

use crate::cases::{self, Case};
use crate::tally::Tally;
use crate::{FEELLAB, export, run};

const PLAY: &str = include_str!("Play.cs");

pub const INPUT_SYSTEMS: [&str; 3] = [
    "ENABLE_LEGACY_INPUT_MANAGER",
    "ENABLE_INPUT_SYSTEM",
    "ENABLE_LEGACY_INPUT_MANAGER;ENABLE_INPUT_SYSTEM",
];

/// Builds `program` from an export with `options`, the stand-ins, and the C# in `harness`.
pub fn compile(folder: &Path, harness: &str, options: &str, input_system: &str, program: &str) {
    fs::write(folder.join("PlatformerBody.cs"), export(folder, &format!("unity {options}")))
        .unwrap();
    fs::write(folder.join("StandIns.cs"), include_str!("StandIns.cs")).unwrap();
    fs::write(folder.join("Harness.cs"), harness).unwrap();
    let sources = "Harness.cs StandIns.cs PlatformerBody.cs";
    run(folder, "mcs", &format!("-warnaserror -define:{input_system} -out:{program} {sources}"));
}

/// The ways in which a scene's tiles can become colliders.
const GEOMETRIES: [&str; 3] = ["apart", "polygons", "outlines"];

/// `actions` has a line for each tick.
fn play(folder: &Path, case: &Case, actions: &str, command: &str) -> String {
    let places = |frame: &Frame| {
        let platforms = case.level.platforms().iter();
        numbers(platforms.map(|platform| case.controller.platform_position(platform, &frame.state)))
    };
    let mut input = String::new();
    for (frame, actions) in case.frames.iter().zip([""].into_iter().chain(actions.lines())) {
        writeln!(input, "{actions} | {}", places(frame)).unwrap();
    }
    fs::write(folder.join("input.txt"), input).unwrap();
    // A tile map's colliders usually fill their cells.
    let one_way_depth = if command.ends_with("apart") { 0.25 } else { 1.0 };
    fs::write(folder.join("world.txt"), world(case, one_way_depth)).unwrap();
    run(folder, "mono", &format!("{command} {}", case.controller.tick_rate()))
}

fn numbers(points: impl IntoIterator<Item = [f32; 2]>) -> String {
    points.into_iter().flatten().map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
}

fn world(case: &Case, one_way_depth: f32) -> String {
    let (level, params, start) = (&case.level, case.controller.params(), case.frames[0].state);
    let mut text = numbers([[start.x, start.y], [params.body_width, params.body_height]]) + "\n";
    let mut add = |kind: &str, [left, right]: [f32; 2], bottom: f32, tops: [f32; 2]| {
        let mut corners = vec![[left, tops[0]], [left, bottom], [right, bottom], [right, tops[1]]];
        corners.dedup();
        writeln!(text, "{kind}: {}", numbers(corners)).unwrap();
    };
    let width = level.width() as i32;
    for (column, row) in (0..width).flat_map(|x| (0..level.height() as i32).map(move |y| (x, y))) {
        let (sides, y) = ([column, column + 1].map(|x| x as f32), row as f32);
        let tile = level.tile(column, row);
        match tile {
            Tile::Solid => add("solid", sides, y, [y + 1.0; 2]),
            Tile::Spring => add("spring", sides, y, [y + 1.0; 2]),
            Tile::Ladder => add("ladder", sides, y, [y + 1.0; 2]),
            Tile::SlopeUp | Tile::SlopeDown => {
                add("solid", sides, y, slope_heights(level, column, row).map(|share| y + share));
            }
            _ => {}
        }
        let is_ladder_top = tile == Tile::Ladder && level.tile(column, row + 1) != Tile::Ladder;
        if tile == Tile::OneWay || is_ladder_top {
            add("one-way", sides, y + 1.0 - one_way_depth, [y + 1.0; 2]);
        }
    }
    for left in [-1.0, width as f32] {
        add("smooth", [left, left + 1.0], -100.0, [200.0; 2]);
    }
    for platform in level.platforms() {
        add("platform", [0.0, platform.width], -0.25, [0.0; 2]);
    }
    text
}

/// The heights of a slope's left and right sides. A row of n rises one tile over n.
fn slope_heights(level: &Level, column: i32, row: i32) -> [f32; 2] {
    let tile = level.tile(column, row);
    let alike = |step: i32| {
        (1..level.width() as i32).take_while(|n| level.tile(column + n * step, row) == tile).count()
    };
    let (before, after) = (alike(-1), alike(1));
    let heights = if tile == Tile::SlopeUp { [before, before + 1] } else { [after + 1, after] };
    heights.map(|height| height as f32 / (before + after + 1) as f32)
}

/// Each preset is compiled once, for the next of the input systems.
fn play_all(cases: &[Case], geometry: &str) -> Tally {
    let folder = cases::folder();
    let (folder, mut tally) = (folder.path(), Tally::default());
    let mut input_systems = INPUT_SYSTEMS.iter().cycle();
    for case in cases {
        let program = format!("{}.exe", case.preset);
        if !folder.join(&program).exists() {
            compile(
                folder,
                PLAY,
                &format!("--preset {}", case.preset),
                input_systems.next().unwrap(),
                &program,
            );
        }
        tally.add(case, &play(folder, case, &case.actions(), &format!("{program} {geometry}")));
    }
    tally
}

#[test]
#[ignore = "needs mcs and mono"]
fn the_component_finishes_every_built_in_level_as_the_lab_does() {
    for geometry in GEOMETRIES {
        play_all(cases::built_in(), geometry).require_alike(&format!("Mono, built-in, {geometry}"));
    }
}

#[test]
#[ignore = "needs mcs and mono"]
fn the_component_has_none_of_the_faults_that_the_lab_has_had() {
    for geometry in GEOMETRIES {
        play_all(&cases::faults(), geometry).require_alike(&format!("Mono, faults, {geometry}"));
    }
}

#[test]
#[ignore = "needs mcs and mono"]
fn another_script_can_teleport_the_component_by_its_transform() {
    let folder = cases::folder();
    compile(folder.path(), PLAY, "", INPUT_SYSTEMS[0], "play.exe");
    let level = format!("map = '''\nP\n{}'''", "#".repeat(20));
    let case = Case::new("teleport".to_owned(), "tight", &level, "3");
    let output = play(folder.path(), &case, "-\n- teleport\n-", "play.exe apart");
    let places: Vec<_> = output.lines().map(str::trim_end).take(3).collect();
    assert_eq!(places, ["at 0 0 1", "at 10 0 1", "at 10 0 1"]);
}

#[test]
#[ignore = "needs mcs and mono"]
fn the_component_follows_the_lab_over_random_terrain() {
    for geometry in GEOMETRIES {
        let tally = play_all(cases::random(), geometry);
        let title = format!("Mono, random terrain, {geometry}");
        tally.require_near(&title, &[cases::PLATFORM_LEVEL_WITH_THE_GROUND]);
        tally.require_every_move();
    }
}

#[test]
#[ignore = "needs mcs and mono"]
fn a_trace_from_the_component_matches() {
    let folder = cases::folder();
    let folder = folder.path();
    run(folder, FEELLAB, "check dash --preset dasher --proof run.tas");
    compile(folder, PLAY, "--preset dasher --trace run.tas", INPUT_SYSTEMS[1], "trace.exe");
    let script = fs::read_to_string(folder.join("run.tas")).unwrap();
    let case =
        Case::new("dash".to_owned(), "dasher", include_str!("../../levels/dash.toml"), &script);
    play(folder, &case, &case.actions(), "trace.exe apart");
    let verdict = run(folder, FEELLAB, "compare dash run.tas trace.csv --preset dasher");
    assert!(verdict.contains(&format!("matches on {} rows", case.frames.len())), "{verdict}");
}
