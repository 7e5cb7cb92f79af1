//! Which keys open which doors, as the user or the room's own file says.

use std::collections::BTreeMap;

use super::meaning::Decision;
use super::options::{Link, Options};
use super::picture::{Label, Seen};
use super::shape::Point;
use super::words;
use crate::formats::names::{is_called, numbered};
use crate::formats::{Became, Doubt};
use crate::sim::{Thing, Tile};

/// How one object, or one kind of cell, is linked to others. Each name is one that its keys have in the level.
#[derive(Clone, Default)]
pub struct Links {
    /// What it is called, if it is a key.
    pub key: Option<String>,
    pub until: Vec<String>,
    pub after: Vec<String>,
    /// How high it throws the player, if it is a spring and the user has said.
    pub height: Option<f32>,
}

/// An object or a kind of cell that is in the room.
pub struct Member<'a> {
    pub label: &'a Label,
    /// Every name by which the user may point at it.
    pub names: Vec<&'a str>,
    pub is_object: bool,
    pub decision: &'a mut Decision,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Way {
    Until,
    After,
}

impl Links {
    /// Whether a tile could not say all this.
    pub fn needs_a_thing(&self) -> bool {
        !self.until.is_empty() || !self.after.is_empty() || self.height.is_some()
    }

    pub fn given_to(&self, thing: Thing) -> Thing {
        let height = self.height.filter(|_| thing.kind.tile() == Tile::Spring);
        let name = self.key.clone().unwrap_or_default();
        Thing { name, until: self.until.clone(), after: self.after.clone(), height, ..thing }
    }
}

/// Makes pickups of the keys, and doors or exits of what waits for them.
pub fn settle(members: &mut [Member], options: &Options, tile_size: Option<Point>) {
    // For each key, what waits for it and in which way. Both are indices into `members`.
    let mut waiting: BTreeMap<usize, Vec<(usize, Way)>> = BTreeMap::new();
    let mut is_told = vec![false; members.len()];
    for link in &options.links {
        // Where an object and some tiles share a name, the user means the object, and not the ground.
        let called = |name| {
            let mut all: Vec<_> =
                (0..members.len()).filter(|&index| members[index].is_called(name)).collect();
            let has_object = all.iter().any(|&index| members[index].is_object);
            all.retain(|&index| members[index].is_object == has_object);
            all
        };
        let (way, key) = match &link.1 {
            Link::Until(key) => (Way::Until, key),
            Link::After(key) => (Way::After, key),
            &Link::Spring(height) => {
                for index in called(&link.0) {
                    members[index].become_a_spring(height);
                }
                continue;
            }
        };
        let keys = called(key);
        for door in called(&link.0) {
            is_told[door] = true;
            for &key in keys.iter().filter(|&&key| key != door) {
                waiting.entry(key).or_default().push((door, way));
            }
            members[door].become_a_door(way, !keys.is_empty());
        }
    }
    for member in &mut *members {
        if let (Some(Seen::Spring(pixels)), Some([_, tile]), None) =
            (member.label.seen, tile_size, member.decision.links.height)
            && member.decision.reading.became == Became::Tile(Tile::Spring)
        {
            member.become_a_spring(pixels / tile);
        }
    }
    for (key, door, way) in
        [stated(members), seen(members)].concat().into_iter().filter(|&(_, door, _)| !is_told[door])
    {
        if let Some(way) = way {
            waiting.entry(key).or_default().push((door, way));
            members[door].become_a_door(way, true);
        } else if members[door].decision.told.is_none() {
            members[door].decision.reading.doubt.get_or_insert(Doubt::Properties);
        }
    }

    // An object without a name that another refers to is a path for that one.
    let targets: Vec<_> = members.iter().flat_map(|member| &member.label.refers_to).collect();
    for Member { label, names, decision, .. } in &mut *members {
        let is_unknown = decision.reading.doubt == Some(Doubt::UnknownName) && names.is_empty();
        if is_unknown && decision.reading.became == Became::LeftOut && targets.contains(&&label.id)
        {
            decision.reading.became = Became::Scenery;
            decision.reading.doubt = None;
        }
    }

    // Keys share a name only if the same things wait for them.
    let mut names: BTreeMap<Vec<(usize, Way)>, String> = BTreeMap::new();
    for (key, doors) in waiting {
        if !names.contains_key(&doors) {
            let own = &members[key].decision.reading.name;
            let mut free = numbered(own, ' ')
                .filter(|name| !name.is_empty() && names.values().all(|taken| taken != name));
            let name = free.next().unwrap_or_default();
            for &(door, way) in &doors {
                let links = &mut members[door].decision.links;
                if way == Way::Until { &mut links.until } else { &mut links.after }
                    .push(name.clone());
            }
            names.insert(doors.clone(), name);
        }
        let decision = &mut *members[key].decision;
        decision.links.key = names.get(&doors).cloned();
        decision.reading.became = Became::Pickup;
        decision.reading.doubt = None;
    }
}

/// Each key with a thing that it refers to, or that refers to it. What the link does is known only for a
/// door or an exit.
fn stated(members: &[Member]) -> Vec<(usize, usize, Option<Way>)> {
    let with_ids = members.iter().enumerate().filter(|(_, member)| !member.label.id.is_empty());
    let by_id: BTreeMap<_, _> = with_ids.map(|(index, member)| (&member.label.id, index)).collect();
    let pairs = members.iter().enumerate().flat_map(|(index, member)| {
        let others = member.label.refers_to.iter().filter_map(|id| by_id.get(id));
        others.flat_map(move |&other| [(index, other), (other, index)])
    });
    let link = |(key, door): (usize, usize)| {
        let is_named = |index: usize, test: fn(&str) -> bool| {
            members[index].decision.told.is_none() && members[index].label.handles().any(test)
        };
        let is_key = members[key].decision.reading.became == Became::Pickup
            || is_named(key, words::is_switch);
        let way = match members[door].decision.reading.became {
            Became::Tile(Tile::Goal) => Some(Way::After),
            Became::Tile(Tile::Solid) if members[door].label.handles().any(words::is_door) => {
                Some(Way::Until)
            }
            Became::LeftOut if is_named(door, words::is_door) => Some(Way::Until),
            Became::Tile(_) | Became::MovingPlatform => None,
            _ => return None,
        };
        (is_key && key != door).then_some((key, door, way))
    };
    let mut links: Vec<_> = pairs.filter_map(link).collect();
    links.sort_unstable();
    links.dedup();
    links
}

/// Each key with a thing that a survey saw it take away or bring.
fn seen(members: &[Member]) -> Vec<(usize, usize, Option<Way>)> {
    let mut links = Vec::new();
    for (door, Member { label, decision, .. }) in members.iter().enumerate() {
        let is_on_map = matches!(decision.reading.became, Became::Tile(_) | Became::MovingPlatform);
        for (ids, way) in [(&label.until, Way::Until), (&label.after, Way::After)] {
            let keys =
                (0..members.len()).filter(|&key| is_on_map && ids.contains(&members[key].label.id));
            links.extend(keys.map(|key| (key, door, Some(way))));
        }
    }
    links
}

impl Member<'_> {
    fn is_called(&self, wanted: &str) -> bool {
        let mut names = self.names.iter().copied().chain([self.decision.reading.name.as_str()]);
        names.any(|name| is_called(name, wanted))
    }

    /// Without a key in this room, the player may bring one from another, so a door stays in doubt.
    fn become_a_door(&mut self, way: Way, has_key: bool) {
        let is_told = self.decision.told.is_some();
        let reading = &mut self.decision.reading;
        if matches!(reading.became, Became::LeftOut | Became::Scenery) && !is_told {
            reading.became = Became::Tile(Tile::Solid);
        }
        let is_answered = |doubt: &mut Doubt| {
            matches!(
                doubt,
                Doubt::NoRule
                    | Doubt::UnknownName
                    | Doubt::Ambiguous
                    | Doubt::Script
                    | Doubt::Properties
            )
        };
        reading.doubt.take_if(is_answered);
        if !has_key && way == Way::Until && !is_told {
            reading.doubt = reading.doubt.or(Some(Doubt::Ambiguous));
        }
    }

    fn become_a_spring(&mut self, height: f32) {
        self.decision.links.height = Some(height);
        self.decision.reading.became = Became::Tile(Tile::Spring);
        self.decision
            .reading
            .doubt
            .take_if(|doubt| !matches!(doubt, Doubt::Copies | Doubt::MissingFile));
    }
}
