use lagfair::trial::Attribute;
use lagfair_games::live::{TITLES, Title};
use maud::{Markup, html};

use super::arcade::Arcade;
use crate::assets;

/// `query` ends each link.
pub(super) fn page(title: &Title, arcade: &Arcade, query: &str) -> Markup {
    let body = html! {
        header {
            b.brand { "Lagfair" }
            nav aria-label="Games" {
                @for each in TITLES {
                    a href={ "/play/" (each.name) (query) } aria-current=[(each.name == title.name).then_some("page")] { (each.name) }
                }
            }
            span #pipeline title="From an input in this page to the picture that shows its effect: the median of the last 60" {}
        }
        main {
            div #stage { canvas #game tabindex="0" role="application" aria-label={ (title.goal) " " (title.controls) } {} }
            div #readout {}
        }
        form #controls autocomplete="off" { (latency(arcade)) (help(title, arcade)) (view()) }
    };
    assets::page(title.name, "play", body)
}

fn slider(label: &str, name: &str, [min, max, step, value]: [f64; 4], unit: &str) -> Markup {
    html! {
        label.slider for=(name) {
            span { (label) } span { output {} (unit) }
            input id=(name) type="range" name=(name) min=(min) max=(max) step=(step) value=(value);
        }
    }
}

fn latency(arcade: &Arcade) -> Markup {
    html! {
        fieldset {
            legend { "Latency" }
            (slider("Added round trip", "delay_ms", [0.0, arcade.delay_ms.max(500.0), 1.0, arcade.delay_ms], " ms"))
            (slider("Jitter", "jitter_ms", [0.0, 60.0, 1.0, 0.0], " ms"))
            label.row title="Adds latency that changes with time. Start with --trace FILE for your own" {
                "Trace"
                select name="trace" {
                    option value="" { "None" }
                    @for (index, trace) in arcade.traces().enumerate() {
                        option value=(trace.name) selected[index == 0 && arcade.trace.is_some()] { (trace.name) }
                    }
                }
            }
        }
    }
}

fn help(title: &Title, arcade: &Arcade) -> Markup {
    let manual = |Attribute { name, min, max, neutral, .. }: &Attribute| {
        slider(
            name,
            &format!("manual.{name}"),
            [*min, *max, if *max > 50.0 { 5.0 } else { 0.01 }, *neutral],
            "",
        )
    };
    html! {
        fieldset {
            legend { "Help" }
            div.segments role="radiogroup" aria-label="Help" {
                @for (value, label) in [("off", "Off"), ("automatic", "Automatic"), ("manual", "Manual")] {
                    label { input type="radio" name="help" value=(value) checked[value == "automatic"]; span { (label) } }
                }
            }
            label.row #automatic title="A technique with its calibrated curve, a paper's profile, or the one open in lagfair edit" {
                "Profile"
                select name="profile" {
                    @for (name, _) in arcade.profiles_for(title.greeting()) {
                        option value=(name) selected[arcade.first_profile.as_ref() == Some(&name)] { (name) }
                    }
                    option value=(Arcade::FROM_THE_EDITOR) selected[arcade.first_profile.as_deref() == Some(Arcade::FROM_THE_EDITOR)] { "From the editor" }
                }
            }
            div #manual { @for attribute in &title.greeting().attributes { (manual(attribute)) } }
            p.hint { "Add 120 ms, play, and press " kbd { "B" } " to switch help off and on." }
        }
    }
}

fn view() -> Markup {
    let boxes = [
        ("hitboxes", "Hitboxes", "Outlines what hits are judged by"),
        ("gauges", "Delay gauges", "Shows the round trip, each way, and jitter"),
        (
            "ghosts",
            "Past and future",
            "Marks where things were a round trip ago, and will be after one",
        ),
        (
            "watch",
            "Watch a simulated player",
            "The one that calibration uses, under the added latency",
        ),
    ];
    html! {
        fieldset {
            legend { "View" }
            @for (name, label, about) in boxes { label.check title=(about) { input type="checkbox" name=(name); (label) } }
            button #restart type="button" { "New round " kbd { "R" } }
        }
    }
}
