//! Recorded and made-up key traces, played on flat ground with Tight.

mod moves;

use std::fs;
use std::time::Duration;

use crossterm::event::{Event, KeyCode, MouseEventKind};

use super::*;
use crate::sim::{Buttons, Controller, Frame, JumpKind, Level, Params};

const TICK_MS: f64 = 1000.0 / 60.0;

/// Every recorded set-up, with its repeat interval where releases are emulated.
const SET_UPS: [(&str, Option<f64>); 5] = [
    ("xterm-660-25", Some(40.0)),
    ("xterm-500-30", Some(33.3)),
    ("xterm-250-30", Some(33.3)),
    ("xterm-ssh10-500-30", Some(33.3)),
    ("kitty-flags15", None),
];

/// Three seconds of play. Tick `n` is due at `n` × [`TICK_MS`].
struct Played {
    frames: Vec<Frame>,
    inferred: Vec<Inferred>,
    pad: Pad,
}

/// Plays timed reads. Each goes in byte by byte, so every escape sequence has to be rejoined.
fn play_with(pad: Pad, reads: &[(f64, &str)]) -> Played {
    play_on(&format!("{}P\n{}", ".".repeat(50), "#".repeat(100)), Params::TIGHT, pad, reads)
}

fn play_on(grid: &str, params: Params, mut pad: Pad, reads: &[(f64, &str)]) -> Played {
    let level = Level::from_grid(grid).unwrap();
    let controller = Controller::new(params).unwrap();
    let bindings = Bindings::default();
    let mut rejoin = Rejoin::default();
    let time = |ms: f64| Duration::from_secs_f64(ms / 1000.0);
    for &(at, text) in reads {
        let keys = text.chars().map(|c| if c == '\x1b' { KeyCode::Esc } else { KeyCode::Char(c) });
        for event in keys.flat_map(|key| rejoin.push(Event::Key(key.into()), time(at))) {
            let event = match event {
                Event::Key(key) => {
                    PadEvent::Key(key, bindings.control(&[Context::Lab], key.into()))
                }
                Event::Mouse(mouse) => {
                    PadEvent::MouseButton { down: matches!(mouse.kind, MouseEventKind::Down(_)) }
                }
                Event::FocusLost => PadEvent::FocusLost,
                _ => continue,
            };
            pad.push(event, time(at));
        }
    }
    let mut frames = vec![Frame::start(controller.spawn(&level).unwrap())];
    let mut inferred = vec![Inferred::default()];
    for tick in 1..=180 {
        let last = frames[tick - 1];
        let (buttons, guessed) = pad.tick(
            time(tick as f64 * TICK_MS),
            &Situation { controller: &controller, level: &level, last: &last },
        );
        frames.push(last.next(&controller, &level, buttons));
        inferred.push(guessed);
    }
    Played { frames, inferred, pad }
}

fn pad(repeat: Option<&str>) -> Pad {
    Pad::new(Keyboard::new(KeyMode::Auto, repeat.map(|text| text.parse().unwrap())), false)
}

fn play(reads: &[(f64, &str)]) -> Played {
    play_with(pad(None), reads)
}

/// Plays a trace on every set-up that recorded it.
fn on_every_set_up(trace: &str, check: impl Fn(&Played, Option<f64>)) {
    let mut found = 0;
    for (set_up, interval) in SET_UPS {
        let path =
            format!("{}/tests/key-traces/{set_up}/{trace}.jsonl", env!("CARGO_MANIFEST_DIR"));
        let Ok(text) = fs::read_to_string(path) else { continue };
        let lines: Vec<serde_json::Value> =
            text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let reads = lines.iter().filter(|line| line["kind"] == "read");
        let reads: Vec<_> = reads
            .map(|line| (line["t_ms"].as_f64().unwrap(), line["text"].as_str().unwrap()))
            .collect();
        println!("{set_up}/{trace}");
        check(&play(&reads), interval);
        found += 1;
    }
    assert!(found >= 4, "{trace} is missing");
}

impl Played {
    fn ticks(&self, test: impl Fn(&Frame) -> bool) -> Vec<usize> {
        (0..self.frames.len()).filter(|&tick| test(&self.frames[tick])).collect()
    }

    fn jumps(&self) -> Vec<usize> {
        self.ticks(|frame| frame.events.jumped.is_some())
    }

    /// The time of the one cut.
    #[track_caller]
    fn cut_at(&self) -> f64 {
        let [tick] = self.ticks(|frame| frame.events.cut)[..] else { panic!("not one cut") };
        tick as f64 * TICK_MS
    }

    fn peak(&self) -> String {
        format!("{:.2}", self.frames.iter().map(|frame| frame.state.y - 1.0).fold(0.0, f32::max))
    }

    /// When the one unbroken hold of `button` starts, and the first tick without it.
    #[track_caller]
    fn held(&self, button: Buttons) -> (f64, f64) {
        let ticks = self.ticks(|frame| frame.buttons.has(button));
        let (first, last) = (ticks[0], ticks[ticks.len() - 1]);
        assert_eq!(ticks.len(), last - first + 1, "the hold stalls");
        (first as f64 * TICK_MS, (last + 1) as f64 * TICK_MS)
    }

    /// `button` is held from about `down`, and let go in time after `up`.
    #[track_caller]
    fn follows(&self, button: Buttons, down: f64, up: f64, interval: Option<f64>) {
        let (from, to) = self.held(button);
        assert!(from <= down + 40.0, "starts at {from}");
        assert_soon_after(to, up, interval.map_or(2.0 * TICK_MS, |interval| interval + 100.0));
    }
}

#[track_caller]
fn assert_soon_after(found: f64, moment: f64, within: f64) {
    assert!(
        found >= moment && found <= moment + within + 0.01,
        "{found} is not within {within} after {moment}"
    );
}

#[test]
fn a_held_direction_never_stalls_and_lets_go_in_time() {
    on_every_set_up("hold_right_1500", |played, interval| {
        played.follows(Buttons::RIGHT, 0.0, 1500.0, interval);
        assert_eq!(played.pad.keyboard.has_releases(), interval.is_none());
    });
    on_every_set_up("right_then_left", |played, interval| {
        played.follows(Buttons::RIGHT, 0.0, 1000.0, interval);
        played.follows(Buttons::LEFT, 1030.0, 2000.0, interval);
    });
    on_every_set_up("right_overlap_left", |played, interval| {
        played.follows(Buttons::LEFT, 1000.0, 2000.0, interval);
    });
}

#[test]
fn a_tap_is_one_jump_and_a_real_release_cuts_it() {
    for (trace, release) in [("tap_space", 80.0), ("hold_space_300", 300.0)] {
        on_every_set_up(trace, |played, interval| {
            assert_eq!(played.jumps().len(), 1);
            if interval.is_none() {
                assert_soon_after(played.cut_at(), release, 2.0 * TICK_MS);
            }
        });
    }
}

#[test]
fn holding_jump_is_one_uncut_jump() {
    on_every_set_up("hold_space_1200", |played, _| {
        assert_eq!((played.jumps().len(), played.peak().as_str()), (1, "3.32"));
    });
}

#[test]
fn a_quick_second_tap_is_a_second_press() {
    on_every_set_up("double_tap_space", |played, _| {
        assert_eq!(
            played.frames.windows(2).filter(|pair| pair[1].pressed_jump(&pair[0])).count(),
            2
        );
    });
}

#[test]
fn a_run_is_carried_through_a_jump() {
    on_every_set_up("right_tap_space_900", |played, interval| {
        let take_off = played.jumps()[0];
        let landing = played.ticks(|frame| frame.events.landed)[0];
        assert!(played.frames[take_off..=landing].iter().all(|frame| frame.state.vx == 9.0));
        let let_go = played.held(Buttons::RIGHT).1;
        if interval.is_some() {
            assert_soon_after(let_go, landing as f64 * TICK_MS + 200.0, 2.0 * TICK_MS);
            assert!(played.inferred[landing].run && !played.inferred[take_off - 2].run);
            assert_eq!(played.pad.lapsed_carry(), Some(1));
        } else {
            assert_soon_after(let_go, 2000.0, 2.0 * TICK_MS);
        }
    });
}

#[test]
fn the_mouse_is_a_true_variable_jump() {
    on_every_set_up("right_click_900", |played, interval| {
        played.follows(Buttons::RIGHT, 0.0, 1500.0, interval);
        assert_soon_after(played.cut_at(), 1020.0, 2.0 * TICK_MS);
    });
}

#[test]
fn no_key_sticks() {
    on_every_set_up("focus_loss", |played, _| played.follows(Buttons::RIGHT, 0.0, 300.0, None));
    on_every_set_up("shift_during_d", |played, interval| {
        played.follows(Buttons::RIGHT, 0.0, 1100.0, interval);
    });
    on_every_set_up("caps_during_d", |played, _| assert!(played.held(Buttons::RIGHT).1 < 750.0));
}

#[test]
fn the_repeat_timing_is_learned() {
    on_every_set_up("hold_right_1500", |played, interval| {
        let Some(interval) = interval else { return };
        let (timing, source) = played.pad.keyboard.timing();
        assert_eq!(source, Source::Learned);
        assert!((timing.interval.as_secs_f64() * 1000.0 - interval).abs() < 1.5, "{timing:?}");
        assert!(
            [250, 500, 660].iter().any(|delay| timing.delay.as_millis().abs_diff(*delay) < 5),
            "{timing:?}"
        );
    });
}

#[test]
fn neither_mashing_nor_a_stalled_line_teaches_anything() {
    let mashing: Vec<_> = [0.0, 400.0, 520.0, 635.0, 760.0, 880.0].map(|at| (at, " ")).into();
    let stalled: Vec<_> =
        [0.0, 33.0, 66.0, 400.0, 433.0, 466.0, 500.0, 533.0].map(|at| (at, "d")).into();
    for reads in [mashing, stalled] {
        assert_eq!(play(&reads).pad.keyboard.timing().1, Source::Assumed);
    }
}

#[test]
fn a_press_just_before_landing_jumps_on_landing() {
    let emulated = play(&[(5.0, " "), (657.0, " ")]);
    assert_eq!(emulated.jumps(), [1, 44]);
    assert!(emulated.inferred[44].jump && !emulated.inferred[1].jump);

    let known_delay = play_with(pad(Some("250,33")), &[(5.0, " "), (580.0, " ")]);
    assert_eq!(known_delay.frames[known_delay.jumps()[1]].events.jumped, Some(JumpKind::Buffered));

    let real = play(&[(5.0, "\x1b[32u"), (500.0, "\x1b[32;1:3u"), (657.0, "\x1b[32u")]);
    assert_eq!((real.jumps(), real.inferred[40].jump), (vec![1, 44], false));
}

#[test]
fn the_hop_key_lets_go_three_ticks_after_take_off() {
    let cuts = |played: &Played| played.ticks(|frame| frame.events.cut);
    assert_eq!(cuts(&play(&[(5.0, "x")])), [4]);
    let buffered = play(&[(5.0, " "), (660.0, "x")]);
    assert_eq!((buffered.jumps(), cuts(&buffered)), (vec![1, 44], vec![47]));
    let while_rising = play(&[(5.0, " "), (140.0, "x")]);
    assert_eq!((while_rising.jumps(), cuts(&while_rising)), (vec![1], vec![9]));
}

#[test]
fn a_short_delay_turns_taps_into_hops() {
    assert!(play_with(pad(Some("120,25")), &[(5.0, " ")]).cut_at() <= 200.0);
}

#[test]
fn a_silenced_jump_lasts_to_its_apex() {
    assert_eq!(play(&[(5.0, " "), (60.0, "d")]).peak(), "3.32");
}

#[test]
fn down_and_the_other_direction_end_a_carry_at_once() {
    for key in ["s", "a"] {
        assert_soon_after(
            play(&[(5.0, "d"), (100.0, " "), (305.0, key)]).held(Buttons::RIGHT).1,
            305.0,
            TICK_MS,
        );
    }
}

#[test]
fn a_step_is_four_ticks_and_sticky_runs_until_told() {
    assert_eq!(
        play(&[(5.0, "\x1b[1;2C")]).ticks(|frame| frame.buttons == Buttons::RIGHT),
        [1, 2, 3, 4]
    );
    let sticky = Pad::new(Keyboard::new(KeyMode::Auto, None), true);
    play_with(sticky, &[(5.0, "d"), (100.0, " "), (2500.0, "s")]).follows(
        Buttons::RIGHT,
        0.0,
        2500.0,
        None,
    );
}

#[test]
fn a_press_and_release_inside_one_tick_count_for_a_tick() {
    let played = play(&[(3.0, "\x1b[32u\x1b[C"), (6.0, "\x1b[32;1:3u\x1b[1;1:3C")]);
    assert_eq!(played.ticks(|frame| frame.buttons != Buttons::NONE), [1]);
    assert_eq!(played.frames[1].buttons, Buttons::RIGHT | Buttons::JUMP);
}

#[test]
fn a_key_held_across_the_switch_to_real_releases_stays_held() {
    let reads =
        [(5.0, "\x1b[C"), (100.0, "\x1b[32u"), (180.0, "\x1b[32;1:3u"), (2000.0, "\x1b[1;1:3C")];
    play(&reads).follows(Buttons::RIGHT, 0.0, 2000.0, None);
}

#[test]
fn a_split_arrow_is_rejoined_and_a_split_paste_is_swallowed() {
    let played =
        play(&[(5.0, "\x1b"), (40.0, "[D"), (1000.0, "\x1b"), (1010.0, "[200~d d\x1b[201~")]);
    assert!(played.frames[3].buttons.has(Buttons::LEFT));
    assert_eq!(played.ticks(|frame| frame.buttons.has(Buttons::RIGHT | Buttons::JUMP)), [0; 0]);
}

#[test]
fn a_lone_escape_comes_out_after_the_wait() {
    let mut rejoin = Rejoin::default();
    let escape = Event::Key(KeyCode::Esc.into());
    assert_eq!(rejoin.push(escape.clone(), Duration::ZERO), []);
    assert_eq!(rejoin.expire(Duration::from_millis(40)), None);
    assert_eq!(rejoin.expire(Duration::from_millis(60)), Some(escape));
}

#[test]
fn the_tail_of_a_sequence_is_never_taken_as_keys_however_late_it_comes() {
    for gap in [60.0, 100.0, 900.0, 2000.0] {
        let played = play(&[(5.0, "\x1b"), (5.0 + gap, "[D")]);
        assert!(!played.ticks(|frame| frame.buttons == Buttons::LEFT).is_empty(), "{gap}");
        assert_eq!(played.ticks(|frame| frame.buttons.has(Buttons::RIGHT)), [0; 0], "{gap}");
    }
    let in_pieces = play(&[(5.0, "\x1b"), (200.0, "["), (400.0, "1;"), (2000.0, "2D")]);
    assert_eq!(in_pieces.ticks(|frame| frame.buttons == Buttons::LEFT).len(), 4);
    let function_keys = play(&[(5.0, "\x1b"), (200.0, "OS"), (300.0, "\x1b"), (500.0, "[[D")]);
    assert_eq!(function_keys.ticks(|frame| frame.buttons != Buttons::NONE), [0; 0]);
}

#[test]
fn a_bracket_that_was_typed_after_an_escape_comes_out() {
    let mut rejoin = Rejoin::default();
    let bracket = Event::Key(KeyCode::Char('[').into());
    rejoin.push(Event::Key(KeyCode::Esc.into()), Duration::ZERO);
    rejoin.expire(Duration::from_secs(1));
    assert_eq!(rejoin.push(bracket.clone(), Duration::from_secs(5)), []);
    assert_eq!(rejoin.expire(Duration::from_millis(5060)), Some(bracket));
}
