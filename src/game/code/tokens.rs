//! Cutting a script into tokens, by the rules of its language for comments and strings.

use std::path::Path;

use crate::formats::{FormatError, extension};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    GdScript,
    Python,
    Lua,
    JavaScript,
    CSharp,
    /// Also C++, Java, Haxe and GML, whose comments and strings are the same.
    C,
    Rust,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name, with any that dots join to it, as in `self.speed`.
    Word,
    Number,
    /// A string, with its quotes.
    Text,
    Mark,
    LineEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Its offset in the file.
    pub start: usize,
}

const LONG_MARKS: [&str; 18] = [
    ":=", "==", "!=", "~=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "=>", "->", "::",
    "..", "**",
];

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match extension(path).as_str() {
            "gd" => Self::GdScript,
            "py" => Self::Python,
            "lua" => Self::Lua,
            "js" | "mjs" | "ts" => Self::JavaScript,
            "cs" => Self::CSharp,
            "c" | "h" | "cc" | "cpp" | "hpp" | "java" | "hx" | "gml" => Self::C,
            "rs" => Self::Rust,
            _ => return None,
        })
    }

    /// Whether blocks are shown by indentation.
    pub fn is_indented(self) -> bool {
        matches!(self, Self::GdScript | Self::Python)
    }

    pub fn comment_mark(self) -> &'static str {
        match self {
            Self::GdScript | Self::Python => "#",
            Self::Lua => "--",
            _ => "//",
        }
    }
}

impl<'a> Token<'a> {
    pub fn is(&self, text: &str) -> bool {
        self.kind != Kind::Text && self.text == text
    }

    pub fn is_one_of(&self, texts: &[&str]) -> bool {
        self.kind != Kind::Text && texts.contains(&self.text)
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// A word's names, or what is between a string's quotes.
    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let (text, dot) = match self.kind {
            Kind::Word => (self.text, '.'),
            Kind::Text => (self.text.trim_matches(['"', '\'', '`']), '\0'),
            _ => ("", '\0'),
        };
        text.split(dot).filter(|name| !name.is_empty())
    }
}

pub fn of(text: &str, language: Language) -> Result<Vec<Token<'_>>, FormatError> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let unclosed = || {
            let line = 1 + text[..start].matches('\n').count();
            FormatError::new(line, "a string or a comment opens here and is never closed")
        };
        let (kind, length) = if first == '\n' {
            (Some(Kind::LineEnd), 1)
        } else if first.is_whitespace() || first == '\u{feff}' {
            (None, first.len_utf8())
        } else if rest.starts_with("\\\n") || rest.starts_with("\\\r\n") {
            (None, line_length(rest) + 1)
        } else if let Some(length) = comment(rest, language) {
            (None, length.ok_or_else(unclosed)?)
        } else if let Some(length) = string(rest, language, tokens.last()) {
            (Some(Kind::Text), length.ok_or_else(unclosed)?)
        } else if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
            (Some(Kind::Number), number_length(rest))
        } else if is_in_name(first) {
            (Some(Kind::Word), word_length(rest))
        } else {
            let long = LONG_MARKS.into_iter().find(|mark| rest.starts_with(mark));
            (Some(Kind::Mark), long.map_or(first.len_utf8(), str::len))
        };
        tokens.extend(kind.map(|kind| Token { kind, text: &rest[..length], start }));
        start += length;
    }
    Ok(tokens)
}

/// The length of something that has begun, or nothing if it never ends.
type Length = Option<usize>;

fn line_length(rest: &str) -> usize {
    rest.find('\n').unwrap_or(rest.len())
}

/// Up to and with the first `close` after the first `open` bytes.
fn through(rest: &str, open: usize, close: &str) -> Length {
    Some(open + rest[open..].find(close)? + close.len())
}

fn comment(rest: &str, language: Language) -> Option<Length> {
    if language == Language::Lua
        && let Some(length) = rest.strip_prefix("--").and_then(long_bracket)
    {
        return Some(length.map(|length| length + 2));
    }
    if rest.starts_with(language.comment_mark()) {
        return Some(Some(line_length(rest)));
    }
    match language {
        Language::GdScript | Language::Python | Language::Lua => None,
        Language::Rust if rest.starts_with("/*") => Some(nested(rest, "/*", "*/")),
        _ if rest.starts_with("/*") => Some(through(rest, 2, "*/")),
        // Code that the preprocessor leaves out is as dead as a comment.
        Language::C | Language::CSharp
            if rest.starts_with("#if 0") || rest.starts_with("#if false") =>
        {
            let whole = nested(rest, "#if", "#endif");
            Some(whole.map(|whole| rest[..whole].find("#else").unwrap_or(whole)))
        }
        Language::CSharp if rest.starts_with('#') => Some(Some(line_length(rest))),
        _ => None,
    }
}

fn nested(rest: &str, open: &str, close: &str) -> Length {
    let mut depth = 0;
    for (index, _) in rest.char_indices() {
        depth += usize::from(rest[index..].starts_with(open));
        if index >= open.len() && rest[index..].starts_with(close) {
            depth -= 1;
            if depth == 0 {
                return Some(index + close.len());
            }
        }
    }
    None
}

/// Lua's `[[ ]]` and `[==[ ]==]`.
fn long_bracket(rest: &str) -> Option<Length> {
    let after = rest.strip_prefix('[')?;
    let level = after.len() - after.trim_start_matches('=').len();
    let close = format!("]{}]", "=".repeat(level));
    after[level..].starts_with('[').then(|| through(rest, level + 2, &close))
}

fn string(rest: &str, language: Language, before: Option<&Token>) -> Option<Length> {
    let starts = |open: &str| rest.starts_with(open);
    let own = match language {
        Language::Lua => long_bracket(rest),
        Language::JavaScript if starts("`") => Some(template(rest, 0)),
        Language::JavaScript if starts("/") => return regex(rest, before).map(Some),
        Language::CSharp if starts("\"\"\"") => Some(through(rest, 3, "\"\"\"")),
        Language::CSharp if starts("@\"") || starts("@$\"") => Some(verbatim(rest)),
        Language::C if starts("R\"") => {
            rest.find('(').map(|open| through(rest, open, &format!("){}\"", &rest[2..open])))
        }
        Language::Rust
            if rest
                .strip_prefix('r')
                .is_some_and(|raw| raw.trim_start_matches('#').starts_with('"')) =>
        {
            rest.find('"').map(|quote| through(rest, quote + 1, &format!("\"{}", &rest[1..quote])))
        }
        // This is a lifetime.
        Language::Rust if starts("'") && !starts("'\\") && rest.chars().nth(2) != Some('\'') => {
            return None;
        }
        _ => None,
    };
    let quotes = ["\"\"\"", "'''", "\"", "'"].into_iter();
    let mut quotes = quotes
        .filter(|quote| quote.len() == 1 || language.is_indented() || language == Language::C);
    own.or_else(|| quotes.find(|quote| starts(quote)).map(|quote| escaped(rest, quote)))
}

/// A string in which a backslash escapes the character after it.
fn escaped(rest: &str, quote: &str) -> Length {
    let mut characters = rest.char_indices().skip(quote.len());
    while let Some((index, character)) = characters.next() {
        if rest[index..].starts_with(quote) {
            return Some(index + quote.len());
        } else if character == '\\' {
            characters.next();
        }
    }
    None
}

fn verbatim(rest: &str) -> Length {
    let mut length = through(rest, rest.find('"')? + 1, "\"")?;
    while rest[length..].starts_with('"') {
        length = through(rest, length + 1, "\"")?;
    }
    Some(length)
}

/// A JavaScript template, whose `${ }` may hold other templates.
fn template(rest: &str, nesting: usize) -> Length {
    const DEEPEST: usize = 32;
    let mut index = 1;
    let mut braces = 0;
    while let Some(character) = rest[index..].chars().next().filter(|_| nesting < DEEPEST) {
        match character {
            '`' if braces == 0 => return Some(index + 1),
            '`' => index += template(&rest[index..], nesting + 1)? - 1,
            '\\' => index += rest[index + 1..].chars().next()?.len_utf8(),
            '{' if braces > 0 || rest[..index].ends_with('$') => braces += 1,
            '}' if braces > 0 => braces -= 1,
            _ => {}
        }
        index += character.len_utf8();
    }
    None
}

/// A slash starts a regular expression where there is no value before it to divide.
fn regex(rest: &str, before: Option<&Token>) -> Option<usize> {
    let divides = before.is_some_and(|token| match token.kind {
        Kind::Mark => token.is_one_of(&[")", "]", "}"]),
        kind => kind != Kind::LineEnd && !token.is("return"),
    });
    escaped(&rest[..line_length(rest)], "/").filter(|_| !divides)
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn word_length(rest: &str) -> usize {
    let starts_name =
        |index: usize| rest[index..].starts_with(|c: char| is_in_name(c) && !c.is_ascii_digit());
    let goes_on =
        |&(index, c): &(usize, char)| is_in_name(c) || (c == '.' && starts_name(index + 1));
    rest.char_indices().find(|at| !goes_on(at)).map_or(rest.len(), |(index, _)| index)
}

/// With any exponent and suffix.
fn number_length(rest: &str) -> usize {
    let goes_on = |&(index, character): &(usize, char)| {
        let after = &rest[index + character.len_utf8()..];
        let starts_method = after.starts_with(|c: char| c.is_alphabetic() && !"fFeE".contains(c));
        match character {
            '.' => !after.starts_with('.') && !starts_method,
            '+' | '-' => rest[..index].ends_with(['e', 'E']) && !rest.starts_with("0x"),
            '\'' => after.starts_with(|c: char| c.is_ascii_digit()),
            other => other.is_ascii_alphanumeric() || other == '_',
        }
    };
    rest.char_indices().find(|at| !goes_on(at)).map_or(rest.len(), |(index, _)| index)
}
