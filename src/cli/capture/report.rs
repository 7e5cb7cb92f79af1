//! What `capture` says.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::analysis::capture::Capture;
use crate::analysis::measure::measure;
use crate::app::game::GameFiles;
use crate::app::game::capturing::Measured;
use crate::app::game::surveying::Outcome;
use crate::formats::names::without_number;
use crate::game::PRESET;
use crate::game::godot::Setup;
use crate::game::named::Found;
use crate::import::game_table::{Effect, Link};
use crate::import::survey::{Body, Object, Seen, Survey};
use crate::sim::params::{Group, Move};
use crate::sim::{Controller, CutStyle, Params};

pub fn whole(
    measured: &Measured,
    kept: &Found,
    rooms: &[(String, Outcome)],
    files: &GameFiles,
) -> Vec<String> {
    let mut lines = Vec::from_iter(measured.setup.as_ref().map(player));
    lines.extend(self::measured(&measured.capture, measured.pixels_per_tile));
    lines.extend(measured.found.notes.iter().cloned());
    lines.push(
        if kept.links.is_empty() {
            "No number in your files is linked."
        } else {
            "Linked in feellab.toml:"
        }
        .to_owned(),
    );
    lines.extend(kept.links.iter().map(link));
    if !kept.offers.is_empty() {
        lines.push(
            "feellab is not sure what these numbers control. Add each line that is right to `links` in feellab.toml:".to_owned(),
        );
        lines.extend(kept.offers.iter().map(|offer| format!("  {},", offer.toml())));
    }
    lines.extend(kept.notes.iter().cloned());
    lines.extend(surveys(rooms));
    lines.push(format!(
        "Saved as the preset `{PRESET}` in {}. Commit that{}.",
        files.presets_path().display(),
        if rooms.iter().any(|(_, outcome)| outcome.survey().is_some()) {
            ", feellab.toml and the folder feellab"
        } else {
            " and feellab.toml"
        }
    ));
    lines.push(format!(
        "Next: `feellab {0}` plays it, and `feellab apply {0}` writes your tuning back.",
        files.root().display()
    ));
    lines
}

/// A line for each room.
fn surveys(rooms: &[(String, Outcome)]) -> Vec<String> {
    let line = |(scene, outcome): &(String, Outcome)| {
        let found = match outcome {
            Outcome::Surveyed(survey) => contents(survey),
            Outcome::Unchanged(_) => "unchanged".to_owned(),
            Outcome::Failed(cause) => {
                format!("not surveyed, so it is read from its files: {cause}")
            }
        };
        format!("  {}: {found}", scene.trim_start_matches("res://"))
    };
    let heading = (!rooms.is_empty()).then(|| "Rooms:".to_owned());
    heading.into_iter().chain(rooms.iter().map(line)).collect()
}

fn contents(survey: &Survey) -> String {
    let kind = |object: &Object| match object.seen {
        _ if object.roams.is_some()
            || (object.body == Body::Loose && object.seen == Seen::Nothing) =>
        {
            Some("not modelled")
        }
        _ if object.key.is_some() => Some("keys"),
        Seen::Exit => Some("exits"),
        Seen::OtherWay => Some("ways back or aside"),
        Seen::Hazard => Some("hazards"),
        Seen::Unclear => Some("unclear"),
        Seen::Pickup => Some("pickups"),
        Seen::Spring(_) => Some("springs"),
        _ if object.body == Body::Open => Some("no effect seen"),
        _ => (!object.path.is_empty()).then_some("moving floors"),
    };
    let mut names: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for object in &survey.objects {
        // A name such as `Area2D` is only Godot's default, so the node above says more.
        let name = object.names.iter().chain(&object.groups).find(|name| !name.contains("2D"));
        if let Some((kind, name)) = kind(object).zip(name.or(object.names.first())) {
            names.entry(kind).or_default().insert(without_number(name));
        }
    }
    let own = (!survey.own_numbers.is_empty()).then(|| {
        format!("the player's own numbers here: {}", survey.own_numbers.keys().join(", "))
    });
    let parts = names
        .iter()
        .map(|(kind, names)| format!("{kind}: {}", names.iter().join(", ")))
        .chain(own)
        .chain(survey.has_lost_its_exit.then(|| "its exit is gone or no longer works".to_owned()))
        .join("; ");
    if parts.is_empty() { "only ground".to_owned() } else { parts }
}

fn player(setup: &Setup) -> String {
    let key =
        |role: &str| Some(format!("{role} {}", setup.keys.get(role)?.trim_start_matches("key:")));
    let keys: Vec<_> =
        ["left", "right", "jump", "dash", "run"].into_iter().filter_map(key).collect();
    let room = setup.room.trim_start_matches("res://");
    format!("The player is `{}` in {room}. Its keys: {}.", setup.body.name(), keys.join(", "))
}

/// What was measured, what was never shown, and how well the lab follows.
pub fn measured(capture: &Capture, pixels_per_tile: f32) -> Vec<String> {
    let params = &capture.params;
    let mut lines = Vec::new();
    if let Ok(controller) = Controller::new(*params) {
        let figures = measure(&controller);
        let rate = params.tick_rate;
        let ticks = (figures.air_ms * f32::from(rate) / 1000.0).round();
        let [peak, speed] =
            [figures.peak_height, params.max_speed].map(|tiles| tiles * pixels_per_tile);
        lines.push(format!("Measured at {rate} Hz: a jump of {peak:.1} px and {ticks} ticks, and a top speed of {speed:.1} px/s."));
    }
    lines.push(format!("The player has: {}.", techniques(params)));
    if !capture.unseen.is_empty() {
        let unseen: Vec<_> = capture.unseen.iter().map(|unseen| unseen.what).collect();
        lines.push(format!("The log does not show whether the player has: {}.", unseen.join("; ")));
    }
    lines.push(capture.evidence.clone());
    if !capture.unfollowed.is_empty() {
        lines.push(format!(
            "The lab does not move as your player does in these tests: {}.",
            capture.unfollowed.join("; ")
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

fn link(Link { place, value, effect, .. }: &Link) -> String {
    match effect {
        Effect::Named { quantity, unit } => {
            let times = if unit.contains(' ') { "× " } else { "" };
            format!("  {place} = {}: {quantity}", format!("{value} {times}{unit}").trim_end())
        }
        Effect::Proved { follows, .. } => {
            format!(
                "  {place} = {value}: {}",
                follows.keys().map(String::as_str).collect::<Vec<_>>().join(", ")
            )
        }
    }
}
