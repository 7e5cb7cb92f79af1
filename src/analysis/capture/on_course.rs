//! Measuring a player that can be told which keys to press. A technique is on only if the trial that
//! is aimed at it shows it.

use super::bench::{Bench, Subject, Window, at_top_speed, dashes_in, jumps_at, jumps_in};
use super::course::{self, Course, Floor};
use super::figures::{Flight, with_fall_cap, with_order_of_steps, with_true_jump};
use super::take::{Axis, Lag, Precision, Take, presses, velocity};
use super::{Capture, Failure, techniques, tidy};
use crate::sim::{Buttons, Controller, Params, ToApex};

/// The most air jumps that are looked for.
const MOST_AIR_JUMPS: usize = 4;
/// A round body rubs on a wall. One that keeps more than this share of gravity there does not slide.
const LEAST_SLIDE: f32 = 0.85;

struct Measuring<'a> {
    bench: Bench<'a>,
    params: Params,
    /// Every take that the result answers for.
    takes: Vec<Take>,
    /// What the player can do, and the lab cannot do in the same way.
    left_out: Vec<String>,
}

/// `body` is the player's width and height in tiles.
pub fn measure(
    subject: &mut dyn Subject,
    tick_rate: u16,
    body: [f32; 2],
    precision: Precision,
) -> anyhow::Result<Capture> {
    let [body_width, body_height] = body;
    // No test sees the help that a wall jump gets, so the least is claimed.
    let plain = Params { wall_reach: 0.01, wall_coyote_time: 0.0, ..techniques::plain() };
    let mut measuring = Measuring {
        bench: Bench { subject, lag: Lag::default(), precision },
        params: Params { body_width, body_height, tick_rate, ..plain },
        takes: Vec::new(),
        left_out: Vec::new(),
    };
    measuring.run_and_jump()?;
    measuring.air_jumps()?;
    for window in [Window::Coyote, Window::Buffer] {
        measuring.bench.measure(window, &mut measuring.params)?;
    }
    let random_play = measuring.bench.play(&measuring.course().random_play())?;
    measuring.walls()?;
    measuring.takes.extend(measuring.bench.play(&measuring.course().trials())?);
    measuring.spare_keys()?;
    measuring.finish(&random_play)
}

impl Measuring<'_> {
    fn course(&self) -> Course {
        Course::of(self.params)
    }

    fn decide(&mut self, test: &techniques::Test) {
        self.params = self.bench.decide(test, &self.takes, self.params);
    }

    fn run_and_jump(&mut self) -> anyhow::Result<()> {
        let course = self.course();
        self.takes = self.bench.play(&[&[course.held_jump()], &course.long_runs()[..]].concat())?;
        if is_still_speeding_up(&self.takes[1]) {
            self.takes[1] = self.bench.play_one(course.longest_run())?;
        }
        self.find_lag();
        self.take_first_figures()?;
        let precision = self.bench.precision.seeing(&self.takes);
        self.bench.precision = precision;
        let fall = self.bench.play_one(self.course().long_fall())?;
        self.params = with_order_of_steps(self.params, &fall, precision);
        self.takes.push(fall);
        self.params = with_fall_cap(self.params, &self.takes, precision);
        self.decide(&techniques::HELD_JUMP);
        self.params = with_true_jump(self.params, &self.takes, precision);
        self.decide(&techniques::RUN);

        let course = self.course();
        self.takes.extend(self.bench.play(&[course.hops(), course.steering()].concat())?);
        self.decide(&techniques::RELEASED_JUMP);
        self.decide(&techniques::STEERING);
        self.decide(&techniques::RUNNING_JUMP);
        Ok(())
    }

    /// The first take is a held jump, and the second a run.
    fn find_lag(&mut self) {
        self.bench.lag = Lag::of(&self.takes[0], &self.takes[1]);
        let ticks = self.bench.lag.jump;
        self.left_out
            .extend((ticks > 1).then(|| format!("the {ticks} ticks from a press to the jump")));
        for take in &mut self.takes {
            self.bench.lag.apply(&mut take.samples);
        }
    }

    fn take_first_figures(&mut self) -> Result<(), Failure> {
        let [jump, run, ..] = &self.takes[..] else { return Err(Failure::NeverJumps) };
        let take_off = jump.take_off().ok_or(Failure::NeverJumps)?;
        let flight = &jump.samples[take_off..];
        let landing =
            flight.iter().position(|sample| sample.is_grounded).ok_or(Failure::NeverLands)?;
        let top = flight.iter().position(|sample| sample.y() >= jump.peak()).unwrap_or(0);
        let speeds = run.samples.windows(5).map(|samples| velocity(samples, Axis::X));

        self.params.jump_repeats = flight[landing..].iter().any(|sample| !sample.is_grounded);
        self.params.jump_height = jump.peak();
        self.params.to_apex = ToApex::Time((top + 1) as f32 / f32::from(self.params.tick_rate));
        self.params.max_speed = speeds.fold(0.0, f32::max);
        if self.params.max_speed <= 0.0 {
            return Err(Failure::NeverRuns);
        }
        Controller::new(self.params).map(|_| ()).map_err(Failure::OutOfRange)
    }

    fn air_jumps(&mut self) -> anyhow::Result<()> {
        for count in [1, MOST_AIR_JUMPS] {
            let take = self.bench.play_one(self.course().air_jumps(count))?;
            let jumps = presses(&take.samples)
                .skip(1)
                .take_while(|&press| jumps_at(&take, press, &self.params));
            self.params.air_jumps = jumps.count() as u16;
            self.takes.push(take);
            if self.params.air_jumps == 0 {
                return Ok(());
            }
        }
        let fitting =
            super::fitting::Fitting::new(&techniques::AIR_JUMP, &self.takes, self.bench.precision);
        self.params = fitting.refit(self.params);
        Ok(())
    }

    fn walls(&mut self) -> anyhow::Result<()> {
        let course = self.course();
        let slide = self.bench.play_one(course.wall_slide())?;
        self.params =
            self.bench.decide(&techniques::WALL_SLIDE, std::slice::from_ref(&slide), self.params);
        if self.params.wall_slide_gravity > LEAST_SLIDE {
            self.params.wall_slide_gravity = 1.0;
        }
        self.takes.extend(self.params.has_wall_slide().then_some(slide));

        let towards = self.bench.play_one(course.wall_jump(Buttons::RIGHT))?;
        let jumps_last = |take: &Take, params: &Params| {
            presses(&take.samples).last().is_some_and(|press| jumps_at(take, press, params))
        };
        if !jumps_last(&towards, &self.params) {
            return Ok(());
        }
        let mut jumps =
            self.bench.play(&[Buttons::NONE, Buttons::LEFT].map(|then| course.wall_jump(then)))?;
        jumps.push(towards);
        let mut params = Params {
            wall_jump_height: self.params.jump_height,
            wall_jump_speed: 0.0,
            wall_jump_lock: 0.0,
            ..self.params
        };
        params = self.bench.decide(&techniques::WALL_JUMP_HEIGHT, &jumps, params);
        params = self.bench.decide(&techniques::WALL_JUMP_PUSH, &jumps, params);

        // The lab would climb a wall that a player with one wall jump between floors cannot.
        let again = course.second_wall_jump();
        let in_lab = Controller::new(params).map(|controller| again.in_lab(&controller));
        let real = self.bench.play_one(again)?;
        let repeats_alike =
            in_lab.is_ok_and(|in_lab| jumps_in(&in_lab, &params) <= jumps_in(&real, &params));
        self.keep_move(course::WALL_JUMP, repeats_alike.then_some(params), &jumps);
        Ok(())
    }

    /// Turns a move on if the lab follows all of its takes with `params`. One that the lab would do in
    /// another way stays off, so that no route can rest on it.
    fn keep_move(&mut self, name: &str, params: Option<Params>, takes: &[Take]) -> bool {
        let holds = |params: &Params| {
            let follows = |controller| {
                takes.iter().all(|take| take.is_followed(&controller, self.bench.precision))
            };
            Controller::new(*params).is_ok_and(follows)
        };
        let params = params.filter(holds);
        match params {
            Some(params) => self.params = params,
            None => self.left_out.push(name.to_owned()),
        }
        params.is_some()
    }

    /// Tries each of the game's other keys, and looks closer at any that takes the player further.
    fn spare_keys(&mut self) -> anyhow::Result<()> {
        let trial = self.course().spare_key();
        let mut without_key = trial.clone();
        for step in &mut without_key.steps {
            step.buttons = step.buttons.without(Buttons::DASH);
        }
        let usual = self.bench.play_one(without_key)?;
        let margin = 3.0 * self.bench.precision.pixel;
        let mut dash_key = None;
        for key in self.bench.subject.spare_keys() {
            self.bench.subject.bind(Buttons::DASH, &key);
            let take = self.bench.play_one(trial.clone())?;
            self.bench.subject.restart();
            if take.end()[0] < usual.end()[0] + margin && take.peak() < usual.peak() + margin {
                continue;
            }
            let last_held = self.course().run_up() + self.course().ticks(1.0);
            let lasting_speed = take
                .samples
                .get(last_held - 8..=last_held)
                .map_or(0.0, |end| velocity(end, Axis::X));
            if lasting_speed > 1.05 * self.params.max_speed && !self.params.has_sprint() {
                self.bench.subject.bind(Buttons::SPRINT, &key);
                self.run_button(lasting_speed)?;
            } else if dash_key.is_none() && self.dash(&key)? {
                dash_key = Some(key);
            }
        }
        if let Some(key) = dash_key {
            self.bench.subject.bind(Buttons::DASH, &key);
        }
        Ok(())
    }

    fn run_button(&mut self, speed: f32) -> anyhow::Result<()> {
        let takes = self.bench.play(&[self.course().sprint()])?;
        let start = Params { sprint_multiplier: speed / self.params.max_speed, ..self.params };
        let params = self.bench.decide(&techniques::RUN_BUTTON, &takes, start);
        self.keep_move(course::RUN_BUTTON, Some(params), &takes);
        Ok(())
    }

    /// Says whether the key is a dash that the lab can follow.
    fn dash(&mut self, key: &str) -> anyhow::Result<bool> {
        let unknown = Params { dashes: 1, dash_time: 0.6, dash_cooldown: 1.0, ..self.params };
        let first = self.bench.play_one(Course::of(unknown).ground_dash(Buttons::RIGHT))?;
        let fast = at_top_speed(&first, 0.98);
        let dashing =
            fast.first().zip(fast.last()).map(|(&start, &end)| &first.samples[start - 1..=end]);
        let speed = dashing.map_or(0.0, |samples| velocity(samples, Axis::X));
        if speed < 1.15 * self.params.max_speed {
            self.left_out.push(format!("what the key {key} does"));
            return Ok(false);
        }
        let dash_time = fast.len() as f32 / f32::from(self.params.tick_rate);
        let mut params = Params { dash_time, dash_distance: speed * dash_time, ..unknown };
        self.bench.measure(Window::DashCooldown, &mut params)?;

        let course = Course::of(params);
        let over_a_pit = course
            .repeated_dashes(Floor::Drops, (4.0 * (dash_time + params.dash_cooldown)).min(2.0));
        params.dashes = dashes_in(&self.bench.play_one(over_a_pit)?, &params).len().max(1) as u16;
        let on_ground = [Buttons::RIGHT, Buttons::NONE].map(|held| course.ground_dash(held));
        let takes = self.bench.play(&[on_ground, course.air_dashes()].concat())?;
        params = self.bench.decide(&techniques::DASH, &takes, params);
        Ok(self.keep_move(course::DASH, Some(params), &takes))
    }

    fn finish(mut self, random_play: &[Take]) -> anyhow::Result<Capture> {
        let precision = self.bench.precision;
        let params = tidy(self.params);
        let controller = Controller::new(params).map_err(Failure::OutOfRange)?;
        let all = self.takes.iter().chain(random_play);
        let strays = all.filter(|take| !take.is_followed(&controller, precision));
        let mut unfollowed = Vec::new();
        for name in strays.map(|take| take.name.to_owned()).chain(self.left_out.clone()) {
            if !unfollowed.contains(&name) {
                unfollowed.push(name);
            }
        }
        let mut worst = 0.0_f32;
        for take in random_play {
            take.follow(&controller, precision.noise, |[x, y]| {
                worst = worst.max(x.hypot(y) / precision.pixel);
            });
        }
        let mut evidence = format!(
            "In random play that no test was fitted to, the lab is within {worst:.1} px of the game."
        );
        let jump = Course::of(params).running_jump();
        let flights =
            Flight::of(&jump.in_lab(&controller)).zip(Flight::of(&self.bench.play_one(jump)?));
        if let Some((own, real)) = flights {
            let [peak, length] = [own.peak - real.peak, own.length - real.length]
                .map(|tiles| tiles.abs() / precision.pixel);
            let ticks = own.frames.abs_diff(real.frames);
            evidence = format!(
                "{evidence} In a running jump it is off by {peak:.1} px in peak, {length:.1} px in length and {ticks} in ticks."
            );
        }
        Ok(Capture { params, evidence, unfollowed, unseen: Vec::new() })
    }
}

/// Whether a run is faster at the end of its hold than it was a little before.
fn is_still_speeding_up(run: &Take) -> bool {
    let held = run.until(|index| run.samples[index].buttons == Buttons::NONE).samples;
    let mut spans = held.rchunks_exact(12).map(|span| velocity(span, Axis::X));
    spans.next().zip(spans.next()).is_some_and(|(last, earlier)| last > 1.01 * earlier)
}
