//! A preset in an engine's own units and language.
//!
//! The templates see the keys of the JSON export. They hold the numbers and the calls to the engine,
//! and take the rules from a plain file.

mod godot;
mod rules;
mod templates;
mod values;

pub use godot::project::{TILE_SIZES, is_exported, project};

use minijinja::Error;
use serde_json::{Map, Value, json};

use crate::formats::save::whole_preset;
use crate::formats::{Preset, json_text};
use crate::sim::{Buttons, Controller};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// The parameters, and what follows from them
    Json,
    /// A character for Godot 4
    Godot,
    /// The same for Godot 3
    Godot3,
    /// A C# component
    Unity,
    /// A function that uses the feellab library
    Rust,
    /// One table for presets.toml, with nothing inherited
    Toml,
}

pub struct Export<'a> {
    pub target: Target,
    pub preset: &'a Preset,
    pub controller: Controller,
    /// The engine's units to a tile.
    pub scale: f32,
    /// The buttons of each tick, if the character is to play them and write a trace.
    pub trace: Option<&'a [Buttons]>,
}

impl Target {
    pub fn godot_version(self) -> Option<u8> {
        match self {
            Self::Godot => Some(4),
            Self::Godot3 => Some(3),
            _ => None,
        }
    }

    /// Whether it is a whole character, which can play a script.
    pub fn is_character(self) -> bool {
        matches!(self, Self::Godot | Self::Godot3 | Self::Unity)
    }
}

impl Export<'_> {
    pub fn text(&self) -> Result<String, Error> {
        let Preset { name, description, params } = self.preset;
        let template = match self.target {
            Target::Json => {
                return Ok(json_text(&values::in_units(name, &self.controller, self.scale).into()));
            }
            Target::Toml => return Ok(whole_preset(name, description, *params, *params)),
            Target::Godot | Target::Godot3 => "godot/character.gd.jinja",
            Target::Unity => "unity/body.cs.jinja",
            Target::Rust => "rust.rs.jinja",
        };
        templates::render(template, &self.values())
    }

    fn values(&self) -> Map<String, Value> {
        let params = self.controller.params();
        let mut all = values::in_units(&self.preset.name, &self.controller, self.scale);
        let on = values::switches(params);
        let more = [
            ("rules", rules::source(self.target, |name| on[name] == true).into()),
            ("fields", values::rust_fields(&self.controller)),
            ("on", on),
            ("groups", values::tunable(params, self.target)),
            ("trace", self.trace.map(script_rows).into()),
            ("godot", self.target.godot_version().into()),
            ("actions", godot::input::actions(params, self.target)),
        ];
        all.extend(more.map(|(key, value)| (key.to_owned(), value)));
        all
    }
}

/// Each stretch of like ticks, as its length and its letters.
fn script_rows(ticks: &[Buttons]) -> Value {
    let row = |alike: &[Buttons]| json!([alike.len(), alike[0].letters().collect::<String>()]);
    ticks.chunk_by(|a, b| a == b).map(row).collect()
}
