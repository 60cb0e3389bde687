//! The charts of a calibration's page.

use lagfair::spec::Mode;
use maud::{Markup, html};
use plotters::style::RGBColor;

use super::chart::{
    BLUE, Chart, GREEN, GREY, INK, Layer, Mark, ORANGE, PALETTE, PURPLE, VERMILION,
};
use super::words::{percent, short, tick};
use crate::result::ObservedMean;
use crate::{Calibration, CurvePoint, Estimate, Series, TOLERANCE, Verdict};

const WIDE: u32 = 860;
const SCORE_TITLE: &str = "Score against local play";

fn layer(
    name: impl Into<String>,
    colour: RGBColor,
    mark: Mark,
    points: Vec<(f64, Estimate)>,
) -> Layer {
    Layer { name: name.into(), colour, mark, points }
}

impl Calibration {
    fn along_curve(&self, part: impl Fn(&CurvePoint) -> Estimate) -> Vec<(f64, Estimate)> {
        self.curve.iter().map(|point| (point.latency_ms, part(point))).collect()
    }

    fn chart(
        &self,
        size: (u32, u32),
        y_title: &str,
        y_label: fn(f64) -> String,
        layers: Vec<Layer>,
    ) -> Chart {
        Chart {
            size,
            y_title: y_title.to_owned(),
            y_label,
            top_ms: self.reach.max_latency_ms,
            unreachable_from_ms: self.reach.unreachable_from_ms,
            layers,
        }
    }

    /// Returns a chart of scores, which always shows the band that counts as parity.
    pub(super) fn scores_chart(
        &self,
        height: u32,
        layers: impl IntoIterator<Item = Layer>,
    ) -> Chart {
        let band = self.along_curve(|_| Estimate::around(self.goal, TOLERANCE * self.goal));
        let name = format!("Within {} of {}", percent(TOLERANCE), self.goal_name());
        let layers = [layer(name, GREY, Mark::Band, band)].into_iter().chain(layers).collect();
        self.chart((WIDE, height), SCORE_TITLE, percent, layers)
    }

    pub(super) fn unhelped_line(&self) -> Layer {
        layer(
            "Without help, fitted",
            VERMILION,
            Mark::Line,
            self.along_curve(|point| point.uncompensated),
        )
    }

    /// Returns each row's score with help.
    pub(super) fn helped_points(&self, name: &str, colour: RGBColor) -> Layer {
        let points = self.rows.iter().map(|row| (row.latency_ms, row.intervals.compensated));
        layer(name, colour, Mark::Points, points.collect())
    }

    pub(super) fn overview_chart(&self) -> Chart {
        let mut layers = vec![self.unhelped_line()];
        if let Some(means) = self.observed_by_help().next() {
            let points = means.iter().map(|mean| (mean.latency_ms, mean.observed)).collect();
            layers.push(layer("Without help, observed", VERMILION, Mark::Dots, points));
        }
        layers.push(match self.has_measured_rows() {
            true => self.helped_points("With help, on fresh rounds", BLUE),
            false => layer(
                "With help, fitted",
                BLUE,
                Mark::Line,
                self.along_curve(|point| point.compensated),
            ),
        });
        layers.extend(measured(&self.comparisons, "With "));
        self.scores_chart(380, layers)
    }

    /// Returns a chart of everything that the check measured, if it measured anything.
    pub(super) fn check_chart(&self) -> Option<Chart> {
        let check = self.check.as_ref()?;
        let kinds = [
            (Verdict::Pass, "Passed", BLUE),
            (Verdict::Inconclusive, "Not settled", INK),
            (Verdict::Fail, "Failed", VERMILION),
        ];
        let mut layers = Vec::new();
        for (verdict, name, colour) in kinds {
            // Scores far out of reach would flatten the rest of the chart.
            let is_shown = |from_ms: f64| from_ms <= check.up_to_ms || verdict == Verdict::Fail;
            let mut points = Vec::new();
            for point in check
                .points
                .iter()
                .filter(|point| point.verdict == verdict && is_shown(point.from_ms))
            {
                points.push((
                    (point.from_ms + point.to_ms) / 2.0,
                    point.score.map(|ratio| ratio * self.goal),
                ));
            }
            layers.extend((!points.is_empty()).then(|| layer(name, colour, Mark::Dots, points)));
        }
        (!layers.is_empty()).then(|| self.scores_chart(300, layers))
    }

    /// Returns a chart of the observed and the fitted means, if the log had several amounts of help.
    pub(super) fn observed_chart(&self) -> Option<Chart> {
        let mut layers = Vec::new();
        for (means, colour) in self.observed_by_help().zip([VERMILION].into_iter().chain(PALETTE)) {
            let first = self.helping_attributes().next()?;
            let help = format!("{first} {}", short(means[0].scales[first]));
            let points = |part: fn(&ObservedMean) -> Estimate| {
                means.iter().map(|mean| (mean.latency_ms, part(mean))).collect()
            };
            layers.push(layer(
                format!("{help}, observed"),
                colour,
                Mark::Dots,
                points(|mean| mean.observed),
            ));
            layers.push(layer(
                format!("{help}, fitted"),
                colour,
                Mark::Line,
                points(|mean| mean.fitted),
            ));
        }
        (layers.len() > 2).then(|| self.scores_chart(420, layers))
    }

    /// Returns the observed means, grouped by their help. Those without help come first.
    fn observed_by_help(&self) -> impl Iterator<Item = &[ObservedMean]> {
        self.observed.chunk_by(|a, b| a.scales == b.scales)
    }

    pub(super) fn skill_chart(&self) -> Chart {
        self.scores_chart(300, measured(&self.by_skill, ""))
    }

    pub(super) fn curve_charts(&self) -> Markup {
        html! { div.charts { @for name in self.helping_attributes() { (self.curve_chart(name).render()) } } }
    }

    fn curve_chart(&self, name: &str) -> Chart {
        let mut layers = Vec::new();
        if let Some(band) = &self.adaptation {
            let mut points = Vec::new();
            for (index, point) in self.curve.iter().enumerate() {
                let value = point.scales[name].value;
                let ends = [band.with_least[index][name], band.with_most[index][name]];
                let low = ends.into_iter().fold(value, f64::min);
                let high = ends.into_iter().fold(value, f64::max);
                points.push((point.latency_ms, Estimate { value, low, high }));
            }
            let name = format!(
                "If people allow for {} to {} of the delay",
                percent(band.share.low),
                percent(band.share.high)
            );
            layers.push(layer(name, ORANGE, Mark::Band, points));
        }
        layers.push(layer(name, BLUE, Mark::Line, self.along_curve(|point| point.scales[name])));

        let attribute = self.attributes.iter().find(|attribute| attribute.name == name);
        let title = match attribute.map(|attribute| (attribute.mode(), attribute.neutral)) {
            Some((Mode::Offset, _)) => format!("Offset on {name}"),
            Some((Mode::Factor, 1.0)) => format!("Factor on {name}"),
            _ => format!("Value of {name}"),
        };
        let size =
            if self.helping_attributes().count() == 1 { (WIDE, 340) } else { (WIDE / 2, 300) };
        self.chart(size, &title, tick, layers)
    }
}

fn measured<'a>(series: &'a [Series], prefix: &'a str) -> impl Iterator<Item = Layer> + 'a {
    series.iter().zip([GREEN, PURPLE, ORANGE].into_iter().cycle()).map(move |(series, colour)| {
        let points = [&[(0.0, Estimate::exact(1.0))], &series.points[..]].concat();
        layer(format!("{prefix}{}", series.name), colour, Mark::Points, points)
    })
}
