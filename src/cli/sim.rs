//! `feellab sim`

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::levels;
use super::numbers::{self, Numbers};
use crate::app::files;
use crate::app::workspace::Workspace;
use crate::formats::{AnnotatedLevel, Script, extension};
use crate::import::{self, Options};
use crate::sim::{Controller, Frame, params};

#[derive(clap::Args)]
#[group(id = "sim-args")]
pub struct Args {
    /// A level file, or the name of a level
    level: PathBuf,
    /// An input script (.tas), or - for standard input
    script: PathBuf,
    #[command(flatten)]
    numbers: Numbers,
    /// Run the script's inputs under your own numbers, without its Set lines
    #[arg(long)]
    ignore_set: bool,
    #[command(flatten)]
    import: Options,
}

impl Args {
    /// The level, the script and the numbers to start with, known to work together.
    pub fn load(&self) -> anyhow::Result<(AnnotatedLevel, Script, Controller)> {
        let preset = self.numbers.one(&self.numbers.load()?)?;
        let controller = numbers::controller(&preset)?;

        // With the two files swapped, the level's message is the one that helps.
        if let Some(refusal) =
            import::refusal(&self.level).filter(|_| extension(&self.level) == "tas")
        {
            return Err(refusal.in_file(self.level.display()).into());
        }
        let (name, text) = if self.script == Path::new("-") {
            ("standard input".into(), files::read_from(io::stdin()))
        } else {
            (self.script.to_string_lossy(), files::read(&self.script))
        };
        let mut script =
            text.and_then(|text| Script::parse(&text)).map_err(|error| error.in_file(&name))?;
        let options = levels::options_for(&script, &self.script, &self.level, &self.import)?;
        let (file, loaded) = levels::find_one(&Workspace::open()?, &self.level, &options)?;
        levels::note_caveats(&file, &loaded);
        let level = loaded.level;
        if self.numbers.tick_rate.is_some() {
            script = script.without_sets_of(params::find(params::TICK_RATE_KEY)?);
        }
        if self.ignore_set {
            script = script.without_sets();
        }
        if let Err(error) = script.check(&controller, &level) {
            // With no line of the script to blame, it is the level's spawn that has no room.
            if error.line().is_none() {
                level.spawn_for(&controller).map_err(|error| file.blame(error))?;
            }
            return Err(error.in_file(&name).into());
        }
        if let Some(note) = self.numbers.override_note(&script, &preset.params) {
            super::note(&format!("{note}; --ignore-set keeps your own values"));
        }
        if script.map_after(usize::MAX).is_some() {
            super::note(
                "The script contains its own copy of the level, and that copy is used; --ignore-set uses the level that you named",
            );
        }
        Ok((level, script, controller))
    }
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (level, script, controller) = args.load()?;
    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "tick,x,y,vx,vy,grounded,events")?;
    for (tick, (frame, death)) in (1..).zip(script.play_with_deaths(&controller, &level)?) {
        if let Some([x, y]) = death {
            super::note(&format!(
                "tick {tick}: died at x = {x}, y = {y}; its row shows the respawn"
            ));
        }
        let Frame { state, events, .. } = frame;
        let events = events.names().collect::<Vec<_>>().join(";");
        writeln!(
            out,
            "{tick},{},{},{},{},{},{events}",
            state.x,
            state.y,
            state.vx,
            state.vy,
            u8::from(state.grounded)
        )?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
