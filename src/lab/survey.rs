//! What the route search has found out about the level under the numbers in play.

use std::sync::Arc;

use super::Lab;
use crate::analysis::route::{Reach, Verdict};
use crate::sim::Buttons;

/// Emptied whenever the numbers or the level change.
#[derive(Default)]
pub struct Survey {
    pub verdict: Option<Verdict>,
    pub reach: Option<Arc<Reach>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    Route,
    /// With the earlier answer to improve on, if there is one.
    Reach(Option<Arc<Reach>>),
}

pub enum Answer {
    Route(Verdict),
    Reach(Reach),
}

impl Lab {
    pub fn open_question(&self) -> Option<Question> {
        if self.survey.verdict.is_none() {
            Some(Question::Route)
        } else {
            let earlier = &self.survey.reach;
            (self.shows_reach && earlier.as_ref().is_none_or(|reach| !reach.is_final))
                .then(|| Question::Reach(earlier.clone()))
        }
    }

    pub fn take_answer(&mut self, answer: Answer) {
        match answer {
            Answer::Route(verdict) => self.survey.verdict = Some(verdict),
            Answer::Reach(reach) => self.survey.reach = Some(Arc::new(reach)),
        }
    }

    pub(super) fn toggle_reach(&mut self) {
        self.shows_reach = !self.shows_reach;
        self.say(if self.shows_reach {
            "Floors: ✓ reached by the search, × no way found, ? out of budget"
        } else {
            "Floor marks are off"
        });
    }

    pub(super) fn play_route(&mut self) {
        match &self.survey.verdict {
            Some(Verdict::Found(route)) => {
                let buttons = [&[Buttons::RESPAWN][..], &route.buttons].concat();
                self.replay_from_here("the route", buttons, false);
                self.say("Playing the route. Any move takes over");
            }
            Some(verdict) => self.warn(format!("Nothing to play: {verdict}")),
            None => self.say("Still looking for a route"),
        }
    }
}
