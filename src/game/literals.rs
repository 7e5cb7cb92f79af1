//! The numbers that are written in a file of any language, each with the name that it goes by.

use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Literal {
    /// Its digits, without any sign or suffix.
    pub span: Range<usize>,
    /// Its size. The sign is left as it is written.
    pub size: f64,
    pub is_negative: bool,
    /// What its line assigns or compares it to.
    pub name: String,
    /// Which of the file's numbers with that name it is, from 1.
    pub nth: usize,
    /// Its line, after the name of the node or function that it is in.
    pub context: String,
    /// Whether it is the whole value of its name, as in `const SPEED = 130`.
    pub is_named: bool,
    /// Whether the language would take a fraction in its place.
    pub is_float: bool,
}

const TYPES: [&str; 6] = ["float", "int", "f32", "f64", "double", "number"];
const COMMENTS: [&str; 4] = ["#", "//", "--", ";;"];

pub fn of(text: &str) -> Vec<Literal> {
    let mut literals: Vec<Literal> = Vec::new();
    let mut counts = std::collections::HashMap::new();
    let mut heading = "";
    let mut overridden = None;
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let code = code_of(line);
        if let Some(node) = line.strip_prefix("[node name=\"") {
            heading = node.split('"').next().unwrap_or_default();
        }
        let is_heading = line.starts_with('[') && line.trim_end().ends_with(']');
        for span in numbers(&code).into_iter().filter(|_| !is_heading) {
            let before = code[..span.start].trim_end();
            let after = code[span.end..].trim_start_matches(['f', 'F']).trim_start();
            let is_negative = before.ends_with('-');
            let name = overridden
                .filter(|_| before.trim_start().starts_with("value:"))
                .unwrap_or_else(|| name_in(before))
                .to_owned();
            let nth = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            let is_assigned = before.trim_end_matches([' ', '-']).ends_with(['=', ':'])
                && !before
                    .trim_end_matches([' ', '-', '='])
                    .ends_with(['+', '*', '/', '<', '>', '!']);
            literals.push(Literal {
                size: code[span.clone()].parse().unwrap_or(0.0),
                is_negative,
                nth: *nth,
                context: format!("{heading} {name} {}", code.trim()),
                is_named: is_assigned
                    && (after.is_empty() || after.starts_with([';', ',', ':', '}'])),
                is_float: code[span.clone()].contains('.')
                    || code[span.end..].starts_with(['f', 'F'])
                    || before.contains("float"),
                name,
                span: start + span.start..start + span.end,
            });
        }
        // Unity names the field that a prefab's instance overrides on the line before.
        overridden = line.trim().strip_prefix("propertyPath: ");
        start += line.len();
    }
    literals
}

/// The line without its comment, and with blanks for its strings. Every byte keeps its place.
fn code_of(line: &str) -> String {
    let mut code = String::new();
    let mut quote = None;
    for (index, character) in line.char_indices() {
        match (quote, character) {
            (None, _) if COMMENTS.iter().any(|mark| line[index..].starts_with(mark)) => break,
            (None, '"' | '\'') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            _ => {}
        }
        let is_code = quote.is_none() && character.is_ascii() && !matches!(character, '"' | '\'');
        code.extend(std::iter::repeat_n(
            if is_code { character } else { ' ' },
            character.len_utf8(),
        ));
    }
    code
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.')
}

fn numbers(code: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut start = 0;
    for word in code.split(|character| !is_word(character)) {
        let digits = word.trim_end_matches(['f', 'F']);
        if digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
            && digits.parse::<f64>().is_ok()
        {
            spans.push(start..start + digits.len());
        }
        start += word.len() + 1;
    }
    spans
}

/// The word before the last `=`, `:` or comparison in the code before a number, or else its last word.
fn name_in(before: &str) -> &str {
    let target = before
        .rfind(['=', '<', '>'])
        .or(before.rfind(':'))
        .map_or(before, |index| &before[..index]);
    let mut words = target.rsplit(|character| !is_word(character));
    words
        .find(|word| {
            word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
                && !TYPES.contains(word)
        })
        .unwrap_or_default()
}

impl Literal {
    pub fn value(&self) -> f64 {
        if self.is_negative { -self.size } else { self.size }
    }

    /// A size as this literal's kind of number, to four digits.
    pub fn write(&self, size: f64, old: &str) -> String {
        let decimals = (3.0 - size.log10().floor()).clamp(0.0, 9.0) as usize;
        let text = format!("{size:.0$}", if self.is_float { decimals } else { 0 });
        let short = if text.contains('.') {
            text.trim_end_matches('0').trim_end_matches('.')
        } else {
            &text
        };
        if old.contains('.') && !short.contains('.') {
            format!("{short}.0")
        } else {
            short.to_owned()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_goes_by_what_it_is_assigned_or_compared_to() {
        for (line, name, value, is_named) in [
            ("const JUMP_VELOCITY = -300.0 # was 250", "JUMP_VELOCITY", -300.0, true),
            ("@export var speed : float = 400", "speed", 400.0, true),
            ("[SerializeField] float run2 = 6.5f; // é 3", "run2", 6.5, true),
            ("\tif velocity.y < -150 and is_action(\"é2 4\"):", "velocity.y", -150.0, false),
            ("  jumpSpeed: 22", "jumpSpeed", 22.0, true),
            ("velocity.y += 30", "velocity.y", 30.0, false),
            ("propertyPath: run\n      value: 7", "run", 7.0, true),
        ] {
            let found: Vec<_> =
                of(line).iter().map(|one| (one.name.clone(), one.value(), one.is_named)).collect();
            assert_eq!(found, [(name.to_owned(), value, is_named)], "{line}");
        }
    }
}
