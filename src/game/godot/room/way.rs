//! Opening a room as the game does. If a parent scene loads it, that means going through each room before it.

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::json;

use super::ending::Ending;
use super::touch::{TAKING, visit_request};
use super::{Scene, Start, in_room};
use crate::game::godot::Player;
use crate::game::godot::player::{Body, Opened};
use crate::import::survey::{Crossing, Passage, Point};
use crate::sim::Buttons;

/// A player who goes further than this in a tick has been put there, as after a death.
const LONGEST_STEP_IN_TILES: f32 = 4.0;

#[derive(Deserialize)]
pub struct Crossed {
    pub ending: Ending,
    /// Where the player's feet were just before the room ended.
    #[serde(default)]
    pub last: Point,
}

impl Player<'_> {
    /// The room that the scene `parent` loads when it is opened, if it loads one.
    pub fn room_loaded_by(&mut self, parent: &str) -> Option<String> {
        let _: bool = self.ask(&json!({ "do": "forget" })).ok()?;
        self.ask(&json!({ "do": "find_loaded_room", "scene": parent, "guest": null, "clears_tiles": false })).ok()?
    }

    /// Opens a room afresh, and lists its bodies. `guest` is a scene to add to it.
    pub fn open_room(&mut self, scene: &Scene, guest: Option<&str>) -> anyhow::Result<Vec<Body>> {
        let Some(way) = &scene.way else { return Ok(self.open(&scene.path, guest)?.bodies) };
        let _: bool = self.ask(&json!({ "do": "forget" }))?;
        let mut bodies = self.open(&way.parent, None)?.bodies;
        let rooms = way.passages.iter().skip(1).map(|passage| &passage.room).chain([&scene.path]);
        for (passage, next) in way.passages.iter().zip(rooms) {
            let name = passage.room.trim_start_matches("res://");
            let body = self
                .setup
                .player_among(&bodies)
                .with_context(|| format!("{name} has no player"))?;
            self.enter(
                body,
                &Scene { path: passage.room.clone(), presses: Vec::new(), ..scene.clone() },
                None,
            )?;
            let ending = self.pass(passage)?;
            ensure!(
                ending.scene.as_ref() == Some(next),
                "the exit that led here from {name} did not do so again"
            );
            let _: bool = self.ask(&in_room("settle", json!({})))?;
            bodies = self.ask::<Opened>(&json!({ "do": "list_bodies" }))?.bodies;
        }
        Ok(bodies)
    }

    /// Takes `body` as the player of the room that is open, and waits until it stands. `at` places its feet.
    pub(super) fn enter(
        &mut self,
        body: &Body,
        scene: &Scene,
        at: Option<Point>,
    ) -> anyhow::Result<Start> {
        let presses =
            scene.presses.iter().map(|press| json!({ "key": press.key, "box": press.corners }));
        let request = json!({
            "do": "enter",
            "body": body.path,
            "path": scene.path,
            "first_room": scene.earlier_rooms().next().unwrap_or(&scene.path),
            "at": at,
            "presses": presses.collect::<Vec<_>>(),
            "sideways": self.setup.keys_for(Buttons::SIDEWAYS),
            "longest_step": LONGEST_STEP_IN_TILES * self.setup.pixels_per_tile,
        });
        let start: Option<_> = self.ask(&request)?;
        start.context("the player dies or leaves as soon as it opens")
    }

    pub(super) fn cross(&mut self, crossing: &Crossing) -> anyhow::Result<Crossed> {
        self.ask(&in_room("cross", json!(crossing)))
    }

    fn pass(&mut self, passage: &Passage) -> anyhow::Result<Ending> {
        let mut ending = Ending::default();
        for (index, id) in passage.touches.iter().enumerate() {
            let mut request = json!({ "id": id, "keys": Vec::from_iter(&passage.press), "asks_if_stopped": false });
            if index + 1 < passage.touches.len() {
                request["seconds"] = TAKING.into();
            }
            ending = self.ask::<Crossed>(&in_room("visit", visit_request(request)))?.ending;
        }
        match &passage.crossing {
            Some(crossing) => Ok(self.cross(crossing)?.ending),
            None => Ok(ending),
        }
    }
}
