//! How high and how fast each kind of flight can be at the very most, with nothing in its way. The figures
//! come from running the real rules.

use crate::sim::params::SPEED_LIMIT;
use crate::sim::{Contacts, Controller, CutStyle, Input, Level, Senses, State, Thing, Tile};

/// With more air jumps or dashes than this, the bound is only a guide.
pub const MOST_MOVES: u16 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Launch {
    Fall,
    Jump,
    AirJump,
    WallJump,
    Spring,
    Dash,
}

pub struct Envelope {
    /// One for each [`Launch`].
    arcs: [Arc; 6],
    /// For a player who is no faster than running, for one whose dash has run to its end, and for any at all.
    pub running: Pace,
    pub after_dash: Pace,
    pub fastest: Pace,
    /// The furthest that any tick goes sideways.
    pub fastest_step: f32,
    /// The furthest that a tick goes upwards.
    pub fastest_rise: f32,
    /// Whether no input at all can leave the envelope.
    pub is_certain: bool,
}

/// How fast a flight can go sideways.
#[derive(Clone, Copy)]
pub struct Pace {
    /// The furthest that a tick goes at a speed that can be kept up.
    pub step: f32,
    /// The tiles that it gains while it slows down to that speed.
    pub surplus: f32,
}

/// The highest flight from one launch, tick by tick.
pub struct Arc {
    speeds: Vec<f32>,
    heights: Vec<f32>,
    /// The first tick on which it is at its highest.
    pub apex: usize,
}

impl Envelope {
    pub fn of(controller: &Controller, level: &Level) -> Self {
        let params = controller.params();
        let dt = controller.seconds(1) as f32;
        let only_if = |holds: bool, value: f32| if holds { value } else { 0.0 };
        let things = level.things().iter();
        let movers = level.platforms().iter().map(|platform| platform.speed);
        let movers = movers.chain(things.clone().map(Thing::top_speed));
        let momentum = (params.platform_momentum * movers.fold(0.0, f32::max)).min(SPEED_LIMIT);
        let ramps = things.clone().filter(|thing| thing.kind.tile().is_slope());
        let gradients = ramps.map(|ramp| 2.0 * ramp.size[1] / ramp.size[0]);
        let gradient = gradients.fold(only_if(level.has_slopes(), 1.0), f32::max);
        let springs = things.map(|thing| controller.spring_speed_for(thing.height));
        let dash =
            only_if(params.has_dash(), params.dash_distance / (controller.dash_ticks as f32 * dt));

        let has_ladders = level.has(Tile::Ladder);
        let jump_height = (params.jump_height + params.speed_jump_bonus.max(0.0))
            * only_if(has_ladders, params.ladder_jump).max(1.0);
        let jump = controller
            .take_off_speed_for(jump_height)
            .max(only_if(has_ladders, params.climb_speed));
        let arc = |speed: f32, sustain, head_start| {
            Arc::of(controller, level, speed, sustain, head_start)
        };
        let jump_arc = |speed| {
            arc(speed, controller.sustain_ticks, only_if(!params.take_off_gravity, speed * dt))
        };
        let rising_dash = only_if(params.has_aimed_dash(), 1.0);
        let air_jump = only_if(params.air_jumps > 0, params.jump_height * params.air_jump_scale);
        let arcs = [
            arc(0.0, 0, 0.0),
            jump_arc(jump + momentum),
            jump_arc(controller.take_off_speed_for(air_jump)),
            jump_arc(controller.take_off_speed_for(params.wall_jump_height)),
            arc(
                only_if(level.has(Tile::Spring), springs.fold(controller.spring_speed, f32::max)),
                0,
                0.0,
            ),
            arc(rising_dash * dash * params.dash_end, 0, rising_dash * params.dash_distance),
        ];

        let steady = (params.max_speed.max(params.air_speed) * params.sprint_multiplier.max(1.0))
            .min(SPEED_LIMIT);
        let bursts = [
            steady * (1.0 + params.slope_drag * gradient),
            dash * params.dash_end.max(1.0),
            only_if(params.has_wall_jump(), params.wall_jump_speed),
        ];
        // Each jump adds its boost to the speed that is left from the last, so this part is only a guess.
        let fastest =
            (bursts.into_iter().fold(steady, f32::max) + 3.0 * params.jump_boost).min(SPEED_LIMIT);
        let pace = |speed: f32| {
            let surplus = surplus(controller, speed, steady);
            Pace {
                step: (surplus.map_or(speed, |_| steady) + momentum) * dt,
                surplus: surplus.unwrap_or(0.0),
            }
        };
        let letting_go_helps = params.apex_multiplier > 1.0
            || params.fast_fall < 1.0
            || (params.apex_on_fall && params.fall_multiplier < params.apex_multiplier)
            || (params.cut_style == CutStyle::Gravity && params.cut_gravity < 1.0);
        Self {
            running: pace(steady),
            after_dash: pace((dash * params.dash_end).min(SPEED_LIMIT)),
            fastest: pace(fastest),
            fastest_step: (fastest + momentum) * dt,
            fastest_rise: arcs.iter().map(|arc| arc.speeds[0]).fold(rising_dash * dash, f32::max)
                * dt,
            is_certain: !letting_go_helps
                && params.jump_boost == 0.0
                && params.air_jumps.max(params.dashes) <= MOST_MOVES
                && arcs.iter().all(|arc| arc.apex + 1 < arc.heights.len()),
            arcs,
        }
    }

    pub fn arc(&self, launch: Launch) -> &Arc {
        &self.arcs[launch as usize]
    }

    /// A launch and a tick of its arc, from which on the arc is no lower than a flight with this speed.
    pub fn moment_with(&self, vy: f32) -> Option<(Launch, usize)> {
        let launches =
            [Launch::Jump, Launch::AirJump, Launch::WallJump, Launch::Spring].into_iter();
        let launch = launches.into_iter().find(|&launch| self.arc(launch).speeds[0] >= vy)?;
        Some((launch, self.arc(launch).speeds.partition_point(|&speed| speed >= vy) - 1))
    }
}

impl Arc {
    /// Follows the flight until it has fallen through the whole level, or for a minute.
    fn of(
        controller: &Controller,
        level: &Level,
        speed: f32,
        sustain: u32,
        head_start: f32,
    ) -> Self {
        let params = controller.params();
        let hang_speed = (params.apex_threshold * controller.take_off_speed()).next_down();
        let lowest = -(level.height() as f32 + params.body_height + 2.0);
        let mut state = State {
            vy: speed.min(SPEED_LIMIT),
            sustain_left: sustain,
            ..State::new(0.0, head_start)
        };
        let held = Input::new(0.0, true, false);
        let mut arc = Self { speeds: vec![state.vy], heights: vec![0.0], apex: 0 };
        while state.y > lowest && arc.heights.len() < controller.ticks(60.0) {
            // A player who is slow enough to hang can end the tick faster than one who is not quite. With some
            // presets, so can one who lets go of jump or holds down.
            let released = Input::default();
            let others = [
                tick(controller, State { vy: state.vy.min(hang_speed), ..state }, held),
                tick(controller, state, released),
                tick(controller, State { is_in_jump: false, ..state }, released),
                tick(controller, state, Input { stick_y: -1.0, ..held }),
            ];
            state = tick(controller, state, held);
            state.vy = others.iter().map(|other| other.vy).fold(state.vy, f32::max);
            state.y = others.iter().map(|other| other.y).fold(state.y, f32::max);
            if state.y > arc.heights[arc.apex] {
                arc.apex = arc.heights.len();
            }
            arc.speeds.push(state.vy);
            arc.heights.push(state.y);
        }
        arc
    }

    /// Past the ticks that were run, it falls at least as fast as it last did.
    pub fn height(&self, tick: usize) -> f32 {
        let last = self.heights.len() - 1;
        self.heights.get(tick).copied().unwrap_or_else(|| {
            let step = self.heights[last] - self.heights[last.saturating_sub(1)];
            self.heights[last] + step * (tick - last) as f32
        })
    }

    /// The greatest height from `tick` on.
    pub fn peak_from(&self, tick: usize) -> f32 {
        self.height(tick.max(self.apex))
    }
}

/// The distance gained over the `steady` speed, in the air, by whichever stick keeps the most of a `fast`
/// start. There is none if that speed can be kept for seconds.
fn surplus(controller: &Controller, fast: f32, steady: f32) -> Option<f32> {
    let sprint_held = controller.params().sprint_multiplier > 1.0;
    let mut vx = fast;
    let mut tiles = 0.0;
    for _ in 0..controller.ticks(3.0) {
        if vx <= steady {
            return Some(tiles);
        }
        tiles += (vx - steady) * controller.seconds(1) as f32;
        let start = State { vx, ..State::new(0.0, 0.0) };
        let speeds = [-1.0, 0.0, 1.0].map(|stick| {
            tick(controller, start, Input { stick, sprint_held, ..Input::default() }).vx.abs()
        });
        vx = speeds.into_iter().fold(0.0, f32::max);
    }
    None
}

/// One tick in open air.
fn tick(controller: &Controller, mut state: State, input: Input) -> State {
    let decision = controller.decide(&mut state, input, &Senses::default());
    state.y += decision.velocity[1] * controller.seconds(1) as f32;
    controller.collide(&mut state, decision, Contacts::default());
    state
}
