//! Listing a game's own files.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::formats::FormatError;

const MOST_FILES: usize = 200_000;

/// What builds, package managers and editors fill, wherever it is.
const OUTPUT: [&str; 7] = ["build", "builds", "dist", "target", "node_modules", "backups", "obj"];
/// What Unity makes beside a project's `Assets`.
const UNITY_CACHES: [&str; 4] = ["library", "temp", "logs", "packages"];
/// Files by which a folder says that it is no part of the game.
const MARKERS: [&str; 3] = [".gdignore", "CACHEDIR.TAG", "pyvenv.cfg"];

/// The files down to `depth` folders below `folder`, in order.
pub fn files(folder: &Path, depth: usize) -> Result<Vec<PathBuf>, FormatError> {
    files_but(folder, depth, is_left_out)
}

/// All that a Godot project may read when it runs, with what its editor has already imported.
pub fn project_files(root: &Path) -> Result<Vec<PathBuf>, FormatError> {
    let is_foreign = |folder: &Path| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let is_of_editor = name == ".godot" || folder.ends_with(".godot/imported");
        let is_hidden = name.starts_with('.') || folder.with_file_name("").ends_with(".godot");
        let is_marked = MARKERS[1..].iter().any(|marker| folder.join(marker).exists());
        // The cache, with the copies in it, may be inside the project.
        let is_ours = folder.ends_with("feellab/games");
        (is_hidden && !is_of_editor) || name == "node_modules" || is_marked || is_ours
    };
    let mut files = files_but(root, usize::MAX, is_foreign)?;
    files.retain(|file| !file.with_file_name("").ends_with(".godot"));
    Ok(files)
}

fn files_but(
    folder: &Path,
    depth: usize,
    is_left_out: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, FormatError> {
    let start = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let walk = WalkDir::new(start).follow_links(true).max_depth(depth.saturating_add(1));
    let entries = walk.sort_by_file_name().into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_type().is_dir() || !is_left_out(entry.path())
    });
    let fault = |cause: String| FormatError::new(None, cause).in_file(start.display());
    let mut files = Vec::new();
    for (count, entry) in entries.enumerate() {
        match entry {
            _ if count == MOST_FILES => {
                return Err(fault(format!(
                    "this folder has over {MOST_FILES} files; name one of its subfolders instead"
                )));
            }
            Ok(entry) if entry.file_type().is_file() => {
                files.extend(entry.path().strip_prefix(start).map(|inside| folder.join(inside)));
            }
            Err(error) if error.loop_ancestor().is_some() => {
                let link = error.path().unwrap_or(start).display();
                return Err(fault(format!("the symbolic link {link} makes a loop")));
            }
            // A link to nothing, or a folder that is closed to us, holds no level.
            _ => {}
        }
    }
    Ok(files)
}

fn is_left_out(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.starts_with('.')
        || OUTPUT.contains(&name.as_str())
        || (UNITY_CACHES.contains(&name.as_str()) && folder.with_file_name("Assets").is_dir())
        || MARKERS.iter().any(|marker| folder.join(marker).exists())
}
