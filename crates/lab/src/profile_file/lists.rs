//! Adds and removes the items of a list in a profile's text, and lays out new lists.

use toml_edit::{Array, ArrayOfTables, Table, Value};

/// A curve with more points than this no longer fits on one line.
const MAX_POINTS_ON_A_LINE: usize = 7;
/// The indent of an item that has a line of its own, unless the list already uses another.
const INDENT: &str = "  ";

/// An item of a list, before and after a change.
pub(super) struct Pair<'a> {
    pub(super) old: &'a Value,
    pub(super) new: &'a Value,
}

/// The difference between two lists, apart from the items at their ends that are the same.
pub(super) struct ListChange<'a> {
    /// The items from the start of both lists, which are to be patched where they stand.
    pub(super) pairs: Vec<Pair<'a>>,
    /// How many items to remove after the pairs.
    removed: usize,
    /// The items to add after the pairs.
    added: Vec<&'a Value>,
}

impl<'a> ListChange<'a> {
    /// Compares two serialized lists.
    pub(super) fn between(old: &'a Array, new: &'a Array) -> Self {
        let mut old: Vec<&Value> = old.iter().collect();
        let mut new: Vec<&Value> = new.iter().collect();
        // Setting the common end aside lets an item come or go in the middle, while the items after
        // it keep their comments.
        while let Some(old_last) = old.last()
            && let Some(new_last) = new.last()
            && old_last.to_string().trim() == new_last.to_string().trim()
        {
            old.pop();
            new.pop();
        }
        let pairs: Vec<Pair> = old.iter().zip(&new).map(|(old, new)| Pair { old, new }).collect();
        let removed = old.len() - pairs.len();
        let added = new.split_off(pairs.len());
        Self { pairs, removed, added }
    }

    /// Removes or adds `[[tables]]` after the pairs.
    pub(super) fn resize_tables(&self, tables: &mut ArrayOfTables) {
        let start = self.pairs.len();
        let added = self
            .added
            .iter()
            .filter_map(|value| Some(laid_out(value).as_inline_table()?.clone().into_table()));
        // `ArrayOfTables` cannot insert in the middle, so its tables pass through a vector.
        let mut all: Vec<Table> = std::mem::take(tables).into_iter().collect();
        all.splice(start..start + self.removed, added);
        tables.extend(all);
    }

    /// Removes or adds items after the pairs, in a list in brackets.
    pub(super) fn resize_list(&self, list: &mut Array) {
        if self.removed == 0 && self.added.is_empty() {
            return;
        }
        if space_before(list, self.pairs.len()).contains('\n') {
            self.resize_between_lines(list);
        } else {
            self.resize_within_line(list);
        }
    }

    fn resize_within_line(&self, list: &mut Array) {
        let start = self.pairs.len();
        for _ in 0..self.removed {
            list.remove(start);
        }
        for (offset, value) in self.added.iter().enumerate() {
            list.insert(start + offset, laid_out(value));
        }
        // A list on one line has no comments for formatting to drop.
        if !list.to_string().contains('\n') {
            list.fmt();
            spread_if_long(list);
        }
    }

    fn resize_between_lines(&self, list: &mut Array) {
        let start = self.pairs.len();
        // The parser stores a comment at the end of a line with the item after it. The comment is
        // about the item before it, so it has to stay where it is.
        let mut line_end = space_before(list, start).split('\n').next().unwrap_or("").to_owned();
        let following = space_before(list, start + self.removed);
        let lines_below = following.find('\n').map_or("\n", |end| &following[end..]).to_owned();
        let indent = (0..list.len())
            .find_map(|index| space_before(list, index).rsplit_once('\n'))
            .map_or(INDENT, |(_, indent)| indent)
            .to_owned();

        for _ in 0..self.removed {
            list.remove(start);
        }
        for (offset, &value) in self.added.iter().enumerate() {
            let before = format!("{line_end}\n{indent}");
            list.insert_formatted(start + offset, value.clone().decorated(before, ""));
            line_end.clear();
        }
        let before_next = line_end + &lines_below;
        match list.get_mut(start + self.added.len()) {
            Some(next) => next.decor_mut().set_prefix(before_next),
            None => list.set_trailing(before_next),
        }
    }
}

/// Returns true if `new` is another curve, rather than `old` with one point moved, added or removed.
pub(super) fn is_another_curve(key: &str, old: &Value, new: &Value) -> bool {
    if !matches!(key, "points" | "steps") {
        return false;
    }
    let Some((old, new)) = old.as_array().zip(new.as_array()) else {
        return false;
    };
    let latency = |point: &Value| point.as_array()?.get(0)?.as_float();
    let pairs = ListChange::between(old, new).pairs;
    let moved = pairs.iter().filter(|pair| latency(pair.old) != latency(pair.new)).count();
    moved > 1 || (moved == 1 && old.len() != new.len())
}

/// Replaces all the points of a curve. The comments among the old ones move to the top of the list,
/// and one that stood beside a point says which point that was.
pub(super) fn replace_points(points: &mut Array, new: &Value) {
    let Value::Array(mut new) = laid_out(new) else { return };
    let mut comments = String::new();
    for index in 0..=points.len() {
        let previous = index.checked_sub(1).and_then(|index| points.get(index));
        // The text before a comma belongs to the point, and the text after it to the next one.
        let before_comma = previous.and_then(|point| point.decor().suffix()?.as_str());
        let space = format!("{}{}", before_comma.unwrap_or(""), space_before(points, index));
        for (number, line) in space.lines().enumerate() {
            let Some((_, remark)) = line.split_once('#') else { continue };
            comments += &format!("\n{INDENT}#");
            if let Some(point) = previous.filter(|_| number == 0) {
                let point = point.clone().decorated("", "").to_string();
                comments += &format!(" was {}:", point.replace(['\r', '\n'], " "));
            }
            comments += remark;
        }
    }
    if !comments.is_empty() {
        spread(&mut new);
        if let Some(first) = new.get_mut(0) {
            first.decor_mut().set_prefix(format!("{comments}\n{INDENT}"));
        }
    }
    *new.decor_mut() = points.decor().clone();
    *points = new;
}

/// Returns a serialized value in the form in which a person would write it.
pub(super) fn laid_out(value: &Value) -> Value {
    let mut value = value.clone();
    lay_out(&mut value);
    value
}

fn lay_out(value: &mut Value) {
    match value {
        Value::Array(list) => {
            list.iter_mut().for_each(lay_out);
            spread_if_long(list);
        }
        Value::InlineTable(table) => {
            // Factors are the default, so a new group need not say so.
            table.retain(|key, value| key != "mode" || value.as_str() != Some("factor"));
            for (_, inner) in table.iter_mut() {
                lay_out(inner);
            }
        }
        _ => {}
    }
}

/// Gives a line to each of several targets, or to each point of a long curve.
fn spread_if_long(list: &mut Array) {
    let has_targets = list.len() > 1 && list.iter().all(Value::is_inline_table);
    let is_long_curve = list.len() > MAX_POINTS_ON_A_LINE && list.iter().all(Value::is_array);
    if has_targets || is_long_curve {
        spread(list);
    }
}

/// Gives each item a line of its own.
fn spread(list: &mut Array) {
    for value in list.iter_mut() {
        value.decor_mut().set_prefix(format!("\n{INDENT}"));
    }
    list.set_trailing("\n");
    list.set_trailing_comma(true);
}

/// Returns the space and comments before the item at `index`, or else before the list's end.
fn space_before(list: &Array, index: usize) -> &str {
    let space = match list.get(index) {
        Some(value) => value.decor().prefix(),
        None => Some(list.trailing()),
    };
    space.and_then(|space| space.as_str()).unwrap_or_default()
}
