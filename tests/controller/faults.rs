//! Faults that real controllers have had.

use feellab::JumpKind;

use super::*;

const LEDGE: &str = "P\n###\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n##############################";

#[test]
fn a_long_coyote_time_gives_no_second_jump() {
    for gap in 1..15 {
        let frames =
            run(FLAT, &format!("Set,coyote_time,0.25; Set,buffer_time,0; 1,J; {gap}; 1,J; 5"));
        assert_eq!(jumps(&frames), [1], "second press after {gap} ticks");
    }
}

#[test]
fn a_buffered_tap_is_cut_on_its_take_off_tick() {
    let frames = run(FLAT, "39,J; 1; 1,J; 40");
    assert_eq!(jumps(&frames), [1, 44]);
    assert_eq!(frames[43].events.jumped, Some(JumpKind::Buffered));
    assert!(frames[43].events.cut);
    assert_near(highest(&frames[43..]) - 1.0, 0.65, 0.005);
}

#[test]
fn a_second_release_does_not_cut_again() {
    for style in ["multiply", "clamp", "sustain", "gravity"] {
        let frames =
            run(FLAT, &format!("Set,cut_style,{style}; Set,buffer_time,0; 1,J; 1; 1,J; 30"));
        assert_eq!(ticks(&frames, |events| events.cut), [2], "{style}");
    }
}

#[test]
fn holding_jump_jumps_once() {
    assert_eq!(jumps(&run(FLAT, "Set,air_jumps,1; 300,J")), [1]);
}

#[test]
fn timers_start_expired_and_the_first_floor_arms_them() {
    assert_eq!(jumps(&run(FLAT, "60")), NEVER);
    assert_eq!(jumps(&run("P\n\n\n\n\n\n\n#", "1,J; 60")), NEVER);
    let ledge = leaves_floor(&run(LEDGE, "60,R"));
    assert_eq!(jumps(&run(LEDGE, &format!("{ledge},R; 1,R,J"))), [ledge + 1]);
}

#[test]
fn walls_and_ceilings_refill_nothing() {
    let shaft = "###\n#.#\n#.#\n#.#\n#.#\n#.#\n#P#\n###";
    let frames = run(
        shaft,
        "Set,air_jumps,1; Set,buffer_time,0; 15,R,J; 10,R,K; Repeat,6; 1,R,J; 1,R,K; EndRepeat",
    );
    assert_eq!(ticks(&frames, |events| events.hit_ceiling).len(), 1);
    assert_eq!(jumps(&frames), [1, 16]);
}

#[test]
fn a_coyote_jump_keeps_the_air_jump() {
    let late = leaves_floor(&run(LEDGE, "60,R")) + 2;
    let frames = run(LEDGE, &format!("Set,air_jumps,1; {late},R; 10,J; 10,K"));
    let kinds: Vec<_> = frames.iter().filter_map(|frame| frame.events.jumped).collect();
    assert_eq!(kinds, [JumpKind::Coyote, JumpKind::Air]);
}

#[test]
fn coyote_time_covers_a_platform_that_slides_away() {
    let level = "map = '''\n..#\n.P#\n\n\n\n\n....................#'''
        platforms = [{ from = [1, 5], to = [15, 5], width = 1, speed = 4 }]";
    let dropped = leaves_floor(&run(level, "60"));
    assert!(dropped > 5, "it rides until the wall holds it back");
    let frames = run(level, &format!("{}; 1,J", dropped + 3));
    assert_eq!(frames.last().unwrap().events.jumped, Some(JumpKind::Coyote));
}

#[test]
fn nothing_passes_through_a_thin_floor_wall_or_ceiling() {
    let fast =
        "Set,max_speed,500; Set,accel_time,0; Set,max_fall_speed,500; Set,fall_multiplier,1000";
    for distance in 1..20 {
        let (gap, drop) = (".".repeat(distance), "\n".repeat(distance + 2));
        let wall = run(&format!("P{gap}#.........\n{}", "#".repeat(40)), &format!("{fast}; 9,R"));
        assert_near(last(&wall).x, distance as f32 + 0.65, 1e-4);
        for floor in ['#', '='] {
            assert_eq!(last(&run(&format!("P{drop}{floor}\n\n#"), &format!("{fast}; 30"))).y, 3.0);
        }
        let ceiling = run(&format!("#{drop}P\n#"), "Set,jump_height,90; 30,J");
        assert_near(highest(&ceiling), distance as f32 + 1.7, 1e-4);
        let hazard = run(&format!("P{gap}^.........\n{}", "#".repeat(40)), &format!("{fast}; 3,R"));
        assert!(hazard.iter().any(|frame| frame.events.died));
    }
}

#[test]
fn seams_catch_nothing() {
    let along = run(FLAT, "200,R");
    assert!(along[6..].iter().all(|frame| frame.state.grounded && frame.state.vx == 9.0));
    let against_wall = run(&format!("{}P#\n##", ".#\n".repeat(6)), "5,R; 60,R,J");
    let free = run(FLAT, "5; 60,J");
    assert!(against_wall.iter().zip(&free).all(|(a, b)| a.state.y == b.state.y));
}

#[test]
fn a_body_fits_a_gap_of_its_own_size() {
    let down = run("#P#\n#.#\n#.#\n#.#\n###", "Set,body_width,1; 60");
    assert_eq!((last(&down).y, last(&down).grounded), (1.0, true));
    let through = run("...####\n\nP\n##########", "Set,body_height,2; 90,R");
    assert_near(last(&through).x, 9.65, 1e-4);
}

#[test]
fn an_exact_corner_does_not_hold_the_body() {
    let frames = run(".P.\n\n#.#\n\n\n###", "Set,body_width,1; 60");
    assert_eq!(last(&frames).y, 1.0);
}

#[test]
fn grounded_never_flickers() {
    assert!(run(FLAT, "600").iter().all(|frame| frame.state.grounded));
    for (to, speed) in [("[0, 1]", 2), ("[0, 1]", 60), ("[6, 2]", 7), ("[3, 30]", 40)] {
        let level = format!(
            "map = '''\n.P\n\n\n\n\n\n\n\n\n...........#'''
            platforms = [{{ from = [0, 9], to = {to}, width = 3, speed = {speed} }}]"
        );
        let frames = run(&level, "900");
        assert!(
            frames.iter().all(|frame| frame.state.grounded && !frame.events.landed),
            "{to} at {speed}"
        );
        assert!(frames.iter().any(|frame| (frame.state.y - 9.0).abs() > 5.0));
    }
}

#[test]
fn the_body_walks_out_after_jumping_under_a_low_ceiling() {
    for height in [1.3, 1.999, 2.0] {
        let frames = run("####\n\nP\n##########", &format!("Set,body_height,{height}; 5,J; 90,R"));
        assert_eq!(ticks(&frames, |events| events.hit_ceiling).len(), 1);
        assert_near(last(&frames).x, 9.65, 1e-4);
    }
}
