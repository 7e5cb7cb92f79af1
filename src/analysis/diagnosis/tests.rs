use proptest::prelude::*;

use super::*;
use crate::sim::generators;
use crate::tight_with;

/// Godot's template character, at 16 pixels to a tile.
const TEMPLATE: &str = "max_speed=18.75 accel_time=0 decel_time=0 air_control=1 jump_height=5.102 \
    time_to_apex=0.408 fall_multiplier=1 max_fall_speed=500 apex_multiplier=1 cut_style=none \
    coyote_time=0 buffer_time=0 corner_correction=0";

const CASES: [(&str, &[&str]); 12] = [
    ("", &[]),
    ("time_to_apex=0.6 fall_multiplier=1 apex_on_fall=true max_fall_speed=9", &["floaty"]),
    ("max_fall_speed=4", &["floaty"]),
    ("distance_to_apex=6", &["floaty"]),
    ("time_to_apex=0.3 fall_multiplier=2.6 max_fall_speed=36", &["heavy"]),
    ("decel_time=1", &["slippery"]),
    ("accel_time=0", &["twitchy"]),
    ("air_control=0", &["stiff in the air"]),
    ("air_accel_time=3", &["stiff in the air"]),
    ("jump_cut=1", &["no control of height"]),
    ("buffer_time=0.02", &["eaten presses"]),
    (TEMPLATE, &["floaty", "twitchy", "no control of height", "eaten presses"]),
];

fn names(controller: &Controller) -> Vec<&'static str> {
    complaints(Traits::of(controller)).map(|complaint| complaint.name).collect()
}

#[test]
fn each_fault_gets_its_complaint_and_a_remedy_that_removes_only_that_and_keeps_the_jump() {
    for (changes, expected) in CASES {
        let controller = tight_with(changes);
        assert_eq!(names(&controller), expected, "{changes}");
        let was = Traits::of(&controller);
        for Symptom { complaint, remedy, .. } in diagnose(&controller).symptoms {
            let mended = Controller::new(remedy.after).unwrap();
            let left: Vec<_> =
                expected.iter().copied().filter(|name| *name != complaint.name).collect();
            let context = format!("{changes}: {}", remedy.by_keys());
            assert_eq!(names(&mended), left, "{context}");
            let now = Traits::of(&mended);
            assert!((now.height / was.height - 1.0).abs() < 0.02, "{context}");
            assert!((now.length / was.length - 1.0).abs() < 0.02, "{context}");
        }
    }
}

#[test]
fn the_same_character_at_another_scale_has_the_same_complaints() {
    let small = tight_with("decel_time=0.4");
    let large = tight_with(
        "decel_time=0.4 max_speed=36 jump_height=12.8 max_fall_speed=88 body_height=5.2",
    );
    assert_eq!([names(&small), names(&large)], [["slippery"]; 2]);
}

#[test]
fn a_trait_that_real_games_share_is_called_taste() {
    assert_eq!(
        diagnose(&tight_with("decel_time=1")).symptoms[0].because,
        "From top speed, the player skids 3.4 body heights after you let go (celeste-like: 0.3). \
         You may want that: mario-like, sonic-like and nplusplus-like do the same."
    );
}

#[test]
fn a_complaint_that_the_figures_do_not_bear_out_still_moves_its_figure() {
    let tight = tight_with("");
    for complaint in &COMPLAINTS {
        let mended = Controller::new(Remedy::of(complaint, &tight).after).unwrap();
        let [before, after] = [tight, mended].map(|own| (complaint.figure)(&Traits::of(&own)));
        assert!(complaint.limit.is_worse(before, after), "{complaint:?}: {before} to {after}");
        assert_eq!(names(&mended), [""; 0], "{complaint:?}");
    }
}

#[test]
fn a_remedy_that_cannot_keep_the_jump_says_so() {
    let words = Remedy::of(&COMPLAINTS[0], &tight_with("time_to_apex=2")).by_keys();
    assert!(words.ends_with("% shorter)"), "{words}");
}

#[test]
fn the_manual_gives_every_limit() {
    let page = include_str!("../../../docs/feel.md");
    for complaint in &COMPLAINTS {
        let row = page.lines().find(|line| line.starts_with(&format!("| {} |", complaint.name)));
        assert!(row.unwrap().contains(&complaint.limit_in_words()), "{complaint:?}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(8))]

    #[test]
    fn any_character_has_a_diagnosis_whose_remedies_run(controller in generators::controller()) {
        let diagnosis = diagnose(&controller);
        prop_assert!(!diagnosis.summary().contains("NaN"));
        for symptom in diagnosis.symptoms {
            prop_assert!(Controller::new(symptom.remedy.after).is_ok());
            prop_assert!(!(symptom.because + &symptom.remedy.by_keys()).contains("NaN"));
        }
    }
}

#[test]
fn a_remedy_works_at_thirty_ticks_a_second() {
    for (changes, _) in CASES {
        let controller = tight_with(&format!("{changes} tick_rate=30"));
        for Symptom { complaint, remedy, .. } in diagnose(&controller).symptoms {
            let mended = Controller::new(remedy.after).unwrap();
            assert!(!names(&mended).contains(&complaint.name), "{changes}: {}", remedy.by_keys());
        }
    }
}

#[test]
fn each_real_game_is_nearest_to_itself() {
    assert_eq!(GAMES.len(), 9);
    for game in GAMES.iter() {
        let summary = diagnose(&game.controller).summary();
        assert!(
            summary.contains(&format!("most like this is {}.", game.short_name())),
            "{summary}"
        );
    }
}
