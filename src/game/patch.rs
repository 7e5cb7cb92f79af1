//! New values written into the game's files, and the diff that shows them.

use std::fmt::Write;

use similar::{ChangeTag, TextDiff};

use super::Source;
use super::code::{self, Number};
use crate::formats::printable;
use crate::import::game_table::{Link, Place};

/// The changes to a game's files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    pub files: Vec<FileChange>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FileChange {
    pub old: Source,
    pub text: String,
    /// The node, object or function of each changed number, by its line in the old text, from 0.
    owners: Vec<(usize, String)>,
}

/// The number at a place in the game's files.
pub fn number_at<'a>(place: &Place, sources: &'a [Source]) -> Result<(&'a Source, Number), String> {
    let source = sources.iter().find(|source| source.name() == place.file);
    let source = source.ok_or_else(|| format!("{} cannot be read", place.file))?;
    let numbers = code::numbers(source).map_err(|error| error.to_string())?;
    let number = code::find(place, &numbers).ok_or_else(|| format!("{place} is gone"))?;
    Ok((source, number.clone()))
}

/// The number that a link stands for, if it is still as the link says.
pub fn locate<'a>(link: &Link, sources: &'a [Source]) -> Result<(&'a Source, Number), String> {
    let place = &link.place;
    let (source, number) = number_at(place, sources)?;
    if number.value != link.value {
        return Err(format!(
            "{place} was {} when it was linked, and is {} now",
            link.value, number.value
        ));
    }
    Ok((source, number))
}

impl Patch {
    /// Gives each of the `old` links the value of the `new` one that goes with it.
    pub fn of_values(old: &[Link], new: &[Link], sources: &[Source]) -> Result<Self, String> {
        let changed = old.iter().zip(new).filter(|(old, new)| old.value != new.value);
        let located = changed.map(|(old, new)| Ok((locate(old, sources)?, new.value)));
        let located = located.collect::<Result<Vec<_>, String>>()?;
        let of_file = |source: &Source| {
            let own = || located.iter().filter(|((own, _), _)| own.path == source.path);
            let edits = own().map(|((_, number), value)| {
                (number.span.clone(), number.written(value.abs(), &source.text))
            });
            let line = |number: &Number| source.text[..number.span.start].matches('\n').count();
            let owners = own().map(|((_, number), _)| (line(number), number.scope())).collect();
            let text = code::replaced(&source.text, edits.collect());
            (text != source.text).then(|| FileChange { old: source.clone(), text, owners })
        };
        Ok(Self { files: sources.iter().filter_map(of_file).collect() })
    }

    /// `source` as it is after the patch.
    pub fn applied_to(&self, source: &Source) -> Source {
        let change = self.files.iter().find(|change| change.old.path == source.path);
        change.map_or_else(|| source.clone(), FileChange::new_source)
    }

    /// Makes `text` the new text of `old`.
    pub fn set(&mut self, old: &Source, text: String) {
        match self.files.iter_mut().find(|change| change.old.path == old.path) {
            Some(change) => change.text = text,
            None => self.files.push(FileChange { old: old.clone(), text, owners: Vec::new() }),
        }
    }

    pub fn new_sources(&self) -> Vec<Source> {
        self.files.iter().map(FileChange::new_source).collect()
    }

    /// A unified diff that is safe to print. The heading of a hunk names what its numbers belong to.
    pub fn diff(&self) -> String {
        self.files.iter().map(FileChange::diff).collect()
    }
}

impl FileChange {
    fn new_source(&self) -> Source {
        Source { path: self.old.path.clone(), text: self.text.clone() }
    }

    fn diff(&self) -> String {
        let name = printable(&self.old.name());
        let mut text = format!("--- a/{name}\n+++ b/{name}\n");
        let diff = TextDiff::from_lines(&self.old.text, &self.text);
        for hunk in diff.unified_diff().iter_hunks() {
            let is_inside =
                |line: &usize| hunk.ops().iter().any(|op| op.old_range().contains(line));
            let owners =
                self.owners.iter().filter(|(line, owner)| is_inside(line) && !owner.is_empty());
            let mut owners: Vec<_> = owners.map(|(_, owner)| printable(owner)).collect();
            owners.dedup();
            let _ =
                writeln!(text, "{}", format!("{} {}", hunk.header(), owners.join(", ")).trim_end());
            for change in hunk.iter_changes() {
                let sign = match change.tag() {
                    ChangeTag::Equal => ' ',
                    ChangeTag::Delete => '-',
                    ChangeTag::Insert => '+',
                };
                // Tabs are indentation, and stay.
                let line = change.value().trim_end_matches(['\r', '\n']);
                let cells: Vec<_> = line.split('\t').map(printable).collect();
                let _ = writeln!(text, "{sign}{}", cells.join("\t"));
            }
        }
        text
    }
}
