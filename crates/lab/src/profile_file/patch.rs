//! Carries a change over to a profile's text, and leaves the rest of it as its author wrote it.
//!
//! The profile is serialized before and after the change. Every function here walks those two
//! trees, `old` and `new`, beside the author's document, and edits the document only where they
//! differ.

use lagfair::spec::ProfileSpec;
use serde::Serialize;
use toml_edit::ser::ValueSerializer;
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::comments::{
    remove_from_inline_table, remove_from_table, rename_key, without_removed_lines,
};
use super::lists::{ListChange, is_another_curve, laid_out, replace_points};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Returns `text`, which says `old`, changed to say `new`.
pub(super) fn patched(text: &str, old: &ProfileSpec, new: &ProfileSpec) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    let old = old.serialize(ValueSerializer::new()).ok()?;
    let new = new.serialize(ValueSerializer::new()).ok()?;
    patch_root(document.as_table_mut(), old.as_inline_table()?, new.as_inline_table()?);

    let mut patched = without_removed_lines(&document.to_string());
    // The parser drops a byte-order mark, which some Windows editors need to see UTF-8.
    if text.starts_with(BYTE_ORDER_MARK) {
        patched.insert(0, BYTE_ORDER_MARK);
    }
    // The lines that were added end in a bare line feed.
    if text.contains("\r\n") {
        patched = patched.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    Some(patched)
}

/// Patches the top level of the file, where a new table or list of tables gets a heading.
fn patch_root(root: &mut Table, old: &InlineTable, new: &InlineTable) {
    for key in keys_only_in(old, new) {
        remove_from_table(root, key);
    }
    for (key, new_value) in changed_entries(old, new) {
        // A section that the file lacks starts empty, so it gets only the keys that have changed
        // from their defaults.
        let section: Item = match new_value {
            Value::InlineTable(_) => Table::new().into(),
            Value::Array(_) => ArrayOfTables::new().into(),
            _ => new_value.into(),
        };
        root.entry(key).or_insert(section);
        patch_entry(root, key, old.get(key), new_value);
    }
}

fn patch_item(item: &mut Item, old: &Value, new: &Value) {
    match (item, old, new) {
        (Item::ArrayOfTables(tables), Value::Array(old), Value::Array(new)) => {
            patch_tables(tables, old, new);
        }
        (Item::Table(table), Value::InlineTable(old), Value::InlineTable(new)) => {
            patch_table(table, old, new);
        }
        (Item::Value(value), ..) => patch_value(value, old, new),
        (item, ..) => *item = Item::Value(new.clone()),
    }
}

fn patch_value(value: &mut Value, old: &Value, new: &Value) {
    if is_same(old, new) {
        return;
    }
    match (value, old, new) {
        (Value::InlineTable(table), Value::InlineTable(old), Value::InlineTable(new)) => {
            patch_inline_table(table, old, new);
        }
        // Items can be matched by their place only if the file has as many as the profile.
        (Value::Array(list), Value::Array(old), Value::Array(new)) if list.len() == old.len() => {
            patch_list(list, old, new);
        }
        (value, ..) => replace(value, new.clone()),
    }
}

/// Patches a table that has a line for each key.
fn patch_table(table: &mut Table, old: &InlineTable, new: &InlineTable) {
    let rename = find_rename(old, new);
    if rename.is_none() {
        for key in keys_only_in(old, new) {
            remove_from_table(table, key);
        }
    }
    patch_entries(table, old, new, rename);
}

/// Patches a table in braces.
fn patch_inline_table(table: &mut InlineTable, old: &InlineTable, new: &InlineTable) {
    let keys_before = table.len();
    let rename = find_rename(old, new);
    if rename.is_none() {
        for key in keys_only_in(old, new) {
            remove_from_inline_table(table, key);
        }
    }
    patch_entries(table, old, new, rename);

    // Adding or removing a key leaves uneven spaces. Formatting mends them, but drops comments.
    let has_comments = table.to_string().contains('#');
    if table.len() != keys_before && !has_comments {
        table.fmt();
    }
}

/// A value that has moved to another key unchanged, as when `points` become `steps`.
#[derive(Clone, Copy)]
struct Rename<'a> {
    from: &'a str,
    to: &'a str,
}

/// Finds a rename, if it accounts for the only key that went and the only key that came.
fn find_rename<'a>(old: &'a InlineTable, new: &'a InlineTable) -> Option<Rename<'a>> {
    let removed: Vec<&str> = keys_only_in(old, new).collect();
    let added: Vec<&str> = keys_only_in(new, old).collect();
    if removed.len() != 1 || added.len() != 1 {
        return None;
    }
    let rename = Rename { from: removed[0], to: added[0] };
    is_same(&old[rename.from], &new[rename.to]).then_some(rename)
}

/// Carries out `rename`, and adds or changes every other key of `new` that differs from `old`.
fn patch_entries(
    table: &mut dyn TableLike,
    old: &InlineTable,
    new: &InlineTable,
    rename: Option<Rename<'_>>,
) {
    if let Some(rename) = rename {
        rename_key(table, rename.from, rename.to);
    }
    for (key, new_value) in changed_entries(old, new) {
        if rename.is_none_or(|rename| rename.to != key) {
            patch_entry(table, key, old.get(key), new_value);
        }
    }
}

/// Adds or changes one key.
fn patch_entry(table: &mut dyn TableLike, key: &str, old: Option<&Value>, new: &Value) {
    // A list with no `[[tables]]` would read as a key that was left out, so it becomes `[]`.
    let becomes_empty = new.as_array().is_some_and(Array::is_empty);
    if becomes_empty && table.get(key).is_some_and(Item::is_array_of_tables) {
        table.remove(key);
    }
    let Some(item) = table.get_mut(key) else {
        table.insert(key, Item::Value(laid_out(new)));
        return;
    };
    // The file may spell out a default that serializing leaves out, such as an empty list.
    let nothing: Value = match new {
        Value::InlineTable(_) => InlineTable::new().into(),
        _ => Array::new().into(),
    };
    let old = old.unwrap_or(&nothing);
    match item {
        // Patching point by point would leave each comment beside a point that it is not about.
        Item::Value(Value::Array(points)) if is_another_curve(key, old, new) => {
            replace_points(points, new);
        }
        item => patch_item(item, old, new),
    }
}

/// Patches a list in brackets.
fn patch_list(list: &mut Array, old: &Array, new: &Array) {
    let change = ListChange::between(old, new);
    for (value, pair) in list.iter_mut().zip(&change.pairs) {
        patch_value(value, pair.old, pair.new);
    }
    change.resize_list(list);
}

/// Patches a list of `[[tables]]`.
fn patch_tables(tables: &mut ArrayOfTables, old: &Array, new: &Array) {
    let change = ListChange::between(old, new);
    for (table, pair) in tables.iter_mut().zip(&change.pairs) {
        if let Some(old) = pair.old.as_inline_table()
            && let Some(new) = pair.new.as_inline_table()
        {
            patch_table(table, old, new);
        }
    }
    change.resize_tables(tables);
}

/// Replaces a value, and keeps the space and the comment around it.
fn replace(value: &mut Value, mut new: Value) {
    *new.decor_mut() = value.decor().clone();
    *value = new;
}

/// Compares two serialized values by their text, because `Value` has no `PartialEq`.
fn is_same(left: &Value, right: &Value) -> bool {
    left.to_string() == right.to_string()
}

/// Returns the keys that `table` has and `other` lacks.
fn keys_only_in<'a>(table: &'a InlineTable, other: &InlineTable) -> impl Iterator<Item = &'a str> {
    table.iter().map(|(key, _)| key).filter(|key| !other.contains_key(key))
}

/// Returns the entries of `new` that `old` lacks, or has with another value.
fn changed_entries<'a>(
    old: &InlineTable,
    new: &'a InlineTable,
) -> impl Iterator<Item = (&'a str, &'a Value)> {
    new.iter().filter(|(key, value)| old.get(key).is_none_or(|before| !is_same(before, value)))
}
