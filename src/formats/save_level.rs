//! Writing an edited map back into a level's file, with everything else as it was.

use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike};

use super::FormatError;
use super::save::{rewrite, set};
use crate::formats::AnnotatedLevel;
use crate::sim::Platform;

/// `text`, which holds the level `old`, with the map and the platforms of `new`.
pub fn apply(
    text: &str,
    old: &AnnotatedLevel,
    new: &AnnotatedLevel,
) -> Result<String, FormatError> {
    rewrite(text, |document| {
        if old.grid() != new.grid() {
            set(document.as_table_mut(), "map", &format!("'''\n{}'''", new.grid()))?;
        }
        if old.platforms() == new.platforms() {
            Ok(())
        } else {
            set_platforms(document, old.platforms(), new.platforms())
        }
    })
}

fn set_platforms(
    document: &mut DocumentMut,
    old: &[Platform],
    new: &[Platform],
) -> Result<(), FormatError> {
    let item = document.entry("platforms").or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    let mut index = 0;
    let mut kept = 0;
    // Edits keep the platforms in order, so each table stays with its platform, and so do its comments.
    let mut is_kept = || {
        let is_gone = old.len() - index > new.len() - kept
            && new.get(kept).is_none_or(|next| !is_alike(&old[index], next));
        index += 1;
        kept += usize::from(!is_gone);
        !is_gone
    };
    let mut tables: Vec<&mut dyn TableLike> = Vec::new();
    if let Item::ArrayOfTables(list) = item {
        list.retain(|_| is_kept());
        list.extend((list.len()..new.len()).map(|_| Table::new()));
        tables.extend(list.iter_mut().map(|table| table as &mut dyn TableLike));
    } else if let Some(list) = item.as_array_mut() {
        list.retain(|_| is_kept());
        list.extend((list.len()..new.len()).map(|_| InlineTable::new()));
        tables.extend(
            list.iter_mut()
                .filter_map(|value| Some(value.as_inline_table_mut()? as &mut dyn TableLike)),
        );
    }
    for (table, platform) in tables.into_iter().zip(new) {
        for (key, value) in super::level::platform_fields(platform) {
            set(table, key, &value)?;
        }
    }
    Ok(())
}

/// Whether two platforms differ at most by where the map has moved them.
fn is_alike(a: &Platform, b: &Platform) -> bool {
    let way = |platform: &Platform| [0, 1].map(|axis| platform.to[axis] - platform.from[axis]);
    (a.width, a.speed, way(a)) == (b.width, b.speed, way(b))
}
