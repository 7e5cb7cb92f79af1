//! The options by which commands choose their levels.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use crate::app::level_file::{LevelFile, Loaded, Room, Which};
use crate::app::watch::Watch;
use crate::app::workspace::{self, Workspace};
use crate::formats::{AnnotatedLevel, Script};
use crate::import::{Options, manifest};
use crate::sim::Tile;

pub const NO_ROOMS: &str = "there is no Godot 4, Unity, Tiled, LDtk or feellab level in this folder; `feellab import` says what was passed over";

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
    pub fn takes_all(&self) -> bool {
        self.all_levels
    }

    pub fn is_every_room(&self) -> bool {
        self.options.rooms.is_empty()
    }

    /// The rooms of the files and folders at `paths`. Without any, every room of the current folder's project.
    pub fn load(&self, paths: &[PathBuf]) -> anyhow::Result<Vec<Room>> {
        if paths.is_empty() {
            let here = Workspace::here()?;
            ensure!(
                !here.levels.is_empty() || !here.passed_over.is_empty(),
                "name a LEVEL or a game's FOLDER, or list the project's `levels` in {}",
                manifest::FILE
            );
            return rooms_of(&here, &self.options);
        }
        let here = Workspace::open()?;
        let mut files = Vec::new();
        let mut rooms = Vec::new();
        let which = if self.all_levels { Which::All } else { Which::Chosen };
        // Windows' shells leave `*` to the program.
        for path in paths.iter().flat_map(|path| workspace::matching(Path::new(""), path)) {
            if let Some(root) = workspace::as_root(&path) {
                rooms.extend(rooms_of(&Workspace::of_game(&root)?, &self.options)?);
            } else {
                files.push(here.find(&path, &self.options)?);
            }
        }
        if files.iter().any(|file| file.manifest.is_some()) {
            here.check()?;
        }
        workspace::check_names(&files, &self.options)?;
        for file in files {
            rooms.extend(file.rooms(which, &mut Watch::default())?);
        }
        Ok(rooms)
    }
}

/// Every room of a project, or those that `options` name, whichever of its files they are in.
pub fn rooms_of(workspace: &Workspace, options: &Options) -> anyhow::Result<Vec<Room>> {
    let files = workspace.listed(options);
    workspace.check()?;
    workspace::check_names(&files, options)?;
    let mut rooms = Vec::new();
    for file in files {
        rooms.extend(file.rooms(Which::All, &mut Watch::default())?);
    }
    if options.rooms.is_empty() {
        return Ok(rooms);
    }
    let titles: Vec<_> = rooms.iter().map(title).collect();
    let names = rooms.iter().zip(&titles).map(|(room, title)| {
        [vec![title.as_str()], room.file.names_of(room.name.as_deref())].concat()
    });
    let names: Vec<_> = names.collect();
    let chosen = crate::import::choose(&names, &options.rooms)?;
    let numbered = rooms.into_iter().enumerate();
    Ok(numbered.filter(|(index, _)| chosen.contains(index)).map(|(_, room)| room).collect())
}

/// The room of a game to start in: the one that `options` name, or else the first that opens.
pub fn first_room(workspace: &Workspace, options: &Options) -> anyhow::Result<LevelFile> {
    if !options.rooms.is_empty() {
        return Ok(rooms_of(workspace, options)?.swap_remove(0).file);
    }
    let mut first_fault = None;
    for file in workspace.listed(options) {
        for room in file.rooms(Which::Chosen, &mut Watch::default())? {
            match room.loaded {
                Ok(_) => return Ok(room.file),
                Err(error) => first_fault = first_fault.or(Some(error)),
            }
        }
    }
    Err(first_fault.context(NO_ROOMS)?.into())
}

/// The rooms that are meant to be finished, each with its title.
pub fn to_finish(
    levels: &Levels,
    paths: &[PathBuf],
) -> anyhow::Result<Vec<(String, AnnotatedLevel)>> {
    let mut rooms = Vec::new();
    for room in levels.load(paths)? {
        let title = title(&room);
        let level = room.loaded?.level;
        if !level.needs.no_route {
            note_warning(&room.file, &level);
            ensure!(level.has(Tile::Goal), "{title}: the level has no goal `G`");
            rooms.push((title, level));
        }
    }
    ensure!(!rooms.is_empty(), "there is no room that is meant to be finished");
    Ok(rooms)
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
    let file = if room.file.is_of_a_game { room.file.short_name() } else { &room.file.name };
    room.name.as_ref().map_or_else(|| file.to_owned(), |name| format!("{file} {name}"))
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
    note_warning(file, &loaded.level);
    for caveat in loaded.level.caveats() {
        super::note(&format!("{}: {caveat}", file.name));
    }
}

pub fn note_warning(file: &LevelFile, level: &AnnotatedLevel) {
    if let Some(warning) = &level.source.warning {
        super::note(&format!("{}: warning: {warning}", file.name));
    }
}
