//! A group's curve, with points and handles to drag.
//!
//! A *leaf* is one plain curve. A blend has one for each of its stops, and any other group has one.

use lagfair::spec::{GroupSpec, Mode};
use lagfair_editor::{GroupChange, Leaf, format_number, leaves, points_of};
use lagfair_report::{Plot, round_range};
use maud::{Markup, html};

use super::curve::anchor_of_handle;
use crate::edit::action::Action;
use crate::edit::workbench::Workbench;

const SIZE: [f64; 2] = [700.0, 250.0];
/// A curve is drawn as this many straight lines.
const SEGMENTS: u16 = 240;
/// Past this many, points are too close to drag.
const MAX_DRAGGABLE_POINTS: usize = 200;
/// A curve with more points than this gets smaller ones.
const MAX_LARGE_POINTS: usize = 15;
const LARGE_POINT_RADIUS: u8 = 7;
const SMALL_POINT_RADIUS: u8 = 4;
/// The style sheet has colours for this many lines.
const SERIES_COLOURS: usize = 8;
/// The chart shows latencies up to at least this, in ms.
const MIN_WIDTH_MS: f64 = 300.0;
/// The chart reaches this share further than the curve, as room to drag into.
const ROOM: f64 = 0.2;
/// The chart shows at least this much on each side of no help, so a curve can be dragged to either.
const MIN_ROOM: f64 = 0.3;

/// Returns evenly spaced points on a curve, from 0 to `max_ms`.
fn line_of(leaf: &Leaf, max_ms: f64) -> impl Iterator<Item = [f64; 2]> {
    let latencies = (0..=SEGMENTS).map(move |step| max_ms * f64::from(step) / f64::from(SEGMENTS));
    latencies.map(|ms| [ms, leaf.value_at(ms)])
}

/// Returns the lines of the calibration that `group` is held against, as far as it is known.
fn calibrated_lines(workbench: &Workbench, group: &GroupSpec, max_ms: f64) -> Vec<Vec<[f64; 2]>> {
    let Some(reference) = &workbench.reference else { return Vec::new() };
    let Some(counterpart) = reference.counterpart(group) else { return Vec::new() };
    // Factors and offsets cannot share an axis.
    if counterpart.mode != group.mode {
        return Vec::new();
    }
    let end_ms = max_ms.min(reference.covered_ms());
    leaves(counterpart).iter().map(|leaf| line_of(leaf, end_ms).collect()).collect()
}

/// Returns axes that fit everything which is drawn for `group`.
pub(in crate::edit) fn axes(workbench: &Workbench, group: &GroupSpec) -> Plot {
    let leaves = leaves(group);
    let mut points: Vec<[f64; 2]> =
        leaves.iter().flat_map(|leaf| points_of(&leaf.group.curve)).copied().collect();
    let latencies = points.iter().map(|[ms, _]| (1.0 + ROOM) * ms);
    let latency_range = round_range(latencies.chain([0.0, MIN_WIDTH_MS, workbench.sample_ms]), 1.0);

    let [_, max_ms] = latency_range;
    points.extend(leaves.iter().flat_map(|leaf| line_of(leaf, max_ms)));
    points.extend(calibrated_lines(workbench, group, max_ms).into_iter().flatten());
    // Room is measured from the factor that gives no help.
    let neutral = group.mode.neutral();
    let distances = points.iter().map(|[_, factor]| (1.0 + ROOM) * (factor - neutral));
    let lowest = if group.mode == Mode::Factor { 0.0 } else { f64::MIN };
    let factors =
        distances.chain([-MIN_ROOM, MIN_ROOM]).map(|distance| (neutral + distance).max(lowest));
    Plot::new(SIZE, latency_range, round_range(factors, MIN_ROOM))
}

/// Returns the class that gives a curve its colour. Each of a blend's curves has its own.
pub(super) fn colour_class(leaf: &Leaf, index: usize) -> String {
    if leaf.stops.is_empty() {
        "accent".to_owned()
    } else {
        format!("series{}", index % SERIES_COLOURS)
    }
}

pub(super) fn chart(workbench: &Workbench, group: &GroupSpec, plot: &Plot) -> Markup {
    let has_points = !points_of(&group.curve).is_empty();
    let add_point = Action::from(GroupChange::AddPoint { stops: Vec::new(), to: None });
    // With this, the page's script turns the pointer's position into a latency and a factor.
    let mapping = serde_json::json!({ "frame": plot.frame(), "x": plot.x, "y": plot.y });
    let [_, max_ms] = plot.x;
    let sample_line = plot.y.map(|y| [workbench.sample_ms, y]);
    html! {
        svg #chart viewBox=(plot.view_box()) data-mapping=(mapping)
            data-add=[has_points.then_some(add_point)]
            role="img" aria-label="The curve. Its points can also be typed in below" {
            (plot.grid("ms"))
            g {
                @for line in calibrated_lines(workbench, group, max_ms) {
                    (plot.line("calibrated", line))
                }
            }
            g { @if workbench.sample_ms > 0.0 { (plot.line("faint", sample_line)) } }
            @for (index, leaf) in leaves(group).iter().enumerate() {
                g class=(colour_class(leaf, index)) {
                    (plot.line("", line_of(leaf, max_ms)))
                    (draggable_points(plot, leaf))
                }
            }
        }
    }
}

fn draggable_points(plot: &Plot, leaf: &Leaf) -> Markup {
    let points = points_of(&leaf.group.curve);
    let radius =
        if points.len() > MAX_LARGE_POINTS { SMALL_POINT_RADIUS } else { LARGE_POINT_RADIUS };
    html! {
        @for (index, &point) in points.iter().enumerate().take(MAX_DRAGGABLE_POINTS) {
            @let anchor = anchor_of_handle(&leaf.group.curve, index);
            @let [x, y] = plot.place(point);
            @let drag = GroupChange::Drag { stops: leaf.stops.clone(), index, to: point };
            @if let Some(anchor) = anchor { (plot.line("faint", [point, points[anchor]])) }
            circle.handle[anchor.is_some()] cx=(x) cy=(y) r=(radius)
                data-drag=(Action::from(drag)) {
                title {
                    (format_number(point[1])) " at " (format_number(point[0])) " ms. "
                    "Drag to move it; double-click the chart to add one"
                }
            }
        }
    }
}
