//! Going to another level.

use anyhow::Context;

use super::level_file::LevelFile;
use super::watch::Watch;
use super::{App, Watched};
use crate::formats::FormatError;
use crate::input::Scope;
use crate::lab::Overlay;
use crate::lab::picker::{Listed, Picker};

impl App {
    /// Opens the next level that loads, and says why any was passed over.
    pub(super) fn switch_level(&mut self, direction: i32) -> anyhow::Result<()> {
        self.flush_recording()?;
        let mut passed_over = Ok(());
        for file in self.round.others(&self.level.file, direction) {
            match self.open(file) {
                Ok(()) => {
                    self.record_next()?;
                    break;
                }
                Err(error) => passed_over = passed_over.and(Err(error)),
            }
        }
        passed_over.context("Skipped a level")
    }

    pub(super) fn list_levels(&mut self, scope: Scope) {
        self.listed = self.round.all();
        let read = |file: &LevelFile| Listed {
            name: file.options.rooms.first().unwrap_or(&file.name).clone(),
            level: self.round.read(file),
        };
        let picker = Picker::of(&self.lab, scope, self.listed.iter().map(read).collect());
        self.lab.show(Overlay::Picker(picker));
    }

    pub(super) fn pick_level(&mut self, index: usize) -> anyhow::Result<()> {
        let is_another = |file: &&LevelFile| !file.is_same_room(&self.level.file);
        let Some(file) = self.listed.get(index).filter(is_another).cloned() else { return Ok(()) };
        self.flush_recording()?;
        self.open(file)?;
        self.record_next()
    }

    pub(super) fn open(&mut self, file: LevelFile) -> Result<(), FormatError> {
        let mut watch = Watch::default();
        file.load(&mut watch)
            .and_then(|loaded| self.lab.open_level(loaded.address, loaded.level))
            .map_err(|error| file.blame(error))?;
        self.level = Watched { file, watch };
        self.replay = None;
        Ok(())
    }

    /// Each level's run goes into a file of its own.
    fn record_next(&mut self) -> anyhow::Result<()> {
        if let Some(recorder) = &mut self.recorder {
            let path = recorder.start_next(self.lab.recording())?;
            self.lab.say(format!("Recording to {}", path.display()));
        }
        Ok(())
    }
}
