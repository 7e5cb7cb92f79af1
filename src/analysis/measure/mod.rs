//! What a set of numbers really does on flat ground.

pub mod moves;

use std::sync::LazyLock;

use crate::sim::{Controller, CutStyle, Input, Level, State, Tile};
use moves::MoveFigures;

/// The measured results. A time is infinite when the thing does not happen within ten minutes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figures {
    pub top_speed_ms: f32,
    pub stop_ms: f32,
    pub turn_ms: f32,
    pub gravity: f32,
    pub take_off_speed: f32,
    pub peak_height: f32,
    pub peak_ms: f32,
    pub air_ms: f32,
    pub tap_height: f32,
    pub jump_distance: f32,
    pub moves: MoveFigures,
}

/// How to name and print one of the [`Figures`].
pub struct Figure {
    pub key: &'static str,
    pub label: &'static str,
    /// A figure without a unit is 1 for yes and 0 for no.
    pub unit: &'static str,
    pub read: fn(&Figures) -> f32,
}

macro_rules! figure {
    ($field:ident, $label:literal, $unit:literal) => {
        Figure {
            key: stringify!($field),
            label: $label,
            unit: $unit,
            read: |figures| figures.$field,
        }
    };
}

pub const PEAK_HEIGHT: Figure = figure!(peak_height, "peak", "t");
pub const PEAK_MS: Figure = figure!(peak_ms, "to peak", "ms");
pub const AIR_MS: Figure = figure!(air_ms, "air", "ms");
pub const TAP_HEIGHT: Figure = figure!(tap_height, "tap", "t");
pub const JUMP_DISTANCE: Figure = figure!(jump_distance, "length", "t");
pub const TOP_SPEED_MS: Figure = figure!(top_speed_ms, "to speed", "ms");
pub const STOP_MS: Figure = figure!(stop_ms, "stop", "ms");
pub const TURN_MS: Figure = figure!(turn_ms, "turn", "ms");
pub const GRAVITY: Figure = figure!(gravity, "gravity", "t/s²");
const TAKE_OFF_SPEED: Figure = figure!(take_off_speed, "take-off", "t/s");

pub static FIGURES: [Figure; 10] = [
    PEAK_HEIGHT,
    PEAK_MS,
    AIR_MS,
    TAP_HEIGHT,
    JUMP_DISTANCE,
    TOP_SPEED_MS,
    STOP_MS,
    TURN_MS,
    GRAVITY,
    TAKE_OFF_SPEED,
];

/// Every figure that is a number.
pub fn numeric_figures() -> impl Iterator<Item = &'static Figure> {
    let of_moves = moves::MOVE_FIGURES.iter().map(|of_move| &of_move.figure);
    FIGURES.iter().chain(of_moves).filter(|figure| !figure.unit.is_empty())
}

impl Figure {
    pub fn number(&self, figures: &Figures) -> String {
        let decimals = match self.unit {
            "ms" => 0,
            "t" => 2,
            _ => 1,
        };
        match (self.read)(figures) {
            value if value.is_infinite() => "never".to_owned(),
            value if self.unit.is_empty() => if value > 0.0 { "yes" } else { "no" }.to_owned(),
            value => format!("{value:.decimals$}"),
        }
    }

    pub fn text(&self, figures: &Figures) -> String {
        let number = self.number(figures);
        if (self.read)(figures).is_finite() && !self.unit.is_empty() {
            format!("{number} {}", self.unit)
        } else {
            number
        }
    }
}

pub fn measure(controller: &Controller) -> Figures {
    let top_speed = controller.params().max_speed;
    let ms = |ticks: usize| (ticks as f32 * 1000.0 / controller.tick_rate() as f32).round();
    let time_to = |from, stick| ticks_to_speed(controller, from, stick).map_or(f32::INFINITY, ms);
    let full = jump(controller, Start::TopSpeed, usize::MAX);
    // Only a speed bonus makes a jump at top speed another jump.
    let has_bonus = controller.params().speed_jump_bonus > 0.0;
    let standing = if has_bonus { &jump(controller, Start::Standing, usize::MAX) } else { &full };
    let (peak_tick, peak_height) = peak(standing);
    Figures {
        top_speed_ms: time_to(0.0, 1.0),
        stop_ms: time_to(top_speed, 0.0),
        turn_ms: time_to(top_speed, -1.0),
        gravity: controller.gravity(),
        take_off_speed: controller.take_off_speed(),
        peak_height,
        peak_ms: ms(peak_tick),
        air_ms: if length(standing).is_finite() { ms(standing.len()) } else { f32::INFINITY },
        tap_height: peak(&jump(controller, Start::Standing, 1)).1,
        jump_distance: length(&full),
        moves: MoveFigures::of(controller),
    }
}

/// How long it takes to get from the speed `from` to the one that `stick` asks for, if it ever does.
pub fn ticks_to_speed(controller: &Controller, from: f32, stick: f32) -> Option<usize> {
    let wanted = stick * controller.params().max_speed;
    let mut samples = on_flat_ground(controller, from, |_| Input::new(stick, false, false));
    samples.position(|sample| sample.vx == wanted).map(|index| index + 1)
}

/// Why the top of a jump comes at another time than was asked. All times are in ms.
pub struct ApexTime {
    pub asked: f32,
    pub measured: f32,
    /// Each cause, and what it adds. Together they are the whole difference.
    pub parts: Vec<(&'static str, f32)>,
}

impl ApexTime {
    pub fn of(controller: &Controller) -> Self {
        let mut params = *controller.params();
        let asked = (params.time_to_apex() * 1000.0).round();
        let peak_ms = |params| {
            let ticks = |plain| peak(&jump(&plain, Start::Standing, usize::MAX)).0 as f32;
            let seconds =
                Controller::new(params).map(|plain| ticks(plain) / plain.tick_rate() as f32);
            seconds.map_or(asked, |seconds| (seconds * 1000.0).round())
        };
        let measured = peak_ms(params);
        params.apex_multiplier = 1.0;
        let without_hang = peak_ms(params);
        params.cut_style = CutStyle::None;
        let plain = peak_ms(params);
        let parts = [
            ("hang", measured - without_hang),
            ("sustain", without_hang - plain),
            ("rounding", plain - asked),
        ];
        Self { asked, measured, parts: parts.into_iter().filter(|(_, ms)| *ms != 0.0).collect() }
    }
}

/// The body after one tick on flat ground.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub distance: f32,
    pub height: f32,
    pub vx: f32,
    pub grounded: bool,
}

/// How the body comes to a jump.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Standing,
    TopSpeed,
    /// At top speed with the run button held.
    Sprinting,
}

/// A jump with the button held for `held` ticks, from take-off to landing.
pub fn jump(controller: &Controller, start: Start, held: usize) -> Vec<Sample> {
    flight(controller, start, |tick, input| input.jump_held = tick < held)
}

/// A held jump from rest, which is steered to the right once the feet have left the floor.
pub fn steered_jump(controller: &Controller) -> Vec<Sample> {
    flight(controller, Start::Standing, |tick, input| input.stick = f32::from(tick > 0))
}

/// A held jump from take-off to landing, with `change` made to the input of each tick.
pub fn flight(
    controller: &Controller,
    start: Start,
    change: impl Fn(usize, &mut Input),
) -> Vec<Sample> {
    let (stick, vx) = match start {
        Start::Standing => (0.0, 0.0),
        Start::TopSpeed => (1.0, controller.params().max_speed),
        Start::Sprinting => (1.0, controller.params().sprint_speed()),
    };
    let input = |tick| {
        let mut input =
            Input { sprint_held: start == Start::Sprinting, ..Input::new(stick, true, tick == 0) };
        change(tick, &mut input);
        input
    };
    let mut samples = Vec::new();
    for sample in on_flat_ground(controller, vx, input) {
        samples.push(sample);
        if sample.grounded {
            break;
        }
    }
    samples
}

/// How far a flight goes, if it lands.
pub fn length(samples: &[Sample]) -> f32 {
    samples.last().filter(|sample| sample.grounded).map_or(f32::INFINITY, |sample| sample.distance)
}

/// The first tick, from 1, at the greatest height, and that height.
pub fn peak(samples: &[Sample]) -> (usize, f32) {
    let higher = |best: (usize, f32), (tick, sample): (usize, &Sample)| {
        if sample.height > best.1 { (tick, sample.height) } else { best }
    };
    (1..).zip(samples).fold((1, 0.0), higher)
}

/// Ten minutes of running on a treadmill: the body is put back after each tick, so it meets no wall.
pub fn on_flat_ground(
    controller: &Controller,
    vx: f32,
    input: impl Fn(usize) -> Input,
) -> impl Iterator<Item = Sample> {
    /// Room for the widest body to move at the highest speed and the lowest tick rate.
    static FLOOR: LazyLock<Level> = LazyLock::new(|| {
        let tile_at = |_, row| if row == 0 { Tile::Solid } else { Tile::Empty };
        Level::new([208, 2], [104, 1], tile_at).expect("the size is within the limit")
    });
    let start = State { vx, ..controller.spawn_state(&FLOOR) };
    let mut state = start;
    let mut distance = 0.0;
    (0..600 * controller.tick_rate() as usize).map(move |tick| {
        controller.step(&FLOOR, &mut state, input(tick));
        distance += f64::from(std::mem::replace(&mut state.x, start.x) - start.x);
        Sample {
            distance: distance as f32,
            height: state.y - start.y,
            vx: state.vx,
            grounded: state.grounded,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Params;

    #[test]
    fn the_apex_time_is_explained_to_the_millisecond() {
        let time = ApexTime::of(&Controller::new(Params::TIGHT).unwrap());
        assert_eq!((time.asked, time.measured), (360.0, 417.0));
        assert_eq!(time.parts, [("hang", 50.0), ("rounding", 7.0)]);
    }

    /// Tight with `changes` must print these figures.
    #[track_caller]
    fn check(changes: &[(&str, &str)], expected: &[(&Figure, &str)]) {
        let figures = measure(&Controller::new(tight_with(changes)).unwrap());
        for (figure, text) in expected {
            assert_eq!(figure.number(&figures), *text, "{}", figure.key);
        }
    }

    fn tight_with(changes: &[(&str, &str)]) -> Params {
        let mut params = Params::TIGHT;
        for (key, value) in changes {
            params.set(key, value).unwrap();
        }
        params
    }

    const PARABOLA: [(&str, &str); 2] = [("fall_multiplier", "1"), ("apex_multiplier", "1")];

    #[test]
    fn the_published_run_figures() {
        check(&[], &[(&TOP_SPEED_MS, "100"), (&STOP_MS, "67"), (&TURN_MS, "150")]);
        check(&[("turn_boost", "1")], &[(&TURN_MS, "200")]);
        check(&[("accel_time", "0.5")], &[(&TURN_MS, "733")]);
        check(&[("accel_time", "0.5"), ("turn_boost", "1")], &[(&TURN_MS, "1000")]);
    }

    #[test]
    fn the_published_jump_figures() {
        check(
            &[],
            &[
                (&GRAVITY, "49.4"),
                (&TAKE_OFF_SPEED, "17.8"),
                (&PEAK_HEIGHT, "3.32"),
                (&PEAK_MS, "417"),
            ],
        );
        check(&[], &[(&AIR_MS, "717"), (&TAP_HEIGHT, "0.88"), (&JUMP_DISTANCE, "6.45")]);
        check(&PARABOLA, &[(&AIR_MS, "733")]);
        check(&[PARABOLA[0], PARABOLA[1], ("integrator", "euler")], &[(&PEAK_HEIGHT, "3.05")]);
        check(&[("apex_multiplier", "1")], &[(&AIR_MS, "633")]);
    }

    #[test]
    fn a_parabola_peaks_at_the_asked_height_at_any_tick_rate() {
        let peak = |hz| {
            measure(&Controller::with_tick_rate(tight_with(&PARABOLA), hz).unwrap()).peak_height
        };
        assert_eq!(format!("{:.3}", peak(60)), "3.199");
        for hz in [30, 120, 240] {
            assert!((peak(hz) - 3.2).abs() <= 0.002, "{} at {hz} Hz", peak(hz));
        }
    }

    #[test]
    fn distance_to_apex_is_time_at_top_speed() {
        check(&[("distance_to_apex", "3.24")], &[(&GRAVITY, "49.4"), (&AIR_MS, "717")]);
    }

    #[test]
    fn what_does_not_happen_says_so() {
        check(
            &[("accel_time", "1e30"), ("time_to_apex", "5000")],
            &[(&TOP_SPEED_MS, "never"), (&AIR_MS, "never")],
        );
    }
}
