//! Where a trace from the user's game leaves ours, and which usual mistake would explain that.

use crate::formats::Script;
use crate::formats::trace::Row;
use crate::sim::params;
use crate::sim::{Controller, Frame, Level};

/// Each mistake as the parameter that makes it.
const MISTAKES: [(&str, &str, &str); 8] = [
    ("Euler integration", "integrator", "euler"),
    ("averaged integration, where the preset has Euler", "integrator", "average"),
    ("a missing jump cut", "cut_style", "none"),
    ("missing coyote time", "coyote_time", "0"),
    ("a missing jump buffer", "buffer_time", "0"),
    ("missing corner correction", "corner_correction", "0"),
    ("a missing apex hang", "apex_multiplier", "1"),
    ("a missing fall multiplier", "fall_multiplier", "1"),
];

/// Tried first, since the rates next to one of these may fit a short trace as well.
const USUAL_RATES: [u32; 10] = [50, 60, 30, 120, 144, 240, 100, 75, 90, 165];

/// A run of ours, to hold a trace against. Both are taken relative to the trace's first row.
#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    pub level: &'a Level,
    pub script: &'a Script,
    pub controller: Controller,
    /// In tiles, with y up, and within the script's ticks.
    pub trace: &'a [Row],
    pub tolerance: f64,
}

/// One row of the trace beside our frame for its tick.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub tick: usize,
    pub frame: Frame,
    pub ours: [f64; 2],
    pub theirs: [f64; 2],
}

impl Pair {
    pub fn gap(&self) -> f64 {
        (self.ours[0] - self.theirs[0]).abs().max((self.ours[1] - self.theirs[1]).abs())
    }
}

impl Comparison<'_> {
    /// Nothing, if the script does not run under these numbers.
    pub fn pairs(&self) -> Option<impl Iterator<Item = Pair>> {
        let start =
            Frame::start(self.script.retune(0, &self.controller).ok()?.spawn_state(self.level));
        let mut frames = (0..)
            .zip([start].into_iter().chain(self.script.play(&self.controller, self.level).ok()?));
        let mut origins = None;
        Some(self.trace.iter().map_while(move |row| {
            let (tick, frame) = frames.find(|(tick, _)| *tick == row.tick)?;
            let places = [[frame.state.x, frame.state.y].map(f64::from), row.position];
            let origins = *origins.get_or_insert(places);
            let [ours, theirs] =
                [0, 1].map(|side| [0, 1].map(|axis| places[side][axis] - origins[side][axis]));
            Some(Pair { tick, frame, ours, theirs })
        }))
    }

    fn matches(&self) -> bool {
        self.pairs().is_some_and(|mut pairs| pairs.all(|pair| pair.gap() <= self.tolerance))
    }

    /// Every known mistake that, made alone and run, gives the whole trace.
    pub fn explanations(&self) -> Vec<String> {
        let (params, rate) = (*self.controller.params(), self.controller.tick_rate());
        let is_made = |&&(_, key, value): &&(&str, &str, &str)| {
            let mut params = params;
            let (Ok(()), Ok(param)) = (params.set(key, value), params::find(key)) else {
                return false;
            };
            let script = &self.script.clone().without_sets_of(param);
            Controller::with_tick_rate(params, rate)
                .is_ok_and(|controller| Comparison { script, controller, ..*self }.matches())
        };
        let mut found: Vec<_> =
            MISTAKES.iter().filter(is_made).map(|(name, ..)| (*name).to_owned()).collect();

        let runs_at = |&rate: &u32| {
            Controller::with_tick_rate(params, rate)
                .is_ok_and(|controller| Self { controller, ..*self }.matches())
        };
        found.extend(
            USUAL_RATES
                .into_iter()
                .chain(10..=1000)
                .find(runs_at)
                .map(|other| format!("a tick rate of {other} Hz, not {rate}")),
        );

        let changed = |change: &dyn Fn(&Row) -> Row| {
            Comparison { trace: &self.trace.iter().map(change).collect::<Vec<_>>(), ..*self }
                .matches()
        };
        if changed(&|row| Row { position: [row.position[0], -row.position[1]], ..*row }) {
            found.push("y running the other way (see --y-down)".to_owned());
        }
        if changed(&|row| Row { tick: row.tick + 1, ..*row }) {
            found.push("ticks that are numbered one too low: 0 is before any input".to_owned());
        }
        let length = |side: fn(Pair) -> [f64; 2]| {
            self.pairs().into_iter().flatten().flat_map(side).map(f64::abs).sum::<f64>()
        };
        let scale = length(|pair| pair.theirs) / length(|pair| pair.ours);
        let is_scaled = |up: f64| {
            changed(&|row| Row {
                position: [row.position[0] / scale, up * row.position[1] / scale],
                ..*row
            })
        };
        if (scale - 1.0).abs() > 0.01 && (is_scaled(1.0) || is_scaled(-1.0)) {
            found.push(format!(
                "all lengths {scale:.2} times as large (see --pixels-per-tile and --y-down)"
            ));
        }
        found
    }
}
