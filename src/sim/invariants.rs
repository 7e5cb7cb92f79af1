//! What holds for any valid parameters, level and inputs.

use proptest::prelude::*;

use super::generators::{controller, inputs, level, unround_controller};
use super::*;

fn play(start: Frame, controller: &Controller, level: &Level, inputs: &[Buttons]) -> Vec<Frame> {
    start.run(controller, level, inputs.iter().copied()).collect()
}

/// Worked out in `f64`, apart from the collision code that it checks.
fn is_inside_a_wall(level: &Level, params: &Params, state: &State) -> bool {
    let span = |low: f64, size: f32| {
        (low + 0.00101).floor() as i32..(low + f64::from(size) - 0.00101).ceil() as i32
    };
    let left = f64::from(state.x) - f64::from(params.body_width) / 2.0;
    let right = left + f64::from(params.body_width);
    let is_inside = |column: i32, row: i32| {
        let tile = level.tile(column, row);
        let like = |way: i32| {
            f64::from(
                (1..99).find(|count| level.tile(column + way * count, row) != tile).unwrap() - 1,
            )
        };
        let from_tip = match tile {
            Tile::SlopeUp => like(-1) + (right - f64::from(column)).min(1.0),
            Tile::SlopeDown => like(1) + (f64::from(column + 1) - left).min(1.0),
            _ => return matches!(tile, Tile::Solid | Tile::Spring),
        };
        f64::from(row) + from_tip / (like(-1) + 1.0 + like(1)) > f64::from(state.y) + 0.00201
    };
    span(left, params.body_width).any(|column| {
        span(f64::from(state.y), params.body_height).any(|row| is_inside(column, row))
    })
}

fn mirrored(level: &Level) -> Level {
    let last = level.width() - 1;
    let tile_at = |column: usize, row: usize| match level.tile((last - column) as i32, row as i32) {
        Tile::SlopeUp => Tile::SlopeDown,
        Tile::SlopeDown => Tile::SlopeUp,
        tile => tile,
    };
    let [column, row] = level.spawn_tile();
    let mut mirror =
        Level::new([level.width(), level.height()], [last - column, row], tile_at).unwrap();
    for &Platform { from, to, width, speed } in level.platforms() {
        let flipped = |[x, y]: [f32; 2]| [level.width() as f32 - x - width, y];
        mirror.add_platform(Platform::new(flipped(from), flipped(to), width, speed)).unwrap();
    }
    mirror
}

fn bits(frame: &Frame) -> [u32; 4] {
    [frame.state.x, frame.state.y, frame.state.vx, frame.state.vy].map(f32::to_bits)
}

proptest! {
    #![proptest_config(crate::seeded(1500))]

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

    /// Rounding differs between the two sides. So each tick starts again from a mirror image, and
    /// that may be off by a rounding error.
    #[test]
    fn a_mirrored_level_gives_a_mirrored_run(controller in unround_controller(), level in level(), inputs in inputs()) {
        let mirror = mirrored(&level);
        let width = level.width() as f32;
        let other = |side| if side == Side::Left { Side::Right } else { Side::Left };
        let flipped = |buttons: Buttons| buttons.without(Buttons::SIDEWAYS) | Buttons::towards(-buttons.direction());
        let mut frame = Frame::start(controller.spawn(&level).unwrap());
        for buttons in inputs {
            let mut image = Frame { buttons: flipped(frame.buttons), ..frame };
            let state = &mut image.state;
            (state.x, state.vx, state.drift) = (width - state.x, -state.vx, -state.drift);
            state.floor_velocity[0] *= -1.0;
            for side in [&mut state.facing, &mut state.wall.pushed, &mut state.wall.jumped_from] {
                *side = other(*side);
            }
            frame = frame.next(&controller, &level, buttons);
            let agrees = |nudge: f32| {
                let mut image = image;
                image.state.x += nudge;
                let image = image.next(&controller, &mirror, flipped(buttons));
                let (a, b) = (frame.state, image.state);
                let gaps = [a.x - (width - b.x), a.y - b.y, a.vx + b.vx, a.vy - b.vy];
                gaps.iter().all(|gap| gap.abs() < 0.005) && frame.events == image.events
            };
            prop_assert!([0.0, 1e-5, -1e-5].into_iter().any(agrees), "{:?}\n{}", frame.state, level.grid());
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
