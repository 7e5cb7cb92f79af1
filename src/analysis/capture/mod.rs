//! Finding the preset that moves as a real character did. Nothing here reads the character's code.

mod fitting;
mod take;
mod techniques;

pub use take::Trace;

use crate::sim::params::PARAMS;
use crate::sim::{Controller, Params, ToApex};
use fitting::Problem;
use take::{Sample, Take};
use techniques::{AT_WALLS, Axis, TECHNIQUES};

/// An error of this many tiles means that the lab does not follow the character there.
const PARTED: f32 = 0.25;
/// A wall that leaves more than this share of gravity is not taken to slow a fall.
const LEAST_SLIDE: f32 = 0.85;
/// More ticks than this make a fit slower and no better.
const MOST_TICKS: usize = 8000;

pub struct Capture {
    pub params: Params,
    /// On the ticks that the fit did not use: how many, and the usual and the worst error in tiles.
    pub unused_ticks: usize,
    pub usual_error: f32,
    pub worst_error: f32,
    /// For each take that the lab does not follow: its name, and the first tick and the size of the error.
    pub partings: Vec<(String, usize, f32)>,
    /// What the trace had no case of.
    pub never_shown: Vec<&'static str>,
}

/// Why a trace gives no preset.
#[derive(Debug, PartialEq, Eq)]
pub enum Failure {
    NeverRuns,
    NeverJumps,
    /// The numbers are beyond what the lab can play, as with a wrong scale.
    OutOfRange,
}

pub fn capture(trace: &Trace, tick_rate: u16) -> Result<Capture, Failure> {
    let (used, unused) = split(&trace.takes);
    let (at_walls, open): (Vec<_>, Vec<_>) = used.into_iter().partition(|take| take.wall.is_some());
    let mut params = first_guess(&open, Params { tick_rate, ..techniques::plain() })?;
    let solve = |takes: &[Take], axis, base, core, techniques| {
        Problem { takes, noise: trace.noise, axis, base, core }.solve(techniques)
    };
    let with = |has: fn(&Sample) -> bool| {
        open.iter().filter(|take| take.samples.iter().any(has)).cloned().collect::<Vec<_>>()
    };
    params = solve(
        &with(|sample| !sample.is_grounded),
        Axis::Y,
        params,
        &["jump_height", "time_to_apex"],
        TECHNIQUES,
    );
    params = solve(
        &with(|sample| sample.buttons.direction() != 0),
        Axis::X,
        params,
        &["max_speed"],
        TECHNIQUES,
    );
    params = solve(&at_walls, Axis::Y, params, &[], AT_WALLS);
    // A round body rubs on a wall, and that is no slide.
    if params.wall_slide_gravity > LEAST_SLIDE {
        params.wall_slide_gravity = 1.0;
    }
    if params.has_wall_jump() {
        params = solve(&at_walls, Axis::X, Params { wall_jump_lock: 0.0, ..params }, &[], AT_WALLS);
    }
    let params = rounded(params);
    let controller = Controller::new(params).map_err(|_| Failure::OutOfRange)?;

    let errors = |take: &Take| {
        let mut errors = Vec::new();
        take.follow(&controller, trace.noise, |[x, y]| errors.push(x.hypot(y)));
        errors
    };
    let parting = |take: &Take| {
        let errors = errors(take);
        let first = errors.iter().position(|&error| error > PARTED)?;
        Some((
            take.name.clone(),
            take.samples[first + 1].tick,
            errors.into_iter().fold(0.0, f32::max),
        ))
    };
    let unused: Vec<_> = unused.iter().flat_map(errors).collect();
    Ok(Capture {
        params,
        unused_ticks: unused.len(),
        usual_error: (unused.iter().map(|error| error * error).sum::<f32>()
            / unused.len().max(1) as f32)
            .sqrt(),
        worst_error: unused.into_iter().fold(0.0, f32::max),
        partings: trace.takes.iter().filter_map(parting).collect(),
        never_shown: never_shown(&trace.takes, &params),
    })
}

/// The takes to fit, and those to check the fit with. A probe names its own; of play, the end is kept back.
fn split(takes: &[Take]) -> (Vec<Take>, Vec<Take>) {
    let [take] = takes else {
        let named = |start| takes.iter().filter(move |take| take.name.starts_with(start));
        let is_for_fitting =
            |take: &&Take| !take.name.starts_with("random") && !take.name.starts_with("action");
        return (
            takes.iter().filter(is_for_fitting).cloned().collect(),
            named("random").cloned().collect(),
        );
    };
    let samples = &take.samples;
    let least = (samples.len() * 4 / 5).clamp(1, MOST_TICKS);
    // The later part must start at rest, so the cut is at the last rest before its place.
    let is_at_rest = |&index: &usize| {
        let [before, now] = [samples[index - 1], samples[index]];
        before.is_grounded && now.is_grounded && before.x == now.x
    };
    let rest =
        (1..samples.len().min(least + 1)).rfind(is_at_rest).filter(|&index| index > least * 3 / 4);
    let cut = rest.or_else(|| (least..samples.len()).find(is_at_rest)).unwrap_or(samples.len());
    let part = |samples: &[Sample]| vec![Take { samples: samples.to_vec(), ..take.clone() }];
    (part(&samples[..cut]), part(&samples[cut..]))
}

fn presses(samples: &[Sample]) -> impl Iterator<Item = usize> {
    (1..samples.len())
        .filter(|&index| samples[index].buttons.input(samples[index - 1].buttons).jump_pressed)
}

/// The top speed on the ground, and the highest jump from one press.
fn first_guess(takes: &[Take], base: Params) -> Result<Params, Failure> {
    const TICKS: usize = 8;
    let rate = f32::from(base.tick_rate);
    let runs = takes.iter().flat_map(|take| take.samples.windows(TICKS + 1));
    let runs = runs.filter(|run| {
        run.iter().all(|sample| sample.is_grounded && sample.buttons.direction() != 0)
    });
    let max_speed =
        runs.map(|run| (run[TICKS].x - run[0].x).abs() * rate / TICKS as f32).fold(0.0, f32::max);
    let is_one_jump = |flight: &&[Sample]| {
        flight[1].buttons.holds_jump() && presses(&flight[1..]).next().is_none()
    };
    let peak = |flight: &[Sample]| {
        let height = flight.iter().map(|sample| sample.y - flight[0].y).fold(0.0, f32::max);
        let is_top = |sample: &Sample| sample.y - flight[0].y >= height;
        let ticks = flight.iter().position(is_top).unwrap_or(0)
            + flight.iter().rposition(is_top).unwrap_or(0);
        (height, ticks as f32 / 2.0 / rate)
    };
    let peaks = takes.iter().flat_map(Take::flights).filter(is_one_jump).map(peak);
    let (jump_height, time) = peaks.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    let params = Params { max_speed, jump_height, to_apex: ToApex::Time(time), ..base };
    match Controller::new(params) {
        _ if max_speed < 0.05 => Err(Failure::NeverRuns),
        _ if jump_height < 0.05 => Err(Failure::NeverJumps),
        Ok(_) => Ok(params),
        Err(_) => Err(Failure::OutOfRange),
    }
}

/// Four digits are more than a trace can tell.
fn rounded(mut params: Params) -> Params {
    for param in params.stated().filter(|param| param.kind.is_continuous()) {
        let value = (param.get)(&params);
        (param.set)(&mut params, format!("{value:.3e}").parse().unwrap_or(value));
    }
    // So slight a weight is the error of the fit.
    if (params.fall_multiplier - 1.0).abs() < 0.01 {
        params.fall_multiplier = 1.0;
    }
    // A number that is of no use goes back to its default, so that it is not written down.
    for param in PARAMS.iter().filter(|param| !params.uses(param)).collect::<Vec<_>>() {
        params.copy(param, &Params::TIGHT);
    }
    params
}

fn never_shown(takes: &[Take], params: &Params) -> Vec<&'static str> {
    let flights = || takes.iter().flat_map(Take::flights);
    let is_rising = |pair: &[Sample]| pair[1].y > pair[0].y;
    let soon = usize::from(params.tick_rate / 15).max(2);
    let checks = [
        (flights().any(|flight| flight[1].floor < flight[0].floor), "a ledge, for coyote time"),
        (
            params.buffer_time > 0.0
                || params.air_jumps == 0
                    && flights()
                        .any(|flight| presses(flight).any(|press| press + soon >= flight.len())),
            "a press just before landing, for a buffer",
        ),
        (flights().any(|flight| presses(flight).any(|press| press > 1)), "a press in the air"),
        (
            flights().any(|flight| {
                flight.windows(2).any(|pair| is_rising(pair) && !pair[1].buttons.holds_jump())
            }),
            "letting go on the way up",
        ),
        (params.max_fall_speed < 500.0, "a limit to the speed of a fall"),
        (takes.iter().any(|take| take.wall.is_some()), "a wall"),
        (false, "corners, ladders and slopes"),
    ];
    checks.into_iter().filter(|(was_shown, _)| !was_shown).map(|(_, what)| what).collect()
}
