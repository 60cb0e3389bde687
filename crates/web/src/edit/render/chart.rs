//! A group's curve, with points and handles to drag.

use lagfair::spec::{Curve, GroupSpec};
use maud::{Markup, html};

use crate::edit::action::{Change, Place};
use crate::edit::curves;
use crate::edit::tab::Tab;
use crate::edit::workbench::Workbench;
use crate::plot::{Plot, number, range_of};

const SAMPLES: u16 = 240;
/// Past this many, points are too close to drag.
const MOST_HANDLES: usize = 200;

/// The group as it is at each stop of its blend, or else as it is.
fn variants(group: &GroupSpec) -> Vec<(Option<usize>, GroupSpec)> {
    let Curve::Blend { stops, .. } = &group.curve else { return vec![(None, group.clone())] };
    let at_stop =
        |curve: &Curve| GroupSpec { curve: curve.clone(), targets: None, ..group.clone() };
    stops.iter().enumerate().map(|(index, stop)| (Some(index), at_stop(&stop.curve))).collect()
}

fn samples(group: &GroupSpec, top_ms: f64) -> impl Iterator<Item = [f64; 2]> {
    (0..=SAMPLES)
        .map(move |step| top_ms * f64::from(step) / f64::from(SAMPLES))
        .map(|ms| [ms, group.value_at(ms, &|_| None)])
}

fn calibrated(bench: &Workbench, group: usize) -> Option<&GroupSpec> {
    bench.reference.as_ref()?.counterpart(bench.document.profile(), group)
}

pub(in crate::edit) fn axes(bench: &Workbench, index: usize) -> Option<Plot> {
    let variants = variants(bench.document.profile().groups().get(index)?);
    let points = || variants.iter().flat_map(|(_, group)| curves::points(&group.curve));
    let x =
        range_of(points().map(|point| 1.15 * point[0]).chain([0.0, 300.0, bench.sample_ms]), 1.0);
    let drawn = variants.iter().map(|(_, group)| group).chain(calibrated(bench, index));
    let values =
        drawn.flat_map(|group| samples(group, x[1])).chain(points().copied()).map(|point| point[1]);
    // Room to drag into, on the side of more help.
    let neutral = variants.first()?.1.mode.neutral();
    Some(Plot {
        size: [700.0, 250.0],
        x,
        y: range_of(values.map(|value| neutral + 1.2 * (value - neutral)), 0.2),
    })
}

pub(super) fn chart(bench: &Workbench, tab: &Tab) -> Markup {
    let Some(plot) = tab.held_axes.or_else(|| axes(bench, tab.group)) else { return html! {} };
    let variants = variants(&bench.document.profile().groups()[tab.group]);
    let add = Change::AddPoint { curve: Place { group: tab.group, stop: None }, to: None };
    let mapping = serde_json::json!({ "frame": plot.frame(), "x": plot.x, "y": plot.y });
    html! {
        svg #chart viewBox=(plot.view_box()) data-mapping=(mapping) data-add=[(!curves::points(&variants[0].1.curve).is_empty() && variants.len() == 1).then_some(add)]
            role="img" aria-label="The curve. Its points can also be typed in below" {
            (plot.grid("ms"))
            g { @if let Some(other) = calibrated(bench, tab.group) { (plot.line("calibrated", samples(other, plot.x[1]))) } }
            g { @if bench.sample_ms > 0.0 { (plot.line("faint", plot.y.map(|y| [bench.sample_ms, y]))) } }
            @for (stop, group) in &variants {
                g class=(stop.map_or("accent".to_owned(), |stop| format!("series{}", stop % 6))) {
                    (plot.line("", samples(group, plot.x[1])))
                    (handles(&plot, Place { group: tab.group, stop: *stop }, &group.curve))
                }
            }
        }
    }
}

fn handles(plot: &Plot, place: Place, curve: &Curve) -> Markup {
    let (points, is_bezier) = (curves::points(curve), matches!(curve, Curve::Bezier(_)));
    html! {
        @for (index, &point) in points.iter().enumerate().take(MOST_HANDLES) {
            @let anchor = (index + 1) / 3 * 3;
            @let is_handle = is_bezier && anchor != index;
            @let [x, y] = plot.place(point);
            @if is_handle { (plot.line("faint", [point, points[anchor]])) }
            circle.handle[is_handle] cx=(x) cy=(y) r=(if points.len() > 15 { 4 } else { 7 }) data-drag=(Change::Drag { curve: place, index, to: point }) {
                title { (number(point[1])) " at " (number(point[0])) " ms. Drag to move it; double-click the chart to add one" }
            }
        }
    }
}
