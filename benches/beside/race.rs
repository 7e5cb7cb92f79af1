//! The controller's workload from `src/bench.rs`, on two builds of the library in turn.

use std::hint::black_box;
use std::time::Instant;

const TICKS: usize = 20_000;
const SCRIPT: &str = "Repeat,2000\n25,R,J\n25,R\n4,R,J\n26,R\n12,R,J\n28,R\nEndRepeat";

/// A function that plays the workload on one build, and returns its millions of ticks a second.
macro_rules! runner {
    ($build:ident) => {{
        use $build::{Controller, Frame, Level, Params, Script, Tile};
        let tile_at = |column: usize, row: usize| {
            let noise = (column / 2 * 7919 + row * 104_729).wrapping_mul(2_654_435_761) >> 11 & 15;
            match (row, noise) {
                (0 | 1, _) | (7.., 0..=2) => Tile::Solid,
                (2, _) if column % 18 == 13 => Tile::Solid,
                (7.., 3) => Tile::OneWay,
                (9.., 4) if row % 2 == 0 => Tile::Hazard,
                _ => Tile::Empty,
            }
        };
        let level = Level::new([4096, 40], [10, 2], tile_at).unwrap();
        let script = Script::parse(SCRIPT).unwrap();
        let controller = Controller::new(Params::TIGHT).unwrap();
        let start = Frame::start(controller.spawn(&level).unwrap());
        move || {
            let began = Instant::now();
            let ticks = script.buttons()[..TICKS].iter();
            black_box(ticks.fold(black_box(start), |frame, &held| frame.next(&controller, &level, held)));
            TICKS as f64 / began.elapsed().as_secs_f64() / 1e6
        }
    }};
}

fn main() {
    let runners: [&dyn Fn() -> f64; 2] = [&runner!(earlier), &runner!(present)];
    let rounds: Vec<_> = (0..501).map(|_| runners.map(|run| run())).collect();
    let [earlier, present] = [0, 1].map(|build| {
        let mut rates: Vec<_> = rounds.iter().map(|round| round[build]).collect();
        rates.sort_by(f64::total_cmp);
        rates[rates.len() / 2]
    });
    let ratio = present / earlier;
    println!("million ticks a second: {earlier:.1} then, {present:.1} now, {ratio:.2} times");
}
