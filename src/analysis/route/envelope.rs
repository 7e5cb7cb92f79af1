//! How far a flight could go at the very most, with nothing in its way.

use std::sync::LazyLock;

use crate::sim::params::Move;
use crate::sim::{Controller, CutStyle, Input, Level, Params, State, Tile};

/// Added to every height, for rounding.
const MARGIN: f32 = 0.05;

pub struct Envelope {
    /// The most whole tiles that the feet can rise.
    pub rise: i32,
    /// The furthest that the body can get sideways by each height, from `rise` down, in tiles.
    ranges: Vec<f32>,
    /// The highest flight, tick by tick.
    flight: Vec<Moment>,
    /// The furthest that one tick can go sideways.
    tick_length: f32,
}

#[derive(Clone, Copy)]
struct Moment {
    height: f32,
    vy: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Launch {
    Jump,
    Spring,
}

impl Envelope {
    /// Runs the highest flight. Air jumps and dashes are added on as a generous guess.
    /// Wall jumps are left out. If the flight takes over a minute to come down, there is no answer.
    pub fn of(controller: &Controller, level: &Level, launch: Launch) -> Option<Self> {
        let params = controller.params();
        let air_jumps = f32::from(params.air_jumps);
        let dashes = f32::from(params.dashes);
        let dash_reach = params.dash_distance * (1.0 + params.dash_end);
        let dash_rise = if params.has_aimed_dash() { dashes * dash_reach } else { 0.0 };
        let extra_rise = params.ledge_assist
            + MARGIN
            + dash_rise
            + 1.2 * air_jumps * params.jump_height * params.air_jump_scale;
        let lowest = -(level.height() as f32 + params.body_height + 2.0);
        let flight = flight(controller, launch, lowest - extra_rise)?;
        let peak = flight.iter().map(|moment| moment.height).fold(0.0, f32::max);
        let rise = (peak + extra_rise).min(level.height() as f32) as i32;

        let top_speed = params.max_speed.max(params.air_speed)
            * params.sprint_multiplier.max(1.0)
            * (1.0 + params.slope_drag)
            + params.jump_boost;
        let tick_length = top_speed * controller.seconds(1) as f32;
        // The body overhangs both floors, and may slide round a corner in each row that it rises.
        let slack = params.body_width
            + tick_length * (controller.coyote_ticks as f32 + 3.0)
            + params.corner_correction * (rise as f32 + 1.0)
            + 2.0 * dashes * dash_reach;
        let range = |height: i32| {
            let ticks =
                flight.iter().rposition(|moment| moment.height + extra_rise >= height as f32);
            slack + tick_length * ticks.unwrap_or(0) as f32 * (1.0 + air_jumps + dashes)
        };
        let ranges = (lowest as i32..=rise).rev().map(range).collect();
        Some(Self { rise, ranges, flight, tick_length })
    }

    /// The furthest that a body in the air, with no jump left, can go sideways and end with its feet at
    /// `height` or above. It does no better than the highest flight does from the same speed on.
    pub fn range_from(&self, state: &State, height: f32) -> Option<f32> {
        let faster = self.flight.partition_point(|moment| moment.vy > state.vy);
        if faster <= 1 {
            return Some(f32::INFINITY);
        }
        let rest = &self.flight[faster - 1..];
        let lowest = rest[0].height + height - state.y - MARGIN;
        let ticks = rest.partition_point(|moment| moment.vy > 0.0 || moment.height >= lowest);
        let rising = rest.partition_point(|moment| moment.vy > 0.0);
        let top = &rest[rising.saturating_sub(1)..rest.len().min(rising + 1)];
        match ticks {
            _ if top.iter().all(|moment| moment.height < lowest) => None,
            _ if ticks == rest.len() => Some(f32::INFINITY),
            _ => Some(ticks as f32 * self.tick_length),
        }
    }

    /// The furthest that the body can be sideways with its feet `height` tiles above their start.
    pub fn range(&self, height: i32) -> Option<f32> {
        let index = usize::try_from(self.rise - height).ok()?;
        self.ranges.get(index).or(self.ranges.last()).copied()
    }

    /// Whether no input at all can leave the envelope. A held jump must be the highest and longest
    /// flight, and nothing may add speed or height to it.
    pub fn is_certain(controller: &Controller, level: &Level) -> bool {
        let params = controller.params();
        let letting_go_helps = params.apex_multiplier > 1.0
            || (params.apex_on_fall && params.fall_multiplier < params.apex_multiplier)
            || (params.cut_style == CutStyle::Gravity && params.cut_gravity < 1.0);
        let is_covered = |&own: &Move| !own.is_on(params) || Self::covers(own, params, level);
        // A slope can lift a body that a spring has thrown.
        let has_gaining_tiles = level.has(Tile::Spring) && level.has_slopes();
        !letting_go_helps && !has_gaining_tiles && Move::ALL.iter().all(is_covered)
    }

    /// Whether the envelope still holds with this move on.
    pub fn covers(own: Move, params: &Params, level: &Level) -> bool {
        match own {
            Move::RunButton | Move::Overspeed | Move::DropThrough | Move::LedgeAssist => true,
            Move::RunningJump => params.jump_boost == 0.0,
            Move::FastFall => params.fast_fall >= 1.0,
            Move::PlatformMomentum => level.platforms().is_empty(),
            Move::AirJump | Move::WallJump | Move::WallSlide | Move::Dash => false,
        }
    }
}

/// Each tick with jump held, until the feet are below `lowest`.
fn flight(controller: &Controller, launch: Launch, lowest: f32) -> Option<Vec<Moment>> {
    /// Room for the widest body to move at the highest speed.
    static SKY: LazyLock<Level> = LazyLock::new(|| {
        Level::new([208, 1], [104, 0], |_, _| Tile::Empty).expect("it is within the limit")
    });
    let start = State::new(104.0, 16.0);
    let mut state = match launch {
        Launch::Jump => State { vx: controller.params().sprint_speed(), grounded: true, ..start },
        Launch::Spring => State { vy: controller.spring_speed, ..start },
    };
    let mut moments = vec![Moment { height: 0.0, vy: f32::INFINITY }];
    let mut height = 0.0;
    for tick in 0..60 * controller.tick_rate() {
        let mut input = Input::new(1.0, true, tick == 0 && launch == Launch::Jump);
        input.sprint_held = true;
        controller.step(&SKY, &mut state, input);
        height += state.y - start.y;
        state.x = start.x;
        state.y = start.y;
        moments.push(Moment { height, vy: state.vy });
        if height < lowest {
            return Some(moments);
        }
    }
    None
}
