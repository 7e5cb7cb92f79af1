//! Going into the lesson, through its steps and out again.

use std::mem;

use crate::formats::{AnnotatedLevel, FormatError, Presets};
use crate::input::Action;
use crate::lab::lesson::{Deed, Lesson, Progress, STEPS};
use crate::lab::{Effect, Lab, Purpose, Tuning};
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
        self.progress == Progress::default() && self.transport.address().level == "playground"
    }

    /// Opens the step with this number, from 1, or else the one that was left.
    pub fn begin_lesson(&mut self, number: Option<usize>) {
        self.leave_lesson();
        let index = number.unwrap_or(self.progress.step).clamp(1, STEPS.len()) - 1;
        match self.lab_for(index) {
            Ok(inner) => {
                let before = *inner.in_play.figures();
                let mut outer = mem::replace(self, inner);
                self.take_over_from(&mut outer);
                self.lesson = Some(Box::new(Lesson { outer, index, before, learned: None }));
                self.progress.step = index + 1;
                self.effects.push(Effect::KeepProgress);
            }
            Err(error) => self.warn(error),
        }
    }

    fn lab_for(&self, index: usize) -> Result<Self, FormatError> {
        let step = &STEPS[index];
        let presets = Presets::only("lesson", step.params(&self.progress));
        let params = presets.first().params;
        let level = AnnotatedLevel::from_grid(step.map.trim_start())?;
        let (settings, pad) = (self.settings.clone(), self.transport.pad().clone());
        let mut lab = Self::new(
            Tuning::new(presets, "lesson", params),
            "lesson".into(),
            level,
            settings,
            pad,
        )?;
        lab.screen.select(step.knobs().next().unwrap_or_default());
        Ok(lab)
    }

    /// Takes what belongs to the user and the terminal, and not to one lab.
    fn take_over_from(&mut self, other: &mut Self) {
        self.settings = other.settings.clone();
        self.progress = other.progress.clone();
        self.alphabet = other.alphabet;
        self.effects = mem::take(&mut other.effects);
        other.screen.set_chase(None);
        self.transport.take_keyboard(&mut other.transport);
    }

    /// Goes back to the learner's own lab. The numbers that they chose in this step are remembered.
    pub fn leave_lesson(&mut self) {
        let Some(lesson) = self.lesson.take() else { return };
        let numbers = self.tuning.numbers();
        for param in numbers.tweaks() {
            if let Some(twin) = twin(param.key) {
                self.progress.numbers.remove(twin);
            }
            self.progress.numbers.insert(param.key.to_owned(), param.text(&numbers.own));
        }
        let mut inner = mem::replace(self, lesson.outer);
        self.take_over_from(&mut inner);
    }

    /// Does what `action` means in the lesson, and says whether that is all that it does.
    pub(super) fn act_in_lesson(&mut self, action: Action) -> bool {
        let Some(lesson) = self.lesson() else { return false };
        let number = lesson.index + 1;
        match action {
            Action::Level(1) if lesson.is_last() => self.ask(Purpose::PresetName),
            Action::Save | Action::SaveAs => self.ask(Purpose::PresetName),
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
        let (step, number) = (lesson.step(), lesson.index + 1);
        if !step.deed.0.is_done(self.timeline().past()) {
            return;
        }
        if lesson.has_change(self) {
            let learned = lesson.say(step.learned, self);
            self.lesson.iter_mut().for_each(|lesson| lesson.learned = Some(learned.clone()));
            self.progress.done.insert(number);
            self.notices.clear();
        } else if step.deed.0 == Deed::ReachFlag {
            let again = self.key_for(Action::Respawn);
            self.say(format!("Now change the slider, and press {again} to try again"));
        }
    }

    /// Leaves the lesson, and saves the learner's feel as the preset `name`.
    pub(super) fn finish_lesson(&mut self, name: &str) -> Result<(), FormatError> {
        if let Some(lesson) = self.lesson() {
            lesson.outer.tuning.check_name_is_free(name)?;
        }
        self.leave_lesson();
        self.effects.push(Effect::KeepProgress);
        let params = self.progress.params();
        // Lent numbers go into a new preset and leave the tweaks alone.
        self.retune(self.tuning.with_lent(params))?;
        self.effects.push(Effect::SaveAs(name.to_owned()));
        Ok(())
    }
}
