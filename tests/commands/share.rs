//! What is made to be read by other people: the diagnosis, the picture and the table.

use serde_json::{Value, json};

use super::Folder;

/// One jump, and a ledge that is too high.
const ROOM: &str = "##\n\n\n\n\n\nP...........G\n#####...#####";

#[test]
fn a_diagnosis_gives_numbers_that_set_takes_and_that_remove_the_complaint() {
    let folder = Folder::new();
    folder.write("presets.toml", "[tight]\n[stiff]\ncut_style = 'none'\n");
    let diagnosis = |args: &str| {
        let json: Value =
            serde_json::from_str(&folder.ok(&format!("measure --json {args}"))).unwrap();
        json["diagnosis"].clone()
    };
    assert_eq!(diagnosis("--preset tight"), json!([]));
    let found = &diagnosis("--preset stiff")[0];
    assert_eq!(found["complaint"], "no control of height");
    assert_eq!(found["try"], json!({ "cut_style": "multiply" }));
    assert_eq!(diagnosis("--preset stiff --set cut_style=multiply"), json!([]));
    assert!(folder.ok("measure --preset stiff").contains("Try: cut_style multiply."));
}

#[test]
fn the_picture_has_the_route_its_grades_and_what_is_out_of_reach() {
    let folder = Folder::new();
    folder.write("presets.toml", "['<b>&']");
    folder.write("room.txt", ROOM);
    folder.ok("check room.txt --svg room.svg");
    let svg = folder.read("room.svg");
    assert!(
        svg.contains("room.txt with &lt;b&gt;&amp;: pass") && svg.contains("<animateTransform")
    );
    assert_eq!(svg.matches(": easy (").count(), 2, "in the verdict, and on the jump");
    assert_eq!(svg.matches(">×</text>").count(), 2);
    assert_eq!(folder.run("check room.txt --svg room.txt").code, 2);
}

#[test]
fn the_table_has_a_row_for_each_check_and_keeps_the_exit_status() {
    let folder = Folder::new();
    folder.write("presets.toml", "[tight]\n['a|b']\njump_height = 0.1\ntime_to_apex = 0.05");
    folder.write("room.txt", ROOM);
    let ran = folder.run("check room.txt --markdown --preset tight --preset a|b");
    let rows: Vec<_> = ran.out.lines().collect();
    assert!(rows[2].starts_with("| room.txt | tight | pass | route found"), "{}", ran.out);
    assert!(
        rows[3].starts_with(r"| room.txt | a\|b | **FAIL** | no jump can reach"),
        "{}",
        ran.out
    );
    assert_eq!((ran.code, rows[5]), (1, "1 of 2 pass; 1 fail"));
}
