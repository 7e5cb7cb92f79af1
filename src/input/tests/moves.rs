//! Every move, played with one key at a time and with real releases.

use super::*;
use crate::sim::DashAim;

const FLAT: &str = "..............P\n########################################";
const LADDER: &str = "..#H#####\n...H\n...H\n...H\nP..H\n#########";
const UP: &str = "\x1b[A";
const AIMED: Params = Params { dashes: 1, dash_aim: DashAim::Eight, ..Params::TIGHT };

fn keys(grid: &str, params: Params, reads: &[(f64, &str)]) -> Played {
    play_on(grid, params, pad(None), reads)
}

/// The signs of the velocity on the first tick of the one dash.
#[track_caller]
fn dash_aim(played: &Played) -> [i8; 2] {
    let [tick] = played.ticks(|frame| frame.events.dashed)[..] else { panic!("not one dash") };
    let state = played.frames[tick].state;
    [state.vx, state.vy].map(|speed| i8::from(speed > 0.0) - i8::from(speed < 0.0))
}

#[test]
fn a_dash_can_be_aimed_with_taps() {
    for (reads, aim) in [
        (&[(5.0, "d"), (100.0, "/")][..], [1, 0]),
        (&[(5.0, UP), (400.0, "/")], [0, 1]),
        (&[(5.0, "a"), (100.0, UP), (500.0, "/")], [-1, 1]),
        (&[(5.0, UP), (150.0, " "), (400.0, "/")], [0, 1]),
        (&[(5.0, "d"), (100.0, " "), (250.0, "s"), (450.0, "/")], [1, -1]),
        (
            &[(5.0, "d"), (100.0, " "), (200.0, "s"), (350.0, "s"), (480.0, "s"), (600.0, "/")],
            [0, -1],
        ),
    ] {
        assert_eq!(dash_aim(&keys(FLAT, AIMED, reads)), aim, "{reads:?}");
    }
}

#[test]
fn with_releases_down_aims_without_ending_the_run() {
    let reads = [(5.0, "\x1b[32u\x1b[C"), (50.0, "\x1b[1;1:2C"), (200.0, "\x1b[B"), (300.0, "/")];
    assert_eq!(dash_aim(&keys(FLAT, AIMED, &reads)), [1, -1]);
}

#[test]
fn up_jumps_except_at_a_ladder() {
    assert_eq!(keys(LADDER, Params::TIGHT, &[(5.0, UP)]).jumps(), [1]);
    let climb = keys(LADDER, Params::TIGHT, &[(5.0, "d"), (340.0, UP), (900.0, UP), (1900.0, "d")]);
    assert_eq!(
        (climb.jumps().len(), climb.ticks(|frame| frame.events.grabbed_ladder).len()),
        (0, 1)
    );
    let end = climb.frames.last().unwrap().state;
    assert!(end.y == 6.0 && end.x > 5.0, "{end:?}");
}

#[test]
fn down_while_running_only_stops_and_from_rest_it_drops() {
    let grid = "P\n==========\n\n\n##########";
    let params = Params { drop_through: true, ..Params::TIGHT };
    let drops =
        |reads: &[(f64, &str)]| keys(grid, params, reads).ticks(|frame| frame.events.dropped).len();
    assert_eq!(drops(&[(5.0, "d"), (100.0, "s"), (300.0, " ")]), 0);
    assert_eq!(drops(&[(5.0, "d"), (100.0, "s"), (300.0, "s"), (700.0, " ")]), 1);
}

#[test]
fn the_run_button_toggles_without_releases_and_is_held_with_them() {
    let params = Params { sprint_multiplier: 1.5, ..Params::TIGHT };
    let speeds = |reads: &[(f64, &str)]| {
        [30, 90].map(|tick| keys(FLAT, params, reads).frames[tick].state.vx)
    };
    assert_eq!(speeds(&[(5.0, "'"), (100.0, "d"), (1000.0, "'"), (1100.0, "d")]), [13.5, 9.0]);
    assert_eq!(speeds(&[(5.0, "\x1b[39u\x1b[C"), (1000.0, "\x1b[39;1:3u")]), [13.5, 9.0]);
}

#[test]
fn one_direction_and_taps_of_jump_climb_a_shaft() {
    let shaft = format!("{}#.P.#\n#####", "#...#\n".repeat(20));
    let params = Params { wall_jump_height: 2.9, ..Params::TIGHT };
    let taps = (0..7).map(|tap| (100.0 + 330.0 * f64::from(tap), " "));
    let played = keys(&shaft, params, &[(5.0, "d")].into_iter().chain(taps).collect::<Vec<_>>());
    assert_eq!(played.ticks(|frame| frame.events.jumped == Some(JumpKind::Wall)).len(), 6);
    assert!(played.frames.iter().any(|frame| frame.state.y > 16.0));
}
