//! What the user may have to say about a level.

use std::fmt;
use std::path::PathBuf;

use super::words;
use crate::formats::names::is_called;
use crate::formats::with_slashes;
use crate::sim::Tile;

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Levels from other tools")]
pub struct Options {
    /// A room of a project, or a pattern such as 'A*'; check takes several [default: the first]
    #[arg(long = "level", value_name = "NAME")]
    pub rooms: Vec<String>,
    /// A layer that collides; may be repeated [default: all but scenery]
    #[arg(long = "layer", value_name = "NAME")]
    pub layers: Vec<String>,
    /// Read a tile, object or layer as solid, one-way, hazard, ladder, spring, slope-up,
    /// slope-down, goal, spawn, pickup or ignore. as-is confirms the lab's reading, and 60px/s is a
    /// moving platform's speed; may be repeated
    #[arg(long, value_name = "NAME=TILE", value_parser = Mapping::parse)]
    pub map: Vec<Mapping>,
    /// Link an object to pickups: 'Door=until Key' opens it with every Key, and 'Exit=after Coin' makes it
    /// appear with the last Coin. 'Pad=spring 7' throws the player 7 tiles high. May be repeated
    #[arg(long = "thing", value_name = "NAME=RULE", value_parser = Link::parse_named)]
    pub links: Vec<(String, Link)>,
    /// Read a text grid by this VGLC-style legend
    #[arg(long, value_name = "FILE.json")]
    pub legend: Option<PathBuf>,
    /// Start at an object, a neighbouring room, a side (left, right, top, bottom), X,Ypx in the
    /// engine's coordinates, or COLUMN,ROW
    #[arg(long, value_name = "PLACE")]
    pub from: Option<String>,
    /// End at such a place
    #[arg(long, value_name = "PLACE")]
    pub to: Option<String>,
    #[arg(skip)]
    pub captured: Option<Captured>,
}

/// What a capture knows that bears on how a room is read.
#[derive(Clone, Debug, PartialEq)]
pub struct Captured {
    /// The game's folder.
    pub game: PathBuf,
    /// The size of the tile in which the preset's numbers are given.
    pub pixels_per_tile: f32,
    /// The scene in which the player was measured.
    pub scene: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mapping {
    pub name: String,
    pub target: ReadAs,
}

/// What a room's file cannot say of an object.
#[derive(Clone, Debug, PartialEq)]
pub enum Link {
    /// It is there until every object of this name has been touched.
    Until(String),
    /// It is there only from then on.
    After(String),
    /// It throws the player this many tiles high.
    Spring(f32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReadAs {
    Tile(Tile),
    Spawn,
    Pickup,
    Ignore,
    /// Whatever the lab makes of it is right.
    AsIs,
    /// A moving platform with this speed, in its file's units a second.
    Speed(f32),
}

impl Options {
    /// What the user said of one of these names. The last word counts.
    pub(super) fn mapped<'a>(
        &self,
        names: impl Iterator<Item = &'a str>,
    ) -> Option<(&str, ReadAs)> {
        let names: Vec<_> = names.collect();
        let applies = |mapping: &&Mapping| names.iter().any(|name| is_called(name, &mapping.name));
        self.map.iter().rfind(applies).map(|mapping| (mapping.name.as_str(), mapping.target))
    }

    /// As `mapped`, without any speed, since a speed does not say what kind of thing moves.
    pub(super) fn mapped_kind<'a>(&self, names: impl Iterator<Item = &'a str>) -> Option<ReadAs> {
        let names: Vec<_> = names.collect();
        let kinds = self.map.iter().filter(|mapping| !matches!(mapping.target, ReadAs::Speed(_)));
        let mut applying =
            kinds.filter(|mapping| names.iter().any(|name| is_called(name, &mapping.name)));
        applying.next_back().map(|mapping| mapping.target)
    }

    /// The points that the user has named as the start and the end, in the engine's coordinates.
    pub(super) fn points(&self) -> impl Iterator<Item = [f32; 2]> {
        self.from.iter().chain(&self.to).filter_map(|place| point(place))
    }

    /// Whether the user has named something of this name as the start or the end.
    pub(super) fn is_an_end(&self, name: &str) -> bool {
        let mut ends = self.from.iter().chain(&self.to);
        ends.any(|end| is_called(name, end.rsplit_once(':').map_or(end, |(end, _)| end)))
    }

    /// These options, with `defaults` for whatever they leave open.
    #[must_use]
    pub fn or(&self, defaults: &Self) -> Self {
        let either =
            |own: &[String], other: &[String]| if own.is_empty() { other } else { own }.to_vec();
        let is_replaced = |name: &String| self.links.iter().any(|(own, _)| own == name);
        let inherited_links = defaults.links.iter().filter(|(name, _)| !is_replaced(name));
        let inherited = defaults.map.iter().filter(|mapping| !self.map.contains(mapping));
        Self {
            rooms: either(&self.rooms, &defaults.rooms),
            layers: either(&self.layers, &defaults.layers),
            map: inherited.chain(&self.map).cloned().collect(),
            links: inherited_links.chain(&self.links).cloned().collect(),
            legend: self.legend.clone().or_else(|| defaults.legend.clone()),
            from: self.from.clone().or_else(|| defaults.from.clone()),
            to: self.to.clone().or_else(|| defaults.to.clone()),
            captured: self.captured.clone().or_else(|| defaults.captured.clone()),
        }
    }

    /// Each option as it would be typed, without the dashes.
    pub fn to_pairs(&self) -> Vec<(String, String)> {
        let lists = [
            ("level", self.rooms.clone()),
            ("layer", self.layers.clone()),
            ("map", self.map.iter().map(Mapping::to_string).collect()),
            ("thing", self.links.iter().map(|(name, link)| format!("{name}={link}")).collect()),
            ("legend", self.legend.iter().map(|path| with_slashes(path)).collect()),
            ("from", self.from.iter().cloned().collect()),
            ("to", self.to.iter().cloned().collect()),
        ];
        let pairs = |(flag, values): (&'static str, Vec<String>)| {
            values.into_iter().map(move |value| (flag.to_owned(), value))
        };
        lists.into_iter().flat_map(pairs).collect()
    }

    pub fn from_pairs(pairs: &[(String, String)]) -> Result<Self, String> {
        let mut options = Self::default();
        for (flag, value) in pairs.iter().cloned() {
            match flag.as_str() {
                "level" => options.rooms.push(value),
                "layer" => options.layers.push(value),
                "map" => options.map.push(Mapping::parse(&value)?),
                "thing" => options.links.push(Link::parse_named(&value)?),
                "legend" => options.legend = Some(value.into()),
                "from" => options.from = Some(value),
                "to" => options.to = Some(value),
                _ => return Err(format!("there is no option --{flag} for levels")),
            }
        }
        Ok(options)
    }
}

/// Reads `472,8px`.
pub(super) fn point(text: &str) -> Option<[f32; 2]> {
    let (x, y) = text.trim().strip_suffix("px")?.split_once(',')?;
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f32| number.is_finite());
    Some([number(x.trim_end().trim_end_matches("px"))?, number(y)?])
}

impl Mapping {
    /// Reads `ladder=one-way`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (name, target) = text.rsplit_once('=').unwrap_or(("", ""));
        let target = ReadAs::parse(target).map_err(|cause| format!("write NAME=TILE; {cause}"))?;
        Ok(Self { name: name.to_owned(), target })
    }
}

impl Link {
    /// Reads `Door=until Key`.
    fn parse_named(text: &str) -> Result<(String, Self), String> {
        let (name, rule) = text.split_once('=').unwrap_or_default();
        let link = Self::parse(rule).map_err(|cause| format!("write NAME=RULE; {cause}"))?;
        Ok((name.trim().to_owned(), link))
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let (word, rest) = text.trim().split_once(' ').unwrap_or_default();
        let height = rest.trim().parse().ok().filter(|tiles| (0.01..=4096.0).contains(tiles));
        match (word, height) {
            ("until", _) => Ok(Self::Until(rest.trim().to_owned())),
            ("after", _) => Ok(Self::After(rest.trim().to_owned())),
            ("spring", Some(tiles)) => Ok(Self::Spring(tiles)),
            _ => Err("a rule is `until NAME`, `after NAME`, or `spring` and a height in tiles"
                .to_owned()),
        }
    }

    /// The name of the pickups that it waits for.
    pub fn key(&self) -> Option<&String> {
        if let Self::Until(key) | Self::After(key) = self { Some(key) } else { None }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Until(key) => write!(f, "until {key}"),
            Self::After(key) => write!(f, "after {key}"),
            Self::Spring(tiles) => write!(f, "spring {tiles}"),
        }
    }
}

impl ReadAs {
    pub fn parse(text: &str) -> Result<Self, String> {
        let speed = text.strip_suffix("px/s").and_then(|number| number.trim().parse().ok());
        let speed = speed.filter(|speed: &f32| speed.is_finite() && *speed >= 0.0);
        let others = [Self::Spawn, Self::Pickup, Self::Ignore, Self::AsIs];
        let all = || Tile::ALL.iter().copied().map(Self::Tile).chain(others);
        let named = || all().find(|target| words::are_alike(&target.to_string(), text));
        speed.map(Self::Speed).or_else(named).ok_or_else(|| {
            let words: Vec<_> = all().map(|target| target.to_string()).collect();
            format!("a tile is one of {}, or a platform's speed such as 60px/s", words.join(", "))
        })
    }
}

impl fmt::Display for ReadAs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tile(tile) => tile.name(),
            Self::Spawn => "spawn",
            Self::Pickup => "pickup",
            Self::Ignore => "ignore",
            Self::AsIs => "as-is",
            Self::Speed(speed) => return write!(f, "{speed}px/s"),
        })
    }
}

impl fmt::Display for Mapping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.target)
    }
}
