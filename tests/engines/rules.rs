//! The exported rules by themselves, driven through `tick` and `collide` as the first release offered.

use std::fmt::Write;
use std::fs;

use feellab::{Buttons, Controller, Level, Presets, Script};

use crate::engine::Godot;
use crate::unity::{INPUT_SYSTEMS, compile};
use crate::{export, run};

/// The harnesses have the same ground: a floor that ends at `LEDGE`, and a lower one beyond.
const LEDGE: usize = 160;
const SPAWN: usize = 60;
const DROP: usize = 3;

/// Starts, turns, stops, taps, holds, a double press and a press just before landing.
const ON_THE_FLAT: &str =
    "40,R\n50,L\n30\n1,J\n70\n6,R,J\n60,R\n140,J\n20,L\n12,L,J\n9,R\n8,J\n90\n150,R\n160,L\n140";

struct Case {
    options: String,
    scale: f32,
    controller: Controller,
    script: Script,
}

fn level() -> Level {
    let rows = format!(
        "{}P\n{}{}",
        ".".repeat(SPAWN),
        format!("{}\n", "#".repeat(LEDGE)).repeat(DROP),
        "#".repeat(2 * LEDGE)
    );
    Level::from_grid(&rows).unwrap()
}

/// Each preset of the first release, as each engine usually runs, with a coyote jump and a buffered one added.
fn cases(scale: f32, rates: [u32; 2]) -> Vec<Case> {
    let level = level();
    let case = |name: &str, controller: Controller| {
        let mut text = ON_THE_FLAT.to_owned();
        // Holds `held` until `ticks` after the first tick that ends `grounded`, or not.
        let mut hold_until = |held: &str, grounded: bool, ticks: isize| {
            let (done, script) = (
                Script::parse(&text).unwrap().buttons().len(),
                Script::parse(&format!("{text}\n3000,{held}")).unwrap(),
            );
            let until = script
                .play(&controller, &level)
                .unwrap()
                .skip(done)
                .position(|frame| frame.state.grounded == grounded);
            write!(text, "\n{},{held}", until.unwrap() as isize + ticks).unwrap();
        };
        hold_until("R", false, 3);
        hold_until("R,J", true, -2);
        let options = format!(
            "--preset {name} --tick-rate {} --pixels-per-tile {scale}",
            controller.tick_rate()
        );
        Case {
            options,
            scale,
            controller,
            script: Script::parse(&(text + "\n2,R,K\n90,R")).unwrap(),
        }
    };
    let presets = Presets::built_in().unwrap();
    let first_release: toml::Table =
        include_str!("../released/format-1/oldest/presets.toml").parse().unwrap();
    let all = first_release.iter().filter(|(_, value)| value.is_table()).flat_map(|(name, _)| {
        let params = presets.get(name).unwrap().params;
        rates.map(|rate| case(name, Controller::with_tick_rate(params, rate).unwrap()))
    });
    all.collect()
}

impl Case {
    /// The harness's input: the ledge, the drop, then stick, held and pressed for each tick.
    fn input(&self) -> String {
        // The ledge goes half way between two ticks, so that rounding cannot decide when it is left.
        let level = level();
        let states: Vec<_> =
            self.script.play(&self.controller, &level).unwrap().map(|frame| frame.state).collect();
        let off = states.iter().position(|state| state.y < states[0].y).unwrap();
        let ledge = states[off - 1].x.midpoint(states[off].x) - (SPAWN as f32 + 0.5);
        let mut text = format!("{} {}\n", ledge * self.scale, DROP as f32 * self.scale);
        let buttons = self.script.buttons();
        for (now, before) in buttons.iter().zip([&Buttons::NONE].into_iter().chain(buttons)) {
            let input = now.input(*before);
            writeln!(
                text,
                "{} {} {}",
                input.stick,
                u8::from(input.jump_held),
                u8::from(input.jump_pressed)
            )
            .unwrap();
        }
        text
    }

    /// `output` has a line `at X Y` for each tick, with y up.
    #[track_caller]
    fn check(&self, output: &str) {
        let level = level();
        let start = self.controller.spawn(&level).unwrap();
        let places: Vec<_> =
            output.lines().filter_map(|line| line.strip_prefix("at ")?.split_once(' ')).collect();
        assert_eq!(places.len(), self.script.buttons().len(), "{output}");
        for (tick, (frame, (x, y))) in
            (1..).zip(self.script.play(&self.controller, &level).unwrap().zip(places))
        {
            let ours = [frame.state.x - start.x, frame.state.y - start.y];
            let theirs = [x, y].map(|text| text.parse::<f32>().unwrap() / self.scale);
            // Far from the origin the controller's own `f32` position rounds a little on each tick.
            let is_near = |axis: usize| (ours[axis] - theirs[axis]).abs() <= 0.005;
            assert!(
                is_near(0) && is_near(1),
                "{}, tick {tick}: {theirs:?} is not {ours:?}",
                self.options
            );
        }
    }
}

#[test]
#[ignore = "needs mcs and mono"]
fn the_unity_rules_move_as_the_controller_does() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for case in cases(1.0, [60, 50]) {
        compile(folder, include_str!("Rules.cs"), &case.options, INPUT_SYSTEMS[0], "harness.exe");
        fs::write(folder.join("input.txt"), case.input()).unwrap();
        case.check(&run(folder, "mono", "harness.exe"));
    }
}

/// Plays every case in one start of the engine.
fn the_rules_move_as_the_controller_does(godot: Godot) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let cases = cases(16.0, [60, 120]);
    for (index, case) in cases.iter().enumerate() {
        let code = export(folder, &format!("{} {}", godot.target(), case.options));
        fs::write(folder.join(format!("{index}.gd")), code).unwrap();
    }
    let inputs: serde_json::Value = cases.iter().map(Case::input).collect();
    let script = format!("{}\nconst INPUTS = {inputs}\n", include_str!("rules.gd"));
    let output = godot.run_script(folder, &script);
    let outputs: Vec<_> = output.split("next run").skip(1).collect();
    assert_eq!(outputs.len(), cases.len(), "{output}");
    for (case, output) in cases.iter().zip(outputs) {
        case.check(output);
    }
}

#[test]
#[ignore = "needs godot3-server"]
fn the_godot_3_rules_move_as_the_controller_does() {
    the_rules_move_as_the_controller_does(Godot::Three);
}

#[test]
#[ignore = "needs $GODOT4"]
fn the_godot_4_rules_move_as_the_controller_does() {
    the_rules_move_as_the_controller_does(Godot::Four);
}

#[test]
#[ignore = "needs $GODOT4"]
fn a_script_can_hand_out_an_air_jump() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("player.gd"), export(folder.path(), "godot")).unwrap();
    let output = Godot::Four.run_script(folder.path(), include_str!("air_jump.gd"));
    assert!(output.contains("0 false\n0 true\n0 false\n"), "{output}");
}
