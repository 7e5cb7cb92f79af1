//! Where a run starts and ends: as the user says, else as the room says, else at a guess.

use super::neighbours::{Opening, Side};
use super::options::Options;
use super::plan::{Landmark, Place, Plan, Source};
use super::report::Topic;
use super::words;
use crate::formats::names::is_called;
use crate::formats::{About, FormatError};
use crate::sim::dial::did_you_mean_or_list;
use crate::sim::{Level, Tile};

/// Places to stand are chosen for a body of up to this many tiles.
const HEADROOM: i32 = 2;
/// A guessed end is at least this many tiles from the other.
const APART: i32 = 3;

/// Something that `--from` or `--to` names.
enum Named<'a> {
    Tile(Place),
    Landmarks(Vec<&'a Landmark>),
    Opening(&'a Opening),
    Side(Side),
}

struct Room<'a> {
    plan: &'a Plan,
    openings: &'a [Opening],
    /// Every place to stand.
    floors: Vec<Place>,
    notes: Vec<(Topic, String)>,
    /// The objects that serve as an end, and so are not ignored.
    used: Vec<&'a Landmark>,
}

/// Whether the room leaves an end open, or the user names one that may be a neighbour.
pub fn needs_openings(plan: &Plan, options: &Options) -> bool {
    options.from.is_some()
        || options.to.is_some()
        || plan.landmarks.iter().all(|landmark| landmark.spawn_claim.is_none())
        || plan.places_of(Tile::Goal).is_empty()
}

/// Gives the plan its goal, and makes a level of it. The way in comes first in `openings`.
pub fn settle(
    plan: &mut Plan,
    openings: &[Opening],
    options: &Options,
) -> Result<Level, FormatError> {
    let fault = |cause| FormatError::new(None, cause);
    let bare = plan.level([0, 0])?;
    let is_floor = |place: &Place| bare.has_standing_room(*place, HEADROOM);
    let floors = plan.places_of(Tile::Empty).into_iter().filter(is_floor).collect();
    let mut room = Room { plan, openings, floors, notes: Vec::new(), used: Vec::new() };
    let own_goal = plan.places_of(Tile::Goal);

    let (spawn, entrance) = room.spawn(options, own_goal.first().copied()).map_err(fault)?;
    let goal = match &options.to {
        Some(to) => {
            room.goal_at(to, spawn).map_err(|cause| fault(format!("--to {to}: {cause}")))?
        }
        None if own_goal.is_empty() => room.way_out(spawn, entrance),
        None => Vec::new(),
    };

    let used: Vec<_> = room.used.iter().map(|used| (used.title.clone(), used.thing.feet)).collect();
    let notes = room.notes;
    for (title, feet) in used {
        plan.report.withdraw(&title);
        plan.report.settle(feet);
    }
    for (topic, text) in notes {
        plan.report.note(topic, text);
        match topic {
            Topic::GuessedSpawn => plan.report.ask(About::Start, [spawn]),
            Topic::GuessedGoal => plan.report.ask(About::End, goal.clone()),
            _ => {}
        }
    }
    for place in own_goal.into_iter().filter(|_| options.to.is_some()) {
        plan.set(place, Tile::Empty, Source::NONE);
    }
    let source = plan.source("the end");
    for place in goal {
        plan.set(place, Tile::Goal, source);
    }
    plan.set(spawn, Tile::Empty, Source::NONE);
    plan.level(spawn)
}

impl<'a> Room<'a> {
    /// The spawn, and the opening that it is in.
    fn spawn(
        &mut self,
        options: &Options,
        goal: Option<Place>,
    ) -> Result<(Place, Option<&'a Opening>), String> {
        if let Some(from) = &options.from {
            return self.spawn_at(from).map_err(|cause| format!("--from {from}: {cause}"));
        }
        let claims =
            || self.plan.landmarks.iter().filter(|landmark| landmark.spawn_claim.is_some());
        if let Some(best) = claims().min_by_key(|landmark| landmark.spawn_claim) {
            let rivals = claims().filter(|other| {
                other.spawn_claim == best.spawn_claim && other.thing.feet != best.thing.feet
            });
            let rivals = rivals.count();
            for other in claims().filter(|other| other.spawn_claim != best.spawn_claim) {
                self.notes.push((Topic::Ignored, other.title.clone()));
            }
            if rivals > 0 {
                let text = format!("took the first of {} spawns; --from picks another", rivals + 1);
                self.notes.push((Topic::Assumed, text));
            }
            return Ok((self.with_room(best.thing.feet)?, None));
        }
        let is_goal = |opening: &&Opening| {
            options.to.as_ref().is_some_and(|to| is_called(&opening.neighbour, to))
        };
        if let Some(opening) = self
            .openings
            .iter()
            .find(|opening| !is_goal(opening))
            .filter(|opening| opening.leads_back)
        {
            self.notes.push((Topic::Assumed, format!("it is entered from {}", opening.neighbour)));
            return Ok((self.enter(opening)?, Some(opening)));
        }
        // Without a way in, the run leads to the goal or the way out.
        let goal = goal.or_else(|| self.openings.first().map(|opening| opening.places[0]));
        let side = goal.map_or(if self.is_tall() { Side::Bottom } else { Side::Left }, |goal| {
            self.far_side(goal)
        });
        let place = self.last_floor(side).ok_or(NOWHERE)?;
        self.guess(Topic::GuessedSpawn, side, place);
        Ok((place, None))
    }

    fn spawn_at(&mut self, name: &str) -> Result<(Place, Option<&'a Opening>), String> {
        Ok(match self.find(name)? {
            Named::Tile(place) => (self.with_room(place)?, None),
            Named::Landmarks(all) => {
                if all.len() > 1 {
                    let text = format!(
                        "started at the first of {} called {name}; {name}:2 is the second",
                        all.len()
                    );
                    self.notes.push((Topic::Assumed, text));
                }
                self.used.push(all[0]);
                (self.with_room(all[0].thing.feet)?, None)
            }
            Named::Opening(opening) => (self.enter(opening)?, Some(opening)),
            Named::Side(side) => match self.openings.iter().find(|opening| opening.side == side) {
                Some(opening) => (self.enter(opening)?, Some(opening)),
                None => (self.last_floor(side).ok_or(NOWHERE)?, None),
            },
        })
    }

    fn goal_at(&mut self, name: &str, spawn: Place) -> Result<Vec<Place>, String> {
        let mut places = match self.find(name)? {
            Named::Tile(place) => vec![place],
            Named::Landmarks(all) => {
                let apart = |&index: &usize| distance(all[index].thing.feet, spawn);
                let index = (0..all.len()).max_by_key(apart).unwrap_or(0);
                if all.len() > 1 {
                    let text = format!(
                        "ended at {name}:{}, the furthest of {} called {name}",
                        index + 1,
                        all.len()
                    );
                    self.notes.push((Topic::Assumed, text));
                }
                self.end_at(all[index])
            }
            Named::Opening(opening) => opening.places.clone(),
            Named::Side(side) => {
                let on_side = self.openings.iter().filter(|opening| opening.side == side);
                let mut places: Vec<_> =
                    on_side.flat_map(|opening| opening.places.clone()).collect();
                if places.is_empty() {
                    places =
                        side.edge(self.plan.size()).filter(|&place| self.is_open(place)).collect();
                }
                // A pit is no way down, and open sky is out of reach.
                let is_wall_or_sky =
                    places.is_empty() || (side.axis() == 1 && self.openings.is_empty());
                if is_wall_or_sky { self.last_floor(side).into_iter().collect() } else { places }
            }
        };
        if places.contains(&spawn) {
            return Err("the run starts there".to_owned());
        }
        places.retain(|&place| self.is_open(place));
        if places.is_empty() { Err("there is no room there".to_owned()) } else { Ok(places) }
    }

    fn end_at(&mut self, landmark: &'a Landmark) -> Vec<Place> {
        self.used.push(landmark);
        self.open_places(landmark)
    }

    fn open_places(&self, landmark: &Landmark) -> Vec<Place> {
        let [columns, rows] = landmark.area.clone();
        let places = columns.flat_map(|column| rows.clone().map(move |row| [column, row]));
        places.filter(|&place| self.is_open(place)).collect()
    }

    /// A door or a portal is the exit when nothing else is. Of several, the furthest is a guess.
    fn door(&mut self, spawn: Place) -> Option<Vec<Place>> {
        let apart = |landmark: &&Landmark| distance(landmark.thing.feet, spawn);
        let is_exit = |landmark: &&Landmark| {
            let is = |test: fn(&str) -> bool| landmark.thing.names.iter().any(|name| test(name));
            let is_door = landmark.is_left_out && is(words::is_way_out) && !is(words::is_way_in);
            is_door && apart(landmark) >= APART && !self.open_places(landmark).is_empty()
        };
        let doors: Vec<_> = self.plan.landmarks.iter().filter(is_exit).collect();
        let door = doors.iter().copied().max_by_key(apart)?;
        let title = &door.title;
        self.notes.push(match doors.len() {
            1 => (Topic::Assumed, format!("took {title} as the exit")),
            count => (
                Topic::GuessedGoal,
                format!("guessed the goal: {title}, the furthest of {count} doors; --to sets it"),
            ),
        });
        Some(self.end_at(door))
    }

    fn way_out(&mut self, spawn: Place, entrance: Option<&Opening>) -> Vec<Place> {
        let nearness =
            |opening: &&Opening| opening.places.iter().map(|&place| distance(place, spawn)).min();
        let is_entrance = |opening: &Opening| {
            entrance.map_or(opening.leads_back, |entrance| std::ptr::eq(entrance, opening))
        };
        let exits: Vec<_> = self
            .openings
            .iter()
            .filter(|opening| !is_entrance(opening) && nearness(opening) >= Some(APART))
            .collect();
        if let Some(exit) = exits.iter().copied().max_by_key(nearness) {
            let name = &exit.neighbour;
            let count = exits.len();
            self.notes.push(if count == 1 {
                (Topic::Assumed, format!("it is left for {name}"))
            } else {
                (
                    Topic::GuessedGoal,
                    format!(
                        "guessed the goal: {name}, the furthest of {count} ways out; --to sets it"
                    ),
                )
            });
            return exit.places.clone();
        }
        if let Some(places) = self.door(spawn) {
            return places;
        }
        let side = self.far_side(spawn);
        let Some(place) = self.last_floor(side).filter(|&place| distance(place, spawn) >= APART)
        else {
            return Vec::new();
        };
        self.guess(Topic::GuessedGoal, side, place);
        vec![place]
    }

    fn guess(&mut self, topic: Topic, side: Side, [column, row]: Place) {
        let (end, option) =
            if topic == Topic::GuessedSpawn { ("spawn", "from") } else { ("goal", "to") };
        let text = format!(
            "guessed the {end}: the floor at the far {}, column {column}, row {row}; --{option} sets it",
            side.name()
        );
        self.notes.push((topic, text));
    }

    fn find(&self, name: &str) -> Result<Named<'a>, String> {
        if let Some((column, row)) = name.split_once(',')
            && let (Ok(column), Ok(row)) = (column.trim().parse(), row.trim().parse())
        {
            let [columns, rows] = self.plan.size();
            let outside = || format!("that is outside the room's {columns} × {rows} tiles");
            return self
                .plan
                .tile([column, row])
                .map(|_| Named::Tile([column, row]))
                .ok_or_else(outside);
        }
        let called = |wanted: &str| -> Vec<_> {
            let is_wanted = |landmark: &&Landmark| landmark.thing.is_called(wanted);
            self.plan.landmarks.iter().filter(is_wanted).collect()
        };
        let numbered = name.rsplit_once(':').and_then(|(name, number)| {
            called(name).get(number.parse::<usize>().ok()?.checked_sub(1)?).map(|&one| vec![one])
        });
        let landmarks = numbered.or(Some(called(name))).filter(|all| !all.is_empty());
        let opening =
            || self.openings.iter().find(|opening| opening.neighbour.eq_ignore_ascii_case(name));
        let found = landmarks.map(Named::Landmarks).or_else(|| opening().map(Named::Opening));
        found.or_else(|| Side::named(name).map(Named::Side)).ok_or_else(|| {
            let objects =
                self.plan.landmarks.iter().filter_map(|landmark| landmark.thing.names.first());
            let neighbours = self.openings.iter().map(|opening| &opening.neighbour);
            let mut known: Vec<_> = objects.chain(neighbours).map(String::as_str).collect();
            known.sort_unstable();
            known.dedup();
            known.extend(Side::ALL.map(Side::name));
            format!(
                "the room has no such object, side or way to a neighbour{}",
                did_you_mean_or_list(name, &known)
            )
        })
    }

    fn enter(&mut self, opening: &Opening) -> Result<Place, String> {
        let places = &opening.places;
        let middle = places[places.len() / 2];
        let has_headroom = |&[column, row]: &Place| {
            self.plan.tile([column, row + 1]).is_none_or(Tile::is_passable)
        };
        let in_opening = match opening.side {
            Side::Top => Some(middle),
            Side::Bottom => None,
            Side::Left | Side::Right => {
                let mut places = places.iter().copied();
                places
                    .clone()
                    .find(|place| self.floors.contains(place))
                    .or_else(|| places.find(has_headroom))
            }
        };
        if let Some(place) = in_opening {
            return Ok(place);
        }
        let to_opening = |floor: &Place| places.iter().map(|&place| distance(place, *floor)).min();
        let place @ [column, row] =
            self.floors.iter().copied().min_by_key(to_opening).ok_or(NOWHERE)?;
        let text = format!(
            "the way in from {} is not checked: the run starts at column {column}, row {row}",
            opening.neighbour
        );
        self.notes.push((Topic::Assumed, text));
        Ok(place)
    }

    /// The tile that the feet are in, or the nearest free one beside or above it.
    fn with_room(&mut self, feet @ [column, row]: Place) -> Result<Place, String> {
        let height = self.plan.size()[1];
        let row = row.clamp(0, height - 1);
        let is_on_ladder = self.plan.tile(feet) == Some(Tile::Ladder);
        let beside = [-1, 1]
            .map(|step| [column.saturating_add(step), row])
            .into_iter()
            .filter(|_| is_on_ladder);
        let mut places = beside.chain((row..height).map(|row| [column, row]));
        let is_free =
            |&place: &Place| matches!(self.plan.tile(place), Some(Tile::Empty | Tile::Goal));
        let free @ [column, row] =
            places.find(is_free).ok_or("the spawn is outside the level, or inside a wall")?;
        if free != feet {
            self.notes.push((
                Topic::Assumed,
                format!("the spawn had no room, so moved it to column {column}, row {row}"),
            ));
        }
        Ok(free)
    }

    fn is_open(&self, place: Place) -> bool {
        self.plan.tile(place).is_some_and(Tile::is_passable)
    }

    fn is_tall(&self) -> bool {
        self.plan.size()[1] > self.plan.size()[0]
    }

    /// The end of the room's longer axis whose last floor is further from `place`.
    fn far_side(&self, place: Place) -> Side {
        let sides =
            if self.is_tall() { [Side::Bottom, Side::Top] } else { [Side::Left, Side::Right] };
        let reach = |side: Side| {
            self.last_floor(side).map(|floor| floor[side.axis()].abs_diff(place[side.axis()]))
        };
        if reach(sides[0]) > reach(sides[1]) { sides[0] } else { sides[1] }
    }

    /// The place to stand that is nearest to a side. Of several, a run leads to the lowest.
    fn last_floor(&self, side: Side) -> Option<Place> {
        self.floors.iter().copied().min_by_key(|&[column, row]| match side {
            Side::Left => [column, row],
            Side::Right => [-column, row],
            Side::Bottom => [row, column],
            Side::Top => [-row, -column],
        })
    }
}

const NOWHERE: &str = "there is no place to stand; check --layer and --map";

fn distance(a: Place, b: Place) -> i32 {
    let along = |axis: usize| a[axis].saturating_sub(b[axis]).saturating_abs();
    along(0).saturating_add(along(1))
}
