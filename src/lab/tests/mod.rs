mod editor;
mod feel;
mod find;
mod keys;
mod lesson;
mod nothing_is_lost;
mod senses;

use std::time::Duration;

use crossterm::event::{KeyCode, MouseButton, MouseEventKind};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::testing::{LEVEL, PRESETS, Rig};
use super::*;
use crate::formats::{AnnotatedLevel, Presets, Script};
use crate::sim::{Params, Tile};

/// Falls short of the gap under Tight, and is still in the air at the end.
const SHORT_JUMP: &str = "25,R; 30,R,J; 10,R";

fn notice(lab: &Lab) -> &str {
    lab.play().notices().latest().map_or("", |(_, text)| text)
}

/// The frames that the lab's recording gives when it is played under other starting numbers.
fn replayed(lab: &Lab) -> Vec<Frame> {
    let other = Controller::new(Params { max_speed: 1.0, ..Params::TIGHT }).unwrap();
    Script::parse(&lab.recording()).unwrap().play(&other, lab.level()).unwrap().collect()
}

fn reload(rig: &mut Rig, text: &str) {
    rig.reload_presets("presets.toml", Presets::parse(text));
}

#[test]
fn a_reload_keeps_the_run_and_the_file_wins_only_where_it_changed() {
    let mut rig = Rig::after(SHORT_JUMP);
    let before = *rig.frame();
    rig.press("l j l");
    reload(&mut rig, "[tight]\njump_height = 4");
    assert_eq!(
        notice(&rig),
        "Reloaded presets.toml: jump_height 3.3 → 4. Press u to restore your unsaved jump_height 3.3"
    );
    assert_eq!(
        (rig.unsaved_text().as_str(), *rig.frame()),
        (
            "[tight]\ntime_to_apex = 0.37\n\n# An edit to the file replaced this unsaved change to tight:\n# jump_height = 3.3\n",
            before
        )
    );
}

#[test]
fn a_broken_save_keeps_the_last_good_values_until_it_is_mended() {
    let mut rig = Rig::new();
    reload(&mut rig, "[tight]\njump_height = 'high'");
    assert!(
        rig.wait(1000)
            .play()
            .notices()
            .fault(Source::Presets)
            .unwrap()
            .to_string()
            .starts_with("presets.toml:2: `jump_height` must be")
    );
    assert_eq!(*rig.controller().params(), Params::TIGHT);
    reload(&mut rig, "[tight]\nbody_width = 40");
    assert!(
        rig.play()
            .notices()
            .fault(Source::Presets)
            .unwrap()
            .to_string()
            .contains("the spawn is inside a wall")
    );
    reload(&mut rig, PRESETS);
    assert!(rig.play().notices().faults().next().is_none());
}

#[test]
fn a_level_edit_keeps_the_run_and_goes_into_the_recording() {
    let mut rig = Rig::after("20,R");
    rig.reload_level(
        "test.toml",
        AnnotatedLevel::from_toml(&LEVEL.replace("...P....", "...P.##.")),
    );
    assert_eq!(notice(&rig), "Reloaded test.toml: 2 tiles changed");
    assert!(rig.wait(1).frame().events.pushed_out);
    assert!(rig.recording().contains("  20,R\n| # The level as it was from here on\n"));
}

#[test]
fn tweaks_wait_while_another_preset_plays_and_undo_finds_them() {
    let mut rig = Rig::new();
    rig.press("l l tab enter 2 . 5 enter");
    assert_eq!(rig.unsaved_text(), "[low]\njump_height = 2.5\n\n[tight]\njump_height = 3.4\n");
    assert_eq!(rig.press("u u").unsaved_text(), "[tight]\njump_height = 3.3\n");
    assert_eq!(rig.press("0").unsaved_text(), "");
}

#[test]
fn a_slider_drag_is_one_step_to_undo() {
    let mut rig = Rig::new();
    let target = UnderMouse::Track(Slider::Param(0));
    rig.mouse(
        MouseEventKind::Down(MouseButton::Left),
        Pointer { target, along_track: 0.5, ..Pointer::default() },
        Duration::ZERO,
    );
    rig.mouse(
        MouseEventKind::Drag(MouseButton::Left),
        Pointer { along_track: 7.0, ..Pointer::default() },
        Duration::ZERO,
    );
    assert_eq!(rig.controller().params().max_speed, 25.0);
    assert_eq!(rig.press("u").unsaved_text(), "");
}

#[test]
fn an_exact_jump_can_be_stepped_with_toggles() {
    let mut rig = Rig::new();
    rig.press("p right . . space . . . . space . x . . . . p").wait(2);
    assert!(
        rig.recording().ends_with("   2,R\n   4,R,J\n   1,R\n   4,R,J\n   2\n"),
        "{}",
        rig.recording()
    );
    let mut hop = Rig::new();
    assert!(
        hop.press("p x shift-left . . . . .").recording().ends_with("   3,L,J\n   1,L\n   1\n")
    );
}

#[test]
fn in_the_past_a_toggle_changes_one_part_of_what_was_recorded() {
    assert!(Rig::after(SHORT_JUMP).press("< space . .").recording().ends_with("  27,R\n"));
}

#[test]
fn take_offs_are_found_across_idle_time() {
    let mut rig = Rig::after("10; 1,J; 50; 1,J; 40000");
    let cursors = ["<", "<", "<", ">", ">"].map(|key| rig.press(key).timeline().cursor());
    assert_eq!(cursors, [61, 10, 10, 61, 40062]);
}

#[test]
fn holding_the_key_or_dragging_the_strip_reaches_back_ten_minutes() {
    let mut held = Rig::after("40000");
    for repeat in 0..450 {
        held.key(KeyCode::Char(',').into(), Duration::from_millis(33 * repeat));
    }
    assert!(held.timeline().cursor() <= 4000);

    let mut dragged = Rig::after("40000");
    dragged.mouse(
        MouseEventKind::Down(MouseButton::Left),
        Pointer { target: UnderMouse::Strip { tick: 40000 }, column: 75, ..Pointer::default() },
        Duration::ZERO,
    );
    dragged.mouse(
        MouseEventKind::Drag(MouseButton::Left),
        Pointer { target: UnderMouse::Nothing, column: 15, ..Pointer::default() },
        Duration::ZERO,
    );
    assert!(dragged.transport().is_paused() && dragged.timeline().cursor() <= 4000);
}

#[test]
fn old_states_are_dropped_but_the_recording_stays_whole() {
    let mut rig = Rig::after("Repeat,1200; 50,L,J; 50; EndRepeat");
    assert!(rig.timeline().first() > 0 && replayed(&rig).ends_with(rig.timeline().frames()));
    rig.change(|play| play.wind_to(0));
    assert_eq!(rig.timeline().cursor(), rig.timeline().first());
}

#[test]
fn tuning_the_past_moves_the_path_and_leaves_the_old_one() {
    let mut rig = Rig::after(SHORT_JUMP);
    let played = rig.press("<").timeline().future().to_vec();
    assert!(rig.play().outlook().path_ahead().eq(played.iter().copied()));
    rig.press("l l l");
    let top = |frames: Vec<Frame>| frames.iter().map(|frame| frame.state.y).fold(0.0, f32::max);
    assert!(top(rig.play().outlook().path_ahead().collect()) > top(played.clone()) + 0.29);
    assert!(rig.play().outlook().old_path_ahead().eq(&played));

    let promised: Vec<_> = rig.play().outlook().path_ahead().collect();
    assert!(promised.iter().all(|frame| rig.press(".").frame() == frame));
    assert!(rig.recording().contains("  25,R\nSet, jump_height, 3.5\n  30,R,J\n"));
}

#[test]
fn resuming_discards_the_future_and_undo_brings_it_back() {
    let mut rig = Rig::after(SHORT_JUMP);
    let whole = rig.timeline().frames().to_vec();
    let recording = rig.recording();
    assert!(rig.press("< p").wait(5).recording().ends_with("  25,R\n   5\n"));
    rig.press("u");
    assert_eq!(
        (rig.timeline().cursor(), rig.timeline().frames(), rig.recording()),
        (25, &whole[..], recording)
    );
}

#[test]
fn a_replay_obeys_its_set_lines_until_the_user_changes_a_number() {
    let mut rig = Rig::new();
    rig.start_replay(
        "a.tas",
        Script::parse("Set,jump_height,2\n5,J\n***\nSet,max_speed,4\n5,R").unwrap(),
        true,
    )
    .unwrap();
    assert_eq!((rig.wait(9).timeline().cursor(), rig.transport().is_paused()), (5, true));
    assert_eq!(rig.press("p").wait(6).timeline().cursor(), 1);
    assert_eq!(
        (rig.controller().params().jump_height, rig.controller().params().max_speed),
        (2.0, 9.0)
    );
    rig.press("l").wait(4).press("p").wait(8);
    assert_eq!(
        (rig.controller().params().jump_height, rig.controller().params().max_speed),
        (2.1, 9.0)
    );
    assert_eq!(replayed(&rig), rig.timeline().frames()[1..]);
}

#[test]
fn a_loop_plays_the_last_jump_until_the_player_moves() {
    let mut rig = Rig::after("100; 5,J; 500");
    let jumps =
        |rig: &mut Rig| (0..300).filter(|_| rig.wait(1).frame().events.jumped.is_some()).count();
    assert!(jumps(rig.press("e")) >= 3);
    assert_eq!(jumps(rig.press("left")), 0);
}

#[test]
fn a_ghost_runs_the_same_inputs_under_its_own_numbers() {
    let mut rig = Rig::new();
    rig.press("tab b shift-tab");
    rig.start_replay("a.tas", Script::parse("10,R\n20,R,J").unwrap(), false).unwrap();
    let low = *rig.wait(30).play().ghost().unwrap().frame().unwrap();
    assert_eq!(low, *Rig::after("Set,jump_height,1.5; 10,R; 20,R,J").frame());

    let own = *rig.frame();
    assert_eq!(*rig.press("B").play().ghost().unwrap().frame().unwrap(), own);
    assert_eq!((rig.tuning().name(), rig.unsaved_text().as_str()), ("low", ""));
}

#[test]
fn an_arc_is_the_jump_that_the_player_then_makes() {
    let arc: Vec<_> = Rig::after("10,R")
        .play()
        .outlook()
        .arcs()
        .remove(1)
        .iter()
        .map(|frame| frame.state)
        .collect();
    let jumped = Rig::after(&format!("10,R; {},R,J", arc.len()));
    assert!(jumped.timeline().frames()[11..].iter().map(|frame| frame.state).eq(arc));
}

#[test]
fn forgiveness_goes_off_and_on_without_becoming_a_tweak() {
    let mut rig = Rig::new();
    assert_eq!(
        (*rig.press("f").controller().params(), rig.unsaved_text()),
        (Params::TIGHT.unforgiving(), String::new())
    );
    assert_eq!(*rig.press("f").controller().params(), Params::TIGHT);
}

#[test]
fn an_inferred_press_stays_out_of_the_statistics() {
    let mut rig = Rig::new();
    rig.press("space").wait(30).press("space").wait(20);
    let timing = rig.play().outlook().timing();
    assert_eq!((timing.from_floor, timing.inferred), (1, 1));
}

#[test]
fn input_delay_holds_a_press_back_by_that_long() {
    let mut rig = Rig::new();
    rig.settings_mut().input_delay_ms = 95;
    assert!(rig.press("space").wait(7).recording().ends_with("   5\n   2,J\n"));
}

#[test]
fn a_verdict_goes_with_the_numbers_and_its_route_can_be_played() {
    let mut rig = Rig::after("20,L");
    rig.settle();
    assert_eq!(rig.findings().next_job(6), None);
    assert!(
        rig.press("g").wait(400).timeline().frames().iter().any(|frame| frame.events.reached_goal)
    );
    assert!(rig.press("l").findings().report().is_none() && rig.findings().next_job(6).is_some());
}

#[test]
fn a_verdict_is_back_at_once_when_a_tweak_is_undone() {
    let mut rig = Rig::new();
    rig.press("l").settle().press("l").settle().press("u");
    assert!(rig.findings().report().is_some());
    rig.press(&"l ".repeat(10)).press(&"u ".repeat(10));
    assert!(rig.findings().report().is_none(), "an answer that is not read is forgotten");
}

#[test]
fn lengths_of_time_are_the_same_at_any_tick_rate() {
    for rate in [30, 60, 240] {
        let mut rig = Rig::after(&format!("Set,tick_rate,{rate}; {rate}; 1,J; {}", 7 * rate));
        assert_eq!(rig.press("<").play().outlook().path_ahead().count(), 5 * rate);
        rig.press("p t").wait(2 * rate);
        assert!(notice(&rig).starts_with("Sticky"), "{rate}");
        assert_eq!(notice(rig.wait(2 * rate)), "", "{rate}");
    }
}

#[test]
fn the_playground_can_be_finished_without_key_releases() {
    let mut rig = Rig::new();
    let playground = AnnotatedLevel::from_toml(crate::formats::level::BUILT_IN[0].1).unwrap();
    rig.open_level("playground".into(), playground).unwrap();
    // A player who presses right whenever the player stops, and jumps at whatever is in the way.
    for _ in 0..2000 {
        let Frame { state, buttons, events } = *rig.wait(1).frame();
        assert!(!events.died);
        let (level, [column, row]) =
            (rig.level(), [state.x + 1.2, state.y].map(|tiles| tiles as i32));
        let is_pit = (0..row).all(|row| level.tile(column, row) != Tile::Solid)
            || level.tile(column, row - 1) == Tile::Hazard;
        let code = match state.grounded {
            _ if events.reached_goal => return,
            true if buttons.direction() == 0 => KeyCode::Right,
            true if is_pit || level.tile(column, row) == Tile::Solid => KeyCode::Char(' '),
            _ => continue,
        };
        let now = rig.now;
        rig.key(code.into(), now);
    }
    panic!("stuck at {:?}", rig.frame().state);
}

fn script() -> impl Strategy<Value = String> {
    let line = (1..40usize, select(&["", "L", "R", "R", "J", "R,J", "R,K", "L,J", "Q"][..]));
    vec(line.prop_map(|(ticks, held)| format!("{ticks},{held}")), 1..12)
        .prop_map(|lines| lines.join(";"))
}

proptest! {
    #![proptest_config(crate::seeded(64))]

    #[test]
    fn rewinding_and_replaying_equals_never_having_rewound(script in script(), back in 0..300usize) {
        let straight = Rig::after(&script);
        let mut rewound = Rig::after(&script);
        let back = back.min(straight.timeline().end());
        let frames = straight.timeline().frames();
        rewound.press(&", ".repeat(back));
        // A tweak that is taken back makes the lab run the future again, and not just look it up.
        rewound.press("l h");
        for frame in &frames[frames.len() - back..] {
            prop_assert_eq!(rewound.press(".").frame(), frame);
        }
        prop_assert_eq!(rewound.recording(), straight.recording());
    }

    #[test]
    fn whatever_is_pressed_the_recording_gives_the_run(
        presses in vec((select("right left space x down up / tab tab r t l h j k 0 u tab p . , < > e b B f".split(' ').collect::<Vec<_>>()), 0..20usize), 0..60)
    ) {
        let mut rig = Rig::new();
        for (key, ticks) in presses {
            rig.press(key).wait(ticks);
        }
        prop_assert_eq!(&replayed(&rig)[..], &rig.timeline().frames()[1..]);
    }
}

#[test]
fn a_tweak_says_which_other_rooms_it_broke_or_mended() {
    let room = |name: &str, grid| (name.into(), AnnotatedLevel::from_grid(grid).unwrap());
    let mut rig = Rig::new();
    rig.change(|play| {
        play.watch_rooms(vec![room("flat", "P..G\n####"), room("step", "..G\n..#\n..#\nP.#\n###")]);
    });
    // The tweak comes before the first verdicts, which must still be those of the first numbers.
    assert_eq!(rig.press("tab").settle().play().room_changes(), [vec!["step"], vec![]]);
    assert_eq!(rig.press("l").settle().play().room_changes(), [vec!["step"], vec![]]);
    assert_eq!(rig.press("tab").settle().play().room_changes(), [vec![], vec!["step"]]);
    assert_eq!(rig.press("l").settle().play().room_changes(), [[""; 0]; 2]);
}
