//! `metrics`, `sweep` and `tune`, each held to what `check` says.

use serde_json::json;

use super::Folder;

const WIDE_GAP: &str = "P.............................G\n############.......############\n";

#[test]
fn the_metrics_sheet_comes_as_json_a_picture_and_a_level() {
    let folder = Folder::new();
    let sheet = folder.json("metrics --json -o sheet.svg --practice practice.toml");
    assert!(
        sheet["jumps"].as_array().unwrap().contains(&json!({ "gap": 7, "rise": 0, "window": 7 }))
    );
    assert_eq!((&sheet["preset"], &sheet["highest_wall"]), (&json!("tight"), &json!(3)));
    assert!(folder.read("sheet.svg").contains(">27</text>"));
    folder.ok("check practice.toml");
    assert_eq!(folder.run("metrics --practice practice.toml").code, 2);
    assert!(folder.ok("metrics --set accel_time=0.5").contains("Pushing the other way takes"));
}

#[test]
fn a_sweep_says_what_check_says_at_each_value() {
    let folder = Folder::new();
    folder.write("wide.txt", WIDE_GAP);
    let sweep = folder.json("sweep wide.txt max_speed=7..10:1.5 --json");
    for (point, value) in sweep.as_array().unwrap().iter().zip([7.0, 8.5, 10.0]) {
        let checked = folder.run(&format!("check wide.txt --json --set max_speed={value}"));
        let checked: serde_json::Value = serde_json::from_str(&checked.out).unwrap();
        assert_eq!(point["value"].as_f64(), Some(value));
        assert_eq!(
            (&point["found"], &point["window"]),
            (&checked[0]["found"], &checked[0]["jumps"][0]["window"])
        );
    }
    assert!(
        folder
            .ok("sweep wide.txt max_speed=6..9:3 jump_height=3.2..3.2")
            .contains("6    ×\n9    7\n")
    );
    for slip in [
        "max_speed=0..3",
        "max_speed=3",
        "cut_style=0..1",
        "max_speed=1..400:0.01",
        "dashes=0..1:0.5",
    ] {
        assert_eq!(folder.run(&format!("sweep wide.txt {slip}")).code, 2, "{slip}");
    }
}

#[test]
fn tune_prints_the_least_change_that_passes() {
    let folder = Folder::new();
    folder.write("wide.txt", WIDE_GAP);
    let tuned = folder.ok("tune wide.txt gap.txt --min-window 12 --vary max_speed");
    assert!(tuned.contains("max_speed = 10  # was 9"), "{tuned}");
    folder.write("tuned.toml", tuned);
    folder.ok("check wide.txt gap.txt --presets tuned.toml --min-window 12");
    assert_eq!(folder.run("check wide.txt --set max_speed=9.5 --min-window 12").code, 1);

    folder.write("tuned.toml", folder.ok("tune gap.txt --min-window 6 --max-window 9"));
    folder.ok("check gap.txt --presets tuned.toml --min-window 6");
    assert_eq!(folder.run("check gap.txt --presets tuned.toml --min-window 10").code, 1);

    let none = folder.run("tune gap.txt wide.txt --min-window 20 --vary corner_correction");
    assert!(
        none.code == 1
            && none.out.contains("[tuned]")
            && none.err.contains("wide.txt is in the way"),
        "{}",
        none.err
    );
}

#[test]
fn a_command_that_hides_a_level_says_how_to_open_it() {
    let folder = Folder::new();
    folder.write("metrics", WIDE_GAP);
    assert!(folder.run("metrics").err.contains("`feellab play metrics` opens the level"));
}

#[test]
fn a_preset_that_is_appended_twice_gets_a_free_name() {
    let folder = Folder::new();
    folder.write("presets.toml", "[tight]\nmax_speed = 9");
    let commands = [
        "fit max_speed=8",
        "tune gap.txt --min-window 6",
        "fit max_speed=7 --name hero",
        "export --to toml",
    ];
    for command in commands.into_iter().flat_map(|command| [command; 2]) {
        let file = std::fs::File::options().append(true).open(folder.0.path().join("presets.toml"));
        let output = folder.command(command).stdout(file.unwrap()).output().unwrap();
        assert!(output.status.success(), "{command}");
    }
    let table: toml::Table = folder.read("presets.toml").parse().unwrap();
    let names: Vec<_> = table.keys().map(String::as_str).collect();
    assert_eq!(names.join(" "), "tight fitted fitted-2 tuned tuned-2 hero hero-2 tight-2 tight-3");
    assert!(folder.ok("fit max_speed=8").starts_with("[fitted-3]"));
    assert!(folder.ok("fit max_speed=8 --name hero").starts_with("[hero]"));
}

#[test]
fn the_run_chart_and_the_advice_go_by_seconds_at_any_tick_rate() {
    let folder = Folder::new();
    let falls = "--set max_fall_speed=30 --set fall_multiplier=1 --set time_to_apex=0.5";
    assert!(!folder.ok(&format!("metrics --set tick_rate=1000 {falls}")).contains("never reached"));
    assert!(folder.ok("plot --set tick_rate=120 -o -").contains(">2.5<"));
}
