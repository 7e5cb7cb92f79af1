//! Tiled's XML, turned into what its JSON would be, so that one reader serves both.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use serde_json::{Value, json};

use crate::formats::FormatError;

const DEEPEST: usize = 100;
/// Attributes that stay text, even if they look like numbers.
const TEXTS: [&str; 6] = ["name", "type", "class", "value", "source", "template"];

pub fn parse(text: &str) -> Result<Value, FormatError> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<(String, Value)> = Vec::new();
    loop {
        let event = reader.read_event();
        let fault = |cause: &dyn std::fmt::Display| {
            let before = text.bytes().take(reader.buffer_position() as usize);
            let line = 1 + before.filter(|&byte| byte == b'\n').count();
            FormatError::new(line, format!("this is not XML that can be read: {cause}"))
        };
        match event.map_err(|error| fault(&error))? {
            Event::Start(_) if open.len() == DEEPEST => {
                return Err(fault(&"it is nested too deeply"));
            }
            Event::Start(start) => open.push(element(&start).map_err(|error| fault(&error))?),
            Event::Text(text) => {
                if let Some((_, element)) = open.last_mut().filter(|_| !text.trim().is_empty()) {
                    element["data"] = text.trim().into();
                }
            }
            Event::End(_) => match (open.pop(), open.last_mut()) {
                (Some((tag, child)), Some((parent_tag, parent))) => {
                    attach(&tag, child, parent_tag, parent);
                }
                (Some((_, root)), None) => return Ok(root),
                (None, _) => {}
            },
            Event::Eof => return Err(fault(&"it ends too soon")),
            _ => {}
        }
    }
}

fn element(start: &BytesStart) -> Result<(String, Value), quick_xml::Error> {
    let mut element = json!({});
    for attribute in start.attributes() {
        let attribute = attribute?;
        let key = attribute.key.as_ref().to_owned();
        let value = quick_xml::escape::unescape(&attribute.value)?.into_owned();
        let number = value.parse::<f64>().ok().filter(|_| !TEXTS.contains(&key.as_str()));
        element[key] = number.map_or_else(|| value.into(), Value::from);
    }
    Ok((start.name().as_ref().to_owned(), element))
}

fn attach(tag: &str, mut child: Value, parent_tag: &str, parent: &mut Value) {
    match (tag, parent_tag) {
        ("objectgroup", "tile")
        | ("tileset" | "object", "template")
        | ("tileoffset" | "text", _) => parent[tag] = child,
        ("layer" | "objectgroup" | "group", _) => {
            child["type"] = if tag == "layer" { "tilelayer" } else { tag }.into();
            push(parent, "layers", child);
        }
        ("tile", "data" | "chunk") => {
            push(parent, "data", child.get("gid").cloned().unwrap_or(0.into()));
        }
        ("tileset" | "tile" | "object" | "chunk", _) => push(parent, &format!("{tag}s"), child),
        ("property", _) => push(parent, "properties", child),
        ("properties" | "data", _) => {
            for (key, value) in child.as_object_mut().into_iter().flatten() {
                parent[key] = value.take();
            }
        }
        ("image", _) => {
            parent["imagewidth"] = child["width"].take();
            parent["imageheight"] = child["height"].take();
        }
        ("polygon" | "polyline", _) => {
            let point = |pair: &str| {
                let (x, y) = pair.split_once(',').unwrap_or_default();
                json!({ "x": x.parse::<f64>().ok(), "y": y.parse::<f64>().ok() })
            };
            parent[tag] = child["points"]
                .as_str()
                .unwrap_or_default()
                .split_whitespace()
                .map(point)
                .collect();
        }
        ("point" | "ellipse", _) => parent[tag] = true.into(),
        _ => {}
    }
}

fn push(parent: &mut Value, key: &str, item: Value) {
    match &mut parent[key] {
        Value::Array(items) => items.push(item),
        other => *other = json!([item]),
    }
}
