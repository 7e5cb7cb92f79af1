//! Saving an edited level: into its own file if that is ours, and otherwise as a copy.

use std::path::{Path, PathBuf};

use anyhow::bail;

use super::files::{self, Wait};
use super::level_file::{LEVELS_FOLDER, LevelFile};
use super::watch::Watch;
use super::{App, Watched};
use crate::formats::{AnnotatedLevel, extension, save, save_level};
use crate::lab::Source;

impl App {
    /// Says what was saved, if there was anything.
    pub(super) fn save_level(&mut self) -> anyhow::Result<Option<String>> {
        let Some(level) = self.lab.play().edited_level().cloned() else { return Ok(None) };
        let file = self.level.file.clone();
        let is_toml = extension(&file.path) == "toml";
        let fits = is_toml || level.is_only_tiles();
        let is_as_written = self.lab.transport().address().options.is_empty();
        let is_own = is_as_written
            && file.open(&mut Watch::default()).map_or(is_toml, |project| project.is_own());
        if !(file.path.exists() && is_own && fits) {
            return self.save_copy(&level).map(Some);
        }

        let _lock = files::lock(&file.path)?;
        // An editor may have saved since the last poll. A broken file is left alone.
        self.reload_level();
        if let Some(fault) = self.lab.play().notices().fault(Source::Level) {
            bail!("{fault}");
        } else if self.lab.play().edited_level().is_none() {
            bail!(
                "{} was just changed by another program. To get your edits back, use undo in the level editor",
                file.path.display()
            );
        }
        let old = files::read(&file.path)?;
        let text = if is_toml {
            save_level::apply(&old, &AnnotatedLevel::from_toml(&old)?, &level)?
        } else {
            save::with_marks_of(&old, &level.grid())
        };
        files::replace(&file.path, &text, Wait::ForDisk)?;
        let loaded = file.load(&mut self.level.watch)?;
        self.lab.change(|play| play.level_saved(loaded.address, loaded.level))?;
        self.watch_rooms();
        Ok(Some(format!("the level to {}", file.path.display())))
    }

    fn save_copy(&mut self, level: &AnnotatedLevel) -> anyhow::Result<String> {
        let original = &self.level.file;
        let text = match original.built_in_text() {
            Some(text) => save_level::apply(text, &AnnotatedLevel::from_toml(text)?, level)?,
            None => level.to_toml(
                &[&[format!("A copy of {}", original.name)], &level.caveats()[..]].concat(),
            ),
        };
        // Under a built-in level's own name, the copy would hide it.
        let suffix =
            if LevelFile::find(Path::new(&original.stem())).is_ok() { "-copy" } else { "" };
        let wanted = Path::new(LEVELS_FOLDER).join(format!("{}{suffix}.toml", original.stem()));
        files::make_folder_for(&wanted)?;
        let path: PathBuf = files::create_numbered(&wanted, &text)?;

        let mut copy = Watched { file: LevelFile::find(&path)?, watch: Watch::default() };
        let loaded = copy.file.load(&mut copy.watch)?;
        self.lab.change(|play| play.level_saved(loaded.address, loaded.level))?;
        self.level = copy;
        Ok(format!("a copy of the level to {}", path.display()))
    }
}
