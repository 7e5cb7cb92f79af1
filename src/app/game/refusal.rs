//! What `apply` says when it cannot make all of a change.

use super::applying::Task;
use crate::game::code::to_digits;
use crate::game::code::tokens::Language;
use crate::game::links::{Reach, Wish, allows, sizes};
use crate::game::named::Scripts;
use crate::game::snippets::{self, Snippet};
use crate::import::game_table::{Effect, Link};
use crate::sim::Params;
use crate::sim::params::Param;

fn listed(heading: &str, items: Vec<String>) -> Vec<String> {
    [heading.to_owned()]
        .into_iter()
        .chain(items.into_iter().map(|item| format!("  {item}")))
        .collect()
}

fn short(param: Param, params: &Params) -> String {
    param.kind.text(to_digits((param.get)(params).into(), 4) as f32)
}

pub fn changed_since_capture(changes: Vec<String>) -> Vec<String> {
    listed("The game is not as it was captured, so run `feellab capture` again first:", changes)
}

pub fn guessed(places: Vec<String>) -> Vec<String> {
    listed(
        "An earlier version of feellab only guessed what these numbers in your game control, so run `feellab capture` again first:",
        places,
    )
}

pub fn broke_a_script(errors: Vec<String>) -> Vec<String> {
    listed("The change was tried in a copy of your game, which then printed:", errors)
}

/// Why the nearest `values` are not the preset.
pub fn unmade(task: &Task, values: &[f64], reach: Reach) -> Vec<String> {
    let Task { links, wish, .. } = task;
    let predicted = links.predict(values);
    let unbounded = links.solve(wish, &task.chosen, Reach::Any);
    let labels = links.labels();
    let movers = |param: Param| {
        let moves =
            move |&index: &usize| links.moved_by(index).iter().any(|moved| moved.key == param.key);
        (0..values.len()).filter(moves)
    };
    let numbers: Vec<_> = links.numbers().collect();
    let reason = |param: Param| {
        let [old, wanted, got] =
            [&wish.measured, &wish.wanted, &predicted].map(|params| short(param, params));
        let held_back =
            movers(param).find(|&index| !allows(numbers[index], unbounded[index], reach));
        let changed: Vec<_> = movers(param)
            .filter(|&index| values[index] != numbers[index].value)
            .map(|index| labels[index].as_str())
            .collect();
        let cause = match held_back {
            Some(index) => limit(numbers[index], unbounded[index], reach),
            None if movers(param).next().is_none() => {
                "no linked number in your game controls this parameter. If your game has such a number but its current value has no effect, change that value by hand and capture again".to_owned()
            }
            None if wish.asks_for(param) => format!("the closest that your numbers can get is {got}"),
            None => format!(
                "changing {} also changes this parameter. To accept that, set {}={got}",
                changed.join(" or "),
                param.key
            ),
        };
        let change = if wish.asks_for(param) {
            format!("{old} → {wanted}")
        } else {
            format!("would go from {old} to {got}")
        };
        format!("{} {change}: {cause}.", param.key)
    };
    listed(
        "The preset cannot be applied, because of these parameters:",
        wish.differences(predicted).into_iter().map(reason).collect(),
    )
}

/// Why a number cannot have this value.
fn limit(link: &Link, value: f64, reach: Reach) -> String {
    let [least, most] = sizes(link, reach).map(|size| size.copysign(link.value));
    let [declared_least, declared_most] = sizes(link, Reach::Declared);
    let cause = match link.limits {
        Some([least, most]) if !(declared_least..=declared_most).contains(&value.abs()) => {
            format!("its declared range is {least} to {most}")
        }
        _ if link.is_whole && value.fract() != 0.0 => "it is declared as a whole number".to_owned(),
        _ if reach == Reach::Declared || matches!(link.effect, Effect::Named { .. }) => {
            "feellab changes a number by at most a factor of 100 at a time".to_owned()
        }
        _ => format!(
            "the capture tested it only from {least} to {most}. Godot is needed to test other values, but was not found"
        ),
    };
    format!("{} would have to be {value}, and {cause}", link.place)
}

/// How to get the techniques that the game lacks.
pub fn code_to_add(task: &Task, needed: &[&Snippet], is_godot: bool, can_run: bool) -> Vec<String> {
    let names: Vec<_> = needed.iter().map(|snippet| snippet.name.replace('_', " ")).collect();
    let names = names.join(" and ");
    if needed.is_empty() || !task.snippets.is_empty() {
        return Vec::new();
    }
    if is_godot {
        let rest = if can_run {
            ""
        } else {
            " That option needs Godot to test the code, so give the path of Godot with --godot."
        };
        return vec![format!("--add-code puts the code for {names} into the diff.{rest}")];
    }
    let Some(language) = language(task) else { return Vec::new() };
    let lines = snippets::to_paste(needed, &task.wish.wanted, task.links.pixels_per_tile, language);
    [format!("These lines add {names}. They have not been run in your game. Capture again once they are in."), String::new()].into_iter().chain(lines).chain([String::new()]).collect()
}

/// That of the player's file, or else of most of the game's scripts.
fn language(task: &Task) -> Option<Language> {
    let scripts = Scripts::read(task.files.root(), &crate::app::watch::Watch::default()).ok()?;
    let player =
        scripts.player(task.files.manifest.game.player.as_deref()).ok().and_then(Result::ok);
    let all: Vec<_> = scripts.all.iter().filter_map(|source| Language::of(&source.path)).collect();
    let commonest = all
        .iter()
        .copied()
        .max_by_key(|language| all.iter().filter(|other| *other == language).count());
    player.and_then(|source| Language::of(&source.path)).or(commonest)
}

/// `got` is what the copy did with the nearest numbers.
pub fn failed_try(
    wish: &Wish,
    got: &Params,
    differences: &[Param],
    strays: &[&str],
) -> Vec<String> {
    let unlike = differences.iter().map(|param| {
        format!(
            "its {} is {}, and not {}.",
            param.key,
            short(param, got),
            short(param, &wish.wanted)
        )
    });
    let strays = strays.iter().map(|name| format!("it moves unlike the preset in {name}."));
    listed(
        "The change was tried in a copy of your game, which did not move as the preset does:",
        unlike.chain(strays).collect(),
    )
}
