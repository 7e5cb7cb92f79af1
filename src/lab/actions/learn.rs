//! Going into the lesson, through its steps and out again.

use crate::formats::{AnnotatedLevel, FormatError, Presets};
use crate::input::Action;
use crate::lab::lesson::{Deed, Lesson, Progress, STEPS};
use crate::lab::{Effect, Lab, Purpose, Session, Tuning};
use crate::sim::params::twin;

impl Lab {
    pub fn lesson(&self) -> Option<&Lesson> {
        self.lesson.as_deref()
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    pub fn recall(&mut self, progress: Progress) {
        self.progress = progress;
    }

    /// Whether this looks like somebody's first screen.
    pub fn offers_lesson(&self) -> bool {
        self.progress == Progress::default()
            && self.session.transport.address().level == "playground"
    }

    /// Opens the step with this number, from 1, or else the one that was left.
    pub fn begin_lesson(&mut self, number: Option<usize>) {
        self.leave_lesson();
        let index = number.unwrap_or(self.progress.step).clamp(1, STEPS.len()) - 1;
        match self.session_for(index) {
            Ok(step) => {
                let before = *step.in_play.figures();
                let own = self.session.swap_for(step);
                self.lesson = Some(Box::new(Lesson { own, index, before, learned: None }));
                self.progress.step = index + 1;
                self.effects.push(Effect::KeepProgress);
            }
            Err(error) => self.warn(error),
        }
    }

    fn session_for(&self, index: usize) -> Result<Session, FormatError> {
        let step = &STEPS[index];
        let presets = Presets::only("lesson", step.params(&self.progress));
        let params = presets.first().params;
        let level = AnnotatedLevel::from_grid(step.map.trim_start())?;
        let tuning = Tuning::new(presets, "lesson", params);
        let pad = self.session.transport.pad().clone();
        let mut session = Session::new(tuning, "lesson".into(), level, pad)?;
        session.screen.select(step.knobs().next().unwrap_or_default());
        Ok(session)
    }

    /// Goes back to the learner's own session. The numbers that they chose in this step are remembered.
    pub fn leave_lesson(&mut self) {
        let Some(lesson) = self.lesson.take() else { return };
        let numbers = self.session.tuning.numbers();
        for param in numbers.tweaks() {
            if let Some(twin) = twin(param.key) {
                self.progress.numbers.remove(twin);
            }
            self.progress.numbers.insert(param.key.to_owned(), param.text(&numbers.own));
        }
        self.session.swap_for(lesson.own);
    }

    /// Does what `action` means in the lesson, and says whether that is all that it does.
    pub(super) fn act_in_lesson(&mut self, action: Action) -> bool {
        let Some(lesson) = self.lesson() else { return false };
        let number = lesson.index + 1;
        match action {
            Action::Level(1) if lesson.is_last() => self.ask(Purpose::PresetName),
            Action::Save | Action::SaveAs => self.ask(Purpose::PresetName),
            Action::Apply => self.say("Leave the lesson to write to your game".to_owned()),
            Action::Level(steps) => {
                self.begin_lesson(Some(number.saturating_add_signed(steps as isize)));
            }
            Action::Learn => {
                self.leave_lesson();
                self.effects.push(Effect::KeepProgress);
                self.say(format!(
                    "{} goes back to step {number} of the lesson",
                    self.key_for(Action::Learn)
                ));
            }
            _ if action.upsets_a_lesson() => {
                self.say(format!(
                    "That is for after the lesson. {} leaves it",
                    self.key_for(Action::Learn)
                ));
            }
            _ => return false,
        }
        true
    }

    /// Looks at the tick just played for what the step asks.
    pub(super) fn watch_learner(&mut self) {
        let Some(lesson) = self.lesson().filter(|lesson| lesson.learned.is_none()) else { return };
        let step = lesson.step();
        let number = lesson.index + 1;
        if !step.deed.0.is_done(self.timeline().past()) {
            return;
        }
        if lesson.has_change(self) {
            let learned = lesson.say(step.learned, self);
            self.lesson.iter_mut().for_each(|lesson| lesson.learned = Some(learned.clone()));
            self.progress.done.insert(number);
            self.session.notices.clear();
        } else if step.deed.0 == Deed::ReachFlag {
            let again = self.key_for(Action::Respawn);
            self.say(format!("Now change the slider, and press {again} to try again"));
        }
    }

    /// Leaves the lesson, and saves the learner's feel as the preset `name`.
    pub(super) fn finish_lesson(&mut self, name: &str) -> Result<(), FormatError> {
        if let Some(lesson) = self.lesson() {
            lesson.own.tuning.check_name_is_free(name)?;
        }
        self.leave_lesson();
        self.effects.push(Effect::KeepProgress);
        let params = self.progress.params();
        // Lent numbers go into a new preset and leave the tweaks alone.
        self.retune(self.session.tuning.with_lent(params))?;
        self.effects.push(Effect::SaveAs(name.to_owned()));
        Ok(())
    }
}
