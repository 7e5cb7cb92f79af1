//! This module tracks how parameter changes affect each room (level) of the user's project. Each room is
//! checked for a route to its goal, and the result is a `Standing`, which ranges from `Fails` to `Passes`.

use std::sync::Arc;

use super::Setup;
use crate::check::Standing;
use crate::formats::AnnotatedLevel;
use crate::formats::script::Address;
use crate::sim::Controller;

#[derive(Default)]
pub struct Rooms {
    rooms: Vec<Room>,
}

struct Room {
    address: Address,
    level: Arc<AnnotatedLevel>,
    /// The parameters that this room was last checked with. Before the room's first check, these are the
    /// parameters that were in use when the rooms were loaded.
    controller: Controller,
    /// The results of this room's last two checks, the older one first.
    standings: Option<[Standing; 2]>,
    /// The best result that this room has had with any parameters so far.
    best: Standing,
}

impl Rooms {
    pub(super) fn new(rooms: Vec<(Address, AnnotatedLevel)>, controller: Controller) -> Self {
        let room = |(address, level)| Room {
            address,
            level: Arc::new(level),
            controller,
            standings: None,
            best: Standing::Fails,
        };
        Self { rooms: rooms.into_iter().map(room).collect() }
    }

    /// Returns the rooms, other than `here`, in which at least one check has found a route.
    pub(super) fn to_finish(&self, here: &Address) -> impl Iterator<Item = &Arc<AnnotatedLevel>> {
        let counts = move |room: &&Room| room.address != *here && room.best > Standing::Fails;
        self.rooms.iter().filter(counts).map(|room| &room.level)
    }

    /// Returns the checked rooms other than `here`, each with its name and the result of its latest check.
    pub(super) fn standings(
        &self,
        here: &Address,
    ) -> impl Iterator<Item = (&str, &Arc<AnnotatedLevel>, Standing)> {
        let others = self.rooms.iter().filter(move |room| room.address != *here);
        others.filter_map(|room| {
            Some((title(&room.address, &room.level), &room.level, room.standings?[1]))
        })
    }

    /// Finds the first room that has not been checked with `controller` yet, and returns the level and the
    /// parameters for that room's next check.
    pub(super) fn next_to_check(&self, controller: &Controller) -> Option<Setup> {
        self.rooms.iter().find_map(|room| room.to_check(controller))
    }

    /// Records new check results, which `known` looks up in the cache. It goes through the rooms in the same
    /// order as [`Self::next_to_check`], and stops at the first result that is not ready.
    pub(super) fn update(
        &mut self,
        controller: &Controller,
        known: impl Fn(Setup) -> Option<Standing>,
    ) {
        for room in &mut self.rooms {
            while let Some(setup) = room.to_check(controller) {
                let checked = setup.controller;
                let Some(now) = known(setup) else { return };
                room.controller = checked;
                room.standings = Some([room.standings.map_or(now, |[_, last]| last), now]);
                room.best = room.best.max(now);
            }
        }
    }

    /// Returns two lists of room names, both without `here`. The first has the rooms whose result with
    /// `controller` is worse than their best result so far. The second has the rooms whose result has just
    /// improved, and is now as good as it has ever been.
    pub fn changes(&self, here: &Address, controller: &Controller) -> [Vec<&str>; 2] {
        let known = || {
            self.rooms.iter().filter(|room| room.controller == *controller && room.address != *here)
        };
        let broken = known().filter(|room| room.standings.is_some_and(|[_, now]| now < room.best));
        let mended = known().filter(|room| {
            room.standings.is_some_and(|[last, now]| now > last && now == room.best)
        });
        [broken.collect::<Vec<_>>(), mended.collect()]
            .map(|rooms| rooms.into_iter().map(|room| title(&room.address, &room.level)).collect())
    }
}

impl Room {
    /// Returns the next check that this room needs, if any. A room's first check uses the parameters from
    /// when the rooms were loaded, which gives a baseline for later results.
    fn to_check(&self, in_play: &Controller) -> Option<Setup> {
        let controller = match self.standings {
            None => self.controller,
            Some(_) if self.controller != *in_play => *in_play,
            Some(_) => return None,
        };
        Some(Setup { controller, level: self.level.clone() })
    }
}

/// Returns the title to show for a level. That is the level's name, or its file name if it has no name.
pub fn title<'a>(address: &'a Address, level: &'a AnnotatedLevel) -> &'a str {
    let file = address.level.rsplit(['/', '\\']).next().unwrap_or_default();
    if level.name().is_empty() { file } else { level.name() }
}
