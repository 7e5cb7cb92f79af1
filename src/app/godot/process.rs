//! Godot as a child process: talking to the harness, reading its errors, and ending it.

use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use serde_json::Value;
use tempfile::TempDir;

use super::Godot;
use super::copy;
use super::copy::USER_FOLDERS;
use crate::game::Source;
use crate::game::godot::Process;
use crate::system;

/// Starting Godot and loading the first scene may take this much longer than any other answer.
const START: Duration = Duration::from_secs(20);
const MOST_ERRORS: usize = 6;
/// No more than this is kept of a line, or of all that a short command prints.
const MOST_BYTES: u64 = 1 << 16;

/// The first few different errors that Godot has printed, each with its place.
#[derive(Clone, Default)]
pub struct Errors(Arc<Mutex<Vec<String>>>);

pub struct Harness {
    child: Child,
    scratch: TempDir,
    /// The way from the game's folder to the project.
    inside: PathBuf,
    /// A `user://` that is outside `scratch`.
    stray_data: Option<PathBuf>,
    requests: usize,
}

impl Errors {
    pub fn take(&self) -> Vec<String> {
        self.0.lock().map(|mut errors| std::mem::take(&mut *errors)).unwrap_or_default()
    }

    /// Reads until the end, so that a game which prints a lot is never held up.
    fn read_from(&self, output: impl Read) {
        let mut output = BufReader::new(output);
        let mut waiting: Option<String> = None;
        let mut bytes = Vec::new();
        while output
            .by_ref()
            .take(MOST_BYTES)
            .read_until(b'\n', &mut bytes)
            .is_ok_and(|length| length > 0)
        {
            let line = String::from_utf8_lossy(&bytes).trim().to_owned();
            bytes.clear();
            if let Some(error) = waiting.take() {
                // A place in Godot's own source is of no use to its user.
                let place = line.strip_prefix("at: ").filter(|place| place.contains("res://"));
                self.add(
                    place.map_or_else(|| error.clone(), |place| format!("{error} At {place}")),
                );
            }
            waiting = line.contains("ERROR: ").then_some(line);
        }
        if let Some(error) = waiting {
            self.add(error);
        }
    }

    /// An error in a script says more than one from the engine, so it takes the place of one.
    fn add(&self, error: String) {
        let Ok(mut errors) = self.0.lock() else { return };
        if !errors.contains(&error) {
            errors.push(error);
            errors.sort_by_key(|error| !error.starts_with("SCRIPT"));
            errors.truncate(MOST_ERRORS);
        }
    }
}

impl Harness {
    /// `command` runs the harness in the folder `project` of `scratch`.
    pub fn start(godot: &Godot, mut command: Command, scratch: TempDir) -> anyhow::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        system::give_own_group(&mut command);
        let mut child = command
            .spawn()
            .with_context(|| format!("cannot run {}", command.get_program().display()))?;
        if let Some(input) = &mut child.stdin {
            // The harness ends when this pipe closes, however feellab ends.
            let _ = input.write_all(b"feellab\n");
        }
        if let Some(output) = child.stderr.take() {
            let errors = godot.errors.clone();
            thread::spawn(move || errors.read_from(output));
        }
        let stray_data = godot
            .program
            .flatpak_data()
            .map(|data| data.join(USER_FOLDERS).join(run_name(&scratch)));
        Ok(Self {
            child,
            scratch,
            inside: godot.project.inside().to_owned(),
            stray_data,
            requests: 0,
        })
    }
}

impl Process for Harness {
    fn ask(&mut self, request: &Value, patience: Duration) -> anyhow::Result<Value> {
        let file = |ending: &str| self.scratch.path().join(format!("{}.{ending}", self.requests));
        let [draft, sent, reply] = ["draft", "request", "reply"].map(file);
        fs::write(&draft, request.to_string())?;
        fs::rename(draft, sent)?;
        let limit = patience + if self.requests < 2 { START } else { Duration::ZERO };
        self.requests += 1;
        let start = Instant::now();
        loop {
            if let Ok(text) = fs::read_to_string(&reply) {
                return serde_json::from_str(&text)
                    .context("the player's position is not a number");
            }
            if let Some(status) = self.child.try_wait()? {
                // Its last words may still be on their way.
                thread::sleep(Duration::from_millis(20));
                bail!(
                    "the game {}",
                    if status.success() || self.scratch.path().join("quit").exists() {
                        "quit".to_owned()
                    } else {
                        format!("ended with {status}")
                    }
                );
            }
            if start.elapsed() > limit {
                bail!("the game hung, and was stopped after {} s", limit.as_secs());
            }
            thread::sleep(Duration::from_micros(500));
        }
    }

    fn write(&mut self, source: &Source) -> anyhow::Result<()> {
        let path = source.path.strip_prefix(&self.inside)?;
        Ok(copy::write(
            &self.scratch.path().join("project"),
            path,
            &source.text,
            &run_name(&self.scratch),
        )?)
    }
}

impl Drop for Harness {
    fn drop(&mut self) {
        // A wrapper script may stand between us and Godot.
        system::end_group(&self.child);
        let _ = self.child.kill();
        let _ = self.child.wait();
        if let Some(folder) = &self.stray_data {
            let _ = fs::remove_dir_all(folder);
        }
    }
}

/// A name that no other run has.
pub fn run_name(scratch: &TempDir) -> String {
    scratch.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether a command worked, and the start of what it printed. `show_progress` is called meanwhile.
pub fn run_to_end(
    command: &mut Command,
    limit: Duration,
    show_progress: &dyn Fn(),
) -> anyhow::Result<(bool, String)> {
    let (mut reader, writer) = io::pipe()?;
    let spawned = command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn();
    // The command holds its ends of the pipe until it is given others.
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let name = command.get_program().display();
    let mut child = spawned.with_context(|| format!("cannot run {name}"))?;
    let (sender, printed) = std::sync::mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = reader.by_ref().take(MOST_BYTES).read_to_end(&mut bytes);
        let _ = sender.send(String::from_utf8_lossy(&bytes).into_owned());
        let _ = io::copy(&mut reader, &mut io::sink());
    });
    let start = Instant::now();
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok((
                status.success(),
                printed.recv_timeout(Duration::from_secs(1)).unwrap_or_default(),
            ));
        }
        if start.elapsed() > limit {
            let _ = child.kill();
            let _ = child.wait();
            bail!("{name} was stopped after {} s", limit.as_secs());
        }
        show_progress();
        thread::sleep(Duration::from_millis(5));
    }
}
