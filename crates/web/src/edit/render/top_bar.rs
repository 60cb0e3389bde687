//! The top of the page: the state of the file, the sample latency, and messages.

use lagfair_editor::Document;
use maud::{Markup, html};

use super::fields::{button, button_enabled_if};
use crate::edit::action::Action;
use crate::edit::view::View;
use crate::edit::workbench::Workbench;

const SAMPLE_TOOLTIP: &str = "Delays the game's input by this much, and gives the help for that \
    latency. At 0, help follows the real latency";
const HELP_TOOLTIP: &str = "Switches between this profile and no help, under the same delay";
const REVERT_TOOLTIP: &str = "Goes back to the file on disk. Undo brings your changes back";
const SAVE_OVER_TOOLTIP: &str = "A copy of that version is kept beside the file";

pub(super) fn bar(workbench: &Workbench) -> Markup {
    let document = &workbench.document;
    let is_helping = workbench.help_is_on && !workbench.game_has_help_off();
    html! {
        header #bar {
            b.brand { "Lagfair" }
            (file_state(document))
            label.sample title=(SAMPLE_TOOLTIP) {
                "Sample latency"
                input type="range" min="0" max="500" step="5" value=(workbench.sample_ms)
                    data-input=(Action::Sample { text: String::new() });
                output { (workbench.sample_ms) " ms" }
            }
            button #help type="button" aria-pressed=(is_helping) data-click=(Action::ToggleHelp)
                title=(HELP_TOOLTIP) {
                @if is_helping { "Help on " } @else { "Help off " }
                kbd { "B" }
            }
            (button_enabled_if(document.can_undo(), "Undo", "Ctrl+Z", Action::Undo))
            (button_enabled_if(document.can_redo(), "Redo", "Ctrl+Shift+Z", Action::Redo))
            (button("Revert", REVERT_TOOLTIP, Action::Revert))
            button.primary type="button" title="Ctrl+S. Keeps the file's comments"
                data-click=(Action::Save) { "Save" }
        }
    }
}

fn file_state(document: &Document) -> Markup {
    let path = document.path();
    html! {
        span.file title=(path.display()) { (path.file_name().unwrap_or_default().display()) }
        span #state .pill.warn[!document.is_saved()] {
            @if document.is_saved() { "Saved" } @else { "Not saved" }
        }
    }
}

pub(super) fn messages(workbench: &Workbench, view: &View) -> Markup {
    html! {
        div #message role="alert" {
            @if let Some(error) = &view.error { p.error { (error) } }
            @if let Some(error) = &workbench.disk_error { p.error { (error) } }
            @if workbench.document.has_conflict() {
                p.warning {
                    "Another program has changed the file. "
                    (button("Show that version", "Undo brings yours back", Action::Revert))
                    " "
                    (button("Save mine over it", SAVE_OVER_TOOLTIP, Action::SaveOver))
                }
            }
            @if let Some(copy) = &view.kept_copy {
                p.warning { "The other version is kept as " (copy.display()) "." }
            }
        }
    }
}
