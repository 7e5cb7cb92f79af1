//! Rounding states into cells, so that the search tries only one of those that are nearly alike.

use super::cell_set::{Cell, CellSet};
use crate::sim::{Buttons, Controller, Level, Platform, Side, State};

/// How finely states are told apart.
#[derive(Clone, Copy, Debug)]
pub struct Grain {
    /// Cells to a tile along a floor.
    on_floor: f32,
    /// Cells to a tile in the air.
    in_air: f32,
    /// Classes of vertical speed between rest and take-off speed.
    speeds: f32,
    /// Cells to a tile of a platform's way, for a body in the air.
    platform_in_air: f32,
    /// How many jumps' lengths from the frontier it looks.
    pub jumps_from_frontier: f32,
}

impl Grain {
    /// Most levels yield to the first. The others are tried only before giving up.
    pub const ALL: [Self; 3] = [
        Self {
            on_floor: 5.0,
            in_air: 1.5,
            speeds: 3.0,
            platform_in_air: 0.0,
            jumps_from_frontier: f32::INFINITY,
        },
        Self {
            on_floor: 8.0,
            in_air: 3.0,
            speeds: 6.0,
            platform_in_air: 1.0,
            jumps_from_frontier: 2.0,
        },
        Self {
            on_floor: 20.0,
            in_air: 7.0,
            speeds: 16.0,
            platform_in_air: 0.0,
            jumps_from_frontier: 1.0,
        },
    ];
}

/// The cells that some state has already taken.
pub struct Cells<'a> {
    controller: &'a Controller,
    level: &'a Level,
    pub grain: Grain,
    /// Classes of horizontal speed. A slow start needs more, or a longer run-up would look no better.
    run_speeds: f32,
    /// A platform further away than this cannot matter to the next jump.
    platform_reach: f32,
    /// The platforms whose place on their way tells states apart.
    pub timed_platforms: Vec<u16>,
    taken: CellSet,
}

/// What a cell is for. Cells of different uses never meet.
#[derive(Clone, Copy)]
enum Use {
    Floor,
    Air,
    Wall,
    Dash,
}

impl<'a> Cells<'a> {
    pub fn new(controller: &'a Controller, level: &'a Level, grain: Grain) -> Self {
        let params = controller.params();
        let speeds = grain.speeds.min(6.0);
        Self {
            controller,
            level,
            grain,
            run_speeds: (params.accel_time * 5.0 * speeds).clamp(1.0, 4.0 * speeds).floor(),
            platform_reach: (2.0 * params.time_to_apex() * params.max_speed).clamp(2.0, 20.0),
            timed_platforms: (0..level.platforms().len() as u16).collect(),
            taken: CellSet::default(),
        }
    }

    /// Takes a cell, and says whether it was free.
    #[inline]
    pub fn take(&mut self, cell: Cell) -> bool {
        self.taken.insert(cell)
    }

    pub fn is_taken(&self, cell: Cell) -> bool {
        self.taken.contains(cell)
    }

    pub fn count(&self) -> usize {
        self.taken.count()
    }

    /// The cell of a state from which a floor jump can start.
    pub fn on_floor(&self, state: &State, buttons: Buttons) -> Cell {
        let heights =
            if state.is_climbing() { self.grain.on_floor / 2.0 } else { self.grain.in_air };
        let coyote = if state.has_footing() { 0 } else { state.coyote_left as i32 };
        let dash = if state.is_dashing() {
            state.dash.ticks_left as i32
        } else {
            -i32::from(state.dash.ticks_left > 0)
        };
        let flags = [state.is_climbing(), buttons.has(Buttons::SPRINT), state.buffer_left > 0];
        let flags = pack(self.moves_left(state), flags);
        let near = [(state.x * self.grain.on_floor) as i32, self.run(state), coyote];
        let own = Cell::new(near, [Use::Floor as i32, (state.y * heights) as i32, dash, flags]);
        self.with_platform(own, state, self.grain.in_air.min(3.0))
    }

    /// The cell of a state in the air that goes on holding `buttons`.
    #[inline]
    pub fn in_air(&self, state: &State, buttons: Buttons) -> Cell {
        // Every field is named, so that a new one has to be given a place in the cell, or a reason.
        let State {
            x: _,
            y: _,
            vx: _,
            vy,
            cut_armed,
            sustain_left,
            wall,
            dash,
            drift,
            // These are in `moves_left` and `with_platform`.
            air_jumps_used: _,
            clock: _,
            riding: _,
            // With a floor, a ladder or a dash, the state has a cell of another use.
            grounded: _,
            coyote_left: _,
            motion: _,
            floor_velocity: _,
            // The search presses early only as it lands, and it holds the stick that a dash needs.
            buffer_left: _,
            facing: _,
            // These nearly follow from the place and the speed. Merging them can only miss a route.
            is_in_jump: _,
            throw_speed: _,
            dropping: _,
        } = *state;
        let is_rising = vy > 0.0;
        let hold_matters = is_rising || self.controller.params().apex_on_fall;
        let sticks = i32::from(buttons.direction() + 1) * 3 + i32::from(buttons.vertical() + 1);
        let flags = [
            buttons.holds_jump() && hold_matters,
            buttons.has(Buttons::SPRINT),
            cut_armed && is_rising,
            sustain_left > 0,
            wall.lock_left > 0,
            dash.ticks_left > 0,
            drift != 0.0,
        ];
        let rise = (vy / self.controller.take_off_speed() * self.grain.speeds + 1024.0) as i32;
        let [x, y] = self.place(state, 1.0);
        let flags = pack(self.moves_left(state) * 9 + sticks, flags);
        let own = Cell::new([x, y, self.run(state)], [Use::Air as i32, rise, flags]);
        self.with_platform(own, state, self.grain.platform_in_air)
    }

    /// A wall jump sets the whole velocity, so only the place and what is left to use matter.
    pub fn at_wall(&self, state: &State, side: Side) -> Cell {
        let [x, y] = self.place(state, 2.0);
        self.with_platform(
            Cell::new([x, y, side as i32], [Use::Wall as i32, self.moves_left(state)]),
            state,
            self.grain.platform_in_air,
        )
    }

    /// A dash does too.
    pub fn dash_start(&self, state: &State) -> Cell {
        let [x, y] = self.place(state, 1.5);
        self.with_platform(
            Cell::new([x, y, self.moves_left(state)], [Use::Dash as i32]),
            state,
            self.grain.platform_in_air,
        )
    }

    #[inline]
    fn place(&self, state: &State, fineness: f32) -> [i32; 2] {
        [state.x, state.y + 128.0].map(|tiles| (tiles * self.grain.in_air * fineness) as i32)
    }

    /// The air jumps and dashes that are left.
    #[inline]
    fn moves_left(&self, state: &State) -> i32 {
        i32::from(
            self.controller.air_jumps_left(state).min(7) * 4
                + self.controller.dashes_left(state).min(3),
        )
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

    /// Tells cells apart by where the nearest platform is. With every platform counted, time would
    /// never repeat, and the states would have no end.
    #[inline]
    fn with_platform(&self, cell: Cell, state: &State, grain: f32) -> Cell {
        if grain == 0.0 || self.timed_platforms.is_empty() {
            return cell;
        }
        let seconds = || self.controller.seconds(state.clock);
        let way = |platform: &Platform| platform.phase(seconds()) * platform.length();
        let ridden = state.riding.and_then(|index| self.level.platforms().get(usize::from(index)));
        let cell = ridden.map_or(cell, |platform| cell.and((way(platform) * grain) as i32));
        self.nearest_platform(state)
            .map_or(cell, |platform| cell.and((way(platform) * grain) as i32))
    }

    /// The nearest platform that could matter to the next jump. One underfoot counts only if there
    /// is no other.
    pub fn nearest_platform(&self, state: &State) -> Option<&Platform> {
        let distance = |&index: &u16| {
            let platform = &self.level.platforms()[usize::from(index)];
            let sweep = platform.sweep();
            let across = (sweep.left - state.x).max(state.x - sweep.right).max(0.0);
            let up = (sweep.bottom - state.y).max((state.y - sweep.top) / 2.0).max(0.0);
            let is_ridden = state.riding == Some(index);
            (across.max(up) < self.platform_reach)
                .then_some((if is_ridden { f32::MAX } else { across + up }, platform))
        };
        let near = self.timed_platforms.iter().filter_map(distance);
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, platform)| platform)
    }
}

#[inline]
fn pack<const N: usize>(number: i32, flags: [bool; N]) -> i32 {
    flags.into_iter().fold(number, |bits, flag| bits * 2 + i32::from(flag))
}
