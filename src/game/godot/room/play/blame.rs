//! Naming what stopped a try.

use std::time::Instant;

use serde_json::json;

use super::places::Nearest;
use super::record::Touch;
use super::scout::SHORT_SCOUTING;
use super::{Game, LONGEST_ENDING, Outcome, SAME_PLACE};
use crate::formats::NamedObject;
use crate::game::godot::room::distance;
use crate::game::godot::room::ending::Fate;
use crate::import::survey::Point;
use crate::import::words;
use crate::sim::{Rect, Tile};

/// A wall within this many strides, on the side where the way goes on, is taken as what stopped the player.
const WALL_REACH: f32 = 1.5;

/// A player who dies this many strides below its last floor has fallen.
const LEAST_FALL: f32 = 2.0;

/// What ended a try.
#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub cause: Cause,
    /// The node that did it, if one did.
    pub node: Option<String>,
    /// In tiles.
    pub place: Point,
    /// How many pixels to the right and down the way goes on, if no move was found that gets there.
    pub next_floor: Option<Point>,
    pub pickups_left: usize,
    /// A sentence that the game showed when its exit did not work.
    pub said: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    Died,
    /// The player fell and died, with nothing touched. The node is the floor that it fell from.
    Fell,
    /// The game put the player somewhere else, with no other sign of a death.
    Sent,
    Blocked,
    /// Neither the lab nor trial and error finds a way on from where the player is.
    NoWayOn,
    /// The keys did not move the player, who had not left the room.
    TakesNoInput,
    /// The player touched the exit, and the room went on.
    ExitDidNothing,
    /// The player touched a pickup, and that did not go.
    PickupStayed,
    OutOfTime,
    /// The room ended somewhere other than at its goal.
    EndedElsewhere,
}

/// Something else that may explain why a room does not pass.
#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    /// The room was run without the scene that loads it, with the player added.
    RunAlone,
    /// A key that is no part of a route makes this node solid.
    NewGround { key: String, node: String },
}

impl Cause {
    /// How often a try may end so in one place before the room is given up. `is_still` says that nothing moves.
    pub(super) fn most_repeats(self, is_still: bool) -> usize {
        match self {
            // A try at another moment may do better.
            Self::Died | Self::Fell | Self::Sent if !is_still => 128,
            Self::Died | Self::Fell | Self::Sent | Self::Blocked | Self::EndedElsewhere => 32,
            // What blocks the way may move on.
            Self::NoWayOn | Self::TakesNoInput => 6,
            Self::ExitDidNothing | Self::PickupStayed => 3,
            Self::OutOfTime => 0,
        }
    }
}

impl Stop {
    pub(super) fn is_vague(&self) -> bool {
        self.node.is_none() && self.next_floor.is_none()
    }
}

impl Game<'_, '_> {
    /// Ends a try that is not over. A player who seems stuck may be dying, though.
    pub(super) fn give_up(&mut self, cause: Cause) -> anyhow::Result<Outcome> {
        let wall = match self.now.wall.clone() {
            None => self.wall_towards(self.last_row().feet, self.nearest_aim())?,
            wall => wall,
        };
        self.now.ending =
            self.room.ask("wait_for_end", json!({ "seconds": LONGEST_ENDING, "keys": [] }))?;
        Ok(match (self.fate(), cause, self.nearest) {
            (Some(Fate::Left), ..) if self.now.ending.is_stopped => {
                self.stopped(Cause::TakesNoInput)
            }
            (Some(_), ..) if self.now.ending.is_over() => self.died(),
            (_, Cause::NoWayOn, Some(nearest)) => Outcome::Stopped(self.short_of(nearest)?),
            (_, Cause::OutOfTime, _) => Outcome::Stopped(self.stop(cause, None)),
            _ => Outcome::Stopped(self.stop(cause, wall.as_ref())),
        })
    }

    /// The end of a try, which is put down to the last thing that the player touched.
    pub(super) fn stopped(&self, cause: Cause) -> Outcome {
        Outcome::Stopped(self.stop(cause, self.recent_touch()))
    }

    /// The end of a try in which the room has ended, and not by an exit.
    pub(super) fn died(&self) -> Outcome {
        let now = &self.now;
        let is_in_other_room =
            now.ending.is_loaded && now.ending.scene.as_ref() != Some(&self.room.scene.path);
        if is_in_other_room {
            return self.stopped(Cause::EndedElsewhere);
        }
        // A dead player may slide into other things.
        let is_killer = |touch: &&Touch| self.is_recent(touch) && words::is_dangerous(&touch.name);
        if let Some(killer) = now.touches.iter().rfind(is_killer) {
            return Outcome::Stopped(self.stop(Cause::Died, Some(killer)));
        }
        let floor = now.rows.iter().rfind(|row| row.is_on_floor).map(|row| self.tiles_of(row.feet));
        let edge = floor.filter(|floor| floor[1] - self.place()[1] > LEAST_FALL * self.stride());
        if let Some(place) = edge.filter(|_| self.recent_touch().is_none()) {
            return Outcome::Stopped(Stop {
                node: now.floor.clone(),
                place,
                ..self.stop(Cause::Fell, None)
            });
        }
        let is_hurt = now.fallen.iter().any(|name| words::is_health(name));
        self.stopped(if now.ending.is_only_sent() && !is_hurt { Cause::Sent } else { Cause::Died })
    }

    pub(super) fn stop(&self, cause: Cause, touch: Option<&Touch>) -> Stop {
        Stop {
            cause,
            node: touch.map(|touch| touch.name.clone()),
            place: touch.map_or(self.place(), |touch| self.tiles_of(touch.feet)),
            next_floor: None,
            pickups_left: self.pickups_left().len(),
            said: self
                .now
                .ending
                .news
                .texts
                .iter()
                .find(|text| cause == Cause::ExitDidNothing && words::asks_for_more(text))
                .cloned(),
        }
    }

    /// What lies between the place that scouting came nearest at, and the next floor on the way.
    fn short_of(&mut self, Nearest { floor, next, hazard }: Nearest) -> anyhow::Result<Stop> {
        let place = self.tiles_of(floor);
        let is_a_climb = self.tiles_of(next)[1] > place[1] + self.stride();
        let wall = self.wall_towards(floor, Some(self.tiles_of(next)))?.filter(|_| !is_a_climb);
        let stop = Stop { place, ..self.stop(Cause::NoWayOn, wall.as_ref()) };
        if wall.is_some() {
            return Ok(stop);
        }
        let is_between = |[x, _]: &Point| (x - floor[0]) * (x - next[0]) <= 0.0;
        let hazard = hazard.filter(is_between);
        let is_hit = |object: &&NamedObject| {
            self.is_hazard(object)
                && hazard.is_some_and(|feet| object.bounds.overlaps(self.body_at(feet)))
        };
        let hazard = self.task.level.source.objects.iter().find(is_hit);
        Ok(Stop {
            node: hazard.map(|object| object.name().to_owned()),
            next_floor: Some([next[0] - floor[0], next[1] - floor[1]]),
            ..stop
        })
    }

    fn is_hazard(&self, object: &NamedObject) -> bool {
        let level = &self.task.level.map;
        let [column, row] = object.bounds.middle().map(|tiles| tiles.floor() as i32);
        let mut hazards = level.things().iter().filter(|thing| thing.kind.tile() == Tile::Hazard);
        level.tile(column, row) == Tile::Hazard
            || hazards
                .any(|thing| object.bounds.grown(0.1, 0.1).within(thing.rect()) == thing.rect())
    }

    /// The wall beside a player whose feet are at so many pixels, on the side of the place `aim`.
    fn wall_towards(&mut self, feet: Point, aim: Option<Point>) -> anyhow::Result<Option<Touch>> {
        let Some([x, _]) = aim else { return Ok(None) };
        let most = WALL_REACH * self.stride();
        let reach = (x - self.tiles_of(feet)[0]).clamp(-most, most) * self.task.coordinates.tile[0];
        self.room.ask("find_wall", json!({ "from": feet, "reach": reach }))
    }

    fn nearest_aim(&self) -> Option<Point> {
        let apart = |aim: &Point| distance(*aim, self.place());
        self.aims().into_iter().map(Rect::middle).min_by(|a, b| apart(a).total_cmp(&apart(b)))
    }

    /// The last thing that the player touched, if it may have ended the room.
    fn recent_touch(&self) -> Option<&Touch> {
        let touch = self.last_touch()?;

        let mut springs =
            self.level.things().iter().filter(|thing| thing.kind.tile() == Tile::Spring);
        let is_spring = springs.any(|spring| self.is_touch_of(touch, spring.sweep()));
        // Something harmless may have been passed on the way to whatever did it.
        let has_gone_on = self.now.rows.iter().skip(touch.tick).any(|row| {
            row.is_on_floor
                && distance(self.tiles_of(row.feet), self.tiles_of(touch.feet))
                    > SAME_PLACE * self.stride()
        });

        (self.is_recent(touch) && !is_spring && !has_gone_on).then_some(touch)
    }

    fn is_recent(&self, touch: &Touch) -> bool {
        touch.tick + self.task.controller.ticks(LONGEST_ENDING) >= self.now.rows.len()
    }

    pub(super) fn remarks(&mut self, outcome: &Outcome) -> Vec<Remark> {
        let mut remarks = Vec::from_iter(self.room.has_guest.then_some(Remark::RunAlone));
        if let Outcome::Stopped(_) = outcome {
            remarks.extend(self.find_new_ground());
        }
        remarks
    }

    /// Presses each of the game's other keys in a fresh room, to see whether one switches to other ground.
    fn find_new_ground(&mut self) -> Option<Remark> {
        let keys = self.room.other_keys();
        let end = Instant::now() + SHORT_SCOUTING;
        let mut ground_after = |keys: &[String]| -> Option<Vec<String>> {
            self.room.start_again().ok()?;
            self.room.ask("list_ground_after", json!({ "keys": keys })).ok()
        };
        let usual = ground_after(&[])?;
        keys.into_iter().take_while(|_| Instant::now() < end).find_map(|key| {
            let ground = ground_after(std::slice::from_ref(&key))?;
            let node = ground.into_iter().find(|node| !usual.contains(node))?;
            Some(Remark::NewGround { key, node })
        })
    }
}
