//! The names in exported code that a game's own code can use.

use std::collections::BTreeSet;

/// Each signal, constant, variable, function and enum value whose name has no leading underscore.
/// Those of an inner class are given as `Class.name`, and a function is given with its arguments.
pub fn of_gdscript(code: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut class = String::new();
    // An enum may have a line for each value.
    let code = code.replace("{\n\t\t", "{ ").replace(",\n\t\t", ", ").replace(",\n\t}", " }");
    for line in code.lines().filter(|line| !line.trim_start().starts_with('#')) {
        if let Some(name) = line.strip_prefix("class ") {
            class = format!("{}.", word(name));
            continue;
        }
        let depth = line.chars().take_while(|&c| c == '\t').count();
        if depth != usize::from(!class.is_empty()) {
            continue;
        }
        let line = line.trim();
        let declared = if let Some((_, rest)) = line.split_once("var ") {
            vec![word(rest).to_owned()]
        } else if let Some(rest) = line.strip_prefix("const ") {
            vec![word(rest).to_owned()]
        } else if let Some(rest) = line.strip_prefix("func ").or(line.strip_prefix("signal ")) {
            vec![signature(rest, |argument| word(argument))]
        } else if let Some(rest) = line.strip_prefix("enum ") {
            let values = between(rest, '{', '}').split(',').map(word);
            values.map(|value| format!("{}.{value}", word(rest))).collect()
        } else {
            Vec::new()
        };
        let public = declared.iter().filter(|name| !name.starts_with('_'));
        names.extend(public.map(|name| format!("{class}{name}")));
    }
    names
}

/// Each public member as `Type.name`, and each value of a public enum.
pub fn of_c_sharp(code: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut owner = "";
    let mut is_in_enum = false;
    for line in code.lines().map(|line| line.split("//").next().unwrap_or_default()) {
        let mut members = Vec::new();
        if let Some(rest) = line.strip_prefix("public class ") {
            owner = word(rest);
            is_in_enum = false;
        } else if let Some(rest) = line.strip_prefix("public enum ") {
            owner = word(rest);
            is_in_enum = true;
            members.extend(between(rest, '{', '}').split(',').map(|value| word(value).to_owned()));
        } else if is_in_enum && line.starts_with("    ") {
            members.push(word(line).to_owned());
        } else if let Some(rest) = line.strip_prefix("    public ") {
            members = c_sharp_members(rest);
        }
        members.retain(|member| !member.is_empty());
        names.extend(members.iter().map(|member| format!("{owner}.{member}")));
    }
    names
}

/// The method, the property or the fields that one declaration names.
fn c_sharp_members(declaration: &str) -> Vec<String> {
    let declaration = ["const ", "static ", "readonly "]
        .iter()
        .fold(declaration, |rest, keyword| rest.trim_start_matches(keyword));
    let Some((_type, rest)) = declaration.split_once(' ') else { return Vec::new() };
    if rest[word(rest).len()..].starts_with('(') {
        return vec![signature(rest, |argument| argument.rsplit(' ').next().unwrap_or_default())];
    }
    let fields = rest.split(['(', '{', '>']).next().unwrap_or_default();
    fields.split(',').map(|field| word(field).to_owned()).collect()
}

/// A function's name, with the names of its arguments.
fn signature(text: &str, name_of: impl Fn(&str) -> &str) -> String {
    let arguments: Vec<_> = between(text, '(', ')').split(',').map(name_of).collect();
    format!("{}({})", word(text), arguments.join(", "))
}

fn word(text: &str) -> &str {
    let mut words = text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_');
    words.next().unwrap_or_default()
}

fn between(text: &str, open: char, close: char) -> &str {
    let inside = text.split_once(open).and_then(|(_, rest)| rest.split_once(close));
    inside.map_or("", |(inside, _)| inside)
}
