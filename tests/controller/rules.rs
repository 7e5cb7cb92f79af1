//! The rules of a tick, one at a time.

use feellab::{Input, JumpKind};

use super::*;

#[test]
fn holding_longer_jumps_higher() {
    for (held, height) in [(1, 0.88), (4, 1.51), (8, 2.19), (12, 2.70), (16, 3.03), (60, 3.32)] {
        assert_near(highest(&run(FLAT, &format!("{held},J; 60"))) - 1.0, height, 0.005);
    }
}

#[test]
fn every_cut_style_reaches_the_asked_height_when_held() {
    for style in ["multiply", "gravity", "sustain", "clamp", "none"] {
        let setup = format!("Set,cut_style,{style}; Set,apex_multiplier,1");
        assert_near(highest(&run(FLAT, &format!("{setup}; 60,J"))) - 1.0, 3.2, 0.01);
        let tap = highest(&run(FLAT, &format!("{setup}; 1,J; 60"))) - 1.0;
        assert_eq!(tap > 3.1, style == "none", "{style} taps to {tap}");
    }
}

#[test]
fn a_clamp_leaves_a_slow_rise_alone() {
    let frames = run(FLAT, "Set,cut_style,clamp; 15,J; 30");
    assert_eq!(ticks(&frames, |events| events.cut), NEVER);
}

#[test]
fn holding_again_lifts_the_cut_gravity() {
    let once = highest(&run(FLAT, "Set,cut_style,gravity; 1,J; 40"));
    assert!(highest(&run(FLAT, "Set,cut_style,gravity; 1,J; 1; 40,J")) > once + 1.0);
}

#[test]
fn a_ceiling_ends_a_sustain() {
    let frames = run("#\n\nP\n#", "Set,cut_style,sustain; 12,J");
    let bump = ticks(&frames, |events| events.hit_ceiling)[0];
    assert!(frames[bump].state.vy < 0.0);
}

#[test]
fn coyote_time_lasts_exactly_its_ticks() {
    let level = "P\n###\n\n\n\n\n\n\n\n##############################";
    let ledge = leaves_floor(&run(level, "60,R"));
    for late in 1..=9 {
        let frames = run(level, &format!("{},R; 1,R,J", ledge + late - 1));
        assert_eq!(frames.last().unwrap().events.jumped, (late <= 6).then_some(JumpKind::Coyote));
    }
}

#[test]
fn the_buffer_lasts_exactly_its_ticks() {
    for early in 1..=9 {
        let frames = run(FLAT, &format!("{},J; 20,K", 43 - early));
        assert_eq!(jumps(&frames).contains(&44), early <= 6, "{early} ticks early");
    }
}

#[test]
fn no_air_control_is_none_even_with_instant_times() {
    let frames =
        run(FLAT, "Set,air_control,0; Set,accel_time,0; Set,decel_time,0; 1,R,J; 9,L,J; 9,J");
    assert!(frames.iter().all(|frame| frame.state.vx == 9.0));
}

#[test]
fn left_and_right_together_are_nothing() {
    assert_eq!(last(&run(FLAT, "30,L,R")).x, 10.5);
}

#[test]
fn a_head_slides_round_a_corner_only_within_reach() {
    // A body 1.4 wide overlaps the block by 0.2 on one side or the other.
    for (level, end) in [(".#...\n\n\n..P..\n#####", 2.7), ("...#.\n\n\n..P..\n#####", 2.3)] {
        let slid = run(level, "Set,body_width,1.4; Set,corner_correction,0.2; 25,J");
        assert_eq!(ticks(&slid, |events| events.slid_round_corner).len(), 1);
        assert_near(last(&slid).x, end, 1e-4);
        assert_near(highest(&slid), 4.32, 0.005);
        let bumped = run(level, "Set,body_width,1.4; Set,corner_correction,0.19; 25,J");
        assert_eq!(ticks(&bumped, |events| events.hit_ceiling).len(), 1);
    }
}

#[test]
fn corner_correction_never_goes_through_a_wall() {
    let frames = run("..###..\n..#.#..\n..#P#..\n#######", "Set,corner_correction,3; 25,J");
    assert_eq!(last(&frames).x, 3.5);
}

#[test]
fn a_one_way_tile_stops_only_feet_from_above() {
    assert_eq!(last(&run("=\n\nP\n#", "60,J")).y, 4.0);
    assert_near(last(&run("P.=..\n#####", "60,R")).x, 4.65, 1e-4);
}

#[test]
fn a_rising_platform_picks_up_a_standing_body_and_never_crushes() {
    let level = "map = '''\n###\n\n\n\n.P\n###'''
        platforms = [{ from = [0, 0], to = [0, 9], width = 3, speed = 3 }]";
    let frames = run(level, "170");
    assert_near(highest(&frames), 3.7, 1e-4);
    assert_eq!(last(&frames).y, 1.0);
}

#[test]
fn death_restores_the_whole_spawn_state_and_a_held_button_is_no_press() {
    for map in ["P...^^^^^^^^\n############", "P\n#..........."] {
        let level = format!(
            "map = '''\n{map}'''\nplatforms = [{{ from = [3, 9], to = [9, 9], width = 1, speed = 1 }}]"
        );
        let frames = run(&level, "100,R,J");
        let death = ticks(&frames, |events| events.died && events.respawned)[0];
        assert_eq!(frames[death - 1].state, last(&run(&level, "1,Q")));
        assert_eq!(jumps(&frames), [1]);
    }
}

#[test]
fn the_goal_is_reported_on_entry_and_play_goes_on() {
    let frames = run("P..GG...\n########", "60,R; 60,L");
    assert_eq!(ticks(&frames, |events| events.reached_goal).len(), 2);
}

#[test]
fn a_body_that_grows_into_a_wall_is_moved_out() {
    let frames = run("...P...\n#######", "60,R; Set,body_width,2; 1");
    assert!(frames.last().unwrap().events.pushed_out);
    assert_near(last(&frames).x, 6.0, 1e-4);
}

#[test]
fn a_wild_stick_is_tamed() {
    let (level, controller) =
        (Level::from_grid(FLAT).unwrap(), Controller::new(Params::TIGHT).unwrap());
    for (stick, vx) in [(f32::NAN, 0.0), (f32::INFINITY, 9.0), (-0.5, -4.5)] {
        let mut state = controller.spawn(&level).unwrap();
        for _ in 0..20 {
            controller.step(&level, &mut state, Input::new(stick, false, false));
        }
        assert_eq!(state.vx, vx);
    }
}

#[test]
fn a_game_can_change_tiles_keep_a_dead_body_and_save_a_state() {
    let mut level = feellab::Level::from_grid("P..\n###").unwrap();
    let controller = feellab::Controller::new(feellab::Params::TIGHT).unwrap();
    let mut state = controller.spawn_at(&level, 1.5, 1.0);
    level.set_tile(1, 0, feellab::Tile::Spring).unwrap();
    assert!(controller.advance(&level, &mut state, feellab::Input::default()).sprang);

    level.set_tile(1, 1, feellab::Tile::Hazard).unwrap();
    assert!(controller.advance(&level, &mut state, feellab::Input::default()).died);
    assert_eq!(state.x, 1.5);
    assert!(level.set_tile(3, 0, feellab::Tile::Solid).is_err());

    let saved = toml::to_string(&state).unwrap();
    assert_eq!(toml::from_str::<feellab::State>(&saved).unwrap(), state);
}
