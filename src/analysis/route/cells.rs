//! Rounding states into cells, so that the search tries only one of those that are nearly alike.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};

use crate::sim::{Buttons, Controller, Level, Platform, State};

/// How finely states are told apart.
#[derive(Clone, Copy, Debug)]
pub struct Grain {
    /// Cells to a tile along a floor.
    on_floor: f32,
    /// Cells to a tile in the air.
    in_air: f32,
    /// Classes of vertical speed between rest and take-off speed.
    speeds: f32,
}

impl Grain {
    /// Most levels yield to the first. The second is tried only before giving up.
    pub const ALL: [Self; 2] = [
        Self { on_floor: 5.0, in_air: 1.5, speeds: 3.0 },
        Self { on_floor: 8.0, in_air: 3.0, speeds: 6.0 },
    ];
}

/// The cells that some state has already taken.
pub struct Cells<'a> {
    controller: &'a Controller,
    level: &'a Level,
    grain: Grain,
    /// Classes of horizontal speed. A slow start needs more, or a longer run-up would look no better.
    run_speeds: f32,
    /// A platform further away than this cannot matter to the next jump.
    platform_reach: f32,
    taken: HashSet<u64, BuildHasherDefault<Mixed>>,
}

impl<'a> Cells<'a> {
    pub fn new(controller: &'a Controller, level: &'a Level, grain: Grain) -> Self {
        let params = controller.params();
        Self {
            controller,
            level,
            grain,
            run_speeds: (params.accel_time * 5.0 * grain.speeds)
                .clamp(1.0, 4.0 * grain.speeds)
                .floor(),
            platform_reach: (2.0 * params.time_to_apex() * params.max_speed).clamp(2.0, 20.0),
            taken: HashSet::default(),
        }
    }

    /// Takes a cell, and says whether it was free.
    pub fn take(&mut self, cell: u64) -> bool {
        self.taken.insert(cell)
    }

    pub fn is_taken(&self, cell: u64) -> bool {
        self.taken.contains(&cell)
    }

    pub fn count(&self) -> usize {
        self.taken.len()
    }

    /// The cell of a state from which a jump can start.
    pub fn on_floor(&self, state: &State) -> u64 {
        let place = [state.x * self.grain.on_floor, state.y * self.grain.in_air];
        self.cell(
            state,
            place,
            [-1, state.coyote_left as i32 * i32::from(!state.grounded)],
            self.grain.in_air,
        )
    }

    /// The cell of a state in the air that goes on holding `buttons`.
    pub fn in_air(&self, state: &State, buttons: Buttons) -> u64 {
        let params = self.controller.params();
        let hold_matters = state.vy > 0.0 || params.apex_on_fall;
        let jumps_left = i32::from(params.air_jumps.saturating_sub(state.air_jumps_used).min(7));
        let mode = [
            buttons.holds_jump() && hold_matters,
            state.cut_armed && state.vy > 0.0,
            state.sustain_left > 0,
        ]
        .into_iter()
        .fold(jumps_left * 3 + i32::from(buttons.direction() + 1), |bits, flag| {
            bits * 2 + i32::from(flag)
        });
        let rise =
            (state.vy / self.controller.take_off_speed() * self.grain.speeds + 1024.0) as i32;
        self.cell(
            state,
            [state.x, state.y + 128.0].map(|tiles| tiles * self.grain.in_air),
            [mode, rise],
            self.grain.in_air / 3.0,
        )
    }

    fn cell(&self, state: &State, place: [f32; 2], more: [i32; 2], platform_grain: f32) -> u64 {
        // Rest and top speed are classes of their own, since those are the speeds people jump at.
        let share = state.vx / self.controller.params().max_speed;
        let run =
            if share == 0.0 { 0 } else { (share * self.run_speeds) as i32 + share.signum() as i32 };
        let own =
            [place[0] as i32, place[1] as i32, run, more[0], more[1]].into_iter().fold(0, mix);
        let seconds = || self.controller.seconds(state.clock);
        self.platforms_near(state).fold(own, |cell, platform| {
            mix(cell, (platform.phase(seconds()) * platform.length() * platform_grain) as i32)
        })
    }

    pub fn platforms_near(&self, state: &State) -> impl Iterator<Item = &Platform> {
        let (reach, x, y) = (self.platform_reach, state.x, state.y);
        self.level.platforms().iter().filter(move |Platform { from, to, width, .. }| {
            let is_beside =
                x > from[0].min(to[0]) - reach && x < from[0].max(to[0]) + width + reach;
            is_beside && y > from[1].min(to[1]) - reach && y < from[1].max(to[1]) + 2.0 * reach
        })
    }
}

fn mix(cell: u64, part: i32) -> u64 {
    let mixed = (cell ^ u64::from(part as u32)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ mixed >> 29
}

/// A cell is already well mixed, so it is its own hash.
#[derive(Default)]
struct Mixed(u64);

impl Hasher for Mixed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |cell, &byte| mix(cell, byte.into()));
    }

    fn write_u64(&mut self, cell: u64) {
        self.0 = cell;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
