//! What is still worth reaching. A stage is the level as it is for one set of touched keys.
//!
//! A floor is not worth reaching again with fewer keys, unless the missing ones would leave a door as it was.
//! The search also prefers more keys to fewer. So it takes forty coins in one order, and not in every order.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::rc::Rc;

use crate::analysis::route::bound::{Bound, Wanted};
use crate::analysis::route::local::{Cells, Focus, Grain, Home, Tools};
use crate::analysis::route::terrain::{Atlas, Footing, Place, Terrain};
use crate::sim::{Buttons, Frame, Pickups, State};

/// The distance of a floor from which the bound shows no way to the target.
pub const FAR: f32 = 1e6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Goal,
    /// Each of the atlas's objects.
    Objects,
    /// Every object and every floor.
    Everything,
}

pub struct Stages<'a> {
    atlas: &'a Atlas<'a>,
    aim: Aim,
    all: Vec<Stage>,
    index: HashMap<Pickups, usize>,
    /// For each terrain by its number, what is known of each of its floors.
    floors: Vec<Vec<Known>>,
    pub work: usize,
}

struct Stage {
    terrain: Rc<Terrain>,
    keys: Pickups,
    /// Every place in it.
    places: Vec<Place>,
    /// For each floor, a guess at the price of getting from there to a target.
    distances: Vec<f32>,
}

struct Known {
    /// What might be one flight away. Without a list, anything might.
    ways: Option<Rc<[Place]>>,
    /// The keys with which it has been reached.
    reached_with: Vec<Pickups>,
    /// Those of them with which the player could also stop there, and so do anything that the floor allows.
    settled_with: Vec<Pickups>,
}

impl<'a> Stages<'a> {
    pub fn new(atlas: &'a Atlas<'a>, aim: Aim) -> Self {
        Self { atlas, aim, all: Vec::new(), index: HashMap::new(), floors: Vec::new(), work: 0 }
    }

    /// The stage that the player is in, and where it is in that.
    pub fn of(&mut self, player: &State, bound: &mut Bound) -> (usize, Home) {
        let keys = self.atlas.keys(player);
        let stage = *self.index.entry(keys).or_insert(self.all.len());
        if stage == self.all.len() {
            let terrain = self.atlas.terrain(keys);
            self.floors.resize_with(self.floors.len().max(terrain.number + 1), Vec::new);
            let known = &mut self.floors[terrain.number];
            known.extend((known.len()..terrain.floors.len()).map(|floor| Known {
                ways: bound.ways_from(&terrain, floor),
                reached_with: Vec::new(),
                settled_with: Vec::new(),
            }));
            let distances = self.distances(&terrain, keys);
            let floors = (0..terrain.floors.len()).map(Place::Floor);
            let objects = (0..self.atlas.objects.len()).map(Place::Object);
            let pickups = (0..).zip(&self.atlas.level.things.facts).filter(|(_, facts)| {
                facts.own.shared_with(self.atlas.level.things.keys) != Pickups::NONE
            });
            let places = floors.chain(objects).chain(pickups.map(|(index, _)| Place::Key(index)));
            self.all.push(Stage {
                places: places.chain([Place::Goal]).collect(),
                terrain,
                keys,
                distances,
            });
        }
        let terrain = self.all[stage].terrain.clone();
        (stage, Home { floor: terrain.floor(player), terrain, keys })
    }

    pub fn distance(&self, stage: usize, floor: Option<usize>) -> f32 {
        floor.map_or(0.0, |floor| self.all[stage].distances[floor])
    }

    /// Works back from the targets along the ways that the bound allows.
    fn distances(&mut self, terrain: &Terrain, keys: Pickups) -> Vec<f32> {
        let mut sources = vec![Vec::new(); terrain.floors.len()];
        let mut waiting = BinaryHeap::new();
        let level = self.atlas.level;
        let goal = level.goals().next().map_or([0.0; 2], crate::sim::Rect::middle);
        let middle = |floor: usize| terrain.floors[floor].area.middle();
        let price = |from: [f32; 2], to: [f32; 2]| {
            1.0 + ((to[0] - from[0]).abs() + (to[1] - from[1]).abs()) / 6.0
        };
        for (floor, known) in self.floors[terrain.number].iter().enumerate() {
            self.work += known.ways.as_ref().map_or(1, |ways| ways.len());
            for &place in known.ways.as_deref().unwrap_or(&[Place::Goal]) {
                let distance = match place {
                    _ if self.aim == Aim::Everything => 0.0,
                    Place::Floor(next) => {
                        sources[next].push(floor);
                        continue;
                    }
                    Place::Goal if self.aim == Aim::Goal || known.ways.is_none() => {
                        price(middle(floor), goal)
                    }
                    Place::Key(index) if !keys.holds(level.things.facts[index as usize].own) => {
                        price(middle(floor), level.things.facts[index as usize].sweep.middle())
                    }
                    Place::Object(_) => 0.0,
                    _ => continue,
                };
                waiting.push(Reverse((distance.to_bits(), floor)));
            }
        }
        let mut distances = vec![FAR; terrain.floors.len()];
        while let Some(Reverse((bits, floor))) = waiting.pop() {
            let distance = f32::from_bits(bits);
            if distance < distances[floor] {
                distances[floor] = distance;
                let further =
                    |&source: &usize| (distance + price(middle(source), middle(floor))).to_bits();
                waiting.extend(
                    sources[floor].iter().map(|source| Reverse((further(source), *source))),
                );
            }
        }
        distances
    }

    /// Records an arrival on a floor.
    pub fn reach(&mut self, home: &Home, state: &State, tools: &mut Tools) {
        let Some(floor) = home.floor else { return };
        let settles = self.would_settle(home, state, tools);
        let known = &mut self.floors[home.terrain.number][floor];
        if !known.reached_with.contains(&home.keys) {
            known.reached_with.push(home.keys);
        }
        known.settled_with.extend(settles.then_some(home.keys));
    }

    /// Whether this would be the first arrival that can stay on its floor.
    pub fn would_settle(&self, home: &Home, state: &State, tools: &mut Tools) -> bool {
        let known = home.floor.map(|floor| &self.floors[home.terrain.number][floor]);
        known.is_some_and(|known| !known.settled_with.contains(&home.keys))
            && can_settle(tools, home, state)
    }

    pub fn has_all(&self, tools: &Tools) -> bool {
        self.aim == Aim::Objects && !tools.touched_objects.contains(&false)
    }

    /// Whether a solver at this grain should try to get to `place`.
    pub fn is_wanted(
        &self,
        stage: usize,
        place: Place,
        grain: usize,
        touched_objects: &[bool],
    ) -> bool {
        let is_new = |place| self.is_new(stage, place, grain, touched_objects);
        let Place::Floor(floor) = place else { return is_new(place) };
        // How the player lands on such a floor may decide what it can do next.
        let needs_tap = Grain::ALL[grain].focus == Focus::Taps
            && self.all[stage].terrain.floors[floor].has_low_hazard;
        is_new(place)
            || ((needs_tap || !self.is_settled(stage, floor))
                && self.ways(stage, Some(floor)).iter().copied().any(is_new))
    }

    pub fn is_settled(&self, stage: usize, floor: usize) -> bool {
        let Stage { terrain, keys, .. } = &self.all[stage];
        // A key that lies on the floor may have to be jumped over.
        let is_in_the_way =
            |&index: &u32| !keys.holds(self.atlas.level.things.facts[index as usize].own);
        has_as_many(&self.floors[terrain.number][floor].settled_with, *keys)
            && !terrain.floors[floor].keys_underfoot.iter().any(is_in_the_way)
    }

    fn is_new(&self, stage: usize, place: Place, grain: usize, touched_objects: &[bool]) -> bool {
        let Stage { terrain, keys, distances, .. } = &self.all[stage];
        match place {
            // The coarse grain is cheap, and a search that fails should know all the floors that it can get to.
            Place::Floor(floor) => {
                (grain == 0 || distances[floor] < FAR)
                    && !has_as_many(&self.floors[terrain.number][floor].reached_with, *keys)
            }
            Place::Goal => self.aim == Aim::Goal,
            Place::Key(index) => !keys.holds(self.atlas.level.things.facts[index as usize].own),
            Place::Object(index) => !touched_objects[index],
            Place::Death | Place::Wall => false,
        }
    }

    /// What a solver should try to get to from a floor.
    pub fn wanted_from(
        &self,
        stage: usize,
        floor: Option<usize>,
        grain: usize,
        touched_objects: &[bool],
    ) -> Wanted {
        let ways = self.ways(stage, floor).iter().copied();
        let wanted = ways.filter(|&place| self.is_wanted(stage, place, grain, touched_objects));
        Wanted::new(&self.all[stage].terrain, wanted.collect())
    }

    /// What might be one flight from a floor. Nothing counts once the floor has been reached with more keys.
    fn ways(&self, stage: usize, floor: Option<usize>) -> &[Place] {
        let Stage { terrain, keys, places, .. } = &self.all[stage];
        let Some(known) = floor.map(|floor| &self.floors[terrain.number][floor]) else {
            return places;
        };
        let is_outdone = known.settled_with.iter().any(|&more| more != *keys && more.holds(*keys));
        if is_outdone { &[] } else { known.ways.as_deref().unwrap_or(places) }
    }
}

fn has_as_many(sets: &[Pickups], keys: Pickups) -> bool {
    sets.iter().any(|more| more.holds(keys))
}

/// Whether a player who arrives in `state` can brake, wait for whatever moves, and reach top speed.
fn can_settle(tools: &mut Tools, home: &Home, state: &State) -> bool {
    let controller = tools.atlas.controller;
    let params = controller.params();
    let Some(floor) = home.floor.map(|floor| &home.terrain.floors[floor]) else { return false };
    let run_up = params.sprint_speed() * params.accel_time * params.sprint_multiplier;
    let wait = match floor.footing {
        _ if floor.area.right - floor.area.left < run_up && floor.footing != Footing::Ladder => {
            return false;
        }
        Footing::Steady => 0.0,
        Footing::Ladder if !floor.lifts => 0.0,
        Footing::Moving | Footing::Ladder => {
            Cells::new(tools.atlas, floor.area, home.keys).longest_period()
        }
        Footing::Swept | Footing::Spring => return false,
    };
    let stays = |braking: Buttons| {
        let mut frame = Frame::start(*state);
        let mut buttons = braking;
        for tick in 0..controller.ticks(60.0) {
            tools.tree.step(tools.atlas, &mut frame, buttons);
            buttons = buttons.when(frame.state.vx * state.vx > 0.0);
            if frame.events.respawned || home.terrain.floor(&frame.state) != home.floor {
                return false;
            } else if frame.state.vx * state.vx <= 0.0 && tick >= controller.ticks(wait) {
                return true;
            }
        }
        false
    };
    [Buttons::NONE, Buttons::towards(if state.vx > 0.0 { -1 } else { 1 })].into_iter().any(stays)
}
