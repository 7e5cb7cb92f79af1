//! The lab's own player stands in for a game here, so that what must be found is known.

use super::bench::Subject;
use super::course::Trial;
use super::take::{Precision, Take};
use super::{Capture, from_log, on_course, techniques};
use crate::formats::play_log::Row;
use crate::sim::{Buttons, Controller, Params};

struct LabPlayer {
    controller: Controller,
    /// What each of the course's two spare buttons really presses.
    bound: [Buttons; 2],
}

impl Subject for LabPlayer {
    fn play(&mut self, trials: &[Trial]) -> anyhow::Result<Vec<Take>> {
        let play = |trial: &Trial| {
            let mut pressed = trial.clone();
            for step in &mut pressed.steps {
                let dash = self.bound[0].when(step.buttons.has(Buttons::DASH));
                let sprint = self.bound[1].when(step.buttons.has(Buttons::SPRINT));
                step.buttons =
                    step.buttons.without(Buttons::DASH | Buttons::SPRINT) | dash | sprint;
            }
            let mut take = pressed.in_lab(&self.controller);
            for sample in &mut take.samples {
                let spare = Buttons::DASH | Buttons::SPRINT;
                let named = trial
                    .steps
                    .iter()
                    .map(|step| step.buttons.only(spare))
                    .find(|named| named.has(spare));
                sample.buttons = sample.buttons.without(spare)
                    | named.unwrap_or_default().when(sample.buttons.has(spare));
            }
            take
        };
        Ok(trials.iter().map(play).collect())
    }

    fn spare_keys(&self) -> Vec<String> {
        ["dash", "run"].map(str::to_owned).to_vec()
    }

    fn bind(&mut self, button: Buttons, key: &str) {
        let real = if key == "dash" { Buttons::DASH } else { Buttons::SPRINT };
        self.bound[usize::from(button == Buttons::SPRINT)] = real;
    }

    fn restart(&mut self) {}
}

fn character(settings: &str) -> Params {
    crate::changed(techniques::plain(), settings)
}

/// The tested parameters that were not found to within `share`. A technique that was missed or invented
/// is among them.
fn faults_of(capture: &Capture, settings: &str, share: f32) -> Vec<String> {
    let truth = character(settings);
    let tested = truth.stated().filter(|param| capture.saw(param) && truth.uses(param));
    let wrong = tested.filter(|param| {
        let [found, wanted] = [&capture.params, &truth].map(param.get);
        (found - wanted).abs() > share * wanted
    });
    wrong
        .map(|param| format!("{settings}: {} is {}", param.key, param.text(&capture.params)))
        .collect()
}

#[test]
fn the_course_finds_each_technique_and_invents_none() {
    let mut faults = Vec::new();
    for settings in [
        "",
        "cut_style=multiply jump_cut=0.5 fall_multiplier=1.7 max_fall_speed=20",
        "cut_style=clamp jump_cut=0.3 coyote_time=0.1 buffer_time=0.15",
        "cut_style=gravity cut_gravity=2.5 apex_multiplier=0.5 apex_on_fall=true fall_multiplier=1.5",
        "cut_style=sustain sustain_time=0.15 take_off_gravity=true",
        "air_jumps=2 air_jump_scale=0.64 coyote_time=0.05 buffer_time=0.1",
        "jump_repeats=true accel_time=0.2 decel_time=0.1 turn_boost=2 air_control=0.5",
        "ease_accel=true accel_time=0.1 decel_time=0.15 air_accel_time=0.3 air_decel_time=0.8",
        "wall_slide_speed=3 wall_jump_height=2.5 wall_jump_speed=12 wall_jump_lock=0.1 accel_time=0.2 decel_time=0.2",
        "dashes=1 dash_distance=4 dash_time=0.15 dash_cooldown=0.3 dash_end=0.5 accel_time=0.2 decel_time=0.2",
        "start_speed=9.375 max_speed=12.5 accel_time=8",
        "sprint_multiplier=1.5 accel_time=0.2 decel_time=0.1 tick_rate=50",
    ] {
        let truth = character(settings);
        let mut player =
            LabPlayer { controller: Controller::new(truth).unwrap(), bound: [Buttons::NONE; 2] };
        let body = [truth.body_width, truth.body_height];
        let capture =
            on_course::measure(&mut player, truth.tick_rate, body, Precision::of_course(16.0))
                .unwrap();
        faults.extend(faults_of(&capture, settings, 0.08));
        faults.extend(
            capture.unfollowed.iter().map(|name| format!("{settings}: {name} is not followed")),
        );
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// A minute of seeded play on a floor with steps, a wall and a low ceiling, in pixels with y up.
fn log(params: Params, mut seed: u32) -> Vec<Row> {
    let level = "#...................................#\n".repeat(8)
        + "#....######.........................#\n#...................................#\n"
        + "#.................P.......##...##...#\n#####################################";
    let level = crate::sim::Level::from_grid(&level).unwrap();
    let controller = Controller::new(params).unwrap();
    let mut state = controller.spawn(&level).unwrap();
    let mut below = |limit: u32| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 16) % limit
    };
    let mut rows = Vec::new();
    let mut before = Buttons::NONE;
    while rows.len() < 3600 {
        let buttons = Buttons::towards(below(3) as i8 - 1) | Buttons::JUMP.when(below(5) < 2);
        for _ in 0..3 + below(40) {
            controller.step(&level, &mut state, buttons.input(before));
            before = buttons;
            let position = [state.x, state.y].map(|tiles| f64::from(tiles) * 16.0);
            rows.push(Row { tick: Some(rows.len() as f64), seconds: None, position, buttons });
        }
    }
    rows
}

#[test]
fn a_log_in_a_real_level_gives_its_character_and_invents_nothing() {
    let mut faults = Vec::new();
    for (seed, settings) in (1..).zip([
        "",
        "cut_style=multiply jump_cut=0.5",
        "fall_multiplier=1.8 accel_time=0.2 decel_time=0.1",
        "air_jumps=1 air_jump_scale=0.7",
        "jump_repeats=true",
    ]) {
        let mut rows = log(character(settings), seed);
        for share in [0.05, 0.15] {
            match from_log::measure(&rows, [1.0 / 16.0; 2], 60) {
                Ok(capture) => faults.extend(faults_of(&capture, settings, share)),
                Err(failure) => faults.push(format!("{settings}: {failure}")),
            }
            // The second time, the log has whole pixels.
            for row in &mut rows {
                row.position = row.position.map(f64::round);
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
