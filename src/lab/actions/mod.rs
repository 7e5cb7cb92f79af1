//! How the lab's parts work together: a file for each kind of thing that the user can do.

mod blind;
mod doubts;
mod edit;
mod files;
mod find;
mod keys;
mod learn;
mod mouse;
mod remedies;
mod time;
mod tune;

pub use files::Draft;
pub use find::Listed;
pub use mouse::{Pointer, UnderMouse};
