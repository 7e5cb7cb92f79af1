//! Finding the stretches of free motion in a log of real play, between its walls, ceilings and deaths.

use super::take::{Axis, Lag, Precision, Sample, Take, presses, velocity};
use crate::formats::play_log::Row;

/// Shorter frames are joined, since a game with no cap on its frames logs thousands a second.
const SHORTEST_FRAME: f64 = 1.0 / 150.0;
/// A longer frame is a pause or a load, and breaks the log.
const LONGEST_FRAME: f64 = 0.11;
/// A move of this many tiles in one frame is a respawn or a door.
const FURTHEST_STEP: f32 = 2.0;

/// What tells the time in a log.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clock {
    /// Ticks of one length, this many a second.
    Ticks(f64),
    Time,
}

pub struct Log {
    /// Each part has no gap in time and no leap in space.
    parts: Vec<Vec<Sample>>,
    pub precision: Precision,
    /// The mean length of a frame, in seconds.
    pub frame: f32,
    /// How many frames a velocity is taken over, so that noise does not drown it.
    pub span: usize,
    /// A rough gravity, for telling a change of speed from a blow.
    pub gravity: f32,
}

impl Log {
    /// `to_tiles` is what to multiply x and y by, for tiles with y up.
    pub fn new(rows: &[Row], clock: Clock, to_tiles: [f64; 2]) -> Self {
        let parts = unbroken_parts(rows, clock, to_tiles);
        let frames = parts.iter().flat_map(|part| &part[1..]).map(|sample| sample.seconds);
        let frame = frames.clone().sum::<f32>() / frames.count().max(1) as f32;
        let precision =
            Precision { has_accidents: true, ..Precision::of_course(1.0 / to_tiles[0] as f32) };
        let mut log = Self { parts, precision, frame, span: 1, gravity: 0.0 };
        log.measure_noise();
        log.measure_jitter();
        for part in &mut log.parts {
            find_ground(part, 0.1 * precision.pixel);
        }
        log.remove_jump_lag();
        let spans = log.flights().flat_map(|flight| flight.windows(2 * log.span + 1));
        let pulls = spans.map(|samples| -change(samples, Axis::Y) / (log.span as f32 * frame));
        log.gravity = quantile(pulls.collect(), 0.6);
        log
    }

    /// Noise is what keeps a path in the air from bending evenly.
    fn measure_noise(&mut self) {
        let triples = self.parts.iter().flat_map(|part| part.windows(3));
        let moving = triples.filter(|triple| triple[0].y() != triple[2].y());
        let bends: Vec<_> = moving.map(|triple| change(triple, Axis::Y) * self.frame).collect();
        let usual = quantile(bends.clone(), 0.5);
        let spread = quantile(bends.iter().map(|bend| (bend - usual).abs()).collect(), 0.7);
        let pixel = self.precision.pixel;
        self.precision.noise = (0.6 * spread).clamp(0.2 * pixel, 3.0 * pixel);
        let seconds = if spread > 0.5 * pixel { 0.065 } else { 0.016 };
        self.span = ((seconds / self.frame).round() as usize).max(1);
    }

    /// What a key does depends on the length of the frame that it falls in.
    fn measure_jitter(&mut self) {
        let pairs = || self.parts.iter().flat_map(|part| part.windows(2));
        let unevenness =
            quantile(pairs().map(|pair| (pair[1].seconds - self.frame).abs()).collect(), 0.9);
        let top_speed = |axis| {
            let speeds = pairs().map(|pair| velocity(pair, axis).abs());
            quantile(speeds.filter(|speed| *speed > 0.0).collect(), 0.9)
        };
        self.precision.jitter = [Axis::X, Axis::Y].map(|axis| unevenness * top_speed(axis));
    }

    /// A jump's lag shows at once. That of a run is hidden by its speeding up, so only a fit can tell it.
    fn remove_jump_lag(&mut self) {
        let mut lags = Vec::new();
        for part in &self.parts {
            for press in presses(part).filter(|&press| part[press - 1].is_grounded) {
                let rise = part[press..]
                    .iter()
                    .take(8)
                    .position(|sample| sample.y() > part[press - 1].y());
                lags.extend(rise.map(|frames| frames as f32));
            }
        }
        let lag = Lag { jump: quantile(lags, 0.5) as usize, ..Lag::default() };
        for part in &mut self.parts {
            lag.apply(part);
        }
    }

    /// Each stretch in the air, with the frame on the ground before it. All but the last of a part are
    /// followed by a landing.
    pub fn flights(&self) -> impl Iterator<Item = &[Sample]> {
        self.stays().filter(|stay| stay.len() > 1)
    }

    /// Each frame on the ground, with any flight that starts there.
    pub fn stays(&self) -> impl Iterator<Item = &[Sample]> {
        let stays = self.parts.iter().flat_map(|part| part.chunk_by(|_, next| !next.is_grounded));
        stays.filter(|stay| stay[0].is_grounded)
    }

    fn whole_jumps(&self) -> impl Iterator<Item = Take> {
        let is_jump =
            |flight: &&[Sample]| presses(flight).next() == Some(1) && flight[1].y() > flight[0].y();
        self.flights().filter(is_jump).map(|flight| take("a jump", flight))
    }

    /// Each jump from the ground, until something that no key explains changes its rise or fall.
    pub fn jumps(&self) -> Vec<Take> {
        let free = |mut jump: Take| {
            if let Some(seconds) = self.short_first_frame(&jump.samples) {
                jump.samples[1].seconds = seconds;
            }
            jump.samples.truncate(self.first_blow(&jump.samples));
            // Steering has no say in the height, and a wall may have stopped it.
            for sample in &mut jump.samples {
                sample.buttons = sample.buttons.jump_only();
            }
            jump
        };
        self.whole_jumps().map(free).collect()
    }

    /// Whether the game takes several steps in a frame, so that the log does not show their length.
    pub fn hides_steps(&self) -> bool {
        self.whole_jumps().filter_map(|jump| self.short_first_frame(&jump.samples)).count() > 1
    }

    /// A game that takes several steps in a frame may take off in the middle of one. This is the rest of
    /// that frame, in seconds, which is the only part of it that belongs to the jump.
    fn short_first_frame(&self, jump: &[Sample]) -> Option<f32> {
        let [first, second] = jump.get(1..3)? else { return None };
        let speed = velocity(&jump[1..3], Axis::Y) + self.gravity * second.seconds;
        let missing = speed * first.seconds - first.y();
        (missing > self.precision.pixel + 2.0 * self.precision.noise).then(|| first.y() / speed)
    }

    /// The length of a flight up to where it meets a ceiling, a wall slide or an enemy.
    fn first_blow(&self, flight: &[Sample]) -> usize {
        let seconds = self.span as f32 * self.frame;
        let pull = self.gravity * seconds;
        let noise = 4.0 * self.precision.noise / seconds;
        let is_blow = |(start, samples): &(usize, &[Sample])| {
            let is_held = samples.iter().all(|sample| sample.buttons.holds_jump());
            let is_let_go = !is_held
                && flight[start.saturating_sub(1)..=start + self.span]
                    .iter()
                    .any(|sample| sample.buttons.holds_jump());
            let is_rising = velocity(&samples[..=self.span], Axis::Y) > 2.0 * pull;
            let most_pulls = if is_held && is_rising { 1.6 } else { 7.0 };
            let change = change(samples, Axis::Y);
            change > 0.3 * pull + noise || (!is_let_go && -change > most_pulls * pull + noise)
        };
        let blow = flight.windows(2 * self.span + 1).enumerate().find(is_blow);
        blow.map_or(flight.len(), |(start, _)| start + self.span + 1)
    }

    /// What follows each change of direction, until the next one or until something stops the player.
    /// `lag` is how many frames late the game is taken to answer.
    pub fn runs(&self, lag: usize) -> Vec<Take> {
        let longest = (1.0 / self.frame) as usize;
        let top_speed = self.top_speed();
        let mut runs = Vec::new();
        for mut part in self.parts.clone() {
            Lag { start: lag, run: lag, jump: 0 }.apply(&mut part);
            let turns = |&index: &usize| {
                part[index].buttons.direction() != part[index + 1].buttons.direction()
            };
            let starts: Vec<_> =
                (self.span..part.len() - 1).filter(turns).chain([part.len() - 1]).collect();
            for pair in starts.windows(2) {
                let run = &part[pair[0]..=pair[1].min(pair[0] + longest)];
                let first_speed = velocity(&part[pair[0] - self.span..=pair[0]], Axis::X);
                let run = take("a run", &run[..self.first_stop(run, top_speed)]);
                let moves = first_speed != 0.0 || run.end()[0] != 0.0;
                runs.extend(
                    (moves && run.samples.len() as f32 * self.frame > 0.1)
                        .then_some(Take { first_speed, ..run }),
                );
            }
        }
        runs
    }

    /// A rough one, from the frames on which a direction is held.
    pub fn top_speed(&self) -> f32 {
        let spans = self.parts.iter().flat_map(|part| part.windows(3 * self.span + 1));
        let steered =
            spans.filter(|samples| samples.iter().all(|sample| sample.buttons.direction() != 0));
        let speeds = steered.map(|samples| velocity(samples, Axis::X).abs());
        quantile(speeds.filter(|speed| *speed > 0.0).collect(), 0.75)
    }

    /// The length of a run up to where it meets a wall, or is pushed.
    fn first_stop(&self, run: &[Sample], top_speed: f32) -> usize {
        let noise = 4.0 * self.precision.noise / (self.span as f32 * self.frame);
        let is_steady = |samples: &[Sample]| {
            let state = |sample: &Sample| (sample.buttons.direction(), sample.is_grounded);
            samples.iter().all(|sample| state(sample) == state(&samples[0]))
        };
        let blow = run.windows(2 * self.span + 3).position(|samples| {
            is_steady(samples) && change(&samples[2..], Axis::X).abs() > 0.45 * top_speed + noise
        });
        let blocked = run.windows((0.1 / self.frame) as usize + 2).position(|samples| {
            let pushes = samples[1..].iter().all(|sample| sample.buttons.direction() != 0);
            pushes && samples.iter().all(|sample| sample.x() == samples[0].x())
        });
        // A player that is moving and whose keys stay as they are does not stop dead by itself.
        let halted = run.windows(self.span + 5).position(|samples| {
            let (moving, still) = samples.split_at(3);
            let is_fast = velocity(&moving[..2], Axis::X).abs() > 0.2 * top_speed + noise;
            let keys = |sample: &Sample| sample.buttons.direction();
            let has_same_keys = samples.iter().all(|sample| keys(sample) == keys(&samples[0]));
            is_fast && has_same_keys && still.iter().all(|sample| sample.x() == moving[2].x())
        });
        let stop = blow.into_iter().chain(halted).map(|start| start + 2).chain(blocked).min();
        stop.map_or(run.len(), |stop| stop.max(1))
    }
}

/// The velocity over the second half of `samples`, less that over the first.
pub fn change(samples: &[Sample], axis: Axis) -> f32 {
    let middle = samples.len() / 2;
    velocity(&samples[middle..], axis) - velocity(&samples[..=middle], axis)
}

/// The value that this share of them is below. It is 0 if there are none.
pub fn quantile(mut values: Vec<f32>, share: f32) -> f32 {
    values.sort_by(f32::total_cmp);
    values.get((values.len() as f32 * share) as usize).copied().unwrap_or(0.0)
}

fn take(name: &'static str, samples: &[Sample]) -> Take {
    let [x, y] = samples[0].place;
    let from_origin =
        |sample: &Sample| Sample { place: [sample.x() - x, sample.y() - y], ..*sample };
    Take { name, samples: samples.iter().map(from_origin).collect(), first_speed: 0.0, wall: None }
}

fn unbroken_parts(rows: &[Row], clock: Clock, to_tiles: [f64; 2]) -> Vec<Vec<Sample>> {
    let time = |row: &Row| match clock {
        Clock::Ticks(rate) => row.tick.unwrap_or_default() / rate,
        Clock::Time => row.seconds.unwrap_or_default(),
    };
    let longest = if let Clock::Ticks(rate) = clock { 1.5 / rate } else { LONGEST_FRAME };
    let place = |row: &Row| {
        [0, 1].map(|axis| ((row.position[axis] - rows[0].position[axis]) * to_tiles[axis]) as f32)
    };
    let goes_on = |before: &Row, after: &Row| {
        let [[x, y], [next_x, next_y]] = [before, after].map(place);
        (0.0..longest).contains(&(time(after) - time(before)))
            && (next_x - x).hypot(next_y - y) < FURTHEST_STEP
    };
    let samples = |rows: &[Row]| {
        let mut samples = Vec::new();
        let mut last_time = time(&rows[0]) - LONGEST_FRAME;
        for (index, row) in rows.iter().enumerate() {
            let seconds = time(row) - last_time;
            let keys_change = rows.get(index + 1).is_none_or(|next| next.buttons != row.buttons);
            if seconds > 0.0 && (clock != Clock::Time || seconds >= SHORTEST_FRAME || keys_change) {
                samples.push(Sample {
                    buttons: row.buttons,
                    seconds: seconds as f32,
                    place: place(row),
                    is_grounded: false,
                });
                last_time = time(row);
            }
        }
        samples
    };
    rows.chunk_by(goes_on).map(samples).filter(|part| part.len() > 2).collect()
}

/// The player is on the ground where its height stays the same, unless that is the top of a jump. It
/// also is where it turns upwards at a height at which it has stood.
fn find_ground(part: &mut [Sample], slack: f32) {
    let mut levels = Vec::new();
    let mut start = 0;
    for level in part.chunk_by(|a, b| (a.y() - b.y()).abs() <= slack) {
        let seconds: f32 = level[1..].iter().map(|sample| sample.seconds).sum();
        levels.push((start..start + level.len(), level[0].y(), seconds));
        start += level.len();
    }
    let floors: Vec<_> = levels.iter().filter(|level| level.2 > 0.2).map(|level| level.1).collect();
    for (index, (range, height, seconds)) in levels.iter().enumerate() {
        let came_down = index > 0 && levels[index - 1].1 > *height;
        let goes_up = levels.get(index + 1).is_some_and(|next| next.1 > *height);
        let was_stood_on = || floors.iter().any(|floor| (floor - height).abs() <= slack);
        let is_ground =
            *seconds > 0.2 || (came_down && goes_up && (range.len() > 2 || was_stood_on()));
        for sample in &mut part[range.clone()] {
            sample.is_grounded = is_ground;
        }
    }
}
