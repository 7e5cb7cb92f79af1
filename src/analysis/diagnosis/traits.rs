//! The figures that a player feels, in body heights and seconds, so that any two games compare.

use crate::analysis::grace;
use crate::analysis::measure::{self, Start};
use crate::sim::{Controller, Input};

/// Lengths are in body heights, and times in seconds. What never happens takes an infinite time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Traits {
    /// A second's run.
    pub speed: f32,
    pub to_top_speed: f32,
    /// How far it goes after the stick is let go at top speed.
    pub skid: f32,
    pub height: f32,
    pub length: f32,
    pub air_time: f32,
    /// From the top of a held jump to its landing.
    pub fall_time: f32,
    /// The shortest press's share of a held jump's height.
    pub tap_share: f32,
    /// How far a standing jump can be steered, as a share of a running jump's length.
    pub steering_share: f32,
    /// How late after a ledge a press still jumps.
    pub late: f32,
    /// How early before a landing it does.
    pub early: f32,
}

impl Traits {
    pub fn of(controller: &Controller) -> Self {
        let params = controller.params();
        let seconds = |ticks: usize| controller.seconds(ticks as u32) as f32;
        let held = measure::jump(controller, Start::Standing, usize::MAX);
        let (peak_tick, height) = measure::peak(&held);
        let (_, tap_height) = measure::peak(&measure::jump(controller, Start::Standing, 1));
        let lands = measure::length(&held).is_finite();
        let air_time = if lands { seconds(held.len()) } else { f32::INFINITY };
        let length = measure::length(&measure::jump(controller, Start::TopSpeed, usize::MAX));
        let steered = measure::steered_jump(controller);
        let mut coasting =
            measure::on_flat_ground(controller, params.max_speed, |_| Input::default());
        let skid = coasting.find(|sample| sample.vx == 0.0);
        Self {
            speed: params.max_speed / params.body_height,
            to_top_speed: measure::ticks_to_speed(controller, 0.0, 1.0)
                .map_or(f32::INFINITY, seconds),
            skid: skid.map_or(f32::INFINITY, |sample| sample.distance / params.body_height),
            height: height / params.body_height,
            length: length / params.body_height,
            air_time,
            fall_time: if lands { seconds(held.len() - peak_tick) } else { f32::INFINITY },
            tap_share: share(tap_height, height),
            steering_share: share(measure::length(&steered), length),
            late: seconds(grace::coyote(controller).ticks),
            early: seconds(grace::buffer(controller).ticks),
        }
    }

    /// How unlike `other` it is. Each figure counts by its ratio, so none weighs more for its unit.
    pub fn distance_to(&self, other: &Self) -> f32 {
        // A start or a skid may be nothing at all, and a very short one feels the same.
        let figures = |own: &Self| {
            [
                own.speed,
                own.height,
                own.air_time,
                own.fall_time,
                own.to_top_speed + 0.2,
                own.skid + 1.0,
                own.tap_share + 0.2,
            ]
        };
        let pairs = figures(self).into_iter().zip(figures(other));
        pairs.map(|(own, other)| (own / other).ln().powi(2)).sum()
    }

    /// What the character is like.
    pub fn portrait(&self) -> String {
        let [height, length, speed] = [self.height, self.length, self.speed].map(heights);
        let air_time = time(self.air_time);
        format!(
            "A jump is {height} body heights high and {length} long, and lasts {air_time}. Top speed is {speed} body heights a second."
        )
    }
}

/// A jump that never rises or never lands has no parts to compare, and counts as whole.
fn share(part: f32, whole: f32) -> f32 {
    Some(part / whole).filter(|share| share.is_finite()).unwrap_or(1.0)
}

pub fn time(seconds: f32) -> String {
    if seconds.is_finite() { format!("{seconds:.2} s") } else { "over ten minutes".to_owned() }
}

pub fn heights(count: f32) -> String {
    if count.is_finite() { format!("{count:.1}") } else { "countless".to_owned() }
}

pub fn percent(share: f32) -> String {
    format!("{:.0}%", 100.0 * share)
}
