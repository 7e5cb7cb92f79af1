//! Reading and writing the user's files, without ever losing one.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use encoding_rs::{Encoding, UTF_8};
use tempfile::{NamedTempFile, PathPersistError, TempPath};

use crate::formats::{FormatError, extension};
use crate::system::{self, System};

const LARGEST_FILE: u64 = 16 << 20;

pub fn read(path: &Path) -> Result<String, FormatError> {
    let file = File::open(path).map_err(|error| unreadable(&error));
    file.and_then(read_from).map_err(|error| error.in_file(path.display()))
}

/// A file that is not there is empty.
pub fn read_if_there(path: &Path) -> Result<String, FormatError> {
    if path.exists() { read(path) } else { Ok(String::new()) }
}

pub fn read_from(source: impl Read) -> Result<String, FormatError> {
    let mut bytes = Vec::new();
    source.take(LARGEST_FILE + 1).read_to_end(&mut bytes).map_err(|error| unreadable(&error))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(FormatError::new(None, "the file is too large; the limit is 16 MiB"));
    }
    // A byte-order mark stays in the text, so that a file that is saved again keeps it.
    let encoding = Encoding::for_bom(&bytes).map_or(UTF_8, |(encoding, _)| encoding);
    let (text, has_errors) = encoding.decode_without_bom_handling(&bytes);
    match text.split_once(char::REPLACEMENT_CHARACTER).filter(|_| has_errors) {
        Some((good, _)) => Err(FormatError::at(
            &text,
            good.len()..good.len(),
            "the file is not UTF-8; save it as UTF-8",
        )),
        None => Ok(text.into_owned()),
    }
}

fn unreadable(error: &io::Error) -> FormatError {
    match error.kind() {
        io::ErrorKind::NotFound => FormatError::missing_file(),
        kind => FormatError::new(None, format!("cannot be read: {kind}")),
    }
}

/// Whether a write waits for the disk, which can take longer than a tick.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    ForDisk,
    No,
}

/// Replaces or creates the file in one step, through any symbolic link. It keeps its permissions,
/// its owner and its other names.
pub fn replace(path: &Path, text: &str, wait: Wait) -> anyhow::Result<()> {
    replace_target(&target_of(path), text, wait)
        .with_context(|| format!("cannot write {}", path.display()))
}

fn replace_target(target: &Path, text: &str, wait: Wait) -> anyhow::Result<()> {
    let old = fs::metadata(target).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device must not be renamed over.
        return Ok(fs::write(target, text)?);
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        bail!("it is read-only");
    }
    let new = write_beside(target, text, wait)?;
    if let Some(old) = old {
        if !system::can_stand_in(new.as_file(), &old) {
            return write_in_place(target, text, new);
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    Ok(put_in_place(new, |path| path.persist(target))?)
}

/// A file's new text, and the text that it was worked out from. A file that is not there is empty.
pub struct Change {
    pub path: PathBuf,
    pub old: String,
    pub new: String,
}

/// Makes every change or none. Each new text is on the disk before any file is touched, and a file that
/// someone has saved in the meantime stops it. Another name of a file keeps the old text.
pub fn replace_all(changes: &[Change]) -> anyhow::Result<()> {
    let mut staged = Vec::new();
    for change in changes.iter().filter(|change| change.old != change.new) {
        let target = target_of(&change.path);
        let stage = |text: &str| {
            let file = write_beside(&target, text, Wait::ForDisk)?;
            if let Ok(old) = fs::metadata(&target) {
                // A rename would get round the file's own permissions.
                File::options().write(true).open(&target)?;
                system::can_stand_in(file.as_file(), &old);
                file.as_file().set_permissions(old.permissions())?;
            }
            anyhow::Ok(file)
        };
        let name = change.path.display();
        ensure!(
            read_if_there(&target)? == change.old,
            "{name} was changed by another program after feellab read it"
        );
        let both = stage(&change.new)
            .and_then(|new| Ok((new, target.exists().then(|| stage(&change.old)).transpose()?)));
        let (new, old) = both.with_context(|| format!("cannot write {name}"))?;
        staged.push((target, new, old));
    }

    let mut done: Vec<(PathBuf, Option<NamedTempFile>)> = Vec::new();
    for (target, new, old) in staged {
        if let Err(error) = put_in_place(new, |path| path.persist(&target)) {
            for (changed, old) in done {
                let undone = old.map_or_else(
                    || fs::remove_file(&changed),
                    |old| put_in_place(old, |path| path.persist(&changed)),
                );
                undone.with_context(|| {
                    format!(
                        "cannot write {}, and cannot undo the change already made to {}",
                        target.display(),
                        changed.display()
                    )
                })?;
            }
            return Err(error).with_context(|| format!("cannot write {}", target.display()));
        }
        done.push((target, old));
    }
    Ok(())
}

/// Whether a file is in or below `root`, wherever its links lead. It need not exist.
pub fn is_inside(root: &Path, path: &Path) -> bool {
    let real = |folder: &Path| fs::canonicalize(Path::new(".").join(folder)).ok();
    real(folder_of(&target_of(path)))
        .zip(real(root))
        .is_some_and(|(folder, root)| folder.starts_with(root))
}

/// Gives `new` its real name by way of `persist`. It is deleted if that fails.
fn put_in_place(
    new: NamedTempFile,
    persist: impl Fn(TempPath) -> Result<(), PathPersistError>,
) -> io::Result<()> {
    let mut unnamed = Some(new.into_temp_path());
    let rename = || {
        unnamed.take().map_or(Ok(()), &persist).map_err(|failure| {
            unnamed = Some(failure.path);
            failure.error
        })
    };
    System::HERE.rename_patiently(rename, thread::sleep)
}

/// Writing in place can fail half way, so `spare` holds the whole text until it is done.
fn write_in_place(target: &Path, text: &str, spare: NamedTempFile) -> anyhow::Result<()> {
    spare.as_file().sync_all()?;
    let mut file = File::options().write(true).open(target)?;
    let written = file.write_all(text.as_bytes());
    let written =
        written.and_then(|()| file.set_len(text.len() as u64)).and_then(|()| file.sync_all());
    if let Err(error) = written {
        let (_, kept) = spare.keep()?;
        bail!("{error}; the text that was being saved is in {}", kept.display());
    }
    Ok(())
}

/// A file with `text` in the folder of `target`, which is deleted unless it is kept.
fn write_beside(target: &Path, text: &str, wait: Wait) -> io::Result<NamedTempFile> {
    // The default would be readable by its owner alone.
    let mut file =
        tempfile::Builder::new().make_in(folder_of(target), |path| File::create_new(path))?;
    file.as_file_mut().write_all(text.as_bytes())?;
    if wait == Wait::ForDisk {
        file.as_file().sync_all()?;
    }
    Ok(file)
}

/// Where any symbolic links lead, even if nothing is there yet.
fn target_of(path: &Path) -> PathBuf {
    if fs::metadata(path).is_ok_and(|file| !file.is_file()) {
        return path.to_owned();
    }
    let follow = |path: &PathBuf| Some(folder_of(path).join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(40).last().unwrap_or_default()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Keeps other labs from saving `path` until the result is dropped. A save replaces the file, so
/// the lock is on its folder. Where folders cannot be locked, saving goes ahead without.
pub fn lock(path: &Path) -> anyhow::Result<Option<File>> {
    let Ok(folder) = File::open(folder_of(&target_of(path))) else { return Ok(None) };
    let deadline = Instant::now() + Duration::from_secs(2);
    while system::is_locked_elsewhere(&folder) {
        ensure!(Instant::now() < deadline, "another feellab process is saving {}", path.display());
        thread::sleep(Duration::from_millis(2));
    }
    Ok(Some(folder))
}

/// Writes a file that does not exist yet, whole or not at all. `Ok(false)` means that it does exist.
pub fn create(path: &Path, text: &str) -> anyhow::Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let write =
        || put_in_place(write_beside(path, text, Wait::No)?, |new| new.persist_noclobber(path));
    match write() {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error).with_context(|| format!("cannot write {}", path.display())),
    }
}

pub fn make_folder_for(path: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(folder_of(path)).with_context(|| format!("cannot write {}", path.display()))
}

/// Refuses a path that holds a file of another kind, such as a level named by a slip.
pub fn check_output(path: &Path, kind: &str) -> anyhow::Result<()> {
    if has_content(path) && extension(path) != kind {
        bail!(
            "{} already exists and is not a .{kind} file, so it was not overwritten",
            path.display()
        );
    }
    Ok(())
}

/// Copies `run.tas`, if it holds anything, to `run-old.tas` or the next free number.
pub fn keep_old(path: &Path) -> anyhow::Result<Option<PathBuf>> {
    if !has_content(path) {
        return Ok(None);
    }
    let aside = create_numbered(&with_suffix(path, "old"), "")?;
    fs::copy(path, &aside)
        .with_context(|| format!("cannot make a backup of {}", path.display()))?;
    Ok(Some(aside))
}

pub fn has_content(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0)
}

/// Writes `run.tas`, or if that exists the first free one of `run-2.tas`, `run-3.tas` and so on.
pub fn create_numbered(path: &Path, text: &str) -> anyhow::Result<PathBuf> {
    let mut free = path.to_owned();
    let mut number = 1;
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

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{MetadataExt, chown, symlink};

    use super::*;

    #[test]
    fn a_file_keeps_its_owner_and_every_name() {
        let folder = tempfile::tempdir().unwrap();
        let [file, hard, soft] = ["file", "hard", "soft"].map(|name| folder.path().join(name));
        symlink("file", &soft).unwrap();
        replace(&soft, "through a link to nothing", Wait::No).unwrap();
        // Only root may do this. For anyone else, the owner to keep is their own.
        let _ = chown(&file, Some(1234), Some(5678));
        let owner = || fs::metadata(&file).map(|file| (file.uid(), file.gid())).unwrap();
        let before = owner();
        replace(&soft, "a longer text", Wait::No).unwrap();
        assert_eq!(owner(), before);

        fs::hard_link(&file, &hard).unwrap();
        replace(&soft, "short", Wait::No).unwrap();
        assert_eq!(read(&hard).unwrap(), "short");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }
}
