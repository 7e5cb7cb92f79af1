//! The simulation. It reads no clock, file or terminal, and a tick allocates nothing.

mod collision;
mod controller;
pub(crate) mod dial;
mod level;
mod movement;
pub(crate) mod params;
mod run;
mod state;

pub(crate) use collision::Rect;
pub use controller::{Controller, TICK_RATE};
pub use dial::ParamError;
pub use level::{Level, LevelError, Platform, Tile};
pub use params::{CutStyle, Integrator, Params, ToApex};
pub use run::{Buttons, Frame};
pub use state::{Events, Input, JumpKind, State};
