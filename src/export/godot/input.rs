//! The character's input actions, and the keys that a project binds to them.

use serde_json::{Value, json};

use crate::export::Target;
use crate::sim::Params;

struct Action {
    name: &'static str,
    /// The action of Godot's own that serves without a project of ours.
    built_in: Option<&'static str>,
    keys: &'static [Key],
    /// The gamepad's button, in Godot 3 and in Godot 4.
    button: [u8; 2],
    is_needed: fn(&Params) -> bool,
}

#[derive(Clone, Copy)]
enum Key {
    Text(char),
    /// Its name, and its place among the keys that type nothing.
    Special(&'static str, u32),
}

const fn always(
    name: &'static str,
    built_in: &'static str,
    keys: &'static [Key],
    button: [u8; 2],
) -> Action {
    Action { name, built_in: Some(built_in), keys, button, is_needed: |_| true }
}

const ACTIONS: [Action; 7] = [
    always("left", "ui_left", &[Key::Special("LEFT", 15), Key::Text('A')], [14, 13]),
    always("right", "ui_right", &[Key::Special("RIGHT", 17), Key::Text('D')], [15, 14]),
    always("up", "ui_up", &[Key::Special("UP", 16), Key::Text('W')], [12, 11]),
    always("down", "ui_down", &[Key::Special("DOWN", 18), Key::Text('S')], [13, 12]),
    always("jump", "ui_accept", &[Key::Text(' '), Key::Text('Z')], [0, 0]),
    Action {
        name: "dash",
        built_in: None,
        keys: &[Key::Text('X')],
        button: [1, 1],
        is_needed: Params::has_dash,
    },
    Action {
        name: "sprint",
        built_in: None,
        keys: &[Key::Special("SHIFT", 21)],
        button: [2, 2],
        is_needed: Params::has_sprint,
    },
];

pub fn actions(params: &Params, target: Target) -> Value {
    let is_godot_4 = target == Target::Godot;
    let code = |key: &Key| match *key {
        Key::Text(character) => u32::from(character),
        Key::Special(_, place) => place | 1 << if is_godot_4 { 22 } else { 24 },
    };
    let describe = |action: &Action| {
        json!({
            "name": action.name,
            "default": action.built_in.unwrap_or(action.name),
            "is_ours": action.built_in.is_none(),
            "key": match action.keys[0] {
                Key::Text(character) => format!("KEY_{character}"),
                Key::Special(name, _) => format!("KEY_{name}"),
            },
            "codes": action.keys.iter().map(code).collect::<Vec<_>>(),
            "button": action.button[usize::from(is_godot_4)],
        })
    };
    ACTIONS.iter().filter(|action| (action.is_needed)(params)).map(describe).collect()
}
