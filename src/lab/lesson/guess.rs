//! A multiple-choice question that the learner answers before changing a parameter. The right answer is not
//! stored. It comes from measuring the player's movement.

use crate::analysis::diagnosis::{Traits, complaints};
use crate::analysis::measure::{Figure, Figures};

pub enum Guess {
    /// Asks whether the change will make a measurement, such as jump height, larger, smaller or the same.
    /// `words` holds the labels of the "larger" and "smaller" options.
    Figure { question: &'static str, figure: &'static Figure, words: [&'static str; 2] },
    /// Asks which of these three problems, such as "floaty", the player's movement has.
    Complaint([&'static str; 3]),
}

impl Guess {
    pub fn question(&self) -> String {
        match self {
            Self::Figure { question, .. } => format!("Predict first. {question}…"),
            Self::Complaint(_) => "What is wrong with this character? Press a number".to_owned(),
        }
    }

    pub fn options(&self) -> [&'static str; 3] {
        match *self {
            Self::Figure { words: [more, less], .. } => [more, less, "the same"],
            Self::Complaint(names) => names,
        }
    }

    /// Returns a sentence that tells the learner whether the option at `chosen` was right, judging by the
    /// measurements before and after the change.
    pub fn judge_figure(&self, chosen: usize, [before, after]: [&Figures; 2]) -> Option<String> {
        let Self::Figure { figure, .. } = self else { return None };
        let truth = match () {
            () if figure.number(before) == figure.number(after) => 2,
            () if (figure.read)(after) > (figure.read)(before) => 0,
            () => 1,
        };
        let [said, is] = [chosen, truth].map(|index| self.options()[index]);
        Some(if said == is {
            format!("You were right: it is {is}.")
        } else {
            format!("You predicted {said}, but it is {is}.")
        })
    }

    /// Returns a short reply that tells the learner whether movement with these `traits` really has the
    /// problem at index `chosen`.
    pub fn judge_complaint(&self, chosen: usize, traits: Traits) -> Option<String> {
        let Self::Complaint(names) = self else { return None };
        let said = names[chosen];
        let is_right = complaints(traits).any(|complaint| complaint.name == said);
        Some(if is_right { "Yes.".to_owned() } else { format!("No, not “{said}”.") })
    }
}
