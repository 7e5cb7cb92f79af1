//! Faults that real controllers have had in their moves.

use feellab::JumpKind;

use super::moves::SHAFT;
use super::*;

const WALLS: &str = "Set,wall_jump_height,3; Set,wall_slide_speed,4";
const STYLES: [&str; 5] = ["multiply", "gravity", "sustain", "clamp", "none"];
const LADDER: &str = "##H##\n..H..\n..H..\n.PH..\n#####";
const HILLS: &str = r"
......./\..........
....../##\\\\.....#
P..///#######\.../#
###################";

#[test]
fn one_press_is_one_wall_jump_and_walls_refill_nothing() {
    assert_eq!(jumps(&run(SHAFT, &format!("{WALLS}; 200,R,J"))), [1]);
    let twice = run(
        SHAFT,
        &format!("{WALLS}; Set,wall_reach,0.6; Set,buffer_time,0; 15,R,J; 1,R,K; 1,R,J"),
    );
    assert_eq!(jumps(&twice), [1, 16]);

    let spent =
        format!("{WALLS}; Set,air_jumps,1; Set,dashes,1; 3,J; 1,K; 16,R,X; 1,R,J; 4; 1,K,C");
    let frames = run(SHAFT, &spent);
    assert_eq!((jumps(&frames), ticks(&frames, |events| events.dashed)), (vec![1, 4, 21], vec![5]));
}

#[test]
fn wall_jumps_leave_floor_and_coyote_jumps_as_they_are() {
    let ledge = "P.......\n###.....\n###.....\n########";
    for script in ["10,R; 40,R,J", "23,R; 40,R,J", "26,R; 40,J"] {
        let with_walls = run(ledge, &format!("Set,wall_jump_height,2; Set,wall_reach,1; {script}"));
        let path = |frames: &[Frame]| {
            frames.iter().map(|frame| (frame.state.x, frame.state.y)).collect::<Vec<_>>()
        };
        assert_eq!(path(&with_walls), path(&run(ledge, script)));
        assert_eq!(
            ticks(&with_walls, |events| matches!(
                events.jumped,
                Some(JumpKind::Floor | JumpKind::Coyote)
            ))
            .len(),
            1
        );
    }
}

#[test]
fn a_wall_slide_ends_below_the_wall_and_on_the_floor() {
    let frames = run("#P\n#.\n#.\n\n\n\n\n\n##", &format!("{WALLS}; 200,L"));
    for pair in frames.windows(2).filter(|pair| pair[1].events.slid_down_wall) {
        assert!(pair[0].state.y + 1.3 > 6.0);
    }
    assert!(frames.iter().any(|frame| frame.events.slid_down_wall));
    let resting = run("#P\n##", &format!("{WALLS}; Set,wall_slide_speed,0.1; 30,L"));
    assert_eq!(ticks(&resting, |events| events.slid_down_wall), NEVER);
}

#[test]
fn nothing_of_a_jump_is_left_after_a_dash_and_one_into_a_wall_ends_on_time() {
    let frames = run(FLAT, "Set,dashes,1; Set,cut_style,sustain; 2,J; 30,J,X");
    assert_eq!(highest(&frames), frames[1].state.y);
    assert_eq!(ticks(&run(FLAT, "Set,dashes,1; 2,J; 9,J,X; 9"), |events| events.cut), NEVER);
    let blocked = run("P#\n##", "Set,dashes,1; 20,X");
    assert_eq!(blocked.iter().filter(|frame| frame.state.is_dashing()).count(), 8);
}

#[test]
fn the_body_stands_at_a_ladders_top_and_down_climbs_down() {
    let frames = run(LADDER, "6,R; 100,U; 100,D");
    assert_eq!(highest(&frames), 5.0);
    assert!(frames[60..106].iter().all(|frame| frame.state.grounded && frame.state.y == 5.0));
    assert_eq!(ticks(&frames, |events| events.grabbed_ladder).len(), 2);
    assert!(last(&frames).grounded && last(&frames).y == 1.0 && last(&frames).x == 2.5);
}

#[test]
fn a_ladder_goes_on_through_a_one_way_floor_above_it() {
    for (level, top) in [("..P..\n##=##\n..H..\n..H..\n#####", 4.0), ("P\nH\n=\nH\n#", 4.0)] {
        let frames = run(level, "60,D; 60,U");
        assert_eq!(ticks(&frames, |events| events.grabbed_ladder), [1, 61], "{level}");
        assert_eq!((frames[59].state.y, last(&frames).y), (1.0, top), "{level}");
        assert!(last(&frames).grounded);
    }
    assert_eq!(last(&run("P\nH\n=\n.\n#", "60,D")).y, 3.0);
}

#[test]
fn steady_input_grabs_once() {
    for (level, held) in [(LADDER.to_owned(), "U,R"), (LADDER.replace(".PH.", "..HP"), "U,L")] {
        assert_eq!(
            ticks(&run(&level, &format!("45,{held}")), |events| events.grabbed_ladder).len(),
            1
        );
    }
}

#[test]
fn a_spring_gives_one_launch_at_one_speed() {
    let peak = |level, script: &str| {
        highest(&run(level, &format!("Set,apex_multiplier,1; Set,cut_style,gravity; {script}")))
    };
    let plain = peak(".P.\n.S.", "40");
    for script in ["40,J", "1,J; 39", "3; 2,J; 35"] {
        assert_eq!(peak(".P.\n.S.", script), plain, "{script}");
    }
    assert_eq!(peak(".P.\nSSS", "Set,body_width,2; 40"), plain);
    let frames = run(".P.\n.S.", "40,J");
    assert_eq!((ticks(&frames, |events| events.sprang), jumps(&frames)), (vec![1], vec![]));
}

#[test]
fn no_press_of_jump_lowers_a_springs_peak() {
    let shaft = format!("{}#P\n#S", "#.\n".repeat(20));
    let moves = [
        "Set,air_jumps,1",
        "Set,wall_jump_height,1; Set,wall_jump_speed,0",
        "Set,apex_multiplier,3",
    ];
    for (sets, style) in moves.iter().flat_map(|sets| STYLES.map(|style| (sets, style))) {
        let sets = format!("{sets}; Set,cut_style,{style}; Set,jump_cut,0; Set,cut_gravity,8");
        let plain = highest(&run(&shaft, &format!("{sets}; 50")));
        for (wait, held) in (1..36).flat_map(|wait| [1, 3, 30].map(|held| (wait, held))) {
            let script = format!("{sets}; {wait}; {held},J; 50");
            assert!(highest(&run(&shaft, &script)) >= plain, "{script}");
        }
    }
}

#[test]
fn an_air_jump_is_kept_until_it_is_faster_than_a_springs_throw() {
    assert_eq!(jumps(&run(".P.\n.S.", "Set,air_jumps,1; 2; 3,J; 20; 9,J")), [26]);
}

#[test]
fn a_spring_gives_dashes_back_even_during_a_dash() {
    let sets = "Set,dashes,1; Set,dash_aim,eight";
    let from_above = run("..P.....\n\n\n##S#####", &format!("{sets}; 3,D,X; 25; 3,R,X"));
    assert_eq!(ticks(&from_above, |events| events.dashed), [1, 29]);
    let from_the_side = run("P.........\n##S#######", &format!("{sets}; 3,R,X; 20; 3,R,X"));
    assert_eq!(ticks(&from_the_side, |events| events.dashed), [1, 24]);
}

#[test]
fn a_straight_jump_on_a_steady_platform_lands_where_it_left() {
    for to in ["[55, 2]", "[55, 5]", "[55, 1]"] {
        let platform = format!("[[platforms]]\nfrom = [2, 2]\nto = {to}\nwidth = 3\nspeed = 8");
        let level = format!("map = '''\n...P\n\n{}'''\n{platform}", "#".repeat(60));
        let end = |script| last(&run(&level, &format!("Set,platform_momentum,1; {script}")));
        let (jumped, rode) = (end("10; 30,J; 25"), end("65"));
        assert!(jumped.grounded);
        assert_near(jumped.x, rode.x, 0.0001);
    }
}

#[test]
fn slopes_neither_bounce_nor_slow_nor_let_the_body_creep_or_shake() {
    for speed in [1.0, 9.0, 60.0, 400.0] {
        let frames = run(HILLS, &format!("Set,max_speed,{speed}; Set,accel_time,0; 1200,R"));
        assert!(
            frames.iter().all(|frame| frame.state.grounded && frame.state.vy == 0.0),
            "{speed}"
        );
        let at_wall = frames.iter().position(|frame| frame.state.vx == 0.0).unwrap();
        for pair in frames[..at_wall].windows(2) {
            assert_near(pair[1].state.x - pair[0].state.x, speed / 60.0, 0.0001);
        }
        let end = last(&frames);
        assert_near(end.x, 17.65, 0.001);
        assert!(
            frames[at_wall..].iter().all(|frame| (frame.state.x, frame.state.y) == (end.x, end.y))
        );
    }
    let rest = run(HILLS, "30,R; 100");
    assert!(
        rest[40..]
            .iter()
            .all(|frame| (frame.state.x, frame.state.y) == (last(&rest).x, last(&rest).y))
    );
    assert!(last(&rest).y.fract() != 0.0);
}

#[test]
fn a_drop_never_goes_through_the_solid_beside_a_one_way_floor() {
    for (level, towards) in [("..P..\n#====\n\n\n#####", "L"), ("..P..\n====#\n\n\n#####", "R")] {
        for ticks in 1..16 {
            let frames = run(
                level,
                &format!("Set,drop_through,true; {ticks},{towards}; 1,{towards},D,J; 60,{towards}"),
            );
            let is_over_solid = |tick: usize| (frames[tick].state.x - 2.5).abs() > 1.151;
            assert_eq!(frames[ticks].events.dropped, !is_over_solid(ticks - 1));
            assert!(frames.iter().all(|frame| !frame.events.pushed_out));
            assert_eq!(last(&frames).y == 1.0, !is_over_solid(ticks), "{ticks} {towards}");
        }
    }
}

#[test]
fn the_run_button_only_moves_the_target() {
    let speeds = |script: &str| {
        run(FLAT, &format!("Set,sprint_multiplier,2; {script}"))
            .iter()
            .map(|frame| frame.state.vx)
            .collect::<Vec<_>>()
    };
    assert_eq!(speeds("20,R; 9,B"), speeds("20,R; 9"));
    let in_air = speeds("20,R; 2,R,J; 20,R,J,B; 15,R,J");
    assert!(
        in_air.contains(&18.0)
            && in_air[20..].windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.976)
    );
}
