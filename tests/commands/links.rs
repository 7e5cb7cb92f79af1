//! Which numbers are linked in a game that cannot be run, and what `apply` may do to its files.

use super::Folder;
use super::capture::{CAPTURE, SCRIPT, captured, log};

const PLAYER: &str = "\
\"\"\"The player.
RUN_SPEED = 120
\"\"\"
from settings import GRAVITY
# JUMP_SPEED = -330
RUN_SPEED = 120
JUMP_SPEED = -330
BULLET_SPEED = 120
HUD_WIDTH = 120
";
const BYSTANDERS: [(&str, &str); 2] = [
    ("game/enemy.py", "RUN_SPEED = 120\nJUMP_SPEED = -330\nGRAVITY = 1100\n"),
    ("game/venv/lib/player.py", "RUN_SPEED = 120\n"),
];

fn with_files(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("play.csv", log(|exact| exact));
    for (name, text) in files {
        folder.write(name, text);
    }
    folder
}

#[test]
fn only_the_players_own_live_numbers_change() {
    let folder = with_files(&BYSTANDERS);
    folder.write("game/player.py", PLAYER);
    folder.write("game/settings.py", "GRAVITY = 1100\nSCREEN_WIDTH = 1100\n");
    folder.ok(CAPTURE);
    folder.ok("apply game --set max_speed=10 --set jump_height=6.1875 --write");
    let player = PLAYER.replace("120\nJUMP_SPEED = -330", "160\nJUMP_SPEED = -660");
    assert_eq!(folder.read("game/player.py"), player);
    assert_eq!(folder.read("game/settings.py"), "GRAVITY = 2200\nSCREEN_WIDTH = 1100\n");
    for (name, text) in BYSTANDERS {
        assert_eq!(folder.read(name), text);
    }
}

#[test]
fn a_number_whose_name_says_nothing_is_offered_and_not_linked() {
    let folder = with_files(&[("game/hero.lua", &SCRIPT.replace("RUN_SPEED", "zip"))]);
    assert!(folder.ok(CAPTURE).contains(r#"name = "zip""#));
    assert!(!folder.read("game/feellab.toml").contains("zip"));
    assert_eq!(folder.run("apply game --set max_speed=10 --write").code, 1);
}

#[test]
fn a_number_that_may_not_be_the_players_is_not_linked() {
    for (file, text) in [
        ("player.py", "for p in shots:\n    p.speed = 120\n"),
        ("player.js", "if (false) { runSpeed = 120; }\n"),
        ("player.lua", "if false then runSpeed = 120 end\n"),
        (
            "Player.cs",
            "class Player { int a = Range - 1; void Start() { if (false)\n{ speed = 120; } } }",
        ),
    ] {
        let folder = with_files(&[(&format!("game/{file}"), text)]);
        folder.ok(CAPTURE);
        assert!(!folder.read("game/feellab.toml").contains("quantity"), "{file}");
    }
}

#[test]
fn a_player_that_is_too_long_to_read_is_named_and_no_other_file_takes_its_place() {
    let enemy = "speed = 120\nkeys = pygame.key.get_pressed()\n";
    let folder = with_files(&[("game/player.py", &"\n".repeat(400_000)), ("game/enemy.py", enemy)]);
    assert!(folder.ok(CAPTURE).contains("player.py is longer than"));
    assert!(!folder.read("game/feellab.toml").contains("quantity"));
}

#[test]
fn a_fraction_is_written_wherever_the_name_can_hold_one() {
    for (file, text, written) in [
        ("player.gml", "run_speed = 120;", "130.5;"),
        ("Player.cs", "class Player { float m_speed; void Start() { m_speed = 120; } }", "130.5f;"),
    ] {
        let path = format!("game/{file}");
        let folder = with_files(&[(&path, text)]);
        folder.ok(CAPTURE);
        folder.ok("apply game --set max_speed=8.15625 --write");
        assert_eq!(folder.read(&path), text.replace("120;", written));
    }
}

#[test]
fn presets_outside_the_project_are_not_written() {
    let folder = with_files(&[("game/feellab.toml", "presets = '../presets.toml'")]);
    let before = folder.read("presets.toml");
    assert_ne!(folder.run(CAPTURE).code, 0);
    assert_eq!(folder.read("presets.toml"), before);
}

#[test]
fn in_unity_only_the_players_own_component_changes() {
    let component = |id: u32, guid: &str| {
        format!(
            "--- !u!1 &{id}\nGameObject:\n  m_Name: Thing {id}\n--- !u!114 &{id}0\nMonoBehaviour:\n  \
             m_GameObject: {{fileID: {id}}}\n  m_Script: {{fileID: 11500000, guid: {guid}, type: 3}}\n  m_Speed: 120\n"
        )
    };
    let [player, enemy] = [component(1, "aa"), component(2, "bb")];
    let folder = with_files(&[
        ("game/Assets/Player.cs", "class Player { public float m_Speed; }"),
        ("game/Assets/Player.cs.meta", "guid: aa\n"),
        ("game/Assets/Level.unity", &format!("%YAML 1.1\n{player}{enemy}")),
    ]);
    folder.ok(CAPTURE);
    assert!(folder.ok("apply game --set max_speed=10 --write").contains("Thing 1"));
    let player = player.replace("120", "160");
    assert_eq!(folder.read("game/Assets/Level.unity"), format!("%YAML 1.1\n{player}{enemy}"));
}

#[test]
fn a_deleted_link_stays_deleted() {
    let folder = captured(|exact| exact);
    let manifest = folder.read("game/feellab.toml");
    let kept = manifest.lines().filter(|line| !line.contains(r#"name = "RUN_SPEED""#));
    folder.write("game/feellab.toml", kept.collect::<Vec<_>>().join("\n"));
    folder.ok(CAPTURE);
    assert_eq!(folder.read("game/feellab.toml").matches("quantity =").count(), 2);
}

#[test]
fn a_link_that_no_longer_matches_is_dropped() {
    let folder = captured(|exact| exact);
    folder.write("game/hero.lua", SCRIPT.replace("120", "200"));
    folder.ok(CAPTURE);
    assert!(!folder.read("game/feellab.toml").contains(r#"name = "RUN_SPEED""#));
}

#[test]
fn a_number_is_set_by_its_own_name_and_changes_alone() {
    let folder = captured(|exact| exact);
    folder.ok("apply game --set GRAVITY=1300 --write");
    assert_eq!(folder.read("game/hero.lua"), SCRIPT.replace("1100", "1300"));
    assert!(folder.run("apply game").err.contains("already are the preset's"));
}

#[test]
fn the_diff_passes_no_control_character() {
    let folder = with_files(&[("game/hero.lua", &SCRIPT.replace("up is", "\x1b[2J\x07"))]);
    folder.ok(CAPTURE);
    let diff = folder.ok("apply game --set JUMP_SPEED=-400");
    assert!(diff.contains("-400") && !diff.contains(['\x1b', '\x07', '\r']), "{diff:?}");
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link_that_leaves_the_project() {
    let folder = captured(|exact| exact);
    let [inside, outside] = ["game/hero.lua", "shared.lua"].map(|name| folder.0.path().join(name));
    std::fs::rename(&inside, &outside).unwrap();
    std::os::unix::fs::symlink(&outside, &inside).unwrap();
    let presets = folder.read("game/presets.toml");
    assert_ne!(folder.run("apply game --set max_speed=10 --write").code, 0);
    assert_eq!(folder.read("shared.lua"), SCRIPT);
    assert_eq!(folder.read("game/presets.toml"), presets);
    assert!(folder.ok(CAPTURE).contains("is outside the project, so it is not linked"));
}
