//! Rooms whose scripts decide the verdict, surveyed and finished in Godot 4. Their names say nothing.

use super::game::{Game, KILL, LEAVE, LEVEL, PLAYER, on_entry};

const ROOM: &str = "level.tscn";
const SURVEY: &str = "feellab/rooms/level.tscn.toml";

/// The end of a player's script, for traps that a survey does not set off.
const NOTES_A_RUN: &str = "\thas_run = has_run or velocity.x != 0.0\nvar has_run := false\n";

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
    // It kills only a player who has run, which one who is put into it has not.
    let trap = on_entry(&format!("if body.has_run: {KILL}"));
    for (height, can_finish) in [(12, true), (160, false)] {
        let game = with_exit();
        game.write("player.gd", &format!("{PLAYER}{NOTES_A_RUN}"));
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
    fails(&game, "check game", "only its name says that the goal is object Exit");
    assert!(
        game.ok("check game --map Exit=as-is").contains("touching `Exit` did not end the room")
    );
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

/// A game whose main scene holds the player, and loads the rooms `a`, `b` and `c`, which are like [`LEVEL`].
/// `more` is added to its script.
fn with_parent(more: &str) -> Game {
    let game = Game::new(PLAYER);
    let (room, player) = LEVEL.split_at(LEVEL.find("[node name=\"Player\"").unwrap());
    let uses_player = room.lines().nth(1).unwrap();
    let heading =
        "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://parent.gd\" id=\"2\"]";
    let parent = "[node name=\"Parent\" type=\"Node2D\"]\nscript = ExtResource(\"2\")";
    game.write(ROOM, &format!("{heading}\n{uses_player}\n{parent}\n{player}"));
    let script = "extends Node2D\nvar room\nfunc _ready():\n\tgo(\"a\", 88.0)\nfunc go(next, x):\n\tif room: room.queue_free()\n\
        \troom = load(\"res://%s.tscn\" % next).instantiate()\n\tadd_child(room)\n\t$Player.position.x = x\n";
    game.write("parent.gd", &format!("{script}{more}"));
    for name in ["a.tscn", "b.tscn", "c.tscn"] {
        game.write(name, &room.replace(uses_player, ""));
        for (wall, left) in [("West", -16), ("East", 640)] {
            game.add(name, wall, "StaticBody2D", [left, 0, 16, 160], "");
        }
    }
    game
}

fn goes_to(room: &str, x: i32) -> String {
    on_entry(&format!("get_tree().current_scene.go.call_deferred(\"{room}\", {x}.0)"))
}

#[test]
#[ignore = "it needs Godot 4"]
fn rooms_that_a_parent_scene_loads_are_entered_by_its_exits_and_the_way_back_finishes_none() {
    let game = with_parent("");
    game.add("a.tscn", "A", "Area2D", [560, 128, 16, 32], &goes_to("b", 200));
    game.add("b.tscn", "B", "Area2D", [30, 128, 16, 32], &goes_to("a", 500));
    game.add("b.tscn", "C", "Area2D", [500, 128, 16, 32], &goes_to("c", 300));
    game.add("c.tscn", "D", "Area2D", [60, 128, 16, 32], &goes_to("b", 400));
    game.add("c.tscn", "E", "Area2D", [500, 110, 8, 8], &on_entry("queue_free()"));
    let said = game.capture();
    assert!(said.contains("b.tscn: exits: C; ways back or aside: B"), "{said}");
    assert!(game.read("feellab/rooms/b.tscn.toml").contains("spawn = [200.0,"));
    assert_eq!(game.ok("check game --in-game").matches("finished in the game").count(), 3);
    assert_eq!(game.capture().matches("unchanged").count(), 3);

    game.add("b.tscn", "Wall", "StaticBody2D", [400, 0, 16, 160], "");
    game.capture();
    for args in ["check game --level b", "check game --level b --in-game"] {
        assert_eq!(game.run(args).0, 1);
    }
    game.write("A.gd", "extends Area2D\n");
    fails(&game, "check game --level c --in-game", "the exit that led here from a.tscn");
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_gap_in_the_wall_is_an_exit_only_if_the_parent_scene_loads_a_room_beyond_it() {
    let leaves = "func _physics_process(_delta):\n\tif $Player.position.x > 320.0 and room.scene_file_path == \"res://a.tscn\":\n\t\tgo(\"b\", 8.0)\n";
    let game = with_parent(leaves);

    let tiles = "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://tiles.gd\" id=\"1\"]\n\
        [sub_resource type=\"RectangleShape2D\" id=\"box\"]\nsize = Vector2(8, 8)\n[node name=\"Room\" type=\"Node2D\"]\n\
        [node name=\"Tiles\" type=\"TileMapLayer\" parent=\".\"]\nscript = ExtResource(\"1\")\n";
    game.write("tiles.gd", include_str!("tiles.gd"));
    for room in ["a.tscn", "b.tscn"] {
        game.write(room, tiles);
        for (name, left) in [("P", 32), ("Q", 64), ("R", 96)] {
            game.add(room, name, "StaticBody2D", [left, 160, 16, 16], "");
        }
    }
    game.add("b.tscn", "Coin", "Area2D", [200, 110, 8, 8], &on_entry("queue_free()"));
    let said = game.capture();
    assert!(
        said.contains("a.tscn: exits: way to b\n") && said.contains("b.tscn: pickups: Coin"),
        "{said}"
    );
    for room in ["a", "b"] {
        assert!(
            game.ok(&format!("check game --level {room} --in-game"))
                .contains("finished in the game")
        );
    }
    game.write("parent.gd", &game.read("parent.gd").replace(leaves, ""));
    assert!(!game.capture().contains("way to b"));
}

#[test]
#[ignore = "it needs Godot 4"]
fn trial_and_error_finds_a_jump_that_the_lab_does_not_know() {
    // The player jumps higher in one part of the room, which no test on the course can show.
    let leaps = PLAYER.replace(
        "velocity.y = leap",
        "velocity.y = leap * (1.5 if position.x > 300.0 and position.y > 0.0 else 1.0)",
    );
    for (name, what) in [("A", LEAVE), ("Coin", "queue_free()")] {
        let game = Game::new(&leaps);
        game.add(ROOM, "B", "StaticBody2D", [400, 70, 32, 90], "");
        game.add(ROOM, name, "Area2D", [560, 128, 16, 32], &on_entry(what));
        game.capture();
        assert_eq!(game.run("check game").0, 1);
        assert!(game.ok("check game --in-game").contains("finished in the game"));
    }
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_death_that_waits_for_its_sound_and_a_long_patrol_are_both_seen() {
    let game = with_exit();
    let sound = "var sound = AudioStreamPlayer.new(); sound.stream = AudioStreamWAV.new(); sound.stream.mix_rate = 8000; \
        var data = PackedByteArray(); data.resize(20000); sound.stream.data = data; add_child(sound); sound.play(); await sound.finished";
    game.add(ROOM, "B", "Area2D", [200, 148, 12, 12], &on_entry(&format!("{sound}; {KILL}")));
    let patrols = "var time = 0.0\nfunc _physics_process(delta):\n\ttime += delta\n\tposition.x = 300.0 + 8.0 * pingpong(time, 20.0)\n";
    game.add(ROOM, "C", "Area2D", [294, 148, 12, 12], &format!("{patrols}{}", on_entry(KILL)));
    assert!(game.capture().contains("hazards: B, C"));
    game.ok("check game --strict");
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_pit_a_side_room_a_way_back_and_a_moved_start_give_no_pass() {
    let game = with_parent("");
    game.add("a.tscn", "A", "Area2D", [560, 128, 16, 32], &goes_to("b", 450));
    game.add("a.tscn", "Low", "Area2D", [0, 300, 640, 16], &goes_to("c", 300));
    game.add("b.tscn", "B", "Area2D", [300, 0, 16, 160], &goes_to("a", 200));
    game.add("b.tscn", "C", "Area2D", [20, 128, 16, 32], &goes_to("c", 300));
    game.add("b.tscn", "D", "Area2D", [500, 128, 16, 32], &on_entry(LEAVE));
    game.add("c.tscn", "E", "Area2D", [500, 110, 8, 8], &on_entry("queue_free()"));
    let said = game.capture();
    assert!(
        said.contains("exits: A; unclear: Low")
            && said.contains("exits: D; ways back or aside: B, C"),
        "{said}"
    );
    game.ok("check game --level b");

    game.write("A.gd", &game.read("A.gd").replace("450.0", "270.0"));
    assert!(game.run("check game --level b").1.contains("A.gd has changed"));
    game.capture();
    fails(&game, "check game --level b", "no jump can reach the goal");
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_checkpoint_that_trial_and_error_reaches_through_a_hazard_finishes_nothing() {
    let keeps = "\tis_past = is_past or (has_node(\"../B\") and Rect2(230, 100, 70, 70).has_point(position))\n\
        static var is_past := false\nfunc _ready():\n\tif is_past: position.x = 400.0\n";
    let game = with_exit();
    game.write("player.gd", &format!("{PLAYER}{keeps}"));
    game.add(ROOM, "B", "Area2D", [200, 0, 12, 160], &on_entry(KILL));
    game.capture();
    fails(&game, "check game --in-game", "no move was found that gets there past `B`");
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_coin_does_not_finish_a_room_whose_exit_is_broken_or_gone() {
    let game = Game::new(PLAYER);
    game.add(ROOM, "Coin", "Area2D", [200, 110, 8, 8], &on_entry("queue_free()"));
    let without_exit = game.read(ROOM);
    game.add(ROOM, "Door", "Area2D", [560, 128, 16, 32], "func _ready():\n\tcollision_mask = 2");
    assert!(game.capture().contains("unclear: Door"));
    fails(&game, "check game --in-game", "touched `Door`, and the room did not end");

    game.write("Door.gd", &format!("extends Area2D\n{}\n", on_entry(LEAVE)));
    let said = game.capture();
    assert!(said.contains("exits: Door"), "{said}");
    game.write(ROOM, &without_exit);
    game.capture();
    fails(&game, "check game", "the exit that an earlier survey saw is gone");
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_hazard_that_waits_to_be_on_the_screen_is_there() {
    let game = with_exit();
    game.add(ROOM, "B", "Area2D", [300, 0, 12, 160], &on_entry(KILL));
    let enabler = "[node name=\"Enabler\" type=\"VisibleOnScreenEnabler2D\" parent=\"B\"]\n";
    game.write(ROOM, &(game.read(ROOM) + enabler));
    assert!(game.capture().contains("hazards: B"));
    fails(&game, "check game", "no jump can reach the goal");
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_label_that_announces_a_win_is_an_exit_and_one_that_only_speaks_of_it_is_not() {
    let labels = [
        ("Note", "You win!", true),
        ("WinText", "Thank you", true),
        ("Note", "Find the key to win", false),
    ];
    for (name, text, is_exit) in labels {
        let game = Game::new(PLAYER);
        let label = format!(
            "[node name=\"{name}\" type=\"Label\" parent=\".\"]\nvisible = false\ntext = \"{text}\"\n"
        );
        game.write(ROOM, &(game.read(ROOM) + &label));
        game.add(
            ROOM,
            "A",
            "Area2D",
            [560, 128, 16, 32],
            &on_entry(&format!("get_node(\"../{name}\").show()")),
        );
        assert_eq!(game.capture().contains("exits: A"), is_exit, "{text}");
        assert_eq!(game.run("check game --in-game").0 == 0, is_exit, "{text}");
    }
}

#[test]
#[ignore = "it needs Godot 4"]
fn an_enemy_that_blocks_the_way_is_tried_and_the_game_decides() {
    let hurts = "get_node(\"../../Player\").hearts -= 1";
    for (what, words) in [(hurts, "finished in the game"), (KILL, "died after touching `B`")] {
        let game = with_exit();
        game.write("player.gd", &format!("{PLAYER}var hearts := 3\n"));
        game.add(ROOM, "B", "CharacterBody2D", [300, 156, 4, 4], "");
        game.add(
            ROOM,
            "C",
            "Area2D",
            [-6, -158, 12, 160],
            &on_entry(&format!("if body != get_parent(): {what}")),
        );
        let scene = game.read(ROOM).replace(
            "type=\"Area2D\" parent=\".\"]\nposition = Vector2(0,",
            "type=\"Area2D\" parent=\"B\"]\nposition = Vector2(0,",
        );
        game.write(ROOM, &scene.replace("parent=\"C\"", "parent=\"B/C\""));
        game.capture();
        assert_eq!(game.run("check game").0, 1);
        let said = game.run("check game --in-game").1;
        assert!(said.contains(words), "{said}");
    }
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_room_that_is_not_finished_names_a_climb_a_fall_a_teleport_or_a_key_for_other_ground() {
    let game = Game::new(PLAYER);
    game.add(ROOM, "A", "Area2D", [560, 28, 16, 32], &on_entry(LEAVE));
    game.add(ROOM, "B", "StaticBody2D", [540, 60, 64, 16], "");
    let switches = "func _input(event):\n\tif event is InputEventKey and event.keycode == KEY_Q:\n\t\tget_node(\"../Other\").enabled = true\n";
    game.write("player.gd", &format!("{PLAYER}{switches}"));
    game.write("tiles.gd", include_str!("tiles.gd"));
    let script =
        "[ext_resource type=\"Script\" path=\"res://tiles.gd\" id=\"tiles\"]\n[sub_resource";
    let layer = "[node name=\"Other\" type=\"TileMapLayer\" parent=\".\"]\nposition = Vector2(0, 400)\nenabled = false\nscript = ExtResource(\"tiles\")\n";
    game.write(ROOM, &(game.read(ROOM).replacen("[sub_resource", script, 1) + layer));
    game.capture();
    let said = game.run("check game --in-game").1;
    assert!(said.contains("100 px higher, and no move was found"), "{said}");
    assert!(said.contains("the key Q makes `Other` solid"), "{said}");

    let sends = on_entry("if body.has_run: body.position.x = 30.0");
    let game = with_exit();
    game.write("player.gd", &format!("{PLAYER}{NOTES_A_RUN}"));
    game.add(ROOM, "B", "Area2D", [300, 0, 12, 160], &sends);
    game.capture();
    fails(&game, "check game --in-game", "put the player somewhere else after it touched `B`");

    // The floor gives way only under a player who has run there.
    let falls = "\tif Rect2(300, 0, 40, 170).has_point(position) and velocity.x > 0.0:\n\t\tcollision_mask = 0\n\t\tvelocity.y += 900.0\n\tif position.y > 400.0 and collision_mask == 0:\n\t\t";
    let game = with_exit();
    game.write("player.gd", &format!("{PLAYER}{falls}{KILL}\n"));
    game.capture();
    fails(&game, "check game --in-game", "fell from `Ground` and died");
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_dead_player_who_slides_into_an_exit_or_a_coin_finishes_nothing() {
    let slides = "var is_dead := false\nfunc _physics_process(delta: float) -> void:\n\tif is_dead:\n\t\tposition.x = move_toward(position.x, 568.0, 4.0)\n\t\treturn\n";
    for (name, what) in [("A", LEAVE), ("Coin", "queue_free()")] {
        let player = PLAYER.replace("func _physics_process(delta: float) -> void:\n", slides);
        let game = Game::new(&format!("{player}{NOTES_A_RUN}"));
        let kills = on_entry("if body.has_run: body.is_dead = true");
        game.add(ROOM, "Sign", "Area2D", [500, 0, 12, 160], &kills);
        game.add(
            ROOM,
            name,
            "Area2D",
            [560, 0, 16, 160],
            &on_entry(&format!("if not body.is_dead: {what}")),
        );
        game.capture();
        fails(&game, "check game --in-game", "in the game, at");
    }
}

#[test]
#[ignore = "it needs Godot 4"]
fn what_the_coins_announce_makes_no_exit_and_a_chest_that_stays_is_no_coin() {
    let takes =
        on_entry("queue_free(); body.coins += 1; get_node(\"../Note\").visible = body.coins == 2");
    for name in ["Goal", "Chest"] {
        let game = Game::new(&format!("{PLAYER}var coins := 0\n"));
        let label = "[node name=\"Note\" type=\"Label\" parent=\".\"]\nvisible = false\ntext = \"Completed!\"\n";
        game.write(ROOM, &(game.read(ROOM) + label));
        game.add(ROOM, "Coin", "Area2D", [200, 148, 8, 8], &takes);
        game.add(ROOM, "Coin2", "Area2D", [300, 148, 8, 8], &takes);
        game.add(ROOM, name, "Area2D", [560, 128, 16, 32], "");
        assert!(game.capture().contains(&format!("no effect seen: {name}")));
        for args in ["check game", "check game --in-game"] {
            fails(&game, args, "unsure");
        }
    }
}

#[test]
#[ignore = "it needs Godot 4"]
fn a_key_that_is_out_of_reach_is_named() {
    let game = Game::new(&format!("{PLAYER}var has_key := false\n"));
    game.add(
        ROOM,
        "A",
        "Area2D",
        [560, 128, 16, 32],
        &on_entry(&format!("if body.has_key: {LEAVE}")),
    );
    game.add(ROOM, "B", "Area2D", [300, 20, 8, 8], &on_entry("body.has_key = true; queue_free()"));
    game.capture();
    fails(&game, "check game", "found no way to reach B at");
}
