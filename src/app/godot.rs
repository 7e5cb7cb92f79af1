//! Running a scene in the user's own Godot.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::Context;
use wait_timeout::ChildExt;

const TIME_LIMIT: Duration = Duration::from_secs(90);

/// The Godot that was named, or else one from `$GODOT4`, `$GODOT` or the PATH.
pub fn find(named: Option<&Path>) -> Option<PathBuf> {
    let variables = ["GODOT4", "GODOT"]
        .into_iter()
        .filter_map(std::env::var_os)
        .filter(|value| !value.is_empty());
    let on_path = ["godot4", "godot"].into_iter().filter_map(|name| which::which(name).ok());
    named.map(Path::to_owned).into_iter().chain(variables.map(PathBuf::from)).chain(on_path).next()
}

/// Runs `scene` without a window and as fast as it will go. Returns all that it printed.
pub fn run(godot: &Path, project: &Path, scene: &str, tick_rate: u32) -> anyhow::Result<String> {
    // A pipe that nobody reads would stop a game that prints a lot.
    let mut log = tempfile::tempfile()?;
    let mut child = Command::new(godot)
        .args(["--headless", "--fixed-fps", &tick_rate.to_string(), "--path"])
        .arg(Path::new(".").join(project))
        .arg(scene)
        .stdin(Stdio::null())
        .stdout(log.try_clone()?)
        .stderr(log.try_clone()?)
        .spawn()
        .with_context(|| format!("cannot run {}", godot.display()))?;
    let has_ended = child.wait_timeout(TIME_LIMIT)?.is_some();
    if !has_ended {
        child.kill()?;
        child.wait()?;
    }
    let mut bytes = Vec::new();
    log.rewind()?;
    log.take(16 << 20).read_to_end(&mut bytes)?;
    let late = format!("ERROR: it was stopped after {} s\n", TIME_LIMIT.as_secs());
    Ok(String::from_utf8_lossy(&bytes).into_owned() + if has_ended { "" } else { &late })
}

/// The first few different errors in what Godot printed, each with its place, or else its last lines.
pub fn errors(output: &str) -> Vec<String> {
    let lines: Vec<_> = output.lines().map(str::trim).collect();
    let mut errors = Vec::new();
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| line.contains("ERROR")) {
        let place = lines.get(index + 1).filter(|next| next.starts_with("at:")).unwrap_or(&"");
        let error = format!("{line} {place}").trim_end().to_owned();
        if !errors.contains(&error) && errors.len() < 5 {
            errors.push(error);
        }
    }
    if errors.is_empty() {
        // Whatever stopped it said so last.
        errors.extend(lines.iter().rev().take(2).rev().map(ToString::to_string));
    }
    errors
}
