//! The options by which commands choose their levels.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use crate::app::level_file::{LevelFile, Loaded, Room, Which};
use crate::app::watch::Watch;
use crate::app::workspace::{self, Workspace};
use crate::formats::Script;
use crate::import::Options;
use crate::import::manifest;
use crate::sim::Tile;

/// Any number of levels.
#[derive(clap::Args)]
pub struct Levels {
    /// Every room of each file, in place of its first
    #[arg(long, conflicts_with = "rooms")]
    all_levels: bool,
    #[command(flatten)]
    options: Options,
}

impl Levels {
    /// The rooms of the files at `paths`. Without any, every room of the folder's project.
    pub fn load(&self, paths: &[PathBuf], workspace: &Workspace) -> anyhow::Result<Vec<Room>> {
        let mut files = workspace.listed(&self.options);
        if !paths.is_empty() {
            files = paths
                .iter()
                .map(|path| workspace.find(path, &self.options))
                .collect::<Result<_, _>>()?;
        } else if files.is_empty() {
            bail!("name a LEVEL, or list the project's `levels` in {}", manifest::FILE);
        }
        if files.iter().any(|file| file.manifest.is_some()) {
            workspace.check()?;
        }
        workspace::check_names(&files, &self.options)?;

        let is_whole_project = paths.is_empty() && self.options.rooms.is_empty();
        let which = if self.all_levels || is_whole_project { Which::All } else { Which::Chosen };
        if paths.is_empty() && !is_whole_project {
            return chosen_of_project(&files, &self.options.rooms);
        }
        let rooms = files.iter().map(|file| file.rooms(which, &mut Watch::default()));
        Ok(rooms.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }
}

/// The rooms that are meant to be finished, each with its title. Their caveats are passed on.
pub fn to_finish(levels: &Levels, paths: &[PathBuf]) -> anyhow::Result<Vec<(String, Loaded)>> {
    let mut rooms = Vec::new();
    for room in levels.load(paths, &Workspace::open()?)? {
        let title = title(&room);
        let loaded = room.loaded?;
        if !loaded.is_meant_to_be_closed {
            note_caveats(&room.file, &loaded);
            ensure!(loaded.level.has(Tile::Goal), "{title}: the level has no goal `G`");
            rooms.push((title, loaded));
        }
    }
    Ok(rooms)
}

/// The rooms that `wanted` names, whichever of the project's files they are in.
fn chosen_of_project(files: &[LevelFile], wanted: &[String]) -> anyhow::Result<Vec<Room>> {
    let mut rooms = Vec::new();
    for file in files {
        rooms.extend(file.rooms(Which::All, &mut Watch::default())?);
    }
    let names: Vec<_> =
        rooms.iter().map(|room| room.name.as_deref().unwrap_or(room.file.aliases()[2])).collect();
    let chosen = crate::import::choose(&names, wanted)?;
    Ok(rooms
        .into_iter()
        .enumerate()
        .filter(|(index, _)| chosen.contains(index))
        .map(|(_, room)| room)
        .collect())
}

/// One room of one level, with that room chosen in its options.
pub fn find_one(
    workspace: &Workspace,
    wanted: &Path,
    options: &Options,
) -> anyhow::Result<(LevelFile, Loaded)> {
    let file = workspace.find(wanted, options)?;
    let mut rooms = file.rooms(Which::Chosen, &mut Watch::default())?;
    if rooms.len() > 1 {
        bail!("--level names {} rooms, and this command takes one", rooms.len());
    }
    workspace::check_names(&[file], options).map_err(|error| error.in_file(wanted.display()))?;
    let Room { file, loaded, .. } = rooms.remove(0);
    Ok((file, loaded?))
}

/// `typed`, with the options that `script` was recorded with if that was on the level `wanted`.
pub fn options_for(
    script: &Script,
    path: &Path,
    wanted: &Path,
    typed: &Options,
) -> anyhow::Result<Options> {
    let recorded_on = script.level.as_deref().map(Path::new);
    if recorded_on.is_none_or(|level| level.file_name() != wanted.file_name()) {
        return Ok(typed.clone());
    }
    let mut recorded = Options::from_pairs(&script.level_options)
        .map_err(anyhow::Error::msg)
        .with_context(|| path.display().to_string())?;
    // In another room, the recording's start and end would mean something else.
    if !typed.rooms.is_empty()
        && !typed.rooms.iter().zip(&recorded.rooms).any(|(a, b)| a.eq_ignore_ascii_case(b))
    {
        recorded.from = None;
        recorded.to = None;
    }
    recorded.legend = recorded
        .legend
        .map(|legend| if legend.exists() { legend } else { path.with_file_name("").join(legend) });
    Ok(typed.or(&recorded))
}

/// What to call a room in a report.
pub fn title(room: &Room) -> String {
    room.name
        .as_ref()
        .map_or_else(|| room.file.name.clone(), |name| format!("{} {name}", room.file.name))
}

/// Passes on whatever was guessed or ignored in reading a level.
pub fn note_caveats(file: &LevelFile, loaded: &Loaded) {
    if let Some([number, count]) = loaded.level.source.room {
        super::note(&format!(
            "{}: this is {}, room {number} of {count}",
            file.name,
            loaded.level.name()
        ));
    }
    note_warning(file, loaded);
    for caveat in loaded.report.caveats() {
        super::note(&format!("{}: {caveat}", file.name));
    }
}

pub fn note_warning(file: &LevelFile, loaded: &Loaded) {
    if let Some(warning) = &loaded.level.source.warning {
        super::note(&format!("{}: warning: {warning}", file.name));
    }
}
