//! The real player in its real room, as something that trials can be played on.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, ensure};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use super::room::Scene;
use super::{Engine, Process};
use crate::analysis::capture::bench::Subject;
use crate::analysis::capture::course::{Floor, Step, Trial};
use crate::analysis::capture::take::{Sample, Take};
use crate::formats::extension;
use crate::game::Source;
use crate::import::survey::Way;
use crate::import::words;
use crate::sim::Buttons;

/// What `feellab.toml` calls each button of the course.
pub const ROLES: [(&str, Buttons); 5] = [
    ("left", Buttons::LEFT),
    ("right", Buttons::RIGHT),
    ("jump", Buttons::JUMP),
    ("dash", Buttons::DASH),
    ("run", Buttons::SPRINT),
];

/// A game that takes longer than this to answer has hung.
const PATIENCE: Duration = Duration::from_secs(25);

/// All that is needed to put the player on the course again.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The `res://` path of the scene that is opened.
    pub room: String,
    /// How the game gets to that scene, if a parent scene loads it.
    pub way: Option<Way>,
    pub body: Body,
    /// How far above its place in the room the course is built, in pixels.
    pub lift: f32,
    /// The collision layers of the room's own ground, once they have been seen.
    pub ground_layers: Option<u32>,
    /// Whether the room's tiles are cleared as it opens, which makes a large room open much sooner.
    pub clears_tiles: bool,
    /// The key for each of [`ROLES`] that has one.
    pub keys: BTreeMap<String, String>,
    pub spare_keys: Vec<String>,
    pub actions: Vec<Action>,
    /// The body's width and height in pixels.
    pub size: [f32; 2],
    pub tick_rate: u16,
    pub pixels_per_tile: f32,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Body {
    /// Its path in the running tree.
    pub path: String,
    /// The scene that it is the root of, or else the one that it is in.
    pub scene: String,
    pub reads_input: bool,
    /// The keys that its scripts name.
    pub keys: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Action {
    pub name: String,
    pub keys: Vec<String>,
}

#[derive(Deserialize)]
pub struct Opened {
    pub bodies: Vec<Body>,
    pub tick_rate: u16,
}

pub struct Player<'a> {
    engine: &'a dyn Engine,
    pub setup: Setup,
    /// A trial counts in frames of this rate, which is the tick rate unless it has been changed.
    pub frames_a_second: u16,
    pub patience: Duration,
    /// The files that differ from the user's.
    edits: Vec<Source>,
    /// What it takes to load the present edits, and so also to take them back.
    dependents: Vec<String>,
    needs_restart: bool,
    process: Option<Box<dyn Process>>,
    is_on_course: bool,
}

impl Body {
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

impl Setup {
    /// The body among these that is this one. A node that a script adds has a new name each time.
    pub fn body_among<'a>(&self, bodies: &'a [Body]) -> Option<&'a Body> {
        let alike = || {
            bodies.iter().find(|body| {
                body.scene == self.body.scene && body.reads_input == self.body.reads_input
            })
        };
        bodies.iter().find(|body| body.path == self.body.path).or_else(alike)
    }

    /// As [`Self::body_among`], or else another body that reads input, since a room may have a player of its own kind.
    pub fn player_among<'a>(&self, bodies: &'a [Body]) -> Option<&'a Body> {
        self.body_among(bodies).or(bodies.iter().find(|body| body.reads_input))
    }

    /// The key that climbs up for 1, and down for -1. No test has shown it, so it goes by its action's name.
    pub fn vertical_key(&self, direction: i8) -> Option<&String> {
        let word = ["down", "", "up"][(direction.signum() + 1) as usize];
        let is_named = |action: &&Action| words::words(&action.name).iter().any(|own| own == word);
        let keys = self
            .actions
            .iter()
            .filter(is_named)
            .sorted_by_key(|action| action.name.starts_with("ui_"))
            .flat_map(|action| &action.keys);
        keys.into_iter().find(|key| self.keys.values().all(|moving| moving != *key))
    }

    pub fn keys_for(&self, buttons: Buttons) -> Vec<&String> {
        ROLES
            .iter()
            .filter(|(_, button)| buttons.has(*button))
            .filter_map(|(role, _)| self.keys.get(*role))
            .collect()
    }
}

impl<'a> Player<'a> {
    /// Godot starts when the player is first needed.
    pub fn new(engine: &'a dyn Engine, setup: Setup, edits: Vec<Source>) -> Self {
        Self {
            engine,
            frames_a_second: setup.tick_rate,
            setup,
            edits,
            patience: PATIENCE,
            dependents: Vec::new(),
            needs_restart: false,
            process: None,
            is_on_course: false,
        }
    }

    pub fn ask<T: serde::de::DeserializeOwned>(&mut self, request: &Value) -> anyhow::Result<T> {
        let mut process = match self.process.take() {
            Some(process) => process,
            None => self.engine.start(&self.edits, self.frames_a_second)?,
        };
        let was_on_course = std::mem::take(&mut self.is_on_course);
        let reply = process.ask(request, self.patience)?;
        self.process = Some(process);
        self.is_on_course = was_on_course;
        serde_json::from_value(reply).context("the harness gave no proper answer")
    }

    /// Ends Godot, so that nothing is left of what the game has done so far.
    pub fn stop(&mut self) {
        self.process = None;
        self.is_on_course = false;
    }

    /// Opens a scene afresh. `guest` is a scene to add to it.
    pub fn open(&mut self, scene: &str, guest: Option<&str>) -> anyhow::Result<Opened> {
        self.is_on_course = false;
        self.ask(&json!({ "do": "open", "scene": scene, "guest": guest, "clears_tiles": self.setup.clears_tiles }))
    }

    /// Opens the room and puts the body on the course. It first waits for so many seconds, and then until
    /// its keys move it. Returns its size.
    pub fn stage(&mut self, wait: f32) -> anyhow::Result<[f32; 2]> {
        let scene = Scene { way: self.setup.way.clone(), ..Scene::at(self.setup.room.clone()) };
        let bodies = self.open_room(&scene, None)?;
        let body = self.setup.body_among(&bodies).context("the player is no longer in its room")?;
        let wake = self.setup.keys_for(Buttons::RIGHT | Buttons::JUMP);
        let request = json!({ "do": "stage", "body": body.path, "lift": self.setup.lift, "wait": wait, "wake": wake, "layers": self.setup.ground_layers });
        let staged: Option<([f32; 2], u32)> = self.ask(&request)?;
        let (size, layers) = staged
            .context("the player does not come to rest on a flat floor, or no longer moves")?;
        self.setup.ground_layers = Some(layers);
        self.is_on_course = true;
        Ok(size)
    }

    /// Makes these the files that differ from the user's, whose own are among `originals`. The scripts in
    /// `dependents` are compiled again, now and when the change is taken back.
    pub fn edit(
        &mut self,
        edits: Vec<Source>,
        originals: &[Source],
        dependents: Vec<String>,
        needs_restart: bool,
    ) -> anyhow::Result<()> {
        let is_edited =
            |among: &[Source], source: &Source| among.iter().any(|edit| edit.path == source.path);
        let undone =
            originals.iter().filter(|own| is_edited(&self.edits, own) && !is_edited(&edits, own));
        let mut changed: Vec<_> =
            undone.chain(edits.iter().filter(|edit| !self.edits.contains(edit))).cloned().collect();
        // A scene is loaded after the scripts and resources that it uses.
        changed.sort_by_key(|source| {
            ["gd", "tres", "tscn"].iter().position(|kind| *kind == extension(&source.path))
        });
        let mut compiled = std::mem::replace(&mut self.dependents, dependents);
        compiled.extend(
            self.dependents
                .iter()
                .filter(|path| !compiled.contains(path))
                .cloned()
                .collect::<Vec<_>>(),
        );
        self.edits = edits;
        self.is_on_course = false;
        if std::mem::replace(&mut self.needs_restart, needs_restart) || needs_restart {
            self.stop();
        }

        let Some(process) = &mut self.process else { return Ok(()) };
        changed.iter().try_for_each(|source| process.write(source))?;
        let paths: Vec<_> = changed
            .iter()
            .map(|source| self.engine.resource(&source.path))
            .chain(compiled)
            .collect();
        let has_loaded: bool = self.ask(&json!({ "do": "reload", "paths": paths }))?;
        if !has_loaded {
            self.stop();
        }
        ensure!(has_loaded, "a changed script does not compile");
        Ok(())
    }

    fn request_for(&self, trials: &[Trial]) -> Value {
        let step = |step: &Step| {
            let floor = match step.floor {
                Floor::Stays => "stays",
                Floor::Drops => "drops",
                Floor::Catches => "catches",
            };
            let keys = self.setup.keys_for(step.buttons);
            json!({ "keys": keys, "ticks": step.ticks, "ends_on_floor": step.ends_on_floor, "floor": floor })
        };
        let trial = |trial: &Trial| {
            let wall = trial.wall.map(|tiles| tiles * self.setup.pixels_per_tile);
            json!({ "wall": wall, "steps": trial.steps.iter().map(step).collect::<Value>() })
        };
        json!({ "do": "play", "trials": trials.iter().map(trial).collect::<Value>() })
    }

    /// A take ends where the game puts the player somewhere else, as it may after a long fall.
    fn take_of(&self, trial: &Trial, rows: &[(usize, f32, f32, bool)]) -> Take {
        const FURTHEST_STEP: f32 = 250.0;
        let seconds = 1.0 / f32::from(self.frames_a_second);
        let scale = self.setup.pixels_per_tile;
        let mut samples = vec![Sample::resting(seconds)];
        let mut before = [0.0; 2];
        for &(step, x, y, is_grounded) in rows {
            let is_near = (x - before[0]).hypot(y - before[1]) < FURTHEST_STEP;
            let Some(step) = trial.steps.get(step).filter(|_| is_near) else { break };
            samples.push(Sample {
                buttons: step.buttons,
                seconds,
                place: [x / scale, -y / scale],
                is_grounded,
            });
            before = [x, y];
        }
        Take { name: trial.name, samples, first_speed: 0.0, wall: trial.wall }
    }
}

impl Subject for Player<'_> {
    fn play(&mut self, trials: &[Trial]) -> anyhow::Result<Vec<Take>> {
        let mut takes = Vec::new();
        while takes.len() < trials.len() {
            let is_fresh = !self.is_on_course;
            if is_fresh {
                self.stage(0.0)?;
            }
            let rest = &trials[takes.len()..];
            let mut paths: Vec<Vec<_>> = match self.ask(&self.request_for(rest)) {
                // A key that is being tried alone may make the game quit, which only costs its trial.
                Err(_)
                    if trials.len() == 1
                        && trials[0].steps.iter().any(|step| step.buttons.has(Buttons::DASH)) =>
                {
                    vec![Vec::new()]
                }
                paths => paths?,
            };
            self.is_on_course &= paths.len() == rest.len();
            if is_fresh && paths.is_empty() {
                paths.push(Vec::new());
            }
            takes.extend(rest.iter().zip(&paths).map(|(trial, rows)| self.take_of(trial, rows)));
        }
        Ok(takes)
    }

    fn spare_keys(&self) -> Vec<String> {
        self.setup.spare_keys.clone()
    }

    fn bind(&mut self, button: Buttons, key: &str) {
        let role = ROLES.iter().find(|(_, own)| *own == button);
        self.setup.keys.extend(role.map(|(role, _)| ((*role).to_owned(), key.to_owned())));
    }

    fn restart(&mut self) {
        self.is_on_course = false;
    }
}
