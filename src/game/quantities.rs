//! The numbers that a game may have for a feel, each described once. All are in tiles and seconds.

use crate::sim::{CutStyle, Params, ToApex};

pub struct Quantity {
    /// What `feellab.toml` calls it.
    pub name: &'static str,
    pub kind: Dimension,
    /// The parameters whose changes it carries.
    pub keys: &'static [&'static str],
    /// Parts of the names that people give it. Any that starts with `-` rules a name out.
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
    ($($name:literal: $kind:ident, $keys:expr, $words:literal, |$p:ident, $v:ident| $get:expr, $set:expr;)*) => {
        /// Of two that fit one number as well, the earlier has it.
        pub static QUANTITIES: &[Quantity] = &[$(Quantity {
            name: $name,
            kind: Dimension::$kind,
            keys: &$keys,
            words: $words,
            get: |$p| $get,
            set: |$p, $v| $set,
        }),*];
    };
}

const JUMP: [&str; 3] = ["jump_height", "time_to_apex", "distance_to_apex"];

quantities! {
    "max_speed": Speed, ["max_speed"], "speed run move walk vel -jump -fall -air -wall -dash -climb -slid -anim", |p, v| p.max_speed, {
        // Accelerations are the game's own numbers, so the times grow with the speed.
        let more = v / p.max_speed;
        for time in [&mut p.accel_time, &mut p.decel_time, &mut p.air_accel_time, &mut p.air_decel_time] { *time *= more; }
        p.max_speed = v;
    };
    "take_off_speed": Speed, JUMP, "jump hop impulse -wall -double -air -cut -min", |p, v| take_off(p), set_jump(p, v, gravity(p));
    "take_off_speed_other_order": Speed, JUMP, "jump hop impulse -wall -double -air -cut -min", |p, v| other_take_off(p), set_jump(p, take_off(p) + v - other_take_off(p), gravity(p));
    "gravity": Acceleration, JUMP, "grav -fall", |p, v| gravity(p), set_jump(p, take_off(p), v);
    "jump_height": Length, JUMP, "jump height -min -wall", |p, v| p.jump_height, p.jump_height = v;
    "time_to_apex": Time, JUMP, "apex peak rise -fall -desc", |p, v| p.time_to_apex(), p.to_apex = ToApex::Time(v);
    "fall_gravity": Acceleration, ["fall_multiplier"], "fall grav down", |p, v| when(p.fall_multiplier != 1.0, gravity(p) * p.fall_multiplier), p.fall_multiplier = v / gravity(p);
    "fall_multiplier": Ratio, ["fall_multiplier"], "fall grav down", |p, v| when(p.fall_multiplier != 1.0, p.fall_multiplier), p.fall_multiplier = v;
    "max_fall_speed": Speed, ["max_fall_speed"], "fall terminal velocity.y vy -jump -wall", |p, v| when(p.max_fall_speed < 500.0, p.max_fall_speed), p.max_fall_speed = v;
    "acceleration": Acceleration, ["accel_time"], "acc -air -dec -deac", |p, v| when(!p.ease_accel, rate(p, p.accel_time)), p.accel_time = p.max_speed / v;
    "deceleration": Acceleration, ["decel_time"], "dec deac fric drag stop brak -air", |p, v| when(!p.ease_decel, rate(p, p.decel_time)), p.decel_time = p.max_speed / v;
    "air_acceleration": Acceleration, ["air_accel_time", "air_control"], "air acc -fric -resist -drag -dec", |p, v| rate(p, air_time(p, p.air_accel_time, p.accel_time)), p.air_accel_time = p.max_speed / v;
    "air_deceleration": Acceleration, ["air_decel_time", "air_control"], "air fric resist drag dec", |p, v| rate(p, air_time(p, p.air_decel_time, p.decel_time)), p.air_decel_time = p.max_speed / v;
    "accel_time": Time, ["accel_time"], "acc -air -dec", |p, v| p.accel_time, p.accel_time = v;
    "decel_time": Time, ["decel_time"], "dec fric stop -air", |p, v| p.decel_time, p.decel_time = v;
    "air_accel_time": Time, ["air_accel_time", "air_control"], "air acc -dec", |p, v| air_time(p, p.air_accel_time, p.accel_time), p.air_accel_time = v;
    "accel_weight": Frequency, ["accel_time"], "acc lerp smooth weight -air", |p, v| when(p.ease_accel && p.accel_time > 0.0, 1.0 / p.accel_time), p.accel_time = 1.0 / v;
    "decel_weight": Frequency, ["decel_time"], "dec fric drag lerp -air", |p, v| when(p.ease_decel && p.decel_time > 0.0, 1.0 / p.decel_time), p.decel_time = 1.0 / v;
    "air_control": Ratio, ["air_control"], "air", |p, v| when(p.air_control != 1.0, p.air_control), p.air_control = v;
    "air_speed": Speed, ["air_speed"], "air speed -jump", |p, v| p.air_speed, p.air_speed = v;
    "turn_boost": Ratio, ["turn_boost"], "turn skid", |p, v| when(p.turn_boost != 1.0, p.turn_boost), p.turn_boost = v;
    "jump_cut": Ratio, ["jump_cut"], "cut release short jump velocity.y vy", |p, v| cut(p), p.jump_cut = v;
    "cut_speed": Speed, ["jump_cut"], "cut release short min jump velocity.y vy", |p, v| when(p.cut_style != CutStyle::Multiply, cut(p) * take_off(p)), p.jump_cut = v / take_off(p);
    "cut_speed_after_gravity": Speed, ["jump_cut"], "cut release short min jump velocity.y vy", |p, v| when(p.cut_style == CutStyle::Clamp, cut(p) * take_off(p) - one_pull(p)), p.jump_cut = (v + one_pull(p)) / take_off(p);
    "cut_gravity": Ratio, ["cut_gravity"], "cut low release grav", |p, v| when(p.cut_style == CutStyle::Gravity, p.cut_gravity), p.cut_gravity = v;
    "apex_multiplier": Ratio, ["apex_multiplier"], "apex hang", |p, v| when(p.apex_multiplier != 1.0, p.apex_multiplier), p.apex_multiplier = v;
    "coyote_time": Window, ["coyote_time"], "coyote grace ledge hang", |p, v| p.coyote_time, p.coyote_time = v;
    "buffer_time": Window, ["buffer_time"], "buffer request queue -slide -dash -attack", |p, v| p.buffer_time, p.buffer_time = v;
    "air_jump_speed": Speed, ["air_jump_scale"], "double air second", |p, v| when(p.air_jumps > 0, take_off(p) * p.air_jump_scale.sqrt()), p.air_jump_scale = (v / take_off(p)).powi(2);
    "air_jump_share": Ratio, ["air_jump_scale"], "double air jump velocity.y -grav", |p, v| when(p.air_jumps > 0, p.air_jump_scale.sqrt()), p.air_jump_scale = v * v;
    "wall_jump_speed": Speed, ["wall_jump_speed"], "wall", |p, v| when(p.has_wall_jump(), p.wall_jump_speed), p.wall_jump_speed = v;
    "wall_slide_speed": Speed, ["wall_slide_speed"], "wall slide", |p, v| p.wall_slide_speed, p.wall_slide_speed = v;
}

pub fn find(name: &str) -> Option<&'static Quantity> {
    QUANTITIES.iter().find(|quantity| quantity.name == name)
}

impl Quantity {
    /// How well a name suits it: the number of its words in `text`, or nothing if one rules it out.
    pub fn suits(&self, text: &str) -> Option<usize> {
        let text = text.to_lowercase();
        let words = self.words.split(' ');
        let is_ruled_out =
            words.clone().filter_map(|word| word.strip_prefix('-')).any(|word| text.contains(word));
        (!is_ruled_out).then(|| words.filter(|word| text.contains(word)).count())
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
