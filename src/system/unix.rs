//! The calls that only Unix has.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::{MetadataExt, fchown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::thread;

use rustix::fs::{FlockOperation, flock};
use rustix::process::{self, getpgrp, getpid, getsid, kill_current_process_group, kill_process};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;

use super::{Signal, Stop};

/// A terminal takes all its other modes as escape sequences.
pub fn enter_console(_has_mouse: bool) -> io::Result<()> {
    crossterm::terminal::enable_raw_mode()
}

/// After a hang-up this fails, and there is nothing left to restore.
pub fn leave_console(_has_mouse: bool) {
    let _ = crossterm::terminal::disable_raw_mode();
}

/// Starts a thread that tells `hear` of each signal.
pub fn watch_signals(hear: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGCONT, SIGTSTP])?;
    thread::spawn(move || {
        for signal in &mut signals {
            hear(match signal {
                SIGCONT => Signal::Continue,
                SIGTSTP => Signal::Stop,
                _ => Signal::End(signal as u8),
            });
        }
    });
    Ok(())
}

/// Returns when the process is continued. SIGTSTP is caught, so this uses SIGSTOP.
pub fn stop(stop: Stop) {
    let _ = match stop {
        Stop::Process => kill_process(getpid(), process::Signal::STOP),
        // With no shell to return to, nothing would ever continue the lab, so it plays on.
        Stop::Job if getsid(None) == Ok(getpgrp()) => Ok(()),
        Stop::Job => kill_current_process_group(process::Signal::STOP),
    };
}

/// Only on Linux does this apply to the one thread.
pub fn lower_thread_priority() {
    if cfg!(target_os = "linux") {
        let _ = process::nice(10);
    }
}

/// Gives `new` the owner of `old`, and says whether it can then take its place unnoticed.
pub fn can_stand_in(new: &File, old: &Metadata) -> bool {
    old.nlink() == 1 && fchown(new, Some(old.uid()), Some(old.gid())).is_ok()
}

/// Locks `folder` until it is closed, unless another process has.
pub fn is_locked_elsewhere(folder: &File) -> bool {
    flock(folder, FlockOperation::NonBlockingLockExclusive) == Err(rustix::io::Errno::WOULDBLOCK)
}

/// Opens or makes a file that no other process can claim until it is closed, or this process ends.
pub fn claim(path: &Path) -> Option<File> {
    let file = File::options().append(true).create(true).open(path).ok()?;
    (!is_locked_elsewhere(&file)).then_some(file)
}

/// Makes a command the leader of a group of processes, which can be ended together.
pub fn give_own_group(command: &mut Command) {
    command.process_group(0);
}

/// Ends a child that leads a group, and all that it has started.
pub fn end_group(child: &Child) {
    let _ = process::kill_process_group(process::Pid::from_child(child), process::Signal::KILL);
}
