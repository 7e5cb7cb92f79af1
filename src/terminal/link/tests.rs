use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use super::Link;

/// The sizes of a frame of the full picture and of the thrifty one.
const FULL: usize = 400;
const THRIFTY: usize = 100;

/// A link at one moment.
#[derive(Clone, Copy)]
struct Wire {
    kbit: f64,
    trip_ms: f64,
    jitter_ms: f64,
    answers: bool,
}

const FAST: Wire = Wire { kbit: 2000.0, trip_ms: 80.0, jitter_ms: 0.0, answers: true };
const SLOW: Wire = Wire { kbit: 64.0, ..FAST };

#[derive(Default)]
struct Played {
    /// When each frame was written, and how long it waited, in seconds.
    frames: Vec<(f64, f64)>,
    /// When the picture changed.
    changes: Vec<f64>,
    queries: usize,
}

impl Played {
    fn fps(&self, during: Range<f64>) -> f64 {
        let frames = self.frames.iter().filter(|(at, _)| during.contains(at));
        frames.count() as f64 / (during.end - during.start)
    }

    fn worst_lag(&self, during: Range<f64>) -> f64 {
        let frames = self.frames.iter().filter(|(at, _)| during.contains(at));
        frames.map(|(_, lag)| *lag).fold(0.0, f64::max)
    }
}

/// Plays 30 seconds over a link that is `wire(second)`, a millisecond at a time.
fn play(wire: impl Fn(f64) -> Wire) -> Played {
    let mut link = Link::new(true);
    let mut played = Played::default();
    let mut answers = VecDeque::<(f64, u8)>::new();
    let mut free_at = 0.0_f64;
    let mut is_thrifty = false;
    for ms in 0..30_000_u64 {
        let now = Duration::from_millis(ms);
        let second = ms as f64 / 1000.0;
        let wire = wire(second);
        while let Some(&(at, number)) = answers.front().filter(|(at, _)| *at <= second) {
            link.receipt(Duration::from_secs_f64(at), number);
            answers.pop_front();
        }
        let mut send = |bytes: usize, number: Option<u8>| {
            free_at = free_at.max(second) + (bytes + 10) as f64 / (wire.kbit * 125.0);
            let jitter = wire.jitter_ms * (ms * 7919 % 101) as f64 / 100.0;
            let back = free_at + (wire.trip_ms + jitter) / 1000.0;
            let back = answers.back().map_or(back, |(before, _)| back.max(*before));
            answers.extend(number.filter(|_| wire.answers).map(|number| (back, number)));
            played.queries += usize::from(number.is_some());
            free_at - second
        };
        if let Some(number) = link.question(now) {
            send(0, Some(number));
        }
        if ms * 60 % 1000 >= 60 {
            continue;
        }
        if link.tick(now, 60).is_starved != is_thrifty {
            is_thrifty = !is_thrifty;
            played.changes.push(second);
        }
        if link.has_room(now) && !(is_thrifty && ms * 30 % 1000 >= 30) {
            let bytes = match ms {
                0 => 5000,
                _ => link.probe(now).max(if is_thrifty { THRIFTY } else { FULL }),
            };
            let lag = send(bytes, link.frame(now, bytes));
            played.frames.push((second, lag));
        }
    }
    played
}

#[test]
fn a_slow_link_gets_the_thrifty_picture_once_and_a_short_queue() {
    for (kbit, trip_ms) in [(64.0, 80.0), (64.0, 1.0), (128.0, 300.0), (40.0, 150.0)] {
        let played = play(|_| Wire { kbit, trip_ms, ..FAST });
        assert!(matches!(played.changes[..], [at] if at < 3.0), "{kbit}: {:?}", played.changes);
        assert!(played.worst_lag(4.0..30.0) < 0.25, "{kbit}: {}", played.worst_lag(4.0..30.0));
        assert!(played.fps(4.0..30.0) > 24.0, "{kbit}: {}", played.fps(4.0..30.0));
    }
}

#[test]
fn a_fast_link_gets_every_frame_however_far_or_uneven_it_is() {
    for (trip_ms, jitter_ms) in [(1.0, 0.0), (300.0, 0.0), (800.0, 30.0), (80.0, 90.0)] {
        let played = play(|_| Wire { trip_ms, jitter_ms, ..FAST });
        assert_eq!(played.changes, [0.0; 0], "{trip_ms} ms");
        assert!(played.fps(3.0..30.0) > 57.0, "{trip_ms} ms: {}", played.fps(3.0..30.0));
    }
}

#[test]
fn the_full_picture_is_back_within_two_seconds_of_the_link() {
    for recovery in [10.0, 10.3, 10.6] {
        let played = play(|at| if (5.0..recovery).contains(&at) { SLOW } else { FAST });
        let [starved, back] = played.changes[..] else { panic!("{:?}", played.changes) };
        assert!(starved < 7.0 && (recovery..recovery + 2.0).contains(&back), "{starved} {back}");
        assert!(played.fps(13.0..30.0) > 59.0);
    }
}

#[test]
fn a_link_that_keeps_changing_does_not_make_the_picture_flap() {
    let played = play(|at| Wire { kbit: if at % 3.0 < 1.5 { 64.0 } else { 128.0 }, ..FAST });
    assert!(played.changes.len() <= 3, "{:?}", played.changes);
}

#[test]
fn a_longer_way_is_not_taken_for_a_queue_for_long() {
    let played = play(|at| if at < 5.0 { FAST } else { Wire { trip_ms: 400.0, ..FAST } });
    assert!(played.fps(12.0..30.0) > 59.0, "{:?}", played.changes);
}

#[test]
fn a_terminal_that_never_answers_is_asked_at_the_start_and_left_unpaced() {
    let played = play(|_| Wire { answers: false, ..FAST });
    assert_eq!((played.queries, played.frames.len()), (2, 1800));
}

#[test]
fn lost_answers_cost_a_moment_and_silence_does_not_stop_the_picture() {
    let played = play(|at| Wire { answers: !(5.0..5.5).contains(&at), ..FAST });
    assert!(played.changes.is_empty() && played.fps(6.5..30.0) > 59.0);
    let played = play(|at| Wire { answers: at < 5.0, ..FAST });
    assert!(played.fps(11.0..30.0) > 59.0);
}

#[test]
fn leaving_waits_for_the_last_answer_but_hardly_for_a_first() {
    let ms = Duration::from_millis;
    let mut link = Link::new(true);
    let first = link.question(ms(0)).unwrap();
    assert!(link.is_answer_due(ms(400)) && !link.is_answer_due(ms(600)));
    assert_eq!(link.last_question(ms(600)), None);
    link.receipt(ms(700), first);
    let last = link.last_question(ms(800)).unwrap();
    assert!(link.is_answer_due(ms(3000)));
    link.receipt(ms(3000), last);
    assert!(!link.is_answer_due(ms(3000)));
    assert_eq!(Link::new(false).question(ms(0)), None);
}
