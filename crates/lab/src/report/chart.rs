//! Figures against latency, as inline SVG with a legend.

use maud::{Markup, PreEscaped, html};
use plotters::prelude::*;

use crate::Estimate;

const FONT: (&str, u32) = ("sans-serif", 17);
/// For text.
pub const INK: RGBColor = RGBColor(0x4a, 0x52, 0x5e);
/// For a grid's lines.
pub const GRID: RGBColor = RGBColor(0xe8, 0xeb, 0xef);
/// The colours of Okabe and Ito, which people with any colour vision can tell apart.
pub const BLUE: RGBColor = RGBColor(0x00, 0x72, 0xb2);
/// For what is bad.
pub const VERMILION: RGBColor = RGBColor(0xd5, 0x5e, 0x00);
pub(super) const GREEN: RGBColor = RGBColor(0x00, 0x9e, 0x73);
pub(super) const ORANGE: RGBColor = RGBColor(0xe6, 0x9f, 0x00);
pub(super) const PURPLE: RGBColor = RGBColor(0xcc, 0x79, 0xa7);
/// For axes and rules.
pub const GREY: RGBColor = RGBColor(0x8a, 0x93, 0xa0);
/// For lines that have no meaning of their own.
pub const PALETTE: [RGBColor; 6] = [BLUE, GREEN, ORANGE, PURPLE, INK, RGBColor(0x56, 0xb4, 0xe9)];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    /// A fitted line in its interval.
    Line,
    /// Measured points with their intervals.
    Points,
    /// Measured points that another layer's line goes with, so that they are not joined.
    Dots,
    /// The interval alone.
    Band,
}

pub(super) struct Layer {
    pub(super) name: String,
    pub(super) colour: RGBColor,
    pub(super) mark: Mark,
    pub(super) points: Vec<(f64, Estimate)>,
}

pub(super) struct Chart {
    pub(super) size: (u32, u32),
    pub(super) y_title: String,
    pub(super) y_label: fn(f64) -> String,
    pub(super) top_ms: f64,
    /// Shaded from here on.
    pub(super) unreachable_from_ms: Option<f64>,
    pub(super) layers: Vec<Layer>,
}

impl Chart {
    pub(super) fn render(&self) -> Markup {
        let mut svg = String::new();
        let drawn = self.draw(&mut svg).is_ok();
        html! {
            figure {
                ul.legend {
                    @for Layer { name, colour: RGBColor(red, green, blue), mark, .. } in &self.layers {
                        li {
                            span.key.line[*mark == Mark::Line].points[matches!(mark, Mark::Points | Mark::Dots)].band[*mark == Mark::Band]
                                style={ "background: rgb(" (red) "," (green) "," (blue) ")" } {}
                            (name)
                        }
                    }
                    @if self.unreachable_from_ms.is_some() { li { span.key.beyond {} "Parity unreachable" } }
                }
                // Plotters escapes the text that it draws.
                @if drawn { div role="img" aria-label={ (self.y_title) " against latency" } { (PreEscaped(svg)) } }
            }
        }
    }

    /// Holds every value, and as much of the intervals as leaves the values readable.
    fn y_range(&self) -> (f64, f64) {
        let extent = |part: &dyn Fn(Mark, &Estimate) -> [f64; 2]| {
            let values = self.layers.iter().flat_map(|layer| {
                layer.points.iter().flat_map(|(_, point)| part(layer.mark, point))
            });
            values
                .filter(|value| value.is_finite())
                .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
        };
        let (low, high) = extent(&|mark, point| {
            if mark == Mark::Band { [point.low, point.high] } else { [point.value; 2] }
        });
        let (lowest, highest) = extent(&|_, point| [point.low, point.high]);
        let span = (high - low).max(0.02);
        (lowest.max(low - 3.0 * span) - span / 20.0, highest.min(high + 3.0 * span) + span / 20.0)
    }

    fn draw(&self, svg: &mut String) -> Result<(), Box<dyn std::error::Error>> {
        let (bottom, top) = self.y_range();
        let right = self.top_ms * 1.02;
        let area = SVGBackend::with_string(svg, self.size).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(10)
            .x_label_area_size(44)
            .y_label_area_size(66)
            .build_cartesian_2d(0.0..right, bottom..top)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(GREY)
            .x_labels(8)
            .y_labels(8)
            .label_style(FONT.into_font().color(&INK))
            .x_label_formatter(&|ms| super::words::tick(*ms))
            .y_label_formatter(&|value| (self.y_label)(*value))
            .x_desc("Added latency, ms")
            .y_desc(&self.y_title)
            .draw()?;
        let beyond = |from_ms| {
            Rectangle::new([(from_ms, bottom), (right, top)], VERMILION.mix(0.07).filled())
        };
        chart.draw_series(self.unreachable_from_ms.map(beyond))?;

        for Layer { colour, mark, points, .. } in &self.layers {
            let edge = |part: fn(&Estimate) -> f64| {
                points.iter().map(move |(ms, point)| (*ms, part(point).max(bottom).min(top)))
            };
            let (middle, low, high) =
                (edge(|point| point.value), edge(|point| point.low), edge(|point| point.high));
            if *mark == Mark::Points {
                chart.draw_series(LineSeries::new(middle.clone(), colour.mix(0.45)))?;
            }
            if matches!(mark, Mark::Points | Mark::Dots) {
                chart
                    .draw_series(low.zip(high).map(|(low, high)| {
                        PathElement::new([low, high], colour.stroke_width(2))
                    }))?;
                chart.draw_series(middle.map(|point| Circle::new(point, 4, colour.filled())))?;
                continue;
            }
            chart.draw_series([Polygon::new(
                low.chain(high.rev()).collect::<Vec<_>>(),
                colour.mix(0.2),
            )])?;
            if *mark == Mark::Line {
                chart.draw_series(LineSeries::new(middle, colour.stroke_width(2)))?;
            }
        }
        Ok(area.present()?)
    }
}
