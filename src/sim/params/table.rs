//! Every parameter, described once: its field, its default, who needs it, its group
//! in the panel, the values that it allows, and how it feels.

use super::Group::{
    ApexHang, Body, Forgiveness, Jump, JumpCut, Ladders, Move, Run, Slopes, Springs,
};
use super::Move::{
    AirJump, Dash, DropThrough, FastFall, LedgeAssist, Overspeed, PlatformMomentum, RunButton,
    RunningJump, WallJump, WallSlide,
};
use super::choices::{CutStyle, DashAim, Integrator, ToApex, Value};
use super::{DISTANCE_TO_APEX, SPEED_LIMIT, TIME_TO_APEX};
use crate::sim::dial::Audience::{Advanced, Everyone};
use crate::sim::dial::Kind::{Choice, Flag};
use crate::sim::dial::Range::{Between, Positive, PositiveUpTo, ZeroOrMore};
use crate::sim::dial::Unit::{Count, Seconds, Tiles, TilesPerSecond, Times};
use crate::sim::dial::{Dial, Range, number};

/// Declares [`Params`], its defaults and a [`Dial`] for each field.
macro_rules! params {
    ($(
        $(#[$doc:meta])*
        $field:ident: $type:ty = $default:expr, for $audience:ident, in $group:ident $(($of:ident))?,
        $kind:expr, $feel:literal;
    )*) => {
        /// Everything that can be tuned, in tiles and seconds.
        ///
        /// Start from [`Params::TIGHT`] and change fields. [`Controller::new`](crate::Controller::new)
        /// checks them. Its form under `serde` may change between releases; a presets file's does not.
        #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct Params {
            /// How soon a held jump tops out.
            pub to_apex: ToApex,
            $($(#[$doc])* pub $field: $type,)*
        }

        impl Params {
            /// The default feel: quick to start and quicker to stop.
            pub const TIGHT: Self = Self { to_apex: ToApex::Time(0.36), $($field: $default,)* };
        }

        const FIELDS: &[Dial<Params>] = &[$(Dial {
            key: stringify!($field),
            group: $group $(($of))?,
            audience: $audience,
            feel: $feel,
            kind: $kind,
            get: |params| params.$field.to_dial(),
            set: |params, value| params.$field = Value::from_dial(value),
        }),*];
    };
}

/// Collision ignores overlaps of a thousandth of a tile, so a body must be well above that.
const BODY_SIZE: Range = Between(0.01, 100.0);

/// A speed for which 0 means something.
const SPEED: Range = Between(0.0, SPEED_LIMIT);

// Exports and recordings list these in order, so a new one goes at the end.
params! {
    /// Top running speed, in tiles a second.
    max_speed: f32 = 9.0, for Everyone, in Run,
        number(TilesPerSecond, PositiveUpTo(SPEED_LIMIT), [1.0, 25.0, 0.5]), "Faster clears wider gaps and leaves less time to react";
    /// Seconds from rest to top speed. 0 is instant.
    accel_time: f32 = 0.1, for Everyone, in Run,
        number(Seconds, ZeroOrMore, [0.0, 1.0, 0.01]), "Rest to top speed. Short is snappy, long is weighty";
    /// Seconds from top speed to rest. 0 is instant.
    decel_time: f32 = 0.06, for Everyone, in Run,
        number(Seconds, ZeroOrMore, [0.0, 1.0, 0.01]), "Top speed to rest. Short is precise, long is ice";
    /// Multiplies acceleration while pushing against the motion. 1 is off.
    turn_boost: f32 = 2.0, for Everyone, in Run,
        number(Times, Positive, [0.5, 5.0, 0.1]), "Extra push against the motion. 1 is off";
    /// Multiplies acceleration in the air. 0 is no control at all.
    air_control: f32 = 0.65, for Everyone, in Run,
        number(Times, ZeroOrMore, [0.0, 1.5, 0.05]), "Steering in the air. 0 commits you at take-off";
    /// How high a held jump rises, in tiles, before any apex hang.
    jump_height: f32 = 3.2, for Everyone, in Jump,
        number(Tiles, Positive, [0.5, 8.0, 0.1]), "How high a held jump goes, before the apex hang";
    /// Multiplies gravity while falling. 1 is off.
    fall_multiplier: f32 = 1.8, for Everyone, in Jump,
        number(Times, Positive, [0.5, 4.0, 0.1]), "Above 1 the way down is quicker than the way up";
    /// The fastest fall, in tiles a second.
    max_fall_speed: f32 = 22.0, for Everyone, in Jump,
        number(TilesPerSecond, PositiveUpTo(SPEED_LIMIT), [2.0, 50.0, 1.0]), "Lower leaves time to steer in a long fall";
    /// Multiplies gravity near the top while jump is held. 1 is off.
    apex_multiplier: f32 = 0.55, for Everyone, in ApexHang,
        number(Times, Positive, [0.1, 1.5, 0.05]), "Below 1 a held jump hangs at the top. 1 is off";
    /// What counts as near the top: vertical speed under this fraction of take-off speed.
    apex_threshold: f32 = 0.25, for Everyone, in ApexHang,
        number(Times, Between(0.0, 1.0), [0.0, 1.0, 0.05]), "The hang acts below this share of take-off speed";
    /// Whether the hang also applies on the way down.
    apex_on_fall: bool = false, for Everyone, in ApexHang,
        Flag, "Whether the hang goes on into the fall";
    /// What letting go of jump does.
    cut_style: CutStyle = CutStyle::Multiply, for Everyone, in JumpCut,
        Choice(CutStyle::WORDS), "What letting go of jump does";
    /// The fraction used by [`CutStyle::Multiply`] and [`CutStyle::Clamp`].
    jump_cut: f32 = 0.45, for Everyone, in JumpCut,
        number(Times, Between(0.0, 1.0), [0.0, 1.0, 0.05]), "For multiply and clamp. Lower makes smaller hops";
    /// The gravity multiplier of [`CutStyle::Gravity`].
    cut_gravity: f32 = 3.0, for Everyone, in JumpCut,
        number(Times, Positive, [1.0, 8.0, 0.1]), "For the gravity style. Higher makes smaller hops";
    /// Seconds for which [`CutStyle::Sustain`] keeps take-off speed.
    sustain_time: f32 = 0.2, for Everyone, in JumpCut,
        number(Seconds, ZeroOrMore, [0.0, 0.5, 0.01]), "For the sustain style: how long holding keeps full speed";
    /// Seconds after leaving a floor in which a jump still works. 0 is off.
    coyote_time: f32 = 0.1, for Everyone, in Forgiveness,
        number(Seconds, ZeroOrMore, [0.0, 0.3, 0.01]), "A jump still works this long after a ledge";
    /// Seconds before landing in which a press still jumps. 0 is off.
    buffer_time: f32 = 0.1, for Everyone, in Forgiveness,
        number(Seconds, ZeroOrMore, [0.0, 0.3, 0.01]), "A press this long before landing still jumps";
    /// A rising head that clips a corner by at most this many tiles slides round it. 0 is off.
    corner_correction: f32 = 0.25, for Everyone, in Forgiveness,
        number(Tiles, ZeroOrMore, [0.0, 0.6, 0.05]), "A head that clips a corner by this much slides by";
    /// Extra jumps, refilled on a floor.
    air_jumps: u16 = 0, for Everyone, in Move(AirJump),
        number(Count, Between(0.0, 10_000.0), [0.0, 4.0, 1.0]), "Extra jumps, refilled on a floor. 1 is a double jump";
    /// The body's width in tiles.
    body_width: f32 = 0.7, for Everyone, in Body,
        number(Tiles, BODY_SIZE, [0.2, 2.0, 0.05]), "Wider keeps a toe on ledges and clips more corners";
    /// The body's height in tiles.
    body_height: f32 = 1.3, for Everyone, in Body,
        number(Tiles, BODY_SIZE, [0.2, 3.0, 0.05]), "Taller meets ceilings sooner";
    /// How vertical speed becomes movement.
    integrator: Integrator = Integrator::Average, for Everyone, in Body,
        Choice(Integrator::WORDS), "euler is the usual mistake: it jumps lower than asked";
    /// Multiplies top speed while the run button is held. 1 is off.
    sprint_multiplier: f32 = 1.0, for Everyone, in Move(RunButton),
        number(Times, Positive, [1.0, 2.5, 0.05]), "Top speed while the run button is held. 1 is off";
    /// Multiplies acceleration while pushing the way of a speed above the top one. 0 keeps the speed.
    overspeed_drag: f32 = 1.0, for Everyone, in Move(Overspeed),
        number(Times, ZeroOrMore, [0.0, 2.0, 0.05]), "How fast extra speed is lost. 0 keeps it";
    /// The fraction of top speed lost up a 45° slope, and gained down one. 0 is off.
    slope_drag: f32 = 0.0, for Everyone, in Slopes,
        number(Times, Between(0.0, 0.9), [0.0, 0.9, 0.05]), "Speed lost going up a slope, and gained going down";
    /// Tiles added to a floor jump at the highest running speed. 0 is off.
    speed_jump_bonus: f32 = 0.0, for Everyone, in Move(RunningJump),
        number(Tiles, ZeroOrMore, [0.0, 3.0, 0.1]), "Height added to a jump at full speed";
    /// Tiles a second that a floor jump adds in the direction of the stick. 0 is off.
    jump_boost: f32 = 0.0, for Everyone, in Move(RunningJump),
        number(TilesPerSecond, SPEED, [0.0, 10.0, 0.5]), "Speed that a jump adds in the direction held";
    /// Multiplies `jump_height` for an air jump.
    air_jump_scale: f32 = 1.0, for Everyone, in Move(AirJump),
        number(Times, Positive, [0.3, 1.5, 0.05]), "An air jump's height, as a share of a floor jump's";
    /// The fraction of a platform's velocity that a jump from it keeps. 0 is off.
    platform_momentum: f32 = 0.0, for Everyone, in Move(PlatformMomentum),
        number(Times, ZeroOrMore, [0.0, 1.5, 0.05]), "The share of a platform's speed that a jump keeps";
    /// Multiplies `fall_multiplier` and `max_fall_speed` while down is held. 1 is off.
    fast_fall: f32 = 1.0, for Everyone, in Move(FastFall),
        number(Times, Positive, [1.0, 3.0, 0.1]), "How much faster you fall with down held. 1 is off";
    /// Whether down and jump drops through a one-way floor.
    drop_through: bool = false, for Everyone, in Move(DropThrough),
        Flag, "Down and jump drops through a one-way floor";
    /// Feet that miss a ledge by at most this many tiles are lifted on to it. 0 is off.
    ledge_assist: f32 = 0.0, for Everyone, in Move(LedgeAssist),
        number(Tiles, Between(0.0, 1.0), [0.0, 1.0, 0.05]), "Feet that miss a ledge by this much are lifted on";
    /// The fastest fall while pushing against a wall, in tiles a second. 0 is off.
    wall_slide_speed: f32 = 0.0, for Everyone, in Move(WallSlide),
        number(TilesPerSecond, SPEED, [0.0, 12.0, 0.5]), "The fastest fall while pushing at a wall. 0 is off";
    /// How high a jump off a wall rises, in tiles. 0 is off.
    wall_jump_height: f32 = 0.0, for Everyone, in Move(WallJump),
        number(Tiles, ZeroOrMore, [0.0, 8.0, 0.1]), "How high a jump off a wall goes. 0 is off";
    /// Tiles a second away from the wall.
    wall_jump_speed: f32 = 10.0, for Everyone, in Move(WallJump),
        number(TilesPerSecond, SPEED, [0.0, 25.0, 0.5]), "Speed away from the wall. More crosses wider shafts";
    /// Seconds after a wall jump for which the stick reads as away from the wall.
    wall_jump_lock: f32 = 0.15, for Everyone, in Move(WallJump),
        number(Seconds, ZeroOrMore, [0.0, 0.5, 0.01]), "No steering back for this long. Short climbs one wall";
    /// How near a wall must be for a jump, in tiles.
    wall_reach: f32 = 0.2, for Everyone, in Move(WallJump),
        number(Tiles, Between(0.0, 1.0), [0.0, 1.0, 0.05]), "How near a wall must be to jump off it";
    /// Seconds for which a wall that was pushed towards stays good for a jump. 0 is off.
    wall_coyote_time: f32 = 0.1, for Everyone, in Move(WallJump),
        number(Seconds, ZeroOrMore, [0.0, 0.3, 0.01]), "A wall jump still works this long after a wall";
    /// Dashes between floors. 0 is off.
    dashes: u16 = 0, for Everyone, in Move(Dash),
        number(Count, Between(0.0, 10_000.0), [0.0, 4.0, 1.0]), "Dashes between floors. 0 is off";
    /// The tiles that a dash covers.
    dash_distance: f32 = 4.0, for Everyone, in Move(Dash),
        number(Tiles, Positive, [1.0, 10.0, 0.25]), "How far a dash goes";
    /// The seconds that a dash takes. It is never less than a tick.
    dash_time: f32 = 0.15, for Everyone, in Move(Dash),
        number(Seconds, ZeroOrMore, [0.02, 0.5, 0.01]), "How long a dash takes. Short is a blink";
    /// The fraction of velocity kept when a dash ends.
    dash_end: f32 = 0.4, for Everyone, in Move(Dash),
        number(Times, ZeroOrMore, [0.0, 1.0, 0.05]), "The share of its speed kept when a dash ends";
    /// Seconds from the end of a dash until the next may start.
    dash_cooldown: f32 = 0.1, for Everyone, in Move(Dash),
        number(Seconds, ZeroOrMore, [0.0, 1.0, 0.01]), "The wait after a dash before the next";
    /// The directions that a dash can take.
    dash_aim: DashAim = DashAim::Sideways, for Everyone, in Move(Dash),
        Choice(DashAim::WORDS), "Whether up and down aim a dash too";
    /// Tiles a second on a ladder.
    climb_speed: f32 = 5.0, for Everyone, in Ladders,
        number(TilesPerSecond, PositiveUpTo(SPEED_LIMIT), [1.0, 15.0, 0.5]), "Speed up and down a ladder";
    /// How far above its top a spring throws the body, in tiles.
    spring_height: f32 = 7.0, for Everyone, in Springs,
        number(Tiles, Positive, [1.0, 15.0, 0.5]), "How high a spring throws you";
    /// Ticks a second for [`Controller::new`](crate::Controller::new).
    tick_rate: u16 = 60, for Advanced, in Body,
        number(Count, Between(10.0, 1000.0), [30.0, 120.0, 10.0]), "Physics ticks a second in your game";
    /// Seconds from rest to top speed in the air. 0 leaves it to `accel_time` and `air_control`.
    air_accel_time: f32 = 0.0, for Advanced, in Run,
        number(Seconds, ZeroOrMore, [0.0, 1.0, 0.01]), "Rest to top speed in the air. 0 goes by air control";
    /// Seconds from top speed to rest in the air. 0 leaves it to `decel_time` and `air_control`.
    air_decel_time: f32 = 0.0, for Advanced, in Run,
        number(Seconds, ZeroOrMore, [0.0, 2.0, 0.01]), "Top speed to rest in the air. 0 goes by air control";
    /// Top speed in the air, in tiles a second. 0 is the same as on the ground.
    air_speed: f32 = 0.0, for Advanced, in Run,
        number(TilesPerSecond, SPEED, [0.0, 25.0, 0.5]), "Top speed in the air. 0 is the ground's";
    /// Whether speeding up closes a share of the gap on each tick, as `lerp` does.
    ease_accel: bool = false, for Advanced, in Run,
        Flag, "Speed up by a share of what is left, as lerp does";
    /// The same for slowing down.
    ease_decel: bool = false, for Advanced, in Run,
        Flag, "Slow down by a share of what is left, as lerp does";
    /// Whether the cut acts on every tick of the rise for which jump is not held.
    cut_repeats: bool = false, for Advanced, in JumpCut,
        Flag, "Cut on every tick after letting go, and not once";
    /// Whether gravity acts on the tick of a jump, and on a floor.
    take_off_gravity: bool = true, for Advanced, in Jump,
        Flag, "Whether gravity acts on the tick of take-off";
    /// Whether a held button jumps again on landing.
    jump_repeats: bool = false, for Advanced, in Jump,
        Flag, "A held button jumps again on landing";
    /// Multiplies gravity while falling against a wall. 1 is off.
    wall_slide_gravity: f32 = 1.0, for Advanced, in Move(WallSlide),
        number(Times, Between(0.0, 1.0), [0.0, 1.0, 0.05]), "The share of gravity while pushing at a wall. 1 is off";
    /// Multiplies the height of a jump off a ladder. 0 is no such jump.
    ladder_jump: f32 = 1.0, for Advanced, in Ladders,
        number(Times, Between(0.0, 1.0), [0.0, 1.0, 0.05]), "The height of a jump off a ladder. 0 is none";
    /// Tiles a second at which a run starts. With it, a turn keeps its speed. 0 is off.
    start_speed: f32 = 0.0, for Advanced, in Run,
        number(TilesPerSecond, SPEED, [0.0, 25.0, 0.5]), "A run starts at this speed, and turns at once. 0 is off";
    /// Seconds for which [`CutStyle::Sustain`] keeps take-off speed, even if jump is let go sooner.
    min_sustain_time: f32 = 0.0, for Advanced, in JumpCut,
        number(Seconds, ZeroOrMore, [0.0, 0.5, 0.01]), "For the sustain style: a tap is held this long. 0 is off";
    /// With [`CutStyle::Sustain`], letting go caps the rise at this fraction of take-off speed. 1 is off.
    sustain_cut: f32 = 1.0, for Advanced, in JumpCut,
        number(Times, Between(0.0, 1.0), [0.0, 1.0, 0.05]), "For the sustain style: the speed left on letting go. 1 is off";
}

/// Two keys share the field `to_apex`.
const TO_APEX: [Dial<Params>; 2] = [
    Dial {
        key: TIME_TO_APEX,
        group: Jump,
        audience: Everyone,
        feel: "Take-off to the top. Short is sharp, long is floaty",
        kind: number(Seconds, Positive, [0.1, 1.0, 0.01]),
        get: Params::time_to_apex,
        set: |params, time| params.to_apex = ToApex::Time(time),
    },
    Dial {
        key: DISTANCE_TO_APEX,
        group: Jump,
        audience: Everyone,
        feel: "Tiles run before the top. Replaces the apex time",
        kind: number(Tiles, Positive, [1.0, 10.0, 0.1]),
        get: Params::distance_to_apex,
        set: |params, distance| params.to_apex = ToApex::Distance(distance),
    },
];

/// Every key, with those of the apex after `jump_height`.
pub(crate) static PARAMS: [Dial<Params>; FIELDS.len() + 2] = {
    const APEX_PLACE: usize = 6;
    let mut all = [TO_APEX[0]; FIELDS.len() + 2];
    let (before, rest) = all.split_at_mut(APEX_PLACE);
    let (apex, after) = rest.split_at_mut(2);
    before.copy_from_slice(FIELDS.split_at(APEX_PLACE).0);
    apex.copy_from_slice(&TO_APEX);
    after.copy_from_slice(FIELDS.split_at(APEX_PLACE).1);
    all
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::dial::Kind;
    use crate::sim::params::Param;

    #[test]
    fn the_reference_page_has_every_parameter_as_it_is_described_here() {
        let page = include_str!("../../../docs/parameters.md");
        let row = |param: Param| {
            let unit = if let Kind::Number { unit, .. } = param.kind { unit.symbol() } else { "" };
            let tight = if Params::TIGHT.states(param) {
                param.text(&Params::TIGHT) + unit
            } else {
                "none".to_owned()
            };
            let allowed = param.kind.allowed().replace("a number ", "");
            let Dial { key, group, feel, .. } = param;
            format!("| `{key}` | {} | {tight} | {allowed} | {feel} |\n", group.title())
        };
        let table: String = PARAMS.iter().map(row).collect();
        assert!(page.contains(&table), "docs/parameters.md should have:\n{table}");
    }

    #[test]
    fn every_value_survives_being_written_and_read() {
        for param in &PARAMS {
            for fraction in [0.0, 0.3, 0.5, 0.8, 1.0] {
                let mut params = Params::TIGHT;
                let value = param.kind.at_fraction(fraction);
                params.set(param.key, &param.kind.text(value)).unwrap();
                assert_eq!((param.get)(&params), value, "{}", param.key);
            }
        }
    }
}
