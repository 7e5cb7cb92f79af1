//! The real binary on a real pseudo-terminal, in a folder of its own.

use std::fs;
use std::io::{Read, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

pub const BINARY: &str = env!("CARGO_BIN_EXE_feellab");

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(20);

pub struct Session {
    folder: tempfile::TempDir,
    child: Box<dyn Child + Send + Sync>,
    master: Option<(Box<dyn MasterPty + Send>, Box<dyn Write + Send>)>,
    shared: Arc<Shared>,
    reader: Option<JoinHandle<()>>,
}

struct Shared {
    screen: Mutex<vt100::Parser>,
    bytes: Mutex<Vec<u8>>,
    is_stalled: AtomicBool,
    is_closing: AtomicBool,
}

/// Tests bring their own presets and level, since users edit the ones in the checkout.
pub const PRESETS: &str = "# mine\n[tight]\njump_height = 3.2 # tiles\n\n[low]\njump_height = 1\n";
pub const LEVEL: &str = "....P\n########################################\n";

impl Session {
    /// Plays `flat.txt` at 80 × 24, and waits for the first frame.
    pub fn play(args: &[&str]) -> Self {
        let session = Self::start(&[&[BINARY, "flat.txt"], args].concat(), &[], &[]);
        session.shows("keys:");
        session
    }

    pub fn start(command: &[&str], files: &[(&str, &str)], variables: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("presets.toml", PRESETS), ("flat.txt", LEVEL)].iter().chain(files) {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let pty = native_pty_system()
            .openpty(PtySize { rows: 24, cols: 80, ..PtySize::default() })
            .unwrap();
        let mut builder = CommandBuilder::from_argv(command.iter().map(Into::into).collect());
        builder.cwd(folder.path());
        builder.env_remove("NO_COLOR");
        // A lab that outlives its folder must not leave its unsaved tweaks for a real one to find.
        for name in ["HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "TMPDIR"] {
            builder.env(name, folder.path());
        }
        for (name, value) in variables {
            builder.env(name, value);
        }
        let child = pty.slave.spawn_command(builder).unwrap();
        let shared = Arc::new(Shared {
            screen: Mutex::new(vt100::Parser::new(cells(24), cells(80), 0)),
            bytes: Mutex::default(),
            is_stalled: false.into(),
            is_closing: false.into(),
        });
        let (source, theirs) = (pty.master.try_clone_reader().unwrap(), shared.clone());
        let reader = Some(thread::spawn(move || theirs.read(source)));
        let writer = pty.master.take_writer().unwrap();
        Self { folder, child, master: Some((pty.master, writer)), shared, reader }
    }

    pub fn send(&mut self, keys: &str) {
        self.master.as_mut().unwrap().1.write_all(keys.as_bytes()).unwrap();
    }

    /// The numbers of the queries for receipts so far.
    pub fn queries(&self) -> Vec<String> {
        let number = |rest: &str| Some(rest.split_once(";?\x07")?.0.to_owned());
        self.output().split("\x1b]4;").skip(1).filter_map(number).collect()
    }

    pub fn screen(&self) -> String {
        self.shared.screen.lock().unwrap().screen().contents()
    }

    pub fn output(&self) -> String {
        String::from_utf8_lossy(&self.shared.bytes.lock().unwrap()).into_owned()
    }

    pub fn bytes_read(&self) -> usize {
        self.shared.bytes.lock().unwrap().len()
    }

    #[track_caller]
    pub fn until(&self, what: &str, mut holds: impl FnMut(&Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(start.elapsed() < PATIENCE, "never saw {what}:\n{}", self.screen());
            thread::sleep(Duration::from_micros(250));
        }
    }

    #[track_caller]
    pub fn shows(&self, text: &str) {
        self.until(text, |session| session.screen().contains(text));
    }

    /// Whether `text` shows before a time. It paces keys that must come as a player's would.
    pub fn shows_by(&self, text: &str, deadline: Instant) -> bool {
        let shows = |session: &Self| session.screen().contains(text);
        self.until("time pass", |session| shows(session) || Instant::now() >= deadline);
        shows(self)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Saves as editors do, by renaming a new file over the old.
    pub fn save(&self, name: &str, text: &str) {
        fs::write(self.path("new"), text).unwrap();
        fs::rename(self.path("new"), self.path(name)).unwrap();
    }

    pub fn resize(&self, cols: u16, rows: u16) {
        self.shared.screen.lock().unwrap().screen_mut().set_size(cells(rows), cells(cols));
        self.master
            .as_ref()
            .unwrap()
            .0
            .resize(PtySize { rows, cols, ..PtySize::default() })
            .unwrap();
    }

    pub fn stall(&self, is_stalled: bool) {
        self.shared.is_stalled.store(is_stalled, Ordering::SeqCst);
    }

    pub fn id(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub fn signal(&self, name: &str) {
        signal(name, &self.id().to_string());
    }

    /// Closes our end, as a dropped connection does. The lab must be drawing, to wake the reader.
    pub fn hang_up(&mut self) {
        self.shared.is_closing.store(true, Ordering::SeqCst);
        self.reader.take().unwrap().join().unwrap();
        self.master = None;
    }

    #[track_caller]
    pub fn exit_code(&mut self) -> u32 {
        let start = Instant::now();
        loop {
            if let Some(status) = self.child.try_wait().unwrap() {
                self.stall(false);
                self.reader.take().map(JoinHandle::join);
                return status.exit_code();
            }
            assert!(start.elapsed() < PATIENCE, "it never ended:\n{}", self.screen());
            thread::sleep(Duration::from_millis(2));
        }
    }

    /// Whether lines are edited and echoed, as a shell expects to find them.
    pub fn is_cooked(&self) -> bool {
        let flags =
            format!("{:?}", self.master.as_ref().unwrap().0.get_termios().unwrap().local_flags);
        ["ICANON", "ECHO", "ISIG"]
            .iter()
            .all(|flag| flags.split(|c: char| !c.is_alphabetic()).any(|set| set == *flag))
    }

    #[track_caller]
    pub fn assert_restored(&self) {
        let output = self.output();
        let modes = ["1049", "1004", "2004", "1000", "1002", "1006"]
            .map(|mode| (format!("\x1b[?{mode}h"), format!("\x1b[?{mode}l")));
        let others =
            [("\x1b[?25l", "\x1b[?25h"), ("\x1b[?7l", "\x1b[?7h"), ("\x1b[>15u", "\x1b[<1u")];
        for (on, off) in modes.iter().map(|(on, off)| (on.as_str(), off.as_str())).chain(others) {
            assert!(output.rfind(on) <= output.rfind(off), "{on:?} is still in force");
        }
        assert!(
            output.rfind("\x1b[<1u") < output.rfind("\x1b[?1049l"),
            "flags go before the screen does"
        );
        assert_eq!(output.matches("\x1b[>15u").count(), output.matches("\x1b[<1u").count());
        assert!(self.is_cooked());
    }
}

pub fn signal(name: &str, process: &str) {
    let command = format!("kill -{name} {process}");
    assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
}

fn cells(count: u16) -> NonZero<u16> {
    NonZero::new(count).unwrap()
}

impl Shared {
    fn read(&self, mut source: Box<dyn Read + Send>) {
        let mut buffer = vec![0; 1 << 16];
        while !self.is_closing.load(Ordering::SeqCst) {
            if self.is_stalled.load(Ordering::SeqCst) {
                thread::sleep(Duration::from_millis(2));
                continue;
            }
            let Ok(count @ 1..) = source.read(&mut buffer) else { return };
            self.bytes.lock().unwrap().extend(&buffer[..count]);
            self.screen.lock().unwrap().process(&buffer[..count]);
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.stall(false);
        if matches!(self.child.try_wait(), Ok(None)) {
            let _ = self.child.kill();
        }
    }
}
