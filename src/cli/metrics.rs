//! `feellab metrics`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{bail, ensure};
use serde_json::{Value, json};

use super::numbers::{self, Numbers};
use crate::analysis::metrics::{Jump, Metrics, Sheet, metrics, practice};
use crate::app::files::{self, Wait};
use crate::check::{Character, Request};
use crate::formats::{AnnotatedLevel, extension, json_number, json_text, printable};
use crate::pictures;
use crate::sim::Controller;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    numbers: Numbers,
    /// Print a JSON object, with the window of every jump
    #[arg(long)]
    json: bool,
    /// Draw the sheet as an SVG file, or with - on standard output
    #[arg(short, long, value_name = "FILE.svg")]
    output: Option<PathBuf>,
    /// Write a level of these obstacles
    #[arg(long, value_name = "FILE.toml")]
    practice: Option<PathBuf>,
    /// Replace the practice level if it exists
    #[arg(long, requires = "practice")]
    force: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let preset = args.numbers.one(&args.numbers.load()?)?;
    let controller = numbers::controller(&preset)?;
    if let Some(path) = &args.output {
        ensure!(
            ["svg", ""].contains(&extension(path).as_str()),
            "the sheet is drawn as SVG, so name a .svg file"
        );
        files::check_output(path, "svg")?;
    }
    let metrics = metrics(&controller);
    if let Some(path) = &args.practice {
        write_practice(path, args.force, &preset.name, &controller, &metrics)?;
    }
    match &args.output {
        Some(path) if path == Path::new("-") => {
            return super::print(pictures::metrics::draw(&preset.name, &metrics));
        }
        Some(path) => {
            files::replace(path, &pictures::metrics::draw(&preset.name, &metrics), Wait::No)?;
        }
        None => {}
    }
    super::print(if args.json {
        as_json(&preset.name, &metrics)
    } else {
        as_text(&preset.name, &metrics, args.numbers.manifest()?.game.pixels_per_tile)
    })
}

fn write_practice(
    path: &Path,
    may_replace: bool,
    preset: &str,
    controller: &Controller,
    metrics: &Metrics,
) -> anyhow::Result<()> {
    ensure!(extension(path) == "toml", "the practice level is TOML, so name a .toml file");
    let level = AnnotatedLevel::from(practice::level(controller, metrics)?);
    let report = Request::new(&level, controller, &Character::Chosen).run();
    let text = level.to_toml(&[format!("The obstacles of the metrics sheet for {preset}")]);
    if may_replace {
        files::replace(path, &text, Wait::ForDisk)?;
    } else if !files::create(path, &text)? {
        bail!("{} exists; --force replaces it", path.display());
    }
    super::note(&format!("wrote {}: {}", path.display(), report.sentence()));
    Ok(())
}

fn as_text(preset: &str, metrics: &Metrics, pixels_per_tile: Option<f32>) -> String {
    let mut parts = vec![format!(
        "{}: the widest gaps in tiles, at top speed between wide floors.\n\
         A comfortable gap leaves at least {} ticks in which to press jump, and a tight gap at least {}.\n",
        printable(preset),
        metrics.sheets[0].grades[0].0,
        metrics.sheets[0].grades[1].0
    )];
    let with_pixels = |cell: String| match (cell.parse::<f32>(), pixels_per_tile) {
        (Ok(tiles), Some(scale)) => format!("{cell} ({} px)", tiles * scale),
        _ => cell,
    };
    for sheet in &metrics.sheets {
        let mut rows = vec![
            ["rise"]
                .into_iter()
                .chain(sheet.grades.map(|(_, name)| name))
                .map(str::to_owned)
                .collect(),
        ];
        rows.extend(
            sheet.rises().into_iter().map(|rise| sheet.row(rise).map(with_pixels).to_vec()),
        );
        parts.push(format!(
            "{}\n{}{}\n",
            sheet.technique.title(),
            super::table(&rows, 0),
            sheet.footnote()
        ));
    }
    parts.push(metrics.facts().join("\n") + "\n");
    if !metrics.advice.is_empty() {
        let lines: Vec<_> = metrics.advice.iter().map(|advice| format!("- {advice}\n")).collect();
        parts.push(format!("Likely mistakes\n{}", lines.concat()));
    }
    parts.join("\n")
}

fn as_json(preset: &str, metrics: &Metrics) -> String {
    let sheet = |sheet: &Sheet| {
        let jump = |&Jump { gap, rise, window }: &Jump| json!({ "gap": gap, "rise": rise, "window": window });
        let jumps: Vec<_> = sheet.jumps.iter().filter(|jump| jump.gap > 0).map(jump).collect();
        json!({ "jumps": jumps, "highest_wall": sheet.highest_wall(), "complete": sheet.is_complete })
    };
    let mut object = json!({ "preset": preset });
    for (key, value) in sheet(&metrics.sheets[0]).as_object().into_iter().flatten() {
        object[key] = value.clone();
    }
    object["hop_headroom"] = json_number(metrics.hop_headroom);
    let moves = metrics.sheets[1..]
        .iter()
        .map(|of_move| (of_move.technique.key().to_owned(), sheet(of_move)));
    object["moves"] = Value::Object(moves.collect());
    if let Some(walls) = metrics.walls {
        object["moves"]["wall_jump"] = json!({ "widest_shaft": json_number(walls.widest_shaft), "climbs_one_wall": walls.one_wall_gain > 0.0 });
    }
    object["advice"] = metrics
        .advice
        .iter()
        .map(|advice| json!({ "finding": advice.finding, "fix": advice.fix }))
        .collect();
    json_text(&object)
}
