//! The manual levels: amounts of help that a player can pick in place of automatic help.

use lagfair::spec::{GroupSpec, LevelSpec};
use lagfair_editor::{Change, FieldKind};
use maud::{Markup, html};

use super::fields::{button, number, number_with, remove_button, set, text};
use crate::edit::workbench::Workbench;
use crate::host::to_json;

/// The form has a field for each group in each level, up to this many.
const MAX_FIELDS: usize = 2000;
const LATENCY_TOOLTIP: &str =
    "Groups with no value of their own act as at this latency. Left empty, they change nothing";

pub(super) fn levels(workbench: &Workbench) -> Markup {
    let spec = workbench.document.profile().spec();
    let shown_count = (MAX_FIELDS / spec.groups.len().max(1)).min(spec.levels.len());
    let hidden_count = spec.levels.len() - shown_count;
    let add =
        button("Add a level", "Adds an amount of help that a player can pick", Change::AddLevel);
    html! {
        section #levels data-scope=(to_json(&workbench.document.scopes().levels())) {
            div.line { h2 { "Manual levels" } (add) }
            p.hint {
                "A game can let its player pick one of these in place of help that follows the "
                "latency."
            }
            @for (index, level) in spec.levels[..shown_count].iter().enumerate() {
                (level_card(index, level, &spec.groups))
            }
            @if hidden_count > 0 { p.hint { "The file has " (hidden_count) " more." } }
        }
    }
}

fn level_card(index: usize, level: &LevelSpec, groups: &[GroupSpec]) -> Markup {
    let path = |key: &str| format!("/level/{index}/{key}");
    let name = text(
        "Level",
        "The name that the game passes to set_level",
        set(&path("name"), FieldKind::Text),
        &level.name,
    );
    let latency = number("As at, ms", LATENCY_TOOLTIP, &path("latency_ms"), level.latency_ms);
    let remove =
        remove_button(&format!("level {}", index + 1), Change::RemoveLevel { level: index });
    html! {
        div.card {
            div.fields { (name) (latency) (remove) }
            div.fields { @for group in groups { (factor_field(index, level, &group.name)) } }
        }
    }
}

fn factor_field(index: usize, level: &LevelSpec, group: &str) -> Markup {
    let change =
        Change::SetLevelValue { level: index, group: group.to_owned(), text: String::new() };
    let tooltip = "This group's factor or offset in this level";
    number_with(group, tooltip, change, level.values.get(group).copied())
}
