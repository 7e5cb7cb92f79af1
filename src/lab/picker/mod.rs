//! A picker is a list that the user filters by typing. It is used for the command palette, and for choosing a
//! preset or a level.

mod entries;

use std::cmp::Reverse;

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

pub use entries::Listed;

use super::{Setup, Slider};
use crate::analysis::diagnosis::Complaint;
use crate::check::{Code, Outcome, Report};
use crate::formats::demos;
use crate::input::{Action, Scope};

#[derive(Clone, Debug, PartialEq)]
pub struct Picker {
    scope: Scope,
    query: String,
    entries: Vec<Entry>,
    /// The indices of the entries that match the query, best match first.
    matches: Vec<usize>,
    /// An index into `matches`.
    cursor: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub choice: Choice,
    pub name: String,
    /// A second name that a search can match, such as a parameter's name in the presets file.
    pub alias: String,
    pub description: String,
    pub status: Status,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Command(Action),
    Remedy(&'static Complaint),
    Slider(Slider),
    Preset(String),
    /// The level's index in the list of levels that the picker was given.
    Level(usize),
}

/// The text that is shown beside an entry's name.
#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Text(String),
    Trouble(String),
    /// Stands for the result of checking this level with these parameters. The check runs in the background.
    Route(Box<Setup>),
}

impl Status {
    pub(super) fn of(report: &Report) -> Self {
        let is_fine = report.outcome() == Outcome::Pass || report.has(|code| *code == Code::NoGoal);
        if is_fine { Self::Text(report.brief()) } else { Self::Trouble(report.brief()) }
    }
}

impl Entry {
    pub fn is_demo(&self) -> bool {
        match &self.choice {
            Choice::Preset(name) => demos::has_preset(name),
            Choice::Level(_) => demos::has_level(&self.name),
            Choice::Command(_) | Choice::Remedy(_) | Choice::Slider(_) => false,
        }
    }
}

impl Picker {
    fn new(scope: Scope, entries: Vec<Entry>) -> Self {
        let matches = (0..entries.len()).collect();
        Self { scope, query: String::new(), entries, matches, cursor: 0 }
    }

    pub fn scope(&self) -> Scope {
        self.scope
    }

    pub fn query(&self) -> &str {
        &self.query
    }

    pub fn matches(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.matches.iter().map(|&index| &self.entries[index])
    }

    pub fn cursor(&self) -> usize {
        self.cursor
    }

    pub fn chosen(&self) -> Option<&Entry> {
        self.matches().nth(self.cursor)
    }

    pub(super) fn point_at(&mut self, line: usize) {
        self.cursor = line.min(self.matches.len().saturating_sub(1));
    }

    pub(super) fn step(&mut self, lines: i32) {
        self.point_at(self.cursor.saturating_add_signed(lines as isize));
    }

    /// Changes the query, and ranks the entries again. Names are matched fuzzily, and a match in a name
    /// scores higher than a match in a description. A description matches only if it contains the exact
    /// words.
    pub(super) fn search(&mut self, change: impl FnOnce(&mut String)) {
        change(&mut self.query);
        let query = self.query.trim();
        let [fuzzy, exact] = [AtomKind::Fuzzy, AtomKind::Substring]
            .map(|kind| Pattern::new(query, CaseMatching::Ignore, Normalization::Smart, kind));
        let mut matcher = Matcher::new(Config::DEFAULT);
        let mut letters = Vec::new();
        let mut score = |pattern: &Pattern, text: &str| {
            pattern.score(Utf32Str::new(text, &mut letters), &mut matcher)
        };
        let mut ranked = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            let names = [&entry.name, &entry.alias];
            let is_named =
                !query.is_empty() && names.iter().any(|name| name.eq_ignore_ascii_case(query));
            let by_alias = score(&fuzzy, &entry.alias).map(|score| score * 3 / 4);
            let by_name = score(&fuzzy, &entry.name).max(by_alias);
            let by_description = score(&exact, &entry.description).map(|score| score / 2);
            ranked.extend(
                by_name.max(by_description).map(|score| (Reverse((is_named, score)), index)),
            );
        }
        ranked.sort_unstable();
        self.matches = ranked.into_iter().map(|(_, index)| index).collect();
        self.cursor = 0;
    }
}
