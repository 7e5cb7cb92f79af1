//! The search along one parameter, which advice, remedies, fitting and tuning share.

use crate::sim::dial::Kind;
use crate::sim::params::Param;

/// A range is halved at most this often, which leaves less than the precision of an `f32`.
const HALVINGS: usize = 24;

/// The two values round the place where a test starts to hold.
pub struct Edge {
    pub fails: f64,
    pub holds: f64,
}

/// Goes from `start`, where the test fails, to the first of `stops` where it holds. Then it halves the
/// range between the two, for as long as `round` leaves a value inside it.
pub fn edge(
    start: f64,
    stops: impl IntoIterator<Item = f64>,
    round: impl Fn(f64) -> f64,
    test: impl Fn(f64) -> bool,
) -> Option<Edge> {
    let mut edge = Edge { fails: start, holds: stops.into_iter().find(|&stop| test(stop))? };
    for _ in 0..HALVINGS {
        let middle = round(edge.fails.midpoint(edge.holds));
        if (middle - edge.fails) * (edge.holds - middle) <= 0.0 {
            break;
        } else if test(middle) {
            edge.holds = middle;
        } else {
            edge.fails = middle;
        }
    }
    Some(edge)
}

/// The value that is so many notches of the slider from `now`, if the slider goes that far.
pub fn notch(param: Param, now: f32, notches: i32) -> Option<f32> {
    let value = param.kind.stepped(now, notches);
    let is_on_slider = match param.kind {
        Kind::Number { slider, .. } => {
            (slider.low.min(now)..=slider.high.max(now)).contains(&value)
        }
        _ => (1..=4).contains(&notches),
    };
    (is_on_slider && value != now).then_some(value)
}

/// The slider's other values, the nearest first. Of two that are as near, the higher comes first.
pub fn notches(param: Param, now: f32) -> impl Iterator<Item = f32> {
    let steps = (1..=200).flat_map(|notches| [notches, -notches]);
    steps.filter_map(move |notches| notch(param, now, notches))
}
