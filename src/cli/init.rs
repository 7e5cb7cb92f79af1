//! `feellab init`

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

use crate::app::files;
use crate::app::level_file::LEVELS_FOLDER;
use crate::app::presets_file::PRESETS_FILE;
use crate::formats::{level, presets, printable, schema};

#[derive(clap::Args)]
pub struct Args {
    /// Where to write presets.toml, its schema and levels/. Files that exist are left as they are
    dir: Option<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let folder = args.dir.clone().unwrap_or_default();
    let levels = folder.join(LEVELS_FOLDER);
    fs::create_dir_all(&levels).with_context(|| format!("cannot create {}", levels.display()))?;
    let level_files =
        level::BUILT_IN.iter().map(|&(name, text)| (levels.join(format!("{name}.toml")), text));
    let mut report = String::new();
    // This first line tells an editor where the schema is.
    let presets = format!("#:schema ./{}\n{}", schema::FILE, presets::BUILT_IN);
    let schema = schema::of_presets();
    let first = [(folder.join(PRESETS_FILE), &*presets), (folder.join(schema::FILE), &*schema)];
    for (path, text) in first.into_iter().chain(level_files) {
        let outcome = if files::create(&path, text)? { "wrote" } else { "kept your" };
        writeln!(report, "{outcome} {}", printable(&path.to_string_lossy()))?;
    }
    super::print(report)
}
