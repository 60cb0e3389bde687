//! Labelled controls. Each carries the action that the page sends when it is used.
//!
//! A `path` is a JSON pointer into the profile. It starts at the group that the control lies in,
//! or at the top of the profile if it lies in none.

use lagfair_editor::{Change, FieldKind};
use maud::{Markup, html};
use serde::Serialize;

use crate::edit::action::Action;

/// Returns the change that sets the value at `path` to the text of its control.
pub(super) fn set(path: &str, kind: FieldKind) -> Change {
    Change::Set { path: path.to_owned(), kind, text: String::new() }
}

/// Returns a field for the number at `path`.
pub(super) fn number(label: &str, tooltip: &str, path: &str, value: Option<f64>) -> Markup {
    number_with(label, tooltip, set(path, FieldKind::Number), value)
}

/// Returns a field for a number that makes this change.
pub(super) fn number_with(
    label: &str,
    tooltip: &str,
    change: Change,
    value: Option<f64>,
) -> Markup {
    html! {
        label.field title=(tooltip) {
            span { (label) }
            input type="number" step="any" value=[value] data-change=(Action::from(change));
        }
    }
}

pub(super) fn text(label: &str, tooltip: &str, action: impl Into<Action>, value: &str) -> Markup {
    html! {
        label.field.wide title=(tooltip) {
            span { (label) }
            input type="text" spellcheck="false" value=(value) data-change=(action.into());
        }
    }
}

/// Returns a dropdown of values under their names in the file. `None` shows as a dash.
pub(super) fn choice<T: Serialize + PartialEq>(
    label: &str,
    tooltip: &str,
    action: impl Into<Action>,
    choices: &[T],
    chosen: &T,
) -> Markup {
    html! {
        label.field title=(tooltip) {
            span { (label) }
            select aria-label=(label) data-change=(action.into()) {
                @for choice in choices {
                    @let name = name_of(choice);
                    option value=(name) selected[choice == chosen] {
                        @if name.is_empty() { "\u{2013}" } @else { (name) }
                    }
                }
            }
        }
    }
}

pub(super) fn button(label: &str, tooltip: &str, action: impl Into<Action>) -> Markup {
    button_enabled_if(true, label, tooltip, action)
}

pub(super) fn button_enabled_if(
    is_enabled: bool,
    label: &str,
    tooltip: &str,
    action: impl Into<Action>,
) -> Markup {
    html! {
        button type="button" title=(tooltip) disabled[!is_enabled] data-click=(action.into()) {
            (label)
        }
    }
}

/// Returns a small button with a cross. `what` completes its label, "Remove ...".
pub(super) fn remove_button(what: &str, action: impl Into<Action>) -> Markup {
    let label = format!("Remove {what}");
    html! {
        button.remove type="button" title=(label) aria-label=(label) data-click=(action.into()) {
            "\u{d7}"
        }
    }
}

/// Returns a checkbox that adds or removes the table at `path`.
pub(super) fn toggle(label: &str, tooltip: &str, path: &str, is_on: bool) -> Markup {
    let action = Action::from(Change::ToggleTable { path: path.to_owned() });
    html! {
        label.check title=(tooltip) {
            input type="checkbox" checked[is_on] data-change=(action);
            (label)
        }
    }
}

/// Returns the word that stands for `value` in the file, or nothing if it is not a word.
pub(super) fn name_of(value: &impl Serialize) -> String {
    match serde_json::to_value(value) {
        Ok(serde_json::Value::String(name)) => name,
        _ => String::new(),
    }
}
