//! An experiment's grids, as tables, lines and heat maps.

use maud::{Markup, html};

use super::chart::{Chart, Layer, Mark, PALETTE};
use super::frame::{A_MODEL, Sheet, page};
use super::words::{ms, tick, with_margin};
use crate::{Estimate, PartResult, Replication, SimulatedRow};

/// With more lines than this a chart cannot be read.
const MAX_LINES: usize = 2 * PALETTE.len();

impl Replication {
    /// Who played, and how much.
    pub fn basis(&self) -> String {
        match self.experiment.repeats {
            1 => "One simulated round in each condition. More repeats give intervals.".to_owned(),
            repeats => format!("Means of {repeats} simulated rounds, with 95% intervals."),
        }
    }

    /// One HTML page that needs no other file.
    pub fn report_html(&self) -> String {
        let summary =
            html! { p { (self.experiment.about) } p.aside { (self.basis()) " " (A_MODEL) } };
        let sections = html! {
            @for result in &self.parts {
                section {
                    h2 { (result.part.title) }
                    p { (result.part.about) }
                    @if let Some(figure) = result.heat_maps().or_else(|| result.lines()) {
                        (figure)
                        details open[!result.part.paper.is_empty() && result.simulation.rows.len() < 10] {
                            summary { "The figures" }
                            (result.sheet())
                        }
                    } @else { (result.sheet()) }
                }
            }
        };
        page(&self.experiment.title, "simulation", summary, sections)
    }
}

impl PartResult {
    /// A row for each condition, with the paper's figures beside the simulated ones.
    pub fn sheet(&self) -> Sheet {
        let (part, simulation) = (&self.part, &self.simulation);
        let helps = |name: &&String| {
            let by_profile = !part.values.iter().any(|(given, _)| given == *name);
            by_profile
                && simulation.rows.iter().any(|row| row.scales[*name] != simulation.neutral[*name])
        };
        let given: Vec<&str> = part
            .varied()
            .map(|(name, _)| name)
            .chain(simulation.neutral.keys().filter(helps).map(String::as_str))
            .collect();
        let cells = |row: &SimulatedRow| {
            let measured = part.measures.iter().map(|name| {
                let simulated = self.measure(row, name).map(with_margin).unwrap_or_default();
                match part.reported(row, name) {
                    Some(reported) => format!("{simulated} (paper: {reported})"),
                    None => simulated,
                }
            });
            let given = given.iter().map(|name| row.given(name).map(tick).unwrap_or_default());
            [ms(row.latency_ms)].into_iter().chain(given).chain(measured).collect()
        };
        let names = ["latency"].into_iter().chain(given.iter().copied()).map(str::to_owned);
        Sheet {
            header: names.chain(part.measures.iter().cloned()).collect(),
            rows: simulation.rows.iter().map(cells).collect(),
        }
    }

    fn measure(&self, row: &SimulatedRow, name: &str) -> Option<Estimate> {
        let score = (name == self.simulation.score).then_some(row.score_interval);
        score.or_else(|| row.metric_intervals.get(name).copied())
    }

    /// The first measure against latency, with a line for each combination of the other values.
    fn lines(&self) -> Option<Markup> {
        let (measure, latencies_ms) = (self.part.measures.first()?, &self.part.latencies_ms);
        let runs = self.simulation.rows.chunks(latencies_ms.len());
        if latencies_ms.len() < 3 || runs.len() > MAX_LINES {
            return None;
        }
        let layer = |(rows, colour): (&[SimulatedRow], _)| {
            let value = |(name, _)| Some(format!("{name} {}", tick(rows[0].given(name)?)));
            let name: Vec<String> = self.part.varied().filter_map(value).collect();
            let point = |row: &SimulatedRow| {
                let mean = self.measure(row, measure)?;
                Some((
                    row.latency_ms,
                    if mean.margin().is_finite() { mean } else { Estimate::exact(mean.value) },
                ))
            };
            let mut points: Vec<_> = rows.iter().filter_map(point).collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            let name = if name.is_empty() { measure.clone() } else { name.join(", ") };
            Layer { name, colour, mark: Mark::Points, points }
        };
        let chart = Chart {
            size: (860, 340),
            y_title: measure.clone(),
            y_label: tick,
            top_ms: latencies_ms.iter().copied().fold(1.0, f64::max),
            unreachable_from_ms: None,
            layers: runs.zip(PALETTE.into_iter().cycle()).map(layer).collect(),
        };
        Some(chart.render())
    }

    /// Where two values vary widely: the first measure over both, at each latency, on one scale.
    fn heat_maps(&self) -> Option<Markup> {
        let varied: Vec<_> = self.part.varied().collect();
        let [(down, rows @ [_, _, _, ..]), (across, columns @ [_, _, _, ..])] = varied[..] else {
            return None;
        };
        let (measure, latencies_ms) = (self.part.measures.first()?, &self.part.latencies_ms);
        let means = self.simulation.rows.iter().map(|row| self.measure(row, measure));
        let means: Vec<Estimate> = means.collect::<Option<_>>()?;
        let (low, high) = means.iter().fold((f64::MAX, f64::MIN), |(low, high), mean| {
            (low.min(mean.value), high.max(mean.value))
        });
        let cell = |index: usize| {
            let depth = (high - means[index].value) / (high - low).max(f64::MIN_POSITIVE);
            html! {
                td style={ "background: rgb(213 94 0 / " (format!("{:.2}", 0.75 * depth)) ")" } {
                    (with_margin(means[index]))
                    @if let Some(reported) = self.part.reported(&self.simulation.rows[index], measure) {
                        small { "paper: " (reported) }
                    }
                }
            }
        };
        Some(html! {
            @for (layer, &latency_ms) in latencies_ms.iter().enumerate() {
                div.scroll { table.heat {
                    caption { (measure) " at " (ms(latency_ms)) ". Darker is lower." }
                    thead { tr { td {} @for value in columns { th { (across) " " (tick(*value)) } } } }
                    tbody {
                        @for (y, value) in rows.iter().enumerate() {
                            tr {
                                th { (down) " " (tick(*value)) }
                                @for x in 0..columns.len() { (cell((y * columns.len() + x) * latencies_ms.len() + layer)) }
                            }
                        }
                    }
                } }
            }
        })
    }
}
