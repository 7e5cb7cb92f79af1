//! Writing an edited map back into a level's file, with everything else as it was.

use std::collections::HashMap;

use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, TableLike};

use super::level::platform_fields;
use super::save::{rewrite, set};
use super::{AnnotatedLevel, FormatError, things};

/// The keys of a platform or a thing, each with its value as TOML if it has one.
type Fields = Vec<Field>;
type Field = (&'static str, Option<String>);

/// `text`, which holds the level `old`, with the map, the platforms and the things of `new`.
pub fn apply(
    text: &str,
    old: &AnnotatedLevel,
    new: &AnnotatedLevel,
) -> Result<String, FormatError> {
    rewrite(text, |document| {
        if old.grid() != new.grid() {
            set(document.as_table_mut(), "map", &format!("'''\n{}'''", new.grid()))?;
        }
        let platforms =
            [old, new].map(|level| level.platforms().iter().map(platform_fields).collect());
        let things = [old, new].map(|level| level.things().iter().map(things::fields).collect());
        let has_grown = (old.width(), old.height()) != (new.width(), new.height());
        set_list(document, "platforms", &platforms, has_grown)?;
        set_list(document, "things", &things, has_grown)
    })
}

fn set_list(
    document: &mut DocumentMut,
    key: &str,
    [old, new]: &[Vec<Fields>; 2],
    has_grown: bool,
) -> Result<(), FormatError> {
    if old == new {
        return Ok(());
    }
    let origins = origins(old, new, has_grown);
    let item = document.entry(key).or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    let mut tables: Vec<&mut dyn TableLike> = Vec::new();
    if let Item::ArrayOfTables(list) = item {
        let own = |origin: &Option<usize>| origin.and_then(|origin| list.get(origin).cloned());
        *list = origins.iter().map(|origin| own(origin).unwrap_or_default()).collect();
        tables.extend(list.iter_mut().map(|table| table as &mut dyn TableLike));
    } else if let Some(list) = item.as_array_mut() {
        let own = |origin: &Option<usize>| origin.and_then(|origin| list.get(origin).cloned());
        let values: Vec<_> =
            origins.iter().map(|origin| own(origin).unwrap_or(InlineTable::new().into())).collect();
        list.clear();
        for value in values {
            list.push_formatted(value);
        }
        tables.extend(
            list.iter_mut()
                .filter_map(|value| Some(value.as_inline_table_mut()? as &mut dyn TableLike)),
        );
    }
    for ((table, fields), origin) in tables.into_iter().zip(new).zip(origins) {
        // A value that has not changed stays as the user wrote it.
        let has_changed = |field: &&Field| origin.is_none_or(|origin| !old[origin].contains(field));
        for (key, value) in fields.iter().filter(has_changed) {
            match value {
                Some(value) => set(table, key, value)?,
                None => drop(table.remove(key)),
            }
        }
    }
    Ok(())
}

/// For each of `new`, the index of the one in `old` that it was before the edits, unless it has been added.
/// So each table stays with its platform or thing, and so do its comments.
fn origins(old: &[Fields], new: &[Fields], has_grown: bool) -> Vec<Option<usize>> {
    // These are what an edit can change. A map that grows may move everything, so then a place says nothing.
    let moved: &[&str] = if has_grown { &["at", "path", "from", "to"] } else { &[] };
    let edited = [moved, &["until", "after", "width", "speed"]].concat();
    let mut origins = vec![None; new.len()];
    let mut is_taken = vec![false; old.len()];
    for ignored in [moved, &edited] {
        let rest = |fields: &Fields| -> Fields {
            fields.iter().filter(|(key, _)| !ignored.contains(key)).cloned().collect()
        };
        let mut free: HashMap<_, Vec<_>> = HashMap::new();
        for origin in (0..old.len()).rev().filter(|&origin| !is_taken[origin]) {
            free.entry(rest(&old[origin])).or_default().push(origin);
        }
        for (fields, origin) in new.iter().zip(&mut origins).filter(|(_, origin)| origin.is_none())
        {
            *origin = free.get_mut(&rest(fields)).and_then(Vec::pop);
            origin.inspect(|&origin| is_taken[origin] = true);
        }
    }
    origins
}
