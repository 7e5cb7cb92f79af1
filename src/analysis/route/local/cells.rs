//! Rounding states into cells, so that the search tries only one of those that are nearly alike.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};
use std::rc::Rc;

use crate::analysis::route::bound::Slack;
use crate::analysis::route::terrain::Atlas;
use crate::sim::thing::time_into;
use crate::sim::{Buttons, Controller, Pickups, Rect, State};

/// How finely states are told apart.
#[derive(Clone, Copy, Debug)]
pub struct Grain {
    /// Cells to a tile along a floor, and in the air.
    on_floor: f32,
    in_air: f32,
    /// Classes of vertical speed between rest and take-off speed.
    speeds: f32,
    /// Classes of where the ticks of a run fall. The longest jumps need them to fall just right.
    phases: f32,
    pub focus: Focus,
}

/// What a grain is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    Anything,
    /// The longest jumps, which need no steering but just the right run-up.
    RunUps,
    /// Tapping jump just before landing on a floor that has spikes low above it.
    Taps,
}

impl Grain {
    /// Most levels yield to the first. Each of the others is tried only when those before it have failed.
    pub const ALL: [Self; 7] = [
        Self { on_floor: 3.0, in_air: 1.5, speeds: 3.0, phases: 1.0, focus: Focus::Anything },
        Self { on_floor: 30.0, in_air: 16.0, speeds: 8.0, phases: 16.0, focus: Focus::RunUps },
        Self { on_floor: 10.0, in_air: 3.0, speeds: 6.0, phases: 2.0, focus: Focus::Anything },
        Self { on_floor: 12.0, in_air: 2.5, speeds: 5.0, phases: 1.0, focus: Focus::Taps },
        Self { on_floor: 24.0, in_air: 7.0, speeds: 10.0, phases: 6.0, focus: Focus::Anything },
        Self { on_floor: 40.0, in_air: 13.0, speeds: 14.0, phases: 12.0, focus: Focus::Anything },
        Self { on_floor: 60.0, in_air: 24.0, speeds: 24.0, phases: 24.0, focus: Focus::Anything },
    ];

    /// Whether it tries every run-up and every length of hold, and inputs that seldom help.
    pub fn is_fine(self) -> bool {
        self.phases > 1.0
    }
}

/// A hash of the numbers that describe a cell. Two cells share one far too seldom to matter.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Cell(u64);

pub type CellSet = HashSet<Cell, BuildHasherDefault<AlreadyHashed>>;
pub type CellMap<T> = HashMap<Cell, T, BuildHasherDefault<AlreadyHashed>>;

#[derive(Default)]
pub struct AlreadyHashed(u64);

/// Puts states in cells.
pub struct Cells<'a> {
    controller: &'a Controller,
    pub grain: Grain,
    /// Classes of horizontal speed. A slow start needs more, or a longer run-up would look no better.
    run_speeds: f32,
    all_keys: Pickups,
    /// The keys that were touched before the flights start.
    keys: Pickups,
    /// The moving platforms and things that could matter to a flight from one floor.
    movers: Rc<[Mover]>,
}

struct Mover {
    /// Where the player is near enough for its place to matter.
    near: Rect,
    sweep: Rect,
    period: f64,
    speed: f64,
}

impl Cell {
    #[inline]
    pub fn and(self, number: i32) -> Self {
        let mixed =
            (self.0 ^ u64::from(number as u32)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self(mixed ^ mixed >> 29)
    }

    #[inline]
    fn of<const N: usize>(numbers: [i32; N]) -> Self {
        numbers.into_iter().fold(Self::default(), Self::and)
    }
}

impl Hasher for AlreadyHashed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.try_into().map_or(0, u64::from_ne_bytes);
    }
}

impl<'a> Cells<'a> {
    /// `floor` is where the flights start, and `keys` are those that have been touched by then.
    pub fn new(atlas: &Atlas<'a>, floor: Rect, keys: Pickups) -> Self {
        let Atlas { controller, level, .. } = *atlas;
        let params = controller.params();
        let reach = (2.0 * params.time_to_apex() * params.sprint_speed()).clamp(2.0, 20.0);
        let mover = |sweep: Rect, period: f64, speed: f32| {
            let near = Rect { top: sweep.top + 2.0 * reach, ..sweep.grown(reach, reach) };
            let matters = period.is_normal() && near.overlaps(floor.grown(reach, reach));
            matters.then_some(Mover { near, sweep, period, speed: speed.into() })
        };
        let platforms = level.platforms().iter().filter_map(|platform| {
            mover(
                platform.sweep(),
                f64::from(2.0 * platform.length() / platform.speed),
                platform.speed,
            )
        });
        let things = level
            .things()
            .iter()
            .zip(&level.things.facts)
            .filter(|(_, facts)| facts.is_there(keys));
        let things = things.filter_map(|(thing, facts)| {
            mover(facts.sweep, facts.track.as_ref()?.period(), thing.top_speed())
        });
        Self {
            controller,
            grain: Grain::ALL[0],
            run_speeds: 1.0,
            all_keys: level.things.keys,
            keys,
            movers: platforms.chain(things).collect(),
        }
    }

    pub fn at(&self, grain: Grain) -> Self {
        let speeds = grain.speeds;
        let run_speeds = (self.controller.params().accel_time * 5.0 * speeds)
            .clamp(1.0, (4.0 * speeds).min(32.0))
            .floor();
        Self { grain, run_speeds, movers: self.movers.clone(), ..*self }
    }

    /// The cell of a state that goes on holding `buttons`, given the cell of the state alone.
    #[inline]
    pub fn holding(&self, cell: Cell, state: &State, buttons: Buttons) -> Cell {
        let hold_matters = state.vy > 0.0 || self.controller.params().apex_on_fall;
        let sticks = i32::from(buttons.direction() + 1) * 3 + i32::from(buttons.vertical() + 1);
        cell.and(pack(sticks, [buttons.holds_jump() && hold_matters, buttons.has(Buttons::SPRINT)]))
    }

    /// Far from any jump that could matter, a floor's cells are coarse at every grain.
    #[inline]
    pub fn of(&self, state: &State, is_near: bool) -> Cell {
        // Every field is named, so that a new one has to be given a place in the cell, or a reason.
        let State {
            x,
            y,
            vx: _,
            vy,
            grounded,
            cut_armed,
            sustain_left,
            coyote_left,
            buffer_left,
            wall,
            dash,
            drift,
            motion,
            air_jumps_used,
            touched,
            // These are in `with_movers`.
            clock: _,
            riding: _,
            floor_velocity: _,
            // The search holds the stick that a dash needs.
            facing: _,
            // These nearly follow from the place and the speed. Merging them can only miss a route.
            is_in_jump: _,
            throw_speed: _,
            dropping: _,
        } = *state;
        let Grain { on_floor, in_air, speeds, .. } = self.grain;
        // A flight with a new key has only to land. Few get that far, so more of them can be tried.
        let has_new_key = touched.shared_with(self.all_keys) != self.keys;
        let in_air = if has_new_key && self.grain.is_fine() { 3.0 * in_air } else { in_air };
        let can_jump = state.has_footing() || coyote_left > 0;
        let across = match (can_jump, is_near) {
            (true, true) => on_floor,
            (true, false) => Grain::ALL[0].on_floor,
            (false, _) => in_air,
        };
        let up = if state.is_climbing() { across.min(6.0) } else { in_air };
        let flags = [
            grounded,
            cut_armed && vy > 0.0,
            sustain_left > 0,
            buffer_left > 0 && grounded,
            wall.lock_left > 0,
            dash.ticks_left > 0,
            drift != 0.0,
        ];
        let timer = match () {
            () if state.is_dashing() => dash.ticks_left,
            () if state.has_footing() => 0,
            () => coyote_left,
        };
        let used = i32::from(air_jumps_used.min(7) * 4 + dash.used.min(3));
        let keys = if self.all_keys == Pickups::NONE { 0 } else { touched.count() as i32 };
        let flags = pack((keys * 32 + used) * 3 + motion as i32, flags);
        let rise = (vy / self.controller.take_off_speed() * speeds + 1024.0) as i32;
        let place = [(x * across) as i32, ((y + 128.0) * up) as i32];
        let cell = Cell::of([
            place[0],
            place[1],
            self.run(state).wrapping_mul(4096).wrapping_add(rise),
            flags,
            timer as i32,
        ]);
        let timing = match () {
            () if self.grain.focus == Focus::RunUps => 1.0,
            () if !can_jump => in_air / 3.0,
            // A player who stands and waits can choose the very tick to set off.
            () if state.vx == 0.0 && self.grain.focus == Focus::Anything => across,
            () => across.min(6.0),
        };
        self.with_movers(cell, state, timing)
    }

    /// Which class the ticks of a run at top speed fall in. It stays the same all along the run.
    pub fn phase(&self, state: &State) -> i32 {
        if !self.grain.is_fine()
            || !state.grounded
            || state.vx.abs() < self.controller.params().max_speed
        {
            return 0;
        }
        let ticks = state.x / state.vx.abs() * self.controller.tick_rate() as f32;
        (fraction(ticks) * self.grain.phases) as i32
    }

    /// The cell for which the bound is asked once whether there is any hope, and that cell's size.
    #[inline]
    pub fn for_bound(&self, state: &State) -> (Cell, Slack) {
        // With a move left the bound is loose, and slow to work out.
        let is_loose = self.has_move(state) || self.controller.params().has_wall_jump();
        let cells = if is_loose { 1.5 } else { (self.grain.in_air * 1.5).min(8.0) };
        let speed = self.controller.take_off_speed()
            / if is_loose { 3.0 } else { (self.grain.speeds * 2.0).min(20.0) };
        let place = [state.x * cells, (state.y + 128.0) * cells, state.vy / speed + 1024.0];
        let flags = [
            state.has_footing(),
            state.coyote_left > 0,
            state.is_dashing(),
            state.wall.coyote_left > 0,
            state.sustain_left > 0,
            state.vx.abs() > self.controller.params().sprint_speed(),
        ];
        let used =
            i32::from(state.air_jumps_used.min(255)) * 256 + i32::from(state.dash.used.min(255));
        let flags = pack(used, flags);
        let slack =
            [1.0 / cells, (1.0 - fraction(place[1])) / cells, (1.0 - fraction(place[2])) * speed];
        (Cell::of(place.map(|at| at as i32)).and(flags), slack)
    }

    #[inline]
    pub fn has_move(&self, state: &State) -> bool {
        self.moves_left(state).contains(&true)
    }

    /// Whether an air jump is left, and whether a dash is.
    #[inline]
    pub fn moves_left(&self, state: &State) -> [bool; 2] {
        [self.controller.air_jumps_left(state) > 0, self.controller.dashes_left(state) > 0]
    }

    /// Rest and top speed are classes of their own, since those are the speeds people jump at.
    #[inline]
    fn run(&self, state: &State) -> i32 {
        let share = state.vx / self.controller.params().max_speed;
        let class = match share.abs() {
            0.0 => return 0,
            size @ ..=1.0 => size * self.run_speeds,
            size => self.run_speeds + 1.0 + (size - 1.0) * self.run_speeds.max(4.0),
        };
        (class as i32).saturating_add(1) * share.signum() as i32
    }

    /// The seconds after which each mover nearby has been all along its way.
    pub fn longest_period(&self) -> f32 {
        self.movers.iter().map(|mover| mover.period as f32).fold(0.0, f32::max)
    }

    pub fn has_mover_near(&self, state: &State) -> bool {
        self.movers.iter().any(|mover| mover.near.overlaps(feet(state)))
    }

    /// Tells cells apart by how far the two nearest movers are along their ways, with `grain` cells to a
    /// tile. With every mover counted, time would never repeat, and the states would have no end.
    #[inline]
    fn with_movers(&self, cell: Cell, state: &State, grain: f32) -> Cell {
        if self.movers.is_empty() {
            return cell;
        }
        let mut nearest: [Option<(f32, &Mover)>; 2] = [None; 2];
        for mover in self.movers.iter().filter(|mover| mover.near.overlaps(feet(state))) {
            let sweep = mover.sweep;
            let across = (sweep.left - state.x).max(state.x - sweep.right).max(0.0);
            let distance = across + (sweep.bottom - state.y).max(state.y - sweep.top).max(0.0);
            if let Some(rank) =
                nearest.iter().position(|own| own.is_none_or(|(best, _)| distance < best))
            {
                nearest[1] = nearest[rank];
                nearest[rank] = Some((distance, mover));
            }
        }
        nearest.into_iter().flatten().fold(cell, |cell, (_, mover)| {
            let way = time_into(mover.period, self.controller.seconds(state.clock)) * mover.speed;
            cell.and((way as f32 * grain) as i32)
        })
    }
}

pub fn feet(state: &State) -> Rect {
    Rect { left: state.x, right: state.x, bottom: state.y, top: state.y }
}

#[inline]
fn pack<const N: usize>(number: i32, flags: [bool; N]) -> i32 {
    flags.into_iter().fold(number, |bits, flag| bits * 2 + i32::from(flag))
}

/// As `f32::fract`, which is a slow library call.
#[inline]
fn fraction(number: f32) -> f32 {
    number - number as i32 as f32
}
