//! A JSON Schema of `presets.toml`, with which an editor completes and checks it.

use serde_json::{Value, json};

use super::{json_number, json_text};
use crate::sim::Params;
use crate::sim::dial::{Kind, Range, Unit};
use crate::sim::params::{DISTANCE_TO_APEX, PARAMS, Param, TIME_TO_APEX};

pub const FILE: &str = "presets.schema.json";

pub fn of_presets() -> String {
    let mut keys = json!({
        "description": { "type": "string", "description": "What it feels like" },
        "extends": { "type": "string", "description": "The preset that gives every key that is left out" },
    });
    for param in &PARAMS {
        keys[param.key] = of_param(param);
    }
    json_text(&json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "feellab presets",
        "type": "object",
        "properties": { "format": { "type": "integer", "description": "The version of the file format" } },
        "additionalProperties": {
            "type": "object",
            "properties": keys,
            "additionalProperties": false,
            "not": { "required": [TIME_TO_APEX, DISTANCE_TO_APEX] },
        },
    }))
}

fn of_param(param: Param) -> Value {
    let tight = (param.get)(&Params::TIGHT);
    let (mut schema, default, unit) = match param.kind {
        Kind::Number { unit, range, .. } => {
            (of_number(unit, range), json_number(tight), unit.symbol().trim())
        }
        Kind::Choice(words) => (json!({ "enum": words }), param.kind.text(tight).into(), ""),
        Kind::Flag => (json!({ "type": "boolean" }), (tight != 0.0).into(), ""),
    };
    let unit = if unit.is_empty() { String::new() } else { format!(" ({unit})") };
    schema["description"] = format!("{}{unit}: {}", param.group.title(), param.feel).into();
    if Params::TIGHT.states(param) {
        schema["default"] = default;
    }
    schema
}

fn of_number(unit: Unit, range: Range) -> Value {
    let mut schema = match range {
        Range::Positive => json!({ "exclusiveMinimum": 0 }),
        Range::ZeroOrMore => json!({ "minimum": 0 }),
        Range::PositiveUpTo(most) => json!({ "exclusiveMinimum": 0, "maximum": json_number(most) }),
        Range::Between(least, most) => {
            json!({ "minimum": json_number(least), "maximum": json_number(most) })
        }
    };
    schema["type"] = if unit == Unit::Count { "integer" } else { "number" }.into();
    schema
}
