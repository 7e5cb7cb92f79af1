//! What the latest release gave for the stored files, which this build must give too. See `README.md`.

#[path = "684eabe/program.rs"]
mod program;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::{Map, Value, json};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/format-1");
const RELEASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/684eabe");
const RECORDINGS: [&str; 3] = ["oldest/recording.tas", "recording.tas", "newest-recording.tas"];
const THIS_BUILD: &str = env!("CARGO_BIN_EXE_feellab");

/// These keys describe the route that a search found. A later search may find a better one, so only
/// their types are pinned.
const ROUTE_KEYS: [&str; 5] = ["ticks", "jumps", "window", "furthest", "too_hard"];

/// A build, run on the stored files.
#[derive(Clone)]
struct Run {
    binary: PathBuf,
    /// Where it runs. In an empty folder, names lead to the built-in presets and levels.
    folder: PathBuf,
}

impl Run {
    fn on_stored_files(binary: impl Into<PathBuf>) -> Self {
        Self { binary: binary.into(), folder: STORED.into() }
    }

    fn output(&self, args: &[&str]) -> Output {
        Command::new(&self.binary).args(args).current_dir(&self.folder).output().unwrap()
    }

    fn text(&self, args: &[&str]) -> String {
        let output = self.output(args);
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(0 | 1)), "{args:?}: {error}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.text(args)).unwrap()
    }

    fn results(&self) -> Value {
        let all = presets();
        let for_each_preset = |result: &dyn Fn(&str) -> Value| -> Value {
            all.iter().map(|preset| (preset.clone(), result(preset))).collect()
        };
        json!({
            "sim": for_each_preset(&|preset| self.hashes(preset)),
            "measure": for_each_preset(&|preset| self.json(&["measure", "--json", "--preset", preset])),
            "export": for_each_preset(&|preset| self.json(&["export", "--to", "json", "--preset", preset])),
            "recordings": self.recording_hashes(&[]),
            "flags": self.flags(),
        })
    }

    fn hashes(&self, preset: &str) -> Value {
        let hash_on = |level: String| {
            let script = stored(&format!("scripts/{level}.tas"));
            let rows = self.text(&["sim", &level, &script, "--preset", preset]);
            (level, hash(&rows))
        };
        levels().into_iter().map(hash_on).collect()
    }

    fn recording_hashes(&self, options: &[&str]) -> Value {
        let replay = |name| self.text(&[&["sim", "playground", &stored(name)], options].concat());
        RECORDINGS.into_iter().map(|name| (name, hash(&replay(name)))).collect()
    }

    /// Whether `check` finishes each of `levels` under `preset`.
    fn finishes(&self, preset: &str, levels: &[String]) -> Map<String, Value> {
        let mut args = vec!["check", "--json", "--preset", preset];
        args.extend(levels.iter().map(String::as_str));
        let verdicts = self.json(&args);
        let found = verdicts.as_array().unwrap().iter().map(|verdict| verdict["found"].clone());
        levels.iter().cloned().zip(found).collect()
    }

    /// What each line of `commands.txt` prints: its JSON, or else a hash.
    fn commands(&self) -> Value {
        let text = fs::read_to_string(format!("{RELEASE}/commands.txt")).unwrap();
        let result = |line: &str| {
            let (folder, command) = line.split_once(": ").unwrap();
            let args: Vec<_> = command.split(' ').collect();
            let there = Self { folder: stored(folder).into(), ..self.clone() };
            let printed = there.text(&args);
            let result = match serde_json::from_str(&printed) {
                Ok(json) if ["check", "sweep"].contains(&args[0]) => without_routes(json),
                Ok(json) => json,
                Err(_) => hash(&printed).into(),
            };
            (line.to_owned(), result)
        };
        text.lines().filter(|line| !line.starts_with('#')).map(result).collect()
    }

    /// The flags in each command's help.
    fn flags(&self) -> Value {
        let help = self.text(&["-h"]);
        let lines = help.lines().take_while(|line| *line != "Arguments:");
        let commands = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        let flags_of = |command: &str| {
            let help = self.text(&["help", command]);
            let options = help.lines().map(str::trim).filter(|line| line.starts_with('-'));
            let words = options.flat_map(|line| line.split([' ', ',']).take(3));
            let flags = words.filter(|word| word.starts_with('-') && word.len() > 1);
            let flags: Map<_, _> = flags.map(|flag| (flag.to_owned(), true.into())).collect();
            (command.to_owned(), flags)
        };
        let commands = commands.filter(|command| !command.is_empty() && *command != "help");
        commands.chain(["help"]).map(flags_of).collect()
    }

    #[track_caller]
    fn assert_gives_pinned_results(&self) {
        assert_keeps(&pinned()["results"], &self.results(), "results");
    }
}

fn stored(name: &str) -> String {
    format!("{STORED}/{name}")
}

fn presets() -> Vec<String> {
    let text = fs::read_to_string(stored("presets.toml")).unwrap();
    text.parse::<toml::Table>().unwrap().keys().cloned().collect()
}

fn levels() -> Vec<String> {
    let files = fs::read_dir(stored("levels")).unwrap().map(|entry| entry.unwrap().path());
    let mut names: Vec<_> =
        files.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

/// What the release gave, with any corrections on top.
fn pinned() -> Value {
    let read =
        |name| serde_json::from_str(&fs::read_to_string(format!("{RELEASE}/{name}")).ok()?).ok();
    let mut pinned = read("results.json").unwrap();
    if let Some(corrections) = read("corrected.json") {
        overwrite(&mut pinned, corrections);
    }
    pinned
}

/// FNV-1a, since the standard library's hasher may change.
fn hash(text: &str) -> String {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", text.bytes().fold(0xcbf2_9ce4_8422_2325, mix))
}

/// In a list, a key is the index of an item.
fn overwrite(old: &mut Value, new: Value) {
    match new {
        Value::Object(new) if old.is_array() => {
            for (key, value) in new {
                overwrite(&mut old[key.parse::<usize>().unwrap()], value);
            }
        }
        Value::Object(new) => {
            new.into_iter().for_each(|(key, value)| overwrite(&mut old[key], value));
        }
        new => *old = new,
    }
}

/// `json` with the type of each value under [`ROUTE_KEYS`] in its place.
fn without_routes(json: Value) -> Value {
    let entry = |(key, value): (String, Value)| {
        let is_route = ROUTE_KEYS.contains(&key.as_str());
        (key, if is_route { type_of(value) } else { without_routes(value) })
    };
    match json {
        Value::Array(items) => items.into_iter().map(without_routes).collect(),
        Value::Object(entries) => entries.into_iter().map(entry).collect(),
        other => other,
    }
}

/// A list is described by its first item. A number that may be missing is still a number.
fn type_of(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().take(1).map(type_of).collect(),
        Value::Object(entries) => {
            entries.into_iter().map(|(key, value)| (key, type_of(value))).collect()
        }
        Value::Null | Value::Number(_) => "a number or null".into(),
        Value::Bool(_) => "a flag".into(),
        Value::String(_) => "text".into(),
    }
}

/// Says where `found` lacks a key of `pinned`, or has another value for it.
fn changes(pinned: &Value, found: &Value, path: &str) -> Vec<String> {
    match (pinned, found) {
        (Value::Object(pinned), _) => {
            let under = |(key, value): (&String, &Value)| match found.get(key) {
                Some(found) => changes(value, found, &format!("{path}.{key}")),
                None => vec![format!("{path}.{key} is gone")],
            };
            pinned.iter().flat_map(under).collect()
        }
        // A list of presets may have new ones at its end.
        (Value::Array(pinned), Value::Array(found))
            if pinned.len() == found.len()
                || (pinned.len() < found.len() && path.ends_with("measure --json")) =>
        {
            let pairs = pinned.iter().zip(found).enumerate();
            pairs.flat_map(|(index, (a, b))| changes(a, b, &format!("{path}.{index}"))).collect()
        }
        (Value::String(pinned), Value::String(found))
            if (path.ends_with(".because") || path.ends_with(".finding"))
                && figures(pinned) == figures(found) =>
        {
            Vec::new()
        }
        _ if pinned == found => Vec::new(),
        _ => vec![format!("{path} was {pinned}, and is {found}")],
    }
}

/// A sentence may be reworded and may name more presets, but it must keep the figures that it was about.
fn figures(sentence: &str) -> Vec<f64> {
    let own = sentence.split("-like").next().unwrap();
    let words = own.split(|c: char| !c.is_ascii_digit() && c != '.');
    words.filter_map(|word| word.trim_end_matches('.').parse().ok()).collect()
}

#[track_caller]
fn assert_keeps(pinned: &Value, found: &Value, path: &str) {
    let changes = changes(pinned, found, path);
    assert!(changes.is_empty(), "{}", changes.join("\n"));
}

fn this_build() -> Run {
    Run::on_stored_files(THIS_BUILD)
}

#[test]
fn stored_presets_levels_and_recordings_give_the_same_results() {
    this_build().assert_gives_pinned_results();
}

#[test]
fn check_finishes_the_same_levels() {
    for (preset, pinned) in pinned()["finishes"].as_object().unwrap() {
        let levels: Vec<_> = pinned.as_object().unwrap().keys().cloned().collect();
        assert_keeps(pinned, &this_build().finishes(preset, &levels).into(), preset);
    }
}

#[test]
fn stored_commands_print_the_same() {
    assert_keeps(&pinned()["commands"], &this_build().commands(), "commands");
}

#[test]
fn exported_code_keeps_its_documented_names() {
    let names = fs::read_to_string(format!("{RELEASE}/names.txt")).unwrap();
    for (target, name) in names.lines().filter_map(|line| line.split_once(": ")) {
        let with_every_move = ["--presets", "more/presets.toml", "--preset", "all-multiply"];
        let code = this_build().text(&[&["export", "--to", target][..], &with_every_move].concat());
        assert!(code.contains(name), "{target} has lost {name}");
    }
}

#[test]
fn a_recording_replays_exactly_under_any_of_todays_presets() {
    let presets = concat!(env!("CARGO_MANIFEST_DIR"), "/presets.toml");
    for preset in feellab::Presets::built_in().unwrap().iter() {
        let hashes =
            this_build().recording_hashes(&["--presets", presets, "--preset", &preset.name]);
        assert_eq!(hashes, pinned()["results"]["recordings"], "under {}", preset.name);
    }
}

#[test]
fn a_settings_file_is_still_accepted() {
    for file in ["oldest/settings.toml", "settings.toml"] {
        // The settings are read before the lab finds that it has no terminal.
        let error = String::from_utf8(this_build().output(&["--settings", file]).stderr).unwrap();
        assert!(error.contains("needs a terminal"), "{error}");
    }
}

#[test]
fn a_stored_baseline_is_still_compared() {
    let check = |speed| {
        let args = ["check", "gaps", "platforms", "--baseline", "baseline.json", "--set", speed];
        this_build().output(&args).status.code()
    };
    assert_eq!(["max_speed=9", "max_speed=3"].map(check), [Some(0), Some(1)]);
}

/// A copy of one of the captured games of 684eabe, after `apply --write` with these options and no Godot.
fn applied(game: &str, options: &[&str]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir(stored(game)).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let mut command = Command::new(THIS_BUILD);
    command.args(["apply", ".", "--write"]).args(options).current_dir(folder.path());
    let homes = ["HOME", "PATH", "XDG_CONFIG_HOME", "APPDATA"];
    command.envs(homes.map(|key| (key, folder.path()))).env_remove("GODOT4").env_remove("GODOT");
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    folder
}

#[test]
fn stored_links_still_lead_to_their_numbers() {
    let text = |folder: &Path, name: &str| fs::read_to_string(folder.join(name)).unwrap();
    let lua = applied("lua-game", &["--set", "max_speed=10"]);
    assert!(text(lua.path(), "player.lua").contains("RUN_SPEED = 160\n"));

    let godot = applied("godot-game", &["--set", "max_speed=10", "--set", "jump_height=7.382"]);
    assert!(text(godot.path(), "player.tscn").contains("speed = 160.0\n"));
    assert!(text(godot.path(), "player.gd").contains("JUMP_VELOCITY = -680.0\n"));
    assert!(text(godot.path(), "project.godot").contains("2d/default_gravity=1960.0\n"));
}

#[test]
#[ignore = "fails once a user has edited the checkout's presets or levels; CI runs it"]
fn the_built_in_presets_and_levels_give_the_same_results() {
    let empty = tempfile::tempdir().unwrap();
    Run { folder: empty.path().to_owned(), ..this_build() }.assert_gives_pinned_results();
}

#[test]
#[ignore = "writes the results of a new release"]
fn pin() {
    let binary =
        std::env::var("FEELLAB_PIN_BINARY").expect("FEELLAB_PIN_BINARY is the release's build");
    let run = Run::on_stored_files(binary);
    // To find no route takes a search far longer than a test can spare.
    let finished_under = |preset: String| {
        let mut finished = run.finishes(&preset, &levels());
        finished.retain(|_, found| *found == true);
        (preset, finished)
    };
    let results = json!({
        "results": run.results(),
        "finishes": presets().into_iter().map(finished_under).collect::<Value>(),
        "commands": run.commands(),
    });
    fs::write(format!("{RELEASE}/results.json"), one_result_a_line(&results, 0) + "\n").unwrap();
    run.assert_gives_pinned_results();
}

/// JSON in which only the outer objects are spread over lines.
fn one_result_a_line(value: &Value, depth: usize) -> String {
    let Some(entries) = value.as_object().filter(|entries| depth < 3 && !entries.is_empty()) else {
        return value.to_string();
    };
    let indent = "  ".repeat(depth);
    let line = |(key, value): (&String, &Value)| {
        format!("{indent}  {}: {}", json!(key), one_result_a_line(value, depth + 1))
    };
    format!("{{\n{}\n{indent}}}", entries.iter().map(line).collect::<Vec<_>>().join(",\n"))
}
