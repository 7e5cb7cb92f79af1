//! The one place that decides what a layer, a kind of cell or an object is in our terms.
//!
//! The user's word counts first, then the thing's own label, then its layer's.

use super::options::{Options, ReadAs};
use super::picture::{
    Body, Content, Grid, GridKind, Label, Layer, Object, Picture, Property, Stamp,
};
use super::report::Topic;
use super::words::{self, Sense};
use crate::formats::names::without_number;
use crate::sim::Tile;

const SOLID: Sense = Sense::Tile(Tile::Solid);
const HAZARD: Sense = Sense::Tile(Tile::Hazard);

/// What becomes of something.
pub struct Decision {
    pub outcome: Outcome,
    /// What the report calls it.
    pub name: String,
    /// What `--map` would call it.
    pub handle: String,
    pub doubt: Option<Doubt>,
    pub is_pickup: bool,
}

impl Decision {
    fn new(outcome: Outcome, name: &str, handle: &str, doubt: Option<Doubt>) -> Self {
        Self { outcome, name: name.to_owned(), handle: handle.to_owned(), doubt, is_pickup: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Tile(Tile),
    Mover,
    Spawn(Claim),
    LeftOut(Topic),
}

/// How good a spawn's claim is, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Mapped,
    Named,
    ByLayer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    NotUnderstood,
    /// The name allows another reading.
    Ambiguous,
}

/// What a layer makes of the things in it that say nothing for themselves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The user has said.
    Mapped(ReadAs),
    Gives(Tile, Option<Doubt>),
    /// Only what is marked counts, and the rest is noted under this topic.
    OnlyMarked(Topic),
    Skipped(Topic),
}

/// What a label says, and the word of it that does.
struct Said<'a> {
    sense: Option<(Sense, &'a str)>,
    collides: Option<bool>,
}

impl<'a> Said<'a> {
    fn by(label: &'a Label) -> Self {
        let with_sense = |word: &'a str| Some((words::sense(word)?, word));
        let mut collides = label.body.map(|body| body != Body::Open);
        let mut hints = Vec::new();
        for (key, value) in &label.properties {
            match (value.as_flag(), value) {
                (Some(flag), _) if words::says_collides(key) => collides = collides.or(Some(flag)),
                (Some(false), _) if words::are_alike(key, "passable") => collides = Some(true),
                // A number may be an amount of anything, but one of damage is a warning.
                (Some(true), Property::Number(_)) => {
                    hints.extend(
                        with_sense(key).filter(|(sense, _)| matches!(sense, Sense::Tile(_))),
                    );
                }
                (Some(true), _) => hints.extend(with_sense(key)),
                // Other text, such as the room that a door leads to, says nothing of this thing.
                (None, Property::Text(text))
                    if words::says_collides(key) || words::are_alike(key, "material") =>
                {
                    hints.extend(with_sense(text));
                }
                _ => {}
            }
        }
        let named = kinds(label).filter_map(with_sense).min_by_key(|&(sense, _)| rank(sense));
        let sense = match named {
            // An enemy that does damage is still an enemy.
            Some((Sense::Actor | Sense::Spawn | Sense::Mover, _)) => named,
            _ => named.into_iter().chain(hints).min_by_key(|&(sense, _)| rank(sense)),
        };
        Self { sense, collides }
    }

    fn sense(&self) -> Option<Sense> {
        self.sense.map(|(sense, _)| sense)
    }

    fn is_solid(&self) -> bool {
        self.collides.unwrap_or(matches!(self.sense(), Some(SOLID | Sense::Prop)))
    }
}

/// The names of a label, and the properties that serve as names.
fn kinds(label: &Label) -> impl Iterator<Item = &str> {
    let properties = label.properties.iter().filter_map(|(key, value)| match value {
        Property::Text(text) if words::is_kind_key(key) && !text.is_empty() => Some(text.as_str()),
        _ => None,
    });
    properties.chain(label.names.iter().map(String::as_str))
}

/// Of several things said, the most particular counts. A spike may well be called solid too.
fn rank(sense: Sense) -> u8 {
    match sense {
        Sense::Actor => 0,
        HAZARD => 1,
        Sense::Spawn | Sense::Mover => 2,
        SOLID | Sense::Prop => 6,
        Sense::Tile(_) => 3,
        Sense::Platform => 4,
        Sense::Pickup | Sense::Scenery | Sense::Front => 5,
    }
}

/// Whether a tile says that it collides, which makes the silent tiles of its set empty.
pub fn is_marked(label: &Label) -> bool {
    Said::by(label).collides == Some(true)
}

/// What a layer's own label says, or else its groups.
fn layer_sense(layer: &Layer) -> Option<Sense> {
    let said = Said::by(&layer.label);
    let mut of_groups = layer.label.groups.iter().filter_map(|name| words::sense(name));
    let is_cells = matches!(layer.content, Content::Cells(_));
    match (said.sense(), said.collides) {
        (Some(Sense::Tile(tile)), Some(false)) if tile != Tile::Solid => said.sense(),
        (_, Some(false)) => Some(Sense::Scenery),
        (None | Some(Sense::Scenery | Sense::Pickup | Sense::Front | Sense::Prop), Some(true)) => {
            Some(SOLID)
        }
        _ if is_cells && of_groups.clone().any(|sense| sense == Sense::Scenery) => {
            Some(Sense::Scenery)
        }
        (None, _) if is_cells && words::is_main_layer(layer.label.name()) => Some(SOLID),
        (sense, _) => sense.or_else(|| of_groups.next()),
    }
}

/// The role of each layer, which depends on what the others offer to stand on.
pub fn roles(picture: &Picture, options: &Options) -> Vec<Role> {
    let count = |is_counted: &dyn Fn(&Layer, Option<Sense>) -> bool| {
        let in_use = picture.layers.iter().filter(|layer| !is_empty(layer));
        in_use.filter(|layer| is_counted(layer, layer_sense(layer))).count()
    };
    let is_open = |sense| matches!(sense, None | Some(Sense::Prop));
    let has_ground =
        0 < count(&|layer, sense| sense == Some(SOLID) || (is_open(sense) && has_solids(layer)));
    let unnamed = count(&|layer, sense| {
        layer.grid().is_some() && is_open(sense) && !is_backdrop(layer, picture)
    });
    let platforms = count(&|layer, sense| layer.grid().is_some() && sense == Some(Sense::Platform));
    let has_values =
        0 < count(&|layer, _| layer.grid().is_some_and(|grid| grid.kind == GridKind::Values));
    let is_bare = !has_ground && unnamed + platforms == 0;
    let grids = count(&|layer, _| layer.grid().is_some());
    let drawn_platforms =
        count(&|layer, sense| layer.grid().is_none() && sense == Some(Sense::Platform));
    let is_only_layer = grids == 1 && drawn_platforms == 0;

    let role = |layer: &Layer| {
        let names = || layer.label.handles().chain(layer.label.groups.iter().map(String::as_str));
        if let Some((_, target)) = options.mapped(names()) {
            return Role::Mapped(target);
        }
        let is_chosen = names()
            .any(|name| options.layers.iter().any(|wanted| name.eq_ignore_ascii_case(wanted)));
        let sense = layer_sense(layer);
        let ground = |doubt| Role::Gives(Tile::Solid, doubt);
        let Some(grid) = layer.grid() else {
            return match sense {
                _ if is_chosen && !matches!(sense, Some(Sense::Tile(_))) => ground(None),
                Some(Sense::Platform) if is_bare => ground(Some(Doubt::Ambiguous)),
                None if is_bare && grids == 0 => ground(Some(Doubt::NotUnderstood)),
                _ => Role::OnlyMarked(Topic::UnknownAndLeftOut),
            };
        };
        let is_art = grid.kind == GridKind::Art && has_values;
        match sense {
            Some(Sense::Scenery) if !is_chosen && !options.layers.is_empty() => {
                Role::Skipped(Topic::Skipped)
            }
            _ if !is_chosen && !options.layers.is_empty() => Role::Skipped(Topic::Ignored),
            Some(Sense::Tile(tile)) if tile != Tile::Solid => Role::Gives(tile, None),
            _ if matches!(grid.kind, GridKind::Bodies | GridKind::Symbols) => {
                Role::OnlyMarked(Topic::Skipped)
            }
            _ if is_chosen => ground(None),
            Some(Sense::Scenery | Sense::Front) if is_bare && is_only_layer => {
                ground(Some(Doubt::Ambiguous))
            }
            Some(Sense::Front) if is_bare => ground(Some(Doubt::Ambiguous)),
            Some(Sense::Scenery) if !has_marked_tiles(grid) => Role::Skipped(Topic::Skipped),
            Some(Sense::Front) if is_art => Role::Skipped(Topic::Skipped),
            Some(Sense::Scenery | Sense::Pickup | Sense::Front | Sense::Actor | Sense::Mover) => {
                Role::Skipped(Topic::Ignored)
            }
            Some(Sense::Spawn) => Role::Mapped(ReadAs::Spawn),
            _ if is_art => Role::OnlyMarked(Topic::Skipped),
            Some(Sense::Platform) if has_ground => {
                Role::Gives(Tile::OneWay, Some(Doubt::Ambiguous))
            }
            Some(Sense::Platform | Sense::Tile(_)) => ground(vagueness(layer.label.name())),
            _ if has_solids(layer) => ground(None),
            _ if has_ground || (is_backdrop(layer, picture) && !is_only_layer) => {
                Role::OnlyMarked(Topic::UnknownAndLeftOut)
            }
            _ => ground((unnamed + platforms > 1).then_some(Doubt::NotUnderstood)),
        }
    };
    picture.layers.iter().map(role).collect()
}

fn vagueness(name: &str) -> Option<Doubt> {
    words::is_vague(name).then_some(Doubt::NotUnderstood)
}

fn is_empty(layer: &Layer) -> bool {
    match &layer.content {
        Content::Cells(grid) => grid.cells.is_empty(),
        Content::Objects(objects) => objects.is_empty(),
    }
}

fn has_solids(layer: &Layer) -> bool {
    layer
        .grid()
        .is_some_and(|grid| grid.stamps.iter().any(|stamp| Said::by(&stamp.label).is_solid()))
}

fn has_marked_tiles(grid: &Grid) -> bool {
    grid.stamps.iter().any(|stamp| is_marked(&stamp.label))
}

/// Whether a layer leaves next to no room to play in.
fn is_backdrop(layer: &Layer, picture: &Picture) -> bool {
    layer.grid().zip(picture.frame).is_some_and(|(grid, frame)| {
        let covered = grid.cells.len() as f32 * grid.cell_size[0] * grid.cell_size[1];
        covered > 0.95 * frame.size()[0] * frame.size()[1]
    })
}

fn of_target(target: ReadAs) -> Outcome {
    match target {
        ReadAs::Tile(Tile::Empty) | ReadAs::Ignore => Outcome::LeftOut(Topic::Skipped),
        ReadAs::Tile(tile) => Outcome::Tile(tile),
        ReadAs::Spawn => Outcome::Spawn(Claim::Mapped),
    }
}

/// Decides for each stamp of a layer.
pub fn of_stamps(layer: &Layer, grid: &Grid, role: Role, options: &Options) -> Vec<Decision> {
    // A layer of nothing but collision needs no marks, unless some of its tiles have them.
    let needs_marks = !words::says_collides(layer.label.name()) || has_marked_tiles(grid);
    let on = Setting { layer, grid, role, needs_marks };
    let sense = layer_sense(layer);
    let decide = |stamp: &Stamp| {
        let mut decision = of_stamp(stamp, &on, options);
        let is_told = matches!(role, Role::Mapped(_)) || options.mapped(stamp.handles()).is_some();
        match decision.outcome {
            Outcome::Tile(slope) if slope.is_slope() => {
                decision.outcome = Outcome::Tile(stamp.flips.of_slope(slope));
            }
            _ if is_told => {}
            // An engine stops the player at water, say, so its code probably does more than that.
            Outcome::Tile(Tile::Solid) if sense == Some(Sense::Actor) => {
                decision.doubt = Some(Doubt::NotUnderstood);
            }
            Outcome::LeftOut(Topic::Skipped) if layer.label.is_active => {
                decision.outcome = Outcome::LeftOut(Topic::UnknownAndLeftOut);
                decision.name = format!("layer {}", layer.label.name());
                layer.label.name().clone_into(&mut decision.handle);
            }
            _ => {}
        }
        decision.is_pickup = Said::by(&stamp.label).sense().or(sense) == Some(Sense::Pickup);
        decision
    };
    grid.stamps.iter().map(decide).collect()
}

/// Where a stamp is used.
struct Setting<'a> {
    layer: &'a Layer,
    grid: &'a Grid,
    role: Role,
    needs_marks: bool,
}

fn of_stamp(
    stamp: &Stamp,
    &Setting { layer, grid, role, needs_marks }: &Setting,
    options: &Options,
) -> Decision {
    let said = Said::by(&stamp.label);
    let own_word = said.sense.map(|(_, word)| word).or_else(|| kinds(&stamp.label).next());
    let called = |word: &str| match grid.kind {
        GridKind::Symbols if word == stamp.id => format!("`{word}`"),
        GridKind::Symbols => format!("`{}` {word}", stamp.id),
        GridKind::Values => format!("value {word}"),
        _ => format!("tile {word}"),
    };
    let own_name = called(own_word.unwrap_or(&stamp.id));
    let layer_name = if grid.kind == GridKind::Symbols {
        own_name.clone()
    } else {
        format!("layer {}", layer.label.name())
    };
    let layer_handle = if grid.kind == GridKind::Symbols { &stamp.id } else { layer.label.name() };
    let own =
        |outcome, doubt| Decision::new(outcome, &own_name, own_word.unwrap_or(&stamp.id), doubt);
    let by_layer = |outcome, doubt| Decision::new(outcome, &layer_name, layer_handle, doubt);

    if let Role::Skipped(topic) = role {
        return by_layer(Outcome::LeftOut(topic), None);
    }
    let is_dropped = matches!(role, Role::Mapped(ReadAs::Ignore | ReadAs::Tile(Tile::Empty)));
    if let Some((word, target)) = options.mapped(stamp.handles()).filter(|_| !is_dropped) {
        return Decision::new(of_target(target), &called(word), word, None);
    }
    let is_open = said
        .collides
        .map_or(needs_marks && stamp.is_of_marked_set && !said.is_solid(), |collides| !collides);
    let nothing = Outcome::LeftOut(Topic::Skipped);
    match (said.sense(), role) {
        (Some(HAZARD), Role::Mapped(ReadAs::Tile(Tile::Solid))) => {
            own(Outcome::Tile(Tile::Hazard), None)
        }
        (_, Role::Mapped(target)) => by_layer(of_target(target), None),
        (Some(Sense::Tile(Tile::OneWay) | Sense::Platform), _) if said.collides == Some(false) => {
            own(nothing, None)
        }
        (Some(Sense::Tile(tile)), _) if tile != Tile::Solid => own(Outcome::Tile(tile), None),
        (Some(Sense::Spawn), _) => own(Outcome::Spawn(Claim::Named), None),
        (_, Role::Gives(tile, doubt)) if !matches!(tile, Tile::Solid | Tile::OneWay) => {
            by_layer(Outcome::Tile(tile), doubt)
        }
        (Some(Sense::Actor | Sense::Mover), _) if stamp.label.body.is_none() || is_open => {
            own(Outcome::LeftOut(Topic::Ignored), None)
        }
        _ if stamp.label.body == Some(Body::OneWay) => by_layer(Outcome::Tile(Tile::OneWay), None),
        _ if stamp.label.body == Some(Body::Solid) => by_layer(Outcome::Tile(Tile::Solid), None),
        (Some(Sense::Platform), _) => own(Outcome::Tile(Tile::OneWay), Some(Doubt::Ambiguous)),
        (Some(Sense::Pickup), _) => own(Outcome::LeftOut(Topic::Ignored), None),
        (Some(Sense::Scenery | Sense::Front), _) => own(nothing, None),
        _ if is_open => {
            Decision { name: format!("open tiles of {layer_name}"), ..by_layer(nothing, None) }
        }
        (Some(_), _) if grid.kind == GridKind::Symbols && own_word != Some("solid") => {
            own(Outcome::LeftOut(Topic::Ignored), None)
        }
        (Some(_), Role::Gives(tile, _)) => own(Outcome::Tile(tile), None),
        (Some(_), _) => own(Outcome::Tile(Tile::Solid), None),
        (None, Role::Gives(tile, _)) if said.is_solid() => by_layer(Outcome::Tile(tile), None),
        (None, _) if said.is_solid() => by_layer(Outcome::Tile(Tile::Solid), None),
        (None, Role::Gives(tile, doubt)) => {
            // One value of many needs a name, but the only one is what its layer is for.
            let is_one_of_many = grid.kind == GridKind::Values && grid.stamps.len() > 1;
            if own_word.is_some() || is_one_of_many {
                own(Outcome::Tile(tile), Some(Doubt::NotUnderstood))
            } else {
                by_layer(Outcome::Tile(tile), doubt)
            }
        }
        (None, _) if own_word.is_some() => own(Outcome::LeftOut(Topic::UnknownAndLeftOut), None),
        (None, Role::OnlyMarked(topic) | Role::Skipped(topic)) => {
            by_layer(Outcome::LeftOut(topic), None)
        }
    }
}

pub fn of_object(object: &Object, layer: &Layer, role: Role, options: &Options) -> Decision {
    let said = Said::by(&object.label);
    // A bare number tells copies apart, and does not say what they are.
    let is_word = |name: &&str| !name.chars().all(|c| c.is_ascii_digit());
    let own_word = said.sense.map(|(_, word)| word).or_else(|| kinds(&object.label).find(is_word));
    let name = match own_word {
        Some(word) => format!("object {}", without_number(word)),
        None => format!("objects of layer {}", layer.label.name()),
    };
    let handle = own_word.map_or(layer.label.name(), without_number);
    let of_layer = layer_sense(layer);
    let is_pickup = said.sense().or(of_layer) == Some(Sense::Pickup);
    let decide =
        |outcome, doubt| Decision { is_pickup, ..Decision::new(outcome, &name, handle, doubt) };
    let moving = |outcome| match outcome {
        Outcome::Tile(Tile::Solid | Tile::OneWay) if object.travel.is_some() => Outcome::Mover,
        outcome => outcome,
    };
    if let Some((_, target)) = options.mapped(object.label.handles()) {
        return decide(moving(of_target(target)), None);
    }
    if let Role::Mapped(target) = role {
        return decide(moving(of_target(target)), None);
    }

    let sense = match (said.sense(), of_layer) {
        // A bare "spawn" among the enemies is one of theirs.
        (Some(Sense::Spawn), Some(Sense::Actor))
            if !own_word.is_some_and(words::names_the_player) =>
        {
            of_layer
        }

        (Some(SOLID | Sense::Prop), Some(Sense::Tile(_)))
        | (Some(Sense::Platform), Some(Sense::Mover)) => of_layer,
        (own, _) => own.or(of_layer),
    };
    let is_mark = object.shapes.iter().all(|shape| shape.points.len() == 1);
    let ignored = Outcome::LeftOut(Topic::Ignored);
    let (outcome, doubt) = match (sense, object.label.body) {
        (Some(Sense::Spawn), _) if said.sense.is_some() => (Outcome::Spawn(Claim::Named), None),
        (Some(Sense::Spawn), None | Some(Body::Open)) => (Outcome::Spawn(Claim::ByLayer), None),
        (Some(Sense::Tile(tile)), _) if !matches!(tile, Tile::Solid | Tile::OneWay) => {
            (Outcome::Tile(tile), None)
        }
        (Some(Sense::Mover), _) => (Outcome::Mover, None),
        (Some(Sense::Actor), _) => (ignored, None),
        (_, Some(Body::Solid)) => (Outcome::Tile(Tile::Solid), None),
        (_, Some(Body::OneWay)) => (Outcome::Tile(Tile::OneWay), None),
        (Some(Sense::Scenery | Sense::Front), _) if !object.label.is_active => {
            (Outcome::LeftOut(Topic::Skipped), None)
        }
        (Some(Sense::Prop | Sense::Pickup | Sense::Scenery | Sense::Front), _) => (ignored, None),
        // A floor with no size is only where the game will put one.
        (Some(_), _) if said.collides == Some(false) || (is_mark && object.travel.is_none()) => {
            (ignored, None)
        }
        (Some(Sense::Tile(tile)), _) => (Outcome::Tile(tile), vagueness(handle)),
        (Some(Sense::Platform), _) => {
            let tile = if let Role::Gives(tile, _) = role { tile } else { Tile::OneWay };
            (Outcome::Tile(tile), Some(Doubt::Ambiguous))
        }
        (None, _) => match role {
            _ if said.is_solid() => (Outcome::Tile(Tile::Solid), None),
            Role::Gives(tile, doubt) if !is_mark => (Outcome::Tile(tile), doubt),
            _ => (Outcome::LeftOut(Topic::UnknownAndLeftOut), None),
        },
    };
    decide(moving(outcome), doubt)
}
