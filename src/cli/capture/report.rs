//! What `capture` says.

use std::path::Path;

use super::Measured;
use crate::analysis::measure::measure;
use crate::app::probing::GodotGame;
use crate::game::PRESET;
use crate::import::game_table::Link;
use crate::sim::params::{Group, Move};
use crate::sim::{Controller, CutStyle, Params};

/// What was measured, what was never shown, and how well the lab follows.
pub fn measured(Measured { capture, scale, has_body }: &Measured) -> Vec<String> {
    let pixels = |tiles: f32| format!("{:.2} px", tiles * scale.pixels_per_tile);
    let params = &capture.params;
    let mut lines = Vec::new();
    if let Ok(controller) = Controller::new(*params) {
        let figures = measure(&controller);
        let ticks = (figures.air_ms * scale.tick_rate / 1000.0).round();
        let [peak, speed] = [figures.peak_height, params.max_speed].map(pixels);
        lines.push(format!(
            "Measured at {} Hz: a jump of {peak} and {ticks} ticks, and a top speed of {speed}/s.",
            scale.tick_rate
        ));
    }
    lines.push(format!("It has: {}.", techniques(params)));
    let body = (!has_body).then_some("the body, which --body gives");
    let never: Vec<_> = capture.never_shown.iter().copied().chain(body).collect();
    lines.push(format!("The trace never showed: {}.", never.join("; ")));
    lines.push(match capture.unused_ticks {
        0 => "It never rests near its end, so no ticks were kept back to check the fit.".to_owned(),
        ticks => format!("On {ticks} ticks that the fit did not use, the error is {} on average and {} at worst.", pixels(capture.usual_error), pixels(capture.worst_error)),
    });
    for (name, tick, error) in capture.partings.iter().take(8) {
        lines.push(format!(
            "The lab does not follow `{name}`: they part at tick {tick}, by up to {}.",
            pixels(*error)
        ));
    }
    lines
}

fn techniques(params: &Params) -> String {
    let all = [
        (params.accel_time > 0.0 || params.decel_time > 0.0, "inertia"),
        (params.ease_accel || params.ease_decel, "easing"),
        (
            params.air_control != 1.0
                || params.air_accel_time + params.air_decel_time + params.air_speed > 0.0,
            "its own steering in the air",
        ),
        (params.cut_style != CutStyle::None, "a jump cut"),
        (params.fall_multiplier != 1.0, "a fall weight"),
        (params.max_fall_speed < 500.0, "a fall cap"),
        (params.apex_multiplier != 1.0, "an apex hang"),
        (params.coyote_time > 0.0, "coyote time"),
        (params.buffer_time > 0.0, "a jump buffer"),
        (params.jump_repeats, "a held button that jumps again"),
    ];
    let moves =
        Group::all().filter_map(Group::as_move).filter(|own| own.is_on(params)).map(Move::name);
    let names: Vec<_> = all
        .into_iter()
        .filter(|(has, _)| *has)
        .map(|(_, name)| name.to_owned())
        .chain(moves)
        .collect();
    if names.is_empty() {
        "a plain run and jump, with no assists".to_owned()
    } else {
        names.join(", ")
    }
}

pub fn saved(presets: &Path, is_saved: bool, links: &[Link]) -> Vec<String> {
    let presets = presets.display();
    let mut news = vec![if is_saved {
        format!("Saved as the preset `{PRESET}` in {presets}.")
    } else {
        format!(
            "You have tuned `{PRESET}` in {presets}, so it is left alone. The new figures are `measured` in feellab.toml."
        )
    }];
    news.push(
        if links.is_empty() {
            "No number in your files matched for sure; feellab.toml can link them."
        } else {
            "Linked in feellab.toml:"
        }
        .to_owned(),
    );
    let line = |Link { quantity, file, name, value, unit, .. }: &Link| {
        let times = if unit.contains(' ') { "× " } else { "" };
        format!("  {quantity} is {name} = {value} {times}{unit}, in {file}").replace(" ,", ",")
    };
    news.extend(links.iter().map(line));
    news
}

pub fn what_to_commit(has_probe: bool) -> String {
    let probe = " Keep the folder feellab/ out of git and of shipped builds: add feellab/* to the filters that your export excludes.";
    format!("Commit feellab.toml and the presets.{}", if has_probe { probe } else { "" })
}

pub fn advice(cause: &str, project: &GodotGame) -> [String; 3] {
    let actions = &project.actions;
    [
        format!("{cause}, so there is no preset. The probe pressed `{}`, `{}` and `{}` on {}.", actions.left, actions.right, actions.jump, project.player.display()),
        "Open the project in the editor once, so that it is imported. --player names another scene.".to_owned(),
        "If the player needs its level, or reads keys and not actions, log some play and give it with --trace.".to_owned(),
    ]
}
