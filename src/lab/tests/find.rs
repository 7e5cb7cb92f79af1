use crate::formats::{AnnotatedLevel, FormatError};
use crate::input::Scope;
use crate::lab::picker::{Listed, Picker, Status};
use crate::lab::testing::{LEVEL, Rig};
use crate::lab::{Effect, Offer, Overlay, View};

fn levels() -> Vec<Listed> {
    let open = |name: &str, text| Listed {
        name: name.to_owned(),
        level: AnnotatedLevel::from_toml(text).map(|level| (name.into(), level)),
    };
    let broken = Listed { name: "broken".to_owned(), level: Err(FormatError::new(None, "no map")) };
    vec![open("test", LEVEL), open("sealed", "map = '''\n###..\n#.#..\n#P#.G\n#####\n'''"), broken]
}

fn find(text: &str) -> Rig {
    let mut rig = Rig::new();
    assert_eq!(rig.press(":").take_effects(), [Effect::ListLevels(Scope::Everything)]);
    let picker = Picker::of(&rig, Scope::Everything, levels());
    rig.show(Overlay::Picker(picker));
    rig.paste(text);
    rig.press("enter");
    rig
}

fn statuses(rig: &Rig) -> Vec<Status> {
    let Some(Overlay::Picker(picker)) = rig.screen().overlay() else { panic!("no picker is open") };
    picker.matches().map(|entry| rig.findings().status(&entry.status)).collect()
}

#[test]
fn the_palette_runs_selects_and_opens() {
    assert_eq!(find("charts").screen().view(), View::Charts);
    for text in ["coyote", "coyote_time", "cyt tm"] {
        assert_eq!(find(text).screen().selected().key(), "coyote_time", "{text}");
    }
    assert_eq!(find("wall_reach").screen().selected().key(), "wall_reach");
    assert_eq!(find("low").tuning().name(), "low");
    assert_eq!(find("sealed").take_effects(), [Effect::OpenLevel(1)]);
    assert!(find("zzzz").screen().is_covered());
}

#[test]
fn letters_are_typed_and_do_nothing_else() {
    let mut rig = Rig::new();
    rig.press("ctrl-p q r space d").wait(20);
    assert_eq!((rig.take_effects(), rig.frame().state.vx), (Vec::new(), 0.0));
}

#[test]
fn the_pickers_give_verdicts() {
    let mut rig = Rig::new();
    let picker = Picker::of(&rig, Scope::Levels, levels());
    rig.show(Overlay::Picker(picker));
    let [Status::Text(open), Status::Trouble(sealed), Status::Trouble(_)] =
        &statuses(rig.settle())[..]
    else {
        panic!("{:?}", statuses(&rig));
    };
    assert!(open.starts_with("route found") && sealed.starts_with("no route"), "{open}; {sealed}");
}

#[test]
fn a_hint_selects_its_slider_and_names_the_keys_in_force() {
    let mut rig = Rig::with_settings("[bindings]\nhop = 'f5'");
    let text = LEVEL.replace("Jump the gap.", "{small_jump} {odd}. Try buffer time or max_speed");
    rig.open_level("hinted".into(), AnnotatedLevel::from_toml(&text).unwrap()).unwrap();
    assert_eq!(rig.screen().selected().key(), "buffer_time");
    assert!(
        rig.play().with_keys(rig.level().hint()).starts_with("hop with F5 {odd}."),
        "{}",
        rig.play().with_keys(rig.level().hint())
    );
}

#[test]
fn built_in_hints_name_only_real_commands_and_no_keys_of_the_file() {
    for (name, text) in crate::formats::level::BUILT_IN {
        let hint = Rig::new().play().with_keys(AnnotatedLevel::from_toml(text).unwrap().hint());
        assert!(!hint.contains(['{', '_']), "{name}: {hint}");
    }
}

#[test]
fn only_a_preset_that_does_not_start_is_offered_as_the_start() {
    let mut rig = Rig::new();
    assert_eq!(Offer::to_start_with_preset(&rig), None);
    let offer = Offer::to_start_with_preset(rig.press("tab")).unwrap();
    rig.show(Overlay::Offer(offer));
    assert_eq!(rig.press("enter").take_effects(), [Effect::StartWith("low".to_owned())]);
}
