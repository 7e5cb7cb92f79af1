//! The numbers that a game may have for a feel, each described once. All are in tiles and seconds.

use crate::sim::{CutStyle, Params, ToApex};

pub struct Quantity {
    /// What `feellab.toml` calls it.
    pub name: &'static str,
    pub kind: Dimension,
    /// What a name must have to say it: one word of each group, where `|` parts the words of a group.
    /// After `+` come the other words that such a name may have.
    pub words: &'static str,
    /// It is 0 if the character has no such thing.
    pub get: fn(&Params) -> f32,
    /// Changes it, and keeps the game's other numbers as they are.
    pub set: fn(&mut Params, f32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dimension {
    Ratio,
    Length,
    Speed,
    Acceleration,
    Time,
    /// A time that counts only in whole ticks.
    Window,
    /// A share for each second, as the weight of a `lerp` is.
    Frequency,
}

/// The seconds for which a held jump keeps its speed.
fn sustain(params: &Params) -> f32 {
    let rate = f32::from(params.tick_rate);
    if params.cut_style == CutStyle::Sustain {
        (params.sustain_time * rate).round() / rate
    } else {
        0.0
    }
}

pub fn take_off(params: &Params) -> f32 {
    2.0 * params.jump_height / (params.time_to_apex() + sustain(params))
}

pub fn gravity(params: &Params) -> f32 {
    take_off(params) / (params.time_to_apex() - sustain(params))
}

fn set_jump(params: &mut Params, speed: f32, gravity: f32) {
    let time = speed / gravity + sustain(params);
    params.jump_height = speed * (time + sustain(params)) / 2.0;
    params.to_apex = ToApex::Time(time);
}

/// Gravity for one tick. A game's take-off speed is off by this if it pulls in another order than the fit.
fn one_pull(params: &Params) -> f32 {
    gravity(params) / f32::from(params.tick_rate)
}

fn other_take_off(params: &Params) -> f32 {
    take_off(params) + if params.take_off_gravity { -one_pull(params) } else { one_pull(params) }
}

/// The acceleration that reaches top speed in `time`.
fn rate(params: &Params, time: f32) -> f32 {
    if time > 0.0 { params.max_speed / time } else { 0.0 }
}

/// `own` is the air's own time, and `ground` the one that air control scales.
fn air_time(params: &Params, own: f32, ground: f32) -> f32 {
    match own {
        0.0 if params.air_control != 1.0 => ground / params.air_control,
        own => own,
    }
}

fn cut(params: &Params) -> f32 {
    let has_share =
        matches!(params.cut_style, CutStyle::Multiply | CutStyle::Clamp | CutStyle::Subtract);
    when(has_share, params.jump_cut)
}

fn when(holds: bool, value: f32) -> f32 {
    if holds { value } else { 0.0 }
}

macro_rules! quantities {
    ($($name:literal: $kind:ident, $words:literal, |$p:ident, $v:ident| $get:expr, $set:expr;)*) => {
        /// They are set in this order, since a later one may depend on an earlier one.
        pub static QUANTITIES: &[Quantity] = &[$(Quantity {
            name: $name,
            kind: Dimension::$kind,
            words: $words,
            get: |$p| $get,
            set: |$p, $v| $set,
        }),*];
    };
}

quantities! {
    "max_speed": Speed, "speed|spd|vel|velocity|pace + run running move movement moving walk walking max top x horizontal ground",
        |p, v| p.max_speed, {
        // Accelerations are the game's own numbers, so the times grow with the speed.
        let more = v / p.max_speed;
        for time in [&mut p.accel_time, &mut p.decel_time, &mut p.air_accel_time, &mut p.air_decel_time] { *time *= more; }
        p.max_speed = v;
    };
    "take_off_speed": Speed, "jump|leap|hop + speed spd vel velocity force power strength impulse y vy initial max amount",
        |p, v| take_off(p), set_jump(p, v, gravity(p));
    "take_off_speed_other_order": Speed, "jump|leap|hop + speed spd vel velocity force power strength impulse y vy initial max amount",
        |p, v| other_take_off(p), set_jump(p, take_off(p) + v - other_take_off(p), gravity(p));
    "gravity": Acceleration, "gravity|grav + scale y force strength acc accel acceleration jump rise up",
        |p, v| gravity(p), set_jump(p, take_off(p), v);
    "jump_height": Length, "jump height + max",
        |p, v| p.jump_height, p.jump_height = v;
    "time_to_apex": Time, "apex|peak|rise time|duration|seconds + jump to",
        |p, v| p.time_to_apex(), p.to_apex = ToApex::Time(v);
    "fall_gravity": Acceleration, "fall|falling|down gravity|grav +",
        |p, v| when(p.fall_multiplier != 1.0, gravity(p) * p.fall_multiplier), p.fall_multiplier = v / gravity(p);
    "fall_multiplier": Ratio, "fall|falling multiplier|mult|factor|scale + gravity",
        |p, v| when(p.fall_multiplier != 1.0, p.fall_multiplier), p.fall_multiplier = v;
    "max_fall_speed": Speed, "fall|falling|terminal speed|spd|vel|velocity|max + y limit",
        |p, v| when(p.max_fall_speed < 500.0, p.max_fall_speed), p.max_fall_speed = v;
    "acceleration": Acceleration, "acc|accel|acceleration + run move walk ground x rate speed",
        |p, v| when(!p.ease_accel, rate(p, p.accel_time)), p.accel_time = p.max_speed / v;
    "deceleration": Acceleration, "dec|decel|deceleration|deaccel|deacceleration|friction|drag|brake|braking + run move walk ground x rate speed",
        |p, v| when(!p.ease_decel, rate(p, p.decel_time)), p.decel_time = p.max_speed / v;
    "air_acceleration": Acceleration, "air acc|accel|acceleration + rate",
        |p, v| rate(p, air_time(p, p.air_accel_time, p.accel_time)), p.air_accel_time = p.max_speed / v;
    "air_deceleration": Acceleration, "air dec|decel|deceleration|deaccel|deacceleration|friction|drag|brake|braking|resistance + rate",
        |p, v| rate(p, air_time(p, p.air_decel_time, p.decel_time)), p.air_decel_time = p.max_speed / v;
    "accel_time": Time, "acc|accel|acceleration time + run ground",
        |p, v| p.accel_time, p.accel_time = v;
    "decel_time": Time, "dec|decel|deceleration|deaccel|deacceleration|friction|drag|brake|braking|stop time + run ground",
        |p, v| p.decel_time, p.decel_time = v;
    "air_accel_time": Time, "air acc|accel|acceleration time +",
        |p, v| air_time(p, p.air_accel_time, p.accel_time), p.air_accel_time = v;
    "accel_weight": Frequency, "acc|accel|acceleration + lerp weight smoothing",
        |p, v| when(p.ease_accel && p.accel_time > 0.0, 1.0 / p.accel_time), p.accel_time = 1.0 / v;
    "decel_weight": Frequency, "dec|decel|deceleration|deaccel|deacceleration|friction|drag|brake|braking + lerp weight smoothing ground",
        |p, v| when(p.ease_decel && p.decel_time > 0.0, 1.0 / p.decel_time), p.decel_time = 1.0 / v;
    "air_control": Ratio, "air control + factor multiplier",
        |p, v| when(p.air_control != 1.0, p.air_control), p.air_control = v;
    "air_speed": Speed, "air speed|spd|vel|velocity + max move",
        |p, v| p.air_speed, p.air_speed = v;
    "turn_boost": Ratio, "turn|skid + boost multiplier factor",
        |p, v| when(p.turn_boost != 1.0, p.turn_boost), p.turn_boost = v;
    "jump_cut": Ratio, "cut|release|short + jump hop multiplier mult factor damping",
        |p, v| cut(p), p.jump_cut = v;
    "cut_speed": Speed, "cut|release|short|min + jump hop speed vel velocity y",
        |p, v| when(p.cut_style != CutStyle::Multiply, cut(p) * take_off(p)), p.jump_cut = v / take_off(p);
    "cut_speed_after_gravity": Speed, "cut|release|short|min + jump hop speed vel velocity y",
        |p, v| when(p.cut_style == CutStyle::Clamp, cut(p) * take_off(p) - one_pull(p)), p.jump_cut = (v + one_pull(p)) / take_off(p);
    "cut_gravity": Ratio, "cut|low|release multiplier|mult|factor|gravity + jump",
        |p, v| when(p.cut_style == CutStyle::Gravity, p.cut_gravity), p.cut_gravity = v;
    "apex_multiplier": Ratio, "apex|hang multiplier|mult|factor|gravity + jump",
        |p, v| when(p.apex_multiplier != 1.0, p.apex_multiplier), p.apex_multiplier = v;
    "coyote_time": Window, "coyote|grace + time frames ticks ms duration jump max",
        |p, v| p.coyote_time, p.coyote_time = v;
    "buffer_time": Window, "buffer + jump input time frames ticks ms duration max",
        |p, v| p.buffer_time, p.buffer_time = v;
    "air_jump_speed": Speed, "double|air|second jump + speed vel velocity force power strength",
        |p, v| when(p.air_jumps > 0, take_off(p) * p.air_jump_scale.sqrt()), p.air_jump_scale = (v / take_off(p)).powi(2);
    "air_jump_share": Ratio, "double|air|second jump multiplier|mult|factor|scale +",
        |p, v| when(p.air_jumps > 0, p.air_jump_scale.sqrt()), p.air_jump_scale = v * v;
    "wall_jump_speed": Speed, "wall jump push|x|horizontal + speed vel velocity force",
        |p, v| when(p.has_wall_jump(), p.wall_jump_speed), p.wall_jump_speed = v;
    "wall_slide_speed": Speed, "wall slide + speed vel velocity max",
        |p, v| p.wall_slide_speed, p.wall_slide_speed = v;
}

pub fn find(name: &str) -> Option<&'static Quantity> {
    QUANTITIES.iter().find(|quantity| quantity.name == name)
}

impl Quantity {
    /// Whether `words` have all that a name of this quantity needs.
    pub fn is_suggested_by(&self, words: &[String]) -> bool {
        let needed = self.words.split('+').next().unwrap_or_default();
        needed
            .split_whitespace()
            .all(|group| group.split('|').any(|own| words.iter().any(|word| word == own)))
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.split([' ', '|']).any(|own| own == word)
    }
}

/// What the units of a game come to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub pixels_per_tile: f32,
    pub tick_rate: f32,
}

impl Dimension {
    /// The units that it may be written in, the likeliest first.
    pub fn units(self) -> &'static [&'static str] {
        match self {
            Self::Ratio => &[""],
            Self::Length => &["px", "tiles"],
            Self::Speed => &["px/s", "px/tick", "tiles/s", "tiles/tick"],
            Self::Acceleration => {
                &["px/s/s", "px/s/tick", "px/tick/tick", "tiles/s/s", "tiles/s/tick"]
            }
            Self::Time | Self::Window => &["s", "ticks", "ms"],
            Self::Frequency => &["1/s", "1/tick"],
        }
    }
}

impl Scale {
    /// What to multiply tiles and seconds by to get `unit`. A unit that is a number, as in `980 px/s/s`,
    /// is for a multiple of that much.
    pub fn factor(self, unit: &str) -> Option<f32> {
        let (size, unit) = unit
            .split_once(' ')
            .map_or(Some((1.0, unit)), |(size, unit)| Some((size.parse().ok()?, unit)))?;
        let mut parts = unit.split('/');
        let top = match parts.next()? {
            "" | "1" | "tiles" | "s" => 1.0,
            "px" => self.pixels_per_tile,
            "ticks" => self.tick_rate,
            "ms" => 1000.0,
            _ => return None,
        };
        parts.try_fold(top / size, |factor, part| match part {
            "s" => Some(factor),
            "tick" => Some(factor / self.tick_rate),
            _ => None,
        })
    }
}
