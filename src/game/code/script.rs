//! The numbers of a script in any language.

use std::collections::HashSet;

use super::scopes::{Scopes, statement};
use super::tokens::{self, Kind, Language, Token};
use super::{Declared, Number};
use crate::formats::FormatError;
use crate::game::Source;

const ASSIGNS: [&str; 6] = ["=", ":=", "+=", "-=", "*=", "/="];
const WHOLE_TYPES: [&str; 14] = [
    "int", "Int", "uint", "long", "short", "byte", "i8", "i16", "i32", "i64", "u8", "u16", "u32",
    "u64",
];
const FRACTION_TYPES: [&str; 6] = ["float", "Float", "double", "f32", "f64", "number"];

pub fn numbers(text: &str, language: Language) -> Result<Vec<Number>, FormatError> {
    let tokens = tokens::of(text, language)?;
    let mut scopes = Scopes::new(language);
    let mut numbers = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        scopes.step(text, &tokens, index);
        if token.kind == Kind::Number {
            numbers.extend(number(&tokens, index, &scopes, language));
        }
    }
    Ok(numbers)
}

/// There is none for an index, for an annotation's argument, or for a number that is not decimal.
fn number(tokens: &[Token], index: usize, scopes: &Scopes, language: Language) -> Option<Number> {
    let (digits, size) = parse(tokens[index].text)?;
    let is_negative = index > 0 && tokens[index - 1].is("-");
    let before = &tokens[..index - usize::from(is_negative)];
    let after = &tokens[index + 1..];
    let head = statement(before);
    let is_assigned = head.iter().any(|token| token.is_one_of(&ASSIGNS));
    let is_annotation =
        head.first().is_some_and(|first| first.is_one_of(&["@", "["])) && !is_assigned;
    let is_index = before.last().is_some_and(|last| last.is("["))
        && after.first().is_some_and(|next| next.is("]"));
    if is_annotation || is_index {
        return None;
    }

    let whole_value = whole_value_of(&head, after, scopes, language).map(str::to_owned);
    let named = whole_value.or_else(|| component_of(&head, after, language));
    let is_named = named.is_some();
    let name = named.or_else(|| Some(target(&head)?.to_owned())).unwrap_or_default();
    let has_type = |types: &[&str]| is_named && head.iter().any(|token| token.is_one_of(types));
    let is_declared = |types: &[&str]| {
        let declares = |pair: &[Token]| pair[0].is_one_of(types) && pair[1].is(&name);
        tokens.windows(2).any(declares)
    };
    // An assignment has the type of its name's declaration.
    let is_float = || {
        has_type(&["float"]) || (is_named && is_declared(&["float"]) && !is_declared(&WHOLE_TYPES))
    };
    let is_plain_whole = digits == tokens[index].text && !digits.contains(['.', 'e', 'E']);
    let is_whole = match language {
        Language::GdScript => has_type(&WHOLE_TYPES),
        Language::Python | Language::Lua | Language::JavaScript => false,
        Language::CSharp | Language::C | Language::Rust => {
            is_plain_whole && !has_type(&FRACTION_TYPES) && !is_float()
        }
    };
    let needs_suffix =
        matches!(language, Language::CSharp | Language::C) && is_plain_whole && is_float();
    Some(Number {
        span: tokens[index].start..tokens[index].start + digits.len(),
        value: if is_negative { -size } else { size },
        name,
        owners: scopes.owners(),
        is_named,
        declared: Declared { is_whole, limits: limits(before).filter(|_| is_named) },
        suffix: if needs_suffix { "f" } else { "" },
        setting: None,
    })
}

/// The digits of a number without its suffix, and their value.
fn parse(text: &str) -> Option<(&str, f64)> {
    let digits = text
        .trim_end_matches("f32")
        .trim_end_matches("f64")
        .trim_end_matches(['f', 'F', 'd', 'D', '_']);
    let size: f64 = digits.replace(['_', '\''], "").parse().ok()?;
    size.is_finite().then_some((digits, size))
}

/// The name that a statement assigns to, or else the last name in it.
fn target<'a>(head: &[Token<'a>]) -> Option<&'a str> {
    let end = head.iter().rposition(|token| token.is_one_of(&ASSIGNS)).unwrap_or(head.len());
    let left = &head[..end];
    // In `speed: float = 1`, the name is before the colon.
    let colon = left.iter().rposition(|token| token.is(":"));
    let is_typed = |&colon: &usize| {
        end < head.len() && colon + 2 >= end && !left[0].is_one_of(&["if", "elif", "else", "case"])
    };
    let left = &left[..colon.filter(is_typed).unwrap_or(end)];
    left.iter().rfind(|token| token.kind == Kind::Word).map(|token| token.text)
}

/// The name whose whole value comes after `head`: in a declaration, an assignment or a table's field.
fn whole_value_of<'a>(
    head: &[Token<'a>],
    after: &[Token],
    scopes: &Scopes,
    language: Language,
) -> Option<&'a str> {
    let is_in_braces = scopes.bracket() == Some('{');
    let has_lists = !is_in_braces && matches!(language, Language::Python | Language::Lua);
    let ends = match after {
        [] => true,
        // A line that starts with an operator carries the last one on.
        [end, next, ..] if end.kind == Kind::LineEnd => !next.is_one_of(&["*", "/", "+", "-", "?"]),
        [next, ..] => {
            next.kind == Kind::LineEnd
                || next.is_one_of(&[";", "}", ":", "end"])
                || (next.is(",") && !has_lists)
        }
    };
    let field = head.rsplit(|token| token.is(",")).next()?;
    let assignments = field.iter().filter(|token| token.is_one_of(&ASSIGNS)).count();
    if !ends
        || matches!(scopes.bracket(), Some('(' | '['))
        || (has_lists && field.len() < head.len())
    {
        return None;
    }
    match field {
        [hash, define, name] if hash.is("#") && define.is("define") => Some(name.text),
        [key, colon] if colon.is(":") && is_in_braces => key.names().next(),
        [.., index, _] if index.is("[") => None,
        [.., sign] if sign.is_one_of(&["=", ":="]) && assignments == 1 => target(field),
        _ => None,
    }
}

/// The name of one part of a vector in Godot, as `PUSH.y` is in `const PUSH = Vector2(380, -280)`.
fn component_of(head: &[Token], after: &[Token], language: Language) -> Option<String> {
    let open = head.iter().position(|token| token.is("Vector2"))?;
    let is_declared = language == Language::GdScript
        && head.iter().any(|token| token.is_one_of(&["var", "const"]));
    let axis = match (&head[open + 1..], after.first()?.text) {
        ([_], ",") => "x",
        ([_, .., comma], ")") if comma.is(",") => "y",
        _ => return None,
    };
    let name =
        target(&head[..open]).filter(|_| is_declared && head[open - 1].is_one_of(&["=", ":="]))?;
    Some(format!("{name}.{axis}"))
}

/// The range that an annotation gives to the declaration that `before` ends in.
fn limits(before: &[Token]) -> Option<[f64; 2]> {
    let mut declarations = 0;
    let mut is_own = |token: &Token| {
        declarations += usize::from(token.is_one_of(&["var", "const"]));
        declarations < 2 && !token.is_one_of(&[";", "func"])
    };
    let own = before.iter().rev().take(40).take_while(|token| is_own(token)).count();
    let own = &before[before.len() - own..];
    let start = own
        .iter()
        .rposition(|token| token.is_one_of(&["export_range", "Range", "PropertyHint.Range"]))?;
    let arguments = own.get(start + 2..)?.iter().take_while(|token| !token.is(")"));
    let arguments: String = arguments.map(|token| token.text.trim_matches('"')).collect();
    let mut bounds = arguments.split(',').map(|bound| {
        let (_, size) = parse(bound.trim().trim_start_matches('-'))?;
        Some(if bound.trim().starts_with('-') { -size } else { size })
    });
    let [least, most] = [bounds.next()??, bounds.next()??];
    let least = if arguments.contains("or_less") { f64::NEG_INFINITY } else { least };
    let most = if arguments.contains("or_greater") { f64::INFINITY } else { most };
    Some([least, most])
}

/// What a script declares of a field that a scene gives a value to.
pub fn declared(tokens: &[Token], field: &str) -> Option<Declared> {
    let declares = |pair: &[Token]| {
        pair[1].is(field)
            && (pair[0].is("var")
                || pair[0].is_one_of(&WHOLE_TYPES)
                || pair[0].is_one_of(&FRACTION_TYPES))
    };
    let index = tokens.windows(2).position(declares)?;
    let rest: Vec<_> =
        tokens[index + 2..].iter().take_while(|token| token.kind != Kind::LineEnd).collect();
    let is_whole = match rest[..] {
        _ if !tokens[index].is("var") => tokens[index].is_one_of(&WHOLE_TYPES),
        [colon, kind, ..] if colon.is(":") && kind.kind == Kind::Word => kind.is("int"),
        // The type is that of the default.
        [.., default] => default.kind == Kind::Number && !default.text.contains(['.', 'e']),
        [] => false,
    };
    Some(Declared { is_whole, limits: limits(&tokens[..=index]) })
}

/// The tokens of each top-level declaration and function that is `mentioned`. It adds the names in those.
pub fn used_members<'a>(source: &'a Source, mentioned: &mut HashSet<String>) -> Vec<Token<'a>> {
    let tokens = source.tokens();
    let is_indented = |token: &Token| !super::indentation(&source.text, token.start).is_empty();
    let is_one = |last: &Token, next: &Token| {
        last.kind != Kind::LineEnd || next.kind == Kind::LineEnd || is_indented(next)
    };
    let members: Vec<_> = tokens.chunk_by(is_one).collect();
    let is_used = |member: &[Token], mentioned: &HashSet<String>| {
        let declared =
            member.windows(2).find(|pair| pair[0].is_one_of(&["var", "const", "func", "def"]));
        // Every script has a `_ready` and the like, so those say nothing.
        declared.is_some_and(|pair| {
            mentioned.contains(pair[1].text)
                && !["_ready", "_init", "_process", "_physics_process", "_input"]
                    .contains(&pair[1].text)
        })
    };
    for member in members.iter().chain(members.iter().rev()) {
        if is_used(member, mentioned) {
            mentioned.extend(member.iter().flat_map(Token::names).map(str::to_owned));
        }
    }
    members.into_iter().filter(|member| is_used(member, mentioned)).flatten().copied().collect()
}
