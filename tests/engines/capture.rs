//! Capturing a real Godot character, and the lines that `apply` offers to add to it.

use std::fs;
use std::path::Path;

use feellab::{CutStyle, Params, Presets};

use super::{FEELLAB, run};

const SCENE: &str = r#"[gd_scene format=3]
[ext_resource type="Script" path="res://player.gd" id="1"]
[sub_resource type="RectangleShape2D" id="box"]
size = Vector2(12, 20)
[node name="Player" type="CharacterBody2D"]
script = ExtResource("1")
[node name="Shape" type="CollisionShape2D" parent="."]
shape = SubResource("box")
"#;

/// A plain character, with `snippet` pasted where its comments say.
fn script(snippet: &str) -> String {
    let (mut variables, mut steps) = (String::new(), String::new());
    let mut is_variable = false;
    for line in snippet.lines().skip_while(|line| !line.starts_with('#')) {
        if line.starts_with('#') {
            is_variable = line.ends_with("variables");
        } else if is_variable {
            variables = variables + line + "\n";
        } else {
            steps = steps + "\t" + line + "\n";
        }
    }
    format!(
        r#"extends CharacterBody2D
const PACE = 144.0
const JUMP_SPEED = -340.0
const GRAVITY = 1100.0
{variables}
func _physics_process(delta):
	velocity.x = PACE * Input.get_axis("ui_left", "ui_right")
	if not is_on_floor():
		velocity.y += GRAVITY * delta
	elif Input.is_action_just_pressed("ui_accept"):
		velocity.y = JUMP_SPEED
{steps}	move_and_slide()
"#
    )
}

fn capture(folder: &Path, snippet: &str) -> Params {
    fs::write(folder.join("project.godot"), "config_version=5\n").unwrap();
    fs::write(folder.join("player.tscn"), SCENE).unwrap();
    fs::write(folder.join("player.gd"), script(snippet)).unwrap();
    run(folder, FEELLAB, "capture . --pixels-per-tile 16");
    let presets = fs::read_to_string(folder.join("presets.toml")).unwrap();
    Presets::parse(&presets).unwrap().get("game").unwrap().params
}

#[test]
#[ignore = "it needs Godot 4"]
fn each_snippet_gives_a_plain_character_what_it_promises() {
    type Read = fn(&Params) -> f32;
    let cases: [(&str, Read, f32); 7] = [
        ("coyote_time=0.1", |got| got.coyote_time, 0.1),
        ("buffer_time=0.1", |got| got.buffer_time, 0.1),
        (
            "cut_style=multiply --set jump_cut=0.6",
            |got| if got.cut_style == CutStyle::Multiply { got.jump_cut } else { 0.0 },
            0.6,
        ),
        ("fall_multiplier=1.6", |got| got.fall_multiplier, 1.6),
        ("apex_multiplier=0.5", |got| got.apex_multiplier, 0.5),
        ("max_fall_speed=25", |got| got.max_fall_speed, 25.0),
        ("accel_time=0.2 --set decel_time=0.1", |got| got.accel_time + got.decel_time, 0.3),
    ];
    let plain = tempfile::tempdir().unwrap();
    let before = capture(plain.path(), "");
    assert!((before.max_speed - 9.0).abs() < 0.01 && before.cut_style == CutStyle::None);
    assert_eq!([before.coyote_time, before.buffer_time, before.fall_multiplier], [0.0, 0.0, 1.0]);

    let mut faults = Vec::new();
    for (sets, read, wanted) in cases {
        let snippet = run(plain.path(), FEELLAB, &format!("apply . --set {sets}"));
        let got = read(&capture(tempfile::tempdir().unwrap().path(), &snippet));
        if (got / wanted - 1.0).abs() > 0.1 {
            faults.push(format!("{sets} gave {got}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
