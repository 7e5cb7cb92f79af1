//! A take is one stretch of a real player's motion. Our rules are compared with it.

use crate::sim::{Buttons, Contacts, Controller, Senses, State};

#[derive(Clone, Debug, PartialEq)]
pub struct Take {
    /// What it shows, such as "a held jump".
    pub name: &'static str,
    /// The first is where the player starts, which is the origin.
    pub samples: Vec<Sample>,
    /// The speed along x that it starts with.
    pub first_speed: f32,
    /// The x at which a wall on the right stops the player.
    pub wall: Option<f32>,
}

/// One frame: what was held, and where the player was after it, in tiles with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub buttons: Buttons,
    /// The length of the frame.
    pub seconds: f32,
    pub place: [f32; 2],
    pub is_grounded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
}

/// How exact some takes are. Lengths are in tiles.
#[derive(Clone, Copy, Debug)]
pub struct Precision {
    pub pixel: f32,
    /// An error up to this size says nothing.
    pub noise: f32,
    /// With uneven frames, how far the player moves along each axis in the time by which they vary.
    pub jitter: [f32; 2],
    /// In a log, any one take may have met something that the log does not show.
    pub has_accidents: bool,
}

impl Precision {
    /// For takes from a test course. A game whose unit is a whole tile is held to a 16th of one.
    pub fn of_course(pixels_per_tile: f32) -> Self {
        let pixel = 1.0 / if pixels_per_tile < 4.0 { 16.0 } else { pixels_per_tile };
        Self { pixel, noise: 0.2 * pixel, jitter: [0.0; 2], has_accidents: false }
    }

    /// A game that rounds its positions to whole pixels is no more exact than that.
    pub fn seeing(self, takes: &[Take]) -> Self {
        let places = takes.iter().flat_map(|take| &take.samples).flat_map(|sample| sample.place);
        let mut pixels = places.map(|tiles| tiles / self.pixel);
        let is_rounded = pixels.all(|place| (place - place.round()).abs() < 0.01);
        Self { noise: if is_rounded { 0.6 * self.pixel } else { self.noise }, ..self }
    }

    /// The least error that is evidence of anything.
    pub fn visible(self, axis: Axis) -> f32 {
        let least =
            if self.has_accidents || axis == Axis::X { self.pixel } else { 0.3 * self.pixel };
        least + self.noise + self.jitter[axis as usize]
    }
}

impl Sample {
    pub fn resting(seconds: f32) -> Self {
        Self { buttons: Buttons::NONE, seconds, place: [0.0; 2], is_grounded: true }
    }

    pub fn x(&self) -> f32 {
        self.place[0]
    }

    pub fn y(&self) -> f32 {
        self.place[1]
    }
}

/// The mean velocity between the first and the last of `samples`.
pub fn velocity(samples: &[Sample], axis: Axis) -> f32 {
    let [first, .., last] = samples else { return 0.0 };
    let seconds: f32 = samples[1..].iter().map(|sample| sample.seconds).sum();
    (last.place[axis as usize] - first.place[axis as usize]) / seconds
}

/// The index of each sample on which jump goes down.
pub fn presses(samples: &[Sample]) -> impl Iterator<Item = usize> {
    let holds = |index: usize| samples[index].buttons.holds_jump();
    (1..samples.len()).filter(move |&index| holds(index) && !holds(index - 1))
}

impl Take {
    /// Plays the take through our rules, and tells the error in x and in y after each sample but the first.
    ///
    /// The real player says when there is a floor or a wall, so that one wrong jump does not spoil the
    /// rest.
    pub fn follow(&self, controller: &Controller, noise: f32, mut tell: impl FnMut([f32; 2])) {
        let mut controller = *controller;
        let mut step = 0.0;
        let grounded = self.samples.first().is_none_or(|first| first.is_grounded);
        let mut state = State { grounded, vx: self.first_speed, ..State::new(0.0, 0.0) };
        let [mut x, mut y] = [0.0_f32; 2];
        let mut had_to_wait = false;
        for pair in self.samples.windows(2) {
            let [before, now] = [&pair[0], &pair[1]];
            if now.seconds != step {
                step = now.seconds;
                controller = controller.with_step(step);
            }
            let gap = |sample: &Sample| self.wall.map(|wall| (wall - sample.x() - noise).max(0.0));
            let senses = Senses { wall_right: gap(before), ..Senses::default() };
            let was_buffered = state.buffer_left > 0;
            let input = now.buttons.input(before.buttons);
            let decision = controller.decide(&mut state, input, &senses);
            let [dx, dy] = decision.velocity.map(|speed| speed * step);

            // Some games take a buffered jump a tick later than our rules do.
            let is_early = was_buffered && dy > 0.0 && now.is_grounded && !had_to_wait;
            had_to_wait = is_early;
            if is_early {
                state.buffer_left = 2;
            }

            let hits_wall = dx > 0.0 && gap(now) == Some(0.0);
            x = if hits_wall { now.x() } else { x + dx };
            y += dy;
            if now.is_grounded && (dy <= 0.0 || is_early) && (before.is_grounded || y < now.y()) {
                y = now.y();
            }
            tell([x - now.x(), y - now.y()]);
            if now.is_grounded {
                y = now.y();
            }
            let contacts = Contacts::new(now.is_grounded, false, hits_wall);
            controller.collide(&mut state, decision, contacts);
        }
    }

    /// As `follow`, for one axis. Along x an error counts only from the last change of direction, so that
    /// a wrong speed cannot make up for a wrong stop.
    pub fn follow_along(
        &self,
        axis: Axis,
        controller: &Controller,
        noise: f32,
        mut tell: impl FnMut(f32),
    ) {
        let mut pairs = self.samples.windows(2);
        let [mut last, mut earlier] = [0.0; 2];
        self.follow(controller, noise, |errors| {
            let turns = pairs
                .next()
                .is_some_and(|pair| pair[0].buttons.direction() != pair[1].buttons.direction());
            if turns && axis == Axis::X {
                earlier = last;
            }
            last = errors[axis as usize];
            tell(last - earlier);
        });
    }

    /// The largest error that `follow_along` tells.
    pub fn error(&self, controller: &Controller, axis: Axis, noise: f32) -> f32 {
        let mut worst = 0.0_f32;
        self.follow_along(axis, controller, noise, |error| worst = worst.max(error.abs()));
        worst
    }

    /// Whether our rules stay within 3 px along x, or along y within 1 px and a tick of the motion.
    /// That is 1 px at the peak of a jump, and a tick in its landing.
    pub fn is_followed_along(
        &self,
        axis: Axis,
        controller: &Controller,
        precision: Precision,
    ) -> bool {
        // Games differ in the first tick of a fall from rest, and a long fall makes much of that.
        let ticks = if self.name == super::course::LONG_FALL { 3 } else { 1 };
        let tick = controller.seconds(ticks) as f32;
        let mut index = 0_usize;
        let mut holds = true;
        self.follow(controller, precision.noise, |errors| {
            let recent = &self.samples[index.saturating_sub(1)..=index + 1];
            let speed =
                recent.windows(2).map(|pair| velocity(pair, Axis::Y).abs()).fold(0.0, f32::max);
            let allowed = match axis {
                Axis::X => 3.0 * precision.pixel,
                Axis::Y => precision.pixel + speed * tick,
            };
            let slack = if precision.has_accidents {
                precision.noise + 2.0 * precision.jitter[axis as usize]
            } else {
                0.0
            };
            holds &= errors[axis as usize].abs() <= allowed + slack;
            index += 1;
        });
        holds
    }

    pub fn is_followed(&self, controller: &Controller, precision: Precision) -> bool {
        [Axis::X, Axis::Y]
            .into_iter()
            .all(|axis| self.is_followed_along(axis, controller, precision))
    }

    /// Whether the player went the same way in both, to within `slack` tiles.
    pub fn is_like(&self, other: &Self, slack: f32) -> bool {
        let is_near = |(own, other): (&Sample, &Sample)| {
            (own.x() - other.x()).abs() <= slack && (own.y() - other.y()).abs() <= slack
        };
        self.samples.len() == other.samples.len()
            && self.samples.iter().zip(&other.samples).all(is_near)
    }

    /// The take up to the first sample for which `ends` holds, given its index.
    pub fn until(&self, ends: impl Fn(usize) -> bool) -> Self {
        let end = (1..self.samples.len()).find(|&index| ends(index)).unwrap_or(self.samples.len());
        Self { samples: self.samples[..end].to_vec(), ..*self }
    }

    pub fn peak(&self) -> f32 {
        self.samples.iter().map(Sample::y).fold(0.0, f32::max)
    }

    pub fn end(&self) -> [f32; 2] {
        self.samples.last().map_or([0.0; 2], |last| last.place)
    }

    pub fn uses(&self, buttons: Buttons) -> bool {
        self.samples.iter().any(|sample| sample.buttons.has(buttons))
    }

    /// The index of the first sample in the air.
    pub fn take_off(&self) -> Option<usize> {
        self.samples.iter().position(|sample| !sample.is_grounded)
    }
}

/// How many frames late a game answers its keys, as one does that moves first and reads them afterwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lag {
    /// The start of a run from rest, which a state machine may take a frame to notice.
    pub start: usize,
    /// Any other change of direction.
    pub run: usize,
    pub jump: usize,
}

impl Lag {
    /// The lag in a jump, and in a run to the right and its stop. Each key goes down on the first frame.
    pub fn of(jump: &Take, run: &Take) -> Self {
        let still_frames = |take: &Take, axis: Axis| {
            let moves = |pair: &[Sample]| velocity(pair, axis) > 0.02;
            take.samples.windows(2).position(moves).unwrap_or(0)
        };
        // More than one frame at the start of a run is the player speeding up.
        let start = still_frames(run, Axis::X).min(1);
        let release =
            run.samples.windows(3).skip(1).find(|three| three[2].buttons.direction() == 0);
        let slows_at_once = release.is_some_and(|three| {
            velocity(&three[1..], Axis::X) < 0.99 * velocity(&three[..2], Axis::X)
        });
        Self {
            start,
            run: if slows_at_once { 0 } else { start },
            jump: still_frames(jump, Axis::Y),
        }
    }

    /// Moves each key to the frame on which the game acted on it.
    pub fn apply(self, samples: &mut [Sample]) {
        let held: Vec<_> = samples.iter().map(|sample| sample.buttons).collect();
        for (index, sample) in samples.iter_mut().enumerate() {
            let earlier = |frames: usize| held[index.saturating_sub(frames)];
            let has_started = earlier(self.start).direction() != 0;
            let sideways = earlier(self.run).only(Buttons::SIDEWAYS).when(has_started);
            let others = earlier(self.run).without(Buttons::SIDEWAYS).without_jump();
            sample.buttons = sideways | others | earlier(self.jump).jump_only();
        }
    }
}
