//! Writing an edited map back into a level's file, with everything else as it was.

use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike};

use super::level::platform_fields;
use super::save::{rewrite, set};
use super::{AnnotatedLevel, FormatError, things};

/// The keys of a platform or a thing, each with its value as TOML if it has one.
type Fields = Vec<(&'static str, Option<String>)>;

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
    let mut is_kept = (0..).map(|index| origins.binary_search(&index).is_ok());
    let item = document.entry(key).or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    let mut tables: Vec<&mut dyn TableLike> = Vec::new();
    if let Item::ArrayOfTables(list) = item {
        list.retain(|_| is_kept.next() == Some(true));
        list.extend((list.len()..new.len()).map(|_| Table::new()));
        tables.extend(list.iter_mut().map(|table| table as &mut dyn TableLike));
    } else if let Some(list) = item.as_array_mut() {
        list.retain(|_| is_kept.next() == Some(true));
        list.extend((list.len()..new.len()).map(|_| InlineTable::new()));
        tables.extend(
            list.iter_mut()
                .filter_map(|value| Some(value.as_inline_table_mut()? as &mut dyn TableLike)),
        );
    }
    for (index, (table, fields)) in tables.into_iter().zip(new).enumerate() {
        let before = origins.get(index).map(|&origin| &old[origin]);
        // A value that has not changed stays as the user wrote it.
        for (key, value) in
            fields.iter().filter(|field| before.is_none_or(|old| !old.contains(field)))
        {
            match value {
                Some(value) => set(table, key, value)?,
                None => drop(table.remove(key)),
            }
        }
    }
    Ok(())
}

/// For each of the first of `new`, the index of the one in `old` that it was before the edits. So each table
/// stays with its platform or thing, and so do its comments. Edits keep the order, and add only at the end.
fn origins(old: &[Fields], new: &[Fields], has_grown: bool) -> Vec<usize> {
    let mut origins = Vec::new();
    let mut next = 0;
    for (index, fields) in new.iter().enumerate() {
        // Those that could be skipped without leaving too few for the rest of `new`.
        let spare = (old.len() - next).saturating_sub(new.len() - index);
        // A map that has grown may have moved everything, so then an equal place proves nothing.
        let same = (next..old.len()).filter(|_| !has_grown).find(|&origin| old[origin] == *fields);
        let likeness =
            |origin: &usize| old[*origin].iter().filter(|field| fields.contains(field)).count();
        let most_alike = || (next..old.len()).take(spare + 1).rev().max_by_key(likeness);
        let Some(origin) = same.or_else(most_alike) else { break };
        origins.push(origin);
        next = origin + 1;
    }
    origins
}
