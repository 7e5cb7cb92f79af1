//! Rooms whose scripts decide the verdict, surveyed and finished in Godot 4. Their names say nothing.

use super::game::{Game, KILL, LEAVE, LEVEL, PLAYER, on_entry};

const ROOM: &str = "level.tscn";
const SURVEY: &str = "feellab/rooms/level.tscn.toml";

/// A game with an exit at the far end of its floor, whose top is at 160 px.
fn with_exit() -> Game {
    let game = Game::new(PLAYER);
    game.add(ROOM, "A", "Area2D", [560, 128, 16, 32], &on_entry(LEAVE));
    game
}

#[track_caller]
fn fails(game: &Game, args: &str, words: &str) {
    let (status, said) = game.run(args);
    assert!(status == 1 && said.contains(words), "{said}");
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_survey_finds_an_exit_a_killer_and_a_switch_and_the_game_finishes_the_room() {
    let game = with_exit();
    game.add(ROOM, "B", "Area2D", [200, 148, 12, 12], &on_entry(KILL));
    game.add(ROOM, "C", "StaticBody2D", [400, 0, 16, 160], "");
    game.add(
        ROOM,
        "D",
        "Area2D",
        [20, 144, 12, 16],
        &on_entry("get_node(\"../C\").collision_layer = 0; get_node(\"../C\").collision_mask = 0"),
    );
    let said = game.capture();
    assert!(said.contains("exits: A; hazards: B; keys: D"), "{said}");
    game.ok("check game");
    assert!(game.ok("check game --in-game --proof keys.tas").contains("finished in the game"));
    assert!(std::fs::read_to_string(game.home().join("keys.tas")).unwrap().contains(",L"));

    let survey = game.read(SURVEY);
    assert!(game.capture().contains("level.tscn: unchanged"));
    game.write("D.gd", "extends Area2D\n");
    assert!(game.run("check game").1.contains("D.gd has changed since the room was surveyed"));
    game.capture();
    assert_ne!(game.read(SURVEY), survey);
    fails(&game, "check game --in-game", "in the game");
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_death_that_the_survey_cannot_see_is_learnt_or_else_named() {
    // It kills only a player who is running, which one who is put into it is not.
    let trap = on_entry(&format!("if body.velocity.x != 0.0: {KILL}"));
    for (height, can_finish) in [(12, true), (160, false)] {
        let game = with_exit();
        game.add(ROOM, "B", "Area2D", [300, 160 - height, 12, height], &trap);
        assert!(game.capture().contains("no effect seen: B"));
        fails(&game, "check game --strict", "unsure");
        if can_finish {
            assert!(game.ok("check game --in-game").contains("finished in the game"));
        } else {
            fails(&game, "check game --in-game", "the player died after touching `B`");
        }
    }
}

#[test]
#[ignore = "it needs Godot 4"]
fn an_exit_that_does_nothing_or_that_opens_the_scene_of_a_death_finishes_no_room() {
    let game = Game::new(PLAYER);
    game.add(ROOM, "Exit", "Area2D", [560, 128, 16, 32], "");
    game.capture();
    assert!(game.ok("check game").contains("for its name alone"));
    fails(&game, "check game --in-game", "touched `Exit`, and the room did not end");

    let falls =
        "\tif position.y > 900.0:\n\t\tget_tree().change_scene_to_file(\"res://won.tscn\")\n";
    let game = with_exit();
    game.write("player.gd", &format!("{PLAYER}{falls}"));
    assert!(game.capture().contains("hazards: A"));
    assert_eq!(game.run("check game --in-game").0, 1);
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_room_without_an_exit_is_finished_with_its_last_pickup() {
    let game = Game::new(PLAYER);
    for (name, sides) in [("B", [30, 110, 8, 8]), ("C", [400, 110, 8, 8])] {
        game.add(ROOM, name, "Area2D", sides, &on_entry("queue_free()"));
    }
    game.capture();
    assert!(
        game.ok("check game --in-game")
            .contains("all 2 objects can be reached; finished in the game")
    );
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_room_with_a_weaker_jump_fails_and_one_that_quits_costs_only_itself() {
    let game = with_exit();
    game.add(ROOM, "B", "StaticBody2D", [300, 128, 16, 32], "");
    let weak = game
        .read(ROOM)
        .replace("position = Vector2(88, 150)\n", "position = Vector2(88, 150)\nleap = -150.0\n");
    game.write("weak.tscn", &weak);
    game.write("quits.tscn", LEVEL);
    game.add("quits.tscn", "C", "Area2D", [200, 0, 16, 160], &on_entry("get_tree().quit()"));
    game.add("quits.tscn", "Exit", "Area2D", [560, 128, 16, 32], &on_entry(LEAVE));
    let said = game.capture();
    assert!(
        said.contains("own numbers here: jump_height") && said.contains("the game quit"),
        "{said}"
    );
    let said = game.run("check game --in-game").1;
    let line = |room: &str| said.lines().find(|line| line.contains(room)).unwrap_or_default();
    assert!(
        line("level.tscn").starts_with("pass") && line("weak.tscn").starts_with("fail"),
        "{said}"
    );
    assert!(line("quits.tscn").contains("could not be played: the game quit"), "{said}");
}

#[test]
#[ignore = "it needs Godot 4"]
fn nothing_else_stands_in_for_a_goal_that_is_walled_off() {
    let back = LEAVE.replace("won.tscn", "player.tscn");
    for (name, what) in
        [("Sign", "body.set_physics_process(false)"), ("Back", &back), ("Coin", "queue_free()")]
    {
        let game = Game::new(PLAYER);
        game.add(ROOM, name, "Area2D", [30, 144, 12, 16], &on_entry(what));
        game.add(ROOM, "Wall", "StaticBody2D", [400, 0, 16, 160], "");
        let way_out = if name == "Coin" { "body.queue_free()" } else { LEAVE };
        game.add(ROOM, "Goal", "Area2D", [560, 128, 16, 32], &on_entry(way_out));
        assert!(game.capture().contains("unclear"), "{name}");
        assert_eq!(
            ["check game", "check game --in-game"].map(|args| game.run(args).0),
            [1; 2],
            "{name}"
        );
    }
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_mine_a_door_that_shuts_again_and_an_edited_class_give_no_pass() {
    let game = with_exit();
    game.write("player.gd", &format!("{PLAYER}var hearts := 1\n"));
    game.add(ROOM, "B", "Area2D", [300, 0, 12, 160], &on_entry("body.hearts -= 1; queue_free()"));
    game.capture();
    fails(&game, "check game", "unsure");

    let game = with_exit();
    game.write("rules.gd", "class_name Rules\nconst OPEN = 5.0\n");
    game.add(ROOM, "B", "StaticBody2D", [400, 0, 16, 160], "");
    let opens = "var shape = get_node(\"../B/Shape\"); shape.set_deferred(\"disabled\", true); \
        await get_tree().create_timer(Rules.OPEN + 1.0).timeout; shape.disabled = false";
    game.add(ROOM, "C", "Area2D", [20, 144, 12, 16], &on_entry(opens));
    game.capture();
    fails(&game, "check game", "unsure");
    game.write("rules.gd", "class_name Rules\nconst OPEN = 1.0\n");
    fails(&game, "check game", "rules.gd has changed");
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_spring_that_was_measured_with_another_gravity_gives_no_pass() {
    let game = with_exit();
    game.add(ROOM, "B", "Area2D", [340, 154, 16, 6], &on_entry("body.velocity.y = -620.0"));
    game.add(ROOM, "C", "StaticBody2D", [400, 20, 32, 140], "");
    assert!(game.capture().contains("springs: B"));
    game.ok("check game --in-game");
    game.ok("apply game --set GRAVITY=1500 --write");
    fails(&game, "check game", "player.gd has changed since the room was surveyed");
}
