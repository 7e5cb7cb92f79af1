//! The editor, and what the lab works out about jumps and sliders.

use std::time::Duration;

use crossterm::event::{MouseButton, MouseEventKind};
use proptest::prelude::*;

use crate::check::grade::Grade;
use crate::formats::{AnnotatedLevel, Script, save_level};
use crate::lab::editor::gauge::{self, Gap};
use crate::lab::testing::{LEVEL, Rig};
use crate::lab::{Pointer, UnderMouse};
use crate::sim::{JumpKind, Platform, Tile};

fn editing(grid: &str) -> Rig {
    let mut rig = Rig::new();
    rig.open_level("sketch".into(), AnnotatedLevel::from_grid(&grid.replace(' ', "\n")).unwrap())
        .unwrap();
    rig.press("ctrl-e");
    rig
}

fn grid(rig: &Rig) -> String {
    rig.level().grid().trim_end().replace('\n', " ")
}

fn drag(rig: &mut Rig, button: MouseButton, is_modified: bool, tiles: &[[i32; 2]]) {
    let kinds = [MouseEventKind::Down(button)]
        .into_iter()
        .chain(std::iter::repeat(MouseEventKind::Drag(button)));
    let events = kinds.zip(tiles).chain([(MouseEventKind::Up(button), &tiles[tiles.len() - 1])]);
    for (kind, &tile) in events {
        rig.mouse(
            kind,
            Pointer { target: UnderMouse::World, tile, is_modified, ..Pointer::default() },
            Duration::ZERO,
        );
    }
}

#[test]
fn the_keyboard_alone_draws_and_undoes_by_strokes() {
    let mut rig = editing("..... P.... #####");
    rig.press("right right v right up space ^ right space G down space");
    assert_eq!(grid(&rig), "..##^ P.##G #####");
    assert_eq!(grid(rig.press("u u")), "..##. P.##. #####");
    assert_eq!(grid(rig.press("ctrl-r left x P left left space")), "..##^ .P#.. #####");
    assert!(rig.press("u u u u").play().edited_level().is_none());
}

#[test]
fn a_drag_is_one_stroke_without_holes_and_spares_the_spawn() {
    let mut rig = editing("..... P.... #####");
    drag(&mut rig, MouseButton::Left, false, &[[0, 2], [4, 2], [4, 1]]);
    assert_eq!(grid(&rig), ".#### P...# #####");
    drag(&mut rig, MouseButton::Right, true, &[[2, 2], [3, 0]]);
    assert_eq!(grid(&rig), ".#..# P...# ##..#");
    assert_eq!(grid(rig.press("u u")), "..... P.... #####");
}

#[test]
fn the_map_grows_on_every_side_and_its_platforms_stay_put() {
    let mut rig = editing("P. ##");
    rig.press("M up space right space > ) # left left down down down space");
    assert_eq!(grid(&rig), "... .P. .## #..");
    assert_eq!(rig.level().platforms(), [Platform::new([1.0, 4.0], [2.0, 4.0], 4.0, 3.5)]);
    assert_eq!(
        (rig.editor().unwrap().cursor(), rig.press("u").editor().unwrap().cursor()),
        ([0, 0], [-1, -1])
    );
}

#[test]
fn a_door_is_opened_by_the_keys_that_were_placed_before_it() {
    let mut rig = editing("...... P....G ######");
    let links = |rig: &Rig| -> Vec<_> {
        rig.level()
            .things()
            .iter()
            .map(|thing| format!("{}{} {:?}", thing.name, thing.until.concat(), thing.at))
            .collect()
    };
    assert!(links(rig.press("D right space")).is_empty());
    rig.press("K space D right v up space K right space # left left left left space");
    assert_eq!(links(&rig), ["key [2.0, 1.0]", "key [3.0, 1.0]", "key-2 [4.0, 2.0]"]);
    assert_eq!(rig.level().things()[1].size, [1.0, 2.0]);
    assert_eq!(links(rig.press("right right down x")), [" [3.0, 1.0]", "key-2 [4.0, 2.0]"]);
}

#[test]
fn saving_keeps_each_thing_with_its_comments() {
    let text = "map = 'P.'\n# first\n[[things]]\nkind = 'hazard'\nat = [1, 0]\n# second\n[[things]]\nkind = 'hazard' # hot\nat = [2.0, 0]\nsize = [1, 1]\n";
    let old = AnnotatedLevel::from_toml(text).unwrap();
    let saved = |grid, things: Vec<crate::sim::Thing>| {
        let mut new = AnnotatedLevel::from_grid(grid).unwrap();
        new.set_things(things).unwrap();
        let saved = save_level::apply(text, &old, &new).unwrap();
        assert_eq!(AnnotatedLevel::from_toml(&saved).unwrap().things(), new.things());
        saved
    };
    let second = &text[text.find("# second").unwrap()..];
    assert_eq!(saved("P.", old.things()[1..].to_vec()), format!("map = 'P.'\n{second}"));
    let mut restored = old.things().to_vec();
    restored.insert(0, crate::sim::Thing::new(crate::sim::ThingKind::Pickup, [0.0; 2], [1.0; 2]));
    assert!(saved("P.", restored).ends_with(&text[text.find("# first").unwrap()..]));
    let mut moved = old.things().to_vec();
    for thing in &mut moved {
        thing.shift([1.0, 0.0]);
    }
    let grown = saved(".P.", moved);
    assert!(
        grown.contains("# first\n[[things]]\nkind = 'hazard'\nat = [2, 0]\n# second"),
        "{grown}"
    );
}

#[test]
fn play_from_the_cursor_respawns_there_and_is_no_edit() {
    let mut rig = editing("..... P...G #####");
    rig.press("right right enter").wait(5).press("r").wait(5);
    assert_eq!((rig.frame().state.x, rig.play().edited_level().is_none()), (2.5, true));
    assert_eq!(rig.level().source.variant, Some("from the cursor"));
    assert_eq!(grid(rig.press("ctrl-e")), "..... P...G #####");
}

#[test]
fn the_gap_is_measured_from_above_it_too() {
    let level = AnnotatedLevel::from_grid("......\nP...#.\n#...##").unwrap();
    assert_eq!(gauge::gap(&level, [2, 2]), Some(Gap { left: [1, 0], width: 3, rise: 1 }));
    assert_eq!(
        (gauge::gap(&level, [0, 1]), gauge::height(&level, [5, 1])),
        (None, Some((2, [true, false])))
    );
}

fn point(rig: &mut Rig, kind: MouseEventKind, tile: [i32; 2]) {
    rig.mouse(
        kind,
        Pointer { target: UnderMouse::World, tile, ..Pointer::default() },
        Duration::ZERO,
    );
}

#[test]
fn undo_in_the_middle_of_a_drag_leaves_every_version_in_the_history() {
    let mut rig = editing("..... P.... #####");
    drag(&mut rig, MouseButton::Left, false, &[[4, 1]]);
    point(&mut rig, MouseEventKind::Down(MouseButton::Left), [0, 2]);
    point(&mut rig, MouseEventKind::Drag(MouseButton::Left), [1, 2]);
    rig.press("u");
    point(&mut rig, MouseEventKind::Drag(MouseButton::Left), [3, 2]);
    point(&mut rig, MouseEventKind::Up(MouseButton::Left), [3, 2]);
    assert_eq!(grid(rig.press("u")), "..... P...# #####");
    assert_eq!(grid(rig.press("u")), "..... P.... #####");
}

#[test]
fn a_click_of_the_other_button_does_not_end_a_drag() {
    let mut rig = editing("..... P.... #####");
    point(&mut rig, MouseEventKind::Down(MouseButton::Left), [1, 2]);
    point(&mut rig, MouseEventKind::Down(MouseButton::Right), [1, 2]);
    point(&mut rig, MouseEventKind::Up(MouseButton::Right), [1, 2]);
    point(&mut rig, MouseEventKind::Drag(MouseButton::Left), [3, 2]);
    assert_eq!(grid(&rig), ".###. P.... #####");
    assert_eq!(grid(rig.press("u")), "..... P.... #####");
}

#[test]
fn edits_outlast_another_level_and_a_change_from_outside() {
    let level = |grid: &str| AnnotatedLevel::from_grid(grid).unwrap();
    let mut rig = editing("P.. ###");
    rig.press("right space");
    rig.open_level("test".into(), AnnotatedLevel::from_toml(LEVEL).unwrap()).unwrap();
    assert_eq!(rig.play().unsaved_levels()[0].0, "sketch");
    rig.open_level("sketch".into(), level("P..\n###")).unwrap();
    rig.reload_level("sketch", Ok(level("P..\n###")));
    assert_eq!(grid(&rig), "P#. ###");

    rig.reload_level("sketch", Ok(level("P.G\n###")));
    assert_eq!(
        (grid(&rig), rig.play().unsaved_levels()[0].1.grid()),
        ("P.G ###".into(), "P#.\n###\n".into())
    );
    assert_eq!(grid(rig.press("ctrl-e u")), "P#. ###");
    assert_eq!(rig.play().unsaved_levels().len(), 1);
}

#[test]
fn every_map_that_an_outside_edit_displaced_is_kept_for_quitting() {
    let level = |grid: &str| AnnotatedLevel::from_grid(grid).unwrap();
    let mut rig = editing("P... ####");
    rig.press("right space").reload_level("sketch", Ok(level("P..G\n####")));
    rig.press("right space").reload_level("sketch", Ok(level("P..^\n####")));
    rig.change(|play| play.level_saved("sketch".into(), level("P..^\n####"))).unwrap();
    let kept: Vec<_> = rig.play().unsaved_levels().iter().map(|(_, level)| level.grid()).collect();
    assert_eq!(kept, ["P#..\n####\n", "P.#G\n####\n"]);
}

#[test]
fn saving_keeps_comments_and_other_keys() {
    let text = "# mine\r\nname = 'A' # short\r\nmap = \"\"\"\r\nP.\r\n\"\"\" # tiles\r\n\r\n# first\r\n[[platforms]]\r\nfrom = [1, 1]\r\nto = [1, 2]\r\nwidth = 1\r\nspeed = 1\r\n\
        \r\n# second\r\n[[platforms]]\r\nfrom = [0, 3] # high\r\nto = [5, 3]\r\nwidth = 2\r\nspeed = 1\r\n";
    let old = AnnotatedLevel::from_toml(text).unwrap();
    let mut new = AnnotatedLevel::from_grid("P\\").unwrap();
    new.add_platform(old.platforms()[1]).unwrap();
    let saved = save_level::apply(text, &old, &new).unwrap();
    assert_eq!(
        saved.replace("\r\n", "|"),
        "# mine|name = 'A' # short|map = '''|P\\|''' # tiles||# second|[[platforms]]|from = [0, 3] # high|to = [5, 3]|width = 2|speed = 1|"
    );
}

#[test]
fn the_window_of_a_jump_is_shown_whether_or_not_it_was_hit() {
    let window = |script| {
        let mut rig = Rig::after(script);
        let take_offs = rig.press("<").settle().findings().take_offs().unwrap();
        (take_offs.places.len(), take_offs.count(JumpKind::Coyote), take_offs.missed_by)
    };
    assert_eq!(window("40,R;60,R,J"), (14, 6, 0));
    assert_eq!(window("30,R;90,R,J"), (14, 6, -4));
    assert_eq!(window("50,R;60,R,J"), (14, 6, 3));
}

#[test]
fn the_window_of_a_jump_lasts_as_long_at_any_tick_rate() {
    let seconds = |times: usize| {
        let [rate, before, after] = [60, 30, 90].map(|ticks| ticks * times);
        let mut rig = Rig::after(&format!("Set,tick_rate,{rate}; {before},R; {after},R,J"));
        rig.press("<").settle().findings().take_offs().unwrap().places.len() as f32 / rate as f32
    };
    assert!((seconds(1) - seconds(8)).abs() < 0.03, "{} {}", seconds(1), seconds(8));
}

#[test]
fn one_key_goes_to_the_hardest_jump() {
    let mut rig = Rig::new();
    let hardest = *rig.settle().findings().report().unwrap().hardest().unwrap();
    assert_eq!(
        rig.press("!").settle().findings().take_offs().unwrap().places.len(),
        hardest.window
    );
}

#[test]
fn the_track_shows_where_the_level_breaks_and_outlasts_its_own_slider() {
    let mut rig = editing("..G ..# ..# P.# ###");
    let found = |rig: &Rig| {
        rig.findings()
            .track(6)
            .iter()
            .map(|grade| grade.map(|grade| matches!(grade, Grade::Found { .. })))
            .collect::<Vec<_>>()
    };
    let expected = [false, false, true, true, true, true].map(Some);
    assert_eq!(found(rig.settle()), expected);
    assert_eq!(found(rig.press("l")), expected);
    assert_eq!(found(rig.press("space right space")), [None; 6]);
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn whatever_is_drawn_saves_and_its_recording_replays(steps in prop::collection::vec(0..16_usize, 1..60)) {
        const KEYS: &str = "ctrl-e ctrl-e left right up down space space x v ] u ctrl-r enter shift-left M";
        let mut rig = Rig::new();
        for step in steps {
            rig.press(KEYS.split(' ').nth(step).unwrap()).wait(7);
        }
        let in_file = AnnotatedLevel::from_toml(LEVEL).unwrap();
        if let Some(edited) = rig.play().edited_level() {
            let saved = AnnotatedLevel::from_toml(&save_level::apply(LEVEL, &in_file, edited).unwrap()).unwrap();
            prop_assert!(saved.says_the_same(edited));
            prop_assert_eq!(edited.tile(edited.spawn_tile()[0] as i32, edited.spawn_tile()[1] as i32), Tile::Empty);
        }
        let script = Script::parse(&rig.recording()).unwrap();
        let replayed: Vec<_> = script.play(rig.controller(), &in_file).unwrap().collect();
        prop_assert_eq!(&replayed[..], &rig.timeline().frames()[1..]);
    }
}
