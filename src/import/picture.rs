//! What another tool's file says about one room, before anything is made of it.
//!
//! Places are in the source's pixels, with y down.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::discover::PassedOver;
use super::shape::{Bounds, Flips, Point, Shape, plus, times};
use super::words;
use crate::formats::{Doubt, FormatError, Surveyed};

/// Four full layers of the largest level. A small file can unpack into many more.
const MOST_CELLS: usize = 16 << 20;

#[derive(Default)]
pub struct Picture {
    pub layers: Vec<Layer>,
    /// The room's edges, if the format has any.
    pub frame: Option<Bounds>,
    /// The size of a tile, for a room without a layer of cells.
    pub tile_size: Option<Point>,
    /// Whether that size counts even where the room's own cells have another.
    pub is_tile_size_fixed: bool,
    /// Whether the engine's own y runs up. In the picture it has been turned over.
    pub is_y_up: bool,
    /// The size of the player's body, if the engine's own player is in it.
    pub player_size: Option<Point>,
    /// Why an engine's scene is no place to play in.
    pub no_room: Option<PassedOver>,
    /// The scenes and maps that are placed in it.
    pub parts: Vec<PathBuf>,
    /// The scene that it inherits from.
    pub base: Option<PathBuf>,
    /// A sentence for each thing that its reader had to assume.
    pub assumed: Vec<String>,
    /// The titles of what its reader knows to do nothing, and has left out.
    pub scenery: Vec<String>,
    /// Names that an answer may use, although nothing in this picture has them.
    pub other_names: Vec<String>,
    pub warning: Option<String>,
    pub surveyed: Option<Surveyed>,
    cells_read: usize,
}

pub struct Layer {
    pub label: Label,
    pub content: Content,
}

pub enum Content {
    Cells(Grid),
    Objects(Vec<Object>),
}

pub struct Grid {
    pub kind: GridKind,
    /// The top left corner of the cell in column 0 and row 0.
    pub origin: Point,
    pub cell_size: Point,
    pub stamps: Vec<Stamp>,
    /// Each cell that holds something, with an index into `stamps`.
    pub cells: Vec<([i32; 2], u32)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GridKind {
    /// Values that stand for something in the game.
    Values,
    /// The characters of a text grid, which do only what their tags say.
    Symbols,
    /// Pictures, which collide or not as the game sees fit.
    Tiles,
    /// Pictures in a format that keeps its collision elsewhere.
    Art,
    /// Tiles of an engine, which collide if they have a body.
    Bodies,
}

/// One kind of cell.
#[derive(Default)]
pub struct Stamp {
    pub label: Label,
    /// The number or the character by which `--map` can always name it.
    pub id: String,
    /// What it covers, from the top left corner of its cell. Without any, it fills the cell.
    pub shapes: Vec<Shape>,
    /// Whether its tileset says of some tiles that they collide.
    pub is_of_marked_set: bool,
    /// Whether it is a whole cell only because its true outline cannot be read.
    pub is_rounded: bool,
    /// How it is turned over. Its shapes already are.
    pub flips: Flips,
}

pub struct Object {
    pub label: Label,
    pub shapes: Vec<Shape>,
    pub travel: Option<Travel>,
}

/// The way that an object goes back and forth.
#[derive(Clone)]
pub struct Travel {
    /// The points that it visits in turn, each as a shift from where it is drawn.
    pub stops: Vec<Point>,
    /// Pixels a second, if the format says.
    pub speed: Option<f32>,
    /// The second at which it comes to each stop after the first, if it was watched.
    pub times: Vec<f32>,
}

/// Everything that is said about a thing.
#[derive(Clone, Default)]
pub struct Label {
    /// Its class, name and tags, the most telling first.
    pub names: Vec<String>,
    /// The names of the groups that it is in, the nearest first.
    pub groups: Vec<String>,
    pub properties: Vec<(String, Property)>,
    /// What the engine itself does with it, in a format that knows.
    pub body: Option<Body>,
    /// Whether the game's code acts on it: it has a script, or is a trigger.
    pub is_active: bool,
    /// What its reader could not settle about it.
    pub doubt: Option<Doubt>,
    /// The name of the node above it whose script is the cause of that doubt.
    pub scripted_by: Option<String>,
    /// What other objects in its file call it, and the ids of those that it refers to.
    pub id: String,
    pub refers_to: Vec<String>,
    /// What it did when the player touched it in the running game.
    pub seen: Option<Seen>,
    /// The ids of the keys that were seen to take it away, and to bring it.
    pub until: Vec<String>,
    pub after: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Seen {
    /// That does not make it harmless.
    #[default]
    Nothing,
    Hazard,
    Exit,
    /// It leads back, or to a side room. It does not finish this room, so a route must keep out of it.
    OtherWay,
    Pickup,
    /// It threw the player this many pixels high.
    Spring(f32),
    /// It did something that may be good or bad for the player.
    Unclear,
    /// It came and went, or moved in a way that did not repeat.
    Unsteady,
}

#[derive(Clone, PartialEq)]
pub enum Property {
    Flag(bool),
    Number(f32),
    Text(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Body {
    Solid,
    OneWay,
    /// Nothing stops at it.
    #[default]
    Open,
    /// It stops the player, and physics moves it, as with a crate.
    Loose,
}

impl Picture {
    /// Is called before `cells` more are unpacked.
    pub fn count_cells(&mut self, cells: usize) -> Result<(), FormatError> {
        self.cells_read = self.cells_read.saturating_add(cells);
        if self.cells_read > MOST_CELLS {
            let cause = format!("the layers are too large; the limit is {MOST_CELLS} cells in all");
            return Err(FormatError::new(None, cause));
        }
        Ok(())
    }

    /// Adds an object that is in no layer, but may be in groups.
    pub fn add_object(&mut self, mut label: Label, shapes: Vec<Shape>, travel: Option<Travel>) {
        let groups = std::mem::take(&mut label.groups);
        let of_layer = Label { groups, scripted_by: label.scripted_by.clone(), ..Label::default() };
        let content = Content::Objects(vec![Object { label, shapes, travel }]);
        self.layers.push(Layer { label: of_layer, content });
    }

    /// Adds the layers of another picture, which is drawn at `scale` with its origin at `origin`.
    pub fn include(&mut self, other: Self, origin: Point, scale: Point) {
        let scaled = |at: &mut Point| *at = times(*at, scale);
        let placed = |at: &mut Point| *at = plus(origin, times(*at, scale));
        for mut layer in other.layers {
            match &mut layer.content {
                Content::Cells(grid) => {
                    placed(&mut grid.origin);
                    scaled(&mut grid.cell_size);
                    let shapes = grid.stamps.iter_mut().flat_map(|stamp| &mut stamp.shapes);
                    shapes.flat_map(|shape| &mut shape.points).for_each(scaled);
                }
                Content::Objects(objects) => {
                    for Object { shapes, travel, .. } in objects {
                        shapes.iter_mut().flat_map(|shape| &mut shape.points).for_each(placed);
                        travel.iter_mut().flat_map(|travel| &mut travel.stops).for_each(scaled);
                    }
                }
            }
            self.layers.push(layer);
        }
    }

    /// How many cells collide, and how many objects do.
    pub fn count_solids(&self) -> [usize; 2] {
        let collides = |label: &Label| matches!(label.body, Some(Body::Solid | Body::OneWay));
        let mut counts = [0; 2];
        for layer in &self.layers {
            match &layer.content {
                Content::Cells(grid) => {
                    let stamps = grid.cells.iter().map(|&(_, stamp)| &grid.stamps[stamp as usize]);
                    counts[0] += stamps.filter(|stamp| collides(&stamp.label)).count();
                }
                Content::Objects(objects) => {
                    counts[1] += objects.iter().filter(|object| collides(&object.label)).count();
                }
            }
        }
        counts
    }

    /// Every name that `--map` or `--layer` could use.
    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.other_names.iter().map(String::as_str).collect();
        for layer in &self.layers {
            names.extend(layer.names().chain(layer.label.scripted_by.as_deref()));
            match &layer.content {
                Content::Cells(grid) => names.extend(grid.stamps.iter().flat_map(Stamp::handles)),
                Content::Objects(objects) => {
                    names.extend(objects.iter().flat_map(|object| object.label.handles()));
                }
            }
        }
        names
    }
}

impl Layer {
    /// The words by which a user may point at it, or at a group that it is in.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.label.handles().chain(self.label.groups.iter().map(String::as_str))
    }

    pub fn grid(&self) -> Option<&Grid> {
        if let Content::Cells(grid) = &self.content { Some(grid) } else { None }
    }
}

impl Stamp {
    pub fn handles(&self) -> impl Iterator<Item = &str> {
        self.label.handles().chain([self.id.as_str()])
    }
}

impl Label {
    pub fn named<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names = names.into_iter().filter(|name| !name.is_empty());
        Self { names: names.map(str::to_owned).collect(), ..Self::default() }
    }

    /// The label of an engine's own player, whatever else is said of it.
    pub fn player(name: &str) -> Self {
        let is_plain = words::sense(name).is_none_or(|sense| sense == words::Sense::Spawn);
        Self::named([if is_plain { name } else { "" }, "player"])
    }

    pub fn name(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }

    /// The words by which a user may point at it.
    pub fn handles(&self) -> impl Iterator<Item = &str> {
        let properties = self.properties.iter().filter_map(|(key, value)| match value {
            Property::Text(text) if value.as_flag().is_none() => Some(text.as_str()),
            value => (value.as_flag() == Some(true)).then_some(key.as_str()),
        });
        self.names.iter().map(String::as_str).chain(properties)
    }

    pub fn number(&self, wanted: &str) -> Option<f32> {
        self.properties.iter().find_map(|(key, value)| match value {
            _ if !key.eq_ignore_ascii_case(wanted) => None,
            Property::Number(number) => Some(*number),
            Property::Text(text) => text.parse().ok(),
            Property::Flag(_) => None,
        })
    }
}

impl Property {
    /// Old editors had only text, so there a flag is a word, a digit or a key without a value.
    pub fn as_flag(&self) -> Option<bool> {
        match self {
            Self::Flag(flag) => Some(*flag),
            Self::Number(number) => Some(*number > 0.0),
            Self::Text(text) => match text.to_lowercase().as_str() {
                "true" | "yes" | "1" | "" => Some(true),
                "false" | "no" | "0" => Some(false),
                _ => None,
            },
        }
    }

    pub fn from_json(value: &serde_json::Value) -> Option<Self> {
        let flag = value.as_bool().map(Self::Flag);
        let number = || value.as_f64().map(|number| Self::Number(number as f32));
        flag.or_else(number).or_else(|| Some(Self::Text(value.as_str()?.to_owned())))
    }
}

/// The stamps of a grid, made as its cells ask for them.
pub struct Stamps<K> {
    indices: HashMap<K, u32>,
    pub all: Vec<Stamp>,
}

impl<K: std::hash::Hash + Eq> Stamps<K> {
    pub fn new() -> Self {
        Self { indices: HashMap::new(), all: Vec::new() }
    }

    pub fn index(
        &mut self,
        key: K,
        make: impl FnOnce() -> Result<Stamp, FormatError>,
    ) -> Result<u32, FormatError> {
        if let Some(&index) = self.indices.get(&key) {
            return Ok(index);
        }
        let index = self.all.len() as u32;
        self.all.push(make()?);
        self.indices.insert(key, index);
        Ok(index)
    }
}
