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
        number(TilesPerSecond, PositiveUpTo(SPEED_LIMIT), [1.0, 25.0, 0.5]), "Top running speed. Higher clears wider gaps, with less control";
    /// Seconds from rest to top speed. 0 is instant.
    accel_time: f32 = 0.1, for Everyone, in Run,
        number(Seconds, ZeroOrMore, [0.0, 1.0, 0.01]), "Time to reach top speed. Short feels snappy, long feels heavy";
    /// Seconds from top speed to rest. 0 is instant.
    decel_time: f32 = 0.06, for Everyone, in Run,
        number(Seconds, ZeroOrMore, [0.0, 1.0, 0.01]), "Time to stop from top speed. A long time feels like ice";
    /// Multiplies acceleration while pushing against the motion. 1 is off.
    turn_boost: f32 = 2.0, for Everyone, in Run,
        number(Times, Positive, [0.5, 5.0, 0.1]), "Multiplies acceleration when you turn round. 1 is off";
    /// Multiplies acceleration in the air. 0 is no control at all.
    air_control: f32 = 0.65, for Everyone, in Run,
        number(Times, ZeroOrMore, [0.0, 1.5, 0.05]), "How well you steer in the air. At 0 you cannot steer at all";
    /// How high a held jump rises, in tiles, before any apex hang.
    jump_height: f32 = 3.2, for Everyone, in Jump,
        number(Tiles, Positive, [0.5, 8.0, 0.1]), "How high a held jump goes. The apex hang adds a little more";
    /// Multiplies gravity while falling. 1 is off.
    fall_multiplier: f32 = 1.8, for Everyone, in Jump,
        number(Times, Positive, [0.5, 4.0, 0.1]), "Multiplies gravity in a fall. Above 1, you fall faster";
    /// The fastest fall, in tiles a second.
    max_fall_speed: f32 = 22.0, for Everyone, in Jump,
        number(TilesPerSecond, PositiveUpTo(SPEED_LIMIT), [2.0, 50.0, 1.0]), "The limit on falling speed. Lower gives more time to steer";
    /// Multiplies gravity near the top while jump is held. 1 is off.
    apex_multiplier: f32 = 0.55, for Everyone, in ApexHang,
        number(Times, Positive, [0.1, 1.5, 0.05]), "Multiplies gravity at the top of a held jump. 1 is off";
    /// What counts as near the top: vertical speed under this fraction of take-off speed.
    apex_threshold: f32 = 0.25, for Everyone, in ApexHang,
        number(Times, Between(0.0, 1.0), [0.0, 1.0, 0.05]), "The hang starts below this fraction of take-off speed";
    /// Whether the hang also applies on the way down.
    apex_on_fall: bool = false, for Everyone, in ApexHang,
        Flag, "Whether the hang continues into the start of the fall";
    /// How letting go of jump makes the jump smaller.
    cut_style: CutStyle = CutStyle::Multiply, for Everyone, in JumpCut,
        Choice(CutStyle::WORDS), "How letting go of jump makes the jump smaller";
    /// The fraction used by [`CutStyle::Multiply`] and [`CutStyle::Clamp`].
    jump_cut: f32 = 0.45, for Everyone, in JumpCut,
        number(Times, Between(0.0, 1.0), [0.0, 1.0, 0.05]), "Fraction of upward speed kept on release (lost, in subtract style)";
    /// The gravity multiplier of [`CutStyle::Gravity`].
    cut_gravity: f32 = 3.0, for Everyone, in JumpCut,
        number(Times, Positive, [1.0, 8.0, 0.1]), "In the gravity cut style, multiplies gravity after release";
    /// Seconds for which [`CutStyle::Sustain`] keeps take-off speed.
    sustain_time: f32 = 0.2, for Everyone, in JumpCut,
        number(Seconds, ZeroOrMore, [0.0, 0.5, 0.01]), "In the sustain cut style, how long you rise at full speed";
    /// Seconds after leaving a floor in which a jump still works. 0 is off.
    coyote_time: f32 = 0.1, for Everyone, in Forgiveness,
        number(Seconds, ZeroOrMore, [0.0, 0.3, 0.01]), "A jump still works this long after you run off a ledge";
    /// Seconds before landing in which a press still jumps. 0 is off.
    buffer_time: f32 = 0.1, for Everyone, in Forgiveness,
        number(Seconds, ZeroOrMore, [0.0, 0.3, 0.01]), "A jump pressed up to this long before landing still works";
    /// A rising head that clips a corner by at most this many tiles slides round it. 0 is off.
    corner_correction: f32 = 0.25, for Everyone, in Forgiveness,
        number(Tiles, ZeroOrMore, [0.0, 0.6, 0.05]), "How far your head can clip a corner and still slide past";
    /// Extra jumps, refilled on a floor.
    air_jumps: u16 = 0, for Everyone, in Move(AirJump),
        number(Count, Between(0.0, 10_000.0), [0.0, 4.0, 1.0]), "Extra jumps before you must land. 1 is a double jump";
    /// The body's width in tiles.
    body_width: f32 = 0.7, for Everyone, in Body,
        number(Tiles, BODY_SIZE, [0.2, 2.0, 0.05]), "A wider player stays on ledges longer, and hits more corners";
    /// The body's height in tiles.
    body_height: f32 = 1.3, for Everyone, in Body,
        number(Tiles, BODY_SIZE, [0.2, 3.0, 0.05]), "A taller player hits ceilings sooner";
    /// How vertical speed becomes movement.
    integrator: Integrator = Integrator::Average, for Everyone, in Body,
        Choice(Integrator::WORDS), "How position is updated each tick. With euler, jumps are lower";
    /// Multiplies top speed while the run button is held. 1 is off.
    sprint_multiplier: f32 = 1.0, for Everyone, in Move(RunButton),
        number(Times, Positive, [1.0, 2.5, 0.05]), "Multiplies top speed while you hold the run button";
    /// Multiplies acceleration while pushing the way of a speed above the top one. 0 keeps the speed.
    overspeed_drag: f32 = 1.0, for Everyone, in Move(Overspeed),
        number(Times, ZeroOrMore, [0.0, 2.0, 0.05]), "How fast you lose speed above top speed. At 0 you lose none";
    /// The fraction of top speed lost up a 45° slope, and gained down one. 0 is off.
    slope_drag: f32 = 0.0, for Everyone, in Slopes,
        number(Times, Between(0.0, 0.9), [0.0, 0.9, 0.05]), "Fraction of top speed lost uphill, and gained downhill";
    /// Tiles added to a floor jump at the highest running speed. 0 is off.
    speed_jump_bonus: f32 = 0.0, for Everyone, in Move(RunningJump),
        number(Tiles, ZeroOrMore, [0.0, 3.0, 0.1]), "Extra jump height when you take off at top speed";
    /// Tiles a second that a floor jump adds in the direction of the stick. 0 is off.
    jump_boost: f32 = 0.0, for Everyone, in Move(RunningJump),
        number(TilesPerSecond, SPEED, [0.0, 10.0, 0.5]), "Sideways speed that a jump adds, in the direction you hold";
    /// Multiplies `jump_height` for an air jump.
    air_jump_scale: f32 = 1.0, for Everyone, in Move(AirJump),
        number(Times, Positive, [0.3, 1.5, 0.05]), "An air jump's height, as a fraction of a normal jump's";
    /// The fraction of a platform's velocity that a jump from it keeps. 0 is off.
    platform_momentum: f32 = 0.0, for Everyone, in Move(PlatformMomentum),
        number(Times, ZeroOrMore, [0.0, 1.5, 0.05]), "Fraction of a platform's speed added when you jump off";
    /// Multiplies `fall_multiplier` and `max_fall_speed` while down is held. 1 is off.
    fast_fall: f32 = 1.0, for Everyone, in Move(FastFall),
        number(Times, Positive, [1.0, 3.0, 0.1]), "Multiplies fall speed while you hold the down key. 1 is off";
    /// Whether down and jump drops through a one-way floor.
    drop_through: bool = false, for Everyone, in Move(DropThrough),
        Flag, "Press down and jump to drop through a one-way floor";
    /// Feet that miss a ledge by at most this many tiles are lifted on to it. 0 is off.
    ledge_assist: f32 = 0.0, for Everyone, in Move(LedgeAssist),
        number(Tiles, Between(0.0, 1.0), [0.0, 1.0, 0.05]), "If you miss a ledge by up to this much, you are lifted on";
    /// The fastest fall while pushing against a wall, in tiles a second. 0 is off.
    wall_slide_speed: f32 = 0.0, for Everyone, in Move(WallSlide),
        number(TilesPerSecond, SPEED, [0.0, 12.0, 0.5]), "Top falling speed while you push at a wall. 0 is off";
    /// How high a jump off a wall rises, in tiles. 0 is off.
    wall_jump_height: f32 = 0.0, for Everyone, in Move(WallJump),
        number(Tiles, ZeroOrMore, [0.0, 8.0, 0.1]), "How high a jump off a wall goes. 0 is off";
    /// Tiles a second away from the wall.
    wall_jump_speed: f32 = 10.0, for Everyone, in Move(WallJump),
        number(TilesPerSecond, SPEED, [0.0, 25.0, 0.5]), "How fast a wall jump pushes you away from the wall";
    /// Seconds after a wall jump for which the stick reads as away from the wall.
    wall_jump_lock: f32 = 0.15, for Everyone, in Move(WallJump),
        number(Seconds, ZeroOrMore, [0.0, 0.5, 0.01]), "After a wall jump, you cannot steer back for this long";
    /// How near a wall must be for a jump, in tiles.
    wall_reach: f32 = 0.2, for Everyone, in Move(WallJump),
        number(Tiles, Between(0.0, 1.0), [0.0, 1.0, 0.05]), "How close you must be to a wall to jump off it";
    /// Seconds for which a wall that was pushed towards stays good for a jump. 0 is off.
    wall_coyote_time: f32 = 0.1, for Everyone, in Move(WallJump),
        number(Seconds, ZeroOrMore, [0.0, 0.3, 0.01]), "A wall jump still works this long after you leave a wall";
    /// How many dashes you have before you must land. 0 is off.
    dashes: u16 = 0, for Everyone, in Move(Dash),
        number(Count, Between(0.0, 10_000.0), [0.0, 4.0, 1.0]), "How many dashes you have before you must land. 0 is off";
    /// The tiles that a dash covers.
    dash_distance: f32 = 4.0, for Everyone, in Move(Dash),
        number(Tiles, Positive, [1.0, 10.0, 0.25]), "How far a dash goes";
    /// The seconds that a dash takes. It is never less than a tick.
    dash_time: f32 = 0.15, for Everyone, in Move(Dash),
        number(Seconds, ZeroOrMore, [0.02, 0.5, 0.01]), "How long a dash takes. A very short one feels like teleporting";
    /// The fraction of velocity kept when a dash ends.
    dash_end: f32 = 0.4, for Everyone, in Move(Dash),
        number(Times, ZeroOrMore, [0.0, 1.0, 0.05]), "The fraction of a dash's speed that you keep when it ends";
    /// Seconds from the end of a dash until the next may start.
    dash_cooldown: f32 = 0.1, for Everyone, in Move(Dash),
        number(Seconds, ZeroOrMore, [0.0, 1.0, 0.01]), "How long you must wait after a dash before you dash again";
    /// The directions that a dash can take.
    dash_aim: DashAim = DashAim::Sideways, for Everyone, in Move(Dash),
        Choice(DashAim::WORDS), "Whether the up and down keys can also aim a dash";
    /// Tiles a second on a ladder.
    climb_speed: f32 = 5.0, for Everyone, in Ladders,
        number(TilesPerSecond, PositiveUpTo(SPEED_LIMIT), [1.0, 15.0, 0.5]), "How fast you climb up and down a ladder";
    /// How far above its top a spring throws the body, in tiles.
    spring_height: f32 = 7.0, for Everyone, in Springs,
        number(Tiles, Positive, [1.0, 15.0, 0.5]), "How high a spring throws you";
    /// Ticks a second for [`Controller::new`](crate::Controller::new).
    tick_rate: u16 = 60, for Advanced, in Body,
        number(Count, Between(10.0, 1000.0), [30.0, 120.0, 10.0]), "How many physics ticks your game runs each second";
    /// Seconds from rest to top speed in the air. 0 leaves it to `accel_time` and `air_control`.
    air_accel_time: f32 = 0.0, for Advanced, in Run,
        number(Seconds, ZeroOrMore, [0.0, 1.0, 0.01]), "Time to top speed in the air. 0 uses air control instead";
    /// Seconds from top speed to rest in the air. 0 leaves it to `decel_time` and `air_control`.
    air_decel_time: f32 = 0.0, for Advanced, in Run,
        number(Seconds, ZeroOrMore, [0.0, 2.0, 0.01]), "Time to stop in the air. 0 uses air control instead";
    /// Top speed in the air, in tiles a second. 0 is the same as on the ground.
    air_speed: f32 = 0.0, for Advanced, in Run,
        number(TilesPerSecond, SPEED, [0.0, 25.0, 0.5]), "Top speed in the air. At 0, it is the same as on the ground";
    /// Whether speeding up closes a share of the gap on each tick, as `lerp` does.
    ease_accel: bool = false, for Advanced, in Run,
        Flag, "Speed up quickly at first and then gently, as lerp does";
    /// The same for slowing down.
    ease_decel: bool = false, for Advanced, in Run,
        Flag, "Slow down quickly at first and then gently, as lerp does";
    /// Whether the cut acts on every tick of the rise for which jump is not held.
    cut_repeats: bool = false, for Advanced, in JumpCut,
        Flag, "Apply the jump cut on every tick after release, not just once";
    /// Whether gravity acts on the tick of a jump, and on a floor.
    take_off_gravity: bool = true, for Advanced, in Jump,
        Flag, "Whether gravity acts on the tick of take-off";
    /// Whether a held button jumps again on landing.
    jump_repeats: bool = false, for Advanced, in Jump,
        Flag, "If you keep jump held, you jump again when you land";
    /// Multiplies gravity while falling against a wall. 1 is off.
    wall_slide_gravity: f32 = 1.0, for Advanced, in Move(WallSlide),
        number(Times, Between(0.0, 1.0), [0.0, 1.0, 0.05]), "Multiplies gravity as you slide down a wall. 1 is off";
    /// Multiplies the height of a jump off a ladder. 0 is no such jump.
    ladder_jump: f32 = 1.0, for Advanced, in Ladders,
        number(Times, Between(0.0, 1.0), [0.0, 1.0, 0.05]), "Multiplies the height of a jump off a ladder. 0 means no jump";
    /// Tiles a second at which a run starts. With it, a turn keeps its speed. 0 is off.
    start_speed: f32 = 0.0, for Advanced, in Run,
        number(TilesPerSecond, SPEED, [0.0, 25.0, 0.5]), "You start at this speed, and turn round instantly. 0 is off";
    /// Seconds for which [`CutStyle::Sustain`] keeps take-off speed, even if jump is let go sooner.
    min_sustain_time: f32 = 0.0, for Advanced, in JumpCut,
        number(Seconds, ZeroOrMore, [0.0, 0.5, 0.01]), "In the sustain cut style, a tap counts as held this long";
    /// With [`CutStyle::Sustain`], letting go caps the rise at this fraction of take-off speed. 1 is off.
    sustain_cut: f32 = 1.0, for Advanced, in JumpCut,
        number(Times, Between(0.0, 1.0), [0.0, 1.0, 0.05]), "In the sustain cut style, the fraction of speed left on release";
}

/// Two keys share the field `to_apex`.
const TO_APEX: [Dial<Params>; 2] = [
    Dial {
        key: TIME_TO_APEX,
        group: Jump,
        audience: Everyone,
        feel: "Time from take-off to the top of a jump. Long feels floaty",
        kind: number(Seconds, Positive, [0.1, 1.0, 0.01]),
        get: Params::time_to_apex,
        set: |params, time| params.to_apex = ToApex::Time(time),
    },
    Dial {
        key: DISTANCE_TO_APEX,
        group: Jump,
        audience: Everyone,
        feel: "Distance run before a jump peaks. Replaces time to apex",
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
