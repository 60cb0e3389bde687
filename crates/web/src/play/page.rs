//! The page of free play.

use lagfair::trial::Attribute;
use lagfair_games::{GAMES, ReferenceGame, Unit};
use maud::{Markup, html};

use super::messages::RUN;
use super::options::{EDITOR_KEY, PlayOptions};
use crate::assets;

/// The top of the slider for added latency, unless the user starts with more.
const USUAL_MAX_DELAY_MS: f64 = 500.0;
const MAX_JITTER_MS: f64 = 60.0;
const INPUT_DELAY_TOOLTIP: &str =
    "From an input in this page to the picture that shows its effect: the median of the last 60";
const TRACE_TOOLTIP: &str =
    "Adds latency that changes with time. Start with --trace FILE for your own";
const PROFILE_TOOLTIP: &str = "The kind of help, and how much of it each latency gets";

struct Slider<'a> {
    label: &'a str,
    /// The field of the controls that it sets.
    name: &'a str,
    min: f64,
    max: f64,
    value: f64,
    unit: Unit,
}

/// Returns the page. Each of its links ends with `token_query`.
pub(super) fn page(game: &ReferenceGame, options: &PlayOptions, token_query: &str) -> Markup {
    // A game that has no blind test links to the first game that has one.
    let blind_test_game = std::iter::once(game)
        .chain(GAMES.iter().copied())
        .find(|candidate| candidate.comparison.is_some());
    let body = html! {
        header {
            b.brand { "Lagfair" }
            nav aria-label="Games" {
                @for other in GAMES {
                    a href={ "/play/" (other.name) (token_query) }
                        aria-current=[(other.name == game.name).then_some("page")] { (other.name) }
                }
            }
            @if let Some(tested) = blind_test_game {
                a.primary href={ "/compare/" (tested.name) (token_query) } {
                    "Take the two-minute blind test"
                }
            }
            span #pipeline title=(INPUT_DELAY_TOOLTIP) {}
        }
        main { (stage(game)) div #readout {} }
        form #controls autocomplete="off" data-run=(*RUN) {
            (latency_controls(options))
            (help_controls(game, options))
            (view_controls())
        }
    };
    assets::page(game.name, "play", body)
}

/// Returns the canvas that the game is drawn on.
pub(super) fn stage(game: &ReferenceGame) -> Markup {
    html! {
        div #stage {
            canvas #game tabindex="0" role="application"
                aria-label={ (game.goal) " " (game.controls) } {}
        }
    }
}

/// Returns the part of the panel that says what the help in force does.
pub(super) fn help_status(about: &str, warnings: &[String]) -> Markup {
    html! {
        div #status {
            p { (about) }
            @for warning in warnings { p.warning { (warning) } }
        }
    }
}

fn slider(Slider { label, name, min, max, value, unit }: Slider) -> Markup {
    let step = match unit {
        Unit::Count | Unit::Milliseconds => 1.0,
        Unit::Share | Unit::Times => 0.01,
    };
    // The page's script shows the value times `multiplier`, with this many decimals.
    let multiplier = if matches!(unit, Unit::Share) { 100 } else { 1 };
    let decimals = if matches!(unit, Unit::Times) { 2 } else { 0 };
    let suffix = match unit {
        Unit::Count => "",
        Unit::Milliseconds => " ms",
        Unit::Share => "%",
        Unit::Times => "\u{d7}",
    };
    html! {
        label.slider for=(name) {
            span { (label) }
            span { output data-times=(multiplier) data-digits=(decimals) {} (suffix) }
            input id=(name) type="range" name=(name) min=(min) max=(max) step=(step) value=(value);
        }
    }
}

fn latency_controls(options: &PlayOptions) -> Markup {
    let delay = Slider {
        label: "Added round trip",
        name: "delay_ms",
        min: 0.0,
        max: options.delay_ms.max(USUAL_MAX_DELAY_MS),
        value: options.delay_ms,
        unit: Unit::Milliseconds,
    };
    let jitter = Slider {
        label: "Jitter (random variation)",
        name: "jitter_ms",
        min: 0.0,
        max: MAX_JITTER_MS,
        value: 0.0,
        unit: Unit::Milliseconds,
    };
    html! {
        fieldset {
            legend { "Latency" }
            (slider(delay))
            (slider(jitter))
            label.row title=(TRACE_TOOLTIP) {
                "Trace"
                select name="trace" {
                    option value="" { "None" }
                    @for (index, trace) in options.traces().enumerate() {
                        @let is_users_own = index == 0 && options.trace.is_some();
                        option value=(trace.name) selected[is_users_own] { (trace.name) }
                    }
                }
            }
        }
    }
}

fn manual_slider(game: &ReferenceGame, attribute: &Attribute) -> Markup {
    let described = game.attribute(&attribute.name);
    slider(Slider {
        label: described.map_or(&attribute.name, |described| described.label),
        name: &format!("manual.{}", attribute.name),
        min: attribute.min,
        max: attribute.max,
        value: attribute.neutral,
        unit: described.map_or(Unit::Times, |described| described.unit),
    })
}

fn help_controls(game: &ReferenceGame, options: &PlayOptions) -> Markup {
    let modes = [("off", "Off"), ("automatic", "Automatic"), ("manual", "Manual")];
    html! {
        fieldset {
            legend { "Help" }
            p.hint {
                "Latency makes a game harder. Help changes the game to make up for that. "
                "Add 120 ms, play, and press " kbd { "B" } " to switch help off and on."
            }
            div.segments role="radiogroup" aria-label="Help" {
                @for (value, label) in modes {
                    label {
                        input type="radio" name="help" value=(value) checked[value == "automatic"];
                        span { (label) }
                    }
                }
            }
            label.row #automatic title=(PROFILE_TOOLTIP) {
                "Profile"
                select name="profile" {
                    @for choice in options.profile_choices(game) {
                        @let is_selected = options.starts_with_editor && choice.key == EDITOR_KEY;
                        option value=(choice.key) title=(choice.about) selected[is_selected] {
                            (choice.label)
                        }
                    }
                }
            }
            (help_status("", &[]))
            div #manual {
                @for attribute in &game.greeting().attributes { (manual_slider(game, attribute)) }
            }
        }
    }
}

fn view_controls() -> Markup {
    let checkboxes = [
        checkbox("hitboxes", "Hitboxes", "Outlines what hits are judged by"),
        checkbox("gauges", "Delay gauges", "Shows the round trip, each way, and jitter"),
        checkbox(
            "ghosts",
            "Past and future",
            "Marks where things were a round trip ago, and will be after one",
        ),
        checkbox(
            "watch",
            "Watch a simulated player",
            "The player that calibration uses plays, under the latency that you would have",
        ),
    ];
    html! {
        fieldset {
            legend { "View" }
            @for checkbox in checkboxes { (checkbox) }
            button #restart type="button" { "New round " kbd { "R" } }
        }
    }
}

fn checkbox(name: &str, label: &str, tooltip: &str) -> Markup {
    html! { label.check title=(tooltip) { input type="checkbox" name=(name); (label) } }
}
