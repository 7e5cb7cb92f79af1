//! What `export` writes and refuses. The exported code is run in `tests/engines`.

use super::Folder;

#[test]
fn a_move_that_is_off_leaves_no_code_behind() {
    let folder = Folder::new();
    for (word, set) in [
        ("dash", "dashes=1"),
        ("walljump", "wall_jump_height=2"),
        ("wallslide", "wall_slide_speed=3"),
        ("airjump", "air_jumps=1"),
        ("sprint", "sprint_multiplier=2"),
        ("jumpboost", "jump_boost=1"),
        ("overspeed", "overspeed_drag=0"),
        ("fastfall", "fast_fall=2"),
        ("dropped", "drop_through=true"),
        ("ledgeassist", "ledge_assist=0.3"),
        ("drift", "platform_momentum=1"),
        ("slopedrag", "slope_drag=0.3"),
    ] {
        for target in ["godot", "godot3", "unity"] {
            // The first release's Godot script let a game hand out air jumps, so they always stay.
            if word == "airjump" && target != "unity" {
                continue;
            }
            let has_word = |options: &str| {
                let code = folder.ok(&format!("export --to {target} {options}"));
                code.to_lowercase().replace('_', "").contains(word)
            };
            assert!(!has_word("") && has_word(&format!("--set {set}")), "{target} {word}");
        }
    }
}

#[test]
fn the_numbers_are_those_of_the_preset_within_their_ranges() {
    let folder = Folder::new();
    let export = |target| folder.ok(&format!("export --to {target} --set max_speed=30"));
    let line =
        r#"@export_range(1, 30, 0.001, "or_greater", "suffix:tiles/s") var max_speed := 30.0"#;
    assert!(export("godot").contains(line));
    assert!(export("unity").contains("[Range(1f, 30f), "));
}

#[test]
fn a_project_overwrites_nothing() {
    let folder = Folder::new();
    folder.write("player.gd", "mine");
    let ran = folder.run("export --to godot --project . gap.txt");
    assert!(ran.code == 2 && ran.err.contains("already has player.gd"), "{}", ran.err);
    assert_eq!(folder.read("player.gd"), "mine");
    assert!(!folder.0.path().join("project.godot").exists());
}

#[test]
fn a_levels_name_stays_text_in_its_project() {
    let folder = Folder::new();
    folder.write("odd.toml", "name = \"a\\\"\\n[autoload]\\\\\"\nmap = 'P'");
    folder.ok("export --to godot --project game odd.toml");
    let settings = folder.read("game/project.godot");
    let named: Vec<_> = settings.lines().filter(|line| line.contains("autoload")).collect();
    assert!(named.len() == 1 && named[0].starts_with(r#"config/name="a\""#), "{named:?}");
    assert!(named[0].ends_with(r#"]\\""#), "{named:?}");
}

#[test]
fn what_cannot_be_exported_is_refused_with_its_cause() {
    let folder = Folder::new();
    folder.write("respawn.tas", "5,R\n1,Q");
    folder.write("tweak.tas", "5,R\nSet,max_speed,3\n5,R");
    for (options, expected) in [
        ("unity --project game", "--project needs --to godot or godot3"),
        ("godot gap.txt", "--project"),
        ("godot --project game --pixels-per-tile 2.5", "a whole number from 4 to 128"),
        ("json --trace run.tas", "--trace needs"),
        ("godot --trace respawn.tas", "cannot respawn"),
        ("unity --trace tweak.tas", "tweak.tas:2: a `Set` line can only come before"),
    ] {
        let ran = folder.run(&format!("export --to {options}"));
        assert!(ran.code == 2 && ran.err.contains(expected), "{options}: {}", ran.err);
    }
}
