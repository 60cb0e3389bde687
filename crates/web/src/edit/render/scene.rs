//! The column on the left, which lists the game's objects.
//!
//! A game may have many thousands, so only the rows near the part that is scrolled to are sent.

use lagfair_editor::{GroupId, NodeKind, Tree};
use maud::{Markup, html};

use super::fields::button_enabled_if;
use crate::edit::action::Action;
use crate::edit::object_list::ObjectList;
use crate::edit::view::View;
use crate::edit::workbench::Workbench;

const ROW_HEIGHT_PX: usize = 26;
/// This many rows are sent above the first that shows, so that scrolling up finds them there.
const ROWS_ABOVE: usize = 30;
const ROWS_SENT: usize = 120;
const INDENT_PX: usize = 12;
/// Deeper nodes are indented no further, so that their names still fit.
const MAX_INDENTS: usize = 12;

pub(super) fn scene(workbench: &Workbench, view: &View) -> Markup {
    let shown_group = view.group(&workbench.document).map(|group| group.id);
    html! {
        section #scene aria-label="The game's objects" {
            (heading(workbench))
            (search_fields(&view.object_list))
            (rows(&workbench.tree, &view.object_list))
            div {
                @if let Some(error) = &workbench.link_error {
                    p.error { "A game's link was closed: " (error) }
                }
            }
            (pick_buttons(&view.object_list))
            (add_buttons(&view.object_list, shown_group))
        }
    }
}

fn heading(workbench: &Workbench) -> Markup {
    let game = workbench.games.last();
    let tooltip = "Asks the game what is in it now";
    html! {
        div.line {
            h2 {
                @if let Some(game) = game { span.dot {} (game.name) } @else { "No game connected" }
            }
            (button_enabled_if(game.is_some(), "Refresh", tooltip, Action::Relist))
        }
    }
}

fn search_fields(list: &ObjectList) -> Markup {
    html! {
        div.line {
            input type="search" placeholder="Search" aria-label="Search"
                title="Lists what has every word in its path or class"
                value=(list.search_text) data-input=(Action::Search { text: String::new() });
            select aria-label="Kind" title="Lists only one kind of thing"
                data-change=(Action::Filter { text: String::new() }) {
                option value="" { "any kind" }
                @for kind in NodeKind::ALL {
                    option value=(kind.name()) selected[list.kind == Some(kind)] { (kind.name()) }
                }
            }
        }
    }
}

fn rows(tree: &Tree, list: &ObjectList) -> Markup {
    let first_row = list.first_row.min(list.rows.len()).saturating_sub(ROWS_ABOVE);
    // Empty space stands in for the rows that are not sent, so that the scroll bar is right.
    let height_px = list.rows.len() * ROW_HEIGHT_PX;
    let padding_px = first_row * ROW_HEIGHT_PX;
    // The page scrolls back to the top whenever this changes.
    let listing = format!("{}{}", list.search_text, list.kind.map_or("", NodeKind::name));
    html! {
        div #rows data-row-px=(ROW_HEIGHT_PX) data-listing=(listing) {
            div style={ "height:" (height_px) "px;padding-top:" (padding_px) "px" } {
                @for &node in list.rows.iter().skip(first_row).take(ROWS_SENT) {
                    (row(tree, list, node))
                }
            }
            @if tree.nodes.is_empty() {
                p.hint {
                    "Start a game that has the editor's link on, or a reference game from the "
                    "right, and its objects appear here. The profile can be edited without one."
                }
            }
        }
    }
}

fn row(tree: &Tree, list: &ObjectList, index: usize) -> Markup {
    let node = &tree.nodes[index];
    // The results of a search are a flat list of paths.
    let is_flat = list.is_searching();
    let name = if is_flat { &node.path } else { &node.name };
    let indent_px = if is_flat { 0 } else { INDENT_PX * node.depth.min(MAX_INDENTS) };
    // Something with no size of its own may still hold values that can be scaled.
    let is_unscalable = node.fix.is_some() && !tree.has_children(index);
    let (detail, tooltip) = match &node.fix {
        Some(fix) if is_unscalable => ("cannot scale", format!("Cannot be scaled: {fix}")),
        Some(fix) => ("no size", format!("Cannot be resized: {fix}")),
        None => (&*node.detail, format!("{} {}", node.kind.name(), node.path)),
    };
    html! {
        div.node.unscalable[is_unscalable] id={ "node" (index) }
            style={ "padding-left:" (indent_px) "px" } {
            @if !is_flat && tree.has_children(index) {
                button.fold type="button" aria-expanded=(list.unfolded.contains(&index))
                    aria-label={ "Open " (node.name) }
                    data-click=(Action::Expand { node: index }) {}
            } @else {
                span.fold {}
            }
            label title=(tooltip) {
                input type="checkbox" checked[list.picked.contains(&index)]
                    data-click=(Action::Pick { node: index, range: false });
                i class=(node.kind.name()) aria-hidden="true" {}
                span.name.flat[is_flat] { bdi { (name) } }
                small { (detail) }
            }
        }
    }
}

fn pick_buttons(list: &ObjectList) -> Markup {
    let all_tooltip = "Picks every row that is listed. Shift and a click picks a run of them";
    html! {
        div.line {
            span #count .hint { (list.picked.len()) " of " (list.rows.len()) " picked" }
            (button_enabled_if(!list.rows.is_empty(), "All", all_tooltip, Action::PickAll))
            (button_enabled_if(!list.picked.is_empty(), "None", "Picks nothing", Action::PickNone))
        }
    }
}

fn add_buttons(list: &ObjectList, shown_group: Option<GroupId>) -> Markup {
    let any_picked = !list.picked.is_empty();
    let add_to_shown = button_enabled_if(
        any_picked && shown_group.is_some(),
        "Add to group",
        "The picked things follow the curve that is shown",
        Action::AddPicked { group: shown_group },
    );
    let add_to_new = button_enabled_if(
        any_picked,
        "Add to new group",
        "The picked things get a curve of their own, or one for each kind of help that they need",
        Action::AddPicked { group: None },
    );
    html! { div.line { (add_to_shown) (add_to_new) } }
}
