//! What a real character may do beyond the plainest run and jump, each as ways to start fitting it.

use crate::sim::{CutStyle, Integrator, Params};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
}

pub struct Technique {
    pub axis: Axis,
    /// Each way has settings to start from, in which `*` is each of `guesses` and is then fitted.
    pub ways: &'static [&'static str],
    pub guesses: &'static [f32],
}

/// No assists, no inertia, and the order of steps that most games have.
pub fn plain() -> Params {
    Params {
        accel_time: 0.0,
        decel_time: 0.0,
        turn_boost: 1.0,
        air_control: 1.0,
        fall_multiplier: 1.0,
        max_fall_speed: 500.0,
        apex_multiplier: 1.0,
        cut_style: CutStyle::None,
        integrator: Integrator::Euler,
        take_off_gravity: false,
        coyote_time: 0.0,
        buffer_time: 0.0,
        corner_correction: 0.0,
        ..Params::TIGHT
    }
}

const TIMES: &[f32] = &[0.02, 0.04, 0.07, 0.12, 0.2, 0.35, 0.6, 1.0, 2.0];
/// Each is a whole number of ticks, so these are tried in steps and never fitted.
pub const WINDOWS: [&str; 3] = ["coyote_time", "buffer_time", "wall_jump_lock"];

const fn y(ways: &'static [&'static str], guesses: &'static [f32]) -> Technique {
    Technique { axis: Axis::Y, ways, guesses }
}

const fn x(ways: &'static [&'static str], guesses: &'static [f32]) -> Technique {
    Technique { axis: Axis::X, ways, guesses }
}

/// Those that decide whether a jump happens come first, since they explain the largest errors.
pub const TECHNIQUES: &[Technique] = &[
    y(&["buffer_time=*", "jump_repeats=true"], &[]),
    y(&["coyote_time=*"], &[]),
    y(&["air_jumps=1 air_jump_scale=*", "air_jumps=2 air_jump_scale=*"], &[0.4, 0.65, 1.0]),
    y(&["buffer_time=*"], &[]),
    y(
        &[
            "cut_style=multiply jump_cut=*",
            "cut_style=clamp jump_cut=*",
            "cut_style=subtract jump_cut=*",
        ],
        &[0.01, 0.2, 0.35, 0.5, 0.7],
    ),
    y(
        &[
            "cut_style=multiply cut_repeats=true jump_cut=*",
            "cut_style=subtract cut_repeats=true jump_cut=*",
        ],
        &[0.05, 0.15, 0.5, 0.7, 0.9],
    ),
    y(&["cut_style=gravity cut_gravity=*"], &[1.5, 2.0, 3.0, 5.0]),
    y(&["cut_style=sustain sustain_time=*"], &[0.05, 0.1, 0.15, 0.2, 0.25, 0.3]),
    y(&["fall_multiplier=*"], &[0.7, 1.2, 1.5, 2.0, 3.0]),
    y(&["max_fall_speed=*"], &[4.0, 6.0, 9.0, 13.0, 18.0, 25.0, 35.0, 50.0]),
    y(&["take_off_gravity=true", "take_off_gravity=true integrator=average"], &[]),
    y(
        &[
            "apex_multiplier=* apex_threshold=0.25",
            "apex_on_fall=true apex_multiplier=* apex_threshold=0.25",
        ],
        &[0.35, 0.55, 0.8],
    ),
    x(&["accel_time=*", "ease_accel=true accel_time=*"], TIMES),
    x(&["decel_time=*", "ease_decel=true decel_time=*"], TIMES),
    x(&["air_control=*", "air_control=0"], &[0.1, 0.3, 0.6, 2.0]),
    x(&["air_accel_time=*"], &[0.005, 0.05, 0.1, 0.2, 0.4, 0.8]),
    x(&["air_decel_time=*"], &[0.005, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 1000.0]),
    x(&["turn_boost=*"], &[0.5, 1.5, 2.0, 4.0, 20.0]),
    x(&["air_speed=*"], &[3.0, 5.0, 8.0, 12.0]),
];

/// These are fitted to the takes at a wall, once the rest is known.
pub const AT_WALLS: &[Technique] = &[
    y(&["wall_jump_height=*"], &[1.0, 2.0, 3.0, 5.0]),
    y(&["wall_slide_speed=*", "wall_slide_gravity=*"], &[0.1, 0.3, 0.6, 1.0, 3.0, 6.0]),
    x(&["wall_jump_speed=*"], &[3.0, 6.0, 12.0, 20.0]),
    x(&["wall_jump_lock=*"], &[]),
];
