//! A route played in the real level by the real player, and where that differs from the lab.

use anyhow::Context;
use serde_json::{Value, json};

use super::Player;
use crate::sim::{Buttons, Frame};

/// A jump that ends further than this from the lab's, in tiles, is named.
const FURTHEST: f32 = 0.5;

pub struct Replay {
    /// From the spawn to just before the goal, which may change the scene.
    pub frames: Vec<Frame>,
    /// The level's bottom left corner in its scene, and the pixels to a tile.
    pub origin: [f32; 2],
    pub tile: f32,
}

impl Replay {
    /// Whether it needs no more than left, right and jump.
    pub fn can_be_played(&self) -> bool {
        self.frames
            .iter()
            .all(|frame| frame.buttons.without(Buttons::SIDEWAYS).without_jump() == Buttons::NONE)
    }

    fn pixels(&self, frame: &Frame) -> [f32; 2] {
        [self.origin[0] + frame.state.x * self.tile, self.origin[1] - frame.state.y * self.tile]
    }

    /// Plays it in a scene, which is given the player if it has none. Returns a sentence for each place
    /// at which the game left the lab's path.
    pub fn play(&self, player: &mut Player, scene: &str) -> anyhow::Result<Vec<String>> {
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
    fn differences(&self, mut places: impl Iterator<Item = [f32; 2]>) -> Vec<String> {
        let mut differences = Vec::new();
        let mut leg = "the walk from the start".to_owned();
        for (tick, frame) in self.frames.iter().enumerate().skip(1) {
            let before = self.frames[tick - 1].state;
            let column = before.x as i32;
            let Some([x, y]) = places.next() else {
                differences.push(format!(
                    "the run ended at column {column}, on tick {tick}, as by a death"
                ));
                break;
            };
            if frame.events.jumped.is_some() && !leg.starts_with("the jump") {
                leg = format!("the jump at column {column}, row {}", before.y as i32);
            }
            if frame.events.landed || tick + 1 == self.frames.len() {
                let [lab_x, lab_y] = self.pixels(frame);
                let apart = (x - lab_x).hypot(y - lab_y) / self.tile;
                differences.extend(
                    (apart > FURTHEST).then(|| format!("{leg} ends {apart:.1} tiles away")),
                );
                leg = format!("the walk from column {column}");
            }
        }
        differences
    }
}
