//! Paths and files as Windows has them: a drive letter, backslashes, spaces and CRLF.
//!
//! Each path is whole and in the system's own form, so these tests mean most when they run there.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Folder, GAP, Ran, capture, games};

const GAME: &str = "My Game [v2] é";

fn whole(folder: &Folder, name: &str) -> PathBuf {
    name.split('/').fold(folder.0.path().to_owned(), |path, part| path.join(part))
}

/// Runs `args` with `path` after them.
#[track_caller]
fn ok(folder: &Folder, args: &str, path: &Path) -> String {
    let ran = Ran::of(folder.command(args).arg(path));
    assert_eq!(ran.code, 0, "{}{}", ran.out, ran.err);
    ran.out
}

fn use_crlf(folder: &Path) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        match fs::read_to_string(&path) {
            Ok(text) => fs::write(path, text.replace('\n', "\r\n")).unwrap(),
            Err(_) => use_crlf(&path),
        }
    }
}

#[test]
fn a_game_is_checked_alike_wherever_it_is_and_its_rooms_have_one_name_on_every_system() {
    let door = |x| games::area("Exit", [x, -8]);
    let folder = games::game(&[("world 1/a", door(296)), ("world 2/a", door(200))]);
    folder.write("game/feellab.toml", "[rooms.'world 2/a.tscn']\nto = 'right'\n");
    let plain = folder.ok("check game");
    folder.write("baseline.json", folder.ok("check game --json"));

    let game = whole(&folder, GAME);
    fs::rename(whole(&folder, "game"), &game).unwrap();
    use_crlf(&game);
    assert_eq!(ok(&folder, "check", &game), plain);
    assert!(plain.contains("world 1/a.tscn"), "{plain}");
    assert!(folder.read("baseline.json").contains("\"game/world 1/a.tscn\""));

    folder.write(&format!("{GAME}/feellab.toml"), "levels = ['world 2/*.tscn']\r\n");
    let rooms: Vec<Value> = serde_json::from_str(&ok(&folder, "check --json", &game)).unwrap();
    assert_eq!(rooms.len(), 1);
}

#[test]
fn a_pattern_that_no_shell_expanded_stands_for_its_files() {
    let folder = Folder::new();
    for name in ["my rooms/a.txt", "my rooms/b.txt", "my rooms/[a].txt"] {
        folder.write(name, GAP);
    }
    let count = |name| {
        let out = ok(&folder, "check --json", &whole(&folder, name));
        serde_json::from_str::<Vec<Value>>(&out).unwrap().len()
    };
    assert_eq!(count("my rooms/*.txt"), 3);
    assert!(ok(&folder, "check", &whole(&folder, "my rooms/[a].txt")).contains("[a].txt"));
    assert!(folder.run("check *.tmx").err.contains("no such file"));
}

#[test]
fn apply_writes_through_a_whole_path_and_keeps_the_line_ends() {
    let folder = Folder::new();
    let script = format!("{GAME}/the scripts/hero.lua");
    folder.write(&script, capture::SCRIPT);
    folder.write("play.csv", capture::log(|exact| exact).replace('\n', "\r\n"));
    let game = whole(&folder, GAME);
    ok(&folder, "capture --trace play.csv --pixels-per-tile 16 --y-down --body 12x20", &game);
    let manifest = folder.read(&format!("{GAME}/feellab.toml"));
    assert!(manifest.contains("the scripts/hero.lua"), "{manifest}");

    ok(&folder, "apply --set max_speed=10 --write", &game);
    assert_eq!(folder.read(&script), capture::SCRIPT.replace("120", "160"));
}
