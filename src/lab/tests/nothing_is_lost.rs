//! Every number that the user sets is in play, in the file, reachable by undo or printed on quitting.

use super::*;
use crate::formats::AnnotatedLevel;
use crate::formats::save::{self, TableEdit};

const FILE: &str = "[tight]\n[heir]\nextends = 'tight'\n[low]\njump_height = 1.5\n";

/// A lab, and the text of its presets file.
struct Desk {
    rig: Rig,
    file: String,
}

impl Desk {
    fn new() -> Self {
        let mut desk = Self { rig: Rig::new(), file: FILE.to_owned() };
        reload(&mut desk.rig, FILE);
        desk
    }

    /// Types a value, and says whether it was accepted.
    fn set(&mut self, key: &str, value: &str) -> bool {
        let slider = Slider::all().find(|slider| slider.read(&self.rig).key == key).unwrap();
        self.rig.session.screen.select(slider);
        self.rig.press("enter").paste(value);
        self.rig.press("enter").session.screen.take_overlay_for(Action::Close).is_none()
    }

    fn save(&mut self, new_preset: Option<&str>) {
        if let Ok(draft) = self.rig.play().draft(&self.file, new_preset) {
            self.file.clone_from(&draft.text);
            let summary = self.rig.change(|play| play.saved("presets.toml", draft));
            self.rig.change(|play| play.report_save(Ok::<_, String>(vec![summary])));
        }
    }

    /// Changes one line in an editor, unless that would break the file.
    fn edit(&mut self, table: &str, key: &'static str, value: &str) {
        let changes = vec![(key, value.to_owned())];
        let edit = TableEdit { table: table.to_owned(), whole: changes.clone(), changes };
        let text = save::apply(&self.file, &[edit]).unwrap();
        if Presets::parse(&text).is_ok() {
            reload(&mut self.rig, &text);
            self.file = text;
        }
    }

    fn replay(&mut self) {
        let script = Script::parse("Set,max_speed,4\nSet,jump_height,2\n9,R").unwrap();
        let _ = self.rig.start_replay("old.tas", script, false);
    }

    /// All that the user would have after quitting now, and the numbers in play.
    fn everything(&self) -> String {
        format!("{} {} {:?}", self.file, self.rig.unsaved_text(), self.rig.tuning().params())
    }
}

#[test]
fn tweaks_that_only_the_ghost_holds_are_printed_and_survive_unpinning() {
    let mut desk = Desk::new();
    let printed =
        "# The ghost's unsaved values:\n[tight-b]\nextends = \"tight\"\njump_height = 3.3\n";
    assert_eq!(desk.rig.press("b l B").unsaved_text(), printed);
    desk.save(None);
    assert!(notice(&desk.rig).ends_with("The ghost has unsaved changes. Press B, then save"));
    assert_eq!(desk.rig.press("b u").unsaved_text(), printed);
    assert_eq!(desk.rig.press("u").unsaved_text(), "[tight]\njump_height = 3.3\n");
}

#[test]
fn only_the_tweak_that_clashes_with_the_file_gives_way_and_undo_brings_it_back() {
    let mut desk = Desk::new();
    desk.set("max_speed", "14");
    desk.set("time_to_apex", "0.15");
    let before = desk.rig.tuning().params();
    desk.edit("tight", "cut_style", "'sustain'");
    let replaced =
        "# An edit to the file replaced this unsaved change to tight:\n# time_to_apex = 0.15\n";
    assert_eq!(desk.rig.unsaved_text(), format!("[tight]\nmax_speed = 14\n\n{replaced}"));
    assert!(notice(&desk.rig).ends_with("Press u to restore your unsaved time_to_apex 0.15"));
    assert_eq!(desk.rig.press("u").tuning().params(), before);
    assert!(!desk.rig.unsaved_text().contains(replaced));
}

#[test]
fn a_replays_numbers_are_saved_only_as_a_new_preset() {
    let mut desk = Desk::new();
    desk.replay();
    assert_eq!(desk.rig.unsaved_text(), "");
    desk.rig.press("l");
    desk.save(None);
    assert!(desk.file.starts_with("[tight]\njump_height = 2.1\n[heir]"), "{}", desk.file);
    assert_eq!(desk.rig.controller().params().max_speed, 4.0);
    desk.save(Some("old"));
    assert!(desk.file.ends_with("[old]\nextends = \"tight\"\nmax_speed = 4\n"), "{}", desk.file);
}

#[test]
fn saving_says_which_other_presets_it_changes() {
    let mut desk = Desk::new();
    desk.rig.press("l");
    desk.save(None);
    assert!(notice(&desk.rig).ends_with("These presets inherit the change: heir"));
}

#[test]
fn the_run_on_a_level_is_there_on_coming_back() {
    let mut rig = Rig::after(SHORT_JUMP);
    let played = rig.timeline().frames().to_vec();
    rig.open_level("other".into(), AnnotatedLevel::from_grid("P\n#").unwrap()).unwrap();
    assert_eq!(rig.timeline().end(), 0);
    rig.open_level("test".into(), AnnotatedLevel::from_toml(LEVEL).unwrap()).unwrap();
    assert!(rig.timeline().frames().starts_with(&played) && rig.frame().events.respawned);
    assert!(rig.recording().ends_with("  10,R\n   1,Q\n"));
    assert_eq!(rig.press("<").timeline().cursor(), 25);
}

#[test]
fn a_blank_line_above_a_level_is_no_edit() {
    let mut rig = Rig::after("20,R");
    rig.reload_level("test.toml", AnnotatedLevel::from_toml(&format!("\n{LEVEL}")));
    assert!(!rig.wait(1).recording().contains("edited"));
}

#[derive(Clone, Debug)]
enum Deed {
    /// The key, and the first digits of its value.
    Type(&'static str, &'static str),
    Press(&'static str),
    Undo,
    Edit(&'static str, (&'static str, &'static str)),
    Save,
    SaveAs,
    Replay,
    SwitchLevel,
}

fn deed() -> impl Strategy<Value = Deed> {
    let typed = [
        ("max_speed", "14."),
        ("jump_height", "2."),
        ("time_to_apex", "0.1"),
        ("distance_to_apex", "4."),
        ("sustain_time", "0.3"),
    ];
    let edits = [
        ("cut_style", "'sustain'"),
        ("max_speed", "7"),
        ("jump_height", "5"),
        ("time_to_apex", "0.5"),
    ];
    let keys = ["b", "B", "B", "tab", "shift-tab", "0", "l", "f", "p", ",", "space", "e"];
    prop_oneof![
        6 => select(typed.to_vec()).prop_map(|(key, start)| Deed::Type(key, start)),
        10 => select(keys.to_vec()).prop_map(Deed::Press),
        2 => Just(Deed::Undo),
        3 => (select(vec!["tight", "heir", "low"]), select(edits.to_vec())).prop_map(|(table, edit)| Deed::Edit(table, edit)),
        2 => Just(Deed::Save),
        1 => Just(Deed::SaveAs),
        1 => Just(Deed::Replay),
        1 => Just(Deed::SwitchLevel),
    ]
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn whatever_the_user_does_no_number_is_lost(deeds in vec(deed(), 1..40)) {
        let mut desk = Desk::new();
        // No two typed values are alike, so each can be looked for as text.
        let mut typed: Vec<String> = Vec::new();
        for (count, deed) in (10..).zip(deeds) {
            match deed {
                Deed::Type(key, start) => {
                    let value = format!("{start}0{count}7");
                    typed.extend(desk.set(key, &value).then_some(value));
                }
                Deed::Press(key) => drop(desk.rig.press(key).wait(3)),
                Deed::Undo => {
                    // Undoing the typing of a number is the user's way to be rid of it.
                    let step = desk.rig.session.play.history().pop();
                    if let Some(history::Step::Numbers { before, after }) = &step {
                        let has = |numbers: &tuning::Numbers, value: &str| format!("{:?}", numbers.own).contains(value);
                        typed.pop_if(|last| has(after, last) && !has(before, last));
                    }
                    if let Some(step) = step {
                        desk.rig.session.play.history().push(step);
                    }
                    desk.rig.press("u");
                }
                Deed::Edit(table, (key, value)) => {
                    // So is typing over it in an editor.
                    let before = desk.file.clone();
                    desk.edit(table, key, value);
                    typed.retain(|value| !before.contains(value) || desk.file.contains(value));
                }
                Deed::Save => desk.save(None),
                Deed::SaveAs => desk.save(Some(&format!("new{count}"))),
                Deed::Replay => desk.replay(),
                Deed::SwitchLevel => {
                    desk.rig.open_level((count % 2).to_string().as_str().into(), AnnotatedLevel::from_toml(LEVEL).unwrap()).unwrap();
                }
            }
        }
        let mut found = desk.everything();
        while notice(desk.rig.press("u")).starts_with("Undone") {
            found += &desk.everything();
        }
        prop_assert_eq!(notice(&desk.rig), "Nothing to undo");
        typed.retain(|value| !found.contains(value));
        prop_assert!(typed.is_empty(), "{typed:?} were lost");
    }
}
