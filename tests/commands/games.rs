//! A game's whole folder, and what a check says of it.

use serde_json::{Value, json};

use super::Folder;

const PLAYER: &str = r#"[gd_scene format=3 uid="uid://hero"]
[ext_resource type="Script" path="res://knight.gd" id="1"]
[node name="Knight" type="CharacterBody2D" groups=["damageable"]]
script = ExtResource("1")
"#;

/// A Godot scene of boxes: a floor from 0 to 320 px, the player at its left, and `more`.
fn level(more: &str) -> String {
    format!(
        r#"[gd_scene format=3]
[ext_resource type="PackedScene" uid="uid://hero" path="res://moved/away.tscn" id="1"]
[ext_resource type="Script" path="res://any.gd" id="2"]
[sub_resource type="RectangleShape2D" id="floor"]
size = Vector2(320, 16)
[sub_resource type="RectangleShape2D" id="wall"]
size = Vector2(16, 160)
[sub_resource type="RectangleShape2D" id="small"]
size = Vector2(16, 16)
[sub_resource type="Curve2D" id="way"]
_data = {{"points": PackedVector2Array(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 64, 0)}}
[node name="Level" type="Node2D"]
[node name="Knight" parent="." instance=ExtResource("1")]
position = Vector2(24, -1)
{}{more}"#,
        body("Slab", "StaticBody2D", [160, 8], "floor", "")
    )
}

fn body(name: &str, kind: &str, [x, y]: [i32; 2], shape: &str, fields: &str) -> String {
    format!(
        "[node name=\"{name}\" type=\"{kind}\" parent=\".\"]\nposition = Vector2({x}, {y})\n{fields}\n\
         [node name=\"S\" type=\"CollisionShape2D\" parent=\"{name}\"]\nshape = SubResource(\"{shape}\")\n"
    )
}

pub fn area(name: &str, place: [i32; 2]) -> String {
    body(name, "Area2D", place, "small", "")
}

pub fn game(levels: &[(&str, String)]) -> Folder {
    let folder = Folder::new();
    folder.write("game/project.godot", "config_version=5\n");
    folder.write("game/knight.tscn", PLAYER);
    folder.write(
        "game/knight.gd",
        "extends CharacterBody2D\nvar way = Input.get_axis(\"a\", \"b\")\n",
    );
    folder.write(
        "game/tiles.tres",
        "[gd_resource format=3]\n[sub_resource type=\"TileSetAtlasSource\" id=\"1\"]\n",
    );
    for (name, more) in levels {
        folder.write(&format!("game/{name}.tscn"), level(more));
    }
    folder
}

fn checked(folder: &Folder, options: &str) -> (i32, Value) {
    let ran = folder.run(&format!("check game --json {options}"));
    (ran.code, serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{}", ran.err)))
}

#[test]
fn a_folder_gives_its_levels_and_a_broken_one_is_one_row() {
    let door = area("Door", [296, -8]);
    let folder = game(&[("a", door.clone()), ("addons/x/demo", door.clone()), ("build/a", door)]);
    folder.write("game/menu.tscn", "[gd_scene format=3]\n[node name=\"M\" type=\"Control\"]\n");
    folder.write("game/broken.tmx", "<map");
    let (code, rooms) = checked(&folder, "");
    assert_eq!((code, rooms.as_array().unwrap().len()), (2, 2), "{rooms}");
    assert_eq!([&rooms[0]["outcome"], &rooms[1]["outcome"]], ["unsure", "error"]);
    assert!(
        rooms[0]["findings"][0]["fix"]
            .as_str()
            .unwrap()
            .starts_with(r#"rooms."a.tscn".to = "Door""#)
    );
    let account = folder.ok("import game");
    for part in
        ["object Door: goal; in doubt", "menu.tscn: it has no ground", "it belongs to an add-on"]
    {
        assert!(account.contains(part), "{account}");
    }
}

#[test]
fn a_wall_counts_only_on_the_players_layers_and_a_script_is_never_passed_over() {
    let wall = |fields| {
        body("Wall", "StaticBody2D", [168, -80], "wall", fields) + &area("Goal", [296, -8])
    };
    let thing = body("Whatsit", "Area2D", [104, -8], "small", "script = ExtResource(\"2\")");
    let folder = game(&[("a", wall("")), ("b", wall("collision_layer = 4") + &thing)]);
    let (_, rooms) = checked(&folder, "");
    assert_eq!(
        [&rooms[0]["found"], &rooms[0]["impossible"], &rooms[1]["found"]],
        [false, false, true]
    );
    assert_eq!(rooms[0]["unproved"][0], "tight is not your character");
    assert_eq!(rooms[1]["ignored"], json!(["object Whatsit"]));
}

#[test]
fn a_platform_on_a_path_moves_along_it() {
    let path = "[node name=\"P\" type=\"Path2D\" parent=\".\"]\nposition = Vector2(72, -40)\ncurve = SubResource(\"way\")\n\
                [node name=\"F\" type=\"PathFollow2D\" parent=\"P\"]\n\
                [node name=\"Raft\" type=\"AnimatableBody2D\" parent=\"P/F\"]\n\
                [node name=\"S\" type=\"CollisionShape2D\" parent=\"P/F/Raft\"]\nshape = SubResource(\"small\")\n";
    let level = game(&[("a", path.to_owned())]).ok("import game -o -");
    assert!(level.contains("kind = \"solid\"\nat = [4, 3]\npath = [[8, 3]]"), "{level}");
    let level = game(&[("a", format!("{path}one_way_collision = true\n"))]).ok("import game -o -");
    assert!(level.contains("from = [4, 4]\nto = [8, 4]"), "{level}");
}

#[test]
fn every_object_to_reach_is_named_and_a_baseline_fails_only_on_a_loss() {
    let coins =
        [("Coin1", -8), ("Coin2", -56), ("Coin3", -200)].map(|(name, y)| area(name, [104, y]));
    let folder = game(&[("a", coins.concat())]);
    let (code, rooms) = checked(&folder, "--reach coin");
    let found: Vec<_> =
        rooms[0]["reach"].as_array().unwrap().iter().map(|coin| &coin["found"]).collect();
    assert_eq!((code, json!(found)), (1, json!([true, true, false])));
    assert!(folder.run("check game --reach gem").err.contains("no room has an object"));

    folder.write("before.json", rooms.to_string());
    folder.ok("check game --reach coin --baseline before.json");
    let ran = folder.run("check game --reach coin --baseline before.json --set jump_height=1");
    assert!(ran.code == 1 && ran.out.contains("Coin2 at 104,-56px is out of reach"), "{}", ran.out);
}

#[test]
fn a_baseline_notices_a_lost_route_and_a_lower_grade() {
    let folder = Folder::new();
    folder.write("before.json", folder.ok("check gap.txt --json"));
    for (speed, code, words) in
        [(10.0, 0, "Nothing is worse"), (5.0, 1, "was easy, and is"), (2.0, 1, "route is lost")]
    {
        let ran =
            folder.run(&format!("check gap.txt --baseline before.json --set max_speed={speed}"));
        assert!(ran.code == code && ran.out.contains(words), "{}", ran.out);
    }
}

#[test]
fn a_pit_is_a_trap_unless_it_has_a_way_out_or_a_way_to_die() {
    let folder = Folder::new();
    for (depth, bottom, traps) in [
        (6, "...", json!([{ "column": 4, "row": 1 }])),
        (6, "..^", json!([])),
        (1, "...", json!([])),
    ] {
        folder.write(
            "pit.txt",
            format!("P.......G\n{}###{bottom}###\n#########", "###...###\n".repeat(depth)),
        );
        assert_eq!(folder.json("check pit.txt --json")[0]["traps"], traps);
    }
}

/// One game object with a transform, and components as `Class:\n  field: value`.
fn object(id: u32, name: &str, [x, y]: [f32; 2], components: &[&str]) -> String {
    let owner = format!("  m_GameObject: {{fileID: {id}}}\n");
    let place = format!(
        "Transform:\n  m_Father: {{fileID: 0}}\n  m_LocalPosition: {{x: {x}, y: {y}, z: 0}}"
    );
    let parts = (id + 1..).zip([place.as_str()].into_iter().chain(components.iter().copied()));
    let parts: Vec<_> =
        parts.map(|(id, part)| format!("--- !u!4 &{id}\n{part}\n{owner}")).collect();
    format!("--- !u!1 &{id}\nGameObject:\n  m_Name: {name}\n{}", parts.concat())
}

fn instance(x: f32) -> String {
    format!(
        "--- !u!1001 &900\nPrefabInstance:\n  m_SourcePrefab: {{fileID: 100100000, guid: 0e12, type: 3}}\n  m_Modification:\n    \
         m_TransformParent: {{fileID: 0}}\n    m_Modifications:\n    - target: {{fileID: 11, guid: 0e12, type: 3}}\n      \
         propertyPath: m_LocalPosition.x\n      value: {x}\n--- !u!4 &901 stripped\nTransform:\n  m_PrefabInstance: {{fileID: 900}}\n"
    )
}

#[test]
fn a_unity_scene_is_read_through_its_prefabs() {
    let folder = Folder::new();
    let tiles = (0..6).map(|x| {
        format!(
            "\n  - first: {{x: {x}, y: -1, z: 0}}\n    second:\n      m_AllTileFlags: 2147483649"
        )
    });
    let map = format!("Tilemap:\n  m_Tiles:{}", tiles.collect::<String>());
    let unit = |more: &str| format!("BoxCollider2D:\n  m_Size: {{x: 1, y: 1}}{more}");
    let scene = [
        object(10, "Land", [0.0, 0.0], &[&map, "TilemapCollider2D:\n  m_Enabled: 1"]),
        object(20, "Sky", [0.0, 2.0], &[&map]),
        object(30, "Player", [0.5, 0.5], &["Rigidbody2D:\n  m_BodyType: 0", &unit("")]),
        object(
            40,
            "Shelf",
            [2.5, 1.5],
            &[&unit("\n  m_UsedByEffector: 1"), "PlatformEffector2D:\n  m_UseOneWay: 1"],
        ),
        instance(5.5),
    ];
    folder.write("game/Assets/One.unity", format!("%YAML 1.1\n{}", scene.concat()));
    folder.write("game/Assets/Exit.prefab.meta", "guid: 0e12\n");
    let exit = object(10, "Exit", [0.0, 0.5], &[&unit("\n  m_IsTrigger: 1")]);
    folder.write("game/Assets/Exit.prefab", format!("%YAML 1.1\n{exit}"));
    assert!(folder.ok("import game --level One").starts_with("..=...\nP....G\n######\n"));

    folder.write("game/Assets/Exit.prefab", format!("%YAML 1.1\n{exit}{}", instance(0.0)));
    assert!(folder.ok("import game").contains("makes a cycle"));
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_is_named() {
    let folder = game(&[("a", String::new())]);
    std::os::unix::fs::symlink(".", folder.0.path().join("game/again")).unwrap();
    assert!(folder.run("check game").err.contains("again makes a loop"));
}

#[test]
fn a_tile_has_the_values_of_its_class_and_turns_over_with_its_flips() {
    let folder = Folder::new();
    let classes = json!({ "propertyTypes": [{ "name": "Goo", "members": [{ "name": "deadly", "type": "bool", "value": true }] }] });
    folder.write("game/game.tiled-project", classes.to_string());
    folder.write(
        "game/maps/a.tmx",
        r#"<map orientation="orthogonal" width="5" height="2" tilewidth="8" tileheight="8">
<tileset firstgid="1" tilewidth="8" tileheight="8"><tile id="1" type="SlopeUp"/><tile id="2" type="Goo"/></tileset>
<layer name="Ground" width="5" height="2"><data encoding="csv">0,2,2147483650,3,0,1,1,1,1,1</data></layer></map>"#,
    );
    assert!(folder.ok("import game --level a").starts_with("P/\\^G\n"));
}
