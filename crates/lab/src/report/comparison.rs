//! Techniques side by side.

use maud::html;

use super::chart::PALETTE;
use super::frame::{A_MODEL, Sheet, page};
use super::words::{fine_percent, ms, percent, short};
use crate::{Calibration, Comparison, Contender, Verdict};

impl Contender {
    fn cells(&self) -> Vec<String> {
        let name = self.technique.name.clone();
        let Some(calibration) = &self.calibration else {
            return [&name, "never", "", "", "makes the game harder"].map(str::to_owned).into();
        };
        let last = &calibration.rows[calibration.rows.len() - 1];
        let scales: Vec<String> =
            last.scales.iter().map(|(name, value)| format!("{name} {}", short(*value))).collect();
        let verdict = match calibration.check.and_then(|check| check.verdict) {
            Some(Verdict::Pass) => "passed",
            Some(Verdict::Inconclusive) => "inconclusive",
            Some(Verdict::Fail) => "FAILED",
            None => "none",
        };
        let reach = ms(calibration.reach.reachable_up_to_ms);
        vec![name, reach, verdict.to_owned(), fine_percent(last.compensated), scales.join(", ")]
    }
}

impl Comparison {
    fn calibrated(&self) -> impl Iterator<Item = (&str, &Calibration)> {
        let each = self.techniques.iter();
        each.filter_map(|each| Some((each.technique.name.as_str(), each.calibration.as_ref()?)))
    }

    /// Who played, and what latency costs them without help.
    pub fn basis(&self) -> String {
        let Some((_, first)) = self.calibrated().next() else {
            return "Every technique made the game harder.".to_owned();
        };
        let last = &first.rows[first.rows.len() - 1];
        format!(
            "At {} with no help, simulated players get {} of their local {}.",
            ms(last.latency_ms),
            percent(last.uncompensated),
            first.score.name
        )
    }

    /// A row for each technique.
    pub fn sheet(&self) -> Sheet {
        let top = self.calibrated().map(|(_, each)| ms(each.reach.max_latency_ms)).next();
        let top = top.unwrap_or_default();
        let header = ["technique", "parity up to", "check"].map(str::to_owned).into_iter();
        Sheet {
            header: header.chain([format!("score at {top}"), format!("help at {top}")]).collect(),
            rows: self.techniques.iter().map(Contender::cells).collect(),
        }
    }

    /// One HTML page that needs no other file.
    pub fn report_html(&self) -> String {
        let chart = self.calibrated().next().map(|(_, first)| {
            let coloured = self.calibrated().zip(PALETTE.into_iter().cycle());
            let helped = coloured.map(|((name, each), colour)| each.helped_points(name, colour));
            let layers =
                [first.parity_band(), first.unhelped_line()].into_iter().chain(helped).collect();
            let mut chart = first.chart((860, 420), "Score against local play", percent, layers);
            chart.unreachable_from_ms = None;
            chart.render()
        });
        let summary = html! { p.headline { (self.basis()) } p.aside { (A_MODEL) } };
        let sections = html! {
            section { h2 { "What each technique restores" } @if let Some(chart) = chart { (chart) } (self.sheet()) }
            @for (name, calibration) in self.calibrated() {
                section {
                    h2 { (name) }
                    p { (calibration.headline()) }
                    details { summary { "Curves and findings" } (calibration.curve_charts()) (calibration.finding_list()) }
                }
            }
        };
        page(&self.subject, "comparison", summary, sections)
    }
}
