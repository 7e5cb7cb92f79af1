//! What a character is like, and what its players will complain of. It rests on measured figures alone.

mod complaints;
mod remedy;
#[cfg(test)]
mod tests;
mod traits;

use std::sync::LazyLock;

pub use complaints::{COMPLAINTS, Complaint};
pub use remedy::Remedy;
pub use traits::Traits;

use crate::formats::{Preset, Presets};
use crate::sim::Controller;

/// The built-in presets from real games, as they measure.
pub static GAMES: LazyLock<Vec<(String, Traits)>> = LazyLock::new(|| {
    let Ok(presets) = Presets::built_in() else { return Vec::new() };
    let measured = |preset: &Preset| {
        Some((preset.name.clone(), Traits::of(&Controller::new(preset.params).ok()?)))
    };
    presets.iter().filter(|preset| preset.name.ends_with("-like")).filter_map(measured).collect()
});

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnosis {
    pub traits: Traits,
    pub symptoms: Vec<Symptom>,
}

/// A complaint that the figures bear out.
#[derive(Clone, Debug, PartialEq)]
pub struct Symptom {
    pub complaint: &'static Complaint,
    pub because: String,
    pub remedy: Remedy,
}

pub fn diagnose(controller: &Controller) -> Diagnosis {
    let traits = Traits::of(controller);
    let symptom = |complaint| Symptom {
        complaint,
        because: because(complaint, &traits),
        remedy: Remedy::of(complaint, controller),
    };
    Diagnosis { symptoms: complaints(traits).map(symptom).collect(), traits }
}

pub fn complaints(traits: Traits) -> impl Iterator<Item = &'static Complaint> {
    COMPLAINTS.iter().filter(move |complaint| complaint.applies(&traits))
}

impl Diagnosis {
    /// A sentence or two that go before any complaints.
    pub fn summary(&self) -> String {
        let verdict =
            if self.symptoms.is_empty() { " No figure points to a complaint." } else { "" };
        let distance = |(_, game): &&(String, Traits)| self.traits.distance_to(game);
        let nearest = GAMES.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let likeness =
            nearest.map(|(name, _)| format!(" Of the real games, it is nearest to {name}."));
        self.traits.portrait() + &likeness.unwrap_or_default() + verdict
    }
}

/// The figure, beside that of a game without the trait and those of the games that share it.
fn because(complaint: &Complaint, traits: &Traits) -> String {
    let (alike, unlike): (Vec<_>, Vec<_>) =
        GAMES.iter().partition(|(_, game)| complaint.applies(game));
    let with_figure = |(name, game): &(String, Traits)| {
        format!("{name}: {}", (complaint.text)((complaint.figure)(game)))
    };
    let mut text = (complaint.finding)(traits);
    if let Some(game) = unlike.first() {
        text = format!("{text} ({})", with_figure(game));
    }
    let names: Vec<_> = alike.iter().map(|(name, _)| name.as_str()).collect();
    match &names[..] {
        [] => format!("{text}."),
        [one] => format!("{text}. That may be taste: {one} shares it."),
        [first, second, _, _, ..] => format!(
            "{text}. That may be taste: {first}, {second} and {} more share it.",
            names.len() - 2
        ),
        [others @ .., last] => {
            format!("{text}. That may be taste: {} and {last} share it.", others.join(", "))
        }
    }
}
