//! The form for a group's targets, with warnings about what they match in the running game.

use lagfair::spec::{Axes, Children, GroupSpec, Mode, TargetSpec, Writes};
use lagfair::trial::Easier;
use lagfair_editor::{FieldKind, GroupChange, Reach, TargetKind, makes_harder};
use maud::{Markup, html};

use super::fields::{button, choice, name_of, number, remove_button, set, text};
use crate::edit::view::ShownGroup;
use crate::edit::workbench::Workbench;
use crate::host::to_json;

const MAX_TARGETS_SHOWN: usize = 500;
const KINDS: [TargetKind; 3] = [TargetKind::Attribute, TargetKind::Object, TargetKind::Class];
const AXES: [Axes; 7] = [Axes::X, Axes::Y, Axes::Z, Axes::Xy, Axes::Xz, Axes::Yz, Axes::Xyz];
const WRITES: [Writes; 4] =
    [Writes::Absolute, Writes::Relative, Writes::Proportional, Writes::Absent];
const KINDS_TOOLTIP: &str = "attribute: a name that the game's code asks for. \
    object: a name or a path. class: every instance";
const WRITES_TOOLTIP: &str = "How the game's own code changes the value. absolute: speed = 9. \
    relative: speed += 1. proportional: speed *= 2. absent: never";

/// Returns the targets of the group at this index. Each comes with what it matches in the game,
/// unless no game has sent its catalogue.
pub(super) fn with_reach(
    workbench: &Workbench,
    group: usize,
) -> impl Iterator<Item = (&TargetSpec, Option<&Reach>)> {
    let all = workbench.document.profile().targets().zip(workbench.matches.reaches());
    all.filter(move |((owner, _), _)| *owner == group)
        .map(|((_, target), reach)| (target, workbench.has_catalogue.then_some(reach)))
}

pub(super) fn has_warning(workbench: &Workbench, index: usize) -> bool {
    let group = &workbench.document.profile().groups()[index];
    with_reach(workbench, index)
        .any(|(target, reach)| warning(workbench, group, target, reach).is_some())
}

/// Returns a count of values in words.
fn values(count: usize) -> String {
    if count == 1 { "1 value".to_owned() } else { format!("{count} values") }
}

/// Says why a target does not help as its author will expect.
fn warning(
    workbench: &Workbench,
    group: &GroupSpec,
    target: &TargetSpec,
    reach: Option<&Reach>,
) -> Option<String> {
    let &Reach { count, zeros, ref fix, .. } = reach?;
    if let Some(fix) = fix {
        return Some(format!("Scales {}, and some cannot be scaled: {fix}", values(count)));
    }
    if count == 0 {
        return Some("Matches nothing in the game, or another target overrides it.".to_owned());
    }
    if zeros > 0 && group.mode == Mode::Factor {
        let subject = if count == 1 {
            "This has".to_owned()
        } else {
            format!("{zeros} of these {count} have")
        };
        return Some(format!(
            "{subject} a base value of 0, which no factor changes. Set the group's mode to offset."
        ));
    }
    let attribute = workbench.tree.declared(target.attribute.as_deref()?)?;
    let helpful = if attribute.easier == Easier::Larger { "larger" } else { "smaller" };
    makes_harder(group, attribute).then(|| {
        format!(
            "This curve makes the game harder. The game gets easier as {} gets {helpful}.",
            attribute.name
        )
    })
}

pub(super) fn targets(workbench: &Workbench, group: ShownGroup) -> Markup {
    let targets: Vec<_> = with_reach(workbench, group.index).collect();
    let hidden_count = targets.len().saturating_sub(MAX_TARGETS_SHOWN);
    let add = button(
        "Add a target",
        "Adds one by name, with no need of a running game",
        GroupChange::AddTarget,
    );
    html! {
        section #targets data-scope=(to_json(&workbench.document.scopes().targets(group.index))) {
            div.line { h2 { "What follows it" } (add) }
            @for (index, &(target, reach)) in targets.iter().enumerate().take(MAX_TARGETS_SHOWN) {
                div.card {
                    div.fields { (main_fields(index, target)) }
                    div.fields { (object_fields(index, target)) }
                    @if let Some(warning) = warning(workbench, group.spec, target, reach) {
                        p.warning { (warning) }
                    } @else if let Some(reach) = reach {
                        p.hint { "Scales " (values(reach.count)) " in the game." }
                    }
                }
            }
            @if targets.is_empty() { p.hint { "Nothing yet." } }
            @if hidden_count > 0 { p.hint { "The file has " (hidden_count) " more." } }
        }
    }
}

/// Returns the choice of leaving a key out, and then each of `values`.
fn optional<T: Copy>(values: &[T]) -> Vec<Option<T>> {
    std::iter::once(None).chain(values.iter().copied().map(Some)).collect()
}

/// Returns what a target picks by, and the name that it picks.
fn kind_and_name(target: &TargetSpec) -> (TargetKind, &str) {
    match (&target.attribute, &target.object) {
        (Some(name), _) => (TargetKind::Attribute, name),
        (None, Some(name)) => (TargetKind::Object, name),
        (None, None) => (TargetKind::Class, target.class.as_deref().unwrap_or_default()),
    }
}

fn path_of(index: usize, key: &str) -> String {
    format!("/targets/{index}/{key}")
}

/// Returns the fields that every kind of target has.
fn main_fields(index: usize, target: &TargetSpec) -> Markup {
    let (kind, name) = kind_and_name(target);
    let set_text = |key: &str| set(&path_of(index, key), FieldKind::Text);
    let retarget = GroupChange::Retarget { target: index, text: kind };
    let name_field = text(
        "Called",
        "For an object, * and ? stand for any part of a name, and ** for any depth",
        set_text(&name_of(&kind)),
        name,
    );
    let axes = choice(
        "Axes",
        "The axes of a vector or a size that are scaled",
        set_text("axes"),
        &optional(&AXES),
        &target.axes,
    );
    let limit_tooltip = "A tighter limit for this target alone";
    let removal = GroupChange::RemoveTarget { target: index };
    html! {
        (choice("By", KINDS_TOOLTIP, retarget, &KINDS, &kind))
        (name_field)
        (axes)
        (number("Lowest", limit_tooltip, &path_of(index, "min"), target.min))
        (number("Highest", limit_tooltip, &path_of(index, "max"), target.max))
        (remove_button(&format!("target {}", index + 1), removal))
    }
}

/// Returns the fields of a target that picks objects, by their name or their class.
fn object_fields(index: usize, target: &TargetSpec) -> Markup {
    let (kind, _) = kind_and_name(target);
    if kind == TargetKind::Attribute {
        return html! {};
    }
    let set_key = |key: &str, field_kind| set(&path_of(index, key), field_kind);
    let class = text(
        "Of class",
        "Only objects of this class",
        set_key("class", FieldKind::Text),
        target.class.as_deref().unwrap_or_default(),
    );
    let children_text = match &target.children {
        Some(Children::Named(names)) => names.join(", "),
        other => name_of(other),
    };
    let children = text(
        "Children",
        "Scales children in place of the object: all, or names between commas",
        set_key("children", FieldKind::Children),
        &children_text,
    );
    let components = text(
        "Components",
        "Scales these components in place of the object: names between commas",
        set_key("components", FieldKind::List),
        &target.components.join(", "),
    );
    let property = text(
        "Property",
        "The number or vector to scale. Left empty, it is the physical size",
        set_key("property", FieldKind::Text),
        target.property.as_deref().unwrap_or_default(),
    );
    let writes = choice(
        "Game writes",
        WRITES_TOOLTIP,
        set_key("writes", FieldKind::Text),
        &optional(&WRITES),
        &target.writes,
    );
    html! {
        // A target that picks by class has that field already, as its name.
        @if kind == TargetKind::Object { (class) }
        (children) (components) (property) (writes)
    }
}
