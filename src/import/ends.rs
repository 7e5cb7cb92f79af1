//! Where a run starts and ends: as the user says, else as the room says, else at a guess.

use super::meaning::Claim;
use super::neighbours::{Opening, Side};
use super::options::{self, Options};
use super::plan::{Cell, Landmark, Plan};
use super::words;
use crate::formats::names::is_called;
use crate::formats::{Became, Doubt, FormatError, Note, Place, Reading};
use crate::sim::dial::did_you_mean_or_list;
use crate::sim::{Level, Rect, Tile};

/// Places to stand are chosen for a body of up to this many tiles.
const HEADROOM: i32 = 2;
/// A guessed end is at least this many tiles from the other.
const APART: i32 = 3;

/// Something that `--from` or `--to` names.
enum Named<'a> {
    Tile(Cell),
    Landmarks(Vec<&'a Landmark>),
    Opening(&'a Opening),
    Side(Side),
}

/// The start or the end of a run, and how it is known.
#[derive(Default)]
struct End<'a> {
    cells: Vec<Cell>,
    /// What a message calls it, and what `--from` or `--to` would.
    title: String,
    name: String,
    is_guess: bool,
    landmark: Option<&'a Landmark>,
    opening: Option<&'a Opening>,
}

struct Room<'a> {
    plan: &'a Plan,
    openings: &'a [Opening],
    /// Every place to stand.
    floors: Vec<Cell>,
    assumed: Vec<String>,
}

/// Whether the room leaves an end open, or the user names one that may be a neighbour.
pub fn needs_openings(plan: &Plan, options: &Options) -> bool {
    options.from.is_some()
        || options.to.is_some()
        || plan.landmarks.iter().all(|landmark| landmark.reading.became != Became::Spawn)
        || plan.goals().is_empty()
}

/// Gives the plan its goal, and makes a level of it. The way in comes first in `openings`.
pub fn settle(
    plan: &mut Plan,
    openings: &[Opening],
    options: &Options,
) -> Result<Level, FormatError> {
    let fault = |cause| FormatError::new(None, cause);
    let bare = plan.rounded_level()?;
    let is_floor = |place: &Cell| {
        bare.has_standing_room(*place, HEADROOM) && plan.has_room_among_things(*place)
    };
    let floors = plan.places_of(Tile::Empty).into_iter().filter(is_floor).collect();
    let mut room = Room { plan, openings, floors, assumed: Vec::new() };
    let own_goal = plan.goals();

    let start = match &options.from {
        Some(from) => room.start_at(from).map_err(|cause| format!("--from {from}: {cause}")),
        None => room.own_start(options, own_goal.first().copied()),
    };
    let start = start.map_err(fault)?;
    let spawn = start.cells[0];
    let goal = match &options.to {
        Some(to) => {
            Some(room.goal_at(to, spawn).map_err(|cause| fault(format!("--to {to}: {cause}")))?)
        }
        None if own_goal.is_empty() => room.way_out(spawn, start.opening),
        None => None,
    };

    // An end that moves, or that waits for a key, must go on doing so.
    let landmark = goal.as_ref().and_then(|goal| goal.landmark).filter(|_| options.to.is_some());
    let goal_things = landmark.map_or(0..0, |landmark| landmark.things.clone());
    let goal_cells = goal
        .iter()
        .filter(|_| goal_things.is_empty())
        .flat_map(|goal| goal.cells.clone())
        .collect::<Vec<_>>();
    let start = start.noted(Became::Spawn, Doubt::GuessedSpawn);
    let goal = goal.map(|goal| goal.noted(Became::Tile(Tile::Goal), Doubt::GuessedGoal));
    let (notes, replaced): (Vec<_>, Vec<_>) = [start].into_iter().chain(goal).unzip();
    let assumed = room.assumed;
    plan.assumed.extend(assumed);
    for (reading, bounds) in replaced.into_iter().flatten() {
        plan.withdraw(&reading, bounds);
    }
    if options.to.is_some() {
        plan.replace_goals(goal_things);
    }
    for note in notes {
        plan.note(note);
    }
    for place in goal_cells {
        plan.set(place, Tile::Goal);
    }
    plan.set(spawn, Tile::Empty);
    plan.level(spawn)
}

impl End<'_> {
    fn guessed(self, is_guess: bool) -> Self {
        Self { is_guess: self.is_guess || is_guess, ..self }
    }

    /// Its note, and the object whose note that replaces.
    fn noted(self, became: Became, doubt: Doubt) -> (Note, Option<(Reading, Rect)>) {
        let own = self.landmark.map(|landmark| (landmark.reading.clone(), landmark.object.bounds));
        let doubt = self.is_guess.then_some(doubt);
        let reading = Reading { title: self.title, name: self.name, became, doubt };
        let areas = self.cells.into_iter().map(Rect::of_tile).collect();
        // The player's own object keeps any doubt about its numbers, and a door may be no exit after all.
        let keeps_note = |reading: &Reading| {
            reading.doubt == Some(Doubt::OwnNumbers) || doubt == Some(Doubt::GuessedGoal)
        };
        let replaced = own.filter(|(reading, _)| !keeps_note(reading));
        (Note { areas, ..Note::new(reading, 1) }, replaced)
    }
}

impl<'a> Room<'a> {
    fn at_cells(&self, what: &str, cells: Vec<Cell>) -> End<'a> {
        let place = Place::new(cells.first().copied().unwrap_or_default(), self.plan.coordinates);
        End { cells, title: what.to_owned(), name: place.typed(), ..End::default() }
    }

    fn at_opening(opening: &'a Opening, cells: Vec<Cell>) -> End<'a> {
        let name = opening.neighbour.clone();
        let title = format!("the way to {name}");
        End { cells, title, name, opening: Some(opening), ..End::default() }
    }

    fn at_landmark(&self, landmark: &'a Landmark, cells: Vec<Cell>) -> End<'a> {
        let own = landmark.object.name();
        let alike = self.called(own);
        let number = 1 + alike.iter().take_while(|&&other| !std::ptr::eq(other, landmark)).count();
        let name = if alike.len() > 1 { format!("{own}:{number}") } else { own.to_owned() };
        let title = landmark.reading.title.clone();
        End { cells, title, name, landmark: Some(landmark), ..End::default() }
    }

    fn at_last_floor(&self, side: Side) -> Result<End<'a>, String> {
        let floor = self.last_floor(side).ok_or(NOWHERE)?;
        Ok(self.at_cells(&format!("the floor at the far {}", side.name()), vec![floor]))
    }

    /// The start that the room itself gives, or else a guess.
    fn own_start(&mut self, options: &Options, goal: Option<Cell>) -> Result<End<'a>, String> {
        let plan = self.plan;
        let spawns = || {
            let may_be = |landmark: &&Landmark| match landmark.reading.became {
                Became::LeftOut => landmark.claim == Claim::ByLayer,
                became => became == Became::Spawn,
            };
            plan.landmarks.iter().filter(may_be)
        };
        if let Some(best) = spawns().min_by_key(|landmark| landmark.claim) {
            let spawn = self.with_room(best.object.feet, best.object.bounds)?;
            let is_elsewhere = |cell| distance(cell, best.object.feet) >= APART;
            let has_rival =
                spawns().any(|other| other.claim == best.claim && is_elsewhere(other.object.feet));
            let is_moved = is_elsewhere(spawn) || plan.tile(best.object.feet) == Some(Tile::Hazard);
            let is_guess = has_rival || is_moved || best.reading.became != Became::Spawn;
            return Ok(self.at_landmark(best, vec![spawn]).guessed(is_guess));
        }
        let is_goal = |opening: &&Opening| {
            options.to.as_ref().is_some_and(|to| is_called(&opening.neighbour, to))
        };
        let first = self.openings.iter().find(|opening| !is_goal(opening));
        if let Some(opening) = first.filter(|opening| opening.leads_back) {
            self.assumed.push(format!("it is entered from {}", opening.neighbour));
            let start = self.enter(opening)?;
            let is_in_opening = opening.places.contains(&start.cells[0]);
            return Ok(start.guessed(!is_in_opening));
        }
        // Without a way in, the run leads to the goal or the way out.
        let goal = goal.or_else(|| self.openings.first().map(|opening| opening.places[0]));
        let usual = if self.is_tall() { Side::Bottom } else { Side::Left };
        Ok(self.at_last_floor(goal.map_or(usual, |goal| self.far_side(goal)))?.guessed(true))
    }

    fn start_at(&mut self, name: &str) -> Result<End<'a>, String> {
        match self.find(name)? {
            Named::Tile(place) => {
                let spawn = self.with_room(place, Rect::of_tile(place))?;
                Ok(self.at_cells("the given start", vec![spawn]))
            }
            Named::Landmarks(all) => {
                if all.len() > 1 {
                    let count = all.len();
                    self.assumed.push(format!(
                        "it starts at the first of {count} called {name}; {name}:2 is the second"
                    ));
                }
                let spawn = self.with_room(all[0].object.feet, all[0].object.bounds)?;
                Ok(self.at_landmark(all[0], vec![spawn]))
            }
            Named::Opening(opening) => self.enter(opening),
            Named::Side(side) => match self.openings.iter().find(|opening| opening.side == side) {
                Some(opening) => self.enter(opening),
                None => self.at_last_floor(side),
            },
        }
    }

    fn goal_at(&mut self, name: &str, spawn: Cell) -> Result<End<'a>, String> {
        let mut goal = match self.find(name)? {
            Named::Tile(place) => self.at_cells("the given end", vec![place]),
            Named::Landmarks(all) => {
                let furthest =
                    all.iter().max_by_key(|landmark| distance(landmark.object.feet, spawn));
                let landmark = furthest.copied().unwrap_or(all[0]);
                let goal = self.at_landmark(landmark, self.open_cells(landmark));
                if all.len() > 1 {
                    self.assumed.push(format!(
                        "it ends at {}, the furthest of {} called {name}",
                        goal.name,
                        all.len()
                    ));
                }
                goal
            }
            Named::Opening(opening) => Self::at_opening(opening, opening.places.clone()),
            Named::Side(side) => {
                let on_side = self.openings.iter().filter(|opening| opening.side == side);
                let mut places: Vec<_> =
                    on_side.flat_map(|opening| opening.places.clone()).collect();
                if places.is_empty() {
                    places =
                        side.edge(self.plan.size()).filter(|&place| self.is_open(place)).collect();
                }
                // A pit is no way down, and open sky is out of reach.
                if places.is_empty() || (side.axis() == 1 && self.openings.is_empty()) {
                    self.at_last_floor(side)?
                } else {
                    self.at_cells(&format!("the {} side", side.name()), places)
                }
            }
        };
        if goal.landmark.is_some_and(|landmark| !landmark.things.is_empty()) {
            return Ok(goal);
        }
        if goal.cells.contains(&spawn) {
            return Err("the run starts there".to_owned());
        }
        goal.cells.retain(|&place| self.is_open(place));
        if goal.cells.is_empty() { Err("there is no room there".to_owned()) } else { Ok(goal) }
    }

    fn open_cells(&self, landmark: &Landmark) -> Vec<Cell> {
        let [columns, rows] = self.plan.size();
        let Rect { left, right, bottom, top } = landmark.object.bounds;
        let within = |low: f32, high: f32, end: i32| {
            (low.floor() as i32).max(0)..(high.ceil() as i32).min(end)
        };
        let cells = within(left, right, columns)
            .flat_map(|column| within(bottom, top, rows).map(move |row| [column, row]));
        cells.filter(|&place| self.is_open(place)).collect()
    }

    /// The goal of a room that has none: its other opening, or else a guess at a door or at the far end.
    fn way_out(&mut self, spawn: Cell, entrance: Option<&Opening>) -> Option<End<'a>> {
        let nearness =
            |opening: &&Opening| opening.places.iter().map(|&place| distance(place, spawn)).min();
        let is_entrance = |opening: &Opening| {
            entrance.map_or(opening.leads_back, |entrance| std::ptr::eq(entrance, opening))
        };
        let is_exit =
            |opening: &&Opening| !is_entrance(opening) && nearness(opening) >= Some(APART);
        let exits: Vec<_> = self.openings.iter().filter(is_exit).collect();
        if let Some(exit) = exits.iter().copied().max_by_key(nearness) {
            self.assumed
                .extend((exits.len() == 1).then(|| format!("it is left for {}", exit.neighbour)));
            return Some(Self::at_opening(exit, exit.places.clone()).guessed(exits.len() > 1));
        }

        let apart = |landmark: &&Landmark| distance(landmark.object.feet, spawn);
        let is_door = |landmark: &&Landmark| {
            let is = |test: fn(&str) -> bool| landmark.object.names.iter().any(|name| test(name));
            let is_left_out = landmark.reading.became == Became::LeftOut;
            let is_door = is_left_out && is(words::is_way_out) && !is(words::is_way_in);
            let cells = self.open_cells(landmark);
            is_door && apart(landmark) >= APART && !cells.is_empty() && !cells.contains(&spawn)
        };
        let door = self.plan.landmarks.iter().filter(is_door).max_by_key(apart);
        let door = door.map(|door| self.at_landmark(door, self.open_cells(door)));
        let far_end = || self.at_last_floor(self.far_side(spawn)).ok();
        let goal = door.or_else(|| far_end().filter(|end| distance(end.cells[0], spawn) >= APART));
        Some(goal?.guessed(true))
    }

    fn called(&self, name: &str) -> Vec<&'a Landmark> {
        self.plan.landmarks.iter().filter(|landmark| landmark.object.is_called(name)).collect()
    }

    fn find(&self, name: &str) -> Result<Named<'a>, String> {
        let in_tiles = name.split_once(',').and_then(|(column, row)| {
            Some([column.trim().parse().ok()?, row.trim().parse().ok()?])
        });
        let in_engine = options::point(name).map(|point| {
            let coordinates =
                self.plan.coordinates.ok_or("this level has no pixels; give COLUMN,ROW");
            coordinates.map(|coordinates| coordinates.tile_at(point))
        });
        if let Some(cell) = in_engine.transpose()?.or(in_tiles) {
            let [columns, rows] = self.plan.size();
            let outside = || format!("that is outside the room's {columns} × {rows} tiles");
            return self.plan.tile(cell).map(|_| Named::Tile(cell)).ok_or_else(outside);
        }
        let numbered = name.rsplit_once(':').and_then(|(name, number)| {
            self.called(name)
                .get(number.parse::<usize>().ok()?.checked_sub(1)?)
                .map(|&one| vec![one])
        });
        let landmarks = numbered.or(Some(self.called(name))).filter(|all| !all.is_empty());
        let opening =
            || self.openings.iter().find(|opening| opening.neighbour.eq_ignore_ascii_case(name));
        let found = landmarks.map(Named::Landmarks).or_else(|| opening().map(Named::Opening));
        found.or_else(|| Side::named(name).map(Named::Side)).ok_or_else(|| {
            let objects =
                self.plan.landmarks.iter().filter_map(|landmark| landmark.object.names.first());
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

    /// A start in the opening, or else on the floor that is nearest to it.
    fn enter(&self, opening: &'a Opening) -> Result<End<'a>, String> {
        let places = &opening.places;
        let middle = places[places.len() / 2];
        let has_headroom =
            |&[column, row]: &Cell| self.plan.tile([column, row + 1]).is_none_or(Tile::is_passable);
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
        let to_opening = |floor: &Cell| places.iter().map(|&place| distance(place, *floor)).min();
        let nearest = || self.floors.iter().copied().min_by_key(to_opening);
        Ok(Self::at_opening(opening, vec![in_opening.or_else(nearest).ok_or(NOWHERE)?]))
    }

    /// The tile that the feet are in, or the nearest free one.
    fn with_room(&mut self, feet @ [column, row]: Cell, bounds: Rect) -> Result<Cell, String> {
        let height = self.plan.size()[1];
        let row = row.clamp(0, height - 1);
        let is_on_ladder = self.plan.tile(feet) == Some(Tile::Ladder);
        let is_by_a_thing =
            !self.plan.is_solid_tile(feet) && !self.plan.has_room_among_things(feet);
        let beside =
            [-1, 1].map(|step| [column.saturating_add(step), row]).into_iter().filter(|&place| {
                (is_on_ladder || is_by_a_thing)
                    && !self.plan.is_walled_off(bounds.middle()[0], place)
            });
        let mut places = beside.chain((row..height).map(|row| [column, row]));
        let is_free = |&place: &Cell| {
            matches!(self.plan.tile(place), Some(Tile::Empty | Tile::Goal))
                && self.plan.has_room_among_things(place)
        };
        let [column, row] =
            places.find(is_free).ok_or("the spawn is outside the level, or inside a wall")?;
        // A player that starts right under a ceiling falls, and may be taller than a tile.
        let is_cramped = self.plan.tile([column, row + 1]).is_some_and(Tile::is_solid);
        if is_cramped && is_free(&[column, row - 1]) {
            self.assumed.push("it starts one tile lower, to have headroom".to_owned());
            return Ok([column, row - 1]);
        }
        Ok([column, row])
    }

    fn is_open(&self, place: Cell) -> bool {
        self.plan.tile(place).is_some_and(Tile::is_passable)
    }

    fn is_tall(&self) -> bool {
        self.plan.size()[1] > self.plan.size()[0]
    }

    /// The end of the room's longer axis whose last floor is further from `place`.
    fn far_side(&self, place: Cell) -> Side {
        let sides =
            if self.is_tall() { [Side::Bottom, Side::Top] } else { [Side::Left, Side::Right] };
        let reach = |side: Side| {
            self.last_floor(side).map(|floor| floor[side.axis()].abs_diff(place[side.axis()]))
        };
        if reach(sides[0]) > reach(sides[1]) { sides[0] } else { sides[1] }
    }

    /// The place to stand that is nearest to a side. Of several, a run leads to the lowest.
    fn last_floor(&self, side: Side) -> Option<Cell> {
        self.floors.iter().copied().min_by_key(|&[column, row]| match side {
            Side::Left => [column, row],
            Side::Right => [-column, row],
            Side::Bottom => [row, column],
            Side::Top => [-row, -column],
        })
    }
}

const NOWHERE: &str = "there is no place to stand; check --layer and --map";

fn distance(a: Cell, b: Cell) -> i32 {
    let along = |axis: usize| a[axis].saturating_sub(b[axis]).saturating_abs();
    along(0).saturating_add(along(1))
}
