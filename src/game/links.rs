//! Matching what was measured to the numbers in a game's files. A doubt gives no link.

use super::literals::{self, Literal};
use super::quantities::{Dimension, QUANTITIES, Quantity, Scale};
use super::{Source, sources};
use crate::import::game_table::Link;
use crate::import::godot_facts::SETTINGS_FILE;
use crate::sim::Params;

/// How far a number may be from what was measured, as a share.
const TOLERANCE: f64 = 0.012;
/// The setting that holds a Godot project's gravity.
pub const PROJECT_GRAVITY: &str = "2d/default_gravity";

struct Number<'a> {
    source: &'a Source,
    literal: Literal,
}

struct Match {
    quantity: &'static Quantity,
    /// Its place among all the numbers.
    number: usize,
    unit: String,
    /// How many of the quantity's words its name or line has.
    score: usize,
}

/// `gravity` is that of a Godot project, in pixels.
pub fn find(params: &Params, scale: Scale, sources: &[Source], gravity: Option<f32>) -> Vec<Link> {
    let numbers = numbers(sources);
    let mentions = |word: &str| sources.iter().any(|source| source.text.contains(word));
    let gravity = gravity.filter(|_| {
        mentions("default_gravity") || mentions("get_gravity") || mentions("GetGravity")
    });
    let shared_gravity = gravity.or_else(|| unity_gravity(&numbers));
    let mut matches = Vec::new();
    for quantity in QUANTITIES {
        let mut units: Vec<_> = quantity.kind.units().iter().map(ToString::to_string).collect();
        units.extend(
            shared_gravity
                .filter(|_| quantity.name == "gravity")
                .map(|pixels| format!("{pixels} px/s/s")),
        );
        matches.extend(matches_of(quantity, params, scale, &units, &numbers));
    }

    let mut links = Vec::new();
    for quantity in QUANTITIES {
        // A number that suits another quantity better, or an earlier one as well, is that one's.
        let place =
            |quantity: &Quantity| QUANTITIES.iter().position(|other| other.name == quantity.name);
        let is_taken = |own: &Match| {
            let wins = |rival: &Match| {
                rival.score > own.score
                    || rival.score == own.score
                        && (own.score == 0 || place(rival.quantity) < place(quantity))
            };
            matches.iter().any(|rival| {
                rival.number == own.number && rival.quantity.name != quantity.name && wins(rival)
            })
        };
        let own: Vec<_> = matches
            .iter()
            .filter(|own| own.quantity.name == quantity.name && !is_taken(own))
            .collect();
        links.extend(
            sure_ones(&own, &numbers).into_iter().map(|sure| link(sure, &numbers[sure.number])),
        );
    }

    let measured = f64::from(super::quantities::gravity(params) * scale.pixels_per_tile);
    let is_linked = links.iter().any(|link: &Link| link.quantity == "gravity");
    if let Some(value) =
        gravity.map(f64::from).filter(|&value| !is_linked && is_near(value, measured))
    {
        let [quantity, file, name, unit] =
            ["gravity", SETTINGS_FILE, PROJECT_GRAVITY, "px/s/s"].map(str::to_owned);
        links.push(Link { quantity, file, name, nth: 1, value, unit });
    }
    links
}

fn unity_gravity(numbers: &[Number]) -> Option<f32> {
    let is_it = |number: &&Number| {
        number.literal.context.contains("m_Gravity:") && number.literal.size > 0.0
    };
    numbers.iter().find(is_it).map(|number| number.literal.size as f32)
}

/// Every number that could steer the character. A scene's value for a field hides the script's.
fn numbers(all: &[Source]) -> Vec<Number<'_>> {
    let numbers = all.iter().flat_map(|source| {
        literals::of(&source.text).into_iter().map(move |literal| Number { source, literal })
    });
    let (data, mut code): (Vec<_>, Vec<_>) = numbers
        .filter(|number| number.literal.size > 0.0)
        .partition(|number| sources::is_data(&number.source.path));
    let is_a_field = |number: &Number| {
        let name = &number.literal.name;
        let is_declared = |source: &Source| {
            let declares = |line: &str| {
                line.split(|c: char| !c.is_alphanumeric() && c != '_')
                    .skip_while(|word| !["var", "float", "int"].contains(word))
                    .find(|word| !["var", "float", "int", ""].contains(word))
                    == Some(name)
            };
            !sources::is_data(&source.path) && source.text.lines().any(declares)
        };
        let is_the_engines = ["wait_time", "m_GravityScale"].contains(&name.as_str())
            || number.literal.context.contains("m_Gravity:");
        number.literal.is_named && (is_the_engines || all.iter().any(is_declared))
    };
    let data: Vec<_> = data.into_iter().filter(is_a_field).collect();
    code.retain(|own| {
        !own.literal.is_named || data.iter().all(|other| other.literal.name != own.literal.name)
    });
    code.extend(data);
    code
}

fn matches_of(
    quantity: &'static Quantity,
    params: &Params,
    scale: Scale,
    units: &[String],
    numbers: &[Number],
) -> Vec<Match> {
    let measured = (quantity.get)(params);
    let mut matches = Vec::new();
    for (number, Number { literal, .. }) in numbers.iter().enumerate().filter(|_| measured > 0.0) {
        let fits = |unit: &&String| {
            let factor = scale.factor(unit).unwrap_or(0.0);
            // A timer may end a tick sooner or later than ours.
            let slack = if quantity.kind == Dimension::Window {
                1.01 * factor / scale.tick_rate
            } else {
                0.0
            };
            is_near(literal.size, f64::from(measured * factor))
                || (literal.size as f32 - measured * factor).abs() <= slack
        };
        let said = if literal.is_named && literal.name != "wait_time" && literal.name.len() > 1 {
            &literal.name
        } else {
            &literal.context
        };
        let Some((unit, score)) = units.iter().find(fits).zip(quantity.suits(said)) else {
            continue;
        };
        // A small or round number is anywhere by chance, so it needs its name.
        let is_telling = matches!(quantity.kind, Dimension::Speed | Dimension::Acceleration)
            && unit.starts_with("px")
            && literal.size > 2.0;
        let is_one = literal.size == 1.0 && !literal.is_named;
        if (score > 0 || is_telling) && !is_one {
            matches.push(Match { quantity, number, unit: unit.clone(), score });
        }
    }
    matches
}

/// The best matches, if they are one number or its copies: in one file, with one value, and either bare
/// or of one name.
fn sure_ones<'a>(matches: &[&'a Match], numbers: &[Number]) -> Vec<&'a Match> {
    let rank = |one: &Match| {
        (
            one.score > 0,
            numbers[one.number].literal.is_named && !numbers[one.number].literal.name.contains('.'),
        )
    };
    let Some(&best) = matches.iter().max_by_key(|one| (rank(one), one.score)) else {
        return Vec::new();
    };
    let first = &numbers[best.number];
    let is_constant = rank(best).1;
    let rivals: Vec<_> = matches
        .iter()
        .copied()
        .filter(|one| rank(one) == rank(best) && (!is_constant || one.score == best.score))
        .collect();
    let is_a_copy = |one: &&Match| {
        let other = &numbers[one.number];
        let is_together = if is_constant {
            other.literal.name == first.literal.name
        } else {
            other.source.path == first.source.path
        };
        is_together
            && other.literal.size == first.literal.size
            && (best.score > 0 || other.literal.name == first.literal.name)
    };
    if rivals.iter().all(is_a_copy) { rivals } else { Vec::new() }
}

fn link(sure: &Match, Number { source, literal }: &Number) -> Link {
    Link {
        quantity: sure.quantity.name.to_owned(),
        file: source.name(),
        name: literal.name.clone(),
        nth: literal.nth,
        value: literal.value(),
        unit: sure.unit.clone(),
    }
}

pub fn is_near(a: f64, b: f64) -> bool {
    (a - b).abs() <= TOLERANCE * a.abs().max(b.abs())
}
