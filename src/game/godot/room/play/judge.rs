//! Judging whether a try has finished the room, and naming what stopped it.

use super::*;

impl Game<'_, '_> {
    /// How this try has turned out, if it is over.
    pub(super) fn outcome(&mut self) -> anyhow::Result<Option<Outcome>> {
        let is_there = |(thing, facts): &(&Thing, &Facts)| {
            thing.kind.tile() == Tile::Goal && facts.is_there(self.now.touched)
        };
        let mut goals: Vec<_> = self
            .level
            .things()
            .iter()
            .zip(&self.level.things.facts)
            .filter(is_there)
            .map(|(_, facts)| facts.sweep)
            .collect();
        if !self.task.pickups.is_empty() {
            return Ok(match self.fate() {
                _ if self.pickups_left().is_empty() => {
                    Some(Outcome::Finished(self.now.buttons.clone()))
                }
                Some(Fate::Died) => Some(self.stopped(Cause::Died)),
                Some(Fate::Left) => Some(self.stopped(Cause::EndedElsewhere)),
                None => None,
            });
        }
        goals.extend(
            self.level
                .tiles()
                .filter(|(_, tile)| *tile == Tile::Goal)
                .map(|(place, _)| Rect::of_tile(place)),
        );
        let exit = self
            .gap_entered()
            .or(self.last_touch().cloned())
            .filter(|touch| self.is_exit(touch, &goals));
        let body_at = |row: &(Point, f32, bool)| {
            let [x, y] = self.task.coordinates.tiles_of(row.0);
            self.task.controller.body(x, y)
        };
        let gaps = self
            .room
            .scene
            .gaps
            .iter()
            .filter_map(|(_, outline)| sides_of(outline.iter().copied()));
        let gaps: Vec<_> = gaps.map(|sides| self.rect_of(sides)).collect();
        let is_gap = |goal: &Rect| gaps.iter().any(|gap| gap.overlaps(*goal));
        let has_arrived = self
            .now
            .rows
            .iter()
            .any(|row| goals.iter().any(|goal| goal.overlaps(body_at(row)) && !is_gap(goal)));
        if self.fate().is_none() && (exit.is_some() || has_arrived) {
            // An exit that a survey has seen needs no key that the survey did not find.
            let keys = if self.exits().is_empty() { self.room.other_keys() } else { Vec::new() };
            let request = json!({ "seconds": LONGEST_ENDING, "keys": keys });
            self.now.ending = self.room.ask("wait_for_end", request)?;
        }
        let buttons = self.now.buttons.clone();
        Ok(Some(match (self.fate(), exit) {
            (Some(Fate::Left), Some(_)) => Outcome::Finished(buttons),
            (Some(Fate::Left), None) => self.stopped(Cause::EndedElsewhere),
            (Some(Fate::Died), _) => self.stopped(Cause::Died),
            (None, Some(_)) => self.stopped(Cause::ExitDidNothing),
            (None, None) if has_arrived => {
                let areas: Vec<Touch> = self.room.ask("list_areas", json!({}))?;
                match areas
                    .into_iter()
                    .find(|area| self.is_exit(area, &goals) && !self.is_pickup(area))
                {
                    Some(Touch { name, feet, .. }) => Outcome::Stopped(Stop {
                        cause: Cause::ExitDidNothing,
                        node: Some(name),
                        place: self.task.coordinates.tiles_of(feet),
                    }),
                    None => Outcome::Arrived(buttons),
                }
            }
            (None, None) => return Ok(None),
        }))
    }

    /// For each exit that a survey has seen, the scene that it opens.
    fn exits(&self) -> &[Option<String>] {
        self.task.level.source.surveyed.as_ref().map_or(&[], |survey| &survey.exits)
    }

    /// The gap in the room's wall that the player is in, as if it were a node that the player has touched.
    fn gap_entered(&self) -> Option<Touch> {
        let &(feet, ..) = self.now.rows.last()?;
        let [x, y] = self.task.coordinates.tiles_of(feet);
        // The tick that ends the room has no row.
        let slack = if self.now.ending.is_loaded { 1.0 } else { -0.2 };
        let body = self.task.controller.body(x, y).grown(slack, slack);
        self.room.scene.gaps.iter().find_map(|(name, outline)| {
            let sides = sides_of(outline.iter().copied())?;
            let touch =
                Touch { tick: self.now.rows.len(), name: name.clone(), sides: Some(sides), feet };
            body.overlaps(self.rect_of(sides)).then_some(touch)
        })
    }

    /// A scene that none of a surveyed room's exits opened is taken as a death.
    pub(super) fn fate(&self) -> Option<Fate> {
        let exits = self.exits();
        let is_other = |scene: &String| !exits.is_empty() && !exits.contains(&Some(scene.clone()));
        if self.now.ending.scene.as_ref().is_some_and(is_other) {
            return Some(Fate::Died);
        }
        self.now.ending.fate(&self.room.scene.path, &[], &self.now.fallen)
    }

    /// The last thing that the player touched, apart from pickups.
    fn last_touch(&self) -> Option<&Touch> {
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

    /// A player who seems stuck may be dying.
    pub(super) fn give_up(&mut self, cause: Cause) -> anyhow::Result<Outcome> {
        self.now.ending =
            self.room.ask("wait_for_end", json!({ "seconds": LONGEST_ENDING, "keys": [] }))?;
        Ok(self.stopped(if self.fate().is_some() { Cause::Died } else { cause }))
    }

    pub(super) fn stopped(&self, cause: Cause) -> Outcome {
        let now = &self.now;
        let is_recent = |touch: &&Touch| {
            touch.tick + self.task.controller.ticks(LONGEST_ENDING) >= now.rows.len()
        };
        let last = self.last_touch().filter(is_recent);
        let touch =
            if matches!(cause, Cause::Blocked | Cause::NoWayOn) { now.wall.as_ref() } else { last };
        let feet = touch.map(|touch| touch.feet).or(now.rows.last().map(|row| row.0));
        let place = self.task.coordinates.tiles_of(feet.unwrap_or(self.room.start.feet));
        Outcome::Stopped(Stop { cause, node: touch.map(|touch| touch.name.clone()), place })
    }
}
