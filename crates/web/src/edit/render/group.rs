use std::time::Duration;

use lagfair::spec::{Curve, GroupSpec, ProfileSpec, SmoothingSpec};
use lagfair::{Compensator, Profile};
use maud::{Markup, html};

use super::fields::{self, button, choice, name_of, number, text, toggle};
use super::{chart, curve, targets};
use crate::edit::action::{Action, Change};
use crate::edit::tab::Tab;
use crate::edit::workbench::Workbench;
use crate::plot::{self, Plot};

const PREVIEW_MS: [f64; 8] = [0.0, 30.0, 60.0, 90.0, 120.0, 180.0, 250.0, 500.0];

pub(super) fn group(bench: &Workbench, tab: &Tab) -> Markup {
    let profile = bench.document.profile();
    let needs_a_look = |group| {
        targets::any_idle(bench, group)
            || bench
                .reference
                .as_ref()
                .is_some_and(|reference| reference.excess(profile, group).is_some())
    };
    html! {
        div #group {
            nav aria-label="Groups" {
                @for (index, group) in profile.groups().iter().enumerate() {
                    button type="button" aria-current=(index == tab.group) data-click=(Action::Show { group: index }) {
                        (group.name) @if needs_a_look(index) { span.alert title="This group has a warning" { " !" } }
                    }
                }
                (button("New group", "A group is one curve, and the things that follow it", Change::AddGroup, true))
            }
            @if let Some(group) = profile.groups().get(tab.group) { (form(bench, tab, group)) } @else {
                p.empty { "This profile gives no help yet. Pick something from a game on the left and add it to a new group, or start with New group." }
            }
        }
    }
}

fn form(bench: &Workbench, tab: &Tab, group: &GroupSpec) -> Markup {
    let (index, profile, empty) = (tab.group, bench.document.profile(), String::new);
    let path = |key: &str| format!("/group/{index}/{key}");
    let excess = bench
        .reference
        .as_ref()
        .and_then(|reference| Some((&reference.name, reference.excess(profile, index)?)));
    html! {
        div.fields {
            (text("Name", "Unique within the profile", Change::Rename { group: index, text: empty() }, &group.name))
            (choice("Mode", "A factor multiplies the game's value. An offset is added to it, which suits a value of zero and a technique's strength",
                Change::SetMode { group: index, text: empty() }, &["factor", "offset"], &name_of(&group.mode)))
            (number("Lowest", "The curve never goes below this", path("min"), group.min))
            (number("Highest", "The curve never goes above this", path("max"), group.max))
            (fields::remove("this group", Change::RemoveGroup { group: index }))
        }
        (chart::chart(bench, tab))
        div {
            @if let Some((name, [ms, own, calibrated])) = excess {
                p #generous .warning {
                    "More generous than the calibration " (name) ": " (plot::number(own)) " at " (ms) " ms, where " (plot::number(calibrated)) " restores parity."
                }
            }
        }
        table #preview title="The settled value at each latency" {
            tr { @for ms in PREVIEW_MS { th { (ms) " ms" } } }
            tr { @for ms in PREVIEW_MS { td { (format!("{:.2}", group.value_at(ms, &|_| None))) } } }
        }
        section { h2 { "Curve" } (curve::form(index, None, &group.curve)) }
        (targets::targets(bench, index))
        section {
            h2 { "Smoothing" }
            (toggle("Its own, in place of the profile's", "Things that show should change slowly; a hitbox need not", path("smoothing"), group.smoothing.is_some()))
            div.fields { @if let Some(own) = &group.smoothing { (smoothing(&path("smoothing"), own)) } }
            (step_response(group.smoothing.unwrap_or(profile.spec().smoothing)))
        }
    }
}

pub(super) fn smoothing(path: &str, spec: &SmoothingSpec) -> Markup {
    html! {
        (number("Rise, ms", "Growing help covers 63% of a change in this time", format!("{path}/rise_ms"), Some(spec.rise_ms)))
        (number("Fall, ms", "Shrinking help covers 63% of a change in this time", format!("{path}/fall_ms"), Some(spec.fall_ms)))
        (number("Dead band", "Changes below this share of the value wait, which saves the engine's writes", format!("{path}/dead_band"), Some(spec.dead_band)))
    }
}

/// Help as the runtime gives it, when the estimate rises at once and later falls.
fn step_response(smoothing: SmoothingSpec) -> Markup {
    let groups = vec![GroupSpec::new("help", Curve::Points(vec![[100.0, 2.0]]))];
    let mut player = Compensator::new(
        Profile::new(ProfileSpec { smoothing, groups, ..Default::default() }).unwrap_or_default(),
    );
    let length_s = (smoothing.rise_ms.max(smoothing.fall_ms) / 100.0).ceil().clamp(2.0, 600.0);
    let wanted = |step: u8| {
        [length_s * f64::from(step) / 100.0, if (5..55).contains(&step) { 100.0 } else { 0.0 }]
    };
    let given = |[time_s, latency_ms]: [f64; 2]| {
        player.update(Duration::from_secs_f64(time_s));
        player.set_override(Some(latency_ms));
        [time_s, 100.0 * player.strength("help")]
    };
    let plot = Plot { size: [700.0, 100.0], x: [0.0, length_s], y: [0.0, 100.0] };
    html! {
        svg viewBox=(plot.view_box()) role="img" aria-label="Percentage of the help given, as latency rises and then falls" {
            title { "Percentage of the help given, as latency rises and then falls" }
            (plot.grid("s")) (plot.line("faint", (0..=100).map(wanted))) (plot.line("accent", (0..=100).map(wanted).map(given)))
        }
    }
}
