mod godot;
mod ldtk;
mod tiled;

use std::path::PathBuf;

use super::*;

/// A disk that has only these paths and texts.
struct Files<'a>(&'a [(&'a str, &'a str)]);

impl Disk for Files<'_> {
    fn read(&mut self, path: &Path) -> Result<String, FormatError> {
        self.peek(path).ok_or_else(|| FormatError::missing_file().in_file(path.display()))
    }

    fn peek(&self, path: &Path) -> Option<String> {
        self.0.iter().find(|(name, _)| Path::new(name) == path).map(|(_, text)| (*text).to_owned())
    }

    fn list(&self, folder: &Path, depth: usize) -> Result<Vec<PathBuf>, FormatError> {
        let is_inside = |path: &PathBuf| {
            path.strip_prefix(folder).is_ok_and(|inside| inside.iter().count() - 1 <= depth)
        };
        Ok(self.0.iter().map(|(name, _)| PathBuf::from(name)).filter(is_inside).collect())
    }
}

/// Imports the first of `files` with options as typed, and gives its grid with its things, and its notes, or the error.
fn import(files: &[(&str, &str)], options: &str) -> Result<(String, String), String> {
    let level = imported(files, options)?;
    let notes = level.source.notes.iter().map(ToString::to_string);
    let account: Vec<_> = notes.chain(level.source.assumed.iter().cloned()).collect();
    let thing = |thing: &crate::sim::Thing| {
        let [x, y, width, height] = [thing.at[0], thing.at[1], thing.size[0], thing.size[1]]
            .map(|tiles| (tiles * 100.0).round() / 100.0);
        format!("; {} {x},{y} {width}x{height}", thing.kind.name())
    };
    let things: String = level.things().iter().map(thing).collect();
    Ok((level.grid().trim_end().replace('\n', " ") + &things, account.join("\n")))
}

fn imported(files: &[(&str, &str)], options: &str) -> Result<AnnotatedLevel, String> {
    let pairs = options.split("--").filter_map(|option| option.trim().split_once(' '));
    let pairs: Vec<_> = pairs.map(|(flag, value)| (flag.to_owned(), value.to_owned())).collect();
    let options = Options::from_pairs(&pairs)?;
    assert_eq!(Options::from_pairs(&options.to_pairs()).as_ref(), Ok(&options));
    let read = &mut Files(files);
    let level = Project::open(Path::new(files[0].0), files[0].1, &options, read)
        .and_then(|project| project.level(project.choose(&options.rooms)?[0], &options, read));
    level.map_err(|error| error.in_file(files[0].0).to_string())
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[test]
fn names_mean_what_people_mean_by_them() {
    use crate::sim::Tile;
    use words::Sense;
    let cases = [
        (Some(Sense::Spawn), "mainPlayer;Player Spawn Point;player_1;PlayerStart2D"),
        (Some(Sense::Actor), "EnemySpawn;WaterDeep;Enemy_Spike;TeleportZone"),
        (
            Some(Sense::Tile(Tile::Hazard)),
            "spike_block;isLethal;Player Death Zones;Don't Touch;KillZone",
        ),
        (Some(Sense::Tile(Tile::Solid)), "CoinBlock;solid platform;Geometry;Walls"),
        (Some(Sense::Tile(Tile::Goal)), "LevelCompleteTrigger;ExitDoor;end_flag"),
        (Some(Sense::Scenery), "BackgroundDecor2;exit sign;no_collision;Bushes;Wall_shadows"),
        (Some(Sense::Mover), "MovingPlatform;Moving Platforms"),
        (None, "PlayerTrigger;Zones;Tile Layer 1;endless"),
    ];
    for (sense, names) in cases {
        for name in names.split(';') {
            assert_eq!(words::sense(name), sense, "{name}");
        }
    }
}

const LEGEND: &str = r#"{"tiles": {"X": ["solid"], "E": ["enemy", "hazard"], "|": ["passable", "climbable"],
    "T": ["solidtop", "passable", "moving"], "H": ["solid", "hazard"], "@": ["null"], "?": ["odd"]}}"#;

fn with_legend(grid: &str, options: &str) -> Result<(String, String), String> {
    import(&[("a.txt", grid), ("l.json", LEGEND)], &format!("--legend l.json {options}"))
}

#[test]
fn a_legend_drops_enemies_and_a_tall_level_runs_upwards() {
    let (grid, report) = with_legend("---\r\nT--\r\n--|\r\nH-E\r\nXXX\r\n", "").unwrap();
    assert_eq!(grid, "G.. =.. ..H ^P. ###");
    assert_has(
        &report,
        &["`E` enemy: left out", "far bottom: spawn", "`T` solidtop: one-way; in doubt"],
    );
    assert_eq!(with_legend("--\n-!", "").unwrap_err(), "a.txt:2: `!` in column 2 is not in l.json");
}

#[test]
fn off_the_screen_is_a_wall_and_under_a_pit_it_is_death() {
    let (grid, report) = with_legend("@@@@@\n--?--\n-----\nXX-XX\n@@@@@", "").unwrap();
    assert_eq!(grid, "##### ..... P...G ##.## ##^##");
    assert_has(&report, &["`?` odd: left out; in doubt, as its name is not understood"]);
}

#[test]
fn the_notes_say_what_was_written() {
    let (grid, report) =
        with_legend("-----\n--E|-\nXXXXX", "--map E=hazard --map |=goal --to 4,1").unwrap();
    assert_eq!(grid, "..... P.^.G #####");
    assert_has(&report, &["`E`: hazard", "the given end: goal", "`|`: scenery"]);
}

#[test]
fn our_own_levels_take_other_ends() {
    let level = [("a.txt", "P...G\n#####")];
    assert_eq!(import(&level, "--from right --to 1,1").unwrap().0, ".G.P. #####");
    assert_has(&import(&level, "--to 9,9").unwrap_err(), &["--to 9,9: that is outside"]);
    assert_has(&import(&level, "--to 2,0").unwrap_err(), &["no room there"]);
    assert_has(&import(&level, "--to spawn").unwrap_err(), &["the run starts there"]);
    assert_has(&import(&level, "--from rigth").unwrap_err(), &["did you mean `right`?"]);
}

#[test]
fn a_file_of_another_kind_is_refused_for_what_it_is() {
    let cases = [
        ("a.json", r#"{"ogmoVersion": "3"}"#, "an Ogmo level"),
        ("a.json", r#"{"tilewidth": 8}"#, "a Tiled tileset"),
        ("a.dat", "<?xml version='1.0'?><a/>", "this is XML"),
        ("a.tscn", "[gd_scene format=2]", "Godot 3"),
    ];
    for (name, text, kind) in cases {
        assert_has(&import(&[(name, text)], "").unwrap_err(), &[kind]);
    }
}

proptest::proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn no_damage_to_a_file_panics(which in 0..3_usize, edits in proptest::collection::vec((0..100_000_usize, 0..8_usize), 1..4)) {
        let mut files = [tiled::sample(), ldtk::sample(), godot::sample()][which].clone();
        for (place, change) in edits {
            let count = files.len();
            let text = &mut files[place % count].1;
            let digits: Vec<_> = text.match_indices(char::is_numeric).map(|(index, _)| index).collect();
            let Some(&at) = digits.get(place % digits.len().max(1)) else { continue };
            text.replace_range(at..=at, ["0", "-1", "", "99999999999", "1e38", "-1e300", "\"", "7"][change]);
        }
        let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_str())).collect();
        if let Ok(level) = imported(&files, "") {
            let again = crate::sim::Level::from_toml(&level.to_toml(&[])).unwrap();
            proptest::prop_assert_eq!((again.grid(), again.platforms()), (level.grid(), level.platforms()));
        }
    }
}
