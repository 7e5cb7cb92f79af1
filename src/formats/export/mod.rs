//! A preset in an engine's own units and language.
//!
//! In a template, `{{key}}` is a value, and a line that starts `?a,b ` is kept only if the preset
//! has `a` or `b`, so that the file holds no rule that the preset does not use.

use serde_json::{Map, Value};

use super::{json_number, printable};
use crate::sim::Controller;
use crate::sim::dial::{Kind, Unit};
use crate::sim::params::{DISTANCE_TO_APEX, PARAMS, Param, TIME_TO_APEX, twin};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// The parameters, and what follows from them
    Json,
    /// A script for Godot 4, with y down
    Godot,
    /// A C# component
    Unity,
    /// A function that uses the feellab library
    Rust,
}

/// Stands for an instant start or stop. It is finite, so that no air control still gives 0.
const INSTANT: f32 = 1e12;

/// `scale` is the engine's units to a tile.
pub fn export(target: Target, name: &str, controller: &Controller, scale: f32) -> String {
    let values = values(name, controller, scale);
    let template = match target {
        Target::Json => return format!("{:#}\n", Value::from(values)),
        Target::Godot => include_str!("godot.gd.tmpl"),
        Target::Unity => include_str!("unity.cs.tmpl"),
        Target::Rust => include_str!("rust.rs.tmpl"),
    };
    let hang = if controller.params().apex_on_fall { "hang_on_fall" } else { "hang_on_rise" };
    let has = |feature: &str| {
        feature == hang || values["cut_style"] == feature || values["integrator"] == feature
    };
    let lines = template.lines().filter_map(|line| match line.strip_prefix('?') {
        Some(rest) => {
            let (features, line) = rest.split_once(' ').unwrap_or((rest, ""));
            features.split(',').any(has).then_some(line)
        }
        None => Some(line),
    });

    let value = |key: &str| match key {
        // The name goes into a comment, which in some languages a backslash can reach out of.
        "name" => printable(name).replace('\\', "/"),
        "scale" => literal(scale),
        "assignments" => rust_assignments(controller),
        key if key.ends_with("_ticks") || matches!(key, "tick_rate" | "air_jumps") => {
            values[key].to_string()
        }
        key => literal(values[key].as_f64().map_or(INSTANT, |number| number as f32)),
    };
    let mut code = String::new();
    for line in lines {
        for (index, part) in line.split("{{").flat_map(|part| part.split("}}")).enumerate() {
            code += &if index % 2 == 0 { part.to_owned() } else { value(part) };
        }
        code.push('\n');
    }
    code
}

/// A number that reads as a float in all three languages.
fn literal(number: f32) -> String {
    format!("{number:?}")
}

fn values(name: &str, controller: &Controller, scale: f32) -> Map<String, Value> {
    let params = controller.params();
    let parameter = |param: Param| match param.kind {
        Kind::Number { unit: Unit::Tiles | Unit::TilesPerSecond, .. } => {
            json_number((param.get)(params) * scale)
        }
        Kind::Number { .. } => json_number((param.get)(params)),
        Kind::Choice(_) => param.text(params).into(),
        Kind::Flag => ((param.get)(params) != 0.0).into(),
    };
    let about = [
        ("preset", name.into()),
        ("tick_rate", controller.tick_rate().into()),
        ("pixels_per_tile", json_number(scale)),
    ];
    let derived = [
        ("gravity", json_number(controller.gravity() * scale)),
        ("take_off_speed", json_number(controller.take_off_speed() * scale)),
        ("acceleration", json_number(params.max_speed / params.accel_time * scale)),
        ("deceleration", json_number(params.max_speed / params.decel_time * scale)),
        ("coyote_ticks", controller.coyote_ticks.into()),
        ("buffer_ticks", controller.buffer_ticks.into()),
        ("sustain_ticks", controller.sustain_ticks.into()),
    ];
    let parameters = PARAMS.iter().map(|param| (param.key, parameter(param)));
    about
        .into_iter()
        .chain(parameters)
        .chain(derived)
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}

fn rust_assignments(controller: &Controller) -> String {
    let params = controller.params();
    let assignment = |param: Param| {
        let value = match (param.key, param.kind) {
            (TIME_TO_APEX | DISTANCE_TO_APEX, _) => {
                format!("feellab::ToApex::{:?}", params.to_apex)
            }
            ("cut_style", _) => format!("feellab::CutStyle::{:?}", params.cut_style),
            ("integrator", _) => format!("feellab::Integrator::{:?}", params.integrator),
            (_, Kind::Flag | Kind::Number { unit: Unit::Count, .. }) => param.text(params),
            _ => literal((param.get)(params)),
        };
        let field = if twin(param.key).is_some() { "to_apex" } else { param.key };
        format!("    params.{field} = {value};")
    };
    params.stated().map(assignment).collect::<Vec<_>>().join("\n")
}
