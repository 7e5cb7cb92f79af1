//! What a capture saw in a running room, as it is kept in the game's folder.
//!
//! Places are in the engine's pixels, with y down.

mod picture;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use picture::over;

pub use super::picture::{Body, Seen};
pub use super::shape::Point;
use super::{Disk, path_from, words};
use crate::formats::{FormatError, without_bom};

/// The folder of a game in which its surveys are kept. Each has its scene's path, and then `.toml`.
pub const FOLDER: &str = "feellab/rooms";
pub const FORMAT: u32 = 1;
/// What stands for a cell without a tile.
pub const NO_TILE: char = '.';

const HEADING: &str = "# What `feellab capture` saw in this room. Commit this file. The next capture may replace it.\n";

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Survey {
    pub format: u32,
    /// A fingerprint of the player's own files. The next capture surveys the room again if they have changed.
    pub player: String,
    /// Where the player's feet come to rest.
    pub spawn: Point,
    /// Whether an earlier survey saw an exit that this one does not. Taking every pickup then finishes nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_lost_its_exit: bool,
    /// How the game gets here, if a parent scene loads this room.
    pub way_in: Option<Way>,
    /// The parameters that have other values here than where the player was captured.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub own_numbers: BTreeMap<String, String>,
    /// The fingerprint of each file that the room is made of, by its path from the game's folder.
    pub files: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<Layer>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub objects: Vec<Object>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Layer {
    pub names: Vec<String>,
    /// The top left corner of the first row.
    pub origin: Point,
    pub cell_size: Point,
    /// Whether its cells or its place were seen to change.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub changes: bool,
    /// A line for each row, with a character for each cell.
    pub map: String,
    pub tiles: BTreeMap<char, Tile>,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Tile {
    /// What its custom data says.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    pub body: Body,
    pub seen: Seen,
    /// From the top left corner of its cell.
    pub shapes: Vec<Vec<Point>>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Object {
    pub names: Vec<String>,
    /// The names of the nodes above it, the nearest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
    pub body: Body,
    pub seen: Seen,
    /// The key that has to be pressed for it to do that.
    pub press: Option<String>,
    /// The scene that it opens, unless that is known to be a death.
    pub leads_to: Option<String>,
    /// What `until` and `after` call it, if it is a key.
    pub key: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub until: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<String>,
    pub shapes: Vec<Vec<Point>>,
    /// Each second at which it changes course, with its shift from `shapes` then. The last shift is none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<[f32; 3]>,
    /// The corners of a box round everywhere that it was seen, if its motion does not repeat.
    pub roams: Option<[Point; 2]>,
    /// How to get through it, if it makes a parent scene load another room.
    pub passage: Option<Passage>,
}

/// The way into a room that a parent scene loads.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Way {
    /// The `res://` path of the scene to open.
    pub parent: String,
    /// The exits to take from there, in their order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passages: Vec<Passage>,
}

/// What makes a parent scene replace one room with the next.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Passage {
    /// The `res://` path of the room that is left.
    pub room: String,
    /// The objects to put the player into, by the order in which the running room lists them. The exit is last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub touches: Vec<usize>,
    /// The key to press at the exit.
    pub press: Option<String>,
    pub crossing: Option<Crossing>,
}

/// A line through a gap in a room's outer wall.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Crossing {
    pub from: Point,
    pub to: Point,
    /// The upward speed with which the player arrives in the next room, in pixels a second.
    pub rise: f32,
    /// The key that then takes it on to a floor.
    pub steer: Option<String>,
}

/// Where the survey of a game's scene is kept. There is no such place for a scene outside the game.
pub fn path_of(game: &Path, scene: &Path) -> Option<PathBuf> {
    let inside = path_from(game, scene)?;
    is_plain(&inside).then(|| game.join(FOLDER).join(format!("{}.toml", inside.display())))
}

/// The scenes of a game that have a survey, whether or not they are still there.
pub fn scenes_of(game: &Path, disk: &dyn Disk) -> Vec<PathBuf> {
    let folder = game.join(FOLDER);
    let scene = |survey: PathBuf| {
        let name = survey.strip_prefix(&folder).ok()?.to_str()?.strip_suffix(".tscn.toml")?;
        Some(game.join(format!("{name}.tscn")))
    };
    disk.list(&folder, usize::MAX).into_iter().flatten().filter_map(scene).collect()
}

/// A hash that a file's line ends do not change. It is FNV-1a, since the standard library's may change.
pub fn fingerprint(bytes: &[u8]) -> String {
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let hash = bytes.iter().filter(|&&byte| byte != b'\r').fold(0xcbf2_9ce4_8422_2325, mix);
    format!("{hash:016x}")
}

/// Whether a path stays inside the folder that it starts from.
fn is_plain(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_)))
}

impl Survey {
    pub fn parse(text: &str) -> Result<Self, FormatError> {
        let fault = |cause: String| FormatError::new(None, cause);
        let survey: Self =
            toml::from_str(without_bom(text)).map_err(|error| fault(error.message().to_owned()))?;
        if survey.format != FORMAT {
            return Err(fault(format!("it is in format {}", survey.format)));
        }
        Ok(survey)
    }

    pub fn to_toml(&self) -> Result<String, toml::ser::Error> {
        Ok(format!("{HEADING}{}", toml::to_string(self)?))
    }

    /// Each room that this one's exits lead to, with the way there if a parent scene loads it.
    /// `scene` is this room's path.
    pub fn next_rooms<'a>(
        &'a self,
        scene: &'a str,
    ) -> impl Iterator<Item = (String, Option<Way>)> + 'a {
        self.objects.iter().filter_map(move |object| {
            let way = object.passage.clone().map(|passage| {
                let start = || Way { parent: scene.to_owned(), passages: Vec::new() };
                let mut way = self.way_in.clone().unwrap_or_else(start);
                way.passages.push(passage);
                way
            });
            Some((object.leads_to.clone()?, way))
        })
    }

    /// Whether there is an exit to get to, or something to collect.
    pub fn has_an_aim(&self) -> bool {
        self.has_seen(Seen::Exit) || self.has_seen(Seen::Pickup)
    }

    pub fn has_seen(&self, seen: Seen) -> bool {
        self.objects.iter().any(|object| object.seen == seen)
    }

    /// Whether nothing in it leads on, or may do so.
    pub fn is_dead_end(&self) -> bool {
        let may_lead_on = |object: &Object| object.passage.is_some() || object.is_named_as_goal();
        !self.has_seen(Seen::Exit)
            && !self.has_seen(Seen::Unclear)
            && !self.objects.iter().any(may_lead_on)
    }

    /// Of the ways on to rooms that a parent scene loads, only the likeliest to be the room's end stay exits. One
    /// that is named as the goal comes first, and one into any of the rooms `dead_ends` last.
    pub fn choose_exits(&mut self, dead_ends: &[String]) {
        let rank = |object: &Object| {
            let leads_on = object.leads_to.as_ref().is_none_or(|room| !dead_ends.contains(room));
            (object.is_named_as_goal(), leads_on)
        };
        let is_way_out = |object: &&Object| {
            object.leads_to.is_some() || object.seen == Seen::Exit || object.is_named_as_goal()
        };
        let best = self.objects.iter().filter(is_way_out).map(rank).max();
        for object in self.objects.iter_mut().filter(|object| object.passage.is_some()) {
            object.seen = if Some(rank(object)) == best { Seen::Exit } else { Seen::OtherWay };
        }
    }

    pub fn has_a_spring(&self) -> bool {
        let tiles = self.layers.iter().flat_map(|layer| layer.tiles.values()).map(|tile| tile.seen);
        tiles
            .chain(self.objects.iter().map(|object| object.seen))
            .any(|seen| matches!(seen, Seen::Spring(_)))
    }

    /// The first of its files that is no longer as it was surveyed.
    pub fn changed_file(&self, game: &Path, disk: &mut dyn Disk) -> Option<&str> {
        let has_changed = |(file, known): &(&String, &String)| {
            let bytes = is_plain(Path::new(file)).then(|| disk.bytes(&game.join(file))).flatten();
            bytes.is_none_or(|bytes| fingerprint(&bytes) != **known)
        };
        self.files.iter().find(has_changed).map(|(file, _)| file.as_str())
    }
}

impl Object {
    /// Whether it is no node, and only a gap in the room's outer wall.
    pub fn is_gap(&self) -> bool {
        self.passage.as_ref().is_some_and(|passage| passage.crossing.is_some())
    }

    /// Whether it can be entered, and its name says that it is the goal.
    pub fn is_named_as_goal(&self) -> bool {
        self.body == Body::Open
            && !self.is_gap()
            && self.names.iter().any(|name| words::is_goal(name))
    }
}

impl Way {
    pub fn ends_upwards(&self) -> bool {
        let last = self.passages.last().and_then(|passage| passage.crossing.as_ref());
        last.is_some_and(|crossing| crossing.rise > 0.0)
    }
}
