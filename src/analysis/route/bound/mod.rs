//! What the player might be able to reach, by a bound that only ever errs towards "might".
//!
//! So what it leaves out is impossible. It also tells the search where to look, and which flights are hopeless.

mod envelope;
mod flood;

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::terrain::{Atlas, Footing, Place, Terrain};
use crate::sim::{Pickups, State, Tile};
use envelope::{Envelope, Launch, MOST_MOVES, Pace};
use flood::{End, Flight, Flood};

/// The bound stops working out the ways from floors once they have taken this many steps of the flood.
const MOST_WORK: usize = 1_500_000;
/// A flight in progress is taken to be hopeful if this many steps do not show that it is not.
const MOST_WORK_IN_FLIGHT: usize = 150;

pub struct Bound<'a> {
    atlas: &'a Atlas<'a>,
    flood: Flood<'a>,
    /// For each terrain and floor, what might be one flight away. It is `None` if that took too long.
    ways: HashMap<(usize, usize), Option<Rc<[Place]>>>,
    work_on_ways: usize,
}

/// The places that a flight should get to.
pub struct Wanted {
    /// In order.
    places: Vec<Place>,
    /// None of them can be touched with the feet below this height.
    lowest: f32,
}

impl Wanted {
    pub fn new(terrain: &Terrain, mut places: Vec<Place>) -> Self {
        places.sort_unstable();
        let height = |place: &Place| match *place {
            Place::Floor(floor) => terrain.floors[floor].area.bottom,
            Place::Goal => terrain.lowest_goal,
            _ => f32::MIN,
        };
        Self { lowest: places.iter().map(height).fold(f32::MAX, f32::min), places }
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    #[inline]
    pub fn has(&self, place: Place) -> bool {
        self.places.binary_search(&place).is_ok()
    }
}

/// Whether a flight in progress might still get somewhere.
#[derive(Clone, Copy)]
pub enum Hope {
    None,
    For(Place),
    Unknown,
}

/// How far a state may be from the one that it stands for: in tiles along x and y, and in upward speed.
pub type Slack = [f32; 3];

impl<'a> Bound<'a> {
    pub fn new(atlas: &'a Atlas<'a>) -> Self {
        let flood = Flood::new(atlas.controller, Envelope::of(atlas.controller, atlas.level));
        Self { atlas, flood, ways: HashMap::new(), work_on_ways: 0 }
    }

    pub fn work(&self) -> usize {
        self.flood.work
    }

    /// Everything that the player might ever get to from `state`. There is no answer if the bound cannot
    /// be sure that it has left nothing out.
    pub fn ever_from(&mut self, state: &State) -> Option<BTreeSet<Place>> {
        let Atlas { controller, level, .. } = *self.atlas;
        if !self.flood.envelope.is_certain || controller.world(level, state).has_waiting_thing() {
            return None;
        }
        let sure = self.atlas.keys(state);
        let mut possible = sure;
        loop {
            let places = self.ever_in(&self.atlas.terrain_between(sure, possible), state)?;
            let keys = places.iter().filter_map(|place| match *place {
                Place::Key(index) => Some(level.things.facts[index as usize].own),
                _ => None,
            });
            let more = keys.fold(possible, Pickups::union);
            if more == possible {
                return Some(places);
            }
            possible = more;
        }
    }

    /// Whether the player might get to a floor that leads neither to the goal nor to a death, without any key.
    pub fn might_have_dead_end(&mut self, spawn: &State) -> bool {
        let terrain = self.atlas.terrain(Pickups::NONE);
        let Some(places) = self.ever_from(spawn) else { return false };
        let floor =
            |place: &Place| if let Place::Floor(floor) = *place { Some(floor) } else { None };
        let mut unsettled: Vec<_> = places.iter().filter_map(floor).collect();
        let mut ways_out = BTreeSet::from([Place::Goal, Place::Death]);
        loop {
            let count = unsettled.len();
            unsettled.retain(|&floor| {
                let ways = self.ways_from(&terrain, floor);
                let leads_out =
                    ways.is_none_or(|ways| ways.iter().any(|way| ways_out.contains(way)));
                !(leads_out && ways_out.insert(Place::Floor(floor)))
            });
            if unsettled.len() == count {
                return count > 0;
            }
            unsettled.reverse();
        }
    }

    fn ever_in(&mut self, terrain: &Terrain, state: &State) -> Option<BTreeSet<Place>> {
        let mut waiting = match terrain.floor(state) {
            Some(floor) => vec![Place::Floor(floor)],
            None => self.all_from(terrain, vec![self.flight_of(terrain, state, [0.0; 3])?])?,
        };
        let mut places = BTreeSet::new();
        while let Some(place) = waiting.pop() {
            if let (true, Place::Floor(floor)) = (places.insert(place), place) {
                waiting.extend(self.ways_from(terrain, floor)?.iter());
            }
        }
        Some(places)
    }

    /// What might be one flight from a floor. There is no answer if the level is too large to tell.
    pub fn ways_from(&mut self, terrain: &Terrain, floor: usize) -> Option<Rc<[Place]>> {
        if let Some(known) = self.ways.get(&(terrain.number, floor)) {
            return known.clone();
        }
        let params = self.atlas.controller.params();
        let own = &terrain.floors[floor];
        // A floor that lifts a rising player adds its height to whichever flight that is.
        let launches = [
            (Launch::Jump, true),
            (
                Launch::Spring,
                own.footing == Footing::Spring || (own.lifts && self.atlas.level.has(Tile::Spring)),
            ),
            (Launch::WallJump, own.lifts && params.has_wall_jump()),
        ];
        let moves = [params.air_jumps, params.dashes].map(|count| count.min(MOST_MOVES));
        let mut starts = Vec::new();
        for (launch, _) in launches.into_iter().filter(|(_, is_possible)| *is_possible) {
            let start = |&(span, y)| self.flood.launched(terrain, span, launch, y, moves);
            starts.extend(own.starts.iter().map(start));
        }
        let ways = self.all_from(terrain, starts).map(Rc::from);
        self.ways.insert((terrain.number, floor), ways.clone());
        ways
    }

    fn all_from(&mut self, terrain: &Terrain, starts: Vec<Flight>) -> Option<Vec<Place>> {
        let mut places = BTreeSet::new();
        let before = self.flood.work;
        let end = self.flood.run(
            terrain,
            starts,
            MOST_WORK.saturating_sub(self.work_on_ways),
            f32::MIN,
            |place| {
                places.insert(place);
                false
            },
        );
        self.work_on_ways += self.flood.work - before;
        matches!(end, End::Dry).then(|| places.into_iter().collect())
    }

    /// Whether the flight that `state` is in, or the jump that it could start now, might touch a wanted place.
    pub fn hope(
        &mut self,
        terrain: &Terrain,
        state: &State,
        slack: Slack,
        wanted: &Wanted,
    ) -> Hope {
        let Some(start) = self.flight_of(terrain, state, slack) else { return Hope::Unknown };
        match self
            .flood
            .run(terrain, [start], MOST_WORK_IN_FLIGHT, wanted.lowest, |place| wanted.has(place))
        {
            End::Found(place) => Hope::For(place),
            End::Dry => Hope::None,
            End::OutOfWork => Hope::Unknown,
        }
    }

    fn flight_of(
        &self,
        terrain: &Terrain,
        state: &State,
        [across, up, faster]: Slack,
    ) -> Option<Flight> {
        let controller = self.atlas.controller;
        if state.is_dashing() || state.wall.coyote_left > 0 {
            return None;
        }
        let envelope = &self.flood.envelope;
        let can_jump = state.has_footing() || state.coyote_left > 0;
        let (launch, tick) =
            if can_jump { (Launch::Jump, 0) } else { envelope.moment_with(state.vy)? };
        let (launch, first_tick) = match envelope.moment_with(state.vy + faster) {
            Some(moment) if tick > 0 && state.sustain_left == 0 => moment,
            _ => (launch, 0),
        };
        let moves = [controller.air_jumps_left(state), controller.dashes_left(state)];
        let coyote = if state.has_footing() { 0 } else { controller.coyote_ticks };
        // A jump out of a dash keeps the dash's speed.
        let can_boost = can_jump && (controller.params().jump_boost > 0.0 || moves[1] > 0);
        let is_fast = state.vx.abs() > controller.params().sprint_speed();
        let Pace { step, surplus } =
            if is_fast || can_boost { envelope.fastest } else { envelope.running };
        Some(Flight {
            span: terrain.span_at([state.x, state.y])?,
            between: [state.x; 2],
            launch,
            first_tick,
            step,
            distance: -across
                - surplus
                - f32::from(can_jump) * coyote as f32 * envelope.fastest_step,
            base: state.y + up - envelope.arc(launch).height(first_tick),
            moves: moves.map(|count| count.min(MOST_MOVES)),
            has_slid: false,
        })
    }
}
