//! Going into the lesson, through its steps and out again.

use crate::analysis::diagnosis::Traits;
use crate::formats::{AnnotatedLevel, FormatError, Presets};
use crate::input::Action;
use crate::lab::lesson::{Deed, Feel, Lesson, Progress, STEPS};
use crate::lab::{Effect, Lab, Purpose, Session, Tuning};
use crate::sim::params::twin;

impl Lab {
    pub fn lesson(&self) -> Option<&Lesson> {
        self.lesson.as_deref()
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Takes in how far the lesson has got. Somebody who seems to be new gets a calm screen.
    pub fn recall(&mut self, progress: Progress) {
        self.progress = progress;
        let has_asked_for_more = self.linked.is_some()
            || self.tuning().has_tweaks()
            || !self.screen().selected().matters_most();
        if self.offers_lesson() && !has_asked_for_more {
            self.session.screen.start_calm();
        }
    }

    /// Whether this looks like somebody's first screen.
    pub fn offers_lesson(&self) -> bool {
        self.progress == Progress::default()
            && self.session.transport.address().level == "playground"
    }

    /// Opens the step with this number, from 1, or else the one that was left.
    pub fn begin_lesson(&mut self, number: Option<usize>) {
        self.leave_lesson();
        let left_at = STEPS.iter().position(|step| step.id == self.progress.step).unwrap_or(0);
        let index = number.map_or(left_at, |number| number.clamp(1, STEPS.len()) - 1);
        // A step with the learner's own feel starts anew, since other steps may have changed that feel.
        let is_this_step =
            |step: &mut Lesson| step.index == index && !matches!(step.step().feel, Feel::Own);
        let left = self.steps_left.extract_if(.., is_this_step).next();
        match left.map_or_else(|| self.new_step(index), Ok) {
            Ok(mut lesson) => {
                lesson.other = self.session.swap_for(lesson.other);
                self.lesson = Some(Box::new(lesson));
                self.progress.step = STEPS[index].id;
                self.effects.push(Effect::KeepProgress);
            }
            Err(error) => self.warn(error),
        }
    }

    fn new_step(&self, index: usize) -> Result<Lesson, FormatError> {
        let step = &STEPS[index];
        let presets = Presets::only("lesson", step.params(&self.progress));
        let params = presets.first().params;
        let level = AnnotatedLevel::from_grid(step.map.trim_start())?;
        let tuning = Tuning::new(presets, "lesson", params);
        let pad = self.session.transport.pad().clone();
        let mut session = Session::new(tuning, "lesson".into(), level, pad)?;
        session.screen.select(step.knobs().next().unwrap_or_default());
        let before = *session.in_play.figures();
        Ok(Lesson { other: session, index, before, guess: None, judgement: None, learned: None })
    }

    /// Goes back to the learner's own session. The numbers that they chose in this step are remembered.
    pub fn leave_lesson(&mut self) {
        let Some(mut lesson) = self.lesson.take() else { return };
        let numbers = self.session.tuning.numbers();
        let is_own = !matches!(lesson.step().feel, Feel::Broken(_));
        for param in numbers.tweaks().filter(|_| is_own) {
            if let Some(twin) = twin(param.key) {
                self.progress.numbers.remove(twin);
            }
            self.progress.numbers.insert(param.key.to_owned(), param.text(&numbers.own));
        }
        lesson.other = self.session.swap_for(lesson.other);
        self.steps_left.retain(|step| step.index != lesson.index);
        self.steps_left.push(*lesson);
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

    /// Says whether the step has a guess with an option at `index`. Only the first answer counts, but
    /// a second must not zoom the view, as that key does elsewhere.
    pub(super) fn take_guess(&mut self, index: usize) -> bool {
        let Some(lesson) = self.lesson() else { return false };
        let guess = lesson.step().guess.as_ref();
        let Some(said) = guess.and_then(|guess| guess.options().get(index).copied()) else {
            return false;
        };
        let Some(guess) = lesson.open_guess(self) else { return true };
        let judgement = guess.judge_complaint(index, Traits::of(self.controller()));
        if judgement.is_none() {
            self.say(format!("You say {said}. Try it, and see"));
        }
        if let Some(lesson) = &mut self.lesson {
            lesson.guess = Some(index);
            lesson.judgement = judgement;
        }
        true
    }

    /// Looks at the tick just played for what the step asks.
    pub(super) fn watch_learner(&mut self) {
        let Some(lesson) = self.lesson().filter(|lesson| lesson.learned.is_none()) else { return };
        let step = lesson.step();
        if !step.deed.0.is_done(self.timeline().past()) {
            return;
        }
        if lesson.has_change(self) {
            let learned = lesson.say(step.learned, self);
            let figures = [&lesson.before, self.session.in_play.figures()];
            let guessed = step.guess.as_ref().zip(lesson.guess);
            let judgement = guessed.and_then(|(guess, chosen)| guess.judge_figure(chosen, figures));
            if let Some(lesson) = &mut self.lesson {
                lesson.learned = Some(learned);
                lesson.judgement = judgement;
            }
            self.progress.done.insert(step.id);
            self.session.notices.clear();
        } else if let (Deed::ReachFlag, Some((_, change))) = (step.deed.0, step.change) {
            let again = self.key_for(Action::Respawn);
            self.say(format!("{change} first, and press {again} to try again"));
        }
    }

    /// Leaves the lesson, and saves the learner's feel as the preset `name`.
    pub(super) fn finish_lesson(&mut self, name: &str) -> Result<(), FormatError> {
        if let Some(lesson) = self.lesson() {
            lesson.other.tuning.check_name_is_free(name)?;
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
