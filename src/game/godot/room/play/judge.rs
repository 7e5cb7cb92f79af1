//! Judging whether a try has finished the room.

use serde_json::json;

use super::record::Touch;
use super::{Cause, Game, LONGEST_ENDING, Outcome, Stop};

use crate::game::godot::room::ending::Fate;
use crate::game::godot::room::{Sides, sides_of};
use crate::sim::things::Facts;
use crate::sim::{Rect, Thing, Tile};

/// The seconds for which no key is pressed at a goal, before it is judged.
const SLIDING: f32 = 0.5;

impl Game<'_, '_> {
    /// How this try has turned out, if it is over.
    pub(super) fn outcome(&mut self) -> anyhow::Result<Option<Outcome>> {
        if self.task.pickups.is_empty() {
            return self.outcome_at_exit();
        }
        if self.pickups_left().is_empty() {
            return self.outcome_of_collecting().map(Some);
        }
        Ok(self.fate().map(|fate| match fate {
            Fate::Died => self.died(),
            Fate::Left => self.stopped(Cause::EndedElsewhere),
        }))
    }

    /// Every pickup has been touched, and each must also go. A switch may stay.
    fn outcome_of_collecting(&mut self) -> anyhow::Result<Outcome> {
        let buttons = self.now.buttons.clone();
        if self.pickup_that_stays().is_some() && self.fate().is_none() {
            self.idle(LONGEST_ENDING)?;
        }
        Ok(match (self.pickup_that_stays(), self.fate()) {
            (None, _) => Outcome::Collected(buttons),
            // The last one may open the next scene at once.
            (_, Some(Fate::Left)) if self.now.ending.scene.is_some() => Outcome::Collected(buttons),
            (_, Some(_)) => self.died(),
            (touch, None) => Outcome::Stopped(self.stop(Cause::PickupStayed, touch)),
        })
    }

    fn pickup_that_stays(&self) -> Option<&Touch> {
        let level = &self.task.level.map;
        let is_key =
            |bounds: Rect| level.thing_in(bounds).is_some_and(|index| level.things.is_key(index));
        let coins = || self.task.pickups.iter().copied().filter(|&bounds| !is_key(bounds));
        self.now.untaken.iter().find(|touch| coins().any(|coin| self.is_touch_of(touch, coin)))
    }

    /// The goals that are there, with the keys that this try has taken.
    pub(super) fn goals(&self) -> Vec<Rect> {
        let is_there = |(thing, facts): &(&Thing, &Facts)| {
            thing.kind.tile() == Tile::Goal && facts.is_there(self.now.touched)
        };
        let things = self.level.things().iter().zip(&self.level.things.facts).filter(is_there);
        let tiles = self.level.tiles().filter(|(_, tile)| *tile == Tile::Goal);
        things
            .map(|(_, facts)| facts.sweep)
            .chain(tiles.map(|(place, _)| Rect::of_tile(place)))
            .collect()
    }

    fn outcome_at_exit(&mut self) -> anyhow::Result<Option<Outcome>> {
        let goals = self.goals();
        let has_arrived = self.has_been_at_a_place(&goals);
        // The real player may still be sliding into the real exit.
        if has_arrived && self.fate().is_none() && self.exit_touched(&goals).is_none() {
            self.idle(SLIDING)?;
        }
        let exit = self.exit_touched(&goals);
        // An exit may put the player aside while the screen fades.
        let may_end_yet = match self.fate() {
            None => exit.is_some() || has_arrived,
            Some(_) => exit.is_some() && self.now.ending.is_only_sent(),
        };
        if may_end_yet {
            // An exit that a survey has seen needs no key that the survey did not find.
            let keys = if self.exits().is_empty() { self.room.other_keys() } else { Vec::new() };
            let request = json!({ "seconds": LONGEST_ENDING, "keys": keys });
            self.now.ending = self.room.ask("wait_for_end", request)?;
        }
        let buttons = self.now.buttons.clone();
        Ok(Some(match (self.fate(), exit) {
            (Some(Fate::Left), _) if !self.may_be_an_exit() => self.stopped(Cause::TakesNoInput),
            (Some(Fate::Left), Some(_)) => Outcome::Finished(buttons),
            (Some(Fate::Left), None) => self.stopped(Cause::EndedElsewhere),
            (Some(Fate::Died), _) => self.died(),
            (None, Some(_)) => self.stopped(Cause::ExitDidNothing),
            (None, None) if has_arrived => {
                let areas: Vec<Touch> = self.room.ask("list_areas", json!({}))?;
                match areas
                    .into_iter()
                    .find(|area| self.is_exit(area, &goals) && !self.is_pickup(area))
                {
                    Some(area) => {
                        let place =
                            area.sides.map_or(self.place(), |sides| self.rect_of(sides).middle());
                        Outcome::Stopped(Stop {
                            place,
                            ..self.stop(Cause::ExitDidNothing, Some(&area))
                        })
                    }
                    None => Outcome::Arrived(buttons),
                }
            }
            (None, None) => return Ok(None),
        }))
    }

    /// Whether the lab's body has touched one of `goals`. To get to a gap in the wall is not enough, since it must lead on.
    fn has_been_at_a_place(&self, goals: &[Rect]) -> bool {
        let is_place =
            |goal: &&Rect| self.gaps().all(|(_, gap)| !self.rect_of(gap).overlaps(**goal));
        let was_touched =
            |goal: &Rect| self.now.rows.iter().any(|row| goal.overlaps(self.body_at(row.feet)));
        goals.iter().filter(is_place).any(was_touched)
    }

    fn exit_touched(&self, goals: &[Rect]) -> Option<Touch> {
        let is_exit = |touch: &Touch| self.is_exit(touch, goals);
        // A lift that leads out may carry the player through other things first.
        let is_next_room =
            self.now.ending.is_loaded && self.exits().contains(&self.now.ending.scene);
        let earlier = self.now.touches.iter().rfind(|touch| is_next_room && is_exit(touch));
        self.gap_entered().or(self.last_touch().cloned()).filter(is_exit).or(earlier.cloned())
    }

    /// If every exit that a survey saw opens a scene, a game that only stops has not been left by one.
    fn may_be_an_exit(&self) -> bool {
        self.now.ending.scene.is_some() || self.exits().is_empty() || self.exits().contains(&None)
    }

    /// For each exit that a survey has seen, the scene that it opens.
    fn exits(&self) -> &[Option<String>] {
        self.task.level.source.surveyed.as_ref().map_or(&[], |survey| &survey.exits)
    }

    /// The name and the box of each exit that is only a gap in the room's wall.
    fn gaps(&self) -> impl Iterator<Item = (&String, Sides)> {
        self.room
            .scene
            .gaps
            .iter()
            .filter_map(|(name, outline)| Some((name, sides_of(outline.iter().copied())?)))
    }

    /// The gap that the player is in, as if it were a node that the player has touched.
    fn gap_entered(&self) -> Option<Touch> {
        let feet = self.last_row().feet;
        // The tick that ends the room has no row.
        let slack = if self.now.ending.is_loaded { 1.0 } else { -0.2 };
        let body = self.body_at(feet).grown(slack, slack);
        let (name, sides) = self.gaps().find(|&(_, sides)| body.overlaps(self.rect_of(sides)))?;
        Some(Touch {
            tick: self.now.rows.len(),
            name: name.clone(),
            sides: Some(sides),
            home: None,
            feet,
        })
    }

    /// A scene that none of a surveyed room's exits opened is taken as a death.
    pub(super) fn fate(&self) -> Option<Fate> {
        let exits = self.exits();
        let is_other = |scene: &String| !exits.is_empty() && !exits.contains(&Some(scene.clone()));
        if self.now.ending.scene.as_ref().is_some_and(is_other) {
            return Some(Fate::Died);
        }
        // A label may announce a win for another reason, unless a survey saw an exit do so.
        if !self.now.ending.is_over() && !exits.contains(&None) {
            return None;
        }
        // A player who is hurt on the way to a known exit has still left by it.
        let is_known = self.now.ending.scene.is_some() && exits.contains(&self.now.ending.scene);
        self.now.ending.fate(
            &self.room.scene.path,
            &[],
            if is_known { &[] } else { &self.now.fallen },
        )
    }

    /// The last thing that the player touched, apart from pickups.
    pub(super) fn last_touch(&self) -> Option<&Touch> {
        self.now.touches.iter().rfind(|touch| !self.is_pickup(touch))
    }

    fn is_pickup(&self, touch: &Touch) -> bool {
        let mut pickups = self.task.level.source.objects.iter().filter(|object| object.is_pickup);
        pickups.any(|pickup| self.is_touch_of(touch, pickup.bounds))
    }

    /// Whether a node is one of `goals`, and not some large area round one.
    fn is_exit(&self, touch: &Touch, goals: &[Rect]) -> bool {
        let Some(area) = touch.sides.map(|sides| self.rect_of(sides)) else { return false };
        let parts = goals.iter().copied().filter(|goal| goal.overlaps(area)).reduce(Rect::union);
        let room = Rect {
            left: 0.0,
            right: self.level.width() as f32,
            bottom: 0.0,
            top: self.level.height() as f32,
        };
        let inside = area.within(room);
        parts.is_some_and(|goal| goal.grown(1.5, 1.5).within(inside) == inside)
    }
}
