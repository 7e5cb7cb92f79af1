//! A level has another terrain each time that a door opens. The atlas makes each one when it is first needed.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::blocks::Presence;
use super::{FloorName, Terrain, build};
use crate::sim::things::Facts;
use crate::sim::{Controller, Frame, Level, Pickups, Rect, State};

pub struct Atlas<'a> {
    pub controller: &'a Controller,
    pub level: &'a Level,
    /// The boxes that a survey tries to touch.
    pub objects: &'a [Rect],
    /// Where its searches start, which is the spawn unless it is changed.
    pub start: Frame,
    by_presence: RefCell<HashMap<Vec<Presence>, Rc<Terrain>>>,
    by_keys: RefCell<HashMap<[Pickups; 2], Rc<Terrain>>>,
}

impl<'a> Atlas<'a> {
    pub fn new(controller: &'a Controller, level: &'a Level, objects: &'a [Rect]) -> Self {
        Self {
            controller,
            level,
            objects,
            start: Frame::start(controller.spawn_state(level)),
            by_presence: RefCell::default(),
            by_keys: RefCell::default(),
        }
    }

    /// The pickups that `state` has touched, without those that change nothing.
    pub fn keys(&self, state: &State) -> Pickups {
        state.touched.shared_with(self.level.things.keys)
    }

    pub fn terrain(&self, keys: Pickups) -> Rc<Terrain> {
        self.terrain_between(keys, keys)
    }

    /// The terrain for a player who has touched the keys `sure`, and may touch any of `possible`.
    pub fn terrain_between(&self, sure: Pickups, possible: Pickups) -> Rc<Terrain> {
        let presence = |facts: &Facts| {
            // A key stays in the terrain once it is touched, or each coin would need a terrain of its own.
            let facts = Facts { own: Pickups::NONE, track: None, ..*facts };
            match (
                facts.has_come(possible) && !facts.has_gone(sure),
                facts.has_come(sure) && !facts.has_gone(possible),
            ) {
                (false, _) => Presence::Absent,
                (true, false) => Presence::Possible,
                (true, true) => Presence::Sure,
            }
        };
        let make = || {
            let mut known = self.by_presence.borrow_mut();
            let number = known.len();
            let entry = known.entry(self.level.things.facts.iter().map(presence).collect());
            let terrain = entry.or_insert_with_key(|presence| {
                Rc::new(build::terrain(self.controller, self.level, presence, self.objects, number))
            });
            terrain.clone()
        };
        self.by_keys.borrow_mut().entry([sure, possible]).or_insert_with(make).clone()
    }

    /// What the player stands or climbs on, if anything.
    pub fn floor(&self, state: &State) -> Option<FloorName> {
        let terrain = state.has_footing().then(|| self.terrain(self.keys(state)))?;
        Some(terrain.floors[terrain.floor(state)?].name())
    }

    /// Whether the player stands where a jump straight up touches a goal.
    pub fn is_below_goal(&self, state: &State) -> bool {
        let terrain = self.terrain(self.keys(state));
        terrain.floor(state).is_some_and(|floor| terrain.floors[floor].is_below_goal)
    }

    /// An overestimate of the memory in use.
    pub fn bytes(&self) -> usize {
        self.by_presence.borrow().values().map(|terrain| terrain.spans.len() * 160).sum()
    }
}
