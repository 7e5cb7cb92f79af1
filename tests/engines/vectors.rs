//! Conformance vectors. The Rust rules write them, and each port replays them: input, senses and
//! contacts go in, and a velocity and events must come out.

use std::fmt::Write;
use std::fs;

use feellab::{Contacts, Controller, Events, Input, JumpKind, Params, Senses, State};
use serde_json::{Value, json};

use crate::engine::Godot;
use crate::unity::{INPUT_SYSTEMS, compile};
use crate::{export, run};

const TICKS: usize = 1500;

/// Each rule, as the settings that bring it out. It is named by its last key, which must change the vector.
const RULES: &[&str] = &[
    "max_speed=6",
    "accel_time=0",
    "decel_time=0.3",
    "turn_boost=1.2",
    "air_control=0",
    "jump_height=2.1",
    "time_to_apex=0.31",
    "distance_to_apex=2.3",
    "fall_multiplier=1.1",
    "max_fall_speed=7",
    "apex_multiplier=0.3",
    "apex_threshold=0.45",
    "apex_on_fall=true",
    "jump_cut=0.2",
    "cut_style=clamp",
    "cut_style=none",
    "cut_style=gravity cut_gravity=2.2",
    "cut_style=sustain sustain_time=0.1",
    "cut_style=sustain sustain_time=0.1 min_sustain_time=0.07",
    "cut_style=sustain sustain_time=0.1 sustain_cut=0.2",
    "integrator=euler",
    "coyote_time=0",
    "buffer_time=0.25",
    "climb_speed=8",
    "spring_height=2",
    "slope_drag=0.5",
    "sprint_multiplier=1.5",
    "speed_jump_bonus=1",
    "jump_boost=5",
    "jump_boost=5 overspeed_drag=0.1",
    "air_jumps=1",
    "air_jumps=2 air_jump_scale=0.6",
    "platform_momentum=0.8",
    "fast_fall=1.7",
    "drop_through=true",
    "wall_slide_speed=2",
    "wall_jump_height=2.5",
    "wall_jump_height=2.5 wall_jump_speed=4",
    "wall_jump_height=2.5 wall_jump_lock=0.3",
    "wall_jump_height=2.5 wall_coyote_time=0",
    "dashes=2",
    "dashes=1 dash_distance=2",
    "dashes=1 dash_time=0.3",
    "dashes=1 dash_end=0.8",
    "dashes=2 dash_cooldown=0.4",
    "dashes=1 dash_aim=eight",
    "air_accel_time=0.23",
    "air_decel_time=0.47",
    "air_speed=6",
    "ease_accel=true",
    "ease_decel=true",
    "cut_style=subtract",
    "cut_repeats=true",
    "take_off_gravity=false",
    "jump_repeats=true",
    "wall_slide_gravity=0.3",
    "ladder_jump=0",
    "ladder_jump=0.5",
    "start_speed=4",
];

/// These belong to sensing and moving, which the runs through whole levels cover.
const NOT_RULES: [&str; 6] =
    ["tick_rate", "body_width", "body_height", "corner_correction", "ledge_assist", "wall_reach"];

/// Every rule at once, for what they do to each other.
fn all_together() -> String {
    RULES.join(" ")
        + " air_control=0.7 accel_time=0.12 coyote_time=0.1 wall_coyote_time=0.1 start_speed=0"
}

fn params_with(settings: &str) -> Params {
    let mut params = Params::TIGHT;
    for (key, value) in settings.split(' ').filter_map(|setting| setting.split_once('=')) {
        params.set(key, value).unwrap();
    }
    params
}

/// A world that is only a seeded stream of what the body is told. Things last for some ticks.
struct World {
    seed: u64,
    input: Input,
    senses: Senses,
}

impl World {
    fn one_in(&mut self, count: u64) -> bool {
        self.below(count) == 0
    }

    fn below(&mut self, count: u64) -> u64 {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.seed >> 33) % count
    }

    /// Replaces `value` with one of `choices` about once in `ticks`.
    fn vary<T: Copy>(&mut self, value: &mut T, ticks: u64, choices: &[T]) {
        let choice = choices[self.below(choices.len() as u64) as usize];
        if self.one_in(ticks) {
            *value = choice;
        }
    }

    fn change(&mut self) {
        let Self { mut input, mut senses, .. } = *self;
        self.vary(&mut input.stick, 14, &[-1.0, -1.0, 0.0, 0.5, 1.0, 1.0]);
        self.vary(&mut input.stick_y, 14, &[-1.0, 0.0, 0.0, 1.0]);
        self.vary(&mut input.jump_held, 6, &[false, true]);
        self.vary(&mut input.sprint_held, 20, &[false, true]);
        input.jump_pressed = input.jump_held && !self.input.jump_held;
        input.dash_pressed = self.one_in(25);
        self.vary(&mut senses.wall_left, 8, &[None, None, Some(0.0), Some(0.1)]);
        self.vary(&mut senses.wall_right, 8, &[None, None, Some(0.0), Some(0.1)]);
        self.vary(&mut senses.ladder, 10, &[None, None, None, None, Some(0.0), Some(-0.3)]);
        self.vary(&mut senses.can_drop, 10, &[false, true]);
        self.vary(&mut senses.gradient, 10, &[0.0, -1.0, 0.5]);
        self.vary(&mut senses.floor_velocity, 10, &[[0.0, 0.0], [3.0, 2.0], [-2.0, -1.0]]);
        senses.on_spring = self.one_in(30);
        self.input = input;
        self.senses = senses;
    }

    fn contacts(&mut self, state: &State, [_, upwards]: [f32; 2]) -> Contacts {
        let is_rare = self.one_in(14);
        let floor = upwards <= 0.0 && state.grounded != is_rare;
        let mut contacts = Contacts::new(floor, self.one_in(50) && upwards > 0.0, self.one_in(40));
        contacts.left_ladder = self.one_in(20);
        contacts
    }
}

/// The events that the ports have, as bits in the order in which their harnesses list them.
fn bits(events: Events) -> u32 {
    let Events { jumped, dashed, dropped, grabbed_ladder, sprang, .. } = events;
    let [air, wall] = [JumpKind::Air, JumpKind::Wall].map(|kind| jumped == Some(kind));
    let all = [jumped.is_some(), air, wall, dashed, dropped, grabbed_ladder, sprang];
    (0..).zip(all).map(|(bit, happened)| u32::from(happened) << bit).sum()
}

/// For each tick, a line of what goes in, and the velocity and events that come out.
fn vector(settings: &str) -> Vec<(String, [f32; 3])> {
    let controller = Controller::new(params_with(settings)).unwrap();
    let mut world = World { seed: 1, input: Input::default(), senses: Senses::default() };
    let mut state = State::new(0.0, 0.0);
    let tick = |_| {
        world.change();
        let World { input, senses, .. } = world;
        let was_grounded = state.grounded;
        let decision = controller.decide(&mut state, input, &senses);
        let contacts = world.contacts(&state, decision.velocity);
        controller.collide(&mut state, decision, contacts);

        let flags = [
            input.jump_held,
            input.jump_pressed,
            input.dash_pressed,
            input.sprint_held,
            was_grounded,
            senses.on_spring,
            senses.can_drop,
            senses.ladder.is_some(),
            contacts.floor,
            contacts.ceiling,
            contacts.wall,
            contacts.left_ladder,
        ];
        let numbers = [
            input.stick,
            input.stick_y,
            senses.ladder.unwrap_or(0.0),
            senses.wall_left.unwrap_or(-1.0),
            senses.wall_right.unwrap_or(-1.0),
            senses.gradient,
            senses.floor_velocity[0],
            senses.floor_velocity[1],
        ];
        let line: Vec<_> =
            flags.map(f32::from).iter().chain(&numbers).map(f32::to_string).collect();
        let [vx, vy] = decision.velocity;
        (line.join(" "), [vx, vy, bits(decision.events) as f32])
    };
    (0..TICKS).map(tick).collect()
}

/// Every parameter's key and value under `settings`, in tiles.
fn feel(settings: &str) -> serde_json::Map<String, Value> {
    let folder = tempfile::tempdir().unwrap();
    let text = export(folder.path(), &format!("json --pixels-per-tile 1 {}", options(settings)));
    let mut feel: serde_json::Map<_, _> = serde_json::from_str(&text).unwrap();
    if !settings.contains("distance_to_apex") {
        feel["distance_to_apex"] = 0.0.into();
    }
    let is_key = |key: &str| {
        Params::default().set(key, "").is_err_and(|error| !error.to_string().contains("unknown"))
    };
    feel.retain(|key, _| is_key(key));
    feel
}

fn options(settings: &str) -> String {
    settings.split_whitespace().fold(String::new(), |all, setting| all + " --set " + setting)
}

fn cases() -> Vec<String> {
    let together = ["multiply", "gravity", "sustain"]
        .map(|style| format!("{} cut_style={style}", all_together()));
    RULES.iter().map(ToString::to_string).chain(together).collect()
}

/// `output` has a line `out VX VY EVENTS` for each tick of each case.
#[track_caller]
fn check(output: &str) {
    let mut lines = output.lines().filter_map(|line| line.strip_prefix("out "));
    let mut faults = String::new();
    for case in cases() {
        let theirs: Vec<Vec<f32>> = lines
            .by_ref()
            .take(TICKS)
            .map(|line| line.split(' ').map(|number| number.parse().unwrap()).collect())
            .collect();
        assert_eq!(theirs.len(), TICKS, "{case}: {}", output.lines().last().unwrap_or_default());
        let differ = |ours: &[f32], theirs: &[f32]| {
            ours.iter().zip(theirs).any(|(a, b)| (a - b).abs() > 0.001)
        };
        let mut ticks = vector(&case).into_iter().zip(theirs).enumerate();
        if let Some((tick, ((_, ours), theirs))) =
            ticks.find(|(_, ((_, ours), theirs))| differ(ours, theirs))
        {
            writeln!(faults, "{case}: on tick {tick}, {theirs:?} is not {ours:?}").unwrap();
        }
    }
    assert!(faults.is_empty(), "the port lacks or breaks these rules:\n{faults}");
}

#[test]
fn every_parameter_of_the_rules_has_a_vector_that_depends_on_it() {
    for key in feel("").keys().filter(|key| !NOT_RULES.contains(&key.as_str())) {
        let is_named =
            |rule: &&str| rule.rsplit(' ').next().unwrap().starts_with(&format!("{key}="));
        assert!(RULES.iter().any(is_named), "no rule is named by {key}");
    }
    for rule in RULES {
        let without = rule.rsplit_once(' ').map_or("", |(before, _)| before);
        assert!(vector(rule) != vector(without), "{rule} changes nothing");
    }
    let events = cases()
        .iter()
        .flat_map(|case| vector(case))
        .fold(0, |all, (_, [.., bits])| all | bits as u32);
    assert_eq!(events, 0b111_1111);
}

#[test]
#[ignore = "needs mcs and mono"]
fn the_unity_rules_replay_the_vectors() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    compile(
        folder,
        include_str!("Vectors.cs"),
        // The export leaves out the rules that are off.
        &options(&(all_together() + " start_speed=4")),
        INPUT_SYSTEMS[0],
        "harness.exe",
    );
    let mut input = String::new();
    for case in cases() {
        input += "new\n";
        for (key, value) in feel(&case) {
            writeln!(input, "set {} {}", key.replace('_', ""), value.to_string().trim_matches('"'))
                .unwrap();
        }
        input.extend(vector(&case).into_iter().map(|(line, _)| line + "\n"));
    }
    fs::write(folder.join("input.txt"), input).unwrap();
    check(&run(folder, "mono", "harness.exe"));
}

/// It runs the shipped file itself.
fn the_gdscript_rules_replay_the_vectors(godot: Godot) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("rules.gd"), include_str!("../../src/export/godot/rules.gd"))
        .unwrap();
    let describe = |case: &String| {
        let lines: Vec<_> = vector(case).into_iter().map(|(line, _)| line).collect();
        json!({ "feel": feel(case), "ticks": lines.join(",") })
    };
    let cases: Value = cases().iter().map(describe).collect();
    let script = format!("{}\nvar cases = {cases}\n", include_str!("vectors.gd"));
    check(&godot.run_script(folder.path(), &script));
}

#[test]
#[ignore = "needs godot3-server"]
fn the_godot_3_rules_replay_the_vectors() {
    the_gdscript_rules_replay_the_vectors(Godot::Three);
}

#[test]
#[ignore = "needs $GODOT4"]
fn the_godot_4_rules_replay_the_vectors() {
    the_gdscript_rules_replay_the_vectors(Godot::Four);
}
