//! Measuring a player from a log of its play. Only what the free stretches show is claimed.

use super::fitting::Fitting;
use super::stretches::{Clock, Log, quantile};
use super::take::{Axis, Sample, Take, presses, velocity};
use super::{Capture, Failure, Unseen, techniques, tidy};
use crate::formats::play_log::Row;
use crate::sim::params::SPEED_LIMIT;
use crate::sim::{Controller, CutStyle, Integrator, Params, ToApex};

/// The longest coyote time or buffer that is looked for, in seconds.
const LONGEST_WINDOW: f32 = 0.35;
/// So many jumps, and so many runs, must be followed before anything is claimed.
const FEWEST_TAKES: usize = 3;

/// A press that came some seconds too late or too early, and whether it jumped all the same.
type Attempt = (f32, bool);

/// `to_tiles` is what to multiply x and y by, for tiles with y up.
pub fn measure(rows: &[Row], to_tiles: [f64; 2], tick_rate: u16) -> Result<Capture, Failure> {
    let has_both = rows.first().is_some_and(|row| row.tick.is_some() && row.seconds.is_some());
    let by = |clock| of_log(&Log::new(rows, clock, to_tiles), tick_rate);
    if has_both {
        // The ticks are the better clock if they are all of one length, which only the fit can show.
        let by_time = by(Clock::Time);
        let by_ticks = by(Clock::Ticks(tick_rate.into()));
        let agree = |capture: &Capture| {
            by_time.as_ref().is_ok_and(|other| {
                (other.params.max_speed / capture.params.max_speed - 1.0).abs() < 0.02
            })
        };
        return by_ticks.ok().filter(agree).map_or(by_time, Ok);
    }
    let has_ticks = rows.first().is_some_and(|row| row.tick.is_some());
    by(if has_ticks { Clock::Ticks(tick_rate.into()) } else { Clock::Time })
}

fn of_log(log: &Log, tick_rate: u16) -> Result<Capture, Failure> {
    let precision = log.precision;
    let jumps = log.jumps();
    let mut params = first_guess(log, &jumps, tick_rate)?;
    let decide = |test, takes: &[Take], params| Fitting::new(test, takes, precision).decide(params);
    let followed = |takes: &[Take], axis, params| {
        let controller = Controller::new(params).ok();
        let follows = |take: &&Take| {
            controller.is_some_and(|own| take.is_followed_along(axis, &own, precision))
        };
        takes.iter().filter(follows).cloned().collect::<Vec<_>>()
    };
    params = decide(&techniques::HELD_JUMP, &jumps, params);
    params = decide(&techniques::RELEASED_JUMP, &jumps, params);
    let runs;
    (runs, params) = with_runs(log, params);

    // A jump that goes on past a second press is judged up to that press.
    let first_jumps: Vec<_> = jumps
        .iter()
        .map(|jump| jump.until(|index| presses(&jump.samples).nth(1) == Some(index)))
        .collect();
    let good_jumps = followed(&first_jumps, Axis::Y, params);
    let good_runs = followed(&runs, Axis::X, params);
    let whole_jumps = good_jumps.iter().filter(|jump| jump.end()[1] < 0.8 * jump.peak()).count();
    let counts = [("jumps", good_jumps.len(), jumps.len()), ("runs", good_runs.len(), runs.len())];
    if let Some(&(what, good, all)) =
        counts.iter().find(|(_, good, all)| *good < FEWEST_TAKES || 2 * good < *all)
    {
        return Err(Failure::TooLittleFits { what, good, all });
    }
    if whole_jumps < FEWEST_TAKES {
        return Err(Failure::NoWholeJump);
    }
    params = Fitting::new(&techniques::HELD_JUMP, &good_jumps, precision).refit(params);
    params = Fitting::new(&techniques::RUN, &good_runs, precision).refit(params);

    let mut unseen = read_presses(log, &jumps, &mut params);
    let taps = good_jumps.iter().filter(|jump| is_whole_tap(jump, &params)).count();
    unseen
        .extend((taps < FEWEST_TAKES && params.cut_style == CutStyle::None).then_some(Unseen::CUT));
    unseen.extend((params.max_fall_speed == SPEED_LIMIT).then_some(Unseen::FALL_CAP));
    unseen.push(Unseen::OTHER_MOVES);
    let params = tidy(Params { tick_rate, ..params });
    Controller::new(params).map_err(Failure::OutOfRange)?;
    let strays = counts.iter().filter(|(_, good, all)| 4 * good < 3 * all);
    Ok(Capture {
        params,
        evidence: format!(
            "The lab follows {} of {} jumps and {} of {} runs. Any others met something that a log does not show.",
            good_jumps.len(),
            jumps.len(),
            good_runs.len(),
            runs.len()
        ),
        unfollowed: strays
            .map(|(what, good, all)| format!("{} of the log's {all} {what}", all - good))
            .collect(),
        unseen,
    })
}

/// Whether a jump was let go so early, and went on so long, that any cut would have shown.
fn is_whole_tap(jump: &Take, params: &Params) -> bool {
    let frames = &jump.samples[1..];
    let held = frames.iter().take_while(|sample| sample.buttons.holds_jump()).count();
    let rise = params.time_to_apex();
    seconds(&frames[..held]) < 0.5 * rise && seconds(frames) > 0.8 * rise
}

/// The runs, and `params` with what they show. They are a frame late if they fit much better so.
fn with_runs(log: &Log, params: Params) -> (Vec<Take>, Params) {
    let fit = |lag| {
        let runs = log.runs(lag);
        let decide = |params, test| Fitting::new(test, &runs, log.precision).decide(params);
        let params = [&techniques::RUN, &techniques::STEERING].into_iter().fold(params, decide);
        let error = |run: &Take| {
            Some(run.error(&Controller::new(params).ok()?, Axis::X, log.precision.noise))
        };
        (quantile(runs.iter().filter_map(error).collect(), 0.5), runs, params)
    };
    let [on_time, late] = [0, 1].map(fit);
    let (_, runs, params) =
        if late.0 + 0.1 * log.precision.pixel < 0.8 * on_time.0 { late } else { on_time };
    (runs, params)
}

fn first_guess(log: &Log, jumps: &[Take], tick_rate: u16) -> Result<Params, Failure> {
    let start = |jump: &Take| Some(velocity(jump.samples.get(1..=log.span + 1)?, Axis::Y));
    let take_off_speed = quantile(jumps.iter().filter_map(start).collect(), 0.7);
    let max_speed = log.top_speed();
    if take_off_speed <= 0.0 || log.gravity <= 0.0 {
        return Err(Failure::NeverJumps);
    }
    if max_speed <= 0.0 {
        return Err(Failure::NeverRuns);
    }
    let time = take_off_speed / log.gravity;
    let mut params = Params {
        tick_rate: (1.0 / log.frame).round().clamp(10.0, 1000.0) as u16,
        max_speed,
        jump_height: take_off_speed * time / 2.0,
        to_apex: ToApex::Time(time),
        ..techniques::plain()
    };
    // Only this integrator gives the same jump with the game's steps and with the lab's.
    let is_other_rate = (f32::from(params.tick_rate) / f32::from(tick_rate) - 1.0).abs() > 0.1;
    if is_other_rate || log.hides_steps() {
        params.integrator = Integrator::Average;
        params.take_off_gravity = true;
    }
    Controller::new(params).map(|_| params).map_err(Failure::OutOfRange)
}

/// Sets what presses in the air do, and returns what the log has no case of.
fn read_presses(log: &Log, jumps: &[Take], params: &mut Params) -> Vec<Unseen> {
    let mut unseen = Vec::new();
    let in_air: Vec<_> = log.flights().map(|flight| air_presses(log, flight)).collect();
    for nth in 0.. {
        let outcomes = in_air.iter().filter(|jumped| jumped.iter().take(nth).all(|&jumped| jumped));
        let outcomes: Vec<_> =
            outcomes.filter_map(|jumped| Some((0.0, *jumped.get(nth)?))).collect();
        unseen.extend((nth == 0 && outcomes.is_empty()).then_some(Unseen::AIR_PRESS));
        if window(&outcomes).is_none() {
            break;
        }
        params.air_jumps += 1;
    }
    if params.air_jumps > 0 {
        *params = with_air_jump_height(log, jumps, *params);
    }

    // With an air jump, any press jumps, so neither window can be told from it.
    let [late, early] = [late_presses(log, params), early_presses(log)];
    for (attempts, time, what) in [
        (late, &mut params.coyote_time, Unseen::LATE_PRESS),
        (early, &mut params.buffer_time, Unseen::EARLY_PRESS),
    ] {
        let longest = window(&attempts).filter(|_| params.air_jumps == 0);
        let is_ruled_out = attempts.iter().any(|&(seconds, jumped)| !jumped && seconds < 0.06);
        *time = longest.unwrap_or(0.0);
        unseen.extend((longest.is_none() && !is_ruled_out).then_some(what));
    }
    params.jump_repeats = window(&held_landings(log)).is_some();
    if params.jump_repeats {
        params.buffer_time = 0.0;
    }
    unseen
}

/// The longest of the attempts that jumped, among those up to which most did. Two must show it.
fn window(attempts: &[Attempt]) -> Option<f32> {
    let score = |limit: f32| {
        let within = attempts.iter().filter(|(seconds, _)| *seconds <= limit);
        within.map(|(_, jumped)| if *jumped { 1 } else { -2 }).sum::<i32>()
    };
    let limits = attempts.iter().filter(|(_, jumped)| *jumped).map(|(seconds, _)| *seconds);
    limits.max_by_key(|&limit| score(limit)).filter(|&limit| score(limit) >= 2)
}

fn seconds(samples: &[Sample]) -> f32 {
    samples.iter().map(|sample| sample.seconds).sum()
}

/// Whether the player goes up after this press, if it was falling and the flight goes on long enough to tell.
fn rises_after(log: &Log, flight: &[Sample], press: usize) -> Option<bool> {
    let was_falling = flight[press - 1].y() <= flight[press.saturating_sub(log.span + 1)].y();
    let after = flight.get(press..=press + log.span + 1).filter(|_| was_falling)?;
    Some(velocity(after, Axis::Y) > 0.0)
}

/// Whether each press in a jump's fall jumped again. A press against a wall may be a wall jump.
fn air_presses(log: &Log, flight: &[Sample]) -> Vec<bool> {
    let is_free = |&press: &usize| {
        let [before, now] = [flight[press.saturating_sub(log.span + 1)], flight[press - 1]];
        now.buttons.direction() == 0 || before.x() != now.x()
    };
    let in_fall = presses(flight).filter(|&press| press > 1 && flight[1].y() > flight[0].y());
    in_fall.filter(is_free).filter_map(|press| rises_after(log, flight, press)).collect()
}

fn with_air_jump_height(log: &Log, jumps: &[Take], params: Params) -> Params {
    // From the frame before its press, an air jump is a jump like any other, but for its speed.
    let speed = |flight: &[Sample], press: usize| {
        let start = flight.get(press..=press + log.span)?;
        start.iter().all(|sample| sample.buttons.holds_jump()).then(|| velocity(start, Axis::Y))
    };
    let in_air = log.flights().flat_map(|flight| {
        let jumped = presses(flight)
            .filter(|&press| press > 1 && rises_after(log, flight, press) == Some(true));
        jumped.filter_map(|press| speed(flight, press)).collect::<Vec<_>>()
    });
    let on_floor = jumps.iter().filter_map(|jump| speed(&jump.samples, 1));
    let [in_air, on_floor] = [quantile(in_air.collect(), 0.5), quantile(on_floor.collect(), 0.5)];
    let lost = log.gravity * log.frame * (log.span + 1) as f32 / 2.0;
    Params { air_jump_scale: ((in_air + lost) / (on_floor + lost)).powi(2), ..params }
}

/// The first press after each ledge. A slope or a lift is no ledge, since the player does not fall freely.
fn late_presses(log: &Log, params: &Params) -> Vec<Attempt> {
    let gravity =
        Controller::new(*params).map_or(0.0, |own| own.gravity() * params.fall_multiplier);
    let attempt = |flight: &[Sample]| {
        let press = presses(flight).next().filter(|&press| press > 1)?;
        let late = seconds(&flight[1..press]);
        let drop = flight[0].y() - flight[press - 1].y();
        let free_drop = |seconds: f32| gravity * seconds * seconds / 2.0;
        let hidden = log.frame * log.span as f32;
        let free = 0.4 * free_drop(late) - log.precision.noise
            ..free_drop(late + hidden) + log.precision.noise;
        let is_ledge = drop > 0.0 && free.contains(&drop) && late <= LONGEST_WINDOW;
        Some((late, rises_after(log, flight, press).filter(|_| is_ledge)?))
    };
    log.flights().filter_map(attempt).collect()
}

/// Each flight that ends on the ground, and whether the player then jumps with no new press.
fn landings(log: &Log) -> Vec<(&[Sample], Sample, bool)> {
    let stays: Vec<_> = log.stays().collect();
    let landing = |index: usize| {
        let (flight, after) = (stays[index], stays.get(index + 1..index + 4)?);
        let last = flight.last().filter(|_| flight.len() > 2)?;
        let ground: Vec<_> = after.iter().flat_map(|stay| stay.iter().copied()).take(4).collect();
        let is_plain = last.y() > ground[0].y() && presses(&ground).next().is_none();
        let jumps = ground.iter().any(|later| later.y() > ground[0].y() + log.precision.noise);
        is_plain.then_some((flight, ground[0], jumps))
    };
    (0..stays.len()).filter_map(landing).collect()
}

fn early_presses(log: &Log) -> Vec<Attempt> {
    let attempt = |(flight, landing, jumps): (&[Sample], Sample, bool)| {
        let whole = [flight, &[landing]].concat();
        let press = presses(&whole).last().filter(|&press| press > 1)?;
        Some((seconds(&whole[press..]), jumps)).filter(|(early, _)| *early <= LONGEST_WINDOW)
    };
    landings(log).into_iter().filter_map(attempt).collect()
}

/// The landings on which jump had been held for longer than any buffer lasts.
fn held_landings(log: &Log) -> Vec<Attempt> {
    let attempt = |(flight, landing, jumps): (&[Sample], Sample, bool)| {
        let held = flight.iter().rev().take_while(|sample| sample.buttons.holds_jump());
        let is_long = held.map(|sample| sample.seconds).sum::<f32>() > LONGEST_WINDOW;
        (is_long && landing.buttons.holds_jump()).then_some((0.0, jumps))
    };
    landings(log).into_iter().filter_map(attempt).collect()
}
