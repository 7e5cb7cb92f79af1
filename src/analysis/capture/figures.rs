//! What is read straight off a take, with no fitting.

use super::course::{Course, HELD_JUMP, LONG_FALL};
use super::take::{Axis, Precision, Take, velocity};
use crate::sim::{Controller, Integrator, Params, ToApex};

/// The first flight of a take. Lengths are in tiles.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    pub peak: f32,
    /// From the take-off to the landing.
    pub length: f32,
    pub frames: usize,
}

impl Flight {
    /// There is none unless the player leaves the ground and lands again.
    pub fn of(take: &Take) -> Option<Self> {
        let (before, flight) = take.samples.split_at(take.take_off()?);
        let landing = flight.iter().position(|sample| sample.is_grounded)?;
        let peak = flight[..landing].iter().map(super::take::Sample::y).fold(0.0, f32::max);
        Some(Self { peak, length: flight[landing].x() - before.last()?.x(), frames: landing + 1 })
    }

    /// The lab's held jump.
    pub fn in_lab(params: Params) -> Option<Self> {
        Self::of(&Course::of(params).held_jump().in_lab(&Controller::new(params).ok()?))
    }

    /// Whether the two are within a pixel in their peaks, and a frame in their landings.
    pub fn is_like(self, other: Self, precision: Precision) -> bool {
        (self.peak - other.peak).abs() <= precision.pixel && self.frames.abs_diff(other.frames) <= 1
    }
}

/// A fall from a ledge shows in its first two ticks when the game applies its gravity.
pub fn with_order_of_steps(params: Params, fall: &Take, precision: Precision) -> Params {
    let [_, first, second, ..] = fall.samples[..] else { return params };
    let take_off_gravity = first.y() < -0.02 * precision.pixel;
    // The player has fallen 1 and then 3 steps by Euler's rule, and 1 and then 4 by the exact one.
    let is_exact = take_off_gravity && (3.7..4.3).contains(&(second.y() / first.y()));
    let integrator = if is_exact { Integrator::Average } else { Integrator::Euler };
    Params { integrator, take_off_gravity, ..params }
}

/// The take-off speed and gravity that the first ticks of a held jump have. That is exact for most games,
/// and so a better start for a fit than the jump's peak, which lies between two ticks.
///
/// A jump that tops out exactly on a tick may count that tick as rising or as falling, and a fit cannot
/// get from the one to the other. So there is a start on each side.
pub fn with_first_ticks(params: Params, takes: &[Take]) -> Option<[Params; 2]> {
    let jump = takes.iter().find(|take| take.name == HELD_JUMP)?;
    let start = jump.samples.get(jump.take_off()? - 1..)?.get(..5)?;
    let tick = start[1].seconds;
    let first = velocity(&start[..2], Axis::Y);
    let gravity = (first - velocity(&start[3..], Axis::Y)) / (3.0 * tick);
    let speed = match (params.take_off_gravity, params.integrator) {
        (false, _) => first,
        (true, Integrator::Euler) => first + gravity * tick,
        (true, _) => first + gravity * tick / 2.0,
    };
    let with_time = |time: f32| Params {
        jump_height: speed * time / 2.0,
        to_apex: ToApex::Time(time),
        ..params
    };
    let starts = [0.9993, 1.0007].map(|share| with_time(share * speed / gravity));
    Controller::new(starts[0]).ok().map(|_| starts)
}

/// A long fall that ends at a steady speed has that for its limit.
pub fn with_fall_cap(params: Params, takes: &[Take], precision: Precision) -> Params {
    let span = Course::of(params).ticks(0.1);
    let last_speeds = |fall: &Take| {
        let end = &fall.samples[fall.samples.len().checked_sub(2 * span + 1)?..];
        Some([-velocity(&end[..=span], Axis::Y), -velocity(&end[span..], Axis::Y)])
    };
    match takes.iter().find(|take| take.name == LONG_FALL).and_then(last_speeds) {
        Some([earlier, last])
            if last > 0.0 && (last - earlier).abs() * 0.1 < 2.0 * precision.noise =>
        {
            Params { max_fall_speed: last.min(crate::sim::params::SPEED_LIMIT), ..params }
        }
        _ => params,
    }
}

/// If the lab has no rule for the shape of the held jump, the best fit may miss both its peak and its
/// landing. Those matter most, so they are put right.
pub fn with_true_jump(mut params: Params, takes: &[Take], precision: Precision) -> Params {
    let Some(real) = takes.iter().find(|take| take.name == HELD_JUMP).and_then(Flight::of) else {
        return params;
    };
    for _ in 0..8 {
        let Some(own) = Flight::in_lab(params).filter(|own| !own.is_like(real, precision)) else {
            break;
        };
        let time = params.time_to_apex() * real.frames as f32 / own.frames as f32;
        let corrected = Params {
            jump_height: params.jump_height * real.peak / own.peak,
            to_apex: ToApex::Time(time),
            ..params
        };
        if Controller::new(corrected).is_err() {
            break;
        }
        params = corrected;
    }
    params
}
