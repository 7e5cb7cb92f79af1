//! A question that the learner answers before making a change. The right answer is not stored: it is measured.

use crate::analysis::diagnosis::{Traits, complaints};
use crate::analysis::measure::{Figure, Figures};

pub enum Guess {
    /// Will the change make a figure larger or smaller, or leave it the same? `words` are the options for
    /// larger and smaller.
    Figure { question: &'static str, figure: &'static Figure, words: [&'static str; 2] },
    /// Which of these complaints a character has.
    Complaint([&'static str; 3]),
}

impl Guess {
    pub fn question(&self) -> String {
        match self {
            Self::Figure { question, .. } => format!("Predict first. {question}…"),
            Self::Complaint(_) => "What is wrong with it? Press a number".to_owned(),
        }
    }

    pub fn options(&self) -> [&'static str; 3] {
        match *self {
            Self::Figure { words: [more, less], .. } => [more, less, "the same"],
            Self::Complaint(names) => names,
        }
    }

    /// Says whether the option at `chosen` was right, given the figures before and after the change.
    pub fn judge_figure(&self, chosen: usize, [before, after]: [&Figures; 2]) -> Option<String> {
        let Self::Figure { figure, .. } = self else { return None };
        let truth = match () {
            () if figure.number(before) == figure.number(after) => 2,
            () if (figure.read)(after) > (figure.read)(before) => 0,
            () => 1,
        };
        let [said, is] = [chosen, truth].map(|index| self.options()[index]);
        Some(if said == is {
            format!("As you said, it is {is}.")
        } else {
            format!("You said {said}, but it is {is}.")
        })
    }

    /// Whether a character with these traits has the complaint at `chosen`.
    pub fn judge_complaint(&self, chosen: usize, traits: Traits) -> Option<String> {
        let Self::Complaint(names) = self else { return None };
        let said = names[chosen];
        let is_right = complaints(traits).any(|complaint| complaint.name == said);
        Some(if is_right { "Yes.".to_owned() } else { format!("Not {said}.") })
    }
}
