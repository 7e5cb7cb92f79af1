//! The current folder as a project: its `feellab.toml`, and the levels that it lists.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::files;
use super::level_file::LevelFile;
use super::watch::Watch;
use crate::formats::FormatError;
use crate::import::Options;
use crate::import::manifest::{FILE, Manifest};
use crate::sim::dial::did_you_mean_or_list;

/// Without a `feellab.toml` it is empty.
#[derive(Default)]
pub struct Workspace {
    pub manifest: Rc<Manifest>,
    pub levels: Vec<LevelFile>,
}

pub fn manifest() -> Result<Manifest, FormatError> {
    if !Path::new(FILE).exists() {
        return Ok(Manifest::default());
    }
    Manifest::parse(&files::read(Path::new(FILE))?).map_err(|error| error.in_file(FILE))
}

impl Workspace {
    pub fn open() -> Result<Self, FormatError> {
        let manifest = Rc::new(manifest()?);
        let mut levels: Vec<LevelFile> = Vec::new();
        for pattern in &manifest.levels {
            let mut paths: Vec<_> = glob::glob(pattern).into_iter().flatten().flatten().collect();
            if paths.is_empty() {
                paths.push(PathBuf::from(pattern));
            }
            for path in paths {
                let mut file = LevelFile::find(&path)
                    .map_err(|error| FormatError::new(None, error).in_file(FILE))?;
                file.manifest = Some(manifest.clone());
                if !levels.iter().any(|known| known.is_same_file(&file)) {
                    levels.push(file);
                }
            }
        }
        Ok(Self { manifest, levels })
    }

    /// A level by its path or name, with the project's answers if it is one of the project's.
    pub fn find(&self, wanted: &Path, options: &Options) -> Result<LevelFile, FormatError> {
        let mut file = LevelFile::find(wanted)?;
        let is_ours = self.manifest.levels.is_empty()
            || self.levels.iter().any(|known| known.is_same_file(&file));
        file.manifest = is_ours.then(|| self.manifest.clone());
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
            let project = file.open(&mut Watch::default())?;
            let names = project.room_names();
            let aliases = if names.is_empty() { file.aliases().to_vec() } else { names };
            rooms.extend(aliases.into_iter().map(str::to_owned));
        }
        if !self.levels.is_empty() {
            self.manifest.check_rooms(&rooms.iter().map(String::as_str).collect::<Vec<_>>())?;
        }
        let mut options = self.manifest.all_options();
        options
            .try_for_each(|options| check_names(&self.levels, options))
            .map_err(|error| error.in_file(FILE))
    }
}

/// Refuses a mapping or a layer that nothing in any room of `files` is called. A slip in one could
/// turn a hazard into air.
pub fn check_names(files: &[LevelFile], options: &Options) -> Result<(), FormatError> {
    let mapped = options.map.iter().map(|mapping| mapping.name.clone());
    let mut wanted: Vec<_> = mapped.chain(options.layers.iter().cloned()).collect();
    let mut known = Vec::new();
    let mut is_foreign = false;
    for file in files {
        if wanted.is_empty() {
            break;
        }
        let mut watch = Watch::default();
        let project = file.open(&mut watch)?;
        is_foreign |= !project.is_own();
        project
            .strike_off(&mut wanted, &mut known, &mut |path| watch.read(path))
            .map_err(|error| file.blame(error))?;
    }
    let Some(name) = wanted.first().filter(|_| is_foreign) else { return Ok(()) };
    known.retain(|name| !name.is_empty() && name.len() < 30);
    known.sort_by_key(|name| (name.starts_with(char::is_numeric), name.clone()));
    known.dedup();
    let fix = did_you_mean_or_list(name, &known.iter().map(String::as_str).collect::<Vec<_>>());
    let option = if options.layers.contains(name) { "--layer" } else { "--map" };
    Err(FormatError::new(None, format!("{option} {name}: the level has nothing of that name{fix}")))
}
