//! Playing buttons in the game, and keeping what came of them.

use serde::Deserialize;

use super::{Game, LEEWAY};
use crate::game::godot::room::ending::Ending;
use crate::game::godot::room::{Sides, distance};
use crate::import::survey::Point;
use crate::sim::{Buttons, Pickups, Rect, Thing};

/// A player who ends up further than this from the lab's, in strides, has not made the planned move at all.
const FAR: f32 = 1.0;

/// One tick of a plan.
#[derive(Clone, Copy, Default)]
pub struct Tick {
    pub buttons: Buttons,
    /// Where the player's feet should be after it, in pixels.
    pub expected: Option<Point>,
    /// Whether the plan goes on even if they are not.
    pub is_forgiving: bool,
    /// Whether the plan may be given up even while the player is in the air.
    pub may_end_in_air: bool,
    /// Whether the plan is over if the player then stands.
    pub ends_on_floor: bool,
}

/// The player after a tick, in pixels.
#[derive(Clone, Copy, Deserialize)]
pub struct Row {
    pub feet: Point,
    pub velocity: Point,
    pub is_on_floor: bool,
}

#[derive(Deserialize)]
pub struct Followed {
    rows: Vec<Row>,
    touches: Vec<Touch>,
    untaken: Vec<Touch>,
    wall: Option<Touch>,
    floor: Option<String>,
    ending: Ending,
    fallen: Vec<String>,
}

#[derive(Clone, Deserialize)]
pub struct Touch {
    pub tick: usize,
    pub name: String,
    #[serde(rename = "box")]
    pub sides: Option<Sides>,
    /// Its box when it was first seen, which is the one that a survey has.
    pub home: Option<Sides>,
    pub feet: Point,
}

/// One go at the room, from its start.
#[derive(Clone, Default)]
pub struct Try {
    pub buttons: Vec<Buttons>,
    pub rows: Vec<Row>,
    pub touches: Vec<Touch>,
    /// Those of the touches whose nodes have not gone.
    pub untaken: Vec<Touch>,
    pub wall: Option<Touch>,
    /// The name of the last node that the player stood on.
    pub floor: Option<String>,
    pub ending: Ending,
    /// The names of the numbers that have gone down.
    pub fallen: Vec<String>,
    pub touched: Pickups,
    pub plans: usize,
    /// The places on the lab's last route where its player stands, in tiles.
    pub route_floors: Vec<Point>,
    /// The floors that the lab has gone to when it knew no whole route.
    pub furthest_floors: Vec<Point>,
    /// For each known move since the lab last planned, the tick at which it began and its index.
    pub moves: Vec<(usize, usize)>,
    /// Each place where the lab had the player as the game began to part from it.
    partings: Vec<Point>,
    /// The one of those that led to where the player is now.
    pub last_parting: Option<Point>,
}

impl Tick {
    /// Ticks that are played wherever they lead.
    pub fn unchecked(buttons: &[Buttons]) -> Vec<Self> {
        buttons.iter().map(|&buttons| Self { buttons, ..Self::default() }).collect()
    }
}

impl Game<'_, '_> {
    pub(super) fn play(&mut self, plan: &[Tick]) -> anyhow::Result<()> {
        let leeway = LEEWAY * self.stride() * self.task.coordinates.tile[0];
        let Followed { rows, touches, untaken, wall, floor, ending, fallen } =
            self.room.follow(plan, leeway)?;
        for touch in &touches {
            let taken = self.level.things().iter().zip(&self.level.things.facts);
            let is_it = |&(thing, _): &(&Thing, _)| self.is_touch_of(touch, thing.sweep());
            self.now.touched =
                taken.filter(is_it).fold(self.now.touched, |all, (_, facts)| all.union(facts.own));
        }
        self.note_parting(plan, &rows);
        // The tick that ends the room has no row.
        let played = rows.len() + usize::from(ending.is_over());
        self.now.buttons.extend(plan.iter().take(played).map(|tick| tick.buttons));
        self.now.rows.extend(rows);
        self.now.touches.extend(touches);
        self.now.floor = floor.or(self.now.floor.take());
        self.now.fallen.extend(fallen);
        (self.now.wall, self.now.ending, self.now.untaken) = (wall, ending, untaken);
        Ok(())
    }

    /// Presses no key for so many seconds, or until the room ends.
    pub(super) fn idle(&mut self, seconds: f32) -> anyhow::Result<()> {
        self.play(&Tick::unchecked(&vec![Buttons::NONE; self.task.controller.ticks(seconds)]))
    }

    /// Where the game has twice gone far from a plan, later plans keep away.
    fn note_parting(&mut self, plan: &[Tick], rows: &[Row]) {
        let pair = |(tick, row): (&Tick, &Row)| {
            Some((self.tiles_of(tick.expected?), self.tiles_of(row.feet)))
        };
        let pairs = plan.iter().zip(rows).map_while(pair);
        let apart: Vec<_> =
            pairs.map(|(lab, game)| (lab, distance(lab, game) / self.stride())).collect();
        let is_far = apart.last().is_some_and(|&(_, strides)| strides > FAR);
        let parting =
            apart.iter().find(|&&(_, strides)| is_far && strides > FAR / 2.0).map(|&(lab, _)| lab);
        if let Some(place) = parting {
            if self.now.partings.iter().any(|&other| distance(other, place) < 1.0) {
                self.avoid(place);
            }
            self.now.partings.push(place);
        }
        self.now.last_parting = parting;
    }

    /// The indices of the pickups that this try has yet to take.
    pub(super) fn pickups_left(&self) -> Vec<usize> {
        let is_left = |&index: &usize| {
            !self.now.touches.iter().any(|touch| self.is_touch_of(touch, self.task.pickups[index]))
        };
        (0..self.task.pickups.len()).filter(is_left).collect()
    }

    /// Whether the node that was touched is the thing whose way is in the box `sweep`.
    pub(super) fn is_touch_of(&self, touch: &Touch, sweep: Rect) -> bool {
        let is_it = |sides: Sides| {
            let node = self.rect_of(sides);
            let [x, y] = node.middle();
            let middle = Rect { left: x, right: x, bottom: y, top: y };
            middle.overlaps(sweep.grown(0.25, 0.25)) && sweep.grown(0.5, 0.5).within(node) == node
        };
        [touch.home, touch.sides].into_iter().flatten().any(is_it)
    }
}
