//! The ports of `sim/rules`. Each is a plain source file, with every move behind a check at run time.
//!
//! To keep a simple character short, a block between `#region NAME...` and `#endregion` is left out
//! unless the preset has one of those names on.

use super::Target;

/// The rules as they stand in an export, without the blocks that `is_on` has no name of.
pub fn source(target: Target, is_on: impl Fn(&str) -> bool) -> String {
    // In GDScript they are a class inside the character's script.
    let (port, indent) = match target {
        Target::Godot | Target::Godot3 => (include_str!("godot/rules.gd"), "\t"),
        Target::Unity => (include_str!("unity/Rules.cs"), ""),
        Target::Json | Target::Rust | Target::Toml => return String::new(),
    };
    let mut kept = Vec::new();
    let mut open_blocks = Vec::new();
    for line in port.lines() {
        if let Some(names) = line.trim().strip_prefix("#region ") {
            open_blocks.push(names.split(' ').any(&is_on));
        } else if line.trim() == "#endregion" {
            open_blocks.pop();
        } else if open_blocks.iter().all(|&is_kept| is_kept) {
            kept.push(if line.is_empty() { String::new() } else { format!("{indent}{line}") });
        }
    }
    kept.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Params;

    #[test]
    fn every_block_names_something_that_can_be_on() {
        let known = crate::export::values::switches(&Params::TIGHT);
        for target in [Target::Godot, Target::Unity] {
            let rules = source(target, |name| {
                assert!(name == "standalone" || known[name].is_boolean(), "{name}");
                false
            });
            assert!(!rules.contains("region"));
        }
    }
}
