//! Where a trace from the user's game leaves ours, and which usual mistake would explain that.

use crate::formats::Script;
use crate::formats::trace::Row;
use crate::sim::params;
use crate::sim::{Controller, Frame, Level};

/// Each mistake as the parameter that makes it.
const MISTAKES: &[(&str, &str, &str)] = &[
    ("Euler integration", "integrator", "euler"),
    ("averaged integration, where the preset has Euler", "integrator", "average"),
    ("a missing jump cut", "cut_style", "none"),
    ("missing coyote time", "coyote_time", "0"),
    ("a missing jump buffer", "buffer_time", "0"),
    ("missing corner correction", "corner_correction", "0"),
    ("a missing apex hang", "apex_multiplier", "1"),
    ("a missing fall multiplier", "fall_multiplier", "1"),
    ("a missing air jump", "air_jumps", "0"),
    ("an air jump as high as a floor jump", "air_jump_scale", "1"),
    ("a missing wall jump", "wall_jump_height", "0"),
    ("no lock on steering after a wall jump", "wall_jump_lock", "0"),
    ("a wall jump that needs the wall touched", "wall_reach", "0"),
    ("missing coyote time on walls", "wall_coyote_time", "0"),
    ("a missing wall slide", "wall_slide_speed", "0"),
    ("a missing dash", "dashes", "0"),
    ("dashes that never run out", "dashes", "10000"),
    ("a dash that keeps all its speed", "dash_end", "1"),
    ("a dash that ends at rest", "dash_end", "0"),
    ("a missing dash cooldown", "dash_cooldown", "0"),
    ("a dash that only goes sideways", "dash_aim", "sideways"),
    ("a missing run button", "sprint_multiplier", "1"),
    ("no extra height from a running jump", "speed_jump_bonus", "0"),
    ("no extra speed from a jump", "jump_boost", "0"),
    ("extra speed that is lost at the usual rate", "overspeed_drag", "1"),
    ("a missing fast fall", "fast_fall", "1"),
    ("no dropping through one-way floors", "drop_through", "false"),
    ("missing ledge assist", "ledge_assist", "0"),
    ("a jump that does not keep a platform's speed", "platform_momentum", "0"),
    ("a jump that keeps a platform's speed", "platform_momentum", "1"),
    ("missing slope drag", "slope_drag", "0"),
];

/// Tried first, since the rates next to one of these may fit a short trace as well.
const USUAL_RATES: [u32; 10] = [50, 60, 30, 120, 144, 240, 100, 75, 90, 165];

/// A run of ours, to hold a trace against. Both are taken relative to the trace's first row.
#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    pub level: &'a Level,
    pub script: &'a Script,
    pub controller: Controller,
    /// In tiles, with y up. Rows after the script's end are not compared.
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

fn place(frame: &Frame) -> [f64; 2] {
    [frame.state.x, frame.state.y].map(f64::from)
}

/// What an offset of the trace's ticks is, in words.
pub fn describe_offset(offset: i64) -> String {
    let size = offset.abs();
    let way = if offset > 0 { "high" } else { "low" };
    format!(
        "tick numbers in your log that are {size} too {way} (tick 0 should be the position before any input)"
    )
}

impl Comparison<'_> {
    /// Nothing, if the script does not run under these numbers.
    pub fn pairs(&self) -> Option<impl Iterator<Item = Pair>> {
        let mut frames = (0..).zip(self.frames()?);
        let mut origins = None;
        Some(self.trace.iter().map_while(move |row| {
            let (tick, frame) = frames.find(|(tick, _)| *tick == row.tick)?;
            let places = [place(&frame), row.position];
            let origins = *origins.get_or_insert(places);
            let [ours, theirs] =
                [0, 1].map(|side| [0, 1].map(|axis| places[side][axis] - origins[side][axis]));
            Some(Pair { tick, frame, ours, theirs })
        }))
    }

    fn matches(&self) -> bool {
        self.pairs().is_some_and(|mut pairs| pairs.all(|pair| pair.gap() <= self.tolerance))
    }

    /// By how many ticks the trace's numbers are too high, if taking that off makes every row match.
    /// The nearest such number wins. A trace that hardly moves would match anywhere, and has none.
    pub fn offset(&self) -> Option<i64> {
        let (first, last) = (self.trace.first()?, self.trace.last()?);
        let shift = |from: [f64; 2], to: [f64; 2]| [0, 1].map(|axis| to[axis] - from[axis]);
        let is_near =
            |a: [f64; 2], b: [f64; 2]| shift(a, b).iter().all(|gap| gap.abs() <= self.tolerance);
        if self.trace.iter().all(|row| is_near(row.position, first.position)) {
            return None;
        }
        let ours: Vec<_> = self.frames()?.map(|frame| place(&frame)).collect();
        let fits_from = |&start: &usize| {
            // The last row goes first, since it rules out most places at once.
            self.trace.iter().rev().all(|row| {
                let own = shift(ours[start], ours[start + row.tick - first.tick]);
                is_near(own, shift(first.position, row.position))
            })
        };
        let starts = 0..ours.len().saturating_sub(last.tick - first.tick);
        let start = starts.filter(fits_from).min_by_key(|start| start.abs_diff(first.tick))?;
        Some(first.tick as i64 - start as i64).filter(|&offset| offset != 0)
    }

    /// Ours, from the one before the first tick.
    fn frames(&self) -> Option<impl Iterator<Item = Frame>> {
        let start = self.script.retune(0, &self.controller).ok()?.spawn_state(self.level);
        let played = self.script.play(&self.controller, self.level).ok()?;
        Some([Frame::start(start)].into_iter().chain(played))
    }

    /// Every known mistake that, made alone and run, gives the whole trace.
    pub fn explanations(&self) -> Vec<String> {
        let params = *self.controller.params();
        let rate = self.controller.tick_rate();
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
        found.extend(self.offset().map(describe_offset));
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
        if scale.is_normal() && (scale - 1.0).abs() > 0.01 && (is_scaled(1.0) || is_scaled(-1.0)) {
            found.push(format!(
                "all lengths {scale:.2} times as large (see --pixels-per-tile and --y-down)"
            ));
        }
        found
    }
}
