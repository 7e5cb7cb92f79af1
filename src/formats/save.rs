//! Writing values back into a TOML file that a person keeps, with its comments and order intact.

use std::fmt::Write;

use toml_edit::{DocumentMut, Item, Key, RawString, Table, TableLike, Value};

use super::presets::same_name;
use super::{FormatError, quoted, without_bom};
use crate::sim::Params;
use crate::sim::params::twin;

/// Values for one table, each as TOML text.
pub struct TableEdit {
    pub table: String,
    /// What goes into the table if the file has it.
    pub changes: Vec<(&'static str, String)>,
    /// What goes into it if it has to be made.
    pub whole: Vec<(&'static str, String)>,
}

impl TableEdit {
    /// Makes the preset `name`, which was `base`, come out as `params`.
    pub fn preset(name: &str, base: Params, params: Params) -> Self {
        let differences = |base| {
            params.changes_from(base).map(|param| (param.key, param.toml(&params))).collect()
        };
        Self {
            table: name.to_owned(),
            changes: differences(base),
            whole: differences(Params::TIGHT),
        }
    }

    fn apply(&self, document: &mut DocumentMut) -> Result<(), FormatError> {
        let existing = document.iter_mut().find(|(name, _)| same_name(name.get(), &self.table));
        if let Some(table) = existing.and_then(|(_, item)| item.as_table_like_mut()) {
            self.changes.iter().try_for_each(|(key, value)| set(table, key, value))?;
        } else {
            let mut table = Table::new();
            self.whole.iter().try_for_each(|(key, value)| set(&mut table, key, value))?;
            // Comments at the end of the file stay above the new table, with what they were about.
            let ending = document.trailing().as_str().unwrap_or_default().trim_end().to_owned();
            let gap = match (ending.is_empty(), document.is_empty()) {
                (false, _) => "\n\n",
                (true, false) => "\n",
                (true, true) => "",
            };
            table.decor_mut().set_prefix(ending + gap);
            document.set_trailing("");
            document.insert(&self.table, Item::Table(table));
        }
        Ok(())
    }

    /// The changes alone, as text to paste into the file.
    pub fn snippet(&self) -> String {
        let mut text = format!("[{}]\n", key(&self.table));
        for (key, value) in &self.changes {
            let _ = writeln!(text, "{key} = {value}");
        }
        text
    }
}

/// `name` as a key, in quotes if it needs them.
pub fn key(name: &str) -> String {
    if Key::new(name).display_repr() == name { name.to_owned() } else { quoted(name) }
}

/// A preset with every key and nothing inherited, and a note on each that differs from `base`.
pub fn whole_preset(name: &str, description: &str, base: Params, params: Params) -> String {
    let noted = |param| {
        let was = params.changes(&base, param).then(|| format!("  # was {}", param.toml(&base)));
        (param.key, param.toml(&params) + &was.unwrap_or_default())
    };
    let description = (!description.is_empty()).then(|| ("description", quoted(description)));
    let in_use = params.stated().filter(|&param| !(params.spares(param) && base.spares(param)));
    let changes = description.into_iter().chain(in_use.map(noted)).collect();
    TableEdit { table: name.to_owned(), changes, whole: Vec::new() }.snippet()
}

/// `text` with `edits` made.
pub fn apply(text: &str, edits: &[TableEdit]) -> Result<String, FormatError> {
    rewrite(text, |document| edits.iter().try_for_each(|edit| edit.apply(document)))
}

/// `text` with one key set to `value`, which is TOML. The key is in the table that `tables` lead to.
pub fn with_key(
    text: &str,
    tables: &[&str],
    key: &str,
    value: &str,
) -> Result<String, FormatError> {
    rewrite(text, |document| {
        let mut table: &mut dyn TableLike = document.as_table_mut();
        for name in tables {
            let mut new = toml_edit::Table::new();
            // Dotted keys can be added to anywhere among the top-level ones, as `check` suggests.
            new.set_dotted(true);
            let item = table.entry(name).or_insert(Item::Table(new));
            table = item
                .as_table_like_mut()
                .ok_or_else(|| FormatError::new(None, format!("`{name}` must be a table")))?;
        }
        set(table, key, value)
    })
}

/// `text` with the list `key` holding `items`, which are TOML. Each has the index of the old item that it
/// takes the place of, and keeps that one's comments. The comments of any other go to the end of the list.
pub fn with_list(
    text: &str,
    key: &str,
    items: &[(Option<usize>, String)],
) -> Result<String, FormatError> {
    rewrite(text, |document| {
        let (mut comments, mut ending) =
            document.get(key).map(comments_in_list).unwrap_or_default();
        let mut list = "[".to_owned();
        for (old, item) in items {
            let [above, beside] =
                old.and_then(|old| comments.get_mut(old)).map(std::mem::take).unwrap_or_default();
            list.extend(above.iter().map(|comment| format!("\n    {comment}")));
            list += format!("\n    {item}, {}", beside.join(" ")).trim_end();
        }
        ending.splice(..0, comments.into_iter().flatten().flatten());
        list.extend(ending.iter().map(|comment| format!("\n    {comment}")));
        if document.get(key).is_some_and(Item::is_array_of_tables) {
            document.remove(key);
        }
        list += "\n]";
        let value = list.parse().map_err(|error| FormatError::new(None, error))?;
        replace(document.as_table_mut(), key, value, &list);
        Ok(())
    })
}

fn raw(text: Option<&RawString>) -> String {
    text.and_then(RawString::as_str).unwrap_or_default().to_owned()
}

fn comments(text: &str) -> Vec<String> {
    text.lines().map(str::trim).filter(|line| line.starts_with('#')).map(str::to_owned).collect()
}

fn comments_in_table(table: &Table) -> Vec<String> {
    let inside = table.get_values().into_iter().flat_map(|(keys, value)| {
        [raw(keys[0].leaf_decor().prefix()), raw(value.decor().suffix())]
    });
    let header = [raw(table.decor().prefix()), raw(table.decor().suffix())];
    header.into_iter().chain(inside).flat_map(|text| comments(&text)).collect()
}

fn comments_inside(item: &Item) -> Vec<String> {
    let (of_items, ending) = comments_in_list(item);
    let in_table = item.as_table().map(comments_in_table).unwrap_or_default();
    of_items.into_iter().flatten().flatten().chain(ending).chain(in_table).collect()
}

/// The comments above and beside each item of a list, and those at its end.
fn comments_in_list(list: &Item) -> (Vec<[Vec<String>; 2]>, Vec<String>) {
    if let Some(tables) = list.as_array_of_tables() {
        let of_table = |table| [comments_in_table(table), Vec::new()];
        return (tables.iter().map(of_table).collect(), Vec::new());
    }
    let Some(array) = list.as_array() else { return Default::default() };
    // A comment beside an item is the first line of what comes before the next one.
    let mut all: Vec<[Vec<String>; 2]> = Vec::new();
    let mut gap = String::new();
    for item in array.iter().map(Some).chain([None]) {
        gap += &raw(item.map_or(Some(array.trailing()), |item| item.decor().prefix()));
        let (beside, above) =
            gap.split_once('\n').filter(|_| !all.is_empty()).unwrap_or(("", &gap));
        if let Some(last) = all.last_mut() {
            last[1] = comments(beside);
        }
        all.push([comments(above), Vec::new()]);
        gap = raw(item.and_then(|item| item.decor().suffix()));
    }
    let [ending, _] = all.pop().unwrap_or_default();
    (all, ending)
}

pub(super) fn rewrite(
    text: &str,
    change: impl FnOnce(&mut DocumentMut) -> Result<(), FormatError>,
) -> Result<String, FormatError> {
    let mut document = without_bom(text).parse().map_err(|error| FormatError::new(None, error))?;
    change(&mut document)?;
    Ok(with_marks_of(text, &document.to_string()))
}

/// `new`, with the line ends and any byte-order mark of `old`.
pub fn with_marks_of(old: &str, new: &str) -> String {
    let ending = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let bom = &old[..old.len() - without_bom(old).len()];
    format!("{bom}{}", new.replace("\r\n", "\n").replace('\n', ending))
}

/// Comments that were inside the old value go above the key.
pub(super) fn set(table: &mut dyn TableLike, key: &str, text: &str) -> Result<(), FormatError> {
    if let Some(twin) = twin(key).filter(|twin| table.contains_key(twin)) {
        rename(table, twin, key);
    }
    let value: Value = text.parse().map_err(|error| FormatError::new(None, error))?;
    let inner = table.get(key).map(comments_inside).unwrap_or_default();
    if table.get(key).is_some_and(Item::is_table) {
        table.remove(key);
    }
    replace(table, key, value, text);
    if let Some(mut key) = table.key_mut(key).filter(|_| !inner.is_empty()) {
        let above = raw(key.leaf_decor().prefix());
        key.leaf_decor_mut().set_prefix(above + &inner.join("\n") + "\n");
    }
    Ok(())
}

/// `text` is how `value` is written.
fn replace(table: &mut dyn TableLike, key: &str, mut value: Value, text: &str) {
    let Some(old) = table.get_mut(key).and_then(Item::as_value_mut) else {
        table.insert(key, Item::Value(value));
        return;
    };
    // Plain assignment would drop the line's comment. One that is lined up with others stays so.
    *value.decor_mut() = old.decor().clone();
    let after = old.decor().suffix().and_then(|suffix| suffix.as_str()).unwrap_or_default();
    let comment = after.trim_start_matches(' ');
    let gap = after.len() - comment.len();
    if gap > 1 && comment.starts_with('#') {
        let old_width = old.clone().decorated("", "").to_string().len();
        let gap = (gap + old_width).saturating_sub(text.len()).max(1);
        value.decor_mut().set_suffix(" ".repeat(gap) + comment);
    }
    *old = value;
}

/// Gives a line another key, in its place and with its comments.
fn rename(table: &mut dyn TableLike, from: &str, to: &str) {
    let keys: Vec<Key> = table.iter().filter_map(|(name, _)| table.key(name).cloned()).collect();
    for key in keys {
        let Some(item) = table.remove(key.get()) else { continue };
        let key = if key.get() == from {
            Key::new(to).with_leaf_decor(key.leaf_decor().clone())
        } else {
            key
        };
        table.entry_format(&key).or_insert(item);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, preset: &str, changes: &[(&str, &str)], expected: &str) {
        let mut params = Params::TIGHT;
        for (key, value) in changes {
            params.set(key, value).unwrap();
        }
        let edits = [TableEdit::preset(preset, Params::TIGHT, params)];
        assert_eq!(apply(text, &edits).unwrap(), expected);
        let as_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(apply(&as_windows(text), &edits).unwrap(), as_windows(expected));
    }

    #[test]
    fn comments_order_and_alignment_stay() {
        check(
            "# top\n[Mine] # mine\n# why\njump_height = 3.2   # tiles\nmax_speed = 9\n\n[other]\n",
            "mine",
            &[("jump_height", "3.25"), ("buffer_time", "0.3"), ("cut_style", "clamp")],
            "# top\n[Mine] # mine\n# why\njump_height = 3.25  # tiles\nmax_speed = 9\ncut_style = \"clamp\"\nbuffer_time = 0.3\n\n[other]\n",
        );
    }

    #[test]
    fn comments_inside_a_replaced_value_go_above_its_key() {
        for old in ["a = [\n  # one\n  1, # two\n]\n", "[a] # one\nb = 1 # two\n"] {
            assert_eq!(with_key(old, &[], "a", "3").unwrap(), "# one\n# two\na = 3\n");
        }
    }

    #[test]
    fn each_item_of_a_list_keeps_its_own_comments() {
        let items =
            [(Some(2), "30".to_owned()), (None, "4".to_owned()), (Some(0), "10".to_owned())];
        assert_eq!(
            with_list("a = [\n  # one\n  1,\n  2, # two\n  3 # three\n]\n", "a", &items).unwrap(),
            "a = [\n    30, # three\n    4,\n    # one\n    10,\n    # two\n]\n"
        );
        assert_eq!(
            with_list("# one\n[[a]]\nb = 1 # two\n", "a", &items[2..]).unwrap(),
            "a = [\n    # one\n    # two\n    10,\n]\n"
        );
    }

    #[test]
    fn a_twin_key_takes_the_place_of_the_other() {
        check(
            "[a]\n# above\ntime_to_apex = 0.4 # beside\nmax_speed = 9\n",
            "a",
            &[("distance_to_apex", "3")],
            "[a]\n# above\ndistance_to_apex = 3 # beside\nmax_speed = 9\n",
        );
    }

    #[test]
    fn a_new_table_goes_last_and_its_name_stays_text() {
        check(
            "[a]\n# max_speed = 1\n",
            "b] \"c",
            &[("air_jumps", "1")],
            "[a]\n# max_speed = 1\n\n['b] \"c']\nair_jumps = 1\n",
        );
    }

    #[test]
    fn inline_and_dotted_tables_can_be_saved_into() {
        check("a = { max_speed = 9 }\n", "a", &[("max_speed", "10")], "a = { max_speed = 10 }\n");
        check(
            "a.max_speed = 9\n",
            "a",
            &[("air_jumps", "1")],
            "a.max_speed = 9\na.air_jumps = 1\n",
        );
    }
}
