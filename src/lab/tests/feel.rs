//! The diagnosis with its remedies, the blind comparison, and the calm first screen.

use crate::formats::{AnnotatedLevel, Presets, Script};
use crate::input::Scope;
use crate::lab::blind::{ROUNDS, Side};
use crate::lab::lesson::Progress;
use crate::lab::picker::Picker;
use crate::lab::testing::{LEVEL, Rig};
use crate::lab::{Detail, Effect, Offer, Overlay, Row, Slider, View};
use crate::sim::Params;

fn with_presets(text: &str) -> Rig {
    let mut rig = Rig::new();
    rig.reload_presets("presets.toml", Presets::parse(text));
    rig
}

#[test]
fn one_key_tries_a_remedy_and_one_undoes_it() {
    let mut rig = with_presets("[tight]\ntime_to_apex = 0.6\nfall_multiplier = 1\ncoyote_time = 0");
    let before = rig.tuning().params();
    let complaints = |rig: &mut Rig| -> Vec<_> {
        let diagnosis = rig.press("ctrl-d").settle().findings().diagnosis().unwrap();
        diagnosis.symptoms.iter().map(|symptom| symptom.complaint.name).collect()
    };
    assert_eq!(complaints(&mut rig), ["floaty", "eaten presses"]);
    assert_eq!(rig.press("1").screen().view(), View::World);
    assert_eq!(complaints(&mut rig), ["eaten presses"]);
    assert_eq!(rig.press("u").tuning().params(), before);
}

#[test]
fn a_remedy_names_the_rooms_that_it_breaks() {
    let mut rig = with_presets("[tight]\ntime_to_apex = 2\nmax_speed = 5");
    let gap = format!("P{}G\n###{}###", ".".repeat(20), ".".repeat(16));
    rig.change(|play| {
        play.watch_rooms(vec![("wide".into(), AnnotatedLevel::from_grid(&gap).unwrap())]);
    });
    let remedy =
        rig.press("ctrl-d").settle().findings().diagnosis().unwrap().symptoms[0].remedy.clone();
    let effects = rig.findings().side_effects(&remedy).unwrap();
    assert_eq!((effects.rooms, effects.broken), (2, vec!["wide"]));
}

#[test]
fn the_palette_finds_a_remedy_before_a_preset_of_its_name() {
    let mut rig = with_presets("[tight]\n[floaty]");
    let picker = Picker::of(&rig, Scope::Everything, Vec::new());
    rig.show(Overlay::Picker(picker));
    rig.press("f l o a t y enter");
    assert_eq!(rig.tuning().name(), "tight");
    assert!(rig.play().figures().air_ms < 717.0);
}

#[test]
fn the_review_of_presses_names_the_window_that_saves_them() {
    let rig = Rig::after("1,J; 60; 49,R; 1,R,J; 5");
    assert_eq!(
        rig.play().outlook().review().unwrap(),
        "1 of your last 2 jump presses did nothing. A coyote time of 0.14 s would have made 1 of your presses work."
    );
}

fn blind(seed: u64) -> Rig {
    let mut rig = Rig::new();
    let low = Params { jump_height: 1.5, ..Params::TIGHT };
    rig.begin_blind([Side::new("high", Params::TIGHT), Side::new("low", low)], seed).unwrap();
    rig
}

/// Plays both feels, and votes for the higher jump. Says whether that came first.
fn vote_for_the_high_jump(rig: &mut Rig) -> bool {
    let is_first = rig.controller().params().jump_height > 2.0;
    rig.press("space").wait(60).press("tab").wait(1).press("right").wait(120);
    rig.press(if is_first { "1" } else { "2" }).wait(1);
    is_first
}

#[test]
fn a_blind_comparison_is_shuffled_and_balanced_and_finds_the_favourite() {
    let order = |seed| {
        let mut rig = blind(seed);
        let order = [(); ROUNDS].map(|()| vote_for_the_high_jump(&mut rig));
        assert_eq!(order.iter().filter(|is_first| **is_first).count(), ROUNDS / 2);
        assert!(
            rig.comparisons().last().unwrap().verdict().starts_with("high was preferred, 6 to 0.")
        );
        assert_eq!((rig.screen().view(), rig.tuning().params()), (View::Outcome, Params::TIGHT));
        order
    };
    assert!((1..5).any(|seed| order(seed) != order(0)));
}

#[test]
fn a_vote_needs_both_feels_and_no_other_command_works() {
    let mut rig = blind(0);
    let params = rig.tuning().params();
    rig.press("space").wait(5).press("1 l p c ctrl-d ctrl-e n f b :").wait(5);
    assert_eq!(rig.blind().unwrap().place(), [1, 1]);
    assert_eq!((rig.tuning().params(), rig.take_effects()), (params, Vec::new()));
    assert!(!rig.transport().is_paused() && rig.screen().overlay().is_none());
}

#[test]
fn the_recording_of_a_blind_comparison_replays_and_holds_its_result() {
    let mut rig = blind(3);
    vote_for_the_high_jump(&mut rig);
    rig.press("t right").wait(100).press("esc enter").wait(1);
    let text = rig.recording();
    for line in
        ["high was preferred, 1 to 0. That could be chance", "; chose high", "; not finished"]
    {
        assert!(text.contains(line), "{text}");
    }
    let deaths = rig.timeline().past().iter().filter(|frame| frame.events.died).count();
    let [_, of_high, of_low] = &rig.comparisons().last().unwrap().table()[2];
    assert!(
        deaths > 0
            && of_high.parse::<usize>().unwrap() + of_low.parse::<usize>().unwrap() == deaths
    );

    let level = crate::Level::from_toml(LEVEL).unwrap();
    let script = Script::parse(&text).unwrap();
    let replayed: Vec<_> = script.play(rig.controller(), &level).unwrap().collect();
    assert_eq!(replayed, rig.timeline().past()[1..]);
}

#[test]
fn a_replay_is_named_after_the_preset_whose_numbers_it_has() {
    let title = |script| Rig::after(script).tuning().title();
    assert_eq!(title("Set, jump_height, 1.5;5"), "low as recorded");
    assert_eq!(title("Set, jump_height, 1.6;5"), "tight as recorded");
}

#[test]
fn a_tweak_is_compared_with_the_saved_numbers_and_is_still_there_afterwards() {
    let mut rig = Rig::new();
    assert!(rig.press("&").blind().is_none());
    assert_eq!(rig.press("l &").blind().unwrap().table()[0], ["", "saved", "tweak"]);
    rig.press("tab esc enter");
    assert!(rig.tuning().params().jump_height == 3.3 && !rig.tuning().has_lent_numbers());
}

#[test]
fn a_first_start_is_calm_until_more_is_asked_for() {
    let detail_after = |keys| {
        let mut rig = Rig::new();
        rig.open_level("playground".into(), AnnotatedLevel::from_toml(LEVEL).unwrap()).unwrap();
        rig.welcome(Progress::default());
        assert_eq!(Row::all(&rig).len(), 7);
        rig.press(keys).screen().detail()
    };
    let details = ["space p", "l", "tab", "j", "k", "j j j j j j"].map(detail_after);
    let [results, everything] = [Detail::Results, Detail::Everything];
    assert_eq!(details, [Detail::Calm, results, results, results, everything, everything]);
}

#[test]
fn presets_that_only_show_a_move_come_last() {
    let mut rig = with_presets("[tight]\n[ninja]\n[mine]");
    assert_eq!(rig.press("tab").tuning().name(), "mine");
    assert_eq!(rig.press("shift-tab shift-tab").tuning().name(), "hopper");
}

#[test]
fn a_jump_that_tuning_makes_longer_keeps_its_inferred_keys_until_it_lands() {
    let mut rig = Rig::new();
    rig.press("left space").wait(120).press("<");
    rig.session.screen.select(Slider::with_key("time_to_apex").unwrap());
    rig.press("enter 1 enter");
    let flight: Vec<_> =
        rig.timeline().future().iter().take_while(|frame| !frame.state.grounded).collect();
    assert!(flight.len() > 90);
    assert!(
        flight.iter().all(|frame| frame.buttons.holds_jump() && frame.buttons.direction() == -1)
    );
}

#[test]
fn undoing_a_tweak_to_the_past_gives_back_the_inputs_as_they_were_played() {
    for (preset, keys) in [("time_to_apex = 0.8", "space left"), ("", "left space")] {
        let mut rig = with_presets(&format!("[tight]\n{preset}"));
        let played = rig.press(keys).wait(200).press("<").timeline().frames().to_vec();
        rig.press("j enter 1 enter u");
        assert_eq!(rig.timeline().frames(), played, "{keys}");
    }
}

#[test]
fn tuning_during_a_loop_keeps_the_rest_of_the_run() {
    let mut rig = Rig::new();
    rig.press("left space").wait(200).press("space").wait(200);
    rig.press("< < e j enter 1 enter").wait(300);
    assert_eq!(rig.timeline().end(), 400);
    assert!(rig.transport().replay().is_some());
}

#[test]
fn the_tweaks_of_a_killed_lab_come_back_with_its_ghost_and_settings_and_can_be_undone() {
    let mut killed = Rig::new();
    killed.press("b l B tab l");
    killed.settings_mut().camera.look_ahead = 5.0;
    let mut next = Rig::new();
    next.show(Overlay::Offer(Offer::Restore(killed.unsaved_text())));
    assert_eq!(next.press("enter").take_effects(), [Effect::ForgetOldTweaks]);
    assert_eq!((next.unsaved_text(), next.tuning().name()), (killed.unsaved_text(), "low"));
    assert!(!next.press("u u").tuning().has_tweaks());
}
