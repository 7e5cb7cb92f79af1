//! The scene that puts a Godot project's real player on a test course.

use std::path::Path;

use super::Source;
use crate::formats::quoted;

pub const FOLDER: &str = "feellab";
pub const SCENE: &str = "probe.tscn";
pub const TRACE: &str = "trace.csv";

/// The input actions that the probe presses.
pub struct Actions {
    pub left: String,
    pub right: String,
    pub jump: String,
    others: Vec<String>,
}

impl Actions {
    /// Those that the player's scripts name come before those that only the project has.
    pub fn find(sources: &[Source], of_project: &[String]) -> Self {
        const BUILT_IN: [&str; 6] =
            ["ui_left", "ui_right", "ui_accept", "ui_select", "ui_up", "ui_down"];
        let all: Vec<_> = of_project.iter().map(String::as_str).chain(BUILT_IN).collect();
        let is_named = |action: &&str| {
            sources.iter().any(|source| source.text.contains(&format!("\"{action}\"")))
        };
        let named: Vec<_> = all.iter().copied().filter(is_named).collect();
        let with = |words: &[&str]| {
            let among = |actions: &[&str]| {
                words.iter().find_map(|word| {
                    actions
                        .iter()
                        .find(|action| action.to_lowercase().contains(word))
                        .map(ToString::to_string)
                })
            };
            among(&named).or_else(|| among(&all)).unwrap_or_default()
        };
        let [left, right, jump] =
            [&["left"][..], &["right"], &["jump", "space", "accept", "select", "up"]].map(with);
        // These would stop the probe, or the game.
        let ends_play = |action: &str| {
            ["pause", "quit", "exit", "menu", "re", "cancel", "save", "load"]
                .iter()
                .any(|word| action.to_lowercase().split('_').any(|part| part.starts_with(word)))
        };
        let mut others: Vec<_> = named
            .into_iter()
            .filter(|&action| {
                !ends_play(action) && ![&left, &right, &jump].iter().any(|own| *own == action)
            })
            .map(str::to_owned)
            .collect();
        others.sort();
        others.dedup();
        Self { left, right, jump, others }
    }
}

/// A number that changes when any of the files does. It is FNV-1a, which is the same in every build.
pub fn fingerprint(sources: &[Source], settings: &str) -> String {
    let texts = sources.iter().map(|source| source.text.as_str()).chain([settings]);
    let bytes = texts.flat_map(str::bytes).filter(|&byte| byte != b'\r');
    format!(
        "{:016x}",
        bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte))
            .wrapping_mul(0x0100_0000_01b3))
    )
}

/// The name and text of each of the probe's files.
pub fn files(player: &Path, actions: &Actions, fingerprint: &str) -> [(&'static str, String); 3] {
    let others: Vec<_> = actions.others.iter().map(|action| quoted(action)).collect();
    let constants = [
        ("PLAYER", resource(player)),
        ("LEFT", quoted(&actions.left)),
        ("RIGHT", quoted(&actions.right)),
        ("JUMP", quoted(&actions.jump)),
        ("OTHERS", format!("[{}]", others.join(", "))),
        ("FINGERPRINT", quoted(fingerprint)),
    ];
    [
        (SCENE, scene("probe.gd")),
        ("probe.gd", with_constants(include_str!("probe.gd"), &constants)),
        // Godot would take any other CSV file for a translation.
        ("trace.csv.import", "[remap]\n\nimporter=\"skip\"\n".to_owned()),
    ]
}

pub fn resource(path: &Path) -> String {
    quoted(&format!("res://{}", path.to_string_lossy().replace('\\', "/")))
}

pub fn scene(script: &str) -> String {
    format!(
        "[gd_scene format=3]\n\n[ext_resource type=\"Script\" path=\"res://{FOLDER}/{script}\" id=\"1\"]\n\n[node name=\"Probe\" type=\"Node2D\"]\nscript = ExtResource(\"1\")\n"
    )
}

/// `script`, with new values for some of its constants.
pub fn with_constants(script: &str, constants: &[(&str, String)]) -> String {
    let line = |line: &str| {
        let own = constants.iter().find(|(name, _)| line.starts_with(&format!("const {name} = ")));
        own.map_or_else(|| format!("{line}\n"), |(name, value)| format!("const {name} = {value}\n"))
    };
    script.lines().map(line).collect()
}

/// The value in a line such as `# body: 10x14` of a probe's trace.
pub fn note<'a>(trace: &'a str, key: &str) -> Option<&'a str> {
    trace
        .lines()
        .find_map(|line| line.strip_prefix("# ")?.strip_prefix(key)?.strip_prefix(": "))
        .map(str::trim)
}
