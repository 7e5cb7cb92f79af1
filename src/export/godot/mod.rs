//! What the Godot templates need to know besides the preset.

mod art;
pub mod input;
mod pieces;
pub mod project;
