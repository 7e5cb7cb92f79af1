use serde_json::json;

use super::*;

/// Imports the first of `files`, and gives its grid and its report, or the error.
fn import(files: &[(&str, &str)], options: &Options) -> Result<(String, String), String> {
    let mut read = |path: &Path| {
        let found = files.iter().find(|(name, _)| Path::new(name) == path);
        found
            .map(|(_, text)| (*text).to_owned())
            .ok_or_else(|| FormatError::new(None, "missing").in_file(path.display()))
    };
    let imported = any_level(Path::new(files[0].0), files[0].1, options, &mut read)
        .map_err(|error| error.to_string())?;
    let report = [imported.read_as, imported.ignored, imported.assumed]
        .map(|part| part.join("; "))
        .join(" | ");
    Ok((imported.level.grid(), report))
}

fn ldtk_level(name: &str, grids: &[&str], with_player: bool) -> serde_json::Value {
    let entity = |name, x| json!({ "__identifier": name, "__pivot": [0.5, 1], "px": [x, 16], "width": 12, "height": 12 });
    let entities = [entity("EnemySpawn", 4), entity("Player", 12)];
    let mut layers = vec![
        json!({ "__identifier": "Things", "__type": "Entities", "entityInstances": entities[..=usize::from(with_player)] }),
    ];
    layers.extend(grids.iter().map(|grid| {
        json!({
            "__identifier": grid, "__type": "IntGrid", "__cWid": 5, "__cHei": 3, "__gridSize": 8,
            "intGridCsv": [0, 0, 4, 0, 0,  0, 0, 2, 3, 0,  1, 1, 1, 1, 1],
        })
    }));
    json!({ "identifier": name, "layerInstances": layers })
}

fn ldtk_project(levels: &[serde_json::Value]) -> String {
    let values = [(1, "dirt"), (2, "ladder"), (3, "Spikes"), (4, "oneWay_platform")];
    let values =
        values.map(|(value, identifier)| json!({ "value": value, "identifier": identifier }));
    json!({ "defs": { "layers": [{ "identifier": "Map", "intGridValues": values }] }, "levels": levels }).to_string()
}

#[test]
fn ldtk_values_are_read_by_name_and_can_be_overridden() {
    let project = ldtk_project(&[ldtk_level("One", &["Map"], true)]);
    let (grid, report) = import(&[("a.ldtk", &project)], &Options::default()).unwrap();
    assert_eq!(grid, "..=..\n.P.^G\n#####\n");
    assert!(
        report.contains("| value ladder; entity EnemySpawn | no goal, so took the last place"),
        "{report}"
    );

    let options = Options {
        map: ["Ladder=one-way", "3=empty"].map(|text| parse_mapping(text).unwrap()).into(),
        ..Options::default()
    };
    assert_eq!(import(&[("a.ldtk", &project)], &options).unwrap().0, "..=..\n.P=.G\n#####\n");
    let options =
        Options { map: vec![parse_mapping("lader=solid").unwrap()], ..Options::default() };
    assert!(
        import(&[("a.ldtk", &project)], &options).unwrap_err().contains("did you mean `ladder`?")
    );
}

#[test]
fn an_ldtk_level_may_have_a_file_of_its_own() {
    let stub =
        json!({ "identifier": "Two", "layerInstances": null, "externalRelPath": "a/Two.ldtkl" });
    let (project, level) = (
        ldtk_project(&[ldtk_level("One", &["Map"], true), stub]),
        ldtk_level("Two", &["Map"], false).to_string(),
    );
    let options = Options { project_level: Some("two".into()), ..Options::default() };
    let (grid, report) =
        import(&[("game/a.ldtk", &project), ("game/a/Two.ldtkl", &level)], &options).unwrap();
    assert_eq!(grid, "..=..\nP..^G\n#####\n");
    assert!(
        report
            .contains("no spawn, so took the first place to stand from the left: column 0, row 1"),
        "{report}"
    );
}

#[test]
fn an_ambiguous_layer_names_the_choices() {
    let project = ldtk_project(&[ldtk_level("One", &["Map", "Zones"], true)]);
    assert!(
        import(&[("a.ldtk", &project)], &Options::default())
            .unwrap_err()
            .ends_with("Give --layer, with one of Map, Zones")
    );
    assert!(
        import(
            &[("a.ldtk", &project)],
            &Options { layer: Some("map".into()), ..Options::default() }
        )
        .is_ok()
    );
}

const TILESET: &str = r#"<tileset name="t" tilewidth="16" tileheight="16" tilecount="4" columns="4">
  <image source="t.png" width="64" height="16"/>
  <tile id="1" class="OneWay"/>
  <tile id="2"><properties>
    <property name="collides" type="bool" value="true"/><property name="hazard" type="bool" value="true"/>
  </properties></tile>
  <tile id="3"><properties><property name="solid" type="bool" value="false"/></properties></tile>
</tileset>"#;

fn tmx(infinite: u8, data: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="5" height="3" tilewidth="16" tileheight="16" infinite="{infinite}">
          <tileset firstgid="1" source="t.tsx"/>
          <group name="World"><layer name="Tiles" width="5" height="3"><data encoding="csv">{data}</data></layer></group>
          <objectgroup name="Objects">
            <object name="spawn" x="24" y="32"><point/></object>
            <object type="Goal" x="64" y="0" width="16" height="32"/>
            <object name="bat" x="0" y="0"/>
          </objectgroup>
        </map>"#
    )
}

#[test]
fn tiled_tiles_are_read_by_class_and_property() {
    const DATA: &str = "0,0,2,0,0, 4,0,0,3,0, 1,1,1,1,1";
    let (grid, report) =
        import(&[("a.tmx", &tmx(0, DATA)), ("t.tsx", TILESET)], &Options::default()).unwrap();
    assert_eq!(grid, "..=.G\n.P.^G\n#####\n");
    assert!(report.ends_with("| tile passable; object bat | "), "{report}");

    let chunk = format!(r#"<chunk x="0" y="0" width="5" height="3">{DATA}</chunk>"#);
    let (endless, _) =
        import(&[("a.tmx", &tmx(1, &chunk)), ("t.tsx", TILESET)], &Options::default()).unwrap();
    assert_eq!(
        endless.lines().take(3).map(|row| &row[..5]).collect::<Vec<_>>(),
        grid.lines().collect::<Vec<_>>()
    );
}

#[test]
fn a_damaged_map_is_a_message() {
    let error = |files: &[(&str, &str)]| import(files, &Options::default()).unwrap_err();
    assert!(error(&[("a.tmx", &tmx(0, "1,1")), ("t.tsx", TILESET)]).contains("the map is damaged"));
    assert_eq!(error(&[("a.tmx", &tmx(0, "1"))]), "t.tsx: missing");
    assert!(
        error(&[("a.ldtk", "{\n\"defs\": 3}")]).starts_with("line 2: this is not an LDtk project")
    );
}

#[test]
fn a_legend_drops_enemies_and_a_tall_level_runs_upwards() {
    let legend = r#"{"tiles": {"X": ["solid"], "-": ["passable", "empty"], "E": ["enemy", "hazard"],
        "T": ["solidtop", "passable"], "H": ["solid", "hazard"]}}"#;
    let options = Options { legend: Some("l.json".into()), ..Options::default() };
    let (grid, report) =
        import(&[("a.txt", "---\r\nT--\r\n---\r\nH-E\r\nXXX\r\n"), ("l.json", legend)], &options)
            .unwrap();
    assert_eq!(grid, "G..\n=..\n...\n^P.\n###\n");
    assert!(report.contains("| `E` enemy |") && report.contains("from the bottom"), "{report}");
    assert_eq!(
        import(&[("a.txt", "--\n-?"), ("l.json", legend)], &options).unwrap_err(),
        "line 2: `?` in column 2 is not in l.json"
    );
}
