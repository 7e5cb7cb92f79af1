//! The numbers of a Unity scene or prefab, each with the component that it belongs to.

use super::Number;
use super::godot_text::plain_number;

/// One object or component.
pub struct Document<'a> {
    pub id: &'a str,
    pub class: &'a str,
    body: &'a str,
}

pub struct Field<'a> {
    pub number: Number,
    /// The id of the component whose field it is.
    pub component: &'a str,
    /// If it overrides a field of a prefab's component, the guid of that prefab.
    pub prefab: Option<&'a str>,
}

pub fn documents(text: &str) -> Vec<Document<'_>> {
    let mut documents = Vec::new();
    for whole in text.split("\n--- !u!").skip(1) {
        let (heading, body) = whole.split_once('\n').unwrap_or((whole, &whole[whole.len()..]));
        let id =
            heading.split_whitespace().find_map(|word| word.strip_prefix('&')).unwrap_or_default();
        documents.push(Document { id, class: body.split(':').next().unwrap_or_default(), body });
    }
    documents
}

/// The value of `key` in a reference such as `{fileID: 10, guid: 0e12}`.
pub fn part_of<'a>(reference: &'a str, key: &str) -> Option<&'a str> {
    reference.split_once(&format!("{key}: "))?.1.split([',', '}']).next()
}

impl<'a> Document<'a> {
    /// The text of one of its own fields.
    pub fn field(&self, key: &str) -> Option<&'a str> {
        let value = |line: &'a str| line.strip_prefix("  ")?.strip_prefix(key)?.strip_prefix(':');
        self.body.lines().find_map(value).map(str::trim)
    }

    /// The id of the game object that this component is on.
    pub fn object(&self) -> Option<&'a str> {
        part_of(self.field("m_GameObject")?, "fileID")
    }
}

/// The fields of scripts and of rigid bodies, and every override in a prefab's instance.
pub fn fields(text: &str) -> Vec<Field<'_>> {
    let documents = documents(text);
    let mut fields = Vec::new();
    for document in &documents {
        match document.class {
            "MonoBehaviour" | "Rigidbody2D" => {
                let object = documents.iter().find(|other| Some(other.id) == document.object());
                let name = object.and_then(|object| object.field("m_Name")).unwrap_or_default();
                fields.extend(own_fields(text, document, &format!("{name} &{}", document.id)));
            }
            "PrefabInstance" | "Prefab" => fields.extend(overrides(text, document)),
            _ => {}
        }
    }
    fields
}

fn own_fields<'a>(text: &str, document: &Document<'a>, owner: &str) -> Vec<Field<'a>> {
    let field = |line: &str| {
        let (key, value) =
            line.strip_prefix("  ")?.split_once(':').filter(|(key, _)| !key.contains(' '))?;
        let number = Number {
            name: key.to_owned(),
            owners: vec![owner.to_owned()],
            ..plain_number(text, value)?
        };
        Some(Field { number, component: document.id, prefab: None })
    };
    document.body.lines().filter_map(field).collect()
}

/// Each override is a target, a `propertyPath` and a `value`, in that order.
fn overrides<'a>(text: &str, document: &Document<'a>) -> Vec<Field<'a>> {
    let mut fields = Vec::new();
    let (mut target, mut path, mut name) = ("", "", "an instance");
    for line in document.body.lines() {
        match line.trim_start().split_once(':') {
            Some(("- target", value)) => target = value,
            Some(("propertyPath", value)) => path = value.trim(),
            Some(("value", value)) if path == "m_Name" => name = value.trim(),
            Some(("value", value)) => {
                fields.extend(plain_number(text, value).map(|number| Field {
                    number: Number { name: path.to_owned(), ..number },
                    component: part_of(target, "fileID").unwrap_or_default(),
                    prefab: Some(part_of(target, "guid").unwrap_or_default()),
                }));
            }
            _ => {}
        }
    }
    for field in &mut fields {
        field.number.owners = vec![format!("{name} &{}", document.id)];
    }
    fields
}
