//! A scene's nodes, with the scenes that it instances put in their places.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::text::{self, Fields, Section, Value};
use crate::formats::FormatError;
use crate::import::Read;
use crate::import::read::{beside, stem};

/// Nodes and their fields. A few small scenes that instance each other can come to billions.
const MOST_PARTS: usize = 500_000;
const DEEPEST: usize = 200;

#[derive(Default)]
pub struct Node {
    pub name: String,
    /// Its class. There is none if it is an instance of a scene that is not there.
    pub kind: Option<String>,
    /// The scenes that it is an instance of, its script and its groups.
    pub other_names: Vec<String>,
    pub fields: Fields,
    pub children: Vec<Node>,
    /// The scene that it is written in.
    pub file: Rc<PathBuf>,
}

pub struct Project<'a> {
    read: Read<'a>,
    /// What `res://` stands for.
    root: PathBuf,
    files: HashMap<PathBuf, Rc<Vec<Section>>>,
    /// The scenes that are being instanced, each in the one before.
    open: Vec<PathBuf>,
    parts: usize,
    /// The first scene that was not there.
    pub missing: Option<FormatError>,
}

impl<'a> Project<'a> {
    /// The project of the scene at `path`: the nearest folder upwards with a `project.godot`.
    pub fn round(path: &Path, read: Read<'a>) -> Self {
        let own = path.with_file_name("");
        let parent = |folder: &PathBuf| match folder.file_name() {
            Some(_) => folder.parent().map(Path::to_owned),
            None => folder.is_relative().then(|| folder.join("..")),
        };
        let mut folders = std::iter::successors(Some(own.clone()), parent).take(16);
        let root =
            folders.find(|folder| read(&folder.join("project.godot")).is_ok()).unwrap_or(own);
        Self { read, root, files: HashMap::new(), open: Vec::new(), parts: 0, missing: None }
    }

    /// The resource that a value holds or refers to, and the file that it is in.
    pub fn resource(
        &mut self,
        value: &Value,
        from: &Path,
    ) -> Result<Option<Rc<Section>>, FormatError> {
        match value {
            Value::Resource(section) => Ok(Some(section.clone())),
            Value::File(reference) => {
                let sections = self.sections(&self.locate(reference, from))?;
                let main = sections.iter().find(|section| section.tag == "resource");
                let mut main = main.cloned().unwrap_or_default();
                main.heading =
                    sections.first().map(|first| first.heading.clone()).unwrap_or_default();
                Ok(Some(Rc::new(main)))
            }
            _ => Ok(None),
        }
    }

    fn locate(&self, reference: &str, from: &Path) -> PathBuf {
        reference
            .strip_prefix("res://")
            .map_or_else(|| beside(from, reference), |inside| self.root.join(inside))
    }

    fn sections(&mut self, path: &Path) -> Result<Rc<Vec<Section>>, FormatError> {
        if let Some(known) = self.files.get(path) {
            return Ok(known.clone());
        }
        let sections =
            text::parse(&(self.read)(path)?).map_err(|error| error.in_file(path.display()))?;
        Ok(self.files.entry(path.to_owned()).or_insert(Rc::new(sections)).clone())
    }

    /// The root of a scene, which lies `depth` nodes down in the whole tree.
    pub fn build(
        &mut self,
        path: &Path,
        sections: &[Section],
        depth: usize,
    ) -> Result<Node, FormatError> {
        let fault = |cause: &str| FormatError::new(None, cause).in_file(path.display());
        self.open.push(path.to_owned());
        let file = Rc::new(path.to_owned());
        let mut root: Option<Node> = None;
        for section in sections.iter().filter(|section| section.tag == "node") {
            let heading = |key: &str| section.heading.get(key).and_then(Value::text);
            let steps: Vec<_> =
                heading("parent").unwrap_or(".").split('/').filter(|&step| step != ".").collect();
            let depth = depth + steps.len() + 1;
            self.parts += 1 + section.fields.len();
            if self.parts > MOST_PARTS || depth > DEEPEST {
                return Err(fault(
                    "the scene is too large or too deep once its instances are counted",
                ));
            }
            let name = heading("name").unwrap_or_default();
            let new = match (section.heading.get("instance"), heading("type")) {
                (Some(Value::File(scene)), _) => Some(self.instance(scene, path, depth)?),
                (_, Some(kind)) => Some(Node {
                    kind: Some(kind.to_owned()),
                    file: file.clone(),
                    ..Node::default()
                }),
                _ => None,
            };
            let node = match (&mut root, new) {
                (None, new) => Some(root.insert(new.unwrap_or_default())),
                (Some(root), Some(new)) => {
                    let parent = root.descend(&steps);
                    parent.children.push(new);
                    parent.children.last_mut()
                }
                // A node with no class of its own changes one that an instance brought.
                (Some(root), None) => {
                    root.descend(&steps).children.iter_mut().find(|child| child.name == name)
                }
            };
            if let Some(node) = node {
                node.take_on(name, section);
            }
        }
        self.open.pop();
        root.ok_or_else(|| fault("this is not a Godot scene: it has no nodes"))
    }

    fn instance(
        &mut self,
        reference: &str,
        from: &Path,
        depth: usize,
    ) -> Result<Node, FormatError> {
        let path = self.locate(reference, from);
        if self.open.contains(&path) {
            let cause = format!("it instances {}, which makes a cycle", path.display());
            return Err(FormatError::new(None, cause).in_file(from.display()));
        }
        let is_text = crate::formats::extension(&path) == "tscn";
        let mut node = match is_text.then(|| self.sections(&path)) {
            Some(Ok(sections)) => self.build(&path, &sections, depth)?,
            Some(Err(error)) if !error.is_missing_file() => return Err(error),
            unread => {
                self.missing = self.missing.take().or(unread.and_then(Result::err));
                Node { file: Rc::new(from.to_owned()), ..Node::default() }
            }
        };
        node.other_names.push(stem(&path));
        Ok(node)
    }
}

impl Node {
    /// The node at the end of a path. Steps inside a scene that is not there are passed over.
    fn descend(&mut self, steps: &[&str]) -> &mut Self {
        let Some((step, rest)) = steps.split_first() else { return self };
        match self.children.iter().rposition(|child| child.name == *step) {
            Some(index) => self.children[index].descend(rest),
            None => self,
        }
    }

    fn take_on(&mut self, name: &str, section: &Section) {
        name.clone_into(&mut self.name);
        let groups = section.heading.get("groups").map_or(&[][..], Value::items);
        self.other_names.extend(groups.iter().filter_map(Value::text).map(str::to_owned));
        if let Some(Value::File(script)) = section.fields.get("script") {
            self.other_names.push(stem(Path::new(&**script)));
        }
        self.fields.extend(section.fields.clone());
    }
}
