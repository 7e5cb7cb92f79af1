//! The options by which commands choose their levels.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use crate::app::level_file::{LevelFile, Loaded, Room, Which};
use crate::app::watch::Watch;
use crate::app::workspace::{self, Workspace};
use crate::check::baseline::Key;
use crate::formats::{AnnotatedLevel, FormatError, Script};
use crate::import::{self, Options, PassedOver, manifest};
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
    pub fn is_every_room(&self) -> bool {
        self.options.rooms.is_empty()
    }

    /// The rooms of the files and folders at `paths`. Without any, every room of the current folder's project.
    /// Also any name in a `feellab.toml` that stands for nothing.
    pub fn load(&self, paths: &[PathBuf]) -> anyhow::Result<(Vec<Room>, Result<(), FormatError>)> {
        if paths.is_empty() {
            let here = Workspace::here()?;
            ensure!(
                !here.levels.is_empty() || !here.passed_over.is_empty(),
                "name a LEVEL or a game's FOLDER, or list the project's `levels` in {}",
                manifest::FILE
            );
            return Ok((self.of_project(&here)?, here.check()));
        }
        let mut files = Vec::new();
        let mut rooms = Vec::new();
        let mut projects = BTreeMap::new();
        let which = if self.all_levels { Which::All } else { Which::Chosen };
        // Windows' shells leave `*` to the program.
        for path in paths.iter().flat_map(|path| workspace::matching(Path::new(""), path)) {
            if let Some(root) = workspace::as_root(&path) {
                let game = Workspace::of_game(&root)?;
                rooms.extend(self.of_project(&game)?);
                projects.insert(root, game);
            } else {
                let root = workspace::root_above(&path);
                let project = Workspace::listing(&root)?;
                let file = project.find(&path, &self.options)?;
                if file.manifest.is_some() {
                    projects.entry(root).or_insert(project);
                }
                files.push(file);
            }
        }
        workspace::check_names(&files, &self.options)?;
        for file in files {
            rooms.extend(file.rooms(which, &mut Watch::default())?);
        }
        Ok((rooms, projects.values().try_for_each(Workspace::check)))
    }

    fn of_project(&self, project: &Workspace) -> anyhow::Result<Vec<Room>> {
        // Only its name says that such a scene is no room, so it is always mentioned.
        for (reason, file) in
            project.passed_over.iter().filter(|(reason, _)| *reason == PassedOver::Test)
        {
            super::note(&format!("{} is left out: {reason}", file.display()));
        }
        rooms_of(project, &self.options)
    }

    /// Whether a check of `paths` asks for the room `key` of an earlier check.
    pub fn asks_for(&self, paths: &[PathBuf], key: &Key) -> bool {
        let file = Path::new(&key.level);
        let is_in_folder = paths.is_empty()
            || paths
                .iter()
                .filter_map(|path| workspace::as_root(path))
                .any(|root| file.starts_with(root));
        let wanted = &self.options.rooms;
        let is_in_file =
            paths.iter().any(|path| path == file) && (self.all_levels || !wanted.is_empty());
        let stem = file.file_stem().and_then(|stem| stem.to_str());
        let names = [vec![key.room.as_deref().or(stem).unwrap_or_default()]];
        let is_named = |name: &String| import::choose(&names, std::slice::from_ref(name)).is_ok();
        (is_in_folder || is_in_file) && (wanted.is_empty() || wanted.iter().any(is_named))
    }
}

/// Every room of a project, or those that `options` name, whichever of its files they are in.
pub fn rooms_of(workspace: &Workspace, options: &Options) -> anyhow::Result<Vec<Room>> {
    let files = workspace.listed(options);
    workspace::check_names(&files, options)?;
    let mut rooms = Vec::new();
    for file in files {
        rooms.extend(file.rooms(Which::All, &mut Watch::default())?);
    }
    if options.rooms.is_empty() {
        return Ok(rooms);
    }
    let names: Vec<_> = rooms.iter().map(|room| room.file.names_of(room.name.as_deref())).collect();
    let names: Vec<_> =
        names.iter().map(|names| names.iter().map(String::as_str).collect()).collect();
    let chosen = import::choose(&names, &options.rooms)?;
    let numbered = rooms.into_iter().enumerate();
    Ok(numbered.filter(|(index, _)| chosen.contains(index)).map(|(_, room)| room).collect())
}

/// The room of a game to start in: the one that `options` name, or else the first that opens.
pub fn first_room(workspace: &Workspace, options: &Options) -> anyhow::Result<LevelFile> {
    if !options.rooms.is_empty() {
        workspace.check()?;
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
    let (all, slip) = levels.load(paths)?;
    slip?;
    for room in all {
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
