//! The built-in levels and presets that are only there to show a move. Lists put them last.

use std::sync::LazyLock;

use super::AnnotatedLevel;
use super::level::BUILT_IN;

/// Each such level, with the preset that it names.
static DEMOS: LazyLock<Vec<(&str, String)>> = LazyLock::new(|| {
    let demo = |&(name, text)| Some((name, AnnotatedLevel::from_toml(text).ok()?.needs.preset?));
    BUILT_IN.iter().filter_map(demo).collect()
});

pub fn has_level(name: &str) -> bool {
    DEMOS.iter().any(|(level, _)| *level == name)
}

pub fn has_preset(name: &str) -> bool {
    DEMOS.iter().any(|(_, preset)| preset == name)
}
