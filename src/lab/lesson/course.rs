//! This module enters the guided lesson, moves between its steps and leaves it. Each step has its own
//! `Session` (level, parameters and screen state), which is swapped with the user's own session while the
//! step is open.

use super::{Attempt, Feel, Lesson, Progress, STEPS};
use crate::analysis::diagnosis::Traits;
use crate::formats::{AnnotatedLevel, FormatError, Presets};
use crate::input::Action;
use crate::lab::session::Session;
use crate::lab::{Effect, Play, Purpose, Tuning};
use crate::sim::params::twin;

/// The learner's progress through the lesson, and the state of each step that they have opened.
#[derive(Default)]
pub struct Course {
    progress: Progress,
    /// The step that is open, and the user's own session, which is stored here until they leave the lesson.
    open: Option<(Lesson, Session)>,
    /// The steps that the learner has opened and then left. Each keeps its session, so that it can be
    /// resumed.
    left: Vec<(Lesson, Session)>,
}

impl Course {
    pub fn lesson(&self) -> Option<&Lesson> {
        self.open.as_ref().map(|(lesson, _)| lesson)
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    pub fn recall(&mut self, progress: Progress) {
        self.progress = progress;
    }

    /// Opens the step with this number, counted from 1. If `number` is `None`, opens the step that the
    /// learner was last on.
    pub fn begin(
        &mut self,
        number: Option<usize>,
        session: &mut Session,
        effects: &mut Vec<Effect>,
    ) {
        self.leave(session);
        let left_at = STEPS.iter().position(|step| step.id == self.progress.step).unwrap_or(0);
        let index = number.map_or(left_at, |number| number.clamp(1, STEPS.len()) - 1);
        let earlier = self.left.extract_if(.., |(lesson, _)| lesson.index == index).next();
        // Do not resume a step that uses the parameters that the learner has chosen so far. Restart it, since
        // other steps may have changed those parameters.
        let earlier = earlier.filter(|_| !matches!(STEPS[index].feel, Feel::Own));
        match earlier.map_or_else(|| self.new_step(index, &session.play), Ok) {
            Ok((lesson, mut other)) => {
                session.swap_with(&mut other);
                self.open = Some((lesson, other));
                self.progress.step = STEPS[index].id;
                effects.push(Effect::KeepProgress);
            }
            Err(error) => session.play.warn(error),
        }
    }

    fn new_step(&self, index: usize, play: &Play) -> Result<(Lesson, Session), FormatError> {
        let step = &STEPS[index];
        let presets = Presets::only("lesson", step.params(&self.progress));
        let params = presets.first().params;
        let level = AnnotatedLevel::from_grid(step.map.trim_start())?;
        let tuning = Tuning::new(presets, "lesson", params);
        let mut session = Session::new(play.another(tuning, "lesson".into(), level)?);
        session.screen.select(step.sliders().next().unwrap_or_default());
        let before = *session.play.figures();
        Ok((Lesson { index, before, guess: None, judgement: None, learned: None }, session))
    }

    /// Goes back to the user's own session. The values that the learner chose in this step are added to their
    /// progress, unless the step was about fixing a deliberately broken character.
    pub fn leave(&mut self, session: &mut Session) {
        let Some((lesson, mut other)) = self.open.take() else { return };
        let numbers = session.play.tuning().numbers();
        let is_own = !matches!(lesson.step().feel, Feel::Broken(_));
        for param in numbers.tweaks().filter(|_| is_own) {
            if let Some(twin) = twin(param.key) {
                self.progress.numbers.remove(twin);
            }
            self.progress.numbers.insert(param.key.to_owned(), param.text(&numbers.own));
        }
        session.swap_with(&mut other);
        self.left.push((lesson, other));
    }

    /// Handles `action` during the lesson. Returns false if the rest of the lab should handle the action
    /// instead.
    pub fn act(
        &mut self,
        action: Action,
        session: &mut Session,
        effects: &mut Vec<Effect>,
    ) -> bool {
        let Some(lesson) = self.lesson() else { return false };
        let number = lesson.index + 1;
        match action {
            Action::Level(1) if lesson.is_last() => session.ask(Purpose::PresetName),
            Action::Save | Action::SaveAs => session.ask(Purpose::PresetName),
            Action::Level(steps) => {
                self.begin(Some(number.saturating_add_signed(steps as isize)), session, effects);
            }
            Action::Learn => {
                self.leave(session);
                effects.push(Effect::KeepProgress);
                let key = session.play.key_for(Action::Learn);
                session.play.say(format!("Press {key} to go back to step {number} of the lesson"));
            }
            _ if action.upsets_a_lesson() => {
                let text = session.play.with_keys(
                    "That command is off during the lesson. Press {learn} to leave the lesson",
                );
                session.play.say(text);
            }
            _ => return false,
        }
        true
    }

    /// Records the option at `index` as the learner's answer to the step's multiple-choice question. Returns
    /// false if the step has no such option.
    pub fn take_guess(&mut self, index: usize, play: &mut Play) -> bool {
        let Some((lesson, _)) = &mut self.open else { return false };
        let guess = lesson.step().guess.as_ref();
        let Some(said) = guess.and_then(|guess| guess.options().get(index).copied()) else {
            return false;
        };
        // Only the first answer counts. For a later answer, still return true, so that the digit key does not
        // trigger its usual action of zooming.
        let Some(guess) = lesson.open_guess(play) else { return true };
        lesson.guess = Some(index);
        lesson.judgement = guess.judge_complaint(index, Traits::of(play.controller()));
        if lesson.judgement.is_none() {
            play.say(format!("Your prediction is “{said}”. Now try it and see"));
        }
        true
    }

    pub fn note_attempt(&mut self, attempt: Attempt, play: &mut Play) {
        let Some((lesson, _)) = &mut self.open else { return };
        match attempt {
            Attempt::NotYet => {}
            Attempt::WithoutChange(change) => {
                let again = play.key_for(Action::Respawn);
                play.say(format!("First: {change}. Then press {again} to try again"));
            }
            Attempt::Done { learned } => {
                let guessed = lesson.step().guess.as_ref().zip(lesson.guess);
                let figures = [&lesson.before, play.figures()];
                lesson.judgement =
                    guessed.and_then(|(guess, chosen)| guess.judge_figure(chosen, figures));
                lesson.learned = Some(learned);
                self.progress.done.insert(lesson.step().id);
                play.clear_notice();
            }
        }
    }

    /// Leaves the lesson and applies the parameters that the learner chose in it, ready to be saved as the
    /// preset `name`.
    pub fn finish(
        &mut self,
        name: &str,
        session: &mut Session,
        effects: &mut Vec<Effect>,
    ) -> Result<(), FormatError> {
        if let Some((_, own)) = &self.open {
            own.play.tuning().check_name_is_free(name)?;
        }
        self.leave(session);
        effects.push(Effect::KeepProgress);
        // Apply the parameters as a temporary override. They are then saved in the new preset, and the user's
        // own unsaved changes are not affected.
        let tuning = session.play.tuning().with_lent(self.progress.params());
        session.play.retune(tuning)
    }
}
