//! A route played in the real level by the real player, and where that differs from the lab.

use derive_more::Display;

use anyhow::Context;
use serde_json::{Value, json};

use super::Player;
use crate::formats::Coordinates;
use crate::sim::{Buttons, Frame};

/// A jump that ends further than this from the lab's, in tiles, is named.
const FURTHEST: f32 = 0.5;

pub struct Replay {
    /// From the spawn to just before the goal, which may change the scene.
    pub frames: Vec<Frame>,
    pub coordinates: Coordinates,
}

/// How the game left the lab's route.
#[derive(Clone, Debug, Display, PartialEq)]
pub enum Parting {
    #[display("it was not played, as it is no Godot scene")]
    NoScene,
    #[display("it was not played, as the route needs more than left, right and jump")]
    NeedsOtherKeys,
    #[display("the scene did not run: {_0}")]
    DidNotRun(String),
    #[display("the run ended on tick {_0}, as by a death")]
    Ended(usize),
    #[display("the {} ends {tiles:.1} tiles away", if *is_jump { "jump" } else { "walk" })]
    Apart { is_jump: bool, tiles: f32 },
}

/// Each way in which the game left the route, with the tile at which it did.
pub type Partings = Vec<(Parting, Option<[i32; 2]>)>;

impl Replay {
    /// Whether it needs no more than left, right and jump.
    pub fn can_be_played(&self) -> bool {
        self.frames
            .iter()
            .all(|frame| frame.buttons.without(Buttons::SIDEWAYS).without_jump() == Buttons::NONE)
    }

    fn pixels(&self, frame: &Frame) -> [f32; 2] {
        self.coordinates.of([frame.state.x, frame.state.y])
    }

    /// Plays it in a scene, which is given the player if it has none.
    pub fn play(&self, player: &mut Player, scene: &str) -> anyhow::Result<Partings> {
        let own = player.setup.body.scene.clone();
        let mut bodies = player.open(scene, None)?.bodies;
        if !bodies.iter().any(|body| body.scene == own || body.reads_input) {
            bodies = player.open(scene, Some(&own))?.bodies;
        }
        let body = player.setup.body_among(&bodies).or(bodies.iter().find(|body| body.reads_input));
        let body = body.context("the player is not in it")?;

        // The player first comes to rest at the lab's spawn.
        let settling = usize::from(player.setup.tick_rate) / 4;
        let start = self.frames.first().map(|start| self.pixels(start));
        let mut ticks =
            vec![json!({ "keys": [], "lets_go_first": null, "put_at": start }); settling];
        for pair in self.frames.windows(2) {
            let now = &pair[1];
            let held =
                now.buttons.only(Buttons::SIDEWAYS) | Buttons::JUMP.when(now.buttons.holds_jump());
            let lets_go_first =
                player.setup.keys.get("jump").filter(|_| now.pressed_jump(&pair[0]));
            let put_at = now.events.landed.then(|| self.pixels(now));
            ticks.push(json!({ "keys": player.setup.keys_for(held), "lets_go_first": lets_go_first, "put_at": put_at }));
        }
        let request = json!({ "do": "follow", "body": body.path, "ticks": Value::from(ticks) });
        let places: Vec<[f32; 2]> = player.ask(&request)?;
        Ok(self.differences(places.into_iter().skip(settling)))
    }

    /// `places` are those of the real player's feet after each tick.
    fn differences(&self, mut places: impl Iterator<Item = [f32; 2]>) -> Partings {
        let tile_of = |frame: &Frame| Some([frame.state.x as i32, frame.state.y as i32]);
        let mut partings = Vec::new();
        let mut leg_start = &self.frames[0];
        let mut is_jump = false;
        for (tick, frame) in self.frames.iter().enumerate().skip(1) {
            let before = &self.frames[tick - 1];
            let Some([x, y]) = places.next() else {
                partings.push((Parting::Ended(tick), tile_of(before)));
                break;
            };
            if frame.events.jumped.is_some() && !is_jump {
                leg_start = before;
                is_jump = true;
            }
            if frame.events.landed || tick + 1 == self.frames.len() {
                let [lab_x, lab_y] = self.pixels(frame);
                let tiles = (x - lab_x).hypot(y - lab_y) / self.coordinates.tile[0];
                partings.extend(
                    (tiles > FURTHEST)
                        .then(|| (Parting::Apart { is_jump, tiles }, tile_of(leg_start))),
                );
                leg_start = frame;
                is_jump = false;
            }
        }
        partings
    }
}
