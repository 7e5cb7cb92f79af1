//! The controller in a game's own loop, with no terminal: `cargo run --example game_loop`.

use feellab::{Controller, Input, Level, Presets, Tile};

const LEVEL: &str = "
.P...................G
########....##########";

const PRESETS: &str = "
[hero]
jump_height = 2.5
coyote_time = 0.12";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let level = Level::from_grid(LEVEL)?;
    let controller = Controller::new(Presets::parse(PRESETS)?.first().params)?;
    let mut state = controller.spawn(&level)?;
    let mut was_held = false;

    // A game runs this body sixty times a second, whatever its frame rate, and then draws.
    for tick in 1..=600 {
        // In place of a gamepad: run right, and hold jump while there is no floor ahead.
        let held = level.tile(state.x as i32 + 1, 0) == Tile::Empty;
        let events = controller.step(&level, &mut state, Input::new(1.0, held, held && !was_held));
        was_held = held;

        if events.jumped.is_some() {
            println!("tick {tick}: jumped at x = {:.2}", state.x);
        }
        if events.landed {
            println!("tick {tick}: landed at x = {:.2}", state.x);
        }
        if events.reached_goal {
            println!("tick {tick}: reached the goal");
            break;
        }
    }
    Ok(())
}
