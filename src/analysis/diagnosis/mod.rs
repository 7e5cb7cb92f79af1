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

use crate::formats::Presets;
use crate::sim::Controller;

/// The built-in presets from real games, as they measure.
static GAMES: LazyLock<Vec<(&str, Traits)>> = LazyLock::new(|| {
    let Ok(presets) = Presets::built_in() else { return Vec::new() };
    let measured =
        |name| Some((name, Traits::of(&Controller::new(presets.get(name)?.params).ok()?)));
    ["celeste-like", "mario-like", "sonic-like", "megaman-like"]
        .into_iter()
        .filter_map(measured)
        .collect()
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
        self.traits.portrait() + verdict
    }
}

/// The figure, beside that of a game without the trait and those of the games that share it.
fn because(complaint: &Complaint, traits: &Traits) -> String {
    let (alike, unlike): (Vec<_>, Vec<_>) =
        GAMES.iter().partition(|(_, game)| complaint.applies(game));
    let with_figure = |(name, game): &(&str, Traits)| {
        format!("{name}: {}", (complaint.text)((complaint.figure)(game)))
    };
    let mut text = (complaint.finding)(traits);
    if let Some(game) = unlike.first() {
        text = format!("{text} ({})", with_figure(game));
    }
    let names: Vec<_> = alike.iter().map(|(name, _)| *name).collect();
    match &names[..] {
        [] => format!("{text}."),
        [one] => format!("{text}. That may be taste: {one} shares it."),
        [others @ .., last] => {
            format!("{text}. That may be taste: {} and {last} share it.", others.join(", "))
        }
    }
}
