//! `feellab plot`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::numbers::{self, Numbers};
use crate::app::files::{self, Wait};
use crate::formats::extension;
use crate::pictures;

#[derive(clap::Args)]
#[command(mut_arg("preset", |arg| arg.help("A preset to draw; may be repeated [default: the first in the file]")))]
pub struct Args {
    /// The SVG file to write, or - for standard output
    #[arg(short, long, value_name = "FILE.svg")]
    output: PathBuf,
    #[command(flatten)]
    numbers: Numbers,
    /// Also draw each jump as Euler integration would make it
    #[arg(long)]
    euler: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    anyhow::ensure!(
        ["svg", ""].contains(&extension(&args.output).as_str()),
        "the charts are SVG, so name a .svg file"
    );
    files::check_output(&args.output, "svg")?;
    let mut feels = Vec::new();
    for preset in args.numbers.chosen(&args.numbers.load()?)? {
        feels.push((preset.name.clone(), numbers::controller(&preset)?));
    }
    let picture = pictures::charts::draw(&feels, args.euler);
    if args.output == Path::new("-") {
        return super::print(picture);
    }
    files::replace(&args.output, &picture, Wait::No)?;
    Ok(ExitCode::SUCCESS)
}
