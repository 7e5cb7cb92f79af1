//! `feellab apply`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};

use super::numbers::{self, Numbers};
use crate::app::game::GameFiles;
use crate::app::game::applying::{self, Answer, Request};
use crate::formats::printable;
use crate::game::PRESET;
use crate::terminal::Meter;

#[derive(clap::Args)]
#[command(mut_arg("preset", |arg| arg.help("The preset to write [default: game]")))]
pub struct Args {
    /// The folder of a game that has been captured. A Godot game's code is run, in a private copy
    game: PathBuf,
    #[command(flatten)]
    numbers: Numbers,
    /// Change the files, in place of only printing the diff
    #[arg(long)]
    write: bool,
    /// Add the code for techniques that a Godot player lacks, such as coyote time
    #[arg(long)]
    add_code: bool,
    #[arg(long, value_name = "PROGRAM", help = super::GODOT_HELP)]
    godot: Option<PathBuf>,
}

pub fn run(mut args: Args) -> anyhow::Result<ExitCode> {
    ensure!(args.game.is_dir(), "{} is no folder", args.game.display());
    args.numbers.use_root(&args.game);
    let links = GameFiles::open(&args.game)?.links;
    let links = links.with_context(|| {
        format!(
            "this game has not been captured yet, so capture it first: `feellab capture {}`",
            args.game.display()
        )
    })?;
    for key in args.numbers.set_keys() {
        if links.index_of(&format!("game.{key}")).is_some() && links.index_of(key).is_none() {
            super::note(&format!(
                "Here `{key}` sets the lab's parameter, in the lab's units. To set your game's number of the same name, write `game.{key}`."
            ));
        }
    }
    let presets = args.numbers.load()?;
    let (preset, chosen) =
        args.numbers.with_own_numbers(presets.find(args.numbers.one_name()?.unwrap_or(PRESET))?)?;
    numbers::controller(&preset)?;

    let request = Request {
        root: args.game.clone(),
        wanted: preset.params,
        chosen,
        adds_code: args.add_code,
        godot: args.godot,
    };
    let meter = Meter::start();
    let announce =
        || super::note("About to run your game's code in a private copy, to try the change.");
    let answer = applying::plan(&request, &announce, &|text| meter.show(|| text.to_owned()))?;
    drop(meter);
    let plan = match answer {
        Answer::Ready(plan) => plan,
        Answer::Refused(reasons) => {
            let text: String = reasons.iter().map(|line| printable(line) + "\n").collect();
            return super::conclude(&(text + "Nothing was changed.\n"), false);
        }
    };

    // A reader that stops early, as `head` does, must not keep the files from being written.
    super::conclude(&plan.patch.diff(), true)?;
    for note in &plan.notes {
        super::note(note);
    }
    if !plan.is_empty() && !args.write {
        super::note("Nothing was changed. --write makes these changes.");
    } else if !plan.is_empty() {
        match plan.write(&args.game) {
            Ok(report) => report.iter().for_each(|line| super::note(line)),
            Err(error) => {
                super::note(&format!("{error:#}. Nothing was changed."));
                return Ok(ExitCode::from(1));
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}
