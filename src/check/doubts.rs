//! Keeping clear of what is in doubt, and choosing the one thing to ask about.

use std::collections::HashSet;

use super::{Bearing, Code, Finding};
use crate::analysis::route::Route;
use crate::formats::{AnnotatedLevel, Became, Doubt, Note, Reading};
use crate::import::ReadAs;
use crate::import::manifest::Answer;
use crate::sim::{Controller, Frame, Level, Params, Rect, Thing, ThingKind, Tile};

/// A player who stands on a thing or leans against it comes at least this near, in tiles.
const TOUCHING: f32 = 0.02;

/// What only the user can settle about one thing. A thing without a doubt is asked about for its rounding.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub about: Reading,
    /// The answer that says that the lab is right.
    pub yes: Answer,
}

/// The things in a room that a route must keep clear of.
pub(super) struct Doubts<'a> {
    level: &'a AnnotatedLevel,
    controller: &'a Controller,
    notes: Vec<&'a Note>,
    forbidden: Option<Level>,
}

impl<'a> Doubts<'a> {
    pub fn of(level: &'a AnnotatedLevel, controller: &'a Controller) -> Self {
        let height = controller.params().spring_height;
        let knows_springs = level
            .needs
            .spring_height
            .map_or(height != Params::TIGHT.spring_height, |stated| stated == height);
        let counts = |note: &&Note| match note.reading.doubt {
            Some(Doubt::SpringHeight) => !knows_springs,
            doubt => doubt.is_some_and(|doubt| !doubt.is_a_guessed_end()),
        };
        let doubted = level.doubts().filter(counts).filter(|note| !note.areas.is_empty());
        let approximate =
            level.source.notes.iter().filter(|note| !counts(note) && has_unsure_floor(note));
        let notes: Vec<_> = doubted.chain(approximate).collect();
        let mut doubts = Self { level, controller, notes, forbidden: None };
        if !doubts.notes.is_empty() {
            let areas = doubts.notes.iter().flat_map(|note| doubts.areas(note));
            doubts.forbidden = Some(level.with_hazards(areas));
        }
        doubts
    }

    /// The level in which touching any of them is death, if there are any.
    pub fn forbidden(&self) -> Option<&Level> {
        self.forbidden.as_ref()
    }

    /// Those of them that are in doubt for more than their outline.
    fn doubted(&self) -> impl Iterator<Item = &'a Note> {
        self.notes.iter().copied().filter(|note| note.reading.doubt.is_some())
    }

    /// The level without the pieces that may be larger than the true shapes, if it has any.
    pub fn without_unsure_edges(&self) -> Option<Level> {
        let edges = self.level.source.notes.iter().flat_map(|note| &note.unsure_edges);
        let corners: HashSet<_> =
            edges.map(|edge| [edge.piece.left, edge.piece.bottom].map(f32::to_bits)).collect();
        let is_sure = |thing: &&Thing| {
            thing.kind == ThingKind::Pickup || !corners.contains(&thing.at.map(f32::to_bits))
        };
        let things: Vec<_> = self.level.things().iter().filter(is_sure).cloned().collect();
        let mut level =
            (things.len() < self.level.things().len()).then(|| self.level.map.clone())?;
        level.set_things(things).ok().map(|()| level)
    }

    /// Asks about the unsure edge that `route` goes through nearest to `stuck`. `level` is without such edges.
    pub fn edge_in_the_way_of(
        &self,
        level: &Level,
        route: &Route,
        stuck: [i32; 2],
    ) -> Option<Finding> {
        let steps = self.steps(level, route);
        let notes = self.level.source.notes.iter();
        let edges =
            notes.flat_map(|note| note.unsure_edges.iter().map(move |edge| (note, edge.piece)));
        let is_missed = |piece: Rect| !steps.iter().any(|step| step.overlaps(piece));
        let (note, piece) =
            edges.min_by_key(|&(_, piece)| (is_missed(piece), distance(piece, stuck)))?;
        ask(self.level, self.controller, note, piece.tile_nearest(stuck), Bearing::MayHelp)
    }

    /// A box round the player's move on each tick of a route.
    fn steps(&self, level: &Level, route: &Route) -> Vec<Rect> {
        let start = Frame::start(self.controller.spawn_state(level));
        let frames = start.run(self.controller, level, route.buttons.iter().copied());
        let bodies: Vec<_> =
            frames.map(|frame| self.controller.body(frame.state.x, frame.state.y)).collect();
        bodies.windows(2).map(|pair| pair[0].union(pair[1])).collect()
    }

    /// What each of them became.
    pub fn kinds(&self) -> impl Iterator<Item = Became> {
        self.doubted().map(|note| note.reading.became)
    }

    /// Asks about the doubt that `route` touches nearest to `stuck`, where a careful search ended.
    pub fn in_the_way_of(&self, route: &Route, stuck: [i32; 2]) -> Option<Finding> {
        let steps = self.steps(self.level, route).into_iter();
        let added = |step| {
            let mut things =
                self.forbidden().into_iter().flat_map(|level| level.things.ever_in(step));
            things.any(|index| index >= self.level.things().len())
        };
        let touches = steps.filter(|&step| added(step));
        let Some(touch) = touches.min_by_key(|&step| distance(step, stuck)) else {
            // The route itself is clear, but a press that is a little off is not.
            return self.nearest_of(self.notes.iter().copied(), stuck, Bearing::Needed);
        };
        let note =
            self.notes.iter().find(|note| self.areas(note).any(|area| area.overlaps(touch)))?;
        ask(self.level, self.controller, note, touch.tile_nearest(stuck), Bearing::Needed)
    }

    pub fn nearest_to(&self, tile: [i32; 2], bearing: Bearing) -> Option<Finding> {
        // A goal is in nobody's way, whether or not it works.
        let is_no_goal = |note: &&Note| note.reading.doubt != Some(Doubt::DidNotEnd);
        self.nearest_of(self.doubted().filter(is_no_goal), tile, bearing)
    }

    pub fn rounding_nearest_to(&self, tile: [i32; 2]) -> Option<Finding> {
        let is_only_rounded = |note: &&Note| {
            note.is_rounded && note.reading.doubt.is_none() && note.unsure_edges.is_empty()
        };
        self.nearest_of(
            self.level.source.notes.iter().filter(is_only_rounded),
            tile,
            Bearing::MayHelp,
        )
    }

    fn nearest_of(
        &self,
        notes: impl Iterator<Item = &'a Note>,
        tile: [i32; 2],
        bearing: Bearing,
    ) -> Option<Finding> {
        let areas = notes.flat_map(|note| note.extent().map(move |area| (note, area)));
        let (note, _) = areas.min_by_key(|&(_, area)| distance(area, tile))?;
        ask(self.level, self.controller, note, tile, bearing)
    }

    fn areas(&self, note: &'a Note) -> impl Iterator<Item = Rect> + use<'a> {
        // A wall jump needs no touch.
        let params = self.controller.params();
        let is_a_wall = params.has_wall_jump() && note.reading.became == Became::Tile(Tile::Solid);
        let beside = TOUCHING + if is_a_wall { params.wall_reach } else { 0.0 };
        note.extent().map(move |area| area.grown(beside, TOUCHING))
    }
}

/// A finding that asks about `note`, at its place nearest to `tile`.
pub(super) fn ask(
    level: &AnnotatedLevel,
    controller: &Controller,
    note: &Note,
    tile: [i32; 2],
    bearing: Bearing,
) -> Option<Finding> {
    let area = note.extent().min_by_key(|&area| distance(area, tile))?;
    let name = note.reading.name.clone();
    let read_as = |read_as| Answer::Map(name.clone(), read_as);
    let yes = match note.reading.doubt {
        Some(Doubt::GuessedSpawn) => Answer::From(name),
        Some(Doubt::GuessedGoal) => Answer::To(name),
        Some(Doubt::OwnNumbers) => Answer::SamePlayer(name),
        Some(Doubt::SpringHeight) => Answer::SpringHeight(controller.params().spring_height),
        Some(Doubt::Speed(speed)) => read_as(ReadAs::Speed(speed)),
        _ => read_as(ReadAs::AsIs),
    };
    let code = Code::Doubt(Question { about: note.reading.clone(), yes }, bearing);
    Some(Finding { code, place: Some(level.place(area.tile_nearest(tile))) })
}

impl Question {
    /// What else the thing might be.
    pub fn alternatives(&self) -> impl Iterator<Item = ReadAs> {
        let tiles =
            [Tile::Hazard, Tile::Solid, Tile::OneWay, Tile::Ladder, Tile::Spring, Tile::Goal];
        let all = tiles.map(ReadAs::Tile).into_iter().chain([ReadAs::Pickup, ReadAs::Ignore]);
        let is_open =
            matches!(self.yes, Answer::Map(_, ReadAs::AsIs)) && self.about.doubt.is_some();
        let own = if let Became::Tile(tile) = self.about.became {
            ReadAs::Tile(tile)
        } else {
            ReadAs::Ignore
        };
        all.filter(move |&other| is_open && other != own)
    }
}

/// A route that keeps clear of too large a hazard is safe. One that stands on too large a floor is not.
fn has_unsure_floor(note: &Note) -> bool {
    !note.unsure_edges.is_empty() && note.reading.became != Became::Tile(Tile::Hazard)
}

fn distance(area: Rect, tile: [i32; 2]) -> u32 {
    let [column, row] = area.tile_nearest(tile);
    column.abs_diff(tile[0]).saturating_add(row.abs_diff(tile[1]))
}
