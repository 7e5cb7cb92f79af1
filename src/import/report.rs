//! What was made of a source, and how far that can be trusted.

use std::collections::BTreeMap;

use crate::formats::{About, Doubt};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// How often each thing was met.
    notes: BTreeMap<(Topic, String), usize>,
    doubts: Vec<Doubt>,
}

/// In order of how much doubt they cast on a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    GuessedSpawn,
    GuessedGoal,
    /// Left out, since its name was not understood.
    UnknownAndLeftOut,
    /// Taken as solid, though its name was not understood.
    UnknownAndSolid,
    /// Left out, and may matter in the game.
    Ignored,
    Assumed,
    Rounded,
    /// Left out as scenery.
    Skipped,
    Read,
}

impl Report {
    pub(super) fn add(&mut self, topic: Topic, text: impl Into<String>, count: usize) {
        if count > 0 {
            *self.notes.entry((topic, text.into())).or_default() += count;
        }
    }

    pub(super) fn note(&mut self, topic: Topic, text: impl Into<String>) {
        self.notes.insert((topic, text.into()), 1);
    }

    /// Takes back one count of a thing that has found a use after all.
    pub(super) fn withdraw(&mut self, text: &str) {
        for topic in [Topic::Ignored, Topic::UnknownAndLeftOut, Topic::Skipped] {
            let key = (topic, text.to_owned());
            if let Some(count) = self.notes.remove(&key) {
                return self.add(topic, text, count - 1);
            }
        }
    }

    pub(super) fn ask(&mut self, about: About, places: impl IntoIterator<Item = [i32; 2]>) {
        const MOST_MARKS: usize = 500;
        let index =
            self.doubts.iter().position(|doubt| doubt.about == about).unwrap_or_else(|| {
                self.doubts.push(Doubt { about, places: Vec::new() });
                self.doubts.len() - 1
            });
        let marks = &mut self.doubts[index].places;
        marks.extend(places.into_iter().take(MOST_MARKS - marks.len()));
    }

    /// Drops any question that is only about the thing at `place`.
    pub(super) fn settle(&mut self, place: [i32; 2]) {
        self.doubts.retain(|doubt| doubt.places != [place]);
    }

    pub fn doubts(&self) -> &[Doubt] {
        &self.doubts
    }

    /// Why the lack of a route may be the lab's fault, each to follow "no route, but".
    pub fn unknowns(&self) -> Vec<String> {
        let guesses = self.guessed().into_iter().map(|end| format!("the {end} is a guess"));
        let lists = [
            (self.ignored(), "what was ignored may help"),
            (self.list(&[Topic::UnknownAndSolid, Topic::Assumed]), "what was assumed may be wrong"),
        ];
        let others = lists.into_iter().filter(|(list, _)| !list.is_empty());
        guesses.chain(others.map(|(_, text)| text.to_owned())).collect()
    }

    pub fn list(&self, topics: &[Topic]) -> Vec<String> {
        let notes = self.notes.iter().filter(|((topic, _), _)| topics.contains(topic));
        let with_count = |((topic, text), &count): (&(Topic, String), &usize)| match count {
            1 if *topic != Topic::Read => text.clone(),
            count => format!("{text} ({count})"),
        };
        notes.map(with_count).collect()
    }

    /// Which of "spawn" and "goal" were guessed.
    pub fn guessed(&self) -> Vec<&'static str> {
        let ends = [(Topic::GuessedSpawn, "spawn"), (Topic::GuessedGoal, "goal")];
        ends.into_iter().filter(|&(topic, _)| self.has(topic)).map(|(_, end)| end).collect()
    }

    pub fn ignored(&self) -> Vec<String> {
        self.list(&[Topic::UnknownAndLeftOut, Topic::Ignored])
    }

    pub fn unknown(&self) -> Vec<String> {
        self.list(&[Topic::UnknownAndLeftOut, Topic::UnknownAndSolid])
    }

    /// A sentence for each thing that could change a verdict, the gravest first.
    pub fn caveats(&self) -> Vec<String> {
        let mut lines = self.list(&[Topic::GuessedSpawn, Topic::GuessedGoal]);
        let lists = [
            (Topic::UnknownAndLeftOut, "ignored, and not understood"),
            (Topic::UnknownAndSolid, "taken as solid, and not understood"),
            (Topic::Ignored, "ignored"),
            (Topic::Rounded, "rounded to whole tiles"),
        ];
        for (topic, heading) in lists.into_iter().filter(|&(topic, _)| self.has(topic)) {
            lines.push(format!("{heading}: {}", self.list(&[topic]).join(", ")));
        }
        lines.extend(self.list(&[Topic::Assumed]));
        lines
    }

    /// The caveats in a few words, such as "goal guessed, 2 ignored".
    pub fn summary(&self) -> String {
        let mut parts = Vec::new();
        if !self.guessed().is_empty() {
            parts.push(format!("{} guessed", self.guessed().join(" and ")));
        }
        let counts = [
            (self.ignored().len(), "ignored"),
            (self.list(&[Topic::UnknownAndSolid, Topic::Assumed]).len(), "assumed"),
            (self.list(&[Topic::Rounded]).len(), "rounded"),
        ];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0);
        parts.extend(counts.map(|(count, what)| format!("{count} {what}")));
        parts.join(", ")
    }

    /// Everything, a line each.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (topic, verb) in [(Topic::Read, "read"), (Topic::Skipped, "left out")] {
            let why = if topic == Topic::Skipped { " as scenery" } else { "" };
            lines.extend(self.list(&[topic]).iter().map(|item| format!("{verb} {item}{why}")));
        }
        lines.extend(self.caveats());
        lines
    }

    fn has(&self, topic: Topic) -> bool {
        self.notes.keys().any(|(noted, _)| *noted == topic)
    }
}
