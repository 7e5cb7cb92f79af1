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

use crate::analysis::charts::{Chart, Plot};
use crate::formats::{Preset, Presets};
use crate::sim::Controller;

/// A built-in preset that follows a real game.
pub struct Game {
    pub name: String,
    pub controller: Controller,
    pub traits: Traits,
}

pub static GAMES: LazyLock<Vec<Game>> = LazyLock::new(|| {
    let Ok(presets) = Presets::built_in() else { return Vec::new() };
    let measured = |preset: &Preset| {
        let controller = Controller::new(preset.params).ok()?;
        Some(Game { name: preset.name.clone(), controller, traits: Traits::of(&controller) })
    };
    presets.iter().filter(|preset| preset.name.ends_with("-like")).filter_map(measured).collect()
});

impl Game {
    pub fn short_name(&self) -> &str {
        self.name.trim_end_matches("-like")
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnosis {
    pub traits: Traits,
    pub symptoms: Vec<Symptom>,
    /// A chart for each remedy. With no complaint, the charts compare with the nearest real game.
    pub comparisons: Vec<Comparison>,
}

/// The character and another one, on the same chart.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub chart: Chart,
    /// What the other one is called.
    pub name: String,
    pub plots: [Plot; 2],
}

impl Comparison {
    /// The captions keep only the figures that differ, since there is seldom room for all.
    fn new(chart: Chart, name: String, controllers: [&Controller; 2]) -> Self {
        let mut plots = controllers.map(|controller| chart.plot(controller));
        let [own, other] = plots.each_ref().map(|plot| plot.caption.split(", "));
        let (own, other): (Vec<_>, Vec<_>) =
            own.zip(other).filter(|(own, other)| own != other).unzip();
        if !own.is_empty() {
            [plots[0].caption, plots[1].caption] = [own.join(", "), other.join(", ")];
        }
        Self { chart, name, plots }
    }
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
    let symptoms = complaints(traits).map(symptom).collect();
    let mut diagnosis = Diagnosis { traits, symptoms, comparisons: Vec::new() };
    diagnosis.comparisons = diagnosis.compare(controller);
    diagnosis
}

pub fn complaints(traits: Traits) -> impl Iterator<Item = &'static Complaint> {
    COMPLAINTS.iter().filter(move |complaint| complaint.applies(&traits))
}

impl Diagnosis {
    /// A sentence or two that go before any complaints.
    pub fn summary(&self) -> String {
        let verdict = if self.symptoms.is_empty() { " The lab finds no faults." } else { "" };
        let likeness = self.nearest_game().map(|game| {
            format!(" The real game that feels most like this is {}.", game.short_name())
        });
        self.traits.portrait() + &likeness.unwrap_or_default() + verdict
    }

    fn compare(&self, controller: &Controller) -> Vec<Comparison> {
        if let Some(game) = self.nearest_game().filter(|_| self.symptoms.is_empty()) {
            let with_game =
                |chart| Comparison::new(chart, game.name.clone(), [controller, &game.controller]);
            return [Chart::JumpByTime, Chart::Run].map(with_game).into();
        }
        let with_remedy = |(number, symptom): (usize, &Symptom)| {
            let after = Controller::new(symptom.remedy.after).ok()?;
            Some(Comparison::new(
                symptom.complaint.chart,
                format!("remedy {number}"),
                [controller, &after],
            ))
        };
        (1..).zip(&self.symptoms).filter_map(with_remedy).collect()
    }

    fn nearest_game(&self) -> Option<&'static Game> {
        let distance = |game: &Game| self.traits.distance_to(&game.traits);
        GAMES.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

/// The figure, beside that of a game without the trait and those of the games that do the same.
fn because(complaint: &Complaint, traits: &Traits) -> String {
    let (alike, unlike): (Vec<_>, Vec<_>) =
        GAMES.iter().partition(|game| complaint.applies(&game.traits));
    let with_figure = |game: &Game| {
        format!("{}: {}", game.name, (complaint.text)((complaint.figure)(&game.traits)))
    };
    let mut text = (complaint.finding)(traits);
    if let Some(game) = unlike.first() {
        text = format!("{text} ({})", with_figure(game));
    }
    let names: Vec<_> = alike.iter().map(|game| game.name.as_str()).collect();
    match &names[..] {
        [] => format!("{text}."),
        [one] => format!("{text}. You may want that: {one} does the same."),
        [first, second, _, _, ..] => format!(
            "{text}. You may want that: {first}, {second} and {} more do the same.",
            names.len() - 2
        ),
        [others @ .., last] => {
            format!("{text}. You may want that: {} and {last} do the same.", others.join(", "))
        }
    }
}
