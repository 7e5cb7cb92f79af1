//! Finishing a room in the game with key presses alone.
//!
//! The lab plans a route, and plans again wherever the game parts from it. Where the lab knows no way, or its way
//! keeps failing, moves are tried out in the game itself.

mod blame;
mod guide;
mod history;
mod judge;
mod levels;
mod moves;
mod patience;
mod places;
mod plan;
mod record;
mod scout;
mod trials;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::ending::Ending;
use super::{Room, Sides, distance};
use crate::formats::{AnnotatedLevel, Coordinates};
use crate::import::survey::Point;
use crate::sim::{Buttons, Controller, Level, Rect};
pub use blame::{Cause, Remark, Stop};
use history::History;
use patience::Patience;
use places::Nearest;
use plan::Searches;
use record::{Followed, Row, Tick, Try};
use scout::Move;
use trials::Wanted;

/// A player who stands further than this from the lab's, in strides, is given a new plan.
const LEEWAY: f32 = 0.2;
/// Tries that end within this many strides of each other have ended in the same place.
const SAME_PLACE: f32 = 3.0;
/// A player who has been given so many plans in one place is stuck there.
const MOST_PLANS_IN_A_PLACE: usize = 14;
/// After so many tries have ended in one place, the next looks for a way past it in the game.
const TRIES_BEFORE_SCOUTING: usize = 4;
/// After so many, the next starts over. The fault may be as early as a wait that let the screen scroll past.
const TRIES_BEFORE_STARTING_OVER: usize = 5;
/// A player who is running takes at most this many seconds to stop.
const STOPPING: f32 = 0.2;
/// The seconds that a death or a fade may take to end the room, and that a fall may take.
const LONGEST_ENDING: f32 = 4.0;

/// A room to finish.
pub struct Task<'a> {
    pub controller: &'a Controller,
    pub level: &'a AnnotatedLevel,
    pub coordinates: Coordinates,
    /// The boxes of the pickups to take, if the room has no exit.
    pub pickups: Vec<Rect>,
}

pub struct Played {
    pub outcome: Outcome,
    pub remarks: Vec<Remark>,
}

pub enum Outcome {
    /// These buttons take the player through its exit.
    Finished(Vec<Buttons>),
    /// It has no exit, and these buttons take every pickup.
    Collected(Vec<Buttons>),
    /// The player got to the goal, which is only a place and does nothing in the game.
    Arrived(Vec<Buttons>),
    Stopped(Stop),
}

struct Game<'a, 'b> {
    room: &'b mut Room<'a>,
    task: &'b Task<'b>,
    level: Level,
    /// The places where earlier tries ended.
    dangers: Vec<Rect>,
    /// The pickups that an earlier try could not get back to. They are now taken first.
    left_behind: Vec<usize>,
    /// The moves that were found in the game, and that have not failed too often since.
    moves: Vec<Move>,
    /// The places to stand from which no moves were found, each with the number of keys taken by then.
    dead_ends: Vec<(Point, u32)>,
    /// From the last scouting of this try, if that found no way.
    nearest: Option<Nearest>,
    searches: Searches,
    random: fastrand::Rng,
    patience: Patience,
    now: Try,
}

/// How a try begins.
#[derive(Default)]
struct Restart {
    /// The buttons of the last try, up to some way before its end.
    kept: Vec<Buttons>,
    /// Places beyond the end of the last try, if a way to one of them is to be looked for in the game.
    beyond: Vec<Rect>,
}

impl Room<'_> {
    pub fn finish(&mut self, task: &Task) -> anyhow::Result<Played> {
        let mut game = Game {
            room: self,
            task,
            level: levels::to_plan_on(task)?,
            dangers: Vec::new(),
            left_behind: Vec::new(),
            moves: Vec::new(),
            dead_ends: Vec::new(),
            nearest: None,
            searches: Searches::default(),
            random: fastrand::Rng::with_seed(1),
            patience: Patience::starting_at(Instant::now()),
            now: Try::default(),
        };
        let outcome = game.try_until_done()?;
        let remarks = game.remarks(&outcome);
        Ok(Played { outcome, remarks })
    }

    /// Plays buttons from the start of the room, and waits for a moment after them.
    pub fn perform(&mut self, buttons: &[Buttons]) -> anyhow::Result<()> {
        self.player.patience +=
            Duration::from_secs_f32(buttons.len() as f32 / f32::from(self.player.setup.tick_rate));
        self.follow(&Tick::unchecked(buttons), 0.0)?;
        self.ask::<Ending>("wait_for_end", json!({ "seconds": 2.0, "keys": [] })).map(drop)
    }

    /// Plays until the player stands more than `leeway` pixels from where it is expected.
    fn follow(&mut self, ticks: &[Tick], leeway: f32) -> anyhow::Result<Followed> {
        let tick = |tick: &Tick| {
            json!({
                "keys": self.keys_for(tick.buttons),
                "expected": tick.expected.filter(|_| !tick.is_forgiving),
                "may_end_in_air": tick.may_end_in_air,
                "ends_on_floor": tick.ends_on_floor,
            })
        };
        let ticks: Value = ticks.iter().map(tick).collect();
        self.ask("follow", json!({ "ticks": ticks, "leeway": leeway }))
    }

    fn keys_for(&self, buttons: Buttons) -> Vec<&String> {
        let setup = &self.player.setup;
        let mut keys = setup.keys_for(buttons);
        keys.extend(setup.vertical_key(buttons.vertical()));
        keys
    }
}

impl Game<'_, '_> {
    /// If no try finishes the room, the outcome is that of the one that came nearest.
    fn try_until_done(&mut self) -> anyhow::Result<Outcome> {
        let is_still = self.level.platforms().is_empty()
            && self.level.things().iter().all(|thing| thing.path.is_empty());
        let mut history = History::new(SAME_PLACE * self.stride());
        let mut restart = Restart::default();
        let mut last_length = 0;
        loop {
            let stop = match self.attempt(&restart, history.tries())? {
                Outcome::Stopped(stop) => stop,
                done => return Ok(done),
            };
            // If nothing moves and there was no first plan, every try is the same.
            let is_hopeless = self.now.plans == 0 && restart.kept.is_empty() && is_still;
            let repeats = history.tries_that_ended_at(stop.place);
            let distance_left = self.distance_left(stop.place);
            restart = self.step_back(&stop, repeats);
            history.add(stop.clone(), distance_left, &self.now);
            // Two tries that end on the same tick were both lost before they parted. A death can take seconds.
            let length = self.now.rows.len();
            if std::mem::replace(&mut last_length, length) == length {
                let before = length.saturating_sub(self.task.controller.ticks(LONGEST_ENDING));
                let floor = self.now.rows[..before].iter().rposition(|row| row.is_on_floor);
                restart.kept.truncate(floor.unwrap_or(0));
            }
            if is_hopeless || history.is_stuck(is_still) || self.patience.has_run_out() {
                return Ok(Outcome::Stopped(history.nearest().unwrap_or(stop)));
            }
            if let Some((best, place)) = history.try_to_go_back_to() {
                self.now = best;
                let strides = self.random.usize(1..12);
                restart =
                    Restart { kept: self.buttons_short_of(place, strides), beyond: Vec::new() };
            } else if (repeats + 1).is_multiple_of(TRIES_BEFORE_STARTING_OVER) {
                restart = Restart::default();
            }
            self.room.start_again()?;
        }
    }

    /// Plays what was kept again, waits for a while that differs from try to try, and goes on from there.
    fn attempt(&mut self, restart: &Restart, number: usize) -> anyhow::Result<Outcome> {
        self.now = Try::default();
        let wait = vec![Buttons::NONE; number * 23 % 97];
        self.play(&Tick::unchecked(&[&restart.kept[..], &wait].concat()))?;
        if !restart.beyond.is_empty() {
            self.scout(&restart.beyond, scout::SHORT_SCOUTING, Wanted::Aim)?;
        }
        let mut starts: Vec<Point> = Vec::new();
        loop {
            if let Some(outcome) = self.outcome()? {
                return Ok(outcome);
            }
            // A plan may start with a press of jump, so the key must be up.
            if let Some(held) = self.now.buttons.last().filter(|held| held.holds_jump()) {
                self.play(&Tick::unchecked(&[held.without_jump()]))?;
                continue;
            }
            let place = self.place();
            starts.push(place);
            if self.last_row().is_on_floor {
                let strides = place.map(|tiles| tiles / self.stride());
                self.patience.note(strides, self.pickups_left().len(), Instant::now());
            }
            let plans_here =
                starts.iter().filter(|&&other| distance(other, place) < self.stride()).count();
            if plans_here > MOST_PLANS_IN_A_PLACE {
                return self.give_up(Cause::Blocked);
            }
            if plans_here.is_multiple_of(4) && self.now.moves.is_empty() {
                self.shake_loose()?;
                continue;
            }
            if let Some(plan) = self.known_move().or_else(|| self.plan(number)) {
                self.now.plans += 1;
                self.play(&plan)?;
            } else if self.patience.has_run_out() {
                return self.give_up(Cause::OutOfTime);
            } else if !self.last_row().is_on_floor {
                let falling = Tick { ends_on_floor: true, ..Tick::default() };
                self.play(&vec![falling; self.task.controller.ticks(LONGEST_ENDING)])?;
                if !self.last_row().is_on_floor && self.fate().is_none() {
                    return self.give_up(Cause::Blocked);
                }
            } else if !self.scout_onwards(number)? {
                return self.give_up(Cause::NoWayOn);
            }
        }
    }

    /// Marks where a try ended, and goes back to a floor some way before that.
    fn step_back(&mut self, stop: &Stop, repeats: usize) -> Restart {
        if stop.cause == Cause::NoWayOn {
            self.left_behind = self.pickups_left();
            // The moves that were found may be what led into this trap.
            self.moves.clear();

            return Restart::default();
        }
        if stop.cause != Cause::ExitDidNothing {
            self.avoid(self.now.last_parting.unwrap_or(stop.place));
        } else if repeats == 0
            && let Some(level) = levels::with_smaller_exits(&self.level)
        {
            self.level = level;
        }
        if let Some(tick) = self.blame_move(repeats) {
            return Restart { kept: self.now.buttons[..tick].to_vec(), beyond: Vec::new() };
        }
        let kept = self.buttons_short_of(stop.place, 1 + repeats / 2 * 2);
        let scouts = (repeats + 1).is_multiple_of(TRIES_BEFORE_SCOUTING);
        Restart { kept, beyond: if scouts { self.places_beyond(stop.place) } else { Vec::new() } }
    }

    /// This try's buttons up to a place to stand that is so many strides before its last floor on the way to `end`.
    fn buttons_short_of(&self, end: Point, strides: usize) -> Vec<Buttons> {
        let rows = &self.now.rows;
        let is_within = |strides: usize, place: Point, row: &Row| {
            distance(self.tiles_of(row.feet), place) < strides as f32 * self.stride()
        };
        let last = rows.iter().rposition(|row| is_within(2, end, row));
        let rows = &rows[..last.map_or(rows.len(), |tick| tick + 1)];
        // A fall began at the last floor.
        let last_floor = rows.iter().rposition(|row| row.is_on_floor).unwrap_or(0);
        let from = rows.get(last_floor).map_or(end, |row| self.tiles_of(row.feet));
        let is_safe = |ahead: &[Row]| {
            ahead.iter().all(|row| row.is_on_floor)
                && !is_within(strides, from, &ahead[0])
                && !is_within(2, end, &ahead[0])
        };
        let stopping = self.task.controller.ticks(STOPPING).max(1);
        let safe = rows[..last_floor].windows(stopping).rposition(is_safe);
        self.now.buttons[..safe.map_or(0, |tick| tick + 1)].to_vec()
    }

    fn avoid(&mut self, [x, y]: Point) {
        let [x, y] = self.task.controller.body(x, y).middle();
        self.dangers.push(
            Rect { left: x, right: x, bottom: y, top: y }
                .grown(0.2 * self.stride(), 0.2 * self.stride()),
        );
    }

    /// The level to plan on, with a hazard at each place to keep away from, unless the player is there already.
    fn careful_level(&self) -> Level {
        let body = self.body_at(self.last_row().feet).grown(0.05, 0.05);
        let places = levels::sides_of_springs(&self.level).chain(self.dangers.iter().copied());
        self.level.with_hazards(places.filter(|place| !place.overlaps(body)))
    }

    /// How far from finished a player at `place` is. Each pickup or key counts for more than any distance.
    fn distance_left(&self, place: Point) -> f32 {
        let to_goal =
            self.aims().into_iter().map(|goal| distance(goal.middle(), place)).reduce(f32::min);

        to_goal.unwrap_or(0.0) + 1e4 * (self.pickups_left().len() as f32 - self.keys_taken() as f32)
    }

    /// What counts as near depends on the player's size. This is a tile, or more for a player who is much larger.
    fn stride(&self) -> f32 {
        (self.task.controller.params().body_height / 1.5).max(1.0)
    }

    /// The player after the last tick.
    fn last_row(&self) -> Row {
        let start = Row { feet: self.room.start.feet, velocity: [0.0; 2], is_on_floor: true };
        self.now.rows.last().copied().unwrap_or(start)
    }

    /// Where the player's feet are, in tiles.
    fn place(&self) -> Point {
        self.tiles_of(self.last_row().feet)
    }

    fn tiles_of(&self, pixels: Point) -> Point {
        self.task.coordinates.tiles_of(pixels)
    }

    /// The lab's body, with its feet at this many pixels.
    fn body_at(&self, feet: Point) -> Rect {
        let [x, y] = self.tiles_of(feet);
        self.task.controller.body(x, y)
    }

    fn rect_of(&self, [left, top, right, bottom]: Sides) -> Rect {
        let [[left, top], [right, bottom]] =
            [[left, top], [right, bottom]].map(|corner| self.tiles_of(corner));
        Rect { left, right, bottom, top }
    }
}
