//! The real player in a real room, and what can be asked of that room. The harness gives the answers.

mod ending;
mod known;
mod motion;
mod planning;
pub mod play;
pub mod survey;
mod tiles;
mod touch;

use anyhow::Context;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Player;
use super::player::{Action, Body};
use crate::formats::Press;
use crate::import::survey::Point;
use crate::import::words;
use crate::sim::Buttons;

/// A player who goes further than this in a tick has been put there, as after a death.
const LONGEST_STEP_IN_TILES: f32 = 4.0;

/// A scene to play in.
#[derive(Clone, Debug)]
pub struct Scene {
    /// Its `res://` path.
    pub path: String,
    /// Where to put the player's feet, if the scene turns out to have no player.
    pub entrance: Option<Point>,
    pub presses: Vec<Press>,
}

impl Scene {
    /// A scene that must have its own player.
    pub fn at(path: String) -> Self {
        Self { path, entrance: None, presses: Vec::new() }
    }
}

pub struct Room<'a> {
    player: Player<'a>,
    scene: Scene,
    /// The player, as it was when the room was last entered.
    body: Body,
    start: Start,
    /// Whether the player had to be added to the room.
    has_guest: bool,
}

#[derive(Default, Deserialize)]
struct Start {
    feet: Point,
    size: Point,
    /// Everything that the scene sets for the player, as text to compare.
    settings: String,
}

/// The left, top, right and bottom of a box, in pixels.
type Sides = [f32; 4];

impl<'a> Room<'a> {
    pub fn enter(player: Player<'a>, scene: Scene) -> anyhow::Result<Self> {
        let mut room = Self {
            player,
            scene,
            body: Body::default(),
            start: Start::default(),
            has_guest: false,
        };
        room.start_again()?;
        Ok(room)
    }

    /// Opens the room as if the game had just started, and waits until the player stands in it.
    fn start_again(&mut self) -> anyhow::Result<()> {
        let own = self.player.setup.body.scene.clone();
        let _: bool = self.player.ask(&json!({ "do": "forget" }))?;
        let guest = self.has_guest.then_some(own.as_str());
        let bodies = self.player.open(&self.scene.path, guest)?.bodies;
        let body = self.player.setup.body_among(&bodies);
        let Some(body) = body.or(bodies.iter().find(|body| body.reads_input)) else {
            anyhow::ensure!(
                !self.has_guest && self.scene.entrance.is_some(),
                "it has no player of its own"
            );
            self.has_guest = true;
            return self.start_again();
        };
        self.body = body.clone();
        let setup = &self.player.setup;
        let request = json!({
            "do": "enter",
            "body": body.path,
            "at": self.scene.entrance.filter(|_| self.has_guest),
            "presses": self.scene.presses.iter().map(|press| json!({ "key": press.key, "box": press.corners })).collect::<Value>(),
        "sideways": setup.keys_for(Buttons::SIDEWAYS),
            "longest_step": LONGEST_STEP_IN_TILES * setup.pixels_per_tile,
        });
        let start: Option<_> = self.player.ask(&request)?;
        self.start = start.context("the player dies or leaves as soon as it opens")?;
        Ok(())
    }

    /// Calls the function `what` of `probe.gd` or `pilot.gd`.
    fn ask<T: DeserializeOwned>(&mut self, what: &str, mut request: Value) -> anyhow::Result<T> {
        request["do"] = "in_room".into();
        request["what"] = what.into();
        self.player.ask(&request)
    }

    /// The keys that might open a door: those that neither move the player nor pause the game.
    fn other_keys(&self) -> Vec<String> {
        let setup = &self.player.setup;
        let moving = setup.keys_for(Buttons::SIDEWAYS | Buttons::JUMP);
        let is_unfit = |action: &Action| {
            let moves = action.keys.iter().any(|key| moving.contains(&key));
            words::leaves_play(&action.name) || (moves && !action.name.starts_with("ui_"))
        };
        let is_of_unfit_action = |key: &String| {
            setup.actions.iter().any(|action| action.keys.contains(key) && is_unfit(action))
        };
        let usual = ["key:Up", "key:Down", "key:Enter"].map(str::to_owned);
        let mut keys = setup.spare_keys.clone();
        keys.extend(usual.into_iter().filter(|key| !setup.spare_keys.contains(key)));
        keys.retain(|key| !moving.contains(&key) && !is_of_unfit_action(key));
        keys
    }
}

/// A length to a hundredth of a pixel, so that a file stays short and the same from run to run.
fn tidy(pixels: f32) -> f32 {
    (pixels * 100.0).round() / 100.0 + 0.0
}

fn distance(one: Point, other: Point) -> f32 {
    (one[0] - other[0]).hypot(one[1] - other[1])
}
