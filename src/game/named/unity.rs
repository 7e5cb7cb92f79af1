//! The numbers on the player's own components, in a Unity project's scenes and prefabs.

use std::path::Path;

use super::{Candidate, name_words, unlinked};
use crate::formats::extension;
use crate::game::Source;
use crate::game::code::declared;
use crate::game::code::tokens::{self, Language};
use crate::game::code::unity_text::{self, Field, part_of};
use crate::import::game_table::Link;
use crate::import::{Disk, unity_guid};

pub const GRAVITY_SCALE: &str = "m_GravityScale";
const DEFAULT_GRAVITY: f64 = 9.81;

#[derive(Default)]
pub struct Components {
    pub(super) fields: Vec<Candidate>,
    /// The unit of a rigid body's gravity scale, which is the project's gravity.
    pub gravity_unit: Option<String>,
    pub unreadable: Vec<String>,
}

/// The player is each game object that has `script` on it.
pub fn components(root: &Path, disk: &dyn Disk, script: &Source) -> Components {
    let guid_of =
        |path: &Path| unity_guid(&disk.peek(&root.join(format!("{}.meta", path.display())))?);
    let Some(script_guid) = guid_of(&script.path) else { return Components::default() };
    let mut components = Components {
        gravity_unit: Some(format!("{} px/s/s", gravity(root, disk))),
        ..Components::default()
    };
    let mut scenes = Vec::new();
    for file in disk.list(root, usize::MAX).unwrap_or_default() {
        let path = file.strip_prefix(root).unwrap_or(&file).to_owned();
        if matches!(extension(&path).as_str(), "unity" | "prefab") {
            match disk.peek(&file) {
                Some(text) => scenes.push(Source { path, text }),
                None => components.unreadable.push(format!(
                    "{} cannot be read, so nothing in it is linked.",
                    path.display()
                )),
            }
        }
    }

    let with_script = scenes.iter().filter(|scene| scene.text.contains(&script_guid));
    let own: Vec<_> = with_script
        .map(|scene| (scene, guid_of(&scene.path), own_components(scene, &script_guid)))
        .collect();
    let own_tokens = tokens::of(&script.text, Language::CSharp).unwrap_or_default();
    for scene in &scenes {
        let is_players = |field: &&Field| {
            own.iter().any(|(holder, guid, ids)| {
                let is_there = field
                    .prefab
                    .map_or(holder.path == scene.path, |prefab| Some(prefab) == guid.as_deref());
                is_there && ids.contains(&field.component)
            })
        };
        let may_have_some = own.iter().any(|(holder, guid, _)| {
            holder.path == scene.path || guid.as_ref().is_some_and(|guid| scene.text.contains(guid))
        });
        let fields = if may_have_some { unity_text::fields(&scene.text) } else { Vec::new() };
        let all: Vec<_> = fields.iter().map(|field| field.number.clone()).collect();
        for Field { number, .. } in fields.iter().filter(is_players) {
            let declared = declared(&own_tokens, &number.name).unwrap_or_default();
            let link = Link {
                is_whole: declared.is_whole,
                limits: declared.limits,
                ..unlinked(number, scene, &all)
            };
            components.fields.push(Candidate {
                link,
                name: name_words(&number.name),
                context: Vec::new(),
                is_players: true,
            });
        }
    }
    components
}

/// The ids of the script's components, and of the rigid bodies beside them.
fn own_components<'a>(scene: &'a Source, script_guid: &str) -> Vec<&'a str> {
    let documents = unity_text::documents(&scene.text);
    let is_script = |document: &&unity_text::Document| {
        document.field("m_Script").and_then(|script| part_of(script, "guid")) == Some(script_guid)
    };
    let objects: Vec<_> =
        documents.iter().filter(is_script).filter_map(unity_text::Document::object).collect();
    let is_beside = |document: &&unity_text::Document| {
        document.class == "Rigidbody2D"
            && document.object().is_some_and(|object| objects.contains(&object))
    };
    documents
        .iter()
        .filter(|document| is_script(document) || is_beside(document))
        .map(|document| document.id)
        .collect()
}

fn gravity(root: &Path, disk: &dyn Disk) -> f64 {
    let settings =
        disk.peek(&root.join("ProjectSettings/Physics2DSettings.asset")).unwrap_or_default();
    let stated =
        unity_text::documents(&settings).first().and_then(|settings| settings.field("m_Gravity"));
    stated.and_then(|vector| part_of(vector, "y")?.parse().ok()).map_or(DEFAULT_GRAVITY, f64::abs)
}
