//! The few lines that give a plain character a technique that it has no number for.

use super::quantities::{Scale, gravity, take_off};
use crate::sim::{CutStyle, Params};

struct Snippet {
    /// The parameters that it brings in.
    keys: &'static [&'static str],
    /// Lines for the top of the script, then `--`, then lines for the physics tick. Each word in braces is a number.
    godot: &'static str,
    unity: &'static str,
}

const SNIPPETS: &[Snippet] = &[
    Snippet {
        keys: &["coyote_time"],
        godot: "var coyote_left := 0\n--\nif coyote_left > 0 and Input.is_action_just_pressed({jump}):\n\tvelocity.y = -{take_off}\ncoyote_left = {coyote_ticks} if is_on_floor() else coyote_left - 1\nif velocity.y < 0.0:\n\tcoyote_left = 0",
        unity: "int coyoteLeft;\n--\nif (coyoteLeft > 0 && jumpPressed) velocity.y = {take_off}f;\ncoyoteLeft = velocity.y > 0f ? 0 : grounded ? {coyote_ticks} : coyoteLeft - 1;",
    },
    Snippet {
        keys: &["buffer_time"],
        godot: "var buffer_left := 0\n--\nif buffer_left > 0 and is_on_floor():\n\tvelocity.y = -{take_off}\nbuffer_left = {buffer_ticks} if Input.is_action_just_pressed({jump}) else buffer_left - 1\nif is_on_floor():\n\tbuffer_left = 0",
        unity: "int bufferLeft;\n--\nif (bufferLeft > 0 && grounded) velocity.y = {take_off}f;\nbufferLeft = grounded ? 0 : jumpPressed ? {buffer_ticks} : bufferLeft - 1;",
    },
    Snippet {
        keys: &["cut_style", "jump_cut"],
        godot: "--\nif Input.is_action_just_released({jump}) and velocity.y < 0.0:\n\tvelocity.y = {godot_cut}",
        unity: "--\nif (jumpReleased && velocity.y > 0f) velocity.y = {unity_cut};",
    },
    Snippet {
        keys: &["fall_multiplier"],
        godot: "--\nif velocity.y > 0.0 and not is_on_floor():\n\tvelocity.y += {more_gravity} * delta",
        unity: "--\nif (velocity.y < 0f && !grounded) velocity.y -= {more_gravity}f * Time.fixedDeltaTime;",
    },
    Snippet {
        keys: &["apex_multiplier", "apex_threshold"],
        godot: "--\nif Input.is_action_pressed({jump}) and not is_on_floor() and velocity.y > -{apex_speed} and velocity.y < {apex_end}:\n\tvelocity.y -= {less_gravity} * delta",
        unity: "--\nif (jumpHeld && !grounded && velocity.y < {apex_speed}f && velocity.y > -{apex_end}f)\n    velocity.y += {less_gravity}f * Time.fixedDeltaTime;",
    },
    Snippet {
        keys: &["max_fall_speed"],
        godot: "--\nvelocity.y = minf(velocity.y, {max_fall})",
        unity: "--\nvelocity.y = Mathf.Max(velocity.y, -{max_fall}f);",
    },
    Snippet {
        keys: &["accel_time", "decel_time"],
        godot: "var run_speed := 0.0\n--\nvar run_rate := {acceleration} if velocity.x != 0.0 else {deceleration}\nrun_speed = move_toward(0.0 if is_on_wall() else run_speed, velocity.x, run_rate * delta)\nvelocity.x = run_speed",
        unity: "float runSpeed;\n--\nfloat runRate = velocity.x != 0f ? {acceleration}f : {deceleration}f;\nvelocity.x = runSpeed = Mathf.MoveTowards(runSpeed, velocity.x, runRate * Time.fixedDeltaTime);",
    },
];

/// The lines that add each of `keys` that has any. `jump` is the action's name, in a Godot project.
pub fn for_keys(
    keys: &[&str],
    measured: &Params,
    wanted: &Params,
    scale: Scale,
    jump: Option<&str>,
) -> String {
    let has_share = matches!(wanted.cut_style, CutStyle::Multiply | CutStyle::Clamp);
    let is_wanted = |snippet: &&Snippet| {
        snippet.keys.iter().any(|key| keys.contains(key))
            && (snippet.keys[0] != "cut_style" || has_share)
    };
    let (mark, place) = match jump {
        Some(_) => ("#", "just before move_and_slide()"),
        None => ("//", "in Unity's FixedUpdate, before you assign the body's velocity"),
    };
    let mut text = String::new();
    for snippet in SNIPPETS.iter().filter(is_wanted) {
        let code = if jump.is_some() { snippet.godot } else { snippet.unity };
        let (fields, tick) = code.split_once("--\n").unwrap_or_default();
        let key = snippet.keys[0];
        let fields = if fields.is_empty() {
            String::new()
        } else {
            format!("{mark} {key}: with the other variables\n{fields}")
        };
        text = format!("{text}\n{fields}{mark} {key}: {place}\n{tick}\n");
    }
    let words = words(measured, wanted, scale).into_iter();
    let text = words.fold(text, |text, (word, value)| text.replace(&format!("{{{word}}}"), &value));
    text.replace("{jump}", &crate::formats::quoted(jump.unwrap_or_default()))
}

fn words(measured: &Params, wanted: &Params, scale: Scale) -> [(&'static str, String); 12] {
    let pixels = |tiles: f32| format!("{:.2}", tiles * scale.pixels_per_tile);
    let ticks = |seconds: f32| (seconds * scale.tick_rate).round().to_string();
    let rate = |time: f32| pixels(wanted.max_speed / time.max(0.001));
    let share = wanted.jump_cut;
    let cut_speed = pixels(share * take_off(wanted));
    let apex_speed = wanted.apex_threshold * take_off(wanted);
    let is_clamp = wanted.cut_style == CutStyle::Clamp;
    [
        ("take_off", pixels(take_off(wanted))),
        ("coyote_ticks", ticks(wanted.coyote_time)),
        ("buffer_ticks", ticks(wanted.buffer_time)),
        (
            "godot_cut",
            if is_clamp {
                format!("maxf(velocity.y, -{cut_speed})")
            } else {
                format!("velocity.y * {share:?}")
            },
        ),
        (
            "unity_cut",
            if is_clamp {
                format!("Mathf.Min(velocity.y, {cut_speed}f)")
            } else {
                format!("velocity.y * {share}f")
            },
        ),
        (
            "more_gravity",
            pixels(gravity(wanted) * (wanted.fall_multiplier - measured.fall_multiplier)),
        ),
        (
            "less_gravity",
            pixels(gravity(wanted) * (measured.apex_multiplier - wanted.apex_multiplier)),
        ),
        ("apex_speed", pixels(apex_speed)),
        ("apex_end", pixels(if wanted.apex_on_fall { apex_speed } else { 0.0 })),
        ("max_fall", pixels(wanted.max_fall_speed)),
        ("acceleration", rate(wanted.accel_time)),
        ("deceleration", rate(wanted.decel_time)),
    ]
}
