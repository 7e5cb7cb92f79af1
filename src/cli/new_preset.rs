//! Printing a preset that the user may append to their presets file.

use anyhow::ensure;
use same_file::Handle;

use super::numbers::Numbers;
use crate::formats::Presets;
use crate::formats::names::numbered;

/// The name of a preset that is to be printed.
pub struct NewPreset {
    pub name: String,
    /// Whether the output goes straight on to the end of the presets file.
    is_appended: bool,
}

impl NewPreset {
    /// `usual` with the first number that makes it free, unless the user `wanted` another name. That
    /// may be meant to replace a preset, so it changes only where it would break the file.
    pub fn named(
        wanted: Option<&str>,
        usual: &str,
        numbers: &Numbers,
        presets: &Presets,
    ) -> anyhow::Result<Self> {
        let first = wanted.unwrap_or(usual);
        ensure!(first != "format", "a preset cannot be named `format`");
        let file = Handle::from_path(numbers.file()?.path).ok();
        let is_appended = file.is_some() && file == Handle::stdout().ok();
        let is_free =
            |name: &String| (wanted.is_some() && !is_appended) || presets.get(name).is_none();
        let name = numbered(first, '-').find(is_free).unwrap_or_default();
        if name != first {
            super::note(&format!("There is a preset `{first}` already, so this one is `{name}`"));
        }
        Ok(Self { name, is_appended })
    }

    /// `text`, made to start on a line of its own whatever the file ends with.
    pub fn set_apart(&self, text: &str) -> String {
        if self.is_appended { format!("\n{text}") } else { text.to_owned() }
    }

    pub fn warn_if_taken(&self, presets: &Presets) {
        if presets.get(&self.name).is_some() {
            let name = &self.name;
            super::note(&format!(
                "There is a preset `{name}` already. If you add this one to your presets file, rename or delete one of the two"
            ));
        }
    }
}
