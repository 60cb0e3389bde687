//! A calibration's HTML report.

use lagfair::trial::Better;
use lagfair_report::numbers::{ms, percent};
use lagfair_report::{SIMULATION_CAVEAT, page};
use maud::{Markup, html};

use super::{charts, findings, profile, summary, tables};
use crate::result::{Calibration, PlayerKind, Verdict};

/// Returns one HTML page that needs no other file.
pub(crate) fn html(calibration: &Calibration) -> String {
    let score = &calibration.score.name;
    let sections = html! {
        section {
            h2 { "How latency changes the score" }
            p {
                "Mean " (score) ", where local play is 100%. "
                @if calibration.score.better == Better::Lower { "Lower is easier. " }
                "Bands and bars are 95% intervals."
            }
            (charts::overview(calibration))
        }
        @if let Some(chart) = charts::check(calibration) {
            section {
                h2 { "The check" }
                p {
                    "Fresh players played the saved profile at every latency. "
                    "Each dot is a row of the table, or the mean over a short stretch."
                }
                (chart)
            }
        }
        @if let Some(chart) = charts::observed(calibration) {
            section {
                h2 { "The rounds and the fit" }
                p {
                    "Dots are the observed means, with each player's own level taken out. "
                    "Lines are the fitted model."
                }
                (chart)
            }
        }
        section {
            h2 { "The help that the profile gives" }
            div.charts {
                @for name in calibration.helping_attributes() { (charts::curve(calibration, name)) }
            }
        }
        section {
            h2 { "The figures" }
            (tables::rows_with_intervals(calibration))
        }
        @if let Some(sheet) = tables::contributions(calibration) {
            section {
                h2 { "What each group contributes" }
                p {
                    "The groups were varied independently under latency. "
                    "Each row is the effect of one, averaged over the values of the others."
                }
                (sheet)
            }
        }
        @if let Some(sheet) = tables::metrics(calibration) {
            section {
                h2 { "The game's other measures" }
                p {
                    "The profile restores " (score) " only. "
                    "These are the means of the other measures, with their 95% margins."
                }
                (sheet)
            }
        }
        @if !calibration.by_skill.is_empty() {
            section {
                h2 { "Weaker and stronger players" }
                p {
                    "Each half's " (score) " with the profile, against that half's own local play. "
                    "One curve serves everyone, so the halves can lie to either side."
                }
                (charts::by_skill(calibration))
            }
        }
        section {
            h2 { "What to know" }
            (finding_list(calibration))
            details {
                summary { "profile.toml" }
                pre { (profile::text(calibration)) }
            }
        }
    };
    page(&calibration.subject, "calibration", header(calibration), sections)
}

pub(crate) fn finding_list(calibration: &Calibration) -> Markup {
    html! { ul { @for finding in findings::all(calibration) { li { (finding) } } } }
}

/// Returns the verdict, in the colour that goes with it.
pub(crate) fn verdict_banner(calibration: &Calibration) -> Markup {
    let class = match calibration.verdict() {
        Some(Verdict::Pass) => "pass",
        Some(Verdict::Inconclusive) | None => "unsure",
        Some(Verdict::Fail) => "fail",
    };
    html! { p.verdict.(class) { (summary::verdict(calibration)) } }
}

fn header(calibration: &Calibration) -> Markup {
    let has_failed = calibration.verdict() == Some(Verdict::Fail);
    let is_simulated = calibration.source == PlayerKind::Simulated;
    let reach_ms = calibration.reach.reachable_up_to_ms;
    let last_reached = calibration.rows[1..].iter().rfind(|row| row.latency_ms <= reach_ms);
    html! {
        @if let Some(sentence) = summary::people_range(calibration).filter(|_| !has_failed) {
            p.headline { (sentence) }
            (verdict_banner(calibration))
            p { (summary::headline(calibration)) }
        } @else {
            (verdict_banner(calibration))
            p.headline { (summary::headline(calibration)) }
        }
        @if let Some(row) = last_reached.filter(|_| !has_failed) {
            p {
                "At " (ms(row.latency_ms)) ", " @if is_simulated { "simulated " } "players get "
                // A rough score without help may be no more than the model's assumption.
                @if findings::is_rough_without_help(row) {
                    strong { (percent(row.compensated)) }
                    " of their local " (calibration.score.name) " with help."
                } @else {
                    strong { (percent(row.uncompensated)) }
                    " of their local " (calibration.score.name) " without help, and "
                    strong { (percent(row.compensated)) } " with it."
                }
            }
        }
        @for sentence in findings::side_effects(calibration) { p { (sentence) } }
        @if let Some(sentence) = findings::precision(calibration) { p { (sentence) } }
        p.aside {
            span.badge { @if is_simulated { "Simulated players" } @else { "Logged play" } }
            (summary::basis(calibration))
            @if is_simulated { " " (SIMULATION_CAVEAT) }
        }
    }
}
