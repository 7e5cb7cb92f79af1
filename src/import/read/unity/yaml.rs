//! Unity's YAML: one document for each object, headed by its class and its id.

use serde_json::Value;
use yaml_rust2::parser::{Event, Parser};

use crate::formats::{FormatError, without_bom};

const DEEPEST: usize = 64;

/// Only these are parsed. Most of a scene is renderers and lighting.
const CLASSES: [&str; 11] = [
    "GameObject",
    "Transform",
    "RectTransform",
    "Prefab",
    "PrefabInstance",
    "MonoBehaviour",
    "Grid",
    "Tilemap",
    "Rigidbody2D",
    "PlatformEffector2D",
    "Animator",
];

/// A game object, or one of its components. Every scalar is kept as text.
#[derive(Clone)]
pub struct Part {
    pub id: i64,
    pub class: String,
    /// It only stands for a part of a prefab, so that others can refer to that.
    pub is_stripped: bool,
    pub fields: Value,
}

pub fn parts(text: &str) -> Result<Vec<Part>, FormatError> {
    let text = without_bom(text);
    if !text.starts_with("%YAML") {
        let cause = "this is not Unity's text form; set Asset Serialization to Force Text, and save it again";
        return Err(FormatError::new(None, cause));
    }
    let mut parts = Vec::new();
    let mut line = 1;
    // The word `stripped` in a heading is not YAML, so the headings are read here.
    for document in text.split("\n--- !u!") {
        let (heading, body) = document.split_once('\n').unwrap_or_default();
        let class = body.split(':').next().unwrap_or_default();
        let id = heading.split_whitespace().find_map(|word| word.strip_prefix('&')?.parse().ok());
        if let Some(id) = id.filter(|_| CLASSES.contains(&class) || class.ends_with("Collider2D")) {
            let whole = parse(body)
                .map_err(|cause| FormatError::new(line, format!("the file is damaged: {cause}")))?;
            let fields = Some(whole[class].clone()).filter(Value::is_object).unwrap_or_default();
            parts.push(Part {
                id,
                class: class.to_owned(),
                is_stripped: heading.contains("stripped"),
                fields,
            });
        }
        line += 1 + document.matches('\n').count();
    }
    Ok(parts)
}

/// The fields of a file of project settings, which has one document.
pub fn settings(text: &str) -> Value {
    let body = text.split_once("\n--- !u!").and_then(|(_, document)| document.split_once('\n'));
    let whole = body.and_then(|(_, body)| parse(body).ok()).unwrap_or_default();
    whole.as_object().and_then(|whole| whole.values().next()).cloned().unwrap_or_default()
}

/// Unity writes no aliases, so they are left out, and a small file cannot grow into a huge one.
fn parse(text: &str) -> Result<Value, String> {
    // A text that ends in a line break has its closing quote in column 0, which YAML does not allow.
    let indent = " ".repeat(2 * DEEPEST);
    let text =
        text.replace("\n'", &format!("\n{indent}'")).replace("\n\"", &format!("\n{indent}\""));
    let mut parser = Parser::new_from_str(&text);
    let mut open: Vec<Vec<Value>> = vec![Vec::new()];
    loop {
        let (event, _) = parser.next_token().map_err(|error| error.info().to_owned())?;
        let value = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() > DEEPEST => {
                return Err("it is nested too deeply".to_owned());
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::Scalar(text, ..) => text.into(),
            Event::Alias(_) => Value::Null,
            Event::SequenceEnd => open.pop().into(),
            Event::MappingEnd => {
                let mut items = open.pop().into_iter().flatten();
                let pair = || Some((items.next()?.as_str()?.to_owned(), items.next()?));
                Value::Object(std::iter::from_fn(pair).collect())
            }
            Event::StreamEnd => return Ok(open.into_iter().flatten().next().unwrap_or_default()),
            _ => continue,
        };
        if let Some(items) = open.last_mut() {
            items.push(value);
        }
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn number(value: &Value) -> f32 {
    text(value).parse().unwrap_or(0.0)
}

/// A flag that is left out has the value `usual`.
pub fn flag(value: &Value, usual: bool) -> bool {
    value.as_str().map_or(usual, |text| text != "0")
}

/// The id that a reference holds, which is 0 for none.
pub fn id(reference: &Value) -> i64 {
    text(&reference["fileID"]).parse().unwrap_or(0)
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
