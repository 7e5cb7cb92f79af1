//! The classes of a `.tiled-project`. A map stores only the values that differ from their class's.

use std::path::Path;

use serde_json::Value;

use super::list;
use crate::formats::{FormatError, extension};
use crate::import::Read;
use crate::import::disk::folders_above;
use crate::import::read::json;

/// The project's `propertyTypes`.
pub struct Classes(Value);

impl Classes {
    /// Those of the nearest project in or just above the map's folder.
    pub fn round(map: &Path, read: Read) -> Result<Self, FormatError> {
        let mut files =
            folders_above(map).take(4).flat_map(|folder| read.list(&folder, 0).unwrap_or_default());
        let Some(file) = files.find(|file| extension(file) == "tiled-project") else {
            return Ok(Self(Value::Null));
        };
        drop(files);
        let mut project: Value = json(&read.read(&file)?, "a Tiled project")
            .map_err(|error| error.in_file(file.display()))?;
        Ok(Self(project.get_mut("propertyTypes").map(Value::take).unwrap_or_default()))
    }

    /// Gives everything in `entry` the values of its class that it does not have itself.
    pub fn fill_in(&self, entry: &mut Value) {
        let is_own = |class: &&Value| {
            class["name"].is_string() && [&entry["type"], &entry["class"]].contains(&&class["name"])
        };
        let members =
            list(&self.0).iter().find(is_own).map_or(&[][..], |class| list(&class["members"]));
        if !members.is_empty() {
            entry["properties"] = super::object::with_defaults(list(&entry["properties"]), members);
        }
        for key in ["layers", "objects", "tilesets", "tiles"] {
            for inner in entry.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten() {
                self.fill_in(inner);
            }
        }
        if let Some(object) = entry.get_mut("object") {
            self.fill_in(object);
        }
    }
}
