//! What holds for any valid parameters, level and inputs.

use proptest::prelude::*;

use super::generators::{controller, inputs, level, level_with_things, unround_controller};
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

/// Also in `f64`. A thing that waits for the body to leave has no position.
fn is_inside_a_thing(controller: &Controller, level: &Level, state: &State) -> bool {
    let half_width = f64::from(controller.params().body_width) / 2.0 - 0.0015;
    let head = f64::from(state.y) + f64::from(controller.params().body_height);
    level.things().iter().enumerate().any(|(index, thing)| {
        let Some(corner) = controller.thing_position(level, index, state) else { return false };
        let ([left, bottom], [width, height]) = (corner.map(f64::from), thing.size.map(f64::from));
        let [from, to] =
            [-half_width, half_width].map(|side| (f64::from(state.x) + side - left) / width);
        let share = match thing.kind.tile() {
            Tile::Solid | Tile::Spring => 1.0,
            Tile::SlopeUp => to.min(1.0) - 0.004 / width,
            Tile::SlopeDown => 1.0 - from.max(0.0) - 0.004 / width,
            _ => return false,
        };
        from < 1.0
            && to > 0.0
            && head > bottom + 0.0015
            && f64::from(state.y) < bottom + height * share - 0.0025
    })
}

/// The same level with a thing in place of each tile. It has no slopes, as a thing's are a hair different,
/// and no one-way floor that is a part of a ladder.
fn as_tiles_and_as_things(level: &Level) -> [Level; 2] {
    let size = [level.width(), level.height()];
    let tile_at = |column, row| {
        let [column, row] = [column as i32, row as i32];
        let is_on_ladder = level.tile(column, row) == Tile::OneWay && level.is_ladder(column, row);
        Some(level.tile(column, row)).filter(|tile| !tile.is_slope() && !is_on_ladder)
    };
    let tiles = Level::new(size, level.spawn_tile(), |column, row| {
        tile_at(column, row).unwrap_or_default()
    })
    .unwrap();
    let mut bare = Level::new(size, level.spawn_tile(), |_, _| Tile::Empty).unwrap();
    let things = tiles.tiles().filter(|(_, tile)| *tile != Tile::Empty);
    let things =
        things.map(|(place, tile)| Thing::of_rect(ThingKind::Tile(tile), Rect::of_tile(place)));
    bare.set_things(things.collect()).unwrap();
    [tiles, bare]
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
    fn the_body_is_never_in_a_thing(controller in controller(), level in level_with_things(), inputs in inputs()) {
        let start = Frame::start(controller.spawn(&level).unwrap());
        for Frame { state, events, .. } in play(start, &controller, &level, &inputs) {
            prop_assert!([state.x, state.y, state.vx, state.vy].iter().all(|value| value.is_finite()));
            prop_assert!(!is_inside_a_wall(&level, controller.params(), &state), "{state:?}");
            prop_assert!(!is_inside_a_thing(&controller, &level, &state), "{state:?}");
            prop_assert!(!events.pushed_out, "{state:?}");
        }
    }

    /// A thing has a slightly thicker skin. So each tick starts again from the same state, and that may be
    /// off by that much.
    #[test]
    fn things_act_as_their_tiles_do(controller in unround_controller(), level in level(), inputs in inputs()) {
        let [tiles, things] = as_tiles_and_as_things(&level);
        let mut frame = Frame::start(controller.spawn(&tiles).unwrap());
        for buttons in inputs {
            let before = frame;
            frame = frame.next(&controller, &tiles, buttons);
            let agrees = |[dx, dy]: [f32; 2]| {
                let nudged = Frame { state: State { x: before.state.x + dx, y: before.state.y + dy, ..before.state }, ..before };
                let [a, b] = [&tiles, &things].map(|level| nudged.next(&controller, level, buttons));
                let gaps = [a.state.x - b.state.x, a.state.y - b.state.y, a.state.vx - b.state.vx, a.state.vy - b.state.vy];
                gaps.iter().all(|gap| gap.abs() < 0.005) && a.events == b.events
            };
            let nudges = [[0.0, 0.0], [0.0, -0.0005], [0.0, 0.0005], [0.0, -0.003], [0.003, 0.0], [-0.003, 0.0]];
            prop_assert!(nudges.into_iter().any(agrees), "{before:?}\n{frame:?}\n{:?}\n{}", before.next(&controller, &things, buttons), tiles.grid());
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
        controller in controller(), level in level_with_things(), inputs in inputs(), saved: prop::sample::Index
    ) {
        let whole = play(Frame::start(controller.spawn(&level).unwrap()), &controller, &level, &inputs);
        let saved = saved.index(whole.len());
        let rest = play(whole[saved], &controller, &level, &inputs[saved + 1..]);
        prop_assert!(rest.iter().map(bits).eq(whole[saved + 1..].iter().map(bits)));
        prop_assert_eq!(&rest[..], &whole[saved + 1..]);
    }
}
