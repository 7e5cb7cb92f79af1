//! The command line, one file a command.

mod apply;
mod capture;
mod check;
mod compare;
mod diagnosis;
mod export;
mod fit;
mod help;
mod import;
mod init;
mod keys;
mod levels;
mod measure;
mod metrics;
mod new_preset;
mod numbers;
mod play;
mod plot;
mod sim;
mod sweep;
mod tune;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::app::level_file::LevelFile;
use crate::formats::{FormatError, printable};
use crate::sim::dial::did_you_mean;

const GODOT_HELP: &str =
    "The Godot to run, which is remembered [default: $GODOT4, $GODOT, or one that is found]";

/// A terminal sandbox for tuning how a platformer character runs and jumps.
///
/// With no command it plays. Edit presets.toml meanwhile, and press ? for the keys.
#[derive(Parser)]
#[command(
    name = "feellab",
    version,
    args_conflicts_with_subcommands = true,
    max_term_width = 100,
    after_help = "Exit status: 0 fine, 1 a check did not hold, 2 bad input."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Play a level and tune the feel (the default)
    Play(play::Args),
    /// Learn what makes a jump feel good, in short steps
    Learn(play::LearnArgs),
    /// Draw a level while you play it
    Edit(play::Args),
    /// Run an input script, and print the state after each tick as CSV
    Sim(sim::Args),
    /// Show what presets really do, and what players will complain of
    Measure(measure::Args),
    /// Look for a route to the goal, and say how tight its jumps are
    Check(check::Args),
    /// Print the widest gaps and the highest walls that a preset can take
    Metrics(metrics::Args),
    /// Show how hard levels are over a range of one or two parameters
    Sweep(sweep::Args),
    /// Print the nearest preset that gives levels a chosen difficulty
    Tune(tune::Args),
    /// Measure your own game's character, and save it as a preset
    Capture(capture::Args),
    /// Write a preset back into your game's own numbers
    Apply(apply::Args),
    /// Convert a level from another tool
    Import(import::Args),
    /// Print a preset whose measured figures are the ones asked for
    Fit(fit::Args),
    /// Print a preset for an engine
    Export(export::Args),
    /// Find where a log from your game differs from the lab, and why
    Compare(compare::Args),
    /// Draw the run, jump and cut charts as an SVG file
    Plot(plot::Args),
    /// Write the built-in presets and levels out for editing
    Init(init::Args),
    /// Show what this terminal sends, and what the lab makes of it
    Keys(keys::Args),
    /// Print a completion script for a shell
    Completions {
        #[arg(value_enum)]
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man,
}

/// The `feellab` program.
#[must_use]
pub fn main() -> ExitCode {
    if let Some(message) = mistyped_command() {
        note(&message);
        return ExitCode::from(2);
    }
    if let Some(message) = hidden_level() {
        note(&message);
    }
    let matches = help::grouped(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let outcome = match cli.command.unwrap_or(Command::Play(cli.play)) {
        Command::Play(args) => play::run(args, play::Start::Playing),
        Command::Learn(args) => play::run(args.play, play::Start::Learning(args.step)),
        Command::Edit(args) => play::run(args, play::Start::Editing),
        Command::Metrics(args) => metrics::run(&args),
        Command::Sweep(args) => sweep::run(args),
        Command::Tune(args) => tune::run(args),
        Command::Sim(args) => sim::run(&args),
        Command::Measure(args) => measure::run(&args),
        Command::Check(args) => check::run(args),
        Command::Capture(args) => capture::run(&args),
        Command::Apply(args) => apply::run(args),
        Command::Import(args) => import::run(&args),
        Command::Fit(args) => fit::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Plot(args) => plot::run(&args),
        Command::Init(args) => init::run(&args),
        Command::Keys(args) => keys::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "feellab", &mut script);
            print(&script)
        }
        Command::Man => manual().and_then(print),
    };
    outcome.unwrap_or_else(|error| {
        // Whoever reads the output has all that they want, as with `| head`.
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        note(&format!("error: {error:#}"));
        let fault = error.downcast_ref::<FormatError>();
        for line in fault.and_then(FormatError::excerpt).into_iter().flatten() {
            note(&line);
        }
        ExitCode::from(2)
    })
}

/// A first word may be a level, so clap cannot tell that `chek` was meant to be a command.
fn mistyped_command() -> Option<String> {
    let word = std::env::args_os().nth(1)?.into_string().ok()?;
    let command = Cli::command();
    let is_plain = word.chars().all(char::is_alphabetic)
        && word != "help"
        && command.find_subcommand(&word).is_none();
    let fix = did_you_mean(&word, command.get_subcommands().map(clap::Command::get_name));
    let is_level = || LevelFile::find(Path::new(&word)).is_ok();
    // Commands are short, and a long word is more likely a mistyped level.
    (is_plain && word.len() <= 8 && !fix.is_empty() && !is_level())
        .then(|| format!("error: there is no command or level `{word}`{fix}"))
}

/// A command wins over a level of the same name.
fn hidden_level() -> Option<String> {
    let word = std::env::args_os().nth(1)?.into_string().ok()?;
    let is_both = Cli::command().find_subcommand(&word).is_some()
        && LevelFile::find(Path::new(&word)).is_ok();
    is_both.then(|| {
        format!("`{word}` is a command. `feellab play {word}` opens the level of that name")
    })
}

/// One page, with a section for the options of each command.
fn manual() -> anyhow::Result<Vec<u8>> {
    let command = Cli::command();
    let mut page = Vec::new();
    clap_mangen::Man::new(command.clone()).render(&mut page)?;
    for subcommand in command.get_subcommands().filter(|command| {
        !["play", "learn", "edit"].contains(&command.get_name())
            && command.get_arguments().next().is_some()
    }) {
        let mut options = Vec::new();
        clap_mangen::Man::new(subcommand.clone().disable_help_flag(true))
            .render_options_section(&mut options)?;
        let heading = format!(".SH \"FEELLAB {}\"", subcommand.get_name().to_uppercase());
        page.extend(String::from_utf8(options)?.replace(".SH OPTIONS", &heading).bytes());
    }
    Ok(page)
}

fn print(output: impl AsRef<[u8]>) -> anyhow::Result<ExitCode> {
    io::stdout().write_all(output.as_ref())?;
    Ok(ExitCode::SUCCESS)
}

/// Prints the result of a check. The exit status says whether it held, even if nobody reads on.
fn conclude(output: &str, held: bool) -> anyhow::Result<ExitCode> {
    match io::stdout().write_all(output.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(u8::from(!held))),
    }
}

/// A line for the person, apart from the output.
fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

/// Rows of cells as aligned text. The first `left` columns are set left, and the others right.
fn table(rows: &[Vec<String>], left: usize) -> String {
    let width = |cell: &String| unicode_width::UnicodeWidthStr::width(cell.as_str());
    let widest =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(width).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(widest).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let padding = " ".repeat(widths[column] - width(cell));
            if column < left { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        });
        printable(cells.collect::<Vec<_>>().join("  ").trim_end()) + "\n"
    };
    rows.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_line_is_consistent() {
        Cli::command().debug_assert();
        for (name, _) in crate::formats::level::BUILT_IN {
            assert!(Cli::command().find_subcommand(name).is_none(), "{name} is a command too");
        }
    }
}
