//! A figure to meet, as people type it.

use anyhow::{Context, bail, ensure};

use crate::analysis::measure::numeric_figures;
use crate::sim::dial::did_you_mean;

/// Parameters that people know from their own game as they know its gravity.
const SPEEDS: [&str; 2] = ["max_speed", "max_fall_speed"];

/// The key, and the value in tiles.
pub fn parse_request(text: &str, pixels_per_tile: f32) -> anyhow::Result<(&'static str, f32)> {
    let (key, value) =
        text.split_once('=').context("write a target as key=value, as in peak_height=4")?;
    let known = || numeric_figures().map(|figure| figure.key).chain(SPEEDS);
    let Some(key) = known().find(|known| known.eq_ignore_ascii_case(key.trim())) else {
        let label = if key == "jump_height" { "peak" } else { key };
        let labelled = numeric_figures().find(|figure| figure.label == label);
        let fix = did_you_mean(labelled.map_or(key, |figure| figure.key), known());
        bail!(
            "unknown target `{key}`{}",
            if fix.is_empty() { "; --help lists them" } else { &fix }
        );
    };
    let mut value: f32 = value
        .trim()
        .parse()
        .ok()
        .filter(|value: &f32| value.is_finite())
        .context("the value must be a number")?;
    // Engines disagree about which way is up.
    if matches!(key, "gravity" | "take_off_speed" | "max_fall_speed") {
        value = value.abs();
    }
    let is_time = key.ends_with("_ms");
    ensure!(value > 0.0 || (is_time && value == 0.0), "the value must be above 0");
    ensure!(!is_time || value <= 10_000.0, "a time can be 10000 ms at most");
    Ok((key, if is_time { value } else { value / pixels_per_tile }))
}
