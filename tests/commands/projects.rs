//! `check` on other tools' files and on whole projects, where it must never give a false pass.

use std::fs;

use serde_json::{Value, json};

use super::Folder;

/// A folder with the files of `tests/cases`.
fn cases() -> Folder {
    let folder = Folder::new();
    for entry in
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap().flatten()
    {
        if let Ok(bytes) = fs::read(entry.path()) {
            folder.write(entry.file_name().to_str().unwrap(), bytes);
        }
    }
    folder
}

/// The exit status, and the JSON.
fn check(folder: &Folder, args: &str) -> (i32, Value) {
    let ran = folder.run(&format!("check --json {args}"));
    (ran.code, serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{}", ran.err)))
}

fn column(results: &Value, key: &str) -> Value {
    results.as_array().unwrap().iter().map(|result| result[key].clone()).collect()
}

#[test]
fn every_room_gets_its_verdict_and_every_guess_is_shown() {
    let folder = cases();
    let (code, all) = check(&folder, "summit.ldtk --all-levels --budget 40");
    assert_eq!(
        (code, column(&all, "found")),
        (1, json!([true, false, false, false, true, true, true, false]))
    );
    assert_eq!((&all[2]["room"], &all[2]["guessed"]), (&json!("A3_Leftwards"), &json!(["goal"])));
    assert_eq!(all[6]["guessed"], json!(["spawn", "goal"]));

    let first = folder.run("check summit.ldtk");
    assert_eq!(first.code, 1);
    assert!(
        first.out.contains("A1_Intro (1 of 8)  the lab guessed that the goal"),
        "{}",
        first.out
    );
    folder.ok("check summit.ldtk --level A7* --from Checkpoint --to Checkpoint --strict");
    folder.ok("check summit.ldtk --level A4_Shaft --set wall_jump_height=2.5");
    let (_, some) = check(&folder, "summit.ldtk --level a[56]* --level A1_Intro");
    assert_eq!(column(&some, "room"), json!(["A1_Intro", "A5_Mover", "A6_Precise"]));
}

#[test]
fn hazards_count_wherever_they_are_kept() {
    let (code, all) = check(&cases(), "object-spikes.tmx hazard-layer.tmx");
    assert_eq!((code, column(&all, "found")), (1, json!([false, false])));
}

#[test]
fn objects_and_words_are_read_as_tiled_means_them() {
    let folder = cases();
    let rows = [
        ("align", "...P..G.\n########"),
        ("polygon", "........\n....GG..\n....GG..\n....GG..\nP...GG..\n"),
        ("rotation", "........\n......G.\n......G.\n......G.\nP.....G.\n"),
        ("words", "#.^=.^.H"),
    ];
    for (case, rows) in rows {
        assert!(folder.ok(&format!("import tiled-{case}.tmx")).contains(rows), "{case}");
    }
}

#[test]
fn a_mapping_may_be_for_another_room_but_not_for_nothing() {
    let folder = cases();
    folder.ok("check summit.ldtk --to right --map Checkpoint=ignore");
    let slip = folder.run("check summit.ldtk --map Chekpoint=ignore");
    assert!(slip.code == 2 && slip.err.contains("did you mean `Checkpoint`?"), "{}", slip.err);
}

#[test]
fn a_proof_replays_in_its_room_with_its_options() {
    let folder = cases();
    folder.ok("check summit.ldtk --level A7_Checkpoints --from Checkpoint:2 --to Checkpoint:1 --proof p.tas");
    assert!(folder.ok("sim summit.ldtk p.tas").trim_end().ends_with("goal"));
}

#[test]
fn difficulty_is_the_smaller_window_wherever_the_goal_is() {
    let folder = cases();
    let window = |args| check(&folder, args).1[0]["jumps"][0].clone();
    assert_eq!(
        [window("goal-near.txt"), window("goal-far.txt")].map(|jump| jump["window"].clone()),
        [41, 41]
    );
    assert!(
        folder
            .ok("check one-good-hold.txt --set body_height=1.9")
            .contains("exact (1 tick to let go)")
    );
    folder.ok("check idle-platforms.toml --budget 20");
}

#[test]
fn a_least_window_fails_at_the_jump_that_is_too_hard() {
    let folder = cases();
    let precise = "summit.ldtk --level A6_Precise --min-window";
    folder.ok(&format!("check {precise} 6"));
    // A needless hop before the jump would add the buffer to its window.
    assert_eq!(check(&folder, &format!("{precise} 8")).0, 1);
    let (code, slower) = check(&folder, &format!("{precise} 6 --set max_speed=8.4"));
    assert_eq!(
        (code, &slower[0]["reason"], &slower[0]["furthest"]["column"]),
        (1, &json!("window"), &json!(5))
    );
}

#[test]
fn a_project_file_keeps_the_answers() {
    let folder = cases();
    let project = "levels = ['sum*.ldtk', 'gap.txt']\nmin_window = 6\n[map]\nSpikes = 'ignore'\nMovingPlatform = '24px/s'\n\
        [rooms]\nA3_Leftwards.no_route = true\nA4_Shaft.no_route = true\ngap.to = [5, 1]\n\
        A1_Intro.to = '316,156px'\nA3_Leftwards.to = 'left'\nA7_Checkpoints = { from = 'left', to = 'right' }\n";
    folder.write("feellab.toml", project);
    assert!(folder.ok("check").contains("9 of 9 pass"));
    assert_eq!(folder.run("check --set max_speed=8.4").code, 1);
    assert_eq!(folder.run("check --level A4* --set wall_jump_height=2.5").code, 1);
    assert_eq!(check(&folder, "gap.txt").1[0]["jumps"], json!([]));

    for (slip, message) in [
        ("A4_Shaft", "feellab.toml:8: there is no room"),
        ("Spikes", "`Spikesx` matches nothing"),
        ("min_window", "unknown key"),
    ] {
        folder.write("feellab.toml", project.replace(slip, &format!("{slip}x")));
        let ran = folder.run("check");
        assert!(ran.code == 2 && ran.err.contains(message), "{}", ran.err);
    }
}

#[test]
fn the_proof_for_a_room_with_a_control_character_in_its_name_replays() {
    let folder = Folder::new();
    let world = include_str!("../cases/summit.ldtk");
    folder.write("world.ldtk", world.replace("A6_Precise", "A6\\u001b[2J\\n"));
    folder.ok("check world.ldtk --level A6* --proof run.tas");
    assert!(!folder.read("run.tas").contains('\x1b'));
    assert!(folder.ok("sim world.ldtk run.tas").ends_with("goal\n"));
}
