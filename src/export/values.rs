//! What the templates are told about a preset.

use serde_json::{Map, Value, json};

use super::Target;
use super::templates::{literal, pascal_case};
use crate::formats::json_number;
use crate::sim::dial::Audience;
use crate::sim::dial::{Kind, Unit};
use crate::sim::params::{
    DISTANCE_TO_APEX, Group, Move, PARAMS, Param, TICK_RATE_KEY, TIME_TO_APEX, twin,
};
use crate::sim::{Controller, Params};

/// The JSON export: the parameters and what follows from them, with `scale` units to a tile.
pub fn in_units(name: &str, controller: &Controller, scale: f32) -> Map<String, Value> {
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
    let parameters = PARAMS
        .iter()
        .filter(|param| param.key != TICK_RATE_KEY)
        .map(|param| (param.key, parameter(param)));
    about
        .into_iter()
        .chain(parameters)
        .chain(derived)
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}

/// Each field of `Params`, with its value as Rust.
pub fn rust_fields(controller: &Controller) -> Value {
    let params = controller.params();
    let assignment = |param: Param| {
        let value = match (param.key, param.kind) {
            (TIME_TO_APEX | DISTANCE_TO_APEX, _) => {
                format!("feellab::ToApex::{:?}", params.to_apex)
            }
            // A choice's type is named after its key, and each of its values after its word.
            (key, Kind::Choice(_)) => {
                format!("feellab::{}::{}", pascal_case(key), pascal_case(&param.text(params)))
            }
            (_, Kind::Flag | Kind::Number { unit: Unit::Count, .. }) => param.text(params),
            _ => literal((param.get)(params)),
        };
        let field = if twin(param.key).is_some() { "to_apex" } else { param.key };
        [field.to_owned(), value]
    };
    // The snippet starts from Tight, so the moves that it shares with Tight need no lines.
    let is_needed = |&param: &Param| {
        let is_basic = param.audience == Audience::Everyone && param.group.as_move().is_none();
        param.key != TICK_RATE_KEY && (is_basic || params.changes(&Params::TIGHT, param))
    };
    params.stated().filter(is_needed).map(assignment).collect()
}

/// Whether each move is on, as in `wall_jump`, and each parameter whose code is optional. What is off
/// leaves no code behind.
pub fn switches(params: &Params) -> Value {
    let moves = Move::ALL.iter().map(|own| (own.name().replace(' ', "_"), own.is_on(params)));
    let optional = PARAMS.iter().filter(|param| is_optional(param));
    moves
        .chain(optional.map(|param| (param.key.to_owned(), params.changes(&Params::TIGHT, param))))
        .collect()
}

fn is_optional(param: Param) -> bool {
    param.audience == Audience::Advanced || [DISTANCE_TO_APEX, "slope_drag"].contains(&param.key)
}

/// The values that can still be tuned in the engine, in the groups of the lab's panel.
pub fn tunable(params: &Params, target: Target) -> Value {
    let is_exported = |param: &Param| match param.group {
        // The body's size is that of its shape in the scene.
        Group::Body => !matches!(param.kind, Kind::Number { .. }),
        _ if is_optional(param) && !params.changes(&Params::TIGHT, param) => false,
        // A Godot game can hand out an air jump, whatever the preset has.
        Group::Move(Move::AirJump) if target.godot_version().is_some() => true,
        Group::Move(own) => own.is_on(params),
        _ => true,
    };
    let group = |group: Group| {
        let own = PARAMS.iter().filter(|param| param.group == group).filter(is_exported);
        let numbers: Vec<_> = own.map(|param| setting(param, params)).collect();
        (!numbers.is_empty()).then(|| json!({ "title": group.title(), "numbers": numbers }))
    };
    Group::all().filter_map(group).collect()
}

/// What an engine's inspector needs to show one parameter.
fn setting(param: Param, params: &Params) -> Value {
    let mut setting = json!({ "key": param.key, "feel": param.feel, "value": param.toml(params) });
    match param.kind {
        Kind::Flag => setting["kind"] = "flag".into(),
        Kind::Choice(words) => {
            setting["kind"] = "choice".into();
            setting["words"] = words.into();
        }
        Kind::Number { unit, slider, .. } => {
            let value = (param.get)(params);
            let is_count = unit == Unit::Count;
            setting["kind"] = if is_count { "count" } else { "number" }.into();
            setting["value"] = if is_count { value.to_string() } else { literal(value) }.into();
            setting["low"] = slider.low.min(value).to_string().into();
            setting["high"] = slider.high.max(value).to_string().into();
            setting["step"] = if is_count { "1" } else { "0.001" }.into();
            setting["unit"] = match unit {
                Unit::Tiles => "tiles",
                Unit::TilesPerSecond => "tiles/s",
                Unit::Seconds => "s",
                Unit::Times | Unit::Count => "",
            }
            .into();
        }
    }
    setting
}
