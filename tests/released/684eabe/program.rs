//! A program that uses every public item of this release.

use std::error::Error;

use feellab::{
    Buttons, Contacts, Controller, CutStyle, DashAim, Decision, Events, FormatError, Frame, Input,
    Integrator, JumpKind, Level, LevelError, ParamError, Params, Platform, Preset, Presets, Script,
    Senses, State, TICK_RATE, Tile, ToApex,
};

type Outcome = Result<(), Box<dyn Error>>;

use std::collections::HashSet;
use std::fmt::Debug;

#[test]
fn its_types_have_their_traits() {
    fn value<T: Copy + Debug + PartialEq + Send + Sync>() {}
    fn exact<T: Copy + Debug + Eq + Send + Sync>() {}
    fn owned<T: Clone + Debug + PartialEq + Send + Sync>() {}
    fn error<T: Clone + Error + Eq + Send + Sync>() {}

    let _ = [value::<Controller>, value::<Frame>, value::<Input>, value::<Params>];
    let _ = [value::<Platform>, value::<State>, value::<ToApex>];
    let _ = [exact::<Buttons>, exact::<CutStyle>, exact::<Events>, exact::<Integrator>];
    let _ = [exact::<JumpKind>, exact::<Tile>];
    let _ = [owned::<Level>, owned::<Preset>, owned::<Presets>];
    let _ = [error::<FormatError>, error::<LevelError>, error::<ParamError>];
    assert_eq!(Params::default(), Params::TIGHT);
    assert_eq!(Input::default(), const { Input::new(0.0, false, false) });
    assert_eq!(Tile::default(), Tile::Empty);
    assert_eq!(HashSet::from([Buttons::default(), Buttons::NONE]).len(), 1);
    assert!(!Events::default().landed);
    assert_eq!(Script::default().clone().buttons(), []);
}

#[test]
fn its_enums_cast_to_the_same_numbers() {
    let tiles = [Tile::Empty, Tile::Solid, Tile::OneWay, Tile::Hazard, Tile::Goal];
    assert_eq!(tiles.map(|tile| tile as u8), [0, 1, 2, 3, 4]);
    let styles =
        [CutStyle::Multiply, CutStyle::Gravity, CutStyle::Sustain, CutStyle::Clamp, CutStyle::None];
    assert_eq!(styles.map(|style| style as u8), [0, 1, 2, 3, 4]);
    let kinds = [JumpKind::Floor, JumpKind::Coyote, JumpKind::Buffered, JumpKind::Air];
    assert_eq!(kinds.map(|kind| kind as u8), [0, 1, 2, 3]);
    assert_eq!([Integrator::Average as u8, Integrator::Euler as u8], [0, 1]);
}

#[test]
fn it_sets_the_basic_parameters() -> Outcome {
    let mut params = Params::TIGHT;
    params.max_speed = 10.0_f32;
    params.accel_time = 0.2_f32;
    params.decel_time = 0.1_f32;
    params.turn_boost = 1.0_f32;
    params.air_control = 1.0_f32;
    params.jump_height = 4.0_f32;
    params.to_apex = ToApex::Distance(5.0_f32);
    params.fall_multiplier = 2.0_f32;
    params.max_fall_speed = 30.0_f32;
    params.apex_multiplier = 0.5_f32;
    params.apex_threshold = 0.2_f32;
    params.apex_on_fall = true;
    params.cut_style = CutStyle::Clamp;
    params.jump_cut = 0.5_f32;
    params.cut_gravity = 2.0_f32;
    params.sustain_time = 0.1_f32;
    params.coyote_time = 0.05_f32;
    params.buffer_time = 0.05_f32;
    params.air_jumps = 1_u16;
    params.corner_correction = 0.1_f32;
    params.body_width = 0.5_f32;
    params.body_height = 1.0_f32;
    params.integrator = Integrator::Euler;
    let controller = Controller::with_tick_rate(params, 120)?;
    assert_eq!(controller.params(), &params);
    assert_eq!(controller.tick_rate(), 2 * TICK_RATE);
    assert_eq!((controller.gravity(), controller.take_off_speed()), (32.0_f32, 16.0_f32));

    params.set("time_to_apex", "0.25")?;
    assert_eq!(params.to_apex, ToApex::Time(0.25));
    let refused: ParamError = params.set("max_speed", "-1").unwrap_err();
    assert!(refused.to_string().contains("max_speed"));
    Ok(())
}

#[test]
fn it_builds_a_level_and_steps() -> Outcome {
    let tile_at = |_column: usize, row: usize| if row == 0 { Tile::Solid } else { Tile::Empty };
    let mut level = Level::new([30, 8], [2, 1], tile_at)?;
    level.add_platform(const { Platform::new([10.0, 4.0], [20.0, 4.0], 3.0, 60.0) })?;
    let outside: LevelError = Level::new([1, 1], [1, 1], tile_at).unwrap_err();
    assert!(outside.to_string().contains("spawn"));
    assert_eq!((level.width(), level.height(), level.tile(-1, 3)), (30, 8, Tile::Solid));

    let controller = Controller::new(Params::TIGHT)?;
    let mut state = controller.spawn(&level)?;
    let input = Input::new(1.0, true, true);
    let Input { stick, jump_held, jump_pressed, .. } = input;
    assert_eq!((stick, jump_held, jump_pressed), (1.0, true, true));
    let events = controller.step(&level, &mut state, input);

    let State { x, y, vx, vy, grounded, .. } = state;
    assert_eq!((x, y, vx, vy, grounded), (2.525, 1.289_437_5, 1.500_000_1, 16.954_731, false));
    assert_eq!(events.jumped, Some(JumpKind::Floor));
    let Events { cut, hung, landed, hit_ceiling, slid_round_corner, .. } = events;
    assert_eq!([cut, hung, landed, hit_ceiling, slid_round_corner], [false; 5]);
    let Events { pushed_out, died, respawned, reached_goal, .. } = events;
    assert_eq!([pushed_out, died, respawned, reached_goal], [false; 4]);

    let platform = &level.platforms()[0];
    let Platform { from, to, width, speed, .. } = *platform;
    assert_eq!((from, to, width, speed), ([10.0, 4.0], [20.0, 4.0], 3.0, 60.0));
    assert_eq!(controller.platform_position(platform, &state), [11.0, 4.0]);
    Ok(())
}

#[test]
fn it_reads_files_and_plays_scripts() -> Outcome {
    let presets = Presets::parse("[mine]\ndescription = 'Low'\njump_height = 2")?;
    let Preset { name, description, params, .. } = presets.first().clone();
    assert_eq!((name, description), ("mine".to_owned(), "Low".to_owned()));
    assert_eq!(presets.get("MINE"), presets.iter().next());
    assert!(Presets::built_in()?.iter().count() > 0);

    let level = Level::from_toml("name = 'A'\nhint = 'B'\nmap = '''\nP.G\n###'''")?;
    assert_eq!((level.name(), level.hint()), ("A", "B"));
    let broken: FormatError = Level::from_grid("P\n?").unwrap_err().in_file("a.txt");
    assert_eq!(broken.line(), Some(2));

    let all = Buttons::LEFT | Buttons::RIGHT | Buttons::JUMP | Buttons::OTHER_JUMP;
    assert!(all.has(Buttons::JUMP) && !const { Buttons::JUMP.has(Buttons::RESPAWN) });
    assert_eq!(Buttons::OTHER_JUMP.input(Buttons::JUMP), Input::new(0.0, true, true));

    let controller = Controller::new(params)?;
    let script = Script::parse("Set, max_speed, 1\n1,R")?.without_sets();
    let played: Vec<Frame> = script.play(&controller, &level)?.collect();
    let start = Frame::start(controller.spawn(&level)?);
    assert_eq!(played, [start.next(&controller, &level, Buttons::RIGHT)]);
    let Frame { buttons, events, state, .. } = played[0];
    assert!(buttons == Buttons::RIGHT && !events.reached_goal && state.vx > 1.0);
    assert_eq!(Script::from(vec![buttons]).buttons(), script.buttons());
    Ok(())
}

#[test]
fn the_enums_of_moves_cast_to_the_same_numbers() {
    fn exact<T: Copy + Debug + Eq + Send + Sync>() {}
    exact::<DashAim>();
    let tiles = [Tile::Ladder, Tile::Spring, Tile::SlopeUp, Tile::SlopeDown];
    assert_eq!(tiles.map(|tile| tile as u8), [5, 6, 7, 8]);
    assert_eq!([DashAim::Sideways as u8, DashAim::Eight as u8], [0, 1]);
    assert_eq!(JumpKind::Wall as u8, 4);
}

#[test]
fn it_sets_the_parameters_of_moves() -> Outcome {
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

#[test]
fn it_sets_the_advanced_parameters() -> Outcome {
    let mut params = Params::TIGHT;
    params.tick_rate = 50_u16;
    params.air_accel_time = 0.2_f32;
    params.air_decel_time = 0.3_f32;
    params.air_speed = 7.0_f32;
    params.ease_accel = true;
    params.ease_decel = true;
    params.cut_style = CutStyle::Subtract;
    params.cut_repeats = true;
    params.take_off_gravity = false;
    params.jump_repeats = true;
    params.wall_slide_gravity = 0.5_f32;
    params.ladder_jump = 0.5_f32;
    assert_eq!(Controller::new(params)?.tick_rate(), 50);
    assert_eq!(CutStyle::Subtract as u8, 5);
    Ok(())
}

#[test]
fn it_runs_the_rules_between_its_own_senses_and_contacts() -> Outcome {
    let controller = Controller::new(Params::TIGHT)?;
    let mut state = State::new(0.0, 0.0);
    state.grounded = true;
    let mut senses = Senses::default();
    senses.wall_left = Some(1.0_f32);
    senses.wall_right = None;
    senses.ladder = None;
    senses.on_spring = false;
    senses.can_drop = false;
    senses.gradient = 0.0_f32;
    senses.floor_velocity = [0.0_f32; 2];

    let decision = controller.decide(&mut state, Input::new(1.0, true, true), &senses);
    let Decision { velocity, events, .. } = decision;
    assert!(velocity[1] > 0.0 && events.jumped.is_some());
    let mut contacts = Contacts::new(false, true, false);
    contacts.left_ladder = contacts.floor || contacts.wall;
    assert_eq!(controller.collide(&mut state, decision, contacts).hit_ceiling, contacts.ceiling);
    Ok(())
}
