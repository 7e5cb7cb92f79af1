//! What the moves that are on really do.

use std::sync::LazyLock;

use super::{Figure, Sample, Start, flight, jump, length, peak};
use crate::sim::params::Move;
use crate::sim::{Controller, Input, Level, Params, State, Tile};

/// The width in tiles of the shaft in which the gain of a wall jump is measured.
const SHAFT: f32 = 3.0;
/// A flight is tried with its dash at up to this many moments.
const DASH_TIMINGS: usize = 90;

/// The figures of moves that are off are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MoveFigures {
    running_jump_height: f32,
    running_jump_distance: f32,
    air_jump_height: f32,
    dash_reach: f32,
    dash_height: f32,
    wall_jump_gain: f32,
    pub widest_shaft: f32,
    pub one_wall_gain: f32,
}

pub struct MoveFigure {
    pub figure: Figure,
    /// The moves that it measures. `fit` turns on the first.
    pub moves: &'static [Move],
    pub applies: fn(&Params) -> bool,
}

macro_rules! move_figure {
    ($field:ident, $label:literal, $moves:expr, $applies:expr) => {
        MoveFigure {
            figure: Figure {
                key: stringify!($field),
                label: $label,
                unit: "t",
                read: |figures| figures.moves.$field,
            },
            moves: $moves,
            applies: $applies,
        }
    };
}

#[rustfmt::skip]
pub static MOVE_FIGURES: [MoveFigure; 9] = [
    move_figure!(running_jump_height, "running height", &[Move::RunningJump, Move::RunButton], has_running_jump),
    move_figure!(running_jump_distance, "running length", &[Move::RunButton, Move::RunningJump], has_running_jump),
    move_figure!(air_jump_height, "with an air jump", &[Move::AirJump], |params| params.air_jumps > 0),
    move_figure!(dash_reach, "reach with a dash", &[Move::Dash, Move::Overspeed], Params::has_dash),
    move_figure!(dash_height, "height with a dash", &[Move::Dash], Params::has_aimed_dash),
    move_figure!(wall_jump_gain, "wall jump gains", &[Move::WallJump], Params::has_wall_jump),
    move_figure!(widest_shaft, "widest shaft", &[Move::WallJump], Params::has_wall_jump),
    move_figure!(one_wall_gain, "on one wall, gains", &[Move::WallJump], Params::has_wall_jump),
    MoveFigure {
        figure: Figure {
            key: "climbs_one_wall", label: "climbs one wall", unit: "",
            read: |figures| f32::from(figures.moves.one_wall_gain > 0.0),
        },
        moves: &[Move::WallJump],
        applies: Params::has_wall_jump,
    },
];

/// The figures of the moves that are on.
pub fn figures_for(params: &Params) -> impl Iterator<Item = &'static MoveFigure> {
    MOVE_FIGURES.iter().filter(|figure| (figure.applies)(params))
}

pub fn has_running_jump(params: &Params) -> bool {
    params.has_sprint() || params.speed_jump_bonus > 0.0 || params.jump_boost > 0.0
}

impl MoveFigures {
    pub fn of(controller: &Controller) -> Self {
        let params = controller.params();
        let mut figures = Self::default();
        if has_running_jump(params) {
            let running = jump(controller, Start::Sprinting, usize::MAX);
            figures.running_jump_height = peak(&running).1;
            figures.running_jump_distance = length(&running);
        }
        if params.air_jumps > 0 {
            figures.air_jump_height = peak(&with_air_jump(controller, Start::Standing).0).1;
        }
        if params.has_dash() {
            figures.dash_reach = length(&longest_with_dash(controller).0);
        }
        if params.has_aimed_dash() {
            let upwards =
                best_with_dash(controller, Start::Standing, &[1.0], |flight| peak(flight).1);
            figures.dash_height = peak(&upwards.0).1;
        }
        if params.has_wall_jump() {
            figures.measure_walls(controller);
        }
        figures
    }

    fn measure_walls(&mut self, controller: &Controller) {
        let params = controller.params();
        // Each jump starts as soon as its wall is in reach.
        let spanned = params.body_width + 2.0 * params.wall_reach;
        let away = off_a_wall(controller, 1.0);
        let across = away.iter().filter(|(sample, _)| sample.distance + spanned >= SHAFT);
        self.wall_jump_gain =
            across.map(|(sample, _)| sample.height).fold(f32::NEG_INFINITY, f32::max);
        let gaining = away.iter().filter(|(sample, _)| sample.height > 0.0);
        self.widest_shaft =
            gaining.map(|(sample, _)| sample.distance + spanned).fold(0.0, f32::max);

        let back = off_a_wall(controller, -1.0);
        let at_wall = back.iter().filter(|(_, can_jump)| *can_jump);
        self.one_wall_gain =
            at_wall.map(|(sample, _)| sample.height).fold(f32::NEG_INFINITY, f32::max);
    }
}

/// A held jump with an air jump at its top, and the tick of that.
pub fn with_air_jump(controller: &Controller, start: Start) -> (Vec<Sample>, usize) {
    let (top, _) = peak(&jump(controller, start, usize::MAX));
    (flight(controller, start, |tick, input| input.jump_pressed |= tick == top), top)
}

/// The longest jump at full speed with one dash, and the tick of the dash.
pub fn longest_with_dash(controller: &Controller) -> (Vec<Sample>, usize) {
    let aims: &[f32] = if controller.params().has_aimed_dash() { &[0.0, 1.0] } else { &[0.0] };
    let start = if controller.params().sprint_multiplier > 1.0 {
        Start::Sprinting
    } else {
        Start::TopSpeed
    };
    best_with_dash(controller, start, aims, length)
}

/// Tries a dash at each moment of a held jump, with the stick at each height in `aims`.
fn best_with_dash(
    controller: &Controller,
    start: Start,
    aims: &[f32],
    score: fn(&[Sample]) -> f32,
) -> (Vec<Sample>, usize) {
    let plain = jump(controller, start, usize::MAX);
    // A flight that takes minutes is tried less often, so that measuring stays quick.
    let stride = (plain.len() / DASH_TIMINGS).pow(2).max(1);
    let moments = (1..plain.len()).step_by(stride);
    let flights = moments.flat_map(|moment| aims.iter().map(move |&aim| (moment, aim))).map(
        |(moment, aim)| {
            let dash = |tick, input: &mut Input| {
                input.dash_pressed = tick == moment;
                input.stick_y = if tick == moment { aim } else { 0.0 };
            };
            (flight(controller, start, dash), moment)
        },
    );
    flights.max_by(|a, b| score(&a.0).total_cmp(&score(&b.0))).unwrap_or((plain, 0))
}

/// A held jump off a wall on the left, from as far as `wall_reach` allows, with the stick held.
/// Each sample says whether that wall is good for another jump. It ends well below its start.
pub fn off_a_wall(controller: &Controller, stick: f32) -> Vec<(Sample, bool)> {
    /// The body is put back to this height after each tick, so the wall has no end.
    const HEIGHT: f32 = 64.0;
    const LOWEST: f32 = -4.0;
    static WALL: LazyLock<Level> = LazyLock::new(|| {
        let tile_at = |column, _| if column == 0 { Tile::Solid } else { Tile::Empty };
        Level::new([1024, 256], [1, 0], tile_at).expect("the size is within the limit")
    });
    let params = controller.params();
    let start = State::new(1.0 + params.body_width / 2.0 + params.wall_reach, HEIGHT);
    let mut state = start;
    let mut height = 0.0;
    let mut samples = Vec::new();
    for tick in 0..60 * controller.tick_rate() {
        controller.step(&WALL, &mut state, Input::new(stick, true, tick == 0));
        height += std::mem::replace(&mut state.y, HEIGHT) - HEIGHT;
        let sample = Sample { distance: state.x - start.x, height, vx: state.vx, grounded: false };
        samples.push((sample, controller.wall_to_jump_from(&WALL, &state).is_some()));
        if height < LOWEST {
            break;
        }
    }
    samples
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::route::{self, Budget};
    use crate::tight_with;

    fn has_route(controller: &Controller, grid: &str) -> bool {
        let level = Level::from_grid(grid).unwrap();
        route::find(controller, &level, 1, Budget::of(40), &mut |_| true).unwrap().route().is_some()
    }

    #[test]
    fn a_running_jump_gains_its_bonus_and_a_standing_one_does_not() {
        let controller = tight_with("apex_multiplier=1 sprint_multiplier=1.5 speed_jump_bonus=1");
        let figures = super::super::measure(&controller);
        assert!((figures.peak_height - 3.2).abs() < 0.01, "{figures:?}");
        assert!((figures.moves.running_jump_height - 4.2).abs() < 0.01, "{figures:?}");
        assert!(figures.moves.running_jump_distance > 1.5 * figures.jump_distance);
    }

    #[test]
    fn the_widest_shaft_is_the_widest_that_the_search_can_climb() {
        let controller = tight_with("wall_jump_height=2.5 wall_jump_lock=0.4");
        let figures = MoveFigures::of(&controller);
        let shaft = |width: usize| {
            let row = |inside: &str| format!("#{inside:.<width$}#\n");
            row(&"G".repeat(width)) + &row("").repeat(12) + &row("P") + &"#".repeat(width + 2)
        };
        let widest = figures.widest_shaft as usize;
        assert!(figures.one_wall_gain < 0.0 && figures.wall_jump_gain > 2.5, "{figures:?}");
        assert!(
            has_route(&controller, &shaft(widest - 1))
                && !has_route(&controller, &shaft(widest + 1))
        );
    }

    #[test]
    fn one_wall_is_climbed_only_if_it_is_said_to_be() {
        let wall = format!("#G\n{}#P.......\n#########", "#\n".repeat(9));
        for (lock, climbs) in [("0.05", true), ("0.4", false)] {
            let controller = tight_with(&format!("wall_jump_height=2.5 wall_jump_lock={lock}"));
            assert_eq!(MoveFigures::of(&controller).one_wall_gain > 0.0, climbs);
            assert_eq!(has_route(&controller, &wall), climbs);
        }
    }

    #[test]
    fn a_dash_adds_at_least_its_distance_to_a_jump() {
        let figures = MoveFigures::of(&tight_with("dashes=1 dash_aim=eight"));
        assert!(figures.dash_reach > 6.45 + 4.0 && figures.dash_height > 3.3 + 4.0, "{figures:?}");
    }
}
