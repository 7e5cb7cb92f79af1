//! The real player in a real room, and what can be asked of that room. The harness gives the answers.

mod edges;
mod ending;
mod kinds;
mod known;
mod motion;

pub mod play;
pub mod survey;
mod tiles;
mod touch;
mod way;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Player;
use super::player::{Action, Body};
use crate::formats::Press;
use crate::import::survey::{Point, Way};
use crate::import::words;
use crate::sim::Buttons;

/// A scene to play in.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// Its `res://` path.
    pub path: String,
    /// Where to put the player's feet, if the scene turns out to have no player.
    pub entrance: Option<Point>,
    pub presses: Vec<Press>,
    /// There is none unless a parent scene loads it.
    pub way: Option<Way>,
    /// The name and the outline of each exit that is only a gap in its outer wall.
    pub gaps: Vec<(String, Vec<Point>)>,
}

impl Scene {
    /// A scene that must have its own player.
    pub fn at(path: String) -> Self {
        Self { path, ..Self::default() }
    }

    /// The rooms that a parent scene loads before this one.
    fn earlier_rooms(&self) -> impl Iterator<Item = &String> {
        self.way.iter().flat_map(|way| &way.passages).map(|passage| &passage.room)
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
        room.open()?;
        Ok(room)
    }

    /// Opens the room as if the game had just started.
    fn start_again(&mut self) -> anyhow::Result<()> {
        let first = self.start.feet;
        // The game may have kept something that the harness cannot put back, such as a checkpoint or a fade.
        if self.open().is_err()
            || distance(first, self.start.feet) > self.player.setup.pixels_per_tile
        {
            self.start_in_new_game()?;
        }
        Ok(())
    }

    /// This is slower than [`Self::start_again`], and leaves nothing at all of what has happened.
    fn start_in_new_game(&mut self) -> anyhow::Result<()> {
        self.player.stop();
        self.open()
    }

    /// Waits until the player stands in the room.
    fn open(&mut self) -> anyhow::Result<()> {
        let own = self.player.setup.body.scene.clone();
        let _: bool = self.player.ask(&json!({ "do": "forget" }))?;
        let guest = self.has_guest.then_some(own.as_str());
        let bodies = self.player.open_room(&self.scene, guest)?;
        let Some(body) = self.player.setup.player_among(&bodies) else {
            anyhow::ensure!(
                !self.has_guest && self.scene.entrance.is_some() && self.scene.way.is_none(),
                "it has no player of its own, and no way to it was found from a scene that has one"
            );
            self.has_guest = true;
            return self.open();
        };
        self.body = body.clone();
        self.start =
            self.player.enter(body, &self.scene, self.scene.entrance.filter(|_| self.has_guest))?;
        Ok(())
    }

    fn ask<T: DeserializeOwned>(&mut self, what: &str, request: Value) -> anyhow::Result<T> {
        self.player.ask(&in_room(what, request))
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

/// A request that calls the function `what` of `probe.gd` or `pilot.gd`.
fn in_room(what: &str, mut request: Value) -> Value {
    request["do"] = "in_room".into();
    request["what"] = what.into();
    request
}

/// The box round some points.
fn sides_of(points: impl Iterator<Item = Point>) -> Option<Sides> {
    let boxes: Vec<_> = points.map(|[x, y]| [x, y, x, y]).collect();
    motion::union(boxes.iter())
}

fn rectangle(sides: Sides) -> Vec<Point> {
    let [left, top, right, bottom] = sides.map(tidy);
    vec![[left, top], [right, top], [right, bottom], [left, bottom]]
}

/// A length to a hundredth of a pixel, so that a file stays short and the same from run to run.
fn tidy(pixels: f32) -> f32 {
    (pixels * 100.0).round() / 100.0 + 0.0
}

fn distance(one: Point, other: Point) -> f32 {
    (one[0] - other[0]).hypot(one[1] - other[1])
}
