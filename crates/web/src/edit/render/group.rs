//! The middle of the page: the list of groups, and the one that is shown.

use lagfair::spec::{GroupSpec, Mode};
use lagfair_editor::{Change, Excess, Finding, GroupChange, Scope, format_number, leaves};
use maud::{Markup, html};

use super::fields::{button, choice, number, remove_button, text, toggle};
use super::{chart, curve, smoothing, targets};
use crate::edit::action::Action;
use crate::edit::view::{ShownGroup, View};
use crate::edit::workbench::Workbench;
use crate::host::to_json;

const PREVIEW_MS: [f64; 8] = [0.0, 30.0, 60.0, 90.0, 120.0, 180.0, 250.0, 500.0];
const MODE_TOOLTIP: &str = "A factor multiplies the game's value. An offset is added to it, \
    which suits a value of zero and a technique's strength";
const REVERSE_TOOLTIP: &str = "Makes the curve shrink what it enlarges, or the reverse. \
    A game gets easier as its gravity or its enemies' speed shrinks";

pub(super) fn groups(workbench: &Workbench, view: &View) -> Markup {
    let shown = view.group(&workbench.document);
    html! {
        div #group {
            (tabs(workbench, shown))
            @if let Some(group) = shown {
                (form(workbench, view, group))
            } @else {
                p.empty {
                    "This profile gives no help yet. Pick something from a game on the left and "
                    "add it to a new group, or start with New group."
                }
            }
        }
    }
}

fn tabs(workbench: &Workbench, shown: Option<ShownGroup>) -> Markup {
    let document = &workbench.document;
    let shown_id = shown.map(|group| group.id);
    let has_warning =
        |index| targets::has_warning(workbench, index) || finding(workbench, index).is_some();
    let add = button(
        "New group",
        "A group is one curve, and the things that follow it",
        Change::AddGroup,
    );
    html! {
        nav aria-label="Groups" {
            @for (index, &id) in document.group_ids().iter().enumerate() {
                button type="button" aria-current=(shown_id == Some(id))
                    data-click=(Action::Show { group: id }) {
                    (document.profile().groups()[index].name)
                    @if has_warning(index) { span.alert title="This group has a warning" { " !" } }
                }
            }
            (add)
        }
    }
}

/// Returns what the calibration has to say about the group at this index.
fn finding(workbench: &Workbench, index: usize) -> Option<Finding> {
    let reference = workbench.reference.as_ref()?;
    // A factor can be compared with an offset only through a base value.
    let base = targets::with_reach(workbench, index).find_map(|(_, reach)| reach?.base);
    reference.compare(&workbench.document.profile().groups()[index], base)
}

fn form(workbench: &Workbench, view: &View, shown: ShownGroup) -> Markup {
    let group = shown.spec;
    let axes = view.held_axes.unwrap_or_else(|| chart::axes(workbench, group));
    html! {
        // With an id of its own, this group's fields are never reused for another group.
        div id={ "group" (shown.id.0) } data-scope=(to_json(&Scope::Group(shown.id))) {
            (main_fields(group))
            div data-scope=(to_json(&workbench.document.scopes().curve(shown.index))) {
                (chart::chart(workbench, group, &axes))
                div { (calibration_notes(workbench, shown)) }
                (preview(group))
                section { h2 { "Curve" } (curve::form(&[], &group.curve)) }
            }
            (targets::targets(workbench, shown))
            (smoothing_section(workbench, group))
        }
    }
}

fn main_fields(group: &GroupSpec) -> Markup {
    let rename = GroupChange::Rename { text: String::new() };
    let set_mode = GroupChange::SetMode { text: group.mode };
    html! {
        div.fields {
            (text("Name", "Unique within the profile", rename, &group.name))
            (choice("Mode", MODE_TOOLTIP, set_mode, &[Mode::Factor, Mode::Offset], &group.mode))
            (number("Lowest", "The curve never goes below this", "/min", group.min))
            (number("Highest", "The curve never goes above this", "/max", group.max))
            (button("Reverse", REVERSE_TOOLTIP, GroupChange::Reverse))
            (remove_button("this group", GroupChange::RemoveGroup))
        }
    }
}

fn smoothing_section(workbench: &Workbench, group: &GroupSpec) -> Markup {
    let in_force = group.smoothing.unwrap_or(workbench.document.profile().spec().smoothing);
    let own_toggle = toggle(
        "Its own, in place of the profile's",
        "Things that show should change slowly; a hitbox need not",
        "/smoothing",
        group.smoothing.is_some(),
    );
    html! {
        section {
            h2 { "Smoothing" }
            (own_toggle)
            div.fields { @if let Some(own) = &group.smoothing { (smoothing::fields(own)) } }
            (smoothing::step_response(in_force))
        }
    }
}

/// Says how a group compares with its counterpart in the calibration, if it has one.
fn calibration_notes(workbench: &Workbench, shown: ShownGroup) -> Markup {
    let Some(reference) = &workbench.reference else { return html! {} };
    if reference.counterpart(shown.spec).is_none() {
        return html! {};
    }
    html! {
        @if let Some(finding) = finding(workbench, shown.index) {
            p #generous .warning { (describe_finding(finding, &reference.name)) }
        }
        p #covered .hint {
            "The calibration says nothing about the right amount of help above "
            (format_number(reference.covered_ms())) " ms."
        }
    }
}

fn describe_finding(finding: Finding, calibration_name: &str) -> Markup {
    match finding {
        Finding::TooGenerous(Excess { latency_ms, variables, own, calibrated }) => html! {
            "More generous than the calibration " (calibration_name) ": "
            (format_number(own)) " at " (latency_ms) " ms"
            @if !variables.is_empty() { " with " (variables_text(&variables)) }
            ", where the calibration gives " (format_number(calibrated)) "."
        },
        Finding::CannotCompare => html! {
            "This group may be more generous than the calibration " (calibration_name) ". "
            "One has factors and the other offsets, "
            "so they can only be compared once a connected game tells the base value."
        },
    }
}

/// Returns a blend's variables as text, such as `speed = 5, size = 1`.
fn variables_text(variables: &[(String, f64)]) -> String {
    let texts: Vec<String> = variables
        .iter()
        .map(|(name, value)| format!("{name} = {}", format_number(*value)))
        .collect();
    texts.join(", ")
}

/// Returns the settled values at some latencies, with a row for each curve of a blend.
fn preview(group: &GroupSpec) -> Markup {
    let leaves = leaves(group);
    let is_blend = leaves.len() > 1;
    html! {
        table #preview title="The settled value at each latency" {
            tr { @if is_blend { th.stops {} } @for ms in PREVIEW_MS { th { (ms) " ms" } } }
            @for (index, leaf) in leaves.iter().enumerate() {
                tr {
                    @if is_blend {
                        th {
                            span class={ "key " (chart::colour_class(leaf, index)) } {
                                (variables_text(&leaf.variables))
                            }
                        }
                    }
                    @for ms in PREVIEW_MS { td { (format!("{:.2}", leaf.value_at(ms))) } }
                }
            }
        }
    }
}
