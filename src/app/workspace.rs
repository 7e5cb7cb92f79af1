//! A folder as a project: its `feellab.toml`, and its levels.

use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::files;
use super::level_file::LevelFile;
use super::watch::Watch;
use crate::formats::{FormatError, extension};
use crate::import::manifest::{FILE, Manifest};
use crate::import::{self, Options, PassedOver};
use crate::sim::dial::did_you_mean_or_list;

/// Without a `feellab.toml` it is empty.
#[derive(Default)]
pub struct Workspace {
    pub manifest: Rc<Manifest>,
    pub levels: Vec<LevelFile>,
    pub passed_over: Vec<(PassedOver, PathBuf)>,
}

pub fn manifest(root: &Path) -> Result<Manifest, FormatError> {
    let path = root.join(FILE);
    let text = files::read_if_there(&path)?;
    Manifest::parse(&text, root).map_err(|error| error.in_file(path.display()))
}

/// `wanted` as a project's root, if it is a folder and not also the name of a level.
pub fn as_root(wanted: &Path) -> Option<PathBuf> {
    let is_folder = wanted.is_dir() && LevelFile::find(wanted).is_err();
    is_folder.then(|| wanted.components().filter(|&part| part != Component::CurDir).collect())
}

/// The project that a level's file is in: the nearest folder of its path that has a `feellab.toml`. The
/// current folder's comes first.
pub fn root_above(file: &Path) -> PathBuf {
    let mut folders = [Path::new("")].into_iter().chain(file.ancestors().skip(1));
    let root = folders.find(|folder| folder.join(FILE).exists());
    root.into_iter().flat_map(Path::components).filter(|&part| part != Component::CurDir).collect()
}

/// The files under `root` that `pattern` stands for. One that matches nothing may be the name of a level.
pub fn matching(root: &Path, pattern: &Path) -> Vec<PathBuf> {
    let exact = root.join(pattern);
    if exact.exists() {
        return vec![exact];
    }
    let folder = PathBuf::from(glob::Pattern::escape(&root.to_string_lossy()));
    let matches = glob::glob(&folder.join(pattern).to_string_lossy());
    let paths: Vec<_> = matches.into_iter().flatten().flatten().collect();
    if paths.is_empty() { vec![pattern.to_owned()] } else { paths }
}

impl Workspace {
    /// The current folder, with the levels that it lists.
    pub fn open() -> Result<Self, FormatError> {
        Self::listing(Path::new(""))
    }

    /// As `open`. If the current folder is a game's and lists no levels, they are looked for.
    pub fn here() -> Result<Self, FormatError> {
        let listed = Self::open()?;
        let is_a_game =
            [FILE, "project.godot", "ProjectSettings"].iter().any(|name| Path::new(name).exists());
        if is_a_game && listed.levels.is_empty() {
            Self::of_game(Path::new(""))
        } else {
            Ok(listed)
        }
    }

    /// A game's folder, with the levels that it lists, or else all that can be found in it.
    pub fn of_game(root: &Path) -> Result<Self, FormatError> {
        let mut workspace = Self::listing(root)?;
        if workspace.levels.is_empty() {
            let found = import::discover(root, &mut Watch::default())?;
            workspace.passed_over = found.passed_over;
            let mut surveyed = import::survey::scenes_of(root, &Watch::default());
            surveyed.retain(|scene| scene.is_file());
            workspace.passed_over.retain(|(_, file)| !surveyed.contains(file));
            found.rooms.iter().chain(&surveyed).try_for_each(|path| workspace.add(path))?;
        }
        for file in &mut workspace.levels {
            file.is_of_a_game = true;
        }
        Ok(workspace)
    }

    /// A folder, with the levels that it lists.
    pub fn listing(root: &Path) -> Result<Self, FormatError> {
        let manifest = Rc::new(manifest(root)?);
        let mut workspace = Self { manifest: manifest.clone(), ..Self::default() };
        for pattern in &manifest.levels {
            for path in matching(root, Path::new(pattern)) {
                workspace.add(&path).map_err(|error| {
                    FormatError::new(None, error).in_file(manifest.path().display())
                })?;
            }
        }
        Ok(workspace)
    }

    fn add(&mut self, path: &Path) -> Result<(), FormatError> {
        let mut file = LevelFile::find(path)?;
        file.manifest = Some(self.manifest.clone());
        if !self.levels.iter().any(|known| known.is_same_file(&file)) {
            self.levels.push(file);
        }
        let is_world =
            |file: &LevelFile| matches!(extension(&file.path).as_str(), "ldtk" | "world");
        if self.levels.iter().filter(|file| is_world(file)).count() > 1 {
            self.levels.iter_mut().for_each(|file| file.is_one_world_of_several = true);
        }
        Ok(())
    }

    /// A level by its path or name, with the project's answers if it is one of the project's.
    pub fn find(&self, wanted: &Path, options: &Options) -> Result<LevelFile, FormatError> {
        let mut file = LevelFile::find(wanted)?;
        let is_ours = self.manifest.levels.is_empty()
            || self.levels.iter().any(|known| known.is_same_file(&file));
        file.manifest = is_ours.then(|| self.manifest.clone());
        file.is_of_a_game = self.levels.iter().any(|known| known.is_of_a_game);
        file.is_one_world_of_several =
            self.levels.iter().any(|known| known.is_one_world_of_several);
        file.options = options.clone();
        Ok(file)
    }

    /// The project's levels, to be read with `options`.
    pub fn listed(&self, options: &Options) -> Vec<LevelFile> {
        let mut files = self.levels.clone();
        for file in &mut files {
            file.options = options.clone();
        }
        files
    }

    /// Refuses a room or a name in `feellab.toml` that none of its levels has.
    pub fn check(&self) -> Result<(), FormatError> {
        let mut rooms = Vec::new();
        for file in &self.levels {
            // A broken file is reported in its own row, and may have any of the names.
            let Ok(project) = file.open(&mut Watch::default()) else { return Ok(()) };
            let names = project.room_names();
            let names =
                if names.is_empty() { vec![None] } else { names.into_iter().map(Some).collect() };
            rooms.extend(names.into_iter().flat_map(|name| file.names_of(name)));
        }
        if !self.levels.is_empty() {
            self.manifest.check_rooms(&rooms.iter().map(String::as_str).collect::<Vec<_>>())?;
        }
        let mut options = self.manifest.all_options();
        options
            .try_for_each(|options| check_names(&self.levels, options))
            .map_err(|error| error.in_file(self.manifest.path().display()))
    }
}

/// Refuses a mapping or a layer that nothing in any room of `files` is called. A slip in one could
/// turn a hazard into air.
pub fn check_names(files: &[LevelFile], options: &Options) -> Result<(), FormatError> {
    let mapped = options
        .map
        .iter()
        .map(|mapping| mapping.name.trim_start_matches(import::UNNAMED).to_owned());
    let linked =
        || options.links.iter().flat_map(|(name, link)| [name].into_iter().chain(link.key()));
    let mut wanted: Vec<_> = mapped.chain(options.layers.iter().chain(linked()).cloned()).collect();
    let mut known = Vec::new();
    let mut is_foreign = false;
    for file in files {
        if wanted.is_empty() {
            break;
        }
        let mut watch = Watch::default();
        let outcome = file.open(&mut watch).and_then(|project| {
            is_foreign |= !project.is_own();
            project.strike_off(&mut wanted, &mut known, &mut watch)
        });
        // A broken file is reported in its own row, and may have any of the names.
        if outcome.is_err() {
            return Ok(());
        }
    }
    let Some(name) = wanted.first().filter(|_| is_foreign) else { return Ok(()) };
    known.retain(|name| !name.is_empty() && name.len() < 30);
    known.sort_by_key(|name| (name.starts_with(char::is_numeric), name.clone()));
    known.dedup();
    let fix = did_you_mean_or_list(name, &known.iter().map(String::as_str).collect::<Vec<_>>());
    let option = match () {
        () if options.layers.contains(name) => "layer",
        () if linked().any(|own| own == name) => "thing",
        () => "mapping",
    };
    Err(FormatError::new(None, format!("the {option} `{name}` matches nothing in any room{fix}")))
}
