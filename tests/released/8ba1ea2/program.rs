//! A program that uses every public item that this release added to those of 661d410.

use std::error::Error;
use std::fmt::Debug;

use feellab::{Buttons, Controller, DashAim, Events, Input, JumpKind, Level, Params, Tile};

type Outcome = Result<(), Box<dyn Error>>;

#[test]
fn its_enums_cast_to_the_same_numbers() {
    fn exact<T: Copy + Debug + Eq + Send + Sync>() {}
    exact::<DashAim>();
    let tiles = [Tile::Ladder, Tile::Spring, Tile::SlopeUp, Tile::SlopeDown];
    assert_eq!(tiles.map(|tile| tile as u8), [5, 6, 7, 8]);
    assert_eq!([DashAim::Sideways as u8, DashAim::Eight as u8], [0, 1]);
    assert_eq!(JumpKind::Wall as u8, 4);
}

#[test]
fn it_sets_every_parameter() -> Outcome {
    let mut params = Params::TIGHT;
    params.sprint_multiplier = 1.5_f32;
    params.overspeed_drag = 0.5_f32;
    params.slope_drag = 0.2_f32;
    params.speed_jump_bonus = 1.0_f32;
    params.jump_boost = 2.0_f32;
    params.air_jump_scale = 0.5_f32;
    params.platform_momentum = 1.0_f32;
    params.fast_fall = 2.0_f32;
    params.drop_through = true;
    params.ledge_assist = 0.3_f32;
    params.wall_slide_speed = 4.0_f32;
    params.wall_jump_height = 3.0_f32;
    params.wall_jump_speed = 8.0_f32;
    params.wall_jump_lock = 0.1_f32;
    params.wall_reach = 0.3_f32;
    params.wall_coyote_time = 0.05_f32;
    params.dashes = 2_u16;
    params.dash_distance = 3.0_f32;
    params.dash_time = 0.1_f32;
    params.dash_end = 0.5_f32;
    params.dash_cooldown = 0.2_f32;
    params.dash_aim = DashAim::Eight;
    params.climb_speed = 4.0_f32;
    params.spring_height = 6.0_f32;
    assert_eq!(Controller::new(params)?.params(), &params);
    Ok(())
}

#[test]
fn it_dashes_and_reads_the_new_state() -> Outcome {
    let level = Level::from_grid("....P.H\n#######")?;
    let mut params = Params::TIGHT;
    params.dashes = 2;
    let controller = Controller::new(params)?;
    let mut state = controller.spawn(&level)?;

    let mut input = Input::new(-1.0, false, false);
    input.stick_y = 1.0_f32;
    input.dash_pressed = true;
    input.sprint_held = true;
    let all = Buttons::LEFT | Buttons::UP | Buttons::DASH | Buttons::SPRINT;
    assert_eq!(all.input(Buttons::OTHER_DASH | Buttons::DOWN), input);

    let events = controller.step(&level, &mut state, input);
    let Events { dashed, slid_down_wall, grabbed_ladder, dropped, sprang, .. } = events;
    assert!(dashed);
    assert_eq!(
        [slid_down_wall, grabbed_ladder, dropped, sprang, events.lifted_onto_ledge],
        [false; 5]
    );
    assert_eq!((state.facing(), state.is_dashing(), state.is_climbing()), (-1.0_f32, true, false));
    assert_eq!(controller.dashes_left(&state), 1_u16);
    Ok(())
}
