// The preset "test", exported by feellab. This code is yours, with no conditions.
//
// Depend on the feellab crate with `default-features = false`. It works in tiles with y up, and
// supplies collision, corner correction and platforms. Get a state from `spawn(&level)`, and call
// `step(&level, &mut state, input)` 50 times a second.

/// Multiply positions by this to draw them.
pub const PIXELS_PER_TILE: f32 = 8.0;

pub fn controller() -> Result<feellab::Controller, feellab::ParamError> {
    let mut params = feellab::Params::TIGHT;
    params.max_speed = 9.0;
    params.accel_time = 0.1;
    params.decel_time = 0.06;
    params.turn_boost = 2.0;
    params.air_control = 0.65;
    params.jump_height = 3.2;
    params.to_apex = feellab::ToApex::Distance(3.0);
    params.fall_multiplier = 1.8;
    params.max_fall_speed = 22.0;
    params.apex_multiplier = 0.55;
    params.apex_threshold = 0.25;
    params.apex_on_fall = true;
    params.cut_style = feellab::CutStyle::Clamp;
    params.jump_cut = 0.45;
    params.cut_gravity = 3.0;
    params.sustain_time = 0.2;
    params.coyote_time = 0.1;
    params.buffer_time = 0.1;
    params.corner_correction = 0.25;
    params.air_jumps = 1;
    params.body_width = 0.7;
    params.body_height = 1.3;
    params.integrator = feellab::Integrator::Average;
    params.slope_drag = 0.0;
    params.climb_speed = 5.0;
    params.spring_height = 7.0;
    feellab::Controller::with_tick_rate(params, 50)
}
