//! `feellab import`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::bail;

use super::levels;
use crate::app::files::{self, Wait};
use crate::app::level_file::Loaded;
use crate::app::workspace::Workspace;
use crate::formats::{extension, printable};
use crate::import::Options;

#[derive(clap::Args)]
#[group(id = "import-args")]
pub struct Args {
    #[arg(
        help = "An LDtk project, a Tiled map or world, a Godot 4 scene, or a text grid with --legend"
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
    let Loaded { level, report, .. } =
        match levels::find_one(&Workspace::open()?, &args.file, &args.options) {
            Err(error)
                if extension(&args.file) == "txt"
                    && args.options.legend.is_none()
                    && args.file.exists() =>
            {
                bail!("{error}. Another game's grid needs --legend")
            }
            found => found?.1,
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
