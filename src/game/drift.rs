//! How a game's files differ from its capture. A linked number that has changed is followed, and any
//! other change to the player makes the capture stale.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use derive_more::Display;

use super::code::tokens::{Kind, Language, Token};
use super::links::{Links, Reach, Values, sizes};
use super::patch::number_at;
use super::{Source, code, named};
use crate::formats::{FormatError, extension, with_slashes};
use crate::import::game_table::{Fingerprint, Link, Part};
use crate::import::{Disk, godot_facts};
use crate::sim::Controller;

/// Why a capture no longer describes its game.
#[derive(Clone, Debug, Display, PartialEq)]
pub enum Stale {
    /// A linked number cannot be found, for the reason given.
    Lost(String),
    #[display("{label} is now {value}, but the capture is valid only from {} to {}", measured[0], measured[1])]
    OutOfRange { label: String, value: f64, measured: [f64; 2] },
    #[display("the player has changed in {_0}")]
    Changed(String),
}

/// The values that the game's linked numbers have now.
pub fn values_now(links: &Links, sources: &[Source]) -> Result<Values, Stale> {
    let now = |link: &Link| Ok(number_at(&link.place, sources).map_err(Stale::Lost)?.1.value);
    let values: Values = links.numbers().map(now).collect::<Result<_, _>>()?;
    let is_valid = Controller::new(links.predict(&values)).is_ok();
    for ((link, label), &value) in links.numbers().zip(links.labels()).zip(&values) {
        let [least, most] = sizes(link, Reach::Measured);
        // A link by name was never tried, so it is trusted no further than an experiment goes.
        let range = [least.max(link.value.abs() / 2.0), most.min(link.value.abs() * 2.0)];
        let measured = range.map(|size| size.copysign(link.value));
        let is_in_range =
            value.signum() == link.value.signum() && (range[0]..=range[1]).contains(&value.abs());
        if value != link.value && !(is_in_range && is_valid) {
            return Err(Stale::OutOfRange { label, value, measured });
        }
    }
    // A number and its copies were measured together.
    for expected in links.with_values(&values) {
        if (now(&expected)? / expected.value - 1.0).abs() > 1e-5 {
            return Err(Stale::Lost(format!(
                "{} no longer matches the other copies of that number in your game",
                expected.place
            )));
        }
    }
    Ok(values)
}

/// A fingerprint for each of the `listed` files, and for each scene that has settings of the player.
/// The `edits` are taken in place of the files on the disk.
pub fn fingerprints(
    root: &Path,
    disk: &dyn Disk,
    edits: &[Source],
    listed: &[(String, Part)],
) -> Vec<Fingerprint> {
    let mut disk = Edited { root, disk, edits };
    let read = |(file, part): &(String, Part)| {
        let text = disk.peek(&root.join(file)).unwrap_or_default();
        (Source { path: file.into(), text }, *part)
    };
    let sources: Vec<_> =
        listed.iter().filter(|(_, part)| *part != Part::Player).map(read).collect();
    let scripts =
        || sources.iter().filter(|(_, part)| *part == Part::Code).map(|(source, _)| source);
    let tokens: Vec<_> = scripts().flat_map(Source::tokens).collect();
    let mut mentioned = tokens.iter().flat_map(Token::names).map(str::to_owned).collect();
    let of_source = |(source, part): &(Source, Part)| {
        let lines = if *part == Part::Code {
            statements(source, &source.tokens())
        } else {
            used_in(source, &mut mentioned)
        };
        (source.name(), *part, lines)
    };
    let mut all: Vec<_> = sources.iter().map(of_source).collect();
    for fields in scripts().map(|script| named::players_fields(root, &disk, script)) {
        for own in fields.chunk_by(|a, b| a.place.file == b.place.file) {
            let lines = own.iter().map(|field| format!("{}={}", field.place.name, field.value));
            all.push((own[0].place.file.clone(), Part::Player, lines.collect()));
        }
    }
    let files = disk.list(root, 3).unwrap_or_default();
    let settings = files.iter().filter(|file| file.ends_with(godot_facts::SETTINGS_FILE));
    if let Some(settings) = settings.min_by_key(|file| file.iter().count()) {
        let inside = |file: &Path| with_slashes(file.strip_prefix(root).unwrap_or(file));
        let scenes = godot_facts::player_settings(&settings.with_file_name(""), &mut disk);
        all.extend(scenes.into_iter().map(|(scene, lines)| (inside(&scene), Part::Player, lines)));
    }
    let mut all: Vec<_> = all
        .into_iter()
        .map(|(file, part, lines)| Fingerprint { file, part, hash: hash(&lines) })
        .collect();
    all.sort();
    all
}

/// A script's statements, without its comments, its blank lines and the spelling of its numbers.
fn statements(script: &Source, tokens: &[Token]) -> Vec<String> {
    let is_indented = Language::of(&script.path).is_some_and(Language::is_indented);
    let word = |token: &Token| {
        let number = token.text.trim_end_matches(['f', 'F']).parse::<f64>().ok();
        number
            .filter(|_| token.kind == Kind::Number)
            .map_or_else(|| token.text.to_owned(), |number| number.to_string())
    };
    let mut words = Vec::new();
    // The widths of the blocks that a line is in, since tabs or spaces make no difference.
    let mut indents = Vec::new();
    for line in tokens.split(|token| token.kind == Kind::LineEnd) {
        // A string on a line of its own serves as a comment.
        let is_remark = matches!(line, [only] if only.kind == Kind::Text && is_indented);
        if let Some(first) = line.first().filter(|_| !is_remark) {
            let indent = code::indentation(&script.text, first.start).len();
            indents.retain(|&outer| outer < indent);
            indents.push(indent);
            words.extend(is_indented.then(|| format!("\n{}", indents.len())));
            words.extend(line.iter().map(word));
        }
    }
    // A script that cannot be cut into tokens counts as its whole text.
    if script.tokens().is_empty() { vec![script.text.clone()] } else { words }
}

/// What the player's scripts mention of another file, and the settings of Godot's physics.
fn used_in(source: &Source, mentioned: &mut HashSet<String>) -> Vec<String> {
    let is_settings = extension(&source.path) == "godot";
    let mut lines = if Language::of(&source.path).is_some_and(Language::is_indented) {
        statements(source, &code::used_members(source, mentioned))
    } else {
        let is_used = |(key, value): (&str, &str)| match value.trim() {
            "true" | "false" => !is_settings && mentioned.contains(key.trim()),
            _ => key.contains("physics_ticks_per_second"),
        };
        source
            .text
            .lines()
            .filter(|line| line.split_once('=').is_some_and(is_used))
            .map(str::to_owned)
            .collect()
    };
    let numbers = code::numbers(source).unwrap_or_default();
    let used = numbers
        .iter()
        .filter(|number| is_settings || (number.is_named && mentioned.contains(number.field())));
    lines.extend(used.map(|number| format!("{}={}", number.name, number.value)));
    lines
}

fn hash(lines: &[String]) -> String {
    crate::import::survey::fingerprint(lines.join(" ").as_bytes())
}

/// A disk on which some of the game's files have another text.
struct Edited<'a> {
    root: &'a Path,
    disk: &'a dyn Disk,
    edits: &'a [Source],
}

impl Disk for Edited<'_> {
    fn read(&mut self, path: &Path) -> Result<String, FormatError> {
        self.peek(path).ok_or_else(FormatError::missing_file)
    }

    fn peek(&self, path: &Path) -> Option<String> {
        let edit = self.edits.iter().find(|edit| self.root.join(&edit.path) == path);
        edit.map(|edit| edit.text.clone()).or_else(|| self.disk.peek(path))
    }

    fn list(&self, folder: &Path, depth: usize) -> Result<Vec<PathBuf>, FormatError> {
        self.disk.list(folder, depth)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_player_uses_of_another_file_counts() {
        let used = |path: &str, text: &str| {
            let source = Source { path: path.into(), text: text.to_owned() };
            used_in(&source, &mut ["jump", "can_jump"].map(str::to_owned).into())
        };
        let rules = "var weak = false\nvar score = 0\nfunc jump():\n\treturn 1 if weak else 9\n";
        let is_change =
            |old, new| used("rules.gd", rules) != used("rules.gd", &rules.replace(old, new));
        assert!(is_change("false", "true") && is_change("else 9", "else 9 / 10"));
        assert!(!is_change("score = 0", "score = 5") && !is_change("\t", "    "));
        assert_ne!(
            used("stats.tres", "[resource]\n"),
            used("stats.tres", "[resource]\ncan_jump = false\n")
        );
    }
}
