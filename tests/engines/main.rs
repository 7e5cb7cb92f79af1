//! Exported code, run and compared with the controller tick by tick.
//!
//! The ignored tests need `mcs`, `mono`, `godot3-server`, `gdparse`, and Godot 4 in `$GODOT4`.
//! `.ci/run` installs them.
//! With `--nocapture` they print the largest errors.

mod apply;
mod capture;
mod cases;
mod engine;
mod game;
mod godot;
mod own_scene;
mod rooms;
mod rules;
mod tally;
mod terrain;
mod unity;
mod vectors;

use std::fs;
use std::path::Path;
use std::process::Command;

use feellab::{Controller, Presets};

mod snippet {
    include!("snippet.rs");
}

const FEELLAB: &str = env!("CARGO_BIN_EXE_feellab");

#[track_caller]
fn run(folder: &Path, program: &str, args: &str) -> String {
    let output = Command::new(program)
        .args(args.split_whitespace())
        .current_dir(folder)
        .envs(
            ["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"].map(|key| (key, folder)),
        )
        .envs(["LANG", "LC_ALL"].map(|key| (key, "en_US.UTF-8")))
        .output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
    let [out, err] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    // Godot 3 always complains that it has no folder for its log.
    let is_harmless = |line: &str| line.contains("make_dir_recursive");
    let faults =
        err.lines().chain(out.lines()).filter(|line| line.contains("ERROR") && !is_harmless(line));
    let faults: Vec<_> = faults.take(9).collect();
    assert!(output.status.success(), "{program} {args}:\n{err}{out}");
    assert!(faults.is_empty(), "{program} {args}: {faults:#?}\n{err}");
    out
}

fn export(folder: &Path, options: &str) -> String {
    run(folder, FEELLAB, &format!("export --to {options}"))
}

#[test]
fn the_rust_snippet_compiles_to_the_same_controller() {
    let folder = tempfile::tempdir().unwrap();
    let presets =
        "[test]\ndistance_to_apex = 3\ncut_style = 'clamp'\nair_jumps = 1\napex_on_fall = true";
    fs::write(folder.path().join("presets.toml"), presets).unwrap();
    assert_eq!(
        export(folder.path(), "rust --tick-rate 50 --pixels-per-tile 8"),
        include_str!("snippet.rs")
    );
    let expected = Controller::with_tick_rate(Presets::parse(presets).unwrap().first().params, 50);
    assert_eq!((snippet::controller(), snippet::PIXELS_PER_TILE), (expected, 8.0));
}
