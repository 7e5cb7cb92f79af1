//! `feellab fit`

use std::fmt::Write;
use std::process::ExitCode;

use anyhow::{Context, ensure};

use super::new_preset::NewPreset;
use super::numbers::{self, Numbers};
use crate::analysis::fit::{Fit, Request, fit, parse_request};
use crate::analysis::measure::{measure, numeric_figures};
use crate::formats::save::whole_preset;
use crate::formats::typed;
use crate::sim::Controller;

#[derive(clap::Args)]
pub struct Args {
    #[arg(
        required = true,
        value_name = "KEY=VALUE",
        help = "Figures to meet: peak_height, peak_ms, air_ms, tap_height, jump_distance, top_speed_ms, stop_ms, \
                turn_ms, gravity, take_off_speed, max_speed, max_fall_speed, running_jump_height, \
                running_jump_distance, air_jump_height, dash_reach, dash_height, wall_jump_gain, widest_shaft or one_wall_gain"
    )]
    targets: Vec<String>,
    #[command(flatten)]
    numbers: Numbers,
    /// The name of the preset that is printed [default: fitted, with a number if that is taken]
    #[arg(long)]
    name: Option<String>,
    /// Read the targets' lengths and speeds as pixels, at this many to a tile
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = typed::pixels_per_tile)]
    pixels_per_tile: f32,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let presets = args.numbers.load()?;
    let mut preset = args.numbers.one(&presets)?;
    let new = NewPreset::named(args.name.as_deref(), "fitted", &args.numbers, &presets)?;
    new.warn_if_taken(&presets);
    let mut targets = Vec::new();
    let mut fixed = args.numbers.keys_set();
    let mut seen = Vec::new();
    for text in &args.targets {
        let (key, value) =
            parse_request(text, args.pixels_per_tile).with_context(|| text.clone())?;
        ensure!(!seen.contains(&key), "`{key}` is asked for twice");
        seen.push(key);
        if let Some(figure) = numeric_figures().find(|figure| figure.key == key) {
            targets.push(Request { figure, value });
        } else {
            preset.params.set(key, &value.to_string()).with_context(|| text.clone())?;
            fixed.push(key);
        }
    }
    numbers::controller(&preset)?;

    let Fit { params, conflict } = fit(preset.params, &targets, &fixed);
    let figures = measure(&Controller::new(params)?);
    let mut text = String::new();
    for Request { figure, value } in &targets {
        writeln!(
            text,
            "# {}: asked {value} {}, measures {}",
            figure.key,
            figure.unit,
            figure.text(&figures)
        )?;
    }
    text +=
        &whole_preset(&new.name, &format!("Fitted from {}", preset.name), preset.params, params);

    let code = super::conclude(&new.set_apart(&text), conflict.is_empty());
    let keys: Vec<_> = conflict.iter().map(|target| target.figure.key).collect();
    match keys[..] {
        [] => {}
        [key] => super::note(&format!(
            "No numbers were found that give the {key} you asked for. The printed preset is the nearest."
        )),
        _ => super::note(&format!(
            "These targets conflict: {}{}. The printed preset is the nearest.",
            keys.join(", "),
            why(&keys)
        )),
    }
    code
}

fn why(keys: &[&str]) -> &'static str {
    let has = |key| keys.contains(&key);
    if has("tap_height") && has("peak_height") && keys.len() == 2 {
        " (a tap cannot rise higher than a full jump)"
    } else if has("peak_ms") && has("air_ms") && keys.len() == 2 {
        " (a jump lands well after it peaks)"
    } else if has("turn_ms") && has("top_speed_ms") {
        " (turning round includes speeding up from rest)"
    } else if has("gravity") || has("take_off_speed") {
        " (any two of gravity, take-off speed, peak height and time to the peak settle the others)"
    } else {
        ""
    }
}
