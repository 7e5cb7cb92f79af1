//! Which floors might be one flight from which, by a bound that only ever errs towards "might".
//!
//! It tells the finer passes where to look, and can show that a goal is out of reach altogether.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use super::envelope::{Envelope, Launch};
use super::terrain::{Floor, Terrain};
use crate::sim::{Rect, Span, State, Tile};

/// The bound is given up once it has looked at this many tiles.
const MOST_WORK: usize = 4_000_000;

pub struct Frontier<'a> {
    terrain: &'a Terrain<'a>,
    /// Made on first use, since most searches never need it. `Some(None)` is no bound at all.
    #[expect(clippy::option_option, reason = "the outer one is only laziness")]
    bound: Option<Option<Bound<'a>>>,
    /// `None` if something new might be anywhere.
    edge: Option<Edge>,
    /// The length of a jump, in tiles.
    pub jump_length: f32,
}

/// Where what has been reached meets what has not.
struct Edge {
    /// The tiles from which something new might be reached.
    spots: Vec<[i32; 2]>,
    /// Where the feet would have to get to, for each such thing.
    targets: Vec<Rect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Place {
    Spawn,
    Floor(Floor),
    Goal,
    /// A hazard, or the bottom of the map.
    Death,
}

struct Bound<'a> {
    terrain: &'a Terrain<'a>,
    jump: Envelope,
    spring: Envelope,
    /// The tiles that the feet can be in at each place.
    tiles: HashMap<Place, Vec<[i32; 2]>>,
    platforms_in: HashMap<[i32; 2], Vec<u16>>,
    /// For each place looked at: the places that might be next, each with a tile to start from.
    ways: HashMap<Place, Vec<(Place, [i32; 2])>>,
    work: usize,
}

impl<'a> Frontier<'a> {
    pub fn new(terrain: &'a Terrain) -> Self {
        Self { terrain, bound: None, edge: None, jump_length: 0.0 }
    }

    fn bound(&mut self) -> Option<&mut Bound<'a>> {
        self.bound.get_or_insert_with(|| Bound::new(self.terrain)).as_mut()
    }

    pub fn update(&mut self, reached: &HashSet<Floor>) {
        self.jump_length = self.bound().and_then(|bound| bound.jump.range(0)).unwrap_or(0.0);
        // Wall jumps can lead anywhere.
        if !self.terrain.controller.params().has_wall_jump() {
            self.edge = self.bound().and_then(|bound| bound.edge(reached));
        }
    }

    /// Whether a platform has been stood on, and so has all that might be one flight from it.
    pub fn is_spent(&mut self, platform: Floor, reached: &HashSet<Floor>) -> bool {
        let is_reached = |(to, _): &(Place, _)| {
            *to == Place::Death || matches!(to, Place::Floor(floor) if reached.contains(floor))
        };
        let bound = reached.contains(&platform).then(|| self.bound()).flatten();
        bound
            .and_then(|bound| bound.ways_from(Place::Floor(platform)))
            .is_some_and(|ways| ways.iter().all(is_reached))
    }

    /// Whether something new might be reached within this many jumps' lengths of `state`.
    pub fn is_near(&self, state: &State, jumps: f32) -> bool {
        let reach = jumps * self.jump_length;
        let is_near = |&[column, row]: &[i32; 2]| {
            (column as f32 + 0.5 - state.x).abs() <= reach && (row as f32 - state.y).abs() <= reach
        };
        self.edge.as_ref().is_none_or(|edge| edge.spots.iter().any(is_near))
    }

    /// Whether the flight that `state` is in might still end at something new. It holds only if the bound is certain.
    pub fn is_worth_steering(&self, state: &State) -> bool {
        let (Some(Some(bound)), Some(edge)) = (&self.bound, &self.edge) else { return true };
        let is_in_range = |target: &Rect| {
            let across = (target.left - state.x).max(state.x - target.right);
            bound.jump.range_from(state, target.bottom).is_some_and(|range| across <= range)
        };
        state.coyote_left > 0 || edge.targets.iter().any(is_in_range)
    }

    /// The floors from which no inputs at all lead to the goal or to a death, and that the body might get to.
    pub fn dead_ends(&mut self) -> HashSet<Floor> {
        self.is_certain().then(|| self.bound()?.dead_ends()).flatten().unwrap_or_default()
    }

    pub fn is_goal_out_of_reach(&mut self) -> bool {
        self.is_certain() && self.bound().and_then(Bound::might_reach_goal) == Some(false)
    }

    /// Whether no input at all can get further than the bound says.
    pub fn is_certain(&self) -> bool {
        Envelope::is_certain(self.terrain.controller, self.terrain.level)
    }
}

impl<'a> Bound<'a> {
    fn new(terrain: &'a Terrain) -> Option<Self> {
        let controller = terrain.controller;
        let level = terrain.level;
        let mut bound = Self {
            terrain,
            jump: Envelope::of(controller, level, Launch::Jump)?,
            spring: Envelope::of(controller, level, Launch::Spring)?,
            tiles: HashMap::from([(
                Place::Spawn,
                vec![level.spawn_tile().map(|tile| tile as i32)],
            )]),
            platforms_in: HashMap::new(),
            ways: HashMap::new(),
            work: 0,
        };
        for (tile, floor) in terrain.ground().chain(terrain.ladder_tiles()) {
            bound.tiles.entry(Place::Floor(floor)).or_default().push(tile);
        }
        for (index, platform) in (0..).zip(level.platforms()) {
            let sweep = platform.sweep();
            let columns = sweep.left.floor() as i32..=sweep.right as i32;
            let rows = sweep.bottom.floor() as i32..=sweep.top.ceil() as i32;
            bound.spend(columns.clone().count() * rows.clone().count())?;
            for tile in columns.flat_map(|column| rows.clone().map(move |row| [column, row])) {
                bound.tiles.entry(Place::Floor(Floor::Platform(index))).or_default().push(tile);
                bound.platforms_in.entry(tile).or_default().push(index);
            }
        }
        Some(bound)
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.work += work;
        (self.work <= MOST_WORK).then_some(())
    }

    fn edge(&mut self, reached: &HashSet<Floor>) -> Option<Edge> {
        let mut places: Vec<_> =
            reached.iter().copied().map(Place::Floor).chain([Place::Spawn]).collect();
        places.sort_unstable();
        let is_new = |place: Place| match place {
            Place::Floor(floor) => !reached.contains(&floor),
            Place::Death => false,
            Place::Spawn | Place::Goal => true,
        };
        let mut spots = BTreeSet::new();
        let mut new = BTreeSet::new();
        for place in places {
            for &(to, from) in self.ways_from(place)?.iter().filter(|(to, _)| is_new(*to)) {
                spots.insert(from);
                new.insert(to);
            }
        }
        let targets = new.into_iter().filter_map(|place| self.target(place)).collect();
        Some(Edge { spots: spots.into_iter().collect(), targets })
    }

    /// A box round everywhere that the feet could be as the body comes to `place`.
    fn target(&self, place: Place) -> Option<Rect> {
        let params = self.terrain.controller.params();
        let tiles =
            if place == Place::Goal { &self.terrain.goals } else { self.tiles.get(&place)? };
        let range = |axis: usize| {
            let along = || tiles.iter().map(|tile| tile[axis]);
            Some([along().min()? as f32, along().max()? as f32 + 1.0])
        };
        let [left, right] = range(0)?;
        let [bottom, top] = range(1)?;
        let is_for_the_hands = place == Place::Goal || self.terrain.ladder_in(tiles[0]).is_some();
        let below = if is_for_the_hands { params.body_height } else { params.ledge_assist };
        let beside = params.body_width / 2.0 + params.corner_correction;
        Some(Rect { left: left - beside, right: right + beside, bottom: bottom - below, top })
    }

    fn might_reach_goal(&mut self) -> Option<bool> {
        let mut seen = HashSet::from([Place::Spawn]);
        let mut waiting = vec![Place::Spawn];
        while let Some(place) = waiting.pop() {
            let next = self.ways_from(place)?.iter().map(|(to, _)| *to);
            waiting.extend(next.filter(|&to| seen.insert(to)));
            if seen.contains(&Place::Goal) {
                return Some(true);
            }
        }
        Some(false)
    }

    fn dead_ends(&mut self) -> Option<HashSet<Floor>> {
        // Each place that the body might get to, with those that it might come from.
        let mut sources = HashMap::from([(Place::Spawn, Vec::new())]);
        let mut waiting = vec![Place::Spawn];
        while let Some(place) = waiting.pop() {
            for &(to, _) in self.ways_from(place)? {
                waiting.extend((!sources.contains_key(&to)).then_some(to));
                sources.entry(to).or_default().push(place);
            }
        }
        let mut ways_out = vec![Place::Goal, Place::Death];
        while let Some(place) = ways_out.pop() {
            ways_out.extend(sources.remove(&place).unwrap_or_default());
        }
        let as_floor = |place| if let Place::Floor(floor) = place { Some(floor) } else { None };
        Some(sources.into_keys().filter_map(as_floor).collect())
    }

    fn ways_from(&mut self, place: Place) -> Option<&[(Place, [i32; 2])]> {
        if !self.ways.contains_key(&place) {
            // A flight's range depends on where it starts, so each height has a flood of its own.
            let mut by_height: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for &tile in self.tiles.get(&place).into_iter().flatten() {
                by_height.entry(self.start_height(tile)).or_default().push(tile);
            }
            let mut ways = Vec::new();
            for (height, starts) in by_height {
                let is_spring = |&[column, row]: &[i32; 2]| {
                    self.terrain.level.tile(column, row - 1) == Tile::Spring
                };
                let springs: Vec<_> = starts.iter().copied().filter(is_spring).collect();
                self.flood(&starts, height, Launch::Jump, &mut ways)?;
                self.flood(&springs, height, Launch::Spring, &mut ways)?;
            }
            ways.retain(|(to, _)| *to != place);
            ways.sort_unstable();
            ways.dedup();
            self.ways.insert(place, ways);
        }
        self.ways.get(&place).map(Vec::as_slice)
    }

    /// On a slope or a ladder, the feet can be as high as the tile's top.
    fn start_height(&self, [column, row]: [i32; 2]) -> i32 {
        let level = self.terrain.level;
        row + i32::from(level.tile(column, row).is_slope() || level.is_ladder(column, row))
    }

    /// Spreads through the tiles that the feet could be in, the fewest steps sideways first.
    fn flood(
        &mut self,
        starts: &[[i32; 2]],
        height: i32,
        launch: Launch,
        ways: &mut Vec<(Place, [i32; 2])>,
    ) -> Option<()> {
        let mut seen = HashSet::new();
        let mut waiting: VecDeque<_> = starts.iter().map(|&start| (start, 0, start)).collect();
        while let Some((tile @ [column, row], steps, start)) = waiting.pop_front() {
            let envelope = if launch == Launch::Jump { &self.jump } else { &self.spring };
            let is_in_range =
                envelope.range(row - height).is_some_and(|range| steps as f32 - 1.0 <= range);
            // A start itself may be closed, as a platform's way through a wall is.
            if !is_in_range || !(self.is_open(tile) || tile == start) || !seen.insert(tile) {
                continue;
            }
            self.spend(1)?;
            ways.extend(self.places_at(tile).map(|place| (place, start)));
            for next in [row - 1, row + 1] {
                waiting.push_front(([column, next], steps, start));
            }
            for next in [column - 1, column + 1] {
                waiting.push_back(([next, row], steps + 1, start));
            }
        }
        Some(())
    }

    fn is_open(&self, [column, row]: [i32; 2]) -> bool {
        let level = self.terrain.level;
        let headroom = self.terrain.headroom();
        let is_clear = |row| level.tile(column, row).is_passable();
        (-headroom..=level.height() as i32).contains(&row) && (row..row + headroom).all(is_clear)
    }

    /// What a body with its feet in this tile could stand on, hold or touch.
    fn places_at(&self, tile @ [column, row]: [i32; 2]) -> impl Iterator<Item = Place> {
        let rows = row..=row + self.terrain.headroom();
        let touches_goal =
            rows.clone().any(|row| self.terrain.level.tile(column, row) == Tile::Goal);
        let ladders = rows.filter_map(move |row| self.terrain.ladder_in([column, row]));
        let platforms =
            self.platforms_in.get(&tile).into_iter().flatten().copied().map(Floor::Platform);
        let floors = self.terrain.ground_in(tile).into_iter().chain(ladders).chain(platforms);
        let ends = [(touches_goal, Place::Goal), (self.may_die_in(tile), Place::Death)];
        floors
            .map(Place::Floor)
            .chain(ends.into_iter().filter_map(|(is_so, end)| is_so.then_some(end)))
    }

    fn may_die_in(&self, [column, row]: [i32; 2]) -> bool {
        let level = self.terrain.level;
        let across = self.terrain.controller.params().body_width.ceil() as i32;
        let span = Span {
            columns: column - across..column + across + 1,
            rows: row - 1..row + self.terrain.headroom() + 1,
        };
        row < 0 || (level.has(Tile::Hazard) && level.overlap(&span).has(Tile::Hazard))
    }
}
