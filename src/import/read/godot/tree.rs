//! A scene's nodes, with the scenes that it instances put in their places.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::settings;
use super::text::{self, Fields, Link, Section, Value};
use crate::formats::{FormatError, extension, with_slashes};
use crate::import::Read;
use crate::import::disk::root_with;
use crate::import::read::{beside, stem};
use crate::import::shape::Point;
use crate::import::transform::Transform;

/// Nodes and their fields. A few small scenes that instance each other can come to billions.
const MOST_PARTS: usize = 500_000;
const DEEPEST: usize = 200;

#[derive(Default)]
pub struct Node {
    pub name: String,
    kind: Option<String>,
    /// The scenes that it is an instance of, its script and its groups.
    pub other_names: Vec<String>,
    /// The text of its script, which is empty if that cannot be read.
    pub script: Option<Rc<str>>,
    pub fields: Fields,
    pub children: Vec<Node>,
    /// The scene that it is written in.
    pub file: Rc<PathBuf>,
}

pub struct Project<'a> {
    read: Read<'a>,
    /// What `res://` stands for.
    root: PathBuf,
    /// Every file of the project, once that is needed.
    listing: OnceCell<Vec<PathBuf>>,
    uids: OnceCell<HashMap<String, PathBuf>>,
    scripts: HashMap<PathBuf, Rc<str>>,
    /// The scenes that have been instanced below the root of another.
    pub placed: Vec<PathBuf>,
    files: HashMap<PathBuf, Rc<Vec<Section>>>,
    /// The scenes that are being instanced, each in the one before.
    open: Vec<PathBuf>,
    parts: usize,
    /// The first scene that was not there.
    missing: Option<FormatError>,
    has_settings: bool,
}

impl<'a> Project<'a> {
    /// The project of the scene at `path`: the nearest folder upwards with a `project.godot`.
    pub fn round(path: &Path, read: Read<'a>) -> Self {
        let root = root_with(settings::FILE, path, read);
        Self {
            read,
            // A scene outside any project may be in a huge folder.
            listing: if root.is_some() { OnceCell::new() } else { Vec::new().into() },
            has_settings: root.is_some(),
            root: root.unwrap_or_else(|| path.with_file_name("")),
            uids: OnceCell::new(),
            scripts: HashMap::new(),
            placed: Vec::new(),
            files: HashMap::new(),
            open: Vec::new(),
            parts: 0,
            missing: None,
        }
    }

    /// What to blame if the scene at `path` turns out to have no floor.
    pub fn missing_scene(&self, path: &Path) -> Option<FormatError> {
        let missing = self.missing.clone()?;
        if self.has_settings {
            return Some(missing);
        }
        let cause =
            format!("no folder above it has a {}, so its parts cannot be found", settings::FILE);
        Some(FormatError::new(None, format!("{cause}: {missing}")).in_file(path.display()))
    }

    pub fn peek(&self, path: &Path) -> Option<String> {
        self.read.peek(path)
    }

    /// The project's files with one of these extensions.
    pub fn files(&self, extensions: &[&str]) -> Vec<PathBuf> {
        let all =
            self.listing.get_or_init(|| self.read.list(&self.root, usize::MAX).unwrap_or_default());
        all.iter().filter(|file| extensions.contains(&extension(file).as_str())).cloned().collect()
    }

    /// The file that a `res://` path stands for, given without that start.
    pub fn path_of(&self, inside: &str) -> PathBuf {
        self.root.join(inside)
    }

    pub fn main_scene(&self) -> Option<PathBuf> {
        let settings = settings::parse(&self.peek(&self.root.join(settings::FILE))?);
        let path = settings.get("application/run/main_scene")?.text()?.to_owned();
        let uid = path.starts_with("uid://").then(|| path.clone());
        Some(self.locate(&Link { path, uid }, &self.root))
    }

    /// The size of the tiles in the project's first tile set.
    pub fn tile_size(&self) -> Option<Point> {
        let mut texts =
            self.files(&["tres", "tscn"]).into_iter().filter_map(|file| self.peek(&file));
        let text = texts.find(|text| text.contains("type=\"TileSetAtlasSource\""))?;
        let stated = text.lines().find_map(|line| text::value(line.strip_prefix("tile_size = ")?));
        Some(stated.and_then(|size| size.points().first().copied()).unwrap_or([16.0; 2]))
    }

    /// Another scene of the project, whose faults are not this one's.
    pub fn look_at(&mut self, scene: &Path) -> Option<Node> {
        let sections = text::parse(&self.peek(scene)?).ok()?;
        let missing = self.missing.take();
        let parts = std::mem::take(&mut self.parts);
        let root = self.build(scene, &sections, 0);
        self.missing = missing;
        self.parts = parts;
        self.open.clear();
        root.ok()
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

    pub fn locate(&self, link: &Link, from: &Path) -> PathBuf {
        let by_path = link
            .path
            .strip_prefix("res://")
            .map_or_else(|| beside(from, &link.path), |inside| self.root.join(inside));
        let Some(uid) =
            link.uid.as_ref().filter(|&uid| self.uid_of(&by_path).as_ref() != Some(uid))
        else {
            return by_path;
        };
        let with_uid = |file: PathBuf| Some((self.uid_of(&file)?, file));
        let uids = self.uids.get_or_init(|| {
            self.files(&["tscn", "tres", "gd", "cs"]).into_iter().filter_map(with_uid).collect()
        });
        uids.get(uid).cloned().unwrap_or(by_path)
    }

    /// A scene or a resource has it in its first line, and a script in a file beside it.
    fn uid_of(&self, file: &Path) -> Option<String> {
        let kind = extension(file);
        let text = match kind.as_str() {
            "tscn" | "tres" => self.peek(file)?,
            _ => self.peek(&file.with_extension(kind + ".uid"))?,
        };
        let line = text.lines().next()?;
        Some(line[line.find("uid://")?..].split('"').next()?.to_owned())
    }

    fn script(&mut self, value: &Value, from: &Path) -> Option<Rc<str>> {
        match value {
            Value::File(link) => {
                let path = self.locate(link, from);
                let text = self
                    .scripts
                    .get(&path)
                    .cloned()
                    .unwrap_or_else(|| self.peek(&path).unwrap_or_default().into());
                self.scripts.insert(path, text.clone());
                Some(text)
            }
            Value::Resource(script) => Some(
                script.fields.get("script/source").and_then(Value::text).unwrap_or_default().into(),
            ),
            _ => None,
        }
    }

    fn sections(&mut self, path: &Path) -> Result<Rc<Vec<Section>>, FormatError> {
        if let Some(known) = self.files.get(path) {
            return Ok(known.clone());
        }
        if extension(path) == "res" {
            let cause = "this is a binary Godot resource; save it as .tres";
            return Err(FormatError::new(None, cause).in_file(path.display()));
        }
        let sections =
            text::parse(&self.read.read(path)?).map_err(|error| error.in_file(path.display()))?;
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
                (Some(Value::File(scene)), _) => {
                    self.placed.extend(root.is_some().then(|| self.locate(scene, path)));
                    Some(self.instance(scene, path, depth)?)
                }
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
                if let Some(script) = section.fields.get("script") {
                    node.script = self.script(script, path);
                }
            }
        }
        self.open.pop();
        root.ok_or_else(|| fault("this is not a Godot scene: it has no nodes"))
    }

    pub fn instance(
        &mut self,
        reference: &Link,
        from: &Path,
        depth: usize,
    ) -> Result<Node, FormatError> {
        let path = self.locate(reference, from);
        if self.open.contains(&path) {
            let cause = format!("it instances {}, which makes a cycle", with_slashes(&path));
            return Err(FormatError::new(None, cause).in_file(from.display()));
        }
        let is_text = extension(&path) == "tscn";
        let mut node = match is_text.then(|| self.sections(&path)) {
            Some(Ok(sections)) => self.build(&path, &sections, depth)?,
            Some(Err(error)) if !error.is_missing_file => return Err(error),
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
    /// Its class, or nothing if it is an instance of a scene that is not there.
    pub fn kind(&self) -> &str {
        self.kind.as_deref().unwrap_or_default()
    }

    /// The space that its position is in, given its parent's transform.
    pub fn outer(&self, parent: Transform) -> Transform {
        let is_free = matches!(self.kind(), "Node" | "SubViewport" | "CanvasLayer")
            || text::flag(&self.fields, "top_level") == Some(true);
        if is_free { Transform::NONE } else { parent }
    }

    pub fn transform(&self, parent: Transform) -> Transform {
        let position = text::point(&self.fields, "position").unwrap_or_default();
        let rotation = text::number(&self.fields, "rotation").unwrap_or(0.0);
        let scale = text::point(&self.fields, "scale").unwrap_or([1.0; 2]);
        self.outer(parent).then(Transform::new(position, rotation, scale))
    }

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
            self.other_names.push(stem(Path::new(&script.path)));
        }
        self.fields.extend(section.fields.clone());
    }
}
