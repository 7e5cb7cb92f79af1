//! The whole lesson, on a terminal that reports no key release.

use std::time::{Duration, Instant};

use crate::session::{BINARY, Session};

/// Keys, each followed by a pause in milliseconds.
type Attempt = Vec<(&'static str, u64)>;

const LEFT: &str = "\x1b[D";
const RIGHT: &str = "\x1b[C";

/// A learner misjudges a jump now and then, and tries again a little earlier or later.
const MOST_ATTEMPTS: u64 = 40;

/// Right held for this long, as auto-repeat sends it.
fn run(milliseconds: u64) -> Attempt {
    vec![(RIGHT, 30); (milliseconds / 30) as usize]
}

/// A run from the start, one press of `jump` after this long, and a run on to the flag.
fn run_and_jump(milliseconds: u64, jump: &'static str) -> Attempt {
    [vec![("r", 100)], run(milliseconds), vec![(jump, 700)], run(1500)].concat()
}

/// For each step: the keys that make the change that it asks for, and the `nth` attempt at its deed.
fn step(number: usize, nth: u64) -> (String, Attempt) {
    // It goes 0, 1, -1, 2, -2 and so on, and then round again.
    let near = |best: u64, by: u64| {
        let offset = (nth % 9).div_ceil(2) * by;
        if nth % 9 % 2 == 1 { best + offset } else { best - offset }
    };
    let raise = |notches: usize| "l".repeat(notches);
    match number {
        1 => (String::new(), run_and_jump(near(540, 60), " ")),
        2 => (raise(10), run(2600)),
        3 => (raise(10), vec![("r", 100), (RIGHT, 200), (" ", 60), (LEFT, 700)]),
        4 => (raise(12), run_and_jump(1300, " ")),
        5 | 10 => (raise(5), vec![(" ", 1000)]),
        6 => ("h".repeat(8), vec![(" ", 1000)]),
        7 => (raise(1), run_and_jump(near(840, 30), "x")),
        8 => (raise(15), [vec![("r", 100)], run(near(900, 30)), vec![(" ", 400)]].concat()),
        9 => (raise(10), vec![(" ", near(660, 10)), (" ", 1200)]),
        11 => (raise(1), run_and_jump(1300, " ")),
        13 => ("2jj\r2\r".to_owned(), run_and_jump(near(540, 60), " ")),
        14 => ("3jjjjj\r0\r".to_owned(), run_and_jump(near(540, 60), " ")),
        15 => ("1jjj\r0\rjjj\r1\r".to_owned(), run_and_jump(near(540, 60), " ")),
        _ => {
            let leaps = [(RIGHT, 30), (" ", 900)].repeat(9);
            (raise(1), [vec![("r", 100)], run(near(720, 60)), leaps].concat())
        }
    }
}

/// Types the keys in real time, and says whether the step is done. It stops as soon as it is.
fn attempt(session: &mut Session, keys: &Attempt) -> bool {
    let mut due = Instant::now();
    keys.iter().any(|&(key, pause)| {
        session.send(key);
        due += Duration::from_millis(pause);
        session.shows_by("✓ Done.", due)
    })
}

#[test]
fn every_step_is_done_with_the_keys_that_it_names() {
    let mut session = Session::start(&[BINARY, "learn"], &[], &[]);
    for number in 1..=15 {
        session.shows(&format!(" {number}/15"));
        session.send(&step(number, 0).0);
        let is_done = (0..MOST_ATTEMPTS).any(|nth| attempt(&mut session, &step(number, nth).1));
        assert!(is_done, "{}", session.screen());
        assert!(session.screen().contains("keys: emulated"));
        session.send("n");
    }
    session.send("mine\r");
    session.shows("Start with mine next time?");
    assert!(session.read("presets.toml").contains("jump_height = 4.4"));
}

#[test]
fn a_place_that_a_release_kept_is_opened() {
    let kept = include_str!("../released/format-1/lesson.toml");
    let script = format!("mkdir feellab; mv lesson.toml feellab; exec '{BINARY}' learn");
    let mut session = Session::start(&["sh", "-c", &script], &[("lesson.toml", kept)], &[]);
    session.shows("Turning and air control");
    session.shows("○●○");
    session.send("\x13mine\r");
    session.shows("Start with mine next time?");
    assert!(session.read("presets.toml").contains("accel_time = 0.11"));
}
