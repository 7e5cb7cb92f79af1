//! How long `capture` and `apply` take in Godot 4, once the game has been imported.
//!
//! Run it with `GODOT4=$PWD/.ci/godot4 cargo bench --bench capture`.

#[path = "../tests/engines/game.rs"]
#[expect(dead_code, reason = "the engines' tests use the rest")]
mod game;

use std::time::Instant;

use game::{Game, PLAYER};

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
}

fn capture_and_apply(game: &Game) {
    time(game, "capture", "capture game");
    let higher = game.preset().jump_height * 1.1;
    time(game, "apply", &format!("apply game --set jump_height={higher}"));
}

fn time(game: &Game, name: &str, args: &str) {
    let mut times = [(); RUNS].map(|()| {
        let start = Instant::now();
        game.ok(args);
        start.elapsed()
    });
    times.sort();
    println!("  {name}: median {:.1?}, worst {:.1?}", times[RUNS / 2], times[RUNS - 1]);
}
