//! Measuring a game, linking its numbers, and keeping both without losing what the user has said.

use std::collections::BTreeMap;

use anyhow::anyhow;

use super::files::{GameFiles, Record, list};
use crate::analysis::capture::take::Precision;
use crate::analysis::capture::{Capture, course, on_course};
use crate::app::godot::Godot;
use crate::app::watch::Watch;
use crate::formats::quoted;
use crate::game::godot::{Engine, Player, Setup, frame_rates, prove};
use crate::game::links::share_apart;
use crate::game::named::Found;
use crate::game::patch::Patch;
use crate::game::quantities::Scale;
use crate::game::{code, named};
use crate::import::game_table::{Effect, Link, inline_table};
use crate::sim::Params;
use crate::sim::params::Param;

/// A character that has been measured, and the numbers that were found for it.
pub struct Measured {
    pub capture: Capture,
    pub pixels_per_tile: f32,
    /// How the player was run, if it was.
    pub setup: Option<Setup>,
    pub found: Found,
}

/// A body's width and height in tiles, to three decimals.
pub fn body_in_tiles(size: [f32; 2], pixels_per_tile: f32) -> [f32; 2] {
    size.map(|pixels| (1000.0 * pixels / pixels_per_tile).round() / 1000.0)
}

/// `body` is the size to use in place of the real one, in pixels.
pub fn in_godot(
    godot: &Godot,
    mut player: Player,
    body: Option<[f32; 2]>,
) -> anyhow::Result<Measured> {
    godot.show_progress("Measuring the player");
    let Setup { tick_rate, pixels_per_tile, size, .. } = player.setup;
    let body = body_in_tiles(body.unwrap_or(size), pixels_per_tile);
    player.setup.keys.retain(|role, _| !["dash", "run"].contains(&role.as_str()));
    let capture =
        on_course::measure(&mut player, tick_rate, body, Precision::of_course(pixels_per_tile))?;
    let usual_jump = frame_rates::held_jump(&mut player, capture.params)?;
    let mut setup = player.setup.clone();
    drop(player);
    let has_key = |role: &String, _: &mut String| match role.as_str() {
        // `check --in-game` can use a dash that the lab cannot follow.
        "dash" => {
            capture.params.has_dash() || capture.unfollowed.iter().any(|name| name == course::DASH)
        }
        "run" => capture.params.has_sprint(),
        _ => true,
    };
    setup.keys.retain(has_key);
    // Any later errors come from numbers that we have changed.
    let errors = godot.take_errors();

    godot.show_progress("Trying other frame rates");
    let rates = frame_rates::compare(godot, &setup, capture.params, usual_jump);
    let mut found = prove::links(godot, &setup, capture.params, &[])?;
    found.notes.insert(0, rates);
    found.notes.extend(errors.iter().map(|error| format!("Your game printed: {error}")));
    Ok(Measured { capture, pixels_per_tile, setup: Some(setup), found })
}

/// Links a character that was measured from a log.
pub fn by_names(
    files: &GameFiles,
    capture: Capture,
    pixels_per_tile: f32,
) -> anyhow::Result<Measured> {
    let scale = Scale { pixels_per_tile, tick_rate: capture.params.tick_rate.into() };
    // A scene that names the player to Godot is no source file.
    let player = files
        .manifest
        .game
        .player
        .as_deref()
        .filter(|name| crate::formats::extension(name.as_ref()) != "tscn");
    let mut found = named::find(files.root(), &Watch::default(), player, &capture.params, scale)
        .map_err(|cause| anyhow!(cause))?;
    let is_outside = |link: &mut Link| {
        !crate::app::files::is_inside(files.root(), &files.root().join(&link.place.file))
    };
    found.offers.retain_mut(|offer| !is_outside(offer));
    let outside = found.links.extract_if(.., is_outside);
    found.notes.extend(
        outside.map(|link| format!("{} is outside the project, so it is not linked.", link.place)),
    );
    Ok(Measured { capture, pixels_per_tile, setup: None, found })
}

/// Saves the preset and the links.
pub fn keep(files: &GameFiles, measured: &Measured) -> anyhow::Result<Found> {
    let game = &files.manifest.game;
    let (params, stated) = with_stated_keys(files, &measured.capture)?;
    let (mut kept, found) = merged_links(files, measured);
    if !stated.is_empty() {
        kept.notes.push(format!(
            "The capture could not measure {}, so what you set in the preset is kept.",
            stated.join(", ")
        ));
    }

    let mut more = vec![
        ("tick_rate", params.tick_rate.to_string()),
        ("pixels_per_tile", measured.pixels_per_tile.to_string()),
    ];
    more.extend(game.player.as_deref().map(|player| ("player", quoted(player))));
    if let Some(setup) = &measured.setup {
        more.push(("measured_in", quoted(setup.room.trim_start_matches("res://"))));
        more.push(("keys", keys_toml(&setup.keys)));
    }
    more.push(("unfollowed", list(&measured.capture.unfollowed)));
    more.extend((!stated.is_empty() || !game.stated.is_empty()).then(|| ("stated", list(&stated))));
    more.push(("found", list(&found)));
    let record = Record {
        measured: params,
        links: kept.links.clone(),
        files: Some(measured.found.files.clone()),
        more,
    };
    kept.notes.extend(files.save(&record, &Patch::default())?);
    Ok(kept)
}

fn keys_toml(keys: &BTreeMap<String, String>) -> String {
    inline_table(keys.iter().map(|(role, key)| (role.as_str(), quoted(key))))
}

/// What was measured, with what the user has stated and no test saw, and the keys of that.
fn with_stated_keys(files: &GameFiles, capture: &Capture) -> anyhow::Result<(Params, Vec<String>)> {
    let game = &files.manifest.game;
    let Some((preset, before)) = files.preset()?.zip(game.measured) else {
        return Ok((capture.params, Vec::new()));
    };
    let is_stated = |param: &Param| {
        share_apart(param, &preset, &before) > 0.0 || game.stated.iter().any(|key| key == param.key)
    };
    let keys: Vec<_> =
        preset.stated().filter(|param| !capture.saw(param)).filter(is_stated).collect();
    let mut params = capture.params;
    for param in &keys {
        params.copy(param, &preset);
    }
    if crate::sim::Controller::new(params).is_err() {
        return Ok((capture.params, Vec::new()));
    }
    Ok((params, keys.iter().map(|param| param.key.to_owned()).collect()))
}

/// The new links, without those that the user has deleted, and with those that the user has added. Also
/// the new value of `found`.
fn merged_links(files: &GameFiles, measured: &Measured) -> (Found, Vec<String>) {
    let game = &files.manifest.game;
    let id = |link: &Link| link.place.to_string();
    let found_before = game.found.clone().unwrap_or_default();
    let (mut links, mut found) = game.without_deleted(&measured.found.links);
    let mut kept = Found { offers: measured.found.offers.clone(), ..Found::default() };

    let mut added = Vec::new();
    let params = &measured.capture.params;
    let scale =
        Scale { pixels_per_tile: measured.pixels_per_tile, tick_rate: params.tick_rate.into() };
    for old in &game.links {
        let source = files.sources.iter().find(|source| source.name() == old.place.file);
        let numbers = source.and_then(|source| code::numbers(source).ok()).unwrap_or_default();
        let number = code::find(&old.place, &numbers);
        let place = source.zip(number).map(|(source, number)| number.place(source, &numbers));
        if links.iter().any(|new| Some(&new.place) == place.as_ref()) {
            continue;
        }
        let now = number.map(|number| Link { value: number.value, ..old.clone() });
        match now.filter(|now| {
            !found_before.contains(&id(old)) && named::still_matches(now, params, scale)
        }) {
            Some(now) if game.found.is_some() => added.push(now),
            // An earlier version guessed it, or else the user added it. Only the user can tell.
            Some(now)
                if measured.setup.is_none()
                    && kept.offers.iter().all(|offer| Some(&offer.place) != place.as_ref()) =>
            {
                kept.offers.push(now);
            }
            Some(_) if measured.setup.is_none() => {}
            _ => kept
                .notes
                .push(format!("The link to {} was removed from feellab.toml, because this capture could not confirm it.", old.place)),
        }
    }
    let quantity = |link: &Link| {
        if let Effect::Named { quantity, .. } = &link.effect {
            Some(quantity.clone())
        } else {
            None
        }
    };
    let is_answered = |link: &Link| {
        quantity(link).is_some() && added.iter().any(|own| quantity(own) == quantity(link))
    };
    kept.offers.retain(|offer| !is_answered(offer));
    links.retain(|link| !is_answered(link) || game.links.iter().any(|old| old.place == link.place));
    found.extend(links.iter().map(id));
    kept.links = [links, added].concat();
    (kept, found)
}
