//! The exported Godot projects, played in the real physics of Godot 3 and of Godot 4.

use std::fs;

use feellab::{Controller, Level, Params, Platform, State, Tile};

use crate::cases::{self, Case};
use crate::engine::{Godot, REACHED_GOAL, SetUp};
use crate::terrain::{Random, Terrain};
use crate::{FEELLAB, export, run};

/// Makes each of these functions a test in each version of Godot.
macro_rules! in_both_versions {
    ($($test:ident),*) => {
        mod godot_3 {
            $(#[test] #[ignore = "needs godot3-server"] fn $test() { super::$test(super::Godot::Three); })*
        }
        mod godot_4 {
            $(#[test] #[ignore = "needs $GODOT4"] fn $test() { super::$test(super::Godot::Four); })*
        }
    };
}

in_both_versions!(
    the_character_finishes_every_built_in_level_as_the_lab_does,
    the_character_does_so_as_a_game_would_have_it,
    the_project_has_the_things_that_stay_put,
    the_character_has_none_of_the_faults_that_the_lab_has_had,
    the_character_follows_the_lab_over_random_terrain,
    a_number_that_is_tuned_in_the_engine_acts_as_in_the_lab,
    a_trace_from_the_project_matches
);

fn the_character_finishes_every_built_in_level_as_the_lab_does(godot: Godot) {
    let cases = cases::built_in();
    assert!(cases.iter().all(Case::reaches_goal));
    godot.play(cases, &SetUp::default()).require_alike("Built-in levels");
}

fn the_project_has_the_things_that_stay_put(godot: Godot) {
    let case =
        Case::proof("ramps".to_owned(), "tight", include_str!("../../levels/ramps.toml")).unwrap();
    let tally = godot.play(&[case], &SetUp::default());
    tally.require_near("Things", &[]);
    // In the lab, each end of a ramp is level for a few thousandths of a tile. In the engine it is not.
    assert!(tally.widest < 0.002);
    assert_eq!(tally.unlike_ticks, 0);
}

fn the_character_does_so_as_a_game_would_have_it(godot: Godot) {
    let set_up = SetUp { is_as_in_a_game: true, ..SetUp::default() };
    // The default margin of a one-way floor lets the body over the wall beside it a tick early.
    godot.play(cases::built_in(), &set_up).require_near("As in a game", &[("corners", 0.16)]);
}

fn the_character_has_none_of_the_faults_that_the_lab_has_had(godot: Godot) {
    godot.play(&cases::faults(), &SetUp::default()).require_alike("Faults");
}

fn the_character_follows_the_lab_over_random_terrain(godot: Godot) {
    let tally = godot.play(cases::random(), &SetUp::default());
    // In the first, a platform presses the body against a ceiling, and the engine pushes it aside.
    let mut excused = vec![("play 47", 0.43), cases::PLATFORM_LEVEL_WITH_THE_GROUND];
    if godot == Godot::Three {
        // A toe is on the last 0.007 tiles of a platform, and against a wall. The engine loses that floor.
        excused.push(("play 58", 4.98));
    }
    tally.require_near("Random terrain", &excused);
    tally.require_every_move();
}

fn a_number_that_is_tuned_in_the_engine_acts_as_in_the_lab(godot: Godot) {
    let script = "Set,jump_height,5\nSet,time_to_apex,0.5\n20,R\n70,R,J";
    let case = Case::new("tuned".to_owned(), "tight", "map = '''\nP.......\n########'''", script);
    let set_up =
        SetUp { numbers: &[("jump_height", 5.0), ("time_to_apex", 0.5)], ..SetUp::default() };
    godot.play(&[case], &set_up).require_alike("Tuned in the engine");
}

fn a_trace_from_the_project_matches(godot: Godot) {
    let folder = cases::folder();
    let folder = folder.path();
    run(folder, FEELLAB, "check platforms --preset all-multiply --proof run.tas");
    let options = "--project game platforms --preset all-multiply --trace run.tas";
    export(folder, &format!("{} {options}", godot.target()));
    assert!(godot.run(&folder.join("game")).contains(REACHED_GOAL));
    let options = "--preset all-multiply --pixels-per-tile 16 --y-down --tolerance 0.001";
    let verdict =
        run(folder, FEELLAB, &format!("compare platforms run.tas game/trace.csv {options}"));
    assert!(
        verdict.starts_with("The trace matches") && verdict.contains("ticks 0 to"),
        "{verdict}"
    );
}

#[test]
#[ignore = "needs gdparse"]
fn every_godot_4_script_parses() {
    let folder = cases::folder();
    let folder = folder.path();
    fs::write(folder.join("run.tas"), "5,R\n5,J,X").unwrap();
    export(folder, "godot --project . --preset all-clamp --trace run.tas");
    let mut files = ["level.gd", "platform.gd", "player.gd"].map(str::to_owned).to_vec();
    for preset in cases::preset_names() {
        let file = format!("{preset}.gd");
        fs::write(folder.join(&file), export(folder, &format!("godot --preset {preset}"))).unwrap();
        files.push(file);
    }
    files.push(concat!(env!("CARGO_MANIFEST_DIR"), "/src/export/godot/rules.gd").to_owned());
    run(folder, "gdparse", &files.join(" "));
}

#[test]
fn both_versions_have_the_same_rules() {
    let folder = cases::folder();
    let [three, four] = ["godot3", "godot"].map(|target| {
        let code = export(folder.path(), &format!("{target} --preset all-sustain"));
        code[code.find("class Rules:").unwrap()..].to_owned()
    });
    assert_eq!(three, four);
}

#[test]
fn import_reads_a_godot_4_project_back_to_the_same_level() {
    let random = (0..5).map(|seed| {
        let mut terrain = Terrain::new(&mut Random(seed));
        terrain.add(47, 12, 'G');
        (format!("seed {seed}"), terrain.text())
    });
    let gentle =
        ("gentle".to_owned(), format!("map = '''\n.\nP{}G\n{}'''", "/".repeat(40), "#".repeat(42)));
    for (name, text) in cases::built_in_levels().into_iter().chain(random).chain([gentle]) {
        let folder = cases::folder();
        let folder = folder.path();
        fs::write(folder.join("level.toml"), &text).unwrap();
        export(folder, "godot --project game level.toml");
        run(folder, FEELLAB, "import game/level.tscn -o back.toml");
        let back = fs::read_to_string(folder.join("back.toml")).unwrap();
        let [level, back] = [text, back].map(|text| Level::from_toml(&text).unwrap());
        assert_eq!(describe(&level), describe(&back), "{name}");
    }
}

#[test]
fn a_project_keeps_the_things_that_stay_put_and_names_the_others() {
    let folder = cases::folder();
    let folder = folder.path();
    export(folder, "godot --project game ramps");
    run(folder, FEELLAB, "import game/level.tscn -o back.toml");
    let sizes = |text: &str| {
        let level = Level::from_toml(text).unwrap();
        let size = |thing: &feellab::Thing| {
            format!("{:?} {:.2?} {:.2?}", thing.kind, thing.at, thing.size)
        };
        level.things().iter().map(size).collect::<std::collections::BTreeSet<_>>()
    };
    let back = fs::read_to_string(folder.join("back.toml")).unwrap();
    assert_eq!(sizes(&back), sizes(include_str!("../../levels/ramps.toml")));

    let mut command = std::process::Command::new(FEELLAB);
    let output = command
        .args(["export", "--to", "godot", "--project", "other", "doors"])
        .current_dir(folder)
        .output();
    let said = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(said.contains("goal at 39,2; pickup `coin` (3); pickup `key`; solid `door`"), "{said}");
}

/// All of a level that play depends on.
fn describe(level: &Level) -> (Vec<Vec<Tile>>, Vec<Platform>, State) {
    let row = |row| (0..level.width() as i32).map(|column| level.tile(column, row)).collect();
    let spawn = Controller::new(Params::TIGHT).unwrap().spawn(level).unwrap();
    ((0..level.height() as i32).map(row).collect(), level.platforms().to_vec(), spawn)
}
