//! The numbers of a Godot scene, resource or project file.

use super::Number;

/// The setting that holds a Godot project's gravity.
pub const PROJECT_GRAVITY: &str = "2d/default_gravity";
const DEFAULT_GRAVITY: f64 = 980.0;

/// Each field whose value is a number or a `Vector2`. Its owner is its node, resource or section.
pub fn fields(text: &str) -> Vec<Number> {
    let mut numbers = Vec::new();
    let mut owners = Vec::new();
    let mut is_in_string = false;
    for line in text.split_inclusive('\n') {
        if is_in_string || line.starts_with(';') {
            // The text of a label or of a built-in script may look like fields.
        } else if line.starts_with('[') {
            owners = Vec::from_iter(owner(line));
        } else if let Some((key, value)) = line.split_once('=') {
            let vector = value
                .trim()
                .strip_prefix("Vector2(")
                .and_then(|inside| inside.strip_suffix(')')?.split_once(','));
            let parts =
                vector.map_or_else(|| vec![("", value)], |(x, y)| vec![(".x", x), (".y", y)]);
            for (axis, part) in parts {
                let name = format!("{}{axis}", key.trim());
                numbers.extend(plain_number(text, part).map(|number| Number {
                    name,
                    owners: owners.clone(),
                    ..number
                }));
            }
        }
        let quotes = line.replace("\\\\", "").replace("\\\"", "").matches('"').count();
        is_in_string ^= !quotes.is_multiple_of(2) && (is_in_string || !line.starts_with(';'));
    }
    numbers
}

/// The number that is all of `part`, a slice of the whole file's `text`.
pub(super) fn plain_number(text: &str, part: &str) -> Option<Number> {
    let value: f64 = part.trim().parse().ok().filter(|value: &f64| value.is_finite())?;
    let digits = part.trim().trim_start_matches(['-', '+']);
    let start = digits.as_ptr().addr() - text.as_ptr().addr();
    Some(Number { span: start..start + digits.len(), value, is_named: true, ..Number::default() })
}

fn owner(heading: &str) -> Option<String> {
    let attribute = |key: &str| heading.split_once(&format!(" {key}=\""))?.1.split('"').next();
    match (heading.trim_start_matches('[').split([' ', ']']).next()?, attribute("parent")) {
        ("node", None | Some(".")) => attribute("name").map(str::to_owned),
        ("node", Some(parent)) => Some(format!("{parent}/{}", attribute("name")?)),
        ("sub_resource", _) => attribute("id").map(str::to_owned),
        ("resource", _) => None,
        (section, _) => Some(section.to_owned()),
    }
}

/// The gravity in `project.godot`, which may be left to its default.
pub fn gravity(text: &str) -> Number {
    let is_gravity =
        |number: &Number| number.name == PROJECT_GRAVITY && number.owners == ["physics"];
    if let Some(stated) = fields(text).into_iter().rfind(is_gravity) {
        return Number { owners: Vec::new(), ..stated };
    }
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let heading = format!("[physics]{line_end}{line_end}");
    let (start, before) = match text.find(&heading) {
        Some(section) => (section + heading.len(), String::new()),
        None if text.ends_with('\n') => (text.len(), format!("{line_end}{heading}")),
        None => (text.len(), format!("{line_end}{line_end}{heading}")),
    };
    Number {
        span: start..start,
        value: DEFAULT_GRAVITY,
        name: PROJECT_GRAVITY.to_owned(),
        is_named: true,
        setting: Some([format!("{before}{PROJECT_GRAVITY}="), line_end.to_owned()]),
        ..Number::default()
    }
}
