use serde_json::{Value, json};

use super::{assert_has, import, imported};

/// A room of 8-pixel tiles. Digits are values, and letters are entities.
fn room(name: &str, left: usize, rows: &str) -> Value {
    let rows: Vec<_> = rows.split(' ').collect();
    let columns = rows[0].len();
    let cells = rows.concat();
    let entity = |(index, letter)| {
        let kinds = [
            ('P', "Player"),
            ('^', "Spikes"),
            ('C', "Checkpoint"),
            ('M', "MovingPlatform"),
            ('Z', "Zork"),
        ];
        let (_, name) = kinds.into_iter().find(|&(known, _)| known == letter)?;
        let fields = json!([{ "__identifier": "to", "__value": (letter == 'M').then(|| json!({ "cx": 4, "cy": 0 })) }]);
        let px = [index % columns * 8 + 4, index / columns * 8 + 8];
        Some(
            json!({ "__identifier": name, "__pivot": [0.5, 1], "px": px, "width": 8, "height": 8, "fieldInstances": fields }),
        )
    };
    let entities: Vec<_> = cells.chars().enumerate().filter_map(entity).collect();
    let values: Vec<_> = cells.chars().map(|cell| cell.to_digit(10).unwrap_or(0)).collect();
    json!({
        "identifier": name, "worldX": 8 * left, "worldY": 0, "pxWid": 8 * columns, "pxHei": 8 * rows.len(),
        "layerInstances": [
            { "__identifier": "Things", "__type": "Entities", "__gridSize": 8, "entityInstances": entities },
            { "__identifier": "Map", "__type": "IntGrid", "__cWid": columns, "__cHei": rows.len(), "__gridSize": 8, "intGridCsv": values },
        ],
    })
}

fn project(rooms: &[Value]) -> String {
    let values = [(1, "dirt"), (2, "ladder"), (3, "Spikes"), (4, "oneWay_platform"), (5, "jelly")];
    let values =
        values.map(|(value, identifier)| json!({ "value": value, "identifier": identifier }));
    json!({ "defs": { "layers": [{ "identifier": "Map", "intGridValues": values }] }, "levels": rooms }).to_string()
}

fn one(rows: &str, options: &str) -> Result<(String, String), String> {
    import(&[("a.ldtk", &project(&[room("One", 0, rows)]))], options)
}

pub fn sample() -> Vec<(&'static str, String)> {
    vec![(
        "a.ldtk",
        project(&[room("One", 0, ".M... ..2.. P.^.. 11111"), room("Two", 5, "... ... ... 111")]),
    )]
}

#[test]
fn values_and_entities_are_read_by_name_and_can_be_mapped() {
    let rows = "..4.5.. ZP23^.. 1111111";
    let (grid, report) = one(rows, "").unwrap();
    assert_eq!(grid, "..=.#.. .PH^^.G #######");
    assert_has(&report, &["object Zork: left out; in doubt", "value jelly: solid; in doubt"]);
    let sure = imported(
        &[("a.ldtk", &project(&[room("One", 0, rows)]))],
        "--map jelly=spring --map zork=ignore --map 3=empty --to right",
    );
    let sure = sure.unwrap();
    assert_eq!(sure.grid(), "..=.S.G\n.PH.^.G\n#######\n");
    assert_eq!(sure.doubts().map(|note| &note.reading.name).collect::<Vec<_>>(), ["jelly"]);
}

#[test]
fn a_guessed_goal_is_the_far_end_and_never_beside_the_spawn() {
    assert_eq!(one("...... ....P. 111111", "").unwrap().0, "...... G...P. ######");
    assert_eq!(one("...... ....P. ...111", "").unwrap().0, "...... ....P. ...###");
}

#[test]
fn the_ends_can_be_named() {
    let rows = "...... .C..C. 111111";
    assert_eq!(one(rows, "--from Checkpoint --to checkpoint").unwrap().0, "...... .P..G. ######");
    assert_eq!(
        one(rows, "--from Checkpoint:2 --to Checkpoint:1").unwrap().0,
        "...... .G..P. ######"
    );
    assert_has(
        &one(rows, "--map Checkpoint=spawn").unwrap().1,
        &["Checkpoint: spawn; in doubt", "far right: goal; in doubt"],
    );
}

#[test]
fn a_moving_platform_shuttles_to_its_point() {
    let level = imported(&[("a.ldtk", &sample()[0].1)], "").unwrap();
    assert_eq!(level.platforms(), [crate::sim::Platform::new([1.0, 4.0], [4.0, 4.0], 1.0, 3.0)]);
}

#[test]
fn a_room_is_entered_and_left_by_what_is_open_on_both_sides() {
    let rooms = [
        room("A", 0, "111 ... P.. 111"),
        room("B", 3, "..... ..... ..... 11111"),
        room("C", 8, "... ... 1.. 111"),
    ];
    let files = [("a.ldtk", &*project(&rooms))];
    let middle = imported(&files, "--level b").unwrap();
    assert_eq!(middle.grid(), "....G\n....G\nP....\n#####\n");
    assert_eq!(middle.doubts().count(), 0);
    assert_eq!(import(&files, "--level B --from C --to A").unwrap().0, "..... G...P G.... #####");
}

#[test]
fn a_room_in_a_file_of_its_own_is_blamed_for_its_faults() {
    let stub =
        json!({ "identifier": "Two", "layerInstances": null, "externalRelPath": "a/Two.ldtkl" });
    let project = project(&[room("One", 50, "P.. 111"), stub]);
    let two = |text: &str, options| {
        import(&[("game/a.ldtk", &project), ("game/a/Two.ldtkl", text)], options)
    };
    assert_eq!(two(&room("Two", 0, ".... 1111").to_string(), "--level t*").unwrap().0, "P..G ####");
    assert!(
        two("{\n3", "--level Two")
            .unwrap_err()
            .starts_with("game/a/Two.ldtkl:2: this is not an LDtk level")
    );
    assert!(two("{", "").is_ok());
}
