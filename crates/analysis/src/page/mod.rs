//! The analysis as one page.

mod conditions;
mod counts;
mod figure;
mod sheets;

use base64::prelude::{BASE64_STANDARD, Engine};
use conditions::Layout;
use figure::Figure;
use lagfair_lab::report::{A_MODEL, page, tick};
use maud::{Markup, PreEscaped, html};

use crate::{Analysis, Findings, Measure, Statistic};

/// A page that needs no other file, and its figures.
#[derive(Debug, Clone, Default)]
pub struct Report {
    /// The page.
    pub html: String,
    /// Each figure, to save beside it.
    pub figures: Vec<Svg>,
}

/// A figure's file.
#[derive(Debug, Clone)]
pub struct Svg {
    /// A name that is safe on any file system.
    pub file_name: String,
    /// Its contents.
    pub text: String,
}

impl Report {
    fn show(&mut self, figures: impl IntoIterator<Item = Figure>) -> Markup {
        let figures = figures.into_iter().map(|figure| {
            let words = figure.title.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
            let name: String = words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(50).collect();
            let svg = Svg { file_name: format!("{:02}-{name}.svg", self.figures.len() + 1), text: figure.svg() };
            let markup = html! {
                figure {
                    div role="img" aria-label=(figure.title) { (PreEscaped(&svg.text)) }
                    a.save download=(svg.file_name) href={ "data:image/svg+xml;base64," (BASE64_STANDARD.encode(&svg.text)) } { "Save as SVG" }
                }
            };
            self.figures.push(svg);
            markup
        });
        html! { div.charts { @for figure in figures { (figure) } } }
    }
}

impl Analysis {
    /// Who played how much, in a sentence.
    pub fn basis(&self) -> String {
        let who = if self.simulated {
            "simulated participants"
        } else if self.people == 1 {
            "person"
        } else {
            "people"
        };
        format!(
            "{} rounds by {} {who}. Intervals are {}%, over people.",
            self.rounds,
            self.people,
            tick(100.0 * self.confidence)
        )
    }

    /// The page and its figures.
    pub fn report(&self) -> Report {
        let (mut report, data) = (Report::default(), &self.data);
        let summary = html! {
            p.headline { (self.basis()) }
            @if self.simulated { p.aside { (A_MODEL) } }
            @for note in &self.omitted { p.aside { (note) } }
        };
        let measure = |findings: &Findings| {
            data.measures.iter().find(|measure| measure.name == findings.measure)
        };
        let (ratings, metrics): (Vec<_>, Vec<_>) = self.others.iter().partition(|findings| {
            measure(findings).is_some_and(|measure| measure.question.is_some())
        });
        let (texts, tallies): (Vec<_>, Vec<_>) =
            data.tallies.iter().partition(|tally| tally.is_text);
        let sections = html! {
            section { h2 { (self.score.measure) } (report.show(self.score_figures())) (self.tables(&self.score)) }
            @if !data.shots.is_empty() {
                section { h2 { "Shots" } p { "Where they landed, from the target's centre. Darker is more." } (report.show(counts::shots(data))) }
            }
            @for findings in ratings {
                section { h2 { (findings.measure) } (report.show(measure(findings).into_iter().flat_map(|measure| self.rating_figures(findings, measure)))) (self.tables(findings)) }
            }
            @for findings in metrics {
                section { details { summary { b { (findings.measure) } } (report.show([self.means(findings), self.boxes(findings)])) (self.tables(findings)) } }
            }
            @if !data.tallies.is_empty() {
                section {
                    h2 { "Other answers" }
                    (report.show(tallies.into_iter().map(counts::tally)))
                    @for tally in texts {
                        details { summary { (tally.question) } ul { @for (text, count) in &tally.counts { li { (text) @if *count > 1 { " (" (count) ")" } } } } }
                    }
                }
            }
            section {
                h2 { "Method" }
                p {
                    "Each person's rounds in a condition are averaged, and those means are what is tested. A factor is within people if anyone played two of its levels. "
                    "Sums of squares are of type II, and the corrected p is Greenhouse and Geisser's. Friedman's test and the comparisons average over the other factors. "
                    "Comparisons are paired t-tests within people and Welch's between them, with Holm's correction for each factor. All tests are two-sided."
                }
            }
        };
        Report { html: page(&data.title, "report", summary, sections), ..report }
    }

    fn means(&self, findings: &Findings) -> Figure {
        let points: Vec<_> =
            findings.means.iter().map(|summary| (summary.condition, summary.mean)).collect();
        let title =
            format!("Mean {}, with {}% intervals", findings.measure, tick(100.0 * self.confidence));
        Layout::new(&self.data, &findings.means, true).intervals(
            title,
            &findings.measure,
            &points,
            None,
        )
    }

    fn boxes(&self, findings: &Findings) -> Figure {
        Layout::new(&self.data, &findings.means, false).boxes(&findings.measure, &findings.means)
    }

    fn score_figures(&self) -> Vec<Figure> {
        let means = &self.score.means;
        let ratios: Vec<_> = means
            .iter()
            .filter_map(|summary| {
                Some((summary.condition, summary.parity?.map(|ratio| 100.0 * ratio)))
            })
            .collect();
        let title = "Parity: against the least latency with no help".to_owned();
        let parity = (!ratios.is_empty()).then(|| {
            Layout::new(&self.data, means, true).intervals(title, "%", &ratios, Some(100.0))
        });
        [self.means(&self.score)]
            .into_iter()
            .chain(parity)
            .chain([self.boxes(&self.score), conditions::distributions(&self.data)])
            .collect()
    }

    fn rating_figures(&self, findings: &Findings, measure: &Measure) -> Vec<Figure> {
        let slope = findings.tests.iter().find_map(|test| match test.statistic {
            Statistic::RmCorrelation(found) | Statistic::Correlation(found) => Some(found.slope),
            _ => None,
        });
        let spread = if measure.answers.is_empty() {
            self.boxes(findings)
        } else {
            counts::answers(&self.data, measure)
        };
        vec![
            spread,
            self.means(findings),
            conditions::scatter(&self.score.measure, &measure.name, &findings.against_score, slope),
        ]
    }

    fn tables(&self, findings: &Findings) -> Markup {
        let (effects, pairs) = (findings.effects_sheet(), findings.pairs_sheet(self.confidence));
        html! {
            @for note in &findings.notes { p.aside { (note) } }
            @if !effects.rows.is_empty() { (effects) }
            details { summary { "Means" } (self.means_sheet(findings)) }
            @if !pairs.rows.is_empty() { details { summary { "Comparisons" } (pairs) } }
        }
    }
}
