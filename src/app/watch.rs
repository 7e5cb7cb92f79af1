//! Noticing that files have changed, by reading them again.
//!
//! A watch from the system goes deaf when an editor saves by rename, and fails on some network and
//! container mounts. Reading a small file takes microseconds and works everywhere.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files;
use crate::formats::FormatError;
use crate::import::Disk;

/// A larger file is judged by its size and time, so that polling stays cheap.
const SMALL_FILE: u64 = 64 << 10;
/// An editor may leave a file empty or missing for this long without it counting.
const GRACE: Duration = Duration::from_secs(1);

/// The files that something was loaded from, as they were then.
#[derive(Default)]
pub struct Watch {
    seen: Vec<(PathBuf, Fingerprint)>,
    /// How they look now, if that differs, and since when.
    changed: Option<(Vec<Fingerprint>, Duration)>,
}

/// `None` is a file that is missing or empty.
type Fingerprint = Option<u64>;

impl Watch {
    /// Reads a file, and watches it from now on, whether or not it is there.
    pub fn read(&mut self, path: &Path) -> Result<String, FormatError> {
        self.add(path);
        files::read(path)
    }

    pub fn add(&mut self, path: &Path) {
        self.seen.retain(|(seen, _)| seen != path);
        self.seen.push((path.to_owned(), fingerprint(path)));
    }

    /// Whether a file has changed, and has stopped changing, so that half a save is never read.
    pub fn has_changed(&mut self, now: Duration) -> bool {
        let looks: Vec<_> = self.seen.iter().map(|(path, _)| fingerprint(path)).collect();
        let pairs = || self.seen.iter().map(|(_, seen)| seen).zip(&looks);
        let is_gone = pairs().any(|(seen, look)| seen.is_some() && look.is_none());
        match self.changed.take() {
            _ if pairs().all(|(seen, look)| seen == look) => {}
            Some((before, since)) if before == looks && (!is_gone || now >= since + GRACE) => {
                self.seen.iter_mut().zip(looks).for_each(|((_, seen), look)| *seen = look);
                return true;
            }
            Some((before, since)) if before == looks => self.changed = Some((looks, since)),
            _ => self.changed = Some((looks, now)),
        }
        false
    }
}

impl Disk for Watch {
    fn read(&mut self, path: &Path) -> Result<String, FormatError> {
        Self::read(self, path)
    }

    fn bytes(&mut self, path: &Path) -> Option<Vec<u8>> {
        self.add(path);
        path.is_file().then(|| fs::read(path).ok())?
    }

    fn peek(&self, path: &Path) -> Option<String> {
        path.is_file().then(|| files::read(path).ok())?
    }

    fn list(&self, folder: &Path, depth: usize) -> Result<Vec<PathBuf>, FormatError> {
        super::walk::files(folder, depth)
    }
}

fn fingerprint(path: &Path) -> Fingerprint {
    // A pipe can be read only once.
    let metadata =
        fs::metadata(path).ok().filter(|metadata| metadata.is_file() && metadata.len() > 0)?;
    let mut hasher = DefaultHasher::new();
    if metadata.len() <= SMALL_FILE {
        fs::read(path).ok()?.hash(&mut hasher);
    } else {
        (metadata.len(), metadata.modified().ok()).hash(&mut hasher);
    }
    Some(hasher.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_counts_once_it_is_whole_and_a_moment_without_the_file_does_not() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "a").unwrap();
        let mut watch = Watch::default();
        watch.read(&path).unwrap();
        let mut after = |text: Option<&str>, polls: [u64; 3]| {
            text.map_or_else(|| fs::remove_file(&path), |text| fs::write(&path, text)).unwrap();
            polls.map(|ms| watch.has_changed(Duration::from_millis(ms)))
        };
        assert_eq!(after(Some("a"), [0, 30, 60]), [false; 3]);
        assert_eq!(after(Some(""), [90, 120, 150]), [false; 3]);
        assert_eq!(after(Some("b"), [180, 210, 240]), [false, true, false]);
        assert_eq!(after(None, [270, 300, 1300]), [false, false, true]);
        assert_eq!(after(Some("b"), [1330, 1360, 1390]), [false, true, false]);
    }
}
