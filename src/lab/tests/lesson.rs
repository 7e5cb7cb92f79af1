use crate::lab::lesson::{Progress, STEPS};
use crate::lab::testing::Rig;
use crate::lab::{Effect, Origin};
use crate::sim::Params;

/// For each step: the keys that make its change, and those that do its deed. A number waits that
/// many ticks. No key is ever released.
const SOLUTIONS: [(&str, &str); 12] = [
    ("", "right 30 space 50 right 40 right 40"),
    ("l l l l l l l l l l l l", "right 40 right 40 right 60"),
    ("l l l l l l l l l l l l", "right 10 space 5 left 30"),
    ("l l l l l l l l l l l", "right 40 right 40 right space 60 right 40 right 40"),
    ("l", "right 40 right 40 right space 60 right 40 right 40"),
    ("l l l l l l l l", "space 60"),
    ("h h h h h h h h h", "space 60"),
    ("l", "right 35 right 14 x 30 right 40 right 40"),
    ("l l l l l l l l l l l l", "right 36 right 14 space 10"),
    ("l l l l l l l l l l l l", "space 29 space 20"),
    ("l l l l l", "space 30"),
    ("l", ""),
];

fn play(rig: &mut Rig, script: &str) {
    for word in script.split_whitespace() {
        match word.parse() {
            Ok(ticks) => rig.wait(ticks),
            Err(_) => rig.press(word),
        };
    }
}

/// Sticky running to the right, with a jump at each wall, pit and row of spikes.
fn run_the_course(rig: &mut Rig) {
    rig.press("t right");
    for _ in 0..1200 {
        let state = rig.frame().state;
        let level = rig.level();
        let ahead = |tiles: f32, up: i32| level.tile((state.x + tiles) as i32, state.y as i32 + up);
        let is_blocked = ahead(2.0, 0) == crate::Tile::Solid;
        let is_unsafe = state.y < 2.5 && ahead(0.5, -1) != crate::Tile::Solid;
        if state.grounded && (is_blocked || is_unsafe) {
            rig.press("space right");
        }
        rig.wait(1);
    }
}

/// At 80x24 a step's story and what it asks share four lines.
fn assert_fits(text: &str, lines: usize) {
    assert!(crate::ui::wrap(text, 78).len() <= lines, "{text}");
}

fn learned(rig: &Rig) -> Option<&str> {
    rig.lesson().unwrap().learned()
}

#[test]
fn each_step_is_finished_with_emulated_keys_and_the_feel_is_saved() {
    let mut rig = Rig::new();
    rig.press("l ctrl-t");
    for (step, (change, deed)) in STEPS.iter().zip(SOLUTIONS) {
        assert_eq!(step.knobs().count(), step.sliders.len(), "{}", step.title);
        play(&mut rig, change);
        play(&mut rig, deed);
        if rig.lesson().unwrap().is_last() {
            run_the_course(&mut rig);
        }
        let state = rig.frame().state;
        let text = learned(&rig).unwrap_or_else(|| panic!("{}: {state:?}", step.title));
        let asks = [step.intro, step.deed.1].map(|text| rig.lesson().unwrap().say(text, &rig));
        assert!(!(asks.concat() + text).contains('{'), "{asks:?} {text}");
        assert_fits(&asks[0], 3 - usize::from(step.change.is_some()));
        assert_fits(text, 3);
        rig.press("n");
    }
    assert!(rig.take_effects().iter().all(|effect| *effect == Effect::KeepProgress));

    rig.press("m i n e enter");
    assert_eq!(rig.take_effects().pop(), Some(Effect::SaveAs("mine".to_owned())));
    let text = rig.draft("", Some("mine")).unwrap().text;
    for line in ["accel_time = 0.12", "jump_height = 4.3", "coyote_time = 0.12"] {
        assert!(text.contains(line), "{text}");
    }
    assert!(rig.unsaved_text().contains("jump_height = 3.3"), "the earlier tweak is kept");
}

#[test]
fn no_step_is_done_before_its_change() {
    for (index, (_, deed)) in SOLUTIONS.into_iter().enumerate().skip(1) {
        let mut rig = Rig::new();
        rig.begin_lesson(Some(index + 1));
        play(&mut rig, deed);
        assert_eq!(learned(&rig), None, "{}", STEPS[index].title);
    }
}

#[test]
fn the_lesson_remembers_its_place_and_leaves_the_lab_as_it_was() {
    let mut rig = Rig::after("30,R");
    let before = *rig.frame();
    rig.press("ctrl-t n n n l tab ctrl-t");
    assert_eq!((*rig.frame(), rig.tuning().params()), (before, Params::TIGHT));
    assert_eq!(rig.screen().selected().read(&rig).origin, Origin::File);

    let progress: Progress = toml::from_str(&toml::to_string(rig.progress()).unwrap()).unwrap();
    let mut later = Rig::new();
    later.recall(progress);
    assert_eq!(later.press("f1").lesson().unwrap().place(), "4/12");
    later.begin_lesson(Some(12));
    assert_eq!(later.tuning().params().jump_height, 3.3);
}
