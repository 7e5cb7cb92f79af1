//! The level checker sometimes needs to ask about a level, such as where the level starts or ends. This
//! module shows that question and handles the user's answer.

use super::screen::Screen;
use super::session::Session;
use super::{Effect, Offer, Overlay, Play};
use crate::check::{Question, Report};
use crate::formats::script::Address;
use crate::import::ReadAs;
use crate::import::manifest::Answer;

/// The questions that have been asked about each level. None is asked twice.
#[derive(Default)]
pub struct Questions(Vec<(Address, Question)>);

impl Questions {
    /// Shows the question in `report`, if there is one. Nothing is asked while an overlay is open or a replay
    /// is loaded.
    pub fn ask(&mut self, report: &Report, play: &Play, screen: &mut Screen) {
        let Some(question) = report.findings.first().and_then(|finding| finding.question()) else {
            return;
        };
        let address = play.transport().address();
        let is_busy = screen.overlay().is_some() || play.transport().replay().is_some();
        if !is_busy && !self.0.iter().any(|(level, asked)| level == address && asked == question) {
            self.0.push((address.clone(), question.clone()));
            screen.open(Overlay::Offer(Offer::Question(question.clone())));
        }
    }
}

/// The possible answers to `question` and their labels, in the order of the number keys that select them.
pub fn replies(question: &Question, play: &Play) -> Vec<(String, Answer)> {
    let here = play.level().place(play.feet_tile()).typed();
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

/// Answers the question on screen with the option at `index`. Returns false if there is no such option.
pub fn reply(
    index: usize,
    Session { play, screen }: &mut Session,
    effects: &mut Vec<Effect>,
) -> bool {
    let replies = screen.question().map(|question| replies(question, play)).unwrap_or_default();
    let Some((_, answer)) = replies.into_iter().nth(index) else { return false };
    let spawn = play.level().spawn_tile().map(|tiles| tiles as i32);
    if answer == Answer::To(play.level().place(spawn).typed()) {
        play.warn("You are standing at the room's start. Go to its goal, and then answer");
    } else {
        screen.close_question();
        effects.push(Effect::Reply(answer));
    }
    true
}
