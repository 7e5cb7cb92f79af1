//! The threads that do blocking reads and writes, so that the main loop never blocks. All of them send their
//! messages to the main loop on one channel.

use std::io::{self, Write};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode};

use super::Ending;
use crate::system::{self, ConsoleKeys, Signal, System};

pub const HANG_UP: Ending = Ending::Signal(1);

pub enum Message {
    Input(Event, Duration),
    Written,
    /// Another process suspended this one, and this one has now been resumed.
    Continued,
    /// Another process has sent SIGTSTP, to ask this one to suspend itself.
    Stop,
    End(Ending),
}

/// Starts the thread that reads input events and timestamps them. The main loop cannot do this itself, since
/// `event::poll` can block for far longer than its time-out.
pub fn start_reader(sender: Sender<Message>, epoch: Instant) {
    thread::spawn(move || {
        let mut console = System::HERE.has_console().then(ConsoleKeys::default);
        while let Ok(mut events) = read() {
            let at = epoch.elapsed();
            if let Some(console) = &mut console {
                events = console.translate(events, at);
            }
            if events.into_iter().any(|event| sender.send(Message::Input(event, at)).is_err()) {
                return;
            }
        }
        let _ = sender.send(Message::End(HANG_UP));
    });
}

/// Reads the next event. If that event is Esc and another event is already waiting, both are returned, so
/// that they get the same timestamp. On a Windows console, all waiting events are returned together, so that
/// a paste can be recognised.
fn read() -> io::Result<Vec<Event>> {
    let mut events = vec![event::read()?];
    if events[0] == Event::Key(KeyCode::Esc.into()) && event::poll(Duration::ZERO)? {
        events.push(event::read()?);
    }
    while System::HERE.has_console() && event::poll(Duration::ZERO)? {
        events.push(event::read()?);
    }
    Ok(events)
}

/// Starts the thread that writes frames to the terminal. Standard output is line buffered, but a frame
/// contains no newline, so the buffering does not split a frame into several writes.
pub fn start_writer(sender: Sender<Message>) -> Sender<Vec<u8>> {
    let (output, frames) = mpsc::channel::<Vec<u8>>();
    thread::spawn(move || {
        for frame in frames {
            let mut stdout = io::stdout().lock();
            let written = stdout.write_all(&frame).and_then(|()| stdout.flush());
            let _ =
                sender.send(if written.is_ok() { Message::Written } else { Message::End(HANG_UP) });
        }
    });
    output
}

pub fn watch_signals(sender: Sender<Message>) -> io::Result<()> {
    system::watch_signals(move |signal| {
        let _ = sender.send(match signal {
            Signal::Continue => Message::Continued,
            Signal::Stop => Message::Stop,
            Signal::End(number) => Message::End(Ending::Signal(number)),
        });
    })
}
