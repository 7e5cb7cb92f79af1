//! Keeping a recording exact under parameters that came after it was made.
//!
//! A recording opens by setting every parameter that its release had. It says nothing of later
//! ones, so those must be at their defaults, whatever the preset has.

use super::{Cue, Script};
use crate::sim::Params;
use crate::sim::params::{PARAMS, twin};

/// In format 1, a recording opens by setting at least this many of the first parameters.
const ALWAYS_SET: usize = 24;

/// If `script` opens as a recording does, sets the parameters that it leaves out to their defaults.
pub(super) fn complete(script: &mut Script) {
    let is_set = |key: &str| {
        script.sets_at(0).any(|(param, _)| param.key == key || twin(param.key) == Some(key))
    };
    if !PARAMS[..ALWAYS_SET].iter().all(|param| is_set(param.key)) {
        return;
    }
    let left_out = Params::TIGHT.stated().filter(|param| !is_set(param.key));
    let defaults = left_out.map(|param| Some((param, (param.get)(&Params::TIGHT))));
    let cues: Vec<_> = defaults.map(|set| Cue { set, ..script.cues[0] }).collect();
    script.cues.splice(..0, cues);
}
