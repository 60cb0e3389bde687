//! Labelled controls.

use maud::{Markup, Render, html};

use crate::edit::action::{Change, Field};

pub(super) fn set(path: String, kind: Field) -> Change {
    Change::Set { path, kind, text: String::new() }
}

/// A number at `path` in the profile.
pub(super) fn number(label: &str, about: &str, path: String, value: Option<f64>) -> Markup {
    html! { label.field title=(about) { span { (label) } input type="number" step="any" value=[value] data-change=(set(path, Field::Number)); } }
}

pub(super) fn text(label: &str, about: &str, action: impl Render, value: &str) -> Markup {
    html! { label.field.wide title=(about) { span { (label) } input type="text" spellcheck="false" value=(value) data-change=(action); } }
}

/// The empty choice shows as a dash.
pub(super) fn choice(
    label: &str,
    about: &str,
    action: impl Render,
    choices: &[&str],
    chosen: &str,
) -> Markup {
    html! {
        label.field title=(about) {
            span { (label) }
            select aria-label=(label) data-change=(action) {
                @for &choice in choices {
                    option value=(choice) selected[choice == chosen] { (if choice.is_empty() { "\u{2013}" } else { choice }) }
                }
            }
        }
    }
}

pub(super) fn button(label: &str, about: &str, action: impl Render, enabled: bool) -> Markup {
    html! { button type="button" title=(about) disabled[!enabled] data-click=(action) { (label) } }
}

pub(super) fn remove(what: &str, action: impl Render) -> Markup {
    html! { button.remove type="button" title={ "Remove " (what) } aria-label={ "Remove " (what) } data-click=(action) { "\u{d7}" } }
}

pub(super) fn toggle(label: &str, about: &str, path: String, is_on: bool) -> Markup {
    html! { label.check title=(about) { input type="checkbox" checked[is_on] data-change=(Change::ToggleTable { path }); (label) } }
}

/// A value's name in the file.
pub(super) fn name_of(value: &impl serde::Serialize) -> String {
    match serde_json::to_value(value) {
        Ok(serde_json::Value::String(name)) => name,
        Ok(serde_json::Value::Object(table)) => table.keys().take(1).cloned().collect(),
        _ => String::new(),
    }
}
