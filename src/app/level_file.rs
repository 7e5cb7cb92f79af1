//! Where levels come from: the user's files first, then the copies in the binary.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::watch::Watch;
use crate::formats::presets::same_name;
use crate::formats::script::Address;
use crate::formats::{AnnotatedLevel, FormatError, extension, level, printable, with_slashes};
use crate::import::manifest::{Answers, Manifest};
use crate::import::{self, Options, Project};
use crate::sim::dial::did_you_mean_or_list;

pub const LEVELS_FOLDER: &str = "levels";

/// A file, and which of its rooms to read in what way.
#[derive(Clone, Debug, PartialEq)]
pub struct LevelFile {
    /// What the user would type to open it.
    pub name: String,
    /// For a built-in level, the file that would replace it.
    pub path: PathBuf,
    built_in: Option<&'static str>,
    pub options: Options,
    /// The project that lists it.
    pub manifest: Option<Rc<Manifest>>,
    /// Whether it is one of a whole folder's, and so goes by its path from that folder.
    pub is_of_a_game: bool,
    /// Whether its project has another file of many rooms, which may use the same names.
    pub is_one_world_of_several: bool,
}

/// One room of a file, which may have a fault.
pub struct Room {
    /// The file, with this room chosen.
    pub file: LevelFile,
    /// Its name, in a format that has rooms.
    pub name: Option<String>,
    pub loaded: Result<Loaded, FormatError>,
}

pub struct Loaded {
    pub level: AnnotatedLevel,
    pub address: Address,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Which {
    /// Those that the options name, or else the first.
    Chosen,
    All,
}

impl LevelFile {
    fn at(name: String, path: PathBuf) -> Self {
        Self {
            name,
            path,
            built_in: None,
            options: Options::default(),
            manifest: None,
            is_of_a_game: false,
            is_one_world_of_several: false,
        }
    }

    /// The level with this path, else with this name.
    pub fn find(wanted: &Path) -> Result<Self, FormatError> {
        let name = with_slashes(wanted);
        if wanted.exists() && !wanted.is_dir() {
            return Ok(Self::at(name, wanted.to_owned()));
        }
        let all = Self::all();
        all.iter().find(|file| same_name(&file.name, &name)).cloned().ok_or_else(|| {
            let cause = if wanted.is_dir() {
                format!(
                    "this is a folder, but this command needs a file; try {}",
                    wanted.join("*").display()
                )
            } else {
                let names: Vec<_> = all.iter().map(|file| file.name.as_str()).collect();
                format!("there is no such file or level{}", did_you_mean_or_list(&name, &names))
            };
            FormatError::new(None, cause).in_file(&name)
        })
    }

    /// The built-in levels in their order, then the user's own in `levels/`.
    pub fn all() -> Vec<Self> {
        let built_in = |&(name, text): &(&str, _)| {
            let path = Path::new(LEVELS_FOLDER).join(format!("{name}.toml"));
            Self { built_in: Some(text), ..Self::at(name.to_owned(), path) }
        };
        let mut all: Vec<_> = level::BUILT_IN.iter().map(built_in).collect();
        let entries = fs::read_dir(LEVELS_FOLDER).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| import::EXTENSIONS.contains(&extension(path).as_str()));
        paths.sort();
        for path in paths {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            match all.iter_mut().find(|file| same_name(&file.name, &name)) {
                Some(file) if file.built_in.is_some() => *file = Self::at(file.name.clone(), path),
                None if !name.starts_with('.') => all.push(Self::at(name, path)),
                _ => {}
            }
        }
        all
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        let real = |file: &Self| fs::canonicalize(&file.path).ok();
        self.name == other.name || (real(self).is_some() && real(self) == real(other))
    }

    pub fn is_same_room(&self, other: &Self) -> bool {
        self.options.rooms == other.options.rooms && self.is_same_file(other)
    }

    /// The first room that the options name.
    pub fn load(&self, watch: &mut Watch) -> Result<Loaded, FormatError> {
        let project = self.open(watch)?;
        let room = project.choose(&self.options.rooms).map_err(|error| self.blame(error))?[0];
        self.room(&project, room, watch).loaded
    }

    pub fn rooms(&self, which: Which, watch: &mut Watch) -> Result<Vec<Room>, FormatError> {
        let project = match self.open(watch) {
            Ok(project) => project,
            Err(error) => {
                return Ok(vec![Room { file: self.clone(), name: None, loaded: Err(error) }]);
            }
        };
        let wanted = if which == Which::All { &["*".to_owned()][..] } else { &self.options.rooms };
        let rooms = project.choose(wanted).map_err(|error| self.blame(error))?;
        Ok(rooms.into_iter().map(|room| self.room(&project, room, watch)).collect())
    }

    pub fn open(&self, watch: &mut Watch) -> Result<Project, FormatError> {
        let text = match (watch.read(&self.path), self.built_in) {
            (Err(_), Some(text)) if !self.path.exists() => text.to_owned(),
            (text, _) => {
                text.map_err(|error| self.blame(import::refusal(&self.path).unwrap_or(error)))?
            }
        };
        let options = self.options.or(&self.answers(None).options);
        Project::open(&self.path, &text, &options, watch).map_err(|error| self.blame(error))
    }

    fn room(&self, project: &Project, room: usize, watch: &mut Watch) -> Room {
        let name = project.room_names().get(room).map(|&name| name.to_owned());
        let mut file = self.clone();
        file.options.rooms = name.iter().cloned().collect();
        let answers = self.answers(name.as_deref());
        let options = file.options.or(&answers.options);
        let loaded = project.level(room, &options, watch);
        let loaded = loaded.map_err(|error| self.blame(error)).map(|mut level| {
            level.needs.min_window = answers.min_window;
            if !answers.reach.is_empty() {
                level.needs.reach = answers.reach;
            }
            level.needs.no_route = answers.no_route;
            if let Some(manifest) = &self.manifest {
                level.needs.is_strict = manifest.is_strict;
                level.needs.spring_height = manifest.spring_height;
            }
            Loaded {
                level,
                address: Address { level: self.name.clone(), options: options.to_pairs() },
            }
        });
        Room { file, name, loaded }
    }

    /// A name for files that are made from it.
    pub fn stem(&self) -> String {
        let room = self.options.rooms.first().map(|room| printable(room).replace(['/', '\\'], "-"));
        room.unwrap_or_else(|| self.aliases()[2].to_owned())
    }

    /// Its text, if it comes from the binary.
    pub fn built_in_text(&self) -> Option<&'static str> {
        self.built_in.filter(|_| !self.path.exists())
    }

    /// Its name from its project's folder.
    pub fn short_name(&self) -> &str {
        let root = self.manifest.as_ref().map_or(Path::new(""), |manifest| &manifest.root);
        Path::new(&self.name).strip_prefix(root).ok().and_then(Path::to_str).unwrap_or(&self.name)
    }

    /// What a project may call the whole file.
    pub fn aliases(&self) -> [&str; 3] {
        let [file, stem] = [self.path.file_name(), self.path.file_stem()];
        let text = |part| std::ffi::OsStr::to_str(part);
        [
            self.short_name(),
            file.and_then(text).unwrap_or_default(),
            stem.and_then(text).unwrap_or_default(),
        ]
    }

    /// What a project may call one room of the file. A new answer goes under the first.
    pub fn names_of(&self, room: Option<&str>) -> Vec<String> {
        let Some(room) = room else { return self.aliases().map(str::to_owned).to_vec() };
        let [whole, short] = [format!("{} {room}", self.short_name()), room.to_owned()];
        if self.is_one_world_of_several { vec![whole, short] } else { vec![short, whole] }
    }

    fn answers(&self, room: Option<&str>) -> Answers {
        let names = self.names_of(room);
        self.manifest.as_ref().map(|manifest| manifest.answers(&names)).unwrap_or_default()
    }

    /// Names this level in an error about it.
    pub fn blame(&self, error: FormatError) -> FormatError {
        error.in_file(self.path.display())
    }
}
