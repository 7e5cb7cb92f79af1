//! How long `capture`, `apply` and `check --in-game` take in Godot 4, once the game has been imported.
//!
//! Run it with `GODOT4=$PWD/.ci/godot4 cargo bench --bench capture`.

#[path = "../tests/engines/game.rs"]
#[expect(dead_code, reason = "the engines' tests use the rest")]
mod game;

use std::time::Instant;

use game::{Game, KILL, LEAVE, PLAYER, on_entry};

const RUNS: usize = 5;
const ASSISTS: &str = "--set coyote_time=0.1 --set buffer_time=0.1 --set cut_style=multiply \
    --set fall_multiplier=1.6 --set max_fall_speed=25 --set accel_time=0.2 --set decel_time=0.1";

fn main() {
    if std::env::var_os("GODOT4").is_none() {
        return println!("This benchmark is left out, since $GODOT4 names no Godot 4.");
    }
    let game = Game::captured(PLAYER);
    println!("A plain character:");
    capture_and_apply(&game);
    time(&game, "apply --add-code", &format!("apply game {ASSISTS} --add-code"));

    game.ok(&format!("apply game {ASSISTS} --add-code --write"));
    println!("With six techniques:");
    capture_and_apply(&game);
    room();
}

/// A room with an exit, three hazards, a moving floor, ten coins and a door with its key.
fn room() {
    const ROOM: &str = "level.tscn";
    const SWAY: &str = "var time := 0.0\nfunc _physics_process(delta):\n\ttime += delta\n\tposition.x = 300.0 + 40.0 * sin(time)";
    let game = Game::new(PLAYER);
    game.add(ROOM, "Out", "Area2D", [600, 128, 16, 32], &on_entry(LEAVE));
    game.add(ROOM, "Ferry", "AnimatableBody2D", [280, 60, 40, 8], SWAY);
    game.add(ROOM, "Bars", "StaticBody2D", [560, 0, 16, 160], "");
    game.add(
        ROOM,
        "Opener",
        "Area2D",
        [20, 144, 12, 16],
        &on_entry("get_node(\"../Bars\").queue_free(); queue_free()"),
    );
    for number in 0..3 {
        game.add(
            ROOM,
            &format!("Bad{number}"),
            "Area2D",
            [200 + 110 * number, 148, 12, 12],
            &on_entry(KILL),
        );
    }
    for number in 0..10 {
        game.add(
            ROOM,
            &format!("Good{number}"),
            "Area2D",
            [130 + 40 * number, 110, 8, 8],
            &on_entry("queue_free()"),
        );
    }
    game.capture();
    println!("A room of 17 objects:");
    time(&game, "capture, with the room unchanged", "capture game");
    let survey = game.home().join("game/feellab");
    time_after(&game, "capture, with a survey", "capture game", || {
        std::fs::remove_dir_all(&survey).unwrap();
    });
    time(&game, "check --in-game", "check game --in-game");
}

fn capture_and_apply(game: &Game) {
    time(game, "capture", "capture game");
    let higher = game.preset().jump_height * 1.1;
    time(game, "apply", &format!("apply game --set jump_height={higher}"));
}

fn time(game: &Game, name: &str, args: &str) {
    time_after(game, name, args, || ());
}

fn time_after(game: &Game, name: &str, args: &str, prepare: impl Fn()) {
    let mut times = [(); RUNS].map(|()| {
        prepare();
        let start = Instant::now();
        game.ok(args);
        start.elapsed()
    });
    times.sort();
    println!("  {name}: median {:.1?}, worst {:.1?}", times[RUNS / 2], times[RUNS - 1]);
}
