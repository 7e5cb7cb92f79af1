//! What Windows does in place of the calls in `unix.rs`.

use std::fs::{File, Metadata};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::process::{Child, Command};

use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::{ansi_support, execute, terminal};

use super::{Signal, Stop};

pub fn enter_console(has_mouse: bool) -> io::Result<()> {
    // Asking also turns escape sequences on.
    if !ansi_support::supports_ansi() {
        return Err(io::Error::other(
            "this console takes no escape sequences; use Windows Terminal",
        ));
    }
    terminal::enable_raw_mode()?;
    if has_mouse {
        execute!(io::stdout(), EnableMouseCapture)?;
    }
    Ok(())
}

/// Capturing the mouse overwrote the whole input mode, Quick Edit included. Letting it go puts back the
/// mode of that moment, which was raw, so it comes first.
pub fn leave_console(has_mouse: bool) {
    if has_mouse {
        let _ = execute!(io::stdout(), DisableMouseCapture);
    }
    let _ = terminal::disable_raw_mode();
}

#[expect(clippy::unnecessary_wraps, reason = "it can fail on Unix")]
pub fn watch_signals(_hear: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
    Ok(())
}

/// There is no job to stop, so the lab plays on.
pub fn stop(_stop: Stop) {}

pub fn lower_thread_priority() {}

/// A new file takes its access rights from its folder, as the old one nearly always did.
pub fn can_stand_in(_new: &File, _old: &Metadata) -> bool {
    true
}

/// A folder cannot be locked.
pub fn is_locked_elsewhere(_folder: &File) -> bool {
    false
}

/// Opens or makes a file that no other process can claim until it is closed, or this process ends.
pub fn claim(path: &Path) -> Option<File> {
    File::options().append(true).create(true).share_mode(0).open(path).ok()
}

/// Windows keeps track of what a process has started without being asked.
pub fn give_own_group(_command: &mut Command) {}

/// Ends a child, and all that it has started. Godot's console program is only a wrapper.
pub fn end_group(child: &Child) {
    let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
}
