//! Links for a game that cannot be run. A number is linked only if it is the player's own, and both its
//! name and its value say the quantity. Anything less sure is offered, for the user to add.

mod player_file;
mod unity;

use std::path::Path;

pub use player_file::Scripts;

use super::Source;
use super::code::{self, Number};
use super::quantities::{self, Dimension, QUANTITIES, Quantity, Scale};
use crate::import::Disk;
use crate::import::game_table::{Effect, Link, Part};
use crate::import::words::{are_alike, words};
use crate::sim::Params;

/// How far a number may be from what was measured, as a share.
const TOLERANCE: f64 = 0.02;
const MOST_OFFERS: usize = 8;
/// Every player has these, so a number of its own that has such a value is offered whatever its name.
const BASIC: [&str; 3] = ["max_speed", "take_off_speed", "gravity"];
/// Words that say nothing of what a number is, and do not give it to anything but the player.
const NEUTRAL: &str = "player hero character char self this my default base initial const constant constants \
    config conf configuration setting settings options globals params stats data physics arcade world game main scene \
    movement controller platformer platforming init new create load ready start awake constructor setup reset update \
    fixed process px pixels per second sec 2 d";

/// The numbers that were found for a character.
#[derive(Default)]
pub struct Found {
    /// The best number to change comes first.
    pub links: Vec<Link>,
    /// Links that are not sure, for the user to add.
    pub offers: Vec<Link>,
    /// Sentences on files that could not be read, and on why nothing could be sure.
    pub notes: Vec<String>,
    /// The files that decide how the player moves.
    pub files: Vec<(String, Part)>,
}

/// A named number that might be one of the player's.
struct Candidate {
    /// Its effect is not known yet.
    link: Link,
    /// The words of its name, and of the table that it is a field of.
    name: Vec<String>,
    /// The words of everything else that it is inside.
    context: Vec<String>,
    /// Whether it is in the player's own file, in one that this imports, or on its own components.
    is_players: bool,
}

struct Match<'a> {
    candidate: &'a Candidate,
    link: Link,
    /// The share by which it is off.
    error: f64,
    doubt: Doubt,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    None,
    /// Its name says the quantity, which may not be the player's.
    Owner,
    /// Only its value says the quantity.
    Name,
}

/// `player` is the file that the user named.
pub fn find(
    root: &Path,
    disk: &dyn Disk,
    player: Option<&str>,
    params: &Params,
    scale: Scale,
) -> Result<Found, String> {
    let scripts = Scripts::read(root, disk)?;
    let mut notes = scripts.unreadable.clone();
    let mut candidates = Vec::new();
    let mut gravity_unit = None;
    let mut files = Vec::new();
    match scripts.player(player)? {
        Ok(own) => {
            files.push((own.name(), Part::Code));
            let components = unity::components(root, disk, own);
            candidates.extend(of_script(own, true));
            // A value in a scene hides the script's own.
            candidates.retain(|own| {
                components.fields.iter().all(|field| field.link.place.name != own.link.place.name)
            });
            for imported in scripts.imported_by(own) {
                files.push((imported.name(), Part::Numbers));
                let is_used =
                    |candidate: &Candidate| player_file::uses(own, &candidate.link.place.name);
                let stem = words(&imported.path.file_stem().unwrap_or_default().to_string_lossy());
                let own_names: Vec<_> =
                    candidates.iter().map(|own| own.link.place.name.clone()).collect();
                for mut candidate in of_script(imported, true) {
                    candidate.is_players =
                        is_used(&candidate) && !own_names.contains(&candidate.link.place.name);
                    candidate.context.extend(stem.iter().cloned());
                    candidates.push(candidate);
                }
            }
            candidates.extend(components.fields);
            notes.extend(components.unreadable);
            gravity_unit = components.gravity_unit;
        }
        Err(possible) => {
            let names: Vec<_> = possible.iter().take(5).map(|source| source.name()).collect();
            notes.push(match names[..] {
                [] => "No source file is named for the player or reads input; --player names its file.".to_owned(),
                _ => format!("The player's file could be {}; --player names it.", names.join(" or ")),
            });
            files.extend(possible.iter().map(|source| (source.name(), Part::Code)));
            candidates.extend(possible.into_iter().flat_map(|source| of_script(source, false)));
        }
    }
    let matches = candidates
        .iter()
        .filter_map(|candidate| best_match(candidate, params, scale, gravity_unit.as_deref()));
    Ok(Found { notes, files, ..sorted(&matches.collect::<Vec<_>>()) })
}

/// The numbers that a Unity project's scenes and prefabs give to the objects that have `script`.
pub fn players_fields(root: &Path, disk: &dyn Disk, script: &Source) -> Vec<Link> {
    unity::components(root, disk, script).fields.into_iter().map(|field| field.link).collect()
}

fn of_script(source: &Source, is_players: bool) -> Vec<Candidate> {
    let all = code::numbers(source).unwrap_or_default();
    let stem = source.path.file_stem().unwrap_or_default().to_string_lossy();
    let candidate = |number: &Number| {
        // The class that a file is named for is whatever the file is.
        let owners = number.owners.iter().filter(|owner| !are_alike(owner, &stem));
        let mut context: Vec<_> = owners.map(|owner| words(owner)).collect();
        let table = (number.name.len() == 1).then(|| context.pop()).flatten();
        let name = [table.unwrap_or_default(), name_words(&number.name)].concat();
        Candidate {
            link: unlinked(number, source, &all),
            name,
            context: context.concat(),
            is_players,
        }
    };
    all.iter().filter(|number| number.is_named).map(candidate).collect()
}

fn unlinked(number: &Number, source: &Source, all: &[Number]) -> Link {
    Link {
        place: number.place(source, all),
        value: number.value,
        effect: Effect::Named { quantity: String::new(), unit: String::new() },
        is_whole: number.declared.is_whole,
        limits: number.declared.limits,
    }
}

/// The quantity that a number is most surely, and most nearly.
fn best_match<'a>(
    candidate: &'a Candidate,
    params: &Params,
    scale: Scale,
    gravity_unit: Option<&str>,
) -> Option<Match<'a>> {
    let as_quantity = |quantity: &Quantity| {
        let is_unitys_scale =
            quantity.name == "gravity" && candidate.link.place.name == unity::GRAVITY_SCALE;
        let units = if is_unitys_scale {
            Vec::from_iter(gravity_unit)
        } else {
            quantity.kind.units().to_vec()
        };
        let errors = units.into_iter().filter_map(|unit| {
            Some((unit, error(candidate.link.value, quantity, unit, params, scale)?))
        });
        let (unit, error) = errors.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let says_it = quantity.is_suggested_by(&candidate.name);
        let mut all_words = candidate.name.iter().chain(&candidate.context);
        let is_own = candidate.is_players && all_words.all(|word| is_known(quantity, word));
        let doubt = match (says_it, is_own) {
            (true, true) => Doubt::None,
            (true, false) => Doubt::Owner,
            _ if candidate.is_players && BASIC.contains(&quantity.name) => Doubt::Name,
            _ => return None,
        };
        let effect = Effect::Named { quantity: quantity.name.to_owned(), unit: unit.to_owned() };
        Some(Match { candidate, link: Link { effect, ..candidate.link.clone() }, error, doubt })
    };
    QUANTITIES
        .iter()
        .filter_map(as_quantity)
        .min_by(|a, b| a.doubt.cmp(&b.doubt).then(a.error.total_cmp(&b.error)))
}

/// Whether the value of a link still says its quantity.
pub fn still_matches(link: &Link, params: &Params, scale: Scale) -> bool {
    let Effect::Named { quantity, unit } = &link.effect else { return false };
    quantities::find(quantity)
        .is_some_and(|quantity| error(link.value, quantity, unit, params, scale).is_some())
}

/// Whether a link that an earlier version guessed is one that could be nothing else. `number` is its own.
pub fn is_beyond_doubt(link: &Link, number: &Number, params: &Params, scale: Scale) -> bool {
    const FOLDERS: [&str; 9] =
        ["src", "source", "script", "scripts", "code", "assets", "entities", "project", "default"];
    let Effect::Named { quantity, .. } = &link.effect else { return false };
    let Some(quantity) = quantities::find(quantity) else { return false };
    let path = Path::new(&link.place.file);
    let name = name_words(&number.name);
    // In a scene it is the node that says whose the number is, and in a script it is the path.
    let is_script = code::tokens::Language::of(path).is_some();
    let around = if is_script {
        path.with_extension("").to_string_lossy().into_owned()
    } else {
        String::new()
    };
    let mut context = words(&format!("{around} {}", number.scope()));
    context.retain(|word| !word.starts_with(char::is_numeric) && !FOLDERS.contains(&word.as_str()));
    let is_known = name.iter().chain(&context).all(|word| is_known(quantity, word));
    number.is_named
        && quantity.is_suggested_by(&name)
        && is_known
        && still_matches(link, params, scale)
}

/// The words of a name, without a prefix such as that of `m_speed` or `kSpeed`. The `p` of `p.speed` stays,
/// since it may be anything.
fn name_words(name: &str) -> Vec<String> {
    let last = name.rsplit('.').next().unwrap_or_default();
    let mut own = words(last);
    if own.len() > 1 && ["m", "k"].contains(&own[0].as_str()) {
        own.remove(0);
    }
    [words(&name[..name.len() - last.len()]), own].concat()
}

fn is_known(quantity: &Quantity, word: &str) -> bool {
    quantity.has_word(word) || NEUTRAL.split_whitespace().any(|own| own == word)
}

/// The share by which `value` is off the measured quantity in this unit, if it is near enough to be it.
fn error(
    value: f64,
    quantity: &Quantity,
    unit: &str,
    params: &Params,
    scale: Scale,
) -> Option<f64> {
    let factor = scale.factor(unit)?;
    let measured = f64::from((quantity.get)(params) * factor);
    let slack = match quantity.kind {
        // A timer may end a tick sooner or later than ours.
        Dimension::Window => f64::from(1.01 * factor / scale.tick_rate) / measured,
        // A game may cut a jump before that tick's gravity or after it.
        _ if quantity.name.contains("cut") => 0.1,
        // A game that integrates exactly is half a tick of gravity from either order of steps.
        _ if quantity.name.starts_with("take_off") => {
            TOLERANCE.max(f64::from(0.6 / scale.tick_rate / params.time_to_apex()))
        }
        _ => TOLERANCE,
    };
    Some((value.abs() / measured - 1.0).abs()).filter(|error| measured > 0.0 && *error <= slack)
}

/// A quantity is linked if every sure number for it has one name and one value, as a number and its
/// copies do.
fn sorted(matches: &[Match]) -> Found {
    let keys = |one: &Match| match &one.link.effect {
        Effect::Named { quantity, .. } => {
            quantity.trim_end_matches("_other_order").trim_end_matches("_after_gravity").to_owned()
        }
        Effect::Proved { .. } => String::new(),
    };
    let mut found = Found::default();
    for one in matches {
        let rivals: Vec<_> = matches
            .iter()
            .filter(|other| other.doubt == Doubt::None && keys(other) == keys(one))
            .collect();
        let is_copy = |other: &&Match| {
            other.candidate.name == rivals[0].candidate.name
                && other.link.value.abs() == rivals[0].link.value.abs()
        };
        let is_settled = !rivals.is_empty() && rivals.iter().all(is_copy);
        if is_settled && one.doubt == Doubt::None {
            found.links.push(one.link.clone());
        } else if !is_settled && found.offers.len() < MOST_OFFERS {
            found.offers.push(one.link.clone());
        }
    }
    found
}
