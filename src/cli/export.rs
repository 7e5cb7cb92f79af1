//! `feellab export`

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};

use super::levels;
use super::new_preset::NewPreset;
use super::numbers::{self, Numbers};
use crate::app::files;
use crate::app::workspace::Workspace;
use crate::export::{Export, TILE_SIZES, Target, is_exported, project};
use crate::formats::{AnnotatedLevel, Script, printable, typed};
use crate::import::Options;
use crate::sim::params::Move;
use crate::sim::{Buttons, Controller};

#[derive(clap::Args)]
pub struct Args {
    /// What to export for
    #[arg(long, value_enum, value_name = "TARGET")]
    to: Target,
    /// Write a Godot project that opens and plays into this folder. Nothing is overwritten
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The project's level: a file, or the name of a level [default: playground]
    #[arg(requires = "project")]
    level: Option<PathBuf>,
    /// The room to take from a file that has several
    #[arg(long = "level", value_name = "NAME", requires = "project")]
    room: Option<String>,
    /// Make the character play this script, and write trace.csv for `feellab compare`
    #[arg(long, value_name = "SCRIPT.tas")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    numbers: Numbers,
    /// The engine's units to a tile [default: 16 for Godot, otherwise 1]
    #[arg(long, value_name = "N", value_parser = typed::pixels_per_tile)]
    pixels_per_tile: Option<f32>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let presets = args.numbers.load()?;
    let mut preset = args.numbers.one(&presets)?;
    let new = NewPreset::named(Some(&preset.name), "", &args.numbers, &presets)?;
    preset.name.clone_from(&new.name);
    let mut controller = numbers::controller(&preset)?;
    let script = args.trace.as_deref().map(|path| load_script(args, path, &mut controller));
    let script = script.transpose()?;
    let usual_scale = if args.to.godot_version().is_some() { 16.0 } else { 1.0 };
    let export = Export {
        target: args.to,
        preset: &preset,
        controller,
        scale: args.pixels_per_tile.unwrap_or(usual_scale),
        trace: script.as_ref().map(Script::buttons),
    };
    match &args.project {
        Some(folder) => write_project(args, &export, folder),
        None => super::print(new.set_apart(&export.text()?)),
    }
}

/// A script that an exported character can play. Its opening `Set` lines go into `controller`, as
/// they do for `compare`.
fn load_script(args: &Args, path: &Path, controller: &mut Controller) -> anyhow::Result<Script> {
    ensure!(args.to.is_character(), "--trace needs --to godot, godot3 or unity");
    let name = path.display();
    let script = files::read(path).and_then(|text| Script::parse(&text));
    let script = script.map_err(|error| error.in_file(&name))?;
    ensure!(!script.buttons().is_empty(), "{name}: the script has no ticks");
    ensure!(
        !script.buttons().iter().any(|held| held.has(Buttons::RESPAWN)),
        "{name}: an exported character cannot respawn; end the script before its first `Q`"
    );
    script.check_steady().map_err(|error| error.in_file(&name))?;
    if let Some(note) = args.numbers.override_note(&script, controller.params()) {
        super::note(&note);
    }
    *controller = script.retune(0, controller).map_err(|error| error.in_file(&name))?;
    Ok(script)
}

fn write_project(args: &Args, export: &Export, folder: &Path) -> anyhow::Result<ExitCode> {
    let Some(version) = args.to.godot_version() else {
        bail!("--project needs --to godot or godot3");
    };
    ensure!(
        export.scale.fract() == 0.0 && TILE_SIZES.contains(&export.scale),
        "a project's --pixels-per-tile must be a whole number from {} to {}",
        TILE_SIZES.start(),
        TILE_SIZES.end()
    );
    let made = project(export, &load_level(args, &export.controller)?.map)?;

    // Half of a project among older files would not open, so it is all of them or none.
    let is_taken = |name: &&str| folder.join(name).symlink_metadata().is_ok();
    let taken: Vec<_> = made.iter().map(|(name, _)| *name).filter(is_taken).collect();
    let place = printable(&folder.to_string_lossy());
    ensure!(taken.is_empty(), "{place} already has {}; name another folder", taken.join(", "));
    fs::create_dir_all(folder).with_context(|| format!("cannot create {place}"))?;
    for (name, text) in &made {
        ensure!(files::create(&folder.join(name), text)?, "{place} already has {name}");
    }
    let engine = if version == 4 { "Godot 4.3 or later" } else { "Godot 3" };
    super::print(format!(
        "Wrote a project to {place}. Open its project.godot in {engine}, and press F5.\n"
    ))
}

fn load_level(args: &Args, controller: &Controller) -> anyhow::Result<AnnotatedLevel> {
    let wanted = args.level.as_deref().unwrap_or(Path::new("playground"));
    let options = Options { rooms: args.room.iter().cloned().collect(), ..Options::default() };
    let (file, loaded) = levels::find_one(&Workspace::open()?, wanted, &options)?;
    levels::note_caveats(&file, &loaded);
    loaded.level.spawn_for(controller).map_err(|error| file.blame(error))?;
    let missing = loaded.level.missing_moves(controller.params());
    if !missing.is_empty() {
        let moves = Move::list(&missing);
        super::note(&format!("{}: it needs {moves}, which this preset has off", file.name));
    }
    let mut left_out: BTreeMap<String, usize> = BTreeMap::new();
    for thing in loaded.level.things().iter().filter(|thing| !is_exported(thing)) {
        let [x, y] = thing.at;
        let which = if thing.name.is_empty() {
            format!("at {x},{y}")
        } else {
            format!("`{}`", printable(&thing.name))
        };
        *left_out.entry(format!("{} {which}", thing.kind.name())).or_default() += 1;
    }
    if !left_out.is_empty() {
        let counted =
            |(title, count)| if count == 1 { title } else { format!("{title} ({count})") };
        let list = left_out.into_iter().map(counted).collect::<Vec<_>>().join("; ");
        super::note(&format!(
            "{}: the project leaves out these things, so add them in Godot: {list}",
            file.name
        ));
    }
    Ok(loaded.level)
}
