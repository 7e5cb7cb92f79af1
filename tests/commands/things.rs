//! True edges, keys and moving things in rooms from other tools.

use serde_json::{Value, json};

use super::Folder;

/// A Tiled hall of 30 × 8 tiles of 16 px, with a floor at y = 112, a spawn and an exit.
fn hall(objects: &str) -> Folder {
    let group = format!(
        r#"<objectgroup><object name="Spawn" x="96" y="96" width="16" height="16"/>
        <object name="Exit" x="464" y="96" width="16" height="16"/>{objects}</objectgroup>"#
    );
    Folder::with_flat_room("game/hall.tmx", 8, &group)
}

fn outcome(folder: &Folder, options: &str) -> String {
    let ran = folder.run(&format!("check game --preset tight --json {options}"));
    let reports: Value = serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{}", ran.err));
    reports[0]["outcome"].as_str().unwrap().to_owned()
}

fn key_at(x: u32, inside: &str) -> String {
    format!(r#"<object id="8" name="Key" x="{x}" y="96" width="16" height="16">{inside}</object>"#)
}

const DOOR: &str = r#"<object id="7" name="Door" x="320" y="0" width="16" height="112"/>"#;

#[test]
fn a_wall_is_judged_by_its_true_height() {
    let wall = |pixels: u32| {
        hall(&format!(
            r#"<object name="Wall" x="200" y="{}" width="32" height="{pixels}"/>"#,
            112 - pixels
        ))
    };
    assert_eq!([52, 55].map(|pixels| outcome(&wall(pixels), "")), ["pass", "fail"]);
}

#[test]
fn the_spawn_is_not_moved_through_a_thin_wall() {
    let wall = r#"<object name="Wall" x="97" y="0" width="3" height="112"/>"#;
    assert_eq!(outcome(&hall(wall), ""), "pass");
    assert_eq!(outcome(&hall(&wall.replace("97", "108")), ""), "fail");
}

#[test]
fn a_property_that_refers_to_a_door_makes_a_key() {
    let link = r#"<properties><property name="opens" type="object" value="7"/></properties>"#;
    let outcomes = [16, 400].map(|x| outcome(&hall(&(key_at(x, link) + DOOR)), ""));
    assert_eq!(outcomes, ["pass", "fail"]);
}

#[test]
fn an_ldtk_reference_does_too() {
    let entity = |name: &str, x: u32, height: u32, fields: Value| json!({ "__identifier": name, "iid": name, "__pivot": [0, 1], "px": [x, 112], "width": 16, "height": height, "fieldInstances": fields });
    let outcomes = [16, 400].map(|x| {
        let link = json!([{ "__identifier": "opened_by", "__value": [{ "entityIid": "Lever" }] }]);
        let entities = [entity("Player", 96, 16, json!([])), entity("Exit", 464, 16, json!([])), entity("Lever", x, 16, json!([])), entity("Gate", 320, 112, link)];
        let ground = [vec![0; 210], vec![1; 30]].concat();
        let layers = json!([
            { "__identifier": "Entities", "__type": "Entities", "__gridSize": 16, "entityInstances": entities },
            { "__identifier": "Collisions", "__type": "IntGrid", "__cWid": 30, "__cHei": 8, "__gridSize": 16, "intGridCsv": ground },
        ]);
        let folder = Folder::new();
        let level = json!({ "identifier": "Hall", "pxWid": 480, "pxHei": 128, "layerInstances": layers });
        folder.write("game/world.ldtk", json!({ "defs": { "layers": [] }, "levels": [level] }).to_string());
        outcome(&folder, "")
    });
    assert_eq!(outcomes, ["pass", "fail"]);
}

#[test]
fn the_project_file_can_state_the_links() {
    for (x, expected) in [(16, "pass"), (400, "fail")] {
        let folder = hall(&(key_at(x, "") + DOOR));
        assert_eq!(outcome(&folder, ""), "unsure");
        folder.write("game/feellab.toml", "things.Door = 'until Key'");
        assert_eq!(outcome(&folder, ""), expected);
    }
    let folder = hall(&key_at(16, "").replace(r#"y="96""#, r#"y="0""#));
    assert_eq!(outcome(&folder, ""), "pass");
    folder.write("game/feellab.toml", "things.Exit = 'after Key'");
    assert_eq!(outcome(&folder, ""), "fail");
    folder.write("game/feellab.toml", "things.Exit = 'after Kye'");
    assert!(folder.run("check game").err.contains("`Kye` matches nothing"));
}

#[test]
fn an_end_or_an_object_that_is_named_still_waits_for_its_key() {
    let folder = hall(&key_at(16, "").replace(r#"y="96""#, r#"y="0""#));
    folder.write("game/feellab.toml", "things.Exit = 'after Key'");
    assert_eq!(outcome(&folder, "--to Exit"), "fail");
    assert_eq!(outcome(&folder, "--to Spawn --from 20,1 --reach Exit"), "fail");
}

#[test]
fn a_door_that_shuts_is_no_goal_and_an_odd_link_is_a_question() {
    let folder = hall(
        &(key_at(200, "")
            .replace(r#"y="96" width="16" height="16""#, r#"y="0" width="16" height="112""#)
            + DOOR),
    );
    folder.write("game/feellab.toml", "things.Door = 'after Key'");
    assert_eq!(outcome(&folder, ""), "fail");
    let link = r#"<properties><property name="opens" type="object" value="7"/></properties>"#;
    assert_eq!(outcome(&hall(&(key_at(16, link) + &DOOR.replace("Door", "Wall"))), ""), "unsure");
}

#[test]
fn each_spring_can_have_its_own_height() {
    let folder = hall(
        r#"<object name="Jelly" x="176" y="104" width="16" height="8"/><object name="Wall" x="208" y="0" width="16" height="112"/>"#,
    );
    let outcomes = [8, 4].map(|tiles| {
        folder.write("game/feellab.toml", format!("things.Jelly = 'spring {tiles}'"));
        outcome(&folder, "")
    });
    assert_eq!(outcomes, ["pass", "fail"]);
}

#[test]
fn a_route_that_depends_on_an_approximate_outline_is_unsure() {
    let peak = |width: u32| {
        hall(&format!(
            r#"<object name="Ground" x="200" y="112"><polygon points="0,0 {width},-88 {width},0"/></object>"#
        ))
    };
    assert_eq!(outcome(&peak(120), "--set jump_height=1 --set time_to_apex=0.2"), "pass");
    assert_eq!(outcome(&peak(20), ""), "unsure");
    assert_eq!(outcome(&peak(20), "--map Ground=as-is"), "pass");
    let boulder =
        hall(r#"<object name="Wall" x="200" y="88" width="24" height="24"><ellipse/></object>"#);
    assert_eq!(outcome(&boulder, ""), "pass");
}

#[test]
fn a_saw_follows_its_path_once_its_speed_is_known() {
    let folder = hall(
        r#"<object id="5" x="300" y="0"><polyline points="0,0 0,-64"/></object>
        <object name="Saw" x="300" y="0" width="16" height="112">
        <properties><property name="path" type="object" value="5"/></properties></object>"#,
    );
    assert_eq!(outcome(&folder, ""), "unsure");
    assert_eq!(outcome(&folder, "--map Saw=40px/s"), "pass");
    assert_eq!(outcome(&folder, "--map Saw=0px/s"), "fail");
}

#[test]
fn the_things_of_our_own_levels_can_be_named_and_drawn() {
    let folder = Folder::new();
    assert!(folder.ok("check doors --reach coin --from key --svg keys.svg").contains("pass"));
    assert_eq!(folder.read("keys.svg").matches(r#"attributeName="opacity""#).count(), 6);
    assert!(folder.ok("check doors --to key").contains("route found"));
}
