//! `feellab tune`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};

use super::levels::{self, Levels};
use super::new_preset::NewPreset;
use super::numbers::{self, Numbers};
use crate::analysis::presses::ticks;
use crate::check::Request;
use crate::check::tune::{Attempt, Fault, Wish, tune};
use crate::formats::save::whole_preset;
use crate::formats::{printable, typed};
use crate::sim::params::{self, DISTANCE_TO_APEX, TIME_TO_APEX};
use crate::terminal::Meter;

const USUAL_KEYS: [&str; 4] = ["jump_height", "max_speed", TIME_TO_APEX, DISTANCE_TO_APEX];

#[derive(clap::Args)]
pub struct Args {
    /// Level files, or names of levels [default: those of feellab.toml]
    #[arg(value_name = "LEVEL")]
    paths: Vec<PathBuf>,
    /// Every level must have a route on which each jump has a window of this many ticks
    #[arg(long, value_name = "TICKS", value_parser = typed::window)]
    min_window: Option<usize>,
    /// And each level's hardest jump must be no easier than this
    #[arg(long, value_name = "TICKS", value_parser = typed::window)]
    max_window: Option<usize>,
    /// The parameters that may change [default: jump height, top speed and apex time]
    #[arg(long, value_name = "KEY,...", value_delimiter = ',')]
    vary: Vec<String>,
    /// The name of the preset that is printed [default: tuned, with a number if that is taken]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    numbers: Numbers,
    #[command(flatten)]
    levels: Levels,
}

pub fn run(mut args: Args) -> anyhow::Result<ExitCode> {
    args.numbers.use_game(&args.paths);
    let args = &args;
    let min_window = args.min_window.or(args.numbers.manifest()?.for_all.min_window);
    let min_window =
        min_window.context("give --min-window TICKS, the least time that the player gets to press each jump: 12 is comfortable, and 6 is tight")?;
    ensure!(
        args.max_window.is_none_or(|most| most >= min_window),
        "--max-window cannot be below --min-window"
    );
    let presets = args.numbers.load()?;
    let new = NewPreset::named(args.name.as_deref(), "tuned", &args.numbers, &presets)?;
    new.warn_if_taken(&presets);
    let preset = args.numbers.one(&presets)?;
    let controller = numbers::controller(&preset)?;
    let mut keys = args.vary.iter().map(|key| params::find(key)).collect::<Result<Vec<_>, _>>()?;
    if keys.is_empty() {
        let is_free = |key| USUAL_KEYS.contains(&key) && !args.numbers.keys_set().contains(&key);
        keys.extend(preset.params.stated().filter(|param| is_free(param.key)));
    }
    keys.sort_by_key(|param| param.key);
    keys.dedup_by_key(|param| param.key);

    let rooms = levels::to_finish(&args.levels, &args.paths)?;
    let character = args.numbers.character(&preset)?;
    for (title, level) in &rooms {
        if let Some(finding) = Request::new(level, &controller, &character).obstacle() {
            super::note(&format!(
                "Cannot tune, because the result for {title} would be unsure with any numbers: {finding}. `feellab check` says how to settle that."
            ));
            return Ok(ExitCode::from(1));
        }
    }
    let levels: Vec<_> = rooms.iter().map(|(_, level)| level).collect();
    let wish =
        Wish { levels: &levels, character: &character, min_window, max_window: args.max_window };
    let meter = Meter::start();
    let show = |tried, all| meter.show(|| format!("{tried} of at most {all} changes tried"));
    let Attempt { params, faults } = tune(preset.params, &keys, &wish, show);
    drop(meter);

    let in_the_way = |(index, fault): &(usize, Fault)| match fault {
        Fault::Short(report) => format!("{} is in the way: {}", rooms[*index].0, report.sentence()),
        Fault::TooHard(window) | Fault::TooEasy(Some(window)) => {
            format!("{} is in the way: its hardest jump has {}", rooms[*index].0, ticks(*window))
        }
        Fault::TooEasy(None) => format!(
            "{} is in the way: it needs no jump, so it is too easy for --max-window",
            rooms[*index].0
        ),
    };
    let mut comments: Vec<_> = faults.iter().map(in_the_way).collect();
    if faults.is_empty() {
        let titles: Vec<_> = rooms.iter().map(|(title, _)| title.as_str()).collect();
        let upper = args.max_window.map(|most| {
            format!(
                ", and no route was found whose hardest jump has a window of more than {}",
                ticks(most)
            )
        });
        comments.push(format!(
            "Checked: {} passes --min-window {min_window}{}",
            titles.join(", "),
            upper.unwrap_or_default()
        ));
    } else {
        comments.insert(0, "No numbers were found that pass. This is the nearest.".to_owned());
        for comment in &comments {
            super::note(comment);
        }
    }
    let comments: String =
        comments.iter().map(|comment| ["# ", &printable(comment), "\n"].concat()).collect();
    let table =
        whole_preset(&new.name, &format!("Tuned from {}", preset.name), preset.params, params);
    super::conclude(&new.set_apart(&(comments + &table)), faults.is_empty())
}
