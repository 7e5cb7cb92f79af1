//! `project.godot`.

use super::text::{self, Fields};

pub const FILE: &str = "project.godot";

/// Each setting, by a key such as `application/run/main_scene`. A damaged file has none.
pub fn parse(text: &str) -> Fields {
    // It is a resource's syntax, without the first heading.
    let sections = text::parse(&format!("[gd_project]\n{}", crate::formats::without_bom(text)))
        .unwrap_or_default();
    let keyed = |section: text::Section| {
        section
            .fields
            .into_iter()
            .map(move |(key, value)| (format!("{}/{key}", section.tag), value))
    };
    sections.into_iter().flat_map(keyed).collect()
}
