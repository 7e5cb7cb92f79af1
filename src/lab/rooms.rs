//! The rooms of the project in play, and what tuning has done to each.

use std::sync::Arc;

use super::Setup;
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
    /// The numbers that it was last searched with, or is to be searched with first.
    controller: Controller,
    status: Status,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Unknown,
    Open,
    Closed,
    /// It had a route under earlier numbers.
    Broken,
    /// It had none under the numbers before these.
    Mended,
}

impl Rooms {
    pub(super) fn new(rooms: Vec<(Address, AnnotatedLevel)>, controller: Controller) -> Self {
        let room = |(address, level)| Room {
            address,
            level: Arc::new(level),
            controller,
            status: Status::Unknown,
        };
        Self { rooms: rooms.into_iter().map(room).collect() }
    }

    /// The rooms besides `here` that have had a route under some numbers.
    pub(super) fn to_finish(&self, here: &Address) -> impl Iterator<Item = &Arc<AnnotatedLevel>> {
        let counts = move |room: &&Room| {
            room.address != *here && !matches!(room.status, Status::Closed | Status::Unknown)
        };
        self.rooms.iter().filter(counts).map(|room| &room.level)
    }

    /// The rooms besides `here` in which the last search found a route, each with its name.
    pub(super) fn with_a_route(
        &self,
        here: &Address,
    ) -> impl Iterator<Item = (&str, &Arc<AnnotatedLevel>)> {
        let counts = move |room: &&Room| {
            room.address != *here && matches!(room.status, Status::Open | Status::Mended)
        };
        self.rooms
            .iter()
            .filter(counts)
            .map(|room| (title(&room.address, &room.level), &room.level))
    }

    /// A room whose verdict is not known under `controller`, and what to search it with.
    pub(super) fn open_question(&self, controller: &Controller) -> Option<(usize, Setup)> {
        self.rooms.iter().enumerate().find_map(|(index, room)| {
            let controller = match room.status {
                Status::Unknown => room.controller,
                _ if room.controller != *controller => *controller,
                _ => return None,
            };
            Some((index, Setup { controller, level: room.level.clone() }))
        })
    }

    pub(super) fn take_answer(&mut self, index: usize, controller: Controller, has_route: bool) {
        let Some(room) = self.rooms.get_mut(index) else { return };
        room.controller = controller;
        room.status = match (room.status, has_route) {
            (Status::Closed | Status::Broken, true) => Status::Mended,
            (_, true) => Status::Open,
            (Status::Unknown | Status::Closed, false) => Status::Closed,
            (_, false) => Status::Broken,
        };
    }

    /// The names of the rooms besides `here` that `controller` has broken, and of those it has mended.
    pub fn changes(&self, here: &Address, controller: &Controller) -> [Vec<&str>; 2] {
        [Status::Broken, Status::Mended].map(|status| {
            let known = self.rooms.iter().filter(|room| room.controller == *controller);
            let changed = known.filter(|room| room.status == status && room.address != *here);
            changed.map(|room| title(&room.address, &room.level)).collect()
        })
    }
}

/// What to call a level on screen.
pub fn title<'a>(address: &'a Address, level: &'a AnnotatedLevel) -> &'a str {
    let file = address.level.rsplit(['/', '\\']).next().unwrap_or_default();
    if level.name().is_empty() { file } else { level.name() }
}
