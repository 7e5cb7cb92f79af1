//! Prompts, and keyboards that are not American.

use super::*;
use crate::formats::AnnotatedLevel;
use crate::sim::params::{Group, Move};

fn prompt(rig: &Rig) -> (&str, Option<&str>) {
    let Some(Overlay::Prompt(prompt)) = rig.screen().overlay() else { panic!("no prompt is open") };
    (&prompt.text, prompt.error.as_deref())
}

#[test]
fn a_refused_answer_stays_in_its_prompt_to_be_mended() {
    let mut rig = Rig::new();
    let refusal = "`jump_height` must be a number above 0, not 4x";
    assert_eq!(prompt(rig.press("enter 4 x enter")), ("4x", Some(refusal)));
    assert_eq!(prompt(rig.press("ctrl-h")), ("4", None));
    assert_eq!(rig.press(", 5 enter").unsaved_text(), "[tight]\njump_height = 4.5\n");

    assert!(prompt(rig.press("enter 4 0 0 enter")).1.unwrap().contains("take-off speed"));
    assert_eq!(
        prompt(rig.press("esc ctrl-n l o w enter")),
        ("low", Some("the name `low` is taken"))
    );
}

#[test]
fn keys_work_by_position_on_cyrillic_and_greek_layouts() {
    for (keys, effect) in [
        ("й", Effect::Quit),
        ("ctrl-с", Effect::Quit),
        ("enter ctrl-с", Effect::Quit),
        ("ctrl-ы", Effect::Save),
        ("ctrl-і", Effect::Save),
        ("Т", Effect::SwitchLevel(-1)),
        ("ctrl-σ", Effect::Save),
        ("ctrl-ψ", Effect::Quit),
        ("π ;", Effect::Quit),
    ] {
        assert_eq!(Rig::new().press(keys).take_effects(), [effect], "{keys}");
    }
    assert!(Rig::new().press("з").transport().is_paused());
    assert_eq!(Rig::new().press("; π p ;").take_effects(), []);
    assert_eq!(prompt(Rig::new().press("ctrl-т й")), ("й", None));
}

#[test]
fn a_letter_that_the_user_bound_wins_over_its_position() {
    let mut rig = Rig::with_settings("[bindings]\nsave = 'й'");
    assert_eq!(rig.press("й").take_effects(), [Effect::Save]);
}

#[test]
fn an_unknown_alphabet_is_offered_a_way_out() {
    assert_eq!(Rig::new().press("ctrl-ב enter").take_effects(), [Effect::Quit]);
    assert_eq!(Rig::new().press("ش v enter").take_effects(), []);
    assert_eq!(Rig::new().press("ä").screen().overlay(), None);
}

#[test]
fn a_move_takes_one_line_until_it_is_turned_on_and_any_group_folds() {
    let mut rig = Rig::new();
    let rows = Row::all(&rig).len();
    rig.session.screen.select(Slider::Group(Group::Move(Move::Dash)));
    assert_eq!(rig.press("l").unsaved_text(), "[tight]\ndashes = 1\n");
    assert_eq!(Row::all(&rig).len(), rows + 6);
    assert_eq!(Row::all(rig.press("j j [")).len(), rows);
    assert_eq!(Row::all(rig.press("] u")).len(), rows);
    assert_eq!(rig.unsaved_text(), "");
}

#[test]
fn a_level_that_needs_a_move_offers_its_preset_or_else_the_move() {
    let open = |preset: &str| {
        let mut rig = Rig::new();
        reload(&mut rig, "[tight]\n[quick]\ndashes = 2");
        let level =
            AnnotatedLevel::from_toml(&format!("needs = 'dash'\npreset = '{preset}'\n{LEVEL}"));
        rig.open_level("needy".into(), level.unwrap()).unwrap();
        rig.press("right enter");
        (rig.tuning().title(), rig.controller().params().dashes)
    };
    assert_eq!([open("quick"), open("none")], [("quick".into(), 2), ("tight*".into(), 1)]);
}

#[test]
fn moves_can_be_stepped_while_paused_and_forgiveness_covers_them() {
    let mut rig = Rig::new();
    reload(&mut rig, "[tight]\ndashes = 1\ndash_aim = 'eight'\nledge_assist = 0.5");
    assert!(
        rig.press("p up / ' . . down .").recording().ends_with("   1,U,X,B\n   1,U,B\n   1,D,B\n")
    );
    let params = *rig.press("f").controller().params();
    assert_eq!((params.ledge_assist, params.wall_coyote_time), (0.0, 0.0));
}
