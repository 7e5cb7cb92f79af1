//! A route played in the real level by the real player, and where that differs from the lab.

use std::path::Path;

use super::probe;
use crate::sim::{Buttons, Frame};

pub const SCENE: &str = "in_game.tscn";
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
    /// Whether it needs no more than the three actions that the probe knows.
    pub fn can_be_played(&self) -> bool {
        self.frames
            .iter()
            .all(|frame| frame.buttons.without(Buttons::SIDEWAYS).without_jump() == Buttons::NONE)
    }

    fn pixels(&self, frame: &Frame) -> [f32; 2] {
        [self.origin[0] + frame.state.x * self.tile, self.origin[1] - frame.state.y * self.tile]
    }

    /// The name and text of each of its files.
    pub fn files(&self, level: &Path) -> [(&'static str, String); 2] {
        let tick = |pair: &[Frame]| {
            let now = &pair[1];
            let letters = [
                (now.buttons.direction() < 0, 'L'),
                (now.buttons.direction() > 0, 'R'),
                (now.buttons.holds_jump(), 'J'),
                (now.pressed_jump(&pair[0]), 'P'),
            ];
            let letters: String = letters
                .into_iter()
                .filter_map(|(is_held, letter)| is_held.then_some(letter))
                .collect();
            let [x, y] = self.pixels(now);
            if now.events.landed {
                format!("[\"{letters}\", {x:.2}, {y:.2}]")
            } else {
                format!("[\"{letters}\"]")
            }
        };
        let ticks: Vec<_> = self.frames.windows(2).map(tick).collect();
        let [x, y] = self.frames.first().map_or([0.0; 2], |start| self.pixels(start));
        let constants = [
            ("LEVEL", probe::resource(level)),
            ("TICKS", format!("[{}]", ticks.join(", "))),
            ("START", format!("Vector2({x:.2}, {y:.2})")),
        ];
        [
            (SCENE, probe::scene("in_game.gd")),
            ("in_game.gd", probe::with_constants(include_str!("in_game.gd"), &constants)),
        ]
    }

    /// A sentence for each place at which the game, by what it printed, left the lab's path.
    pub fn differences(&self, output: &str) -> Vec<String> {
        let place = |line: &str| {
            let (x, y) = line.trim().strip_prefix("feellab feet ")?.split_once(' ')?;
            Some([x.parse::<f32>().ok()?, y.parse().ok()?])
        };
        let mut places = output.lines().filter_map(place);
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
