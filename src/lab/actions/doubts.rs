//! What the lab does with a report: it asks the question of an unsure room, one key for each answer, and
//! tells what a change in the game has done.

use crate::check::{Character, Question, Report};
use crate::game::PRESET;
use crate::game::drift::Stale;
use crate::import::ReadAs;
use crate::import::manifest::Answer;
use crate::lab::{Effect, Lab, Offer, Overlay};

impl Lab {
    pub fn set_chose_preset(&mut self, chose: bool) {
        self.chose_preset = chose;
    }

    /// Whose numbers are in play.
    pub(in crate::lab) fn character(&self) -> Character {
        let tuning = self.tuning();
        let is_untouched = tuning.name() == tuning.presets().first().name && !tuning.has_tweaks();
        match &self.stale {
            Some(stale) if tuning.name() == PRESET => Character::Stale(stale.clone()),
            _ if is_untouched && !self.chose_preset => {
                Character::Borrowed(tuning.name().to_owned())
            }
            _ => Character::Chosen,
        }
    }

    pub fn set_stale(&mut self, stale: Option<Stale>) {
        if stale != self.stale {
            if let Some(stale) = &stale {
                self.warn(format!(
                    "Since the capture, {stale}. `feellab capture` measures it again"
                ));
            }
            self.stale = stale;
            self.session.in_play.set_report(None);
        }
    }

    /// Says which of the game's numbers have changed. Their effect follows, if the room had a report `before`.
    pub fn hear_of_game(&mut self, changes: String, before: Option<Report>) {
        self.say(format!("Your game has changed: {changes}"));
        self.game_change =
            before.map(|before| (changes, before)).filter(|_| self.in_play().report().is_none());
    }

    pub(in crate::lab) fn take_report(&mut self, report: Report) {
        if let Some((changes, before)) = self.game_change.take()
            && let Some(effect) = report.change_since(&before, self.level_title())
        {
            self.say(format!("{changes}: {effect}"));
        }
        let is_free = self.screen().overlay().is_none()
            && self.editor().is_none()
            && self.transport().replay().is_none();
        let question =
            report.findings.first().and_then(|finding| finding.question()).filter(|_| is_free);
        let asking =
            question.map(|question| (self.transport().address().clone(), question.clone()));
        if let Some(asking) = asking.filter(|asking| !self.asked.contains(asking)) {
            self.session.screen.open(Overlay::Offer(Offer::Question(asking.1.clone())));
            self.asked.push(asking);
        }
        self.session.in_play.set_report(Some(report));
    }

    /// The question that is being asked.
    pub fn question(&self) -> Option<&Question> {
        let Overlay::Offer(Offer::Question(question)) = self.screen().overlay()? else {
            return None;
        };
        Some(question)
    }

    /// The answers to that question, which the keys from 1 give.
    pub fn replies(&self) -> Vec<(String, Answer)> {
        let Some(question) = self.question() else { return Vec::new() };
        let here = self.level().place(self.feet()).typed();
        let mut replies = vec![("yes".to_owned(), question.yes.clone())];
        match &question.yes {
            Answer::From(_) => replies.push(("where I stand".to_owned(), Answer::From(here))),
            Answer::To(_) => replies.push(("where I stand".to_owned(), Answer::To(here))),
            _ => {}
        }
        let reply =
            |other: ReadAs| (other.to_string(), Answer::Map(question.about.name.clone(), other));
        replies.extend(question.alternatives().map(reply));
        replies
    }

    /// Says whether there is an answer at `index`.
    pub(super) fn reply(&mut self, index: usize) -> bool {
        let Some((_, answer)) = self.replies().into_iter().nth(index) else { return false };
        let spawn = self.level().spawn_tile().map(|tiles| tiles as i32);
        if answer == Answer::To(self.level().place(spawn).typed()) {
            self.warn("The run starts here. Go to where the room ends first");
        } else {
            self.session.screen.take_overlay();
            self.effects.push(Effect::Reply(answer));
        }
        true
    }

    fn feet(&self) -> [i32; 2] {
        let state = &self.frame().state;
        [state.x, state.y + 0.01].map(|tiles| tiles as i32)
    }
}
