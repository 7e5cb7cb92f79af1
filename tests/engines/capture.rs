//! Capturing a character that runs in Godot 4.

use feellab::CutStyle;

use crate::game::{Game, LEVEL, PLAYER};

/// [`PLAYER`], with more variables, and with more steps before it moves.
fn player_with(variables: &str, steps: &str) -> String {
    let moves = "\tmove_and_slide()\n";
    PLAYER.replace(moves, &format!("{steps}{moves}{variables}"))
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found / expected - 1.0).abs() < 0.01, "{found} is not near {expected}");
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_plain_character_gets_no_technique_and_only_its_own_numbers_are_linked() {
    let game = Game::new(PLAYER);
    let before = game.files();
    let said = game.capture();
    assert!(said.contains("same at 30 and at 144"), "{said}");
    let got = game.preset();
    assert_near(got.max_speed, 9.0);
    assert_near(got.jump_height, 340.0 * 340.0 / 2200.0 / 16.0);
    assert!(got.cut_style == CutStyle::None && got.air_jumps == 0 && got.wall_jump_height == 0.0);
    assert_eq!([got.coyote_time, got.buffer_time, got.accel_time], [0.0; 3]);
    assert_eq!([got.fall_multiplier, got.apex_multiplier], [1.0; 2]);

    let mut after = game.files();
    let manifest = after.remove("feellab.toml").unwrap();
    after.remove("presets.toml");
    assert_eq!(after, before);
    let names = manifest.split(" name = \"").skip(1).map(|rest| rest.split('"').next().unwrap());
    assert_eq!(names.collect::<Vec<_>>(), ["GRAVITY", "PACE", "leap"]);
}

#[test]
#[ignore = "it needs Godot 4"]
fn the_games_save_file_is_out_of_reach() {
    let saves = "func _ready():\n\tFileAccess.open(\"user://save\", FileAccess.WRITE).store_string(\"new\")\n";
    let game = Game::new(&player_with(saves, ""));
    let save = game.home().join("godot/app_userdata/Hop/save");
    std::fs::create_dir_all(save.parent().unwrap()).unwrap();
    std::fs::write(&save, "forty hours").unwrap();
    game.capture();
    game.ok("apply game --set max_speed=10 --write");
    assert_eq!(std::fs::read_to_string(save).unwrap(), "forty hours");
}

#[test]
#[ignore = "it needs Godot 4"]
fn each_capture_measures_afresh_and_a_broken_game_gives_its_own_error() {
    let game = Game::captured(PLAYER);
    game.write("player.gd", &PLAYER.replace("PACE = 144", "PACE = 160"));
    game.capture();
    assert_near(game.preset().max_speed, 10.0);

    game.write("player.gd", &PLAYER.replace("= leap", "= lep"));
    let before = game.files();
    let (status, said) = game.run("capture game");
    assert!(status == 1 && said.contains("\"lep\"") && !said.contains("Measured"), "{said}");
    assert_eq!(game.files(), before);
}

#[test]
#[ignore = "it needs Godot 4"]
fn the_value_that_a_room_gives_the_player_is_measured_and_written() {
    let game = Game::new(PLAYER);
    game.write("level.tscn", &format!("{LEVEL}leap = -400.0\n"));
    game.capture();
    assert_near(game.preset().jump_height, 400.0 * 400.0 / 2200.0 / 16.0);
    let said = game.ok("apply game --set leap=-420 --write");
    assert!(said.contains("Player"), "{said}");
    assert_eq!(game.read("level.tscn"), format!("{LEVEL}leap = -420.0\n"));
    assert_eq!(game.read("player.gd"), PLAYER);
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_run_button_a_dash_and_a_wall_jump_are_captured() {
    let variables = "var dash := 0\nvar push := 0\nvar way := 1.0\n";
    let steps = r#"	if Input.is_action_pressed("run"):
		velocity.x *= 1.5
	if is_on_wall_only() and Input.is_action_just_pressed("ui_accept"):
		way = get_wall_normal().x
		velocity.y = -300.0
		push = 10
	if push > 0:
		push -= 1
		velocity.x = way * PACE
	elif dash == 0 and velocity.x != 0.0:
		way = signf(velocity.x)
	if dash == 0 and Input.is_action_just_pressed("dash"):
		dash = 9
	if dash > 0:
		dash -= 1
		velocity = Vector2(way * 400.0, 0.0)
"#;
    let game = Game::new(&player_with(variables, steps));
    let action = |name: &str, key: u32| {
        format!(
            "{name}={{\"deadzone\":0.5,\"events\":[Object(InputEventKey,\"keycode\":{key})]}}\n"
        )
    };
    let settings =
        game.read("project.godot") + "[input]\n" + &action("dash", 88) + &action("run", 90);
    game.write("project.godot", &settings);
    let said = game.capture();
    let got = game.preset();
    assert!(got.wall_jump_height > 0.0 && got.dashes > 0, "{said}");
    assert_near(got.dash_distance, 3.75);
    assert_near(got.sprint_multiplier, 1.5);
    assert_near(got.max_speed, 9.0);
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_jump_that_depends_on_the_frame_rate_is_named() {
    let pulls = "func _process(_delta):\n\tvelocity.y += 8.0\n";
    let said = Game::new(&player_with(pulls, "")).capture();
    assert!(said.contains("144") && !said.contains("same at 30"), "{said}");
}
