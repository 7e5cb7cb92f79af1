//! The one place that decides what a layer, a kind of cell or an object is in our terms.
//!
//! The user's word counts first, then the thing's own label, then its layer's.

use super::links::Links;
use super::options::{Options, ReadAs};
use super::picture::{
    Body, Content, Grid, GridKind, Label, Layer, Object, Picture, Property, Seen, Stamp,
};
use super::words::{self, Sense};
use crate::formats::names::without_number;
use crate::formats::{Became, Doubt, Reading};
use crate::sim::Tile;

const SOLID: Sense = Sense::Tile(Tile::Solid);
const HAZARD: Sense = Sense::Tile(Tile::Hazard);

/// What a thing becomes, and any doubt about that.
type Fate = (Became, Option<Doubt>);

const SCENERY: Fate = (Became::Scenery, None);
const PICKUP: Fate = (Became::Pickup, None);
const SPAWN: Fate = (Became::Spawn, None);
const UNKNOWN: Fate = (Became::LeftOut, Some(Doubt::UnknownName));
const NO_RULE: Fate = (Became::LeftOut, Some(Doubt::NoRule));
/// It is scenery in most games, and collides in some.
const MAYBE_SCENERY: Fate = (Became::LeftOut, Some(Doubt::Ambiguous));

const fn sure(tile: Tile) -> Fate {
    (Became::Tile(tile), None)
}

pub struct Decision {
    pub reading: Reading,
    /// What the user has said of it.
    pub told: Option<ReadAs>,
    /// How good a spawn it is. One by its layer may be a spawn even if it was left out.
    pub claim: Claim,
    pub links: Links,
    /// Whether a moving platform stops the player from every side, and not only from above.
    pub is_solid: bool,
}

/// How good a spawn's claim is, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Mapped,
    Named,
    ByLayer,
}

/// What a layer makes of the things in it that say nothing for themselves.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The user has said.
    Mapped(ReadAs),
    Gives(Tile, Option<Doubt>),
    /// Only what is marked counts, and the rest has this fate.
    OnlyMarked(Fate),
    /// All of it has this fate, whatever is marked.
    All(Fate),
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

    let has_several_grounds = 1 < count(&|_, sense| sense == Some(SOLID));

    let role = |layer: &Layer| {
        if let Some((_, target)) = options.mapped(layer.names()).filter(changes_it) {
            return Role::Mapped(target);
        }
        let is_chosen = layer
            .names()
            .any(|name| options.layers.iter().any(|wanted| name.eq_ignore_ascii_case(wanted)));
        let sense = layer_sense(layer);
        let ground = |doubt| Role::Gives(Tile::Solid, doubt);
        let Some(grid) = layer.grid() else {
            return match sense {
                _ if is_chosen && !matches!(sense, Some(Sense::Tile(_))) => ground(None),
                Some(Sense::Platform) if is_bare => ground(Some(Doubt::Ambiguous)),
                None if is_bare && grids == 0 => ground(Some(Doubt::UnknownName)),
                _ => Role::OnlyMarked(UNKNOWN),
            };
        };
        let is_art = grid.kind == GridKind::Art && has_values;
        let is_unchosen = !is_chosen && !options.layers.is_empty();
        match sense {
            Some(Sense::Pickup) if is_unchosen => Role::All(PICKUP),
            Some(Sense::Tile(tile)) if is_unchosen && tile != Tile::Solid => {
                Role::All(MAYBE_SCENERY)
            }
            Some(Sense::Actor | Sense::Mover) if is_unchosen => Role::All(NO_RULE),
            _ if is_unchosen => Role::All(SCENERY),
            Some(Sense::Tile(tile)) if tile != Tile::Solid => Role::Gives(tile, None),
            _ if matches!(grid.kind, GridKind::Bodies | GridKind::Symbols) => {
                Role::OnlyMarked(match sense {
                    Some(Sense::Pickup) => PICKUP,
                    Some(Sense::Actor) => NO_RULE,
                    _ => SCENERY,
                })
            }
            _ if is_chosen => ground(None),
            Some(Sense::Scenery) if is_bare && is_only_layer => ground(Some(Doubt::Ambiguous)),
            Some(Sense::Front) if is_bare => ground(Some(Doubt::Ambiguous)),
            Some(Sense::Scenery) if !has_marked_tiles(grid) => Role::All(SCENERY),
            Some(Sense::Front) if is_art => Role::All(SCENERY),
            Some(Sense::Scenery | Sense::Front) => Role::All(MAYBE_SCENERY),
            Some(Sense::Pickup) => Role::All(PICKUP),
            Some(Sense::Actor | Sense::Mover) => Role::All(NO_RULE),
            Some(Sense::Spawn) => Role::All(SPAWN),
            _ if is_art => Role::OnlyMarked(SCENERY),
            Some(Sense::Platform) if has_ground => {
                Role::Gives(Tile::OneWay, Some(Doubt::Ambiguous))
            }
            Some(Sense::Platform | Sense::Tile(_)) => {
                ground(vagueness(layer.label.name(), has_several_grounds))
            }
            _ if has_solids(layer) => ground(None),
            _ if has_ground || (is_backdrop(layer, picture) && !is_only_layer) => {
                Role::OnlyMarked(UNKNOWN)
            }
            _ => ground((unnamed + platforms > 1).then_some(Doubt::UnknownName)),
        }
    };
    picture.layers.iter().map(role).collect()
}

/// Whether an answer changes what a thing is, and does more than confirm the lab's reading.
fn changes_it(&(_, target): &(&str, ReadAs)) -> bool {
    target != ReadAs::AsIs
}

/// Beside other ground, a word such as the second in "terrain fore" may say that it does not collide.
fn vagueness(name: &str, is_beside_ground: bool) -> Option<Doubt> {
    let is_vague = words::is_vague(name) || (is_beside_ground && words::has_unknown_word(name));
    is_vague.then_some(Doubt::UnknownName)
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

/// What a survey saw a thing do, if it saw anything.
fn of_seen(label: &Label) -> Option<Fate> {
    Some(match label.seen? {
        Seen::Nothing => return None,
        Seen::Hazard | Seen::OtherWay => sure(Tile::Hazard),
        Seen::Exit => sure(Tile::Goal),
        Seen::Pickup => PICKUP,
        Seen::Spring(_) => sure(Tile::Spring),
        Seen::Unclear => (Became::LeftOut, Some(Doubt::Ambiguous)),
        Seen::Unsteady => (Became::LeftOut, Some(Doubt::Motion)),
    })
}

fn of_target(target: ReadAs) -> Fate {
    match target {
        ReadAs::Tile(Tile::Empty) | ReadAs::Ignore | ReadAs::AsIs => SCENERY,
        ReadAs::Tile(tile) => sure(tile),
        ReadAs::Spawn => SPAWN,
        ReadAs::Pickup => PICKUP,
        ReadAs::Speed(_) => (Became::MovingPlatform, None),
    }
}

impl Decision {
    fn new((became, doubt): Fate, title: &str, name: &str) -> Self {
        let reading = Reading { title: title.to_owned(), name: name.to_owned(), became, doubt };
        Self { reading, told: None, claim: Claim::Named, links: Links::default(), is_solid: false }
    }

    /// Takes away a doubt that the user has answered by one of `names`, and adds any that the reader had
    /// about `label`.
    fn settled<'a>(
        mut self,
        label: &Label,
        names: impl Iterator<Item = &'a str>,
        role: Role,
        options: &Options,
    ) -> Self {
        let reading = &mut self.reading;
        let by_layer = if let Role::Mapped(target) = role { Some(target) } else { None };
        let own =
            options.mapped(names).or_else(|| options.mapped([reading.name.as_str()].into_iter()));
        self.told = own.map(|(_, target)| target).or(by_layer);
        let is_beyond_doubt = match reading.became {
            Became::Pickup | Became::Scenery | Became::Spawn => {
                label.doubt != Some(Doubt::OwnNumbers)
            }
            Became::Tile(Tile::Goal) => {
                !matches!(label.doubt, Some(Doubt::Ambiguous | Doubt::DidNotEnd))
            }
            _ => false,
        };
        // An answer about a script settles only what that script may do.
        let is_settled =
            is_beyond_doubt || options.mapped(label.scripted_by.as_deref().into_iter()).is_some();
        let is_anywhere = matches!(label.doubt, Some(Doubt::Copies | Doubt::MissingFile));
        if self.told.is_some() {
            reading.doubt = None;
        }
        let is_open = if label.scripted_by.is_some() {
            !is_settled
        } else {
            !is_settled && self.told.is_none()
        };
        if label.doubt.is_some() && is_open && (reading.doubt.is_none() || is_anywhere) {
            reading.doubt = label.doubt;
            if let Some(owner) = label.scripted_by.as_deref().map(without_number) {
                reading.title = if owner == reading.name {
                    reading.title.clone()
                } else {
                    format!("{} in {owner}", reading.title)
                };
                owner.clone_into(&mut reading.name);
            }
        }
        if reading.became == Became::Tile(Tile::Spring) {
            reading.doubt = reading.doubt.or(Some(Doubt::SpringHeight));
        }
        if self.told == Some(ReadAs::Spawn) {
            self.claim = Claim::Mapped;
        }
        self
    }
}

/// Decides for each stamp of a layer.
pub fn of_stamps(layer: &Layer, grid: &Grid, role: Role, options: &Options) -> Vec<Decision> {
    // A layer of nothing but collision needs no marks, unless some of its tiles have them.
    let needs_marks = !words::says_collides(layer.label.name()) || has_marked_tiles(grid);
    let on = Setting { layer, grid, role, needs_marks };
    let is_of_actors = layer_sense(layer) == Some(Sense::Actor);
    let decide = |stamp: &Stamp| {
        let mut decision = of_stamp(stamp, &on, options);
        let reading = &mut decision.reading;
        match reading.became {
            Became::Tile(slope) if slope.is_slope() => {
                reading.became = Became::Tile(stamp.flips.of_slope(slope));
            }
            // An engine stops the player at water, say, so its code probably does more than that.
            Became::Tile(Tile::Solid) if is_of_actors => reading.doubt = Some(Doubt::NoRule),
            // The engine's own settings for the whole layer are in doubt, and not the kind of tile.
            _ if layer.label.doubt.is_some() && reading.doubt.is_none() => {
                layer.label.name().clone_into(&mut reading.name);
            }
            _ => {}
        }
        let doubted = if stamp.label.doubt.is_some() { &stamp.label } else { &layer.label };
        decision.settled(doubted, stamp.handles(), role, options)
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
    let is_of_engine = grid.kind == GridKind::Bodies;
    // An engine's tile has no name, so any data on it is there for a script.
    let data = || stamp.label.handles().next().filter(|_| is_of_engine);
    let own_word =
        said.sense.map(|(_, word)| word).or_else(|| kinds(&stamp.label).next().or_else(data));
    let called = |word: &str| match grid.kind {
        GridKind::Symbols if word == stamp.id => format!("`{word}`"),
        GridKind::Symbols => format!("`{}` {word}", stamp.id),
        GridKind::Values => format!("value {word}"),
        _ => format!("tile {word}"),
    };
    let own_name = own_word.unwrap_or(&stamp.id);
    let own = |fate| Decision::new(fate, &called(own_name), own_name);
    let by_layer = |fate| match grid.kind {
        GridKind::Symbols => Decision::new(fate, &called(own_name), &stamp.id),
        _ => Decision::new(fate, &format!("layer {}", layer.label.name()), layer.label.name()),
    };

    if let Role::All(fate) = role {
        return by_layer(fate);
    }
    let is_dropped = matches!(role, Role::Mapped(ReadAs::Ignore | ReadAs::Tile(Tile::Empty)));
    if let Some((word, target)) =
        options.mapped(stamp.handles()).filter(|told| !is_dropped && changes_it(told))
    {
        return Decision::new(of_target(target), &called(word), word);
    }
    if let Some(fate) = of_seen(&stamp.label).filter(|_| !matches!(role, Role::Mapped(_))) {
        return if own_word.is_some() { own(fate) } else { by_layer(fate) };
    }
    let is_open = said
        .collides
        .map_or(needs_marks && stamp.is_of_marked_set && !said.is_solid(), |collides| !collides);
    // On a layer that is only for the game's rules, nothing is there to be looked at.
    let is_among_rules = grid.kind == GridKind::Values || !needs_marks;
    let is_air = ["empty", "air", "none"].iter().any(|air| words::are_alike(own_name, air));
    match (said.sense(), role) {
        (Some(HAZARD), Role::Mapped(ReadAs::Tile(Tile::Solid))) => own(sure(Tile::Hazard)),
        (_, Role::Mapped(target)) => by_layer(of_target(target)),
        (Some(Sense::Tile(Tile::OneWay) | Sense::Platform), _) if said.collides == Some(false) => {
            own(SCENERY)
        }
        (Some(Sense::Tile(tile)), _) if tile != Tile::Solid => own(sure(tile)),
        (Some(Sense::Spawn), _) => own(SPAWN),
        (_, Role::Gives(tile, doubt)) if !matches!(tile, Tile::Solid | Tile::OneWay) => {
            by_layer((Became::Tile(tile), doubt))
        }
        (Some(Sense::Actor | Sense::Mover), _) if stamp.label.body.is_none() || is_open => {
            own(NO_RULE)
        }
        _ if stamp.label.body == Some(Body::OneWay) => by_layer(sure(Tile::OneWay)),
        _ if stamp.label.body == Some(Body::Solid) => by_layer(sure(Tile::Solid)),
        (Some(Sense::Platform), _) => own((Became::Tile(Tile::OneWay), Some(Doubt::Ambiguous))),
        (Some(Sense::Pickup), _) => own(PICKUP),
        (Some(Sense::Front), Role::Gives(tile, _)) if !is_open => {
            own((Became::Tile(tile), Some(Doubt::Ambiguous)))
        }
        (Some(Sense::Scenery), Role::Gives(..)) if is_among_rules && !is_open && !is_air => {
            own(MAYBE_SCENERY)
        }
        (Some(Sense::Scenery | Sense::Front), _) => own(SCENERY),
        _ if is_open && words::is_way_out(own_name) => own(NO_RULE),
        (None, _) if is_open && own_word.is_some() => own(UNKNOWN),
        (_, Role::OnlyMarked(fate @ ((Became::Pickup, _) | (_, Some(Doubt::NoRule))))) => {
            by_layer(fate)
        }
        // The engine tells a script when the player enters a trigger.
        _ if is_open && layer.label.is_active => by_layer(UNKNOWN),
        _ if is_open => {
            let mut decision = by_layer(SCENERY);
            decision.reading.title.insert_str(0, "open tiles of ");
            decision
        }
        (Some(_), _) if grid.kind == GridKind::Symbols && own_word != Some("solid") => own(NO_RULE),
        (Some(_), Role::Gives(tile, _)) => own(sure(tile)),
        (Some(_), _) => own(sure(Tile::Solid)),
        (None, Role::Gives(tile, _)) if said.is_solid() => by_layer(sure(tile)),
        (None, _) if said.is_solid() => by_layer(sure(Tile::Solid)),
        // One value of many needs a name, but the only one is what its layer is for.
        (None, Role::Gives(tile, _))
            if own_word.is_some() || (grid.kind == GridKind::Values && grid.stamps.len() > 1) =>
        {
            own((Became::Tile(tile), Some(Doubt::UnknownName)))
        }
        (None, Role::Gives(tile, doubt)) => by_layer((Became::Tile(tile), doubt)),
        (None, _) if own_word.is_some() => own(UNKNOWN),
        (None, Role::OnlyMarked(fate) | Role::All(fate)) => by_layer(fate),
    }
}

/// What an answer calls the objects without a name in a layer or a group, before the name of that.
pub const UNNAMED: &str = "unnamed in ";

pub fn of_objects(
    objects: &[Object],
    layer: &Layer,
    role: Role,
    options: &Options,
) -> Vec<Decision> {
    // An answer about the whole layer would be about its named objects too.
    let has_names = objects.iter().any(|object| own_word(&object.label).is_some());
    let unnamed = match (layer.label.name(), layer.label.groups.first()) {
        ("", Some(group)) => format!("{UNNAMED}{group}"),
        (name, _) if has_names => format!("{UNNAMED}{name}"),
        (name, _) => name.to_owned(),
    };
    objects.iter().map(|object| of_object(object, layer, role, &unnamed, options)).collect()
}

fn own_word(label: &Label) -> Option<&str> {
    // A bare number tells copies apart, and a class such as `Area2D` is only the engine's default name.
    let is_word = |name: &&str| !name.chars().all(|c| c.is_ascii_digit()) && !name.contains("2D");
    Said::by(label).sense.map(|(_, word)| word).or_else(|| kinds(label).find(is_word))
}

fn of_object(
    object: &Object,
    layer: &Layer,
    role: Role,
    unnamed: &str,
    options: &Options,
) -> Decision {
    let label = &object.label;
    let said = Said::by(label);
    let own_word = own_word(label);
    let default_name = label.names.first().map(String::as_str).filter(|_| unnamed.is_empty());
    let (shown, name) = match own_word.or(default_name).map(without_number) {
        Some(name) => (format!("object {name}"), name),
        None if unnamed == layer.label.name() => (format!("object layer {unnamed}"), unnamed),
        None => (format!("object {unnamed}"), unnamed),
    };
    let sense = match (said.sense(), layer_sense(layer)) {
        // A bare "spawn" among the enemies is one of theirs.
        (Some(Sense::Spawn), Some(Sense::Actor))
            if !own_word.is_some_and(words::names_the_player) =>
        {
            Some(Sense::Actor)
        }
        (Some(SOLID | Sense::Prop), of_layer @ Some(Sense::Tile(_)))
        | (Some(Sense::Platform), of_layer @ Some(Sense::Mover)) => of_layer,
        (own, of_layer) => own.or(of_layer),
    };
    let is_mark = object.shapes.iter().all(|shape| shape.points.len() == 1);
    let is_harmless = matches!(sense, Some(Sense::Pickup | Sense::Scenery));
    let script = (label.is_active && !is_harmless).then_some(Doubt::Script);
    let names = || label.handles().chain([name]);
    let told = match options.mapped(names()).filter(changes_it) {
        // A speed makes a platform of an object, unless that is known to be something else that can move.
        Some((_, speed @ ReadAs::Speed(_))) => match options.mapped_kind(names()) {
            Some(kind @ ReadAs::Tile(_)) if object.travel.is_some() => Some(kind),
            _ if object.travel.is_some() && matches!(sense, Some(Sense::Tile(_))) => None,
            _ => Some(speed),
        },
        told => told.map(|(_, target)| target),
    };
    let seen = of_seen(label);
    let (mut became, doubt) = match (sense, label.body, told.map_or(role, Role::Mapped)) {
        (.., Role::Mapped(target)) => of_target(target),
        _ if seen.is_some() => seen.unwrap_or(UNKNOWN),
        // A survey knows where the player starts, what stands still, and that ground is no exit.
        (Some(Sense::Spawn), Some(Body::Open), _) if label.seen.is_some() => UNKNOWN,
        (
            Some(Sense::Spawn | Sense::Mover | Sense::Tile(Tile::Goal)),
            Some(body @ (Body::Solid | Body::OneWay)),
            _,
        ) if label.seen.is_some() => {
            sure(if body == Body::Solid { Tile::Solid } else { Tile::OneWay })
        }
        // A layer of spawn points holds the enemies' too.
        (Some(Sense::Spawn), ..) if said.sense.is_none() && own_word.is_some() => UNKNOWN,
        (Some(Sense::Spawn), None | Some(Body::Open), _) => SPAWN,
        (Some(Sense::Spawn), ..) if said.sense.is_some() => SPAWN,
        (Some(Sense::Tile(tile)), ..) if !matches!(tile, Tile::Solid | Tile::OneWay) => sure(tile),
        (Some(Sense::Mover), ..) => (Became::MovingPlatform, None),
        (Some(Sense::Actor), ..) | (_, Some(Body::Loose), _) => NO_RULE,
        // Something else may open a door.
        (_, Some(Body::Solid), _) if words::is_way_out(name) => {
            (Became::Tile(Tile::Solid), script.or(Some(Doubt::Ambiguous)))
        }
        (_, Some(Body::Solid), _) => (Became::Tile(Tile::Solid), script),
        (_, Some(Body::OneWay), _) => (Became::Tile(Tile::OneWay), script),
        (Some(Sense::Scenery), ..) => SCENERY,
        (Some(Sense::Front), ..) => MAYBE_SCENERY,
        (Some(Sense::Pickup), ..) => PICKUP,
        (Some(Sense::Prop), ..) => NO_RULE,
        // A floor with no size is only where the game will put one.
        (Some(_), ..) if said.collides == Some(false) || (is_mark && object.travel.is_none()) => {
            MAYBE_SCENERY
        }
        (Some(Sense::Tile(tile)), ..) => (Became::Tile(tile), vagueness(name, own_word.is_none())),
        (Some(Sense::Platform), _, Role::Gives(tile, _)) => {
            (Became::Tile(tile), Some(Doubt::Ambiguous))
        }
        (Some(Sense::Platform), ..) => (Became::Tile(Tile::OneWay), Some(Doubt::Ambiguous)),
        (None, ..) if said.is_solid() => sure(Tile::Solid),
        (None, None, Role::Gives(tile, doubt)) if !is_mark => (Became::Tile(tile), doubt),
        (None, ..) => UNKNOWN,
    };
    let is_solid = became == Became::Tile(Tile::Solid)
        || (became == Became::MovingPlatform && label.body == Some(Body::Solid));
    if object.travel.is_some() && matches!(became, Became::Tile(Tile::Solid | Tile::OneWay)) {
        became = Became::MovingPlatform;
    }
    let is_placed = matches!(became, Became::Tile(tile) if tile != Tile::Goal);
    let doubt = doubt.or((is_placed && has_unread_numbers(label)).then_some(Doubt::Properties));
    let mut decision = Decision::new((became, doubt), &shown, name);
    decision.is_solid = is_solid;
    if said.sense.is_none() && sense == Some(Sense::Spawn) {
        decision.claim = Claim::ByLayer;
    }
    decision.settled(label, label.handles(), role, options)
}

/// Whether an object has numbers for the game's code, such as how far a saw travels.
fn has_unread_numbers(label: &Label) -> bool {
    label.properties.iter().any(|(key, value)| {
        let is_read = words::says_collides(key) || words::sense(key).is_some();
        matches!(value, Property::Number(number) if *number != 0.0) && !is_read
    })
}
