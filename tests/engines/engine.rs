//! Starting Godot, and playing many runs in one start of it.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::cases::{self, Case};
use crate::tally::Tally;
use crate::{export, run};

pub const REACHED_GOAL: &str = "Reached the goal.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Godot {
    Three,
    Four,
}

/// How the exported projects are changed before they are played.
#[derive(Default)]
pub struct SetUp {
    /// With larger tiles, away from the world's origin, and with Godot's own margins and actions.
    pub is_as_in_a_game: bool,
    /// Numbers to set on the player, as in the inspector.
    pub numbers: &'static [(&'static str, f32)],
}

impl Godot {
    /// Its name for `export --to`.
    pub fn target(self) -> &'static str {
        if self == Self::Four { "godot" } else { "godot3" }
    }

    /// Runs the project in `folder` as fast as it will go. One that is broken would never quit.
    #[track_caller]
    pub fn run(self, folder: &Path) -> String {
        let program = match self {
            Self::Three => "godot3-server".to_owned(),
            Self::Four => std::env::var("GODOT4").expect("GODOT4 names Godot 4") + " --headless",
        };
        run(folder, "timeout", &format!("600 {program} --fixed-fps 60"))
    }

    /// Runs a project whose main scene is one node with `script`.
    #[track_caller]
    pub fn run_script(self, folder: &Path, script: &str) -> String {
        let (version, format, id) = if self == Self::Four { (5, 3, "\"1\"") } else { (4, 2, "1") };
        let scene = format!(
            "[gd_scene format={format}]\n[ext_resource type=\"Script\" path=\"res://main.gd\" id={id}]\n\
             [node name=\"Main\" type=\"Node\"]\nscript = ExtResource({id})\n"
        );
        let settings = fs::read_to_string(folder.join("project.godot"))
            .unwrap_or_else(|_| format!("config_version={version}\n"));
        let settings = settings + "[application]\nrun/main_scene=\"res://main.tscn\"\n";
        fs::write(folder.join("project.godot"), settings).unwrap();
        fs::write(folder.join("main.tscn"), scene).unwrap();
        fs::write(folder.join("main.gd"), script).unwrap();
        self.run(folder)
    }

    /// Exports each case as a project of its own, and plays them all.
    pub fn play(self, cases: &[Case], set_up: &SetUp) -> Tally {
        let folder = cases::folder();
        let game = folder.path().join("game");
        let tile = if set_up.is_as_in_a_game { 24 } else { 16 };
        let export_project = |name: &str, options: &str| {
            let target = self.target();
            export(
                folder.path(),
                &format!("{target} --project {name} {options} --pixels-per-tile {tile}"),
            );
        };
        // The settings of this one have every action.
        export_project("game", "--preset all-multiply");
        let mut scenes = Vec::new();
        for (index, case) in cases.iter().enumerate() {
            fs::write(folder.path().join("level.toml"), &case.level_text).unwrap();
            export_project(
                &format!("game/{index}"),
                &format!("level.toml --preset {}", case.preset),
            );
            move_into_subfolder(&game, &index.to_string());
            scenes.push(format!("res://{index}/level.tscn"));
        }
        let (tally, outputs) = self.play_scenes(&game, cases, &scenes, set_up);
        for (case, output) in cases.iter().zip(outputs).filter(|(case, _)| !tally.has_strayed(case))
        {
            assert_eq!(output.contains(REACHED_GOAL), case.reaches_goal(), "{}", case.name);
        }
        tally
    }

    /// Plays each case in its scene of the project `game`. It also returns what each run printed.
    pub fn play_scenes(
        self,
        game: &Path,
        cases: &[Case],
        scenes: &[String],
        set_up: &SetUp,
    ) -> (Tally, Vec<String>) {
        let numbers: Value = set_up.numbers.iter().copied().collect();
        let describe = |(case, scene): (&Case, &String)| {
            let lines: Value = case.actions().lines().collect();
            json!({ "scene": scene, "lines": lines, "numbers": numbers, "as_in_a_game": set_up.is_as_in_a_game })
        };
        let runs: Value = cases.iter().zip(scenes).map(describe).collect();
        fs::write(game.join("runs.gd"), format!("var runs = {runs}\n")).unwrap();

        let output = self.run_script(game, include_str!("play.gd"));
        let outputs: Vec<_> = output.split("run res://").skip(1).map(str::to_owned).collect();
        assert_eq!(outputs.len(), cases.len(), "{output}");
        let mut tally = Tally::default();
        for (case, output) in cases.iter().zip(&outputs) {
            tally.add(case, output);
        }
        (tally, outputs)
    }
}

/// Makes the project in `game/name` a part of the one in `game`.
fn move_into_subfolder(game: &Path, name: &str) {
    fs::remove_file(game.join(name).join("project.godot")).unwrap();
    for scene in ["level.tscn", "player.tscn"] {
        let path = game.join(name).join(scene);
        let text = fs::read_to_string(&path).unwrap().replace("res://", &format!("res://{name}/"));
        fs::write(path, text).unwrap();
    }
}
