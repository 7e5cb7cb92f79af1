//! `feellab apply`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow, ensure};
use similar::TextDiff;

use super::capture;
use super::numbers::{self, Numbers};
use crate::analysis::measure::{FIGURES, measure};
use crate::app::game_files::GameFiles;
use crate::app::godot;
use crate::app::probing::GodotGame;
use crate::game::edits::{Linked, Plan};
use crate::game::{PRESET, snippets};
use crate::sim::{Controller, Params};

#[derive(clap::Args)]
#[group(id = "apply-args")]
#[command(mut_arg("preset", |arg| arg.help("The preset to write [default: game]")))]
pub struct Args {
    /// The folder of a game that has been captured
    game: PathBuf,
    #[command(flatten)]
    numbers: Numbers,
    /// Change the files, in place of only printing the diff
    #[arg(long)]
    write: bool,
    /// The Godot that measures the result [default: $GODOT4, $GODOT, or the one on the PATH]
    #[arg(long, value_name = "PROGRAM")]
    godot: Option<PathBuf>,
}

pub fn run(mut args: Args) -> anyhow::Result<ExitCode> {
    ensure!(args.game.is_dir(), "{} is no folder", args.game.display());
    args.numbers.use_root(&args.game);
    let files = GameFiles::open(&args.game)?;
    let linked = files
        .linked()
        .with_context(|| format!("capture it first: `feellab capture {}`", args.game.display()))?;
    let presets = args.numbers.load()?;
    let preset = if args.numbers.names_a_preset() {
        args.numbers.one(&presets)?
    } else {
        args.numbers.with_sets(presets.find(PRESET)?)?
    };
    numbers::controller(&preset)?;
    let plan =
        linked.plan(&preset.params).map_err(|cause| anyhow!("{cause}. Nothing was changed"))?;
    let project = GodotGame::open(&args.game, files.manifest.game.player.as_deref()).ok().flatten();

    super::print(diff(&plan))?;
    for warning in &plan.warnings {
        super::note(&format!("warning: {warning}"));
    }
    super::print(missing(&plan, &linked, &preset.params, project.as_ref()))?;
    if plan.files.is_empty() {
        super::note("No linked number changes.");
    } else if args.write {
        files.write(&plan)?;
        for (source, _) in &plan.files {
            super::note(&format!("Wrote {}.", source.name()));
        }
        return confirm(&args, &preset.params, &plan);
    } else {
        super::note("Nothing was changed. --write makes these changes.");
    }
    Ok(ExitCode::SUCCESS)
}

fn diff(plan: &Plan) -> String {
    let of_file = |(source, new): &(crate::game::Source, String)| {
        let [before, after] =
            ["a", "b"].map(|side| format!("{side}/{}", crate::formats::printable(&source.name())));
        TextDiff::from_lines(&source.text, new).unified_diff().header(&before, &after).to_string()
    };
    plan.files.iter().map(of_file).collect()
}

/// Names each change that the game has no number for, with the lines that would add it.
fn missing(plan: &Plan, linked: &Linked, wanted: &Params, project: Option<&GodotGame>) -> String {
    if plan.unlinked.is_empty() {
        return String::new();
    }
    let changes = plan.unlinked.iter().map(|param| {
        format!("{} {} → {}", param.key, param.text(&linked.measured), param.text(wanted))
    });
    let keys: Vec<_> = plan.unlinked.iter().map(|param| param.key).collect();
    let jump = project.map(|project| project.actions.jump.as_str());
    let code = snippets::for_keys(&keys, &linked.measured, wanted, linked.scale, jump);
    let offer = if code.is_empty() {
        ""
    } else {
        "These lines add what they can to a character that has none of it:\n"
    };
    format!(
        "\nYour game has no linked number for: {}.\n{offer}{code}",
        changes.collect::<Vec<_>>().join(", ")
    )
}

/// Captures the game again, and says whether it now moves as `wanted` does.
fn confirm(args: &Args, wanted: &Params, plan: &Plan) -> anyhow::Result<ExitCode> {
    let files = GameFiles::open(&args.game)?;
    let project = GodotGame::open(&args.game, files.manifest.game.player.as_deref()).ok().flatten();
    let (Some(project), Some(godot), Some(linked)) =
        (project, godot::find(args.godot.as_deref()), files.linked())
    else {
        super::note("The result was not measured. Capture the game again to check it.");
        return Ok(ExitCode::SUCCESS);
    };
    let Some(measured) =
        capture::by_probe(&project, Some(&godot), linked.scale.pixels_per_tile, None)?
    else {
        return Ok(ExitCode::from(1));
    };
    let [now, asked] = [measured.capture.params, *wanted]
        .map(|params| Controller::new(params).map(|controller| measure(&controller)));
    let (now, asked) = (now?, asked?);
    let mut differences = Vec::new();
    for figure in &FIGURES {
        let [now, asked] = [&now, &asked].map(|figures| (figure.read)(figures));
        // A time may differ by a tick, and a length by a pixel.
        let slack = if figure.key.ends_with("_ms") {
            1001.0 / linked.scale.tick_rate
        } else {
            1.0 / linked.scale.pixels_per_tile
        };
        if (now - asked).abs() > slack + 0.02 * asked.abs() {
            differences.push(format!("{} is {now:.2}, not {asked:.2}", figure.key));
        }
    }
    differences
        .extend(plan.unlinked.iter().map(|param| format!("it still lacks your {}", param.key)));
    if differences.is_empty() {
        return super::print("The game now measures as the preset does.\n");
    }
    capture::keep(&files, Some(&project), &measured, None)?;
    super::print(format!(
        "The game does not measure as the preset does: {}.\n",
        differences.join("; ")
    ))
}
