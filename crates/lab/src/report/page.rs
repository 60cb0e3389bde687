use lagfair::spec::Mode;
use lagfair::trial::Better;
use maud::{Markup, html};
use plotters::style::RGBColor;

use super::chart::{BLUE, Chart, GREEN, GREY, Layer, Mark, ORANGE, PURPLE, VERMILION};
use super::frame::{A_MODEL, page};
use super::words::{ms, percent, short, tick};
use crate::{Calibration, CurvePoint, Estimate, Series, Source, TOLERANCE, Verdict};

fn with_interval(estimate: &Estimate, format: fn(f64) -> String) -> Markup {
    html! {
        (format(estimate.value))
        @if estimate.low < estimate.high { " " small { (format(estimate.low)) "\u{2013}" (format(estimate.high)) } }
    }
}

impl Calibration {
    /// One HTML page that needs no other file.
    pub fn report_html(&self) -> String {
        let name = &self.score.name;
        let sections = html! {
            section {
                h2 { "How latency changes the score" }
                p {
                    "Mean " (name) ", where local play is 100%. "
                    @if self.score.better == Better::Lower { "Lower is easier. " }
                    "Bands and bars are 95% intervals."
                }
                (self.score_chart().render())
            }
            section { h2 { "The help that the profile gives" } (self.curve_charts()) }
            section { h2 { "The figures" } div.scroll { (self.table()) } }
            @if !self.by_skill.is_empty() {
                section {
                    h2 { "Weaker and stronger players" }
                    p { "Each half's " (name) " with the profile, against that half's own local play. One curve serves everyone, so the halves can lie to either side." }
                    (self.skill_chart().render())
                }
            }
            section {
                h2 { "What to know" }
                (self.finding_list())
                details { summary { "profile.toml" } pre { (self.profile_text()) } }
            }
        };
        page(&self.subject, "calibration", self.summary(), sections)
    }

    pub(super) fn curve_charts(&self) -> Markup {
        html! { div.charts { @for name in self.curve[0].scales.keys() { (self.curve_chart(name).render()) } } }
    }

    pub(super) fn finding_list(&self) -> Markup {
        html! { ul { @for finding in self.findings() { li { (finding) } } } }
    }

    fn summary(&self) -> Markup {
        let (class, verdict) = match self.check.and_then(|check| check.verdict) {
            Some(Verdict::Pass) => ("pass", "Check passed"),
            Some(Verdict::Inconclusive) => ("unsure", "Check inconclusive"),
            Some(Verdict::Fail) => ("fail", "Check failed"),
            None => ("unsure", "Not checked with fresh rounds"),
        };
        let last = self
            .rows
            .iter()
            .rfind(|row| row.latency_ms > 0.0 && row.latency_ms <= self.reach.reachable_up_to_ms);
        html! {
            p.headline { (self.headline()) }
            @if let Some(row) = last {
                p {
                    "At " (ms(row.latency_ms)) ", players get " strong { (percent(row.uncompensated)) } " of their local "
                    (self.score.name) " without help, and " strong { (percent(row.compensated)) } " with it."
                }
            }
            p {
                span.badge.(class) { (verdict) }
                span.badge { @if self.source == Source::Simulated { "Simulated players" } @else { "Logged play" } }
            }
            p.aside { (self.basis()) @if self.source == Source::Simulated { " " (A_MODEL) } }
        }
    }

    fn table(&self) -> Markup {
        html! {
            table {
                thead { tr {
                    th { "Latency" } th { "Without help" } th { "With help" }
                    @for name in self.curve[0].scales.keys() { th { (name) } }
                    @for series in &self.comparisons { th { "With " (series.name) } }
                } }
                tbody {
                    @for row in &self.rows {
                        tr {
                            th { (ms(row.latency_ms)) }
                            td { (with_interval(&row.intervals.uncompensated, percent)) }
                            td { (with_interval(&row.intervals.compensated, percent)) }
                            @for scale in row.intervals.scales.values() { td { (with_interval(scale, short)) } }
                            @for series in &self.comparisons { td { (with_interval(&series.at(row.latency_ms), percent)) } }
                        }
                    }
                }
            }
        }
    }

    fn along_curve(&self, part: impl Fn(&CurvePoint) -> Estimate) -> Vec<(f64, Estimate)> {
        self.curve.iter().map(|point| (point.latency_ms, part(point))).collect()
    }

    pub(super) fn chart(
        &self,
        size: (u32, u32),
        y_title: &str,
        y_label: fn(f64) -> String,
        layers: Vec<Layer>,
    ) -> Chart {
        let (top_ms, unreachable_from_ms) =
            (self.reach.max_latency_ms, self.reach.unreachable_from_ms);
        Chart { size, y_title: y_title.to_owned(), y_label, top_ms, unreachable_from_ms, layers }
    }

    pub(super) fn parity_band(&self) -> Layer {
        let band = Estimate::around(self.goal, TOLERANCE * self.goal);
        let name = format!(
            "Within {} of {}",
            percent(TOLERANCE),
            if self.goal == 1.0 { "local play" } else { "the stated score" }
        );
        Layer { name, colour: GREY, mark: Mark::Band, points: self.along_curve(|_| band) }
    }

    pub(super) fn unhelped_line(&self) -> Layer {
        let points = self.along_curve(|point| point.uncompensated);
        Layer { name: "Without help".to_owned(), colour: VERMILION, mark: Mark::Line, points }
    }

    /// Each row's score with help.
    pub(super) fn helped_points(&self, name: &str, colour: RGBColor) -> Layer {
        let points = self.rows.iter().map(|row| (row.latency_ms, row.intervals.compensated));
        Layer { name: name.to_owned(), colour, mark: Mark::Points, points: points.collect() }
    }

    fn score_chart(&self) -> Chart {
        let helped = match self.check {
            Some(_) => self.helped_points("With help, on fresh rounds", BLUE),
            None => Layer {
                name: "With help, as fitted".to_owned(),
                colour: BLUE,
                mark: Mark::Line,
                points: self.along_curve(|point| point.compensated),
            },
        };
        let mut layers = vec![self.parity_band(), self.unhelped_line(), helped];
        layers.extend(measured(&self.comparisons, "With "));
        self.chart((860, 380), "Score against local play", percent, layers)
    }

    fn skill_chart(&self) -> Chart {
        let layers =
            std::iter::once(self.parity_band()).chain(measured(&self.by_skill, "")).collect();
        self.chart((860, 300), "Score against local play", percent, layers)
    }

    fn curve_chart(&self, name: &str) -> Chart {
        let over_adaptation = self.adaptation.as_ref().map(|band| {
            let edges = self.curve.iter().zip(band.with_least.iter().zip(&band.with_most));
            let points = edges.map(|(point, (least, most))| {
                let (value, a, b) = (point.scales[name].value, least[name], most[name]);
                (
                    point.latency_ms,
                    Estimate { value, low: a.min(b).min(value), high: a.max(b).max(value) },
                )
            });
            let name = format!(
                "If people allow for {} to {} of the delay",
                percent(band.share.low),
                percent(band.share.high)
            );
            Layer { name, colour: ORANGE, mark: Mark::Band, points: points.collect() }
        });
        let curve = Layer {
            name: name.to_owned(),
            colour: BLUE,
            mark: Mark::Line,
            points: self.along_curve(|point| point.scales[name]),
        };
        let is_offset = self
            .profile
            .groups()
            .iter()
            .any(|group| group.name == name && group.mode == Mode::Offset);
        let size = if self.curve[0].scales.len() == 1 { (860, 340) } else { (430, 300) };
        let title = format!("{} on {name}", if is_offset { "Offset" } else { "Factor" });
        self.chart(size, &title, tick, over_adaptation.into_iter().chain([curve]).collect())
    }
}

fn measured<'a>(series: &'a [Series], prefix: &'a str) -> impl Iterator<Item = Layer> + 'a {
    series.iter().zip([GREEN, PURPLE, ORANGE].into_iter().cycle()).map(move |(series, colour)| {
        let points = std::iter::once((0.0, Estimate::exact(1.0)))
            .chain(series.points.iter().copied())
            .collect();
        Layer { name: format!("{prefix}{}", series.name), colour, mark: Mark::Points, points }
    })
}
