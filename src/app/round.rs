//! The levels that "next level" goes round.

use std::rc::Rc;

use super::level_file::{LevelFile, Room, Which};
use super::watch::Watch;
use crate::formats::script::Address;
use crate::formats::{AnnotatedLevel, FormatError, demos};
use crate::import::manifest::Manifest;
use crate::lab::going_round;

pub struct Round {
    /// The level that the lab was started on, which is always among them.
    first: LevelFile,
    /// The files of its project.
    files: Vec<LevelFile>,
    /// Every room of those.
    rooms: Vec<LevelFile>,
    /// The rooms that opened, as they were at the last survey.
    surveyed: Vec<(LevelFile, (Address, AnnotatedLevel))>,
}

impl Round {
    /// `listed` are the levels of the folder's project, which count if `first` is one of them.
    pub fn new(first: LevelFile, mut listed: Vec<LevelFile>) -> Self {
        if !listed.iter().any(|file| file.is_same_file(&first)) {
            listed = vec![first.clone()];
        }
        // A start and an end that were typed belong to the one room.
        for file in &mut listed {
            file.options.from = None;
            file.options.to = None;
        }
        Self { first, files: listed, rooms: Vec::new(), surveyed: Vec::new() }
    }

    pub fn use_manifest(&mut self, manifest: &Rc<Manifest>) {
        for file in
            self.files.iter_mut().chain([&mut self.first]).filter(|file| file.manifest.is_some())
        {
            file.manifest = Some(manifest.clone());
        }
    }

    /// Reads the project's rooms, and returns those that open. One room alone is no project.
    pub fn survey(&mut self) -> Vec<(Address, AnnotatedLevel)> {
        let all = self.files.iter().flat_map(|file| file.rooms(Which::All, &mut Watch::default()));
        let mut rooms: Vec<_> = all.flatten().collect();
        if rooms.len() < 2 {
            rooms.clear();
        }
        if let Some(first) = rooms.iter_mut().find(|room| room.file.is_same_room(&self.first)) {
            first.file = self.first.clone();
            first.loaded = self.first.load(&mut Watch::default());
        }
        self.rooms = rooms.iter().map(|room| room.file.clone()).collect();
        let opened = |room: Room| {
            Some((room.file, room.loaded.ok().map(|loaded| (loaded.address, loaded.level))?))
        };
        self.surveyed = rooms.into_iter().filter_map(opened).collect();
        self.surveyed.iter().map(|(_, room)| room.clone()).collect()
    }

    /// One of [`Self::all`]. A large project is too slow to read again for each of its rooms.
    pub fn read(&self, file: &LevelFile) -> Result<(Address, AnnotatedLevel), FormatError> {
        match self.surveyed.iter().find(|(surveyed, _)| surveyed == file) {
            Some((_, room)) => Ok(room.clone()),
            None => file.load(&mut Watch::default()).map(|loaded| (loaded.address, loaded.level)),
        }
    }

    /// The project's rooms, or else the built-in levels and those in `levels/`.
    pub fn all(&self) -> Vec<LevelFile> {
        if !self.rooms.is_empty() {
            return self.rooms.clone();
        }
        let mut all = LevelFile::all();
        all.sort_by_key(|file| demos::has_level(&file.name));
        match all.iter_mut().find(|file| file.is_same_file(&self.first)) {
            Some(file) => *file = self.first.clone(),
            None => all.insert(0, self.first.clone()),
        }
        all
    }

    /// The other levels, going round from `here` in `direction`.
    pub fn others(&self, here: &LevelFile, direction: i32) -> Vec<LevelFile> {
        going_round(self.all(), |file| file.is_same_room(here), direction)
    }
}
