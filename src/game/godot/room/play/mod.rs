//! Finishing a room in the game with key presses alone, by planning again wherever the game parts from the lab.

mod judge;
mod levels;
mod plan;

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::ending::{Ending, Fate};
use super::{Room, Sides, distance, sides_of};
use crate::analysis::route;
use crate::formats::{AnnotatedLevel, Coordinates};
use crate::import::survey::Point;
use crate::sim::things::Facts;
use crate::sim::{Buttons, Controller, Frame, Level, Pickups, Rect, State, Thing, Tile};
use levels::{level_to_plan_on, to_collect, with_one_jump_key};

const TIME_LIMIT: Duration = Duration::from_secs(30);
/// A player who stands further than this from the lab's, in tiles, is given a new plan.
const LEEWAY: f32 = 0.2;
/// A player who ends up further than this from the lab's has not made the planned move at all.
const FAR: f32 = 1.0;
/// A player who has been given so many plans in one place is stuck there.
const MOST_PLANS_IN_A_PLACE: usize = 10;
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

pub enum Outcome {
    /// These buttons finish it.
    Finished(Vec<Buttons>),
    /// The player got to the goal, which is only a place and does nothing in the game.
    Arrived(Vec<Buttons>),
    Stopped(Stop),
}

/// What ended the try that got nearest to the goal.
#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub cause: Cause,
    /// The node that did it, if one did.
    pub node: Option<String>,
    /// In tiles.
    pub place: Point,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    Died,
    Blocked,
    /// The lab finds no way on from where the player is.
    NoWayOn,
    /// The player touched the exit, and the room went on.
    ExitDidNothing,
    OutOfTime,
    /// The room ended somewhere other than at its goal.
    EndedElsewhere,
}

impl Cause {
    /// How often a try may end so in one place before the room is given up.
    fn most_repeats(&self) -> usize {
        match self {
            Self::Died | Self::Blocked | Self::EndedElsewhere => 24,
            // What blocks the way may move on.
            Self::NoWayOn => 6,
            Self::ExitDidNothing | Self::OutOfTime => 2,
        }
    }
}

#[derive(Deserialize)]
struct Followed {
    /// After each tick: the feet, the sideways speed, and whether the player is on the floor.
    rows: Vec<(Point, f32, bool)>,
    touches: Vec<Touch>,
    wall: Option<Touch>,
    ending: Ending,
    fallen: Vec<String>,
}

#[derive(Clone, Deserialize)]
struct Touch {
    tick: usize,
    name: String,
    #[serde(rename = "box")]
    sides: Option<Sides>,
    feet: Point,
}

/// One go at the room, from its start.
#[derive(Default)]
struct Try {
    buttons: Vec<Buttons>,
    rows: Vec<(Point, f32, bool)>,
    touches: Vec<Touch>,
    wall: Option<Touch>,
    ending: Ending,
    /// The numbers that went down during the last stretch of keys.
    fallen: Vec<String>,
    touched: Pickups,
    plans: usize,
    /// Each place where the lab had the player as the game began to part from it.
    partings: Vec<Point>,
    /// The one of those that led to where the player is now.
    last_parting: Option<Point>,
}

struct Game<'a, 'b> {
    room: &'b mut Room<'a>,
    task: &'b Task<'b>,
    level: Level,
    /// The places where earlier tries ended.
    dangers: Vec<Rect>,
    /// The pickups that an earlier try could not get back to. They are now taken first.
    left_behind: Vec<usize>,
    deadline: Instant,
    now: Try,
}

impl Room<'_> {
    pub fn finish(&mut self, task: &Task) -> anyhow::Result<Outcome> {
        let deadline = Instant::now() + TIME_LIMIT;
        let level = level_to_plan_on(task)?;
        let mut game = Game {
            room: self,
            task,
            level,
            dangers: Vec::new(),
            left_behind: Vec::new(),
            deadline,
            now: Try::default(),
        };
        let mut stops: Vec<(Stop, f32)> = Vec::new();
        let mut kept = Vec::new();
        let is_still = task.level.platforms().is_empty()
            && task.level.things().iter().all(|thing| thing.path.is_empty());

        loop {
            let stop = match game.attempt(&kept, stops.len())? {
                Outcome::Stopped(stop) => stop,
                done => return Ok(done),
            };
            let is_near = |(other, _): &&(Stop, f32)| distance(other.place, stop.place) < 3.0;
            let repeats = stops.iter().filter(is_near).count();
            // If nothing moves and there was no first plan, every try is the same.
            let is_hopeless = game.now.plans == 0 && kept.is_empty() && is_still
                || repeats >= stop.cause.most_repeats();
            kept = game.step_back(&stop, repeats);
            stops.push((stop.clone(), game.distance_left(stop.place)));
            if is_hopeless || Instant::now() > deadline {
                let causes = stops.into_iter().filter(|(stop, _)| stop.cause != Cause::OutOfTime);
                let nearest = causes.min_by(|a, b| a.1.total_cmp(&b.1));
                return Ok(Outcome::Stopped(nearest.map_or(stop, |(stop, _)| stop)));
            }
            game.room.start_again()?;
        }
    }

    /// Plays buttons from the start of the room, and waits for a moment after them.
    pub fn perform(&mut self, buttons: &[Buttons]) -> anyhow::Result<()> {
        self.player.patience +=
            Duration::from_secs_f32(buttons.len() as f32 / f32::from(self.player.setup.tick_rate));
        let ticks = self.ticks(buttons.iter().map(|&held| (held, None)));
        let _: Followed = self.ask("follow", json!({ "ticks": ticks, "leeway": 0.0 }))?;
        self.ask::<Ending>("wait_for_end", json!({ "seconds": 2.0, "keys": [] })).map(drop)
    }

    /// The keys for each tick, with the place where the player is expected after it.
    fn ticks(&self, ticks: impl Iterator<Item = (Buttons, Option<Point>)>) -> Vec<Value> {
        let setup = &self.player.setup;
        let tick = |(held, expected): (Buttons, Option<Point>)| {
            let mut keys = setup.keys_for(held);
            keys.extend(setup.vertical_key(held.vertical()));
            json!({ "keys": keys, "expected": expected })
        };
        ticks.map(tick).collect()
    }
}

impl Game<'_, '_> {
    /// Plays `kept` again, waits for a while that differs from try to try, and goes on from there.
    fn attempt(&mut self, kept: &[Buttons], number: usize) -> anyhow::Result<Outcome> {
        self.now = Try::default();
        let wait = std::iter::repeat_n(Buttons::NONE, number * 23 % 97);
        let again: Vec<_> =
            kept.iter().copied().chain(wait).map(|buttons| (buttons, None)).collect();
        self.play(&again)?;
        let mut starts: Vec<Point> = Vec::new();
        loop {
            if let Some(outcome) = self.outcome()? {
                return Ok(outcome);
            }
            // A plan may start with a press of jump, so the key must be up.
            if let Some(held) = self.now.buttons.last().filter(|held| held.holds_jump()) {
                self.play(&[(held.without_jump(), None)])?;
                continue;
            }
            let start = self.frame();
            let place = [start.state.x, start.state.y];
            let is_here = |other: &&Point| distance(**other, place) < 0.5;
            starts.push(place);
            if starts.iter().filter(is_here).count() > MOST_PLANS_IN_A_PLACE {
                return self.give_up(Cause::Blocked);
            }
            let Some(plan) = self.plan(start, number) else {
                return self.give_up(if Instant::now() > self.deadline {
                    Cause::OutOfTime
                } else {
                    Cause::NoWayOn
                });
            };
            self.now.plans += 1;
            self.play(&plan)?;
        }
    }

    /// The indices of the pickups that this try has yet to take.
    fn pickups_left(&self) -> Vec<usize> {
        let is_left = |&index: &usize| {
            !self.now.touches.iter().any(|touch| self.is_touch_of(touch, self.task.pickups[index]))
        };
        (0..self.task.pickups.len()).filter(is_left).collect()
    }

    fn play(&mut self, plan: &[(Buttons, Option<Point>)]) -> anyhow::Result<()> {
        let leeway = LEEWAY * self.task.coordinates.tile[0];
        let request = json!({ "ticks": self.room.ticks(plan.iter().copied()), "leeway": leeway });
        let Followed { rows, touches, wall, ending, fallen } = self.room.ask("follow", request)?;
        for touch in &touches {
            let taken = self.level.things().iter().zip(&self.level.things.facts);
            let is_it = |&(thing, _): &(&Thing, _)| self.is_touch_of(touch, thing.sweep());
            self.now.touched =
                taken.filter(is_it).fold(self.now.touched, |all, (_, facts)| all.union(facts.own));
        }
        self.note_parting(plan, &rows);
        // The tick that ends the room has no row.
        let played = rows.len() + usize::from(ending.fate("", &[], &[]).is_some());
        self.now.buttons.extend(plan.iter().take(played).map(|(buttons, _)| buttons));
        self.now.rows.extend(rows);
        self.now.touches.extend(touches);
        (self.now.wall, self.now.ending, self.now.fallen) = (wall, ending, fallen);
        Ok(())
    }

    /// Where the game has twice gone far from a plan, later plans keep away.
    fn note_parting(&mut self, plan: &[(Buttons, Option<Point>)], rows: &[(Point, f32, bool)]) {
        let tiles = |point| self.task.coordinates.tiles_of(point);
        let pairs = plan
            .iter()
            .zip(rows)
            .map_while(|((_, expected), row)| Some((tiles((*expected)?), tiles(row.0))));
        let apart: Vec<_> = pairs.map(|(lab, game)| (lab, distance(lab, game))).collect();
        let is_far = apart.last().is_some_and(|&(_, tiles)| tiles > FAR);
        let parting =
            apart.iter().find(|&&(_, tiles)| is_far && tiles > FAR / 2.0).map(|&(lab, _)| lab);
        if let Some(place) = parting {
            if self.now.partings.iter().any(|&other| distance(other, place) < 1.0) {
                self.avoid(place);
            }
            self.now.partings.push(place);
        }
        self.now.last_parting = parting;
    }

    fn avoid(&mut self, [x, y]: Point) {
        let [x, y] = self.task.controller.body(x, y).middle();
        self.dangers.push(Rect { left: x, right: x, bottom: y, top: y }.grown(0.2, 0.2));
    }

    /// Marks where a try ended, and gives the buttons up to a floor some way before that.
    fn step_back(&mut self, stop: &Stop, repeats: usize) -> Vec<Buttons> {
        let coordinates = self.task.coordinates;
        if !matches!(stop.cause, Cause::NoWayOn | Cause::ExitDidNothing) {
            self.avoid(self.now.last_parting.unwrap_or(stop.place));
        }
        if stop.cause == Cause::NoWayOn {
            self.left_behind = self.pickups_left();
            return Vec::new();
        }
        let away = 2.0 + (repeats / 2) as f32 * 2.0;
        let rows = &self.now.rows;
        let is_near =
            |row: &(Point, f32, bool)| distance(coordinates.tiles_of(row.0), stop.place) < away;
        let last_near = rows.iter().rposition(is_near).unwrap_or(rows.len());
        let safe = rows[..last_near].iter().rposition(|row| row.2 && !is_near(row));
        self.now.buttons[..safe.map_or(0, |tick| tick + 1)].to_vec()
    }

    /// How far from finished a player at `place` is. Each pickup that is left counts for more than any distance.
    fn distance_left(&self, place: Point) -> f32 {
        let to_goal =
            self.task.level.goals().map(|goal| distance(goal.middle(), place)).reduce(f32::min);
        to_goal.unwrap_or(0.0)
            + 1e4 * (self.pickups_left().len() as f32 - self.now.touched.count() as f32)
    }

    /// Whether the node that was touched is the thing whose way is in the box `sweep`.
    fn is_touch_of(&self, touch: &Touch, sweep: Rect) -> bool {
        let middle = touch.sides.map(|sides| self.rect_of(sides).middle());
        middle.is_some_and(|[x, y]| {
            Rect { left: x, right: x, bottom: y, top: y }.overlaps(sweep.grown(0.25, 0.25))
        })
    }

    fn rect_of(&self, [left, top, right, bottom]: Sides) -> Rect {
        let [[left, top], [right, bottom]] =
            [[left, top], [right, bottom]].map(|corner| self.task.coordinates.tiles_of(corner));
        Rect { left, right, bottom, top }
    }
}
