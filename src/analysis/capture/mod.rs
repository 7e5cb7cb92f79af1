//! Finding the preset that moves as a real player does. Nothing here reads the player's code.
//!
//! Both ways of measuring come to takes, which are short stretches of motion. `on_course`
//! gets them by trials, and `from_log` finds them in a log. The same tests then look at them.

pub mod bench;
pub mod checkup;
pub mod course;
pub mod figures;
mod fitting;
pub mod from_log;
pub mod on_course;
mod stretches;
pub mod take;
mod techniques;
#[cfg(test)]
mod tests;

use derive_more::Display;

pub use techniques::{is_never_tested, is_window};

use crate::sim::params::{PARAMS, Param};
use crate::sim::{ParamError, Params, ToApex};

#[derive(Clone)]
pub struct Capture {
    pub params: Params,
    /// A sentence on how well the lab follows.
    pub evidence: String,
    /// What the player does, and the lab does not do in the same way.
    pub unfollowed: Vec<String>,
    pub unseen: Vec<Unseen>,
}

/// Something that a log had no case of, and the parameters that it would have shown.
#[derive(Clone, Copy)]
pub struct Unseen {
    pub what: &'static str,
    /// Each is a key, or the start of several.
    keys: &'static [&'static str],
}

impl Unseen {
    const CUT: Self =
        Self { what: "letting go of jump on the way up", keys: &["cut_", "jump_cut"] };
    const FALL_CAP: Self =
        Self { what: "a limit to the speed of a fall", keys: &["max_fall_speed"] };
    const AIR_PRESS: Self = Self { what: "an air jump", keys: &["air_jump"] };
    const LATE_PRESS: Self = Self { what: "coyote time", keys: &["coyote_time"] };
    const EARLY_PRESS: Self = Self { what: "a jump buffer", keys: &["buffer_time"] };
    const OTHER_MOVES: Self = Self {
        what: "wall moves, a dash or a run button",
        keys: &["wall_", "dash", "sprint_multiplier", "overspeed_drag", "speed_jump_bonus"],
    };
}

impl Capture {
    /// Whether a test looked at this parameter.
    pub fn saw(&self, param: Param) -> bool {
        let mut unseen = self.unseen.iter().flat_map(|unseen| unseen.keys);
        !is_never_tested(param) && !unseen.any(|start| param.key.starts_with(start))
    }
}

/// Why there is no preset.
#[derive(Debug, Display, PartialEq)]
pub enum Failure {
    #[display("the player never runs while left or right is held")]
    NeverRuns,
    #[display("the player never jumps from level ground")]
    NeverJumps,
    #[display("the player jumps, and does not come down while jump is held")]
    NeverLands,
    #[display(
        "the jumps meet something before their top, such as a ceiling; log some jumps in the open"
    )]
    NoWholeJump,
    #[display(
        "only {good} of its {all} {what} fit one character; log more play on open, level ground, \
         with each row written after the player has moved"
    )]
    TooLittleFits { what: &'static str, good: usize, all: usize },
    #[display("the lab cannot play such a character, so check --pixels-per-tile: {_0}")]
    OutOfRange(ParamError),
}

impl std::error::Error for Failure {}

/// Rounds each number to four digits, which is more than a take can tell.
pub fn tidy(mut params: Params) -> Params {
    let rate = f32::from(params.tick_rate);
    let rise = params.time_to_apex() * rate;
    // A jump that tops out on a tick counts that tick as rising or as falling, and must go on doing so.
    if params.fall_multiplier != 1.0 && (rise - rise.round()).abs() < 0.01 {
        let side = if rise < rise.round() { -0.0002 } else { 0.0002 };
        params.to_apex = ToApex::Time(rise.round() / rate + side);
    }
    for param in params.stated().filter(|param| param.kind.is_continuous()) {
        let value = (param.get)(&params);
        (param.set)(&mut params, format!("{value:.3e}").parse().unwrap_or(value));
    }
    // A fit can only come near to 0.
    for share in [&mut params.jump_cut, &mut params.dash_end] {
        if *share < 0.005 {
            *share = 0.0;
        }
    }
    // A number that is of no use goes back to its default, so that it is not written down.
    for param in PARAMS.iter().filter(|param| !params.uses(param)).collect::<Vec<_>>() {
        params.copy(param, &Params::TIGHT);
    }
    params
}
