//! `feellab measure`

use std::process::ExitCode;

use serde_json::{Map, Value};

use super::diagnosis;
use super::numbers::{self, Numbers};
use crate::analysis::diagnosis::diagnose;
use crate::analysis::measure::moves::figures_for;
use crate::analysis::measure::{FIGURES, Figure, Figures, measure};
use crate::formats::{Preset, json_number, json_text, printable};

#[derive(clap::Args)]
#[command(mut_arg("preset", |arg| arg.help("A preset to measure; may be repeated [default: all of them]")))]
pub struct Args {
    #[command(flatten)]
    numbers: Numbers,
    /// Print JSON: an object for one --preset, and otherwise a list
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let all = args.numbers.load()?;
    let presets = if args.numbers.names_a_preset() {
        args.numbers.chosen(&all)?
    } else {
        all.iter().map(|preset| args.numbers.with_sets(preset)).collect::<Result<_, _>>()?
    };
    let mut measured = Vec::new();
    let mut diagnoses = Vec::new();
    for preset in &presets {
        match numbers::controller(preset) {
            Ok(controller) => {
                measured.push((preset, measure(&controller)));
                diagnoses.push((preset, diagnose(&controller)));
            }
            // A `--set` need not suit every preset that the user did not ask for.
            Err(error) if !args.numbers.names_a_preset() && !measured.is_empty() => {
                super::note(&format!("{error:#}"));
            }
            Err(error) => return Err(error),
        }
    }
    if !args.json {
        let scale = args.numbers.manifest()?.game.pixels_per_tile;
        let pixels = scale.map(|scale| in_pixels(&measured, scale)).unwrap_or_default();
        let figures = as_table(&measured) + &pixels + &move_lines(&measured);
        let chosen = args.numbers.chosen(&all)?;
        return super::print(figures + &diagnosis::as_text(&diagnoses, &chosen));
    }
    let mut objects: Vec<_> =
        measured.iter().map(|(preset, figures)| as_json(preset, figures)).collect();
    for (object, (_, own)) in objects.iter_mut().zip(&diagnoses) {
        object["diagnosis"] = diagnosis::as_json(own);
    }
    let json = if args.numbers.names_a_preset() && objects.len() == 1 {
        objects.remove(0)
    } else {
        objects.into()
    };
    super::print(json_text(&json))
}

fn as_json(preset: &Preset, figures: &Figures) -> Value {
    let mut object = Map::from_iter([("preset".to_owned(), preset.name.as_str().into())]);
    let value = |figure: &Figure| match (figure.read)(figures) {
        value if figure.unit.is_empty() => (value > 0.0).into(),
        value => json_number(value),
    };
    let all = FIGURES.iter().chain(figures_for(&preset.params).map(|of_move| &of_move.figure));
    object.extend(all.map(|figure| (figure.key.to_owned(), value(figure))));
    object.into()
}

/// The figures that are in tiles, in a captured game's own units.
fn in_pixels(measured: &[(&Preset, Figures)], scale: f32) -> String {
    let lengths = || FIGURES.iter().filter(|figure| figure.unit.starts_with('t'));
    let row = |first: String, cell: &dyn Fn(&Figure) -> String| {
        [first].into_iter().chain(lengths().map(cell)).collect()
    };
    let mut rows = vec![
        row(format!("{scale} px a tile"), &|figure| figure.label.to_owned()),
        row(String::new(), &|figure| figure.unit.replacen('t', "px", 1)),
    ];
    for (preset, figures) in measured {
        let pixels = |figure: &Figure| format!("{:.1}", (figure.read)(figures) * scale);
        rows.push(row(preset.name.clone(), &pixels));
    }
    format!("\n{}", super::table(&rows, 1))
}

/// For each preset that has moves on, a short table of what they do.
fn move_lines(measured: &[(&Preset, Figures)]) -> String {
    let of_preset = |(preset, figures): &(&Preset, Figures)| {
        let row = |figure: &Figure| vec![format!("  {}", figure.label), figure.text(figures)];
        let rows: Vec<_> =
            figures_for(&preset.params).map(|of_move| row(&of_move.figure)).collect();
        (!rows.is_empty())
            .then(|| format!("\n{}\n{}", printable(&preset.name), super::table(&rows, 1)))
    };
    measured.iter().filter_map(of_preset).collect()
}

/// A label of two words takes two lines, which keeps the table within 80 columns.
fn as_table(measured: &[(&Preset, Figures)]) -> String {
    let row =
        |first: &str, cells: [String; 10]| [first.to_owned()].into_iter().chain(cells).collect();
    let words = FIGURES
        .each_ref()
        .map(|figure| figure.label.split_at(figure.label.find([' ', '-']).map_or(0, |at| at + 1)));
    let mut rows = vec![
        row("", words.map(|(upper, _)| upper.trim_end().to_owned())),
        row("preset", words.map(|(_, lower)| lower.to_owned())),
        row("", FIGURES.each_ref().map(|figure| figure.unit.to_owned())),
    ];
    rows.extend(measured.iter().map(|(preset, figures)| {
        row(&preset.name, FIGURES.each_ref().map(|figure| figure.number(figures)))
    }));
    super::table(&rows, 1)
}
