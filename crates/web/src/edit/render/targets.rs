//! What follows a group's curve.

use lagfair::spec::{Children, TargetSpec};
use maud::{Markup, html};

use super::fields::{button, choice, name_of, number, remove, set, text};
use crate::edit::action::{Change, Field};
use crate::edit::matches::Reach;
use crate::edit::workbench::Workbench;

const MOST_SHOWN: usize = 500;

/// A group's targets, each with what it reaches if a game has said what it holds.
fn reaches(bench: &Workbench, group: usize) -> impl Iterator<Item = (&TargetSpec, Option<&Reach>)> {
    let all = bench.document.profile().targets().zip(&bench.matches.reaches);
    all.filter(move |((owner, _), _)| *owner == group)
        .map(|((_, target), reach)| (target, (bench.trees > 0).then_some(reach)))
}

pub(super) fn any_idle(bench: &Workbench, group: usize) -> bool {
    reaches(bench, group)
        .any(|(_, reach)| reach.is_some_and(|reach| reach.count == 0 || reach.fix.is_some()))
}

pub(super) fn targets(bench: &Workbench, group: usize) -> Markup {
    let count = reaches(bench, group).count();
    html! {
        section #targets {
            div.line {
                h2 { "What follows it" }
                (button("Add a target", "Adds one by name, with no need of a running game", Change::AddTarget { group }, true))
            }
            @for (index, (target, reach)) in reaches(bench, group).enumerate().take(MOST_SHOWN) { (card(group, index, target, reach)) }
            @if count == 0 { p.hint { "Nothing yet." } }
            @if count > MOST_SHOWN { p.hint { "The file has " (count - MOST_SHOWN) " more." } }
        }
    }
}

fn card(group: usize, index: usize, target: &TargetSpec, reach: Option<&Reach>) -> Markup {
    let path = |key: &str| format!("/group/{group}/targets/{index}/{key}");
    let field =
        |label, about, key, kind, value: &str| text(label, about, set(path(key), kind), value);
    let named =
        [("attribute", &target.attribute), ("object", &target.object), ("class", &target.class)];
    let (kind, name) = named
        .into_iter()
        .find_map(|(kind, name)| Some((kind, name.as_deref()?)))
        .unwrap_or_default();
    let children = match &target.children {
        Some(Children::Named(names)) => names.join(", "),
        other => name_of(other),
    };
    html! {
        div.card {
            div.fields {
                (choice("By", "attribute: a name that the game's code asks for. object: a name or a path. class: every instance",
                    Change::Retarget { group, target: index, text: String::new() }, &named.map(|(kind, _)| kind), kind))
                (field("Called", "For an object, * and ? stand for any part of a name, and ** for any depth", kind, Field::Text, name))
                (choice("Axes", "The axes of a vector or a size that are scaled", set(path("axes"), Field::Text),
                    &["", "x", "y", "z", "xy", "xz", "yz", "xyz"], &name_of(&target.axes)))
                (number("Lowest", "A tighter limit for this target alone", path("min"), target.min))
                (number("Highest", "A tighter limit for this target alone", path("max"), target.max))
                (remove(&format!("target {}", index + 1), Change::RemoveTarget { group, target: index }))
            }
            div.fields {
                @if kind != "attribute" {
                    @if kind == "object" { (field("Of class", "Only objects of this class", "class", Field::Text, target.class.as_deref().unwrap_or_default())) }
                    (field("Children", "Scales children in place of the object: all, or names between commas", "children", Field::Children, &children))
                    (field("Components", "Scales these components in place of the object: names between commas", "components", Field::List, &target.components.join(", ")))
                    (field("Property", "The number or vector to scale. Left empty, it is the physical size", "property", Field::Text, target.property.as_deref().unwrap_or_default()))
                    (choice("Game writes", "How the game's own code changes the value. absolute: speed = 9. relative: speed += 1. proportional: speed *= 2. absent: never",
                        set(path("writes"), Field::Text), &["", "absolute", "relative", "proportional", "absent"], &name_of(&target.writes)))
                }
            }
            @match reach {
                Some(Reach { fix: Some(fix), count }) => p.warning { "Scales " (count) ", and some cannot be scaled: " (fix) },
                Some(Reach { count: 0, .. }) => p.warning { "Matches nothing in the game, or another target overrides it." },
                Some(Reach { count, .. }) => p.hint { "Scales " (count) " in the game." },
                None => {},
            }
        }
    }
}
