//! A character from another engine: captured from a log, tuned, and written back.

use std::fmt::Write;

use super::Folder;

pub const SCRIPT: &str = "\
-- The hero, in pixels and seconds.\r
local RUN_SPEED = 120\r
local JUMP_SPEED = -330 -- up is negative\r
local GRAVITY = 1100.0\r
local LIVES = 3\r
";
pub const CAPTURE: &str =
    "capture game --trace play.csv --pixels-per-tile 16 --y-down --body 12x20";

/// Half a minute of a plain character, whose rules are written here and share nothing with the lab's.
pub fn log(round: fn(f64) -> f64) -> String {
    let mut text = String::from("tick,x,y,left,right,jump\n");
    let (mut x, mut y, mut vy, mut was_held) = (0.0, 200.0, 0.0, false);
    for tick in 0..1800 {
        let way = [0, 1, 1, 0, -1, 1, 0, -1, -1, 0, 0][tick / 23 % 11];
        let is_held = (20..24 + tick / 70 % 5 * 9).contains(&(tick % 70));
        vy += 1100.0 / 60.0;
        if is_held && !was_held && y >= 200.0 {
            vy = -330.0;
        }
        x += f64::from(way) * 2.0;
        y += vy / 60.0;
        if y >= 200.0 {
            (y, vy) = (200.0, 0.0);
        }
        was_held = is_held;
        let [left, right, jump] = [way < 0, way > 0, is_held].map(u8::from);
        writeln!(text, "{tick},{},{},{left},{right},{jump}", round(x), round(y)).unwrap();
    }
    text
}

pub fn captured(round: fn(f64) -> f64) -> Folder {
    let folder = Folder::new();
    folder.write("game/hero.lua", SCRIPT);
    folder.write("play.csv", log(round));
    folder.ok(CAPTURE);
    folder
}

#[test]
fn a_log_gives_its_character_and_no_assists_even_in_whole_pixels() {
    for round in [|exact| exact, f64::round] {
        let folder = captured(round);
        let figures = folder.json("measure --presets game/presets.toml --preset game --json");
        // The body rises for 18 ticks, from 5.5 px a tick down by 11/36 px each.
        let peak = 16.0 * figures["peak_height"].as_f64().unwrap();
        assert!((peak - 52.25).abs() < 0.5, "{peak}");
        let preset = folder.read("game/presets.toml");
        for line in
            ["coyote_time = 0\n", "buffer_time = 0\n", "cut_style = \"none\"", "body_width = 0.75"]
        {
            assert!(preset.contains(line), "{preset}");
        }
    }
}

#[test]
fn apply_changes_the_linked_numbers_and_nothing_else() {
    let folder = captured(|exact| exact);
    let diff = folder.ok("apply game --set max_speed=10");
    assert!(diff.contains("+local RUN_SPEED = 160"), "{diff}");
    assert_eq!(folder.read("game/hero.lua"), SCRIPT);

    folder.ok("apply game --set max_speed=10 --write");
    assert_eq!(folder.read("game/hero.lua"), SCRIPT.replace("120", "160"));
}

#[test]
fn a_new_height_moves_both_the_take_off_speed_and_gravity() {
    let folder = captured(|exact| exact);
    // The same apex time with twice the height of 49.5 px.
    folder.ok("apply game --set jump_height=6.1875 --write");
    let script = folder.read("game/hero.lua");
    assert_eq!(script, SCRIPT.replace("330", "660").replace("1100.0", "2200.0"));
}

#[test]
fn a_number_that_someone_else_changed_is_refused() {
    let folder = captured(|exact| exact);
    let theirs = SCRIPT.replace("120", "125");
    folder.write("game/hero.lua", &theirs);
    let ran = folder.run("apply game --set max_speed=10 --write");
    let said = ran.out + &ran.err;
    assert!(ran.code == 1 && said.contains("RUN_SPEED"), "{said}");
    assert_eq!(folder.read("game/hero.lua"), theirs);
}

#[test]
fn a_change_that_needs_code_writes_nothing_and_offers_lines_in_the_games_language() {
    let folder = captured(|exact| exact);
    let ran = folder.run("apply game --set max_speed=10 --set coyote_time=0.1 --write");
    let said = ran.out + &ran.err;
    assert!(ran.code == 1 && said.contains("coyote_time 0 → 0.1"), "{said}");
    assert!(said.contains(" then") && !said.contains(';'), "{said}");
    assert_eq!(folder.read("game/hero.lua"), SCRIPT);
}

#[test]
fn another_capture_keeps_stated_keys_and_saves_tuning_under_another_name() {
    let folder = captured(|exact| exact);
    let first = folder.read("game/presets.toml");
    let stated = first.replace("corner_correction = 0", "corner_correction = 0.25");
    folder.write("game/presets.toml", &stated);
    assert!(!folder.ok(CAPTURE).contains("game-tuned"));
    assert_eq!(folder.read("game/presets.toml"), stated);

    folder.write("game/presets.toml", stated.replace("accel_time = 0", "accel_time = 0.2"));
    assert!(folder.ok(CAPTURE).contains("`game-tuned`"));
    let presets = feellab::Presets::parse(&folder.read("game/presets.toml")).unwrap();
    let accel_time = |name| presets.get(name).unwrap().params.accel_time;
    assert_eq!(["game", "game-tuned"].map(accel_time), [0.0, 0.2]);
}

#[test]
fn a_log_with_too_little_free_motion_saves_nothing() {
    let folder = Folder::new();
    folder.write("game/hero.lua", SCRIPT);
    folder.write("play.csv", log(|exact| exact).lines().take(100).collect::<Vec<_>>().join("\n"));
    let ran = folder.run(CAPTURE);
    assert!(ran.code != 0 && ran.err.contains("Nothing was saved"), "{}", ran.err);
    assert!(!folder.0.path().join("game/presets.toml").exists());
}

#[test]
fn a_log_whose_times_are_no_seconds_says_so() {
    let folder = Folder::new();
    folder.write("play.csv", log(|exact| exact).replacen("tick", "time", 1));
    assert!(folder.run("capture --trace play.csv --pixels-per-tile 16").err.contains("`time_ms`"));
}

#[test]
fn a_log_that_is_upside_down_gets_advice_and_no_preset() {
    let folder = Folder::new();
    folder.write("play.csv", log(|exact| exact));
    let ran = folder.run("capture --trace play.csv --pixels-per-tile 16");
    assert!(ran.code != 0 && ran.out.is_empty() && ran.err.contains("--y-down"), "{}", ran.err);
}

#[test]
fn grades_keep_their_times_at_another_tick_rate() {
    let sheet = Folder::new().ok("metrics --preset tight --tick-rate 120");
    assert!(
        sheet.contains("A comfortable gap leaves at least 24 ticks in which to press jump, and a tight gap at least 12."),
        "{sheet}"
    );
}

#[test]
fn a_captured_game_is_measured_in_pixels_too() {
    let folder = captured(|exact| exact);
    let in_game = |args: &str| {
        let output = folder.command(args).current_dir(folder.0.path().join("game")).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    let figures = in_game("measure --preset game");
    assert!(figures.contains("px/s") && figures.contains(" 330.0"), "{figures}");
    assert!(in_game("metrics").contains("3 (48 px)"));
}

#[test]
fn a_check_says_when_the_lab_did_not_follow_the_character() {
    let folder = captured(|exact| exact);
    folder.write("game/room.txt", "P...G\n#####\n");
    assert_eq!(folder.run("check game").err, "");

    let strayed =
        folder.read("game/feellab.toml").replace("unfollowed = []", "unfollowed = ['a dash']");
    folder.write("game/feellab.toml", strayed);
    assert!(folder.run("check game").err.contains("moves unlike your character in: a dash"));
}
