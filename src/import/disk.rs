//! How a reader gets at the files that a level refers to.

use std::path::{Path, PathBuf};

use crate::formats::FormatError;

pub type Read<'a> = &'a mut dyn Disk;

pub trait Disk {
    /// A file that the level is made of, so that a change to it reloads the level.
    fn read(&mut self, path: &Path) -> Result<String, FormatError>;

    /// As `read`, for a file that need not be text.
    fn bytes(&mut self, path: &Path) -> Option<Vec<u8>> {
        self.read(path).ok().map(String::into_bytes)
    }

    /// A file that is only looked through.
    fn peek(&self, path: &Path) -> Option<String>;

    /// The files down to `depth` folders below `folder`, in order, without caches and build output.
    fn list(&self, folder: &Path, depth: usize) -> Result<Vec<PathBuf>, FormatError>;
}

/// The path from `folder` to `file`, if the file's path starts with the folder's. Neither needs to exist.
pub fn path_from(folder: &Path, file: &Path) -> Option<PathBuf> {
    let plain = |path: &Path| std::path::absolute(Path::new(".").join(path)).ok();
    Some(plain(file)?.strip_prefix(plain(folder)?).ok()?.to_owned())
}

/// The folder of `file`, and those above it.
pub fn folders_above(file: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let parent = |folder: &PathBuf| match folder.file_name() {
        Some(_) => folder.parent().map(Path::to_owned),
        None => folder.is_relative().then(|| folder.join("..")),
    };
    std::iter::successors(Some(file.with_file_name("")), parent).take(16)
}

/// The nearest folder above `file` that has the file `marker`.
pub fn root_with(marker: &str, file: &Path, disk: &dyn Disk) -> Option<PathBuf> {
    folders_above(file).find(|folder| disk.peek(&folder.join(marker)).is_some())
}
