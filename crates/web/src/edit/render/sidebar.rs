//! The column on the right: the values in the running game, and the calibration.

use std::sync::atomic::Ordering::Relaxed;

use lagfair::edit::{LiveValue, MAX_LIVE_VALUES, Status};
use lagfair_editor::{Reference, format_numbers};
use maud::{Markup, html};

use super::fields::{button, button_enabled_if};
use crate::edit::action::Action;
use crate::edit::calibration::{LINKED_CHOICE, reference_choices};
use crate::edit::view::View;
use crate::edit::workbench::Workbench;

pub(super) fn live_state(workbench: &Workbench) -> Markup {
    html! {
        section #live {
            h2 { "In the game now" }
            @if let Some(game) = workbench.games.last() {
                p #conditions .warning[workbench.game_has_help_off()] {
                    (conditions(workbench, &game.status))
                }
                (live_values(&game.status.values))
            } @else {
                p.hint { "No game is connected." }
            }
        }
    }
}

/// Says how much the editor delays the game, and which latency the game's help follows.
fn conditions(workbench: &Workbench, status: &Status) -> String {
    let help = match status.latency_ms {
        _ if workbench.game_has_help_off() => {
            "This profile's help is switched off in the game. Switch it on there.".to_owned()
        }
        _ if !workbench.help_is_on => "Help is off.".to_owned(),
        Some(ms) => format!("Help is as at {ms:.0} ms."),
        None => "The game knows no latency, so it gives no help.".to_owned(),
    };
    if workbench.sample_ms > 0.0 {
        format!("Input is delayed by {} ms. {help}", workbench.sample_ms)
    } else {
        help
    }
}

fn live_values(values: &[LiveValue]) -> Markup {
    if values.is_empty() {
        return html! { p.hint { "Nothing is being scaled." } };
    }
    let shown_values = &values[..values.len().min(MAX_LIVE_VALUES)];
    html! {
        div.values {
            table {
                tr {
                    td {}
                    th title="The game's own value" { "Base" }
                    th title="With help" { "Effective" }
                }
                @for alike in shown_values.chunk_by(are_alike) {
                    @let value = &alike[0];
                    tr {
                        th title=(value.name) {
                            (value.name)
                            @if alike.len() > 1 { " and " (alike.len() - 1) " more" }
                        }
                        td { (format_numbers(&value.base)) }
                        td.effective { (format_numbers(&value.effective)) }
                    }
                }
            }
        }
    }
}

/// Returns true for the same value of two objects, such as `Ledge 1: scale` and `Ledge 2: scale`.
fn are_alike(a: &LiveValue, b: &LiveValue) -> bool {
    property_name(a).is_some()
        && property_name(a) == property_name(b)
        && a.base == b.base
        && a.effective == b.effective
}

fn property_name(value: &LiveValue) -> Option<&str> {
    value.name.rsplit_once(':').map(|(_object, property)| property)
}

pub(super) fn calibration(workbench: &Workbench, view: &View) -> Markup {
    let start_or_stop = if workbench.calibration.is_some() {
        button("Stop", "Ends it without a result", Action::StopCalibrating)
    } else {
        let tooltip = "Has simulated players find the curve that restores parity";
        button("Calibrate", tooltip, Action::Calibrate)
    };
    html! {
        section #calibration {
            h2 { "Calibration" }
            div.line { (game_list(workbench, view)) (start_or_stop) }
            @if let Some(running) = &workbench.calibration {
                progress aria-label="Trials played" max=(running.max_trials)
                    value=(running.progress.played.load(Relaxed)) {}
            } @else if let Some(reference) = &workbench.reference {
                (calibration_result(reference))
            } @else {
                p.hint {
                    "With one loaded, a curve that is more generous gets a warning. "
                    "For your own game's, start with --calibration FILE."
                }
            }
        }
    }
}

fn game_list(workbench: &Workbench, view: &View) -> Markup {
    html! {
        select aria-label="Game to calibrate"
            title="The linked game, or a reference game and a technique"
            data-change=(Action::ChooseGame { text: String::new() }) {
            @if let Some(game) = &workbench.linked_game {
                option value=(LINKED_CHOICE) title=(game.command) { (game.name) " (linked)" }
            }
            @for choice in reference_choices() {
                option selected[view.game_to_calibrate.as_ref() == Some(&choice)] { (choice) }
            }
        }
    }
}

fn calibration_result(reference: &Reference) -> Markup {
    let adopt = button_enabled_if(
        !reference.groups().is_empty(),
        "Use its curves",
        "Puts them in place of yours, and adds the groups that you lack",
        Action::AdoptCalibration,
    );
    html! {
        p { span.key.calibrated { (reference.name) } }
        p.hint { (reference.summary) }
        (adopt)
    }
}
