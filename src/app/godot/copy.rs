//! The private copy of a project, which stays in the cache so that it is imported only once.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Component, Path, PathBuf};

use anyhow::Context;
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::app::walk;
use crate::formats::extension;
use crate::game::godot::{HARNESS, HARNESS_FOLDER, private_settings, with_frame_clock};
use crate::import::godot_facts::SETTINGS_FILE;
use crate::system;

/// These are compared by their text. Any other file is compared by its size and its time.
const CODE: [&str; 7] = ["gd", "cs", "tscn", "tres", "godot", "cfg", "csproj"];
/// Godot never imports these, and feellab's own files are among them.
const PLAIN: [&str; 6] = ["toml", "md", "txt", "json", "tas", ""];
const OVERRIDES_FILE: &str = "override.cfg";
/// The folder that a copy's `user://` is in, among Godot's data.
pub const USER_FOLDERS: &str = "feellab-copies";

pub struct Copy {
    folder: PathBuf,
    record: Record,
    /// It keeps another feellab from changing the copy meanwhile.
    _lock: Option<File>,
}

/// What the copy was made from.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    source: PathBuf,
    stamps: BTreeMap<PathBuf, u64>,
    /// A hash of all that the last import depended on.
    imported: u64,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Copy {
    /// Brings the copy of the project in `root` up to date. `import` is called if Godot must import it.
    pub fn of(
        root: &Path,
        version: &str,
        import: impl FnOnce(&Self) -> anyhow::Result<()>,
    ) -> anyhow::Result<Self> {
        let source = fs::canonicalize(Path::new(".").join(root))?;
        let cache = etcetera::choose_base_strategy()
            .context(
                "cannot make a private copy of your game, because your home folder was not found",
            )?
            .cache_dir();
        let all = std::path::absolute(cache.join("feellab").join("games"))?;
        let folder = all.join(format!("{:016x}", hash((&source, env!("CARGO_PKG_VERSION")))));
        fs::create_dir_all(folder.join("project"))
            .with_context(|| format!("cannot make {}", folder.display()))?;
        let lock = File::open(&folder).ok();
        anyhow::ensure!(
            !lock.as_ref().is_some_and(system::is_locked_elsewhere),
            "another feellab is running this game"
        );
        tidy_cache(&all, &folder);

        let record = Record { source, ..Record::read(&folder).unwrap_or_default() };
        let mut copy = Self { folder, record, _lock: lock };
        // If this is cut short, the next run finds no record and starts again.
        let _ = fs::remove_file(copy.folder.join("record.json"));
        if copy.record.stamps.is_empty() {
            fs::remove_dir_all(copy.project())?;
        }
        if let Some(needs) = copy.update()?.map(|needs| hash((needs, version)))
            && needs != copy.record.imported
        {
            import(&copy)?;
            copy.record.imported = needs;
        }
        fs::write(copy.folder.join("record.json"), serde_json::to_string(&copy.record)?)?;
        Ok(copy)
    }

    pub fn project(&self) -> PathBuf {
        self.folder.join("project")
    }

    /// A folder for one run of Godot, which is deleted afterwards.
    pub fn scratch(&self) -> anyhow::Result<TempDir> {
        Ok(TempDir::with_prefix_in("run-", &self.folder)?)
    }

    /// Copies what has changed. Returns a hash of what an import depends on, if the project needs one.
    fn update(&mut self) -> anyhow::Result<Option<u64>> {
        let mut stamps = BTreeMap::new();
        let mut needs = Vec::new();
        let files: BTreeSet<_> = walk::project_files(&self.record.source)?.into_iter().collect();
        // These go first, since on some systems a new name may differ from a gone one only in its case.
        let is_gone = |path: &&PathBuf| !files.contains(&self.record.source.join(path));
        for gone in self.record.stamps.keys().filter(is_gone) {
            for ending in ["", ".import", ".uid"] {
                let _ = fs::remove_file(format!("{}{ending}", self.project().join(gone).display()));
            }
        }
        for file in files {
            let path = file.strip_prefix(&self.record.source)?.to_owned();
            let kind = extension(&path);
            let text =
                CODE.contains(&kind.as_str()).then(|| fs::read_to_string(&file).ok()).flatten();
            let metadata = fs::metadata(&file)?;
            let stamp = text
                .as_ref()
                .map_or_else(|| hash((metadata.len(), metadata.modified().ok())), hash);
            match &text {
                Some(text) => needs.extend(
                    text.lines()
                        .filter(|line| is_for_the_editor(line))
                        .map(|line| hash((&path, line))),
                ),
                None => {
                    needs.extend((!PLAIN.contains(&kind.as_str())).then(|| hash((&path, stamp))));
                }
            }
            if self.record.stamps.get(&path) != Some(&stamp) {
                let target = self.project().join(&path);
                let copied = match &text {
                    Some(text) => write(&self.project(), &path, text, "import"),
                    None => renew(&target).and_then(|()| {
                        std::io::copy(&mut File::open(&file)?, &mut File::create(&target)?)
                            .map(|_| ())
                    }),
                };
                copied.with_context(|| {
                    format!("cannot copy {} to {}", file.display(), target.display())
                })?;
            }
            stamps.insert(path, stamp);
        }
        self.record.stamps = stamps;
        Ok((!needs.is_empty()).then(|| hash(needs)))
    }

    /// Makes `target` a copy of this copy, with the harness in it, for one run to change as it likes.
    pub fn lend(&self, target: &Path, run: &str) -> anyhow::Result<()> {
        let project = self.project();
        for entry in WalkDir::new(&project) {
            let entry = entry?;
            let path = entry.path().strip_prefix(&project)?;
            let to = target.join(path);
            // No game writes to its art, so that can be shared.
            let is_art = path.starts_with(".godot/imported")
                || extension(path) == "import"
                || Path::new(&format!("{}.import", entry.path().display())).exists();
            if entry.file_type().is_dir() {
                fs::create_dir_all(&to)?;
            } else if is_settings(path) {
                write(target, path, &fs::read_to_string(entry.path())?, run)?;
            } else if !is_art || fs::hard_link(entry.path(), &to).is_err() {
                fs::copy(entry.path(), &to)?;
            }
        }
        add_harness(target)
    }
}

pub fn add_harness(project: &Path) -> anyhow::Result<()> {
    let folder = project.join(HARNESS_FOLDER);
    fs::create_dir_all(&folder)?;
    Ok(HARNESS.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?)
}

/// Writes one of the user's texts into a copy, with what must differ there. `run` names its `user://`.
pub fn write(project: &Path, path: &Path, text: &str, run: &str) -> std::io::Result<()> {
    if !path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        let cause = format!("{} must be a plain path from the game's folder", path.display());
        return Err(std::io::Error::other(cause));
    }
    let text = if is_settings(path) {
        private_settings(text, &format!("{USER_FOLDERS}/{run}"))
    } else {
        with_frame_clock(path, text)
    };
    renew(&project.join(path))?;
    fs::write(project.join(path), text)
}

fn is_settings(path: &Path) -> bool {
    path == Path::new(SETTINGS_FILE) || path == Path::new(OVERRIDES_FILE)
}

/// Makes way for a new file, so that nothing is written through a hard link to an old one.
fn renew(path: &Path) -> std::io::Result<()> {
    let _ = fs::remove_file(path);
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Whether a line holds something that only the editor's scan makes known: a class, or a file's id.
fn is_for_the_editor(line: &str) -> bool {
    line.contains("class_name ") || line.contains("[GlobalClass") || line.contains("uid://")
}

impl Record {
    fn read(folder: &Path) -> Option<Self> {
        serde_json::from_str(&fs::read_to_string(folder.join("record.json")).ok()?).ok()
    }
}

/// Deletes the copies of projects that are gone, and what a run that was killed has left in `own`.
fn tidy_cache(all: &Path, own: &Path) {
    let inside = |folder: &Path| {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
    };
    let orphans = inside(all)
        .filter(|folder| Record::read(folder).is_some_and(|record| !record.source.exists()));
    let runs = inside(own).filter(|path| {
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("run-"))
    });
    for folder in orphans.chain(runs) {
        let _ = fs::remove_dir_all(folder);
    }
}
