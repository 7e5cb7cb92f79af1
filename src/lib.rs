//! The platformer controller behind the `feellab` tuning lab, and its file formats.
//!
//! With `default-features = false` this is all there is, and no terminal crate comes with it.
//! Units are tiles and seconds, x runs right and y runs up.
//!
//! ```
//! use feellab::{Controller, Input, Level, Params};
//!
//! let level = Level::from_grid("P.......G\n#####.###")?;
//! let mut params = Params::TIGHT;
//! params.jump_height = 1.5;
//! let controller = Controller::new(params)?;
//!
//! let mut state = controller.spawn(&level)?;
//! let mut won = false;
//! for tick in 0..90 {
//!     let input = Input::new(1.0, tick >= 15, tick == 15);
//!     won |= controller.step(&level, &mut state, input).reached_goal;
//! }
//! assert!(won);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Some crate-private helpers of the core serve only the lab.
#![cfg_attr(not(feature = "lab"), allow(dead_code, unused_imports))]

mod formats;
mod sim;

#[cfg(feature = "lab")]
mod analysis;
#[cfg(feature = "lab")]
mod app;
#[cfg(feature = "lab")]
mod check;
#[cfg(feature = "lab")]
mod cli;
#[cfg(feature = "lab")]
mod export;
#[cfg(feature = "lab")]
mod game;
#[cfg(feature = "lab")]
mod import;
#[cfg(feature = "lab")]
mod input;
#[cfg(feature = "lab")]
mod lab;
#[cfg(feature = "lab")]
mod pictures;
#[cfg(feature = "lab")]
mod system;
#[cfg(feature = "lab")]
mod terminal;
#[cfg(feature = "lab")]
mod ui;

pub use formats::{FormatError, Preset, Presets, Script};
pub use sim::{
    Buttons, Contacts, Controller, CutStyle, DashAim, Decision, Events, Frame, Input, Integrator,
    JumpKind, Level, LevelError, ParamError, Params, Platform, Senses, State, TICK_RATE, Thing,
    ThingKind, Tile, ToApex,
};

// For this package's own binary. It is no part of the library's API.
#[cfg(feature = "lab")]
#[doc(hidden)]
pub use cli::main as run_program;

// For this package's own benchmark. It is no part of the library's API either.
#[cfg(feature = "lab")]
#[doc(hidden)]
pub mod bench;

/// Property tests run the same few cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

/// `params` with changes such as `max_speed=8 air_jumps=1`.
#[cfg(all(test, feature = "lab"))]
fn changed(mut params: Params, changes: &str) -> Params {
    for (key, value) in changes.split_whitespace().filter_map(|change| change.split_once('=')) {
        params.set(key, value).unwrap();
    }
    params
}

#[cfg(all(test, feature = "lab"))]
fn tight_with(changes: &str) -> Controller {
    Controller::new(changed(Params::TIGHT, changes)).unwrap()
}
