//! Everywhere that one flight might get to.
//!
//! The flood spreads from span to span. Getting there takes some distance sideways, so some time must have
//! passed, and by then the highest flight is only so high. A ceiling on the way lowers the rest of the arc.

use std::collections::VecDeque;

use super::envelope::{Envelope, Launch, MOST_MOVES, Pace};
use crate::analysis::route::terrain::{Place, Span, Terrain};
use crate::sim::Controller;

/// Added to every height and every distance, for rounding.
const MARGIN: f32 = 0.03;

/// The best that a flight can be doing as it enters a span.
#[derive(Clone, Copy, PartialEq)]
pub struct Flight {
    pub span: usize,
    /// The least and the greatest x that it may be at.
    pub between: [f32; 2],
    pub launch: Launch,
    /// The tick of the launch's arc at which `distance` was 0.
    pub first_tick: usize,
    /// How far it has gone sideways. It starts below 0 by any distance that takes no time.
    pub distance: f32,
    /// The furthest that it goes sideways in a tick.
    pub step: f32,
    /// The height from which the arc is measured.
    pub base: f32,
    /// The air jumps and the dashes that are left.
    pub moves: [u16; 2],
    /// Whether corner correction under the present ceiling has been allowed for.
    pub has_slid: bool,
}

pub enum End {
    Found(Place),
    /// It has been everywhere that it can get to.
    Dry,
    OutOfWork,
}

pub struct Flood<'a> {
    controller: &'a Controller,
    pub envelope: Envelope,
    /// Those with the most moves left come first, since they give rise to the others.
    waiting: [VecDeque<Flight>; 2 * MOST_MOVES as usize + 1],
    /// For each span, the flights that have been in it and that no other is better than in every way.
    best: Vec<Vec<Flight>>,
    visited: Vec<usize>,
    /// Its work in all, in units of about one flight in one span.
    pub work: usize,
}

impl<'a> Flood<'a> {
    pub fn new(controller: &'a Controller, envelope: Envelope) -> Self {
        Self {
            controller,
            envelope,
            waiting: Default::default(),
            best: Vec::new(),
            visited: Vec::new(),
            work: 0,
        }
    }

    /// A flight that starts anywhere across a span.
    pub fn launched(
        &self,
        terrain: &Terrain,
        span: usize,
        launch: Launch,
        base: f32,
        moves: [u16; 2],
    ) -> Flight {
        let Envelope { fastest_step, after_dash, fastest, .. } = self.envelope;
        let Pace { step, surplus } = if launch == Launch::Dash { after_dash } else { fastest };
        let free = match launch {
            Launch::Jump => self.controller.coyote_ticks as f32 * fastest_step,
            Launch::WallJump => self.controller.wall_coyote_ticks as f32 * fastest_step,
            Launch::Dash => self.controller.params().dash_distance,
            Launch::Fall | Launch::AirJump | Launch::Spring => 0.0,
        };
        let strip = terrain.spans[span].strip;
        let between = [terrain.cuts[strip], terrain.cuts[strip + 1]];
        let distance = -free - surplus - MARGIN;
        Flight {
            span,
            between,
            launch,
            first_tick: 0,
            distance,
            step,
            base,
            moves,
            has_slid: false,
        }
    }

    /// Spreads from `starts` until it touches a place that `is_wanted`, or has looked at `most` flights. It does
    /// not follow a flight that must stay below the height `lowest`.
    pub fn run(
        &mut self,
        terrain: &Terrain,
        starts: impl IntoIterator<Item = Flight>,
        most: usize,
        lowest: f32,
        mut is_wanted: impl FnMut(Place) -> bool,
    ) -> End {
        self.waiting.iter_mut().for_each(VecDeque::clear);
        self.visited.drain(..).for_each(|span| self.best[span].clear());
        self.best.resize(self.best.len().max(terrain.spans.len()), Vec::new());
        starts.into_iter().for_each(|start| self.offer(start));
        let limit = self.work + most;
        while let Some(flight) = self.waiting.iter_mut().rev().find_map(VecDeque::pop_front) {
            self.work +=
                1 + (self.best[flight.span].len() + terrain.spans[flight.span].zones.len()) / 8;
            if self.work > limit {
                return End::OutOfWork;
            }
            let assist = self.controller.params().ledge_assist + MARGIN;
            let can_climb = flight.moves != [0; 2] || self.controller.params().has_wall_jump();
            let is_outdone = || !self.best[flight.span].contains(&flight);
            if (self.peak(&flight) + assist < lowest && !can_climb) || is_outdone() {
                continue;
            }
            let span = &terrain.spans[flight.span];
            let peak = self.peak(&flight).min(span.high);
            for zone in span.zones.iter().filter(|zone| zone.low <= peak + assist) {
                if zone.place == Place::Wall {
                    self.use_wall(terrain, flight, peak, zone.high.min(span.high));
                } else if is_wanted(zone.place) {
                    return End::Found(zone.place);
                }
            }
            self.use_air_moves(terrain, flight, peak);
            self.cross(terrain, self.slid(flight, span));
        }
        End::Dry
    }

    fn peak(&self, flight: &Flight) -> f32 {
        flight.base + self.envelope.arc(flight.launch).peak_from(flight.tick())
    }

    /// Wall jumps are taken to climb any wall to its `top`. A slide may stop a fall altogether.
    fn use_wall(&mut self, terrain: &Terrain, flight: Flight, peak: f32, top: f32) {
        let (launch, base) = if self.controller.params().has_wall_jump() {
            let still_rising =
                self.controller.wall_coyote_ticks as f32 * self.envelope.fastest_rise;
            (Launch::WallJump, top + still_rising)
        } else {
            (Launch::Fall, peak.min(top))
        };
        self.offer(self.launched(terrain, flight.span, launch, base, flight.moves));
    }

    fn use_air_moves(&mut self, terrain: &Terrain, flight: Flight, peak: f32) {
        for (index, launch) in [Launch::AirJump, Launch::Dash].into_iter().enumerate() {
            let mut moves = flight.moves;
            if moves[index] > 0 {
                moves[index] -= 1;
                self.offer(self.launched(terrain, flight.span, launch, peak, moves));
            }
        }
    }

    /// A flight that can rise to the span's ceiling gains the distance of a slide round its corner.
    fn slid(&self, flight: Flight, span: &Span) -> Flight {
        let is_rising = flight.tick() <= self.envelope.arc(flight.launch).apex;
        if flight.has_slid || !is_rising || self.peak(&flight) + MARGIN < span.high {
            return flight;
        }
        let distance = flight.distance - self.controller.params().corner_correction;
        Flight { distance, has_slid: true, ..flight }
    }

    /// Goes on into the strips on both sides.
    fn cross(&mut self, terrain: &Terrain, flight: Flight) {
        let own = &terrain.spans[flight.span];
        let [left, right] = [terrain.cuts[own.strip], terrain.cuts[own.strip + 1]];
        let sides = [
            (own.strip.wrapping_sub(1), left, flight.between[0] - left),
            (own.strip + 1, right, right - flight.between[1]),
        ];
        for (strip, x, way) in sides {
            let there =
                Flight { between: [x; 2], distance: flight.distance + way.max(0.0), ..flight };
            let reach = self.peak(&there) + self.controller.params().ledge_assist + MARGIN;
            let risen = self.envelope.arc(flight.launch).height(there.tick());
            for index in terrain.strips.get(strip).map_or(0..0, |strip| strip.spans.clone()) {
                let next = &terrain.spans[index];
                let ceiling = own.high.min(next.high);
                if own.low.max(next.low) <= ceiling.min(reach) {
                    let base = flight.base.min(ceiling - risen);
                    // A flight that turns straight back has not got round the corner.
                    let has_slid = flight.has_slid && (next.high <= own.high || way <= 0.0);
                    self.offer(Flight { span: index, base, has_slid, ..there });
                }
            }
        }
    }

    fn offer(&mut self, flight: Flight) {
        let best = &mut self.best[flight.span];
        if best.iter().any(|other| other.is_as_good_as(&flight)) {
            return;
        }
        if best.is_empty() {
            self.visited.push(flight.span);
        }
        best.retain(|other| !flight.is_as_good_as(other));
        best.push(flight);
        self.waiting[usize::from(flight.moves[0] + flight.moves[1])].push_back(flight);
    }
}

impl Flight {
    /// The least tick of its arc that it can be at.
    fn tick(&self) -> usize {
        self.first_tick.saturating_add((self.distance / self.step) as usize)
    }

    fn is_as_good_as(&self, other: &Self) -> bool {
        let way = (self.between[0] - other.between[0]).max(other.between[1] - self.between[1]);
        self.launch == other.launch
            && self.first_tick == other.first_tick
            && self.step == other.step
            && self.base >= other.base
            && self.distance + way.max(0.0) <= other.distance + 1e-4
            && (0..2).all(|index| self.moves[index] >= other.moves[index])
            && self.has_slid <= other.has_slid
    }
}
