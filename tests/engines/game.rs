//! A small Godot 4 game in a folder of its own, for `capture` and `apply` to run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use feellab::{Params, Presets};

/// A character with no assists, among numbers that look like its own and do not move it.
pub const PLAYER: &str = r#"extends CharacterBody2D

const PACE = 144.0
const HUD_WIDTH = 144.0
const STOMP_BOUNCE = -340.0
@export_range(-500.0, -100.0) var leap: float = -340.0
const GRAVITY = 1100.0

func _physics_process(delta: float) -> void:
	velocity.x = PACE * Input.get_axis("ui_left", "ui_right")
	if not is_on_floor():
		velocity.y += GRAVITY * delta
	elif Input.is_action_just_pressed("ui_accept"):
		velocity.y = leap
	move_and_slide()
"#;

const SETTINGS: &str = r#"config_version=5
[application]
config/name="Hop"
run/main_scene="res://level.tscn"
[physics]
3d/default_gravity=1100.0
"#;

const PLAYER_SCENE: &str = r#"[gd_scene format=3]
[ext_resource type="Script" path="res://player.gd" id="1"]
[sub_resource type="RectangleShape2D" id="box"]
size = Vector2(12, 20)
[node name="Player" type="CharacterBody2D"]
script = ExtResource("1")
[node name="Shape" type="CollisionShape2D" parent="."]
shape = SubResource("box")
"#;

/// The player's node comes last, so that a line which is added belongs to it.
pub const LEVEL: &str = r#"[gd_scene format=3]
[ext_resource type="PackedScene" path="res://player.tscn" id="1"]
[sub_resource type="RectangleShape2D" id="ground"]
size = Vector2(640, 32)
[node name="Level" type="Node2D"]
[node name="Ground" type="StaticBody2D" parent="."]
position = Vector2(320, 176)
[node name="Shape" type="CollisionShape2D" parent="Ground"]
shape = SubResource("ground")
[node name="Player" parent="." instance=ExtResource("1")]
position = Vector2(88, 150)
"#;

/// The script of an area that does `what` when the player enters it.
pub fn on_entry(what: &str) -> String {
    format!(
        "func _ready():\n\tbody_entered.connect(func(body):\n\t\tif body is CharacterBody2D:\n\t\t\t{what})"
    )
}

pub const KILL: &str = "get_tree().reload_current_scene.call_deferred()";
pub const LEAVE: &str = "get_tree().change_scene_to_file.call_deferred(\"res://won.tscn\")";

/// A home folder, with the game in its folder `game`.
pub struct Game(tempfile::TempDir);

impl Game {
    pub fn new(player: &str) -> Self {
        let game = Self(tempfile::tempdir().unwrap());
        fs::create_dir(game.path("")).unwrap();
        game.write("project.godot", SETTINGS);
        game.write("player.tscn", PLAYER_SCENE);
        game.write("level.tscn", LEVEL);
        game.write("player.gd", player);
        game.write("won.tscn", "[gd_scene format=3]\n[node name=\"Won\" type=\"Control\"]\n");
        game
    }

    pub fn captured(player: &str) -> Self {
        let game = Self::new(player);
        game.capture();
        game
    }

    pub fn home(&self) -> &Path {
        self.0.path()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home().join("game").join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Each file by its name, without the surveys. It fails if the game has gained any other folder.
    pub fn files(&self) -> BTreeMap<String, String> {
        let entries = fs::read_dir(self.path("")).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names
            .filter(|name| name != "feellab")
            .map(|name| (name.clone(), self.read(&name)))
            .collect()
    }

    /// Adds a node to a scene that is like [`LEVEL`]. `sides` are its left, top, width and height in pixels.
    pub fn add(&self, scene: &str, name: &str, kind: &str, sides: [i32; 4], script: &str) {
        let [left, top, width, height] = sides;
        let [x, y] = [left + width / 2, top + height / 2];
        self.write(&format!("{name}.gd"), &format!("extends {kind}\n{script}\n"));
        let resources = format!(
            "[ext_resource type=\"Script\" path=\"res://{name}.gd\" id=\"{name}\"]\n\
             [sub_resource type=\"RectangleShape2D\" id=\"{name}\"]\nsize = Vector2({width}, {height})\n[sub_resource"
        );
        let text = self.read(scene);
        let (head, rest) = text.split_once("[sub_resource").unwrap();
        let (script, shape) = resources.split_once('\n').unwrap();
        let node = format!(
            "[node name=\"{name}\" type=\"{kind}\" parent=\".\"]\nposition = Vector2({x}, {y})\nscript = ExtResource(\"{name}\")\n\
             [node name=\"Shape\" type=\"CollisionShape2D\" parent=\"{name}\"]\nshape = SubResource(\"{name}\")\n"
        );
        self.write(scene, &format!("{head}{script}\n{shape}{rest}{node}"));
    }

    /// The exit status of `feellab`, and all that it said.
    pub fn run(&self, args: &str) -> (i32, String) {
        let folders = ["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"];
        let output = Command::new(env!("CARGO_BIN_EXE_feellab"))
            .args(args.split_whitespace())
            .current_dir(self.home())
            .envs(folders.map(|key| (key, self.home())))
            .output()
            .unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (output.status.code().unwrap(), said)
    }

    #[track_caller]
    pub fn ok(&self, args: &str) -> String {
        let (status, said) = self.run(args);
        assert_eq!(status, 0, "{args}: {said}");
        said
    }

    /// What it says, once it has saved the preset.
    #[track_caller]
    pub fn capture(&self) -> String {
        self.ok("capture game --pixels-per-tile 16")
    }

    pub fn preset(&self) -> Params {
        Presets::parse(&self.read("presets.toml")).unwrap().get("game").unwrap().params
    }
}
