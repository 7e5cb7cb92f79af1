//! `compare`, on traces that `sim` makes with a mistake.

use super::{Folder, Ran};

#[test]
fn compare_names_the_mistake_by_running_it() {
    let folder = Folder::new();
    let compare = |mistake: &str| {
        // As a Godot game would log it, and a German spreadsheet would save it.
        let rows = folder.ok(&format!("sim gap.txt run.tas {mistake}"));
        let row = |row: &str| {
            let cells: Vec<f32> =
                row.split(',').take(3).map(|cell| cell.parse().unwrap()).collect();
            format!(
                "{};{:.3};{:.3}\r\n",
                cells[0],
                100.0 + cells[1] * 16.0,
                300.0 - cells[2] * 16.0
            )
            .replace('.', ",")
        };
        folder.write(
            "trace.csv",
            format!("\u{feff}Tick;X;Y\r\n{}", rows.lines().skip(1).map(row).collect::<String>()),
        );
        folder.run("compare gap.txt run.tas trace.csv --pixels-per-tile 16 --y-down")
    };
    assert_eq!(compare("").code, 0);
    assert!(folder.run("compare gap.txt run.tas trace.csv").out.contains("16.00 times as large"));
    for (mistake, expected) in [
        ("--set integrator=euler", "by Euler integration."),
        ("--tick-rate 50", "by a tick rate of 50 Hz, not 60."),
        ("--set cut_style=none", "by a missing jump cut."),
        ("--set coyote_time=0", "by missing coyote time."),
        ("--set buffer_time=0", "by a missing jump buffer."),
        ("--set jump_height=3", "first differs at tick 85"),
        ("--set jump_height=3", "No single known mistake"),
    ] {
        let ran = compare(mistake);
        assert!(ran.code == 1 && ran.out.contains(expected), "{mistake}: {}", ran.out);
    }
}

/// Compares a trace of `run`, made with `mistake` and numbered `offset` too high.
fn compare(folder: &Folder, run: &str, mistake: &str, offset: i64) -> Ran {
    let renumber = |row: &str| {
        let (tick, rest) = row.split_once(',').unwrap();
        let tick = tick.parse::<i64>().unwrap() + offset;
        (tick >= 0).then(|| format!("{tick},{rest}\n"))
    };
    let rows = folder.ok(&format!("sim {run} {mistake}"));
    let rows: String = rows.lines().skip(1).filter_map(renumber).collect();
    folder.write("trace.csv", format!("tick,x,y,vx,vy,grounded,events\n{rows}"));
    folder.run(&format!("compare {run} trace.csv"))
}

#[test]
fn any_offset_in_ticks_is_named_and_is_never_a_match() {
    let folder = Folder::new();
    // The run ends at rest, so the last rows that an offset leaves within the script agree.
    folder.write("run.tas", "20,R\n40,R,J\n65");
    for (offset, expected) in [
        (1, "1 too high"),
        (-1, "1 too low"),
        (-7, "7 too low"),
        (123, "123 too high"),
        (9000, "9000 too high"),
    ] {
        let ran = compare(&folder, "gap.txt run.tas", "", offset);
        assert!(
            ran.code == 1 && ran.out.contains(&format!("that are {expected}")),
            "{}{}",
            ran.out,
            ran.err
        );
        assert!(!ran.out.contains("times as large"), "{}", ran.out);
    }
}

#[test]
fn the_usual_mistakes_in_the_moves_are_named() {
    let folder = Folder::new();
    folder.write("presets.toml", include_str!("../../presets.toml"));
    for (level, preset, mistake, expected) in [
        ("walls", "ninja", "wall_jump_lock=0", "no lock on steering"),
        ("slide", "ninja", "wall_slide_speed=0", "a missing wall slide"),
        ("drop", "ninja", "drop_through=false", "no dropping through"),
        ("fast-fall", "ninja", "fast_fall=1", "a missing fast fall"),
        ("dash", "dasher", "dash_end=1", "a dash that keeps all its speed"),
        ("overspeed", "dasher", "overspeed_drag=1", "lost at the usual rate"),
        ("ledge-assist", "dasher", "ledge_assist=0", "missing ledge assist"),
        ("air-jump", "hopper", "air_jump_scale=1", "as high as a floor jump"),
        ("running-jump", "sprinter", "speed_jump_bonus=0", "no extra height"),
        ("momentum", "sprinter", "platform_momentum=0", "does not keep a platform's speed"),
    ] {
        folder.ok(&format!("check {level} --preset {preset} --proof {level}.tas"));
        let run = format!("{level} {level}.tas --preset {preset} --ignore-set");
        let ran = compare(&folder, &run, &format!("--set {mistake}"), 0);
        assert!(ran.code == 1 && ran.out.contains(expected), "{mistake}: {}", ran.out);
    }
}
