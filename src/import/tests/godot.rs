use super::{assert_has, import};

const TILES: &str = r#"[gd_resource type="TileSet" format=3]
[sub_resource type="TileSetAtlasSource" id="a"]
0:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)
1:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, 8, 8, -8, 8, 8)
2:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, 8, -8, 8, -4, -8, -4)
2:0/0/physics_layer_0/polygon_0/one_way = true
3:0/0 = 0
4:0/0/custom_data_0 = true
[resource]
custom_data_layer_0/name = "deadly"
sources/0 = SubResource("a")
"#;

const GAME: &str = r#"[gd_scene format=3]
[ext_resource type="PackedScene" path="res://rooms/one.tscn" id="1"]
[ext_resource type="PackedScene" path="res://gone/player.tscn" id="2"]
[sub_resource type="WorldBoundaryShape2D" id="w"]
[sub_resource type="RectangleShape2D" id="r"]
size = Vector2(16, 16)
[node name="Game" type="Node2D"]
[node name="One" parent="." instance=ExtResource("1")]
position = Vector2(160, 0)
[node name="Knight" parent="One" instance=ExtResource("2")]
position = Vector2(8, -4)
[node name="Killzone" type="Area2D" parent="."]
position = Vector2(0, 40)
[node name="Shape" type="CollisionShape2D" parent="Killzone"]
shape = SubResource("w")
[node name="Area" type="Area2D" parent="One" groups=["exit"]]
position = Vector2(104, -8)
[node name="Shape" type="CollisionShape2D" parent="One/Area"]
shape = SubResource("r")
"#;

/// A row of the tiles at these columns of the atlas, each with its flips.
const CELLS: [(u16, u16); 7] = [(0, 0), (1, 0), (1, 0x1000), (2, 0), (3, 0), (4, 0), (0, 0)];

fn room(node: &str) -> String {
    format!(
        "[gd_scene format=4]\n[ext_resource type=\"TileSet\" path=\"res://tiles.tres\" id=\"1\"]\n{node}\ntile_set = ExtResource(\"1\")"
    )
}

fn words() -> Vec<u16> {
    (0..).zip(CELLS).flat_map(|(column, (tile, flips))| [column, 0, 0, tile, 0, flips]).collect()
}

pub fn sample() -> Vec<(&'static str, String)> {
    let bytes: Vec<_> = [0]
        .into_iter()
        .chain(words())
        .flat_map(u16::to_le_bytes)
        .map(|byte| byte.to_string())
        .collect();
    let layer = format!(
        "[node name=\"Map\" type=\"TileMapLayer\"]\ntile_map_data = PackedByteArray({})",
        bytes.join(", ")
    );
    let files = [
        ("g/main/game.tscn", GAME.to_owned()),
        ("g/rooms/one.tscn", room(&layer)),
        ("g/tiles.tres", TILES.to_owned()),
    ];
    files.into_iter().chain([("g/project.godot", "config_version=5".to_owned())]).collect()
}

/// The sample, with the room's file changed.
fn with_room(text: Option<&str>) -> Result<(String, String), String> {
    let files = sample();
    let mut files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_str())).collect();
    files[1].1 = text.unwrap_or(files[1].1);
    import(&files, "")
}

#[test]
fn instanced_scenes_are_followed_to_the_map_and_the_player() {
    let (grid, report) = with_room(None).unwrap();
    assert_eq!(grid, r"P.....G #/\=.^# .......");
    assert!(!report.contains("in doubt"), "{report}");

    let numbers: Vec<_> = words()
        .chunks(2)
        .map(|pair| (i32::from(pair[0]) | i32::from(pair[1]) << 16).to_string())
        .collect();
    let old = format!(
        "[node name=\"Map\" type=\"TileMap\"]\nlayer_0/tile_data = PackedInt32Array({})",
        numbers.join(", ")
    );
    assert_eq!(with_room(Some(&room(&old))).unwrap().0, grid);
}

#[test]
fn a_cycle_or_a_fault_names_its_scene() {
    let cycle = "[gd_scene format=3]\n[ext_resource path=\"res://main/game.tscn\" id=\"1\"]\n[node name=\"A\" instance=ExtResource(\"1\")]";
    assert_eq!(
        with_room(Some(cycle)).unwrap_err(),
        "g/rooms/one.tscn: it instances g/main/game.tscn, which makes a cycle"
    );
    assert!(
        with_room(Some("[gd_scene format=3]\n[node name=\"A"))
            .unwrap_err()
            .starts_with("g/rooms/one.tscn:2: the file is damaged")
    );
}

#[test]
fn scenes_that_multiply_are_stopped() {
    let scene = |level: usize| {
        let copy = "[node name=\"A\" parent=\".\" instance=ExtResource(\"1\")]\n".repeat(10);
        let text = format!(
            "[gd_scene format=3]\n[ext_resource path=\"{}.tscn\" id=\"1\"]\n[node name=\"R\" type=\"Node\"]\n{copy}",
            level + 1
        );
        (format!("{level}.tscn"), text)
    };
    let files: Vec<_> = (0..12).map(scene).collect();
    let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    assert_has(&import(&files, "").unwrap_err(), &["too large"]);
}

#[test]
fn a_scene_outside_any_project_says_why_its_parts_are_missing() {
    let scene = "[gd_scene format=3]\n\
        [ext_resource type=\"PackedScene\" path=\"res://rooms/floor.tscn\" id=\"1\"]\n\
        [node name=\"Level\" type=\"Node2D\"]\n\
        [node name=\"Floor\" parent=\".\" instance=ExtResource(\"1\")]\n";
    let error = import(&[("rooms/a.tscn", scene)], "").unwrap_err();
    assert!(error.starts_with("rooms/a.tscn: no folder above it has a project.godot"), "{error}");
}
