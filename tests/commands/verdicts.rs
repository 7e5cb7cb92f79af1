//! `check` passes only what it has shown, and asks about the rest.

use std::path::Path;

use serde_json::Value;

use super::{Folder, Ran, capture};

const GOAL: &str = r#"<object name="goal" x="464" y="64" width="16" height="16"/>"#;

/// A flat Tiled room of 30 tiles, with a spawn at its left.
fn room(objects: &str) -> Folder {
    let group = format!(
        r#"<objectgroup name="Spawns"><object name="Player" x="8" y="80"/>{objects}</objectgroup>"#
    );
    Folder::with_flat_room("game/room.tmx", 6, &group)
}

/// An object from the floor to far above any jump.
fn pillar(name: &str) -> String {
    format!(r#"<object name="{name}" x="192" y="-400" width="16" height="480"/>"#)
}

fn reports(ran: &Ran) -> Vec<Value> {
    serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{}", ran.err))
}

/// The exit status, the first room's outcome and the code of its first finding.
fn verdict(folder: &Folder, options: &str) -> String {
    let ran = folder.run(&format!("check game --json {options}"));
    let report = &reports(&ran)[0];
    format!("{} {} {}", ran.code, report["outcome"], report["findings"][0]["code"]).replace('"', "")
}

#[test]
fn a_route_that_keeps_clear_of_a_doubt_passes_unless_the_check_is_strict() {
    let folder =
        room(&format!(r#"{GOAL}<object name="Zorb" x="200" y="64" width="16" height="16"/>"#));
    assert_eq!(verdict(&folder, ""), "0 pass route");
    assert!(folder.ok("check game").contains("hardest jump"));
    assert!(!folder.ok("check game").contains("Zorb"));
    assert_eq!(verdict(&folder, "--strict"), "1 unsure avoided-doubt");
}

#[test]
fn a_route_through_a_doubt_is_unsure_until_it_is_answered() {
    for name in ["Zorb", "Enemy", "Water", "Crate"] {
        let folder = room(&(GOAL.to_owned() + &pillar(name)));
        assert_eq!(verdict(&folder, ""), "1 unsure doubt", "{name}");
        assert_eq!(verdict(&folder, &format!("--map {name}=pickup")), "0 pass route");
        assert!(verdict(&folder, &format!("--map {name}=hazard")).starts_with("1 fail"));
    }
    assert_eq!(verdict(&room(&(GOAL.to_owned() + &pillar("Coin"))), "--strict"), "0 pass route");
}

#[test]
fn each_printed_line_answers_its_question() {
    let saw = r#"<object name="Saw" x="96" y="64" width="16" height="16"><properties><property name="far" type="int" value="3"/></properties></object>"#;
    let spring = r#"<object name="Spring" x="320" y="80" width="16" height="16"/>"#;
    let folder = room(&(pillar("Odd one.") + saw + spring));
    let mut answers = String::new();
    for _ in 0..4 {
        let report = &reports(&folder.run("check game --json --strict"))[0];
        answers = format!("{}\n{answers}", report["findings"][0]["fix"].as_str().unwrap());
        folder.write("game/feellab.toml", &answers);
    }
    assert_eq!(verdict(&folder, "--strict"), "0 pass route", "{answers}");
    assert!(answers.contains(r#"to = "472,72px""#), "{answers}");
}

#[test]
fn a_gate_is_not_closed_by_a_doubt_or_by_a_search_that_was_cut_short() {
    let folder = room(&(GOAL.to_owned() + &pillar("Wall")));
    folder.write("game/feellab.toml", "rooms.room.no_route = true\n");
    assert_eq!(verdict(&folder, ""), "0 pass gate-closed");
    let folder = room(&(GOAL.to_owned() + &pillar("Wall") + &pillar("Zorb").replace("192", "96")));
    folder.write("game/feellab.toml", "rooms.room.no_route = true\n");
    assert_eq!(verdict(&folder, ""), "1 unsure doubt");

    let folder = Folder::new();
    folder.write(
        "game/room.txt",
        format!("P{}{}G\n{}", ".".repeat(2000), "^".repeat(7), "#".repeat(2009)),
    );
    folder.write("game/feellab.toml", "rooms.room.no_route = true\n");
    assert_eq!(verdict(&folder, "--budget 1 --set max_speed=8"), "0 pass gate-closed");
    // With a boost, the bound proves nothing, and only a whole search can close the gate.
    assert_eq!(
        verdict(&folder, "--budget 1 --set max_speed=8 --set jump_boost=0.01"),
        "1 unsure cut-short"
    );
}

#[test]
fn a_baseline_fails_on_a_room_that_breaks_loses_its_exit_or_goes() {
    let folder = room(GOAL);
    let whole = folder.read("game/room.tmx");
    folder.write("game/other.tmx", &whole);
    folder.write("before.json", folder.ok("check game --json"));
    folder.ok("check game --baseline before.json");
    for (broken, loss) in
        [(&whole[..200], "it cannot be read"), (&whole.replace(GOAL, ""), "has become a guess")]
    {
        folder.write("game/room.tmx", broken);
        let ran = folder.run("check game --baseline before.json");
        assert!(ran.code == 1 && ran.out.contains(loss), "{}", ran.out);
    }
    std::fs::remove_file(folder.0.path().join("game/room.tmx")).unwrap();
    let ran = folder.run("check game --baseline before.json");
    assert!(ran.code == 1 && ran.out.contains("room.tmx with tight: it is gone"), "{}", ran.out);
}

#[test]
fn a_level_with_a_typo_is_an_error_row_with_a_mark_and_notes_are_no_level() {
    let folder = Folder::new();
    folder.write("game/a.txt", "P...G\n#####\n");
    folder.write("game/b.txt", "P..x.G\n######\n");
    folder.write("game/notes.txt", "Things to do:\n- more rooms\n");
    let ran = folder.run("check game");
    assert_eq!(ran.code, 2);
    assert!(
        ran.out.contains("1 of 2 pass") && ran.out.contains("P..x.G") && ran.out.contains("   ^"),
        "{}",
        ran.out
    );
}

#[test]
fn a_check_follows_the_games_numbers_and_doubts_any_other_change() {
    let folder = capture::captured(|exact| exact);
    folder.write("game/step.txt", ".......G\n....####\n....####\nP...####\n########\n");
    let with = |old: &str, new: &str| {
        folder.write("game/hero.lua", capture::SCRIPT.replace(old, new));
        verdict(&folder, "")
    };
    assert_eq!(with("up is negative", "a comment is no change"), "0 pass route");
    assert_eq!(with("-330", "-290"), "1 fail impossible");
    assert!(folder.run("check game").out.contains("JUMP_SPEED -330 → -290: "));
    assert_eq!(with("-330", "-340"), "0 pass route");
    assert_eq!(with("-330", "-3300"), "1 unsure stale-capture");
    assert_eq!(with("local LIVES = 3", "GRAVITY = GRAVITY * 2"), "1 unsure stale-capture");

    // A capture from before the files were recorded is judged by its links alone.
    let mut manifest: toml::Table = folder.read("game/feellab.toml").parse().unwrap();
    manifest.remove("files").unwrap();
    folder.write("game/feellab.toml", manifest.to_string());
    assert_eq!(with("local LIVES = 3", "local LIVES = 4"), "0 pass route");
}

#[test]
fn files_that_are_easy_to_misread_have_their_true_outcomes() {
    let cases = [
        ("godot-area-as-root", "pass fail"),
        ("godot-disabled-body", "pass"),
        ("godot-exit-above-the-tiles", "unsure"),
        ("godot-input-in-a-comment", "unsure"),
        ("godot-level-under-control", "pass"),
        ("godot-one-way-sideways", "unsure"),
        ("ldtk-value-named-fg", "unsure"),
        ("tiled-sub-rectangle", "pass"),
        ("unity-collider-on-tilemap", "pass pass"),
        ("unity-composite-on-parent", "pass"),
        ("unity-text-ends-in-newline", "pass"),
        ("unity-trigger-under-gap", "fail"),
    ];
    let folder = Folder::new();
    let misread = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/misread");
    let run = |args: &str, case: &str| Ran::of(folder.command(args).arg(misread.join(case)));
    for (case, expected) in cases {
        let reports = reports(&run("check --json --preset tight", case));
        let outcomes: Vec<_> =
            reports.iter().map(|report| report["outcome"].as_str().unwrap()).collect();
        assert_eq!(outcomes.join(" "), expected, "{case}");
    }
    assert_eq!(run("check --to Portal", "godot-exit-above-the-tiles").code, 0);
    assert!(run("import", "tiled-goal-under-front-layer/map.tmx").out.contains("layer win"));
    assert!(
        run("import", "unity-empty-tilemap-prefab/Assets/Level.unity")
            .out
            .contains("###################.")
    );
}

/// Answers each question with yes, and gives the last verdict.
fn after_yes_to_all(folder: &Folder) -> String {
    let mut answers = String::new();
    while let Some(line) =
        reports(&folder.run("check game --json"))[0]["findings"][0]["fix"].as_str()
    {
        assert!(!answers.contains(line), "{answers}");
        answers = format!("{line}\n{answers}");
        folder.write("game/feellab.toml", &answers);
    }
    verdict(folder, "")
}

#[test]
fn an_answer_about_unnamed_objects_leaves_the_named_ones_of_their_layer() {
    let folder = room(&(GOAL.to_owned() + &pillar("Spikes") + &pillar("").replace("192", "96")));
    folder.write("game/room.tmx", folder.read("game/room.tmx").replace("Spawns", "Things"));
    assert!(after_yes_to_all(&folder).starts_with("1 fail"));
    folder.write("game/feellab.toml", folder.read("game/feellab.toml").replace("as-is", "ignore"));
    assert!(verdict(&folder, "").starts_with("1 fail"));
}

#[test]
fn a_wall_that_reaches_above_the_room_cannot_be_jumped() {
    for name in ["Spikes", "Wall"] {
        let folder = room(&(GOAL.to_owned() + &pillar(name)));
        assert!(
            verdict(&folder, "--set jump_height=12 --set time_to_apex=0.7").starts_with("1 fail"),
            "{name}"
        );
    }
}

#[test]
fn a_start_in_a_hazard_is_a_guess() {
    let folder =
        room(&format!(r#"{GOAL}<object name="Spikes" x="0" y="64" width="16" height="16"/>"#));
    assert_eq!(verdict(&folder, ""), "1 unsure doubt");
}

#[test]
fn objects_to_collect_excuse_no_door_no_buried_exit_and_no_hard_jump() {
    let coin = r#"<object name="Coin" x="400" y="64" width="16" height="16"/>"#;
    assert_eq!(verdict(&room(coin), "--reach Coin"), "0 pass reached");
    assert_eq!(
        verdict(&room(&(coin.to_owned() + &pillar("Door"))), "--reach Coin"),
        "1 unsure doubt"
    );
    let buried = room(&(coin.to_owned() + &GOAL.replace("64\" width", "80\" width")));
    assert_eq!(verdict(&buried, "--reach Coin"), "1 unsure doubt");
    let spikes =
        room(&format!(r#"{coin}<object name="Spikes" x="160" y="64" width="64" height="16"/>"#));
    assert_eq!(spikes.run("check game --reach Coin --min-window 4").code, 0);
    assert!(spikes.run("check game --reach Coin --min-window 50").out.contains("too hard"));
}

#[test]
fn a_baseline_tells_rooms_of_one_name_apart_and_knows_what_was_asked_for() {
    let folder = Folder::new();
    let [open, shut] = ["P...G\n#####", "P.^^^^^^^^^^^^.G\n################"];
    folder.write("a.txt", open);
    folder.write("w/a.txt", shut);
    folder.write("before.json", folder.run("check a.txt w/a.txt --json").out);
    folder.ok("check w/a.txt a.txt --baseline before.json");
    folder.ok("check w --baseline before.json");
    folder.write("a.txt", shut);
    folder.write("w/a.txt", open);
    assert_eq!(folder.run("check a.txt w/a.txt --baseline before.json").code, 1);

    folder.write("w/b.txt", open);
    folder.write("w/feellab.toml", "rooms.b.min_window = 2");
    folder.write("before.json", folder.ok("check w --json"));
    std::fs::remove_file(folder.0.path().join("w/b.txt")).unwrap();
    assert_eq!(folder.run("check w --level * --baseline before.json").code, 1);
}

#[test]
fn a_strict_baseline_sees_a_doubt_that_comes_to_block_the_route() {
    let folder =
        room(&format!(r#"{GOAL}<object name="Zorb" x="192" y="64" width="16" height="16"/>"#));
    folder.write("before.json", folder.run("check game --json --strict").out);
    folder.ok("check game --strict --baseline before.json");
    folder.write("game/room.tmx", room(&(GOAL.to_owned() + &pillar("Zorb"))).read("game/room.tmx"));
    assert_eq!(folder.run("check game --strict --baseline before.json").code, 1);
}

#[test]
fn tuning_that_is_not_applied_makes_no_room_pass() {
    let folder = capture::captured(|exact| exact);
    folder.write("game/gap.txt", "P..............G\n#####......#####\n");
    let presets = folder.read("game/presets.toml");
    folder.write("game/presets.toml", presets.replace("coyote_time = 0\n", "coyote_time = 0.3\n"));
    folder.ok("check game --preset game");
    for args in ["check game", "check game --set buffer_time=0", "check game/gap.txt"] {
        assert_eq!(folder.run(args).code, 1, "{args}");
    }
}

#[test]
fn rooms_of_one_name_in_two_worlds_have_answers_of_their_own() {
    let folder = Folder::new();
    for world in ["a", "b"] {
        folder.write(&format!("game/{world}.ldtk"), include_str!("../cases/summit.ldtk"));
    }
    let first = &reports(&folder.run("check game --json --level A1_Intro"))[0];
    folder.write("game/feellab.toml", first["findings"][0]["fix"].as_str().unwrap());
    let both = reports(&folder.run("check game --json --level A1_Intro"));
    assert_eq!([&both[0]["outcome"], &both[1]["outcome"]], ["pass", "unsure"]);
}
