//! The numbers that make a feel, each described once in [`PARAMS`].

mod choices;
mod groups;
mod table;

pub use choices::{CutStyle, DashAim, Integrator, ToApex};
pub(crate) use groups::{Group, Move};
pub(crate) use table::PARAMS;
pub use table::Params;

use super::dial::Audience;
use super::dial::{Dial, ParamError, did_you_mean};

/// No speed passes this, in tiles a second.
pub(crate) const SPEED_LIMIT: f32 = 500.0;

impl Params {
    /// Sets one parameter by the key and value that `presets.toml` would use.
    ///
    /// # Errors
    /// If the key is unknown or the value is out of its range.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), ParamError> {
        let param = find(key)?;
        (param.set)(self, param.parse(value)?);
        Ok(())
    }

    pub(crate) fn time_to_apex(&self) -> f32 {
        match self.to_apex {
            ToApex::Time(time) => time,
            ToApex::Distance(distance) => distance / self.max_speed,
        }
    }

    fn distance_to_apex(&self) -> f32 {
        match self.to_apex {
            ToApex::Time(time) => time * self.max_speed,
            ToApex::Distance(distance) => distance,
        }
    }

    /// The same feel without coyote time on floors or walls, buffer, corner correction or ledge assist.
    pub(crate) fn unforgiving(self) -> Self {
        Self {
            coyote_time: 0.0,
            buffer_time: 0.0,
            corner_correction: 0.0,
            ledge_assist: 0.0,
            wall_coyote_time: 0.0,
            ..self
        }
    }

    /// The top speed with the run button held.
    pub(crate) fn sprint_speed(&self) -> f32 {
        (self.max_speed * self.sprint_multiplier).min(SPEED_LIMIT)
    }

    pub(crate) fn has_sprint(&self) -> bool {
        self.sprint_multiplier != 1.0
    }

    pub(crate) fn has_wall_jump(&self) -> bool {
        self.wall_jump_height > 0.0
    }

    pub(crate) fn uses_walls(&self) -> bool {
        self.has_wall_jump() || self.has_wall_slide()
    }

    pub(crate) fn has_wall_slide(&self) -> bool {
        self.wall_slide_speed > 0.0 || self.wall_slide_gravity != 1.0
    }

    pub(crate) fn has_dash(&self) -> bool {
        self.dashes > 0
    }

    /// Whether up and down aim a dash.
    pub(crate) fn has_aimed_dash(&self) -> bool {
        self.has_dash() && self.dash_aim == DashAim::Eight
    }

    /// Whether `param` is given, and not worked out from its twin.
    pub(crate) fn states(&self, param: Param) -> bool {
        match self.to_apex {
            ToApex::Time(_) => param.key != DISTANCE_TO_APEX,
            ToApex::Distance(_) => param.key != TIME_TO_APEX,
        }
    }

    /// Whether `param` has any effect under the present cut style, and with the moves that are on.
    pub(crate) fn uses(&self, param: Param) -> bool {
        match param.key {
            "jump_cut" => {
                matches!(self.cut_style, CutStyle::Multiply | CutStyle::Clamp | CutStyle::Subtract)
            }
            "cut_gravity" => self.cut_style == CutStyle::Gravity,
            "sustain_time" | "min_sustain_time" | "sustain_cut" => {
                self.cut_style == CutStyle::Sustain
            }
            _ => param.group.as_move().is_none_or(|own| own.is_on(self) || own.has_switch(param)),
        }
    }

    /// Whether `param` is an advanced one that is at its default.
    pub(crate) fn spares(&self, param: Param) -> bool {
        param.audience == Audience::Advanced && !self.changes(&Self::TIGHT, param)
    }

    /// Every parameter except the apex key that is derived.
    pub(crate) fn stated(self) -> impl Iterator<Item = Param> {
        PARAMS.iter().filter(move |param| self.states(param))
    }

    /// Whether `param` has to be set to turn `base` into `self`.
    pub(crate) fn changes(&self, base: &Self, param: Param) -> bool {
        self.states(param) && (!base.states(param) || (param.get)(self) != (param.get)(base))
    }

    pub(crate) fn changes_from(self, base: Self) -> impl Iterator<Item = Param> {
        PARAMS.iter().filter(move |param| self.changes(&base, param))
    }

    /// Takes the value of `param` from `source`, in the form that `source` gives it.
    pub(crate) fn copy(&mut self, param: Param, source: &Self) {
        if twin(param.key).is_some() {
            self.to_apex = source.to_apex;
        } else {
            (param.set)(self, (param.get)(source));
        }
    }
}

impl Default for Params {
    fn default() -> Self {
        Self::TIGHT
    }
}

pub(crate) type Param = &'static Dial<Params>;

pub(crate) const TICK_RATE_KEY: &str = "tick_rate";
pub(crate) const TIME_TO_APEX: &str = "time_to_apex";
pub(crate) const DISTANCE_TO_APEX: &str = "distance_to_apex";

/// The key that `key` replaces when it is set.
pub(crate) fn twin(key: &str) -> Option<&'static str> {
    match key {
        TIME_TO_APEX => Some(DISTANCE_TO_APEX),
        DISTANCE_TO_APEX => Some(TIME_TO_APEX),
        _ => None,
    }
}

pub(crate) fn find(key: &str) -> Result<Param, ParamError> {
    let key = key.trim();
    PARAMS.iter().find(|param| param.key.eq_ignore_ascii_case(key)).ok_or_else(|| {
        let fix = did_you_mean(key, PARAMS.iter().map(|param| param.key));
        ParamError::new(&[], format!("unknown key `{key}`{fix}"))
    })
}
