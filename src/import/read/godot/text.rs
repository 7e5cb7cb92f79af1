//! Godot's text format for scenes and resources: sections in brackets, each with `key = value` lines.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use crate::formats::{FormatError, without_bom};
use crate::import::shape::Point;

const DEEPEST: usize = 64;

#[derive(Clone, Default)]
pub struct Section {
    pub tag: String,
    /// What its heading says, such as `type` and `name`.
    pub heading: Fields,
    pub fields: Fields,
    /// How many sub-resources deep it refers.
    depth: usize,
}

pub type Fields = BTreeMap<String, Value>;

#[derive(Clone)]
pub enum Value {
    Flag(bool),
    Number(f64),
    Text(Rc<str>),
    /// An array, or the arguments of a constructor such as `Vector2`.
    List(Rc<[Value]>),
    Table(Rc<Fields>),
    /// An `ExtResource`.
    File(Rc<Link>),
    Resource(Rc<Section>),
}

/// How one file refers to another. Godot goes by the `uid` first, since files get moved.
pub struct Link {
    pub path: String,
    pub uid: Option<String>,
}

pub const VERSION_3: &str =
    "this is from Godot 3; open it in Godot 4, which converts it, and save it there";

pub fn is_version_3(text: &str) -> bool {
    text.lines().next().is_some_and(|heading| heading.contains("format=2"))
}

/// The value that `text` starts with.
pub fn value(text: &str) -> Option<Value> {
    Parser { text, rest: text, resources: HashMap::new(), depth: 0 }.value(0).ok()
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    /// By the tag of their constructor, and their id.
    resources: HashMap<(&'static str, String), Value>,
    /// The deepest sub-resource that the section being read has referred to.
    depth: usize,
}

/// The sections of a file, with its resources put in where they are referred to.
pub fn parse(text: &str) -> Result<Vec<Section>, FormatError> {
    let text = without_bom(text);
    if !text.trim_start().starts_with("[gd_") {
        return Err(FormatError::new(None, "this is not a Godot scene or resource in text form"));
    }
    let mut parser = Parser { text, rest: text, resources: HashMap::new(), depth: 0 };
    let mut sections = Vec::new();
    while parser.peek().is_some() {
        let section = parser.section().map_err(|cause| parser.fault(&cause))?;
        let id = section.heading.get("id").map(Value::to_key).unwrap_or_default();
        match (section.tag.as_str(), section.heading.get("path")) {
            ("ext_resource", Some(Value::Text(path))) => {
                let uid = section.heading.get("uid").and_then(Value::text).map(str::to_owned);
                let link = Link { path: path.to_string(), uid };
                parser.resources.insert(("ExtResource", id), Value::File(Rc::new(link)));
            }
            ("sub_resource", _) => drop(
                parser.resources.insert(("SubResource", id), Value::Resource(Rc::new(section))),
            ),
            ("gd_scene" | "gd_resource", _)
                if section.heading.get("format").and_then(Value::number) < Some(3.0) =>
            {
                return Err(FormatError::new(None, VERSION_3));
            }
            _ => sections.push(section),
        }
    }
    Ok(sections)
}

impl<'a> Parser<'a> {
    fn fault(&self, cause: &str) -> FormatError {
        let read = &self.text[..self.text.len() - self.rest.len()];
        FormatError::new(1 + read.matches('\n').count(), format!("the file is damaged: {cause}"))
    }

    /// The next character that is neither blank nor in a comment.
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with(';') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
        }
        self.rest.chars().next()
    }

    fn eat(&mut self, wanted: char) -> bool {
        let is_next = self.peek() == Some(wanted);
        if is_next {
            self.rest = &self.rest[1..];
        }
        is_next
    }

    fn expect(&mut self, wanted: char) -> Result<(), String> {
        if self.eat(wanted) { Ok(()) } else { Err(format!("a `{wanted}` is missing")) }
    }

    fn word(&mut self, ends: &str) -> &'a str {
        self.peek();
        let end = self.rest.find(|c: char| c.is_whitespace() || ends.contains(c));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word
    }

    fn section(&mut self) -> Result<Section, String> {
        self.expect('[')?;
        self.depth = 0;
        let mut section = Section { tag: self.word("]").to_owned(), ..Section::default() };
        while !self.eat(']') {
            self.field(&mut section.heading)?;
        }
        while self.peek().is_some_and(|next| next != '[') {
            self.field(&mut section.fields)?;
        }
        section.depth = self.depth + 1;
        if section.depth > DEEPEST {
            Err("its resources are nested too deeply".to_owned())
        } else {
            Ok(section)
        }
    }

    fn field(&mut self, fields: &mut Fields) -> Result<(), String> {
        let key = if self.eat('"') { self.string()? } else { self.word("=").to_owned() };
        self.expect('=')?;
        fields.insert(key, self.value(0)?);
        Ok(())
    }

    fn value(&mut self, depth: usize) -> Result<Value, String> {
        if depth > DEEPEST {
            return Err("a value is nested too deeply".to_owned());
        }
        // These mark a string as a name or a path.
        let _ = self.eat('&') || self.eat('^');
        if self.eat('"') {
            return Ok(Value::Text(self.string()?.into()));
        } else if self.eat('[') {
            return Ok(Value::List(self.items(']', depth)?.into()));
        } else if self.eat('{') {
            let items = self.items('}', depth)?;
            let pairs = items.chunks_exact(2).map(|pair| (pair[0].to_key(), pair[1].clone()));
            return Ok(Value::Table(Rc::new(pairs.collect())));
        }
        let word = self.word("()[]{},:\"");
        if word.is_empty() {
            return Err("a value is missing".to_owned());
        }
        // The type of a collection's items, as in `Array[int]([1])`.
        if matches!(word, "Array" | "Dictionary") && self.eat('[') {
            self.items(']', depth)?;
        }
        if !self.rest.starts_with('(') {
            let plain = word.parse().map(Value::Flag).or_else(|_| word.parse().map(Value::Number));
            return Ok(plain.unwrap_or_else(|_| Value::Text(word.into())));
        }
        self.expect('(')?;
        let arguments = self.items(')', depth)?;
        let Some(kind) = ["ExtResource", "SubResource"].into_iter().find(|&kind| kind == word)
        else {
            return Ok(Value::List(arguments.into()));
        };
        let id = arguments.first().map(Value::to_key).unwrap_or_default();
        let found = self
            .resources
            .get(&(kind, id.clone()))
            .ok_or_else(|| format!("there is no {kind} `{id}`"))?;
        if let Value::Resource(resource) = found {
            self.depth = self.depth.max(resource.depth);
        }
        Ok(found.clone())
    }

    fn items(&mut self, end: char, depth: usize) -> Result<Vec<Value>, String> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(self.value(depth + 1)?);
            let _ = self.eat(',') || self.eat(':');
        }
        Ok(items)
    }

    /// The rest of a string whose opening quote has been read.
    fn string(&mut self) -> Result<String, String> {
        let mut text = String::new();
        let mut characters = self.rest.chars();
        loop {
            match characters.next().ok_or("a string never ends")? {
                '"' => break,
                '\\' => text.extend(characters.next()),
                other => text.push(other),
            }
        }
        self.rest = characters.as_str();
        Ok(text)
    }
}

impl Section {
    pub fn kind(&self) -> &str {
        self.heading.get("type").and_then(Value::text).unwrap_or_default()
    }
}

impl Value {
    fn to_key(&self) -> String {
        self.text()
            .map(str::to_owned)
            .or_else(|| Some(self.number()?.to_string()))
            .unwrap_or_default()
    }

    /// Its numbers, flags and files, as text to compare. A value that has none of those has no such text.
    pub fn as_setting(&self) -> Option<String> {
        let of_fields = |fields: &Fields| {
            fields
                .iter()
                .filter_map(|(key, value)| Some(format!("{key}={}", value.as_setting()?)))
                .collect()
        };
        let parts: Vec<_> = match self {
            Self::Flag(flag) => vec![flag.to_string()],
            Self::Number(number) => vec![number.to_string()],
            Self::File(link) => vec![link.path.clone()],

            Self::List(items) => items.iter().filter_map(Self::as_setting).collect(),
            Self::Table(fields) => of_fields(fields),
            // Resources may share others, and a deep one could unfold into a huge text.
            Self::Resource(section) if section.depth <= 3 => of_fields(&section.fields),
            Self::Text(_) | Self::Resource(_) => Vec::new(),
        };
        (!parts.is_empty()).then(|| format!("({})", parts.join(",")))
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// A vector, or a packed array of them.
    pub fn points(&self) -> Vec<Point> {
        let point = |pair: &[Self]| Some([pair[0].number()? as f32, pair[1].number()? as f32]);
        self.items().chunks_exact(2).filter_map(point).collect()
    }
}

pub fn flag(fields: &Fields, key: &str) -> Option<bool> {
    if let Some(Value::Flag(flag)) = fields.get(key) { Some(*flag) } else { None }
}

pub fn number(fields: &Fields, key: &str) -> Option<f32> {
    Some(fields.get(key)?.number()? as f32)
}

pub fn point(fields: &Fields, key: &str) -> Option<Point> {
    fields.get(key)?.points().first().copied()
}

/// The fields whose keys start with `prefix`, without it.
pub fn under<'a>(
    fields: &'a Fields,
    prefix: &'a str,
) -> impl Iterator<Item = (&'a str, &'a Value)> {
    fields
        .range(prefix.to_owned()..)
        .map_while(move |(key, value)| Some((key.strip_prefix(prefix)?, value)))
}
