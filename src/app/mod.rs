//! The loop, and the lab's other effects on the world: polling files, and saving them.

mod checker;
mod clock;
pub mod files;
pub mod library;
mod recorder;
mod saving;
pub mod watch;

use std::path::PathBuf;
use std::time::Duration;

use crossterm::event::Event;
use ratatui::layout::{Position, Rect};

pub use recorder::Recorder;
pub use saving::mention_rescued_files;

use crate::formats::Script;
use crate::lab::{Effect, Lab, View};
use crate::terminal::{Ending, Terminal, Wake};
use crate::ui::{self, Layout};
use checker::Checker;
use clock::{FrameCap, TickClock};
use library::{LevelFile, PresetsFile};
use watch::Watch;

/// How often files are checked. A change must hold for two checks, and is in play on the second.
const POLL: Duration = Duration::from_millis(30);

/// The lab, and the files behind it.
pub struct App {
    pub lab: Lab,
    pub presets: Watched<PresetsFile>,
    pub level: Watched<LevelFile>,
    /// The level that the lab was started on, which stays in the round of levels.
    pub first_level: LevelFile,
    pub replay: Option<Watched<PathBuf>>,
    pub settings_path: Option<PathBuf>,
    pub recorder: Option<Recorder>,
}

pub struct Watched<T> {
    pub file: T,
    pub watch: Watch,
}

impl App {
    pub fn run(&mut self, terminal: &mut Terminal) -> Ending {
        let mut clock = TickClock::starting(terminal.now());
        let mut cap = FrameCap::new(self.lab.settings.fps);
        let (mut next_poll, mut is_stale) = (Duration::ZERO, true);
        let mut checker = Checker::start();
        let mut deadline = Duration::ZERO;
        fit(&mut self.lab, terminal.area());
        loop {
            let wake = terminal.wait(deadline);
            // Ticks that were due before an event are played before it.
            let now = if let Wake::Input(_, at) = wake { at } else { terminal.now() };
            while let Some(due) = clock.due(now) {
                is_stale |= !self.lab.paused;
                self.lab.tick(due);
                #[cfg(debug_assertions)]
                self.panic_on_request();
            }
            match wake {
                Wake::End(ending) => return ending,
                Wake::Idle => {}
                Wake::Input(event, at) => {
                    self.input(&event, at, terminal.area());
                    if let Some(ending) = self.carry_out_effects(terminal) {
                        return ending;
                    }
                    fit(&mut self.lab, terminal.area());
                    // In play the next tick draws. Any events still waiting come first.
                    is_stale |= self.lab.paused;
                    deadline = Duration::ZERO;
                    continue;
                }
            }

            if is_stale && !terminal.is_busy() && cap.admit(now) {
                terminal.draw(|buffer| ui::draw(&self.lab, buffer));
                is_stale = false;
            }
            if now >= next_poll {
                is_stale |= self.poll(now);
                is_stale |= checker.serve(&mut self.lab);
                next_poll = now + POLL;
            }
            deadline = if self.lab.paused { next_poll } else { clock.next() };
            if is_stale && !terminal.is_busy() {
                deadline = deadline.min(cap.next());
            }
        }
    }

    fn input(&mut self, event: &Event, at: Duration, area: Rect) {
        let lab = &mut self.lab;
        match event {
            Event::Key(key) => lab.key(*key, at),
            Event::Mouse(mouse) => {
                if let Some(layout) = Layout::of(lab, area) {
                    let target = layout.target(lab, Position::new(mouse.column, mouse.row));
                    lab.mouse(
                        mouse.kind,
                        target,
                        mouse.column,
                        layout.along_slider(lab, mouse.column),
                        at,
                    );
                }
            }
            Event::Paste(text) => lab.paste(text),
            Event::FocusLost => lab.lose_focus(at),
            Event::FocusGained | Event::Resize(..) => {}
        }
    }

    fn carry_out_effects(&mut self, terminal: &mut Terminal) -> Option<Ending> {
        for effect in std::mem::take(&mut self.lab.effects) {
            let outcome = match effect {
                Effect::Save => self.save(),
                Effect::SaveAs(name) => self.save_as(&name),
                Effect::SaveRun => self.save_run(),
                Effect::SwitchLevel(direction) => self.switch_level(direction),
                Effect::Suspend => {
                    let flushed = self.flush_recording();
                    terminal.suspend();
                    self.lab.lose_focus(terminal.now());
                    flushed
                }
                Effect::Quit => return Some(Ending::Quit),
            };
            if let Err(error) = outcome {
                self.lab.warn(format!("{error:#}"));
            }
        }
        None
    }

    /// Reloads the files that have changed, and says whether the screen may have.
    fn poll(&mut self, now: Duration) -> bool {
        let mut changed = false;
        if self.presets.watch.has_changed(now) {
            self.reload_presets();
            changed = true;
        }
        if self.level.watch.has_changed(now) {
            let Watched { file, watch } = &mut self.level;
            self.lab.reload_level(
                &file.path.to_string_lossy(),
                file.load(watch).map(|loaded| loaded.level),
            );
            changed = true;
        }
        if let Some(Watched { file, watch }) = &mut self.replay
            && watch.has_changed(now)
        {
            let script = watch.read(file).and_then(|text| Script::parse(&text));
            self.lab.reload_replay(&file.to_string_lossy(), script);
            changed = true;
        }
        if self.recorder.as_mut().is_some_and(|recorder| recorder.is_due(now))
            && let Err(error) = self.flush_recording()
        {
            self.lab.warn(format!("{error:#}"));
            changed = true;
        }
        changed
    }

    fn reload_presets(&mut self) {
        let Watched { file, watch } = &mut self.presets;
        let presets = file.reload(watch);
        self.lab.reload_presets(&file.path.to_string_lossy(), presets);
    }

    fn flush_recording(&mut self) -> anyhow::Result<()> {
        self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.write(self.lab.recording()))
    }

    /// Opens the next level that loads, and says why any was passed over.
    fn switch_level(&mut self, direction: i32) -> anyhow::Result<()> {
        self.flush_recording()?;
        let mut passed_over = None;
        for file in self.level.file.others(&self.first_level, direction) {
            let mut watch = Watch::default();
            let opened = file
                .load(&mut watch)
                .and_then(|loaded| self.lab.open_level(file.name.clone(), loaded.level));
            if let Err(error) = opened {
                passed_over.get_or_insert(file.blame(error));
                continue;
            }
            (self.level, self.replay) = (Watched { file, watch }, None);
            if let Some(recorder) = &mut self.recorder {
                let path = recorder.start_next(self.lab.recording())?;
                self.lab.say(format!("Recording to {}", path.display()));
            }
            break;
        }
        passed_over
            .map_or(Ok(()), |error| Err(anyhow::Error::new(error).context("Passed over a level")))
    }

    /// Lets the pty tests see what a panic does to the terminal.
    #[cfg(debug_assertions)]
    fn panic_on_request(&self) {
        assert!(
            self.lab.timeline.cursor() != 30 || std::env::var_os("FEELLAB_TEST_PANIC").is_none(),
            "as requested"
        );
    }
}

/// Tells the lab how much of the level, the panel and the help a screen of this size shows.
pub fn fit(lab: &mut Lab, area: Rect) {
    if let Some(layout) = Layout::of(lab, area) {
        lab.panel_scroll = layout.panel_scroll(lab);
        lab.set_viewport(layout.viewport());
        if let View::Help { scroll } = lab.view {
            lab.view = View::Help { scroll: scroll.min(layout.help_overflow(lab)) };
        }
    }
}
