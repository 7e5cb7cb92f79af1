use std::io::Write;

use base64::Engine;
use serde_json::json;

use super::{assert_has, import};

/// Tile 1 is plain. It has no `tilecount`, as in old versions.
const TILESET: &str = r#"<tileset name="t" tilewidth="16" tileheight="16">
  <tile id="1" class="OneWay"/>
  <tile id="2"><properties><property name="solid" value="false"/><property name="hurts" type="bool" value="true"/></properties></tile>
  <tile id="3"><objectgroup><object x="0" y="16"><polygon points="0,0 16,-16 16,0"/></object></objectgroup></tile>
  <tile id="4"><objectgroup><object x="0" y="9" width="16" height="7"/></objectgroup></tile>
</tileset>"#;

const ENDS: &str = r#"<objectgroup><object name="spawn" x="8" y="16"/><object type="Goal" x="72" y="16"/></objectgroup>"#;

fn map(layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="5" height="3" tilewidth="16" tileheight="16">
        <tileset firstgid="1" source="t.tsx"/>{layers}{ENDS}</map>"#
    )
}

/// A layer with these tiles in its two lower rows.
fn layer(name: &str, tiles: &str) -> String {
    let data = format!("00000{tiles}")
        .replace(' ', "")
        .chars()
        .map(String::from)
        .collect::<Vec<_>>()
        .join(",");
    format!(
        r#"<layer name="{name}" width="5" height="3"><data encoding="csv">{data}</data></layer>"#
    )
}

/// The two lower rows, and the report.
fn read(layers: &[String], options: &str) -> (String, String) {
    let (grid, report) =
        import(&[("a.tmx", &map(&layers.concat())), ("t.tsx", TILESET)], options).unwrap();
    (grid[6..].to_owned(), report)
}

fn objects(layer: &str, objects: &str) -> String {
    format!(r#"<objectgroup name="{layer}">{objects}</objectgroup>"#)
}

pub fn sample() -> Vec<(&'static str, String)> {
    let things = r#"<object name="lava" x="16" y="16" rotation="30"><polygon points="0,0 16,3 8,20"/></object>
        <object name="mover" gid="2" x="32" y="16" width="32" height="8"><properties><property name="path" type="object" value="9"/></properties></object>
        <object id="9" x="3" y="3"><polyline points="0,0 20,20"/></object>"#;
    vec![
        ("a.tmx", map(&(layer("Ground", "04250 11111") + &objects("Collision", things)))),
        ("t.tsx", TILESET.to_owned()),
    ]
}

#[test]
fn layers_that_collide_are_merged_and_scenery_is_skipped() {
    let ground = || layer("Ground", "00000 11011");
    let cases = [
        (
            vec![
                layer("Background", "11111 11111"),
                ground(),
                layer("Ladders", "01000 00000"),
                layer("Lava", "00000 00100"),
            ],
            ".H... ##^##",
            "layer Background (10): scenery",
        ),
        (vec![layer("Platforms", "00000 11011")], "..... ##.##", "layer Platforms (4): solid\n"),
        (
            vec![layer("Platforms", "00100 00000"), ground()],
            "..=.. ##.##",
            "layer Platforms: one-way; in doubt",
        ),
        (
            vec![layer("Background", "11111 00000"), layer("Foreground", "00000 11011")],
            "..... ##.##",
            "layer Foreground (4): solid; in doubt",
        ),
        (
            vec![ground(), layer("Foreground", "00100 00000")],
            "..... ##.##",
            "layer Foreground: left out; in doubt",
        ),
        (
            vec![ground(), layer("Stuff", "01300 00000")],
            "..^.. ##.##",
            "layer Stuff: left out; in doubt",
        ),
        (
            vec![layer("A", "00000 11011"), layer("B", "00100 00000")],
            "..#.. ##.##",
            "layer B: solid; in doubt",
        ),
    ];
    for (layers, expected, note) in cases {
        let (grid, report) = read(&layers, "");
        assert_eq!(grid, expected, "{report}");
        assert_has(&report, &[note]);
    }
    let three = [ground(), layer("B", "01000 00000"), layer("Spikes", "00010 00000")];
    let (grid, report) = read(&three, "--layer ground --layer B");
    assert_eq!(grid, ".#... ##.##");
    assert_has(&report, &["layer Spikes: left out"]);
    assert_eq!(read(&three, "--map B=spring --map Spikes=ignore").0, ".S... ##.##");
}

#[test]
fn a_tile_is_refined_by_its_label_and_its_shape() {
    let flipped = layer("Ground", "23459 11111").replace('9', &(4 | 1_u32 << 31).to_string());
    let (grid, report) = read(&[flipped], "");
    assert_eq!(grid, r"=^/.\ #####; solid 3,1 1x0.44");
    assert!(!report.contains("approximate"), "{report}");
}

#[test]
fn where_a_tileset_marks_what_collides_the_rest_is_empty() {
    let map = json!({
        "orientation": "orthogonal", "width": 5, "height": 2, "tilewidth": 8, "tileheight": 8,
        "tilesets": [{ "firstgid": 1, "tilewidth": 8, "tileheight": 8, "tileproperties": { "0": { "collides": true } } }],
        "layers": [{ "type": "tilelayer", "name": "x", "width": 5, "height": 2, "data": [2, 2, 2, 2, 2, 1, 1, 2, 1, 1] }],
    });
    assert_eq!(import(&[("a.json", &map.to_string())], "").unwrap().0, "P...G ##.##");
}

#[test]
fn objects_cover_what_the_editor_draws_and_no_thin_one_is_lost() {
    let cases = [
        (r#"<object x="1" y="31" width="46" height="17"/>"#, "..... .....; solid 0.06,0 2.88x1.06"),
        (r#"<object x="38" y="16" width="2" height="32"/>"#, "..... .....; solid 2.38,0 0.13x2"),
        (
            r#"<object x="48" y="16"><polyline points="0,0 0,32"/></object>"#,
            "..... .....; solid 2.99,0 0.02x2",
        ),
        (
            r#"<object x="16" y="48"><polygon points="0,0 40,-20 40,0"/></object>"#,
            "..... .....; slope-up 1,0 2.5x1.25",
        ),
        (
            r#"<object class="platform" x="16" y="17" width="32" height="31"/>"#,
            "..... .....; one-way 1,1.69 2x0.25",
        ),
        (
            r#"<object name="spike" x="28" y="44" width="8" height="4"/>"#,
            "..... .....; hazard 1.75,0 0.5x0.25",
        ),
        (r#"<object x="32" y="16" width="32" height="16" rotation="90"/>"#, ".#... .#..."),
        (r#"<object gid="3" x="16" y="48"/>"#, "..... .^..."),
    ];
    for (object, expected) in cases {
        assert_eq!(read(&[objects("Collision", object)], "").0, expected, "{object}");
    }
}

#[test]
fn a_template_gives_an_object_its_class_and_a_cycle_is_an_error() {
    let map = map(&objects("o", r#"<object template="t/a.tx" x="16" y="32"/>"#));
    let with = |template| import(&[("a.tmx", &map), ("t.tsx", TILESET), ("t/a.tx", template)], "");
    let spring = r#"<template><object class="spring" width="32" height="16"/></template>"#;
    assert_eq!(with(spring).unwrap().0, "P...G ..... .SS..");
    let cycle = with(r#"<template><object template="a.tx"/></template>"#).unwrap_err();
    assert_eq!(cycle, "t/a.tx: its templates refer to each other in a cycle");
}

#[test]
fn packed_data_is_read_and_never_unpacked_beyond_its_size() {
    let packed = |tiles: usize| {
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(&[vec![0; 40], [1, 0, 0, 0].repeat(tiles)].concat()).unwrap();
        let data = base64::prelude::BASE64_STANDARD.encode(encoder.finish().unwrap());
        let layer = format!(
            r#"<layer name="a" width="5" height="3"><data encoding="base64" compression="zlib"> {data} </data></layer>"#
        );
        import(&[("a.tmx", &map(&layer)), ("t.tsx", TILESET)], "")
    };
    assert_eq!(packed(5).unwrap().0, "P...G ..... #####");
    for tiles in [4, 1_000_000] {
        assert_has(&packed(tiles).unwrap_err(), &["damaged in the layer a"]);
    }
}

#[test]
fn a_broken_file_is_the_one_named() {
    let map = map(&layer("a", "00000 11111"));
    assert_eq!(import(&[("a.tmx", &map)], "").unwrap_err(), "t.tsx: there is no such file");
    assert!(
        import(&[("a.tmx", &map), ("t.tsx", "<tileset>\n<tile></tileset>")], "")
            .unwrap_err()
            .starts_with("t.tsx:2: ")
    );
}

#[test]
fn a_world_is_a_project_of_maps() {
    let world = json!({ "maps": [{ "fileName": "a.tmx", "x": 0, "y": 0 }, { "fileName": "b.tmx", "x": 80, "y": 0 }] });
    let map = map(&layer("a", "00000 11111")).replace(ENDS, "");
    let files =
        [("w.world", &*world.to_string()), ("a.tmx", &map), ("b.tmx", &map), ("t.tsx", TILESET)];
    assert_eq!(import(&files, "").unwrap().0, "....G P...G #####");
    assert_has(&import(&files, "--level b").unwrap().1, &["it is entered from a"]);
}
