//! Comparing a check with an earlier one, both as their JSON.

use std::path::Path;

use anyhow::{Context, ensure};
use serde_json::Value;

use crate::analysis::route::{at_60_hz, difficulty_word, grade_of};
use crate::app::files;
use crate::formats::without_bom;

pub struct Baseline(Vec<Value>);

#[derive(Default)]
pub struct Comparison {
    pub worse: Vec<String>,
    /// What could not be compared.
    notes: Vec<String>,
}

impl Baseline {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let advice = || format!("{}: this is not the output of `check --json`", path.display());
        let rooms: Vec<Value> =
            serde_json::from_str(without_bom(&files::read(path)?)).with_context(advice)?;
        ensure!(
            rooms.iter().all(|room| room["level"].is_string() && room["found"].is_boolean()),
            advice()
        );
        Ok(Self(rooms))
    }

    pub fn compare(&self, now: &[Value]) -> anyhow::Result<Comparison> {
        let mut comparison = Comparison::default();
        let mut unmatched: Vec<_> = self.0.iter().collect();
        for room in now {
            // The same path wins over one that was only typed from another folder.
            let likeness = |index: &usize| likeness(unmatched[*index], room);
            match (0..unmatched.len()).filter(|index| likeness(index) > 0).max_by_key(likeness) {
                Some(index) => {
                    let losses = losses(unmatched.remove(index), room);
                    comparison.worse.extend(
                        losses.iter().map(|loss| format!("worse: {}: {loss}", title(room))),
                    );
                }
                None => comparison.notes.push(format!("not in the baseline: {}", title(room))),
            }
        }
        ensure!(
            unmatched.len() < self.0.len(),
            "the baseline has none of these rooms with these presets"
        );
        comparison
            .notes
            .extend(unmatched.iter().map(|room| format!("only in the baseline: {}", title(room))));
        Ok(comparison)
    }
}

impl Comparison {
    pub fn lines(&self) -> Vec<String> {
        let all_well =
            self.worse.is_empty().then(|| "Nothing is worse than in the baseline".to_owned());
        self.notes.iter().chain(&self.worse).cloned().chain(all_well).collect()
    }
}

/// How many parts of their paths agree from the end, if the two are the same room and preset.
fn likeness(old: &Value, new: &Value) -> usize {
    let parts = |room: &Value| {
        text(&room["level"]).rsplit(['/', '\\']).map(str::to_owned).collect::<Vec<_>>()
    };
    let shared = parts(old).into_iter().zip(parts(new)).take_while(|(old, new)| old == new).count();
    let is_one_path = shared == parts(old).len().min(parts(new).len());
    shared
        * usize::from(is_one_path && old["room"] == new["room"] && old["preset"] == new["preset"])
}

fn losses(old: &Value, new: &Value) -> Vec<String> {
    let mut losses = Vec::new();
    let [passed, passes_now] = [old, new].map(|room| room["found"] == true);
    if new["reason"] == "error" && old["reason"] != "error" {
        losses.push("it can no longer be read".to_owned());
    } else if new["meant_closed"] == true {
        losses.extend((passes_now && !passed).then(|| "the gate has opened".to_owned()));
    } else if passed && !passes_now || old["reason"] == "window" && new["reason"] == "states" {
        losses.push("the route is lost".to_owned());
    } else if let (Some(before), Some(after)) = (hardest(old), hardest(new))
        && grade_of(after) < grade_of(before)
    {
        let [before, after] = [before, after].map(difficulty_word);
        losses.push(format!("the hardest jump was {before}, and is {after}"));
    }
    let list = |room: &Value, key: &str| room[key].as_array().cloned().unwrap_or_default();
    let place = |thing: &Value| format!("column {}, row {}", thing["column"], thing["row"]);
    // An object may have been moved, so those of one name are counted.
    let missed = |room: &Value, name: &Value| {
        list(room, "reach")
            .iter()
            .filter(|thing| thing["name"] == *name && thing["found"] == false)
            .count()
    };
    for thing in list(new, "reach").iter().filter(|thing| thing["found"] == false) {
        let name = &thing["name"];
        let was_found = |earlier: &Value| {
            earlier["found"] == true && earlier["name"] == *name && place(earlier) == place(thing)
        };
        let was_asked = !list(old, "reach").is_empty();
        let is_more = missed(new, name) > missed(old, name) && !list(old, "reach").contains(thing);
        if list(old, "reach").iter().any(was_found) || (was_asked && is_more) {
            losses.push(format!("{} at {} is out of reach", text(name), place(thing)));
        }
    }
    losses
}

/// The difficulty of the hardest jump, if there is a route at all.
fn hardest(room: &Value) -> Option<usize> {
    let jumps = match room.get("too_hard") {
        Some(jump) => std::slice::from_ref(jump),
        None => room["jumps"].as_array().filter(|_| room["found"] == true)?,
    };
    let windows = jumps.iter().flat_map(|jump| [&jump["window"], &jump["hold_window"]]);
    let rate = jumps.first().and_then(|jump| jump["tick_rate"].as_u64()).unwrap_or(60) as u32;
    Some(
        windows
            .filter_map(Value::as_u64)
            .min()
            .map_or(usize::MAX, |ticks| at_60_hz(ticks as usize, rate)),
    )
}

fn title(room: &Value) -> String {
    let parts = [text(&room["level"]), text(&room["room"])].join(" ");
    format!("{} with {}", parts.trim_end(), text(&room["preset"]))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
