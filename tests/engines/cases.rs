//! Runs for an exported character to repeat.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;

use feellab::{Buttons, Controller, Frame, Level, Presets, Script};

use crate::FEELLAB;
use crate::terrain::{self, Random, Terrain};

/// The built-in presets have each move, and these have them all at once, with each cut style.
const PRESETS: &str = "
[all-multiply]
air_jumps = 1
air_jump_scale = 0.7
wall_jump_height = 2.9
wall_slide_speed = 4
dashes = 1
dash_aim = 'eight'
sprint_multiplier = 1.4
speed_jump_bonus = 0.8
jump_boost = 1
overspeed_drag = 0.3
fast_fall = 1.6
drop_through = true
ledge_assist = 0.3
platform_momentum = 1
slope_drag = 0.3
[all-gravity]
extends = 'all-multiply'
cut_style = 'gravity'
apex_on_fall = true
[all-sustain]
extends = 'all-multiply'
cut_style = 'sustain'
dash_aim = 'sideways'
[all-clamp]
extends = 'all-multiply'
cut_style = 'clamp'
integrator = 'euler'
[all-none]
extends = 'all-multiply'
cut_style = 'none'
distance_to_apex = 3
[too-fast]
max_speed = 480
accel_time = 0
sprint_multiplier = 2
jump_boost = 100
dashes = 1
dash_distance = 30
dash_time = 0.03
dash_end = 2
";

const SEEDS: u64 = 60;

/// A random run that strays in every engine, and by how many tiles. A rising platform is 0.0002 tiles above the
/// ground that the body runs on. The lab rides it from that tick, and an engine from the next.
pub const PLATFORM_LEVEL_WITH_THE_GROUND: (&str, f32) = ("proof 31", 17.06);

pub struct Case {
    pub name: String,
    pub preset: String,
    pub level_text: String,
    pub level: Level,
    pub controller: Controller,
    /// The lab's ticks, after the one before the first.
    pub frames: Vec<Frame>,
}

/// A folder to work in, with the presets that the cases name.
pub fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("presets.toml"), presets_text()).unwrap();
    folder
}

fn presets_text() -> String {
    format!("{}\n{PRESETS}", include_str!("../../presets.toml"))
}

pub fn preset_names() -> Vec<String> {
    Presets::parse(&presets_text()).unwrap().iter().map(|preset| preset.name.clone()).collect()
}

/// The name and text of each built-in level that has only tiles and platforms.
pub fn built_in_levels() -> Vec<(String, String)> {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/levels")).unwrap();
    let read = |path: &Path| {
        (
            path.file_stem().unwrap().to_string_lossy().into_owned(),
            fs::read_to_string(path).unwrap(),
        )
    };
    let mut levels: Vec<_> = files.map(|file| read(&file.unwrap().path())).collect();
    levels.retain(|(_, text)| !text.contains("[[things]]"));
    levels.sort();
    levels
}

/// The proof of each built-in level with the preset that it names.
pub fn built_in() -> &'static [Case] {
    static CASES: OnceLock<Vec<Case>> = OnceLock::new();
    let case = |(name, text): (String, String)| {
        let table: toml::Table = text.parse().unwrap();
        let preset = table.get("preset").and_then(toml::Value::as_str).unwrap_or("tight");
        Case::proof(name, preset, &text).unwrap()
    };
    CASES.get_or_init(|| built_in_levels().into_iter().map(case).collect())
}

/// Runs in which the lab has had a fault, and runs at its limit on speed.
pub fn faults() -> Vec<Case> {
    let sky = "\n".repeat(12);
    let map = |rows: &str| format!("map = '''\n.{sky}{}'''\n", rows.replace(' ', "\n"));
    let spring = map("#. #. #. #. #P #S");
    let steady = "[[platforms]]\nfrom = [2, 2]\nto = [55, 2]\nwidth = 3\nspeed = 8";
    let steady = map(&format!("...P . {}", "#".repeat(60))) + steady;
    let long = map(&format!("P {}", "#".repeat(120)));
    let all = [
        ("air jump after a spring", "hopper", spring.clone(), "2;3,J;22;2,J;20"),
        ("wall jump after a spring", "all-gravity", spring.clone(), "2;3,J;30"),
        ("sustain after a spring", "all-sustain", spring, "2;30,J"),
        ("dash into a spring", "all-multiply", map("..P . . ##S#########"), "3,D,X;25;3,R,X;9"),
        ("steady platform", "sprinter", steady, "10;30,J;25"),
        ("ladder under a floor", "tight", map("..P ##=## ..H ..H #####"), "60,D;60,U"),
        ("ladder through a floor", "tight", map("P H = H #"), "18,D;5;40,D;60,U"),
        ("speed limit", "too-fast", long, "3,R,B;2,R,J,B;3,X;2"),
    ];
    let case = |(name, preset, level, script): (&str, &str, String, &str)| {
        Case::new(name.to_owned(), preset, &level, &script.replace(';', "\n"))
    };
    all.into_iter().map(case).collect()
}

/// For each seed, random play until it dies, and the proof of a goal where that play last stood.
pub fn random() -> &'static [Case] {
    static CASES: OnceLock<Vec<Case>> = OnceLock::new();
    CASES.get_or_init(seeded)
}

fn seeded() -> Vec<Case> {
    let presets = preset_names().into_iter().filter(|name| name != "too-fast");
    let (with_all_moves, built_in): (Vec<_>, Vec<_>) =
        presets.partition(|name| name.starts_with("all-"));
    let mut cases = Vec::new();
    for seed in 0..SEEDS {
        let random = &mut Random(seed);
        let presets = if seed % 2 == 0 { &built_in } else { &with_all_moves };
        let preset = &presets[seed as usize / 2 % presets.len()];
        let mut terrain = Terrain::new(random);
        let play =
            Case::new(format!("play {seed}"), preset, &terrain.text(), &terrain::play(random));
        let last = play.frames.iter().rfind(|frame| frame.state.grounded).unwrap().state;
        terrain.add(last.x as usize, last.y.ceil() as usize, 'G');
        cases.push(play);
        cases.extend(Case::proof(format!("proof {seed}"), preset, &terrain.text()));
    }
    cases
}

impl Case {
    pub fn new(name: String, preset: &str, level_text: &str, script: &str) -> Self {
        let params = Presets::parse(&presets_text()).unwrap().get(preset).unwrap().params;
        let controller = Controller::new(params).unwrap();
        let level = Level::from_toml(level_text).unwrap();
        let script = Script::parse(script).unwrap();
        let alive =
            script.play(&controller, &level).unwrap().take_while(|frame| !frame.events.died);
        let frames =
            [Frame::start(controller.spawn(&level).unwrap())].into_iter().chain(alive).collect();
        Self {
            name,
            preset: preset.to_owned(),
            level_text: level_text.to_owned(),
            level,
            controller,
            frames,
        }
    }

    /// The route that `check` finds, if it finds one.
    pub fn proof(name: String, preset: &str, level_text: &str) -> Option<Self> {
        let folder = folder();
        fs::write(folder.path().join("level.toml"), level_text).unwrap();
        let args =
            ["check", "level.toml", "--preset", preset, "--proof", "proof.tas", "--budget", "40"];
        let output = Command::new(FEELLAB).args(args).current_dir(&folder).output().unwrap();
        let script = match output.status.code() {
            Some(0) => fs::read_to_string(folder.path().join("proof.tas")).unwrap(),
            Some(1) => return None,
            _ => panic!("{name}: {}", String::from_utf8_lossy(&output.stderr)),
        };
        Some(Self::new(name, preset, level_text, &script))
    }

    /// A line for each tick: the actions that are held, and again after `!` those freshly pressed.
    pub fn actions(&self) -> String {
        let line = |pair: &[Frame]| {
            let (now, input) = (pair[1].buttons, pair[1].buttons.input(pair[0].buttons));
            let words = [
                ("left", now.has(Buttons::LEFT)),
                ("right", now.has(Buttons::RIGHT)),
                ("up", now.has(Buttons::UP)),
                ("down", now.has(Buttons::DOWN)),
                ("jump", input.jump_held),
                ("!jump", input.jump_pressed),
                ("dash", now.has(Buttons::DASH | Buttons::OTHER_DASH)),
                ("!dash", input.dash_pressed),
                ("sprint", input.sprint_held),
            ];
            let held = words.into_iter().filter_map(|(word, is_held)| is_held.then_some(word));
            format!("- {}\n", held.collect::<Vec<_>>().join(" "))
        };
        self.frames.windows(2).map(line).collect()
    }

    pub fn reaches_goal(&self) -> bool {
        self.frames.iter().any(|frame| frame.events.reached_goal)
    }
}
