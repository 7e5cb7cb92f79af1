//! Reading and writing the user's files, without ever losing one.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use crate::formats::{FormatError, extension};

const LARGEST_FILE: u64 = 16 << 20;

pub fn read(path: &Path) -> Result<String, FormatError> {
    let file = File::open(path).map_err(|error| unreadable(&error));
    file.and_then(read_from).map_err(|error| error.in_file(path.display()))
}

pub fn read_from(source: impl Read) -> Result<String, FormatError> {
    let mut bytes = Vec::new();
    source.take(LARGEST_FILE + 1).read_to_end(&mut bytes).map_err(|error| unreadable(&error))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(FormatError::new(None, "the file is too large; the limit is 16 MiB"));
    }
    String::from_utf8(bytes).map_err(|error| {
        let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        FormatError::new(
            good.split(|&byte| byte == b'\n').count(),
            "the file is not UTF-8; save it as UTF-8",
        )
    })
}

fn unreadable(error: &io::Error) -> FormatError {
    match error.kind() {
        io::ErrorKind::NotFound => FormatError::new(None, "there is no such file"),
        kind => FormatError::new(None, format!("cannot be read: {kind}")),
    }
}

/// Whether a write waits for the disk, which can take longer than a tick.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    ForDisk,
    No,
}

/// Replaces the file in one step, through any symbolic link and with its permissions kept.
pub fn replace(path: &Path, text: &str, wait: Wait) -> anyhow::Result<()> {
    let write = || {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let old = match fs::metadata(&target) {
            Ok(old) if old.is_file() => old,
            // There is nothing to protect yet, or it is a device that must not be renamed over.
            _ => return Ok(fs::write(&target, text)?),
        };
        if old.permissions().readonly() {
            bail!("it is read-only");
        }
        let mut new = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(Path::new(".")))?;
        new.write_all(text.as_bytes())?;
        new.as_file().set_permissions(old.permissions())?;
        if wait == Wait::ForDisk {
            new.as_file().sync_all()?;
        }
        new.persist(&target)?;
        anyhow::Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a file that does not exist yet. `Ok(false)` means that it does.
pub fn create(path: &Path, text: &str) -> anyhow::Result<bool> {
    match File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error).with_context(|| format!("cannot write {}", path.display())),
    }
}

/// Refuses a path that holds a file of another kind, such as a level named by a slip.
pub fn check_output(path: &Path, kind: &str) -> anyhow::Result<()> {
    if has_content(path) && extension(path) != kind {
        bail!("{} exists and is no .{kind} file, so it is left alone", path.display());
    }
    Ok(())
}

/// Copies `run.tas`, if it holds anything, to `run-old.tas` or the next free number.
pub fn keep_old(path: &Path) -> anyhow::Result<Option<PathBuf>> {
    if !has_content(path) {
        return Ok(None);
    }
    let aside = create_numbered(&with_suffix(path, "old"), "")?;
    fs::copy(path, &aside).with_context(|| format!("cannot keep the old {}", path.display()))?;
    Ok(Some(aside))
}

pub fn has_content(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0)
}

/// Writes `run.tas`, or if that exists the first free one of `run-2.tas`, `run-3.tas` and so on.
pub fn create_numbered(path: &Path, text: &str) -> anyhow::Result<PathBuf> {
    let (mut free, mut number) = (path.to_owned(), 1);
    while !create(&free, text)? {
        number += 1;
        free = with_suffix(path, &number.to_string());
    }
    Ok(free)
}

/// `run.tas` as `run-suffix.tas`.
fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{suffix}"));
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}
