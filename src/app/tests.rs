//! Saving and reloading with real files and no terminal, so that they are tested on every system.

use std::fs::{self, File};
use std::thread;

use tempfile::TempDir;

use super::*;
use crate::input::{Key, KeyMode, Keyboard, Pad};
use crate::lab::{Settings, Tuning};

const PRESETS: &str = "\u{feff}# Mine.\r\n[tight]\r\njump_height = 3.0 # tiles\r\n";

fn open() -> (TempDir, App) {
    let folder = TempDir::with_prefix("My Game é ").unwrap();
    let [presets_path, level_path] =
        ["my presets.toml", "a room.txt"].map(|name| folder.path().join(name));
    fs::write(&presets_path, PRESETS).unwrap();
    fs::write(&level_path, "P..G\r\n####\r\n").unwrap();

    let mut presets =
        Watched { file: PresetsFile::new(Some(presets_path)), watch: Watch::default() };
    let all = presets.file.load(&mut presets.watch).unwrap();
    let params = all.find("tight").unwrap().params;
    let mut level =
        Watched { file: LevelFile::find(&level_path).unwrap(), watch: Watch::default() };
    let loaded = level.file.load(&mut level.watch).unwrap();
    let pad = Pad::new(Keyboard::new(KeyMode::Auto, None), false);
    let tuning = Tuning::new(all, "tight", params);
    let app = App {
        lab: Lab::new(tuning, loaded.address, loaded.level, Settings::default(), pad).unwrap(),
        presets,
        round: Round::new(level.file.clone(), Vec::new()),
        level,
        game: Watched { file: folder.path().to_owned(), watch: Watch::default() },
        replay: None,
        settings_path: None,
        recorder: None,
        listed: Vec::new(),
        applying: Applying::default(),
        unsaved: super::Unsaved::default(),
    };
    (folder, app)
}

fn type_jump_height(app: &mut App, value: &str) {
    let keys = format!("enter {value} enter");
    for (second, key) in (0..).zip(keys.split(' ')) {
        let Key { code, modifiers } = key.parse().unwrap();
        app.lab.key(crossterm::event::KeyEvent::new(code, modifiers), Duration::from_secs(second));
    }
}

#[test]
fn a_save_keeps_the_files_marks_and_an_editors_save_is_reloaded() {
    let (folder, mut app) = open();
    let path = app.presets.file.path.clone();
    type_jump_height(&mut app, "4 . 5");
    app.save(None);
    assert_eq!(fs::read_to_string(&path).unwrap(), PRESETS.replace("3.0", "4.5"));

    let draft = folder.path().join("draft");
    fs::write(&draft, PRESETS.replace("3.0", "2.5")).unwrap();
    fs::rename(draft, path).unwrap();
    fs::write(&app.level.file.path, "P....G\r\n######\r\n").unwrap();
    for milliseconds in [0, 30] {
        app.poll(Duration::from_millis(milliseconds));
    }
    assert_eq!(app.lab.controller().params().jump_height, 2.5);
    assert_eq!(app.lab.level().width(), 6);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_save_outlasts_another_program_that_has_the_file_open() {
    let (_folder, mut app) = open();
    let path = app.presets.file.path.clone();
    type_jump_height(&mut app, "4 . 5");
    let held = File::open(&path).unwrap();
    let scanner = thread::spawn(move || {
        thread::sleep(Duration::from_millis(50));
        drop(held);
    });
    app.save(None);
    scanner.join().unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), PRESETS.replace("3.0", "4.5"));
}
