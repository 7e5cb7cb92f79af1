//! Numbers and ranges as people type them.

use anyhow::{Context, bail, ensure};

use crate::sim::dial::Kind;
use crate::sim::params::{self, Param};

/// The largest window that is ever measured on one side of a press.
pub const LARGEST_WINDOW: usize = 60;

const MOST_VALUES: usize = 1000;

/// One parameter, and the values to try it at.
pub struct Axis {
    pub param: Param,
    pub values: Vec<f32>,
}

pub fn pixels_per_tile(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|number| (0.001..=100_000.0).contains(number))
        .ok_or("give a number from 0.001 to 100000")
}

pub fn window(text: &str) -> Result<usize, String> {
    let ticks = text.parse().ok().filter(|ticks| (1..=LARGEST_WINDOW).contains(ticks));
    ticks.ok_or_else(|| format!("give a number of ticks from 1 to {LARGEST_WINDOW}"))
}

impl Axis {
    /// Without a step, it takes the slider's, or a multiple that gives about `usual_count` values.
    pub fn parse(text: &str, usual_count: usize) -> anyhow::Result<Self> {
        let (key, range) = text.split_once('=').unwrap_or_default();
        let param = params::find(key)?;
        let Kind::Number { slider, .. } = param.kind else {
            bail!("`{}` is no number, so it has no range", param.key)
        };
        let (range, step) =
            range.split_once(':').map_or((range, None), |(range, step)| (range, Some(step)));
        let (from, to) = range.split_once("..").context("write a range as KEY=FROM..TO")?;
        // The decimal digits are kept, so that the values read as they were typed.
        let decimal = |number: f32| number.to_string().parse::<f64>();
        let (from, to) = (decimal(param.parse(from)?)?, decimal(param.parse(to)?)?);
        let (low, high) = (from.min(to), from.max(to));
        let notch = decimal(slider.step)?;
        let step = match step {
            Some(step) => step
                .parse()
                .ok()
                .filter(|&step: &f64| step > 0.0)
                .context("the step must be a number above 0")?,
            None => notch * ((high - low) / notch / usual_count as f64 - 1e-9).ceil().max(1.0),
        };
        let count = ((high - low) / step - 1e-6).ceil().max(0.0);
        ensure!(
            count < MOST_VALUES as f64,
            "that is more than {MOST_VALUES} values; give a larger step"
        );
        let value =
            |index: usize| (((low + index as f64 * step).min(high) * 1e9).round() / 1e9) as f32;
        let values: Vec<_> = (0..=count as usize).map(value).collect();
        for value in &values {
            param.parse(&value.to_string())?;
        }
        Ok(Self { param, values })
    }
}
