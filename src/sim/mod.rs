//! The simulation. It reads no clock, file or terminal, and a tick allocates nothing.

#![expect(
    clippy::inline_always,
    reason = "a tick is faster as one function, as the benchmark shows"
)]

mod body;
mod buttons;
mod collision;
mod controller;
pub(crate) mod dial;
#[cfg(test)]
pub(crate) mod generators;
#[cfg(test)]
mod invariants;
mod level;
pub(crate) mod params;
mod rules;
mod run;
mod slopes;
mod state;
mod step;
pub(crate) mod thing;
pub(crate) mod things;
mod tile;
mod world;

pub use buttons::Buttons;
pub(crate) use collision::{Rect, Side};
pub use controller::{Controller, TICK_RATE};
pub use dial::ParamError;
pub use level::{Level, LevelError, Platform};
pub use params::{CutStyle, DashAim, Integrator, Params, ToApex};
pub use rules::{Contacts, Decision, Senses};
pub use run::Frame;
pub(crate) use slopes::Slope;
pub(crate) use state::Activity;
pub use state::{Events, Input, JumpKind, State};
pub use thing::{Thing, ThingKind};
pub(crate) use things::Pickups;
pub use tile::Tile;
pub(crate) use world::Placed;
