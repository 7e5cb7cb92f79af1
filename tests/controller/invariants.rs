//! What holds for any valid parameters, level and inputs.

use feellab::{Buttons, Platform, State, Tile};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

const SIZE: [usize; 2] = [16, 12];

/// Mostly usual values, with the extremes that validation lets through.
fn number(
    usual: std::ops::Range<f32>,
    extremes: &'static [f32],
) -> impl Strategy<Value = String> + use<> {
    prop_oneof![4 => usual, 1 => select(extremes)].prop_map(|value| value.to_string())
}

fn controller() -> impl Strategy<Value = Controller> {
    const POSITIVE: &[f32] = &[1e-38, 1.0, 3e38];
    const TIME: &[f32] = &[0.0, 1e-44, 3e38];
    const SPEED: &[f32] = &[1e-30, 500.0];
    let word = |words: &'static [&str]| select(words).prop_map(str::to_owned).boxed();
    let values = [
        ("max_speed", number(1.0..60.0, SPEED).boxed()),
        ("accel_time", number(0.0..0.5, TIME).boxed()),
        ("decel_time", number(0.0..0.5, TIME).boxed()),
        ("turn_boost", number(0.1..5.0, POSITIVE).boxed()),
        ("air_control", number(0.0..2.0, TIME).boxed()),
        ("jump_height", number(0.1..12.0, &[1e-38, 80.0]).boxed()),
        ("time_to_apex", number(0.04..1.0, &[0.034, 3e38]).boxed()),
        ("fall_multiplier", number(0.1..5.0, POSITIVE).boxed()),
        ("max_fall_speed", number(1.0..90.0, SPEED).boxed()),
        ("apex_multiplier", number(0.1..2.0, POSITIVE).boxed()),
        ("apex_threshold", number(0.0..1.0, &[0.0, 1.0]).boxed()),
        ("apex_on_fall", word(&["true", "false"])),
        ("cut_style", word(&["multiply", "gravity", "sustain", "clamp", "none"])),
        ("jump_cut", number(0.0..1.0, &[0.0, 1.0]).boxed()),
        ("cut_gravity", number(0.1..9.0, POSITIVE).boxed()),
        ("sustain_time", number(0.0..0.3, TIME).boxed()),
        ("coyote_time", number(0.0..0.3, TIME).boxed()),
        ("buffer_time", number(0.0..0.3, TIME).boxed()),
        ("air_jumps", word(&["0", "1", "10000"])),
        ("corner_correction", number(0.0..1.5, TIME).boxed()),
        ("body_width", number(0.1..2.5, &[0.01, 1.0, 1.0015, 2.0]).boxed()),
        ("body_height", number(0.1..2.5, &[0.01, 1.0, 1.0015, 2.0]).boxed()),
        ("integrator", word(&["average", "euler"])),
    ];
    let values = values.map(|(key, value)| (Just(key), value));
    (values, select(&[10, 60, 60, 240, 1000][..])).prop_filter_map(
        "valid together",
        |(values, hz)| {
            let mut params = Params::TIGHT;
            for (key, value) in values {
                params.set(key, &value).unwrap();
            }
            Controller::with_tick_rate(params, hz).ok()
        },
    )
}

fn level() -> impl Strategy<Value = Level> {
    let tile = prop_oneof![
        40 => Just(Tile::Empty), 12 => Just(Tile::Solid), 4 => Just(Tile::OneWay), 1 => Just(Tile::Hazard)
    ];
    let point = || [-2.0f32..18.0, -2.0f32..14.0];
    let platform = (point(), point(), 0.1f32..6.0, prop_oneof![0.0f32..9.0, Just(500.0)]);
    (vec(tile, SIZE[0] * SIZE[1]), vec(platform, 0..4)).prop_map(|(tiles, platforms)| {
        let tile_at = |column, row| match (column, row) {
            (_, 0) => Tile::Solid,
            (7..=9, 5..=7) => Tile::Empty,
            _ => tiles[row * SIZE[0] + column],
        };
        let mut level = Level::new(SIZE, [8, 5], tile_at).unwrap();
        for (from, to, width, speed) in platforms {
            level.add_platform(Platform::new(from, to, width, speed)).unwrap();
        }
        level
    })
}

fn inputs() -> impl Strategy<Value = Vec<Buttons>> {
    let run = select(&[Buttons::NONE, Buttons::LEFT, Buttons::RIGHT][..]);
    let jump = select(&[Buttons::NONE, Buttons::JUMP, Buttons::OTHER_JUMP][..]);
    vec((run, jump, 1usize..25), 1..40).prop_map(|holds| {
        holds.into_iter().flat_map(|(run, jump, ticks)| vec![run | jump; ticks]).collect()
    })
}

fn play(start: Frame, controller: &Controller, level: &Level, inputs: &[Buttons]) -> Vec<Frame> {
    let step = |frame: &mut Frame, &buttons| {
        *frame = frame.next(controller, level, buttons);
        Some(*frame)
    };
    inputs.iter().scan(start, step).collect()
}

/// Worked out in `f64`, apart from the collision code that it checks.
fn is_inside_a_wall(level: &Level, params: &Params, state: &State) -> bool {
    let span = |low: f64, size: f32| {
        (low + 0.00101).floor() as i32..(low + f64::from(size) - 0.00101).ceil() as i32
    };
    let left = f64::from(state.x) - f64::from(params.body_width) / 2.0;
    span(left, params.body_width).any(|column| {
        span(f64::from(state.y), params.body_height)
            .any(|row| level.tile(column, row) == Tile::Solid)
    })
}

fn bits(frame: &Frame) -> [u32; 4] {
    [frame.state.x, frame.state.y, frame.state.vx, frame.state.vy].map(f32::to_bits)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn the_body_is_never_in_a_wall_and_never_nan(controller in controller(), level in level(), inputs in inputs()) {
        let start = Frame::start(controller.spawn(&level).unwrap());
        for Frame { state, events, .. } in play(start, &controller, &level, &inputs) {
            prop_assert!([state.x, state.y, state.vx, state.vy].iter().all(|value| value.is_finite()));
            prop_assert!(!is_inside_a_wall(&level, controller.params(), &state), "{state:?}");
            prop_assert!(!events.pushed_out && state.y >= 0.999, "{state:?}");
        }
    }

    #[test]
    fn changing_parameters_mid_run_leaves_the_body_clear(
        before in controller(), after in controller(), level in level(), inputs in inputs()
    ) {
        let start = Frame::start(before.spawn(&level).unwrap());
        let middle = *play(start, &before, &level, &inputs).last().unwrap();
        for frame in play(middle, &after, &level, &inputs) {
            prop_assert!(!is_inside_a_wall(&level, after.params(), &frame.state), "{:?}", frame.state);
        }
    }

    #[test]
    fn any_saved_frame_replays_bit_for_bit(
        controller in controller(), level in level(), inputs in inputs(), saved: prop::sample::Index
    ) {
        let whole = play(Frame::start(controller.spawn(&level).unwrap()), &controller, &level, &inputs);
        let saved = saved.index(whole.len());
        let rest = play(whole[saved], &controller, &level, &inputs[saved + 1..]);
        prop_assert!(rest.iter().map(bits).eq(whole[saved + 1..].iter().map(bits)));
        prop_assert_eq!(&rest[..], &whole[saved + 1..]);
    }
}
