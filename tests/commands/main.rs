//! The commands that need no terminal, run as a user runs them.

mod capture;
mod compare;
mod design;
mod export;
mod games;
#[cfg(unix)]
mod godot_program;
mod links;
mod paths;
mod projects;
mod share;
mod surveys;
mod things;
mod verdicts;

use std::fs;
use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::Value;

/// A folder with presets of its own, since users edit the ones in the checkout.
struct Folder(tempfile::TempDir);

struct Ran {
    code: i32,
    out: String,
    err: String,
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap(), out, err }
    }
}

/// A four-tile gap, whose ledge a run leaves on tick 82.
const GAP: &str = "P..........................G\n############....############\n";

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("presets.toml", "[tight]\n[low]\njump_height = 0.4\ntime_to_apex = 0.1\n");
        folder.write("gap.txt", GAP);
        folder.write("run.tas", "84,R\n39,R,J\n6,R,K\n40,R");
        folder
    }

    /// A folder with one Tiled room, which is 30 tiles of 16 px wide. Its bottom row is ground.
    fn with_flat_room(name: &str, rows: usize, object_group: &str) -> Self {
        let tiles = "0,".repeat(30 * (rows - 1)) + &["1"; 30].join(",");
        let map = format!(
            r#"<map orientation="orthogonal" width="30" height="{rows}" tilewidth="16" tileheight="16">
<tileset firstgid="1" tilewidth="16" tileheight="16"/>
<layer name="Ground" width="30" height="{rows}"><data encoding="csv">{tiles}</data></layer>
{object_group}</map>"#
        );
        let folder = Self::new();
        folder.write(name, map);
        folder
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_feellab"));
        command
            .args(args.split_whitespace())
            .current_dir(self.0.path())
            .envs(
                ["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "APPDATA"]
                    .map(|key| (key, self.0.path())),
            )
            .env_remove("GODOT4")
            .env_remove("GODOT");
        command
    }

    fn run(&self, args: &str) -> Ran {
        Ran::of(&mut self.command(args))
    }

    #[track_caller]
    fn ok(&self, args: &str) -> String {
        let ran = self.run(args);
        assert_eq!(ran.code, 0, "{}{}", ran.out, ran.err);
        ran.out
    }

    #[track_caller]
    fn json(&self, args: &str) -> Value {
        serde_json::from_str(&self.ok(args)).unwrap()
    }
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!(
        (found.as_f64().unwrap() - expected).abs() <= tolerance,
        "{found} is not near {expected}"
    );
}

#[test]
fn sim_prints_a_row_after_each_tick() {
    let folder = Folder::new();
    folder.write("a.tas", "1,R,J\n1\n1,Q");
    let script = fs::File::open(folder.0.path().join("a.tas")).unwrap();
    let piped = folder.command("sim gap.txt -").stdin(script).output().unwrap().stdout;
    let out = folder.ok("sim gap.txt a.tas");
    assert_eq!(piped, out.as_bytes());
    let ends: Vec<_> = out.lines().map(|row| row.splitn(6, ',').last().unwrap()).collect();
    assert_eq!(ends, ["grounded,events", "0,jump", "0,cut", "1,respawn"]);
    assert!(
        out.starts_with("tick,x,y,vx,vy,grounded,events\n1,0.525,1.289")
            && out.ends_with("3,0.5,1,0,0,1,respawn\n")
    );
}

#[test]
fn set_lines_win_and_say_so_unless_they_are_ignored() {
    let folder = Folder::new();
    folder.write("a.tas", "Set, max_speed, 3\n20,R");
    let obeyed = folder.run("sim gap.txt a.tas --set max_speed=6");
    assert!(obeyed.out.ends_with(",3,0,1,\n") && obeyed.err.contains("override max_speed"));
    assert!(folder.ok("sim gap.txt a.tas --set max_speed=6 --ignore-set").ends_with(",6,0,1,\n"));
}

#[test]
fn sim_ends_quietly_when_its_reader_has_had_enough() {
    let folder = Folder::new();
    folder.write("long.tas", "5000000");
    let mut child = folder
        .command("sim gap.txt long.tas")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn a_fault_shows_its_line_with_a_mark_under_the_place() {
    let folder = Folder::new();
    for (name, text, args, marked) in [
        (
            "p.toml",
            "[a]\njump_hieght = 3",
            "measure --presets p.toml",
            "jump_hieght = 3\n  | ^^^^^^^^^^^\n",
        ),
        (
            "p.toml",
            "[a]\r\nmax_speed = -3\r\n",
            "measure --presets p.toml",
            "max_speed = -3\n  |             ^^\n",
        ),
        ("a.txt", "P.x.G\n#####", "check a.txt", "P.x.G\n  |   ^\n"),
        ("a.tas", "1\n2,Z # why", "sim gap.txt a.tas", "2,Z # why\n  | ^^^\n"),
    ] {
        folder.write(name, text);
        let error = folder.run(args).err;
        assert!(error.ends_with(marked), "{error}");
    }
}

#[test]
fn a_file_that_powershell_saved_opens() {
    let folder = Folder::new();
    let saved = |text: &str| {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    let expected = folder.ok("check gap.txt --json");
    folder.write("before.json", saved(&expected));
    folder.write("gap.txt", saved(GAP));
    folder.write("presets.toml", saved("[tight]\n"));
    assert_eq!(folder.ok("check gap.txt --json --baseline before.json"), expected);
}

#[test]
fn bad_input_is_status_2_with_the_file_line_and_cause() {
    let folder = Folder::new();
    folder.write("latin.toml", b"[a]\n# caf\xe9");
    folder.write("huge.tas", " ".repeat((16 << 20) + 1));
    folder.write("tight.txt", "#\nP\n#");
    folder.write("bad.tas", "1\n2,Z");
    for (args, expected) in [
        ("", "this needs a terminal"),
        ("gap.txt", "`feellab sim LEVEL SCRIPT`"),
        ("measure --presets latin.toml", "latin.toml:2: the file is not UTF-8"),
        ("measure --presets none.toml", "none.toml: there is no such file"),
        ("measure --preset lwo", "no preset is named `lwo`"),
        ("measure --set jump_hieght=3", "did you mean `jump_height`?"),
        ("measure --set jump_height", "write it as key=value"),
        ("measure --tick-rate 5", "10 to 1000 Hz"),
        ("sim gap.txt huge.tas", "huge.tas: the file is too large; the limit is 16 MiB"),
        ("sim gap.txt bad.tas", "bad.tas:2: unknown action `Z`"),
        ("sim tight.txt run.tas", "tight.txt:2: the spawn is inside a wall"),
        ("check playgruond", "did you mean `playground`?"),
        ("check gap.txt gap.txt --proof p.tas", "one level and one preset"),
        ("check gap.txt --proof gap.txt", "gap.txt already exists and is not a .tas file"),
        ("plot -o presets.toml", "name a .svg file"),
        ("chek gap.txt", "did you mean `check`?"),
        ("sim run.tas gap.txt", "this is an input script"),
        ("fit jump_height=3", "did you mean `peak_height`?"),
        ("fit peak_hieght=3", "did you mean `peak_height`?"),
        ("fit air_ms=nan", "must be a number"),
        ("export --to godot --pixels-per-tile 0", "give a number from"),
    ] {
        let ran = folder.run(args);
        assert!(
            ran.code == 2 && ran.err.contains(expected) && ran.out.is_empty(),
            "{args}: {}",
            ran.err
        );
    }
}

#[test]
fn measure_gives_an_object_for_one_preset_and_a_table_for_all() {
    let folder = Folder::new();
    let tight = folder.json("measure --json --preset TIGHT");
    assert_eq!(
        [
            &tight["top_speed_ms"],
            &tight["stop_ms"],
            &tight["turn_ms"],
            &tight["peak_ms"],
            &tight["air_ms"]
        ],
        [100, 67, 150, 417, 717]
    );
    assert_near(
        &folder.json("measure --json --preset tight --set apex_multiplier=1 --tick-rate 240")["peak_height"],
        3.2,
        0.002,
    );
    assert!(
        folder.ok("measure").lines().any(|row| row.starts_with("tight") && row.contains("3.32"))
    );
}

#[test]
fn the_likenesses_measure_what_their_constants_work_out_to() {
    let folder = Folder::new();
    let measured = |name| folder.json(&format!("measure --json --preset {name}-like"));
    let celeste = measured("celeste");
    assert_near(&celeste["peak_height"], 3.344, 0.001);
    assert_near(&celeste["tap_height"], 0.875, 0.001);
    assert_eq!(celeste["air_ms"], 650);
    // Their constants are in pixels a frame, at 16 px a tile and 60 frames a second.
    for (name, take_off, gravity) in [("mario", 4.0, 0.125), ("sonic", 6.5, 0.21875)] {
        assert_near(&measured(name)["take_off_speed"], take_off * 3.75, 0.001);
        assert_near(&measured(name)["gravity"], gravity * 225.0, 0.001);
    }
}

#[test]
fn a_preset_exported_as_toml_stands_alone() {
    let folder = Folder::new();
    let text = folder.ok("export --to toml --preset dasher --set jump_height=5");
    assert!(!text.contains("extends"), "{text}");
    folder.write("own.toml", text.replace("[dasher]", "[own]"));
    let own = folder.ok("export --to json --presets own.toml").replace("\"own\"", "\"dasher\"");
    assert_eq!(own, folder.ok("export --to json --preset dasher --set jump_height=5"));
}

#[test]
fn the_schema_has_every_key_of_a_preset() {
    let folder = Folder::new();
    folder.ok("init new");
    assert!(folder.read("new/presets.toml").starts_with("#:schema ./presets.schema.json\n"));
    let schema: serde_json::Value =
        serde_json::from_str(&folder.read("new/presets.schema.json")).unwrap();
    let keys = &schema["additionalProperties"]["properties"];
    let preset: toml::Table = folder.ok("export --to toml --preset tight").parse().unwrap();
    assert!(
        preset["tight"].as_table().unwrap().keys().all(|key| keys[key]["description"].is_string())
    );
    assert_eq!(
        (&keys["jump_cut"]["maximum"], &keys["cut_style"]["enum"][2]),
        (&1.into(), &"sustain".into())
    );
}

#[test]
fn init_writes_files_that_take_over_and_overwrites_nothing() {
    let folder = Folder::new();
    let presets = folder.read("presets.toml");
    assert!(folder.ok("init").contains("kept your presets.toml"));
    assert_eq!(folder.read("presets.toml"), presets);
    folder.write("levels/gaps.toml", "map = '''\nP.G\n###'''");
    assert!(folder.ok("check GAPS").contains("no jump needed"));
}

#[test]
fn check_proves_its_route_and_fails_without_one() {
    let folder = Folder::new();
    let result = &folder.json("check gap.txt --json --proof proof.tas")[0];
    let jump = &result["jumps"][0];
    assert_eq!([&jump["window"], &jump["window_unforgiving"]], [27, 21]);
    let rows = folder.ok("sim gap.txt proof.tas --preset low");
    assert!(rows.ends_with("goal\n") && result["ticks"] == rows.lines().count() - 1);
    assert!(rows.lines().nth(jump["tick"].as_u64().unwrap() as usize).unwrap().contains("jump"));

    let recording = folder.read("run.tas");
    folder.ok("check gap.txt --proof run.tas");
    assert_eq!(folder.read("run-old.tas"), recording);

    let stuck = folder.run("check gap.txt --preset low");
    assert!(
        stuck.code == 1 && stuck.out.contains("the player gets closest at column 12"),
        "{}",
        stuck.out
    );
    let table = folder.run("check gap.txt --preset tight --preset low");
    assert!(
        table.code == 1
            && table.out.contains("route found: easy (27-tick window)  no route past 12,1"),
        "{}",
        table.out
    );
}

#[test]
fn import_writes_a_level_that_plays_and_overwrites_nothing_unasked() {
    let folder = Folder::new();
    folder.write("legend.json", r#"{"tiles": {"X": ["solid"], "-": ["empty"], "o": ["coin"]}}"#);
    folder.write("grid.txt", "--o---\nXX--XX\n");
    let import = "import grid.txt --legend legend.json -o level.toml";
    assert!(folder.ok(import).contains("`o` coin: pickup"));
    assert!(folder.ok("check level.toml").contains("route found"));
    folder.write("level.toml", "mine");
    assert!(folder.run(import).code == 2 && folder.read("level.toml") == "mine");
    folder.ok(&format!("{import} --force"));
    assert!(folder.read("level.toml").contains("P....G\n##..##"));
}

#[test]
fn fit_prints_a_preset_that_measures_as_asked() {
    let folder = Folder::new();
    let fitted = |args: &str| {
        folder.write("fitted.toml", folder.ok(&format!("fit {args}")));
        folder.json("measure --json --presets fitted.toml --preset fitted")
    };
    let figures = fitted("peak_height=4 air_ms=650 tap_height=1");
    assert_near(&figures["peak_height"], 4.0, 0.02);
    assert_near(&figures["tap_height"], 1.0, 0.02);
    assert_eq!(figures["air_ms"], 650);
    let figures = fitted("gravity=980 take_off_speed=-400 --pixels-per-tile 16");
    assert_near(&figures["gravity"], 61.25, 0.06);
    assert_near(&figures["take_off_speed"], 25.0, 0.025);

    let conflict = folder.run("fit peak_height=2 tap_height=3");
    assert!(
        conflict.code == 1
            && conflict.out.contains("[fitted]")
            && conflict.err.contains("a tap cannot rise higher")
    );
}

#[test]
fn json_export_is_in_the_engines_units() {
    let export = Folder::new().json("export --to json --pixels-per-tile 16 --tick-rate 50");
    assert_eq!(
        [&export["max_speed"], &export["acceleration"], &export["coyote_ticks"]],
        [144, 1440, 5]
    );
    assert_near(&export["gravity"], 49.383 * 16.0, 0.01);
    assert_eq!((&export["time_to_apex"], &export["cut_style"]), (&0.36.into(), &"multiply".into()));
}

#[test]
fn a_name_stays_text_wherever_it_is_written() {
    let folder = Folder::new();
    folder.write("presets.toml", r#"["</text>&\u001b\u009b\u202e\n{{gravity}}evil()"]"#);
    let svg = folder.ok("plot -o -");
    assert!(
        svg.contains("&lt;/text&gt;&amp;")
            && svg.contains("peak 3.32 t, to peak 417 ms, air 717 ms")
    );
    for (target, comment) in [("godot", "#"), ("unity", "//"), ("rust", "//")] {
        let code = folder.ok(&format!("export --to {target}"));
        let named: Vec<_> = code.lines().filter(|line| line.contains("evil")).collect();
        assert!(named.len() == 1 && named[0].starts_with(comment), "{named:?}");
    }
    for args in [
        "plot -o -",
        "export --to json",
        "export --to godot",
        "measure",
        "measure --json",
        "check gap.txt --json",
        "check gap.txt",
        "fit air_ms=500",
    ] {
        assert!(!folder.ok(args).contains(['\x1b', '\u{9b}', '\u{202e}']), "{args}");
    }
}

#[test]
fn completions_and_the_manual_come_from_the_binary() {
    let folder = Folder::new();
    assert!(folder.ok("completions bash").contains("--input-delay"));
    assert!(folder.ok("man").contains("FEELLAB CHECK"));
}

#[test]
fn a_presets_file_with_no_presets_is_warned_of() {
    let folder = Folder::new();
    for text in ["", "\u{feff}# nothing yet\r\n"] {
        folder.write("empty.toml", text);
        let ran = folder.run("measure --presets empty.toml");
        assert!(ran.code == 0 && ran.err.contains("empty.toml has no presets"), "{}", ran.err);
    }
    assert_eq!(folder.run("measure").err, "");
}

#[test]
fn a_proof_is_replaced_unless_it_was_edited() {
    let folder = Folder::new();
    folder.ok("check gap.txt --proof p.tas --set max_speed=10");
    folder.write("p.tas", folder.read("p.tas").replace('\n', "\r\n"));
    folder.ok("check gap.txt --proof p.tas");
    assert!(!folder.0.path().join("p-old.tas").exists());

    let edited = folder.read("p.tas").replacen(",R,J", ",R,J # my note", 1);
    folder.write("p.tas", &edited);
    folder.ok("check gap.txt --proof p.tas");
    assert_eq!(folder.read("p-old.tas"), edited);
}

#[test]
fn a_backslash_that_joins_two_rows_keeps_its_meaning_with_a_warning() {
    let folder = Folder::new();
    folder.write("a.toml", "map = \"\"\"\nP.\\\nG\n###\"\"\"");
    let ran = folder.run("check a.toml");
    assert!(ran.code == 0 && ran.err.contains("line 2 is joined to the next"), "{}", ran.err);
}

#[test]
fn the_likenesses_with_moves_measure_what_their_constants_work_out_to() {
    let folder = Folder::new();
    let measured = |name| folder.json(&format!("measure --json --preset {name}"));
    assert_near(&measured("mario-run")["running_jump_height"], 5.0, 0.01);
    assert_near(&measured("megaman-like")["take_off_speed"], 4.871 * 3.75, 0.001);
    assert_eq!(measured("celeste-moves")["climbs_one_wall"], false);
    folder.write("dash.tas", "9,R,X");
    let rows = folder.ok("sim gap.txt dash.tas --preset celeste-moves");
    let last: Vec<f32> =
        rows.lines().last().unwrap().split(',').take(4).map(|cell| cell.parse().unwrap()).collect();
    assert_eq!([(last[1] - 0.5) * 8.0, last[3] * 8.0].map(f32::round), [36.0, 160.0]);
}

#[test]
fn sim_keeps_the_spawn_in_a_deaths_row_and_says_where_the_body_died() {
    let folder = Folder::new();
    folder.write("spikes.txt", "P..^\n####");
    folder.write("run.tas", "Set,accel_time,0\nSet,max_speed,60\n3,R");
    let ran = folder.run("sim spikes.txt run.tas");
    assert!(ran.out.ends_with("3,0.5,1,0,0,1,died;respawn\n"), "{}", ran.out);
    assert!(ran.err.starts_with("tick 3: died at x = 3.5, y = 1;"), "{}", ran.err);
}

/// The height of a rise that starts at `speed`, where `next` gives each frame's speed from its number and the last one.
fn rise(speed: f64, next: impl Fn(u32, f64) -> f64) -> f64 {
    let speeds = (0..).scan(speed, |speed, frame| {
        *speed = next(frame, *speed);
        Some(*speed)
    });
    speeds.take_while(|speed| *speed > 0.0).sum()
}

#[test]
fn the_likenesses_jump_and_run_as_the_rules_of_their_sources_work_out() {
    let drag = 0.99_f64.powf(2.0 / 3.0);
    let knight = |frame, speed: f64| if frame < 9 { speed } else { speed - 47.4 / 50.0 };
    // Each has the source's held jump and top speed, in tiles and tiles a second.
    let games = [
        (
            "mario3-like",
            rise(56.0, |_, speed| speed - if speed > 32.0 { 1.0 } else { 5.0 }) / 256.0,
            24.0 * 60.0 / 256.0,
        ),
        ("mario-world-like", rise(83.0, |_, speed| speed - 3.0) / 256.0, 20.0 * 60.0 / 256.0),
        ("cave-story-like", rise(1280.0, |_, speed| speed - 32.0) / 8192.0, 812.0 * 50.0 / 8192.0),
        (
            "nplusplus-like",
            (2.0 + rise(2.0, |frame, speed| {
                speed * drag - if frame < 46 { 1.0 / 90.0 } else { 1.0 / 15.0 }
            })) / 24.0,
            200.0 / 24.0,
        ),
        ("hollow-knight-like", rise(16.65, knight) / 50.0, 8.3),
    ];
    let folder = Folder::new();
    for (name, height, speed) in games {
        assert_near(
            &folder.json(&format!("measure --json --preset {name}"))["peak_height"],
            height,
            0.05 * height,
        );
        assert_near(
            &folder.json(&format!("export --to json --pixels-per-tile 1 --preset {name}"))["max_speed"],
            speed,
            0.001,
        );
    }
    // Four steps at full speed, and then a rise from 3 units a second.
    let tap = 4.0 * 16.65 / 50.0 + 3.0 * 3.0 / (2.0 * 47.4);
    assert_near(
        &folder.json("measure --json --preset hollow-knight-like")["tap_height"],
        tap,
        0.02,
    );
}
