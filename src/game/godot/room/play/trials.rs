//! The search that scouting makes, which needs no model of how the player moves.
//!
//! The player is put at places where it has come to rest, and makes random moves from there. That only finds the
//! keys. They count for nothing until they have been played from the start of the room.

use std::time::Instant;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Game;
use super::moves::{self, Step};
use super::places::Places;
use super::scout::Move;
use crate::game::godot::room::ending::Ending;
use crate::import::survey::Point;
use crate::sim::{Buttons, Level, Rect, State, Thing, Tile};

/// So many moves are sent to the game at once.
const BATCH: usize = 8;
/// A place that is this many strides nearer to an aim counts as progress.
const PROGRESS: f32 = 8.0;

/// The lab is asked for a route from no more floors than this.
const FLOORS_TO_ASK_ABOUT: usize = 8;

/// What a search must find.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Aim,
    /// An aim, or a place from which the lab knows the way.
    KnownWay,
    /// Either of those, or a place that is much nearer to an aim.
    Progress,
}

/// A move to try, and the index of the place that it starts from.
type Trial = (usize, Vec<Step>);

#[derive(Deserialize)]
struct Tried {
    moves: Vec<Made>,
    ending: Ending,
}

#[derive(Deserialize)]
struct Made {
    /// The index of the step that was held on each tick. There is none while no key is down.
    steps: Vec<Option<usize>>,
    /// The feet after each tick.
    path: Vec<Point>,
    rests: bool,
}

impl Game<'_, '_> {
    /// The moves from where the player stands to one of `aims`. There are none if no way was found by `end`.
    pub(super) fn find_moves(
        &mut self,
        aims: &[Rect],
        end: Instant,
        wanted: Wanted,
    ) -> anyhow::Result<Vec<Move>> {
        let level = self.careful_level();
        let exits = self.goals();
        let mut places =
            Places::new(self.last_row().feet, aims, &level, self.task.coordinates, self.stride());
        let mut asked = vec![self.last_row().feet];
        while Instant::now() < end && !places.seem_complete() {
            let extras = self.extra_buttons();
            let trial = |_| (places.choose(), moves::random(&mut self.random, extras));
            let trials: Vec<Trial> = (0..BATCH).map(trial).collect();
            let Tried { moves, ending } = self.try_moves(&places, &trials)?;
            for ((from, steps), made) in trials.iter().zip(moves) {
                let Some(&feet) = made.path.last() else { continue };
                let unharmed =
                    made.path.iter().take_while(|&&feet| !self.is_in_hazard(&level, feet));
                let path: Vec<_> = unharmed.map(|&feet| self.well_inside_body(feet)).collect();
                if let Some(&harmed) = made.path.get(path.len()) {
                    places.note_hazard(harmed);
                }
                let touches = |aim: &Rect| path.iter().any(|body| aim.overlaps(*body));
                let rests = made.rests && path.len() == made.path.len();
                let is_progress = wanted == Wanted::Progress && places.gain_at(feet) > PROGRESS;
                if exits.iter().any(touches) || (rests && (is_progress || aims.iter().any(touches)))
                {
                    return Ok(places.way_through(*from, made.buttons(steps)));
                }
                if !rests {
                    continue;
                }
                let is_on_new_floor = asked.len() < FLOORS_TO_ASK_ABOUT
                    && !asked.iter().any(|&other| self.seems_one_floor(other, feet));
                if wanted != Wanted::Aim && is_on_new_floor {
                    asked.push(feet);
                    if self.knows_the_way_from(feet) {
                        return Ok(places.way_through(*from, made.buttons(steps)));
                    }
                }
                places.add(feet, *from, made.buttons(steps));
            }
            if ending.is_over() {
                self.room.start_again()?;
                self.play_again()?;
            }
        }
        let is_safe = |&feet: &Point| !self.is_in_hazard(&self.level, feet);
        self.nearest = Some(places.nearest(aims, &self.level, is_safe));
        if places.seem_complete() {
            let taken = self.keys_taken();
            self.dead_ends.extend(places.in_tiles().map(|place| (place, taken)));
        }
        Ok(Vec::new())
    }

    fn seems_one_floor(&self, one: Point, other: Point) -> bool {
        let [one, other] = [one, other].map(|feet| self.tiles_of(feet));
        (one[1] - other[1]).abs() < self.stride() / 2.0
            && (one[0] - other[0]).abs() < PROGRESS * self.stride()
    }

    /// The buttons beyond left, right and jump that the game has a key for.
    fn extra_buttons(&self) -> Buttons {
        let all = [Buttons::DASH, Buttons::SPRINT, Buttons::UP, Buttons::DOWN].into_iter();
        let with_keys = all.filter(|&button| !self.room.keys_for(button).is_empty());
        with_keys.fold(Buttons::NONE, |all, button| all | button)
    }

    /// While the moves are made, the player can touch no area and no enemy, apart from springs.
    fn try_moves(&mut self, places: &Places, trials: &[Trial]) -> anyhow::Result<Tried> {
        let coordinates = self.task.coordinates;
        let step = |step: &Step| {
            let ticks = self.task.controller.ticks(step.seconds).max(1);
            json!({ "keys": self.room.keys_for(step.buttons), "ticks": ticks, "until": step.until })
        };
        let trial = |(from, steps): &Trial| {
            let steps: Value = steps.iter().map(step).collect();
            json!({ "from": places.feet_at(*from), "steps": steps })
        };
        let things = self.level.things().iter().filter(|thing| thing.kind.tile() == Tile::Spring);
        let tiles = self.level.tiles().filter(|(_, tile)| *tile == Tile::Spring);
        let springs = things.map(Thing::rect).chain(tiles.map(|(place, _)| Rect::of_tile(place)));
        let request = json!({
            "moves": trials.iter().map(trial).collect::<Value>(),
            "springs": springs.map(|spring| coordinates.of(spring.middle())).collect::<Vec<_>>(),
            "bottom": coordinates.of([0.0, -1.0])[1],
        });
        self.room.ask("try_moves", request)
    }

    /// The real body may be round. This part of its box is sure to touch what it overlaps, and the floor under it.
    fn well_inside_body(&self, feet: Point) -> Rect {
        let body = self.body_at(feet);
        body.grown((body.left - body.right) / 4.0, 0.0).shifted([0.0, -0.01])
    }

    /// Moving hazards do not count, since the time of the real play is not known yet.
    fn is_in_hazard(&self, level: &Level, feet: Point) -> bool {
        let body = self.body_at(feet).grown(-0.03, -0.03);
        let [x, y] = self.tiles_of(feet);
        let state = State { touched: self.now.touched, ..State::new(x, y) };
        let mut things = self.task.controller.world(level, &state).things_in(body);
        level.overlap(&body.span()).has(Tile::Hazard)
            || things.any(|thing| {
                thing.acts_as(Tile::Hazard) && level.things()[thing.index].path.is_empty()
            })
    }
}

impl Made {
    fn buttons(&self, steps: &[Step]) -> Vec<Buttons> {
        let held = |index: &Option<usize>| Some(steps.get((*index)?)?.buttons);
        self.steps.iter().map(|index| held(index).unwrap_or(Buttons::NONE)).collect()
    }
}
