//! The rooms of the project in play, and what tuning has done to each.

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
    /// The numbers that it was last checked with. Before its first check, they are the starting numbers.
    controller: Controller,
    /// How it did in the check before the last, and in the last.
    standings: Option<[Standing; 2]>,
    /// The best that it has done under any numbers.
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

    /// The rooms besides `here` that have had a route under some numbers.
    pub(super) fn to_finish(&self, here: &Address) -> impl Iterator<Item = &Arc<AnnotatedLevel>> {
        let counts = move |room: &&Room| room.address != *here && room.best > Standing::Fails;
        self.rooms.iter().filter(counts).map(|room| &room.level)
    }

    /// The rooms besides `here`, each with its name and how it last did.
    pub(super) fn standings(
        &self,
        here: &Address,
    ) -> impl Iterator<Item = (&str, &Arc<AnnotatedLevel>, Standing)> {
        let others = self.rooms.iter().filter(move |room| room.address != *here);
        others.filter_map(|room| {
            Some((title(&room.address, &room.level), &room.level, room.standings?[1]))
        })
    }

    /// The setup of the first room whose standing under `controller` is not known yet.
    pub(super) fn next_to_check(&self, controller: &Controller) -> Option<Setup> {
        self.rooms.iter().find_map(|room| room.to_check(controller))
    }

    /// Takes in each standing that `known` has, in the order of [`Self::next_to_check`].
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

    /// The names of the rooms besides `here` that `controller` has broken, and of those that it has fixed.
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
    /// A room is checked with the starting numbers first, so that later numbers can be compared with those.
    fn to_check(&self, in_play: &Controller) -> Option<Setup> {
        let controller = match self.standings {
            None => self.controller,
            Some(_) if self.controller != *in_play => *in_play,
            Some(_) => return None,
        };
        Some(Setup { controller, level: self.level.clone() })
    }
}

/// What to call a level on screen.
pub fn title<'a>(address: &'a Address, level: &'a AnnotatedLevel) -> &'a str {
    let file = address.level.rsplit(['/', '\\']).next().unwrap_or_default();
    if level.name().is_empty() { file } else { level.name() }
}
