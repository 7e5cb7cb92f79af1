//! Sets up the terminal, and does its input and output on two threads: one that reads and one that writes.
//! Neither thread can block the game loop. Neither thread is ever joined, since either may be blocked for
//! ever.

mod encoder;
mod link;
mod meter;
mod modes;
mod threads;

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use crossterm::event::Event;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

pub use encoder::Encoder;
pub use link::query;
pub use meter::Meter;
pub use modes::Modes;

use crate::input::{Rejoin, Sieve, Sifted};
use crate::lab::LinkReport;
use crate::system::{self, Stop, System};
use link::Link;
use threads::Message;

/// Why the lab stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Quit,
    /// The lab received the signal with this number. A terminal that has closed, or a failed write, counts as
    /// signal 1 (SIGHUP).
    Signal(u8),
    Panic(String),
}

/// What [`Terminal::wait`] returns.
pub enum Wake {
    /// An event, and when it was read.
    Input(Event, Duration),
    /// The deadline has passed, or the connection to the terminal is ready for another frame.
    Idle,
    /// Another process has asked the lab to suspend itself.
    Stop,
    End(Ending),
}

pub struct Terminal {
    modes: Modes,
    epoch: Instant,
    messages: Receiver<Message>,
    output: Sender<Vec<u8>>,
    writes_in_flight: usize,
    link: Link,
    sieve: Sieve,
    rejoin: Rejoin,
    ready: VecDeque<(Event, Duration)>,
    sends_releases: bool,
    encoder: Encoder,
}

/// Sets up the terminal, runs `body`, and then restores the terminal, even if `body` panics. The returned
/// `bool` is true if the last write to the terminal finished, which means that the caller can print to the
/// terminal.
pub fn run(
    modes: Modes,
    body: impl FnOnce(&mut Terminal) -> Ending,
) -> anyhow::Result<(Ending, bool)> {
    let (sender, messages) = mpsc::channel();
    let epoch = Instant::now();
    threads::watch_signals(sender.clone()).context("cannot watch for signals")?;
    let mut terminal = Terminal {
        modes,
        epoch,
        messages,
        output: threads::start_writer(sender.clone()),
        writes_in_flight: 0,
        link: Link::new(modes.queries && !System::HERE.has_console()),
        sieve: Sieve::default(),
        rejoin: Rejoin::default(),
        ready: VecDeque::new(),
        sends_releases: false,
        encoder: Encoder::new(Rect::ZERO),
    };
    terminal.enter().context("cannot set up the terminal")?;
    threads::start_reader(sender.clone(), epoch);

    // A panic's message would be printed on the alternate screen, and would vanish when the lab leaves that
    // screen. So store the message, and return it after the terminal is restored.
    panic::set_hook(Box::new(move |info| {
        drop(sender.send(Message::End(Ending::Panic(info.to_string()))));
    }));
    let ending =
        panic::catch_unwind(AssertUnwindSafe(|| body(&mut terminal))).unwrap_or_else(|_| {
            let mut endings = terminal.messages.try_iter().filter_map(|message| match message {
                Message::End(ending @ Ending::Panic(_)) => Some(ending),
                Message::Written => {
                    terminal.writes_in_flight -= 1;
                    None
                }
                _ => None,
            });
            endings.next().unwrap_or(Ending::Panic(String::new()))
        });
    drop(panic::take_hook());
    let patience =
        Duration::from_millis(if matches!(ending, Ending::Signal(_)) { 1500 } else { 3000 });
    Ok((ending, terminal.leave(patience)))
}

/// Returns an error if standard input or standard output is not a terminal. The error's message says what the
/// user can do instead.
pub fn require() -> anyhow::Result<()> {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        bail!(
            "this needs a terminal (over ssh, add -t). Without one, `feellab sim LEVEL SCRIPT` runs an input script"
        );
    }
    Ok(())
}

impl Terminal {
    pub fn now(&self) -> Duration {
        self.epoch.elapsed()
    }

    pub fn area(&self) -> Rect {
        self.encoder.area()
    }

    /// Waits until something happens, or until `deadline`.
    pub fn wait(&mut self, deadline: Duration) -> Wake {
        loop {
            if let Some((event, at)) = self.ready.pop_front() {
                return Wake::Input(event, at);
            }
            self.ask_if_needed();
            match self.messages.recv_timeout(deadline.saturating_sub(self.now())) {
                Ok(Message::Input(event, at)) => {
                    self.sends_releases |= event.is_key_release();
                    if let Event::Resize(width, height) = event {
                        self.resize(width, height);
                    }
                    let had_room = self.link.has_room(at);
                    let sifted = self.sieve.push(event, at);
                    self.take_in(sifted, at);
                    if !had_room && self.link.has_room(at) && self.ready.is_empty() {
                        return Wake::Idle;
                    }
                }
                Ok(Message::Written) => {
                    self.writes_in_flight -= 1;
                    return Wake::Idle;
                }
                Ok(Message::Continued) => {
                    // The terminal keeps its keyboard modes on a stack, and `resume` pushes the lab's modes
                    // again. So pop them first, or they would be on the stack twice.
                    self.write(self.modes.leaving(System::HERE).into_bytes());
                    return self.resume();
                }
                Ok(Message::Stop) => return Wake::Stop,
                Ok(Message::End(ending)) => return Wake::End(ending),
                // If the terminal is not the process's controlling terminal, no signal arrives when the
                // terminal closes. So check on each time-out whether it has closed.
                Err(_) if !io::stdout().is_terminal() => return Wake::End(threads::HANG_UP),
                Err(_) => {
                    let now = self.now();
                    let sifted = self.sieve.expire(now, self.link.is_answer_due(now));
                    self.take_in(sifted, now);
                    self.ready.extend(self.rejoin.expire(now).map(|event| (event, now)));
                    if self.ready.is_empty() {
                        return Wake::Idle;
                    }
                }
            }
        }
    }

    fn take_in(&mut self, sifted: Vec<Sifted>, now: Duration) {
        for sifted in sifted {
            match sifted {
                Sifted::Receipt(number) => self.link.receipt(now, number),
                Sifted::Event(event, at) => {
                    let certain = self.rejoin.push(event, at);
                    self.ready.extend(certain.into_iter().map(|event| (event, now)));
                }
            }
        }
    }

    fn ask_if_needed(&mut self) {
        if let Some(number) = self.link.question(self.now()) {
            self.write(query(number));
        }
    }

    /// Whether earlier frames are still on their way to the terminal. While this is true, new frames are
    /// skipped and never queued.
    pub fn is_busy(&self) -> bool {
        self.writes_in_flight > 0 || !self.link.has_room(self.now())
    }

    /// Counts one tick of play, and returns a report on the connection to the terminal, with its round-trip
    /// time and frame rate.
    pub fn tick(&mut self, now: Duration, tick_rate: u32) -> LinkReport {
        self.link.tick(now, tick_rate)
    }

    /// Draws a frame with `view`, and sends the terminal only the parts that differ from what is already on
    /// screen.
    pub fn draw(&mut self, view: impl FnOnce(&mut Buffer) -> Vec<Rect>) {
        let mut frame = self.encoder.frame(view);
        let now = self.now();
        let padding = self.link.probe(now).saturating_sub(frame.len());
        frame.extend(self.encoder.padding(padding));
        frame.extend(self.link.frame(now, frame.len()).map(query).unwrap_or_default());
        self.write(frame);
    }

    fn write(&mut self, bytes: Vec<u8>) {
        if !bytes.is_empty() && self.output.send(bytes).is_ok() {
            self.writes_in_flight += 1;
        }
    }

    fn resize(&mut self, width: u16, height: u16) {
        self.encoder = Encoder::new(Rect::new(0, 0, width.min(1000), height.min(500)));
    }

    fn enter(&mut self) -> io::Result<()> {
        let (width, height) = crossterm::terminal::size()?;
        system::enter_console(self.modes.mouse)?;
        self.write(self.modes.entering(System::HERE).into_bytes());
        self.ask_if_needed();
        self.resize(width, height);
        Ok(())
    }

    /// Restores the terminal. Returns true if every write to the terminal finished before the time-out,
    /// `patience`.
    fn leave(&mut self, patience: Duration) -> bool {
        self.write(self.modes.leaving(System::HERE).into_bytes());
        // The terminal may still send answers to the lab's queries, and the release event for the quit key.
        // Read that input here, so that it does not reach the shell.
        if let Some(number) = self.link.last_question(self.now()) {
            self.write(query(number));
        }
        let deadline = self.now() + patience;
        let mut linger =
            self.now() + Duration::from_millis(if self.sends_releases { 150 } else { 0 });
        loop {
            let now = self.now();
            let is_waiting = self.writes_in_flight > 0 || self.link.is_answer_due(now);
            if now >= deadline || (!is_waiting && now >= linger) {
                break;
            }
            match self.messages.recv_timeout(Duration::from_millis(10)) {
                Ok(Message::Written) => self.writes_in_flight -= 1,
                Ok(Message::Input(event, at)) if event.is_key_release() => linger = at,
                Ok(Message::Input(event, at)) => {
                    let sifted = self.sieve.push(event, at);
                    self.take_in(sifted, at);
                }
                Ok(Message::End(_)) => break,
                Ok(Message::Continued | Message::Stop) | Err(_) => {}
            }
        }
        self.ready.clear();
        system::leave_console(self.modes.mouse);
        self.writes_in_flight == 0
    }

    /// Suspends the process as Ctrl-Z does in a shell, and sets the terminal up again when it is resumed.
    pub fn suspend(&mut self, stop: Stop) {
        self.leave(Duration::from_secs(3));
        system::stop(stop);
        self.resume();
    }

    /// Sets the terminal up again after the process was suspended, since another program may have changed the
    /// terminal's modes. Keys may also have been released in that time, so this returns a `FocusLost` event.
    fn resume(&mut self) -> Wake {
        system::leave_console(self.modes.mouse);
        match self.enter() {
            Ok(()) => Wake::Input(Event::FocusLost, self.now()),
            Err(_) => Wake::End(threads::HANG_UP),
        }
    }
}
