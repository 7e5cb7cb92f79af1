//! This module holds the state of the lab (the interactive sandbox), and applies the user's actions to that
//! state. The lab draws nothing, touches no file and does not know the size of the window. When it needs
//! outside work done, such as saving a file, it queues an [`Effect`].
//!
//! [`Lab`] does little itself. It passes each key press to the part that handles it: the [`Play`] (the level
//! being played), the level editor, the lesson, a blind comparison (an A/B test of two sets of parameters) or
//! an overlay such as the help. Each part keeps its own state.

pub mod blind;
pub mod editor;
mod feedback;
mod findings;
mod game;
mod ghost;
mod hints;
mod history;
mod jobs;
mod keys;
pub mod lesson;
mod link;
mod mouse;
mod notices;
mod outlook;
mod overlay;
pub mod picker;
mod play;
mod questions;
mod replay;
mod rooms;
mod screen;
mod session;
mod settings;
mod setup;
mod sliders;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod timeline;
mod toggles;
mod transport;
mod tuning;
mod turning;

use std::fmt::{Display, Write};

pub use editor::new_level;
pub use findings::{Findings, SideEffects};
pub use game::GameNews;
pub use jobs::{Answer, Job};
pub use link::LinkReport;
pub use mouse::{Pointer, UnderMouse};
pub use notices::{Source, Tone};
pub use outlook::Latest;
pub use overlay::{HelpPage, Offer, Overlay, Preview, Prompt, Purpose};
pub use play::{Draft, Play};
pub use questions::replies;
pub use screen::{Detail, Layer, View};
pub use settings::{CameraTuning, Glyphs, Picture, Preferences, Settings, Theme};
pub use setup::Setup;
pub use sliders::{Origin, Reading, Row, Slider};
pub use tuning::Tuning;

use crate::formats::script::Address;
use crate::formats::{AnnotatedLevel, FormatError, printable};
use crate::import::manifest;
use crate::input::{Action, Alphabet, Pad, Scope};
use crate::sim::{Controller, Frame};
use blind::{Blind, Comparisons, Side};
use editor::Editor;
use game::Game;
use jobs::Jobs;
use lesson::{Course, Lesson, Progress};
use mouse::Mouse;
use questions::Questions;
use screen::Screen;
use session::Session;
use timeline::Timeline;
use transport::Transport;

pub struct Lab {
    session: Session,
    editor: Editor,
    course: Course,
    comparisons: Comparisons,
    game: Game,
    questions: Questions,
    jobs: Jobs,
    preferences: Preferences,
    mouse: Mouse,
    alphabet: Alphabet,
    link: LinkReport,
    effects: Vec<Effect>,
}

/// A request for work that the lab cannot do itself, such as writing a file or quitting.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Save,
    SaveAs(String),
    SaveRun,
    SwitchLevel(i32),
    /// Load the available levels, and show them in a searchable list.
    ListLevels(Scope),
    /// Open the level at this index in the list that `ListLevels` loaded.
    OpenLevel(usize),
    /// Save this preset's name in the settings file, so that the lab starts with it next time.
    StartWith(String),
    /// The level checker asked a question about the level. Write the user's answer into `feellab.toml`.
    Reply(manifest::Answer),
    /// Work out the diff that would write the tuned values into the user's game, and show that diff.
    PreviewApply,
    /// Write the diff that was shown into the user's game.
    WriteApply,
    /// Save the user's progress in the lesson.
    KeepProgress,
    /// Delete the recovery file that an earlier, killed process left behind. The unsaved parameter changes in
    /// that file have now been restored.
    ForgetOldTweaks,
    Suspend,
    Quit,
}

/// Read-only access to the lab's state.
impl Lab {
    pub fn play(&self) -> &Play {
        &self.session.play
    }

    pub fn tuning(&self) -> &Tuning {
        self.play().tuning()
    }

    pub fn transport(&self) -> &Transport {
        self.play().transport()
    }

    pub fn timeline(&self) -> &Timeline {
        self.play().timeline()
    }

    /// The input, events and player state of the tick that is on screen.
    pub fn frame(&self) -> &Frame {
        self.timeline().frame()
    }

    pub fn controller(&self) -> &Controller {
        self.play().controller()
    }

    pub fn level(&self) -> &AnnotatedLevel {
        self.play().level()
    }

    pub fn screen(&self) -> &Screen {
        &self.session.screen
    }

    pub fn settings(&self) -> &Settings {
        &self.preferences.in_use
    }

    /// The editor, while it is open.
    pub fn editor(&self) -> Option<&Editor> {
        self.editor.is_open().then_some(&self.editor)
    }

    /// The step of the lesson that is open.
    pub fn lesson(&self) -> Option<&Lesson> {
        self.course.lesson()
    }

    pub fn progress(&self) -> &Progress {
        self.course.progress()
    }

    /// The blind comparison that is being played.
    pub fn blind(&self) -> Option<&Blind> {
        self.comparisons.under_way()
    }

    pub fn comparisons(&self) -> &Comparisons {
        &self.comparisons
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn findings(&self) -> Findings<'_> {
        Findings::of(self)
    }

    /// The name of the main key that is bound to `action`, for use in a message.
    pub fn key_for(&self, action: Action) -> String {
        self.play().key_for(action)
    }

    /// Returns every unsaved parameter change as TOML for `presets.toml`. Unsaved settings follow as TOML
    /// comments.
    pub fn unsaved_text(&self) -> String {
        let mut parts = self.play().unsaved_tables();
        for edit in self.preferences.unsaved() {
            let table = edit.snippet().trim_end().replace('\n', "\n# ");
            parts.push(format!("# For settings.toml:\n# {table}\n"));
        }
        parts.join("\n")
    }

    /// Returns the inputs played on this level as the text of a `.tas` replay file. The results of any blind
    /// comparisons follow as comments.
    pub fn recording(&self) -> String {
        let mut text = self.play().recording();
        for line in self.comparisons.log() {
            let _ = writeln!(text, "# blind: {}", printable(&line));
        }
        text
    }
}

/// Methods that the rest of the program calls to change the lab. Keys, the mouse and ticks are handled in
/// other files.
impl Lab {
    pub fn new(
        tuning: Tuning,
        address: Address,
        level: AnnotatedLevel,
        settings: Settings,
        pad: Pad,
    ) -> Result<Self, FormatError> {
        let play = Play::new(tuning, address, level, pad, settings.bindings.clone())?;
        Ok(Self {
            session: Session::new(play),
            editor: Editor::default(),
            course: Course::default(),
            comparisons: Comparisons::default(),
            game: Game::default(),
            questions: Questions::default(),
            jobs: Jobs::default(),
            preferences: Preferences::new(settings),
            mouse: Mouse::default(),
            alphabet: Alphabet::default(),
            link: LinkReport::default(),
            effects: Vec::new(),
        })
    }

    /// Sets up the first screen. Somebody who seems to be new sees only the main sliders.
    pub fn welcome(&mut self, progress: Progress) {
        self.course.recall(progress);
        self.session.introduce_level();
        let Session { play, screen } = &mut self.session;
        let wants_more = play.tuning().has_tweaks() || !screen.selected().matters_most();
        if self.course.progress().is_first_start(play) && !wants_more {
            screen.start_calm();
        }
    }

    pub fn say(&mut self, text: impl Display) {
        self.session.play.say(text);
    }

    pub fn warn(&mut self, text: impl Display) {
        self.session.play.warn(text);
    }

    pub fn show(&mut self, overlay: Overlay) {
        if let Overlay::Preview(_) = overlay {
            self.session.play.clear_notice();
        }
        self.session.screen.open(overlay);
    }

    /// Calls `change` on the [`Play`], and then updates the other parts of the lab. It is used after a file
    /// is saved or reloaded, for example.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut Play) -> T) -> T {
        self.split_drag();
        let outcome = change(&mut self.session.play);
        self.catch_up();
        outcome
    }

    pub fn preferences_mut(&mut self) -> &mut Preferences {
        &mut self.preferences
    }

    /// Switches to another level, and puts the player at its spawn.
    pub fn open_level(
        &mut self,
        address: Address,
        level: AnnotatedLevel,
    ) -> Result<(), FormatError> {
        self.session.play.open_level(address, level)?;
        self.editor.abandon();
        self.comparisons.forget(&mut self.session.screen);
        self.session.screen.close_question();
        self.session.introduce_level();
        if let Some(offer) = Offer::of_missing_moves(self.play()) {
            self.show(Overlay::Offer(offer));
        }
        self.catch_up();
        Ok(())
    }

    pub fn open_editor(&mut self) {
        self.editor.open(&mut self.session);
    }

    /// Opens the lesson step with this number, counted from 1. If `number` is `None`, opens the step that the
    /// user was last on.
    pub fn begin_lesson(&mut self, number: Option<usize>) {
        self.editor.close(&mut self.session.play);
        self.course.begin(number, &mut self.session, &mut self.effects);
    }

    /// Starts a blind comparison of two sets of parameters. Fails if, with either set, the player does not
    /// fit at the level's spawn.
    pub fn begin_blind(&mut self, sides: [Side; 2], seed: u64) -> Result<(), FormatError> {
        self.comparisons.begin(sides, seed, &mut self.editor, &mut self.session)
    }

    /// Leaves the lesson and ends any blind comparison, so that the user's own parameters are in use again.
    pub fn wind_up(&mut self) {
        self.course.leave(&mut self.session);
        self.comparisons.end(&mut self.session);
    }

    pub fn hear_of_game(&mut self, news: GameNews) {
        self.game.hear(news, &mut self.session);
        self.catch_up();
    }

    /// Caches the result of a background job that [`Findings::next_job`] asked for.
    pub fn hear_answer(&mut self, job: Job, answer: Answer) {
        self.jobs.insert(job, answer);
        self.catch_up();
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// Updates each part of the lab to reflect changes in the other parts. It is called after every event.
    fn catch_up(&mut self) {
        let happened = self.session.play.take_happenings();
        if happened.was_changed {
            self.session.screen.reveal(Detail::Results);
        }
        if happened.was_ticked {
            self.watch_tick();
        }
        self.editor.follow_map(&self.session.play);
        self.jobs.forget_old(self.session.play.setup(), &self.session.screen);
        if self.blind().is_some() {
            return;
        }
        let Session { play, screen } = &mut self.session;
        let character = self.game.character(play.tuning());
        play.update_rooms(&self.jobs, &character.once_tweaked());
        if let Ok(report) = self.jobs.final_report(play.setup().clone(), &character) {
            self.game.tell_effect(report, play);
            if !self.editor.is_open() {
                self.questions.ask(report, play, screen);
            }
        }
    }

    fn watch_tick(&mut self) {
        if let Some(lesson) = self.lesson() {
            let attempt = lesson.judge_attempt(self);
            self.course.note_attempt(attempt, &mut self.session.play);
        } else if self.blind().is_some() {
            self.comparisons.watch(&mut self.session.play);
        } else if self.frame().events.reached_goal {
            let seconds = self.controller().seconds(self.frame().state.clock);
            let next = self.key_for(Action::Level(1));
            self.say(format!(
                "You reached the goal in {seconds:.2} s. Press {next} for the next level"
            ));
        }
    }
}

/// Returns every item except the current one, in the order in which you would reach them by cycling from the
/// current item. A negative `direction` cycles backwards.
pub fn going_round<T>(
    mut items: Vec<T>,
    is_present: impl Fn(&T) -> bool,
    direction: i32,
) -> Vec<T> {
    if let Some(index) = items.iter().position(is_present) {
        items.rotate_left(index);
        items.remove(0);
    }
    if direction < 0 {
        items.reverse();
    }
    items
}
