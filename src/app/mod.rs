//! The loop, and the lab's other effects on the world: polling files, and saving them.

mod applying;
pub mod files;
mod following;
pub mod game;
pub mod godot;
pub mod level_file;
pub mod presets_file;
pub mod progress;
mod recorder;
mod replies;
mod round;
mod saving;
mod saving_level;
mod schedule;
pub mod settings_file;
mod switching;
#[cfg(test)]
mod tests;
mod unsaved;
mod walk;
pub mod watch;
mod worker;
pub mod workspace;

use std::path::PathBuf;
use std::time::Duration;

use crossterm::event::Event;
use ratatui::layout::{Position, Rect};

pub use applying::Applying;
pub use recorder::Recorder;
pub use round::Round;
pub use saving::mention_rescued_files;
pub use unsaved::Unsaved;

use crate::formats::Script;
use crate::lab::{Effect, Lab, Offer, Overlay, Pointer};
use crate::system::Stop;
use crate::terminal::{Ending, Terminal, Wake};
use crate::ui::{self, Window};
use level_file::LevelFile;
use presets_file::PresetsFile;
use schedule::{Schedule, Status};
use watch::Watch;
use worker::Worker;

/// The lab, and the files behind it.
pub struct App {
    pub lab: Lab,
    pub presets: Watched<PresetsFile>,
    pub level: Watched<LevelFile>,
    pub round: Round,
    /// The folder of the user's game. It is empty for the current one.
    pub game: Watched<PathBuf>,
    pub replay: Option<Watched<PathBuf>>,
    pub settings_path: Option<PathBuf>,
    pub recorder: Option<Recorder>,
    /// The levels that the picker shows.
    pub listed: Vec<LevelFile>,
    pub applying: Applying,
    pub unsaved: Unsaved,
}

pub struct Watched<T> {
    pub file: T,
    pub watch: Watch,
}

impl App {
    pub fn run(&mut self, terminal: &mut Terminal) -> Ending {
        let mut schedule = Schedule::new(terminal.now());
        let mut worker = Worker::start();
        let mut deadline = Duration::ZERO;
        self.watch_rooms();
        let mut window = Window::on(&self.lab, terminal.area());
        loop {
            let wake = terminal.wait(deadline);
            // Ticks that were due before an event are played before it.
            let now = if let Wake::Input(_, at) = wake { at } else { terminal.now() };
            while let Some(due) = schedule.due_tick(now, self.status(terminal)) {
                if !self.lab.transport().is_paused() {
                    let report = terminal.tick(due, self.lab.controller().tick_rate());
                    self.lab.hear_of_link(report);
                }
                self.lab.tick(due, window.pointer_x());
                window.follow(&self.lab, terminal.area());
                #[cfg(debug_assertions)]
                self.panic_on_request();
            }
            match wake {
                Wake::End(ending) => return ending,
                Wake::Stop => self.suspend(terminal, Stop::Process),
                Wake::Input(event, at) => self.input(&event, at, &mut window, terminal.area()),
                Wake::Idle => {
                    if schedule.should_draw(now, self.status(terminal)) {
                        terminal.draw(|buffer| ui::draw(&self.lab, &window, buffer));
                    }
                    if schedule.should_poll(now) {
                        let cells = window.track_cells(&self.lab, terminal.area());
                        if self.poll(now) | worker.serve(&mut self.lab, cells) {
                            window.follow(&self.lab, terminal.area());
                            schedule.after_change();
                        }
                    }
                    deadline = schedule.deadline(self.status(terminal));
                    continue;
                }
            }
            if let Some(ending) = self.carry_out_effects(terminal) {
                return ending;
            }
            window.follow(&self.lab, terminal.area());
            schedule.after_input(self.status(terminal));
            // Any events still waiting come before the next frame.
            deadline = Duration::ZERO;
        }
    }

    fn status(&self, terminal: &Terminal) -> Status {
        Status {
            is_paused: self.lab.transport().is_paused(),
            is_line_free: !terminal.is_busy(),
            fps: self.lab.fps(),
            tick_rate: self.lab.controller().tick_rate(),
        }
    }

    fn input(&mut self, event: &Event, at: Duration, window: &mut Window, area: Rect) {
        let lab = &mut self.lab;
        match event {
            Event::Key(key) => lab.key(*key, at),
            Event::Mouse(mouse) => {
                if let Some(pointer) =
                    window.point(lab, area, Position::new(mouse.column, mouse.row))
                {
                    lab.mouse(
                        mouse.kind,
                        Pointer { is_modified: !mouse.modifiers.is_empty(), ..pointer },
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
        for effect in self.lab.take_effects() {
            match effect {
                Effect::Save => self.save(None),
                Effect::SaveAs(name) => self.save(Some(&name)),
                Effect::SaveRun => self.or_warn(Self::save_run),
                Effect::SwitchLevel(direction) => self.or_warn(|app| app.switch_level(direction)),
                Effect::ListLevels(scope) => self.list_levels(scope),
                Effect::OpenLevel(index) => self.or_warn(|app| app.pick_level(index)),
                Effect::StartWith(preset) => self.or_warn(|app| app.start_with(&preset)),
                Effect::Reply(reply) => self.or_warn(|app| app.keep_reply(&reply)),
                Effect::PreviewApply => self.preview_apply(),
                Effect::WriteApply => self.or_warn(Self::write_apply),
                Effect::KeepProgress => self.or_warn(|app| progress::keep(app.lab.progress())),
                Effect::ForgetOldTweaks => {
                    self.or_warn(|app| app.keep_unsaved().map(|()| app.unsaved.forget_old()));
                }
                Effect::Suspend => self.suspend(terminal, Stop::Job),
                Effect::Quit => return Some(Ending::Quit),
            }
        }
        None
    }

    fn or_warn(&mut self, work: impl FnOnce(&mut Self) -> anyhow::Result<()>) {
        if let Err(error) = work(self) {
            self.lab.warn(format!("{error:#}"));
        }
    }

    fn suspend(&mut self, terminal: &mut Terminal, stop: Stop) {
        self.or_warn(Self::flush_recording);
        terminal.suspend(stop);
        self.lab.lose_focus(terminal.now());
    }

    /// Whether the lesson or a blind comparison is playing numbers that are not the user's.
    fn has_other_numbers(&self) -> bool {
        self.lab.lesson().is_some() || self.lab.blind().is_some()
    }

    /// Reads the project's rooms again, so that the lab checks them as the numbers change.
    fn watch_rooms(&mut self) {
        self.lab.change(|play| play.watch_rooms(self.round.survey()));
    }

    /// Reloads the files that have changed, and says whether the screen may have.
    fn poll(&mut self, now: Duration) -> bool {
        // While other numbers are in play, a change to a file waits.
        let mut changed =
            !self.has_other_numbers() && (self.reload_changed_files(now) | self.hear_of_apply());
        let is_free = !self.has_other_numbers() && self.lab.screen().overlay().is_none();
        if let Some(text) = is_free.then(|| self.unsaved.offer_old()).flatten() {
            self.lab.show(Overlay::Offer(Offer::Restore(text)));
            changed = true;
        }
        if let Err(error) = self.keep_unsaved() {
            self.lab.warn(format!("{error:#}"));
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

    fn reload_changed_files(&mut self, now: Duration) -> bool {
        let mut changed = false;
        if self.presets.watch.has_changed(now) {
            self.reload_presets();
            changed = true;
        }
        if self.level.watch.has_changed(now) {
            self.reload_level();
            self.watch_rooms();
            changed = true;
        }
        // A room may have been given numbers of its own for the player.
        if self.game.watch.has_changed(now) || changed {
            self.or_warn(Self::follow_game);
            changed = true;
        }
        if let Some(Watched { file, watch }) = &mut self.replay
            && watch.has_changed(now)
        {
            let script = watch.read(file).and_then(|text| Script::parse(&text));
            self.lab.change(|play| play.reload_replay(&file.to_string_lossy(), script));
            changed = true;
        }
        changed
    }

    fn reload_level(&mut self) {
        let Watched { file, watch } = &mut self.level;
        let level = file.load(watch).map(|loaded| loaded.level);
        self.lab.change(|play| play.reload_level(&file.path.to_string_lossy(), level));
    }

    /// Returns whether any tweak gave way to the file.
    fn reload_presets(&mut self) -> bool {
        let Watched { file, watch } = &mut self.presets;
        let presets = file.reload(watch);
        self.lab.change(|play| play.reload_presets(&file.path.to_string_lossy(), presets))
    }

    /// During the lesson the user's own tweaks cannot change.
    fn keep_unsaved(&mut self) -> anyhow::Result<()> {
        if self.lab.lesson().is_some() {
            Ok(())
        } else {
            self.unsaved.keep(self.lab.unsaved_text())
        }
    }

    fn flush_recording(&mut self) -> anyhow::Result<()> {
        let recorder = self.recorder.as_mut().filter(|_| self.lab.lesson().is_none());
        recorder.map_or(Ok(()), |recorder| recorder.write(self.lab.recording()))
    }

    /// Lets the pty tests see what a panic does to the terminal.
    #[cfg(debug_assertions)]
    fn panic_on_request(&self) {
        assert!(
            self.lab.timeline().cursor() != 30 || std::env::var_os("FEELLAB_TEST_PANIC").is_none(),
            "as requested"
        );
    }
}
