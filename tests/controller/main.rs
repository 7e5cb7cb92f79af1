//! The controller, through the library's public API.

mod faults;
mod move_faults;
mod moves;
mod rules;
mod things;

use feellab::{Controller, Events, Frame, Level, Params, Script};

/// A long floor, with the spawn at x = 10.5, y = 1.
const FLAT: &str = "\
..........P
############################################################";

const NEVER: [usize; 0] = [];

/// Runs `script` under Tight. Lines are separated by `;`, and a level with a `map` is TOML.
#[track_caller]
fn run(level: &str, script: &str) -> Vec<Frame> {
    let level =
        if level.contains("map") { Level::from_toml(level) } else { Level::from_grid(level) };
    let script = Script::parse(&script.replace(';', "\n")).unwrap();
    script.play(&Controller::new(Params::TIGHT).unwrap(), &level.unwrap()).unwrap().collect()
}

/// The ticks, from 1, on which something happened.
fn ticks(frames: &[Frame], happened: impl Fn(Events) -> bool) -> Vec<usize> {
    (1..).zip(frames).filter(|(_, frame)| happened(frame.events)).map(|(tick, _)| tick).collect()
}

fn jumps(frames: &[Frame]) -> Vec<usize> {
    ticks(frames, |events| events.jumped.is_some())
}

/// The first tick that ends in the air.
fn leaves_floor(frames: &[Frame]) -> usize {
    frames.iter().position(|frame| !frame.state.grounded).unwrap() + 1
}

fn highest(frames: &[Frame]) -> f32 {
    frames.iter().map(|frame| frame.state.y).fold(f32::MIN, f32::max)
}

fn last(frames: &[Frame]) -> feellab::State {
    frames.last().unwrap().state
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}
