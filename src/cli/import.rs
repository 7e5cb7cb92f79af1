//! `feellab import`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{bail, ensure};

use super::levels;
use crate::app::files::{self, Wait};
use crate::app::level_file::{Loaded, Room};
use crate::app::workspace::{self, Workspace};
use crate::formats::{AnnotatedLevel, Note, extension, printable, with_slashes};
use crate::import::{Options, PassedOver};

#[derive(clap::Args)]
pub struct Args {
    #[arg(
        help = "A game's folder, an LDtk project, a Tiled map or world, a Godot 4 or Unity scene, or a text grid with --legend"
    )]
    file: PathBuf,
    /// The level to write, or - for standard output [default: only show it]
    #[arg(short, long, value_name = "LEVEL.toml")]
    output: Option<PathBuf>,
    /// Replace the output file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    options: Options,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if extension(&args.file) == "toml" {
        bail!("{} is already a feellab level", args.file.display());
    }
    let Loaded { level, .. } = match workspace::as_root(&args.file) {
        None => one_file(args)?,
        Some(root) => {
            let workspace = Workspace::of_game(&root)?;
            workspace.check()?;
            let mut rooms = levels::rooms_of(&workspace, &args.options)?;
            let wants_one = args.output.is_some() || !args.options.rooms.is_empty();
            match rooms.len() {
                1 if wants_one => rooms.remove(0).loaded?,
                count if args.output.is_some() => {
                    bail!("-o writes one room, and there are {count}; --level picks one")
                }
                count => {
                    let passed_over = if wants_one { &[][..] } else { &workspace.passed_over };
                    super::print(as_text(&listing(&rooms, passed_over, &root)))?;
                    ensure!(count > 0, "{}: there is no room in this folder", args.file.display());
                    return Ok(ExitCode::SUCCESS);
                }
            }
        }
    };

    let mut lines = vec![format!("{} × {} tiles", level.width(), level.height())];
    if let Some([number, count]) = level.source.room {
        lines.push(format!(
            "this is {}, room {number} of {count}; --level picks another",
            level.name()
        ));
    }
    if level.has_things() {
        let count = level.things().len();
        lines.push(format!("it also has things that a grid of tiles cannot show: {count}"));
    }
    lines.extend(account(&level));
    let Some(output) = &args.output else {
        return super::print(format!(
            "{}\n{}To save this level, add -o LEVEL.toml\n",
            level.grid(),
            as_text(&lines)
        ));
    };

    let text = match extension(output).as_str() {
        "txt" if !level.is_only_tiles() => {
            bail!(
                "a .txt level cannot hold moving platforms, or things that do not fit whole tiles; write a .toml"
            )
        }
        "txt" => level.grid(),
        "ldtk" | "ldtkl" | "tmx" | "tmj" | "tscn" | "world" => {
            bail!("a level is written as .toml or .txt")
        }
        // What was guessed stays with the level, for whoever opens it next.
        _ => level.to_toml(&level.caveats()),
    };
    if output == Path::new("-") {
        for line in &lines {
            super::note(line);
        }
        return super::print(text);
    }
    if args.force {
        files::replace(output, &text, Wait::ForDisk)?;
    } else if !files::create(output, &text)? {
        bail!("{} exists; --force replaces it", output.display());
    }
    lines.push(format!("wrote {}", output.display()));
    super::print(as_text(&lines))
}

fn one_file(args: &Args) -> anyhow::Result<Loaded> {
    let may_need_legend =
        extension(&args.file) == "txt" && args.options.legend.is_none() && args.file.exists();
    match levels::find_one(&Workspace::open()?, &args.file, &args.options) {
        Err(error) if may_need_legend => bail!("{error}. Another game's grid needs --legend"),
        found => Ok(found?.1),
    }
}

fn as_text(lines: &[String]) -> String {
    lines.iter().map(|line| printable(line) + "\n").collect()
}

/// A line for each thing in a room, with what it became, and for each thing that was assumed.
fn account(level: &AnnotatedLevel) -> impl Iterator<Item = String> {
    level.source.notes.iter().map(Note::to_string).chain(level.source.assumed.iter().cloned())
}

/// Each scene that is no room, and why. Then each room, with its account.
fn listing(rooms: &[Room], passed_over: &[(PassedOver, PathBuf)], root: &Path) -> Vec<String> {
    let mut lines = Vec::new();
    for (reason, file) in passed_over {
        lines.push(format!(
            "passed over {}: {reason}",
            with_slashes(file.strip_prefix(root).unwrap_or(file))
        ));
    }
    for room in rooms {
        let title = levels::title(room);
        match &room.loaded {
            Ok(Loaded { level, .. }) => {
                lines.push(format!("{title}: {} × {} tiles", level.width(), level.height()));
                lines.extend(account(level).map(|line| format!("    {line}")));
            }
            Err(error) => lines.push(format!("{title}: error: {error}")),
        }
    }
    match rooms.len() {
        0 => {}
        1 => lines.push("1 room. --level NAME shows its map".to_owned()),
        count => lines.push(format!("{count} rooms. --level NAME shows the map of one")),
    }
    lines
}
