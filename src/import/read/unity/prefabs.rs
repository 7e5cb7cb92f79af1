//! A scene's objects, with the prefabs that it instances put in their places.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::yaml::{self, Part};
use crate::formats::{FormatError, extension};
use crate::import::{Read, unity_guid};

/// A few small prefabs that instance each other can come to billions of parts.
const MOST_PARTS: usize = 500_000;
const DEEPEST: usize = 64;
/// The longest list that an override may ask for.
const LONGEST_LIST: usize = 1 << 20;
/// The references between parts that matter here.
const REFERENCES: [&str; 2] = ["m_GameObject", "m_Father"];

pub const OTHER_ASSET: &str = "OtherAsset";

pub struct Assets<'a> {
    pub read: Read<'a>,
    /// The prefabs, scripts and Tiled maps of the project.
    by_guid: HashMap<String, PathBuf>,
    prefabs: HashMap<PathBuf, Vec<Part>>,
    /// The prefabs that are being instanced, each in the one before.
    open: Vec<PathBuf>,
    parts: usize,
}

impl<'a> Assets<'a> {
    pub fn of(root: Option<&Path>, read: Read<'a>) -> Result<Self, FormatError> {
        let files = root.map(|root| read.list(&root.join("Assets"), usize::MAX)).transpose()?;
        let with_guid = |file: PathBuf| {
            let kind = Some(extension(&file))
                .filter(|kind| matches!(kind.as_str(), "prefab" | "cs" | "tmx"))?;
            let meta = read.peek(&file.with_extension(kind + ".meta"))?;
            Some((unity_guid(&meta)?, file))
        };
        let by_guid = files.into_iter().flatten().filter_map(with_guid).collect();
        Ok(Self { read, by_guid, prefabs: HashMap::new(), open: Vec::new(), parts: 0 })
    }

    pub fn path(&self, reference: &Value) -> Option<&Path> {
        self.by_guid.get(yaml::text(&reference["guid"])).map(PathBuf::as_path)
    }

    /// Every part of a scene or a prefab.
    pub fn unpack(&mut self, text: &str) -> Result<Vec<Part>, FormatError> {
        let (stripped, own): (Vec<_>, Vec<_>) =
            yaml::parts(text)?.into_iter().partition(|part| part.is_stripped);
        let (instances, mut parts): (Vec<_>, Vec<_>) =
            own.into_iter().partition(|part| part.class.starts_with("Prefab"));
        for instance in &instances {
            parts.extend(self.instance(instance)?);
        }
        let real_id = |part: &Part| {
            let instance = any_of(&part.fields, ["m_PrefabInstance", "m_PrefabInternal"]);
            let source =
                any_of(&part.fields, ["m_CorrespondingSourceObject", "m_PrefabParentObject"]);
            (part.id, id_in(yaml::id(instance), yaml::id(source)))
        };
        let real_ids: HashMap<_, _> = stripped.iter().map(real_id).collect();
        for part in &mut parts {
            redirect(part, |id| real_ids.get(&id).copied().unwrap_or(id));
        }
        Ok(parts)
    }

    fn instance(&mut self, instance: &Part) -> Result<Vec<Part>, FormatError> {
        let source = any_of(&instance.fields, ["m_SourcePrefab", "m_ParentPrefab"]);
        let is_prefab = |path: &&Path| extension(path) == "prefab";
        let Some(path) = self.path(source).filter(is_prefab).map(Path::to_owned) else {
            // An old prefab has an instance of nothing at its head.
            return Ok(if yaml::id(source) == 0 { Vec::new() } else { stand_in(instance, source) });
        };
        let mut parts = self.prefab(&path)?;
        self.parts += 1 + parts.len();
        if self.parts > MOST_PARTS {
            return Err(FormatError::new(
                None,
                "the scene is too large once its prefabs are counted",
            ));
        }
        let changes = &instance.fields["m_Modification"];
        let removed =
            ["m_RemovedComponents", "m_RemovedGameObjects"].map(|key| yaml::list(&changes[key]));
        let removed: Vec<_> = removed.into_iter().flatten().map(yaml::id).collect();
        parts.retain(|part| !removed.contains(&part.id));
        for change in yaml::list(&changes["m_Modifications"]) {
            if let Some(part) = parts.iter_mut().find(|part| part.id == yaml::id(&change["target"]))
            {
                set(&mut part.fields, yaml::text(&change["propertyPath"]), &change["value"]);
            }
        }
        for part in &mut parts {
            let is_root = part.fields.get("m_Father").is_some_and(|father| yaml::id(father) == 0);
            part.id = id_in(instance.id, part.id);
            redirect(part, |id| id_in(instance.id, id));
            if is_root {
                part.fields["m_Father"] = changes["m_TransformParent"].clone();
            }
        }
        Ok(parts)
    }

    fn prefab(&mut self, path: &Path) -> Result<Vec<Part>, FormatError> {
        if let Some(known) = self.prefabs.get(path) {
            return Ok(known.clone());
        }
        if self.open.iter().any(|open| open == path) || self.open.len() == DEEPEST {
            let cause = "its prefabs instance each other, which makes a cycle";
            return Err(FormatError::new(None, cause).in_file(path.display()));
        }
        self.open.push(path.to_owned());
        let text = self.read.read(path)?;
        let parts = self.unpack(&text).map_err(|error| error.in_file(path.display()))?;
        self.open.pop();
        self.prefabs.insert(path.to_owned(), parts.clone());
        Ok(parts)
    }
}

/// An object for an instance of something that is no prefab of the project. It has the instance's name
/// and place, and a component of the class [`OTHER_ASSET`] that refers to the source.
fn stand_in(instance: &Part, source: &Value) -> Vec<Part> {
    let changes = &instance.fields["m_Modification"];
    let owner = json!({ "fileID": instance.id.to_string() });
    let mut object = json!({ "m_Name": "prefab" });
    let mut place = json!({ "m_GameObject": owner, "m_Father": changes["m_TransformParent"] });
    // Unity lists the changes to the root first, so those are made last.
    for change in yaml::list(&changes["m_Modifications"]).iter().rev() {
        let path = yaml::text(&change["propertyPath"]);
        let fields = if path.starts_with("m_Local") { &mut place } else { &mut object };
        set(fields, path, &change["value"]);
    }
    let asset = json!({ "m_GameObject": owner, "source": source });
    let parts = [("GameObject", object), ("Transform", place), (OTHER_ASSET, asset)];
    let part = |(number, (class, fields)): (i64, (&str, Value))| Part {
        id: instance.id ^ number << 61,
        class: class.to_owned(),
        is_stripped: false,
        fields,
    };
    (0..).zip(parts).map(part).collect()
}

/// The id that Unity gives a prefab's part inside one instance.
fn id_in(instance: i64, part: i64) -> i64 {
    (instance ^ part) & i64::MAX
}

/// A field that has had two names.
fn any_of<'a>(fields: &'a Value, [new, old]: [&str; 2]) -> &'a Value {
    fields.get(new).unwrap_or(&fields[old])
}

fn redirect(part: &mut Part, to: impl Fn(i64) -> i64) {
    for key in REFERENCES {
        if let Some(reference) =
            part.fields.get_mut(key).filter(|reference| yaml::id(reference) != 0)
        {
            *reference = json!({ "fileID": to(yaml::id(reference)).to_string() });
        }
    }
}

/// Overrides the field at a path such as `m_Points.Array.data[2].x`.
fn set(mut field: &mut Value, path: &str, value: &Value) -> Option<()> {
    for step in path.split('.').take(DEEPEST) {
        let index = step
            .strip_prefix("data[")
            .and_then(|rest| rest.trim_end_matches(']').parse::<usize>().ok());
        if step == "Array" {
            // Unity writes an empty map of tiles as `{}`, and overrides it as a list.
            if !field.is_array() {
                *field = json!([]);
            }
        } else if let Some(index) = index {
            field = field.get_mut(index)?;
        } else if let Some(items) = field.as_array_mut() {
            let size = yaml::text(value)
                .parse()
                .ok()
                .filter(|&size| step == "size" && size <= LONGEST_LIST)?;
            // New items start as copies of the last, and only what differs from that is stored.
            let last =
                items.last().filter(|last| last.to_string().len() * size < 64 * LONGEST_LIST);
            items.resize(size, last.cloned().unwrap_or_default());
            return Some(());
        } else {
            if field.is_null() {
                *field = json!({});
            }
            field = field.as_object_mut()?.entry(step).or_insert(Value::Null);
        }
    }
    *field = value.clone();
    Some(())
}
