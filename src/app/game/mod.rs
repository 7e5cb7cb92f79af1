//! Capturing a user's game and applying a preset to it, for the commands and for the lab alike.

pub mod applying;
pub mod capturing;
mod files;
mod following;
mod refusal;
pub mod surveying;
mod trying;

pub use files::GameFiles;
pub use following::Drift;
