//! What was made of a source, and how far that can be trusted.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// How often each thing was met.
    notes: BTreeMap<(Topic, String), usize>,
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
    /// Left out, and cannot matter.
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

    /// Whether `--strict` accepts a verdict that rests on it.
    pub fn is_sure(&self) -> bool {
        self.guessed().is_empty() && self.unknown().is_empty()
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
        for (topic, verb) in [(Topic::Read, "read"), (Topic::Skipped, "ignored")] {
            let why = if topic == Topic::Skipped { ", which cannot matter" } else { "" };
            lines.extend(self.list(&[topic]).iter().map(|item| format!("{verb} {item}{why}")));
        }
        lines.extend(self.caveats());
        lines
    }

    fn has(&self, topic: Topic) -> bool {
        self.notes.keys().any(|(noted, _)| *noted == topic)
    }
}
