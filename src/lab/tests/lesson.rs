use crate::lab::lesson::{Feel, Progress, STEPS};
use crate::lab::testing::Rig;
use crate::lab::{Effect, Origin};
use crate::sim::Params;

/// For each step: the keys that make its change, and those that do its deed. A number waits that
/// many ticks, unless it has a `#` before it. No key is ever released.
const SOLUTIONS: [(&str, &str); 15] = [
    ("", OVER_THE_BLOCK),
    ("l l l l l l l l l l l l", "right 40 right 40 right 60"),
    ("l l l l l l l l l l l l", "right 10 space 5 left 30"),
    ("l l l l l l l l l l l", "right 40 right 40 right space 60 right 40 right 40"),
    ("l l l l l l l l", "space 60"),
    ("h h h h h h h h h", "space 60"),
    ("l", "right 35 right 14 x 30 right 40 right 40"),
    ("l l l l l l l l l l l l", "right 36 right 14 space 10"),
    ("l l l l l l l l l l l l", "space 29 space 20"),
    ("l l l l l", "space 30"),
    ("l", "right 40 right 40 right space 60 right 40 right 40"),
    ("l", ""),
    ("j j enter #2 enter", OVER_THE_BLOCK),
    ("j j j j j enter #0 enter", OVER_THE_BLOCK),
    ("j j j enter #0 enter j j j enter #1 enter", OVER_THE_BLOCK),
];

const OVER_THE_BLOCK: &str = "right 30 space 50 right 40 right 40";

fn play(rig: &mut Rig, script: &str) {
    for word in script.split_whitespace() {
        match word.parse() {
            Ok(ticks) => rig.wait(ticks),
            Err(_) => rig.press(word.trim_start_matches('#')),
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
        assert_eq!(step.sliders().count(), step.sliders.len(), "{}", step.title);
        if let Some(guess) = &step.guess {
            assert_fits(&format!("? {}", guess.question()), 1);
            rig.press("1");
            assert_fits(&rig.lesson().unwrap().story(&rig), 2);
        }
        play(&mut rig, change);
        play(&mut rig, deed);
        if matches!(step.feel, Feel::Own) {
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
    let text = rig.play().draft("", Some("mine")).unwrap().text;
    for line in ["accel_time = 0.12", "jump_height = 4.3", "coyote_time = 0.12"] {
        assert!(text.contains(line), "{text}");
    }
    assert!(!text.contains("decel_time"), "mending a broken character is no choice: {text}");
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
    later.welcome(progress);
    assert_eq!(later.press("f1").lesson().unwrap().place(), "4/15");
    later.begin_lesson(Some(12));
    assert_eq!(later.tuning().params().jump_height, 3.3);
}

#[test]
fn a_prediction_is_judged_by_what_was_measured() {
    for (key, expected) in
        [("1", "You predicted longer, but it is shorter."), ("2", "You were right: it is shorter.")]
    {
        let mut rig = Rig::new();
        rig.begin_lesson(Some(5));
        let zoom = rig.settings().zoom;
        rig.press(key).press("1 2");
        assert_eq!(rig.settings().zoom, zoom);
        play(&mut rig, "l l l l l l l l space 60");
        assert_eq!(rig.lesson().unwrap().judgement(), Some(expected));
    }
}

#[test]
fn a_broken_character_shows_each_complaint_until_its_figure_is_mended() {
    let mut rig = Rig::new();
    rig.begin_lesson(Some(15));
    let mut story_after = |keys| {
        rig.press(keys);
        rig.lesson().unwrap().story(&rig)
    };
    assert!(story_after("2").starts_with("No, not “heavy”. A standing jump"));
    assert!(story_after("j j j j j j enter 1 enter").contains("no control of height"));
    assert!(story_after("k k k enter 0 enter").starts_with("The lab finds no more"));
}

#[test]
fn a_place_that_was_kept_in_the_first_order_of_steps_is_the_same_step() {
    let mut rig = Rig::new();
    rig.welcome(toml::from_str("step = 5\ndone = [6]").unwrap());
    assert_eq!(rig.press("f1").lesson().unwrap().step().title, "Euler's short jump");
    let done = (0..STEPS.len()).filter(|&index| rig.progress().is_done(index));
    assert_eq!(done.map(|index| STEPS[index].title).collect::<Vec<_>>(), ["The heavier fall"]);
}

#[test]
fn the_lesson_is_played_even_if_it_is_opened_from_the_editor() {
    let mut rig = Rig::new();
    assert!(rig.press("ctrl-e ctrl-t right").wait(10).frame().state.vx > 0.0);
}
