//! Writing a preset into a game that runs in Godot 4.

use feellab::{CutStyle, Params};

use crate::game::{Game, PLAYER};

#[test]
#[ignore = "it needs Godot 4"]
fn only_the_numbers_that_move_the_player_are_written() {
    let game = Game::captured(PLAYER);
    let before = game.files();
    let change = "apply game --set max_speed=10 --set leap=-400";
    assert!(game.ok(change).contains("tested in a copy of your game, and it worked"));
    assert_eq!(game.files(), before);

    game.ok(&format!("{change} --write"));
    let player = PLAYER.replace("PACE = 144", "PACE = 160").replace("float = -340", "float = -400");
    assert_eq!(game.read("player.gd"), player);
    assert_eq!(game.read("project.godot"), before["project.godot"]);
    assert!(game.ok("apply game").contains("already are the preset's"));
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_change_that_cannot_all_be_made_changes_no_file() {
    let game = Game::captured(PLAYER);
    let before = game.files();
    for (sets, reason) in [("jump_height=8", "declared range"), ("coyote_time=0.1", "--add-code")] {
        let (status, said) =
            game.run(&format!("apply game --set max_speed=10 --set {sets} --write"));
        assert!(status == 1 && said.contains(reason), "{said}");
        assert_eq!(game.files(), before);
    }
}

#[test]
#[ignore = "it needs Godot 4"]
fn an_edit_that_fails_its_try_is_not_written() {
    let game = Game::captured(PLAYER);
    game.write("player.gd", &PLAYER.replace("= PACE *", "= minf(PACE, 150.0) *"));
    let before = game.files();
    let (status, said) = game.run("apply game --set max_speed=12 --write");
    assert!(status == 1 && said.contains("did not move as the preset does"), "{said}");
    assert_eq!(game.files(), before);
}

#[test]
#[ignore = "it needs Godot 4"]
fn added_code_gives_a_plain_character_what_it_promises() {
    type Read = fn(&Params) -> f32;
    let cases: [(&str, Read, f32); 8] = [
        ("coyote_time=0.1", |got| got.coyote_time, 0.1),
        ("buffer_time=0.1", |got| got.buffer_time, 0.1),
        (
            "cut_style=multiply --set jump_cut=0.6",
            |got| if got.cut_style == CutStyle::Multiply { got.jump_cut } else { 0.0 },
            0.6,
        ),
        ("fall_multiplier=1.6", |got| got.fall_multiplier, 1.6),
        ("apex_multiplier=0.5", |got| got.apex_multiplier, 0.5),
        ("max_fall_speed=25", |got| got.max_fall_speed, 25.0),
        ("air_jumps=1", |got| got.air_jumps.into(), 1.0),
        ("accel_time=0.2 --set decel_time=0.1", |got| got.accel_time + got.decel_time, 0.3),
    ];
    let plain = Game::captured(PLAYER);
    let files = plain.files();
    for (sets, read, wanted) in cases {
        for (name, text) in &files {
            plain.write(name, text);
        }
        plain.ok(&format!("apply game --set {sets} --add-code --write"));
        let got = read(&Game::captured(&plain.read("player.gd")).preset());
        assert!((got / wanted - 1.0).abs() < 0.05, "{sets} gave {got}");
    }
}

#[test]
#[ignore = "it needs Godot 4"]
fn the_game_confirms_a_route_and_names_a_jump_that_it_cannot_make() {
    let game = Game::captured(PLAYER);
    let level = game.read("level.tscn")
        + "[node name=\"Block\" type=\"StaticBody2D\" parent=\".\"]\nposition = Vector2(480, 144)\n\
           [node name=\"Shape\" type=\"CollisionShape2D\" parent=\"Block\"]\nshape = SubResource(\"ground\")\n\
           [node name=\"Goal\" type=\"Marker2D\" parent=\".\"]\nposition = Vector2(248, 120)\n";
    game.write("level.tscn", &level);
    let differences = || {
        let (_, said) = game.run("check game --in-game --json");
        let mut values = serde_json::Deserializer::from_str(&said).into_iter::<serde_json::Value>();
        let report = values.next().unwrap().unwrap();
        report[0]["in_game"].as_array().unwrap_or_else(|| panic!("{said}")).len()
    };
    assert_eq!(differences(), 0);
    game.write("player.gd", &PLAYER.replace("GRAVITY = 1100", "GRAVITY = 4000"));
    assert!(differences() > 0);
}

#[test]
#[ignore = "it needs Godot 4"]
fn added_code_leaves_other_bodies_and_untried_branches_alone() {
    const PET: &str =
        "extends CharacterBody2D\nfunc _physics_process(_delta):\n\tmove_and_slide()\n";
    const CLIMB: &str = "\tif has_meta(\"ladder\"):\n\t\tmove_and_slide()\n\t\treturn\n";
    let game = Game::new(&PLAYER.replace("\tvelocity.x =", &format!("{CLIMB}\tvelocity.x =")));
    let script = "[ext_resource type=\"Script\" path=\"res://pet.gd\" id=\"2\"]\n[sub_resource";
    let pet =
        "[node name=\"Pet\" type=\"CharacterBody2D\" parent=\".\"]\nscript = ExtResource(\"2\")\n";
    game.write("player.tscn", &(game.read("player.tscn").replace("[sub_resource", script) + pet));
    game.write("pet.gd", PET);
    game.capture();
    game.ok("apply game --set coyote_time=0.1 --add-code --write");
    assert_eq!(game.read("pet.gd"), PET);
    assert!(game.read("player.gd").contains(CLIMB));
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_change_that_brings_a_script_error_is_not_written() {
    let faulty =
        "func _process(_delta):\n\tif PACE > 300.0:\n\t\tget_node_or_null(\"Gone\").hide()\n";
    let game = Game::captured(&format!("{PLAYER}{faulty}"));
    let (status, said) = game.run("apply game --set max_speed=20 --write");
    assert!(status == 1 && said.contains("SCRIPT ERROR"), "{said}");
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_link_with_a_whole_path_cannot_lead_a_try_into_the_real_game() {
    let game = Game::captured(PLAYER);
    let whole = format!("file = '{}/game/player.gd'", game.home().display());
    game.write("feellab.toml", &game.read("feellab.toml").replace("file = \"player.gd\"", &whole));
    let before = game.files();
    assert_eq!(game.run("apply game --set max_speed=10").0, 1);
    assert_eq!(game.files(), before);
}

#[test]
#[ignore = "it needs Godot 4"]
fn added_code_loses_no_link() {
    let pull = "(GRAVITY if velocity.y < 0.0 else 120.0 / FALL_TIME / FALL_TIME) * delta";
    let game =
        Game::captured(&(PLAYER.replace("GRAVITY * delta", pull) + "const FALL_TIME = 0.29\n"));
    game.ok("apply game --set coyote_time=0.1 --add-code --write");
    assert!(game.read("feellab.toml").contains("name = \"FALL_TIME\""));
}
