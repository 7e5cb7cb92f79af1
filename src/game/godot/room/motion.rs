//! Finding the path of an object that was watched, if its motion repeats.

use itertools::Itertools;

use super::{Sides, distance, tidy};
use crate::import::survey::Point;

/// A box is where it was a period ago if it is within this many pixels, or within a tick's move.
const ALIKE: f32 = 1.0;
/// An object that keeps within this many pixels only sways, as a coin does.
const SWAY: f32 = 1.5;
/// A path may leave the true one by this many pixels, or by more if it would have too many places.
const STRAY: f32 = 0.4;
const MOST_PLACES: usize = 200;

#[derive(Debug, PartialEq)]
pub enum Motion {
    /// It comes to rest with this box.
    Rests(Sides),
    /// It has the box `start` when the room's clock starts. `path` is as a survey keeps it.
    Repeats { start: Sides, path: Vec<[f32; 3]> },
    /// It was somewhere in this box, when it was there at all.
    Roams(Sides),
}

/// `boxes` has an object's box on each tick after the first `from`. There is no motion if it was never there.
pub fn of(from: usize, boxes: &[Option<Sides>], tick_rate: usize) -> Option<Motion> {
    let around = union(boxes.iter().flatten())?;
    // An enemy may first fall to the floor.
    let settling = (2 * tick_rate).saturating_sub(from).min(boxes.len() - 1);
    let steady: Option<Vec<Sides>> = boxes[settling..].iter().copied().collect();
    let Some(steady) =
        steady.filter(|steady| steady.iter().all(|own| is_same_size(*own, steady[0])))
    else {
        return Some(Motion::Roams(around));
    };
    let places: Vec<Point> = steady.iter().map(|&[left, top, ..]| [left, top]).collect();
    let stays =
        |places: &[Point]| places.iter().all(|&place| distance(place, places[0]) <= 2.0 * SWAY);
    if stays(&places) && from < 2 * tick_rate {
        return Some(Motion::Rests(steady[0]));
    }
    let Some(period) = period_of(&places, tick_rate).filter(|_| !stays(&places)) else {
        return Some(Motion::Roams(around));
    };
    let first = (period - (from + settling) % period) % period;
    let cycle: Vec<_> = (0..=period).map(|tick| places[(first + tick) % period]).collect();
    let corners = (0..).map(|doublings| corners_of(&cycle, STRAY * 2.0_f32.powi(doublings)));
    let corners = corners.take(8).find(|corners| corners.len() <= MOST_PLACES)?;
    let stop = |tick: usize| {
        let seconds = (tick as f32 / tick_rate as f32 * 1e4).round() / 1e4;
        [seconds, tidy(cycle[tick][0] - cycle[0][0]), tidy(cycle[tick][1] - cycle[0][1])]
    };
    Some(Motion::Repeats { start: steady[first], path: corners.into_iter().map(stop).collect() })
}

/// Whether an object with no path yet has turned round, as one on a long patrol does.
pub fn may_repeat_later(from: usize, boxes: &[Option<Sides>], tick_rate: usize) -> bool {
    let Some(all) = boxes.iter().copied().collect::<Option<Vec<_>>>() else { return false };
    let from_first = |own: &Sides| distance([own[0], own[1]], [all[0][0], all[0][1]]);
    let turns =
        all.iter().map(from_first).tuple_windows().any(|(before, after)| after < before - 0.1);
    turns
        && all.iter().all(|own| is_same_size(*own, all[0]))
        && matches!(of(from, boxes, tick_rate), Some(Motion::Roams(_)))
}

pub fn union<'a>(boxes: impl Iterator<Item = &'a Sides>) -> Option<Sides> {
    boxes.copied().reduce(|all, own| {
        [all[0].min(own[0]), all[1].min(own[1]), all[2].max(own[2]), all[3].max(own[3])]
    })
}

/// The fewest ticks after which the motion is the same again. At least half of it must be seen twice.
fn period_of(places: &[Point], tick_rate: usize) -> Option<usize> {
    let mut steps: Vec<_> = places.windows(2).map(|pair| distance(pair[0], pair[1])).collect();
    steps.sort_by(f32::total_cmp);
    // An object that leaps from one place to another has no path.
    let (usual, longest) = (*steps.get(steps.len() * 19 / 20)?, *steps.last()?);
    let apart = |period: usize| {
        let distances = places.iter().zip(&places[period..]).map(|(&a, &b)| distance(a, b));
        distances.fold(0.0, f32::max)
    };
    let periods = tick_rate / 4..places.len() * 2 / 3;
    let repeats = |&period: &usize| {
        places.iter().zip(&places[period..]).all(|(&a, &b)| distance(a, b) <= ALIKE.max(usual))
    };
    let first = periods.clone().find(repeats)?;
    let best = (first..periods.end.min(first + 8)).min_by(|&a, &b| apart(a).total_cmp(&apart(b)));
    best.filter(|_| longest <= 4.0 * usual + 4.0)
}

/// The ticks after the first between which the motion is straight and steady, to within `stray`.
fn corners_of(cycle: &[Point], stray: f32) -> Vec<usize> {
    let is_straight = |from: usize, to: usize| {
        (from..to).all(|tick| {
            let share = (tick - from) as f32 / (to - from) as f32;
            let place = [0, 1]
                .map(|axis| cycle[from][axis] + (cycle[to][axis] - cycle[from][axis]) * share);
            distance(place, cycle[tick]) <= stray
        })
    };
    let next =
        |&from: &usize| (from + 1..cycle.len()).take_while(|&to| is_straight(from, to)).last();
    std::iter::successors(Some(0), next).skip(1).collect()
}

fn is_same_size(one: Sides, other: Sides) -> bool {
    let size = |[left, top, right, bottom]: Sides| [right - left, bottom - top];
    distance(size(one), size(other)) <= SWAY
}

#[cfg(test)]
mod tests {
    use super::*;

    fn watched(from: usize, x_at: impl Fn(f32) -> Option<f32>) -> Motion {
        let boxes =
            (from..1800).map(|tick| x_at(tick as f32 / 60.0).map(|x| [x, 0.0, x + 8.0, 8.0]));
        of(from, &boxes.collect::<Vec<_>>(), 60).unwrap()
    }

    #[test]
    fn a_ferry_that_waits_and_eases_keeps_its_period_and_its_place_in_time() {
        let ferry = |time: f32| 128.0 * (1.0 - ((time % 12.47 - 2.0).max(0.0) * 0.6).cos());
        let Motion::Repeats { start, path } = watched(130, |time| Some(ferry(time))) else {
            panic!()
        };
        assert!(start[0].abs() < 0.5 && path.len() < 60);
        assert_eq!(path.last(), Some(&[12.4667, 0.0, 0.0]));
        assert!(path.iter().all(|&[time, x, _]| (ferry(time) - x).abs() < 1.0), "{path:?}");
    }

    #[test]
    fn what_wanders_off_blinks_or_starts_late_has_no_path() {
        assert!(matches!(watched(0, |time| Some(10.0 * time)), Motion::Roams(_)));
        assert!(matches!(watched(0, |time| (time % 2.0 < 1.0).then_some(0.0)), Motion::Roams(_)));
        assert!(matches!(watched(300, |_| Some(50.0)), Motion::Roams(_)));
        assert_eq!(
            watched(0, |time| Some(time.min(1.0) * 9.0)),
            Motion::Rests([9.0, 0.0, 17.0, 8.0])
        );
    }
}
