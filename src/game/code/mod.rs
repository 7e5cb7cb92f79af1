//! The numbers that are written in a game's scripts and scenes, each with the name that it goes by.

mod godot_text;
mod scopes;
mod script;
#[cfg(test)]
mod tests;
pub mod tokens;
pub mod unity_text;

use std::ops::Range;

pub use godot_text::PROJECT_GRAVITY;
pub use scopes::indentation;
pub use script::{declared, used_members};

use super::Source;
use crate::formats::{FormatError, extension};
use crate::import::game_table::Place;
use tokens::Language;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Number {
    /// Its digits, without any sign or suffix.
    pub span: Range<usize>,
    pub value: f64,
    /// What its statement assigns it to, or else the name nearest before it.
    pub name: String,
    /// The classes, functions and tables that it is in, or its node or object. The outermost is first.
    pub owners: Vec<String>,
    /// Whether it is the whole value of its name, as in `const SPEED = 130`.
    pub is_named: bool,
    pub declared: Declared,
    /// What a fraction needs after it here, such as the `f` of C#.
    pub suffix: &'static str,
    /// For a setting that is left to its default: the text to write before it and after it.
    pub setting: Option<[String; 2]>,
}

/// What the declaration of a name allows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Declared {
    pub is_whole: bool,
    pub limits: Option<[f64; 2]>,
}

/// Every number in the file's live code. Those in comments and strings are none of them.
pub fn numbers(source: &Source) -> Result<Vec<Number>, FormatError> {
    match extension(&source.path).as_str() {
        "tscn" | "tres" => Ok(godot_text::fields(&source.text)),
        "godot" => Ok(vec![godot_text::gravity(&source.text)]),
        "unity" | "prefab" | "asset" => {
            Ok(unity_text::fields(&source.text).into_iter().map(|field| field.number).collect())
        }
        // GML is written as C is, and has no whole types.
        "gml" => script::numbers(&source.text, Language::C).map(|mut numbers| {
            for number in &mut numbers {
                number.declared.is_whole = false;
            }
            numbers
        }),
        _ => {
            let language = Language::of(&source.path);
            let language =
                language.ok_or_else(|| FormatError::new(None, "its language is not known"));
            language.and_then(|language| script::numbers(&source.text, language))
        }
    }
    .map_err(|error| error.in_file(source.name()))
}

/// The number of a file that `place` stands for.
pub fn find<'a>(place: &Place, all: &'a [Number]) -> Option<&'a Number> {
    all.iter().filter(|number| number.goes_by(place)).nth(place.nth.checked_sub(1)?)
}

impl Number {
    pub fn scope(&self) -> String {
        self.owners.join(".")
    }

    /// Its name without what it belongs to: `speed` for `self.speed`.
    pub fn field(&self) -> &str {
        let name = self.name.trim_end_matches(".x").trim_end_matches(".y");
        name.rsplit('.').next().unwrap_or(name)
    }

    /// How a link finds it again. `all` are the numbers of its file.
    pub fn place(&self, source: &Source, all: &[Self]) -> Place {
        let scope = Some(self.scope()).filter(|scope| !scope.is_empty());
        let mut place = Place { file: source.name(), scope, name: self.name.clone(), nth: 1 };
        let earlier = all.iter().filter(|other| other.span.start < self.span.start);
        place.nth += earlier.filter(|other| other.goes_by(&place)).count();
        place
    }

    fn goes_by(&self, place: &Place) -> bool {
        self.name == place.name && place.scope.as_ref().is_none_or(|scope| *scope == self.scope())
    }

    /// What to put in place of its span for a number of this size. `text` is that of its file.
    pub fn written(&self, size: f64, text: &str) -> String {
        let is_fraction = size.fract() != 0.0;
        let had_point = self.setting.is_some() || text[self.span.clone()].contains(['.', 'e', 'E']);
        let digits = match (is_fraction, had_point) {
            (true, _) => format!("{size}{}", self.suffix),
            (false, true) => format!("{size}.0"),
            (false, false) => size.to_string(),
        };
        match &self.setting {
            Some([before, after]) => format!("{before}{digits}{after}"),
            None => digits,
        }
    }
}

/// `text` with each span replaced. The spans must not overlap. What is inserted at one place keeps its order.
pub fn replaced(text: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    let mut text = text.to_owned();
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    edits.dedup_by(|a, b| a.0 == b.0 && !a.0.is_empty());
    // Later spans are changed first, so that the earlier ones keep their places.
    for (span, new) in edits.into_iter().rev() {
        text.replace_range(span, &new);
    }
    text
}

/// `value` with only so many significant digits.
pub fn to_digits(value: f64, digits: usize) -> f64 {
    format!("{value:.0$e}", digits - 1).parse().unwrap_or(value)
}
