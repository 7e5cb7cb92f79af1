//! Finding a Godot that is new enough, wherever people keep it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, bail, ensure};

use super::process::run_to_end;
use crate::app::settings_file;

/// Before this version, a key that the harness presses is never "just pressed".
const OLDEST: [u32; 2] = [4, 3];
const ON_PATH: [&str; 4] = ["godot4", "godot", "godot-mono", "godot4-mono"];
/// Folders that a download is left in or moved to. `~` is the home folder.
const FOLDERS: [&str; 8] = [
    "~/Downloads",
    "~/Desktop",
    "~/Applications",
    "~/bin",
    "~/.local/bin",
    "~",
    "/Applications",
    "/opt",
];
/// What such a folder may have: the program, the folder of its archive, or a macOS bundle.
const DOWNLOADS: [&str; 5] = [
    "Godot_v4*",
    "Godot_v4*/Godot_v4*",
    "[Gg]odot/Godot_v4*",
    "Godot*.app/Contents/MacOS/Godot",
    "Godot_v3*",
];
const INSTALLED: [&str; 6] = [
    "~/.local/share/flatpak/exports/bin/org.godotengine.Godot*",
    "/var/lib/flatpak/exports/bin/org.godotengine.Godot*",
    "~/.local/share/Steam/steamapps/common/Godot Engine/godot.*.tools.*",
    "~/.steam/steam/steamapps/common/Godot Engine/godot.*.tools.*",
    "~/Library/Application Support/Steam/steamapps/common/Godot Engine/Godot.app/Contents/MacOS/Godot",
    "C:/Program Files (x86)/Steam/steamapps/common/Godot Engine/godot.*.tools.*.exe",
];

#[derive(Clone)]
pub struct Program {
    pub path: PathBuf,
    /// As it prints it, such as `4.6.3.stable.mono`.
    pub version: String,
}

/// The Godot that was named, else that of `$GODOT4`, `$GODOT` or the settings, else the first good one
/// that is found. There is none only if no Godot at all is found.
pub fn find(named: Option<&Path>, needs_c_sharp: bool) -> anyhow::Result<Option<Program>> {
    if let Some(named) = named {
        let program = Program::at(named, needs_c_sharp)?;
        settings_file::remember_godot(&program.path)?;
        return Ok(Some(program));
    }
    let variables = ["GODOT4", "GODOT"].into_iter().filter_map(std::env::var_os);
    if let Some(path) = variables.map(PathBuf::from).find(|path| !path.as_os_str().is_empty()) {
        return Program::at(&path, needs_c_sharp).map(Some);
    }
    let on_path = ON_PATH.into_iter().filter_map(|name| which::which(name).ok());
    let remembered = settings_file::godot().filter(|path| path.exists());
    let mut refusal = None;
    for path in remembered.into_iter().chain(on_path).chain(kept_elsewhere()) {
        match Program::at(&path, needs_c_sharp) {
            Ok(program) => return Ok(Some(program)),
            Err(error) => refusal = refusal.or(Some(error)),
        }
    }
    refusal.map_or(Ok(None), Err)
}

/// Of several downloads in a folder, the newest version comes first.
fn kept_elsewhere() -> impl Iterator<Item = PathBuf> {
    let home = etcetera::home_dir().unwrap_or_default();
    let home = glob::Pattern::escape(&home.to_string_lossy());
    let downloads =
        DOWNLOADS.into_iter().flat_map(|name| FOLDERS.map(|folder| format!("{folder}/{name}")));
    let matches = move |pattern: String| {
        let paths = glob::glob(&pattern.replacen('~', &home, 1)).into_iter().flatten().flatten();
        let programs: Vec<_> = paths.filter(|path| which::which(path).is_ok()).collect();
        programs.into_iter().rev()
    };
    downloads.chain(INSTALLED.map(str::to_owned)).flat_map(matches)
}

impl Program {
    fn at(path: &Path, needs_c_sharp: bool) -> anyhow::Result<Self> {
        let in_bundle = path.join("Contents/MacOS/Godot");
        let path = if in_bundle.is_file() { &in_bundle } else { path };
        let path = which::which(path)
            .ok()
            .with_context(|| format!("{} is no program that can be run", path.display()))?;
        let path = std::path::absolute(path)?;
        let (_, printed) =
            run_to_end(Command::new(&path).arg("--version"), Duration::from_secs(60), &|| {})?;
        let numbers = |line: &str| {
            let mut parts = line.split('.').map(str::parse::<u32>);
            Some([parts.next()?.ok()?, parts.next()?.ok()?])
        };
        let Some((version, number)) =
            printed.lines().find_map(|line| Some((line.trim(), numbers(line)?)))
        else {
            bail!("{} is not Godot, as it prints no version", path.display());
        };
        let [major, minor] = OLDEST;
        ensure!(
            number >= OLDEST,
            "{} is Godot {}.{}, and this needs {major}.{minor} or later; --godot names another",
            path.display(),
            number[0],
            number[1]
        );
        ensure!(
            !needs_c_sharp || version.contains("mono"),
            "the project uses C#, but {} is a Godot without C# support; give the path of the .NET build with --godot",
            path.display()
        );
        Ok(Self { version: version.to_owned(), path })
    }

    /// The folder in which a Flatpak keeps its data, if it is one. A Flatpak takes no other.
    pub fn flatpak_data(&self) -> Option<PathBuf> {
        let id =
            self.path.file_name()?.to_str().filter(|name| name.starts_with("org.godotengine."))?;
        Some(etcetera::home_dir().ok()?.join(".var/app").join(id).join("data"))
    }

    /// A command that runs it with no window, and keeps all its data and settings in `home`.
    pub fn command(&self, project: &Path, home: &Path) -> Command {
        let mut command = Command::new(&self.path);
        command.arg("--path").arg(project);
        if self.flatpak_data().is_none() {
            let folders =
                ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "APPDATA", "LOCALAPPDATA"];
            command.envs(folders.map(|name| (name, home)));
            // Godot for macOS goes by the home folder alone.
            command.envs(cfg!(target_os = "macos").then_some(("HOME", home)));
        }
        command
    }
}
