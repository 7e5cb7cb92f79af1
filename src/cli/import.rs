//! `feellab import`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::bail;

use super::levels;
use crate::app::files::{self, Wait};
use crate::app::level_file::{Loaded, Room};
use crate::app::workspace::{self, Workspace};
use crate::formats::{extension, printable};
use crate::import::Options;

#[derive(clap::Args)]
#[group(id = "import-args")]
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
    let Loaded { level, report, .. } = match workspace::as_root(&args.file) {
        None => one_file(args)?,
        Some(root) => {
            let mut rooms = levels::rooms_of(&Workspace::of_game(&root)?, &args.options)?;
            let wants_one = args.output.is_some() || !args.options.rooms.is_empty();
            match rooms.len() {
                1 if wants_one => rooms.remove(0).loaded?,
                count if args.output.is_some() => {
                    bail!("-o writes one room, and there are {count}; --level picks one")
                }
                _ => return super::print(listing(&rooms)),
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
    lines.extend(report.lines());
    let as_text =
        |lines: &[String]| lines.iter().map(|line| printable(line) + "\n").collect::<String>();
    let Some(output) = &args.output else {
        return super::print(format!(
            "{}\n{}-o LEVEL.toml writes it\n",
            level.grid(),
            as_text(&lines)
        ));
    };

    let text = match extension(output).as_str() {
        "txt" if !level.platforms().is_empty() => {
            bail!("a .txt level cannot hold moving platforms; write a .toml")
        }
        "txt" => level.grid(),
        "ldtk" | "ldtkl" | "tmx" | "tmj" | "tscn" | "world" => {
            bail!("a level is written as .toml or .txt")
        }
        // What was guessed stays with the level, for whoever opens it next.
        _ => level.to_toml(&report.caveats()),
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

/// Each room, and what is in doubt in it.
fn listing(rooms: &[Room]) -> String {
    let mut lines = Vec::new();
    for room in rooms {
        let title = levels::title(room);
        match &room.loaded {
            Ok(Loaded { level, report, .. }) => {
                lines.push(format!("{title}: {} × {} tiles", level.width(), level.height()));
                lines.extend(report.caveats().iter().map(|caveat| format!("    {caveat}")));
            }
            Err(error) => lines.push(format!("{title}: error: {error}")),
        }
    }
    let count =
        if rooms.len() == 1 { "1 room".to_owned() } else { format!("{} rooms", rooms.len()) };
    lines.push(format!("{count}. --level NAME shows one"));
    lines.iter().map(|line| printable(line) + "\n").collect()
}
