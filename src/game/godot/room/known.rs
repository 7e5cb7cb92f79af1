//! What a survey has learnt about one object, and the form in which that is kept.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::Deserialize;

use super::motion::{self, Motion};
use super::tiles::Outline;
use super::touch::Visit;
use super::{Sides, rectangle, sides_of, tidy};
use crate::import::survey::{self, Body, Passage, Point, Seen};
use crate::import::words::{self, Sense, is_goal};

/// The id of an object that stands for all those of one kind that came and went, such as a gun's shots.
pub const PASSING: usize = usize::MAX;

#[derive(Clone, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "the harness reports each of these facts")]
pub struct Object {
    pub id: usize,
    pub names: Vec<String>,
    pub groups: Vec<String>,
    /// Objects of one kind do the same.
    pub kind: String,
    pub stops: bool,
    pub can_be_met: bool,
    /// Whether it is the kind of body that an enemy or a crate has.
    pub is_loose: bool,
    /// Whether it has no script to move it, and physics does not either.
    pub is_inert: bool,
    /// Whether it is a part of such a body.
    pub is_carried: bool,
    pub is_on: bool,
    pub outlines: Vec<Outline>,
}

/// An object, with all that has been learnt about it.
pub struct Known {
    pub object: Object,
    pub motion: Option<Motion>,
    pub visit: Visit,
    pub seen: Seen,
    /// The ids of the keys that take it away, and of those that bring it.
    pub until: BTreeSet<usize>,
    pub after: BTreeSet<usize>,
}

/// Takes back each meaning that a touch alone cannot settle. `lowest_floor` is a height in pixels.
pub fn doubt_the_unclear(known: &mut [Known], lowest_floor: f32) {
    let named_goals = known.iter().filter(|own| !own.object.stops && own.object.is_named(is_goal));
    let goal_endings: Vec<_> =
        named_goals.map(|own| (own.seen, own.visit.ending.scene.clone())).collect();
    let exits = known.iter().filter(|own| own.seen == Seen::Exit && !own.visit.ending.is_loaded);
    let has_one_ending = exits.map(|own| &own.visit.ending.scene).all_equal();
    for Known { object, visit, seen, .. } in known {
        let ending = &visit.ending;
        let is_below_every_floor = object.sides().is_some_and(|[_, top, ..]| top >= lowest_floor);
        let is_unclear = match *seen {
            Seen::Exit if object.is_named(is_goal) => false,
            // The tour of the rooms shows where each of these leads, so they are no rivals.
            Seen::Exit if ending.is_loaded => object.is_dangerous() || is_below_every_floor,
            Seen::Exit => {
                // A sign may stop the game, a door may lead back, and a pit may open the menu.
                let only_stops = ending.scene.is_none()
                    && !object.is_named(words::is_way_out)
                    && !ending.news.tells_of_winning();
                let has_rival = if goal_endings.is_empty() {
                    !has_one_ending
                } else {
                    !goal_endings.contains(&(Seen::Exit, ending.scene.clone()))
                };
                only_stops || has_rival || is_below_every_floor
            }
            // An exit may free the player, or reload the scene with the next level.
            Seen::Hazard => {
                object.is_named(|name| is_goal(name) || words::is_way_out(name))
                    && !object.is_dangerous()
            }
            // A mine goes when it is touched, too.
            Seen::Pickup => {
                let is_to_take = |name: &str| words::sense(name) == Some(Sense::Pickup);
                !object.is_named(is_to_take) && (object.is_dangerous() || !visit.fallen.is_empty())
            }
            _ => false,
        };
        if is_unclear {
            *seen = Seen::Unclear;
        }
    }
}

/// Makes what `visit` changed depend on the objects `keys`, unless it depends on others already.
pub fn link(known: &mut Vec<Known>, keys: &[usize], visit: &Visit, restless: &BTreeSet<usize>) {
    for change in visit.changed.iter().filter(|change| !restless.contains(&change.id)) {
        let old = known.iter().position(|own| own.object.id == change.id);
        match (old.map(|index| &mut known[index]), &change.now) {
            // A floor that crumbles or starts to move under the player has no rule in the lab.
            (Some(old), _) if keys.contains(&change.id) => {
                if old.object.stops && old.seen != Seen::Hazard {
                    let now = change.now.as_ref().and_then(Object::sides);
                    old.motion =
                        motion::union(old.object.sides().iter().chain(&now)).map(Motion::Roams);
                    old.seen = Seen::Nothing;
                }
                continue;
            }
            // Nor has a door that shuts again, a bridge that goes again, or an enemy that wakes.
            (Some(old), _)
                if visit.changed_again.contains(&change.id) || old.object.has_own_will() =>
            {
                let now = change.now.as_ref().and_then(Object::sides);
                old.motion =
                    motion::union(old.object.sides().iter().chain(&now)).map(Motion::Roams);
                continue;
            }
            (None, _) if visit.changed_again.contains(&change.id) => continue,
            (Some(old), _) if !old.until.is_empty() || !old.after.is_empty() => continue,
            (Some(old), Some(_)) if !old.object.is_on => old.after.extend(keys),
            (Some(old), now) if old.object.stops || old.seen == Seen::Hazard => {
                old.until.extend(keys);
                let moved =
                    now.clone().map(|object| Known { seen: old.seen, ..Known::new(object) });
                known.extend(
                    moved.map(|own| Known { after: keys.iter().copied().collect(), ..own }),
                );
            }
            (None, Some(object)) if object.can_be_met && !restless.contains(&PASSING) => {
                known.push(Known {
                    after: keys.iter().copied().collect(),
                    ..Known::new(object.clone())
                });
            }
            _ => continue,
        }
        for key in known.iter_mut().filter(|own| {
            keys.contains(&own.object.id) && own.seen == Seen::Nothing && !own.object.stops
        }) {
            key.seen = Seen::Pickup;
        }
    }
}

impl Object {
    /// Whether its own name, or its parent's, passes `test`.
    fn is_named(&self, test: impl Fn(&str) -> bool) -> bool {
        self.names.iter().chain(self.groups.first()).any(|name| test(name))
    }

    /// Whether it may follow the player, or react to it in some other way that has no rule in the lab.
    pub fn has_own_will(&self) -> bool {
        (self.is_loose || self.is_carried)
            && !self.is_named(|name| words::sense(name) == Some(Sense::Pickup))
    }

    pub fn is_named_as_exit(&self) -> bool {
        !self.stops && self.is_named(|name| is_goal(name) || words::is_way_out(name))
    }

    pub fn is_dangerous(&self) -> bool {
        self.is_named(words::is_dangerous)
    }

    pub fn corners(&self) -> impl Iterator<Item = Point> {
        self.outlines.iter().flat_map(|outline| outline.points.iter().copied())
    }

    pub fn sides(&self) -> Option<Sides> {
        sides_of(self.corners())
    }
}

impl Known {
    pub fn new(object: Object) -> Self {
        let (until, after) = Default::default();
        Self { object, motion: None, visit: Visit::default(), seen: Seen::Nothing, until, after }
    }

    pub fn is_ever_there(&self) -> bool {
        self.object.is_on || self.motion.is_some() || !self.after.is_empty()
    }

    /// An object for its one-way shapes, and one for the others.
    pub fn stored(
        &self,
        room: &str,
        is_key: bool,
        press: Option<&String>,
        limits: Sides,
    ) -> Vec<survey::Object> {
        let Object { id, names, groups, is_loose, is_inert, outlines, .. } = &self.object;
        // What is switched off at first is no floor, unless a key brings it.
        let stops = &(self.object.stops && (self.object.is_on || !self.after.is_empty()));
        let first = self.object.sides().unwrap_or_default();
        let (start, path, roams) = match &self.motion {
            None => (first, Vec::new(), None),
            Some(Motion::Rests(start)) => (*start, Vec::new(), None),
            Some(Motion::Repeats { start, path }) => (*start, path.clone(), None),
            Some(Motion::Roams(_)) if matches!(self.seen, Seen::Pickup | Seen::Exit) => {
                (first, Vec::new(), None)
            }
            Some(Motion::Roams(sides)) => (first, Vec::new(), Some(*sides)),
        };
        let within = |[x, y]: Point| {
            [x.clamp(limits[0], limits[2]), y.clamp(limits[1], limits[3])].map(tidy)
        };
        let placed = |&[x, y]: &Point| within([x + start[0] - first[0], y + start[1] - first[1]]);
        let name_of = |id: &usize| format!("key {id}");
        let passage = (self.visit.ending.is_loaded && self.seen == Seen::Exit).then(|| Passage {
            room: room.to_owned(),
            touches: self.after.iter().chain([id]).copied().collect(),
            press: press.cloned(),
            crossing: None,
        });
        let object = |(is_one_way, outlines): (bool, Vec<&Outline>)| {
            // A curve becomes many things, and each that moves slows the search. A pickup is always a box.
            let shapes = if self.seen == Seen::Pickup || (!stops && !path.is_empty()) {
                vec![rectangle(start).into_iter().map(within).collect()]
            } else {
                outlines.iter().map(|outline| outline.points.iter().map(placed).collect()).collect()
            };
            survey::Object {
                names: names.clone(),
                groups: groups.clone(),
                body: match () {
                    () if !stops => Body::Open,
                    () if *is_loose && !is_inert && path.is_empty() => Body::Loose,
                    () if is_one_way => Body::OneWay,
                    () => Body::Solid,
                },
                seen: self.seen,
                press: press.cloned(),
                leads_to: self
                    .visit
                    .ending
                    .scene
                    .clone()
                    .filter(|_| matches!(self.seen, Seen::Exit | Seen::Unclear)),
                passage: passage.clone(),
                key: is_key.then(|| name_of(id)),
                until: self.until.iter().map(name_of).collect(),
                after: self.after.iter().map(name_of).collect(),
                shapes,
                path: path.clone(),
                roams: roams
                    .map(|[left, top, right, bottom]| [[left, top], [right, bottom]].map(within)),
            }
        };
        let sides = outlines.iter().into_group_map_by(|outline| outline.is_one_way && *stops);
        sides.into_iter().sorted_by_key(|(is_one_way, _)| *is_one_way).map(object).collect()
    }
}
