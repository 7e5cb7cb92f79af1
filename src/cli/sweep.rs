//! `feellab sweep`

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::Ordering;

use anyhow::{Context, ensure};
use itertools::Itertools;
use serde_json::{Value, json};

use super::levels::{self, Levels};
use super::numbers::Numbers;
use crate::analysis::parallel;
use crate::analysis::presses::ticks;
use crate::analysis::route::{Budget, at_60_hz, difficulty_word};
use crate::check::Outcome;
use crate::check::grade::{Grade, grade};
use crate::formats::typed::{self, Axis};
use crate::formats::{json_number, json_text};
use crate::sim::params;
use crate::terminal::Meter;

#[derive(clap::Args)]
pub struct Args {
    #[arg(
        required = true,
        value_name = "LEVEL|KEY=FROM..TO",
        help = "Levels, and one or two ranges, such as jump_height=2..5. Add :STEP for another step than the slider's"
    )]
    words: Vec<String>,
    #[command(flatten)]
    numbers: Numbers,
    /// Count only routes on which every jump has a window of this many ticks
    #[arg(long, value_name = "TICKS", value_parser = typed::window)]
    min_window: Option<usize>,
    /// Print a JSON list, in order of value
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    levels: Levels,
}

pub fn run(mut args: Args) -> anyhow::Result<ExitCode> {
    args.numbers.use_game(&args.words.iter().map(PathBuf::from).collect::<Vec<_>>());
    let args = &args;
    let is_range = |word: &&String| word.contains('=') && !PathBuf::from(word).exists();
    let (ranges, paths): (Vec<_>, Vec<_>) = args.words.iter().partition(is_range);
    ensure!(matches!(ranges.len(), 1 | 2), "give one or two ranges, such as jump_height=2..5");
    let usual_count = if ranges.len() == 1 { 80 } else { 20 };
    let parse = |text: &String| Axis::parse(text, usual_count).with_context(|| text.clone());
    let axes = ranges.into_iter().map(parse).collect::<Result<Vec<_>, _>>()?;
    if let [first, second] = &axes[..] {
        let key = second.param.key;
        ensure!(
            first.param.key != key && params::twin(first.param.key) != Some(key),
            "the two ranges set the same thing"
        );
    }
    let preset = args.numbers.one(&args.numbers.load()?)?;
    let character = args.numbers.character(&preset)?;
    let paths: Vec<_> = paths.into_iter().map(PathBuf::from).collect();
    let (titles, mut rooms): (Vec<_>, Vec<_>) =
        levels::to_finish(&args.levels, &paths)?.into_iter().unzip();
    for level in &mut rooms {
        level.needs.min_window = args.min_window.or(level.needs.min_window);
    }

    let points =
        axes.iter().map(|axis| axis.values.clone()).multi_cartesian_product().collect_vec();
    let meter = Meter::start();
    let grades = parallel::map(&points, |point, done| {
        let mut params = preset.params;
        for (axis, &value) in axes.iter().zip(point) {
            (axis.param.set)(&mut params, value);
        }
        let mut show = |_| {
            meter.show(|| format!("{} of {} values", done.load(Ordering::Relaxed), points.len()));
            true
        };
        grade(params, &rooms, &character, Budget::of(Budget::DEFAULT_MEGABYTES), &mut show)
            .unwrap_or(Grade::Invalid)
    });
    drop(meter);
    if grades.iter().any(|grade| grade.outcome() == Outcome::Unsure) {
        super::note("Where a result is unsure, `feellab check` with those numbers says why.");
    }

    super::print(match &axes[..] {
        _ if args.json => {
            let is_guessed =
                |end: &&str| rooms.iter().any(|level| level.guessed_ends().any(|own| own == *end));
            let guessed: Vec<_> = ["spawn", "goal"].into_iter().filter(is_guessed).collect();
            let object =
                |(point, &grade): (&Vec<f32>, &Grade)| as_json(point, grade, &titles, &guessed);
            json_text(&points.iter().zip(&grades).map(object).collect())
        }
        [first, second] => as_map(first, second, &grades),
        _ => as_list(&axes[0], &grades, &titles),
    })
}

fn as_list(axis: &Axis, grades: &[Grade], titles: &[String]) -> String {
    let place = |index: usize| {
        if titles.len() > 1 { format!(" in {}", titles[index]) } else { String::new() }
    };
    let row = |(value, &grade): (&f32, &Grade)| {
        let (text, bar) = match grade {
            Grade::Found { window: Some(window), tick_rate, .. } => {
                let time = at_60_hz(window, tick_rate);
                (format!("{} ({})", difficulty_word(time), ticks(window)), time.min(40))
            }
            Grade::Found { window: None, .. } => ("no jump needed".to_owned(), 40),
            Grade::NoRoute(index, _) => (format!("no route found{}", place(index)), 0),
            Grade::GaveUp(index) => (format!("ran out of budget{}", place(index)), 0),
            Grade::Invalid => ("the numbers do not work together".to_owned(), 0),
        };
        let doubt = if grade.outcome() == Outcome::Unsure { "unsure: " } else { "" };
        vec![value.to_string(), format!("{doubt}{text}"), "█".repeat(bar)]
    };
    let mut rows =
        vec![[axis.param.key, "hardest jump of the route found", ""].map(str::to_owned).to_vec()];
    rows.extend(axis.values.iter().zip(grades).map(row));
    super::table(&rows, 3)
}

fn as_map(first: &Axis, second: &Axis, grades: &[Grade]) -> String {
    let cell = |grade: &Grade| {
        let text = match grade {
            Grade::Found { window: Some(window), .. } => window.to_string(),
            Grade::Found { window: None, .. } => "+".to_owned(),
            Grade::NoRoute(..) => "×".to_owned(),
            Grade::GaveUp(_) => String::new(),
            Grade::Invalid => "!".to_owned(),
        };
        if grade.outcome() == Outcome::Unsure { text + "?" } else { text }
    };
    let mut rows =
        vec![[String::new()].into_iter().chain(second.values.iter().map(f32::to_string)).collect()];
    for (value, grades) in first.values.iter().zip(grades.chunks(second.values.len())) {
        rows.push([value.to_string()].into_iter().chain(grades.iter().map(cell)).collect());
    }
    format!(
        "{} down, {} across\n\n{}\nA number is the window of the hardest jump, in ticks. + needs no jump, × has no\n\
         route found, ? is unsure or out of budget, and ! is numbers that do not work together.\n",
        first.param.key,
        second.param.key,
        super::table(&rows, 1)
    )
}

fn as_json(point: &[f32], grade: Grade, titles: &[String], guessed: &[&str]) -> Value {
    let mut object = json!({ "value": json_number(point[0]), "found": false, "window": null, "guessed": guessed });
    object["outcome"] = json!(grade.outcome());
    if let Some(&second) = point.get(1) {
        object["second_value"] = json_number(second);
    }
    match grade {
        Grade::Found { window, .. } => {
            object["found"] = true.into();
            object["window"] = window.into();
        }
        Grade::NoRoute(index, _) | Grade::GaveUp(index) => {
            object["reason"] =
                if grade == Grade::GaveUp(index) { "budget" } else { "no route" }.into();
            object["level"] = titles[index].as_str().into();
        }
        Grade::Invalid => object["reason"] = "invalid".into(),
    }
    object
}
