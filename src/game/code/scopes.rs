//! Which classes, functions and tables each token of a script is inside.

use super::tokens::{Kind, Language, Token};

const DEFINES: [&str; 8] = ["class", "struct", "impl", "def", "func", "fn", "function", "enum"];
const CONTROLS: [&str; 14] = [
    "if",
    "elif",
    "elseif",
    "else",
    "for",
    "foreach",
    "while",
    "switch",
    "match",
    "try",
    "catch",
    "return",
    "namespace",
    "export",
];
/// No statement is looked through further back than this many tokens.
const LONGEST_STATEMENT: usize = 200;

/// Follows a script token by token.
pub struct Scopes<'a> {
    language: Language,
    open: Vec<Scope<'a>>,
}

struct Scope<'a> {
    opener: Opener,
    name: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Opener {
    Bracket(char),
    /// A line with this much indentation.
    Indent(usize),
    /// One of Lua's words that `end` closes.
    Keyword,
}

impl<'a> Scopes<'a> {
    pub fn new(language: Language) -> Self {
        Self { language, open: Vec::new() }
    }

    pub fn owners(&self) -> Vec<String> {
        self.open.iter().filter_map(|scope| scope.name).map(str::to_owned).collect()
    }

    /// The bracket that the present token is directly inside.
    pub fn bracket(&self) -> Option<char> {
        if let Opener::Bracket(bracket) = self.open.last()?.opener { Some(bracket) } else { None }
    }

    /// Takes in the token at `index`.
    pub fn step(&mut self, text: &str, tokens: &[Token<'a>], index: usize) {
        let token = tokens[index];
        let starts_line = index == 0 || tokens[index - 1].kind == Kind::LineEnd;
        if self.language.is_indented()
            && starts_line
            && token.kind != Kind::LineEnd
            && self.bracket().is_none()
        {
            self.start_line(text, &tokens[index..]);
        }
        let is_lua = self.language == Language::Lua;
        let (opener, name) = match token.text {
            _ if token.kind == Kind::Text => return,
            "(" => (Opener::Bracket('('), None),
            "[" => (Opener::Bracket('['), None),
            "{" => {
                let before = &tokens[..index];
                let end = index - usize::from(starts_line && index > 0);
                let dead = dead_block(&tokens[end.saturating_sub(4)..end]);
                (Opener::Bracket('{'), dead.or_else(|| name_of_block(before)))
            }
            "function" if is_lua => {
                let own = tokens.get(index + 1).filter(|next| next.kind == Kind::Word);
                (
                    Opener::Keyword,
                    own.map(|own| own.text).or_else(|| name_of_block(&tokens[..index])),
                )
            }
            "if" | "do" | "repeat" if is_lua => (Opener::Keyword, dead_block(&tokens[index..])),
            ")" | "]" | "}" => return self.close(),
            "end" | "until" if is_lua => return self.close(),
            _ => return,
        };
        self.open.push(Scope { opener, name });
    }

    fn close(&mut self) {
        if self.open.last().is_some_and(|scope| !matches!(scope.opener, Opener::Indent(_))) {
            self.open.pop();
        }
    }

    fn start_line(&mut self, text: &str, line: &[Token<'a>]) {
        let indent = indentation(text, line[0].start).len();
        self.open.retain(|scope| !matches!(scope.opener, Opener::Indent(own) if own >= indent));
        let defined = line
            .windows(2)
            .take(2)
            .find(|pair| pair[0].is_one_of(&DEFINES) && pair[1].kind == Kind::Word);
        let name = defined.map(|pair| pair[1].text).or(dead_block(line));
        self.open
            .extend(name.map(|name| Scope { opener: Opener::Indent(indent), name: Some(name) }));
    }
}

/// A block that can never run is named for its condition, which is no name of the player's.
fn dead_block(start: &[Token]) -> Option<&'static str> {
    let mut words = start.iter().filter(|token| !token.is("("));
    let is_dead = words.next()?.is("if") && words.next()?.is_one_of(&["False", "false", "0"]);
    is_dead.then_some("if false")
}

/// The blanks at the start of the line that has this offset.
pub fn indentation(text: &str, offset: usize) -> &str {
    let line = &text[text[..offset].rfind('\n').map_or(0, |end| end + 1)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The tokens from the start of the statement, or of the table's field, that `before` ends in. What is
/// inside closed brackets is left out.
pub fn statement<'a>(before: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut own: Vec<Token> = Vec::new();
    let mut depth = 0_usize;
    for &token in before.iter().rev().take(LONGEST_STATEMENT) {
        let ends_property = token.is("}") && own.last().is_some_and(|next| next.is("="));
        if token.is_one_of(&[")", "]"]) || ends_property || (depth > 0 && token.is("}")) {
            depth += 1;
        } else if depth > 0 {
            depth -= usize::from(token.is_one_of(&["(", "[", "{"]));
            own.extend((depth == 0).then_some(token));
        } else if token.is_one_of(&[";", "{", "}"])
            || (token.kind == Kind::LineEnd && !own.is_empty())
        {
            break;
        } else if token.kind != Kind::LineEnd {
            own.push(token);
        }
    }
    own.reverse();
    own
}

/// What a block that opens after these tokens is called.
fn name_of_block<'a>(before: &[Token<'a>]) -> Option<&'a str> {
    let whole = statement(before);
    let head = whole.rsplit(|token| token.is(",")).find(|part| !part.is_empty())?;
    let word_at = |index: usize| {
        let token: &Token = head.get(index)?;
        if token.kind == Kind::Text {
            token.names().next()
        } else {
            (token.kind == Kind::Word).then_some(token.text)
        }
    };
    let after = |words: &[&str]| word_at(head.iter().position(|token| token.is_one_of(words))? + 1);
    let before = |marks: &[&str]| {
        word_at(head.iter().position(|token| token.is_one_of(marks))?.checked_sub(1)?)
    };
    let name = after(&DEFINES).or_else(|| before(&["=", ":", ":="])).or_else(|| before(&["("]));
    name.or_else(|| word_at(head.len() - 1).filter(|_| !head[0].is("namespace")))
        .filter(|name| !CONTROLS.contains(name))
}
