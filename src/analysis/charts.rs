//! The data of the charts, which the terminal and the SVG file both draw.

use itertools::Itertools;

use super::grace;
use super::measure::{self, Figure, Figures, Sample, Start, moves};
use super::presses::ticks;
use crate::sim::params::{Group, Move};
use crate::sim::{Controller, Input, Integrator, Params};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chart {
    Run,
    JumpByTime,
    JumpByDistance,
    SteeredJump,
    Cut,
    Coyote,
    Buffer,
    RunningJump,
    AirJump,
    Dash,
    WallJump,
}

/// One preset's part of a chart.
#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    pub curves: Vec<Curve>,
    /// Its figures, exactly as `measure` prints them.
    pub caption: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    pub points: Vec<[f32; 2]>,
    /// A point to mark: the peak, or where jump was released.
    pub mark: Option<[f32; 2]>,
}

/// The holds of the cut chart, in ticks.
const HOLDS: [usize; 6] = [1, 4, 8, 12, 16, usize::MAX];

impl Chart {
    /// The charts that every preset has.
    pub const BASIC: [Self; 4] = [Self::Run, Self::JumpByTime, Self::JumpByDistance, Self::Cut];
    pub const OF_MOVES: [Self; 4] = [Self::RunningJump, Self::AirJump, Self::Dash, Self::WallJump];

    /// The chart that shows best what a slider does, unless it is the jump itself.
    pub fn of_slider(key: &str, group: Group) -> Option<Self> {
        match key {
            "coyote_time" => Some(Self::Coyote),
            "buffer_time" => Some(Self::Buffer),
            _ => Self::of_group(group),
        }
    }

    fn of_group(group: Group) -> Option<Self> {
        match group {
            Group::Run => Some(Self::Run),
            Group::JumpCut => Some(Self::Cut),
            Group::Move(Move::RunButton | Move::RunningJump) => Some(Self::RunningJump),
            Group::Move(Move::AirJump) => Some(Self::AirJump),
            Group::Move(Move::Dash | Move::Overspeed) => Some(Self::Dash),
            Group::Move(Move::WallJump) => Some(Self::WallJump),
            _ => None,
        }
    }

    /// False if it shows a move that is off.
    pub fn applies(self, params: &Params) -> bool {
        match self {
            Self::RunningJump => moves::has_running_jump(params),
            Self::AirJump => params.air_jumps > 0,
            Self::Dash => params.has_dash(),
            Self::WallJump => params.has_wall_jump(),
            _ => true,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Run => "Speed in a run, a turn and a stop",
            Self::JumpByTime => "Height of a jump over time",
            Self::JumpByDistance => "The path of a running jump",
            Self::SteeredJump => "A standing jump, steered in the air",
            Self::Cut => "Jumps held 1, 4, 8, 12, 16 ticks, fully",
            Self::Coyote => "Jumps at a ledge and just after it",
            Self::Buffer => "The earliest press that is buffered",
            Self::RunningJump => "Jumps at top speed and at a sprint",
            Self::AirJump => "Air jump at the top of a jump",
            Self::Dash => "The longest jump with one dash",
            Self::WallJump => "Wall jumps, steered away and back",
        }
    }

    /// The quantity and unit along x, then along y.
    pub fn axes(self) -> [(&'static str, &'static str); 2] {
        match self {
            Self::Run => [("time", "s"), ("speed", "t/s")],
            Self::JumpByTime | Self::Cut | Self::Buffer => [("time", "s"), ("height", "tiles")],
            _ => [("distance", "tiles"), ("height", "tiles")],
        }
    }

    pub fn plot(self, controller: &Controller) -> Plot {
        let figures = measure::measure(controller);
        let named = |shown: &[Figure]| caption(shown, &figures);
        let held_jump = |start| {
            let samples = measure::jump(controller, start, usize::MAX);
            self.arc(controller, &samples, measure::peak(&samples).0)
        };
        let of_move = |curves| {
            let own = moves::figures_for(controller.params())
                .filter(|figure| Self::of_group(Group::Move(figure.moves[0])) == Some(self));
            Plot { curves, caption: caption(own.map(|of_move| &of_move.figure), &figures) }
        };
        match self {
            Self::Run => Plot {
                curves: vec![run_test(controller, figures.stop_ms)],
                caption: named(&[measure::TOP_SPEED_MS, measure::TURN_MS, measure::STOP_MS]),
            },
            Self::JumpByTime => Plot {
                curves: vec![held_jump(Start::Standing)],
                caption: named(&[measure::PEAK_HEIGHT, measure::PEAK_MS, measure::AIR_MS]),
            },
            Self::JumpByDistance => {
                let curve = held_jump(Start::TopSpeed);
                let peak = curve.mark.map_or(0.0, |[_, height]| height);
                Plot {
                    curves: vec![curve],
                    caption: format!("peak {peak:.2} t, {}", named(&[measure::JUMP_DISTANCE])),
                }
            }
            Self::SteeredJump => {
                let samples = measure::steered_jump(controller);
                Plot {
                    curves: vec![self.arc(controller, &samples, measure::peak(&samples).0)],
                    caption: format!("length {:.2} t", measure::length(&samples)),
                }
            }
            Self::Coyote => {
                let last = grace::coyote(controller);
                let on_ledge = grace::off_a_ledge(controller, 0).0;
                Plot {
                    curves: vec![
                        self.arc(controller, &last.path, last.press),
                        self.arc(controller, &on_ledge, 0),
                    ],
                    caption: format!(
                        "{} late, {:.2} t past the ledge",
                        ticks(last.ticks),
                        last.reach
                    ),
                }
            }
            Self::Buffer => {
                let first = grace::buffer(controller);
                Plot {
                    curves: vec![self.arc(controller, &first.path, first.press)],
                    caption: format!("{} early, {:.2} t up", ticks(first.ticks), first.reach),
                }
            }
            Self::RunningJump => {
                of_move(vec![held_jump(Start::Sprinting), held_jump(Start::TopSpeed)])
            }
            Self::AirJump => {
                let (samples, tick) = moves::with_air_jump(controller, Start::TopSpeed);
                of_move(vec![self.arc(controller, &samples, tick)])
            }
            Self::Dash => {
                let (samples, tick) = moves::longest_with_dash(controller);
                of_move(vec![self.arc(controller, &samples, tick)])
            }
            Self::WallJump => {
                of_move([1.0, -1.0].map(|stick| self.off_a_wall(controller, stick)).into())
            }
            Self::Cut => {
                let jumps = HOLDS.map(|held| measure::jump(controller, Start::Standing, held));
                let peaks =
                    jumps.each_ref().map(|samples| format!("{:.2}", measure::peak(samples).1));
                Plot {
                    curves: jumps
                        .iter()
                        .zip(HOLDS)
                        .map(|(samples, held)| self.arc(controller, samples, held))
                        .collect(),
                    caption: format!("peaks {} t", peaks.join(" ")),
                }
            }
        }
    }

    /// The same jump under Euler integration, on the charts that show one jump.
    pub fn euler_plot(self, controller: &Controller) -> Option<Plot> {
        let mut params = *controller.params();
        params.integrator = Integrator::Euler;
        let shows_one_jump = matches!(self, Self::JumpByTime | Self::JumpByDistance);
        Controller::new(params).ok().filter(|_| shows_one_jump).map(|euler| self.plot(&euler))
    }

    /// It ends a tile below its start.
    fn off_a_wall(self, controller: &Controller, stick: f32) -> Curve {
        let samples = moves::off_a_wall(controller, stick).into_iter().map(|(sample, _)| sample);
        let samples: Vec<_> = samples.take_while(|sample| sample.height > -1.0).collect();
        self.arc(controller, &samples, measure::peak(&samples).0)
    }

    fn arc(self, controller: &Controller, samples: &[Sample], marked_tick: usize) -> Curve {
        let point = |(tick, sample): (usize, &Sample)| match self {
            Self::JumpByTime | Self::Cut | Self::Buffer => {
                [seconds(controller, tick), sample.height]
            }
            _ => [sample.distance, sample.height],
        };
        let points: Vec<_> = [[0.0; 2]].into_iter().chain((1..).zip(samples).map(point)).collect();
        Curve { mark: points.get(marked_tick).copied(), points }
    }
}

fn caption<'a>(shown: impl IntoIterator<Item = &'a Figure>, figures: &Figures) -> String {
    shown.into_iter().map(|figure| format!("{} {}", figure.label, figure.text(figures))).join(", ")
}

fn seconds(controller: &Controller, ticks: usize) -> f32 {
    ticks as f32 / controller.tick_rate() as f32
}

fn run_test(controller: &Controller, stop_ms: f32) -> Curve {
    let ticks = |seconds: f32| (seconds * controller.tick_rate() as f32).round() as usize;
    let [turn, release] = [0.8, 2.0].map(ticks);
    let stick = |tick| match tick {
        _ if tick < turn => 1.0,
        _ if tick < release => -1.0,
        _ => 0.0,
    };
    let coasting = ticks((stop_ms / 1000.0).clamp(0.4, 4.0) + 0.1);
    let samples =
        measure::on_flat_ground(controller, 0.0, |tick| Input::new(stick(tick), false, false));
    let points = (1..)
        .zip(samples.take(release + coasting))
        .map(|(tick, sample)| [seconds(controller, tick), sample.vx]);
    Curve { points: [[0.0; 2]].into_iter().chain(points).collect(), mark: None }
}

/// An axis that ends on round numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    pub low: f32,
    pub high: f32,
    step: f32,
}

impl Axis {
    /// The x and y axes that hold zero and every point of `plots`, in at most `most_steps` each.
    pub fn around<'a>(plots: impl Iterator<Item = &'a Plot>, most_steps: [u16; 2]) -> [Self; 2] {
        let plots: Vec<_> = plots.collect();
        [0, 1].map(|axis| {
            let (low, high) = extent(plots.iter().copied(), axis);
            let with_step = |step: f32| Self {
                low: (low / step).floor() * step,
                high: (high / step).ceil() * step,
                step,
            };
            let mut axes = round_steps().map(with_step);
            axes.find(|fit| fit.steps() <= most_steps[axis].max(2)).unwrap_or(with_step(high))
        })
    }

    /// The y axis that `plots` fill best, with a whole number of `rows` from each label to the next.
    pub fn filling<'a>(plots: impl Iterator<Item = &'a Plot>, rows: u16) -> Self {
        let (low, high) = extent(plots, 1);
        let with_step = |step: f32| {
            let low = (low / step).floor() * step;
            let rows_a_step = (f32::from(rows) * step / (high - low)).floor();
            Self { low, high: low + f32::from(rows) / rows_a_step * step, step }
        };
        let axes = round_steps().map(with_step).filter(|axis| axis.high.is_finite());
        let labelled = axes.filter(|axis| (2..=10).contains(&axis.steps()));
        let tightest = labelled.min_by(|a, b| (a.high - a.low).total_cmp(&(b.high - b.low)));
        tightest.unwrap_or(Self { low, high, step: high - low })
    }

    fn steps(self) -> u16 {
        ((self.high - self.low) / self.step).round() as u16
    }

    /// How far along the axis `value` is, from 0 to 1.
    pub fn fraction(self, value: f32) -> f32 {
        (value - self.low) / (self.high - self.low)
    }

    /// The round values along it, with their text.
    pub fn labels(self) -> impl Iterator<Item = (f32, String)> {
        let decimals = (-self.step.log10() - 0.01).ceil().max(0.0) as usize;
        let notches =
            (self.low / self.step).round() as i32..=(self.high / self.step + 1e-3).floor() as i32;
        notches
            .map(move |notch| notch as f32 * self.step)
            .map(move |value| (value, format!("{value:.decimals$}")))
    }
}

/// The least and the greatest value along one axis, which always take in zero.
fn extent<'a>(plots: impl Iterator<Item = &'a Plot>, axis: usize) -> (f32, f32) {
    let points = plots.flat_map(|plot| &plot.curves).flat_map(|curve| &curve.points);
    points.fold((0.0, 1e-3), |(low, high), point| (point[axis].min(low), point[axis].max(high)))
}

fn round_steps() -> impl Iterator<Item = f32> {
    (-3..12).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f32.powi(power)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::Presets;

    #[test]
    fn the_curves_show_what_measure_says() {
        for preset in Presets::built_in().unwrap().iter() {
            let controller = Controller::new(preset.params).unwrap();
            let figures = measure::measure(&controller);
            let ms = |seconds: f32| (seconds * 1000.0).round();

            let jump = &Chart::JumpByTime.plot(&controller).curves[0];
            let [time, height] = jump.mark.unwrap();
            assert_eq!((ms(time), height), (figures.peak_ms, figures.peak_height));
            assert_eq!(ms(jump.points.last().unwrap()[0]), figures.air_ms);

            let arc = &Chart::JumpByDistance.plot(&controller).curves[0];
            assert_eq!(arc.points.last().unwrap()[0], figures.jump_distance);

            let tap = &Chart::Cut.plot(&controller).curves[0];
            assert_eq!(
                tap.points.iter().map(|point| point[1]).fold(0.0, f32::max),
                figures.tap_height
            );

            let run = &Chart::Run.plot(&controller).curves[0];
            let at_speed = run.points.iter().find(|point| point[1] == preset.params.max_speed);
            assert_eq!(
                at_speed.map(|point| ms(point[0])),
                Some(figures.top_speed_ms).filter(|&ms| ms <= 800.0)
            );
        }
    }
}
