//! `feellab compare`

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;

use crate::analysis::compare::{Comparison, Pair, describe_offset};
use crate::app::files;
use crate::formats::trace::{self, Row};
use crate::formats::typed;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    run: super::sim::Args,
    /// Positions from your game as tick,x,y. Only movement since the first row counts
    #[arg(value_name = "TRACE.csv")]
    trace: PathBuf,
    /// The trace's units to a tile
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = typed::pixels_per_tile, help_heading = "The trace")]
    pixels_per_tile: f32,
    /// The trace's y runs down, as in Godot
    #[arg(long, help_heading = "The trace")]
    y_down: bool,
    /// The largest difference that is still a match
    #[arg(long, value_name = "TILES", default_value_t = 0.01, help_heading = "The trace")]
    tolerance: f64,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    ensure!(
        args.tolerance >= 0.0 && args.tolerance.is_finite(),
        "--tolerance must be a number from 0 up"
    );
    let (level, script, controller) = args.run.load()?;
    let name = args.trace.display();
    let ticks = script.buttons().len();
    let rows = trace::parse(&files::read(&args.trace)?).map_err(|error| error.in_file(&name))?;
    let scale = [1.0, if args.y_down { -1.0 } else { 1.0 }]
        .map(|sign| sign * f64::from(args.pixels_per_tile));
    let in_tiles =
        |row: &Row| Row { position: [0, 1].map(|axis| row.position[axis] / scale[axis]), ..*row };
    let trace: Vec<_> = rows.iter().map(in_tiles).collect();
    let comparison = Comparison {
        level: &level,
        script: &script,
        controller,
        trace: &trace,
        tolerance: args.tolerance,
    };
    let pairs: Vec<_> = comparison.pairs().into_iter().flatten().collect();
    let difference = pairs.iter().position(|pair| pair.gap() > args.tolerance);
    // Rows that are numbered too high run off the script's end, and the few that are left may agree.
    if difference.is_none()
        && pairs.len() < trace.len()
        && let Some(offset) = comparison.offset()
    {
        let text = format!("Your log matches the lab, except for {}.\n", describe_offset(offset));
        return super::conclude(&text, false);
    }
    ensure!(
        pairs.len() >= 2,
        "{name}: there must be at least two rows within the script's ticks, 0 to {ticks}"
    );

    let mut text = String::new();
    let Some(index) = difference else {
        let (first, last) = (pairs[0].tick, pairs[pairs.len() - 1].tick);
        let widest = pairs.iter().map(Pair::gap).fold(0.0, f64::max);
        writeln!(
            text,
            "The trace matches on {} rows, ticks {first} to {last} of {ticks}, to within {widest:.4} tiles.",
            pairs.len()
        )?;
        if trace.len() > pairs.len() {
            writeln!(
                text,
                "{} more rows come after the script's end, and were not compared.",
                trace.len() - pairs.len()
            )?;
        }
        return super::conclude(&text, true);
    };

    let before = &pairs[index - 1];
    let pair = &pairs[index];
    writeln!(text, "The trace first differs at tick {}, by {:.4} tiles.\n", pair.tick, pair.gap())?;
    let seconds = controller.seconds((pair.tick - before.tick) as u32);
    let row = |who: &str, from: [f64; 2], to: [f64; 2]| {
        let speeds = [0, 1].map(|axis| format!("{:.2}", (to[axis] - from[axis]) / seconds + 0.0));
        [who.to_owned()]
            .into_iter()
            .chain(to.map(|tiles| format!("{:.4}", tiles + 0.0)))
            .chain(speeds)
            .collect()
    };
    let header = ["tiles, y up", "x", "y", "dx/s", "dy/s"].map(str::to_owned).to_vec();
    text += &super::table(
        &[
            header,
            row("feellab", before.ours, pair.ours),
            row("your game", before.theirs, pair.theirs),
        ],
        1,
    );
    let state = pair.frame.state;
    let facts: Vec<_> = [if state.grounded { "grounded" } else { "in the air" }]
        .into_iter()
        .chain(pair.frame.events.names())
        .collect();
    writeln!(text, "\nfeellab has vx {:.2}, vy {:.2}, {}.", state.vx, state.vy, facts.join(", "))?;
    match &comparison.explanations()[..] {
        [] => writeln!(text, "No single known mistake gives this trace.")?,
        found => {
            writeln!(text, "The whole difference is explained by {}.", found.join(", or by "))?;
        }
    }
    super::conclude(&text, false)
}
