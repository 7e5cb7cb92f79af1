//! What a real character may do beyond the plainest run and jump, and which motion can show each thing.

use super::take::{Axis, Take, presses};
use crate::sim::params::{self, Param};
use crate::sim::{Buttons, CutStyle, Integrator, Params, params::SPEED_LIMIT};

/// One test. It looks only at motion that its techniques alone can explain, given the tests before it.
pub struct Test {
    pub axis: Axis,
    /// The part of a take that it looks at.
    pub part: fn(&Take) -> Option<Take>,
    /// The numbers that it always fits.
    pub keys: &'static [&'static str],
    /// Each technique is off, or is done in one of these ways. A way is a list of settings. A setting
    /// with several values, parted by `|`, is fitted, starting from the best of them.
    pub techniques: &'static [&'static [&'static str]],
}

/// No assists, no inertia, and the order of steps that most games have.
pub fn plain() -> Params {
    Params {
        accel_time: 0.0,
        decel_time: 0.0,
        turn_boost: 1.0,
        air_control: 1.0,
        fall_multiplier: 1.0,
        max_fall_speed: SPEED_LIMIT,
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

/// The parameters that no test looks at. Only the user can state them.
pub fn is_never_tested(param: Param) -> bool {
    const KEYS: [&str; 14] = [
        "min_sustain_time",
        "sustain_cut",
        "corner_correction",
        "slope_drag",
        "platform_momentum",
        "fast_fall",
        "drop_through",
        "ledge_assist",
        "wall_reach",
        "wall_coyote_time",
        "dash_aim",
        "climb_speed",
        "spring_height",
        "ladder_jump",
    ];
    KEYS.contains(&param.key)
}

/// The parameters that count in whole ticks.
pub fn is_window(param: Param) -> bool {
    const KEYS: [&str; 7] = [
        "coyote_time",
        "buffer_time",
        "sustain_time",
        "wall_jump_lock",
        "wall_coyote_time",
        "dash_time",
        "dash_cooldown",
    ];
    KEYS.contains(&param.key)
}

pub const HELD_JUMP: Test = Test {
    axis: Axis::Y,
    part: |take| {
        (is_plain(take) && take.peak() > 0.0 && !is_running_jump(take)).then(|| held_part(take))
    },
    keys: &["jump_height", "time_to_apex"],
    techniques: &[
        &["fall_multiplier=0.6|1.2|1.5|2|3"],
        &["max_fall_speed=4|6|9|13|18|25|35|50|70"],
        &[
            "apex_multiplier=0.35|0.55|0.8 apex_threshold=0.1|0.2|0.35",
            "apex_on_fall=true apex_multiplier=0.35|0.55|0.8 apex_threshold=0.1|0.2|0.35",
        ],
        &["cut_style=sustain sustain_time=0.05|0.1|0.15|0.2|0.25|0.3"],
    ],
};

pub const RELEASED_JUMP: Test = Test {
    axis: Axis::Y,
    part: |take| {
        let jump = first_jump(take);
        let is_released = held_part(take).samples.len() < jump.samples.len();
        (is_plain(take) && is_released).then_some(jump)
    },
    keys: &[],
    techniques: &[&[
        "cut_style=multiply jump_cut=0.001|0.2|0.35|0.5|0.7",
        "cut_style=clamp jump_cut=0.001|0.2|0.35|0.5|0.7",
        "cut_style=subtract jump_cut=0.2|0.35|0.5|0.7",
        "cut_style=gravity cut_gravity=1.5|2|3|5",
        "cut_style=multiply cut_repeats=true jump_cut=0.15|0.5|0.7|0.9",
        "cut_style=subtract cut_repeats=true jump_cut=0.02|0.05|0.15",
    ]],
};

/// Whether there is an air jump, and how many, is counted and not fitted.
pub const AIR_JUMP: Test = Test {
    axis: Axis::Y,
    part: |take| (take.name == super::course::AIR_JUMP).then(|| take.clone()),
    keys: &["air_jump_scale"],
    techniques: &[],
};

pub const RUN: Test = Test {
    axis: Axis::X,
    part: |take| {
        let on_ground = take.until(|index| !take.samples[index].is_grounded);
        (is_plain(take) && take.take_off() != Some(0) && on_ground.uses(Buttons::SIDEWAYS))
            .then_some(on_ground)
    },
    keys: &["max_speed"],
    techniques: &[
        &[
            "accel_time=0.04|0.07|0.12|0.2|0.35|0.6|1|2",
            "ease_accel=true accel_time=0.02|0.04|0.07|0.12|0.2|0.35|0.6",
        ],
        &[
            "decel_time=0.025|0.04|0.07|0.12|0.2|0.35|0.6|1|2",
            "ease_decel=true decel_time=0.02|0.04|0.07|0.12|0.2|0.35|0.6",
        ],
        &["turn_boost=0.5|1.5|2|4|20", "start_speed=2|4|7|11|16|22 accel_time=0.3|1|3|8"],
    ],
};

pub const STEERING: Test = Test {
    axis: Axis::X,
    part: |take| {
        let steers = take.take_off().is_some() && take.uses(Buttons::SIDEWAYS);
        (is_plain(take) && steers).then(|| take.clone())
    },
    keys: &[],
    techniques: &[
        &[
            "air_control=0",
            "air_control=0.1|0.3|0.6|2",
            "air_accel_time=0.005|0.05|0.1|0.2|0.4|0.8",
            "air_decel_time=0.005|0.05|0.1|0.2|0.5|1|2|1000",
            "air_accel_time=0.005|0.05|0.1|0.2|0.4|0.8 air_decel_time=0.005|0.05|0.1|0.2|0.5|1|2|1000",
        ],
        &["air_speed=3|5|8|12|20", "jump_boost=1|2|4"],
    ],
};

pub const RUNNING_JUMP: Test = Test {
    axis: Axis::Y,
    part: |take| (is_plain(take) && is_running_jump(take)).then(|| held_part(take)),
    keys: &[],
    techniques: &[&["speed_jump_bonus=0.2|0.5|1|2"]],
};

pub const RUN_BUTTON: Test = Test {
    axis: Axis::X,
    part: |take| take.uses(Buttons::SPRINT).then(|| take.clone()),
    keys: &["sprint_multiplier"],
    techniques: &[],
};

pub const DASH: Test = Test {
    axis: Axis::X,
    part: |take| take.uses(Buttons::DASH).then(|| take.clone()),
    keys: &["dash_distance", "dash_end"],
    techniques: &[&["overspeed_drag=0.1|0.3|0.6|2|5"]],
};

pub const WALL_SLIDE: Test = Test {
    axis: Axis::Y,
    part: |take| (take.name == super::course::WALL_SLIDE).then(|| take.clone()),
    keys: &[],
    techniques: &[&["wall_slide_speed=0.5|1|3|6|12"], &["wall_slide_gravity=0.05|0.15|0.3|0.6"]],
};

pub const WALL_JUMP_HEIGHT: Test =
    Test { axis: Axis::Y, part: wall_jump, keys: &["wall_jump_height"], techniques: &[] };

pub const WALL_JUMP_PUSH: Test = Test {
    axis: Axis::X,
    part: wall_jump,
    keys: &[],
    techniques: &[&[
        "wall_jump_speed=2|4|8|14|22",
        "wall_jump_speed=2|4|8|14|22 wall_jump_lock=0.02|0.05|0.1|0.15|0.2|0.3|0.4",
    ]],
};

/// In the order in which each can rely on the ones before it.
pub const ALL: [&Test; 11] = [
    &HELD_JUMP,
    &RELEASED_JUMP,
    &AIR_JUMP,
    &RUN,
    &STEERING,
    &RUNNING_JUMP,
    &RUN_BUTTON,
    &DASH,
    &WALL_SLIDE,
    &WALL_JUMP_HEIGHT,
    &WALL_JUMP_PUSH,
];

/// One setting of a way: a parameter, and its one value or its starting values.
pub fn settings(way: &str) -> impl Iterator<Item = (Param, Vec<f32>)> {
    way.split(' ').filter_map(|setting| {
        let (key, values) = setting.split_once('=')?;
        let param = params::find(key).ok()?;
        Some((param, values.split('|').filter_map(|value| param.parse(value).ok()).collect()))
    })
}

fn is_plain(take: &Take) -> bool {
    take.wall.is_none() && !take.uses(Buttons::DASH | Buttons::SPRINT)
}

fn is_running_jump(take: &Take) -> bool {
    take.take_off().is_some_and(|index| take.samples[index].buttons.direction() != 0)
}

fn wall_jump(take: &Take) -> Option<Take> {
    (take.name == super::course::WALL_JUMP).then(|| take.clone())
}

/// The take until its first flight lands, or until jump is pressed in that flight.
fn first_jump(take: &Take) -> Take {
    let take_off = take.take_off().unwrap_or(usize::MAX);
    let press = presses(&take.samples).find(|&press| press > take_off);
    take.until(|index| {
        Some(index) == press || (index > take_off && take.samples[index - 1].is_grounded)
    })
}

/// The same, and only until jump is let go on the way up.
fn held_part(take: &Take) -> Take {
    let jump = first_jump(take);
    let peak = jump.peak();
    let top = jump.samples.iter().rposition(|sample| sample.y() >= peak).unwrap_or(0);
    let is_released = |index: usize| {
        jump.samples[index - 1].buttons.holds_jump() && !jump.samples[index].buttons.holds_jump()
    };
    jump.until(|index| index <= top + 1 && is_released(index))
}
