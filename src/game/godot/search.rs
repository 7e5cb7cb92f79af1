//! Finding the player and its keys by pressing keys. A name only says what to try first.

use std::collections::BTreeMap;

use anyhow::bail;
use serde_json::json;

use super::player::{Action, Body};
use super::{Engine, Player, Setup};
use crate::analysis::capture::bench::Subject;
use crate::analysis::capture::course::Trial;
use crate::analysis::capture::take::{Axis, velocity};
use crate::sim::Buttons;

/// The course is built this many pixels above the room. A player that cannot be so far from its room
/// gets one where it stands.
const LIFTS: [f32; 2] = [8000.0, 0.0];
/// A room may take no keys for this many seconds, while it opens.
const LONGEST_OPENING: f32 = 6.0;
const USUAL_KEYS: [(&str, &[&str]); 3] = [
    ("right", &["key:Right", "key:D"]),
    ("left", &["key:Left", "key:A"]),
    ("jump", &["key:Space", "key:Up", "key:W", "key:Z", "key:C"]),
];

pub struct Search<'a> {
    /// The scenes to open, as `res://` paths, the likeliest first.
    pub scenes: Vec<String>,
    /// The player's scene or node, if the user named it.
    pub player: Option<&'a str>,
    /// The keys that an earlier capture found, by their roles.
    pub known_keys: &'a BTreeMap<String, String>,
    pub tick_rate: u16,
    pub pixels_per_tile: f32,
}

impl Search<'_> {
    /// The player in the first scene that has one.
    pub fn run<'a>(&self, engine: &'a dyn Engine) -> anyhow::Result<Player<'a>> {
        let setup = Setup {
            tick_rate: self.tick_rate,
            pixels_per_tile: self.pixels_per_tile,
            ..Setup::default()
        };
        let mut player = Player::new(engine, setup, Vec::new());
        player.setup.actions = player.ask(&json!({ "do": "list_keys" }))?;
        let mut causes = Vec::new();
        for scene in &self.scenes {
            let name = scene.trim_start_matches("res://");
            engine.show_progress(&format!("Looking for the player in {name}"));
            let mut found = self.players_in(scene, &mut player, &mut causes);
            if found.len() > 1 {
                let names: Vec<_> = found.iter().map(|setup| setup.body.name()).collect();
                bail!("{name} has several players: {}. Choose one with --player", names.join(", "));
            }
            if let Some(setup) = found.pop() {
                player.setup = setup;
                player.restart();
                return Ok(player);
            }
        }
        let sought = self.player.map_or_else(String::new, |name| format!(" that is `{name}`"));
        causes.truncate(4);
        if causes.is_empty() {
            bail!("no scene has a CharacterBody2D or a RigidBody2D{sought} when it runs");
        }
        bail!(
            "found no body{sought} that runs and jumps when keys are pressed: {}",
            causes.join("; ")
        )
    }

    /// `causes` gains a phrase for each thing that looked like a player and is none.
    fn players_in(&self, scene: &str, player: &mut Player, causes: &mut Vec<String>) -> Vec<Setup> {
        let name = scene.trim_start_matches("res://");
        let opened = match player.open(scene, None) {
            Ok(opened) => opened,
            Err(error) => {
                causes.push(format!("in {name}, {error}"));
                return Vec::new();
            }
        };
        if opened.tick_rate != player.setup.tick_rate {
            // A script has set the rate.
            player.setup.tick_rate = opened.tick_rate;
            player.frames_a_second = opened.tick_rate;
            player.stop();
        }
        let mut bodies = opened.bodies;
        bodies.retain(|body| self.player.is_none_or(|named| is_called(body, named)));
        bodies.sort_by_key(|body| (!body.reads_input, body.scene.clone()));
        bodies.dedup_by(|a, b| a.scene == b.scene && a.scene != scene && !a.reads_input);

        let mut found = Vec::new();
        for body in bodies.into_iter().take(12) {
            if !found.is_empty() && !body.reads_input {
                break;
            }
            scene.clone_into(&mut player.setup.room);
            player.setup.body = body.clone();
            match self.try_body(player) {
                Ok(()) => found.push(player.setup.clone()),
                Err(cause) => {
                    let place = if body.reads_input { 0 } else { causes.len() };
                    causes.insert(place, format!("`{}` in {name} {cause}", body.name()));
                }
            }
        }
        found
    }

    fn try_body(&self, player: &mut Player) -> Result<(), String> {
        let mut cause = "does not come to rest on a flat floor".to_owned();
        // Only a body whose scripts read input is worth the slower tries.
        let is_likely = player.setup.body.reads_input || self.player.is_some();
        let tries = [(LIFTS[0], 0.0), (LIFTS[0], LONGEST_OPENING), (LIFTS[1], 0.0)];
        for (lift, wait) in tries.into_iter().take(if is_likely { tries.len() } else { 1 }) {
            player.setup.lift = lift;
            player.setup.keys.clear();
            player.setup.ground_layers = None;
            let Ok(size) = player.stage(wait) else { continue };
            player.setup.size = size;
            let keys = self.find_keys(player).unwrap_or_default();
            let missing: Vec<_> = USUAL_KEYS
                .iter()
                .map(|(role, _)| *role)
                .filter(|role| !keys.contains_key(*role))
                .collect();
            if missing.is_empty() {
                player.setup.keys = self.known_keys.clone().into_iter().chain(keys).collect();
                player.setup.spare_keys = spare_keys(&player.setup);
                return Ok(());
            }
            cause = format!("has no key for {}", missing.join(", "));
        }
        Err(cause)
    }

    /// A key has a role only if it does the same twice, and the body does nothing without it.
    fn find_keys(&self, player: &mut Player) -> anyhow::Result<BTreeMap<String, String>> {
        let mut keys = BTreeMap::new();
        for key in self.keys_to_try(&player.setup) {
            let Some(role) = role_of(player, &key)?.filter(|role| !keys.contains_key(*role)) else {
                continue;
            };
            if role_of(player, "")?.is_none() && role_of(player, &key)? == Some(role) {
                keys.insert(role.to_owned(), key);
            }
            if keys.len() == USUAL_KEYS.len() {
                break;
            }
        }
        Ok(keys)
    }

    fn keys_to_try(&self, setup: &Setup) -> Vec<String> {
        let own_first = || {
            let mut actions: Vec<&Action> = setup.actions.iter().collect();
            actions.sort_by_key(|action| action.name.starts_with("ui_"));
            actions.into_iter()
        };
        let mut keys = Vec::new();
        for (role, _) in USUAL_KEYS {
            let named = own_first().find(|action| action.name.to_lowercase().contains(role));
            keys.extend(
                self.known_keys.get(role).or(named.and_then(|action| action.keys.first())).cloned(),
            );
        }
        keys.extend(USUAL_KEYS.iter().flat_map(|(_, usual)| *usual).map(ToString::to_string));
        keys.extend(
            own_first().flat_map(|action| action.keys.clone()).chain(setup.body.keys.clone()),
        );
        distinct(keys)
    }
}

fn is_called(body: &Body, named: &str) -> bool {
    let named = named.trim_start_matches("res://").replace('\\', "/");
    let scene = body.scene.trim_start_matches("res://");
    let ends_with = |long: &str, short: &str| long == short || long.ends_with(&format!("/{short}"));
    ends_with(scene, &named) || ends_with(&named, scene) || ends_with(&body.path, &named)
}

/// What holding a key does to the body. An empty name is no key.
fn role_of(player: &mut Player, key: &str) -> anyhow::Result<Option<&'static str>> {
    player.bind(Buttons::DASH, key);
    let ticks = usize::from(player.frames_a_second) / 2;
    let takes =
        player.play(&[Trial::new("a key").hold(Buttons::DASH.when(!key.is_empty()), ticks)])?;
    let [take] = &takes[..] else { return Ok(None) };
    let least = 2.0 / player.setup.pixels_per_tile;
    let last_speed = velocity(&take.samples[take.samples.len().saturating_sub(4)..], Axis::X);
    Ok(match take.end()[0] {
        _ if take.samples.len() <= ticks => None,
        _ if take.peak() > least => Some("jump"),
        // A dash also goes right, but it ends.
        x if x > least && last_speed > 0.0 => Some("right"),
        x if x < -least => Some("left"),
        _ => None,
    })
}

/// One key for each action that does not run or jump, and those that the scripts name.
fn spare_keys(setup: &Setup) -> Vec<String> {
    let moving = setup.keys_for(Buttons::SIDEWAYS | Buttons::JUMP);
    let moves = |action: &&Action| action.keys.iter().any(|key| moving.contains(&key));
    let taken: Vec<_> =
        setup.actions.iter().filter(moves).flat_map(|action| &action.keys).collect();
    let is_spare = |key: &&String| !taken.contains(key) && !moving.contains(key);
    let own = setup.actions.iter().filter(|action| !action.name.starts_with("ui_"));
    let of_actions = own.filter_map(|action| action.keys.iter().find(is_spare));
    distinct(of_actions.chain(setup.body.keys.iter().filter(is_spare)).cloned().collect())
}

/// Each key once. Escape only ever pauses or quits.
fn distinct(keys: Vec<String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::from(["key:Escape".to_owned()]);
    keys.into_iter().filter(|key| seen.insert(key.clone())).collect()
}
